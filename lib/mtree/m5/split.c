/* Grows a tree. Each column is sorted once, and stays sorted within each node as the rows are dealt out. */
#include "base/sizes.h"
#include "base/sort.h"
#include "mtree/m5/scan.h"
#include "task/table.h"

#include <math.h>

#define LEAST_SD_SHARE 0.05

/* Rows are known by their place. Each split moves them so that a node's places are one run, which keeps
 * the look-ups of a small node within the cache, however large the table is. */
typedef struct {
    const fsel_m5_data_t *data;
    uint32_t *sorted; /* rows x cols: places */
    uint32_t *source; /* per place: the row of the data */
    double *y;        /* per place */
    uint32_t *moved_to, *spare;
    double *spare_y;
    size_t scanned; /* rows so far, for pacing */
} grower_t;

static fsel_m5_scan_t start_scan(const grower_t *g, const fsel_m5_node_t *node)
{
    fsel_m5_scan_t s = {.count = node->count,
                        .rows = g->sorted + node->start,
                        .source = g->source,
                        .y = g->y,
                        .spare = g->spare_y};
    const double *own = g->y + node->start;
    for (size_t i = 0; i < s.count; i++)
        s.mean += own[i];
    s.mean /= (double)s.count;
    for (size_t i = 0; i < s.count; i++) {
        const double y = own[i] - s.mean;
        s.sum += y;
        s.squares += y * y;
    }
    return s;
}

static fsel_status_t pace(const fsel_run_t *run, grower_t *g, size_t rows)
{
    const size_t before = g->scanned;
    g->scanned += rows;
    return before >> 21 == g->scanned >> 21 ? FSEL_OK : fsel_run_step(run, 0);
}

static fsel_status_t find_cut(const fsel_run_t *run, grower_t *g, fsel_m5_scan_t scan, fsel_m5_cut_t *best)
{
    /* Above what any cut leaves, by either measure. */
    *best = (fsel_m5_cut_t){.to_beat = 2 * fmax(scan.squares, sqrt((double)scan.count * scan.squares))};
    for (; scan.column < g->data->cols; scan.column++, scan.rows += g->data->rows) {
        scan.x = g->data->x + scan.column * g->data->ld;
        (g->data->lines ? fsel_m5_scan_lines : fsel_m5_scan_deviations)(&scan, best);
        FSEL_TRY(pace(run, g, scan.count));
    }
    return FSEL_OK;
}

/* Puts the node's rows in the order of the column that cuts it. */
static void move_rows(const grower_t *g, const fsel_m5_node_t *node)
{
    uint32_t *by_cut = g->sorted + node->column * g->data->rows + node->start;
    for (size_t i = 0; i < node->count; i++) {
        g->spare[i] = g->source[by_cut[i]];
        g->spare_y[i] = g->y[by_cut[i]];
        g->moved_to[by_cut[i]] = (uint32_t)(node->start + i);
        by_cut[i] = (uint32_t)(node->start + i);
    }
    memcpy(g->source + node->start, g->spare, node->count * sizeof *g->source);
    memcpy(g->y + node->start, g->spare_y, node->count * sizeof *g->y);
}

static fsel_status_t deal_rows(const fsel_run_t *run, grower_t *g, const fsel_m5_node_t *node, size_t left)
{
    const uint32_t *moved_to = g->moved_to, first_right = (uint32_t)(node->start + left);
    uint32_t *spare = g->spare;
    move_rows(g, node);
    for (size_t j = 0; j < g->data->cols; j++) {
        if (j == node->column)
            continue;
        uint32_t *rows = g->sorted + j * g->data->rows + node->start;
        size_t rights = 0;
        for (size_t i = 0, count = node->count; i < count; i++)
            rows[i] = moved_to[rows[i]];
        for (size_t i = 0, count = node->count; i < count; i++) {
            const uint32_t place = rows[i];
            rows[i - rights] = spare[rights] = place;
            rights += place >= first_right;
        }
        memcpy(rows + left, spare, rights * sizeof *rows);
        FSEL_TRY(pace(run, g, node->count));
    }
    return FSEL_OK;
}

static fsel_status_t try_split(const fsel_run_t *run, grower_t *g, size_t index, fsel_m5_unpruned_t *grown)
{
    fsel_m5_node_t *node = &grown->nodes[index];
    const fsel_m5_scan_t scan = start_scan(g, node);
    const double variance = scan.squares / (double)node->count;
    fsel_m5_cut_t cut = {0};
    if (index == 0)
        grown->variance = variance;
    if (node->count / 2 >= FSEL_M5_LEAST_LEAF && variance > LEAST_SD_SHARE * LEAST_SD_SHARE * grown->variance)
        FSEL_TRY(find_cut(run, g, scan, &cut));
    if (!cut.left)
        return FSEL_OK;
    const double *x = g->data->x + cut.column * g->data->ld;
    const uint32_t *above = scan.rows + cut.column * g->data->rows + cut.left;
    node->column = cut.column;
    /* A new row exactly midway goes left in any units. */
    node->cut = (x[g->source[above[-1]]] + x[g->source[above[0]]]) / 2 + FSEL_M5_LEAST_GAP / 4;
    node->left = grown->count;
    grown->nodes[grown->count++] = (fsel_m5_node_t){.start = node->start, .count = cut.left, .parent = index};
    grown->nodes[grown->count++] =
        (fsel_m5_node_t){.start = node->start + cut.left, .count = node->count - cut.left, .parent = index};
    return deal_rows(run, g, node, cut.left);
}

static fsel_status_t sort_columns(const fsel_run_t *run, grower_t *g, size_t *order)
{
    const fsel_m5_data_t *data = g->data;
    for (size_t j = 0; j < data->cols; j++) {
        if (!fsel_order_rising(data->x + j * data->ld, data->rows, order))
            return fsel_no_memory(run, "sorting");
        for (size_t i = 0; i < data->rows; i++)
            g->sorted[i + j * data->rows] = (uint32_t)order[i];
        FSEL_TRY(pace(run, g, 8 * data->rows));
    }
    return FSEL_OK;
}

/* Depth first, so that a node's descendants are numbered in one run. */
static fsel_status_t split_all(const fsel_run_t *run, grower_t *g, fsel_m5_unpruned_t *grown)
{
    fsel_m5_node_t *nodes = grown->nodes;
    size_t index = 0, depth = 0;
    do {
        if (depth < FSEL_M5_MOST_DEPTH)
            FSEL_TRY(try_split(run, g, index, grown));
        if (nodes[index].left) {
            index = nodes[index].left;
            depth++;
            continue;
        }
        for (; index && index != nodes[nodes[index].parent].left; depth--) {
            index = nodes[index].parent;
            nodes[index].end = grown->count;
        }
        index += index != 0;
    } while (index);
    return FSEL_OK;
}

static fsel_status_t gather_rows(const fsel_run_t *run, grower_t *g, fsel_pool_t *pool,
                                 fsel_m5_unpruned_t *grown)
{
    const fsel_m5_data_t *data = g->data;
    fsel_pool_drop(pool, g->sorted);
    bool *is_cut = fsel_pool_zeros(pool, data->cols, sizeof *is_cut);
    double *copy = fsel_pool_doubles(pool, data->rows, data->cols);
    if (!is_cut || !copy)
        return fsel_no_memory(run, "a model tree");
    for (size_t i = 0; i < grown->count; i++)
        is_cut[grown->nodes[i].column] = true;
    for (size_t j = 0; j < data->cols; j++) {
        for (size_t i = 0; is_cut[j] && i < data->rows; i++)
            copy[i + j * data->rows] = data->x[g->source[i] + j * data->ld];
        FSEL_TRY(pace(run, g, data->rows));
    }
    grown->data.x = copy;
    grown->data.ld = data->rows;
    grown->data.y = g->y;
    return FSEL_OK;
}

fsel_status_t fsel_m5_grow(const fsel_run_t *run, const fsel_m5_data_t *data, fsel_pool_t *pool,
                           fsel_m5_unpruned_t *grown)
{
    grower_t g = {.data = data,
                  .sorted = fsel_pool_take(pool, fsel_mul_sat(data->rows, data->cols), sizeof(uint32_t)),
                  .spare = fsel_pool_take(pool, data->rows, sizeof(uint32_t)),
                  .source = fsel_pool_take(pool, data->rows, sizeof(uint32_t)),
                  .moved_to = fsel_pool_take(pool, data->rows, sizeof(uint32_t)),
                  .y = fsel_pool_copy(pool, data->y, data->rows, sizeof(double)),
                  .spare_y = fsel_pool_doubles(pool, data->rows, 1)};
    size_t *order = fsel_pool_take(pool, data->rows, sizeof *order);
    fsel_m5_node_t *nodes = fsel_pool_take(pool, 2 * data->rows / FSEL_M5_LEAST_LEAF + 1, sizeof *nodes);
    if (pool->failed)
        return fsel_no_memory(run, "a model tree");
    *grown = (fsel_m5_unpruned_t){.count = 1, .nodes = nodes, .data = *data};
    nodes[0] = (fsel_m5_node_t){.count = data->rows};
    for (size_t i = 0; i < data->rows; i++)
        g.source[i] = (uint32_t)i;
    FSEL_TRY(sort_columns(run, &g, order));
    FSEL_TRY(split_all(run, &g, grown));
    return gather_rows(run, &g, pool, grown);
}
