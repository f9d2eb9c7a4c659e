/* Streams a file into a table_t, so that its text is never in memory all at once. */
#include "base/memory.h"
#include "table/layout.h"
#include "table/limits.h"
#include "table/number.h"
#include "table/records.h"
#include "table/rows.h"
#include "table/table.h"

#include <math.h>
#include <string.h>

/* A line of a transposed file. */
typedef struct {
    size_t number;
    list_t cells;
} line_t;

typedef struct {
    records_t records;
    const table_request_t *request;
    layout_t layout;
    table_t table;
    size_t line, cell; /* of the table, which differ from the file's where that is transposed */
    size_t capacity;   /* in rows */
    size_t named_cols; /* up to the last column that has a name */
    bool row_has_text;

    line_t *lines, current; /* a transposed file is held whole */
    size_t line_count;

    name_index_t excluded;
    size_t id;          /* the column of the samples' names, or else `cols` */
    size_t *exclusions; /* by excluded name: the rows that had it */
    bool row_is_excluded;
    column_t *columns_before; /* as they were before this row, so that an excluded one leaves no trace */
} reader_t;

static void make_room_for_row(reader_t *reader)
{
    table_t *table = &reader->table;
    if (table->rows < reader->capacity)
        return;
    reader->capacity += reader->capacity / 4 + 4;
    table->values = resize(table->values, reader->capacity, table->cols * sizeof *table->values);
    table->lines = resize(table->lines, reader->capacity, sizeof *table->lines);
    for (column_t *column = table->columns; column < table->columns + table->cols; column++)
        if (column->texts)
            column->texts = resize(column->texts, reader->capacity, sizeof *column->texts);
}

static void keep_texts(const reader_t *reader, column_t *column)
{
    column->texts = allocate(reader->capacity, sizeof *column->texts);
    for (size_t row = 0; row < reader->table.rows; row++)
        column->texts[row] = "";
}

static void start_excluding(reader_t *reader)
{
    const table_t *table = &reader->table;
    size_t *id = &reader->id;
    reader->columns_before = allocate(table->cols, sizeof *reader->columns_before);
    if (reader->request->id && find_column(table, reader->request->id, id))
        return;
    while (*id < table->cols && kind_of_name(table->names.items[*id]) != NAME_OF_SAMPLE)
        ++*id;
    *id = *id == table->cols && !*table->names.items[0] ? 0 : *id;
}

static void exclude_if_named(reader_t *reader, const char *name)
{
    size_t place;
    if (look_up_name(&reader->excluded, name, &place)) {
        reader->exclusions[place]++;
        reader->row_is_excluded = true;
    }
}

static void end_header(reader_t *reader)
{
    table_t *table = &reader->table;
    const name_index_t labels = index_names(&reader->request->labels);
    table->cols = table->names.count;
    table->index = index_names(&table->names);
    table->positions = index_wavelengths(&table->names);
    table->columns = allocate(table->cols, sizeof *table->columns);
    make_room_for_row(reader);
    for (size_t j = 0, place; j < table->cols; j++) {
        const char *name = table->names.items[j];
        require_utf8(table, table->header_line, j, name);
        if (*name)
            reader->named_cols = j + 1;
        if (kind_of_name(name) >= NAME_OF_BOOKKEEPING || look_up_name(&labels, name, &place))
            keep_texts(reader, &table->columns[j]);
    }
    if (reader->excluded.count)
        start_excluding(reader);
}

static void remember(example_t *example, const char *text, size_t line)
{
    if (!example->text)
        *example = (example_t){copy_text(text, strlen(text)), line};
}

static void store_cell(reader_t *reader, size_t j, const char *text)
{
    table_t *table = &reader->table;
    column_t *column = &table->columns[j];
    double *value = &table->values[table->rows * table->cols + j];
    const number_form_t form = parse_number(text, table->mark, value);
    if (form != NUMBER_NONE) {
        column->numbers++;
        column->mark_is_sure |= form == NUMBER_SURE;
        if (form == NUMBER_THOUSANDS)
            remember(&column->thousands, text, reader->line);
    } else {
        *value = NAN;
        if (!means_missing(text)) {
            if (!column->texts && (!column->numbers || j == 0))
                keep_texts(reader, column);
            column->words++;
            remember(&column->word, text, reader->line);
        }
    }
    if (reader->excluded.count && (j == reader->id || (form == NUMBER_NONE && !reader->request->id)))
        exclude_if_named(reader, text);
    if (column->texts)
        column->texts[table->rows] = *text ? copy_text(text, strlen(text)) : "";
}

static void take_cell(reader_t *reader, const char *text)
{
    table_t *table = &reader->table;
    const size_t cell = reader->cell++;
    if (reader->line == table->header_line) {
        list_add(&table->names, standard_name(text));
        return;
    }
    if (cell == 0 && reader->columns_before)
        memcpy(reader->columns_before, table->columns, table->cols * sizeof *table->columns);
    reader->row_has_text |= *text != '\0';
    if (cell < table->cols)
        store_cell(reader, cell, text);
    else if (*text)
        fail(EXIT_DATA,
             "%s: \"%s\" lies past the %zu names on line %zu; name every column, and put quotes round a cell "
             "that holds the separator (a decimal comma, say)",
             table_place(table, reader->line, cell), shortened(text, 40), table->cols, table->header_line);
}

static _Noreturn void refuse_short_line(const char *place, size_t cells, size_t needed)
{
    fail(EXIT_DATA,
         "%s: the line ends after %zu of its %zu cells; complete it, or delete it if it holds no data", place,
         cells, needed);
}

static void end_row(reader_t *reader)
{
    table_t *table = &reader->table;
    const size_t cells = reader->cell, line = reader->line;
    if (reader->excluded.count)
        exclude_if_named(reader, format("%s %zu", row_word(table), line));
    if (cells < reader->named_cols && !reader->row_is_excluded)
        refuse_short_line(table_place(table, line, cells), cells, reader->named_cols);
    for (size_t j = cells; j < table->cols; j++)
        store_cell(reader, j, "");
    if (reader->row_is_excluded) {
        remember_unused(table, table->rows, line);
        memcpy(table->columns, reader->columns_before, table->cols * sizeof *table->columns);
        return;
    }
    table->lines[table->rows++] = line;
    if (table->rows > LIMIT_ROWS || table->rows > LIMIT_CELLS / table->cols)
        fail(EXIT_DATA, "%s, line %zu: past the limit of %d rows or %d cells; take fewer", table->path, line,
             LIMIT_ROWS, LIMIT_CELLS);
    make_room_for_row(reader);
}

static void take_end(reader_t *reader)
{
    if (reader->line == reader->table.header_line)
        end_header(reader);
    else if (reader->row_has_text)
        end_row(reader);
    reader->row_has_text = reader->row_is_excluded = false;
    reader->cell = 0;
}

static void hold_cell(reader_t *reader, const char *text)
{
    list_add(&reader->current.cells, copy_text(text, strlen(text)));
    reader->row_has_text |= *text != '\0';
}

static void hold_line(reader_t *reader)
{
    const size_t count = reader->line_count;
    if (reader->row_has_text) {
        if (count == LIMIT_COLUMNS || count * reader->current.cells.count > LIMIT_CELLS)
            fail(EXIT_DATA, "%s, line %zu: past the limit of %d variables or %d cells; take fewer",
                 reader->table.path, reader->line, LIMIT_COLUMNS, LIMIT_CELLS);
        reader->lines = grow(reader->lines, count, sizeof *reader->lines);
        reader->lines[reader->line_count++] = (line_t){reader->line, reader->current.cells};
    }
    reader->current = (line_t){0};
    reader->row_has_text = false;
}

static void read_cell(records_t *records, const char *text)
{
    reader_t *reader = (reader_t *)records;
    const layout_t *layout = &reader->layout;
    void (*const take)(reader_t *, const char *) = reader->request->transposed ? hold_cell : take_cell;
    reader->line = records->line;
    if (layout->has_row_names && records->line == layout->header_line && records->cell == 0)
        take(reader, "");
    if (records->line >= layout->header_line)
        take(reader, text);
}

static void read_end(records_t *records)
{
    reader_t *reader = (reader_t *)records;
    reader->line = records->line;
    (reader->request->transposed ? hold_line : take_end)(reader);
}

/* The corner cell names the first column, as "wavelength" does, unless the first line is a variable too. */
static void name_first_line(const reader_t *reader)
{
    const list_t *cells = &reader->lines[0].cells;
    const name_index_t expected = index_names(&reader->request->expected);
    size_t place;
    double value;
    if (cells->count > 1 && !look_up_name(&expected, cells->items[0], &place) &&
        !parse_number(cells->items[0], '.', &value) &&
        !(reader->request->id && strcmp(reader->request->id, cells->items[0]) == 0))
        cells->items[0] = "sample";
}

static void take_columns_as_rows(reader_t *reader)
{
    table_t *table = &reader->table;
    const line_t *lines = reader->lines;
    size_t width = 0;
    table->column_lines = allocate(reader->line_count, sizeof *table->column_lines);
    table->header_line = 1;
    for (size_t j = 0; j < reader->line_count; j++) {
        table->column_lines[j] = lines[j].number;
        for (size_t k = width; k < lines[j].cells.count; k++)
            width = *lines[j].cells.items[k] ? k + 1 : width;
    }
    for (size_t j = 0; j < reader->line_count; j++)
        if (lines[j].cells.count < width)
            refuse_short_line(format("%s, line %zu", table->path, lines[j].number), lines[j].cells.count,
                              width);
    name_first_line(reader);
    for (reader->line = 1; reader->line <= width; reader->line++) {
        for (size_t j = 0; j < reader->line_count; j++)
            take_cell(reader, lines[j].cells.items[reader->line - 1]);
        take_end(reader);
    }
}

static void tell_exclusions(const reader_t *reader)
{
    const list_t *names = &reader->request->excluded;
    size_t rows = 0;
    for (size_t k = 0, first; k < names->count; k++) {
        look_up_name(&reader->excluded, names->items[k], &first);
        if (!reader->exclusions[first])
            fail(EXIT_USAGE,
                 "--exclude %s: %s has no such sample; give its name (with --id for the column of names), or "
                 "its place, as in --exclude \"%s 7\"",
                 names->items[k], reader->table.path, row_word(&reader->table));
        rows += reader->exclusions[k];
    }
    if (rows)
        note("left out %zu row%s by --exclude: %s", rows, plural(rows), list_join(names, 25));
}

static void read_records(reader_t *reader, source_t *source)
{
    records_t *records = &reader->records;
    while (records_feed(records, source->text, source->length) && !source->ended) {
        source->length = 0;
        source_read(source);
        if (source->size > 0)
            show_progress("Reading", source->taken / source->size);
    }
    if (!records_finish(records))
        fail(EXIT_DATA, "%s: %s", table_place(&reader->table, records->line, records->cell),
             records->trouble);
    erase_progress();
}

table_t read_table(const table_request_t *request)
{
    source_t source = source_open(request->path, request->encoding);
    const list_t none = {0};
    const layout_t layout =
        find_layout(&source, request->transposed ? &none : &request->expected, request->mark);
    reader_t reader = {.records = {.on_cell = read_cell, .on_end = read_end},
                       .request = request,
                       .layout = layout,
                       .excluded = index_names(&request->excluded),
                       .exclusions = allocate(request->excluded.count, sizeof(size_t))};
    table_t *table = &reader.table;
    *table = (table_t){.path = source.name,
                       .mark = layout.mark,
                       .mark_given = request->mark,
                       .header_line = layout.header_line,
                       .has_line_above = layout.has_line_above};
    records_start(&reader.records, layout.separator);
    read_records(&reader, &source);
    records_free(&reader.records);
    source_close(&source);
    if (reader.line_count)
        take_columns_as_rows(&reader);
    if (table->cols)
        tell_exclusions(&reader);
    if (table->rows == 0)
        fail(EXIT_DATA, "%s has no samples; it needs a line of column names, then a line for each sample",
             table->path);
    if (layout.title_lines)
        note("the %s names are on line %zu; skipped %zu line%s of text above them",
             request->transposed ? "sample" : "column", layout.header_line, layout.title_lines,
             plural(layout.title_lines));
    if (layout.has_row_names && !request->transposed)
        check_row_names(table);
    refuse_summary_rows(table);
    table->rows_read = table->rows;
    table->values = resize(table->values, table->rows, table->cols * sizeof *table->values);
    return *table;
}
