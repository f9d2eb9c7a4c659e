#include "analysis/cautions.h"

#include "base/association.h"
#include "base/memory.h"
#include "dataset/likeness.h"

#include <math.h>

enum {
    FEWEST_CODED_ROWS = 10,
    MOST_CODES = 4,
    FEWEST_ROWS_PER_LEVEL = 4,
    FEWEST_SHIFTED_FEATURES = 20,
    MOST_DECIMAL_CODES = 12,
    MOST_CODED_FEATURES = 8
};

/* Shares of a variance. Above the first, one named feature is worth a second look. A confounder explains the
 * second of the response, and a batch the third of the average feature. */
static const double leakage_share = 0.95, confounder_share = 0.4, shift_share = 0.1;

/* Only the user knows whether a named column is a reading or another result of the lab. */
static void warn_of_leakage(const dataset_t *dataset)
{
    const fsel_matrix_t *x = &dataset->data.x, *y = &dataset->data.y;
    for (size_t k = 0; k < y->cols && x->cols > 1; k++) {
        list_t leaks = {0};
        for (size_t j = 0; j < x->cols; j++)
            if (squared_correlation(x->values + j * x->rows, y->values + k * y->rows, x->rows) >
                leakage_share)
                list_add(&leaks, dataset->features.items[j]);
        if (leaks.count && leaks.count <= 3)
            note("%s is nearly a straight-line function of %s; if new samples will not come with that, leave "
                 "it out with --ignore",
                 dataset->responses.items[k], list_join(&leaks, 3));
    }
}

/* Averaging the codes of classes means nothing. */
static void warn_of_class_codes(const dataset_t *dataset)
{
    const fsel_matrix_t *y = &dataset->data.y;
    for (size_t k = 0; k < y->cols && y->rows >= FEWEST_CODED_ROWS; k++) {
        const ranks_t ranks = rank_rows(y->values + k * y->rows, y->rows, 1);
        if (ranks.count == 1)
            note("%s has the same value in every row, so there is nothing to predict",
                 dataset->responses.items[k]);
        else if (ranks.count <= MOST_CODES)
            note("%s has only %zu different values; if they stand for classes, use --class in place of "
                 "--response",
                 dataset->responses.items[k], ranks.count);
        release_ranks(ranks);
    }
}

static void warn_of_drift(const dataset_t *dataset)
{
    const size_t rows = dataset->data.x.rows;
    for (const annotation_t *annotation = dataset->annotations;
         annotation < dataset->annotations + dataset->annotation_count; annotation++) {
        if (!annotation->is_numbering || annotation->levels.count < rows)
            continue;
        double *order = allocate(rows, sizeof *order);
        for (size_t i = 0; i < rows; i++)
            order[i] = annotation->levels.of[i];
        if (follows_response(dataset, order, 1))
            note("%s numbers the rows, and %s follows it; if the samples were measured in that order, a "
                 "drift of the instrument can pass for an effect",
                 annotation->name, list_join(&dataset->responses, 3));
        release(order);
    }
}

void note_cautions(const dataset_t *dataset)
{
    if (!dataset->wavelengths)
        warn_of_leakage(dataset);
    warn_of_class_codes(dataset);
    warn_of_drift(dataset);
}

/* Less what that many levels explain by chance. */
static double adjusted(double share, const ranks_t *levels, size_t rows)
{
    return 1 - (1 - share) * (double)(rows - 1) / (double)(rows - levels->count);
}

/* For classes, the mean over them of the share of their indicator. */
static double share_of_response(const dataset_t *dataset, const ranks_t *levels, size_t response)
{
    const size_t rows = dataset->data.x.rows, classes = dataset->classes.count;
    if (!classes)
        return share_between_levels(dataset->data.y.values + response * rows, levels, rows);
    double *is_class = allocate(rows, sizeof *is_class), share = 0;
    for (size_t c = 0; c < classes; c++) {
        for (size_t i = 0; i < rows; i++)
            is_class[i] = (size_t)dataset->class_ranks.of[i] == c;
        share += share_between_levels(is_class, levels, rows) / (double)classes;
    }
    release(is_class);
    return share;
}

static double *guesses_by(const dataset_t *dataset, const ranks_t *levels, size_t response)
{
    const size_t rows = dataset->data.x.rows, classes = dataset->classes.count;
    double *guesses = allocate(rows, sizeof *guesses), *by_level = allocate(levels->count, sizeof *by_level);
    size_t *votes = allocate(levels->count * classes, sizeof *votes),
           *most = allocate(levels->count, sizeof *most);
    for (size_t i = 0; i < rows; i++) {
        const size_t level = (size_t)levels->of[i];
        if (!classes) {
            by_level[level] += dataset->data.y.values[i + response * rows] / (double)levels->sizes[level];
        } else if (++votes[level * classes + (size_t)dataset->class_ranks.of[i]] > most[level]) {
            most[level]++;
            by_level[level] = dataset->data.labels[i];
        }
    }
    for (size_t i = 0; i < rows; i++)
        guesses[i] = by_level[levels->of[i]];
    return guesses;
}

/* Levels that are held out whole cannot flatter a model. */
static bool are_held_out_whole(const dataset_t *dataset, const ranks_t *levels)
{
    int32_t *group_of = allocate(levels->count, sizeof *group_of);
    bool whole = dataset->groups;
    for (size_t i = 0; whole && i < dataset->data.x.rows; i++)
        group_of[levels->of[i]] = dataset->data.groups[i];
    for (size_t i = 0; whole && i < dataset->data.x.rows; i++)
        whole = group_of[levels->of[i]] == dataset->data.groups[i];
    release(group_of);
    return whole;
}

typedef struct {
    confounder_t found;
    double share;
} search_t;

static void consider(const dataset_t *dataset, const char *name, const ranks_t *levels, search_t *search)
{
    const size_t rows = dataset->data.x.rows;
    if (levels->count < 2 || levels->count * FEWEST_ROWS_PER_LEVEL > rows ||
        are_held_out_whole(dataset, levels))
        return;
    for (size_t k = 0; k < dataset->responses.count; k++) {
        const double share = share_of_response(dataset, levels, k);
        if (adjusted(share, levels, rows) > search->share &&
            is_beyond_chance(share, rows, levels->count - 1, 1))
            *search = (search_t){{name, k, guesses_by(dataset, levels, k)}, adjusted(share, levels, rows)};
    }
}

/* A batch shifts the other features too; a marker does not. */
static bool shifts_features(const fsel_matrix_t *x, const ranks_t *levels)
{
    double sum = -1; /* its own */
    for (size_t j = 0; j < x->cols; j++)
        sum += share_between_levels(x->values + j * x->rows, levels, x->rows);
    return levels->count < x->rows && adjusted(sum / (double)(x->cols - 1), levels, x->rows) > shift_share;
}

/* Whole numbers, or so few different ones that each comes many times. */
static bool may_be_codes(const double *column, size_t rows)
{
    double seen[MOST_DECIMAL_CODES];
    size_t kinds = 0, whole = 0;
    while (whole < rows && column[whole] == floor(column[whole]))
        whole++;
    for (size_t i = 0; i < rows && whole < rows; i++) {
        size_t k = 0;
        while (k < kinds && seen[k] != column[i])
            k++;
        if (k == MOST_DECIMAL_CODES)
            return false;
        seen[k] = column[i];
        kinds += k == kinds;
    }
    return kinds * FEWEST_ROWS_PER_LEVEL <= rows;
}

/* A few such columns among many measurements may be codes, whatever they are called. */
static void consider_coded_features(const dataset_t *dataset, search_t *search)
{
    const fsel_matrix_t *x = &dataset->data.x;
    size_t coded[MOST_CODED_FEATURES + 1], count = 0;
    for (size_t j = 0; j < x->cols && count <= MOST_CODED_FEATURES; j++)
        if (may_be_codes(x->values + j * x->rows, x->rows))
            coded[count++] = j;
    for (size_t k = 0; k < count && count <= MOST_CODED_FEATURES && x->cols >= FEWEST_SHIFTED_FEATURES; k++) {
        const ranks_t levels = rank_rows(x->values + coded[k] * x->rows, x->rows, 1);
        if (shifts_features(x, &levels))
            consider(dataset, dataset->features.items[coded[k]], &levels, search);
        release_ranks(levels);
    }
}

confounder_t find_confounder(const dataset_t *dataset)
{
    search_t search = {.share = confounder_share};
    for (const annotation_t *annotation = dataset->annotations;
         annotation < dataset->annotations + dataset->annotation_count; annotation++)
        consider(dataset, annotation->name, &annotation->levels, &search);
    consider_coded_features(dataset, &search);
    return search.found;
}

const char *describe_confounder(const dataset_t *dataset, const confounder_t *confounder)
{
    const char *response = dataset->responses.items[confounder->response];
    return format(
        "%s and %s cannot be told apart: %s alone gives %s about as well, so the score and the selected "
        "features may only reflect %s. If that is a batch, measure %s in every batch",
        response, confounder->name, confounder->name, dataset->classes.count ? "the class" : response,
        confounder->name, dataset->classes.count ? "each class" : "high and low samples");
}
