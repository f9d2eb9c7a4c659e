/* The scans of model trees, against plain C. */
#include "kernels/scan/scan.h"

#include "support/inside.h"

/* What a mean and a ridge slope take off the squared errors of the rows on one side of a cut. */
static double side_gain(const fsel_scan_rows_t *node, const float *x, double cut, bool above, double *count)
{
    double mean_x = 0, mean_e = 0, xx = 0, xe = 0;
    *count = 0;
    for (size_t i = 0; i < node->count; i++) {
        const double value = x[(size_t)node->rows[i] * FSEL_SCAN_BLOCK];
        if ((value > cut) != above)
            continue;
        const double step = value - mean_x;
        mean_x += step / ++*count;
        mean_e += ((double)node->errors[i] - mean_e) / *count;
        xx += step * (value - mean_x);
        xe += step * ((double)node->errors[i] - mean_e);
    }
    return *count * mean_e * mean_e + xe * xe / (xx + 1);
}

TEST_EACH(every_scan_equals_a_line_fitted_on_each_side, 20)
{
    const size_t count = _i ? 3 + 7 * (size_t)_i : FSEL_CACHED_ROWS + 5;
    const table_t t = noise_table(3 * count, FSEL_SCAN_BLOCK, 1, (uint64_t)_i);
    uint32_t *rows = test_memory(count, sizeof *rows);
    float *x = test_memory(3 * count * FSEL_SCAN_BLOCK, sizeof *x),
          *errors = test_memory(count, sizeof *errors);
    fsel_scan_rows_t node = {count, rows, errors, 0};
    fsel_scan_cuts_t cuts = {.lanes = FSEL_SCAN_BLOCK - (size_t)_i % 7};
    double gains[FSEL_SCAN_BLOCK], above[FSEL_SCAN_BLOCK], below;
    for (size_t k = 0; k < 3 * count * FSEL_SCAN_BLOCK; k++) /* far from 0, or with two values, or plain */
        x[k] = (float)(k % FSEL_SCAN_BLOCK == 0   ? 1000 + t.x[k]
                       : k % FSEL_SCAN_BLOCK == 1 ? 0.7 * (t.x[k] > 0)
                                                  : t.x[k]);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)(3 * i + i % 2);
        node.error_sum += errors[i] = (float)t.y[i];
    }
    for (size_t lane = 0; lane < FSEL_SCAN_BLOCK; lane++) {
        const double cut = cuts.cuts[lane] = lane == 3   ? 9
                                             : lane == 1 ? 0.1F
                                                         : x[lane + (size_t)rows[lane] * FSEL_SCAN_BLOCK];
        gains[lane] = side_gain(&node, x + lane, cut, false, &below) +
                      side_gain(&node, x + lane, cut, true, &above[lane]);
        gains[lane] = below < 5 || above[lane] < 5 ? (double)FSEL_SCAN_REFUSED : gains[lane];
    }
    for (size_t k = 0; fsel_scan_kernels_at(k); k++) {
        fsel_scan_kernels_at(k)->scan(&node, x, &cuts);
        for (size_t lane = 0; lane < cuts.lanes; lane++)
            expect(cuts.above[lane] == above[lane] &&
                       fabs((double)cuts.gains[lane] - gains[lane]) < 1e-4 * (1 + fabs(gains[lane])),
                   "table %zu, lane %zu", k, lane);
    }
}

TEST_EACH(dealing_keeps_the_order_within_each_side_and_writes_nothing_else, 40)
{
    const size_t count = _i < 35 ? (size_t)_i : 100 * (size_t)(_i - 33), ld = count + 9, cols = 3;
    const double cut = (const double[]){0.5, 0.1, 0.9, -1, 2}[_i % 5];
    fsel_random_t random = {count};
    uint32_t *rows = test_memory(3 * ld, sizeof *rows), *expected_rows = rows + ld,
             *dealt_rows = rows + 2 * ld;
    double *values = test_doubles((cols + 1) * ld), *expected = test_doubles((cols + 1) * ld),
           *dealt = test_doubles((cols + 1) * ld);
    memset(expected_rows, 0, ld * sizeof *rows);
    memset(expected, 0, (cols + 1) * ld * sizeof *expected);
    for (size_t k = 0; k < (cols + 1) * ld; k++)
        values[k] = round(10 * fsel_random_unit(&random)) / 10;
    const double *x = values + 2 * ld;
    size_t place = 0, above = 0;
    for (size_t k = 0; k < 2 * count; k++) {
        const size_t i = k < count ? k : k - count;
        if ((x[i] > cut) != (k >= count))
            continue;
        above += k >= count;
        expected_rows[place] = rows[i] = (uint32_t)(7 * i + 1);
        for (size_t c = 0; c <= cols; c++)
            expected[place + c * ld] = values[i + c * ld];
        place++;
    }
    for (size_t at = 0; fsel_scan_kernels_at(at); at++) {
        memset(dealt_rows, 0, ld * sizeof *rows);
        memset(dealt, 0, (cols + 1) * ld * sizeof *dealt);
        fsel_scan_kernels_at(at)->deal(&(fsel_deal_t){
            count, above, cols, ld, x, cut, {rows, values, values + ld}, {dealt_rows, dealt, dealt + ld}});
        expect(!memcmp(dealt_rows, expected_rows, ld * sizeof *rows), "table %zu misplaces a row", at);
        expect_same_bits(dealt, expected, (cols + 1) * ld);
    }
}
