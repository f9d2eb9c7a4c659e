#include "analysis/held_out.h"

#include "analysis/readings.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/status.h"

#include <math.h>

enum {
    CHEAP_CELLS = 60000,
    FEW_SAMPLES = 150,
    FEWER_FOLDS = 5
};

double folds_for(const dataset_t *dataset, double asked)
{
    return asked == FSEL_AUTO && sample_count(dataset) >= 2000 ? FEWER_FOLDS : asked;
}

double folds_to_compare(const dataset_t *dataset, double asked)
{
    const bool is_large =
        sample_count(dataset) > FEW_SAMPLES && dataset->data.x.rows * dataset->data.x.cols > CHEAP_CELLS;
    return asked == FSEL_AUTO && is_large ? FEWER_FOLDS : folds_for(dataset, asked);
}

validation_t usual_validation(const dataset_t *dataset, double folds)
{
    const size_t rows = dataset->data.x.rows, cells = rows * dataset->data.x.cols;
    if (folds == FSEL_LEAVE_ONE_OUT || folds >= (double)sample_count(dataset) || rows > 500 || cells > 500000)
        return (validation_t){.folds = folds, .draws = 1};
    if (cells <= CHEAP_CELLS)
        return (validation_t){.folds = folds, .draws = rows <= 300 ? 3 : 2};
    return (validation_t){.folds = folds, .draws = 2, .may_stop_early = sample_count(dataset) > FEW_SAMPLES};
}

static fsel_data_t one_response(const fsel_data_t *data, size_t response)
{
    fsel_data_t one = *data;
    one.y = (fsel_matrix_t){data->y.values + response * data->y.rows, data->y.rows, 1, 0};
    return one;
}

/* One response at a time, since a metric that is undefined for one fails for all. */
static errors_t score_response(const findings_t *findings, size_t response)
{
    const fsel_data_t *data = &findings->dataset->data, one = one_response(data, response);
    const size_t rows = data->y.rows, draws = findings->draws;
    double *predicted = allocate(rows * draws, sizeof *predicted);
    for (size_t i = 0; i < rows * draws; i++)
        predicted[i] = findings->held_out[i % rows + (response + i / rows * data->y.cols) * rows];
    const errors_t errors = {.rmse = *measure(FSEL_METRIC_RMSE, &one, predicted, draws, 1),
                             .r2 = *measure(FSEL_METRIC_R2, &one, predicted, draws, 1),
                             .bias = *measure(FSEL_METRIC_BIAS, &one, predicted, draws, 1),
                             .sep = *measure(FSEL_METRIC_SEP, &one, predicted, draws, 1),
                             .slope = *measure(FSEL_METRIC_CORRECTING_SLOPE, &one, predicted, draws, 1),
                             .rpd = *measure(FSEL_METRIC_RPD, &one, predicted, draws, 1)};
    release(predicted);
    return errors;
}

static void score_classes(findings_t *findings)
{
    const fsel_data_t *data = &findings->dataset->data;
    const size_t classes = findings->dataset->classes.count, draws = findings->draws;
    const double *labels = findings->held_out;
    findings->confusion = metric_values(FSEL_METRIC_CONFUSION, data, findings, classes * classes);
    findings->accuracy = *measure(FSEL_METRIC_ACCURACY, data, labels, draws, 1);
    findings->balanced_accuracy = *measure(FSEL_METRIC_BALANCED_ACCURACY, data, labels, draws, 1);
    findings->recall = measure(FSEL_METRIC_RECALL, data, labels, draws, classes);
    findings->precision = measure(FSEL_METRIC_PRECISION, data, labels, draws, classes);
    findings->auc = *measure(FSEL_METRIC_AUC, data, findings->probabilities, draws, 1);
    findings->majority = majority_share(findings->dataset);
}

void score_predictions(findings_t *findings)
{
    const fsel_data_t *data = &findings->dataset->data;
    const size_t responses = data->y.cols;
    if (data->labels) {
        score_classes(findings);
        return;
    }
    errors_t *errors = allocate(responses, sizeof *errors);
    for (size_t k = 0; k < responses; k++)
        errors[k] = score_response(findings, k);
    findings->errors = errors;
    findings->suspicion = metric_values(FSEL_METRIC_SUSPICION, data, findings, data->y.rows * responses);
}

/* A model that has only learnt the batch errs where the batch does. */
static bool beats_confounder(const findings_t *findings)
{
    const fsel_data_t *data = &findings->dataset->data;
    const confounder_t *confounder = &findings->confounder;
    if (data->labels)
        return 2 * (1 - findings->accuracy.value) <
               1 - measure(FSEL_METRIC_ACCURACY, data, confounder->guesses, 1, 1)->value;
    const fsel_data_t one = one_response(data, confounder->response);
    return findings->errors[confounder->response].rmse.value <
           0.9 * measure(FSEL_METRIC_RMSE, &one, confounder->guesses, 1, 1)->value;
}

void take_worst_alarms(findings_t *findings)
{
    const size_t rows = findings->dataset->data.x.rows;
    double *distance = allocate(rows, sizeof *distance), *residual = allocate(rows, sizeof *residual);
    for (size_t i = 0; i < rows * findings->dataset->responses.count; i++) {
        const fsel_reading_t *reading = &findings->readings[i];
        distance[i % rows] = fmax(i < rows ? NAN : distance[i % rows], reading->distance);
        residual[i % rows] = fmax(i < rows ? NAN : residual[i % rows], reading->residual);
        if (!isnan(reading->distance)) {
            findings->distance = distance;
            findings->residual = residual;
        }
    }
}

void check_samples(findings_t *findings, fsel_estimator_t *estimator)
{
    const fsel_data_t *data = &findings->dataset->data;
    const size_t rows = data->x.rows, count = rows * findings->dataset->responses.count;
    fsel_reading_t *readings = allocate(count, sizeof *readings);
    fsel_error_t error;
    fsel_estimator_set_progress(estimator, show_progress, "Checking the samples");
    if (fsel_validate_readings(estimator, data, NULL, readings, count, NULL, 0, &error) != FSEL_OK) {
        note("the report has no T² and Q: %s", explain(&error));
        return;
    }
    findings->readings = readings;
    take_worst_alarms(findings);
}

typedef struct {
    double *values, *probabilities;
    fsel_reading_t *readings; /* may be NULL */
} draw_t;

static void hold_out(const dataset_t *dataset, const fsel_estimator_t *estimator, double folds, draw_t draw)
{
    const fsel_data_t *data = &dataset->data;
    const size_t rows = data->x.rows, count = rows * dataset->responses.count,
                 cells = rows * dataset->classes.count;
    int32_t *fold_of = allocate(rows, sizeof *fold_of);
    fsel_error_t error;
    fsel_status_t status = fsel_assign_folds(estimator, data, folds, fold_of, rows, &error);
    if (status == FSEL_OK && draw.readings)
        status = fsel_validate_readings(estimator, data, fold_of, draw.readings, count, draw.probabilities,
                                        cells, &error);
    else if (status == FSEL_OK)
        status = fsel_validate_folds(estimator, data, fold_of, draw.values, count, draw.probabilities, cells,
                                     &error);
    check(status, &error,
          status == FSEL_ERROR_DATA ? "cannot validate (--validation-folds none skips that)" : "cannot fit");
    for (size_t i = 0; draw.readings && i < count; i++)
        draw.values[i] = draw.readings[i].value;
    release(fold_of);
}

/* Normal errors give the RMSE of n samples a standard error of RMSE / sqrt(2n). At twice that, it rests on a
 * few samples, and on which others share their folds. Otherwise one draw's spread covers the next draw. */
static bool rests_on_few_samples(const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    for (size_t k = 0; k < dataset->data.y.cols; k++) {
        const figure_t rmse = findings->errors[k].rmse;
        if (rmse.error > 2 * rmse.value / sqrt(2 * (double)sample_count(dataset)))
            return true;
    }
    return false;
}

void validate_model(findings_t *findings, fsel_estimator_t *estimator, validation_t validation)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows, count = rows * dataset->responses.count,
                 cells = rows * dataset->classes.count, draws = validation.draws;
    double *values = allocate(count * draws, sizeof *values), seed = 0;
    double *probabilities = cells ? allocate(cells * draws, sizeof *probabilities) : NULL;
    fsel_reading_t *readings = validation.readings ? allocate(count, sizeof *readings) : NULL;
    fsel_estimator_get(estimator, FSEL_SEED, &seed, NULL);
    findings->held_out = values;
    findings->probabilities = probabilities;
    findings->readings = readings;
    for (size_t k = 0; k < draws; k++) {
        fsel_estimator_set(estimator, FSEL_SEED, fmod(seed + (double)k, 0x1p32), NULL);
        fsel_estimator_set_progress(
            estimator, show_progress,
            format("Validating, draw %zu of %s%zu", k + 1, validation.may_stop_early ? "up to " : "", draws));
        hold_out(dataset, estimator, validation.folds,
                 (draw_t){values + k * count, cells ? probabilities + k * cells : NULL, k ? NULL : readings});
        findings->draws = k + 1;
        if (validation.may_stop_early || k + 1 == draws)
            score_predictions(findings);
        if (validation.may_stop_early && !rests_on_few_samples(findings))
            break;
    }
    fsel_estimator_set(estimator, FSEL_SEED, seed, NULL);
    if (readings)
        take_worst_alarms(findings);
    if (findings->confounder.name && beats_confounder(findings))
        findings->confounder.name = NULL;
}

/* Past the dataset's rows come the table's unused ones. */
static reading_row_t row_of(const findings_t *findings, size_t i)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    if (i < rows)
        return (reading_row_t){.name = dataset->names ? dataset->names[i] : NULL,
                               .readings = findings->readings + i,
                               .probabilities = findings->probabilities ? findings->probabilities + i : NULL,
                               .stride = rows};
    const char *name = dataset->names ? dataset->unused[i - rows].texts[dataset->name_column] : NULL;
    return (reading_row_t){.name = dataset->names && !name ? "" : name, .remark = "unused"};
}

void write_held_out(const char *path, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows, count = rows + dataset->unused_count;
    double *lines = allocate(count, sizeof *lines);
    for (size_t i = 0; i < count; i++)
        lines[i] = (double)(i < rows ? dataset->lines[i] : dataset->unused[i - rows].line);
    const size_t *order = ascending_order(lines, count);
    pending_file_t file;
    begin_file(&file);
    write_readings_header(file.out, findings->model, dataset->name_title);
    for (size_t k = 0; k < count; k++)
        write_readings(file.out, findings->model, row_of(findings, order[k]));
    finish_file(&file, path);
}
