/* The columns that trees may split on. Deep in a tree, a node's rows lie far apart, and each would miss the
 * cache once for every column. So a tall and narrow table is also copied row after row. */
#ifndef FSEL_FOREST_TABLE_H
#define FSEL_FOREST_TABLE_H

#include "trees/ranks.h"

typedef struct {
    size_t rows, cols;
    const fsel_ranked_t *columns;
    /* The same, with row i at i * stride: the copy, or else the columns themselves. */
    const fsel_ranked_t *strided;
    size_t stride;
} fsel_forest_table_t;

fsel_status_t fsel_forest_table_make(const fsel_run_t *run, const fsel_ranked_t *columns, size_t rows,
                                     size_t cols, fsel_pool_t *pool, fsel_forest_table_t *table);

#endif
