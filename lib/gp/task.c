#include "gp/task.h"

#include "task/losses.h"

#include <math.h>

enum {
    FEW_ROWS = 80, /* from here on, the folds are taken in pairs */
    /* Each fold keeps a matrix, so on more rows than this, the caller's folds are merged into so many. */
    MANY_ROWS = 200,
    MOST_FOLDS = 20,
    /* A fold's process has about 240 terms, so fitting them to this many rows adds at most a fortieth to its
     * squared error. */
    ENOUGH_ROWS = 9600,
    ENOUGH_OF_A_CLASS = 480
};

fsel_status_t fsel_gp_folds(const fsel_run_t *run, const fsel_task_t *task, fsel_folds_t *folds)
{
    if (!task->folds.count)
        return fsel_fail(run->error, FSEL_ERROR_ARGUMENT,
                         "this method chooses by held-out errors, so it cannot take FSEL_NO_FOLDS");
    const bool automatic = fsel_option(task->options, FSEL_FOLDS) == FSEL_AUTO;
    const size_t count = automatic && task->rows >= FEW_ROWS ? FSEL_GP_FOLDS / 2
                         : task->rows > MANY_ROWS            ? MOST_FOLDS
                                                             : task->rows;
    return fsel_folds_merge(&task->folds, count, run->pool, folds) ? FSEL_OK
                                                                   : fsel_no_memory(run, "the folds");
}

size_t fsel_gp_most_training(const fsel_task_t *task)
{
    const double rows = (double)task->rows, total = fsel_total_weight(task);
    size_t counts[FSEL_LIMIT_CLASSES] = {0};
    double squares = 0, enough = ENOUGH_ROWS;
    for (size_t i = 0; i < task->rows; i++) {
        const double share = fsel_weight(&task->table, i) / total;
        squares += share * share;
        counts[task->classes ? task->strata.class_of[i] : 0]++;
    }
    for (size_t c = 0; c < task->classes; c++)
        enough = fmax(enough, ENOUGH_OF_A_CLASS * rows / (double)counts[c]);
    return (size_t)fmin(rows, round(enough * rows * squares)); /* unequal weights make rows count for less */
}

fsel_status_t fsel_gp_calibrate(const fsel_run_t *run, const fsel_calibrator_t *calibrator,
                                const fsel_gp_t *gp)
{
    const size_t classes = gp->outputs.count;
    FSEL_TRY(fsel_calibrator_scale(run, calibrator, 1, classes, gp->offsets));
    FSEL_TRY(fsel_calibrator_scale(run, calibrator, gp->cols, classes, gp->slopes));
    return gp->space ? fsel_calibrator_scale(run, calibrator, gp->space->points, classes, gp->weights)
                     : FSEL_OK;
}

fsel_status_t fsel_gp_classify(const fsel_run_t *run, const fsel_task_t *task,
                               const fsel_calibrator_t *calibrator, fsel_draft_t *draft)
{
    const double *offsets = draft->offsets;
    double shares[FSEL_LIMIT_CLASSES];
    FSEL_TRY(fsel_calibrator_report(run, task, calibrator, draft));
    for (size_t c = 0; c < task->classes; c++)
        shares[c] = fsel_response_moments(task, c).mean;
    FSEL_TRY(fsel_calibrator_scale(run, calibrator, 1, task->classes, shares));
    for (size_t c = 0; c < task->classes; c++)
        draft->offsets[c] += offsets[c] - shares[c];
    return FSEL_OK;
}
