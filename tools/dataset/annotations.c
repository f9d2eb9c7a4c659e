/* Columns that name or number things, and measure nothing. */
#include "base/memory.h"
#include "dataset/columns.h"
#include "dataset/likeness.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    FEWEST_NUMBERS = 10, /* with fewer, a measurement could fall into the pattern by chance, or by design */
    MOST_ANNOTATIONS = 32
};

/* By its range alone, which spares most columns of counts the sort. */
static bool may_count(const table_t *table, size_t column)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < table->rows; row++) {
        low = fmin(low, table_value(table, row, column));
        high = fmax(high, table_value(table, row, column));
    }
    const double span = high - low + 1, rows = (double)table->rows;
    return span >= FEWEST_GROUPS && span * MOST_REPLICATES >= rows && (span <= 2 * rows || column == 0);
}

/* Whole numbers with few holes, that each occur about equally often, or that count up from 0 or 1. */
static bool is_counter(const table_t *table, size_t column, const ranks_t *levels)
{
    size_t lowest = 0, highest = 0, changes = 0, rises = 0;
    for (size_t row = 1; row < table->rows; row++) {
        lowest = levels->of[row] < levels->of[lowest] ? row : lowest;
        highest = levels->of[row] > levels->of[highest] ? row : highest;
        changes += levels->of[row] != levels->of[row - 1];
        rises += levels->of[row] > levels->of[row - 1];
    }
    const double low = table_value(table, lowest, column), count = (double)levels->count;
    const double span = table_value(table, highest, column) - low + 1;
    if (levels->count == table->rows && (rises == 0 || rises == changes))
        return levels->count >= FEWEST_GROUPS && (span <= 2 * count || column == 0);
    const bool in_runs = changes + 1 == levels->count;
    return levels->count >= FEWEST_NUMBERS && levels->count * MOST_REPLICATES >= table->rows &&
           span <= (in_runs ? 2 : 1.25) * count &&
           (levels->count == table->rows || have_one_size(levels) || (in_runs && low <= 1));
}

/* A counter that the response follows is a factor of the design, such as a cycle or a passage, unless the
 * samples were merely numbered after sorting them by their response. */
static bool is_factor(const dataset_t *dataset, const table_t *table, size_t column)
{
    const size_t rows = table->rows;
    double *values = gather_columns(table, &column, 1);
    const size_t *order = descending_order(values, rows);
    const double *y = dataset->data.y.values;
    size_t changes = 0, rises = 0, ties = 0, agreements = 0;
    for (size_t i = 1; i < rows; i++) {
        const bool same = have_one_response(dataset, order[i], order[i - 1]);
        changes += !same;
        rises += y && y[order[i]] > y[order[i - 1]];
        ties += values[order[i]] == values[order[i - 1]];
        agreements += same && values[order[i]] == values[order[i - 1]];
    }
    const bool sorted =
        y ? rises == 0 || rises == changes : changes <= 2 * dataset->classes.count + rows / 10;
    const bool factor = !sorted && !(ties && agreements == ties) && follows_response(dataset, values, 1);
    release(values);
    return factor;
}

bool is_numbering(const dataset_t *dataset, const table_t *table, size_t column)
{
    const char *name = table->names.items[column];
    const name_kind_t kind = kind_of_name(name);
    if (!is_whole_column(table, column)) /* "Column ID" may be a diameter, and "index" a ratio */
        return kind >= NAME_OF_BOOKKEEPING &&
               (!*name || strcasestr(name, "sample") || strcasestr(name, "date"));
    /* A day for each row would give the classes away, if they were measured one after the other. */
    if (kind >= NAME_OF_BOOKKEEPING || (kind == NAME_OF_QUANTITY && !dataset->classes.count) ||
        has_gaps(table, column))
        return kind >= NAME_OF_BOOKKEEPING;

    if (strcasecmp(name, "group") != 0 && !may_count(table, column))
        return false;
    const ranks_t levels = levels_of(table, column);
    const bool groups = strcasecmp(name, "group") == 0 && levels.count >= FEWEST_GROUPS;
    const bool counts = !groups && (kind == NAME_ORDINARY || levels.count == table->rows) &&
                        is_counter(table, column, &levels);
    const bool factor = counts && is_factor(dataset, table, column);
    release_ranks(levels);
    if (factor)
        note("%s counts like a row number, but the response follows it, so it is kept as a factor of the "
             "design; if it is only the order of measurement, that is drift: leave it out with --ignore",
             name);
    return groups || (counts && !factor);
}

/* 0 if the column does not name samples; larger for a likelier one. */
static int naming_score(const table_t *table, const role_t *roles, size_t column)
{
    const column_t *cells = &table->columns[column];
    const char *name = table->names.items[column];
    if (!cells->texts || cells->numbers + cells->words == 0 || roles[column] == ROLE_FEATURE ||
        roles[column] == ROLE_RESPONSE)
        return 0;
    const bool text = is_text_column(table, column);
    if (kind_of_name(name) == NAME_OF_SAMPLE && (text || is_whole_column(table, column)))
        return text ? 3 : 2;
    if (!text || (*name && kind_of_name(name) == NAME_OF_BOOKKEEPING && strcasecmp(name, "name") != 0))
        return 0;
    const ranks_t levels = levels_of(table, column);
    release_ranks(levels);
    return levels.count == table->rows ||
           (levels.count >= FEWEST_GROUPS && levels.count * MOST_REPLICATES >= table->rows);
}

size_t find_name_column(const table_t *table, const role_t *roles)
{
    size_t best = NO_COLUMN;
    int best_score = 0;
    for (size_t j = 0; j < table->cols; j++) {
        const int score = naming_score(table, roles, j);
        best = score > best_score ? j : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

void list_annotations(dataset_t *dataset, const table_t *table, const role_t *roles)
{
    dataset->annotations = allocate(MOST_ANNOTATIONS, sizeof *dataset->annotations);
    for (size_t j = 0; j < table->cols && dataset->annotation_count < MOST_ANNOTATIONS; j++) {
        const bool text = is_text_column(table, j) && table->columns[j].texts;
        if (roles[j] < ROLE_CLAIMED || roles[j] == ROLE_EMPTY || roles[j] == ROLE_OTHER_RESPONSE ||
            !(table->columns[j].texts || (is_whole_column(table, j) && !has_gaps(table, j))))
            continue;
        const ranks_t levels = levels_of(table, j);
        const bool numbering = !text && (roles[j] == ROLE_NUMBERING || is_counter(table, j, &levels));
        dataset->annotations[dataset->annotation_count++] =
            (annotation_t){j, column_title(table, j), levels, numbering};
    }
}
