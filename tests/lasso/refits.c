/* Sets of columns that are refitted together, against NIPALS on each alone. */
#include "lasso/fold.h"
#include "support/inside.h"
#include "support/nipals.h"

#include <string.h>

enum {
    COLUMNS = 40,
    COMPONENTS = 4,
    MOST = 9
};

/* Every column is a mixture of MOST others, so each set is independent, but their union is far from it. */
static table_t table_of_low_rank(size_t rows)
{
    const table_t base = spectra_table(rows, MOST, 1, 1), shares = noise_table(MOST, COLUMNS, 1, 2);
    table_t table = zero_table(rows, COLUMNS, 1);
    fsel_ab(rows, COLUMNS, MOST, base.x, rows, shares.x, MOST, table.x, rows, FSEL_SET);
    table.y = base.y;
    return table;
}

/* Compares the fitted values, as differences from the first row's. */
static void expect_pls_on(const table_t *table, fsel_columns_t set, bool scaled, size_t most,
                          const double *slopes, double tolerance)
{
    const size_t rows = table->rows, components = fsel_min(most, set.count);
    table_t own = copy_table(table);
    own.cols = set.count;
    for (size_t a = 0; a < set.count; a++)
        memcpy(column_of(&own, a), column_of(table, set.columns[a]), rows * sizeof(double));
    const double *expected = nipals(&own, NULL, scaled, components).predictions + components * rows;
    double *fitted = test_doubles(rows);
    for (size_t i = 0; i < rows; i++) {
        fitted[i] = expected[0];
        for (size_t a = 0; a < set.count; a++)
            fitted[i] += slopes[a] * (column_of(&own, a)[i] - column_of(&own, a)[0]);
    }
    expect_close(fitted, expected, rows, tolerance);
}

static void expect_refits(const table_t *table, size_t count, const fsel_columns_t *sets, bool scaled,
                          size_t components, double tolerance)
{
    const fsel_fold_t all = {.table = inner_table(table), .index = FSEL_ALL_ROWS};
    const fsel_run_t run = test_run(1, NULL);
    fsel_pls_system_t system;
    fsel_lasso_fold_t fold;
    double *slopes = test_doubles(count * table->cols);
    expect_ok(fsel_pls_system_make(&run, &all, FSEL_CENTRED, &system));
    expect_ok(fsel_lasso_share(&run, &system));
    expect_ok(fsel_lasso_fold_make(&run, &system, &all, &fold));
    expect_ok(fsel_lasso_fold_gram(&run, &fold));
    ck_assert_int_eq(fold.gram != NULL, table->rows > table->cols);
    expect_ok(fsel_lasso_refit(&run, &fold, count, sets, scaled, components, slopes, table->cols));
    for (size_t k = 0; k < count; k++)
        expect_pls_on(table, sets[k], scaled, components, slopes + k * table->cols, tolerance);
    fsel_pls_system_release(&fold.system);
    fsel_pls_system_release(&system);
}

TEST_EACH(refits_together_are_pls_on_each_set, 8)
{
    static const size_t lists[][MOST] = {
        {0, 1, 2, 9, 14, 20}, {5, 17}, {30, 31, 1, 9, 25, 12, 38}, {39, 2, 31, 0, 7, 22, 28, 15, 35}};
    const fsel_columns_t sets[] = {{6, lists[0]}, {2, lists[1]}, {7, lists[2]}, {9, lists[3]}};
    const bool is_tall = _i / 2 % 2;
    const size_t rows = is_tall ? 90 : 25;
    table_t table = _i / 4 ? table_of_low_rank(rows) : spectra_table(rows, COLUMNS, 1, 1);
    table.weights = test_doubles(rows);
    for (size_t i = 0; i < rows; i++)
        table.weights[i] = 0.5 + (double)(i % 3);
    expect_refits(&table, LENGTH(sets), sets, _i % 2, COMPONENTS, 1e-9);
}

/* On Tecator the Gram matrix is too coarse for so many components. In the second case a set shares a column's
 * copy with the other, so that they cannot share a factor either. */
TEST_EACH(sets_that_are_too_collinear_for_the_gram_matrix_are_refitted_from_a_factor, 2)
{
    enum {
        SIZE = 20
    };
    table_t table = tecator_table();
    size_t columns[2][SIZE];
    table.responses = 1;
    for (size_t a = 0; a < SIZE; a++) {
        columns[0][a] = 5 * a;
        columns[1][a] = a ? 5 * a : 2;
    }
    if (_i)
        memcpy(column_of(&table, 2), column_of(&table, 0), table.rows * sizeof(double));
    expect_refits(&table, 2, (const fsel_columns_t[]){{SIZE, columns[0]}, {SIZE, columns[1]}}, false,
                  SIZE - 2, 1e-6);
}
