/* Replicates that are split between folds flatter a model. */
#include "base/association.h"
#include "base/memory.h"
#include "dataset/columns.h"
#include "dataset/likeness.h"
#include "table/number.h"

#include <fsel/validate.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    FEWEST_CLUSTERS = 3,       /* that can be validated */
    FEWEST_UNNAMED_GROUPS = 10 /* whose responses differ: fewer are more likely varieties or sites */
};

/* S12_3, S12-rep3 and S12c all give S12, after any ending that all the names share, such as a file's. */
static ranks_t groups_by_stem(const char *const *names, size_t rows)
{
    const char **stems = allocate(rows, sizeof *stems), *ending = names[0];
    for (size_t i = 1; i < rows; i++)
        while (strlen(ending) > strlen(names[i]) ||
               strcmp(ending, names[i] + strlen(names[i]) - strlen(ending)) != 0)
            ending++;
    for (size_t i = 0; i < rows; i++) {
        const char *name = names[i];
        size_t length = strlen(name) - strlen(ending);
        if (length < 2 || !isalpha((unsigned char)name[length - 1]) ||
            !isdigit((unsigned char)name[length - 2]))
            while (length > 0 && !strchr(" _.-/", name[length - 1]))
                length--;
        stems[i] = means_missing(name) ? format(" %zu", i) : length > 1 ? copy_text(name, length - 1) : name;
    }
    return rank_texts(stems, rows);
}

/* Numbered in order of appearance, so that the folds do not depend on how the samples are spelled. */
static void set_groups(dataset_t *dataset, const ranks_t *groups)
{
    int32_t *numbers = allocate(groups->count, sizeof *numbers), next = 0;
    int32_t *group_of = allocate(dataset->data.x.rows, sizeof *group_of);
    for (size_t i = 0; i < dataset->data.x.rows; i++) {
        int32_t *number = &numbers[groups->of[i]];
        *number = *number ? *number : ++next;
        group_of[i] = *number - 1;
    }
    dataset->data.groups = group_of;
    dataset->groups = groups->count;
}

static size_t root_of(size_t *parents, size_t item)
{
    for (; parents[item] != item; item = parents[item])
        parents[item] = parents[parents[item]];
    return item;
}

/* Joins the groups that an earlier sign has linked. */
static ranks_t joined(const dataset_t *dataset, ranks_t groups)
{
    const size_t rows = dataset->data.x.rows, earlier = dataset->groups;
    size_t *parents = allocate(earlier + groups.count, sizeof *parents);
    double *roots = allocate(rows, sizeof *roots);
    for (size_t g = 0; g < earlier + groups.count; g++)
        parents[g] = g;
    for (size_t i = 0; i < rows; i++) {
        const size_t root = root_of(parents, (size_t)dataset->data.groups[i]);
        parents[root_of(parents, earlier + (size_t)groups.of[i])] = root;
    }
    for (size_t i = 0; i < rows; i++)
        roots[i] = (double)root_of(parents, (size_t)dataset->data.groups[i]);
    return rank_rows(roots, rows, 1);
}

/* Returns whether the search may end. A name that was typed twice must not hide the real replicates. */
static bool assume_groups(dataset_t *dataset, ranks_t groups, size_t fewest, const char *sign)
{
    const size_t rows = dataset->data.x.rows;
    if (dataset->groups)
        groups = joined(dataset, groups);
    if (groups.count == (dataset->groups ? dataset->groups : rows) || groups.count < fewest)
        return false;
    set_groups(dataset, &groups);
    note("rows %s count as replicates and are held out together: %zu samples in %zu rows (--group or "
         "--no-groups overrides this)",
         sign, groups.count, rows);
    return 3 * groups.count <= 2 * rows;
}

static size_t largest_size(const ranks_t *groups)
{
    size_t largest = 0;
    for (size_t g = 0; g < groups->count; g++)
        largest = groups->sizes[g] > largest ? groups->sizes[g] : largest;
    return largest;
}

/* Whether each group has one response, and the groups are not simply the classes. */
static bool responses_agree(const dataset_t *dataset, const ranks_t *groups)
{
    size_t *member = allocate(groups->count, sizeof *member);
    bool agree = groups->count >= 2 * dataset->classes.count;
    for (size_t i = 0; i < dataset->data.x.rows; i++)
        member[groups->of[i]] = i;
    for (size_t i = 0; i < dataset->data.x.rows && agree; i++)
        agree = have_one_response(dataset, i, member[groups->of[i]]);
    release(member);
    return agree;
}

/* The signs, from the surest down. */
typedef enum {
    SIGN_NAME,      /* the column is called "sample", or --id names it */
    SIGN_RESPONSES, /* rows with the same value have the same responses */
    SIGN_STEMS,     /* so do those whose names differ only in their endings */
    SIGN_ALIKE,     /* rows with the same value are much alike */
    SIGN_END
} sign_t;

/* Whether the data bears out a column called "group", or shows another to be one. */
static bool are_alike(const dataset_t *dataset, const ranks_t *groups, bool called_group)
{
    const fsel_matrix_t *y = &dataset->data.y;
    const bool many = groups->count >= FEWEST_UNNAMED_GROUPS;
    for (size_t k = 0; k < y->cols && called_group && many; k++)
        if (is_beyond_chance(share_between_levels(y->values + k * y->rows, groups, y->rows), y->rows,
                             groups->count - 1, 1))
            return true;
    return (called_group || many) && resemble_each_other(groups, &dataset->data.x, 1);
}

static bool group_by_annotation(dataset_t *dataset, const table_t *table, const annotation_t *annotation,
                                bool is_id, sign_t sign)
{
    const char **texts =
        is_text_column(table, annotation->column) ? table->columns[annotation->column].texts : NULL;
    if (!texts && (sign == SIGN_STEMS || !(annotation->is_numbering || is_id)))
        return false;
    const ranks_t groups = sign == SIGN_STEMS ? groups_by_stem(texts, table->rows) : annotation->levels;
    const bool called_group = strcasecmp(annotation->name, "group") == 0;
    if (groups.count == table->rows ||
        (sign != SIGN_NAME && !called_group && largest_size(&groups) > MOST_REPLICATES))
        return false;
    const bool shown = sign == SIGN_NAME    ? is_id || kind_of_name(annotation->name) == NAME_OF_SAMPLE
                       : sign == SIGN_ALIKE ? are_alike(dataset, &groups, called_group)
                                            : responses_agree(dataset, &groups);
    const char *words =
        format("with the same %s%s", annotation->name, sign == SIGN_STEMS ? ", but for its ending," : "");
    return shown && assume_groups(dataset, groups, FEWEST_GROUPS, words);
}

/* Replicates share their reference value, but so do unrelated samples where it has few digits. A rounded
 * value of a strong signal brings those a little nearer, too. */
static void group_by_responses(dataset_t *dataset)
{
    const fsel_matrix_t *y = &dataset->data.y;
    const ranks_t groups = rank_rows(y->values, y->rows, y->cols);
    if (groups.count < y->rows && 8 * largest_size(&groups) <= y->rows &&
        (have_one_size(&groups) || follow_each_other(&groups, y->rows) ||
         resemble_each_other(&groups, &dataset->data.x, 2)))
        assume_groups(dataset, groups, FEWEST_GROUPS,
                      format("with the same %s", list_join(&dataset->responses, 3)));
}

void group_replicates(dataset_t *dataset, const table_t *table, const columns_t *columns)
{
    for (size_t i = 0; i < table->rows && columns->group != NO_COLUMN; i++)
        if (means_missing(table->columns[columns->group].texts[i]))
            fail(EXIT_DATA, "%s: the group is missing; give every row the name of its sample",
                 table_place(table, table->lines[i], columns->group));
    bool found = columns->group != NO_COLUMN;
    if (found)
        set_groups(dataset, (ranks_t[]){rank_texts(table->columns[columns->group].texts, table->rows)});
    for (sign_t sign = 0; sign < SIGN_END; sign++)
        for (const annotation_t *annotation = dataset->annotations;
             annotation < dataset->annotations + dataset->annotation_count; annotation++)
            found = found || (annotation->column != columns->weights &&
                              group_by_annotation(dataset, table, annotation,
                                                  annotation->column == columns->id, sign));
    if (!found && dataset->data.y.values)
        group_by_responses(dataset);
    ranks_t alike = {.of = allocate(table->rows, sizeof *alike.of)};
    fsel_error_t error;
    if (fsel_find_replicates(&dataset->data, alike.of, table->rows, &alike.count, &error) != FSEL_OK)
        fail(EXIT_SYSTEM, "cannot look for replicates: %s", error.message);
    if (columns->group == NO_COLUMN)
        assume_groups(dataset, alike, FEWEST_CLUSTERS,
                      "that are copies, or far nearer to each other than to the rest,");
    else if (alike.count < dataset->groups)
        note("--group %s parts rows that look like replicates, which flatters the model: they make only %zu "
             "samples",
             column_title(table, columns->group), alike.count);
}
