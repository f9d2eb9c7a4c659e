/* A block of queries meets references a tile at a time. With h for half a squared length, a squared distance
 * is 2 (h(query) + h(reference) - their product). */
#ifndef FSEL_RFSC_BLOCK_H
#define FSEL_RFSC_BLOCK_H

#include "rfsc/boxes.h"
#include "rfsc/search.h"

enum {
    FSEL_BLOCK_QUERIES = 64,
    FSEL_TILE_REFERENCES = 48
};

/* In the order in which they are searched. */
typedef struct {
    fsel_matrix_t points;
    const double *halves;
    const size_t *class_of, *group_of;
    const bool *admitted;
} fsel_references_t;

typedef struct {
    const fsel_neighbour_search_t *search;
    const size_t *widths;
    size_t stages;
    double *halves; /* rows x stages: half of each row's squared length */
    size_t *queries;
    fsel_references_t references;
    fsel_boxes_t boxes; /* of the references; none if every tile is to be searched */
} fsel_search_plan_t;

/* The caller sets the count, and each query's row and lists. */
typedef struct {
    const fsel_search_plan_t *plan;
    size_t count, rows[FSEL_BLOCK_QUERIES];
    fsel_nearest_t *lists[FSEL_BLOCK_QUERIES]; /* each by stage, then class */
    size_t ld;
    double *queries;  /* ld x columns, padded with zeros */
    double *products; /* ld x a tile */
    double
        *bounds; /* by stage, then class, then query: what h(reference) - product must be under to matter */
} fsel_query_block_t;

/* Check the pool afterwards. */
fsel_query_block_t fsel_query_block_make(const fsel_search_plan_t *plan, fsel_pool_t *pool);

void fsel_nearest_clear(fsel_nearest_t *lists, size_t count);

/* Readies the queries, which are those rows of `points`, to meet references of the classes from `first_class`
 * up to `end_class`. */
void fsel_query_block_load(fsel_query_block_t *block, const fsel_matrix_t *points, const size_t *rows,
                           size_t first_class, size_t end_class);

/* Offers the references from `first` up to `end` to the lists. */
fsel_status_t fsel_query_block_meet(const fsel_run_t *run, const fsel_query_block_t *block, size_t first,
                                    size_t end);

#endif
