/* A lab's table in memory. Reading judges no cell: a column's faults count only once it is asked for. */
#ifndef TOOLS_TABLE_H
#define TOOLS_TABLE_H

#include "base/ranks.h"
#include "table/names.h"

#include <stdint.h>

typedef struct {
    const char *path;
    const char *encoding; /* NULL for UTF-8 */
    char mark;            /* the decimal mark, or 0 to work it out */
    list_t expected;      /* names that tell the header from a title */
    list_t labels;        /* columns whose cells are names, even if they look like numbers */
    bool transposed;      /* the samples are in columns */
    list_t excluded;      /* names of samples to leave out */
    const char *id;       /* the column that has those names; NULL to look in any */
} table_request_t;

/* The first cell of some kind in a column. */
typedef struct {
    const char *text; /* NULL if there is none */
    size_t line;
} example_t;

typedef struct {
    const char **texts; /* by row; NULL unless the column may hold names */
    uint32_t numbers, words;
    bool mark_is_sure;
    example_t word;      /* neither a number nor missing */
    example_t thousands; /* 1,234, which was read as 1234 */
} column_t;

/* What is remembered of a row that was left out. */
typedef struct {
    size_t line;
    const char **texts; /* by column; NULL where none were kept */
} unused_row_t;

typedef struct {
    const char *path;
    char mark;
    bool mark_given;
    size_t rows, cols, header_line;
    size_t rows_read; /* which the columns' counts cover, whatever rows are kept */
    list_t names;
    name_index_t index, positions;
    column_t *columns;
    size_t *lines;  /* by row */
    double *values; /* row-major; NaN where the cell is not a number */
    /* NULL unless the file was transposed. It then has each column's line, and `lines` count the file's
     * columns. */
    size_t *column_lines;
    unused_row_t *unused;
    size_t unused_count;
    bool has_line_above; /* as full as the header */
} table_t;

table_t read_table(const table_request_t *request);

static inline double table_value(const table_t *table, size_t row, size_t column)
{
    return table->values[row * table->cols + column];
}

/* A copy of some columns, column-major. */
double *gather_columns(const table_t *table, const size_t *columns, size_t count);

/* The texts of a column that keeps them. Fails unless they are UTF-8. */
const char **column_texts(const table_t *table, size_t column);

/* Whether any cell has no value; and whether all that have one are whole numbers. */
bool has_gaps(const table_t *table, size_t column);
bool is_whole_column(const table_t *table, size_t column);

/* Numbers the distinct cells, ascending. In a column of text, each missing cell counts as a level of its own.
 */
ranks_t levels_of(const table_t *table, size_t column);

/* Adds a row to `unused`. */
void remember_unused(table_t *table, size_t row, size_t line);

/* Keeps the rows that are listed, ascending. */
void keep_rows(table_t *table, const size_t *rows, size_t count);

/* "line", or "column" where the file was transposed. */
const char *row_word(const table_t *table);

/* "data.csv, line 5, column 3 (fat)". */
const char *table_place(const table_t *table, size_t line, size_t column);

/* The column's name, or "column 3" if it has none. */
const char *column_title(const table_t *table, size_t column);

/* How many columns have the name, or else its wavelength. If any, `column` receives the first. */
size_t count_columns(const table_t *table, const char *name, size_t *column);

/* False if there is no such column. Fails if there are two. */
bool find_column(const table_t *table, const char *name, size_t *column);

/* The column that a flag names. */
size_t require_column(const table_t *table, const char *flag, const char *name);

/* The same for NAME, or FIRST:LAST in either order. A name may hold a colon itself. */
void find_span(const table_t *table, const char *flag, const char *text, size_t *first, size_t *last);

/* "the nearest names are a, b, c". */
const char *suggest_columns(const table_t *table, const char *name);

/* Whether the column holds text rather than numbers with a few faults. */
bool is_text_column(const table_t *table, size_t column);

/* Fails unless each cell is missing or one number beyond doubt. `remedy` ends the message about a word. */
void require_numbers(const table_t *table, size_t column, const char *remedy);

/* Fails unless the text, from that place in the table, is UTF-8. */
void require_utf8(const table_t *table, size_t line, size_t column, const char *text);

#endif
