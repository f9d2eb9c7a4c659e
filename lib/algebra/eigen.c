#include "algebra/eigen.h"

#include "base/random.h"
#include "base/sizes.h"
#include "kernels/products.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_SQUARINGS = 60, /* enough to part eigenvalues that differ in their last bit */
    MOST_FORMED = 32,    /* the largest order at which forming and squaring the matrix pays */
    PANEL = 24,
    STEPS_PER_CHECK = 6,
    BRACKET_GROWTH = 256
};
/* A length below this share of the eigenvalue is rounding. */
#define ROUNDING 1e-15
/* A kept matrix has gathered too much rounding once its vector misses the true one's equation by this. */
#define STALE 1e-13

static double trace_of(size_t order, const double *matrix)
{
    double trace = 0;
    for (size_t i = 0; i < order; i++)
        trace += matrix[i * (order + 1)];
    return trace;
}

static double length_of(size_t order, const double *vector)
{
    return sqrt(fsel_dot(order, vector, vector));
}

/* Squares the matrix until it has rank 1. Unlike a small step of power iteration, that proves convergence:
 * at trace 1, the trace of the square is 1 only if a single eigenvalue is left. */
static void find_by_squaring(size_t order, double *matrix, double *spare, double *vector)
{
    double trace = trace_of(order, matrix);
    for (int i = 0; i < MOST_SQUARINGS; i++) {
        fsel_scale(order * order, 1 / trace, matrix, spare);
        fsel_ab(order, order, order, spare, order, spare, order, matrix, order, FSEL_SET);
        trace = trace_of(order, matrix);
        if (trace > 1 - 1e-9) /* what was left before this squaring is now below rounding */
            break;
    }
    size_t best = 0;
    for (size_t i = 1; i < order; i++)
        if (matrix[i * (order + 1)] > matrix[best * (order + 1)])
            best = i;
    const double *column = matrix + best * order;
    fsel_scale(order, 1 / length_of(order, column), column, vector);
}

/* `weighted` has room for a panel of B. */
static void form(const fsel_factored_t *m, double *weighted, double *matrix, size_t ld)
{
    for (size_t first = 0; first < m->order; first += PANEL) {
        const size_t count = fsel_min(PANEL, m->order - first);
        const double *b = m->b + first * m->ld;
        for (size_t j = 0; m->weights && j < count; j++)
            fsel_multiply(m->depth, m->weights, b + j * m->ld, weighted + j * m->depth);
        fsel_atb(m->order, count, m->depth, m->a, m->ld, m->weights ? weighted : b,
                 m->weights ? m->depth : m->ld, matrix + first * ld, ld, FSEL_SET);
    }
}

/* Here the matrix may also be A alone, with no B. `middle` has room for a column of B. */
static void multiply(const fsel_factored_t *m, const double *vector, double *middle, double *image)
{
    if (!m->b) {
        fsel_kernels()->symmetric(m->order, m->a, m->ld, vector, image);
        return;
    }
    fsel_ab(m->depth, 1, m->order, m->b, m->ld, vector, m->order, middle, m->depth, FSEL_SET);
    if (m->weights)
        fsel_multiply(m->depth, m->weights, middle, middle);
    fsel_atb(m->order, 1, m->depth, m->a, m->ld, middle, m->depth, image, m->order, FSEL_SET);
}

/* @return false if the matrix is 0. */
static bool find_by_forming(const fsel_factored_t *m, double *scratch, double *vector)
{
    const size_t order = m->order;
    double *matrix = scratch, *spare = matrix + order * order;
    form(m, spare + order * order, matrix, order);
    if (!(trace_of(order, matrix) > 1e-300))
        return false;
    find_by_squaring(order, matrix, spare, vector);
    return true;
}

/* In an orthonormal basis for v, Mv, MMv ..., the matrix M / unit is a tridiagonal T. */
typedef struct {
    size_t size;
    double unit;
    double *basis;
    double *diagonal, *beside;         /* beside[i] joins i and i + 1 */
    double *blend;                     /* the dominant eigenvector of T */
    double *pivots, *amounts, *middle; /* scratch */
} lanczos_t;

/* Factors shift I - T as L D L'.
 * @return Whether it is positive definite, and so `shift` above every eigenvalue. */
static bool factor_shifted(const lanczos_t *l, double shift)
{
    for (size_t i = 0; i < l->size; i++) {
        l->pivots[i] =
            shift - l->diagonal[i] - (i ? l->beside[i - 1] * l->beside[i - 1] / l->pivots[i - 1] : 0);
        if (!(l->pivots[i] > 0))
            return false;
    }
    return true;
}

/* Sets `blend` by bisection and inverse iteration. No element beside the diagonal is negative, so neither is
 * any of the answer, and a start of ones is safe.
 * @param low  At most the eigenvalue. The last basis's is, and near the end it is all but exact.
 * @return The eigenvalue. */
static double solve_tridiagonal(const lanczos_t *l, double low)
{
    const size_t size = l->size;
    double high = 2 * (fsel_kernels()->largest(size, l->diagonal) + fsel_kernels()->largest(size, l->beside));
    const double width = DBL_EPSILON * high;
    low -= 2 * width;
    double step = 4 * width;
    while (low + step < high) {
        const double trial = low + step;
        *(factor_shifted(l, trial) ? &high : &low) = trial;
        step *= BRACKET_GROWTH;
    }
    while (high - low > width) {
        const double middle = (low + high) / 2;
        *(factor_shifted(l, middle) ? &high : &low) = middle;
    }
    factor_shifted(l, high);
    double *x = l->blend;
    for (size_t i = 0; i < size; i++)
        x[i] = 1;
    for (int pass = 0; pass < 3; pass++) {
        for (size_t i = 1; i < size; i++)
            x[i] += l->beside[i - 1] / l->pivots[i - 1] * x[i - 1];
        for (size_t i = size; i-- > 0;)
            x[i] = (x[i] + (i + 1 < size ? l->beside[i] * x[i + 1] : 0)) / l->pivots[i];
        fsel_scale(size, 1 / length_of(size, x), x, x);
    }
    return high;
}

/* Adds the unit `vector` to the basis, and replaces it by the part of its image that is outside that. */
static void extend_basis(const fsel_factored_t *m, lanczos_t *l, double *vector)
{
    const size_t order = m->order, last = l->size++, ld = fsel_padded(order);
    memcpy(l->basis + last * ld, vector, order * sizeof *vector);
    multiply(m, l->basis + last * ld, l->middle, vector);
    if (!last)
        l->unit = fmax(fsel_kernels()->largest(order, vector), 1e-300);
    fsel_scale(order, 1 / l->unit, vector, vector);
    l->diagonal[last] = 0;
    /* The last two vectors hold all of the overlap but rounding. */
    for (int pass = 0; pass < 2; pass++) {
        const size_t count = pass ? l->size : fsel_min(2, l->size);
        const double *basis = l->basis + (l->size - count) * ld;
        fsel_atb(count, 1, order, basis, ld, vector, order, l->amounts, count, FSEL_SET);
        fsel_ab(order, 1, count, basis, ld, l->amounts, count, vector, order, FSEL_SUBTRACT);
        l->diagonal[last] += l->amounts[count - 1];
    }
    l->beside[last] = length_of(order, vector);
}

/* Lanczos's method, which only multiplies vectors by the matrix, and at worst ends when the basis is whole.
 * The start is random, since a patterned one could be orthogonal to the answer for patterned data.
 * @return false if the matrix is 0. */
static bool find_by_lanczos(const fsel_factored_t *m, double *scratch, double *vector)
{
    const size_t order = m->order, ld = fsel_padded(order);
    double *rest = scratch + order * ld, value = 0;
    lanczos_t l = {
        0, 1, scratch, rest, rest + ld, rest + 2 * ld, rest + 3 * ld, rest + 4 * ld, rest + 5 * ld};
    fsel_random_t random = {0};
    for (size_t i = 0; i < order; i++)
        vector[i] = fsel_random_unit(&random) - 0.5;
    for (double left = length_of(order, vector);;) {
        fsel_scale(order, 1 / left, vector, vector);
        extend_basis(m, &l, vector);
        left = l.beside[l.size - 1];
        value = fmax(value, l.diagonal[l.size - 1]);
        if (!(value > 0))
            return false;
        const bool is_whole = l.size == order || !(left > ROUNDING * value);
        if (!is_whole && l.size % STEPS_PER_CHECK)
            continue;
        value = solve_tridiagonal(&l, value);
        if (is_whole || left * l.blend[l.size - 1] < ROUNDING * value) /* the length of M v - value v */
            break;
    }
    fsel_ab(order, 1, l.size, l.basis, ld, l.blend, l.size, vector, order, FSEL_SET);
    return true;
}

static void make_largest_positive(size_t order, double *vector)
{
    size_t best = 0;
    for (size_t i = 1; i < order; i++)
        if (fabs(vector[i]) > fabs(vector[best]))
            best = i;
    fsel_scale(order, copysign(1, vector[best]), vector, vector);
}

size_t fsel_dominant_scratch(size_t depth, size_t order)
{
    if (order == 1)
        return 0;
    return (order <= MOST_FORMED ? 2 * order * order : (order + 5) * fsel_padded(order)) +
           depth * fsel_min(PANEL, order);
}

void fsel_dominant_vector(const fsel_factored_t *matrix, double *scratch, double *vector)
{
    const size_t order = matrix->order;
    if (order > 1 && (order <= MOST_FORMED ? find_by_forming : find_by_lanczos)(matrix, scratch, vector)) {
        make_largest_positive(order, vector);
        return;
    }
    memset(vector, 0, order * sizeof *vector);
    vector[0] = 1;
}

fsel_deflation_t fsel_deflation_make(size_t depth, size_t order, fsel_pool_t *pool)
{
    const bool pays = order > MOST_FORMED && order < 2 * depth;
    double *matrix = pays ? fsel_pool_doubles(pool, fsel_padded(order), order + 1) : NULL;
    return (fsel_deflation_t){matrix, matrix ? matrix + fsel_padded(order) * order : NULL, false};
}

/* With c the last vector, and d what the kept matrix lacks of its true image, add c d' + d c' - c (c'd) c'.
 */
static void correct_kept(const fsel_deflation_t *series, const fsel_factored_t *m, double *scratch)
{
    const size_t order = m->order, ld = fsel_padded(order);
    double *gap = scratch + ld; /* between two copies of c, so that one product adds both terms */
    multiply(m, series->last, scratch + 3 * ld, gap);
    fsel_kernels()->symmetric(order, series->matrix, ld, series->last, scratch);
    fsel_axpy(order, -1, scratch, gap);
    fsel_axpy(order, -fsel_dot(order, series->last, gap) / 2, series->last, gap);
    memcpy(scratch, series->last, order * sizeof *scratch);
    memcpy(gap + ld, series->last, order * sizeof *scratch);
    fsel_upper_abt(&(fsel_product_t){order, order, 2, scratch, ld, gap, ld, series->matrix, ld, FSEL_ADD});
}

static bool is_eigenvector(const fsel_factored_t *m, const double *vector, double *scratch)
{
    multiply(m, vector, scratch + m->order, scratch);
    const double value = fsel_dot(m->order, vector, scratch);
    fsel_axpy(m->order, -value, vector, scratch);
    return fsel_kernels()->largest(m->order, scratch) < STALE * value;
}

void fsel_deflation_next(fsel_deflation_t *series, const fsel_factored_t *matrix, double *scratch,
                         double *vector)
{
    const size_t order = matrix->order;
    const fsel_factored_t kept = {order, order, fsel_padded(order), series->matrix, NULL, NULL};
    if (!series->matrix) {
        fsel_dominant_vector(matrix, scratch, vector);
        return;
    }
    if (series->has_begun) {
        correct_kept(series, matrix, scratch);
        fsel_dominant_vector(&kept, scratch, vector);
    }
    if (!series->has_begun || !is_eigenvector(matrix, vector, scratch)) {
        form(matrix, scratch, series->matrix, kept.ld);
        fsel_dominant_vector(&kept, scratch, vector);
    }
    memcpy(series->last, vector, order * sizeof *vector);
    series->has_begun = true;
}
