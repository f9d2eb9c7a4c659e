/* Many rows pass through trees or a linear map together, and must get the bits that each gets alone. */
#include "base/sizes.h"
#include "kernels/tiles/tiles.h"
#include "model/shortcuts.h"
#include "model/tree_batch.h"
#include "support/classes.h"
#include "support/variants.h"

enum {
    ROWS = 2200, /* more than are taken at once, and the last group is not full */
    FAULTY_ROW = 2100
};

/* A forest that is grown on odd numbers cuts at whole ones. The other rows land on those cuts, with 0 and -0.
 */
static table_t curved_table(size_t rows, bool odd, uint64_t seed)
{
    const table_t table = noise_table(rows, 4, 2, seed);
    for (size_t k = 0; k < rows * table.cols; k++)
        table.x[k] = odd ? 2 * floor(2 * table.x[k]) + 1 : round(4 * table.x[k]);
    for (size_t i = 0; i < rows; i++) {
        table.y[i] += table.x[i] * column_of(&table, 1)[i];
        table.y[i + rows] += fabs(column_of(&table, 2)[i]);
    }
    return table;
}

static const fsel_model_t *fit_trees(int kind)
{
    table_t table = curved_table(200, true, 1);
    if (kind == 0)
        return FIT(mtree, &table, OPTIONS(FSEL_FOLDS, 2));
    if (kind == 2)
        label_by_response(&table);
    return FIT(forest, &table, OPTIONS(FSEL_TREES, 30));
}

TEST_EACH(a_row_has_the_same_bits_among_many_as_alone, 3)
{
    const fsel_model_t *model = fit_trees(_i);
    const table_t table = curved_table(ROWS + 3, false, 2);
    fsel_sample_t sample;
    fsel_tree_batch_t batch;
    fsel_sample_open(model, &sample);
    fsel_tree_batch_plan(&sample, table.rows, &batch);
    expect(batch.rows > 0 && batch.rows < table.rows, "%zu rows are taken at once", batch.rows);

    double *together = test_doubles(2 * table.rows), alone[2];
    const fsel_matrix_t x = x_of(&table);
    table.x[FAULTY_ROW] = (double)NAN;
    expect_error(
        _i == 2 ? fsel_model_apply(model, FSEL_OUTPUT_PROBABILITIES, &x, together, 2 * table.rows, &error)
                : fsel_model_predict(model, &x, together, 2 * table.rows, &error),
        FSEL_ERROR_DATA, "x[2100, 0] is NaN");
    for (size_t i = 0; i < table.rows; i++) {
        const fsel_matrix_t row = {table.x + i, 1, table.cols, table.rows};
        const fsel_status_t status =
            _i == 2 ? fsel_model_apply(model, FSEL_OUTPUT_PROBABILITIES, &row, alone, 2, NULL)
                    : fsel_model_predict(model, &row, alone, 2, NULL);
        ck_assert_int_eq(status, i == FAULTY_ROW ? FSEL_ERROR_DATA : FSEL_OK);
        expect_same_bits(((double[]){together[i], together[i + table.rows]}), alone, 2);
    }
}

enum {
    LINEAR_KINDS = 7,
    CHANNELS = 77, /* two full calls of the kernel, one more term for each chain, and a rest */
    FIRST_FAULT = 37
};

static const fsel_model_t *fit_linear(int kind)
{
    table_t table = spectra_table(60, CHANNELS, 3, 1);
    if (kind == 1)
        label_by_response(&table);
    switch (kind) {
    case 2:
        return FIT(pls, &table, OPTIONS(FSEL_MISSING, FSEL_MISSING_MEAN));
    case 3:
        return FIT(pls, &table, OPTIONS(FSEL_SCATTER, FSEL_SCATTER_MSC, FSEL_MISSING, FSEL_MISSING_MEAN));
    case 4:
        return FIT(pls, &table,
                   OPTIONS(FSEL_SCATTER, FSEL_SCATTER_SNV, FSEL_SMOOTH_WINDOW, 9, FSEL_DERIVATIVE, 1));
    case 5:
        return FIT(pls, &table, OPTIONS(FSEL_MAX_FEATURES, 11, FSEL_SMOOTH_WINDOW, 5, FSEL_DERIVATIVE, 2));
    case 6:
        return FIT(pls, &table, OPTIONS(FSEL_MAX_FEATURES, 5));
    default:
        return FIT(pls, &table, NULL);
    }
}

/* It has rows that are infinite, missing, flat, straight and huge, and some with one such value. */
static table_t awkward_spectra(size_t rows)
{
    const table_t table = spectra_table(rows, CHANNELS, 1, 2);
    for (size_t j = 0; j < CHANNELS; j++) {
        const double row[] = {INFINITY, NAN, 3, 0.1 * (double)j, j % 2 ? 1.7e308 : -1.7e308};
        memcpy(column_of(&table, j) + FIRST_FAULT, row, sizeof row);
        column_of(&table, j)[50 + j] = j % 2 ? (double)NAN : -(double)INFINITY;
    }
    return table;
}

static fsel_status_t compute_outputs(const fsel_model_t *model, bool probabilities, const fsel_matrix_t *x,
                                     double *out, fsel_error_t *error)
{
    return probabilities ? fsel_model_apply(model, FSEL_OUTPUT_PROBABILITIES, x, out, 3 * x->rows, error)
                         : fsel_model_predict(model, x, out, 3 * x->rows, error);
}

/* The last turn asks the classifier for its probabilities. */
TEST_EACH(a_linear_model_gives_a_row_the_same_bits_and_faults_among_many_as_alone, LINEAR_KINDS + 1)
{
    const bool probabilities = _i == LINEAR_KINDS;
    const fsel_model_t *model = fit_linear(probabilities ? 1 : _i);
    const table_t table = awkward_spectra(_i ? 139 : 2803);
    const fsel_matrix_t x = x_of(&table);
    fsel_sample_t sample;
    fsel_sample_open(model, &sample);
    ck_assert(fsel_linear_batch_plan(&sample, table.rows).rows && !fsel_linear_batch_plan(&sample, 1).rows);

    double *together = test_doubles(3 * table.rows);
    expect_error(compute_outputs(model, probabilities, &x, together, &error), FSEL_ERROR_DATA, "x[37, ");
    for (size_t i = 0; i < table.rows; i++) {
        double alone[3] = {0};
        const fsel_status_t status = compute_outputs(
            model, probabilities, &(fsel_matrix_t){table.x + i, 1, CHANNELS, table.rows}, alone, NULL);
        ck_assert_int_eq(status != FSEL_OK, isnan(together[i]) != 0);
        expect_same_bits(((double[]){together[i], together[i + table.rows], together[i + 2 * table.rows]}),
                         alone, 3);
    }
}

static void expect_steps_of_row(const fsel_steps_t *steps, const table_t *table, size_t row,
                                const double *features, double fault)
{
    double raw[CHANNELS], spare[CHANNELS];
    bool filled = false;
    for (size_t j = 0; j < steps->reads; j++)
        raw[j] = column_of(table, fsel_word(steps->columns, j))[row];
    const double *expected =
        fsel_steps_fill(steps, raw, &filled) == steps->reads ? fsel_steps_apply(steps, raw, spare) : NULL;
    expect((expected == NULL) == (isnan(fault) != 0), "row %zu is refused by only one of them", row);
    for (size_t j = 0; expected && j < steps->used; j++)
        expect_same_bits(features + j * FSEL_TILE_ROWS, expected + j, 1);
}

TEST_EACH(every_table_of_tile_kernels_has_the_bits_of_the_plain_steps, 3)
{
    const table_t table = awkward_spectra(139);
    const fsel_matrix_t x = x_of(&table);
    double *features = test_doubles((size_t)FSEL_TILE_ROWS * CHANNELS),
           *raw = test_doubles((size_t)FSEL_TILE_ROWS * (CHANNELS + 1));
    fsel_sample_t sample;
    fsel_sample_open(fit_linear(3 + _i), &sample);
    double *columns[CHANNELS];
    for (size_t j = 0; j < CHANNELS; j++)
        columns[j] = features + j * FSEL_TILE_ROWS;
    const fsel_tile_kernels_t *kernels;
    for (size_t level = 0; (kernels = fsel_tile_kernels_at(level)); level++) {
        for (size_t first = 0; first < table.rows; first += FSEL_TILE_ROWS) {
            fsel_tile_t tile = {
                .steps = &sample.steps, .rows = fsel_min(FSEL_TILE_ROWS, table.rows - first), .raw = raw};
            kernels->load(&x, first, &tile);
            for (size_t j = 0; j < sample.steps.used; j += 7)
                kernels->filter(&tile, j, fsel_min(7, sample.steps.used - j), columns + j);
            for (size_t i = 0; i < tile.rows; i++)
                expect_steps_of_row(&sample.steps, &table, first + i, features + i, tile.faults[i]);
        }
    }
}

TEST(every_table_of_tile_kernels_sums_terms_in_the_plain_order)
{
    const table_t table = noise_table(FSEL_TILE_FEATURES, 21, 2, 3); /* transposed: a column of it is a row */
    const size_t rows = table.cols, ld = table.rows;
    const double *columns[FSEL_TILE_FEATURES], *centre = table.y, *slopes = table.y + ld;
    double *x = test_doubles(rows * ld), centred[FSEL_TILE_FEATURES];
    for (size_t k = 0; k < rows * ld; k++)
        x[k] = column_of(&table, k % rows)[k / rows];
    for (size_t j = 0; j < ld; j++)
        columns[j] = x + j * rows;
    const fsel_tile_kernels_t *kernels;
    for (size_t level = 0; (kernels = fsel_tile_kernels_at(level)); level++) {
        for (size_t count = 1; count <= FSEL_TILE_FEATURES; count++) {
            double *sums = test_doubles(rows * (FSEL_CHAINS + 1));
            kernels->add_terms(
                &(fsel_terms_t){rows, count, columns, fsel_reals_of(centre), fsel_reals_of(slopes), sums});
            for (size_t i = 0; i < rows; i++) {
                for (size_t j = 0; j < count; j++)
                    centred[j] = columns[j][i] - centre[j];
                const double both[] = {fsel_join_chains(sums + i, rows, sums[i + FSEL_CHAINS * rows]),
                                       fsel_sum_of_products(count, centred, fsel_reals_of(slopes))};
                expect_same_bits(both, both + 1, 1);
            }
        }
    }
}

TEST_EACH(every_table_of_tile_kernels_has_the_shapes_and_their_slopes, 2)
{
    enum {
        COUNT = 21
    };
    const fsel_tile_kernels_t *kernels;
    for (size_t level = 0; (kernels = fsel_tile_kernels_at(level)); level++) {
        double distances[COUNT], values[COUNT];
        for (size_t i = 0; i < COUNT; i++) /* so that 1 + 2 d is the square of i + 1 */
            distances[i] = (double)(i * (i + 2)) / 2;
        kernels->shape((fsel_shape_t)_i, 2, COUNT, distances, values, distances);
        for (size_t i = 0; i < COUNT; i++) {
            const double root = (double)i + 1;
            expect_close(values + i, (double[]){_i ? pow(root, -4) : -root}, 1, 1e-15);
            expect_close(distances + i, (double[]){_i ? -4 * pow(root, -6) : -1 / root}, 1, 1e-15);
        }
    }
}
