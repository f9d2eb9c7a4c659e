#include "uncertainty/noise.h"

#include "task/effective.h"
#include "task/losses.h"

#include <math.h>

/* Independent rows would have 2. In folds each row also helps to predict those that predict it, which
 * doubles the variance of chance gains. */
#define TEMPERATURE 4
/* From simulations of noise, with 10 to 200 rows and 10 to 1000 columns. */
#define LEAST_EVIDENCE 8

double fsel_squared_loss(const fsel_task_t *task, const double *held_out)
{
    const double total = fsel_total_weight(task);
    double loss = 0;
    for (size_t r = 0; r < task->outputs; r++) {
        const fsel_response_moments_t moments = fsel_response_moments(task, r);
        const double *y = fsel_column(&task->table.y, r), variance = task->classes ? 1 : moments.variance;
        for (size_t fold = 0; variance > 0 && fold < task->folds.count; fold++) {
            const double mean = fsel_mean_without_fold(task, &task->folds, fold, y, moments.mean, total);
            for (size_t k = 0; k < fsel_fold_size(&task->folds, fold); k++) {
                const size_t i = fsel_fold_rows(&task->folds, fold)[k], at = i + r * task->rows;
                const double error = y[i] - (held_out && !isnan(held_out[at]) ? held_out[at] : mean);
                loss += fsel_weight(&task->table, i) * (error / variance * error);
            }
        }
    }
    return loss;
}

/* exp(E / T). It may overflow, which still compares rightly. */
static double likelihood_ratio(const fsel_noise_test_t *test, double values, double loss)
{
    return pow(test->without_features / fmax(loss, FSEL_EXACT_FIT * test->without_features),
               values / TEMPERATURE);
}

fsel_status_t fsel_is_noise(const fsel_run_t *run, const fsel_task_t *task, const fsel_noise_test_t *test,
                            bool *is_noise)
{
    bool testable[FSEL_LIMIT_CLASSES];
    double rows, outputs, ratio = 0;
    *is_noise = !(test->without_features > 0);
    if (*is_noise || (task->classes && !fsel_testable_classes(task, testable)))
        return FSEL_OK;
    FSEL_TRY(fsel_effective_rows(run, task, &rows));
    FSEL_TRY(fsel_effective_outputs(run, task, &outputs));
    for (size_t k = 0; k < test->count; k++)
        if (!isnan(test->candidates[k]))
            ratio += likelihood_ratio(test, rows * outputs, test->candidates[k]) / (double)test->count;
    if (!isnan(test->all_features))
        ratio = (ratio + likelihood_ratio(test, rows * outputs, test->all_features)) / 2;
    *is_noise = !(ratio > exp((LEAST_EVIDENCE + test->allowance) / TEMPERATURE));
    return FSEL_OK;
}

double fsel_shrunk_loss(double without_features, double loss, double product)
{
    const double gain = without_features - product, excess = loss - product;
    if (!(gain > 0 && excess > 0 && isfinite(gain)))
        return fmin(without_features, loss);
    return without_features - gain / (gain + excess) * gain;
}

double fsel_allowance_for(size_t tests)
{
    return TEMPERATURE * log((double)tests);
}
