#include "task/centred.h"

#include "kernels/kernels.h"

#include <string.h>

enum {
    VALUES_PER_TASK = 1 << 18
};

typedef struct {
    const fsel_centred_t *centred;
    size_t cols_per_task;
    bool in_order;
    double *scratch; /* a column per worker, if the copy keeps none */
} copy_t;

/* About the first value. That serves unless it is so far out that the squares cancel. */
static bool moments_in_one_pass(const fsel_centred_t *centred, const double *column, fsel_moments_t *moments)
{
    *moments =
        fsel_kernels()->moments(centred->rows, column, centred->sqrt_weight, centred->total, column[0]);
    return centred->total * (moments->mean - column[0]) * (moments->mean - column[0]) <=
           16 * moments->squares;
}

/* As predict rounds, so that a row takes the same branches of a tree there. */
static void standardise(const fsel_centred_t *centred, size_t j)
{
    const double *source = fsel_centred_source(centred, j), mean = centred->mean[j];
    const double sd = centred->sd[j] = fsel_centred_sd(centred, j),
                 scale = centred->scale[j] = sd > 0 ? 1 / sd : 0;
    double *column = fsel_centred_column(centred, j);
    for (size_t i = 0; i < centred->rows; i++)
        column[i] = (source[centred->source_row[i]] - mean) * scale;
}

static fsel_status_t copy_columns(const fsel_run_t *run, void *context, size_t index)
{
    const copy_t *copy = context;
    const fsel_centred_t *centred = copy->centred;
    const fsel_kernels_t *kernels = fsel_kernels();
    const size_t end = fsel_min((index + 1) * copy->cols_per_task, centred->cols + centred->responses);
    for (size_t j = index * copy->cols_per_task; j < end; j++) {
        const double *source = fsel_centred_source(centred, j);
        double *column =
            centred->x ? centred->x + j * centred->ld : copy->scratch + run->worker * centred->ld;
        for (size_t i = 0; !copy->in_order && i < centred->rows; i++)
            column[i] = source[centred->source_row[i]];
        fsel_moments_t moments;
        if (centred->x || !moments_in_one_pass(centred, source, &moments))
            moments = kernels->centre(centred->rows, centred->fitted, copy->in_order ? source : column,
                                      centred->sqrt_weight, centred->total, column);
        const bool constant = fsel_is_constant(moments.mean, moments.squares, centred->total);
        centred->mean[j] = moments.mean;
        centred->mean_correction[j] = moments.mean_correction;
        centred->squares[j] = constant ? 0 : moments.squares;
        if (centred->sd)
            standardise(centred, j);
        else if (constant) /* the held-out rows of y are still errors to be counted */
            memset(column, 0, (j < centred->cols ? centred->rows : centred->fitted) * sizeof *column);
        else if (centred->scaled && j < centred->cols)
            kernels->scale(centred->rows, 1 / fsel_centred_sd(centred, j), column, column);
    }
    return FSEL_OK;
}

void fsel_centred_rows(const fsel_centred_t *centred, size_t first, size_t count, double *out, size_t ld)
{
    const size_t width = centred->cols + centred->responses;
    for (size_t j = 0; j < width; j++) {
        if (j + 2 < width)
            fsel_prefetch(count, fsel_centred_source(centred, j + 2) + first);
        if (centred->squares[j] > 0)
            fsel_kernels()->shift(count, fsel_centred_source(centred, j) + first,
                                  centred->sqrt_weight + first, centred->mean[j], centred->mean_correction[j],
                                  out + j * ld);
        else
            memset(out + j * ld, 0, count * sizeof *out);
    }
}

static size_t rows_left_out(const fsel_fold_t *fold)
{
    if (!fold->most_training || !fold->folds || fold->index == FSEL_ALL_ROWS)
        return 0;
    const size_t training = fold->table.x.rows - fsel_fold_size(fold->folds, fold->index);
    return training - fsel_min(training, fold->most_training);
}

/* The sample has a row from each of equal stretches, at a random place, since a design may be periodic. */
static void split_rows(fsel_centred_t *centred, size_t *rows)
{
    const fsel_fold_t *fold = &centred->fold;
    const uint64_t training = fsel_fold_split(fold->folds, fold->index, rows),
                   kept = training - rows_left_out(fold);
    fsel_random_t random = {0};
    centred->fitted = (size_t)kept;
    if (kept == training)
        return;
    for (size_t k = 0; k < kept; k++) {
        const size_t first = (size_t)(k * training / kept), end = (size_t)((k + 1) * training / kept);
        rows[k] = rows[first + fsel_random_below(&random, end - first)];
    }
    memmove(rows + kept, rows + training, (centred->rows - centred->fitted) * sizeof *rows);
}

/* @return false if there is no memory. */
static bool list_rows(fsel_centred_t *centred, fsel_pool_t *pool)
{
    const fsel_fold_t *fold = &centred->fold;
    const size_t rows = centred->rows, *class_of = fold->strata ? fold->strata->class_of : NULL;
    size_t *source_row = fsel_pool_take(pool, fold->table.x.rows, (class_of ? 3 : 1) * sizeof *source_row);
    double *sqrt_weight = fsel_pool_doubles(pool, rows, 1);
    if (!source_row || !sqrt_weight)
        return false;
    centred->fitted = rows;
    if (fold->index != FSEL_ALL_ROWS)
        split_rows(centred, source_row);
    for (size_t i = 0; i < rows; i++) {
        if (fold->index == FSEL_ALL_ROWS)
            source_row[i] = fold->folds ? fold->folds->order[i] : i;
        const double weight = fsel_weight(&fold->table, source_row[i]);
        sqrt_weight[i] = fold->table.weights ? sqrt(weight) : 1;
        centred->total += i < centred->fitted ? weight : 0;
    }
    for (size_t i = 0; class_of && i < rows; i++) {
        source_row[rows + i] = class_of[source_row[i]];
        source_row[2 * rows + i] = fsel_group_of(fold->strata, source_row[i]);
    }
    centred->source_row = source_row;
    centred->class_of = class_of ? source_row + rows : NULL;
    centred->group_of = class_of ? source_row + 2 * rows : NULL;
    centred->sqrt_weight = sqrt_weight;
    return true;
}

fsel_status_t fsel_centre(const fsel_run_t *run, const fsel_fold_t *fold, fsel_centring_t centring,
                          fsel_pool_t *pool, fsel_centred_t *centred)
{
    const size_t rows = fold->table.x.rows - rows_left_out(fold),
                 cols = fold->columns.columns ? fold->columns.count : fold->table.x.cols;
    const size_t width = cols + fold->table.y.cols, ld = fsel_padded(rows);
    const bool kept = centring != FSEL_MOMENTS_ONLY, standardised = centring == FSEL_STANDARDISED;
    double *moments = fsel_pool_doubles(pool, width, standardised ? 5 : 3);
    double *values = fsel_pool_doubles(pool, ld, kept ? width : fsel_run_workers(run, width));
    if (!moments || !values)
        return fsel_no_memory(run, "a centred copy of the data");
    *centred = (fsel_centred_t){*fold,
                                centring == FSEL_SCALED_X || standardised,
                                .rows = rows,
                                .cols = cols,
                                .responses = width - cols,
                                .ld = ld,
                                .x = kept ? values : NULL,
                                .y = kept ? values + cols * ld : NULL,
                                .mean = moments,
                                .squares = moments + width,
                                .mean_correction = moments + 2 * width,
                                .sd = standardised ? moments + 3 * width : NULL,
                                .scale = standardised ? moments + 4 * width : NULL};
    if (!centred->fold.folds)
        centred->fold.index = FSEL_ALL_ROWS;
    FSEL_TRY(fsel_fold_check(run, &centred->fold.table, centred->fold.index));
    if (!list_rows(centred, pool))
        return fsel_no_memory(run, "a centred copy of the data");
    copy_t copy = {centred, 1 + VALUES_PER_TASK / rows, true, values};
    for (size_t i = 0; i < rows; i++)
        copy.in_order = copy.in_order && centred->source_row[i] == i;
    return fsel_run_parallel(run, fsel_div_ceil(width, copy.cols_per_task), 30 * (double)rows * (double)width,
                             copy_columns, &copy);
}
