/* The metrics of regression. */
#include "base/matrix.h"
#include "base/sort.h"
#include "validate/scoring.h"

#include <math.h>
#include <string.h>

/* Weights that were scaled to sum to 1 can be over by their rounding, which would then be SEP's divisor. */
#define SHARES_TOLERANCE 1e-3

/* A sum that is this small a share of its terms is their rounding. */
#define CANCELLED_SHARE 1e-12

/* Below this R squared, a model says next to nothing. */
#define LEAST_USEFUL_R2 0.2

/* A suspect residual is past both: a number of robust standard deviations that a normal one passes once in
 * 16,000 rows, and a number of RMSEs, which keeps the list short where the residuals have long tails. */
#define SUSPECT_SPREADS 4
#define SUSPECT_RMSES 2.5
#define SPREAD_PER_MEDIAN 1.4826

/* Weighted means over one response. y and the residuals are each taken in a unit of their own, a power of
 * two near their largest size, so that no square overflows or underflows. */
typedef struct {
    double y_unit, residual_unit;
    double y_mean, y_variance;
    double bias, absolute, square, residual_variance;
    double covariance; /* of y and the residuals */
} moments_t;

static double unit_of(double largest)
{
    return largest > 0 ? ldexp(1, ilogb(largest)) : 1;
}

static fsel_status_t find_units(const fsel_scoring_t *scoring, size_t response, moments_t *moments)
{
    const double *y = fsel_column(&scoring->data->y, response);
    const double *predicted = scoring->predicted + response * scoring->rows;
    double largest_y = 0, largest_residual = 0;
    for (size_t i = 0; i < scoring->rows; i++) {
        if (fsel_row_weight(scoring->data, i) == 0)
            continue;
        const double value = isfinite(y[i]) ? predicted[i] : y[i];
        if (!isfinite(value))
            return fsel_fail(scoring->error, FSEL_ERROR_DATA, "%s[%zu, %zu] is %s",
                             isfinite(y[i]) ? "predicted" : "y", i, response,
                             isnan(value) ? "NaN" : "infinite");
        const double size = fabs(y[i]), residual = fabs(predicted[i] - y[i]);
        largest_y = size > largest_y ? size : largest_y;
        largest_residual = residual > largest_residual ? residual : largest_residual;
    }
    *moments = (moments_t){.y_unit = unit_of(largest_y), .residual_unit = unit_of(largest_residual)};
    return FSEL_OK;
}

/* West's running update, which gives a constant its own value as its mean, and no variance. */
static void accumulate(const fsel_scoring_t *scoring, size_t response, moments_t *moments)
{
    const double *y = fsel_column(&scoring->data->y, response);
    const double *predicted = scoring->predicted + response * scoring->rows;
    double seen = 0, origin = 0;
    for (size_t i = 0; i < scoring->rows; i++) {
        const double weight = fsel_row_weight(scoring->data, i), share = weight / scoring->total;
        if (weight == 0)
            continue;
        origin = seen > 0 ? origin : y[i] / moments->y_unit;
        const double residual = (predicted[i] - y[i]) / moments->residual_unit;
        const double y_step = y[i] / moments->y_unit - origin - moments->y_mean;
        const double residual_step = residual - moments->bias;
        const double novelty = share * (seen / (seen + weight));
        seen += weight;
        moments->y_mean += weight / seen * y_step;
        moments->bias += weight / seen * residual_step;
        moments->y_variance += novelty * y_step * y_step;
        moments->residual_variance += novelty * residual_step * residual_step;
        moments->covariance += novelty * y_step * residual_step;
        moments->absolute += share * fabs(residual);
        moments->square += share * residual * residual;
    }
    moments->y_mean += origin;
}

static fsel_status_t check_defined(const fsel_scoring_t *scoring, size_t response, const moments_t *moments)
{
    const fsel_metric_t metric = scoring->metric;
    const char *relative = metric == FSEL_METRIC_R2      ? "R2"
                           : metric == FSEL_METRIC_SLOPE ? "the slope"
                           : metric == FSEL_METRIC_RPD   ? "RPD"
                                                         : NULL;
    if (relative && fsel_is_constant(moments->y_mean, moments->y_variance, 1))
        return fsel_fail(scoring->error, FSEL_ERROR_DATA, "%s is undefined: column %zu of y is constant",
                         relative, response);
    if (metric == FSEL_METRIC_RPD && fsel_is_constant(moments->bias, moments->residual_variance, 1))
        return fsel_fail(scoring->error, FSEL_ERROR_DATA,
                         "RPD is undefined: the residuals of column %zu of y do not vary", response);
    if (metric == FSEL_METRIC_SEP && scoring->total <= 1 + SHARES_TOLERANCE)
        return fsel_fail(scoring->error, FSEL_ERROR_DATA,
                         "SEP is undefined: it divides by n - 1, and the rows, by their weights, count as %g",
                         scoring->total);
    return FSEL_OK;
}

/* The predictions are y plus the residuals, so their moments follow from those. */
static double correcting_slope(const moments_t *moments)
{
    const double ratio = moments->residual_unit / moments->y_unit;
    const double parts = moments->y_variance + moments->residual_variance * ratio * ratio;
    const double variance = parts + 2 * moments->covariance * ratio;
    return variance > CANCELLED_SHARE * parts ? (moments->y_variance + moments->covariance * ratio) / variance
                                              : (double)NAN;
}

static double value_of(fsel_metric_t metric, const moments_t *moments, double total)
{
    const double unit = moments->residual_unit, ratio = unit / moments->y_unit;
    switch (metric) {
    case FSEL_METRIC_RMSE:
    case FSEL_METRIC_SUSPICION: /* whose limit starts from it */
        return unit * sqrt(moments->square);
    case FSEL_METRIC_MAE:
        return unit * moments->absolute;
    case FSEL_METRIC_R2:
        return 1 - moments->square / moments->y_variance * ratio * ratio;
    case FSEL_METRIC_BIAS:
        return unit * moments->bias;
    case FSEL_METRIC_SEP:
        return unit * sqrt(moments->residual_variance * total / (total - 1));
    case FSEL_METRIC_SLOPE:
        return 1 + moments->covariance / moments->y_variance * ratio;
    case FSEL_METRIC_CORRECTING_SLOPE:
        return correcting_slope(moments);
    case FSEL_METRIC_BEATS_GUESS:
        return !fsel_is_constant(moments->y_mean, moments->y_variance, 1) &&
               moments->square / moments->y_variance * ratio * ratio <= 1 - LEAST_USEFUL_R2;
    default:
        return sqrt(moments->y_variance / moments->residual_variance) / ratio;
    }
}

/* Writes the size of each of a response's residuals over its limit. */
static bool find_suspicion(const fsel_scoring_t *scoring, size_t response, double rmse, size_t *order,
                           double *out)
{
    const double *y = fsel_column(&scoring->data->y, response);
    double limit = SUSPECT_RMSES * rmse, passed = 0;
    for (size_t i = 0; i < scoring->rows; i++) {
        const bool counts = fsel_row_weight(scoring->data, i) > 0;
        out[i] = counts ? fabs(scoring->predicted[i + response * scoring->rows] - y[i]) : 0;
        limit = fmax(limit, counts ? 1e-9 * fabs(y[i]) : 0); /* an exact fit leaves rounding */
    }
    if (!fsel_order_falling(out, scoring->rows, order))
        return false;
    size_t median = 0;
    while ((passed += fsel_row_weight(scoring->data, order[median])) <= scoring->total / 2)
        median++;
    limit = fmax(limit, SUSPECT_SPREADS * (SPREAD_PER_MEDIAN * out[order[median]]));
    for (size_t i = 0; limit > 0 && i < scoring->rows; i++)
        out[i] /= limit;
    return true;
}

static fsel_status_t score_rows(const fsel_scoring_t *scoring, const double *rmses)
{
    const size_t rows = scoring->rows, responses = scoring->data->y.cols;
    double *suspicion = fsel_pool_doubles(scoring->pool, rows, responses);
    size_t *order = fsel_pool_take(scoring->pool, rows, sizeof *order);
    for (size_t r = 0; r < responses; r++)
        if (!suspicion || !order || !find_suspicion(scoring, r, rmses[r], order, suspicion + r * rows))
            return fsel_fail(scoring->error, FSEL_ERROR_MEMORY, "no memory to rank the residuals");
    memcpy(scoring->out, suspicion, rows * responses * sizeof *suspicion);
    return FSEL_OK;
}

fsel_status_t fsel_score_values(const fsel_scoring_t *scoring)
{
    const size_t responses = scoring->data->y.cols;
    const bool by_row = scoring->metric == FSEL_METRIC_SUSPICION;
    double values[FSEL_LIMIT_RESPONSES];
    FSEL_TRY(fsel_check_capacity("out", scoring->out, scoring->capacity,
                                 fsel_mul_sat(responses, by_row ? scoring->rows : 1), scoring->error));
    for (size_t r = 0; r < responses; r++) {
        moments_t moments;
        FSEL_TRY(find_units(scoring, r, &moments));
        accumulate(scoring, r, &moments);
        FSEL_TRY(check_defined(scoring, r, &moments));
        values[r] = value_of(scoring->metric, &moments, scoring->total);
        if (!isfinite(values[r]) && scoring->metric != FSEL_METRIC_CORRECTING_SLOPE)
            return fsel_fail(scoring->error, FSEL_ERROR_DATA, "the metric of column %zu of y overflows", r);
    }
    if (by_row)
        return score_rows(scoring, values);
    memcpy(scoring->out, values, responses * sizeof *values);
    return FSEL_OK;
}
