#include "rfsc/clusters.h"

#include "base/sizes.h"
#include "base/sort.h"
#include "kernels/kernels.h"
#include "task/rows.h"
#include "task/table.h"

#include <string.h>

#define FAR 1e280
enum {
    CLUSTERS_MET = 16,
    STRANDS = 64,
    RUN = 16,     /* rows whose distances from the means are held at once */
    BATCH = 1024, /* queries in a task */
    WORDS = BATCH / 64
};

size_t fsel_cluster_size(size_t references)
{
    return (size_t)sqrt((double)references) / 2 + 1;
}

/* A mean is followed by half its squared length. An empty cluster is put far from everything. */
static void find_means(const fsel_boxes_t *boxes)
{
    double *halves =
        memset(boxes->means + boxes->points.cols * boxes->count, 0, boxes->count * sizeof(double));
    for (size_t j = 0; j < boxes->points.cols; j++) {
        const double *column = fsel_column(&boxes->points, j);
        for (size_t b = 0; b < boxes->count; b++) {
            const size_t size = boxes->start[b + 1] - boxes->start[b];
            double sum = 0;
            for (size_t k = boxes->start[b]; k < boxes->start[b + 1]; k++)
                sum += column[k];
            const double mean = boxes->means[b + j * boxes->count] = size ? sum / (double)size : 0;
            halves[b] = size ? halves[b] + mean * mean / 2 : FAR;
        }
    }
}

/* For some clusters and up to RUN rows: half the squared distance from the mean, less the row's own half. */
static void measure(const fsel_boxes_t *boxes, size_t first, size_t count, const fsel_matrix_t *points,
                    size_t row, size_t rows, double *distances)
{
    for (size_t i = 0; i < rows; i++)
        memcpy(distances + i * count, boxes->means + first + points->cols * boxes->count,
               count * sizeof(double));
    fsel_abt(count, rows, points->cols, boxes->means + first, boxes->count, points->values + row, points->ld,
             distances, count, FSEL_SUBTRACT);
}

static size_t least_of(const double *values, size_t first, size_t end)
{
    const double least = fsel_kernels()->extent(end - first, values + first).low;
    while (first + 1 < end && values[first] != least)
        first++;
    return first;
}

/* A row moves only for a clear gain. Equal rows would otherwise gather in one huge cluster. */
static size_t nearest_or_own(const double *distances, size_t count, size_t own)
{
    const size_t nearest = least_of(distances, 0, count);
    return distances[own] - distances[nearest] > FSEL_TIE * fabs(distances[own]) ? nearest : own;
}

static fsel_status_t assign_rows(const fsel_run_t *run, const fsel_boxes_t *boxes, double *distances,
                                 size_t *box_of)
{
    for (size_t b = 0; b < boxes->count; b++)
        for (size_t row = boxes->start[b]; row < boxes->start[b + 1]; row++)
            box_of[row] = b;
    for (size_t c = 0; c < boxes->classes; c++) {
        const size_t first = boxes->first_of[c], count = boxes->first_of[c + 1] - first;
        for (size_t row = boxes->start[first], end = boxes->start[first + count]; row < end; row += RUN) {
            const size_t rows = fsel_min(RUN, end - row);
            measure(boxes, first, count, &boxes->points, row, rows, distances);
            for (size_t i = 0; i < rows; i++)
                box_of[row + i] =
                    first + nearest_or_own(distances + i * count, count, box_of[row + i] - first);
            FSEL_TRY(fsel_run_pace(run, row / RUN, count * (RUN + boxes->points.cols)));
        }
    }
    return FSEL_OK;
}

fsel_status_t fsel_cluster_boxes(const fsel_run_t *run, const fsel_matrix_t *points, fsel_boxes_t *boxes)
{
    const size_t count = boxes->points.rows;
    size_t *box_of = fsel_pool_take(run->pool, count, 2 * sizeof *box_of), *order = box_of + count;
    double *distances = fsel_pool_doubles(run->pool, boxes->count, RUN);
    boxes->means = fsel_pool_doubles(run->pool, boxes->count, points->cols + 1);
    if (run->pool->failed)
        return fsel_no_memory(run, "the search for neighbours");
    find_means(boxes);
    FSEL_TRY(assign_rows(run, boxes, distances, box_of));
    memset(boxes->start, 0, (boxes->count + 1) * sizeof *boxes->start);
    fsel_order_by_kind(count, box_of, boxes->count, boxes->start, order);
    for (size_t k = 0; k < count; k++)
        order[k] = boxes->rows[order[k]];
    memcpy(boxes->rows, order, count * sizeof *order);
    fsel_pool_drop(run->pool, boxes->points.values);
    FSEL_TRY(fsel_matrix_rows(run, points, boxes->rows, count, run->pool, &boxes->points));
    find_means(boxes);
    return FSEL_OK;
}

/* Queries that lie together, so that many of them meet a cluster at once. */
typedef struct {
    const size_t *rows;
    fsel_matrix_t points;
    fsel_nearest_t *lists; /* by query, then class */
    /* Per cluster, a bit for each query that is to meet it. Each class's nearest comes first, so that little
     * of the others is near enough to list. */
    uint64_t *nearest, *others;
    fsel_query_block_t block;
} batch_t;

static void mark(uint64_t *bits, size_t cluster, size_t query)
{
    bits[cluster * WORDS + query / 64] |= (uint64_t)1 << query % 64;
}

/* A distance that a little over CLUSTERS_MET clusters are within. Selecting among the least of each strand
 * takes a tenth of the time of selecting among all. */
static double find_reach(size_t count, const double *distances)
{
    double least[STRANDS];
    const size_t strands = fsel_min(STRANDS, count);
    memcpy(least, distances, strands * sizeof *least);
    for (size_t first = strands; first < count; first += strands)
        for (size_t k = 0; k < fsel_min(strands, count - first); k++)
            least[k] = distances[first + k] < least[k] ? distances[first + k] : least[k];
    return fsel_select_rank(strands, least, fsel_min(CLUSTERS_MET, strands) - 1);
}

static void choose_clusters(const batch_t *batch, size_t query, const double *distances)
{
    const fsel_boxes_t *boxes = &batch->block.plan->boxes;
    const double reach = find_reach(boxes->count, distances);
    for (size_t c = 0; c < boxes->classes; c++) {
        if (boxes->first_of[c] == boxes->first_of[c + 1])
            continue;
        const size_t nearest = least_of(distances, boxes->first_of[c], boxes->first_of[c + 1]);
        for (size_t b = boxes->first_of[c]; b < boxes->first_of[c + 1]; b++)
            if (distances[b] <= reach && b != nearest)
                mark(batch->others, b, query);
        mark(batch->nearest, nearest, query);
    }
}

static fsel_status_t meet_cluster(const fsel_run_t *run, batch_t *batch, size_t c, size_t cluster,
                                  const uint64_t *bits)
{
    fsel_query_block_t *block = &batch->block;
    const fsel_boxes_t *boxes = &block->plan->boxes;
    size_t queries[BATCH], count = 0;
    for (size_t w = 0; w < WORDS; w++)
        for (uint64_t rest = bits[cluster * WORDS + w]; rest; rest &= rest - 1)
            queries[count++] = w * 64 + fsel_trailing_zeros(rest);
    for (size_t first = 0; first < count; first += FSEL_BLOCK_QUERIES) {
        block->count = fsel_min(FSEL_BLOCK_QUERIES, count - first);
        for (size_t q = 0; q < block->count; q++) {
            block->rows[q] = batch->rows[queries[first + q]];
            block->lists[q] = batch->lists + queries[first + q] * boxes->classes;
        }
        fsel_query_block_load(block, &batch->points, queries + first, c, c + 1);
        FSEL_TRY(fsel_query_block_meet(run, block, boxes->start[cluster], boxes->start[cluster + 1]));
    }
    return FSEL_OK;
}

static fsel_status_t meet_marked(const fsel_run_t *run, batch_t *batch, const uint64_t *bits)
{
    const fsel_boxes_t *boxes = &batch->block.plan->boxes;
    for (size_t c = 0; c < boxes->classes; c++)
        for (size_t b = boxes->first_of[c]; b < boxes->first_of[c + 1]; b++)
            FSEL_TRY(meet_cluster(run, batch, c, b, bits));
    return FSEL_OK;
}

/* A list is short where those clusters were small, or of the query's own group. It starts again, on all. */
static fsel_status_t fill_short_lists(const fsel_run_t *run, batch_t *batch)
{
    const fsel_boxes_t *boxes = &batch->block.plan->boxes;
    memset(batch->others, 0, boxes->count * WORDS * sizeof *batch->others);
    for (size_t list = 0; list < batch->points.rows * boxes->classes; list++) {
        const size_t c = list % boxes->classes;
        if (fsel_nearest_found(&batch->lists[list]) == FSEL_NEAREST)
            continue;
        fsel_nearest_clear(&batch->lists[list], 1);
        for (size_t b = boxes->first_of[c]; b < boxes->first_of[c + 1]; b++)
            mark(batch->others, b, list / boxes->classes);
    }
    return meet_marked(run, batch, batch->others);
}

static fsel_status_t search_batch(const fsel_run_t *run, void *context, size_t index)
{
    const fsel_search_plan_t *plan = context;
    const fsel_neighbour_search_t *search = plan->search;
    const size_t count = fsel_min(BATCH, search->query_count - index * BATCH), clusters = plan->boxes.count;
    batch_t batch = {.rows = plan->queries + index * BATCH,
                     .lists = fsel_pool_take(run->pool, count * search->classes, sizeof(fsel_nearest_t)),
                     .nearest = fsel_pool_zeros(run->pool, clusters * WORDS, sizeof(uint64_t)),
                     .others = fsel_pool_zeros(run->pool, clusters * WORDS, sizeof(uint64_t)),
                     .block = fsel_query_block_make(plan, run->pool)};
    double *distances = fsel_pool_doubles(run->pool, clusters, RUN);
    if (run->pool->failed)
        return fsel_no_memory(run, "the search for neighbours");
    FSEL_TRY(fsel_matrix_rows(run, &search->points, batch.rows, count, run->pool, &batch.points));
    fsel_nearest_clear(batch.lists, count * search->classes);
    for (size_t q = 0; q < count; q++) {
        if (q % RUN == 0)
            measure(&plan->boxes, 0, clusters, &batch.points, q, fsel_min(RUN, count - q), distances);
        choose_clusters(&batch, q, distances + q % RUN * clusters);
    }
    FSEL_TRY(meet_marked(run, &batch, batch.nearest));
    FSEL_TRY(meet_marked(run, &batch, batch.others));
    FSEL_TRY(fill_short_lists(run, &batch));
    for (size_t q = 0; q < count; q++)
        search->visit(search->context, 0, batch.rows[q], batch.lists + q * search->classes);
    return FSEL_OK;
}

fsel_status_t fsel_search_clusters(const fsel_run_t *run, fsel_search_plan_t *plan)
{
    const fsel_neighbour_search_t *search = plan->search;
    const double operations = (double)search->query_count *
                              (double)(CLUSTERS_MET * fsel_cluster_size(search->references)) *
                              (double)(2 * search->points.cols + 30);
    return fsel_run_parallel(run, fsel_div_ceil(search->query_count, BATCH), operations, search_batch, plan);
}
