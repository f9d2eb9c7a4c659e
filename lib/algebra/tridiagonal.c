/* From the last column to the first, a reflection H = I - v v' clears all but one element above the diagonal:
 *     H A H = A - v w' - w v',  where p = A v and w = p - (p'v / 2) v.
 * The updates of a panel of columns are put off and made as one product (Dongarra, Hammarling and Sorensen
 * 1989). */
#include "algebra/tridiagonal.h"

#include "base/sizes.h"
#include "kernels/products.h"

#include <math.h>

enum {
    TERMS = 24 /* two for each column of a panel */
};

/* The matrix is `a` less left * right', over their first `terms` columns. */
typedef struct {
    double *a, *left, *right;
    size_t lda, ld, terms;
} pending_t;

fsel_tridiagonal_t fsel_tridiagonal_make(size_t order, fsel_pool_t *pool)
{
    return (fsel_tridiagonal_t){order, fsel_pool_doubles(pool, order, 1), fsel_pool_doubles(pool, order, 1),
                                fsel_pool_doubles(pool, fsel_padded(order) | 8, 2 * (size_t)TERMS)};
}

/* @return The one element that the reflection leaves of x, its last. */
static double make_reflection(size_t count, const double *x, double *v)
{
    const double squares = fsel_dot(count, x, x), last = x[count - 1], length = copysign(sqrt(squares), last);
    const double factor = squares > 1e-280 ? 1 / sqrt(squares + length * last) : 0;
    fsel_scale(count, factor, x, v);
    v[count - 1] += factor * length;
    return -length;
}

/* v is the next column of `left`. */
static void put_off_reflection(pending_t *p, size_t count)
{
    const size_t ld = p->ld;
    double *v = p->left + p->terms * ld, *w = v + ld, overlaps[TERMS];
    fsel_kernels()->symmetric(count, p->a, p->lda, v, w);
    fsel_atb(p->terms, 1, count, p->right, ld, v, ld, overlaps, TERMS, FSEL_SET);
    fsel_ab(count, 1, p->terms, p->left, ld, overlaps, TERMS, w, ld, FSEL_SUBTRACT);
    fsel_axpy(count, -fsel_dot(count, w, v) / 2, v, w);
    memcpy(p->right + p->terms++ * ld, w, count * sizeof *w);
    memcpy(p->right + p->terms++ * ld, v, count * sizeof *v);
}

fsel_status_t fsel_tridiagonalise(const fsel_run_t *run, const fsel_tridiagonal_t *t, double *a, size_t lda,
                                  size_t cols, double *b, size_t ldb)
{
    const size_t ld = fsel_padded(t->order) | 8;
    pending_t p = {a, t->work, t->work + TERMS * ld, lda, ld, 0};
    for (size_t k = t->order; k--;) {
        double *column = a + k * lda, *v = p.left + p.terms * ld;
        fsel_abt(k + 1, 1, p.terms, p.left, ld, p.right + k, ld, column, lda, FSEL_SUBTRACT);
        t->diagonal[k] = column[k];
        t->beside[k] = k ? make_reflection(k, column, v) : 0;
        for (size_t c = 0; c < cols; c++)
            fsel_axpy(k, -fsel_dot(k, v, b + c * ldb), v, b + c * ldb);
        put_off_reflection(&p, k);
        if (p.terms == TERMS) {
            fsel_upper_abt(&(fsel_product_t){k, k, TERMS, p.left, ld, p.right, ld, a, lda, FSEL_SUBTRACT});
            p.terms = 0;
        }
        FSEL_TRY(fsel_run_pace(run, k, t->order * t->order));
    }
    return FSEL_OK;
}
