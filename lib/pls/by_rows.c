/* The direct and the wide scheme, after Rännar, Lindgren, Geladi and Wold (1994). With K = X D X' and F the
 * residual of Y, a component is
 *     c = the dominant eigenvector of F'K F,   t = K F c less its projection on the earlier scores,
 *     t = t / |t|,   q = F't,   F = F - t q'.
 * The wide scheme forms K; the direct one applies it as two products. One product serves all the folds. */
#include "algebra/eigen.h"
#include "kernels/products.h"
#include "pls/fold.h"

#include <string.h>

/* A score that orthogonalising shrinks this far holds nothing new. */
#define SPAN 1e-10
/* With many responses, the wide form deflates K F instead of multiplying again. That keeps the rounding of
 * the last product, so it serves until this share of F's squares at that time is left. */
#define LEAST_DEFLATED_SHARE 0.01
enum {
    MANY_VECTORS = 19, /* fill a product's tiles, so that it no longer waits on memory */
    /* With fewer, the direct form takes both products of a block of X while that is in the cache. */
    BLOCK_VALUES = 1 << 14,
    LEAST_BLOCK = 16,
    SLAB_VALUES = 1 << 19
};

/* A fold's vectors over all the system's rows. All but `image` are 0 in the held-out rows. */
typedef struct {
    fsel_pls_fold_t *fold;
    double *residual; /* what is left of Y; in the batch's matrix */
    double *image;    /* K residual; likewise */
    double *crossed;  /* D X'residual, in the direct form; likewise */
    double *scores;   /* the mean's, then the components' */
    double *sources;  /* in the wide form: the mixture of `residual` behind each component */
    double least;     /* the squares of `residual` at which Y is fitted */
    double squares, multiplied_squares; /* of `residual`: now, and when `image` was last its product */
    fsel_deflation_t deflation;
    bool active;
} state_t;

typedef struct {
    const fsel_centred_t *centred;
    const double *gram;
    state_t *states;
    size_t count;
    double *residual, *image, *crossed;
    double *operand;      /* what X' multiplies: `residual`, unless the folds change X */
    fsel_update_t update; /* of `crossed` by that product */
    size_t slab, slabs;   /* the columns of X that make one partial `image`, and how many there are */
    double *partial;      /* those of all the slabs but the first */
    double *amounts, *direction, *spare, *vector; /* scratch */
} batch_t;

static void clear_held_out(const fsel_pls_fold_t *fold, double *column)
{
    memset(column + fold->first, 0, fold->held * sizeof *column);
}

/* @return The squares that are left. */
static double recentre(const fsel_centred_t *centred, const state_t *state)
{
    double squares = 0;
    for (size_t r = 0; r < centred->responses; r++) {
        double *residual = state->residual + r * centred->ld;
        fsel_axpy(centred->rows, -fsel_dot(centred->rows, state->scores, residual), state->scores, residual);
        squares += fsel_dot(centred->rows, residual, residual);
    }
    return squares;
}

static void start_state(const fsel_centred_t *centred, state_t *state)
{
    fsel_pls_fold_t *fold = state->fold;
    fsel_scale(centred->rows, 1 / sqrt(fold->total), centred->sqrt_weight, state->scores);
    clear_held_out(fold, state->scores);
    for (size_t r = 0; r < centred->responses; r++) {
        double *residual = state->residual + r * centred->ld;
        fsel_scale(centred->rows, sqrt(fold->squared_scale[centred->cols + r]), centred->y + r * centred->ld,
                   residual);
        clear_held_out(fold, residual);
    }
    recentre(centred, state);
    const double squares = recentre(centred, state);
    state->squares = squares;
    state->least = FSEL_PLS_NOISE * FSEL_PLS_NOISE * squares;
    state->active = squares > 0 && fold->most > 0;
    fold->reached = 0;
    fold->gram_inaccurate = false;
}

/* The noise is judged by each column's length before centring, as that is what its rounding came from. */
static bool is_above_rounding(const fsel_centred_t *centred, const state_t *state)
{
    for (size_t r = 0; r < centred->responses; r++) {
        const double *residual = state->residual + r * centred->ld,
                     *crossed = state->crossed + r * centred->cols;
        const double noise = FSEL_PLS_NOISE * FSEL_PLS_NOISE * fsel_dot(centred->rows, residual, residual);
        for (size_t j = 0; j < centred->cols; j++) {
            const double weight = state->fold->squared_scale[j],
                         product = weight > 0 ? crossed[j] / weight : 0;
            if (product * product >
                noise * (centred->squares[j] + centred->total * centred->mean[j] * centred->mean[j]))
                return true;
        }
    }
    return false;
}

static fsel_status_t apply_gram(const fsel_run_t *run, const batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t m = centred->responses, ld = centred->ld;
    state_t *first = batch->states;
    const size_t reached = first->fold->reached;
    if (batch->count == 1 && m >= MANY_VECTORS && reached && !first->fold->change &&
        first->squares > LEAST_DEFLATED_SHARE * first->multiplied_squares) {
        fsel_ab(centred->rows, 1, centred->fitted, batch->gram, ld, first->scores + reached * ld, ld,
                batch->vector, ld, FSEL_SET);
        fsel_ab(centred->rows, m, 1, batch->vector, ld, first->fold->y_loadings + (reached - 1) * m, 1,
                batch->image, ld, FSEL_SUBTRACT);
        return fsel_run_step(run, 1);
    }
    first->multiplied_squares = first->squares;
    const size_t changed = first->fold->change ? batch->count * m : 0;
    for (size_t k = 0; k < changed; k++)
        fsel_pls_change_before_gram(first[k / m].fold->change, batch->residual + k * ld,
                                    batch->operand + k * ld);
    FSEL_TRY(
        fsel_parallel_ab(run, &(fsel_product_t){centred->rows, batch->count * m, centred->fitted, batch->gram,
                                                ld, batch->operand, ld, batch->image, ld, FSEL_SET}));
    for (size_t k = 0; k < changed; k++)
        fsel_pls_change_after_gram(first[k / m].fold->change, batch->residual + k * ld,
                                   batch->operand + k * ld, batch->image + k * ld);
    return FSEL_OK;
}

/* Multiplies some rows of `crossed` by each fold's D. */
static void weigh_crossed(const batch_t *batch, size_t first, size_t count)
{
    for (const state_t *state = batch->states; state < batch->states + batch->count; state++)
        for (size_t r = 0; r < batch->centred->responses; r++) {
            double *crossed = state->crossed + r * batch->centred->cols + first;
            fsel_multiply(count, state->fold->squared_scale + first, crossed, crossed);
        }
}

static fsel_status_t apply_whole(const fsel_run_t *run, const batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses, cols = centred->cols, ld = centred->ld;
    FSEL_TRY(
        fsel_parallel_atb(run, &(fsel_product_t){cols, width, centred->fitted, centred->x, ld, batch->operand,
                                                 ld, batch->crossed, cols, batch->update}));
    weigh_crossed(batch, 0, cols);
    return fsel_parallel_ab(run, &(fsel_product_t){centred->rows, width, cols, centred->x, ld, batch->crossed,
                                                   cols, batch->image, ld, FSEL_SET});
}

static fsel_status_t apply_slab(const fsel_run_t *run, void *context, size_t index)
{
    (void)run;
    const batch_t *batch = context;
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses, cols = centred->cols, ld = centred->ld;
    const size_t first = index * batch->slab, end = fsel_min(first + batch->slab, cols);
    const size_t block = LEAST_BLOCK * (1 + BLOCK_VALUES / LEAST_BLOCK / ld);
    double *image = index ? batch->partial + (index - 1) * width * ld : batch->image;
    for (size_t j = first; j < end; j += block) {
        const size_t count = fsel_min(block, end - j);
        const double *x = centred->x + j * ld;
        fsel_atb(count, width, centred->fitted, x, ld, batch->operand, ld, batch->crossed + j, cols,
                 batch->update);
        weigh_crossed(batch, j, count);
        fsel_ab(centred->rows, width, count, x, ld, batch->crossed + j, cols, image, ld,
                j == first ? FSEL_SET : FSEL_ADD);
    }
    return FSEL_OK;
}

static fsel_status_t apply_by_slabs(const fsel_run_t *run, const batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses, ld = centred->ld;
    const double operations = 2 * (double)(ld * centred->cols) * (double)fsel_max(width, 8);
    FSEL_TRY(fsel_run_parallel(run, batch->slabs, operations, apply_slab, (void *)batch));
    for (size_t k = 0; k < (batch->slabs - 1) * width; k++)
        fsel_axpy(centred->rows, 1, batch->partial + k * ld, batch->image + k % width * ld);
    return FSEL_OK;
}

static fsel_status_t apply_kernel(const fsel_run_t *run, const batch_t *batch)
{
    if (batch->gram)
        return apply_gram(run, batch);
    const size_t m = batch->centred->responses, ld = batch->centred->ld, cols = batch->centred->cols;
    const size_t changed = batch->states->fold->change ? batch->count * m : 0;
    for (size_t k = 0; k < changed; k++)
        fsel_pls_change_before(batch->states[k / m].fold->change, batch->residual + k * ld,
                               batch->operand + k * ld, batch->crossed + k * cols);
    FSEL_TRY(batch->slabs ? apply_by_slabs(run, batch) : apply_whole(run, batch));
    for (size_t k = 0; k < changed; k++)
        fsel_pls_change_after(batch->states[k / m].fold->change, batch->crossed + k * cols,
                              batch->image + k * ld);
    for (state_t *state = batch->states; state < batch->states + batch->count; state++)
        state->active = state->active && is_above_rounding(batch->centred, state);
    return FSEL_OK;
}

/* The mixture of the responses that covaries most with X. */
static void choose_direction(const batch_t *batch, state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_factored_t covariances = {
        centred->fitted, centred->responses, centred->ld, state->residual, NULL, state->image};
    fsel_deflation_next(&state->deflation, &covariances, batch->spare, batch->direction);
}

/* Takes the mean and the earlier scores out of the new one, twice.
 * @return Its length then. */
static double orthogonalise(const batch_t *batch, const state_t *state, double *score, double *held)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t earlier = fold->reached + 1;
    fsel_pls_start_column(fold);
    memset(batch->vector, 0, earlier * sizeof(double));
    for (int pass = 0; pass < 2; pass++) {
        fsel_atb(earlier, 1, centred->fitted, state->scores, centred->ld, score, centred->ld, batch->amounts,
                 earlier, FSEL_SET);
        fsel_ab(centred->fitted, 1, earlier, state->scores, centred->ld, batch->amounts, earlier, score,
                centred->ld, FSEL_SUBTRACT);
        fsel_axpy(earlier, 1, batch->amounts, batch->vector);
    }
    fsel_ab(fold->held, 1, earlier, fold->scores, fold->held, batch->vector, earlier, held, fold->held,
            FSEL_SUBTRACT);
    fsel_pls_subtract_columns(fold, batch->vector + 1);
    return sqrt(fsel_dot(centred->fitted, score, score));
}

static bool gram_is_accurate(const batch_t *batch, const state_t *state, double length)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t a = fold->reached, m = centred->responses;
    fsel_ab(centred->fitted, 1, m, state->residual, centred->ld, batch->direction, m,
            state->sources + a * centred->ld, centred->ld, FSEL_SET);
    fsel_ab(centred->fitted, 1, a + 1, state->sources, centred->ld, fsel_pls_next_column(fold), a + 1,
            batch->vector, centred->ld, FSEL_SET);
    const double source = sqrt(fsel_dot(centred->fitted, batch->vector, batch->vector));
    return DBL_EPSILON * fold->trace * source < FSEL_PLS_GRAM_LOSS * length;
}

static void deflate(const batch_t *batch, state_t *state, const double *score)
{
    const fsel_centred_t *centred = batch->centred;
    fsel_pls_fold_t *fold = state->fold;
    const size_t m = centred->responses;
    double *q = fold->y_loadings + fold->reached * m;
    for (size_t r = 0; r < m; r++) {
        q[r] = fsel_dot(centred->fitted, state->residual + r * centred->ld, score);
        fsel_axpy(centred->fitted, -q[r], score, state->residual + r * centred->ld);
    }
    fold->reached++;
    state->squares = recentre(centred, state);
    state->active = state->squares > state->least && fold->reached < fold->most;
}

static void advance(const batch_t *batch, state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    fsel_pls_fold_t *fold = state->fold;
    const size_t a = fold->reached, m = centred->responses;
    double *score = state->scores + (a + 1) * centred->ld, *held = fold->scores + (a + 1) * fold->held;
    fsel_ab(centred->rows, 1, m, state->image, centred->ld, batch->direction, m, score, centred->ld,
            FSEL_SET);
    memcpy(held, score + fold->first, fold->held * sizeof *held);
    clear_held_out(fold, score);
    const double before = sqrt(fsel_dot(centred->fitted, score, score));
    const double length = orthogonalise(batch, state, score, held);
    fold->gram_inaccurate = batch->gram && !gram_is_accurate(batch, state, length);
    state->active = !fold->gram_inaccurate && length > SPAN * before;
    if (!state->active)
        return;
    fsel_scale(centred->fitted, 1 / length, score, score);
    fsel_scale(fold->held, 1 / length, held, held);
    fsel_scale(a + 1, 1 / length, fsel_pls_next_column(fold), fsel_pls_next_column(fold));
    if (fold->directions && !batch->gram) /* as they were used: a second product would round otherwise */
        fsel_ab(centred->cols, 1, m, state->crossed, centred->cols, batch->direction, m,
                fold->directions + a * centred->cols, centred->cols, FSEL_SET);
    deflate(batch, state, score);
}

static fsel_status_t finish_solution(const fsel_run_t *run, const batch_t *batch, const state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t cols = centred->cols;
    fsel_product_t product = {cols,           fold->reached, centred->fitted,  centred->x, centred->ld,
                              state->sources, centred->ld,   fold->directions, cols,       FSEL_SET};
    if (batch->gram) {
        FSEL_TRY(fsel_parallel_atb(run, &product));
        for (size_t a = 0; a < fold->reached; a++)
            fsel_multiply(cols, fold->squared_scale, fold->directions + a * cols,
                          fold->directions + a * cols);
    }
    product.b = state->scores + centred->ld;
    product.c = fold->loadings;
    return fold->loadings ? fsel_parallel_atb(run, &product) : FSEL_OK;
}

/* By the shape alone, and so that the partial images take at most a sixteenth of X's room. */
static void cut_slabs(fsel_pool_t *pool, batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses;
    if (batch->gram || width >= MANY_VECTORS || centred->rows > FSEL_PLS_BLOCKED_ROWS || !centred->cols)
        return;
    batch->slabs = fsel_div_ceil(centred->cols, fsel_max(16 * width, SLAB_VALUES / centred->ld));
    batch->slab = fsel_div_ceil(centred->cols, batch->slabs);
    batch->slabs = fsel_div_ceil(centred->cols, batch->slab);
    batch->partial = fsel_pool_doubles(pool, centred->ld, (batch->slabs - 1) * width);
}

static bool make_batch(fsel_pls_fold_t *const *folds, size_t most, fsel_pool_t *pool, batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t m = centred->responses, width = batch->count * m, ld = centred->ld;
    const size_t own = (batch->gram ? 2 * most : most) + 1, crossed = batch->gram ? 0 : centred->cols;
    double *vectors = fsel_pool_doubles(pool, ld, batch->count * own);
    batch->states = fsel_pool_take(pool, batch->count, sizeof *batch->states);
    batch->residual = fsel_pool_doubles(pool, ld, 2 * width + 2);
    batch->crossed = fsel_pool_doubles(pool, crossed, width);
    batch->spare = fsel_pool_doubles(pool, fsel_dominant_scratch(centred->fitted, m), 1);
    batch->direction = fsel_pool_doubles(pool, m, 1);
    batch->operand = folds[0]->change ? fsel_pool_doubles(pool, ld, width) : batch->residual;
    batch->update = folds[0]->change ? FSEL_ADD : FSEL_SET;
    cut_slabs(pool, batch);
    if (pool->failed)
        return false;
    batch->image = batch->residual + ld * width;
    batch->amounts = batch->image + ld * width;
    batch->vector = batch->amounts + ld;
    for (size_t i = 0; i < batch->count; i++) {
        double *scores = vectors + i * own * ld;
        batch->states[i] = (state_t){.fold = folds[i],
                                     .residual = batch->residual + i * m * ld,
                                     .image = batch->image + i * m * ld,
                                     .crossed = batch->crossed + i * m * crossed,
                                     .scores = scores,
                                     .sources = scores + (most + 1) * ld,
                                     .deflation = fsel_deflation_make(centred->fitted, m, pool)};
        start_state(centred, &batch->states[i]);
    }
    return !pool->failed;
}

static bool has_work(const batch_t *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->states[i].active)
            return true;
    return false;
}

static fsel_status_t run_batch(const fsel_run_t *run, const batch_t *batch, size_t most)
{
    for (size_t a = 0; has_work(batch); a++) {
        const fsel_run_t *step =
            FSEL_SPAN(run, (double)a / (double)(most + 1), (double)(a + 1) / (double)(most + 1));
        FSEL_TRY(apply_kernel(step, batch));
        for (state_t *state = batch->states; state < batch->states + batch->count; state++) {
            if (!state->active)
                continue;
            choose_direction(batch, state);
            advance(batch, state);
        }
    }
    const state_t *only = batch->states;
    return only->fold->directions && !only->fold->gram_inaccurate ? finish_solution(run, batch, only)
                                                                  : FSEL_OK;
}

fsel_status_t fsel_pls_by_rows(const fsel_run_t *run, const fsel_pls_system_t *system, const double *gram,
                               fsel_pls_fold_t *const *folds, size_t count)
{
    fsel_pool_t pool = {0};
    batch_t batch = {.centred = &system->centred, .gram = gram, .count = count};
    const size_t most = fsel_pls_most_components(folds, count);
    const fsel_status_t status = make_batch(folds, most, &pool, &batch) ? run_batch(run, &batch, most)
                                                                        : fsel_no_memory(run, "the scores");
    fsel_pool_release(&pool);
    return status;
}
