#include "rfsc/search.h"

#include "base/sizes.h"
#include "base/sort.h"
#include "kernels/kernels.h"
#include "rfsc/clusters.h"

#include <string.h>

enum {
    /* Boxes pay for their making with this many queries and references, in no more columns than this. */
    LEAST_BOXED = 1000,
    MOST_BOXED_COLUMNS = 16
};

/* The squared distance past which no row of this class matters to any query. */
static double reach_of(const fsel_query_block_t *block, size_t c)
{
    const fsel_neighbour_search_t *search = block->plan->search;
    double reach = 0;
    for (size_t q = 0; q < block->count; q++) {
        const double last = block->lists[q][c].distances[FSEL_NEAREST - 1];
        reach = last > reach ? last : reach;
    }
    return reach + search->tolerance;
}

/* The nearest boxes come first, so that the reach soon shrinks. */
static fsel_status_t search_boxes(const fsel_run_t *run, const fsel_query_block_t *block)
{
    const fsel_neighbour_search_t *search = block->plan->search;
    const fsel_boxes_t *boxes = &block->plan->boxes;
    double *gaps = fsel_pool_doubles(run->pool, boxes->count + search->classes, 1);
    size_t *order = fsel_pool_take(run->pool, boxes->count, sizeof *order);
    if (!gaps || !order)
        return fsel_no_memory(run, "the search for neighbours");
    fsel_box_gaps(boxes, &(fsel_matrix_t){block->queries, block->count, boxes->points.cols, block->ld}, gaps);
    if (!fsel_order_rising(gaps, boxes->count, order))
        return fsel_no_memory(run, "the search for neighbours");
    double *reach = gaps + boxes->count;
    for (size_t c = 0; c < search->classes; c++)
        reach[c] = INFINITY;
    for (const size_t *box = order; box < order + boxes->count; box++) {
        const size_t first = boxes->start[*box], c = block->plan->references.class_of[first];
        if (gaps[*box] > reach[c])
            continue;
        FSEL_TRY(fsel_query_block_meet(run, block, first, boxes->start[*box + 1]));
        reach[c] = reach_of(block, c);
    }
    return FSEL_OK;
}

static fsel_status_t search_block(const fsel_run_t *run, void *context, size_t index)
{
    const fsel_search_plan_t *plan = context;
    const fsel_neighbour_search_t *search = plan->search;
    const size_t first = index * FSEL_BLOCK_QUERIES, lists = plan->stages * search->classes;
    fsel_query_block_t block = fsel_query_block_make(plan, run->pool);
    block.count = fsel_min(FSEL_BLOCK_QUERIES, search->query_count - first);
    fsel_nearest_t *nearest = fsel_pool_take(run->pool, lists * block.count, sizeof *nearest);
    if (run->pool->failed)
        return fsel_no_memory(run, "the search for neighbours");
    fsel_nearest_clear(nearest, lists * block.count);
    for (size_t q = 0; q < block.count; q++) {
        block.rows[q] = plan->queries[first + q];
        block.lists[q] = nearest + q * lists;
    }
    fsel_query_block_load(&block, &search->points, block.rows, 0, search->classes);
    FSEL_TRY(plan->boxes.rows ? search_boxes(run, &block)
                              : fsel_query_block_meet(run, &block, 0, search->references));
    for (size_t stage = 0; stage < plan->stages; stage++)
        for (size_t q = 0; q < block.count; q++)
            search->visit(search->context, stage, block.rows[q], block.lists[q] + stage * search->classes);
    return FSEL_OK;
}

static void measure_rows(const fsel_search_plan_t *plan)
{
    const fsel_matrix_t *points = &plan->search->points;
    for (size_t stage = 0, j = 0; stage < plan->stages; stage++) {
        double *halves = plan->halves + stage * points->rows;
        if (stage)
            memcpy(halves, halves - points->rows, points->rows * sizeof *halves);
        for (; j < plan->widths[stage]; j++) {
            const double *column = fsel_column(points, j);
            for (size_t i = 0; i < points->rows; i++)
                halves[i] += column[i] * column[i] / 2;
        }
    }
}

/* Stages share their products, so they could not pass over a box unless the last did. */
static bool boxes_pay(const fsel_neighbour_search_t *search)
{
    const fsel_matrix_t *points = &search->points;
    bool pay = !search->widths && points->cols &&
               (search->approximate || points->cols <= MOST_BOXED_COLUMNS) &&
               fsel_min(search->references, search->query_count) >= LEAST_BOXED;
    for (size_t j = 0; pay && j < points->cols; j++)
        pay = isfinite(fsel_kernels()->largest(points->rows, fsel_column(points, j)));
    return pay;
}

static fsel_status_t plan_boxes(const fsel_run_t *run, fsel_search_plan_t *plan)
{
    const fsel_neighbour_search_t *search = plan->search;
    FSEL_TRY(
        fsel_order_by_place(run, &search->points, FSEL_BLOCK_QUERIES, search->query_count, plan->queries));
    FSEL_TRY(fsel_boxes_make(
        run, &search->points, search->references, search->admitted, search->class_of, search->classes,
        search->approximate ? fsel_cluster_size(search->references) : FSEL_TILE_REFERENCES, &plan->boxes));
    if (search->approximate)
        FSEL_TRY(fsel_cluster_boxes(run, &search->points, &plan->boxes));
    const size_t count = plan->boxes.points.rows, *rows = plan->boxes.rows;
    double *halves = fsel_pool_doubles(run->pool, count, 1);
    size_t *class_of = fsel_pool_take(run->pool, count, sizeof *class_of);
    size_t *group_of = fsel_pool_take(run->pool, count, sizeof *group_of);
    if (!halves || !class_of || !group_of)
        return fsel_no_memory(run, "the search for neighbours");
    for (size_t k = 0; k < count; k++) {
        halves[k] = plan->halves[rows[k]];
        class_of[k] = search->class_of[rows[k]];
        group_of[k] = search->group_of[rows[k]];
    }
    plan->references = (fsel_references_t){plan->boxes.points, halves, class_of, group_of, NULL};
    return FSEL_OK;
}

static fsel_status_t plan_and_search(const fsel_run_t *run, void *context)
{
    fsel_search_plan_t *plan = context;
    const fsel_neighbour_search_t *search = plan->search;
    plan->halves = fsel_pool_zeros(run->pool, search->points.rows * plan->stages, sizeof *plan->halves);
    plan->queries = fsel_pool_take(run->pool, search->query_count, sizeof *plan->queries);
    if (!plan->halves || !plan->queries)
        return fsel_no_memory(run, "the search for neighbours");
    measure_rows(plan);
    for (size_t q = 0; q < search->query_count; q++)
        plan->queries[q] = search->queries ? search->queries[q] : search->first_query + q;
    plan->references = (fsel_references_t){search->points, plan->halves, search->class_of, search->group_of,
                                           search->admitted};
    if (boxes_pay(search))
        FSEL_TRY(plan_boxes(run, plan));
    if (plan->boxes.means)
        return fsel_search_clusters(run, plan);
    const double operations = (double)search->query_count * (double)search->references *
                              (double)(2 * plan->widths[plan->stages - 1] + 30 * plan->stages);
    return fsel_run_parallel(run, fsel_div_ceil(search->query_count, FSEL_BLOCK_QUERIES), operations,
                             search_block, plan);
}

fsel_status_t fsel_find_neighbours(const fsel_run_t *run, const fsel_neighbour_search_t *search)
{
    return fsel_run_scoped(
        run, plan_and_search,
        &(fsel_search_plan_t){.search = search,
                              .widths = search->widths ? search->widths : &search->points.cols,
                              .stages = search->widths ? search->stages : 1});
}
