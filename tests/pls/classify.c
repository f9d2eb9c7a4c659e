/* PLS-DA against NIPALS and a plain calibrator, and its options. */
#include "support/plain_classifier.h"
#include "support/tasks.h"
#include "task/effective.h"
#include "task/losses.h"

enum {
    FITTED = 40,
    ROWS = 50,
    CLASSES = 3,
    VALUES = ROWS * CLASSES,
    COMPONENTS = 2
};

/* Each row's indicators, less their means, from the fit without that row or from the fit to all. */
static double *plain_evidence(const table_t *table, bool leave_one_out)
{
    bool held_out[ROWS];
    double *evidence = test_doubles(VALUES);
    for (size_t i = 0; i < ROWS; i++)
        held_out[i] = i >= FITTED;
    const reference_t whole = nipals(table, held_out, true, COMPONENTS);
    for (size_t i = 0; i < ROWS; i++) {
        held_out[i] = i >= FITTED || leave_one_out;
        const reference_t fit = nipals(table, held_out, true, COMPONENTS);
        held_out[i] = i >= FITTED;
        for (size_t k = i; k < VALUES; k += ROWS)
            evidence[k] = fit.predictions[k + (size_t)COMPONENTS * VALUES] - whole.predictions[k];
    }
    return evidence;
}

/* The calibrator scales weights so, and the plain one takes them as they are. */
static void scale_to_effective_rows(const table_t *table)
{
    const fsel_run_t run = test_run(1, NULL);
    const table_t training = row_range(table, 0, FITTED);
    const fsel_task_t task = prepared_task(&training, NULL, run.pool);
    double rows;
    expect_ok(fsel_effective_rows(&run, &task, &rows));
    for (size_t i = 0; i < ROWS; i++)
        table->weights[i] *= rows / fsel_total_weight(&task);
}

static table_t uneven_classes(bool weighted)
{
    table_t table = clusters(ROWS, 5, CLASSES, 2, 3);
    flip_labels(&table, CLASSES, 6);
    table.weights = weighted ? test_doubles(ROWS) : NULL;
    for (size_t i = 0; weighted && i < ROWS; i++)
        table.weights[i] = 0.5 + (double)(i % 4);
    if (weighted)
        scale_to_effective_rows(&table);
    return with_indicators(&table, CLASSES);
}

#define FIXED FSEL_COMPONENTS, COMPONENTS, FSEL_SCALE, FSEL_SCALE_UNIT

TEST_EACH(pls_da_calibrates_its_held_out_indicators, 2)
{
    const table_t table = uneven_classes(_i), training = row_range(&table, 0, FITTED);
    double *evidence = plain_evidence(&table, true);
    const fsel_model_t *model = FIT(pls, &training, OPTIONS(FIXED, FSEL_FOLDS, FSEL_LEAVE_ONE_OUT));
    expect_calibrated(model, &table, FITTED,
                      plain_calibrator(&table, CLASSES, FITTED, &evidence, 1,
                                       plain_discriminants(&table, CLASSES, FITTED, evidence, 1)));
}

TEST_EACH(without_folds_pls_da_calibrates_its_fit_and_suspects_nothing, 2)
{
    const table_t table = uneven_classes(_i), training = row_range(&table, 0, FITTED);
    double *evidence = plain_evidence(&table, false);
    const fsel_model_t *model = FIT(pls, &training, OPTIONS(FIXED, FSEL_FOLDS, FSEL_NO_FOLDS));
    expect_close(applied(model, FSEL_OUTPUT_PROBABILITIES, &table),
                 plain_calibrator(&table, CLASSES, FITTED, &evidence, 1,
                                  plain_discriminants(&table, CLASSES, FITTED, evidence, 0)),
                 VALUES, 1e-5);
    ck_assert_uint_eq(fsel_model_get(model, FSEL_RESULT_SUSPICION, NULL, 0), 0);
}

TEST(the_tuning_curve_is_one_column_over_all_indicators)
{
    const table_t table = uneven_classes(false), training = row_range(&table, 0, FITTED);
    table_t indicators = training;
    indicators.labels = NULL;
    const double *options = OPTIONS(FIXED, FSEL_FOLDS, FSEL_LEAVE_ONE_OUT);
    const double *each =
        result_of(FIT(pls, &indicators, options), FSEL_RESULT_CV_CURVE, (size_t)CLASSES * (COMPONENTS + 1));
    const double *pooled = result_of(FIT(pls, &training, options), FSEL_RESULT_CV_CURVE, COMPONENTS + 1);
    for (size_t a = 0; a <= COMPONENTS; a++) {
        double squares = 0;
        for (size_t c = 0; c < CLASSES; c++)
            squares += pow(each[a + c * (COMPONENTS + 1)], 2);
        ck_assert_double_eq_tol(pooled[a], sqrt(squares / CLASSES), 1e-12);
    }
}

TEST(a_weight_is_the_row_repeated_in_one_group)
{
    table_t table = clusters(ROWS, 5, CLASSES, 2, 3);
    size_t rows[2 * ROWS], count = 0;
    table.groups = test_memory(ROWS, sizeof(int32_t));
    for (size_t i = 0; i < ROWS; i++) {
        table.groups[i] = (int32_t)i;
        for (size_t k = 0; k < i / 3 % 3; k++)
            rows[count++] = i;
    }
    const table_t repeated = table_rows(&table, rows, count);
    table.weights = test_doubles(ROWS);
    for (size_t k = 0; k < count; k++)
        table.weights[rows[k]]++;
    const fsel_model_t *weighted = FIT(pls, &table, NULL), *plain = FIT(pls, &repeated, NULL);
    expect_close(applied(weighted, FSEL_OUTPUT_PROBABILITIES, &table),
                 applied(plain, FSEL_OUTPUT_PROBABILITIES, &table), VALUES, 1e-6);
    const double *of_rows = result_of(weighted, FSEL_RESULT_SUSPICION, ROWS);
    const double *of_copies = result_of(plain, FSEL_RESULT_SUSPICION, count);
    for (size_t k = 0; k < count; k++)
        expect(fabs(of_rows[rows[k]] - of_copies[k]) < 1e-6, "row %zu", rows[k]);
    ck_assert_double_eq(of_rows[0], 0);
}

TEST_EACH(huge_weights_still_classify, 2)
{
    table_t table = clusters(60, 4, CLASSES, _i ? 20 : 4, 8);
    table.weights = test_doubles(table.rows);
    for (size_t i = 0; i < table.rows; i++)
        table.weights[i] = 1e15;
    ck_assert_double_ge(accuracy(FIT(pls, &table, NULL), &table), 0.95);
}

TEST_EACH(each_selector_finds_the_columns_that_part_the_classes, 3)
{
    const double selectors[] = {FSEL_SELECTOR_VIP, FSEL_SELECTOR_RFE, FSEL_SELECTOR_BANDS};
    const table_t training = clusters(90, 60, CLASSES, 4, 1), test = clusters(300, 60, CLASSES, 4, 2);
    const fsel_model_t *model = FIT(pls, &training, OPTIONS(FSEL_SELECTOR, selectors[_i]));
    ck_assert(is_selected(model, 0) && is_selected(model, 1) && is_selected(model, 2));
    ck_assert_uint_le(fsel_model_select(model, NULL, 0), 15);
    ck_assert_double_gt(accuracy(model, &test), 0.95);
}

/* On noise, a fit that has not seen a row gives its label a half on average. */
TEST(bands_do_not_vouch_for_the_rows_that_chose_them)
{
    double mean = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const table_t table = clusters(40, 100, 2, 0, seed);
        const fsel_model_t *model = FIT(pls, &table, OPTIONS(FSEL_SELECTOR, FSEL_SELECTOR_BANDS));
        const double *suspicion = result_of(model, FSEL_RESULT_SUSPICION, table.rows);
        for (size_t i = 0; i < table.rows; i++)
            mean += suspicion[i] / (12 * 40);
    }
    ck_assert_double_eq_tol(mean, 0.5, 0.04);
}

TEST(with_more_classes_than_columns_the_scaling_changes_no_probability)
{
    const table_t table = clusters(120, 6, 6, 2, 3);
    table_t narrow = table;
    narrow.cols = 4;
    for (size_t i = 0; i < table.rows; i++)
        column_of(&table, 1)[i] *= 1000;
    expect_close(
        applied(FIT(pls, &narrow, NULL), FSEL_OUTPUT_PROBABILITIES, &narrow),
        applied(FIT(pls, &narrow, OPTIONS(FSEL_SCALE, FSEL_SCALE_NONE)), FSEL_OUTPUT_PROBABILITIES, &narrow),
        6 * table.rows, 1e-6);
}
