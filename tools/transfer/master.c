#include "transfer/master.h"

#include "base/memory.h"
#include "base/status.h"

#include <fsel/adjust.h>

#include <math.h>
#include <string.h>

/* A resampled model, brought back to the axis that it was fitted on. */
static const fsel_model_t *on_master_axis(const fsel_model_t *model)
{
    const result_t axis = model_result(model, FSEL_RESULT_MASTER_AXIS);
    fsel_model_t *made;
    fsel_error_t error;
    if (!axis.count)
        return model;
    check(fsel_model_resample(model, axis.values, axis.count, &made, &error), &error,
          "cannot read the master");
    return keep_model(made);
}

/* Replicates take the master's rows of their name in turn. @return The names that the master lacks. */
static list_t pair_by_name(const samples_t *standards, const samples_t *master, size_t *rows)
{
    const char **own = standards->table.columns[standards->id].texts,
               **theirs = master->table.columns[master->id].texts;
    size_t *uses = allocate(master->table.rows, sizeof *uses);
    list_t absent = {0};
    for (size_t i = 0; i < standards->table.rows; i++) {
        size_t best = SIZE_MAX;
        for (size_t k = 0; *own[i] && k < master->table.rows; k++)
            if (strcmp(own[i], theirs[k]) == 0 && (best == SIZE_MAX || uses[k] < uses[best]))
                best = k;
        if (best == SIZE_MAX)
            list_add(&absent, format("\"%s\"", shortened(own[i], 30)));
        else
            uses[rows[i] = best]++;
    }
    return absent;
}

/* Rows that were left out of the standards keep their places. */
static void pair_in_order(const table_t *own, const table_t *master, size_t *rows)
{
    if (own->rows + own->unused_count != master->rows)
        fail(EXIT_DATA,
             "%s has %zu rows, but %s has %zu; give both the same samples in the same order, or a column "
             "with their names",
             own->path, own->rows + own->unused_count, master->path, master->rows);
    for (size_t i = 0; i < own->rows; i++) {
        rows[i] = i;
        for (size_t k = 0; k < own->unused_count; k++)
            rows[i] += own->unused[k].line < own->lines[i];
    }
}

static size_t *pair_rows(const samples_t *standards, const samples_t *master)
{
    size_t *rows = allocate(standards->table.rows, sizeof *rows);
    if (standards->id != NO_COLUMN && master->id != NO_COLUMN) {
        const list_t absent = pair_by_name(standards, master, rows);
        if (!absent.count)
            return rows;
        if (absent.count < standards->table.rows)
            fail(EXIT_DATA, "%s lacks the standard%s %s; correct the names, or leave those out by --exclude",
                 master->table.path, plural(absent.count), list_join(&absent, 8));
        note("the two tables share no sample's name, so their rows are paired in order");
    }
    pair_in_order(&standards->table, &master->table, rows);
    return rows;
}

fsel_matrix_t load_master(const fsel_model_t *model, const samples_t *standards, const char *path,
                          table_request_t request, const column_flags_t *given)
{
    const column_flags_t flags = {.id = given->id};
    request.excluded = (list_t){0};
    model = on_master_axis(model);
    const samples_t master = load_samples(model, path, request, &flags);
    if (master.model != model)
        fail(EXIT_DATA,
             "%s is not on the axis that the model was fitted on; --master takes the old instrument's table, "
             "and the new one's follows the model",
             path);
    const size_t count = standards->table.rows, *rows = pair_rows(standards, &master);
    double *values = allocate(count * master.width, sizeof *values),
           *sample = allocate(master.width, sizeof *sample);
    fsel_reading_t *readings = allocate(fsel_model_count(model, FSEL_COUNT_RESPONSES), sizeof *readings);
    for (size_t i = 0; i < count; i++) {
        if (!read_sample(&master, rows[i], sample, readings))
            refuse_sample(&master, rows[i], "the standard is of no use (--exclude leaves it out)");
        for (size_t j = 0; j < master.width; j++)
            values[i + j * count] = sample[j];
    }
    return (fsel_matrix_t){values, count, master.width, 0};
}
