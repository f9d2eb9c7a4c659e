#include "table/rows.h"

#include "base/memory.h"
#include "table/number.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_ON_AXIS = 5,
    MOST_SUMMARY_ROWS = 8
};

/* Were the last name missing, and not the first, every column would get its neighbour's. */
void check_row_names(const table_t *table)
{
    const ranks_t names = rank_texts(table->columns[0].texts, table->rows);
    const bool sound = names.count == table->rows && is_whole_column(table, 0);
    release_ranks(names);
    if (!sound)
        fail(EXIT_DATA, "%s: every line has one cell more than the %zu names on line %zu; name every column",
             table->path, table->cols - 1, table->header_line);
    note("the header is one cell short, as R writes it, so the first column is taken for the rows' names");
}

static bool is_only_one(const char *const *texts, size_t rows, size_t row)
{
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        count += strcmp(texts[i], texts[row]) == 0;
    return count == 1;
}

/* Totals under the samples would pass for more samples. A class called "average" has other rows too. */
void refuse_summary_rows(const table_t *table)
{
    static const char *const summaries[] = {
        "total",   "totals",   "total:", "grand total", "sum",    "summe", "mean",    "mean:",
        "average", "average:", "avg",    "mittelwert",  "median", "stdev", "std dev", "standard deviation",
        "minimum", "maximum",  NULL};
    const size_t first = table->rows > MOST_SUMMARY_ROWS + 2 ? table->rows - MOST_SUMMARY_ROWS : 2;
    for (size_t row = first; row < table->rows; row++) {
        for (size_t j = 0; j < table->cols; j++) {
            const char **texts = table->columns[j].texts;
            if (texts && is_one_of(texts[row], summaries) && is_only_one(texts, table->rows, row))
                fail(EXIT_DATA,
                     "%s: \"%s\" marks a summary of the samples; delete such lines, or rename the sample",
                     table_place(table, table->lines[row], j), texts[row]);
        }
    }
}

typedef struct {
    bool is_numeric, is_monotone, is_even; /* each of nine in ten of the values or steps */
} trend_t;

static trend_t trend_of(const double *values, size_t count, size_t stride)
{
    size_t numbers = 0, rises = 0, falls = 0, even = 0;
    double previous = NAN, last_step = NAN;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i * stride], step = value - previous;
        if (isnan(value))
            continue;
        numbers++;
        rises += step > 0;
        falls += step < 0;
        even += fabs(step - last_step) < 0.05 * fabs(step);
        previous = value;
        last_step = step;
    }
    const bool enough = numbers >= FEWEST_ON_AXIS;
    return (trend_t){10 * numbers >= 9 * count,
                     enough && 10 * (rises > falls ? rises : falls) >= 9 * (numbers - 1),
                     enough && 10 * even >= 9 * (numbers - 2)};
}

/* Where the samples are in columns, the line of the response passes for the header. Its "names" are then
 * values or repeated labels, and an axis or a list of names runs down the first column. */
void refuse_samples_in_columns(const table_t *table)
{
    double *names = allocate(table->cols, sizeof *names);
    size_t repeats = 0;
    for (size_t j = 1, first; j < table->cols; j++) {
        const char *name = table->names.items[j];
        if (!parse_number(name, '.', &names[j]))
            names[j] = NAN;
        repeats += *name && look_up_name(&table->index, name, &first) > 1;
    }
    const trend_t across = trend_of(names + 1, table->cols - 1, 1);
    const trend_t down = trend_of(table->values, table->rows, table->cols);
    release(names);
    bool lists_variables =
        down.is_monotone && (table->has_line_above || (down.is_even && !across.is_monotone));
    if (is_text_column(table, 0) && table->columns[0].texts) {
        const ranks_t texts = rank_texts(table->columns[0].texts, table->rows);
        lists_variables = 10 * texts.count >= 9 * table->rows;
        release_ranks(texts);
    }
    if (!table->column_lines && table->cols > 2 && lists_variables &&
        (2 * repeats >= table->cols ||
         (across.is_numeric && (!across.is_even || (down.is_even && table->has_line_above)))))
        fail(EXIT_DATA,
             "%s: line %zu holds the values of %s, so the samples seem to be in columns; add --transpose",
             table->path, table->header_line, table->names.items[0]);
}
