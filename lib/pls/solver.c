/* Chooses the scheme, and sees to it that each fold ends with one that its guards accept. */
#include "kernels/products.h"
#include "pls/fold.h"

#include <string.h>

/* A product with fewer columns is bound by memory, and costs as much as one with NARROWEST. */
enum {
    BATCH_COLUMNS = 18,
    NARROWEST = 8,
    NARROWEST_BLOCKED = 3, /* where two products share a pass */
    COPY_OPERATIONS = 200, /* that take as long as preparing and centring a value */
    SMALL_TABLE = 1024,
    SMALL_BATCH = 1 << 20
};

static double unit_for(size_t count, const double *squares)
{
    const double largest = fsel_kernels()->largest(count, squares);
    return largest > 0 ? ldexp(1, -ilogb(sqrt(largest))) : 1;
}

fsel_status_t fsel_pls_system_make(const fsel_run_t *run, const fsel_fold_t *fold, fsel_centring_t centring,
                                   fsel_pls_system_t *system)
{
    const fsel_centred_t *centred = &system->centred;
    *system = (fsel_pls_system_t){0};
    FSEL_TRY(fsel_centre(run, fold, centring, &system->pool, &system->centred));
    system->unit = unit_for(centred->cols, centred->squares);
    system->y_unit = unit_for(centred->responses, centred->squares + centred->cols);
    return FSEL_OK;
}

fsel_status_t fsel_pls_system_of_gram(const fsel_run_t *run, size_t rows, size_t cols, double *gram,
                                      fsel_pls_system_t *system)
{
    *system = (fsel_pls_system_t){.scheme = FSEL_PLS_TALL, .column_gram = gram};
    double *mean = fsel_pool_zeros(&system->pool, 2 * (cols + 1), sizeof *mean);
    if (!mean)
        return fsel_no_memory(run, "the columns' moments");
    double *squares = mean + cols + 1;
    for (size_t j = 0; j <= cols; j++)
        squares[j] = gram[j * (fsel_padded(cols + 1) + 1)];
    system->centred = (fsel_centred_t){.rows = rows,
                                       .fitted = rows,
                                       .cols = cols,
                                       .responses = 1,
                                       .total = (double)rows,
                                       .mean = mean,
                                       .squares = squares};
    system->unit = unit_for(cols, squares);
    system->y_unit = unit_for(1, squares + cols);
    return FSEL_OK;
}

/* Only the tall scheme can do with the moments alone. */
static fsel_status_t keep_values(const fsel_run_t *run, fsel_pls_system_t *system)
{
    if (system->centred.x)
        return FSEL_OK;
    const fsel_fold_t fold = system->centred.fold;
    return fsel_centre(run, &fold, FSEL_CENTRED, &system->pool, &system->centred);
}

void fsel_pls_system_release(fsel_pls_system_t *system)
{
    fsel_pool_release(&system->pool);
}

/* By the count of operations, from the shape alone. It takes the smaller of the two Gram matrices of X. */
static fsel_pls_scheme_t choose_scheme(const fsel_pls_system_t *system, const fsel_pls_request_t *request,
                                       size_t folds)
{
    const fsel_centred_t *centred = &system->centred;
    if (system->scheme != FSEL_PLS_FASTEST)
        return system->scheme;
    if (centred->rows * centred->cols < SMALL_TABLE)
        return FSEL_PLS_DIRECT;
    const double n = (double)centred->rows, p = (double)centred->cols, width = p + (double)centred->responses;
    const double steps = (double)fsel_min(request->components, fsel_min(centred->rows, centred->cols));
    const double columns = (double)fsel_max(NARROWEST, folds * centred->responses);
    const size_t narrowest = centred->rows <= FSEL_PLS_BLOCKED_ROWS ? NARROWEST_BLOCKED : NARROWEST;
    const double direct = fsel_pls_mixes_responses(centred->responses, request->change)
                              ? 4 * n * p * (steps * (double)fsel_max(NARROWEST, folds) + columns)
                              : 4 * n * p * steps * (double)fsel_max(narrowest, folds * centred->responses);
    if (p < n) {
        const double gram = system->column_gram ? 0 : n * width * width;
        return gram + 2 * p * p * steps * (double)fsel_max(NARROWEST, folds) < direct ? FSEL_PLS_TALL
                                                                                      : FSEL_PLS_DIRECT;
    }
    const double grams = request->scaled ? (double)folds : system->row_gram ? 0 : 1;
    const double applied =
        request->scaled ? (double)(folds * fsel_max(NARROWEST, centred->responses)) : columns;
    return 1.3 * grams * n * n * p + 2 * n * n * steps * applied < direct ? FSEL_PLS_WIDE : FSEL_PLS_DIRECT;
}

static void make_chunk(const void *system, size_t first, size_t count, double *chunk, size_t ld)
{
    const fsel_pls_system_t *own = system;
    fsel_centred_rows(&own->centred, first, count, chunk, ld);
}

static fsel_status_t make_fold_gram(const fsel_run_t *run, void *context, size_t fold)
{
    const fsel_pls_system_t *system = context;
    const fsel_centred_t *centred = &system->centred;
    const fsel_folds_t *folds = system->centred.fold.folds;
    const size_t width = centred->cols + centred->responses;
    return fsel_gram_of_columns(run, fsel_fold_size(folds, fold), width, centred->x + folds->start[fold],
                                centred->ld, system->fold_grams + fold * fsel_padded(width) * width);
}

fsel_status_t fsel_pls_column_grams(const fsel_run_t *run, fsel_pls_system_t *system, size_t folds)
{
    const fsel_centred_t *centred = &system->centred;
    const size_t width = centred->cols + centred->responses, size = fsel_padded(width) * width;
    const bool by_fold = folds > 1 && 2 * folds * width <= 3 * centred->rows;
    double *gram = system->column_gram = fsel_pool_doubles(&system->pool, size, by_fold ? folds + 1 : 1);
    if (!gram)
        return fsel_no_memory(run, "the columns' inner products");
    if (!centred->x)
        return fsel_gram_of_chunks(run, centred->fitted, width, make_chunk, system, gram);
    if (!by_fold)
        return fsel_gram_of_columns(run, centred->fitted, width, centred->x, centred->ld, gram);
    system->fold_grams = gram + size;
    FSEL_TRY(fsel_run_parallel(run, folds, (double)size * (double)centred->rows, make_fold_gram, system));
    memcpy(gram, system->fold_grams, size * sizeof *gram);
    for (size_t f = 1; f < folds; f++)
        fsel_axpy(size, 1, system->fold_grams + f * size, gram);
    return FSEL_OK;
}

static fsel_status_t make_row_gram(const fsel_run_t *run, const fsel_centred_t *centred,
                                   const double *squared_scale, fsel_pool_t *pool, double **gram)
{
    *gram = fsel_pool_doubles(pool, centred->ld, centred->rows);
    if (!*gram)
        return fsel_no_memory(run, "the rows' inner products");
    return fsel_gram_of_rows(run, centred->rows, centred->cols, centred->x, centred->ld, squared_scale,
                             *gram);
}

static fsel_status_t make_shared_grams(const fsel_run_t *run, fsel_pls_system_t *system,
                                       fsel_pls_scheme_t scheme, bool scaled, size_t folds)
{
    if (scheme == FSEL_PLS_TALL && !system->column_gram)
        return fsel_pls_column_grams(run, system, folds);
    if (scheme != FSEL_PLS_WIDE || scaled || system->row_gram)
        return FSEL_OK;
    const fsel_centred_t *centred = &system->centred;
    FSEL_TRY(make_row_gram(run, centred, NULL, &system->pool, &system->row_gram));
    fsel_scale(centred->ld * centred->rows, system->unit * system->unit, system->row_gram, system->row_gram);
    return FSEL_OK;
}

fsel_status_t fsel_pls_share_row_gram(const fsel_run_t *run, fsel_pls_system_t *system, size_t components)
{
    const size_t folds = system->centred.fold.folds->count;
    const fsel_pls_scheme_t scheme =
        choose_scheme(system, &(fsel_pls_request_t){.components = components}, folds);
    return scheme == FSEL_PLS_WIDE ? make_shared_grams(run, system, scheme, false, folds) : FSEL_OK;
}

/* The folds to advance together: enough to fill a product's tiles, in no more memory than X takes. */
static size_t batch_size(const fsel_pls_system_t *system, fsel_pls_scheme_t scheme, size_t components,
                         bool changes_x)
{
    const fsel_centred_t *centred = &system->centred;
    const size_t m = centred->responses, room = fsel_max(SMALL_BATCH, centred->rows * centred->cols);
    const size_t own = scheme == FSEL_PLS_TALL ? centred->cols * (2 * components + m + 4)
                       : scheme == FSEL_PLS_WIDE
                           ? centred->rows * (2 * components + 2 * m + 2) + 2 * centred->cols
                           : centred->rows * (components + 2 * m + 2) + centred->cols * (m + 2);
    const bool mixes =
        scheme == FSEL_PLS_TALL || (scheme == FSEL_PLS_DIRECT && fsel_pls_mixes_responses(m, changes_x));
    return fsel_max(1, fsel_min(BATCH_COLUMNS / (mixes ? 1 : m), room / fsel_max(own, 1)));
}

size_t fsel_pls_direct_batch(size_t rows, size_t cols, size_t responses, size_t components)
{
    const fsel_pls_system_t shape = {.centred = {.rows = rows, .cols = cols, .responses = responses}};
    /* Per value of X and per fold, with both scalings. */
    const double direct = 8 * (double)components * (double)responses, wide = 2.6 * (double)rows;
    const fsel_pls_scheme_t lone = choose_scheme(&shape, &(fsel_pls_request_t){.components = components}, 1);
    const bool is_quicker =
        lone == FSEL_PLS_DIRECT || (lone == FSEL_PLS_WIDE && direct < COPY_OPERATIONS + wide);
    return is_quicker ? batch_size(&shape, FSEL_PLS_DIRECT, components, true) : 0;
}

/* A scaled wide batch has one fold, since its Gram matrix is its own. */
static fsel_status_t run_scheme(const fsel_run_t *run, const fsel_pls_system_t *system,
                                fsel_pls_scheme_t scheme, fsel_pls_fold_t *const *folds, size_t count,
                                fsel_pool_t *pool)
{
    double *gram = scheme == FSEL_PLS_WIDE ? system->row_gram : NULL;
    if (!count)
        return FSEL_OK;
    if (scheme == FSEL_PLS_WIDE && folds[0]->scaled)
        FSEL_TRY(make_row_gram(run, &system->centred, folds[0]->squared_scale, pool, &gram));
    return scheme == FSEL_PLS_TALL ? fsel_pls_by_columns(run, system, folds, count)
                                   : fsel_pls_by_rows(run, system, gram, folds, count);
}

static fsel_status_t redo_inaccurate(const fsel_run_t *run, const fsel_pls_system_t *system,
                                     fsel_pls_fold_t **folds, size_t count)
{
    size_t inaccurate = 0;
    for (size_t i = 0; i < count; i++)
        if (folds[i]->gram_inaccurate)
            folds[inaccurate++] = folds[i];
    const size_t together =
        batch_size(system, FSEL_PLS_DIRECT, fsel_pls_most_components(folds, inaccurate), false);
    for (size_t i = 0; i < inaccurate; i += together)
        FSEL_TRY(fsel_pls_by_rows(run, system, NULL, folds + i, fsel_min(together, inaccurate - i)));
    return FSEL_OK;
}

typedef struct {
    const fsel_pls_system_t *system;
    fsel_pls_request_t request;
    fsel_pls_scheme_t scheme;
    size_t batch;
    size_t count, *folds; /* those that are to be done */
    bool *gave_up;        /* per fold: its Gram form did */
} validation_t;

static fsel_status_t validate_batch(const fsel_run_t *run, void *context, size_t index)
{
    const validation_t *v = context;
    const size_t *listed = v->folds + index * v->batch,
                 count = fsel_min(v->batch, v->count - index * v->batch);
    fsel_pls_fold_t folds[BATCH_COLUMNS], *sharing[BATCH_COLUMNS] = {0};
    size_t sharing_count = 0;
    for (size_t i = 0; i < count; i++) {
        FSEL_TRY(fsel_pls_fold_make(run, v->system, listed[i], &v->request, run->pool, &folds[i]));
        if (!folds[i].needs_own_centring)
            sharing[sharing_count++] = &folds[i];
    }
    FSEL_TRY(run_scheme(run, v->system, v->scheme, sharing, sharing_count, run->pool));
    for (size_t i = 0; i < count; i++) {
        fsel_fold_t own = v->system->centred.fold;
        own.index = listed[i];
        v->gave_up[listed[i]] = folds[i].gram_inaccurate;
        if (folds[i].needs_own_centring)
            FSEL_TRY(fsel_pls_solve_fold(run, &own, &v->request, NULL, NULL));
        else if (!folds[i].gram_inaccurate &&
                 !fsel_pls_record_curves(v->system, &folds[i], run->pool, v->request.curves))
            return fsel_no_memory(run, "a fold's errors");
    }
    return FSEL_OK;
}

static fsel_status_t validate_listed(const fsel_run_t *run, validation_t *v)
{
    const fsel_centred_t *centred = &v->system->centred;
    const double operations = 20 * (double)(v->count * v->request.components) * (double)centred->rows *
                              (double)fsel_min(centred->cols, centred->rows);
    return fsel_run_parallel(run, fsel_div_ceil(v->count, v->batch), operations, validate_batch, v);
}

/* The folds whose Gram form gives up wait for each other, so that they share their passes over X. */
static fsel_status_t validate_all(const fsel_run_t *run, void *context)
{
    validation_t *v = context;
    const size_t folds = v->count;
    v->folds = fsel_pool_take(run->pool, folds, sizeof *v->folds);
    v->gave_up = fsel_pool_take(run->pool, folds, sizeof *v->gave_up);
    if (run->pool->failed)
        return fsel_no_memory(run, "the folds");
    for (size_t f = 0; f < folds; f++)
        v->folds[f] = f;
    FSEL_TRY(validate_listed(FSEL_SPAN(run, 0, 0.8), v));
    v->count = 0;
    for (size_t f = 0; f < folds; f++)
        if (v->gave_up[f])
            v->folds[v->count++] = f;
    v->scheme = FSEL_PLS_DIRECT;
    v->batch = batch_size(v->system, FSEL_PLS_DIRECT, v->request.components, false);
    return validate_listed(FSEL_SPAN(run, 0.8, 1), v);
}

fsel_status_t fsel_pls_cross_validate(const fsel_run_t *run, fsel_pls_system_t *system, bool scaled,
                                      fsel_pls_curves_t *curves)
{
    validation_t v = {.system = system,
                      .request = {.scaled = scaled, .components = curves->components, .curves = curves}};
    if (system->centred.fold.index != FSEL_ALL_ROWS)
        return fsel_pls_solve(run, system, &v.request, NULL, NULL);
    const size_t folds = system->centred.fold.folds->count;
    v.scheme = choose_scheme(system, &v.request, folds);
    v.batch =
        v.scheme == FSEL_PLS_WIDE && scaled ? 1 : batch_size(system, v.scheme, curves->components, false);
    FSEL_TRY(make_shared_grams(FSEL_SPAN(run, 0, 0.3), system, v.scheme, scaled, folds));
    if (system->fold_grams) /* most of such a fold's work is its own, and its matrix can stay in the cache */
        v.batch = 1;
    v.count = folds;
    return fsel_run_scoped(FSEL_SPAN(run, 0.3, 1), validate_all, &v);
}

/* A lone fold's direct form waits on memory, so its two scalings share the passes over X. */
static fsel_status_t validate_together(const fsel_run_t *run, const fsel_pls_system_t *system,
                                       fsel_pls_curves_t curves[2], fsel_pool_t *pool)
{
    fsel_pls_fold_t folds[2];
    for (int scaled = 0; scaled < 2; scaled++)
        FSEL_TRY(fsel_pls_fold_make(run, system, system->centred.fold.index,
                                    &(fsel_pls_request_t){.scaled = scaled, .components = curves->components},
                                    pool, &folds[scaled]));
    FSEL_TRY(fsel_pls_by_rows(run, system, NULL, (fsel_pls_fold_t *[]){&folds[0], &folds[1]}, 2));
    for (int scaled = 0; scaled < 2; scaled++)
        if (!fsel_pls_record_curves(system, &folds[scaled], pool, &curves[scaled]))
            return fsel_no_memory(run, "a fold's errors");
    return FSEL_OK;
}

fsel_status_t fsel_pls_try_scalings(const fsel_run_t *run, fsel_pls_system_t *system,
                                    fsel_pls_curves_t curves[2])
{
    const fsel_pls_request_t request = {.components = curves->components};
    if (curves[0].press && curves[1].press && system->centred.fold.index != FSEL_ALL_ROWS &&
        choose_scheme(system, &request, 1) == FSEL_PLS_DIRECT)
        return validate_together(run, system, curves, &system->pool);
    const double middle = !curves[0].press ? 0 : curves[1].press ? 0.5 : 1;
    for (int scaled = 0; scaled < 2; scaled++) {
        const fsel_run_t *span = FSEL_SPAN(run, scaled ? middle : 0, scaled ? 1 : middle);
        if (curves[scaled].press)
            FSEL_TRY(fsel_pls_cross_validate(span, system, scaled, &curves[scaled]));
    }
    return FSEL_OK;
}

static fsel_status_t solve_in(const fsel_run_t *run, fsel_pls_system_t *system,
                              const fsel_pls_request_t *request, fsel_pool_t *scratch, fsel_pool_t *pool,
                              fsel_pls_solution_t *solution)
{
    const fsel_run_t *forming = FSEL_SPAN(run, 0, 0.5);
    const fsel_run_t *advancing = FSEL_SPAN(run, 0.5, 1);
    const fsel_pls_scheme_t scheme = choose_scheme(system, request, 1);
    fsel_pls_fold_t fold, *only = &fold;
    if (scheme != FSEL_PLS_TALL)
        FSEL_TRY(keep_values(forming, system));
    FSEL_TRY(make_shared_grams(forming, system, scheme, request->scaled, 1));
    FSEL_TRY(fsel_pls_fold_make(run, system, system->centred.fold.index, request, scratch, &fold));
    if (solution) {
        fold.directions = fsel_pool_doubles(pool, system->centred.cols, fold.most);
        fold.loadings = request->loadings ? fsel_pool_doubles(pool, system->centred.cols, fold.most) : NULL;
        if (pool->failed)
            return fsel_no_memory(run, "the weights");
    }
    FSEL_TRY(run_scheme(advancing, system, scheme, &only, 1, scratch));
    if (fold.gram_inaccurate)
        FSEL_TRY(keep_values(advancing, system));
    FSEL_TRY(redo_inaccurate(advancing, system, &only, 1));
    if ((request->curves && !fsel_pls_record_curves(system, &fold, scratch, request->curves)) ||
        (solution && !fsel_pls_make_solution(system, &fold, pool, solution)))
        return fsel_no_memory(run, "the PLS model");
    return FSEL_OK;
}

fsel_status_t fsel_pls_solve(const fsel_run_t *run, fsel_pls_system_t *system,
                             const fsel_pls_request_t *request, fsel_pool_t *pool,
                             fsel_pls_solution_t *solution)
{
    fsel_pool_t scratch = {0};
    const fsel_status_t status = solve_in(run, system, request, &scratch, pool, solution);
    fsel_pool_release(&scratch);
    return status;
}

fsel_status_t fsel_pls_solve_fold(const fsel_run_t *run, const fsel_fold_t *fold,
                                  const fsel_pls_request_t *request, fsel_pool_t *pool,
                                  fsel_pls_solution_t *solution)
{
    fsel_pls_system_t system;
    fsel_status_t status = fsel_pls_system_make(FSEL_SPAN(run, 0, 0.1), fold, FSEL_CENTRED, &system);
    if (status == FSEL_OK)
        status = fsel_pls_solve(FSEL_SPAN(run, 0.1, 1), &system, request, pool, solution);
    fsel_pls_system_release(&system);
    return status;
}

/* Leaves the fold only these columns, in a unit of their own. */
static void restrict_fold(const fsel_centred_t *centred, fsel_columns_t subset, fsel_pls_fold_t *fold)
{
    double *weights = memset(fold->squared_scale, 0, centred->cols * sizeof *weights);
    for (size_t i = 0; i < subset.count; i++)
        weights[subset.columns[i]] = centred->squares[subset.columns[i]];
    fold->unit = unit_for(centred->cols, weights);
    for (size_t j = 0; j < centred->cols; j++)
        weights[j] = weights[j] > 0 ? fold->unit * fold->unit : 0;
    fold->trace = fsel_dot(centred->cols, weights, centred->squares);
    fold->most = fsel_min(fold->most, subset.count);
}

fsel_status_t fsel_pls_solve_subsets(const fsel_run_t *run, fsel_pls_system_t *system, size_t components,
                                     size_t count, const fsel_columns_t *subsets, fsel_pool_t *pool,
                                     fsel_pls_solution_t *solutions)
{
    const fsel_pls_request_t request = {.components = components};
    /* The subsets could not share the inner products of the rows. */
    const fsel_pls_scheme_t scheme =
        choose_scheme(system, &request, count) == FSEL_PLS_TALL ? FSEL_PLS_TALL : FSEL_PLS_DIRECT;
    fsel_pls_fold_t folds[FSEL_PLS_MOST_SUBSETS], *batch[FSEL_PLS_MOST_SUBSETS] = {0};
    FSEL_TRY(make_shared_grams(run, system, scheme, false, 1));
    for (size_t i = 0; i < count; i++) {
        batch[i] = &folds[i];
        FSEL_TRY(fsel_pls_fold_make(run, system, FSEL_ALL_ROWS, &request, pool, &folds[i]));
        restrict_fold(&system->centred, subsets[i], &folds[i]);
        folds[i].directions = fsel_pool_doubles(pool, system->centred.cols, folds[i].most);
        if (!folds[i].directions)
            return fsel_no_memory(run, "the weights");
    }
    FSEL_TRY(run_scheme(run, system, scheme, batch, count, pool));
    if (system->centred.x)
        FSEL_TRY(redo_inaccurate(run, system, batch, count));
    for (size_t i = 0; i < count; i++) {
        solutions[i] = (fsel_pls_solution_t){0};
        if (!folds[i].gram_inaccurate && !fsel_pls_make_solution(system, &folds[i], pool, &solutions[i]))
            return fsel_no_memory(run, "the PLS model");
    }
    return FSEL_OK;
}
