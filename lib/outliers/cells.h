/* Wild values, judged within their own column. */
#ifndef FSEL_OUTLIERS_CELLS_H
#define FSEL_OUTLIERS_CELLS_H

#include "outliers/screen.h"

/* The extent of a column, without its NaNs and the rows that are skipped. */
fsel_extent_t fsel_extent_without(size_t rows, const double *column, const bool *skipped);

/* How far out a value is, where 1 is the fence: the furthest that such a column might plausibly reach. It is
 * 0 for a constant column, in which any other value is a rare feature. */
double fsel_excess(fsel_extent_t others, double value);

/* 1 above the extent, -1 below it, and otherwise 0. */
static inline int fsel_side_beyond(fsel_extent_t others, double value)
{
    return (value > others.high) - (value < others.low);
}

/* Few rows show less of how far a tail goes, so their fence is moved out by this factor. */
static inline double fsel_fence_margin(const fsel_task_t *task)
{
    return 1 + 10 / (double)task->rows;
}

static inline bool fsel_in_long_tail(fsel_extent_t others, double value)
{
    return fsel_is_lopsided(others) &&
           (value > others.mean) == (others.mean < others.low / 2 + others.high / 2);
}

/* Whether a row differs in a column where all the rows that are not skipped agree. On a wide table any row
 * may do that, so there another group must differ too. */
bool fsel_has_rare_feature(const fsel_task_t *task, const bool *skipped, size_t row);

/* Both add to the outliers. */
fsel_status_t fsel_find_flat_rows(const fsel_run_t *run, fsel_outliers_t *outliers);
fsel_status_t fsel_find_wild_cells(const fsel_run_t *run, fsel_outliers_t *outliers);

/* Blames the furthest cell in each of these wild rows, if it is past `least_excess` and is one of few. */
fsel_status_t fsel_blame_cells(const fsel_run_t *run, const size_t *rows, size_t count, double least_excess,
                               fsel_outliers_t *outliers);

#endif
