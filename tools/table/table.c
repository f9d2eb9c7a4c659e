#include "table/table.h"

#include "base/memory.h"
#include "table/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROW_BLOCK = 64
};

double *gather_columns(const table_t *table, const size_t *columns, size_t count)
{
    const size_t rows = table->rows;
    double *values = allocate(rows, count * sizeof *values);
    for (size_t start = 0; start < rows; start += ROW_BLOCK) /* a block's lines stay in the cache */
        for (size_t j = 0; j < count; j++)
            for (size_t i = start; i < rows && i < start + ROW_BLOCK; i++)
                values[i + j * rows] = table_value(table, i, columns[j]);
    return values;
}

const char **column_texts(const table_t *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        require_utf8(table, table->lines[row], column, table->columns[column].texts[row]);
    return table->columns[column].texts;
}

bool has_gaps(const table_t *table, size_t column)
{
    for (size_t row = 0; row < table->rows && table->columns[column].numbers < table->rows_read; row++)
        if (isnan(table_value(table, row, column)))
            return true;
    return false;
}

bool is_whole_column(const table_t *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        if (table_value(table, row, column) > floor(table_value(table, row, column)))
            return false;
    return true;
}

ranks_t levels_of(const table_t *table, size_t column)
{
    const column_t *cells = &table->columns[column];
    if (!cells->texts || (!cells->words && !has_gaps(table, column) && is_whole_column(table, column))) {
        double *values = gather_columns(table, &column, 1);
        const ranks_t levels = rank_rows(values, table->rows, 1);
        release(values);
        return levels;
    }
    const char **texts = allocate(table->rows, sizeof *texts);
    for (size_t row = 0; row < table->rows; row++)
        texts[row] = means_missing(cells->texts[row]) ? format(" %zu", row) : cells->texts[row];
    const ranks_t levels = rank_texts(texts, table->rows);
    release(texts);
    return levels;
}

void remember_unused(table_t *table, size_t row, size_t line)
{
    const char **texts = allocate(table->cols, sizeof *texts);
    for (size_t j = 0; j < table->cols; j++)
        texts[j] = table->columns[j].texts ? table->columns[j].texts[row] : NULL;
    table->unused = grow(table->unused, table->unused_count, sizeof *table->unused);
    table->unused[table->unused_count++] = (unused_row_t){line, texts};
}

void keep_rows(table_t *table, const size_t *rows, size_t count)
{
    for (size_t row = 0, kept = 0; row < table->rows; row++) {
        if (kept < count && rows[kept] == row)
            kept++;
        else
            remember_unused(table, row, table->lines[row]);
    }
    for (size_t i = 0; i < count && count < table->rows; i++) {
        memmove(table->values + i * table->cols, table->values + rows[i] * table->cols,
                table->cols * sizeof *table->values);
        table->lines[i] = table->lines[rows[i]];
        for (size_t j = 0; j < table->cols; j++)
            if (table->columns[j].texts)
                table->columns[j].texts[i] = table->columns[j].texts[rows[i]];
    }
    table->rows = count;
}

const char *row_word(const table_t *table)
{
    return table->column_lines ? "column" : "line";
}

static const char *cell_place(const table_t *table, size_t line, size_t column)
{
    if (table->column_lines)
        return format("%s, line %zu, column %zu", table->path, table->column_lines[column], line);
    return format("%s, line %zu, column %zu", table->path, line, column + 1);
}

const char *table_place(const table_t *table, size_t line, size_t column)
{
    const char *name = column < table->names.count ? table->names.items[column] : "";
    return format("%s%s", cell_place(table, line, column), *name ? format(" (%s)", shortened(name, 60)) : "");
}

const char *column_title(const table_t *table, size_t column)
{
    const char *name = table->names.items[column];
    return *name ? name : format("column %zu", column + 1);
}

size_t count_columns(const table_t *table, const char *name, size_t *column)
{
    const size_t count = look_up_name(&table->index, name, column);
    return count ? count : look_up_wavelength(&table->positions, name, column);
}

bool find_column(const table_t *table, const char *name, size_t *column)
{
    const size_t count = count_columns(table, name, column);
    if (count > 1)
        fail(EXIT_DATA, "%s: %zu columns have this name; give each a name of its own",
             table_place(table, table->header_line, *column), count);
    return count == 1;
}

static bool first_column_has(const table_t *table, const char *name)
{
    const char **texts = table->columns[0].texts;
    wavelength_t wavelength;
    const bool is_position = parse_wavelength(name, &wavelength) && !wavelength.prefixed;
    for (size_t row = 0; row < table->rows; row++)
        if ((texts && strcmp(texts[row], name) == 0) ||
            (is_position && table_value(table, row, 0) == wavelength.position))
            return true;
    return strcmp(table->names.items[0], name) == 0;
}

const char *suggest_columns(const table_t *table, const char *name)
{
    if (table->cols == 1 && !table->column_lines)
        return format("line %zu has only one cell: separate the cells by commas, semicolons or tabs",
                      table->header_line);
    if (first_column_has(table, name))
        return table->column_lines
                   ? "the first line has that name, so leave out --transpose"
                   : "a line starts with that name; if the samples are in columns, add --transpose";
    const list_t nearest = nearest_names(&table->names, name, 3);
    return format("the nearest names %s %zu are %s", table->column_lines ? "in column" : "on line",
                  table->header_line, list_join(&nearest, 3));
}

size_t require_column(const table_t *table, const char *flag, const char *name)
{
    size_t column;
    if (!find_column(table, name, &column))
        fail(EXIT_USAGE, "%s %s: %s has no such column; %s", flag, name, table->path,
             suggest_columns(table, name));
    return column;
}

void find_span(const table_t *table, const char *flag, const char *text, size_t *first, size_t *last)
{
    const char *colon = strchr(text, ':');
    if (!colon || find_column(table, text, first)) {
        *first = *last = require_column(table, flag, text);
        return;
    }
    for (const char *next; (next = strchr(colon + 1, ':')); colon = next)
        if (find_column(table, copy_text(text, (size_t)(colon - text)), first))
            break;
    const size_t a = require_column(table, flag, copy_text(text, (size_t)(colon - text)));
    const size_t b = require_column(table, flag, colon + 1);
    *first = a < b ? a : b;
    *last = a < b ? b : a;
}

static bool has_other_mark(const table_t *table, const char *text)
{
    double value;
    return parse_number(text, other_mark(table->mark), &value) != NUMBER_NONE;
}

bool is_text_column(const table_t *table, size_t column)
{
    const column_t *cells = &table->columns[column];
    return cells->words > cells->numbers && !has_other_mark(table, cells->word.text);
}

/* 22.5% or 3.1 mg/l, but no code such as 1a. */
static bool has_unit(const table_t *table, const char *text)
{
    const size_t length = strcspn(text, "% ");
    double value;
    return text[length] && parse_number(copy_text(text, length), table->mark, &value) != NUMBER_NONE;
}

static const char *mark_name(char mark)
{
    return mark == '.' ? "point" : "comma";
}

void require_numbers(const table_t *table, size_t column, const char *remedy)
{
    const column_t *cells = &table->columns[column];
    const example_t *word = &cells->word, *thousands = &cells->thousands;
    if (word->text && has_other_mark(table, word->text))
        fail(EXIT_DATA,
             "%s: \"%s\" has a decimal %s, but the table is read with a decimal %s; use one mark throughout, "
             "or name it with --decimal",
             table_place(table, word->line, column), word->text, mark_name(other_mark(table->mark)),
             mark_name(table->mark));
    if (word->text)
        fail(EXIT_DATA, "%s: \"%s\" is not a number; %s", table_place(table, word->line, column),
             shortened(word->text, 40),
             has_unit(table, word->text) ? "if that is a unit, move it to the column's name" : remedy);
    if (thousands->text && !cells->mark_is_sure && !table->mark_given)
        fail(EXIT_DATA,
             "%s: \"%s\" may have decimals or thousands; name the table's decimal mark with --decimal point "
             "or --decimal comma",
             table_place(table, thousands->line, column), thousands->text);
}

void require_utf8(const table_t *table, size_t line, size_t column, const char *text)
{
    if (mbstowcs(NULL, text, 0) == (size_t)-1)
        fail(EXIT_DATA,
             "%s: the text is not UTF-8; save the table as \"CSV UTF-8\", or name its "
             "encoding, as in --encoding windows-1252",
             cell_place(table, line, column));
}
