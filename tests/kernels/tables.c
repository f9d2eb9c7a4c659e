/* Every table that this processor runs, against plain C. These need only `expect`, and also run on aarch64.
 */
#include "base/checksum.h"
#include "base/random.h"
#include "kernels/kernels.h"
#include "support/harness.h"

#include <string.h>

#define EACH_FAST_TABLE(fast) for (size_t index = 1; ((fast) = fsel_kernels_at(index)) != NULL; index++)

static const fsel_kernels_t *fast;

/* Exactly as long as asked, so that a sanitiser sees an overrun. */
static double *random_values(size_t count, fsel_random_t *random)
{
    double *values = test_doubles(count);
    for (size_t i = 0; i < count; i++)
        values[i] = 2 * fsel_random_unit(random) - 1;
    return values;
}

static double *copy_of(const double *values, size_t count)
{
    return memcpy(test_doubles(count), values, count * sizeof *values);
}

static void expect_near(const double *actual, const double *expected, size_t count, size_t terms)
{
    for (size_t i = 0; i < count; i++)
        expect(fabs(actual[i] - expected[i]) <= 2e-15 * (double)(terms + 1),
               "%s: value %zu of %zu is %.17g, not %.17g", fast->name, i, count, actual[i], expected[i]);
}

TEST(the_fastest_table_is_chosen)
{
    const fsel_kernels_t *last = NULL;
    EACH_FAST_TABLE (fast)
        last = fast;
    expect(last && last == fsel_kernels(), "the last table is not the one in use");
#if defined(__aarch64__)
    expect(strcmp(last->name, "neon") == 0, "%s is in use", last->name);
#elif defined(__x86_64__)
    expect(!__builtin_cpu_supports("avx512f") || strcmp(last->name, "avx512") == 0, "%s is in use",
           last->name);
#endif
}

TEST(vector_loops_match_plain_c_at_every_length)
{
    const fsel_kernels_t *plain = fsel_kernels_at(0);
    fsel_random_t random = {1};
    for (size_t n = 0; n < 140; n++) {
        const double *x = random_values(n, &random), *y = random_values(n, &random);
        EACH_FAST_TABLE (fast) {
            double *actual = copy_of(y, n), *expected = copy_of(y, n);
            expect_near((double[]){fast->dot(n, x, y)}, (double[]){plain->dot(n, x, y)}, 1, n);
            expect(fast->largest(n, x) == plain->largest(n, x), "%s: the largest of %zu differs", fast->name,
                   n);
            const double c[] = {-0.5, 2, 0.7};
            expect_near((double[]){fast->largest_quadratic(n, x, y, y, x, c)},
                        (double[]){plain->largest_quadratic(n, x, y, y, x, c)}, 1, 8);
            fast->axpy(n, 0.3, x, actual);
            plain->axpy(n, 0.3, x, expected);
            expect_near(actual, expected, n, 1);
            fast->scale(n, -0.7, x, actual);
            plain->scale(n, -0.7, x, expected);
            expect_same_bits(actual, expected, n);
            fast->multiply(n, actual, y, actual);
            plain->multiply(n, expected, y, expected);
            expect_same_bits(actual, expected, n);
            fast->shift(n, x, y, 0.2, 1e-17, actual);
            plain->shift(n, x, y, 0.2, 1e-17, expected);
            expect_same_bits(actual, expected, n);
        }
    }
}

TEST(profiles_and_comparisons_have_the_bits_of_plain_c)
{
    const fsel_kernels_t *plain = fsel_kernels_at(0);
    fsel_random_t random = {2};
    for (size_t n = 0; n < 80; n++) {
        const double *x = random_values(n, &random), *start = random_values(5 * n, &random);
        EACH_FAST_TABLE (fast) {
            double *a = copy_of(start, 5 * n), *b = copy_of(start, 5 * n);
            fast->profile(n, x, 0.1, 1.3, 1, (fsel_profile_t){a, a + n, a + 2 * n, a + 3 * n, a + 4 * n});
            plain->profile(n, x, 0.1, 1.3, 1, (fsel_profile_t){b, b + n, b + 2 * n, b + 3 * n, b + 4 * n});
            expect_same_bits(a, b, 5 * n);
            expect(n % 16 || fast->below(n, 0.1, x, start) == plain->below(n, 0.1, x, start),
                   "%s: the comparisons of %zu differ", fast->name, n);
        }
    }
}

TEST(extents_match_plain_c_away_from_0)
{
    fsel_random_t random = {4};
    for (size_t n = 1; n < 140; n++) {
        double *x = random_values(n, &random);
        for (size_t i = 0; i < n; i++)
            x[i] += n % 2 ? 20 : -20;
        const fsel_extent_t expected = fsel_kernels_at(0)->extent(n, x);
        EACH_FAST_TABLE (fast) {
            const fsel_extent_t actual = fast->extent(n, x);
            expect(actual.low == expected.low && actual.high == expected.high, "%s: the ends of %zu differ",
                   fast->name, n);
            expect_close(&actual.mean, &expected.mean, 1, 1e-14);
        }
    }
}

TEST(largest_and_extent_see_a_bad_value_in_any_place)
{
    const double bad[] = {NAN, INFINITY, -INFINITY};
    fsel_random_t random = {2};
    double *x = random_values(75, &random);
    for (size_t i = 0; i < 75; i++) {
        x[i] = bad[i % 3];
        expect(isnan(fsel_kernels_at(0)->largest(75, x)), "plain C missed place %zu", i);
        EACH_FAST_TABLE (fast)
            expect(isnan(fast->largest(75, x)) && !isfinite(fast->extent(75, x).mean), "%s missed place %zu",
                   fast->name, i);
        x[i] = 0;
    }
}

TEST(centring_matches_plain_c_and_survives_an_offset)
{
    fsel_random_t random = {3};
    for (size_t n = 1; n < 100; n++) {
        const size_t fitted = n - n / 4;
        double *x = random_values(n, &random), *sqrt_weight = random_values(n, &random),
               *expected = test_doubles(n), total = 0;
        for (size_t i = 0; i < n; i++) {
            x[i] += 1e9;
            sqrt_weight[i] = 1 + sqrt_weight[i] / 2;
            total += i < fitted ? sqrt_weight[i] * sqrt_weight[i] : 0;
        }
        const fsel_moments_t plain = fsel_kernels_at(0)->centre(n, fitted, x, sqrt_weight, total, expected);
        EACH_FAST_TABLE (fast) {
            double *actual = copy_of(x, n);
            const fsel_moments_t moments = fast->centre(n, fitted, actual, sqrt_weight, total, actual);
            const fsel_moments_t quick = fast->moments(fitted, x, sqrt_weight, total, x[0]);
            expect_near(actual, expected, n, 4);
            expect_near((double[]){quick.mean - plain.mean + quick.mean_correction, quick.squares},
                        (double[]){plain.mean_correction, plain.squares}, 2, 8 * n);
            expect_near((double[]){moments.mean - plain.mean + moments.mean_correction, moments.squares,
                                   fast->dot(fitted, sqrt_weight, actual)},
                        (double[]){plain.mean_correction, plain.squares, 0}, 3, 4 * n);
        }
    }
}

static fsel_multiply_t *product_of(const fsel_kernels_t *table, size_t form)
{
    return form == 0 ? table->ab : form == 1 ? table->atb : table->abt;
}

static double *random_matrix(size_t rows, size_t cols, size_t *ld, fsel_random_t *random)
{
    *ld = rows + fsel_random_below(random, 3);
    return random_values(cols ? *ld * (cols - 1) + rows : 0, random);
}

static void compare_product(size_t rows, size_t cols, size_t depth, size_t form, fsel_random_t *random)
{
    fsel_product_t p = {
        .rows = rows, .cols = cols, .depth = depth, .update = (fsel_update_t)fsel_random_below(random, 3)};
    p.a = random_matrix(form == 1 ? depth : rows, form == 1 ? rows : depth, &p.lda, random);
    p.b = random_matrix(form == 2 ? cols : depth, form == 2 ? depth : cols, &p.ldb, random);
    const double *start = random_matrix(rows, cols, &p.ldc, random);
    const size_t size = cols ? p.ldc * (cols - 1) + rows : 0;
    const double *expected = p.c = copy_of(start, size);
    product_of(fsel_kernels_at(0), form)(&p);
    EACH_FAST_TABLE (fast) {
        const double *whole = p.c = copy_of(start, size);
        product_of(fast, form)(&p);
        expect_near(whole, expected, size, depth);
        if (rows <= FSEL_ROW_GRAIN)
            continue;
        fsel_product_t top = p, mean_correction = p;
        top.c = copy_of(start, size);
        top.rows = FSEL_ROW_GRAIN;
        mean_correction.rows -= top.rows;
        mean_correction.a += top.rows * (form == 1 ? p.lda : 1);
        mean_correction.c = top.c + top.rows;
        product_of(fast, form)(&top);
        product_of(fast, form)(&mean_correction);
        expect_same_bits(top.c, whole, size);
    }
}

TEST_EACH(products_match_plain_c_at_every_edge_of_a_tile, 3)
{
    fsel_random_t random = {4};
    for (size_t rows = 0; rows < 67; rows++)
        for (size_t cols = 0; cols < 14; cols++)
            compare_product(rows, cols, fsel_random_below(&random, 20), (size_t)_i, &random);
    const size_t large[][3] = {{101, 55, 70}, {7, 5, 1100}, {600, 3, 37}, {2100, 2, 1030}};
    for (size_t k = 0; k < LENGTH(large); k++)
        compare_product(large[k][0], large[k][1], large[k][2], (size_t)_i, &random);
}

TEST(checksums_are_crc_32)
{
    fsel_random_t random = {5};
    const unsigned char *bytes = (const unsigned char *)random_values(100, &random);
    expect(fsel_checksum(0, "123456789", 9) == 0xcbf43926, "the standard check value differs");
    for (size_t size = 0; size < 700; size++)
        EACH_FAST_TABLE (fast)
            expect(fast->checksum(77, bytes + size % 7, size) == fsel_checksum(77, bytes + size % 7, size),
                   "%s differs at %zu bytes", fast->name, size);
}

TEST(a_leading_dimension_of_zero_repeats_a_column)
{
    const double a[] = {1, 2, 3, 4, 5, 6}, b[] = {10, NAN, NAN}, expected[] = {90, 120};
    EACH_FAST_TABLE (fast) {
        double c[2];
        fast->abt(&(fsel_product_t){2, 1, 3, a, 2, b, 0, c, 2, FSEL_SET});
        expect_near(c, expected, 2, 0);
    }
}

TEST(a_symmetric_product_needs_only_the_upper_half_and_the_diagonal_blocks)
{
    fsel_random_t random = {2};
    for (size_t order = 0; order < 43; order++) {
        double *a = random_values(order * order, &random), *actual = test_doubles(order),
               *expected = test_doubles(order);
        const double *x = random_values(order, &random);
        for (size_t j = 0; j < order; j++) {
            for (size_t i = 0; i < order; i++) {
                const double value = i <= j ? a[i + j * order] : a[j + i * order];
                expected[i] += value * x[j];
                a[i + j * order] = i / FSEL_SYMMETRIC_BLOCK > j / FSEL_SYMMETRIC_BLOCK ? (double)NAN : value;
            }
        }
        for (size_t index = 0; (fast = fsel_kernels_at(index)) != NULL; index++) {
            fast->symmetric(order, a, order, x, actual);
            expect_near(actual, expected, order, order);
        }
    }
}
