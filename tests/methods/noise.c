/* Noise earns no features and no confidence, and a clear signal keeps both, on every variant. */
#include "support/classes.h"
#include "support/variants.h"

#include <fsel/validate.h>

#include <string.h>

static bool is_published(const variant_t *variant)
{
    return strstr(variant->name, "published") != NULL;
}

/* Those that choose how many features to keep by their held-out errors. */
static bool is_tuned_selector(const variant_t *variant)
{
    if (strcmp(variant->method, "pls") == 0)
        return variant->options && variant->options[0] == FSEL_SELECTOR;
    if (strcmp(variant->method, "mtree") == 0)
        return variant->options && variant->options[0] == FSEL_MIN_IMPORTANCE;
    return !is_published(variant) &&
           (strcmp(variant->method, "lasso") == 0 || strcmp(variant->method, "rfsc") == 0);
}

/* The gate of mifs shuffles whole groups, and needs about ten of them. */
static bool rejects_noise(const variant_t *variant)
{
    return is_tuned_selector(variant) || (strcmp(variant->method, "mifs") == 0 && !is_published(variant));
}

static bool is_calibrated(const variant_t *variant)
{
    return variant->classifies && !is_published(variant);
}

static bool is_class_selector(const variant_t *variant)
{
    return variant->classifies && is_tuned_selector(variant);
}

static bool is_weighted_classifier(const variant_t *variant)
{
    return is_calibrated(variant) && takes_weights(variant) && !is_tuned_selector(variant);
}

/* Each row `scans` times, with an error of 0.1, and grouped. */
static table_t scanned(const table_t *samples, size_t scans, uint64_t seed)
{
    size_t *rows = test_memory(samples->rows * scans, sizeof *rows);
    for (size_t i = 0; i < samples->rows * scans; i++)
        rows[i] = i / scans;
    table_t table = table_rows(samples, rows, samples->rows * scans);
    fsel_random_t random = fsel_random_stream(seed, 9);
    table.groups = test_memory(table.rows, sizeof *table.groups);
    for (size_t i = 0; i < table.rows; i++)
        table.groups[i] = (int32_t)rows[i];
    for (size_t k = 0; k < table.rows * table.cols; k++)
        table.x[k] += 0.1 * normal(&random);
    return table;
}

/* Plain, with replicates, under a budget, and with three responses or classes. */
TEST_VARIANTS_IF(noise_gets_features_in_at_most_one_fit_of_8, rejects_noise)
{
    enum {
        FITS = 48
    };
    size_t selecting = 0;
    for (uint64_t seed = 0; seed < FITS; seed++) {
        const size_t kind = seed % 4, rows = kind == 1 ? 12 : 18, cols = 30;
        table_t table = variant->classifies ? clusters(rows, cols, kind == 3 ? 3 : 2, 0, seed)
                                            : noise_table(rows, cols, kind == 3 ? 3 : 1, seed);
        table = kind == 1 ? scanned(&table, 3, seed) : table;
        const double *budget = OPTIONS(FSEL_MAX_FEATURES, 4);
        selecting += fsel_model_select(fit_variant(variant, &table, kind == 2 ? budget : NULL), NULL, 0) > 0;
    }
    ck_assert_uint_le(selecting, FITS / 8);
}

TEST_VARIANTS_IF(a_clear_signal_in_eight_groups_keeps_its_model, is_tuned_selector)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        table_t samples = noise_table(8, 10, 1, seed);
        for (size_t i = 0; i < samples.rows; i++) {
            samples.y[i] = (double)(i % 2);
            for (size_t j = 0; j < 3; j++)
                column_of(&samples, j)[i] += 8 * samples.y[i];
        }
        const table_t table = table_for(variant, scanned(&samples, 3, seed));
        ck_assert_uint_gt(fsel_model_select(fit_variant(variant, &table, NULL), NULL, 0), 0);
    }
}

TEST_VARIANTS_IF(scans_of_ten_noise_samples_give_no_confidence, is_calibrated)
{
    enum {
        FITS = 16
    };
    const table_t fresh = noise_table(20, 20, 1, 77);
    size_t confident = 0;
    for (uint64_t seed = 0; seed < FITS; seed++) {
        const table_t samples = clusters(10, 20, 2, 0, seed), table = scanned(&samples, 5, seed);
        const double *first = outputs_of(fit_variant(variant, &table, NULL), &fresh);
        for (size_t i = 0; i < fresh.rows; i++)
            confident += fabs(first[i] - 0.5) > 0.45;
    }
    ck_assert_uint_lt(confident, FITS * fresh.rows / 20);
}

TEST_VARIANTS_IF(a_model_without_features_validates_as_a_guess, is_classifier)
{
    const table_t table = clusters(16, 2, 2, 0, 1);
    memset(table.x, 0, table.rows * table.cols * sizeof *table.x);
    const fsel_data_t data = data_of(&table);
    fsel_estimator_t *estimator = new_variant(variant, NULL);
    for (const double *folds = (const double[]){FSEL_AUTO, FSEL_LEAVE_ONE_OUT, 3, 0}; *folds != 0; folds++) {
        int32_t fold_of[16];
        double labels[16], probabilities[32], area, right;
        expect_ok(fsel_assign_folds(estimator, &data, *folds, fold_of, 16, &error));
        expect_ok(fsel_validate_folds(estimator, &data, fold_of, labels, 16, probabilities, 32, &error));
        expect_ok(fsel_metric(FSEL_METRIC_AUC, &data, probabilities, &area, 1, &error));
        expect_ok(fsel_metric(FSEL_METRIC_BALANCED_ACCURACY, &data, labels, &right, 1, &error));
        ck_assert_double_eq(area, 0.5);
        ck_assert_double_eq(right, 0.5);
    }
    fsel_estimator_free(estimator);
}

/* Class c is 8 c sd along the first of five columns. */
static table_t doses(size_t rows, size_t classes, uint64_t seed)
{
    const table_t table = clusters(rows, 5, classes, 0, seed);
    for (size_t i = 0; i < rows; i++)
        table.x[i] += 8 * table.labels[i];
    return table;
}

TEST_VARIANTS_IF(classes_on_a_line_are_told_apart, is_calibrated)
{
    for (size_t classes = 3; classes <= 5; classes += 2) {
        const table_t training = doses(20 * classes, classes, 1), test = doses(200, classes, 2);
        ck_assert_double_gt(accuracy(fit_variant(variant, &training, NULL), &test), 0.95);
    }
}

TEST_VARIANTS_IF(doses_that_are_spread_over_many_columns_keep_enough_of_them, is_class_selector)
{
    const table_t tables[] = {clusters(100, 120, 5, 0, 1), clusters(200, 120, 5, 0, 2)};
    for (const table_t *table = tables; table < tables + 2; table++)
        for (size_t k = 0; k < table->rows * table->cols; k++)
            table->x[k] += 8 / sqrt(120) * table->labels[k % table->rows];
    ck_assert_double_gt(accuracy(fit_variant(variant, tables, NULL), tables + 1), 0.95);
}

TEST_VARIANTS_IF(four_groups_that_are_far_apart_keep_their_model, is_class_selector)
{
    const table_t samples = clusters(4, 10, 2, 0, 3);
    for (size_t k = 0; k < samples.rows * samples.cols; k++)
        samples.x[k] += 12 * samples.labels[k % samples.rows];
    const table_t table = scanned(&samples, 6, 3);
    ck_assert_uint_gt(fsel_model_select(fit_variant(variant, &table, NULL), NULL, 0), 0);
}

/* The classes are 3 sd apart, so the best rule is right for 93%. */
TEST_VARIANTS_IF(one_heavy_row_does_not_decide_for_its_class, is_weighted_classifier)
{
    table_t tables[] = {clusters(100, 2, 2, 0, 1), clusters(400, 2, 2, 0, 2)};
    for (const table_t *table = tables; table < tables + 2; table++)
        for (size_t i = 0; i < table->rows; i++)
            table->x[i] += 3 * table->labels[i];
    tables[0].weights = test_doubles(100);
    for (size_t i = 0; i < 100; i++)
        tables[0].weights[i] = i ? 1 : 1000;
    ck_assert_double_gt(accuracy(fit_variant(variant, tables, NULL), tables + 1), 0.85);
}

TEST_VARIANTS_IF(a_weak_model_of_many_classes_accuses_few_right_labels, is_calibrated)
{
    double accused = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const table_t table = clusters(100, 20, 20, 0, seed);
        for (size_t i = 0; i < table.rows; i++)
            column_of(&table, (size_t)table.labels[i])[i] += 2;
        const double *flags = result_of(fit_variant(variant, &table, NULL), FSEL_RESULT_SUSPECTS, table.rows);
        for (size_t i = 0; i < table.rows; i++)
            accused += flags[i] / 3;
    }
    ck_assert_double_le(accused, 5);
}

TEST_VARIANTS_IF(a_good_model_of_many_classes_finds_most_wrong_labels, is_calibrated)
{
    table_t table = clusters(110, 10, 10, 6, 1);
    double found = 0;
    flip_labels(&table, 10, 11);
    const double *flags = result_of(fit_variant(variant, &table, NULL), FSEL_RESULT_SUSPECTS, table.rows);
    for (size_t i = 0; i < table.rows; i += 11)
        found += flags[i];
    ck_assert_double_ge(found, 7);
}

TEST_VARIANTS_IF(classes_on_a_line_are_told_apart_among_columns_of_noise, is_calibrated)
{
    const table_t tables[] = {clusters(40, 30, 4, 0, 1), clusters(200, 30, 4, 0, 2)};
    for (const table_t *table = tables; table < tables + 2; table++)
        for (size_t k = 0; k < 3 * table->rows; k++)
            table->x[k] += 8 / sqrt(3) * table->labels[k % table->rows];
    ck_assert_double_gt(accuracy(fit_variant(variant, tables, NULL), tables + 1), 0.95);
}
