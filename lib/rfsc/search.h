/* For each query, the least squared distances to each class's rows. It works in tiles, so no matrix of all
 * distances exists. */
#ifndef FSEL_RFSC_SEARCH_H
#define FSEL_RFSC_SEARCH_H

#include "base/matrix.h"
#include "base/run.h"
#include "model/neighbours.h"

#include <math.h>

typedef struct {
    double distances[FSEL_NEAREST]; /* ascending; infinite past the class's last row */
    double ties;                    /* how many further rows are as near as the last, within the tolerance */
} fsel_nearest_t;

static inline size_t fsel_nearest_found(const fsel_nearest_t *nearest)
{
    size_t found = FSEL_NEAREST;
    while (found && isinf(nearest->distances[found - 1]))
        found--;
    return found;
}

/* Takes one query's results, a list per class. Threads call it together, for different queries. */
typedef void fsel_visit_t(void *context, size_t stage, size_t row, const fsel_nearest_t *nearest);

typedef struct {
    fsel_matrix_t points; /* near the origin, since distances come from inner products */
    size_t references;    /* the first rows, which can be neighbours */
    const bool *admitted; /* per reference; NULL for all */
    size_t classes;
    const size_t *class_of; /* per reference */
    const size_t *group_of; /* per row; no row is a neighbour to its own group */
    const size_t *queries;  /* rows; NULL for those from `first_query` on */
    size_t first_query, query_count;
    /* Stage s uses the first widths[s] columns. They ascend, and all stages together cost little more than
     * the last. NULL for one stage of all columns. */
    const size_t *widths;
    size_t stages;
    double tolerance; /* 0 if ties need not be counted */
    bool approximate; /* whether a search in one stage may miss a few neighbours, as in clusters.h */
    fsel_visit_t *visit;
    void *context;
} fsel_neighbour_search_t;

/* Whether there are so many references that a search should be approximate. */
static inline bool fsel_are_many_references(size_t references)
{
    return references > 1 << 14;
}

fsel_status_t fsel_find_neighbours(const fsel_run_t *run, const fsel_neighbour_search_t *search);

#endif
