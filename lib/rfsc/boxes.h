/* Rows in small boxes, so that a search can pass over those that are far away. */
#ifndef FSEL_RFSC_BOXES_H
#define FSEL_RFSC_BOXES_H

#include "base/matrix.h"
#include "base/run.h"

/* Orders the rows as the leaves of a k-d tree, so that each run of `size` lies close together. */
fsel_status_t fsel_order_by_place(const fsel_run_t *run, const fsel_matrix_t *points, size_t size,
                                  size_t count, size_t *rows);

typedef struct {
    size_t count, classes;
    size_t *first_of;     /* the boundaries of the classes among the boxes */
    size_t *start;        /* the boundaries of the boxes in `rows` */
    size_t *rows;         /* a box has rows of one class */
    fsel_matrix_t points; /* of those rows, in their order */
    double *low, *high;   /* count x columns */
    double *means;        /* of clusters, for which those two do not hold: count x (columns + 1) */
} fsel_boxes_t;

/* Puts the first `count` rows into boxes of at most `size`, in the run's pool.
 * @param admitted  Per row; NULL for all. */
fsel_status_t fsel_boxes_make(const fsel_run_t *run, const fsel_matrix_t *points, size_t count,
                              const bool *admitted, const size_t *class_of, size_t classes, size_t size,
                              fsel_boxes_t *boxes);

/* Each box's least squared distance from the box around some other points. */
void fsel_box_gaps(const fsel_boxes_t *boxes, const fsel_matrix_t *others, double *gaps);

#endif
