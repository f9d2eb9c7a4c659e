#include "dataset/dataset.h"

#include "base/memory.h"
#include "dataset/columns.h"
#include "dataset/likeness.h"
#include "optics/filters.h"
#include "table/number.h"
#include "table/rows.h"

#include <fsel/options.h>

#include <math.h>

enum {
    LISTED = 8
};

static bool lacks_response(const table_t *table, const columns_t *columns, bool classes, size_t row)
{
    if (classes)
        return means_missing(table->columns[columns->responses[0]].texts[row]);
    for (size_t k = 0; k < columns->response_count; k++)
        if (isnan(table_value(table, row, columns->responses[k])))
            return true;
    return false;
}

void keep_usable_rows(table_t *table, const columns_t *columns, bool classes, const list_t *names)
{
    size_t *rows = allocate(table->rows, sizeof *rows), count = 0;
    list_t dropped = {0};
    for (size_t row = 0; row < table->rows; row++) {
        if (lacks_response(table, columns, classes, row) ||
            (columns->weights != NO_COLUMN && table_value(table, row, columns->weights) == 0))
            list_add(&dropped, dropped.count < LISTED ? format("%zu", table->lines[row]) : "");
        else
            rows[count++] = row;
    }
    const char *responses = list_join(names, 5);
    const char *gap =
        names->count ? format("no value for %s%s", names->count > 1 ? "one of " : "", responses) : "";
    if (dropped.count)
        note("left out %zu row%s with %s%s: %s%s %s", dropped.count, plural(dropped.count),
             columns->weights == NO_COLUMN ? ""
             : *gap                        ? "a weight of 0 or "
                                           : "a weight of 0",
             gap, row_word(table), plural(dropped.count), list_join(&dropped, LISTED));
    if (count < 2)
        fail(EXIT_DATA, "%s has %zu row%s%s%s; at least 2 are needed", table->path, count, plural(count),
             *gap ? " with a value for " : "", responses);
    keep_rows(table, rows, count);
}

/* The library would refuse these too, but it cannot name the line. */
fsel_matrix_t checked_matrix(const table_t *table, const size_t *columns, size_t cols)
{
    for (size_t i = 0; i < table->rows; i++)
        for (size_t j = 0; j < cols; j++)
            if (fabs(table_value(table, i, columns[j])) > 1e100)
                fail(EXIT_DATA, "%s: %g is past the limit of 1e100; correct it, or empty the cell",
                     table_place(table, table->lines[i], columns[j]), table_value(table, i, columns[j]));
    return (fsel_matrix_t){gather_columns(table, columns, cols), table->rows, cols, 0};
}

static void read_responses(dataset_t *dataset, table_t *table, const columns_t *columns, bool classes)
{
    for (size_t k = 0; k < columns->response_count; k++) {
        const size_t column = columns->responses[k];
        if (column == 0)
            refuse_samples_in_columns(table);
        list_add(&dataset->responses, table->names.items[column]);
        if (!classes)
            require_numbers(table, column,
                            is_text_column(table, column)
                                ? "for labels use --class in place of --response"
                                : "correct it, or empty the cell to leave the row out");
    }
    keep_usable_rows(table, columns, classes, &dataset->responses);
    dataset->data.x.rows = table->rows;
    if (classes)
        read_classes(dataset, table, columns->responses[0]);
    else
        dataset->data.y = checked_matrix(table, columns->responses, columns->response_count);
}

const double *read_weights(const table_t *table, size_t column)
{
    require_numbers(table, column, "give every row a weight of 0 or more");
    for (size_t row = 0; row < table->rows; row++)
        if (!(table_value(table, row, column) > 0))
            fail(EXIT_DATA, "%s: the weight is missing or negative; give every row a weight of 0 or more",
                 table_place(table, table->lines[row], column));
    return gather_columns(table, &column, 1);
}

/* Gaps that follow the response are no accident, and a mean would erase what they say. A floor suits only
 * amounts, which are never negative. */
static void judge_gaps(dataset_t *dataset, const table_t *table, const columns_t *columns, double missing)
{
    const fsel_matrix_t *x = &dataset->data.x;
    double *absent = allocate(x->rows, sizeof *absent);
    size_t *with_gaps = allocate(x->cols, sizeof *with_gaps), count = 0;
    for (size_t j = 0; j < x->cols; j++)
        if (has_gaps(table, columns->features[j]))
            with_gaps[count++] = j;
    list_t telling = {0};
    const char *first = NULL;
    bool amounts = true;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < x->rows; i++) {
            absent[i] = isnan(x->values[i + with_gaps[k] * x->rows]) != 0;
            amounts &= !(x->values[i + with_gaps[k] * x->rows] < 0);
            if (!first && absent[i] != 0)
                first = table_place(table, table->lines[i], columns->features[with_gaps[k]]);
        }
        if (follows_response(dataset, absent, count))
            list_add(&telling, dataset->features.items[with_gaps[k]]);
    }
    const char *sign =
        format("the gaps in %s follow %s", list_join(&telling, LISTED), list_join(&dataset->responses, 3));
    dataset->floors = telling.count && amounts && missing == 0;
    if (dataset->floors)
        note("%s, as values below a detection limit do, so all gaps are filled with half their column's "
             "least value (--missing floor); if it was not measured in those samples, leave it out with "
             "--ignore",
             sign);
    else if (first && (missing == 0 || missing == FSEL_MISSING_REFUSE))
        fail(EXIT_DATA,
             "%s: the value is missing%s; fill it in, or add --missing mean to use the column's mean, or "
             "--missing floor if it is below a detection limit, or leave the column out with --ignore",
             first, telling.count ? format(", and %s", sign) : "");
    else if (telling.count && missing == FSEL_MISSING_MEAN)
        note("%s, and the mean erases that; if they are below a detection limit, use --missing floor", sign);
}

static table_t read_for(table_request_t request, const column_flags_t *given)
{
    const char *const labels[] = {given->class, given->group, given->id};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (labels[i]) {
            list_add(&request.labels, labels[i]);
            list_add(&request.expected, labels[i]);
        }
    }
    for (size_t k = 0; k < given->responses.count; k++)
        list_add(&request.expected, given->responses.items[k]);
    return read_table(&request);
}

dataset_t load_dataset(const char *path, table_request_t request, const column_flags_t *given)
{
    request.path = path;
    table_t table = read_for(request, given);
    columns_t columns = claim_columns(&table, given);
    dataset_t dataset = {.path = table.path, .lines = table.lines, .row_word = row_word(&table)};
    read_responses(&dataset, &table, &columns, given->class);
    if (columns.weights != NO_COLUMN)
        dataset.data.weights = read_weights(&table, columns.weights);
    choose_features(&dataset, &table, &columns, given);
    dataset.data.x = checked_matrix(&table, columns.features, dataset.features.count);
    judge_gaps(&dataset, &table, &columns, given->missing);
    const size_t names = columns.id != NO_COLUMN ? columns.id : find_name_column(&table, columns.roles);
    dataset.names = names != NO_COLUMN ? column_texts(&table, names) : NULL;
    dataset.name_title = names != NO_COLUMN ? table.names.items[names] : NULL;
    dataset.name_column = names;
    dataset.unused = table.unused;
    dataset.unused_count = table.unused_count;
    list_annotations(&dataset, &table, columns.roles);
    if (!given->no_groups)
        group_replicates(&dataset, &table, &columns);
    release(table.values);
    if (given->fwhm > 0)
        apply_filters(&dataset, given->fwhm);
    return dataset;
}

size_t sample_count(const dataset_t *dataset)
{
    return dataset->groups ? dataset->groups : dataset->data.x.rows;
}

double row_weight(const dataset_t *dataset, size_t row)
{
    return dataset->data.weights ? dataset->data.weights[row] : 1;
}

const char *sample_title(const dataset_t *dataset, size_t row)
{
    return dataset->names && *dataset->names[row] ? dataset->names[row]
                                                  : format("%s %zu", dataset->row_word, dataset->lines[row]);
}
