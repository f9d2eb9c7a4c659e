/* Eigenvectors of symmetric matrices that have no negative eigenvalue. */
#ifndef FSEL_ALGEBRA_EIGEN_H
#define FSEL_ALGEBRA_EIGEN_H

#include "base/pool.h"
#include "kernels/blas.h" /* fsel_eigen(), for all of them */

/* The matrix A' diag(weights) B, where A and B are depth x order. `weights` may be NULL. */
typedef struct {
    size_t depth, order, ld;
    const double *a, *weights, *b;
} fsel_factored_t;

/* The doubles of scratch that the next call needs. */
size_t fsel_dominant_scratch(size_t depth, size_t order);

/* The dominant one, of any order, with length 1 and its largest element positive. It is far quicker than
 * fsel_eigen(), and a large matrix is never formed. */
void fsel_dominant_vector(const fsel_factored_t *matrix, double *scratch, double *vector);

/* A series of such matrices, in which each differs from the last only in its products with that one's
 * dominant vector. PLS deflates Y in this way. Where it pays, the matrix is kept whole and corrected. */
typedef struct {
    double *matrix, *last; /* NULL where it does not pay */
    bool has_begun;
} fsel_deflation_t;

/* Failure shows in the pool. */
fsel_deflation_t fsel_deflation_make(size_t depth, size_t order, fsel_pool_t *pool);

/* As fsel_dominant_vector(), for the next of the series. */
void fsel_deflation_next(fsel_deflation_t *series, const fsel_factored_t *matrix, double *scratch,
                         double *vector);

#endif
