#include "dataset/columns.h"

#include "base/association.h"
#include "base/memory.h"
#include "table/levels.h"
#include "table/spectrum.h"

#include <math.h>
#include <string.h>

/* Of the features, for the others to be left out as no part of the spectrum. */
static const double wavelength_share = 0.7;
/* A two-level text that explains this much of the classes is more likely their batch or their other name. */
static const double alias_share = 0.4;

typedef struct {
    dataset_t *dataset;
    const table_t *table;
    const column_flags_t *given;
    spectrum_t spectrum;
    role_t *roles;
} choice_t;

static size_t claim(const table_t *table, role_t *roles, const char *flag, const char *name, role_t role)
{
    if (!name)
        return NO_COLUMN;
    const size_t column = require_column(table, flag, name);
    if (roles[column] == ROLE_RESPONSE)
        fail(EXIT_USAGE, "%s %s: that column is already a response", flag, name);
    roles[column] = role;
    return column;
}

/* As find_span(), but the ends of a range of wavelengths may lie between the columns, or beyond them. */
static void find_range(const table_t *table, const char *flag, const char *text, size_t *first, size_t *last)
{
    const char *colon = strchr(text, ':'), *start = copy_text(text, strcspn(text, ":"));
    wavelength_t a, b;
    if (!colon || !parse_wavelength(start, &a) || !parse_wavelength(colon + 1, &b) || a.prefixed ||
        b.prefixed || count_columns(table, text, first) ||
        (count_columns(table, start, first) && count_columns(table, colon + 1, last))) {
        find_span(table, flag, text, first, last);
        return;
    }
    const spectrum_t spectrum = find_spectrum(table);
    size_t inside = 0, highest = 0, lowest = 0;
    for (size_t k = 0; k < spectrum.count; k++) {
        const double position = spectrum.positions[spectrum.columns[k]];
        if ((position - a.position) * (position - b.position) > 0)
            continue;
        lowest = spectrum.columns[k];
        highest = inside++ ? highest : lowest;
    }
    if (!inside)
        fail(EXIT_USAGE, "%s %s: %s has no wavelength in that range", flag, text, table->path);
    *first = lowest < highest ? lowest : highest;
    *last = lowest < highest ? highest : lowest;
}

static void apply_ignored(const table_t *table, const list_t *ignored, role_t *roles)
{
    for (size_t i = 0, first, last; i < ignored->count; i++) {
        find_range(table, "--ignore", ignored->items[i], &first, &last);
        if (first == last && roles[first] == ROLE_RESPONSE)
            fail(EXIT_USAGE, "--ignore %s: that column is already a response", ignored->items[i]);
        for (size_t j = first; j <= last; j++)
            roles[j] = roles[j] == ROLE_OPEN ? ROLE_IGNORED : roles[j];
    }
}

columns_t claim_columns(const table_t *table, const column_flags_t *given)
{
    role_t *roles = allocate(table->cols, sizeof *roles);
    columns_t columns = {.roles = roles, .response_count = given->class ? 1 : given->responses.count};
    columns.responses = allocate(columns.response_count, sizeof *columns.responses);
    columns.responses[0] = claim(table, roles, "--class", given->class, ROLE_RESPONSE);
    for (size_t k = 0; k < given->responses.count; k++)
        columns.responses[k] = claim(table, roles, "--response", given->responses.items[k], ROLE_RESPONSE);
    columns.group = claim(table, roles, "--group", given->group, ROLE_CLAIMED);
    columns.id = claim(table, roles, "--id", given->id, ROLE_CLAIMED);
    columns.weights = claim(table, roles, "--weights", given->weights, ROLE_CLAIMED);
    apply_ignored(table, &given->ignored, roles);
    return columns;
}

static bool is_two_level_feature(const choice_t *choice, size_t column)
{
    const table_t *table = choice->table;
    if (kind_of_name(table->names.items[column]) >= NAME_OF_BOOKKEEPING || !code_two_levels(table, column))
        return false;
    const ranks_t *classes = &choice->dataset->class_ranks;
    return (choice->given->missing != 0 || !has_gaps(table, column)) &&
           !(classes->count &&
             share_between_levels(gather_columns(table, &column, 1), classes, table->rows) > alias_share);
}

static role_t role_by_content(const choice_t *choice, size_t column)
{
    const table_t *table = choice->table;
    if (table->columns[column].numbers + table->columns[column].words == 0)
        return ROLE_EMPTY;
    wavelength_t name;
    if (parse_wavelength(table->names.items[column], &name) && !name.prefixed)
        return ROLE_FEATURE;
    if (is_text_column(table, column))
        return is_two_level_feature(choice, column) ? ROLE_FEATURE : ROLE_TEXT;
    return is_numbering(choice->dataset, table, column) ? ROLE_NUMBERING : ROLE_FEATURE;
}

/* A column named by itself is a feature whatever it holds; the columns of a range are judged as usual. */
static void apply_features(const choice_t *choice)
{
    const list_t *features = &choice->given->features;
    role_t *roles = choice->roles;
    for (size_t i = 0, first, last; i < features->count; i++) {
        find_range(choice->table, "--features", features->items[i], &first, &last);
        if (first == last && roles[first] >= ROLE_RESPONSE && roles[first] <= ROLE_IGNORED)
            fail(EXIT_USAGE, "--features %s: another flag gives that column another role",
                 features->items[i]);
        if (first == last)
            roles[first] = ROLE_FEATURE;
        const double *positions = choice->spectrum.positions;
        const bool by_position = choice->spectrum.is_real && !choice->spectrum.has_repeats &&
                                 !isnan(positions[first] + positions[last]);
        for (size_t j = 0; j < choice->table->cols; j++) {
            const bool inside =
                by_position && !isnan(positions[j])
                    ? (positions[j] - positions[first]) * (positions[j] - positions[last]) <= 0
                    : j >= first && j <= last;
            roles[j] = inside && roles[j] == ROLE_OPEN ? role_by_content(choice, j) : roles[j];
        }
    }
}

static void take_open_columns(const choice_t *choice, const char *response)
{
    const table_t *table = choice->table;
    const double *positions = choice->spectrum.positions;
    role_t *roles = choice->roles;
    /* ref_850 may be a reflectance, but y_1, y_2 and y_3 among other columns are responses. */
    const bool has_range = choice->spectrum.is_real || 2 * choice->spectrum.count > table->cols;
    size_t features = 0, wavelengths = 0;
    for (size_t j = 0; j < table->cols; j++) {
        if (roles[j] == ROLE_OPEN)
            roles[j] = role_by_content(choice, j);
        if (roles[j] == ROLE_FEATURE && (!has_range || isnan(positions[j])) &&
            is_marked_as_response(response) && is_marked_as_response(table->names.items[j]))
            roles[j] = ROLE_OTHER_RESPONSE;
        features += roles[j] == ROLE_FEATURE;
        wavelengths += roles[j] == ROLE_FEATURE && !isnan(positions[j]);
    }
    const bool spectra =
        choice->spectrum.is_real && (double)wavelengths >= wavelength_share * (double)features;
    for (size_t j = 0; j < table->cols && spectra; j++)
        if (roles[j] == ROLE_FEATURE && isnan(positions[j]))
            roles[j] = ROLE_NOT_WAVELENGTH;
}

/* @return By column, whether --keep names it. Such a column is a feature whatever it holds. */
static const bool *apply_kept(const choice_t *choice)
{
    const list_t *kept = &choice->given->kept;
    bool *is_kept = allocate(choice->table->cols, sizeof *is_kept);
    for (size_t i = 0; i < kept->count; i++) {
        const size_t j = require_column(choice->table, "--keep", kept->items[i]);
        if (choice->roles[j] >= ROLE_RESPONSE && choice->roles[j] <= ROLE_IGNORED)
            fail(EXIT_USAGE, "--keep %s: another flag gives that column another role", kept->items[i]);
        choice->roles[j] = ROLE_FEATURE;
        is_kept[j] = true;
    }
    return is_kept;
}

/* A filter comes before the cut that --features makes, so it reads half a window on each side of a range. */
static void add_margins(const choice_t *choice)
{
    const size_t *columns = choice->spectrum.columns, count = choice->spectrum.count,
                 half = choice->given->window / 2;
    for (int rising = 0; rising < 2; rising++) {
        for (size_t k = 0, reach = 0; k < count; k++) {
            const size_t j = columns[rising ? count - 1 - k : k];
            const bool serves = reach && (choice->roles[j] == ROLE_OPEN || choice->roles[j] == ROLE_MARGIN) &&
                                !has_gaps(choice->table, j);
            choice->roles[j] = serves ? ROLE_MARGIN : choice->roles[j];
            reach = choice->roles[j] == ROLE_FEATURE ? half : serves ? reach - 1 : 0;
        }
    }
}

static void note_left_out(const table_t *table, const role_t *roles)
{
    static const char *const reasons[ROLE_END] = {
        [ROLE_EMPTY] = "being empty",
        [ROLE_TEXT] = "holding text",
        [ROLE_NUMBERING] = "looking like row or sample numbers",
        [ROLE_OTHER_RESPONSE] = "being named like other responses",
        [ROLE_NOT_WAVELENGTH] = "not being wavelengths",
    };
    for (role_t role = ROLE_EMPTY; role < ROLE_END; role++) {
        list_t names = {0};
        for (size_t j = 0; j < table->cols; j++)
            if (roles[j] == role && (role != ROLE_EMPTY || *table->names.items[j]))
                list_add(&names, column_title(table, j));
        if (names.count)
            note("left out of the features for %s: %s%s", reasons[role], list_join(&names, 25),
                 role >= ROLE_NUMBERING ? " (--features overrides this)" : "");
    }
}

static const char *remedy_for_feature(const table_t *table, size_t column)
{
    const char *word = table->columns[column].word.text;
    if (word && *word == '<')
        return "for a value below a detection limit, empty the cell and add --missing floor, or leave the "
               "column out with --ignore";
    if (is_text_column(table, column))
        return "a feature of text must have just two levels; for more, give each level a column of 0 and 1";
    return "correct it, or empty the cell, or leave the column out with --ignore";
}

static void list_features(const choice_t *choice, columns_t *columns)
{
    const table_t *table = choice->table;
    dataset_t *dataset = choice->dataset;
    columns->features = allocate(table->cols, sizeof *columns->features);
    dataset->margins = allocate(table->cols, sizeof *dataset->margins);
    for (size_t j = 0, same; j < table->cols; j++) {
        if (choice->roles[j] != ROLE_FEATURE && choice->roles[j] != ROLE_MARGIN)
            continue;
        find_column(table, table->names.items[j], &same); /* predict must be able to find it again */
        const char *coded = code_two_levels(table, j);
        if (!coded)
            require_numbers(table, j, remedy_for_feature(table, j));
        if (choice->roles[j] == ROLE_MARGIN)
            dataset->margins[dataset->margin_count++] = dataset->features.count;
        columns->features[dataset->features.count] = j;
        list_add(&dataset->features, coded ? coded : table->names.items[j]);
    }
    if (dataset->features.count == 0)
        fail(EXIT_DATA, "%s has no column left to serve as a feature; name some with --features",
             table->path);
}

void choose_features(dataset_t *dataset, const table_t *table, columns_t *columns,
                     const column_flags_t *given)
{
    const choice_t choice = {dataset, table, given, find_spectrum(table), columns->roles};
    const spectrum_t *spectrum = &choice.spectrum;
    if (given->features.count)
        apply_features(&choice);
    else
        take_open_columns(&choice, dataset->responses.items[0]);
    const bool *is_kept = apply_kept(&choice);
    /* Who asks for a spectral step says that there is a spectrum. */
    const bool asked =
        (given->window || given->corrects_scatter || given->fwhm > 0) && 2 * spectrum->count >= table->cols;
    const bool has_axis = (spectrum->is_real || asked) && !spectrum->has_repeats;
    if (has_axis)
        add_margins(&choice);
    note_left_out(table, columns->roles);
    list_features(&choice, columns);
    double *axis = allocate(dataset->features.count, sizeof *axis);
    size_t placed = 0;
    dataset->is_kept = allocate(dataset->features.count, sizeof *dataset->is_kept);
    for (size_t j = 0; j < dataset->features.count; j++) {
        placed += isnan(axis[j] = spectrum->positions[columns->features[j]]) ? 0 : 1;
        dataset->is_kept[j] = is_kept[columns->features[j]];
    }
    dataset->axis = has_axis && placed ? axis : NULL;
    dataset->wavelengths = spectrum->is_real && placed == dataset->features.count && placed > 1 ? axis : NULL;
    dataset->unit = spectrum->unit;
}
