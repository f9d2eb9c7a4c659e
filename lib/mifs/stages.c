#include "mifs/stages.h"

#include "base/sort.h"
#include "mifs/boruta.h"
#include "mifs/filter.h"
#include "mifs/gate.h"

#include <fsel/mifs.h>

#include <math.h>

enum {
    LEAST_BAG = 4096,     /* groups */
    LEAST_OF_CLASS = 100, /* groups in a bag, on average */
    GATE_STREAM = 0x6a7e,
    BORUTA_STREAM = 0xb0207a
};

/* In groups of the mean size. Ranks need about this many of a class to find its marker among thousands; more
 * where there are further classes, over which their test is spread. */
#define SMALL_OF_TWO 12
#define SMALL_OF_MANY 20

/* The response as the measures of information see it. */
typedef struct {
    size_t rows, classes;
    uint8_t *class_of;
    uint32_t *ranks; /* NULL for classes */
} response_t;

static void take_response(void *context, size_t column, const uint32_t *ranks, size_t distinct)
{
    const response_t *response = context;
    (void)column;
    memcpy(response->ranks, ranks, response->rows * sizeof *ranks);
    fsel_level_ranks(ranks, response->rows, distinct, response->classes, response->class_of);
}

static fsel_status_t level_response(const fsel_run_t *run, const fsel_stages_t *stages,
                                    const fsel_outcome_t *outcome, response_t *response)
{
    const size_t rows = outcome->rows;
    *response = (response_t){rows, outcome->classes ? outcome->classes : stages->measure.levels,
                             fsel_pool_take(run->pool, rows, sizeof(uint8_t)),
                             outcome->classes ? NULL : fsel_pool_take(run->pool, rows, sizeof(uint32_t))};
    if (run->pool->failed)
        return fsel_no_memory(run, "the levels");
    if (!outcome->classes)
        return fsel_rank_cells(
            run, &(fsel_cells_t){&(fsel_matrix_t){outcome->y, rows, 1, rows}, rows, 1, NULL, NULL},
            take_response, response);
    for (size_t i = 0; i < rows; i++)
        response->class_of[i] = (uint8_t)outcome->class_of[i];
    return FSEL_OK;
}

/* With the rows in this order, each class's mask ranges only its own words.
 * @param sorted  Receives each of those rows' class.
 * @return NULL if there is no memory. */
static size_t *order_by_class(const response_t *response, fsel_pool_t *pool, uint8_t *sorted)
{
    size_t start[FSEL_LIMIT_CLASSES + 1] = {0};
    size_t *order = fsel_pool_take(pool, response->rows, 2 * sizeof *order);
    if (!order || !sorted)
        return NULL;
    size_t *class_of = order + response->rows;
    for (size_t i = 0; i < response->rows; i++)
        class_of[i] = response->class_of[i];
    fsel_order_by_kind(response->rows, class_of, response->classes, start, order);
    for (size_t i = 0; i < response->rows; i++)
        sorted[i] = response->class_of[order[i]];
    return order;
}

/* In groups of the mean size. A response counts as one class. */
static double smallest_class(const fsel_outcome_t *outcome)
{
    size_t sizes[FSEL_LIMIT_CLASSES] = {0}, least = outcome->rows;
    for (size_t i = 0; outcome->classes && i < outcome->rows; i++)
        sizes[outcome->class_of[i]]++;
    for (size_t c = 0; c < outcome->classes; c++)
        least = fsel_min(least, sizes[c]);
    return (double)least * (double)outcome->groups.count / (double)outcome->rows;
}

static bool has_small_class(const fsel_outcome_t *outcome)
{
    return outcome->classes &&
           smallest_class(outcome) < (outcome->classes == 2 ? SMALL_OF_TWO : SMALL_OF_MANY);
}

/* Hundreds of trees on a tenth of a tall table each confirm as much as they do on all of it. */
static size_t small_bag(const fsel_outcome_t *outcome)
{
    const double share = fmax(0.1, fmin(1, LEAST_OF_CLASS / smallest_class(outcome)));
    return fsel_max(LEAST_BAG, (size_t)(share * (double)outcome->groups.count));
}

static fsel_status_t run_gate(const fsel_run_t *run, const fsel_stages_t *stages,
                              const fsel_outcome_t *outcome, fsel_gate_t gate, double *q_values)
{
    const fsel_task_t *task = stages->task;
    const fsel_matrix_t y =
        outcome->classes ? task->table.y : (fsel_matrix_t){outcome->y, outcome->rows, 1, outcome->rows};
    fsel_exchange_t exchange;
    fsel_levels_t fewer;
    gate.random = fsel_random_stream(task->seed, GATE_STREAM);
    gate.shuffles = fsel_gate_shuffles(stages->fdr / (double)stages->families);
    gate.most_q = (task->predictions_only ? stages->fdr : 1) / (double)stages->families;
    gate.exchange = &exchange;
    gate.x = has_small_class(outcome) ? &task->table.x : NULL;
    if (!fsel_exchange_make(&outcome->groups, &y, &gate.random, run->pool, &exchange))
        return fsel_no_memory(run, "the shuffles");
    if (exchange.count < task->rows) { /* the rows that are left out must not sway the others' ranks */
        fsel_pool_drop(run->pool, gate.levels->ranks);
        FSEL_TRY(
            fsel_levels_make(FSEL_SPAN(run, 0, 0),
                             &(fsel_cells_t){&task->table.x, exchange.count, task->cols, exchange.rows, NULL},
                             &stages->measure, true, run->pool, &fewer));
        gate.levels = &fewer;
        gate.row_list = exchange.rows;
    }
    FSEL_TRY(fsel_gate_test(run, &gate, q_values));
    for (size_t j = 0; j < task->cols; j++)
        q_values[j] = fmin(1, q_values[j] * (double)stages->families);
    return FSEL_OK;
}

static fsel_status_t pick_candidates(const fsel_run_t *run, const fsel_stages_t *stages,
                                     const fsel_outcome_t *outcome, fsel_mifs_result_t *result)
{
    const fsel_task_t *task = stages->task;
    const bool gated = stages->fdr > 0;
    response_t response;
    fsel_levels_t levels;
    FSEL_TRY(level_response(FSEL_SPAN(run, 0, 0), stages, outcome, &response));
    uint8_t *sorted = fsel_pool_take(run->pool, task->rows, sizeof *sorted);
    const size_t *order = order_by_class(&response, run->pool, sorted);
    if (!order)
        return fsel_no_memory(run, "the levels");
    FSEL_TRY(fsel_levels_make(FSEL_SPAN(run, 0, 0.2),
                              &(fsel_cells_t){&task->table.x, task->rows, task->cols, order, NULL},
                              &stages->measure, gated, run->pool, &levels));

    fsel_partition_t classes =
        fsel_partition_room(response.classes, response.classes * levels.words, run->pool);
    int64_t *relevance = fsel_information_room(&levels, run->pool);
    if (run->pool->failed)
        return fsel_no_memory(run, "the information");
    fsel_partition_by_class(&levels, sorted, response.classes, &classes);
    FSEL_TRY(fsel_information(FSEL_SPAN(run, 0.2, 0.2), &levels, 0, &classes, relevance, NULL));
    const fsel_gate_t gate = {.levels = &levels,
                              .row_list = order,
                              .rows = task->rows,
                              .classes = response.classes,
                              .class_of = response.class_of,
                              .ranks = response.ranks};
    if (gated)
        FSEL_TRY(run_gate(FSEL_SPAN(run, 0.2, 0.8), stages, outcome, gate, result->q_values));
    for (size_t j = 0; j < task->cols; j++) {
        result->information[j] = fmax(0, (double)relevance[j] / (stages->measure.unit * (double)task->rows));
        if (fsel_levels_vary(&levels, j) && result->q_values[j] <= stages->fdr)
            result->selected[result->count++] = j;
    }
    const fsel_filter_t filter = {&levels, &classes, relevance, stages->filter,
                                  fsel_min(stages->candidates, result->count)};
    return result->count ? fsel_filter_pick(FSEL_SPAN(run, gated ? 0.8 : 0.2, 1), &filter, result->selected,
                                            &result->count)
                         : FSEL_OK;
}

static fsel_status_t confirm(const fsel_run_t *run, const fsel_stages_t *stages,
                             const fsel_outcome_t *outcome, fsel_mifs_result_t *result)
{
    fsel_variables_t candidates;
    fsel_sort_indices(result->selected, result->count);
    FSEL_TRY(fsel_variables_make(FSEL_SPAN(run, 0, 0), &stages->task->table.x, result->selected,
                                 result->count, run->pool, &candidates));
    const fsel_boruta_t boruta = {outcome,
                                  &candidates,
                                  stages->trees,
                                  stages->rounds,
                                  fsel_random_stream(stages->task->seed, BORUTA_STREAM),
                                  stages->enough_hits,
                                  stages->small_bags ? small_bag(outcome) : 0};
    FSEL_TRY(fsel_boruta_run(run, &boruta, result->status, result->importance));

    result->count = 0;
    for (size_t j = 0; j < candidates.count; j++)
        if (result->status[candidates.indices[j]] == FSEL_BORUTA_CONFIRMED)
            result->selected[result->count++] = candidates.indices[j];
    return fsel_sort_falling(result->importance, result->selected, result->count)
               ? FSEL_OK
               : fsel_no_memory(run, "the ranking");
}

fsel_status_t fsel_stages_run(const fsel_run_t *run, const fsel_stages_t *stages,
                              const fsel_outcome_t *outcome, fsel_mifs_result_t *result)
{
    const size_t cols = stages->task->cols;
    const double picked = stages->rounds ? 0.2 : 1;
    if (outcome->deviation == 0) {
        for (size_t j = 0; j < cols; j++)
            result->q_values[j] = 1;
        return FSEL_OK;
    }
    fsel_pool_t pool = {0};
    fsel_run_t own = *run;
    own.pool = &pool;
    fsel_status_t status = pick_candidates(FSEL_SPAN(&own, 0, picked), stages, outcome, result);
    fsel_pool_release(&pool);
    FSEL_TRY(status);
    for (size_t m = 0; m < result->count; m++)
        result->filter_ranks[result->selected[m]] = (double)m + 1;
    if (!stages->rounds)
        memcpy(result->importance, result->information, cols * sizeof(double));
    else if (result->count)
        status = confirm(FSEL_SPAN(&own, picked, 1), stages, outcome, result);
    fsel_pool_release(&pool);
    return status;
}
