/* The best cut of a node on one sorted column, by either of two measures. */
#ifndef FSEL_MTREE_M5_SCAN_H
#define FSEL_MTREE_M5_SCAN_H

#include "mtree/m5/tree.h"

/* Standardised values this close differ by rounding, and no cut goes between them. */
#define FSEL_M5_LEAST_GAP 1e-10

/* A node's places in the order of one column. `sum` and `squares` are of y less its mean. */
typedef struct {
    size_t column, count;
    const uint32_t *rows, *source;
    const double *x, *y;
    double *spare; /* per row of the node */
    double mean, sum, squares;
} fsel_m5_scan_t;

typedef struct {
    size_t column, left; /* no rows on the left while there is no cut */
    double to_beat;
} fsel_m5_cut_t;

static inline double fsel_m5_x_at(const fsel_m5_scan_t *s, size_t rank)
{
    return s->x[s->source[s->rows[rank]]];
}

/* Both replace `best` if they beat it. */
void fsel_m5_scan_deviations(const fsel_m5_scan_t *s, fsel_m5_cut_t *best);
void fsel_m5_scan_lines(const fsel_m5_scan_t *s, fsel_m5_cut_t *best);

#endif
