#include "analysis/selection.h"

#include "analysis/panel.h"
#include "base/association.h"
#include "base/memory.h"

#include <fsel/mifs.h>
#include <fsel/panel.h>

#include <math.h>
#include <string.h>

enum {
    LISTED_STAND_INS = 3,
    MOST_SIGNS = 8, /* one for each response */
    NAME_CHARACTERS = 20
};

/* A table that is filled column by column. */
typedef struct {
    const fsel_model_t *model;
    features_t rows;
    size_t width; /* of the model */
    list_t cells; /* each column's heading, and then its rows */
    list_t legend;
    size_t stand_ins; /* the most that a cell names */
} columns_t;

double *relative_importance(const fsel_model_t *model)
{
    const result_t importance = model_result(model, FSEL_RESULT_IMPORTANCE);
    const features_t selected = selected_features(model);
    double *shares = allocate(fsel_model_count(model, FSEL_COUNT_FEATURES), sizeof *shares), largest = 0;
    for (size_t i = 0; i < selected.count && importance.values; i++)
        largest = fmax(largest, importance.values[selected.items[i]]);
    for (size_t i = 0; i < selected.count; i++) {
        const size_t j = selected.items[i];
        shares[j] = importance.values && largest > 0 ? 100 * fmax(importance.values[j], 0) / largest : 100;
    }
    return shares;
}

features_t listed_features(const fsel_model_t *model)
{
    const features_t selected = selected_features(model), needed = needed_features(model);
    if (!has_equation(model))
        return selected;
    bool *is_listed = allocate(fsel_model_count(model, FSEL_COUNT_FEATURES), sizeof *is_listed);
    size_t *items = allocate(selected.count + needed.count, sizeof *items), count = 0;
    for (size_t i = 0; i < selected.count + needed.count; i++) {
        const size_t j = i < selected.count ? selected.items[i] : needed.items[i - selected.count];
        items[count] = j;
        count += !is_listed[j];
        is_listed[j] = true;
    }
    return (features_t){items, count};
}

const char *equation_note(const fsel_model_t *model)
{
    if (!has_equation(model) || listed_features(model).count == selected_features(model).count)
        return NULL;
    if (is_moved(model))
        return "The coefficients apply to this instrument's raw values. The last columns are no features, "
               "but the adjustment or the resampling reads them.";
    return "The coefficients apply to the raw values, since the filter is folded into them. The last columns "
           "are no features, but the filter reads them.";
}

static void begin_column(columns_t *columns, const char *heading, const char *meaning)
{
    list_add(&columns->cells, heading);
    if (meaning)
        list_add(&columns->legend, format("%s: %s.", heading, meaning));
}

static columns_t name_rows(const fsel_model_t *model, features_t rows, size_t most)
{
    columns_t columns = {.model = model,
                         .rows = {rows.items, rows.count < most ? rows.count : most},
                         .width = fsel_model_count(model, FSEL_COUNT_FEATURES)};
    begin_column(&columns, "feature", NULL);
    for (size_t i = 0; i < columns.rows.count; i++)
        list_add(&columns.cells, feature_name(model, rows.items[i]));
    return columns;
}

static grid_t grid_of(const columns_t *columns)
{
    const size_t height = columns->rows.count + 1;
    grid_t grid = {.cols = columns->cells.count / height};
    for (size_t i = 0; i < columns->cells.count; i++)
        grid_cell(&grid, columns->cells.items[i % grid.cols * height + i / grid.cols]);
    return grid;
}

static void add_percentages(columns_t *columns, const double *by_feature, double scale)
{
    for (size_t i = 0; i < columns->rows.count; i++)
        list_add(&columns->cells, format("%.0f%%", scale * by_feature[columns->rows.items[i]]));
}

/* In a table, a bare 0 or 1 would pass for a value. */
static const char *class_cell(const char *name)
{
    return format("%s%s", strchr("+-0123456789", *name) ? "class " : "", shortened(name, NAME_CHARACTERS));
}

static const char *favoured_class(const columns_t *columns, const double *slopes, size_t classes)
{
    size_t best = 0;
    for (size_t c = 1; c < classes; c++)
        best = slopes[c * columns->width] > slopes[best * columns->width] ? c : best;
    return class_cell(class_name(columns->model, best));
}

static const char *signs_of(const columns_t *columns, const double *slopes, size_t responses)
{
    const char *text = "";
    for (size_t k = 0; k < responses && k < MOST_SIGNS; k++) {
        const double slope = slopes[k * columns->width];
        text = format("%s%s%s", text, k ? " " : "", slope > 0 ? "+" : slope < 0 ? "-" : "0");
    }
    return responses > MOST_SIGNS ? format("%s …", text) : text;
}

/* `slopes` has a column for each response or class, or is absent. */
static void add_directions(columns_t *columns, result_t slopes)
{
    const size_t outputs = slopes.count / columns->width;
    const bool classes = fsel_model_count(columns->model, FSEL_COUNT_CLASSES);
    if (!outputs)
        return;
    begin_column(columns, "direction",
                 classes ? "the class that a higher value favours, with the other features held fixed"
                 : outputs > 1
                     ? "how a higher value moves each response, with the other features held fixed"
                     : "how a higher value moves the prediction, with the other features held fixed");
    for (size_t i = 0; i < columns->rows.count; i++)
        list_add(&columns->cells, (classes ? favoured_class : signs_of)(
                                      columns, slopes.values + columns->rows.items[i], outputs));
}

static const char *class_with_most(const findings_t *findings, const double *values)
{
    const dataset_t *dataset = findings->dataset;
    double sums[FSEL_LIMIT_CLASSES] = {0}, counts[FSEL_LIMIT_CLASSES] = {0}, highest = -HUGE_VAL;
    for (size_t i = 0; i < dataset->data.x.rows; i++) {
        sums[dataset->class_ranks.of[i]] += isnan(values[i]) ? 0 : values[i];
        counts[dataset->class_ranks.of[i]] += !isnan(values[i]);
    }
    const char *name = "-";
    for (size_t c = 0; c < dataset->classes.count; c++) {
        if (counts[c] > 0 && sums[c] / counts[c] > highest) {
            highest = sums[c] / counts[c];
            name = class_cell(dataset->classes.items[c]);
        }
    }
    return name;
}

static const char *closest_correlation(const dataset_t *dataset, const double *values)
{
    const fsel_matrix_t *y = &dataset->data.y;
    double closest = 0;
    size_t response = 0;
    for (size_t k = 0; k < y->cols; k++) {
        const double r = correlation(values, y->values + k * y->rows, y->rows);
        response = fabs(r) > fabs(closest) ? k : response;
        closest = fabs(r) > fabs(closest) ? r : closest;
    }
    return y->cols > 1 ? format("%+.2f with %s", closest,
                                shortened(dataset->responses.items[response], NAME_CHARACTERS))
                       : format("%+.2f", closest);
}

/* A model may use a feature against its own trend, to cancel another's noise, so both are shown. */
static void add_trends(columns_t *columns, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const fsel_matrix_t *x = &dataset->data.x;
    double *values = allocate(x->rows, sizeof *values);
    if (dataset->classes.count)
        begin_column(columns, "highest in", "the class in which its mean is highest");
    else
        begin_column(columns, "r", "the correlation of the raw column, by itself, with the response");
    for (size_t k = 0; k < columns->rows.count; k++) {
        for (size_t i = 0; i < x->rows; i++) {
            const double value = x->values[i + columns->rows.items[k] * x->rows];
            values[i] = findings->sound.weights[i] == 0 ? NAN : isnan(value) && dataset->floors ? 0 : value;
        }
        list_add(&columns->cells, dataset->classes.count ? class_with_most(findings, values)
                                                         : closest_correlation(dataset, values));
    }
    release(values);
}

static void add_q_values(columns_t *columns)
{
    const result_t q = model_result(columns->model, FSEL_RESULT_Q_VALUES);
    if (q.count != columns->width)
        return;
    begin_column(columns, "q-value", "the least false discovery rate at which it passes");
    for (size_t i = 0; i < columns->rows.count; i++)
        list_add(&columns->cells, format("%.2g", q.values[columns->rows.items[i]]));
}

static void add_stand_ins(columns_t *columns)
{
    const result_t replaced = model_result(columns->model, FSEL_RESULT_STANDS_IN_FOR);
    if (replaced.count != columns->width)
        return;
    begin_column(columns, "stand-ins", "features that could replace it at next to no loss");
    for (size_t i = 0; i < columns->rows.count; i++) {
        list_t names = {0};
        for (size_t j = 0; j < replaced.count; j++)
            if (replaced.values[j] == (double)columns->rows.items[i] && j != columns->rows.items[i])
                list_add(&names, feature_name(columns->model, j));
        list_add(&columns->cells, names.count ? list_join(&names, columns->stand_ins) : "-");
    }
}

grid_t selection_grid(const findings_t *findings, size_t most, list_t *legend)
{
    const fsel_model_t *model = findings->model;
    columns_t columns = name_rows(model, selected_features(model), most);
    columns.stand_ins = LISTED_STAND_INS;
    if (fsel_model_get(model, FSEL_RESULT_IMPORTANCE, NULL, 0) == columns.width) {
        begin_column(&columns, "importance", NULL);
        add_percentages(&columns, relative_importance(model), 1);
    }
    result_t slopes = model_result(model, FSEL_RESULT_DIRECTIONS);
    /* With a filter folded in, a column's coefficient is mostly its neighbours' doing. */
    if (!slopes.count && has_equation(model) && !equation_note(model))
        slopes = model_result(model, FSEL_RESULT_COEFFICIENTS);
    add_directions(&columns, slopes);
    add_trends(&columns, findings);
    if (findings->frequency) {
        begin_column(&columns, "stability",
                     format("the share of %zu refits, on random halves of the samples, that select it%s",
                            findings->refits, is_panel(model) ? " or one that it can stand in for" : ""));
        add_percentages(&columns, findings->frequency, 100);
    }
    add_q_values(&columns);
    add_stand_ins(&columns);
    *legend = columns.legend;
    return grid_of(&columns);
}

/* On spectra the terms all but cancel, so digits count. */
static const char *in_full(double coefficient)
{
    return format("%.12g", coefficient);
}

static void add_coefficients(columns_t *columns, size_t equations)
{
    const result_t coefficients = model_result(columns->model, FSEL_RESULT_COEFFICIENTS);
    for (size_t k = 0; k < equations; k++) {
        begin_column(columns,
                     equations > 1 ? format("coefficient for %s", response_name(columns->model, k))
                                   : "coefficient",
                     NULL);
        for (size_t i = 0; i < columns->rows.count; i++)
            list_add(&columns->cells,
                     in_full(coefficients.values[columns->rows.items[i] + k * columns->width]));
    }
}

grid_t feature_grid(const fsel_model_t *model, size_t most)
{
    const features_t listed = listed_features(model);
    const size_t selected = fsel_model_select(model, NULL, 0);
    const result_t importance = model_result(model, FSEL_RESULT_IMPORTANCE);
    const result_t intercepts = model_result(model, FSEL_RESULT_INTERCEPTS);
    const size_t equations = has_equation(model) ? intercepts.count : 0;
    columns_t columns = name_rows(model, listed, most);
    columns.stand_ins = columns.width;
    add_coefficients(&columns, equations);
    if (importance.count == columns.width) {
        begin_column(&columns, "importance", NULL);
        for (size_t i = 0; i < columns.rows.count; i++)
            list_add(&columns.cells, i < selected ? rounded(importance.values[listed.items[i]]) : "-");
    }
    if (!equations)
        add_directions(&columns, model_result(model, FSEL_RESULT_DIRECTIONS));
    add_q_values(&columns);
    add_stand_ins(&columns);
    grid_t grid = grid_of(&columns);
    for (size_t column = 0; equations && listed.count <= most && column < grid.cols; column++)
        grid_cell(&grid, column == 0           ? "(intercept)"
                         : column <= equations ? in_full(intercepts.values[column - 1])
                                               : "");
    return grid;
}
