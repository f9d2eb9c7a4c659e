/* The search for a node's best split among randomly drawn columns. */
#ifndef FSEL_FOREST_SPLIT_H
#define FSEL_FOREST_SPLIT_H

#include "base/random.h"
#include "forest/bins.h"
#include "forest/table.h"

/* One thread's room. */
typedef struct {
    const fsel_bit_kernels_t *kernels;
    fsel_forest_table_t table;
    size_t tries;
    unsigned rank_bits;
    fsel_keys_t *keys, *best_keys;
    uint64_t *items; /* twice the rows, for nodes too large for the sorting network */
    uint32_t *spare_rows;
    fsel_bins_t bins;
    uint64_t *drawn_at, turn; /* per column: the last turn that drew it */
} fsel_splitter_t;

/* The rows on either side of a threshold. */
typedef struct {
    uint32_t below, above;
} fsel_border_t;

typedef struct {
    size_t left; /* the rows at or below the threshold; 0 if every column drawn is constant in the node */
    uint32_t column;
    fsel_border_t border;
} fsel_split_t;

static inline double fsel_threshold_at(const double *values, fsel_border_t border)
{
    const double low = values[border.below], high = values[border.above], middle = (low + high) / 2;
    return middle < high ? middle : low;
}

/* Check the pool afterwards. */
fsel_splitter_t fsel_splitter_make(const fsel_forest_table_t *table, fsel_pool_t *pool);

/* Draws floor(sqrt(cols)) columns, and puts first the `rows` that go left by the one that splits best. A
 * large node compares the columns at the borders of bins, and then takes the best cut beside the best border.
 */
fsel_status_t fsel_split_find(const fsel_run_t *run, fsel_splitter_t *splitter, fsel_random_t *random,
                              fsel_node_rows_t *node, uint32_t *rows, fsel_split_t *split);

#endif
