#include "forest/table.h"

enum {
    LEAST_TALL_ROWS = 8192,
    MOST_NARROW_COLUMNS = 256
};

fsel_status_t fsel_forest_table_make(const fsel_run_t *run, const fsel_ranked_t *columns, size_t rows,
                                     size_t cols, fsel_pool_t *pool, fsel_forest_table_t *table)
{
    *table = (fsel_forest_table_t){rows, cols, columns, columns, 1};
    if (rows < LEAST_TALL_ROWS || cols > MOST_NARROW_COLUMNS)
        return FSEL_OK;
    double *values = fsel_pool_doubles(pool, rows, cols);
    uint32_t *ranks = fsel_pool_take(pool, rows, cols * sizeof *ranks);
    fsel_ranked_t *strided = fsel_pool_take(pool, cols, sizeof *strided);
    if (pool->failed)
        return fsel_no_memory(run, "the trees");
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < cols; j++) {
            values[i * cols + j] = columns[j].values[i];
            ranks[i * cols + j] = columns[j].ranks[i];
        }
        FSEL_TRY(fsel_run_pace(run, i, 8 * cols));
    }
    for (size_t j = 0; j < cols; j++)
        strided[j] = (fsel_ranked_t){values + j, ranks + j};
    table->strided = strided;
    table->stride = cols;
    return FSEL_OK;
}
