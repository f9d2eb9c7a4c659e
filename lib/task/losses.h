/* From held-out predictions to one error, how uncertain that is, and whether one model beats another.
 * Replicates are not independent, so a group counts once: a sum of terms t over G groups has the variance
 *     G / (G - 1) * sum (t - mean t)^2. */
#ifndef FSEL_TASK_LOSSES_H
#define FSEL_TASK_LOSSES_H

#include "task/task.h"

/* Weighted, with the total weight as the divisor. A constant response has a variance of 0. */
typedef struct {
    double mean, variance;
} fsel_response_moments_t;

double fsel_total_weight(const fsel_task_t *task);

/* `y` has a value per row. */
fsel_response_moments_t fsel_weighted_moments(const fsel_task_t *task, const double *y);

static inline fsel_response_moments_t fsel_response_moments(const fsel_task_t *task, size_t response)
{
    return fsel_weighted_moments(task, fsel_column(&task->table.y, response));
}

/* Each response over its unit, which is its sd unless it is constant or a class. Both are in the run's pool.
 */
fsel_status_t fsel_scale_responses(const fsel_run_t *run, const fsel_task_t *task, fsel_matrix_t *y,
                                   double **units);

/* The weighted mean of y over a fold's training rows, from the `mean` and the `total` weight of all rows. */
double fsel_mean_without_fold(const fsel_task_t *task, const fsel_folds_t *folds, size_t fold,
                              const double *y, double mean, double total);

/* The error rate or the RMSE. Among several responses, each one's errors are divided by its sd.
 * @param predicted  A label, or each response, for every row of the task.
 * @param influence  Receives, per group, how far it pulls the error from its value; they sum to 0. */
double fsel_pooled_error(const fsel_task_t *task, const double *predicted, double *influence);

/* Of the sum of a term per group, each less its `paired` one unless that is NULL. */
double fsel_standard_error(size_t groups, const double *terms, const double *paired);

/* The paired test: the sum of some rows' gains over a baseline, in standard errors. NaN if all gains are 0.
 * @param rows     The row of each gain; NULL for the first `count`.
 * @param scratch  Room for a value per group. */
double fsel_paired_z(const fsel_strata_t *strata, size_t count, const size_t *rows, const double *gains,
                     double *scratch);

#endif
