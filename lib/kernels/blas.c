/* The only calls to CBLAS and LAPACK. Those print or exit on a bad argument or a NaN, so none gets there,
 * and no call is large enough for OpenBLAS to start threads, which would change the result's bits. */
#include "kernels/blas.h"

#include "base/sizes.h"
#include "kernels/tables.h"

#include <cblas.h>
#include <lapack.h>
#include <limits.h>

#if defined(OPENBLAS_USE64BITINT) || defined(MKL_ILP64) || defined(LAPACK_ILP64)
#error "fsel needs a BLAS and a LAPACK with 32-bit integers (LP64)"
#endif

enum {
    TILE_ROWS = FSEL_ROW_GRAIN,
    TILE_COLS = 32,
    TILE_DEPTH = 64
};

/* BLAS wants a leading dimension that covers the tile even where there is one column. */
static int leading(size_t ld, size_t rows)
{
    return (int)fsel_max(ld, rows);
}

static void multiply_tile(const fsel_product_t *p, bool turn_a, bool turn_b, size_t i, size_t j, size_t k)
{
    const size_t rows = fsel_min(TILE_ROWS, p->rows - i), cols = fsel_min(TILE_COLS, p->cols - j);
    const size_t depth = fsel_min(TILE_DEPTH, p->depth - k);
    cblas_dgemm(CblasColMajor, turn_a ? CblasTrans : CblasNoTrans, turn_b ? CblasTrans : CblasNoTrans,
                (int)rows, (int)cols, (int)depth, p->update == FSEL_SUBTRACT ? -1 : 1,
                p->a + (turn_a ? k + i * p->lda : i + k * p->lda), leading(p->lda, turn_a ? depth : rows),
                p->b + (turn_b ? j + k * p->ldb : k + j * p->ldb), leading(p->ldb, turn_b ? cols : depth), 1,
                p->c + i + j * p->ldc, leading(p->ldc, rows));
}

/* BLAS has no matrix whose columns overlap, such as one value repeated by a leading dimension of 0. */
static bool suits_blas(size_t rows, size_t cols, size_t ld)
{
    return ld <= INT_MAX && (ld >= rows || cols <= 1);
}

bool fsel_blas_multiply(const fsel_product_t *p, bool turn_a, bool turn_b)
{
    if (!(turn_a ? suits_blas(p->depth, p->rows, p->lda) : suits_blas(p->rows, p->depth, p->lda)) ||
        !(turn_b ? suits_blas(p->cols, p->depth, p->ldb) : suits_blas(p->depth, p->cols, p->ldb)) ||
        p->ldc > INT_MAX)
        return false;
    fsel_product_of_nothing(p);
    for (size_t k = 0; k < p->depth; k += TILE_DEPTH)
        for (size_t i = 0; i < p->rows; i += TILE_ROWS)
            for (size_t j = 0; j < p->cols; j += TILE_COLS)
                multiply_tile(p, turn_a, turn_b, i, j, k);
    return true;
}

bool fsel_eigen(size_t order, double *matrix, double *values, double *vectors)
{
    if (!fsel_eigen_takes(order, matrix))
        return false;
    double work[2 * FSEL_EIGEN_ORDER] = {0};
    const lapack_int n = (lapack_int)order, work_size = (lapack_int)FSEL_LENGTH(work);
    lapack_int info = 0;
    LAPACK_dgesvj("G", "N", "V", &n, &n, matrix, &n, values, &n, vectors, &n, work, &work_size, &info);
    for (size_t i = 0; i < order; i++)
        values[i] *= work[0];
    return info >= 0; /* past its last sweep the vectors are still orthonormal */
}
