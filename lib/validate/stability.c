/* How often each feature is selected, and the index of Nogueira, Sechidis and Brown. */
#include "estimator/fit.h"
#include "validate/plan.h"

#include <fsel/validate.h>

#include <stdlib.h>

enum {
    AUTO_ROUNDS = 100,
    FIRST_STREAM = 0x57ab000
};

typedef struct {
    const fsel_estimator_t *estimator;
    fsel_task_t task;
    size_t rounds;
    atomic_uint *selections; /* per feature */
} stability_t;

/* Rounds come in pairs that take the two halves of one split, so every row counts equally. */
static fsel_status_t fit_half(const fsel_run_t *run, void *context, size_t round, double *copy)
{
    const stability_t *stability = context;
    const fsel_task_t *task = &stability->task;
    fsel_pool_t *pool = run->pool;
    fsel_folds_t halves;
    size_t *features = fsel_pool_take(pool, task->cols, sizeof *features);
    double *replaced = fsel_pool_doubles(pool, task->cols, 1);
    if (!features || !replaced ||
        !fsel_folds_draw(&task->strata, 2, fsel_random_stream(task->seed, FIRST_STREAM + round / 2), pool,
                         &halves))
        return fsel_no_memory(run, "a half of the rows");
    fsel_model_t *model = NULL;
    FSEL_TRY(fsel_refit_without(run, &(fsel_refit_t){stability->estimator, task, fsel_fit_for_predictions},
                                &halves, round % 2, copy, &model));
    size_t selected = fsel_model_select(model, features, task->cols);
    const size_t judged = fsel_model_get(model, FSEL_RESULT_STANDS_IN_FOR, replaced, task->cols);
    free(model);
    for (size_t j = 0; j < judged; j++) /* no selected column is a stand-in too */
        if (replaced[j] >= 0)
            features[selected++] = j;
    for (size_t i = 0; i < selected; i++)
        atomic_fetch_add_explicit(&stability->selections[features[i]], 1, memory_order_relaxed);
    return FSEL_OK;
}

/* 1 less the mean variance of a feature's being selected, over that variance if selection were random. */
static double nogueira_index(const double *frequency, size_t features, size_t rounds)
{
    double share = 0, variance = 0;
    for (size_t j = 0; j < features; j++) {
        share += frequency[j];
        variance += frequency[j] * (1 - frequency[j]);
    }
    if (variance == 0)
        return 1;
    return 1 - variance * (double)rounds / (double)(rounds - 1) / (share * (1 - share / (double)features));
}

static fsel_status_t count_selections(const fsel_run_t *run, const fsel_data_t *data, double rounds,
                                      stability_t *stability, double *frequency, size_t capacity)
{
    FSEL_TRY(fsel_plan_rounds(run, rounds, &stability->rounds));
    FSEL_TRY(fsel_plan_task(run, stability->estimator, data, &stability->task));
    FSEL_TRY(fsel_check_capacity("frequency", frequency, capacity, stability->task.cols, run->error));
    stability->selections = fsel_pool_zeros(run->pool, stability->task.cols, sizeof *stability->selections);
    if (!stability->selections)
        return fsel_no_memory(run, "the frequencies");
    FSEL_TRY(fsel_run_refits(run, &stability->task, stability->rounds, fit_half, stability));
    for (size_t j = 0; j < stability->task.cols; j++)
        frequency[j] = atomic_load(&stability->selections[j]) / (double)stability->rounds;
    return FSEL_OK;
}

fsel_status_t fsel_stability(const fsel_estimator_t *estimator, const fsel_data_t *data, double rounds,
                             double *frequency, size_t capacity, double *index, fsel_error_t *error)
{
    if (!estimator)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "the estimator is NULL");
    fsel_call_t call;
    const fsel_run_t run = fsel_estimator_run(estimator, &call, error);
    stability_t stability = {.estimator = estimator, .rounds = AUTO_ROUNDS};
    const fsel_status_t status = count_selections(&run, data, rounds, &stability, frequency, capacity);
    if (status == FSEL_OK && index)
        *index = nogueira_index(frequency, stability.task.cols, stability.rounds);
    return fsel_run_finish(&run, status);
}
