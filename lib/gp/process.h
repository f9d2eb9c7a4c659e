/* A fitted Gaussian process. For the scaled features z = (x - centre) * scale, it predicts
 *     offsets + z slopes + the sum over points of weights * shape(rate * |z axes - point|^2). */
#ifndef FSEL_GP_PROCESS_H
#define FSEL_GP_PROCESS_H

#include "gp/data.h"
#include "kernels/tiles/tiles.h"

/* The directions in which a process curves, and the training rows' places there. */
typedef struct {
    size_t dimensions, points;
    double *axes;   /* columns x dimensions */
    double *places; /* points x dimensions */
} fsel_gp_space_t;

typedef struct {
    size_t cols;
    fsel_outputs_t outputs;
    const size_t *columns; /* of the table; NULL for all, in order */
    double *centre, *scale;
    double *offsets, *slopes; /* per output; columns x outputs */

    const fsel_gp_space_t *space; /* NULL if it is linear */
    fsel_shape_t shape;
    double rate, tilt; /* the tilt is already in the slopes */
    double *weights;   /* points x outputs */

    double noise; /* over the mean of the kernel's diagonal */
    bool raised;  /* above the likeliest, by the folds */
} fsel_gp_t;

/* Its slopes are 0, and its offsets are the outputs' means.
 * @return false if there is no memory. */
bool fsel_gp_make(const fsel_gp_data_t *data, fsel_outputs_t outputs, fsel_pool_t *pool, fsel_gp_t *gp);

void fsel_gp_scale_output(const fsel_gp_t *gp, size_t output, double factor);

/* distances[i + j * ld] = |a_i - b_j|^2, for rows of two column-major matrices. `work` holds `rows`. */
void fsel_gp_distances(size_t rows, size_t cols, size_t dimensions, const double *a, size_t lda,
                       const double *b, size_t ldb, double *distances, size_t ld, double *work);

/* Replaces squared distances by the shape's values. */
static inline void fsel_gp_shape(fsel_shape_t shape, double rate, size_t count, double *distances)
{
    fsel_tile_kernels()->shape(shape, rate, count, distances, distances, NULL);
}

/* Writes those values, and replaces the squared distances by the shape's slopes in them. */
static inline void fsel_gp_shape_slopes(fsel_shape_t shape, double rate, size_t count, double *distances,
                                        double *values)
{
    fsel_tile_kernels()->shape(shape, rate, count, distances, values, distances);
}

/* The shape between some places and `count` of the points, from `first` on. `work` holds a value per place.
 */
void fsel_gp_shapes(const fsel_gp_t *gp, const fsel_matrix_t *places, size_t first, size_t count, double *out,
                    size_t ld, double *work);

/* Predicts some of the data's rows, from `first` on, with a column for each output. */
fsel_status_t fsel_gp_predict(const fsel_run_t *run, const fsel_gp_data_t *data, const fsel_gp_t *gp,
                              size_t first, size_t rows, double *values, size_t ld);

/* Predicts the rows that the data holds out. `out` has a row for each row of its table, and a column for each
 * of the process's outputs. */
fsel_status_t fsel_gp_predict_held_out(const fsel_run_t *run, const fsel_gp_data_t *data, const fsel_gp_t *gp,
                                       double *out);

/* Puts values in `out` likewise, from `count` rows of `weighted`, which are as the data's y is from `first`
 * on. */
void fsel_gp_store(const fsel_gp_data_t *data, fsel_outputs_t outputs, size_t first, size_t count,
                   const double *weighted, double *out);

#endif
