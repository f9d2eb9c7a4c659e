#include "panel/panels.h"

/* Now and then a column fits the noise of every fold. */
TEST_EACH(it_finds_the_true_few_and_seldom_more, 2)
{
    size_t exact = 0;
    for (uint64_t draw = 1; draw <= 6; draw++) {
        const table_t t = sparse_table(80, 120, 0.5, draw);
        const fsel_model_t *model =
            FIT(panel, &t, OPTIONS(FSEL_MAX_FEATURES, _i ? 6 : FSEL_AUTO, FSEL_CURVED, _i));
        ck_assert(is_selected(model, 0) && is_selected(model, 1) && is_selected(model, 2));
        exact += selects(model, COLUMNS(0, 1, 2));
    }
    ck_assert_uint_ge(exact, 4);
}

/* Each size leaves the variance of the columns that it lacks: 9, 4 and 2.25, and the noise's 0.25. */
TEST(the_curve_is_the_error_of_each_size_on_fresh_rows)
{
    const table_t t = sparse_table(400, 20, 0.5, 1), fresh = sparse_table(1000, 20, 0.5, 2);
    const fsel_model_t *model = FIT(panel, &t, OPTIONS(FSEL_CURVED, 0));
    const double *sizes = result_of(model, FSEL_RESULT_PATH_SIZES, 17),
                 *errors = result_of(model, FSEL_RESULT_PATH_ERRORS, 17);
    for (size_t size = 0; size <= 16; size++) {
        ck_assert_double_eq(sizes[size], (double)size);
        ck_assert_double_eq_tol(errors[size] / sqrt(size < 3 ? (double[]){15.5, 6.5, 2.5}[size] : 0.25), 1,
                                0.12);
    }
    ck_assert_double_eq_tol(errors[3] / error_on(model, &fresh), 1, 0.1);
}

/* A search that had seen the held-out rows would claim to explain most of this noise. */
TEST_EACH(the_curve_does_not_flatter_noise, 2)
{
    const table_t t = _i ? replicated_noise(30, 300, 3) : noise_table(40, 400, 1, 3);
    const double *errors =
        result_of(FIT(panel, &t, OPTIONS(FSEL_MAX_FEATURES, 6)), FSEL_RESULT_PATH_ERRORS, 7);
    for (size_t size = 1; size <= 6; size++)
        ck_assert_double_gt(errors[size], 0.9 * errors[0]);
}

TEST_EACH(it_takes_nothing_from_noise, 3)
{
    size_t selecting = 0;
    for (uint64_t draw = 1; draw <= 10; draw++) {
        table_t t = noise_table(30, 60, 1, draw);
        if (_i == 2)
            label_by_response(&t);
        const double *options =
            OPTIONS(FSEL_MAX_FEATURES, _i ? 3 : FSEL_AUTO, FSEL_CURVED, _i, FSEL_FOLDS, 5);
        selecting += fsel_model_select(FIT(panel, &t, options), NULL, 0) > 0;
    }
    ck_assert_uint_le(selecting, 2);
}

TEST(four_wavelengths_of_tecator_beat_pls_on_all_and_no_other_is_read)
{
    table_t all = tecator_table();
    all.y += all.rows;
    all.responses = 1;
    const table_t training = rows_between(&all, 0, 129), test = rows_between(&all, 129, all.rows);
    const fsel_model_t *model = FIT(panel, &training, OPTIONS(FSEL_MAX_FEATURES, 4));
    const double of_pls = error_on(FIT(pls, &training, NULL), &test);
    for (size_t k = 0; k < test.rows * test.cols; k++)
        test.x[k] = is_selected(model, k / test.rows) ? test.x[k] : NAN;
    ck_assert_uint_le(fsel_model_columns(model, NULL, 0), 4);
    ck_assert_double_lt(error_on(model, &test), 0.75 * of_pls);
    ck_assert_double_eq(*result_of(model, FSEL_RESULT_HOLDS_ROWS, 1), 1);
}

TEST(without_curves_the_model_is_an_equation_and_holds_no_rows)
{
    const table_t t = sparse_table(60, 6, 0.05, 4);
    for (size_t i = 0; i < t.rows; i++)
        t.y[i] += 7;
    const fsel_model_t *model = FIT(panel, &t, OPTIONS(FSEL_CURVED, 0));
    expect_close(result_of(model, FSEL_RESULT_COEFFICIENTS, 6), ((double[]){3, -2, 1.5, 0, 0, 0}), 6, 0.01);
    ck_assert_double_eq_tol(*result_of(model, FSEL_RESULT_INTERCEPTS, 1), 7, 0.03);
    ck_assert_double_eq(*result_of(model, FSEL_RESULT_HOLDS_ROWS, 1), 0);
}

TEST_EACH(a_panel_has_up_to_64_features, 2)
{
    const table_t t = noise_table(150, 70, 1, 5);
    for (size_t k = 0; k < 64 * t.rows; k++)
        t.y[k % t.rows] += 10 * t.x[k];
    const fsel_model_t *model =
        FIT(panel, &t, OPTIONS(FSEL_MAX_FEATURES, _i ? 1000 : 64, FSEL_CURVED, 0, FSEL_FOLDS, 4));
    ck_assert_double_lt(result_of(model, FSEL_RESULT_PATH_ERRORS, 65)[64], 2);
    for (size_t j = 0; j < t.cols; j++)
        ck_assert(is_selected(model, j) == (j < 64));
}

TEST(a_curved_panel_may_have_more_features_than_rows)
{
    const table_t t = spectra_table(10, 30, 1, 6);
    const double *errors =
        result_of(FIT(panel, &t, OPTIONS(FSEL_MAX_FEATURES, 20, FSEL_FOLDS, 5)), FSEL_RESULT_PATH_ERRORS, 21);
    ck_assert_double_lt(errors[20], errors[0]);
}

TEST(several_responses_share_a_panel_whatever_their_units)
{
    const table_t t = noise_table(80, 30, 2, 7);
    for (size_t i = 0; i < t.rows; i++) {
        t.y[i] = 1e-3 * (column_of(&t, 4)[i] + 0.1 * t.y[i]);
        t.y[i + t.rows] = 1e3 * (column_of(&t, 9)[i] + 0.1 * t.y[i + t.rows]);
    }
    const fsel_model_t *model = FIT(panel, &t, OPTIONS(FSEL_MAX_FEATURES, 2));
    const double *predicted = predictions(model, &t);
    ck_assert(selects(model, COLUMNS(4, 9)));
    ck_assert_double_lt(rms_error(predicted, t.y, t.rows), 0.12e-3);
    ck_assert_double_lt(rms_error(predicted + t.rows, t.y + t.rows, t.rows), 0.12e3);
    expect_close(result_of(model, FSEL_RESULT_PATH_ERRORS, 3), ((double[]){1, sqrt(0.5), 0.1}), 3, 0.1);
}

TEST(the_curve_of_classes_is_the_share_of_wrong_labels)
{
    table_t all = noise_table(390, 30, 1, 8);
    all.labels = names_by_turn(all.rows, 1, 3, -5, 10);
    for (size_t i = 0; i < all.rows; i++)
        column_of(&all, 10 * (i % 3))[i] += i % 3 ? 6 : 0;
    const table_t training = rows_between(&all, 0, 90), test = rows_between(&all, 90, all.rows);
    const fsel_model_t *model = FIT(panel, &training, OPTIONS(FSEL_MAX_FEATURES, 2));
    ck_assert(selects(model, COLUMNS(10, 20)));
    expect_close(result_of(model, FSEL_RESULT_PATH_ERRORS, 3), ((double[]){2.0 / 3, 1.0 / 3, 0}), 3, 0.15);
    ck_assert_double_gt(metric_of(FSEL_METRIC_ACCURACY, &test, predictions(model, &test)), 0.97);
}

/* Half of the rows follow column 0, and half column 1. */
TEST_EACH(the_heavy_rows_decide_and_only_the_ratios_of_the_weights_matter, 2)
{
    table_t t = noise_table(60, 10, 1, 9), scaled = t;
    t.weights = test_doubles(t.rows);
    scaled.weights = test_doubles(t.rows);
    for (size_t i = 0; i < t.rows; i++) {
        t.y[i] = column_of(&t, i % 2)[i] + 0.1 * t.y[i];
        t.weights[i] = i % 2 == (size_t)_i ? 100 : 1;
        scaled.weights[i] = t.weights[i] / 1024;
    }
    const double *options = OPTIONS(FSEL_MAX_FEATURES, 1, FSEL_OUTLIERS, FSEL_OUTLIERS_KEEP);
    const fsel_model_t *model = FIT(panel, &t, options), *other = FIT(panel, &scaled, options);
    ck_assert(selects(model, COLUMNS((size_t)_i)));
    expect_close(predictions(other, &t), predictions(model, &t), t.rows, 1e-7);
    expect_close(result_of(other, FSEL_RESULT_DIRECTIONS, 10), result_of(model, FSEL_RESULT_DIRECTIONS, 10),
                 10, 1e-7);
}

/* A straight line would leave an error of 0.7. */
TEST(past_a_thousand_rows_it_still_curves)
{
    const table_t all = noise_table(1400, 4, 1, 10);
    for (size_t i = 0; i < all.rows; i++)
        all.y[i] = column_of(&all, 2)[i] + sin(3 * column_of(&all, 2)[i]) + 0.2 * all.y[i];
    const table_t training = rows_between(&all, 0, 1100), test = rows_between(&all, 1100, all.rows);
    const fsel_model_t *model = FIT(panel, &training, OPTIONS(FSEL_MAX_FEATURES, 1, FSEL_FOLDS, 2));
    ck_assert(selects(model, COLUMNS(2)));
    ck_assert_double_lt(error_on(model, &test), 0.24);
}

TEST_EACH(auto_with_a_budget_gives_the_panel, 2)
{
    table_t t = spectra_table(40, 30, 1, 11);
    if (_i)
        label_by_response(&t);
    const double *options = OPTIONS(FSEL_MAX_FEATURES, 3);
    const fsel_model_t *automatic = FIT(auto, &t, options), *panel = FIT(panel, &t, options);
    ck_assert_uint_gt(fsel_model_select(panel, NULL, 0), 0);
    expect_same_bits(predictions(automatic, &t), predictions(panel, &t), t.rows);
    expect_same_bits(result_of(automatic, FSEL_RESULT_PATH_ERRORS, 4),
                     result_of(panel, FSEL_RESULT_PATH_ERRORS, 4), 4);
}

TEST(it_needs_folds)
{
    const table_t t = table_a_noisy();
    expect_error(TRY_FIT(panel, &t, OPTIONS(FSEL_FOLDS, FSEL_NO_FOLDS), &error), FSEL_ERROR_ARGUMENT,
                 "FSEL_NO_FOLDS");
}

/* The rows are sorted by x, so a sample from one end would have to extrapolate. */
TEST(on_a_tall_table_a_sample_of_each_folds_rows_gives_the_true_error)
{
    const table_t t = noise_table(21000, 1, 1, 11);
    for (size_t i = 0; i < t.rows; i++) {
        t.x[i] = 6 * (double)i / (double)t.rows;
        t.y[i] = t.x[i] + sin(3 * t.x[i]) + 0.2 * t.y[i];
    }
    const fsel_model_t *model = FIT(panel, &t, OPTIONS(FSEL_FOLDS, 2));
    ck_assert_double_eq_tol(result_of(model, FSEL_RESULT_PATH_ERRORS, 2)[1], 0.2, 0.004);
}
