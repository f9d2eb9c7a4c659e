/* With noise 1, the covariance is
 *     C = I + a shape(sum_j h_j (u_j - u'_j)^2) + v Z Z'.
 * The coordinates u, each of variance near 1, are the columns, their principal scores and the linear
 * predictions. The cost is gp/ridge.h's, once for each independent output, plus a penalty on the spread of
 * log h. Its slope in a parameter t is the sum of the elements of W * dC/dt, where
 *     W = R - (n - 1) alpha alpha' / Q,
 * R being C^-1 on the contrasts (Rasmussen and Williams 2006, 5.4.1). A few steps of Rprop (Riedmiller and
 * Braun 1993), which needs only the slopes' signs, follow it on the logs of h, a and v.
 *
 * The linear part and the mean stay out of the matrix that is factored, where they would cost every digit of
 * an exact fit. They come back by Woodbury's identity. */
#include "gp/metric.h"

#include "algebra/eigen.h"
#include "kernels/kernels.h"
#include "model/sums.h"

enum {
    PANEL = 24
};

#define FIRST_RATE 0.5
#define FIRST_AMPLITUDE 10

typedef struct {
    fsel_shape_t shape;
    size_t rows, cols, outputs, coordinates, ld;
    double spread, independent; /* the second counts the outputs */
    bool weighted;
    double *table;         /* Z, sqrt_weight and y, for weights whose mean is 1 */
    double *z;             /* without the weights */
    double *basis;         /* cols x coordinates */
    double *logs, *slopes; /* h, a and v */

    fsel_cholesky_t metric, factor, small; /* of the distance; of I + a shape; of Woodbury's matrix */
    double *places, *anchors, *steepness, *upper, *small_upper;
    double *whitened;      /* `table` times the factor's inverse; then y becomes its residuals */
    double *solved;        /* the slopes and the mean, per output */
    double misfit, linear; /* Q, and the part of it that the slopes' prior gives */
    double *low_rank, *panel, *pulled, *sums, *scatter;
} tuning_t;

static double *root_of(const tuning_t *t)
{
    return t->table + t->cols * t->ld;
}

static bool make_room(fsel_pool_t *pool, tuning_t *t)
{
    const size_t rows = t->rows, cols = t->cols, width = cols + 1 + t->outputs,
                 ld = t->ld = fsel_padded(rows) | 8;
    const size_t most = 2 * cols + t->outputs;
    t->metric = fsel_cholesky_make(cols, pool);
    t->factor = fsel_cholesky_make(rows, pool);
    t->small = fsel_cholesky_make(cols + 1, pool);
    t->upper = fsel_pool_doubles(pool, ld, rows);
    t->small_upper = fsel_pool_doubles(pool, t->small.ld, cols + 1);
    t->steepness = fsel_pool_doubles(pool, ld, rows);
    t->basis = fsel_pool_zeros(pool, cols * most, sizeof(double));
    t->logs = fsel_pool_doubles(pool, most + 2, 2);
    t->solved = fsel_pool_doubles(pool, cols + 1, t->outputs);
    t->scatter = fsel_pool_doubles(pool, cols, 2 * cols + 1);
    t->table = fsel_pool_doubles(pool, ld, 3 * (width + cols) + 2 + fsel_max(PANEL, cols + 1));
    if (pool->failed)
        return false;
    t->slopes = t->logs + most + 2;
    t->whitened = t->table + width * ld;
    t->low_rank = t->whitened + width * ld;
    t->z = t->low_rank + width * ld;
    t->places = t->z + cols * ld;
    t->pulled = t->places + cols * ld;
    t->anchors = t->pulled + cols * ld;
    t->sums = t->anchors + ld;
    t->panel = t->sums + ld;
    return true;
}

static void copy_rows(const fsel_gp_data_t *data, size_t first_output, const size_t *rows, tuning_t *t)
{
    const fsel_centred_t *centred = &data->centred;
    const double factor = sqrt((double)centred->fitted / centred->total);
    for (size_t j = 0; j <= t->cols + t->outputs; j++) {
        const double *from = j < t->cols    ? fsel_centred_column(centred, j)
                             : j == t->cols ? centred->sqrt_weight
                                            : fsel_gp_response(data, first_output + j - t->cols - 1);
        for (size_t i = 0; i < t->rows; i++)
            t->table[i + j * t->ld] = factor * from[rows[i]];
        for (size_t i = 0; j < t->cols && i < t->rows; i++)
            t->z[i + j * t->ld] = from[rows[i]] / centred->sqrt_weight[rows[i]];
    }
}

/* The principal scores are shrunk as the ridge shrinks them. `share` is its penalty per unit of weight. */
static void choose_coordinates(const fsel_gp_t *linear, double share, tuning_t *t)
{
    const size_t cols = t->cols;
    double *gram = t->scatter, *copy = gram + cols * cols, *values = copy + cols * cols,
           *next = t->basis + cols * cols;
    fsel_atb(cols, cols, t->rows, t->table, t->ld, t->table, t->ld, gram, cols, FSEL_SET);
    fsel_scale(cols * cols, 1 / (double)t->rows, gram, gram);
    for (size_t j = 0; j < cols; j++)
        t->basis[j * (cols + 1)] = sqrt((double)cols);
    if (fsel_eigen(cols, memcpy(copy, gram, cols * cols * sizeof *gram), values, next))
        for (size_t j = 0; j < cols; j++, next += cols)
            fsel_scale(cols, 1 / sqrt(values[j] + share), next, next);
    for (size_t r = 0; r < t->outputs; r++, next += cols) {
        const double *slopes = linear->slopes + r * cols;
        fsel_ab(cols, 1, cols, gram, cols, slopes, cols, values, cols, FSEL_SET);
        fsel_scale(cols, 1 / sqrt(fabs(fsel_dot(cols, values, slopes)) + 1e-12), slopes, next);
    }
    t->coordinates = (size_t)(next - t->basis) / cols;
}

/* Axes along which the plain distance is that of the weighted coordinates. */
static fsel_status_t factor_metric(const fsel_run_t *run, tuning_t *t)
{
    fsel_cholesky_t *metric = &t->metric;
    const size_t cols = t->cols;
    memset(metric->lower, 0, metric->ld * cols * sizeof(double));
    for (size_t m = 0; m < t->coordinates; m++) {
        const double *direction = t->basis + m * cols;
        fsel_scale(cols, exp(t->logs[m]), direction, t->scatter);
        fsel_abt(cols, cols, 1, direction, cols, t->scatter, cols, metric->lower, metric->ld, FSEL_ADD);
    }
    FSEL_TRY(fsel_cholesky_factor(run, metric, cols, 1e-12, FSEL_LEAST_PIVOT));
    for (size_t j = 0; j < cols; j++)
        memset(metric->lower + j * metric->ld, 0, j * sizeof(double));
    return FSEL_OK;
}

/* The lower half of a shape(i, j), less each row's own with the centre. That makes a multiquadric positive,
 * and the flat mean absorbs it. */
static void fill_kernel(tuning_t *t)
{
    const size_t rows = t->rows, ld = t->ld;
    const double amplitude = exp(t->logs[t->coordinates]), *root = root_of(t);
    double at_zero = 0, *restrict anchors = t->anchors;
    fsel_ab(rows, t->cols, t->cols, t->z, ld, t->metric.lower, t->metric.ld, t->places, ld, FSEL_SET);
    fsel_gp_distances(rows, 1, t->cols, t->places, ld, &at_zero, 0, anchors, ld, t->sums);
    fsel_gp_shape(t->shape, 1, rows, anchors);
    fsel_gp_shape(t->shape, 1, 1, &at_zero);
    for (size_t first = 0; first < rows; first += PANEL)
        fsel_gp_distances(rows - first, fsel_min(PANEL, rows - first), t->cols, t->places + first, ld,
                          t->places + first, ld, t->steepness + first * (ld + 1), ld, t->sums);
    for (size_t j = 0; j < rows; j++) {
        double *restrict column = t->factor.lower + j * (ld + 1), *distances = t->steepness + j * (ld + 1);
        const double shift = at_zero - anchors[j], factor = amplitude * root[j];
        fsel_gp_shape_slopes(t->shape, 1, rows - j, distances, column);
        for (size_t i = 0; i < rows - j; i++)
            column[i] = (column[i] - anchors[j + i] + shift) * (factor * root[j + i]);
    }
}

static double log_determinant(const fsel_cholesky_t *factor)
{
    double sum = 0;
    for (size_t j = 0; j < factor->order; j++)
        sum += log(factor->lower[j * (factor->ld + 1)]);
    return 2 * sum;
}

static double mean_log_weight(const tuning_t *t)
{
    double sum = 0;
    for (size_t m = 0; m < t->coordinates; m++)
        sum += t->logs[m];
    return sum / (double)t->coordinates;
}

/* The slopes and the mean, by least squares on the whitened table. */
static fsel_status_t solve_linear_part(const fsel_run_t *run, tuning_t *t)
{
    const size_t rows = t->rows, ld = t->ld, terms = t->cols + 1;
    const double precision = exp(-t->logs[t->coordinates + 1]);
    double *residuals = t->whitened + terms * ld;
    fsel_atb(terms, terms, rows, t->whitened, ld, t->whitened, ld, t->small.lower, t->small.ld, FSEL_SET);
    fsel_atb(terms, t->outputs, rows, t->whitened, ld, residuals, ld, t->solved, terms, FSEL_SET);
    for (size_t j = 0; j < t->cols; j++)
        t->small.lower[j * (t->small.ld + 1)] += precision;
    FSEL_TRY(fsel_cholesky_factor(run, &t->small, terms, 1e-200, FSEL_LEAST_PIVOT));
    fsel_cholesky_solve(&t->small, t->outputs, t->solved, terms);
    fsel_ab(rows, t->outputs, terms, t->whitened, ld, t->solved, terms, residuals, ld, FSEL_SUBTRACT);
    t->linear = 0;
    t->misfit = 1e-200;
    for (size_t r = 0; r < t->outputs; r++) {
        t->linear += precision * fsel_dot(t->cols, t->solved + r * terms, t->solved + r * terms);
        t->misfit += fsel_dot(rows, residuals + r * ld, residuals + r * ld);
    }
    t->misfit += t->linear;
    return FSEL_OK;
}

static fsel_status_t evaluate(const fsel_run_t *run, tuning_t *t, double *cost)
{
    const size_t rows = t->rows, ld = t->ld;
    FSEL_TRY(factor_metric(run, t));
    fill_kernel(t);
    FSEL_TRY(fsel_cholesky_factor(run, &t->factor, rows, 1, FSEL_LEAST_PIVOT));
    FSEL_TRY(fsel_cholesky_invert(run, &t->factor, t->upper));
    fsel_upper_atb(rows, t->cols + 1 + t->outputs, t->upper, ld, t->table, ld, t->whitened, ld);
    FSEL_TRY(solve_linear_part(run, t));
    const double volume = log_determinant(&t->factor) + log_determinant(&t->small) +
                          (double)t->cols * t->logs[t->coordinates + 1];
    const double mean = mean_log_weight(t);
    *cost = t->independent * ((double)(rows - 1) * log(t->misfit) + volume);
    for (size_t m = 0; m < t->coordinates; m++)
        *cost += (t->logs[m] - mean) * (t->logs[m] - mean) / (t->spread * t->spread);
    return FSEL_OK;
}

/* W = U U' - E E', where E holds the linear part's directions, and alpha. */
static fsel_status_t make_low_rank(const fsel_run_t *run, tuning_t *t)
{
    const size_t rows = t->rows, ld = t->ld, terms = t->cols + 1;
    FSEL_TRY(fsel_cholesky_invert(run, &t->small, t->small_upper));
    fsel_ab(rows, terms, terms, t->whitened, ld, t->small_upper, t->small.ld, t->panel, ld, FSEL_SET);
    for (size_t j = 0; j < terms + t->outputs; j++)
        fsel_scale(rows, j < terms ? 1 : sqrt((double)(rows - 1) / t->misfit),
                   (j < terms ? t->panel : t->whitened) + j * ld, t->whitened + j * ld);
    for (size_t top = 0; top < rows; top += 32)
        fsel_ab(fsel_min(32, rows - top), terms + t->outputs, rows - top, t->upper + top * (ld + 1), ld,
                t->whitened + top, ld, t->low_rank + top, ld, FSEL_SET);
    return FSEL_OK;
}

/* With H = W * the shape's slope, for some columns below the diagonal: adds H's row and column sums to
 * `sums`, and H Z to `pulled`. @return Their part of W's trace. */
static double add_panel(const tuning_t *t, size_t first)
{
    const size_t ld = t->ld, rows = t->rows - first, width = fsel_min(PANEL, rows);
    const double *root = root_of(t) + first, *beside = t->upper + first, *low_rank = t->low_rank + first;
    double trace = 0;
    for (size_t top = 0; top < rows; top += 32)
        fsel_abt(fsel_min(32, rows - top), width, rows - top, t->upper + (first + top) * (ld + 1), ld,
                 beside + (first + top) * ld, ld, t->panel + top, ld, FSEL_SET);
    fsel_abt(rows, width, t->cols + 1 + t->outputs, low_rank, ld, low_rank, ld, t->panel, ld, FSEL_SUBTRACT);
    for (size_t j = 0; j < width; j++) {
        double *column = t->panel + j * ld, *below = column + j + 1;
        const size_t count = rows - j - 1;
        trace += column[j];
        memset(column, 0, (j + 1) * sizeof *column);
        fsel_multiply(count, t->steepness + (first + j) * (ld + 1) + 1, below, below);
        if (t->weighted) {
            fsel_multiply(count, root + j + 1, below, below);
            fsel_scale(count, root[j], below, below);
        }
        fsel_axpy(count, 1, below, t->sums + first + j + 1);
        t->sums[first + j] += fsel_sum(count, below);
    }
    fsel_ab(rows, t->cols, width, t->panel, ld, t->z + first, ld, t->pulled + first, ld, FSEL_SUBTRACT);
    return trace;
}

/* The slope in h_j is a b_j'S b_j, for its direction b_j and S = the sum of H_il (z_i - z_l)(z_i - z_l)'. */
static fsel_status_t differentiate(const fsel_run_t *run, tuning_t *t)
{
    const size_t rows = t->rows, cols = t->cols, ld = t->ld, coordinates = t->coordinates;
    double trace = 0, shrunk = 0, *product = t->scatter + cols * cols;
    FSEL_TRY(make_low_rank(run, t));
    memset(t->pulled, 0, cols * ld * sizeof(double));
    memset(t->sums, 0, ld * sizeof(double));
    for (size_t first = 0; first < rows; first += PANEL)
        trace += add_panel(t, first);
    for (size_t j = 0; j < cols; j++) {
        for (size_t i = 0; i < rows; i++)
            t->pulled[i + j * ld] = 2 * t->pulled[i + j * ld] + t->sums[i] * t->z[i + j * ld];
        for (size_t k = j; k <= cols; k++)
            shrunk += t->small_upper[j + k * t->small.ld] * t->small_upper[j + k * t->small.ld];
    }
    fsel_atb(cols, cols, rows, t->z, ld, t->pulled, ld, t->scatter, cols, FSEL_SET);
    const double mean = mean_log_weight(t);
    for (size_t m = 0; m < coordinates; m++) {
        const double *direction = t->basis + m * cols;
        fsel_ab(cols, 1, cols, t->scatter, cols, direction, cols, product, cols, FSEL_SET);
        t->slopes[m] =
            2 * t->independent * exp(t->logs[m] + t->logs[coordinates]) * fsel_dot(cols, direction, product) +
            2 * (t->logs[m] - mean) / (t->spread * t->spread);
    }
    t->slopes[coordinates + 1] =
        (double)cols - shrunk * exp(-t->logs[coordinates + 1]) - (double)(rows - 1) * t->linear / t->misfit;
    /* Scaling a, v and the noise together changes nothing. */
    t->slopes[coordinates] = -t->slopes[coordinates + 1] - trace;
    return FSEL_OK;
}

/* A step grows while its slope keeps its sign. When that flips, it is halved, and the parameter rests for a
 * turn. */
static void take_steps(const tuning_t *t, double *steps, double *last_signs)
{
    for (size_t m = 0; m < t->coordinates + 2; m++) {
        const double sign = (t->slopes[m] > 1e-6) - (t->slopes[m] < -1e-6), agreement = sign * last_signs[m];
        steps[m] = fmin(steps[m] * (agreement > 0 ? 1.3 : agreement < 0 ? 0.5 : 1), 1.5);
        last_signs[m] = agreement < 0 ? 0 : sign;
        t->logs[m] -= last_signs[m] * steps[m];
    }
}

static void keep(const tuning_t *t, double mean_weight, fsel_gp_metric_t *metric)
{
    const double amplitude = exp(t->logs[t->coordinates]);
    metric->kernel = (fsel_gp_kernel_t){t->shape, 1, exp(t->logs[t->coordinates + 1]) / amplitude};
    metric->noise = mean_weight / amplitude;
    for (size_t j = 0; j < t->cols; j++)
        memcpy(metric->axes + j * t->cols, t->metric.lower + j * t->metric.ld, t->cols * sizeof(double));
}

fsel_status_t fsel_gp_metric(const fsel_run_t *run, const fsel_gp_data_t *data, const fsel_gp_t *linear,
                             double penalty, const fsel_gp_tuning_t *plan, fsel_gp_metric_t *metric)
{
    const fsel_centred_t *centred = &data->centred;
    const size_t outputs = linear->outputs.count;
    const double mean_weight = centred->total / (double)centred->fitted;
    tuning_t t = {plan->shape,
                  plan->count,
                  centred->cols,
                  outputs,
                  .spread = plan->spread,
                  .independent = (double)(outputs - (centred->class_of != NULL)),
                  .weighted = centred->fold.table.weights};
    metric->axes = fsel_pool_doubles(run->pool, t.cols, t.cols);
    double *steps = fsel_pool_zeros(run->pool, 2 * t.cols + outputs + 2, 2 * sizeof *steps), least = HUGE_VAL,
           cost;
    if (!make_room(run->pool, &t))
        return fsel_no_memory(run, "a Gaussian process");
    copy_rows(data, linear->outputs.first, plan->rows, &t);
    choose_coordinates(linear, penalty / centred->total, &t);
    for (size_t m = 0; m < t.coordinates + 2; m++) {
        t.logs[m] = log(m < t.coordinates    ? FIRST_RATE / (double)t.coordinates
                        : m == t.coordinates ? FIRST_AMPLITUDE
                                             : mean_weight / penalty);
        steps[m] = 0.5;
    }
    for (size_t turn = 1;; turn++) {
        FSEL_TRY(evaluate(run, &t, &cost));
        if (turn == 1 || cost < least) {
            least = cost;
            keep(&t, mean_weight, metric);
        }
        if (turn == plan->evaluations)
            return FSEL_OK;
        FSEL_TRY(differentiate(run, &t));
        take_steps(&t, steps, steps + t.coordinates + 2);
    }
}
