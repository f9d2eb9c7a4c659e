#include "adjust/instruments.h"
#include "support/estimators.h"
#include "support/samples.h"
#include "support/variants.h"
#include "task/savgol.h"

#include <string.h>

enum {
    TRAINING = 60,
    STANDARDS = 12,
    TESTS = 100,
    COLS = 48
};

typedef struct {
    table_t training, master, standards, old, new; /* the last two are the test rows, on each instrument */
} scene_t;

static scene_t scene_of(table_t all)
{
    const table_t other = on_other_instrument(&all);
    return (scene_t){rows_from(&all, 0, TRAINING), rows_from(&all, 0, STANDARDS),
                     rows_from(&other, 0, STANDARDS), rows_from(&all, TRAINING, TESTS),
                     rows_from(&other, TRAINING, TESTS)};
}

static scene_t spectra(size_t responses)
{
    return scene_of(spectra_table(TRAINING + TESTS, COLS, responses, 5));
}

static double error_of(const fsel_model_t *model, const table_t *table)
{
    const double *predicted = predictions(model, table);
    double wrong = 0;
    for (size_t i = 0; table->labels && i < table->rows; i++)
        wrong += (predicted[i] != table->labels[i]) / (double)table->rows;
    return table->labels ? wrong : rms_error(predicted, table->y, table->rows * table->responses);
}

static size_t count_flagged(const fsel_model_t *model, const table_t *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->rows; i++)
        count +=
            (readings_of(model, sample_of(table, i))->flags & (FSEL_FLAG_DISTANCE | FSEL_FLAG_RESIDUAL)) != 0;
    return count;
}

static size_t count_covered(const fsel_model_t *model, const table_t *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->rows; i++) {
        const fsel_reading_t *reading = readings_of(model, sample_of(table, i));
        count += reading->lower <= table->y[i] && table->y[i] <= reading->upper;
    }
    return count;
}

/* Of 100 rows. One draw of 12 standards covers under 85 about one time in ten, so this is the mean of three.
 */
static size_t mean_covered(const fsel_model_t *model, const scene_t *s, bool paired)
{
    size_t covered = 0;
    for (size_t draw = 0; draw < 3; draw++) {
        const table_t master = rows_from(&s->training, draw * STANDARDS, STANDARDS),
                      standards = on_other_instrument(&master);
        covered += count_covered(adjusted(model, &standards, paired ? &master : NULL), &s->new);
    }
    return covered / 3;
}

TEST_VARIANTS(every_model_moves_to_another_instrument)
{
    const scene_t s = scene_of(table_for(variant, spectra_table(TRAINING + TESTS, COLS, 1, 5)));
    const fsel_model_t *model = fit_variant(variant, &s.training, NULL);
    const double at_home = error_of(model, &s.old);
    const bool is_affine = expect_true_equation(model, &s.old);
    const fsel_model_t *unmoved = adjusted(model, &s.master, &s.master);
    expect_same_readings(unmoved, model, &s.old);
    ck_assert_uint_eq(fsel_mtree_rules(unmoved, NULL, 0), 0); /* the base's would not be true of it */
    for (int paired = 1; paired >= variant->classifies; paired--) {
        const fsel_model_t *moved = adjusted(model, &s.standards, paired ? &s.master : NULL);
        ck_assert_double_le(error_of(moved, &s.new),
                            variant->classifies ? at_home + 0.05 : 1.5 * at_home + 0.01);
        ck_assert_uint_le(count_flagged(moved, &s.new), 10);
        ck_assert(variant->classifies || mean_covered(model, &s, paired) >= 85);
        ck_assert(expect_true_equation(moved, &s.new) == is_affine);
    }
}

/* The master reads (1 + gain) x + shift x' + width x'' + offset of what the new instrument does, in each of
 * three segments, so the front can be exact. */
TEST(the_front_recovers_a_gain_a_shift_and_a_bandwidth)
{
    const table_t new = sparse_table(TRAINING, COLS, 0.1, 6), old = copy_table(&new);
    double axis[COLS], slopes[7 * 7], bends[7 * 7];
    fsel_savgol(7, 2, 1, slopes);
    fsel_savgol(7, 2, 2, bends);
    for (size_t j = 0; j < COLS; j++) {
        const size_t k = j % 16, place = k < 3 ? k : k > 12 ? k - 9 : 3;
        const double u = 2 * (double)j / (COLS - 1) - 1;
        axis[j] = (double)(10 * (j - k) + k);
        for (size_t i = 0; i < TRAINING; i++) {
            double *value = column_of(&old, j) + i;
            *value = *value * (1.1 + 0.05 * u) + sin((double)k);
            for (size_t w = 0; w < 7; w++)
                *value += column_of(&new, j - place + w)[i] *
                          ((0.3 - 0.2 * u * u) * slopes[w + 7 * place] + 0.4 * u * bends[w + 7 * place]);
        }
    }
    const table_t standards = rows_from(&new, 0, 5), master = rows_from(&old, 0, 5);
    const fsel_model_t *model = with_axis(FIT(pls, &old, NULL), axis);
    expect_close(predictions(adjusted(model, &standards, &master), &new), predictions(model, &old), TRAINING,
                 1e-7);
}

TEST(columns_that_are_no_spectrum_each_get_their_own_gain_and_offset)
{
    table_t old = sparse_table(TRAINING, 6, 0.1, 7);
    label_by_response(&old);
    const table_t new = copy_table(&old);
    for (size_t j = 0; j < old.cols; j++)
        for (size_t i = 0; i < old.rows; i++)
            column_of(&new, j)[i] = (double)(1 + j) * column_of(&old, j)[i] - (double)(j * j);
    const table_t standards = rows_from(&new, 0, 4), master = rows_from(&old, 0, 4);
    const fsel_model_t *model = FIT(pls, &old, OPTIONS(FSEL_MISSING, FSEL_MISSING_MEAN)),
                       *moved = adjusted(model, &standards, &master);
    column_of(&old, 2)[9] = column_of(&new, 2)[9] = NAN;
    expect_close(applied(moved, FSEL_OUTPUT_PROBABILITIES, &new),
                 applied(model, FSEL_OUTPUT_PROBABILITIES, &old), TRAINING, 1e-9);
}

TEST_EACH(several_responses_and_spectral_steps_are_adjusted, 8)
{
    const scene_t s = spectra(3);
    const double *options =
        _i & 1 ? OPTIONS(FSEL_SMOOTH_WINDOW, 5, FSEL_DERIVATIVE, 1) : OPTIONS(FSEL_SCATTER, FSEL_SCATTER_SNV);
    const fsel_model_t *model = _i & 2 ? FIT(auto, &s.training, options) : FIT(pls, &s.training, options);
    const fsel_model_t *moved = adjusted(model, &s.standards, _i & 4 ? &s.master : NULL);
    ck_assert_double_lt(error_of(moved, &s.new), 1.5 * error_of(model, &s.old) + 0.015);
    ck_assert(expect_true_equation(moved, &s.new) == expect_true_equation(model, &s.old));
}

TEST_EACH(the_units_of_x_and_y_do_not_matter, 4)
{
    const scene_t s = spectra(1), scaled = spectra(1);
    const double unit = _i & 1 ? 0x1p200 : 0x1p-200;
    const table_t tables[] = {scaled.training, scaled.master, scaled.standards, scaled.new};
    for (size_t t = 0; t < LENGTH(tables); t++) {
        for (size_t k = 0; k < tables[t].rows * COLS; k++)
            tables[t].x[k] *= unit;
        for (size_t i = 0; i < tables[t].rows; i++)
            tables[t].y[i] /= unit;
    }
    const fsel_model_t *plain =
        adjusted(FIT(pls, &s.training, NULL), &s.standards, _i & 2 ? &s.master : NULL);
    double *values = predictions(
        adjusted(FIT(pls, &scaled.training, NULL), &scaled.standards, _i & 2 ? &scaled.master : NULL),
        &scaled.new);
    for (size_t i = 0; i < TESTS; i++)
        values[i] *= unit;
    expect_close(values, predictions(plain, &s.new), TESTS, 1e-8);
}

TEST(a_model_with_no_features_gets_a_new_mean)
{
    const table_t t = noise_table(TRAINING, 3, 1, 9), standards = rows_from(&t, 0, STANDARDS);
    double mean = 0;
    memset(t.x, 0, t.rows * t.cols * sizeof *t.x);
    for (size_t i = 0; i < STANDARDS; i++)
        mean += (standards.y[i] += 5) / STANDARDS;
    const fsel_model_t *moved = adjusted(FIT(pls, &t, NULL), &standards, NULL);
    expect_close(predictions(moved, &t), &mean, 1, 1e-12);
    ck_assert_uint_eq(fsel_model_columns(moved, NULL, 0), 0);
}

TEST(many_standards_are_thinned)
{
    table_t old = sparse_table(450, 3, 0.1, 10);
    const table_t new = copy_table(&old);
    label_by_response(&old); /* votes need no processes, which keeps this quick */
    for (size_t i = 0; i < new.rows; i++)
        new.x[i] += 2;
    const fsel_model_t *moved = adjusted(FIT(forest, &old, OPTIONS(FSEL_TREES, 3)), &new, &old);
    ck_assert_ptr_nonnull(strstr(fsel_model_text(moved, FSEL_TEXT_NOTE, 0), "from 400 standards"));
}

TEST(adjusting_again_replaces_the_correction)
{
    const scene_t s = spectra(1);
    const fsel_model_t *model = FIT(pls, &s.training, NULL), *once = adjusted(model, &s.standards, &s.master);
    ck_assert(same_bytes(adjusted(once, &s.master, NULL), adjusted(model, &s.master, NULL)));
    ck_assert_str_eq(fsel_model_text(once, FSEL_TEXT_NOTE, 0),
                     "Then adjusted from 12 standards that were measured on both instruments.");
    const double *axis = even_axis(COLS, 900, 2);
    expect_same_readings(resampled(with_axis(once, axis), axis, COLS), once, &s.new);
    expect_same_readings(adjusted(stripped(model), &s.standards, &s.master), once, &s.new);
}

static table_t with_noise(const table_t *table, uint64_t seed)
{
    const table_t noise = noise_table(table->rows, COLS, 1, seed), noisy = copy_table(table);
    for (size_t k = 0; k < table->rows * COLS; k++)
        noisy.x[k] += 0.03 * noise.x[k];
    return noisy;
}

/* One set of standards gives a width that is a fifth off, so the shares are over several. */
TEST_EACH(a_noisier_instrument_gets_wider_intervals_and_limits_which_still_catch_a_fault, 2)
{
    enum {
        DRAWS = 30
    };
    const scene_t s = spectra(1);
    const fsel_model_t *model = FIT(lasso, &s.training, NULL);
    size_t flagged = 0, covered = 0, caught = 0;
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const table_t master = spectra_table(STANDARDS, COLS, 1, 100 + draw),
                      clean = on_other_instrument(&master);
        const table_t standards = with_noise(&clean, draw), new = with_noise(&s.new, DRAWS + draw);
        const fsel_model_t *moved = adjusted(model, &standards, _i ? &master : NULL);
        ck_assert_double_gt(result_of(moved, FSEL_RESULT_WIDENING, 2)[1], 5);
        flagged += count_flagged(moved, &new);
        covered += count_covered(moved, &new);
        for (size_t i = 0; i < TESTS; i++)
            column_of(&new, 40)[i] += 2;
        caught += count_flagged(moved, &new);
    }
    ck_assert_uint_le(flagged / DRAWS, 5);
    ck_assert_uint_ge(covered / DRAWS, 90);
    ck_assert_uint_le(covered / DRAWS, 98);
    ck_assert_uint_eq(caught / DRAWS, TESTS);
}

TEST_EACH(a_sparse_model_stays_sparse_if_the_standards_have_only_its_columns, 2)
{
    const scene_t s = spectra(1);
    const fsel_model_t *model = FIT(lasso, &s.training, OPTIONS(FSEL_MAX_FEATURES, 4));
    ck_assert_uint_eq(fsel_model_columns(adjusted(model, &s.standards, &s.master), NULL, 0), COLS);
    for (size_t j = 0; j < COLS; j++)
        for (size_t i = 0; !is_selected(model, j) && i < TESTS; i++)
            column_of(&s.new, j)[i] = column_of(&s.standards, j)[i % STANDARDS] = _i ? 0 : (double)NAN;
    const fsel_model_t *moved = adjusted(model, &s.standards, &s.master);
    ck_assert_uint_eq(fsel_model_columns(moved, NULL, 0), fsel_model_columns(model, NULL, 0));
    ck_assert_double_lt(error_of(moved, &s.new), 2 * error_of(model, &s.old));
    ck_assert_uint_le(count_flagged(moved, &s.new), 10);
}

/* A mistyped value, a spike with and without master rows, and another sample in the cell. */
TEST_EACH(a_wrong_standard_is_set_aside, 4)
{
    scene_t s = spectra(1);
    const fsel_model_t *model = FIT(pls, &s.training, NULL);
    const table_t *master = _i < 2 ? NULL : &s.master;
    s.standards.y[5] += _i == 0;
    for (size_t j = 0; j < COLS; j++)
        column_of(&s.standards, j)[5] = _i == 3         ? column_of(&s.new, j)[0]
                                        : _i && j == 30 ? -999
                                                        : column_of(&s.standards, j)[5];
    const fsel_model_t *moved = adjusted(model, &s.standards, master);
    expect_same_bits(result_of(moved, FSEL_RESULT_WRONG_STANDARDS, STANDARDS), ((double[STANDARDS]){[5] = 1}),
                     STANDARDS);
    s.standards.weights = weights_of(STANDARDS, 1);
    s.standards.weights[5] = 0;
    expect_close(predictions(moved, &s.new), predictions(adjusted(model, &s.standards, master), &s.new),
                 TESTS, 1e-12);
}

/* The sample has more of an interferent than any other, and its reference value is right. */
TEST(an_unusual_standard_that_is_sound_stays_in)
{
    size_t dropped = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        const scene_t s = scene_of(spectra_table(TRAINING + TESTS, COLS, 1, seed));
        const fsel_model_t *model = FIT(pls, &s.training, NULL);
        for (size_t j = 0; j < COLS; j++)
            column_of(&s.standards, j)[5] += 2.8 * exp(-pow(((double)j - 20) / 6, 2));
        dropped +=
            result_of(adjusted(model, &s.standards, NULL), FSEL_RESULT_WRONG_STANDARDS, STANDARDS)[5] > 0;
    }
    ck_assert_uint_le(dropped, 1);
}

TEST_EACH(two_swapped_standards_are_set_aside, 2)
{
    const scene_t s = spectra(1);
    size_t order[STANDARDS], low = 0, high = 0;
    for (size_t i = 0; i < STANDARDS; i++) {
        order[i] = i;
        low = s.master.y[i] < s.master.y[low] ? i : low;
        high = s.master.y[i] > s.master.y[high] ? i : high;
    }
    order[order[low] = high] = low;
    table_t swapped = table_rows(&s.standards, order, STANDARDS);
    swapped.y = s.master.y;
    const double *wrong = result_of(adjusted(FIT(pls, &s.training, NULL), &swapped, _i ? &s.master : NULL),
                                    FSEL_RESULT_WRONG_STANDARDS, STANDARDS);
    for (size_t i = 0; i < STANDARDS; i++)
        ck_assert(wrong[i] == (order[i] != i));
}

TEST(replicates_are_one_standard_but_their_scatter_widens_the_interval)
{
    const scene_t s = spectra(1);
    const fsel_model_t *model = FIT(pls, &s.training, NULL);
    size_t rows[2 * STANDARDS];
    for (size_t i = 0; i < LENGTH(rows); i++)
        rows[i] = i / 2;
    table_t twice = table_rows(&s.standards, rows, LENGTH(rows));
    const fsel_model_t *single = adjusted(model, &s.standards, NULL);
    expect_close(predictions(adjusted(model, &twice, NULL), &s.new), predictions(single, &s.new), TESTS,
                 1e-12);
    twice.groups = names_by_turn(twice.rows, 2, STANDARDS, 0, 1);
    for (size_t i = 0; i < twice.rows; i++)
        twice.y[i] += i % 2 ? 0.5 : -0.5;
    const fsel_model_t *scattered = adjusted(model, &twice, NULL);
    expect_close(predictions(scattered, &s.new), predictions(single, &s.new), TESTS, 1e-10);
    const fsel_reading_t *reading = readings_of(scattered, sample_of(&s.new, 0));
    ck_assert_double_eq_tol(reading->upper - reading->value, 2.201 * 0.5,
                            0.005); /* Student's t for 11 degrees */
}

TEST(a_curved_model_is_not_moved_by_new_rows_from_its_own_instrument)
{
    const scene_t s = spectra(1);
    const table_t standards = rows_from(&s.old, 0, 5);
    const fsel_model_t *model = FIT(forest, &s.training, OPTIONS(FSEL_TREES, 20)),
                       *moved = adjusted(model, &standards, NULL);
    const double *sample = sample_of(&s.old, 50);
    const fsel_reading_t *before = readings_of(model, sample), *after = readings_of(moved, sample);
    ck_assert_double_eq_tol(after->distance * result_of(moved, FSEL_RESULT_WIDENING, 2)[0], before->distance,
                            1e-12);
}

TEST(too_few_or_mismatched_standards_are_refused)
{
    scene_t s = spectra(1);
    const fsel_model_t *model = FIT(pls, &s.training, NULL);
    const table_t three = rows_from(&s.standards, 0, 3),
                  copies = table_rows(&s.standards, (size_t[]){0, 1, 0, 1, 1}, 5);
    table_t rolled = table_rows(&s.standards, (size_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0}, STANDARDS);
    expect_error(try_adjust(model, &three, NULL, &error), FSEL_ERROR_DATA, "at least 4 different standards");
    expect_error(try_adjust(model, &copies, &copies, &error), FSEL_ERROR_DATA, "there are 2");
    expect_error(try_adjust(model, &s.standards, &three, &error), FSEL_ERROR_ARGUMENT, "master is 3 x 48");
    expect_error(try_adjust(model, &rolled, &s.master, &error), FSEL_ERROR_DATA,
                 "do not match their master rows");
    rolled.y = s.standards.y;
    expect_error(try_adjust(model, &rolled, NULL, &error), FSEL_ERROR_DATA,
                 "do not match their reference values");
    rolled.responses = 2;
    expect_error(try_adjust(model, &rolled, NULL, &error), FSEL_ERROR_ARGUMENT, "y has 2 columns");
    rolled.y = NULL;
    expect_error(try_adjust(model, &rolled, NULL, &error), FSEL_ERROR_ARGUMENT, "either master rows or");
    rolled.cols--;
    expect_error(try_adjust(model, &rolled, NULL, &error), FSEL_ERROR_ARGUMENT, "resample it first");
}

TEST(values_and_models_that_cannot_be_adjusted_are_refused)
{
    scene_t s = spectra(1);
    const fsel_model_t *model = FIT(pls, &s.training, OPTIONS(FSEL_SCATTER, FSEL_SCATTER_SNV));
    fsel_model_t *made;
    expect_error(fsel_model_adjust(model, NULL, NULL, &made, &error), FSEL_ERROR_ARGUMENT,
                 "standards are NULL");
    for (size_t j = 0; j < COLS; j++)
        column_of(&s.master, j)[4] = 1;
    expect_error(try_adjust(model, &s.standards, &s.master, &error), FSEL_ERROR_DATA,
                 "on the master, row 4 of x is flat");
    column_of(&s.master, 3)[7] = INFINITY;
    expect_error(try_adjust(model, &s.standards, &s.master, &error), FSEL_ERROR_DATA,
                 "master[7, 3] is infinite");
    s.standards.y[2] = NAN;
    expect_error(try_adjust(model, &s.standards, NULL, &error), FSEL_ERROR_DATA, "y[2, 0] is NaN");
    column_of(&s.standards, 9)[1] = NAN;
    const double *axis = even_axis(COLS, 0, 1);
    expect_error(try_adjust(resampled(with_axis(model, axis), even_axis(COLS, 0.5, 1), COLS), &s.standards,
                            NULL, &error),
                 FSEL_ERROR_DATA, "x[1, 9] is NaN");
    label_by_response(&s.training);
    expect_error(try_adjust(FIT(pls, &s.training, NULL), &s.master, NULL, &error), FSEL_ERROR_UNSUPPORTED,
                 "a classifier");
    expect_error(try_adjust(FIT(mifs, &s.training, OPTIONS(FSEL_TREES, 0)), &s.old, &s.old, &error),
                 FSEL_ERROR_UNSUPPORTED, "only selects");
}
