/* A permutation test of the whole line. Its statistic is the validated squared loss over that of no features.
 * Each shuffle is treated just as the real data is, folds included, which makes the test exact. */
#include "estimator/fit.h"
#include "task/rows.h"
#include "uncertainty/noise.h"
#include "validate/plan.h"

#include <fsel/validate.h>

enum {
    AUTO_ROUNDS = 199,
    FOLDS = 5,
    LEAST_EXCEEDANCES = 10,
    FIRST_STREAM = 0x1e700000
};

typedef struct {
    const fsel_estimator_t *estimator;
    fsel_task_t task;
    fsel_folds_t groups; /* a fold for each, which lists its rows */
    size_t round;
    double ratio; /* of the latest validation; NaN if the responses are constant */
} test_t;

static fsel_status_t validate(const fsel_run_t *run, test_t *test, const fsel_task_t *task)
{
    double *held_out = fsel_pool_zeros(run->pool, task->rows, task->outputs * sizeof *held_out);
    if (!held_out)
        return fsel_no_memory(run, "the held-out predictions");
    fsel_hold_out_t hold_out = {.refit = {test->estimator, task, fsel_fit_for_predictions}};
    *(task->classes ? &hold_out.own.probabilities : &hold_out.own.predicted) = held_out;
    FSEL_TRY(fsel_plan_draw(run, task, FOLDS, run->pool, &hold_out.own.folds));
    FSEL_TRY(fsel_hold_out(run, &hold_out));
    fsel_task_t scored = *task;
    scored.folds = hold_out.own.folds;
    test->ratio = fsel_squared_loss(&scored, held_out) / fsel_squared_loss(&scored, NULL);
    return FSEL_OK;
}

/* Each group takes the rows of a donor group in a random order, and starts again if it has more. The order
 * matters in a paired design, where all groups have the same responses. `work` holds two per row. */
static void draw_donors(const fsel_folds_t *groups, fsel_random_t random, size_t *work, size_t *donor_rows)
{
    size_t *donors = work, *order = work + groups->rows;
    fsel_random_order(&random, groups->count, donors);
    for (size_t g = 0; g < groups->count; g++) {
        const size_t size = fsel_fold_size(groups, donors[g]), *given = fsel_fold_rows(groups, donors[g]);
        fsel_random_order(&random, size, order);
        for (size_t i = 0, turn = 0; i < fsel_fold_size(groups, g);
             i++, turn = turn + 1 < size ? turn + 1 : 0)
            donor_rows[fsel_fold_rows(groups, g)[i]] = given[order[turn]];
    }
}

/* A weight goes with its response, since it often depends on that. */
static fsel_status_t validate_shuffled(const fsel_run_t *run, void *context)
{
    test_t *test = context;
    const fsel_task_t *real = &test->task;
    size_t *rows = fsel_pool_take(run->pool, real->rows, 3 * sizeof *rows);
    if (!rows)
        return fsel_no_memory(run, "a shuffle");
    draw_donors(&test->groups, fsel_random_stream(real->seed, FIRST_STREAM + test->round), rows + real->rows,
                rows);
    fsel_data_t responses = real->data, shuffled;
    fsel_task_t task;
    responses.x.cols = 0;
    FSEL_TRY(fsel_data_rows(run, &responses, rows, real->rows, run->pool, &shuffled));
    shuffled.x = real->data.x;
    shuffled.groups = real->data.groups;
    FSEL_TRY(fsel_task_check(run, real->options, &shuffled, run->pool, &task));
    return validate(run, test, &task);
}

static bool list_groups(const fsel_strata_t *strata, fsel_pool_t *pool, fsel_folds_t *groups)
{
    size_t *group_of = fsel_pool_take(pool, strata->rows, sizeof *group_of);
    for (size_t i = 0; group_of && i < strata->rows; i++)
        group_of[i] = fsel_group_of(strata, i);
    return group_of && fsel_folds_from(strata->rows, strata->groups, group_of, pool, groups);
}

/* Stopping at a set number of exceedances, which are the shuffles that do as well, still gives an exact
 * p-value (Besag and Clifford 1991). Here that number is reached only where p would be above 0.1. */
static fsel_status_t count_exceedances(const fsel_run_t *run, test_t *test, size_t rounds, double *p_value)
{
    const size_t enough = fsel_max(LEAST_EXCEEDANCES, (rounds + 10) / 10);
    size_t exceedances = 0;
    FSEL_TRY(validate(FSEL_TURN(run, 0, rounds + 1), test, &test->task));
    const double real = test->ratio;
    for (test->round = 0; test->round < rounds && exceedances < enough; test->round++) {
        FSEL_TRY(fsel_run_scoped(FSEL_TURN(run, test->round + 1, rounds + 1), validate_shuffled, test));
        exceedances += !(test->ratio > real * (1 + FSEL_TIE));
    }
    FSEL_TRY(fsel_run_step(run, 1));
    *p_value = exceedances == enough ? (double)exceedances / (double)test->round
                                     : (double)(exceedances + 1) / (double)(rounds + 1);
    return FSEL_OK;
}

static fsel_status_t run_test(const fsel_run_t *run, test_t *test, const fsel_data_t *data, double asked,
                              double *p_value)
{
    size_t rounds = AUTO_ROUNDS;
    FSEL_TRY(fsel_plan_rounds(run, asked, &rounds));
    FSEL_TRY(fsel_plan_task(run, test->estimator, data, &test->task));
    if (!list_groups(&test->task.strata, run->pool, &test->groups))
        return fsel_no_memory(run, "the groups");
    return count_exceedances(run, test, rounds, p_value);
}

fsel_status_t fsel_permutation_test(const fsel_estimator_t *estimator, const fsel_data_t *data, double rounds,
                                    double *p_value, fsel_error_t *error)
{
    if (!estimator || !p_value)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "%s is NULL", estimator ? "p_value" : "the estimator");
    fsel_call_t call;
    const fsel_run_t run = fsel_estimator_run(estimator, &call, error);
    return fsel_run_finish(&run, run_test(&run, &(test_t){.estimator = estimator}, data, rounds, p_value));
}
