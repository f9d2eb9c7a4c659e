/* Paths, folds, responses and options, for all three variants. */
#include "reference.h"

enum {
    STEPS = 100,
    FOLDS = 10
};

static const double variants[] = {FSEL_AUTO, FSEL_VARIANT_PUBLISHED, FSEL_VARIANT_LASSO};

TEST(the_path_falls_geometrically_from_the_penalty_that_empties_the_model)
{
    const table_t table = sparse_table(40, 300, 1, 1);
    const fsel_model_t *model = FIT(lasso, &table, PLAIN(FSEL_LAMBDA_RATIO, 0.01));
    const double *lambdas = result_of(model, FSEL_RESULT_PATH_LAMBDAS, STEPS);
    const double *sizes = result_of(model, FSEL_RESULT_PATH_SIZES, STEPS);
    const double *errors = result_of(model, FSEL_RESULT_PATH_ERRORS, STEPS);
    size_t best = 0;
    for (size_t step = 0; step < STEPS; step++) {
        const double expected = largest_lambda(&table, true) * pow(0.01, (double)step / (STEPS - 1));
        expect_close(&lambdas[step], &expected, 1, 1e-12);
        best = errors[step] < errors[best] ? step : best;
    }
    expect(sizes[0] == 0 && sizes[1] > 0, "the path starts with %g and %g features", sizes[0], sizes[1]);
    ck_assert_double_eq(*result_of(model, FSEL_RESULT_LAMBDA, 1), lambdas[best]);
    ck_assert_double_eq(*result_of(model, FSEL_RESULT_CHOSEN_ERROR, 1), errors[best]);
    ck_assert_double_eq((double)size_of(model), sizes[best]);
}

typedef enum {
    WIDE,
    TALL,
    VERY_TALL,
    NEARLY_SQUARE,
    WILD_ROW,
    LOUD_ROW,
    GAPS,
    FOLD_CASES
} fold_case_t;

/* Each takes another way to a fold's own centring and inner products. */
static table_t fold_table(fold_case_t kind)
{
    const bool is_wide = kind == WIDE || kind == WILD_ROW;
    table_t table = sparse_table(kind == VERY_TALL ? 200 : 40,
                                 is_wide                 ? 700
                                 : kind == NEARLY_SQUARE ? 44
                                                         : 8,
                                 0.5, 2);
    table.weights = test_doubles(table.rows);
    for (size_t i = 0; i < table.rows; i++) {
        table.weights[i] = 1 + (double)(i % 3) / 2;
        column_of(&table, 6)[i] = i == 9; /* constant in one fold */
    }
    if (kind == WILD_ROW || kind == LOUD_ROW)
        column_of(&table, 7)[5] = kind == WILD_ROW ? 1e9 : 1e3;
    if (kind == GAPS)
        column_of(&table, 1)[4] = column_of(&table, 0)[17] = NAN;
    return table;
}

static double error_by_refitting(const table_t *table, const double *options)
{
    double press = 0, total = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        table_t training, held;
        split_fold(table, fold, &training, &held);
        const double *predicted = predictions(FIT(lasso, &training, options), &held);
        for (size_t i = 0; i < held.rows; i++) {
            press += held.weights[i] * pow(predicted[i] - held.y[i], 2);
            total += held.weights[i];
        }
    }
    return sqrt(press / total);
}

TEST_EACH(the_errors_are_those_of_separate_fits_without_each_fold, 2 * FOLD_CASES)
{
    const table_t table = fold_table((fold_case_t)(_i / 2));
    const double ratio = _i % 2 ? 0.1 : 1, missing = _i / 2 == GAPS ? FSEL_MISSING_MEAN : FSEL_MISSING_REFUSE;
    const fsel_model_t *model =
        FIT(lasso, &table, PLAIN(FSEL_L1_RATIO, ratio, FSEL_MISSING, missing, FSEL_LAMBDA_RATIO, 1e-3));
    for (size_t step = 9; step < STEPS; step += 30) {
        const double lambda = result_of(model, FSEL_RESULT_PATH_LAMBDAS, STEPS)[step];
        const double expected =
            error_by_refitting(&table, PLAIN(FSEL_L1_RATIO, ratio, FSEL_MISSING, missing, FSEL_LAMBDA, lambda,
                                             FSEL_FOLDS, FSEL_NO_FOLDS));
        expect_close(&result_of(model, FSEL_RESULT_PATH_ERRORS, STEPS)[step], &expected, 1, 1e-8);
    }
}

/* With 30 rows each fold keeps its whole path. With 130, their room is spent before the chosen step. */
TEST_EACH(the_chosen_models_are_those_of_separate_fits_whether_kept_or_traced_again, 2)
{
    const table_t table = noise_table(_i ? 130 : 30, _i ? 60 : 10, 1, 5);
    size_t *others = test_memory(table.rows, sizeof *others), step = 0;
    for (size_t k = 0; k < table.rows * table.cols; k++)
        table.y[k % table.rows] += table.x[k];
    const fsel_model_t *model =
        FIT(lasso, &table, PLAIN(FSEL_FOLDS, FSEL_LEAVE_ONE_OUT, FSEL_LAMBDA_RATIO, 1e-2));
    const double lambda = *result_of(model, FSEL_RESULT_LAMBDA, 1),
                 *lambdas = result_of(model, FSEL_RESULT_PATH_LAMBDAS, STEPS);
    double *held_out = test_doubles(table.rows);
    for (size_t row = 0; row < table.rows; row++) {
        for (size_t i = 0; i + 1 < table.rows; i++)
            others[i] = i + (i >= row);
        const table_t training = table_rows(&table, others, table.rows - 1);
        held_out[row] = predictions(
            FIT(lasso, &training, PLAIN(FSEL_LAMBDA, lambda, FSEL_FOLDS, FSEL_NO_FOLDS)), &table)[row];
    }
    while (step + 1 < STEPS && lambdas[step] != lambda)
        step++;
    ck_assert_uint_gt(step, 80);
    ck_assert_double_eq_tol(result_of(model, FSEL_RESULT_PATH_ERRORS, STEPS)[step],
                            rms_error(held_out, table.y, table.rows), 1e-8);
}

TEST_EACH(each_response_gets_the_model_that_it_would_alone, LENGTH(variants))
{
    const table_t table = spectra_table(40, 90, 3, 3);
    const fsel_model_t *together = FIT(lasso, &table, OPTIONS(FSEL_VARIANT, variants[_i]));
    const size_t steps = fsel_model_get(together, FSEL_RESULT_PATH_ERRORS, NULL, 0) / 3;
    bool used[90] = {false};
    for (size_t r = 0; r < 3; r++) {
        const table_t one = one_response(&table, r);
        const fsel_model_t *alone = FIT(lasso, &one, OPTIONS(FSEL_VARIANT, variants[_i]));
        expect(size_of(alone) > 0, "response %zu has no feature", r);
        expect_same_bits(slopes_of(together, &table) + r * table.cols, slopes_of(alone, &one), table.cols);
        expect_same_bits(result_of(together, FSEL_RESULT_PATH_ERRORS, 3 * steps) + r * steps,
                         result_of(alone, FSEL_RESULT_PATH_ERRORS, steps), steps);
        for (size_t j = 0; j < table.cols; j++)
            used[j] = used[j] || is_selected(alone, j);
    }
    for (size_t j = 0; j < table.cols; j++)
        expect(is_selected(together, j) == used[j], "the union is wrong at feature %zu", j);
}

TEST_EACH(a_limit_on_features_covers_the_union_of_the_responses, LENGTH(variants))
{
    table_t table = sparse_table(60, 40, 0.1, 4);
    table.responses = 2;
    for (size_t i = 0; i < table.rows; i++)
        table.y[table.rows + i] = 3 * column_of(&table, 7)[i] + column_of(&table, 8)[i];
    const fsel_model_t *model =
        FIT(lasso, &table, OPTIONS(FSEL_VARIANT, variants[_i], FSEL_MAX_FEATURES, 3, FSEL_FOLDS, 4));
    expect(size_of(model) <= 3, "%zu features", size_of(model));
    expect(is_selected(model, 0) && is_selected(model, 7), "a response lost its strongest feature");
}

TEST_EACH(a_limit_of_one_keeps_one_of_several_equal_features, LENGTH(variants))
{
    table_t table = table_b(64);
    for (size_t i = 0; i < table.rows; i++)
        table.y[i] = column_of(&table, 0)[i] + column_of(&table, 1)[i];
    ck_assert_uint_eq(size_of(FIT(lasso, &table, OPTIONS(FSEL_VARIANT, variants[_i], FSEL_MAX_FEATURES, 1))),
                      1);
}

TEST(a_limit_that_the_optimum_meets_changes_nothing)
{
    const table_t table = spectra_table(30, 200, 1, 5);
    const double lambda = 0.01 * largest_lambda(&table, true);
    const fsel_model_t *unlimited = FIT(lasso, &table, PLAIN(FSEL_LAMBDA, lambda));
    const fsel_model_t *limited =
        FIT(lasso, &table, PLAIN(FSEL_LAMBDA, lambda, FSEL_MAX_FEATURES, (double)size_of(unlimited)));
    expect_close(slopes_of(limited, &table), slopes_of(unlimited, &table), table.cols, 1e-9);
}

TEST_EACH(a_weight_is_a_row_repeated_within_its_group, LENGTH(variants))
{
    table_t weighted = spectra_table(24, 60, 1, 6);
    size_t rows[48], count = 0;
    weighted.groups = test_memory(weighted.rows, sizeof *weighted.groups);
    for (size_t i = 0; i < weighted.rows; i++) {
        weighted.groups[i] = (int32_t)i;
        for (size_t copy = 0; copy <= i % 3; copy++)
            rows[count++] = i;
    }
    const table_t repeated = table_rows(&weighted, rows, count);
    weighted.weights = test_doubles(weighted.rows);
    for (size_t i = 0; i < weighted.rows; i++)
        weighted.weights[i] = (double)(1 + i % 3);
    const double *options = OPTIONS(FSEL_VARIANT, variants[_i]);
    const fsel_model_t *model = FIT(lasso, &weighted, options);
    expect(size_of(model) > 0, "the model is empty");
    expect_close(slopes_of(model, &weighted), slopes_of(FIT(lasso, &repeated, options), &repeated),
                 weighted.cols, 1e-7);
}

TEST_EACH(the_smallest_tables_get_a_finite_model, LENGTH(variants))
{
    for (size_t rows = 2; rows <= 5; rows++) {
        for (size_t cols = 1; cols <= 7; cols += 2) {
            const table_t table = noise_table(rows, cols, 1, rows);
            const double *predicted =
                predictions(FIT(lasso, &table, OPTIONS(FSEL_VARIANT, variants[_i])), &table);
            expect(rms_error(predicted, table.y, rows) <= sd_of(&table, table.y),
                   "%zu x %zu fits worse than the mean", rows, cols);
        }
    }
}

TEST(a_variant_refuses_the_options_of_the_others)
{
    const table_t table = table_a();
    const struct {
        const double *options;
        const char *named;
    } cases[] = {
        {OPTIONS(FSEL_LAMBDA, 1), "FSEL_LAMBDA"},
        {OPTIONS(FSEL_L1_RATIO, 0.5), "FSEL_L1_RATIO"},
        {OPTIONS(FSEL_LAMBDA_SHIFT, 5), "FSEL_LAMBDA_SHIFT"},
        {PLAIN(FSEL_COMPONENTS, 2), "FSEL_COMPONENTS"},
        {PLAIN(FSEL_SWEEP_TOLERANCE, 1), "FSEL_SWEEP_TOLERANCE"},
        {PLAIN(FSEL_LAMBDA, 1, FSEL_LAMBDA_RATIO, 0.1), "FSEL_LAMBDA_RATIO"},
        {PUBLISHED(FSEL_LAMBDA_RATIO, 0.1), "FSEL_LAMBDA_RATIO"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_error(TRY_FIT(lasso, &table, cases[i].options, &error), FSEL_ERROR_UNSUPPORTED,
                     cases[i].named);
}

TEST_EACH(without_folds_a_variant_names_what_it_cannot_tune, LENGTH(variants))
{
    const table_t table = table_a();
    const char *named[] = {"penalty", "FSEL_COMPONENTS", "FSEL_LAMBDA"};
    expect_error(
        TRY_FIT(lasso, &table, OPTIONS(FSEL_VARIANT, variants[_i], FSEL_FOLDS, FSEL_NO_FOLDS), &error),
        FSEL_ERROR_ARGUMENT, named[_i]);
}
