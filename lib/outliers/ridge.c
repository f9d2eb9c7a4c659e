/* The terms are 1 and the standardised columns. On a wide table, neighbouring columns are summed into one
 * term: a spectrum loses little by that, and no cell goes unseen. */
#include "outliers/ridge.h"

#include "base/sort.h"
#include "kernels/products.h"
#include "model/sums.h"
#include "outliers/cells.h"
#include "task/rows.h"
#include "task/smoothness.h"

#include <math.h>
#include <string.h>

enum {
    STEP_ROWS = 1000, /* a longer pass is followed by a chance to cancel */
    FOLDS = 5,
    FOLD_STREAM = 0x071,
    LEAST_BINS = 64,
    MOST_BINS = 200,
    MOST_ROWS_PER_BIN = 3, /* at which it pays to rotate a spectrum's terms */
    PENALTIES = 10         /* each a tenth of the last */
};
/* As a multiple of the terms' mean squares. */
#define LARGEST_RIDGE 100
/* The last terms are left out while their squares sum to less than this share of the ridge. */
#define NEGLIGIBLE 1e-3
/* What trimming a tenth leaves of a normal variable's sd. */
#define TRIMMED_SD 0.789

fsel_status_t fsel_robust_sd(const fsel_run_t *run, size_t rows, const double *residuals, const bool *skipped,
                             double *sd)
{
    double *sizes = fsel_pool_doubles(run->pool, rows, 1), sum = 0;
    if (!sizes)
        return fsel_no_memory(run, "a robust sd");
    size_t count = 0, below = 0;
    for (size_t i = 0; i < rows; i++)
        if (!skipped[i] && !isnan(residuals[i]))
            sizes[count++] = fabs(residuals[i]);
    const size_t kept = count - fsel_div_ceil(count, 10);
    const double last = kept ? fsel_select_rank(count, sizes, kept - 1) : 0;
    for (size_t i = 0; i < rows; i++) {
        const bool is_below = !skipped[i] && fabs(residuals[i]) < last;
        sum += is_below ? residuals[i] * residuals[i] : 0;
        below += is_below;
    }
    *sd = sqrt((sum + (double)(kept - below) * last * last) / (double)fsel_max(1, kept)) / TRIMMED_SD;
    fsel_pool_drop(run->pool, sizes);
    return rows > STEP_ROWS ? fsel_run_step(run, 0) : FSEL_OK;
}

/* `z` starts with 1 in the rows that count, and has two columns of scratch after the terms. */
static fsel_status_t sum_terms(const fsel_run_t *run, const fsel_task_t *task, const bool *skipped,
                               size_t terms, double *z)
{
    const size_t n = task->rows;
    double total = fsel_dot(n, z, z), *centred = z + terms * n, *filled = centred + n;
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j);
        if (task->has_missing) {
            const double mean = fsel_extent_without(n, column, skipped).mean;
            for (size_t i = 0; i < n; i++)
                filled[i] = isnan(column[i]) ? mean : column[i];
            column = filled;
        }
        const fsel_moments_t moments = fsel_kernels()->centre(n, n, column, z, total, centred);
        if (!fsel_is_constant(moments.mean, moments.squares, total))
            fsel_axpy(n, 1 / sqrt(moments.squares), centred, z + (1 + j * (terms - 1) / task->cols) * n);
        FSEL_TRY(fsel_run_pace(run, j, n));
    }
    return FSEL_OK;
}

static double penalty_at(size_t step)
{
    return LARGEST_RIDGE / pow(10, (double)step);
}

/* Ridge regression sees only the rows' inner products, so their Cholesky factor can stand in for the terms.
 * With the largest pivot taken first, its columns shrink, and those of a spectrum do so fast.
 * @param count  The terms that there are, and then those that are left. */
static fsel_status_t rotate_terms(const fsel_run_t *run, size_t rows, double *terms, size_t *count)
{
    const size_t ld = fsel_padded(rows), most = fsel_min(rows, *count);
    double *gram = fsel_pool_doubles(run->pool, ld, rows + 1);
    if (!gram)
        return fsel_no_memory(run, "the search for wild rows");
    FSEL_TRY(fsel_gram_of_rows(run, rows, *count, terms, rows, NULL, gram));
    double *left = gram + ld * rows; /* of each row's squares */
    for (size_t i = 0; i < rows; i++)
        left[i] = gram[i * (ld + 1)];
    const double least = NEGLIGIBLE * penalty_at(PENALTIES - 1) * fsel_sum(rows, left) / (double)*count;
    for (*count = 0; *count < most && fsel_sum(rows, left) > least; ++*count) {
        double *term = terms + *count * rows;
        size_t pivot = 0;
        for (size_t i = 1; i < rows; i++)
            pivot = left[i] > left[pivot] ? i : pivot;
        memcpy(term, gram + pivot * ld, rows * sizeof *term);
        fsel_abt(rows, 1, *count, terms, rows, terms + pivot, rows, term, rows, FSEL_SUBTRACT);
        fsel_scale(rows, 1 / sqrt(left[pivot]), term, term);
        for (size_t i = 0; i < rows; i++)
            left[i] -= term[i] * term[i];
    }
    fsel_pool_drop(run->pool, gram);
    return FSEL_OK;
}

/* Leaves the terms in `z`, and sets their count. */
static fsel_status_t make_terms(const fsel_run_t *run, const fsel_task_t *task, const bool *skipped,
                                fsel_ridge_t *ridge, double *z)
{
    const size_t n = task->rows;
    size_t count = ridge->bins;
    for (size_t i = 0; i < n; i++)
        z[i] = !skipped[i];
    FSEL_TRY(sum_terms(run, task, skipped, 1 + count, z));
    if (count > n || (n <= MOST_ROWS_PER_BIN * count && fsel_task_has_spectrum(task)))
        FSEL_TRY(rotate_terms(run, n, z + n, &count));
    ridge->terms = 1 + count;
    return FSEL_OK;
}

fsel_status_t fsel_ridge_make(const fsel_run_t *run, const fsel_task_t *task, const fsel_matrix_t *y,
                              const bool *skipped, fsel_ridge_t *ridge)
{
    const size_t n = task->rows, m = y->cols;
    const fsel_strata_t single_rows = {.rows = n, .groups = n};
    fsel_pool_t *pool = run->pool;
    *ridge = (fsel_ridge_t){.bins = fsel_min(task->cols, fsel_min(MOST_BINS, fsel_max(LEAST_BINS, 2 * n))),
                            .responses = m};
    double *z = fsel_pool_zeros(pool, fsel_mul_sat(n, ridge->bins + m + 2), sizeof *z);
    if (!z)
        return fsel_no_memory(run, "the search for wild rows");
    FSEL_TRY(make_terms(run, task, skipped, ridge, z));
    const size_t terms = ridge->terms;
    ridge->factor = fsel_cholesky_make(terms, pool);
    ridge->grams = fsel_pool_doubles(pool, fsel_padded(terms + m), (FOLDS + 1) * (terms + m));
    ridge->slopes = fsel_pool_doubles(pool, terms, m);
    ridge->errors = fsel_pool_doubles(pool, n, m + 1);
    ridge->ridges = fsel_pool_doubles(pool, m, 1);
    if (pool->failed || !fsel_folds_draw(task->strata.groups < FOLDS ? &single_rows : &task->strata, FOLDS,
                                         fsel_random_stream(0, FOLD_STREAM), pool, &ridge->folds))
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t r = 0; r < m; r++)
        memcpy(z + (terms + r) * n, fsel_column(y, r), n * sizeof *z);
    FSEL_TRY(
        fsel_matrix_rows(run, &(fsel_matrix_t){z, n, terms + m, n}, ridge->folds.order, n, pool, &ridge->z));
    fsel_pool_drop(pool, z);
    return FSEL_OK;
}

typedef struct {
    const fsel_ridge_t *ridge;
    const bool *skipped;
    size_t first;
} fold_rows_t;

static void copy_rows(const void *context, size_t first, size_t count, double *chunk, size_t ld)
{
    const fold_rows_t *fold = context;
    const fsel_matrix_t *z = &fold->ridge->z;
    first += fold->first;
    for (size_t j = 0; j < z->cols; j++)
        memcpy(chunk + j * ld, fsel_column(z, j) + first, count * sizeof *chunk);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; fold->skipped[fold->ridge->folds.order[first + i]] && j < z->cols; j++)
            chunk[i + j * ld] = 0;
}

static size_t gram_size(const fsel_ridge_t *ridge)
{
    return fsel_padded(ridge->z.cols) * ridge->z.cols;
}

/* By adding the other folds: subtracting a fold with a huge value would lose the rest to rounding. */
static fsel_status_t form_grams(const fsel_run_t *run, const fsel_ridge_t *ridge, const bool *skipped)
{
    const size_t size = gram_size(ridge);
    double *own = ridge->grams + FOLDS * size;
    memset(ridge->grams, 0, FOLDS * size * sizeof *own);
    for (size_t f = 0; f < FOLDS; f++) {
        FSEL_TRY(fsel_gram_of_chunks(run, fsel_fold_size(&ridge->folds, f), ridge->z.cols, copy_rows,
                                     &(fold_rows_t){ridge, skipped, ridge->folds.start[f]}, own));
        for (size_t other = 0; other < FOLDS; other++)
            if (other != f)
                fsel_axpy(size, 1, own, ridge->grams + other * size);
    }
    return FSEL_OK;
}

/* The factor's order is the count of terms that matter at this penalty. */
static fsel_status_t factor_without(const fsel_run_t *run, fsel_ridge_t *ridge, size_t fold, double penalty)
{
    const size_t ld = fsel_padded(ridge->z.cols);
    const double *gram = ridge->grams + fold * gram_size(ridge);
    double squares = 1, dropped = 0;
    for (size_t j = 1; j < ridge->terms; j++)
        squares += gram[j * (ld + 1)];
    penalty *= squares / (double)(1 + ridge->bins);
    size_t order = ridge->terms;
    while (order > 1 && (dropped += gram[(order - 1) * (ld + 1)]) < NEGLIGIBLE * penalty)
        order--;
    for (size_t j = 0; j < order; j++)
        memcpy(ridge->factor.lower + j * (ridge->factor.ld + 1), gram + j * (ld + 1),
               (order - j) * sizeof *gram);
    ridge->factor.lower[0] -= penalty; /* the intercept is free */
    return fsel_cholesky_factor(run, &ridge->factor, order, penalty, FSEL_LEAST_PIVOT);
}

/* Leaves `errors` in the order of the folds. */
static fsel_status_t cross_validate(const fsel_run_t *run, fsel_ridge_t *ridge, double penalty)
{
    const size_t n = ridge->z.rows, terms = ridge->terms, m = ridge->responses,
                 ld = fsel_padded(ridge->z.cols);
    memcpy(ridge->errors, fsel_column(&ridge->z, terms), n * m * sizeof(double));
    for (size_t f = 0; f < FOLDS; f++) {
        const size_t first = ridge->folds.start[f];
        FSEL_TRY(factor_without(run, ridge, f, penalty));
        for (size_t r = 0; r < m; r++)
            memcpy(ridge->slopes + r * terms, ridge->grams + f * gram_size(ridge) + (terms + r) * ld,
                   terms * sizeof(double));
        fsel_cholesky_solve(&ridge->factor, m, ridge->slopes, terms);
        FSEL_TRY(
            fsel_parallel_ab(run, &(fsel_product_t){fsel_fold_size(&ridge->folds, f), m, ridge->factor.order,
                                                    ridge->z.values + first, n, ridge->slopes, terms,
                                                    ridge->errors + first, n, FSEL_SUBTRACT}));
    }
    return FSEL_OK;
}

fsel_status_t fsel_ridge_fit(const fsel_run_t *run, fsel_ridge_t *ridge, const bool *skipped,
                             fsel_residuals_t *residuals)
{
    const size_t n = ridge->z.rows, m = ridge->responses;
    double *least = fsel_pool_doubles(run->pool, m, 2 * n + 2), *own = ridge->errors + n * m;
    if (!least)
        return fsel_no_memory(run, "the search for wild rows");
    *residuals = (fsel_residuals_t){least + 2 * m, least + (2 + n) * m, least + m};
    FSEL_TRY(form_grams(run, ridge, skipped));
    for (size_t step = 0; step < PENALTIES; step++) {
        const double penalty = penalty_at(step);
        FSEL_TRY(cross_validate(run, ridge, penalty));
        for (size_t r = 0; r < m; r++) {
            double press = 0, sd;
            for (size_t k = 0; k < n; k++) {
                const double error = own[ridge->folds.order[k]] = ridge->errors[k + r * n];
                press += skipped[ridge->folds.order[k]] ? 0 : error * error;
            }
            FSEL_TRY(fsel_robust_sd(run, n, own, skipped, &sd));
            if (!step || press < least[r]) {
                least[r] = press;
                memcpy(residuals->tuned + r * n, own, n * sizeof *own);
            }
            if (!step || sd < residuals->sd[r]) {
                residuals->sd[r] = sd;
                ridge->ridges[r] = penalty;
                memcpy(residuals->robust + r * n, own, n * sizeof *own);
            }
        }
    }
    return FSEL_OK;
}

size_t fsel_ridge_place(const fsel_ridge_t *ridge, size_t row)
{
    size_t place = ridge->folds.start[ridge->folds.fold_of[row]];
    while (ridge->folds.order[place] != row)
        place++;
    return place;
}

fsel_status_t fsel_ridge_inflation(const fsel_run_t *run, fsel_ridge_t *ridge, size_t row, size_t response,
                                   double *inflation)
{
    const size_t fold = ridge->folds.fold_of[row], place = fsel_ridge_place(ridge, row);
    FSEL_TRY(factor_without(run, ridge, fold, ridge->ridges[response]));
    for (size_t j = 0; j < ridge->terms; j++)
        ridge->slopes[j] = fsel_column(&ridge->z, j)[place];
    fsel_cholesky_forward(&ridge->factor, 1, ridge->slopes, ridge->terms);
    *inflation = sqrt(1 + fsel_dot(ridge->factor.order, ridge->slopes, ridge->slopes));
    return FSEL_OK;
}
