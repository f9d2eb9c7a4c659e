/* The screen for wild rows: mistyped numbers, sentinels and failed scans. It looks at the unprepared data and
 * at no option, so every method, and a fold's refit and a whole fit of the same rows, get the same answer. */
#ifndef FSEL_OUTLIERS_SCREEN_H
#define FSEL_OUTLIERS_SCREEN_H

#include "draft/draft.h"

enum {
    FSEL_LEAST_SCREENED_ROWS = 10, /* with fewer, nothing says what is usual */
    FSEL_WILD_ONE_IN = 10          /* more are a part of the population */
};

/* What is to blame in a row, counted from 1. Where both are 0, it is the row's X as a whole. */
typedef struct {
    uint32_t column, response;
} fsel_cause_t;

typedef struct {
    const fsel_task_t *task;
    size_t count;
    bool *is_wild;        /* per row of that task */
    fsel_cause_t *causes; /* likewise */
} fsel_outliers_t;

/* The first looks at X alone. The second must follow it, and looks at how y fits X. The outliers are in the
 * run's pool. */
fsel_status_t fsel_screen_features(const fsel_run_t *run, const fsel_task_t *task, fsel_outliers_t *outliers);
fsel_status_t fsel_screen_responses(const fsel_run_t *run, fsel_outliers_t *outliers);

/* The second step, only if a model that was fitted on every row has a gross residual.
 * @param held_out  That model's, or NULL to judge y alone. */
fsel_status_t fsel_screen_responses_after(const fsel_run_t *run, const double *held_out,
                                          fsel_outliers_t *outliers);

/* A task of the other rows, in the run's pool. It is the same task if they would leave too few groups. */
fsel_status_t fsel_outliers_set_aside(const fsel_run_t *run, const fsel_outliers_t *outliers,
                                      fsel_task_t *rest);

/* Writes the results of a model that was fitted on `fitted` rows. */
fsel_status_t fsel_outliers_write(const fsel_run_t *run, const fsel_outliers_t *outliers, size_t fitted,
                                  fsel_draft_t *draft);

#endif
