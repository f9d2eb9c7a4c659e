#include "transfer/samples.h"

#include "base/memory.h"
#include "base/status.h"
#include "table/levels.h"
#include "transfer/resampling.h"

#include <math.h>

static table_t read_for_model(const fsel_model_t *model, const char *path, table_request_t request,
                              const column_flags_t *given)
{
    const features_t needed = needed_features(model);
    const bool classifies = fsel_model_count(model, FSEL_COUNT_CLASSES);
    const char *const labels[] = {given->id, given->group,
                                  given->class ? given->class
                                  : classifies ? response_name(model, 0)
                                               : NULL};
    request.path = path;
    for (size_t i = 0; i < needed.count; i++)
        list_add(&request.expected, column_name_of(feature_name(model, needed.items[i])));
    for (size_t k = 0; k < given->responses.count; k++)
        list_add(&request.expected, given->responses.items[k]);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (labels[i])
            list_add(&request.labels, labels[i]);
    return read_table(&request);
}

/* The name that stands in for a missing one, such as x400, counts the columns, and is no wavelength. */
static size_t count_matches(const samples_t *samples, size_t j, size_t *column)
{
    const char *name = feature_name(samples->model, j);
    return is_named_feature(samples->model, j) ? count_columns(&samples->table, name, column)
                                               : look_up_name(&samples->table.index, name, column);
}

/* A model of spectra checks the whole spectrum, where the table has more of it than the model needs.
 * @return The names of the needed columns that the table lacks. */
static list_t find_columns(samples_t *samples)
{
    const fsel_model_t *model = samples->model;
    list_t absent = {0};
    samples->width = fsel_model_count(model, FSEL_COUNT_FEATURES);
    samples->needed = needed_features(model);
    samples->columns = allocate(samples->width, sizeof *samples->columns);
    for (size_t j = 0; j < samples->width; j++)
        if (count_matches(samples, j, &samples->columns[j]) != 1)
            samples->columns[j] = NO_COLUMN;
    for (size_t i = 0; i < samples->needed.count; i++) {
        const size_t j = samples->needed.items[i];
        if ((!is_named_feature(model, j) && samples->columns[j] == NO_COLUMN) ||
            !find_feature(&samples->table, feature_name(model, j), &samples->columns[j]))
            list_add(&absent, column_name_of(feature_name(model, j)));
    }
    return absent;
}

static bool counts_from_one(const samples_t *samples)
{
    size_t column;
    return !look_up_name(&samples->table.index, "x0", &column) &&
           look_up_name(&samples->table.index, format("x%zu", samples->width), &column);
}

static void require_columns(samples_t *samples)
{
    const table_t *table = &samples->table;
    list_t absent = find_columns(samples);
    const char *refusal = NULL;
    const fsel_model_t *resampled =
        absent.count ? resample_for(samples->model, table, &absent, &refusal) : NULL;
    if (resampled) {
        samples->model = resampled;
        absent = find_columns(samples);
    }
    const bool nameless = samples->needed.count && !is_named_feature(samples->model, *samples->needed.items);
    if (nameless && !refusal && (absent.count || counts_from_one(samples)))
        fail(EXIT_DATA,
             "the model has no names for its columns, as after `fsel show --strip`, so they cannot be found "
             "in %s; use the whole model, or name its %zu columns x0 to x%zu in order",
             table->path, samples->width, samples->width - 1);
    if (absent.count)
        fail(EXIT_DATA, "%s lacks %zu of the %zu columns that the model reads: %s; %s%s", table->path,
             absent.count, samples->needed.count, list_join(&absent, 8),
             refusal ? format("it cannot be resampled, since %s; ", refusal) : "",
             suggest_columns(table, absent.items[0]));
}

samples_t load_samples(const fsel_model_t *model, const char *path, table_request_t request,
                       const column_flags_t *given)
{
    table_t table = read_for_model(model, path, request, given);
    samples_t samples = {.model = model, .table = table};
    role_t *roles = allocate(table.cols, sizeof *roles);
    require_columns(&samples);
    for (size_t i = 0; i < samples.needed.count; i++) {
        const size_t j = samples.needed.items[i];
        roles[samples.columns[j]] = ROLE_FEATURE;
        read_feature(&table, feature_name(samples.model, j), samples.columns[j]);
    }
    for (size_t k = 0, column; k < fsel_model_count(model, FSEL_COUNT_RESPONSES); k++) {
        const char *name = k < given->responses.count ? given->responses.items[k] : given->class;
        if (look_up_name(&table.index, name ? name : response_name(model, k), &column))
            roles[column] = ROLE_RESPONSE;
    }
    samples.id = given->id ? require_column(&table, "--id", given->id) : find_name_column(&table, roles);
    if (samples.id != NO_COLUMN)
        column_texts(&table, samples.id);
    return samples;
}

static double value_at(const samples_t *samples, size_t row, size_t j)
{
    return samples->columns[j] == NO_COLUMN ? NAN : table_value(&samples->table, row, samples->columns[j]);
}

static void gather_sample(const samples_t *samples, size_t row, double *sample)
{
    for (size_t j = 0; j < samples->width; j++)
        sample[j] = value_at(samples, row, j);
}

fsel_matrix_t gather_samples(const samples_t *samples)
{
    const size_t rows = samples->table.rows;
    double *values = allocate(rows * samples->width, sizeof *values);
    for (size_t row = 0; row < rows; row++)
        for (size_t j = 0; j < samples->width; j++)
            values[row + j * rows] = value_at(samples, row, j);
    return (fsel_matrix_t){values, rows, samples->width, 0};
}

bool read_sample(const samples_t *samples, size_t row, double *sample, fsel_reading_t *readings)
{
    const fsel_model_t *model = samples->model;
    const size_t size = fsel_model_scratch_size(model);
    void *scratch = resize(NULL, size, 1);
    fsel_error_t error;
    gather_sample(samples, row, sample);
    const fsel_status_t status =
        fsel_model_read(model, sample, samples->width, readings,
                        fsel_model_count(model, FSEL_COUNT_RESPONSES), scratch, size, &error);
    release(scratch);
    if (status != FSEL_ERROR_DATA)
        check(status, &error, "cannot predict");
    return status == FSEL_OK;
}

void refuse_sample(const samples_t *samples, size_t row, const char *outcome)
{
    const table_t *table = &samples->table;
    for (size_t i = 0; i < samples->needed.count; i++)
        if (isnan(value_at(samples, row, samples->needed.items[i])))
            fail(EXIT_DATA,
                 "%s: the value is missing, and %s; fill it in, or fit the model with --missing mean",
                 table_place(table, table->lines[row], samples->columns[samples->needed.items[i]]), outcome);
    fail(EXIT_DATA, "%s, %s %zu: the model cannot be computed for these values, and %s; check them",
         table->path, row_word(table), table->lines[row], outcome);
}

const fsel_reading_t *read_all_samples(const samples_t *samples)
{
    const size_t rows = samples->table.rows,
                 responses = fsel_model_count(samples->model, FSEL_COUNT_RESPONSES);
    fsel_reading_t *all = allocate(rows * responses, sizeof *all), *own = allocate(responses, sizeof *own);
    double *sample = allocate(samples->width, sizeof *sample);
    for (size_t row = 0; row < rows; row++) {
        if (!read_sample(samples, row, sample, own))
            refuse_sample(samples, row, "the row is of no use (--exclude leaves it out)");
        for (size_t k = 0; k < responses; k++)
            all[row + k * rows] = own[k];
    }
    return all;
}
