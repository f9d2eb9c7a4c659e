/* A Cholesky factor, L L', of any order, blocked on the product kernels. LAPACK's solves are slower, and so
 * is its factor from order 30 on, whose bits also depend on OpenBLAS's thread count. */
#ifndef FSEL_ALGEBRA_CHOLESKY_H
#define FSEL_ALGEBRA_CHOLESKY_H

#include "base/run.h"

/* A pivot below this share of its diagonal element is rounding. */
#define FSEL_LEAST_PIVOT 1e-16

typedef struct {
    size_t order, ld;
    double *lower; /* column-major; what is above the diagonal is scratch */
} fsel_cholesky_t;

/* An empty factor. Failure shows in the pool. */
fsel_cholesky_t fsel_cholesky_make(size_t capacity, fsel_pool_t *pool);

/* Factors, in place, `ridge` times the identity plus the matrix whose lower half is in `lower`. No pivot
 * falls below `ridge`, or below the share `least_pivot` of its diagonal element, so only cancelling makes it
 * fail. */
fsel_status_t fsel_cholesky_factor(const fsel_run_t *run, fsel_cholesky_t *factor, size_t order, double ridge,
                                   double least_pivot);

/* B = L^-1 B, B = L'^-1 B, and B = (L L')^-1 B. */
void fsel_cholesky_forward(const fsel_cholesky_t *factor, size_t cols, double *b, size_t ldb);
void fsel_cholesky_backward(const fsel_cholesky_t *factor, size_t cols, double *b, size_t ldb);
void fsel_cholesky_solve(const fsel_cholesky_t *factor, size_t cols, double *b, size_t ldb);

/* Writes the diagonal of (L L')^-1, without the room for a whole inverse that the next two calls need. */
fsel_status_t fsel_cholesky_inverse_diagonal(const fsel_run_t *run, const fsel_cholesky_t *factor,
                                             double *diagonal);

/* Writes U = L'^-1, with the factor's `ld` and zeros below its diagonal. (L L')^-1 is U U'. */
fsel_status_t fsel_cholesky_invert(const fsel_run_t *run, const fsel_cholesky_t *factor, double *upper);

/* The diagonal of U U', for such a U. */
void fsel_upper_diagonal(size_t order, const double *upper, size_t ld, double *diagonal);

/* C = U'B. */
void fsel_upper_atb(size_t order, size_t cols, const double *upper, size_t ldu, const double *b, size_t ldb,
                    double *c, size_t ldc);

/* `row` ends with the new diagonal element. */
void fsel_cholesky_append(fsel_cholesky_t *factor, const double *row);

/* Removes a row and column of L L', by Givens rotations. `solved` is L^-1 b before, and after for b without
 * that element. */
void fsel_cholesky_remove(fsel_cholesky_t *factor, size_t place, double *solved);

#endif
