/* What three experts say of each held-out row, at each number of features: a linear PLS fit, closeness to the
 * trusted rows among its scores, and closeness to all rows among the features. */
#ifndef FSEL_RFSC_EXPERTS_H
#define FSEL_RFSC_EXPERTS_H

#include "pls/tune.h"
#include "rfsc/closeness.h"
#include "uncertainty/probabilities.h"

enum {
    FSEL_SCORES_EXPERT = 1, /* the linear expert comes first, as the calibrator wants */
    FSEL_FEATURES_EXPERT
};

/* One size's results. Rows are the task's. */
typedef struct {
    double *scores;                  /* rows x the most components; 0 past those that a fold reached */
    double *in_scores, *in_features; /* rows x classes */
    double *y_loadings;              /* per fold: classes x the most components */
    double *press;                   /* per fold: the indicators' squared error with 1, 2 ... components */
} fsel_size_results_t;

typedef struct {
    const fsel_task_t *task;
    fsel_pls_settings_t settings;
    size_t count, sizes[FSEL_MOST_SIZES]; /* ascending */
    fsel_size_results_t by_size[FSEL_MOST_SIZES];
    size_t *orders; /* per fold: its best columns, as many as the largest size */
} fsel_experts_t;

/* Tries `largest` features, half of that, and so on. Each fold screens and ranks for itself. */
fsel_status_t fsel_experts_hold_out(const fsel_run_t *run, const fsel_task_t *task,
                                    const fsel_pls_settings_t *settings, size_t largest, fsel_pool_t *pool,
                                    fsel_experts_t *experts);

/* The linear expert's count of components at a size. */
size_t fsel_experts_components(const fsel_experts_t *experts, size_t stage);

/* The linear expert's held-out squared error. */
double fsel_experts_press(const fsel_experts_t *experts, size_t stage, size_t components);

/* The calibrator is in `pool`. */
fsel_status_t fsel_experts_calibrate(const fsel_run_t *run, const fsel_experts_t *experts, size_t stage,
                                     fsel_pool_t *pool, fsel_calibrator_t *calibrator);

/* The place of a size that is more plausible, by its loss, than all others together; failing that, the mean
 * place, weighted by plausibility. On wide data the loss is nearly flat over many halvings: its minimum jumps
 * about from one sample to the next, and its centre does not. */
size_t fsel_central_size(const double *losses, size_t count);

/* Calibrates the experts at every size, and stores the sizes and their losses as results.
 * @param stage  Receives the chosen size's place. */
fsel_status_t fsel_choose_size(const fsel_run_t *run, const fsel_experts_t *experts, fsel_draft_t *draft,
                               size_t *stage, bool *is_noise);

#endif
