/* The products of the direct and the wide scheme with X or K, which take nearly all of their time. */
#include "kernels/products.h"
#include "pls/by_rows.h"

#include <string.h>

/* With many responses, K F or X'F is deflated instead of multiplied again. That keeps the rounding of
 * the last product, so it serves until this share of F's squares at that time is left. */
#define LEAST_DEFLATED_SHARE 0.01
/* Within this factor of rounding, only a fresh X'F can tell whether X has more to give. */
#define DEFLATED_MARGIN 1000
enum {
    MANY_VECTORS = 19, /* fill a product's tiles, so that it no longer waits on memory */
    /* With fewer, the direct form takes both products of a block of X while that is in the cache. */
    BLOCK_VALUES = 1 << 14,
    LEAST_BLOCK = 16,
    SLAB_VALUES = 1 << 19
};

/* By the shape alone, and so that the partial images take at most a sixteenth of X's room. */
void fsel_pls_cut_slabs(fsel_pool_t *pool, fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses;
    if (batch->gram || batch->weights || width >= MANY_VECTORS || centred->rows > FSEL_PLS_BLOCKED_ROWS ||
        !centred->cols)
        return;
    batch->slabs = fsel_div_ceil(centred->cols, fsel_max(16 * width, SLAB_VALUES / centred->ld));
    batch->slab = fsel_div_ceil(centred->cols, batch->slabs);
    batch->slabs = fsel_div_ceil(centred->cols, batch->slab);
    batch->partial = fsel_pool_doubles(pool, centred->ld, (batch->slabs - 1) * width);
}

/* The noise is judged by each column's length before centring, as that is what its rounding came from. */
static bool is_above_rounding(const fsel_centred_t *centred, const fsel_pls_state_t *state, double margin)
{
    for (size_t r = 0; r < centred->responses; r++) {
        const double *residual = state->residual + r * centred->ld,
                     *crossed = state->crossed + r * centred->cols;
        const double noise = pow(margin * FSEL_PLS_NOISE, 2) * fsel_dot(centred->rows, residual, residual);
        for (size_t j = 0; j < centred->cols; j++) {
            const double weight = state->fold->squared_scale[j],
                         product = weight > 0 ? crossed[j] / (state->image ? weight : 1) : 0;
            if (product * product >
                noise * (centred->squares[j] + centred->total * centred->mean[j] * centred->mean[j]))
                return true;
        }
    }
    return false;
}

static bool can_deflate(const fsel_pls_state_t *state)
{
    return state->fold->reached && state->squares > LEAST_DEFLATED_SHARE * state->multiplied_squares;
}

static fsel_status_t apply_gram(const fsel_run_t *run, const fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t m = centred->responses, ld = centred->ld;
    fsel_pls_state_t *first = batch->states;
    const size_t reached = first->fold->reached;
    if (batch->count == 1 && m >= MANY_VECTORS && !first->fold->change && can_deflate(first)) {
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
static void weigh_crossed(const fsel_pls_batch_t *batch, size_t first, size_t count)
{
    for (const fsel_pls_state_t *state = batch->states; state < batch->states + batch->count; state++)
        for (size_t r = 0; r < batch->centred->responses; r++) {
            double *crossed = state->crossed + r * batch->centred->cols + first;
            fsel_multiply(count, state->fold->squared_scale + first, crossed, crossed);
        }
}

static fsel_status_t apply_whole(const fsel_run_t *run, const fsel_pls_batch_t *batch)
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
    const fsel_pls_batch_t *batch = context;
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

static fsel_status_t apply_by_slabs(const fsel_run_t *run, const fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t width = batch->count * centred->responses, ld = centred->ld;
    const double operations = 2 * (double)(ld * centred->cols) * (double)fsel_max(width, 8);
    FSEL_TRY(fsel_run_parallel(run, batch->slabs, operations, apply_slab, (void *)batch));
    for (size_t k = 0; k < (batch->slabs - 1) * width; k++)
        fsel_axpy(centred->rows, 1, batch->partial + k * ld, batch->image + k % width * ld);
    return FSEL_OK;
}

/* `loading` is X' times the fold's last score. */
static fsel_status_t update_crossed(const fsel_run_t *run, const fsel_centred_t *centred,
                                    const double *loading, fsel_pls_state_t *state)
{
    const size_t m = centred->responses, cols = centred->cols, ld = centred->ld,
                 reached = state->fold->reached;
    if (can_deflate(state)) {
        fsel_ab(cols, m, 1, loading, cols, state->fold->y_loadings + (reached - 1) * m, 1, state->crossed,
                cols, FSEL_SUBTRACT);
        if (is_above_rounding(centred, state, DEFLATED_MARGIN))
            return FSEL_OK;
    }
    state->multiplied_squares = state->squares;
    FSEL_TRY(fsel_parallel_atb(run, &(fsel_product_t){cols, m, centred->fitted, centred->x, ld,
                                                      state->residual, ld, state->crossed, cols, FSEL_SET}));
    state->active = is_above_rounding(centred, state, 1);
    return FSEL_OK;
}

static fsel_status_t update_all_crossed(const fsel_run_t *run, const fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    const size_t cols = centred->cols, ld = centred->ld;
    for (size_t i = 0; i < batch->count; i++)
        memcpy(batch->raw_scores + i * ld, batch->states[i].scores + batch->states[i].fold->reached * ld,
               centred->fitted * sizeof(double));
    FSEL_TRY(
        fsel_parallel_atb(run, &(fsel_product_t){cols, batch->count, centred->fitted, centred->x, ld,
                                                 batch->raw_scores, ld, batch->weights, cols, FSEL_SET}));
    for (size_t i = 0; i < batch->count; i++)
        if (batch->states[i].active)
            FSEL_TRY(update_crossed(run, centred, batch->weights + i * cols, &batch->states[i]));
    return FSEL_OK;
}

fsel_status_t fsel_pls_apply_weights(const fsel_run_t *run, const fsel_pls_batch_t *batch)
{
    const fsel_centred_t *centred = batch->centred;
    return fsel_parallel_ab(run, &(fsel_product_t){centred->rows, batch->count, centred->cols, centred->x,
                                                   centred->ld, batch->weights, centred->cols,
                                                   batch->raw_scores, centred->ld, FSEL_SET});
}

fsel_status_t fsel_pls_update_images(const fsel_run_t *run, const fsel_pls_batch_t *batch)
{
    if (batch->gram)
        return apply_gram(run, batch);
    if (!batch->image)
        return update_all_crossed(run, batch);
    const size_t m = batch->centred->responses, ld = batch->centred->ld, cols = batch->centred->cols;
    const size_t changed = batch->states->fold->change ? batch->count * m : 0;
    for (size_t k = 0; k < changed; k++)
        fsel_pls_change_before(batch->states[k / m].fold->change, batch->residual + k * ld,
                               batch->operand + k * ld, batch->crossed + k * cols);
    FSEL_TRY(batch->slabs ? apply_by_slabs(run, batch) : apply_whole(run, batch));
    for (size_t i = 0; changed && i < batch->count; i++)
        for (size_t k = i * m; k < (i + 1) * m; k++)
            fsel_pls_change_after(batch->states[i].fold->change, batch->crossed + k * cols,
                                  batch->image + k * ld);
    for (fsel_pls_state_t *state = batch->states; state < batch->states + batch->count; state++)
        state->active = state->active && is_above_rounding(batch->centred, state, 1);
    return FSEL_OK;
}
