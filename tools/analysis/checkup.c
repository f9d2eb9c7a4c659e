#include "analysis/checkup.h"

#include "analysis/held_out.h"
#include "analysis/summary.h"
#include "base/memory.h"
#include "base/status.h"

#include <fsel/adjust.h>

#include <math.h>
#include <string.h>

static const double significance = 0.05;
static const double worthwhile = 0.9; /* of the error, that a correction must get under */
static const double too_good = 0.5;   /* of the error at calibration */
/* Up to 5% of sound rows are flagged. More than this share is no accident. */
static const double many_flags = 0.2;
enum {
    FEWEST_SAMPLES = 20,
    FEWEST_FLAGS = 3
};

static void check_values(checkup_t *checkup)
{
    const findings_t *findings = &checkup->findings;
    fsel_data_t data = findings->dataset->data;
    const size_t rows = data.x.rows, responses = fsel_model_count(findings->model, FSEL_COUNT_RESPONSES);
    double *y = allocate(rows * responses, sizeof *y),
           *table = allocate(responses * FSEL_CHECK_COLUMNS, sizeof *table);
    fsel_error_t error;
    for (size_t i = 0; i < rows * responses; i++)
        y[i] = NAN;
    for (size_t i = 0; i < rows * data.y.cols; i++)
        y[i % rows + checkup->responses[i / rows] * rows] = data.y.values[i];
    data.y = (fsel_matrix_t){y, rows, responses, 0};
    check(fsel_model_check(findings->model, &data, table, responses * FSEL_CHECK_COLUMNS, &error), &error,
          "cannot check");
    checkup->table = table;
}

/* The metrics take probabilities among the classes that the rows have. */
static const double *among_present_classes(const dataset_t *dataset, const double *all)
{
    const size_t rows = dataset->data.x.rows;
    double *present = allocate(rows * dataset->classes.count, sizeof *present),
           *sums = allocate(rows, sizeof *sums);
    size_t count = 0;
    for (size_t c = 0; c < dataset->classes.count; c++)
        for (size_t i = 0; dataset->class_ranks.sizes[c] && i < rows; i++)
            sums[i] += present[count++] = fmax(all[i + c * rows], 1e-300);
    for (size_t k = 0; k < count; k++)
        present[k] /= sums[k % rows];
    return present;
}

static void check_classes(findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const fsel_data_t *data = &dataset->data;
    const size_t rows = data->x.rows, classes = dataset->classes.count;
    double *probabilities = allocate(rows * classes, sizeof(double)),
           *confusion = allocate(classes * classes, sizeof(double));
    fsel_error_t error;
    check(fsel_model_apply(findings->model, FSEL_OUTPUT_PROBABILITIES, &data->x, probabilities,
                           rows * classes, &error),
          &error, "cannot check");
    for (size_t i = 0; i < rows; i++)
        confusion[(size_t)dataset->class_ranks.of[i] +
                  class_place(findings->model, findings->held_out[i]) * classes] += row_weight(dataset, i);
    findings->probabilities = probabilities;
    findings->confusion = confusion;
    findings->accuracy = *measure(FSEL_METRIC_ACCURACY, data, findings->held_out, 1, 1);
    findings->balanced_accuracy = *measure(FSEL_METRIC_BALANCED_ACCURACY, data, findings->held_out, 1, 1);
    findings->auc = *measure(FSEL_METRIC_AUC, data, among_present_classes(dataset, probabilities), 1, 1);
}

checkup_t check_model(const samples_t *samples, const references_t *references)
{
    const dataset_t *dataset = &references->dataset;
    const size_t rows = dataset->data.x.rows, count = rows * dataset->responses.count;
    const fsel_reading_t *all = read_all_samples(samples);
    fsel_reading_t *readings = allocate(count, sizeof *readings);
    double *values = allocate(count, sizeof *values);
    checkup_t checkup = {
        {.dataset = dataset, .model = samples->model, .draws = 1, .held_out = values, .readings = readings},
        .responses = references->responses};
    for (size_t row = 0; row < rows; row++) {
        uint32_t flags = 0;
        for (size_t k = 0, i = row; i < count; k++, i += rows) {
            readings[i] = all[row + references->responses[k] * rows];
            values[i] = readings[i].value;
            flags |= readings[i].flags;
        }
        checkup.flagged += (flags & ALARM_FLAGS) != 0;
    }
    take_worst_alarms(&checkup.findings);
    mark_unusual_rows(&checkup.findings);
    if (dataset->classes.count) {
        check_classes(&checkup.findings);
    } else {
        check_values(&checkup);
        score_predictions(&checkup.findings);
    }
    return checkup;
}

static double figure_of(const checkup_t *checkup, size_t k, size_t column)
{
    return checkup->table[checkup->responses[k] +
                          column * fsel_model_count(checkup->findings.model, FSEL_COUNT_RESPONSES)];
}

static grid_t confusion_grid(const findings_t *findings)
{
    const list_t *classes = &findings->dataset->classes;
    grid_t grid = {0};
    grid_heading(&grid, "labelled");
    for (size_t c = 0; c < classes->count; c++)
        grid_heading(&grid, format("called %s", classes->items[c]));
    for (size_t c = 0; c < classes->count; c++) {
        grid_cell(&grid, classes->items[c]);
        for (size_t called = 0; called < classes->count; called++)
            grid_cell(&grid, format("%.10g", findings->confusion[c + called * classes->count]));
    }
    return grid;
}

static grid_t headed(const char *const *headings)
{
    grid_t grid = {0};
    while (*headings)
        grid_heading(&grid, *headings++);
    return grid;
}

grid_t checkup_grid(const checkup_t *checkup)
{
    const dataset_t *dataset = checkup->findings.dataset;
    if (!checkup->table)
        return confusion_grid(&checkup->findings);
    grid_t grid = headed((const char *[]){"response", "RMSEP", "bias", "SEP", "slope", "SEP at calibration",
                                          "covered", "flagged", NULL});
    for (size_t k = 0; k < dataset->responses.count; k++) {
        grid_cell(&grid, dataset->responses.items[k]);
        const errors_t *errors = &checkup->findings.errors[k];
        const figure_t spreads[] = {errors->rmse, errors->bias, errors->sep, errors->slope};
        for (size_t i = 0; i < COUNT_OF(spreads); i++)
            grid_cell(&grid, with_error(figure_of(checkup, k, FSEL_CHECK_RMSEP + i), spreads[i].error));
        grid_cell(&grid, rounded(figure_of(checkup, k, FSEL_CHECK_OLD_SEP)));
        for (size_t column = FSEL_CHECK_COVERED; column <= FSEL_CHECK_FLAGGED; column++) {
            const double count = figure_of(checkup, k, column);
            grid_cell(&grid, isnan(count) ? "-" : format("%.0f of %zu", count, dataset->data.x.rows));
        }
    }
    return grid;
}

grid_t test_grid(const checkup_t *checkup)
{
    const list_t *responses = &checkup->findings.dataset->responses;
    grid_t grid = headed((const char *[]){"response", "bias is 0", "slope is 1", "SEP is no larger", NULL});
    for (size_t k = 0; k < responses->count; k++) {
        grid_cell(&grid, responses->items[k]);
        for (size_t column = FSEL_CHECK_BIAS_P; column <= FSEL_CHECK_SEP_P; column++) {
            const double p = figure_of(checkup, k, column);
            grid_cell(&grid, isnan(p) ? "-"
                                      : format("%s (p %s)", p < significance ? "FAILS" : "passes",
                                               p < 0.001 ? "< 0.001" : format("= %.2g", p)));
        }
    }
    return grid;
}

/* What the least-squares line of measured on predicted leaves, allowing for its two numbers. */
static double error_after_line(const checkup_t *checkup, size_t k)
{
    const fsel_data_t *data = &checkup->findings.dataset->data;
    const size_t rows = data->x.rows;
    const double *y = data->y.values + k * rows, *predicted = checkup->findings.held_out + k * rows;
    double mean = 0, squares = 0, total = 0;
    for (size_t i = 0; i < rows; i++) {
        const double weight = row_weight(checkup->findings.dataset, i),
                     left = y[i] - figure_of(checkup, k, FSEL_CHECK_SLOPE) * predicted[i];
        const double step = left - mean;
        total += weight;
        mean += step * weight / total;
        squares += weight * step * (left - mean);
    }
    return sqrt(squares / total * (double)rows / ((double)rows - 2));
}

/* NULL if every test passes. */
static const char *judge_response(const checkup_t *checkup, size_t k, bool *helps)
{
    static const char *const names[] = {"bias", "slope", "SEP"};
    list_t failed = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (figure_of(checkup, k, FSEL_CHECK_BIAS_P + i) < significance)
            list_add(&failed, names[i]);
    if (!failed.count)
        return NULL;
    const double rmsep = figure_of(checkup, k, FSEL_CHECK_RMSEP), corrected = error_after_line(checkup, k);
    const char *found = format("For %s, these are significantly worse than at calibration: %s.",
                               checkup->findings.dataset->responses.items[k], list_join(&failed, 3));
    if (corrected < worthwhile * rmsep) {
        *helps = true;
        return format("%s A new slope and bias alone would take the RMSEP from %s to about %s.", found,
                      rounded(rmsep), rounded(corrected));
    }
    if (figure_of(checkup, k, FSEL_CHECK_SEP_P) < significance)
        return format("%s The error is scatter, which no slope or bias removes: check the reference values "
                      "and the scans, or refit with these rows.",
                      found);
    return format("%s But correcting that would take under a tenth off the RMSEP.", found);
}

/* New samples are seldom predicted much better than the held-out ones were. */
static bool seems_seen_before(const checkup_t *checkup)
{
    for (size_t k = 0; checkup->table && k < checkup->findings.dataset->responses.count; k++)
        if (checkup->findings.errors[k].rmse.upper < too_good * figure_of(checkup, k, FSEL_CHECK_OLD_SEP))
            return true;
    return false;
}

/* A classifier has no tests, so the user needs its old figures to judge the new ones by. */
static void judge_classes(const checkup_t *checkup, list_t *verdicts)
{
    const findings_t *findings = &checkup->findings;
    const char *text;
    for (size_t i = 0; (text = fsel_model_text(findings->model, FSEL_TEXT_NOTE, i)); i++)
        if (strncmp(text, HELD_OUT_NOTE, strlen(HELD_OUT_NOTE)) == 0)
            list_add(verdicts,
                     format("At calibration, on held-out samples: %s", text + strlen(HELD_OUT_NOTE)));
    if (findings->auc.lower <= 0.5)
        list_add(verdicts, "These rows do not show that the model tells the classes apart.");
}

list_t checkup_verdicts(const checkup_t *checkup)
{
    const dataset_t *dataset = checkup->findings.dataset;
    const size_t rows = dataset->data.x.rows, samples = sample_count(dataset);
    const bool unlike =
        checkup->flagged >= FEWEST_FLAGS && (double)checkup->flagged > many_flags * (double)rows;
    list_t verdicts = {0};
    bool helps = false;
    for (size_t k = 0; checkup->table && k < dataset->responses.count; k++) {
        const char *verdict = judge_response(checkup, k, &helps);
        if (verdict)
            list_add(&verdicts, verdict);
    }
    if (!checkup->table)
        judge_classes(checkup, &verdicts);
    else if (!verdicts.count)
        list_add(&verdicts, format("No test finds the model worse than at calibration%s.",
                                   unlike ? "" : ", so it needs no adjusting"));
    if (unlike || !checkup->table)
        list_add(&verdicts, format("%zu of the %zu rows %s flagged as unlike the training samples.",
                                   checkup->flagged, rows, checkup->flagged == 1 ? "is" : "are"));
    if (helps)
        list_add(&verdicts,
                 "Adjusting would help: run `fsel adjust` with these rows, and check the result on others.");
    else if (unlike)
        list_add(&verdicts, format("If the instrument has changed, adjusting would help: run `fsel "
                                   "adjust`%s. If the samples are of a new kind, refit.",
                                   checkup->table ? "" : " with --master"));
    if (seems_seen_before(checkup))
        list_add(&verdicts, "The error is under half of that at calibration. If the model was fitted on "
                            "these rows, the check shows nothing: use new samples.");
    if (checkup->table && samples < FEWEST_SAMPLES)
        list_add(&verdicts,
                 format("With fewer than %d samples, the tests find only large faults.", FEWEST_SAMPLES));
    return verdicts;
}
