/* Intervals and the calibrated range, against their formulas on models that are refitted without each row. */
#include "support/estimators.h"
#include "support/samples.h"
#include "support/tasks.h"
#include "uncertainty/quantiles.h"

TEST(quantiles_equal_scipy)
{
    /* SciPy: chi2.ppf(0.99, degrees) and t.ppf(0.975, degrees). */
    static const double chi[][2] = {{0.05, 1.34776859021}, {0.5, 4.86777084439},   {1, 6.63489660102},
                                    {2.5, 10.3112443917},  {10, 23.209251159},     {100, 135.806723171},
                                    {9999, 10330.9171276}, {10001, 10332.9500274}, {1e+06, 1003292.89369}};
    static const double student[][2] = {
        {1, 12.706204736}, {2, 4.302652730}, {5, 2.570581836}, {12, 2.178812830}, {17, 2.109815578}};
    for (size_t k = 0; k < LENGTH(chi); k++)
        ck_assert_double_eq_tol(fsel_chi_squared_quantile(0.99, chi[k][0]) / chi[k][1], 1,
                                chi[k][0] > 1e4 ? 1e-6 : 1e-10);
    for (size_t k = 0; k < LENGTH(student); k++)
        ck_assert_double_eq_tol(fsel_student_quantile(0.05, student[k][0]), student[k][1], 1e-8);
}

static const struct {
    size_t rows, rank; /* the rank is ceil(0.95 (rows + 1)), or the last */
    double scatter;
    bool gaps;
} cases[] = {{12, 12, FSEL_SCATTER_NONE, false},
             {39, 38, FSEL_SCATTER_NONE, false},
             {40, 39, FSEL_SCATTER_MSC, false},
             {59, 57, FSEL_SCATTER_NONE, true},
             {41, 40, FSEL_SCATTER_MSC, true}};

#define FIXED FSEL_COMPONENTS, 3, FSEL_SCALE, FSEL_SCALE_UNIT, FSEL_MISSING, FSEL_MISSING_MEAN

static double *errors_of_refits(const table_t *t, double scatter)
{
    double *errors = test_doubles(t->responses * t->rows);
    for (size_t i = 0; i < t->rows; i++) {
        const table_t others = without_row(t, i);
        const fsel_reading_t *held_out =
            readings_of(FIT(pls, &others, OPTIONS(FIXED, FSEL_SCATTER, scatter, FSEL_FOLDS, FSEL_NO_FOLDS)),
                        sample_of(t, i));
        for (size_t r = 0; r < t->responses; r++)
            errors[i + r * t->rows] = held_out[r].value - t->y[i + r * t->rows];
    }
    return errors;
}

TEST_EACH(the_half_width_and_the_summary_follow_from_the_errors_of_refits, LENGTH(cases))
{
    const table_t t = spectra_table(cases[_i].rows, 24, 2, 11);
    const double n = (double)t.rows;
    for (size_t i = 0; cases[_i].gaps && i < t.rows; i += 2)
        column_of(&t, i % t.cols)[i] = NAN;
    double *errors = errors_of_refits(&t, cases[_i].scatter);
    const fsel_model_t *model =
        FIT(pls, &t, OPTIONS(FIXED, FSEL_SCATTER, cases[_i].scatter, FSEL_FOLDS, FSEL_LEAVE_ONE_OUT));
    const fsel_reading_t *readings = readings_of(model, sample_of(&t, 1));
    double summary[6] = {0, 0, 0, 0, n, n};
    for (size_t r = 0; r < 2; r++, errors += t.rows) {
        summary[r] = rms_error(errors, test_doubles(t.rows), t.rows);
        for (size_t i = 0; i < t.rows; i++) {
            summary[2 + r] += errors[i] / n;
            errors[i] = fabs(errors[i]);
        }
        sort_rising(errors, t.rows);
        const double student = t.rows == 12 ? 2.178812830 * (1 + 1 / n) * summary[r] : 0;
        const double width = fmax(errors[cases[_i].rank - 1], student) * (1 + 5 / n + 70 / (n * n));
        ck_assert_double_eq_tol(readings[r].upper - readings[r].value, width, 1e-8);
        ck_assert_double_eq_tol(readings[r].value - readings[r].lower, width, 1e-8);
    }
    expect_close(result_of(model, FSEL_RESULT_HELD_OUT, 6), summary, 6, 1e-11);
}

TEST(exact_replicates_count_once)
{
    const table_t single = spectra_table(10, 20, 1, 14);
    size_t rows[40];
    for (size_t k = 0; k < LENGTH(rows); k++)
        rows[k] = k / 4;
    table_t repeated = table_rows(&single, rows, LENGTH(rows));
    repeated.groups = names_by_turn(LENGTH(rows), 4, single.rows, 0, 1);
    const double *options = OPTIONS(FIXED, FSEL_FOLDS, FSEL_LEAVE_ONE_OUT);
    const fsel_model_t *model = FIT(pls, &repeated, options);
    ck_assert_double_eq_tol(readings_of(model, sample_of(&single, 3))->upper,
                            readings_of(FIT(pls, &single, options), sample_of(&single, 3))->upper, 1e-8);
    ck_assert_double_eq(result_of(model, FSEL_RESULT_HELD_OUT, 3)[2], 10);
}

/* Counting only the groups would take Student's t on 4 degrees, and widen by a factor above 5. */
TEST(batches_of_independent_rows_are_not_taken_for_replicates)
{
    table_t t = sparse_table(200, 3, 1, 15);
    t.groups = names_by_turn(t.rows, 50, 4, 0, 1);
    const fsel_reading_t *reading = readings_of(FIT(pls, &t, OPTIONS(FIXED)), sample_of(&t, 0));
    ck_assert_double_eq_tol(reading->upper - reading->value, 2, 0.4);
}

/* The first response is the first column, from 0 to 9, and the second is the second. Both miss by 0.1. */
TEST_EACH(a_value_is_out_of_range_once_its_whole_interval_is, 2)
{
    const table_t t = zero_table(100, 2, 2);
    for (size_t i = 0; i < t.rows; i++) {
        t.x[i] = (double)(i % 10);
        t.x[t.rows + i] = floor((double)i / 10);
    }
    for (size_t k = 0; k < 2 * t.rows; k++)
        t.y[k] = t.x[k] + ((k + k / 10) % 2 ? 0.1 : -0.1);
    t.y[55] += _i ? 30 : 0; /* a slip of the pen must not extend the range */
    const fsel_model_t *model = FIT(pls, &t, OPTIONS(FSEL_COMPONENTS, 2));
    static const double firsts[] = {-3, -0.1, 5, 9.15, 12};
    for (size_t k = 0; k < LENGTH(firsts); k++) {
        const fsel_reading_t *readings = readings_of(model, (const double[]){firsts[k], 4});
        ck_assert_uint_eq(readings[0].flags & FSEL_FLAG_RANGE, k == 0 || k == 4 ? FSEL_FLAG_RANGE : 0);
        ck_assert_uint_eq(readings[1].flags & FSEL_FLAG_RANGE, 0);
    }
}
