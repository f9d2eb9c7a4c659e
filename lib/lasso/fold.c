#include "lasso/fold.h"

#include "kernels/products.h"
#include "pls/fold.h"

#include <string.h>

/* Shares of a sum of squares that a fold must keep: of each column's, to get its Gram matrix by subtraction,
 * and of the largest, to use the shared unit. */
#define LEAST_OWN_SHARE 1e-2
#define LEAST_SHARE_OF_LARGEST 1e-12

/* With a few more columns than rows, the Gram matrix is still little larger than X, and quicker to use. */
static bool uses_gram(const fsel_centred_t *centred)
{
    return 8 * centred->cols <= 9 * centred->rows;
}

static fsel_status_t make_grams(const fsel_run_t *run, fsel_pls_system_t *shared)
{
    const fsel_centred_t *centred = &shared->centred;
    if (!uses_gram(centred) || shared->column_gram)
        return FSEL_OK;
    const bool has_folds = shared->centred.fold.folds && shared->centred.fold.index == FSEL_ALL_ROWS;
    return fsel_pls_column_grams(run, shared, has_folds ? shared->centred.fold.folds->count : 1);
}

fsel_status_t fsel_lasso_share(const fsel_run_t *run, fsel_pls_system_t *shared)
{
    if (!shared->centred.fold.table.prepared_on_all_rows)
        return make_grams(run, shared);
    fsel_pool_drop(&shared->pool, shared->centred.x);
    shared->centred.x = shared->centred.y = NULL;
    return FSEL_OK;
}

/* `*is_exact` is false if the held-out rows spoil what the system has computed from all its rows. */
static fsel_status_t take_moments(const fsel_run_t *run, fsel_lasso_fold_t *fold, bool *is_exact)
{
    const fsel_centred_t *centred = &fold->system.centred;
    fsel_pls_fold_t moments;
    FSEL_TRY(fsel_pls_fold_make(run, &fold->system, fold->system.centred.fold.index,
                                &(fsel_pls_request_t){.scaled = true}, run->pool, &moments));
    *is_exact = !moments.needs_own_centring;
    if (moments.needs_own_centring)
        return FSEL_OK;
    fold->rows = centred->rows;
    fold->cols = centred->cols;
    fold->ld = centred->ld;
    fold->first = moments.first;
    fold->held = moments.held;
    fold->total = moments.total;
    fold->shift = moments.shift;
    fold->sd = moments.squared_scale;

    const double degrees = fsel_dof(fold->total);
    double largest = 0;
    for (size_t j = 0; j < centred->cols; j++) {
        fold->sd[j] = moments.squared_scale[j] > 0 ? 1 / sqrt(moments.squared_scale[j]) : 0;
        largest = fold->sd[j] > largest ? fold->sd[j] : largest;
    }
    if (moments.squared_scale[centred->cols] > 0) {
        double *y = fsel_pool_doubles(run->pool, centred->rows, 1);
        if (!y)
            return fsel_no_memory(run, "a fold");
        fsel_lasso_column(fold, centred->cols, 1, y);
        fold->sd[centred->cols] = sqrt(fsel_dot(centred->rows, y, y) / degrees);
    }
    *is_exact = largest == 0 || pow(largest * fold->system.unit, 2) * degrees >= LEAST_SHARE_OF_LARGEST;
    for (size_t j = 0; uses_gram(centred) && j <= centred->cols; j++)
        if (fold->sd[j] > 0 && fold->sd[j] * fold->sd[j] * degrees < LEAST_OWN_SHARE * centred->squares[j])
            *is_exact = false;
    return FSEL_OK;
}

static fsel_status_t subtract_held_out(const fsel_run_t *run, fsel_lasso_fold_t *fold)
{
    const fsel_pls_system_t *system = &fold->system;
    const size_t width = fold->cols + 1, ld = fsel_padded(width);
    fold->gram = fsel_pool_doubles(run->pool, ld, width);
    if (!fold->gram)
        return fsel_no_memory(run, "a fold's inner products");
    const double *held =
        system->fold_grams ? system->fold_grams + system->centred.fold.index * ld * width : fold->gram;
    if (!system->fold_grams)
        FSEL_TRY(fsel_gram_of_columns(run, fold->held, width, system->centred.x + fold->first, fold->ld,
                                      fold->gram));
    for (size_t j = 0; j < width; j++) {
        double *column = fold->gram + j * ld;
        fsel_scale(width, -1, held + j * ld, column);
        fsel_axpy(width, 1, system->column_gram + j * ld, column);
        fsel_axpy(width, -fold->total * fold->shift[j], fold->shift, column);
    }
    return FSEL_OK;
}

fsel_status_t fsel_lasso_fold_make(const fsel_run_t *run, const fsel_pls_system_t *shared,
                                   const fsel_fold_t *source, fsel_lasso_fold_t *fold)
{
    bool is_exact = false;
    *fold = (fsel_lasso_fold_t){.system = *shared};
    fold->system.pool = (fsel_pool_t){0};
    fold->system.centred.fold.index = source->index;
    if (source->index == FSEL_ALL_ROWS && shared->centred.x)
        return take_moments(run, fold, &is_exact);
    if (!shared->centred.fold.table.prepared_on_all_rows)
        FSEL_TRY(take_moments(run, fold, &is_exact));
    if (is_exact)
        return FSEL_OK;
    fsel_fold_t own = shared->centred.fold;
    own.table = source->table;
    own.index = source->index;
    FSEL_TRY(fsel_pls_system_make(run, &own, FSEL_CENTRED, &fold->system));
    return take_moments(run, fold, &is_exact);
}

fsel_status_t fsel_lasso_fold_gram(const fsel_run_t *run, fsel_lasso_fold_t *fold)
{
    const fsel_centred_t *centred = &fold->system.centred;
    if (!uses_gram(centred))
        return FSEL_OK;
    if (fold->first < centred->fitted)
        return subtract_held_out(run, fold);
    FSEL_TRY(make_grams(run, &fold->system));
    fold->gram = fold->system.column_gram;
    return FSEL_OK;
}

void fsel_lasso_column(const fsel_lasso_fold_t *fold, size_t j, double factor, double *vector)
{
    const fsel_kernels_t *kernels = fsel_kernels();
    kernels->scale(fold->rows, factor, fold->system.centred.x + j * fold->ld, vector);
    kernels->axpy(fold->rows, -factor * fold->shift[j], fold->system.centred.sqrt_weight, vector);
    memset(vector + fold->first, 0, fold->held * sizeof *vector);
}

void fsel_lasso_recentre(const fsel_lasso_fold_t *fold, double *vector)
{
    const double *sqrt_weight = fold->system.centred.sqrt_weight;
    fsel_axpy(fold->rows, -fsel_dot(fold->rows, sqrt_weight, vector) / fold->total, sqrt_weight, vector);
    memset(vector + fold->first, 0, fold->held * sizeof *vector);
}

void fsel_lasso_errors(const fsel_lasso_fold_t *fold, const fsel_sparse_t *model, double *errors)
{
    const fsel_kernels_t *kernels = fsel_kernels();
    const fsel_centred_t *centred = &fold->system.centred;
    double offset = fold->shift[fold->cols];
    memcpy(errors, centred->y + fold->first, fold->held * sizeof *errors);
    for (size_t i = 0; i < model->count; i++) {
        const size_t j = model->columns[i];
        kernels->axpy(fold->held, -model->slopes[i], centred->x + fold->first + j * fold->ld, errors);
        offset -= model->slopes[i] * fold->shift[j];
    }
    kernels->axpy(fold->held, -offset, centred->sqrt_weight + fold->first, errors);
}

fsel_status_t fsel_lasso_pls(const fsel_run_t *run, fsel_lasso_fold_t *fold, bool scaled, size_t components,
                             double *slopes)
{
    const fsel_pls_request_t request = {.scaled = scaled, .components = components};
    fsel_pool_t pool = {0};
    fsel_pls_solution_t solution;
    const fsel_status_t status = fsel_pls_solve(run, &fold->system, &request, &pool, &solution);
    if (status == FSEL_OK)
        fsel_pls_slopes(&solution, components, slopes);
    fsel_pool_release(&pool);
    return status;
}
