#include "analysis/summary.h"

#include "analysis/model.h"
#include "base/memory.h"

enum {
    LISTED_WILD_ROWS = 20,
    LISTED_SUSPECTS = 8
};

const char *describe_dataset(const dataset_t *dataset)
{
    const list_t *features = &dataset->features;
    const char *text = format("%zu rows", dataset->data.x.rows);
    if (sample_count(dataset) < dataset->data.x.rows)
        text = format("%s of %zu samples", text, dataset->groups);
    if (dataset->classes.count)
        text = format("%s, %zu classes", text, dataset->classes.count);
    const size_t count = features->count - dataset->margin_count;
    if (dataset->filter_width > 0)
        return format("%s, %zu %s%s, with a width of %g at half height", text, count,
                      dataset->wavelengths ? "filter" : "filters and other column", plural(count),
                      dataset->filter_width);
    const char *margins =
        dataset->margin_count ? format(", and %zu beside them for the filter", dataset->margin_count) : "";
    if (!dataset->wavelengths || dataset->margin_count)
        return format("%s, %zu %s%s%s", text, count, dataset->wavelengths ? "wavelength" : "feature",
                      plural(count), margins);
    const size_t *order = descending_order(dataset->wavelengths, count);
    return format("%s, %zu wavelengths from %s to %s", text, count, features->items[order[count - 1]],
                  features->items[order[0]]);
}

static const char *with_rmse(const char *text, const findings_t *findings, size_t k, figure_t rmse)
{
    return format("%s%s %s for %s", text, k ? "," : "", with_error(rmse.value, rmse.error),
                  shortened(findings->dataset->responses.items[k], 14));
}

const char *headline(const findings_t *findings)
{
    if (findings->dataset->classes.count)
        return format("AUC %s, accuracy %s, balanced %s", share_with_interval(findings->auc),
                      percent_with_interval(findings->accuracy),
                      percent_with_interval(findings->balanced_accuracy));
    const char *text = "RMSE";
    for (size_t k = 0; k < findings->dataset->responses.count; k++)
        text = with_rmse(text, findings, k, findings->errors[k].rmse);
    return text;
}

static const char *describe_wild_row(const dataset_t *dataset, wild_row_t wild)
{
    const fsel_data_t *data = &dataset->data;
    const char *title = sample_title(dataset, wild.row);
    if (wild.feature >= 0)
        return format("%s (column %s is %g)", title, dataset->features.items[wild.feature],
                      data->x.values[wild.row + (size_t)wild.feature * data->x.rows]);
    if (wild.response >= 0)
        return format("%s (%s is %g, which does not fit its features)", title,
                      dataset->responses.items[wild.response],
                      data->y.values[wild.row + (size_t)wild.response * data->y.rows]);
    return format("%s (its %s unlike the others)", title,
                  dataset->wavelengths ? "spectrum is" : "features are");
}

const char *describe_wild_rows(const findings_t *findings)
{
    list_t rows = {0};
    for (size_t k = 0; k < findings->wild_count; k++)
        list_add(&rows, describe_wild_row(findings->dataset, findings->wild[k]));
    return format("%zu wild row%s %s: %s", rows.count, plural(rows.count),
                  findings->set_aside ? "set aside" : "kept in the fit (see --outliers)",
                  list_join(&rows, LISTED_WILD_ROWS));
}

const char *describe_suspects(const findings_t *findings, size_t response, blame_t blame)
{
    const dataset_t *dataset = findings->dataset;
    size_t *rows;
    list_t names = {0};
    const size_t count = suspect_rows(findings, response, blame, &rows);
    const char **titles = allocate(count, sizeof *titles);
    for (size_t i = 0; i < count; i++)
        titles[i] = sample_title(dataset, rows[i]);
    const ranks_t ranks = rank_texts(titles, count); /* replicates may share a name */
    bool *is_listed = allocate(ranks.count, sizeof *is_listed);
    for (size_t i = 0; i < count; i++) {
        if (!is_listed[ranks.of[i]])
            list_add(&names, titles[i]);
        is_listed[ranks.of[i]] = true;
    }
    if (!names.count)
        return NULL;
    if (blame == BLAME_RESPONSE)
        return format("Worth checking %s again: %s", dataset->responses.items[response],
                      list_join(&names, LISTED_SUSPECTS));
    return format("Worth measuring again, since the %s unusual and %s is missed: %s",
                  dataset->wavelengths ? "spectrum is" : "features are", dataset->responses.items[response],
                  list_join(&names, LISTED_SUSPECTS));
}

void print_suspects(const findings_t *findings)
{
    for (size_t k = 0; k < findings->dataset->responses.count; k++) {
        for (blame_t blame = BLAME_RESPONSE; blame <= BLAME_FEATURES; blame++) {
            const char *suspects = describe_suspects(findings, k, blame);
            if (suspects)
                puts(printable(suspects));
        }
    }
}

const char *sound_headline(const findings_t *findings)
{
    const figure_t *errors = sound_errors(findings);
    const char *text = format("Not counting the wild row%s: ", plural(findings->wild_count));
    if (findings->dataset->classes.count)
        return format("%saccuracy %s", text, percent_with_interval(*errors));
    text = format("%sRMSE", text);
    for (size_t k = 0; k < findings->dataset->responses.count; k++)
        text = with_rmse(text, findings, k, errors[k]);
    return text;
}

static grid_t class_grid(const findings_t *findings)
{
    const list_t *classes = &findings->dataset->classes;
    grid_t grid = {0};
    grid_heading(&grid, "class");
    grid_heading(&grid, "rows");
    grid_heading(&grid, "recall (sensitivity)");
    grid_heading(&grid, "precision");
    for (size_t c = 0; c < classes->count; c++) {
        grid_cell(&grid, classes->items[c]);
        grid_cell(&grid, format("%zu", findings->dataset->class_ranks.sizes[c]));
        grid_cell(&grid, percent_with_interval(findings->recall[c]));
        grid_cell(&grid, percent_with_interval(findings->precision[c]));
    }
    return grid;
}

grid_t error_grid(const findings_t *findings)
{
    static const char *const headings[] = {"response", "RMSE", "R²", "bias", "SECV", "slope", "RPD"};
    const list_t *responses = &findings->dataset->responses;
    if (findings->dataset->classes.count)
        return class_grid(findings);
    grid_t grid = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        grid_heading(&grid, headings[i]);
    for (size_t k = 0; k < responses->count; k++) {
        const errors_t *errors = &findings->errors[k];
        const figure_t values[] = {errors->rmse, errors->r2,    errors->bias,
                                   errors->sep,  errors->slope, errors->rpd};
        grid_cell(&grid, responses->items[k]);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            grid_cell(&grid, with_error(values[i].value, values[i].error));
    }
    return grid;
}

const char *error_legend(const findings_t *findings)
{
    const char *source = findings->draws > 1 ? format("the samples and %zu draws of folds", findings->draws)
                                             : "the samples, on one draw of folds";
    if (findings->dataset->classes.count)
        return format("In brackets are 95%% intervals, over %s.\nAlways naming the largest class gives an "
                      "accuracy of %s, and a guess an AUC of 0.5.",
                      source, percent(findings->majority));
    return format("± is one standard error, over %s.\nSECV is the cross-validated error less the bias. The "
                  "slope is of measured on predicted.",
                  source);
}
