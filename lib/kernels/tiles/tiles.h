/* A model's steps, linear map and kernel shapes on many rows at once, down the columns. Each row gets the
 * operations of model/steps.c and model/linear.c in their order, so every table gives the bits of a single
 * reading. */
#ifndef FSEL_KERNELS_TILES_TILES_H
#define FSEL_KERNELS_TILES_TILES_H

#include "base/matrix.h"
#include "model/kernel.h"
#include "model/steps.h"
#include "model/sums.h"

enum {
    FSEL_TILE_ROWS = 32,
    FSEL_TILE_FEATURES = 4 * FSEL_CHAINS /* the most in one call */
};

/* Up to FSEL_TILE_ROWS rows of the columns that some steps read. */
typedef struct {
    const fsel_steps_t *steps;
    size_t rows;
    double *raw;                   /* rows x reads, and room for FSEL_TILE_ROWS more values */
    double faults[FSEL_TILE_ROWS]; /* per row: 0, or NaN once the steps would have refused it */
    /* Scatter correction is (raw - level - rounding) * factor. A column gets it when the filter first needs
     * that, which saves a pass over a tile that is too large for the first cache. */
    double level[FSEL_TILE_ROWS], rounding[FSEL_TILE_ROWS], factor[FSEL_TILE_ROWS];
    size_t corrected;
} fsel_tile_t;

/* Some successive features of a linear map to one output. Only the last call's count may be ragged. */
typedef struct {
    size_t rows, count;
    const double *const *columns;
    fsel_reals_t centre, slopes;
    double *sums; /* rows x (FSEL_CHAINS + 1): the chains, and the rest */
} fsel_terms_t;

typedef struct {
    /* Copies the rows of x from `first` on, fills them, and measures their scatter. */
    void (*load)(const fsel_matrix_t *x, size_t first, fsel_tile_t *tile);
    /* Writes `count` features of the rows, from `first` on, for steps that have a window. */
    void (*filter)(fsel_tile_t *tile, size_t first, size_t count, double *const *out);
    /* Adds each (column - centre) * slope to its sum. */
    void (*add_terms)(const fsel_terms_t *terms);
    /* As fsel_shape_values(). `slopes`, in the squared distances, is optional; it or `values` may be
     * `distances`. */
    void (*shape)(fsel_shape_t shape, double rate, size_t count, const double *distances, double *values,
                  double *slopes);
} fsel_tile_kernels_t;

extern const fsel_tile_kernels_t fsel_tiles_plain, fsel_tiles_avx2, fsel_tiles_avx512;

/* As fsel_kernels() and fsel_kernels_at(). */
const fsel_tile_kernels_t *fsel_tile_kernels(void);
const fsel_tile_kernels_t *fsel_tile_kernels_at(size_t index);

#endif
