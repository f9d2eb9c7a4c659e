/* A process that curves along some axes, and is linear too. */
#ifndef FSEL_GP_CURVED_H
#define FSEL_GP_CURVED_H

#include "gp/process.h"
#include "gp/solve.h"

typedef struct {
    fsel_shape_t shape;
    double rate, tilt;
} fsel_gp_kernel_t;

/* Where only a sample of the rows are points: the features under the last kernel, which serve any response.
 */
typedef struct {
    fsel_pool_t *pool;
    fsel_gp_kernel_t kernel;
    fsel_cholesky_t factor;
    double *upper; /* L'^-1 of the points' own kernel */
    double *means; /* of the kernel's columns */
    double *grams; /* as in fsel_gp_products_t; NULL until there are features */
} fsel_gp_features_t;

/* What the curved processes of one table share. */
typedef struct {
    fsel_gp_space_t *space;
    size_t removed;              /* the axes that the linear part leaves out: all or none */
    bool has_rest;               /* some directions are left to it */
    bool by_rows;                /* each training row is a point; otherwise only a sample is */
    double *scores;              /* Z axes, laid out as the data's x */
    double *places;              /* the same without the rows' weights */
    double *rest;                /* by rows: the Gram matrix of the linear part */
    fsel_gp_features_t features; /* otherwise */
} fsel_gp_geometry_t;

/* The doubles of square matrices that a curved process on all the rows of such a table holds. */
double fsel_gp_curved_memory(size_t rows, size_t cols, size_t folds);

/* With the leading principal directions as axes. The data has its Gram matrix. The space is in `pool`, and
 * all else in the run's. */
fsel_status_t fsel_gp_geometry(const fsel_run_t *run, const fsel_gp_data_t *data, size_t dimensions,
                               fsel_pool_t *pool, fsel_gp_geometry_t *geometry);

/* With a given axis for each column, and a linear part in all of them. */
fsel_status_t fsel_gp_geometry_of(const fsel_run_t *run, const fsel_gp_data_t *data, const double *axes,
                                  fsel_pool_t *pool, fsel_gp_geometry_t *geometry);

/* The length is over the rows' root mean square distance from their centre. The tilt gives the linear part
 * the slope that the shape has at the rows' mean distance from each other. */
fsel_gp_kernel_t fsel_gp_kernel(fsel_shape_t shape, double length);

fsel_status_t fsel_gp_curved(const fsel_run_t *run, fsel_gp_solve_t *solve, fsel_gp_geometry_t *geometry,
                             fsel_gp_kernel_t kernel, fsel_pool_t *pool, fsel_gp_t *gp);

#endif
