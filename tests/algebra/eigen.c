#include "algebra/eigen.h"
#include "support/inside.h"

#include <string.h>

/* As the product of 2 I, weights of a half, and the matrix. */
static void find_dominant(size_t order, const double *matrix, double *vector)
{
    double *doubling = test_doubles(order * order), *halves = test_doubles(order);
    for (size_t i = 0; i < order; i++) {
        doubling[i * (order + 1)] = 2;
        halves[i] = 0.5;
    }
    fsel_dominant_vector(&(fsel_factored_t){order, order, order, doubling, halves, matrix},
                         test_doubles(fsel_dominant_scratch(order, order)), vector);
}

TEST_EACH(a_matrix_of_zeros_gives_the_first_axis, 2)
{
    const size_t order = _i ? 40 : 4;
    double *found = test_doubles(order), *expected = test_doubles(order);
    expected[0] = 1;
    find_dominant(order, test_doubles(order * order), found);
    expect_same_bits(found, expected, order);
}

/* A reflection's columns are orthonormal, so they can be chosen as the eigenvectors. */
TEST_EACH(eigenvectors_are_those_that_the_matrix_was_built_from, 8)
{
    const size_t order = 2 + 3 * (size_t)_i;
    const double *mirror = noise_table(order, 1, 1, 3).x, gap = _i % 2 ? 1e-6 : 0.5;
    double *vectors = test_doubles(order * order), *values = test_doubles(order),
           *matrix = test_doubles(order * order);
    for (size_t k = 0; k < order * order; k++)
        vectors[k] = (k % order == k / order) -
                     2 * mirror[k % order] * mirror[k / order] / fsel_dot(order, mirror, mirror);
    for (size_t a = 0; a < order; a++) {
        values[a] = 7 * (a ? (1 - gap) / (double)a : 1);
        for (size_t k = 0; k < order * order; k++)
            matrix[k] += values[a] * vectors[k % order + a * order] * vectors[k / order + a * order];
    }
    double *copy = memcpy(test_doubles(order * order), matrix, order * order * sizeof *matrix);
    double *found = test_doubles(order * order), *found_values = test_doubles(order);
    ck_assert(fsel_eigen(order, copy, found_values, found));
    expect_close(found_values, values, order, 1e-13);
    ck_assert_double_eq_tol(fabs(fsel_dot(order, found + (order - 1) * order, vectors + (order - 1) * order)),
                            1, 1e-12);

    find_dominant(order, matrix, found);
    fsel_scale(order, fsel_dot(order, found, vectors) < 0 ? -1 : 1, found, found);
    expect_close(found, vectors, order, 1e-14 / gap);
}

/* The same construction, at full and at low rank, with a wide gap, a narrow one, and a crowd near the top. */
TEST_EACH(the_dominant_vector_of_a_large_matrix_is_as_accurate_as_its_gap_allows, 12)
{
    const size_t order = 33 + 10 * (size_t)_i, rank = _i % 2 ? order : 2 + (size_t)_i;
    const double *mirror = noise_table(order, 1, 1, 3).x, gap = _i % 3 ? 1e-6 : 0.1;
    const double squares = fsel_dot(order, mirror, mirror);
    double *expected = test_doubles(order), *found = test_doubles(order),
           *matrix = test_doubles(order * order);
    for (size_t a = rank; a-- > 0;) {
        const double value = !a ? 1 : _i % 3 == 2 ? pow(1 - gap, pow((double)a, 3)) : (1 - gap) / (double)a;
        for (size_t i = 0; i < order; i++)
            expected[i] = (i == a) - 2 * mirror[i] * mirror[a] / squares;
        for (size_t k = 0; k < order * order; k++)
            matrix[k] += 1e-200 * value * expected[k % order] * expected[k / order];
    }
    find_dominant(order, matrix, found);
    expect_close(found, expected, order, 2e-14 / gap);
}

TEST(lapack_is_never_given_a_nan)
{
    double matrix[] = {1, NAN, NAN, 1}, values[2], vectors[4];
    ck_assert(!fsel_eigen(2, matrix, values, vectors));
}

/* Gram matrices of full and of low rank, in units from tiny to huge. */
TEST_EACH(the_plain_eigenvectors_solve_the_problem_and_agree_with_lapacks, 12)
{
    const size_t order = _i == 11 ? FSEL_EIGEN_ORDER : 1 + 2 * (size_t)_i,
                 rank = _i % 2 ? order + 3 : 1 + order / 2;
    const size_t cells = order * order;
    const double *x = noise_table(rank, order, 1, 5).x, unit = ((double[]){1, 1e-200, 1e200})[_i % 3];
    double *matrix = test_doubles(cells), *copies = test_doubles(2 * cells),
           *values = test_doubles(2 * order);
    double *vectors = test_doubles(2 * cells), *rebuilt = test_doubles(cells);
    for (size_t k = 0; k < cells; k++)
        matrix[k] = copies[k] = copies[cells + k] =
            unit * fsel_dot(rank, x + k % order * rank, x + k / order * rank);
    ck_assert(fsel_plain_eigen(order, copies, values, vectors));
    ck_assert(fsel_eigen(order, copies + cells, values + order, vectors + cells));
    expect_close(values, values + order, order, 1e-13);
    ck_assert_double_eq_tol(fabs(fsel_dot(order, vectors, vectors + cells)), 1, 1e-12);
    for (size_t j = 0; j < order; j++)
        for (size_t i = 0; i < order; i++) {
            expect(fabs(fsel_dot(order, vectors + i * order, vectors + j * order) - (i == j)) < 1e-13,
                   "vectors %zu and %zu", i, j);
            for (size_t a = 0; a < order; a++)
                rebuilt[i + j * order] += values[a] * vectors[i + a * order] * vectors[j + a * order];
        }
    expect_close(rebuilt, matrix, cells, 1e-13);
}

/* Each step takes p c' off A, as PLS does. One case shrinks A by 12 powers of ten, so that the kept matrix
 * goes stale, and one breaks the rule that only the products with c change. */
TEST_EACH(a_deflated_series_has_the_vectors_of_its_own_matrices, 3)
{
    const size_t depth = 45, order = 37;
    double *a = noise_table(depth, order, 1, 7).x, *weights = test_doubles(depth),
           *image = test_doubles(depth);
    double *scratch = test_doubles(fsel_dominant_scratch(depth, order));
    double *found = test_doubles(order), *expected = test_doubles(order);
    const double *loadings = noise_table(depth, order, 1, 8).x;
    for (size_t i = 0; i < depth; i++)
        weights[i] = 1 + (double)(i % 3);
    for (size_t j = 0; _i == 1 && j < order; j++)
        fsel_scale(depth, pow(0.3, (double)j), a + j * depth, a + j * depth);
    const fsel_factored_t matrix = {depth, order, depth, a, weights, a};
    fsel_pool_t pool = {0};
    fsel_deflation_t series = fsel_deflation_make(depth, order, &pool);
    ck_assert_ptr_nonnull(series.matrix);
    for (size_t step = 0; step < 24; step++) {
        fsel_deflation_next(&series, &matrix, scratch, found);
        fsel_dominant_vector(&matrix, scratch, expected);
        expect_close(found, expected, order, 1e-10);
        fsel_ab(depth, 1, order, a, depth, found, order, image, depth, FSEL_SET);
        fsel_axpy(depth, 0.01 * sqrt(fsel_dot(depth, image, image)), loadings + step * depth, image);
        fsel_abt(depth, order, 1, image, depth, found, order, a, depth, FSEL_SUBTRACT);
        a[step] += _i == 2;
    }
    fsel_pool_release(&pool);
}
