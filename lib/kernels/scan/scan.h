/* The hot loops of boosting: one cut on each of 8 variables, judged in one pass over a node's rows, and the
 * dealing of those rows to the sides of the best. */
#ifndef FSEL_KERNELS_SCAN_SCAN_H
#define FSEL_KERNELS_SCAN_SCAN_H

#include "base/compiler.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FSEL_SCAN_BLOCK = 8,
    FSEL_CACHED_ROWS = 1024, /* a node this small is still in the cache from its parent's passes */
    FSEL_SCAN_LEAST_SIDE = 5
};
/* On the slopes of standardised variables. */
#define FSEL_SCAN_RIDGE 1
/* The gain of a cut that leaves a side too few rows. */
#define FSEL_SCAN_REFUSED (-1.0F)

typedef struct {
    size_t count;
    const uint32_t *rows;
    const float *errors; /* in the order of `rows` */
    float error_sum;
} fsel_scan_rows_t;

typedef struct {
    size_t lanes; /* those that are wanted; the others need not be written */
    float cuts[FSEL_SCAN_BLOCK];
    uint32_t above[FSEL_SCAN_BLOCK]; /* how many rows are above the cut */
    float gains[FSEL_SCAN_BLOCK];    /* the squared errors that a line on each side explains */
} fsel_scan_cuts_t;

/* What a node holds for each of its rows. */
typedef struct {
    uint32_t *rows;
    double *errors, *columns;
} fsel_node_values_t;

typedef struct {
    size_t count, above; /* the rows, and those whose x is above the cut */
    size_t cols, ld;
    const double *x;
    double cut;
    fsel_node_values_t from, to;
} fsel_deal_t;

typedef struct {
    /* `block` has FSEL_SCAN_BLOCK values for each row. It reads `lanes` and `cuts`, and writes the rest. */
    void (*scan)(const fsel_scan_rows_t *node, const float *block, fsel_scan_cuts_t *cuts);
    /* Copies the rows in order, but with those above the cut last. */
    void (*deal)(const fsel_deal_t *deal);
} fsel_scan_kernels_t;

extern const fsel_scan_kernels_t fsel_scan_portable, fsel_scan_avx2, fsel_scan_avx512;

/* The fastest table for this processor. */
const fsel_scan_kernels_t *fsel_scan_kernels(void);

/* Every table that this processor can run: the portable one at 0, then faster ones, then NULL. */
const fsel_scan_kernels_t *fsel_scan_kernels_at(size_t index);

#endif
