#include "task/prepare.h"

#include "kernels/kernels.h"
#include "kernels/tiles/tiles.h"
#include "task/windows.h"

#include <math.h>

enum {
    TYPICAL_ROWS = 8
};
/* A mean spectrum below this share of a row's range is what rounding left of centred columns. */
#define FAINTEST_REFERENCE 1e-5

static fsel_status_t check_options(const fsel_task_t *task, fsel_error_t *error)
{
    const size_t window = fsel_option_count(task->options, FSEL_SMOOTH_WINDOW, 0);
    const size_t degree = fsel_option_count(task->options, FSEL_SMOOTH_DEGREE, 0);
    const size_t derivative = fsel_option_count(task->options, FSEL_DERIVATIVE, 0);
    if (fsel_option(task->options, FSEL_SCATTER) != FSEL_SCATTER_NONE && task->spectrum.count < 2)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "FSEL_SCATTER needs spectra, and x has %s column%s",
                         task->spectrum.count ? "one" : "no", task->spectrum.axis ? " on the axis" : "");
    if (!window && derivative)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "FSEL_DERIVATIVE needs an FSEL_SMOOTH_WINDOW");
    if (!window)
        return fsel_options_unset(task->options, (const fsel_option_t[]){FSEL_SMOOTH_DEGREE, 0},
                                  "without an FSEL_SMOOTH_WINDOW", error);
    const size_t longest = fsel_longest_segment(&task->spectrum);
    if (window % 2 == 0 || window > longest)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         "FSEL_SMOOTH_WINDOW is %zu; it must be odd, and at most the %zu columns %s", window,
                         longest, longest == task->cols ? "of x" : "that the axis has without a gap");
    if (degree >= window || degree < derivative)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         "FSEL_SMOOTH_DEGREE is %zu; it must be below FSEL_SMOOTH_WINDOW (%zu) and at least "
                         "FSEL_DERIVATIVE (%zu)",
                         degree, window, derivative);
    return FSEL_OK;
}

/* Over the rows that have a weight and a value; 0 if none has. `scratch` holds two values per row. */
static double mean_with_gaps(size_t rows, const double *column, const double *weights,
                             double *restrict scratch)
{
    size_t first = 0;
    while (first < rows && (isnan(column[first]) || weights[first] == 0))
        first++;
    if (first == rows)
        return 0;
    const double origin = column[first]; /* so that a constant column gets its own value back */
    double *offsets = scratch, *present = scratch + rows;
    for (size_t i = 0; i < rows; i++) {
        offsets[i] = (isnan(column[i]) ? origin : column[i]) - origin;
        present[i] = isnan(column[i]) ? 0 : 1;
    }
    return origin + fsel_dot(rows, weights, offsets) / fsel_dot(rows, weights, present);
}

/* Half the least positive value, over the rows that have a weight; if none is positive, the least value. */
static double floor_of(size_t rows, const double *column, const double *weights)
{
    double least_positive = HUGE_VAL, least = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(column[i]) || weights[i] == 0)
            continue;
        least_positive = column[i] > 0 && column[i] < least_positive ? column[i] : least_positive;
        least = column[i] < least ? column[i] : least;
    }
    return isinf(least_positive) ? least : least_positive / 2;
}

static double mean_when_filled(size_t rows, const double *column, const double *weights, double total,
                               double fill)
{
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += weights[i] * (isnan(column[i]) ? fill : column[i]);
    return sum / total;
}

/* Learns the fill, if there is one, and the mean of each filled column. */
static fsel_status_t learn_columns(const fsel_run_t *run, const fsel_task_t *task, const fsel_folds_t *folds,
                                   size_t fold, fsel_pool_t *pool, fsel_steps_t *steps, double *means)
{
    const double missing = fsel_option(task->options, FSEL_MISSING);
    const bool floors = missing == FSEL_MISSING_FLOOR;
    double *weights = fsel_pool_doubles(pool, task->rows, 3), total = 0;
    double *fill = floors ? fsel_pool_doubles(pool, task->cols, 1) : means;
    if (!weights || !means || !fill)
        return fsel_no_memory(run, "the column means");
    for (size_t i = 0; i < task->rows; i++) {
        weights[i] = fsel_fold_trains(folds, fold, i) ? fsel_weight(&task->table, i) : 0;
        total += weights[i];
    }
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, fsel_raw_column(steps, j));
        means[j] = fsel_dot(task->rows, weights, column) / total;
        if (floors)
            fill[j] = floor_of(task->rows, column, weights);
        if (isnan(means[j]))
            means[j] = floors ? mean_when_filled(task->rows, column, weights, total, fill[j])
                              : mean_with_gaps(task->rows, column, weights, weights + task->rows);
        FSEL_TRY(fsel_run_pace(run, j, task->rows));
    }
    steps->fill = fsel_reals_of(missing == FSEL_MISSING_REFUSE ? NULL : fill);
    return FSEL_OK;
}

static double range_of_first_row(const fsel_matrix_t *x, const fsel_steps_t *steps)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t j = 0; j < steps->spectral; j++) {
        low = fmin(low, *fsel_column(x, fsel_raw_column(steps, j)));
        high = fmax(high, *fsel_column(x, fsel_raw_column(steps, j)));
    }
    return high - low;
}

static fsel_status_t learn_reference(const fsel_run_t *run, const fsel_task_t *task, const double *means,
                                     fsel_pool_t *pool, fsel_steps_t *steps)
{
    const size_t cols = steps->spectral;
    double *reference = fsel_pool_doubles(pool, cols, 1);
    double *ones = fsel_pool_doubles(pool, cols, 1);
    if (!reference || !ones)
        return fsel_no_memory(run, "the mean spectrum");
    for (size_t j = 0; j < cols; j++)
        ones[j] = 1;
    const fsel_moments_t moments = fsel_kernels()->centre(cols, cols, means, ones, (double)cols, reference);
    if (fsel_is_constant(moments.mean, moments.squares, (double)cols) ||
        sqrt(moments.squares / (double)cols) < FAINTEST_REFERENCE * range_of_first_row(&task->data.x, steps))
        return fsel_fail(
            run->error, FSEL_ERROR_DATA,
            "the mean spectrum is flat, as after centring, so FSEL_SCATTER_MSC has no reference");
    fsel_scale(cols, 1 / moments.squares, reference, reference);
    steps->reference = fsel_reals_of(reference);
    steps->reference_mean = moments.mean;
    return FSEL_OK;
}

static fsel_savgol_filter_t filter_of(const fsel_options_t *options)
{
    const size_t window = fsel_option_count(options, FSEL_SMOOTH_WINDOW, 0);
    if (!window)
        return (fsel_savgol_filter_t){1, 0, 0};
    return (fsel_savgol_filter_t){window, fsel_option_count(options, FSEL_SMOOTH_DEGREE, 0),
                                  fsel_option_count(options, FSEL_DERIVATIVE, 0)};
}

fsel_status_t fsel_learn_steps(const fsel_run_t *run, const fsel_task_t *task, const fsel_folds_t *folds,
                               size_t fold, fsel_pool_t *pool, fsel_steps_t *steps)
{
    const double scatter = fsel_option(task->options, FSEL_SCATTER);
    const bool fills = fsel_option(task->options, FSEL_MISSING) != FSEL_MISSING_REFUSE;
    const fsel_savgol_filter_t filter = filter_of(task->options);
    *steps = (fsel_steps_t){.cols = task->cols, .used = task->cols, .reads = task->cols};
    steps->scatter = scatter == FSEL_SCATTER_SNV   ? FSEL_STEP_SNV
                     : scatter == FSEL_SCATTER_MSC ? FSEL_STEP_MSC
                                                   : FSEL_STEP_NO_SCATTER;
    if ((steps->scatter || filter.window > 1) && !fsel_plan_windows(&task->spectrum, filter, pool, steps))
        return fsel_no_memory(run, "the filter");
    if (!fills && steps->scatter != FSEL_STEP_MSC)
        return FSEL_OK;
    double *means = fsel_pool_doubles(pool, task->cols, 1);
    FSEL_TRY(learn_columns(run, task, folds, fold, pool, steps, means));
    return steps->scatter == FSEL_STEP_MSC ? learn_reference(run, task, means, pool, steps) : FSEL_OK;
}

static fsel_status_t apply_to_tiles(const fsel_run_t *run, const fsel_task_t *task, const fsel_steps_t *steps,
                                    double *raw, double *x)
{
    const fsel_tile_kernels_t *kernels = fsel_tile_kernels();
    for (size_t first = 0; first < task->rows; first += FSEL_TILE_ROWS) {
        fsel_tile_t tile = {.steps = steps, .rows = fsel_min(FSEL_TILE_ROWS, task->rows - first), .raw = raw};
        kernels->load(&task->data.x, first, &tile);
        for (size_t j = 0; j < task->cols; j += FSEL_TILE_FEATURES) {
            const size_t count = fsel_min(FSEL_TILE_FEATURES, task->cols - j);
            double *features[FSEL_TILE_FEATURES];
            for (size_t k = 0; k < count; k++)
                features[k] = x + first + fsel_raw_column(steps, j + k) * task->rows;
            kernels->filter(&tile, j, count, features);
        }
        for (size_t i = 0; i < tile.rows; i++)
            if (isnan(tile.faults[i]))
                return fsel_fail(run->error, FSEL_ERROR_DATA,
                                 "row %zu of x is flat, so its scatter cannot be corrected",
                                 fsel_caller_row(task, first + i));
        FSEL_TRY(fsel_run_pace(run, first / FSEL_TILE_ROWS,
                               FSEL_TILE_ROWS * task->cols * (1 + steps->window / 8)));
    }
    return FSEL_OK;
}

/* For steps that have no window. */
static fsel_status_t fill_columns(const fsel_run_t *run, const fsel_task_t *task, const fsel_steps_t *steps,
                                  double *x)
{
    const size_t rows = task->rows;
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j),
                     fill = steps->fill.at ? fsel_real(steps->fill, j) : 0;
        for (size_t i = 0; i < rows; i++)
            x[i + j * rows] = isnan(column[i]) ? fill : column[i];
        FSEL_TRY(fsel_run_pace(run, j, rows));
    }
    return FSEL_OK;
}

static fsel_status_t apply(const fsel_run_t *run, const fsel_task_t *task, const fsel_steps_t *steps,
                           fsel_pool_t *pool, double *room, fsel_matrix_t *prepared)
{
    double *x = room ? room : fsel_pool_doubles(pool, task->rows, task->cols);
    double *raw = fsel_pool_doubles(pool, steps->window ? task->cols + FSEL_TILE_ROWS : 0,
                                    fsel_min(FSEL_TILE_ROWS, task->rows));
    if (!x || !raw)
        return fsel_no_memory(run, "the prepared spectra");
    FSEL_TRY(steps->window ? apply_to_tiles(run, task, steps, raw, x) : fill_columns(run, task, steps, x));
    fsel_pool_drop(pool, raw);
    for (size_t j = 0; task->spectrum.excluded && j < task->cols; j++)
        if (task->spectrum.excluded[j]) /* no method uses a constant column */
            memset(x + j * task->rows, 0, task->rows * sizeof *x);
    *prepared = (fsel_matrix_t){x, task->rows, task->cols, task->rows};
    return FSEL_OK;
}

/* A mixture of a few rows is a plausible sample that is no row of the data. The mean of all would make a poor
 * self-test, since every slope is multiplied by 0 there. */
static fsel_status_t mix_rows(const fsel_run_t *run, const fsel_task_t *task, fsel_pool_t *pool,
                              fsel_steps_t *steps)
{
    const size_t rows = fsel_min(TYPICAL_ROWS, task->rows);
    double shares[TYPICAL_ROWS];
    double *mixed = fsel_pool_doubles(pool, task->cols, 1);
    double *typical = steps->on_axis ? fsel_pool_doubles(pool, task->cols, 1) : mixed;
    if (!mixed || !typical)
        return fsel_no_memory(run, "the typical sample");
    for (size_t i = 0; i < rows; i++)
        shares[i] = (double)(2 * (i + 1)) / (double)(rows * (rows + 1));
    fsel_atb(task->cols, 1, rows, task->data.x.values, task->data.x.ld, shares, rows, mixed, task->cols,
             FSEL_SET);
    for (size_t j = 0; steps->on_axis && j < task->cols; j++)
        typical[j] = mixed[fsel_raw_column(steps, j)];
    for (size_t j = 0; task->has_missing && j < task->cols; j++)
        if (isnan(typical[j]))
            typical[j] = fsel_real(steps->fill, j);
    steps->typical = fsel_reals_of(typical);
    return FSEL_OK;
}

fsel_status_t fsel_prepare(const fsel_run_t *run, fsel_pool_t *pool, fsel_task_t *task, fsel_steps_t *steps)
{
    FSEL_TRY(check_options(task, run->error));
    FSEL_TRY(fsel_learn_steps(run, task, NULL, FSEL_ALL_ROWS, pool, steps));
    if (!task->predictions_only)
        FSEL_TRY(mix_rows(run, task, pool, steps));
    task->table.x = task->data.x;
    task->table.prepared_on_all_rows = task->has_missing || steps->scatter == FSEL_STEP_MSC;
    const bool changes = task->has_missing || steps->window || task->spectrum.excluded;
    return changes ? apply(run, task, steps, pool, NULL, &task->table.x) : FSEL_OK;
}

fsel_status_t fsel_prepare_fold(const fsel_run_t *run, const fsel_task_t *task, const fsel_folds_t *folds,
                                size_t fold, fsel_pool_t *pool, double *room, fsel_matrix_t *x)
{
    fsel_steps_t steps;
    FSEL_TRY(fsel_learn_steps(run, task, folds, fold, pool, &steps));
    return apply(run, task, &steps, pool, room, x);
}
