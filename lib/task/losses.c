#include "task/losses.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

double fsel_total_weight(const fsel_task_t *task)
{
    double total = 0;
    for (size_t i = 0; i < task->rows; i++)
        total += fsel_weight(&task->table, i);
    return total;
}

fsel_response_moments_t fsel_weighted_moments(const fsel_task_t *task, const double *y)
{
    const double total = fsel_total_weight(task);
    double shift = 0, squares = 0;
    for (size_t i = 0; i < task->rows; i++)
        shift += fsel_weight(&task->table, i) * (y[i] - y[0]);
    const double mean = y[0] + shift / total;
    for (size_t i = 0; i < task->rows; i++)
        squares += fsel_weight(&task->table, i) * (y[i] - mean) * (y[i] - mean);
    return (fsel_response_moments_t){mean, fsel_is_constant(mean, squares, total) ? 0 : squares / total};
}

fsel_status_t fsel_scale_responses(const fsel_run_t *run, const fsel_task_t *task, fsel_matrix_t *y,
                                   double **units)
{
    double *values = fsel_pool_doubles(run->pool, task->rows, task->outputs);
    *units = fsel_pool_doubles(run->pool, task->outputs, 1);
    if (!values || !*units)
        return fsel_no_memory(run, "the scaled responses");
    for (size_t r = 0; r < task->outputs; r++) {
        const double variance = task->classes ? 0 : fsel_response_moments(task, r).variance;
        (*units)[r] = variance > 0 ? sqrt(variance) : 1;
        fsel_scale(task->rows, 1 / (*units)[r], fsel_column(&task->table.y, r), values + r * task->rows);
    }
    *y = (fsel_matrix_t){values, task->rows, task->outputs, task->rows};
    return FSEL_OK;
}

double fsel_mean_without_fold(const fsel_task_t *task, const fsel_folds_t *folds, size_t fold,
                              const double *y, double mean, double total)
{
    double excess = 0;
    for (size_t k = 0; k < fsel_fold_size(folds, fold); k++) {
        const size_t i = fsel_fold_rows(folds, fold)[k];
        excess += fsel_weight(&task->table, i) * (y[i] - mean);
        total -= fsel_weight(&task->table, i);
    }
    return total > 0 ? mean - excess / total : mean;
}

/* @return The number of responses that count. Among several, a constant one does not. */
static size_t add_squares(const fsel_task_t *task, const double *predicted, double *losses)
{
    size_t counted = 0;
    for (size_t r = 0; r < task->outputs; r++) {
        const double *y = fsel_column(&task->table.y, r);
        const double variance = task->outputs == 1 ? 1 : fsel_response_moments(task, r).variance;
        counted += variance > 0;
        for (size_t i = 0; variance > 0 && i < task->rows; i++) {
            const double residual = predicted[i + r * task->rows] - y[i];
            losses[fsel_group_of(&task->strata, i)] +=
                fsel_weight(&task->table, i) * (residual / variance * residual);
        }
    }
    return counted;
}

double fsel_pooled_error(const fsel_task_t *task, const double *predicted, double *influence)
{
    const size_t groups = task->strata.groups;
    const double total = fsel_total_weight(task);
    memset(influence, 0, groups * sizeof *influence);
    const size_t counted = task->classes ? 1 : add_squares(task, predicted, influence);
    for (size_t i = 0; task->classes && i < task->rows; i++)
        if (predicted[i] != task->data.labels[i])
            influence[fsel_group_of(&task->strata, i)] += fsel_weight(&task->table, i);
    double mean = 0;
    for (size_t g = 0; g < groups; g++) {
        influence[g] /= total * (double)fsel_max(counted, 1);
        mean += influence[g];
    }
    for (size_t i = 0; i < task->rows; i++)
        influence[fsel_group_of(&task->strata, i)] -= mean * (fsel_weight(&task->table, i) / total);
    if (task->classes || mean == 0)
        return mean;
    for (size_t g = 0; g < groups; g++)
        influence[g] /= 2 * sqrt(mean); /* the slope of the root */
    return sqrt(mean);
}

double fsel_standard_error(size_t groups, const double *terms, const double *paired)
{
    double mean = 0, squares = 0;
    for (size_t g = 0; g < groups; g++) { /* by running updates, in which nothing cancels */
        const double step = terms[g] - (paired ? paired[g] : 0) - mean;
        mean += step / (double)(g + 1);
        squares += step * step * (double)g / (double)(g + 1);
    }
    return sqrt(squares * (double)groups / (double)(groups - 1));
}

double fsel_paired_z(const fsel_strata_t *strata, size_t count, const size_t *rows, const double *gains,
                     double *scratch)
{
    double sum = 0;
    size_t present = 0;
    for (size_t g = 0; g < strata->groups; g++)
        scratch[g] = NAN;
    for (size_t i = 0; i < count; i++) {
        double *term = &scratch[fsel_group_of(strata, rows ? rows[i] : i)];
        *term = isnan(*term) ? gains[i] : *term + gains[i];
        sum += gains[i];
    }
    for (size_t g = 0; g < strata->groups; g++)
        if (!isnan(scratch[g]))
            scratch[present++] = scratch[g];
    return sum / fsel_standard_error(present, scratch, NULL);
}
