/* Selection for one response: levels, the gate, a filter and Boruta, in turn. */
#ifndef FSEL_MIFS_STAGES_H
#define FSEL_MIFS_STAGES_H

#include "forest/outcome.h"
#include "mifs/levels.h"

typedef struct {
    const fsel_task_t *task;
    fsel_measure_t measure;
    double fdr;      /* 0 for no gate */
    size_t families; /* the responses that share that rate */
    double filter;
    size_t candidates, trees;
    size_t rounds;      /* 0 for no Boruta */
    size_t enough_hits; /* as in fsel_boruta_t */
    bool small_bags;    /* whether Boruta's trees may each take a part of a tall table */
} fsel_stages_t;

/* Each array has a value per column of X, and starts as 0. */
typedef struct {
    double *information, *q_values, *filter_ranks, *status, *importance;
    size_t count;
    size_t *selected; /* the best first */
} fsel_mifs_result_t;

fsel_status_t fsel_stages_run(const fsel_run_t *run, const fsel_stages_t *stages,
                              const fsel_outcome_t *outcome, fsel_mifs_result_t *result);

#endif
