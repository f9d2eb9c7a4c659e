/* A saved model on new rows. Student's t tests the bias and the slope, and Fisher's F the SEP. They run on
 * the groups' means, since replicates share their errors. */
#include "adjust/copy.h"
#include "adjust/groups.h"
#include "base/matrix.h"
#include "model/reader.h"
#include "task/data.h"
#include "uncertainty/quantiles.h"

#include <math.h>

#define ALARMS (FSEL_FLAG_DISTANCE | FSEL_FLAG_RESIDUAL | FSEL_FLAG_RANGE)
/* A model that stores no held-out error has only its interval, of this many SEPs each way. */
#define NORMAL_95 1.959963984540054
#define MANY_DEGREES 1e6

/* Weighted moments of the predictions and the residuals, by Welford's updates. */
typedef struct {
    double weight, squared_weights;
    double predicted, residual; /* means */
    double pp, pr, rr;          /* sums of products about them */
} moments_t;

static void include(moments_t *m, double weight, double predicted, double residual)
{
    const double dp = predicted - m->predicted, dr = residual - m->residual;
    m->weight += weight;
    m->squared_weights += weight * weight;
    m->predicted += dp * (weight / m->weight);
    m->residual += dr * (weight / m->weight);
    m->pp += weight * dp * (predicted - m->predicted);
    m->pr += weight * dp * (residual - m->residual);
    m->rr += weight * dr * (residual - m->residual);
}

typedef struct {
    moments_t rows, groups, group; /* the last is of the rows of the group in hand */
    double covered, flagged, half_width;
} tally_t;

static fsel_status_t check_arguments(const fsel_model_t *model, const fsel_data_t *data, fsel_error_t *error)
{
    if (!model || !data)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "the %s is NULL", model ? "data" : "model");
    if (fsel_model_count(model, FSEL_COUNT_CLASSES))
        return fsel_fail(error, FSEL_ERROR_UNSUPPORTED,
                         "the model is a classifier; score its predictions by fsel_metric()");
    FSEL_TRY(fsel_check_matrix(&data->x, "x", FSEL_LIMIT_COLUMNS, error));
    FSEL_TRY(fsel_check_responses(data, error));
    if (data->labels || data->y.cols != fsel_model_count(model, FSEL_COUNT_RESPONSES))
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "y has %zu columns, but the model has %zu responses",
                         data->labels ? 0 : data->y.cols, fsel_model_count(model, FSEL_COUNT_RESPONSES));
    return fsel_check_weights(data, data->x.rows, error);
}

typedef struct {
    const fsel_model_t *model;
    const fsel_data_t *data;
    size_t responses, scratch_size;
    double *sample;
    void *scratch;
    fsel_reading_t *readings;
    tally_t *tallies;
} job_t;

static fsel_status_t tally_row(const job_t *job, size_t row, fsel_error_t *error)
{
    const fsel_data_t *data = job->data;
    for (size_t j = 0; j < data->x.cols; j++)
        job->sample[j] = fsel_column(&data->x, j)[row];
    FSEL_TRY(fsel_read_row(job->model, job->sample, data->x.cols, row, job->readings, job->responses,
                           job->scratch, job->scratch_size, error));
    for (size_t r = 0; r < job->responses; r++) {
        const fsel_reading_t *reading = &job->readings[r];
        const double y = fsel_column(&data->y, r)[row];
        tally_t *tally = &job->tallies[r];
        if (isnan(y))
            continue;
        if (fabs(y) > 1e100)
            return fsel_fail(error, FSEL_ERROR_DATA, "y[%zu, %zu] is infinite or past 1e100", row, r);
        include(&tally->rows, fsel_row_weight(data, row), reading->value, reading->value - y);
        include(&tally->group, fsel_row_weight(data, row), reading->value, reading->value - y);
        tally->covered += y >= reading->lower && y <= reading->upper;
        tally->flagged += (reading->flags & ALARMS) != 0;
        tally->half_width = reading->upper - reading->value;
    }
    return FSEL_OK;
}

static fsel_status_t tally_rows(const job_t *job, const fsel_row_groups_t *groups, fsel_error_t *error)
{
    for (size_t g = 0; g < groups->count; g++) {
        for (size_t k = groups->starts[g]; k < groups->starts[g + 1]; k++)
            FSEL_TRY(tally_row(job, groups->rows[k], error));
        for (tally_t *tally = job->tallies; tally < job->tallies + job->responses; tally++) {
            if (tally->group.weight > 0)
                include(&tally->groups, tally->group.weight, tally->group.predicted, tally->group.residual);
            tally->group = (moments_t){0};
        }
    }
    return FSEL_OK;
}

/* The chance of so large a ratio of two mean squares. Nothing over nothing is no sign of a fault. */
static double p_value(double upper, double lower, double upper_degrees, double lower_degrees)
{
    if (!(upper_degrees >= 1 && lower_degrees >= 1) || isnan(upper + lower))
        return NAN;
    return upper > 0 ? fsel_fisher_tail(upper / fmax(lower, 0), upper_degrees, lower_degrees) : 1;
}

/* `old` is the response's RMSE, bias and groups, `stride` apart; or NULL. */
static void summarise(const tally_t *tally, const double *old, size_t stride, double *figures)
{
    const moments_t *rows = &tally->rows, *groups = &tally->groups;
    /* What the groups are worth, rounded so that equal weights give a whole count. */
    const double n = round(1e6 * groups->weight * groups->weight / groups->squared_weights) / 1e6;
    const double old_degrees = old ? old[2 * stride] - 1 : MANY_DEGREES;
    const double tilt = groups->pr / groups->pp, explained = tilt * groups->pr;
    figures[FSEL_CHECK_RMSEP] = sqrt(rows->rr / rows->weight + rows->residual * rows->residual);
    figures[FSEL_CHECK_BIAS] = rows->weight > 0 ? rows->residual : (double)NAN;
    figures[FSEL_CHECK_SEP] = n > 1 ? sqrt(rows->rr / rows->weight * n / (n - 1)) : (double)NAN;
    figures[FSEL_CHECK_SLOPE] = 1 - tilt;
    figures[FSEL_CHECK_OLD_SEP] =
        old ? sqrt(fmax(0, old[0] * old[0] - old[stride] * old[stride]) * (old_degrees + 1) / old_degrees)
            : tally->half_width / NORMAL_95;
    figures[FSEL_CHECK_BIAS_P] =
        p_value(groups->residual * groups->residual, groups->rr / groups->weight / (n - 1), 1, n - 1);
    figures[FSEL_CHECK_SLOPE_P] = p_value(explained, (groups->rr - explained) / (n - 2), 1, n - 2);
    figures[FSEL_CHECK_SEP_P] =
        p_value(figures[FSEL_CHECK_SEP] * figures[FSEL_CHECK_SEP],
                figures[FSEL_CHECK_OLD_SEP] * figures[FSEL_CHECK_OLD_SEP], n - 1, old_degrees);
    figures[FSEL_CHECK_COVERED] = isnan(tally->half_width) ? (double)NAN : tally->covered;
    figures[FSEL_CHECK_FLAGGED] = tally->flagged;
}

static fsel_status_t check(const fsel_run_t *run, const fsel_model_t *model, const fsel_data_t *data,
                           double *table, size_t capacity)
{
    FSEL_TRY(check_arguments(model, data, run->error));
    job_t job = {model, data, data->y.cols, fsel_model_scratch_size(model),
                 .sample = fsel_pool_doubles(run->pool, data->x.cols, 1)};
    fsel_row_groups_t groups;
    FSEL_TRY(fsel_check_capacity("table", table, capacity, job.responses, run->error));
    job.scratch = fsel_pool_take(run->pool, job.scratch_size, 1);
    job.readings = fsel_pool_take(run->pool, job.responses, sizeof *job.readings);
    job.tallies = fsel_pool_zeros(run->pool, job.responses, sizeof *job.tallies);
    const double *old = fsel_result_of(run, model, FSEL_RESULT_HELD_OUT, 3 * job.responses);
    if (!fsel_group_rows(data, run->pool, &groups))
        return fsel_no_memory(run, "the check");
    if (!groups.count)
        return fsel_fail(run->error, FSEL_ERROR_DATA, "every weight is 0");
    for (size_t r = 0; r < job.responses; r++)
        job.tallies[r].half_width = NAN;
    FSEL_TRY(tally_rows(&job, &groups, run->error));
    for (size_t r = 0; r < job.responses; r++) {
        double figures[FSEL_CHECK_COLUMNS];
        summarise(&job.tallies[r], old ? old + r : NULL, job.responses, figures);
        for (size_t c = 0; c < FSEL_CHECK_COLUMNS && c < capacity / job.responses; c++)
            table[r + c * job.responses] = figures[c];
    }
    return FSEL_OK;
}

fsel_status_t fsel_model_check(const fsel_model_t *model, const fsel_data_t *data, double *table,
                               size_t capacity, fsel_error_t *error)
{
    fsel_call_t call = {0};
    const fsel_run_t run = fsel_run_start(&call, 1, error);
    return fsel_run_finish(&run, check(&run, model, data, table, capacity));
}
