/* The probe's residuals, against ridge regression by elimination on the standardised columns. */
#include "outliers/ridge.h"
#include "support/tasks.h"

/* Solves the system whose right side is its last column. */
static const double *eliminate(size_t order, double *a)
{
    for (size_t k = 0; k < order; k++) {
        for (size_t j = order + 1; j-- > k;) {
            const double share = a[k + j * order] / a[k + k * order];
            for (size_t i = 0; i < order; i++)
                a[i + j * order] = i == k ? share : a[i + j * order] - share * a[i + k * order];
        }
    }
    return a + order * order;
}

/* A column of ones, the columns with length 1 about their means, and y. */
static double *plain_terms(const table_t *t)
{
    const size_t n = t->rows;
    double *z = test_doubles(n * (t->cols + 2));
    for (size_t i = 0; i < n; i++) {
        z[i] = 1;
        z[i + (t->cols + 1) * n] = t->y[i];
    }
    for (size_t j = 0; j < t->cols; j++) {
        double mean = 0, squares = 0;
        for (size_t i = 0; i < n; i++)
            mean += t->x[i + j * n] / (double)n;
        for (size_t i = 0; i < n; i++)
            squares += pow(t->x[i + j * n] - mean, 2);
        for (size_t i = 0; i < n; i++)
            z[i + (j + 1) * n] = (t->x[i + j * n] - mean) / sqrt(squares);
    }
    return z;
}

static void expect_fold(const table_t *t, const fsel_ridge_t *ridge, size_t fold, const bool *skipped,
                        const double *residuals, double tolerance)
{
    const size_t n = t->rows, order = t->cols + 1, *fold_of = ridge->folds.fold_of;
    const double *z = plain_terms(t);
    double *a = test_memory(order * (order + 1), sizeof *a), squares = 1;
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; fold_of[i] != fold && !skipped[i] && k < order * (order + 1); k++)
            a[k] += z[i + k % order * n] * z[i + k / order * n];
    for (size_t j = 1; j < order; j++)
        squares += a[j * (order + 1)];
    for (size_t j = 1; j < order; j++)
        a[j * (order + 1)] += ridge->ridges[0] * squares / (double)order;
    const double *slopes = eliminate(order, a);
    for (size_t i = 0; i < n; i++) {
        double expected = t->y[i];
        for (size_t j = 0; j < order; j++)
            expected -= slopes[j] * z[i + j * n];
        expect(fold_of[i] != fold || fabs(residuals[i] - expected) < tolerance, "row %zu has %g, not %g", i,
               residuals[i], expected);
    }
}

static void expect_ridge(table_t table, double tolerance)
{
    const size_t n = table.rows;
    const fsel_run_t run = test_run(1, NULL);
    const fsel_task_t task = prepared_task(&table, NULL, run.pool);
    bool *skipped = test_memory(n, sizeof *skipped);
    fsel_ridge_t ridge;
    fsel_residuals_t residuals;
    expect_ok(fsel_ridge_make(&run, &task, &task.data.y, skipped, &ridge));
    skipped[9] = true;
    expect_ok(fsel_ridge_fit(&run, &ridge, skipped, &residuals));
    for (size_t fold = 0; fold < ridge.folds.count; fold++)
        expect_fold(&table, &ridge, fold, skipped, residuals.robust, tolerance);
}

/* Tall, square and wide, with a row that repeats another and one that is skipped. */
TEST_EACH(the_probe_is_ridge_regression_whatever_the_shape, 5)
{
    const size_t n = 30, cols = (const size_t[]){1, 7, 30, 31, 60}[_i];
    const table_t table = noise_table(n, cols, 1, (uint64_t)_i);
    for (size_t k = 0; k < n * cols; k++)
        table.x[k] = k % n == 5 ? table.x[k - 1] : 0.3 * table.x[k] + table.y[k % n];
    expect_ridge(table, 1e-6);
}

/* The residuals of water are about 2. */
TEST(the_terms_that_a_spectrum_loses_do_not_matter)
{
    table_t table = tecator_table();
    table.responses = 1;
    expect_ridge(table, 0.01);
}
