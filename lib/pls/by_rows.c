/* The direct and the wide scheme, after Rännar, Lindgren, Geladi and Wold (1994). With K = X D X' and F the
 * residual of Y, a component is
 *     c = the dominant eigenvector of F'K F,   t = K F c less its projection on the earlier scores,
 *     t = t / |t|,   q = F't,   F = F - t q'.
 * The wide scheme forms K; the direct one applies it as two products. One product serves all the folds.
 * With several responses, the direct form keeps only X'F, and applies X to the one mixture that it needs. */
#include "pls/by_rows.h"

#include "kernels/products.h"

#include <string.h>

/* A score that orthogonalising shrinks this far holds nothing new. */
#define SPAN 1e-10

static void clear_held_out(const fsel_pls_fold_t *fold, double *column)
{
    memset(column + fold->first, 0, fold->held * sizeof *column);
}

/* @return The squares that are left. */
static double recentre(const fsel_centred_t *centred, const fsel_pls_state_t *state)
{
    double squares = 0;
    for (size_t r = 0; r < centred->responses; r++) {
        double *residual = state->residual + r * centred->ld;
        fsel_axpy(centred->rows, -fsel_dot(centred->rows, state->scores, residual), state->scores, residual);
        squares += fsel_dot(centred->rows, residual, residual);
    }
    return squares;
}

static void start_state(const fsel_centred_t *centred, fsel_pls_state_t *state)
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

/* The mixture of the responses that covaries most with X. */
static void choose_direction(const fsel_pls_batch_t *batch, fsel_pls_state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t m = centred->responses, cols = centred->cols;
    const fsel_factored_t of_rows = {centred->fitted, m, centred->ld, state->residual, NULL, state->image};
    const fsel_factored_t of_columns = {cols,          m, cols, state->crossed, state->fold->squared_scale,
                                        state->crossed};
    fsel_deflation_next(&state->deflation, state->image ? &of_rows : &of_columns, batch->spare,
                        batch->direction);
}

/* Writes K F c as the next score, or else the weights that X will turn into it. The direct form's weights
 * are kept as they were used, since a second product would round otherwise. */
static void mix_responses(const fsel_pls_batch_t *batch, const fsel_pls_state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t m = centred->responses, cols = centred->cols, ld = centred->ld, a = fold->reached;
    if (state->image) {
        fsel_ab(centred->rows, 1, m, state->image, ld, batch->direction, m, state->scores + (a + 1) * ld, ld,
                FSEL_SET);
        if (fold->directions && !batch->gram)
            fsel_ab(cols, 1, m, state->crossed, cols, batch->direction, m, fold->directions + a * cols, cols,
                    FSEL_SET);
        if (batch->gram)
            fsel_ab(centred->fitted, 1, m, state->residual, ld, batch->direction, m, state->sources + a * ld,
                    ld, FSEL_SET);
        return;
    }
    double *weights = batch->weights + (size_t)(state - batch->states) * cols;
    fsel_ab(cols, 1, m, state->crossed, cols, batch->direction, m, weights, cols, FSEL_SET);
    fsel_multiply(cols, fold->squared_scale, weights, weights);
    if (fold->directions)
        memcpy(fold->directions + a * cols, weights, cols * sizeof *weights);
}

/* Takes the mean and the earlier scores out of the new one, twice.
 * @return Its length then. */
static double orthogonalise(const fsel_pls_batch_t *batch, const fsel_pls_state_t *state, double *score,
                            double *held)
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

static bool gram_is_accurate(const fsel_pls_batch_t *batch, const fsel_pls_state_t *state, double length)
{
    const fsel_centred_t *centred = batch->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t a = fold->reached;
    fsel_ab(centred->fitted, 1, a + 1, state->sources, centred->ld, fsel_pls_next_column(fold), a + 1,
            batch->vector, centred->ld, FSEL_SET);
    const double source = sqrt(fsel_dot(centred->fitted, batch->vector, batch->vector));
    return DBL_EPSILON * fold->trace * source < FSEL_PLS_GRAM_LOSS * length;
}

static void deflate(const fsel_pls_batch_t *batch, fsel_pls_state_t *state, const double *score)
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

static void advance(const fsel_pls_batch_t *batch, fsel_pls_state_t *state)
{
    const fsel_centred_t *centred = batch->centred;
    fsel_pls_fold_t *fold = state->fold;
    const size_t a = fold->reached;
    double *score = state->scores + (a + 1) * centred->ld, *held = fold->scores + (a + 1) * fold->held;
    if (!state->image)
        memcpy(score, batch->raw_scores + (size_t)(state - batch->states) * centred->ld,
               centred->rows * sizeof *score);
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
    deflate(batch, state, score);
}

static fsel_status_t finish_solution(const fsel_run_t *run, const fsel_pls_batch_t *batch,
                                     const fsel_pls_state_t *state)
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

static bool make_batch(fsel_pls_fold_t *const *folds, size_t most, fsel_pool_t *pool, fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t m = centred->responses, width = batch->count * m, ld = centred->ld;
    const size_t own = (batch->gram ? 2 * most : most) + 1, crossed = batch->gram ? 0 : centred->cols;
    const bool has_image = batch->gram || !fsel_pls_mixes_responses(m, folds[0]->change);
    const size_t depth = has_image ? centred->fitted : centred->cols;
    double *vectors = fsel_pool_doubles(pool, ld, batch->count * own);
    batch->states = fsel_pool_take(pool, batch->count, sizeof *batch->states);
    batch->residual = fsel_pool_doubles(pool, ld, (1 + has_image) * width + 2);
    batch->weights = has_image ? NULL : fsel_pool_doubles(pool, centred->cols, batch->count);
    batch->raw_scores = has_image ? NULL : fsel_pool_doubles(pool, ld, batch->count);
    batch->crossed = fsel_pool_doubles(pool, crossed, width);
    batch->spare = fsel_pool_doubles(pool, fsel_dominant_scratch(depth, m), 1);
    batch->direction = fsel_pool_doubles(pool, m, 1);
    batch->operand = folds[0]->change ? fsel_pool_doubles(pool, ld, width) : batch->residual;
    batch->update = folds[0]->change ? FSEL_ADD : FSEL_SET;
    fsel_pls_cut_slabs(pool, batch);
    if (pool->failed || !batch->residual)
        return false;
    batch->image = has_image ? batch->residual + ld * width : NULL;
    batch->amounts = batch->residual + ld * width * (1 + has_image);
    batch->vector = batch->amounts + ld;
    for (size_t i = 0; i < batch->count; i++) {
        double *scores = vectors + i * own * ld;
        batch->states[i] = (fsel_pls_state_t){.fold = folds[i],
                                              .residual = batch->residual + i * m * ld,
                                              .image = has_image ? batch->image + i * m * ld : NULL,
                                              .crossed = batch->crossed + i * m * crossed,
                                              .scores = scores,
                                              .sources = scores + (most + 1) * ld,
                                              .deflation = fsel_deflation_make(depth, m, pool)};
        start_state(centred, &batch->states[i]);
    }
    return !pool->failed;
}

static bool has_work(const fsel_pls_batch_t *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->states[i].active)
            return true;
    return false;
}

static fsel_status_t run_batch(const fsel_run_t *run, const fsel_pls_batch_t *batch, size_t most)
{
    for (size_t a = 0; has_work(batch); a++) {
        const fsel_run_t *step =
            FSEL_SPAN(run, (double)a / (double)(most + 1), (double)(a + 1) / (double)(most + 1));
        FSEL_TRY(fsel_pls_update_images(step, batch));
        for (fsel_pls_state_t *state = batch->states; state < batch->states + batch->count; state++) {
            if (!state->active)
                continue;
            choose_direction(batch, state);
            mix_responses(batch, state);
        }
        if (!batch->image)
            FSEL_TRY(fsel_pls_apply_weights(step, batch));
        for (fsel_pls_state_t *state = batch->states; state < batch->states + batch->count; state++)
            if (state->active)
                advance(batch, state);
    }
    const fsel_pls_state_t *only = batch->states;
    return only->fold->directions && !only->fold->gram_inaccurate ? finish_solution(run, batch, only)
                                                                  : FSEL_OK;
}

fsel_status_t fsel_pls_by_rows(const fsel_run_t *run, const fsel_pls_system_t *system, const double *gram,
                               fsel_pls_fold_t *const *folds, size_t count)
{
    fsel_pool_t pool = {0};
    fsel_pls_batch_t batch = {.centred = &system->centred, .gram = gram, .count = count};
    const size_t most = fsel_pls_most_components(folds, count);
    const fsel_status_t status = make_batch(folds, most, &pool, &batch) ? run_batch(run, &batch, most)
                                                                        : fsel_no_memory(run, "the scores");
    fsel_pool_release(&pool);
    return status;
}
