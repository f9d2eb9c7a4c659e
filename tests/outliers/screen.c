/* What the screen calls wild, and what it must leave alone. */
#include "support/estimators.h"

#include <string.h>

/* The quickest fit that runs the whole screen. */
static const fsel_model_t *screened(const table_t *table)
{
    return FIT(pls, table,
               OPTIONS(FSEL_OUTLIERS, FSEL_OUTLIERS_DROP, FSEL_FOLDS, FSEL_NO_FOLDS, FSEL_COMPONENTS, 1,
                       FSEL_SCALE, FSEL_SCALE_UNIT, FSEL_MISSING, FSEL_MISSING_MEAN));
}

static size_t count_wild(const table_t *table)
{
    return fsel_model_get(screened(table), FSEL_RESULT_OUTLIER_CAUSES, NULL, 0) / 3;
}

/* The rows, then their columns, then their responses. */
#define expect_causes(table, ...)                                                                            \
    do {                                                                                                     \
        const double expected[] = {__VA_ARGS__};                                                             \
        expect_same_bits(result_of(screened(table), FSEL_RESULT_OUTLIER_CAUSES, LENGTH(expected)), expected, \
                         LENGTH(expected));                                                                  \
    } while (0)

static table_t first_rows(const table_t *table, size_t first, size_t count)
{
    size_t *rows = test_memory(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = first + i;
    return table_rows(table, rows, count);
}

static table_t fat_table(void)
{
    table_t table = tecator_table();
    table.y += table.rows;
    table.responses = 1;
    return table;
}

TEST(a_mistyped_fat_costs_lapls_under_15_percent)
{
    const table_t all = fat_table(), training = first_rows(&all, 0, 150), test = first_rows(&all, 150, 65);
    const double clean = rms_error(predictions(FIT(lasso, &training, NULL), &test), test.y, test.rows);
    training.y[0] *= 10;
    const fsel_model_t *kept_in = FIT(lasso, &training, OPTIONS(FSEL_OUTLIERS, FSEL_OUTLIERS_KEEP));
    ck_assert_double_lt(rms_error(predictions(FIT(lasso, &training, NULL), &test), test.y, test.rows),
                        1.15 * clean);
    ck_assert_double_gt(rms_error(predictions(kept_in, &test), test.y, test.rows), 1.3 * clean);
}

TEST(mistakes_of_several_sizes_in_several_responses_are_each_named)
{
    const table_t table = tecator_table();
    ck_assert_uint_eq(count_wild(&table), 0);
    table.y[20] /= 10;
    table.y[50 + table.rows] = -999;
    table.y[80 + 2 * table.rows] *= 10;
    table.y[110 + table.rows] = 1e30;
    expect_causes(&table, 20, 50, 80, 110, -1, -1, -1, -1, 0, 1, 2, 1);
}

TEST(failed_scans_and_a_slip_within_a_spectrum_are_named)
{
    const table_t table = fat_table();
    for (size_t j = 0; j < table.cols; j++) {
        column_of(&table, j)[3] = 0;
        column_of(&table, j)[40] = 3; /* within the range of every column */
        column_of(&table, j)[90] *= 100;
    }
    column_of(&table, 37)[120] *= 10;
    expect_causes(&table, 3, 40, 90, 120, -1, -1, -1, 37, -1, -1, -1, -1);
}

TEST(replicates_share_their_mistake)
{
    table_t table = sparse_table(36, 6, 0.3, 1);
    table.groups = names_by_turn(36, 3, 12, 0, 1);
    table.y[6] = table.y[7] = table.y[8] = 300;
    expect_causes(&table, 6, 7, 8, -1, -1, -1, 0, 0, 0);
}

TEST_EACH(a_sentinel_is_found_at_any_size_among_gaps_and_weights, 8)
{
    const size_t rows[] = {14, 40, 40, 1000}, cols[] = {3, 20, 3000, 5};
    table_t table = sparse_table(rows[_i / 2], cols[_i / 2], 0.3, 2);
    if (_i % 2)
        label_by_response(&table);
    table.weights = weights_of(table.rows, 2);
    table.weights[1] = 0;
    column_of(&table, 2)[4] = NAN;
    column_of(&table, 2)[9] = 9999;
    expect_causes(&table, 9, 2, -1);
}

TEST(a_sentinel_in_several_rows_and_in_a_yes_no_column_is_found)
{
    table_t table = noise_table(50, 6, 1, 3);
    label_by_response(&table);
    for (size_t i = 0; i < table.rows; i++)
        table.x[i] = i % 3 == 0;
    table.x[5] = 99;
    column_of(&table, 4)[10] = column_of(&table, 4)[20] = column_of(&table, 4)[30] = -999;
    expect_causes(&table, 5, 10, 20, 30, 0, 4, 4, 4, -1, -1, -1, -1);
}

TEST(a_cell_that_is_only_a_little_out_is_found_by_its_residual)
{
    const table_t table = sparse_table(60, 10, 0.2, 4);
    table.x[11] = 9;
    expect_causes(&table, 11, 0, -1);
}

TEST(a_mistyped_response_is_found_where_no_linear_fit_sees_the_signal)
{
    const table_t table = sparse_table(50, 2000, 0.3, 5);
    table.y[13] = 60;
    expect_causes(&table, 13, -1, 0);
}

TEST(heavy_tailed_intensities_seldom_lose_a_row)
{
    size_t losing = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        table_t table = noise_table(40, 1000, 1, seed);
        label_by_response(&table);
        for (size_t k = 0; k < table.rows * table.cols; k++)
            table.x[k] = exp(1.5 * table.x[k]);
        losing += count_wild(&table) > 0;
    }
    ck_assert_uint_le(losing, 2);
}

TEST_EACH(the_extremes_of_a_curved_response_are_seldom_lost, 3)
{
    size_t losing = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        const table_t table = noise_table(100, 4, 1, seed);
        for (size_t i = 0; i < table.rows; i++) {
            const double a = table.x[i], b = column_of(&table, 1)[i];
            table.y[i] = table.y[i] / 50 + (_i == 0 ? exp(a + b / 2) : _i == 1 ? a * a : a * b);
        }
        losing += count_wild(&table) > 0;
    }
    ck_assert_uint_le(losing, 3);
}

TEST_EACH(a_few_rows_past_a_threshold_are_seldom_lost, 3)
{
    size_t losing = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const table_t table = noise_table(150, 6, 1, seed);
        for (size_t i = 0; i < table.rows; i++) {
            const double a = table.x[i], b = column_of(&table, 1)[i];
            table.y[i] = table.y[i] / 5 + column_of(&table, 2)[i] +
                         (_i == 0   ? 12 * (a < -1.8)
                          : _i == 1 ? 25 * fmax(0, a - 1.7)
                                    : 12 * (a - b > 2.5));
        }
        losing += count_wild(&table) > 0;
    }
    ck_assert_uint_le(losing, 3);
}

/* Noise about 30, which follows the third column. */
static table_t level_table(size_t rows, size_t cols, uint64_t seed)
{
    const table_t table = noise_table(rows, cols, 1, seed);
    for (size_t i = 0; i < rows; i++)
        table.y[i] = 30 + table.y[i] / 5 + column_of(&table, 2)[i];
    return table;
}

static size_t largest_row(const table_t *table, size_t column, size_t except)
{
    size_t best = !except;
    for (size_t i = 0; i < table->rows; i++)
        best = i != except && column_of(table, column)[i] > column_of(table, column)[best] ? i : best;
    return best;
}

/* One responder with a marker; the top of the column that y follows; two rows past a threshold. */
TEST_EACH(extremes_that_x_singles_out_are_seldom_lost, 3)
{
    size_t losing = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const table_t table = level_table(60, 60, seed);
        const size_t first = largest_row(&table, _i == 1 ? 2 : 0, SIZE_MAX);
        table.y[first] += 18;
        table.x[first] += _i == 0 ? 4 : 0;
        table.y[largest_row(&table, 0, first)] += _i == 2 ? 15 : 0;
        losing += count_wild(&table) > 0;
    }
    ck_assert_uint_le(losing, 2);
}

TEST_EACH(x_does_not_vouch_for_a_slip_of_the_pen, 4)
{
    const table_t table = level_table(60, 10, 3);
    const size_t row = largest_row(&table, 2, SIZE_MAX);
    for (size_t i = 0; i < table.rows; i++)
        table.y[i] = 10 * table.y[i] - 260;
    table.y[row] = (const double[]){10 * table.y[row], -999, -table.y[row], 199}[_i];
    ck_assert_uint_eq(count_wild(&table), _i < 3);
}

TEST(the_plateau_of_a_saturating_response_is_kept)
{
    size_t losing = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const table_t table = noise_table(80, 4, 1, seed);
        table.x[0] = 9;
        for (size_t i = 0; i < table.rows; i++)
            table.y[i] = 30 + table.y[i] / 20 + fmin(table.x[i], 2.5);
        losing += count_wild(&table) > 0;
    }
    ck_assert_uint_le(losing, 1);
}

TEST(three_mistakes_in_forty_rows_are_each_named)
{
    const table_t all = fat_table(), table = first_rows(&all, 20, 40);
    table.y[4] = 250;
    table.y[17] = 310;
    table.y[33] = 420;
    expect_causes(&table, 4, 17, 33, -1, -1, -1, 0, 0, 0);
}

TEST(a_mistake_within_the_range_of_a_steep_response_is_named)
{
    const table_t table = noise_table(120, 3, 1, 11);
    for (size_t i = 0; i < table.rows; i++) {
        table.x[i] = (double)(i % 12);
        table.y[i] = exp(table.x[i] / 2 + table.y[i] / 20);
    }
    ck_assert_uint_eq(count_wild(&table), 0);
    table.y[33] /= 10;
    expect_causes(&table, 33, -1, 0);
}

TEST(a_rare_feature_keeps_its_rows_whatever_its_effect)
{
    for (size_t holders = 1; holders <= 3; holders++) {
        const table_t table = sparse_table(80, 8, 0.3, 6);
        for (size_t i = 0; i < table.rows; i++) {
            column_of(&table, 5)[i] = i < holders;
            table.y[i] += 40 * column_of(&table, 5)[i];
        }
        ck_assert_uint_eq(count_wild(&table), 0);
    }
}

TEST(the_marker_of_a_small_class_is_no_mistake)
{
    table_t table = noise_table(100, 30, 1, 7);
    table.labels = names_by_turn(100, 1, 2, 0, 1);
    for (size_t i = 0; i < 3; i++)
        table.x[i] += 500;
    ck_assert_uint_eq(count_wild(&table), 3);
    table.labels[0] = table.labels[1] = table.labels[2] = 2;
    ck_assert_uint_eq(count_wild(&table), 0);
}

TEST(a_strong_sample_on_the_line_is_no_mistake)
{
    const table_t table = sparse_table(60, 5, 0.3, 8);
    table.x[0] += 40;
    table.y[0] += 3 * 40;
    ck_assert_uint_eq(count_wild(&table), 0);
}

TEST(an_empty_fingerprint_is_no_failed_scan)
{
    table_t table = noise_table(60, 40, 1, 9);
    label_by_response(&table);
    for (size_t k = 0; k < table.rows * table.cols; k++)
        table.x[k] = k % table.rows && table.x[k] > 0.5;
    ck_assert_uint_eq(count_wild(&table), 0);
}
