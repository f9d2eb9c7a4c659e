/* The tall scheme: the improved kernel algorithm of Dayal and MacGregor (1997), on G = [X Y]'[X Y]. With
 * S = X'(the residual of Y), and R and P the earlier rotations and loadings, a component is
 *     c = the dominant eigenvector of S'D S,   w = D S c,   r = w - R P'w,   r = r / sqrt(r'X'X r),
 *     p = X'X r,   q = S'r,   S = S - p q'.
 * A fold's matrix is G - H'H - n m m', for held-out rows H and training rows of weight n and mean m. It is
 * never formed, so one product with G serves all the folds. */
#include "algebra/eigen.h"
#include "kernels/products.h"
#include "pls/fold.h"

#include <string.h>

/* G is exact only to the rounding of Y as it was at first. Once this share of its squares is residual, that
 * is too coarse to tell whether X has more to give. */
#define NEARLY_FITTED 1e-4

typedef struct {
    fsel_pls_fold_t *fold;
    double *crossed;              /* X'(what is left of Y), cols x responses */
    double *rotations, *loadings; /* cols x most: a score is X rotation, and its loading X'score */
    double *rotation, *loading;   /* the next ones; in the batch's matrices */
    double *direction_squares;    /* per component, in the scaled X */
    double squares, residual;     /* of Y, at first and now */
    fsel_deflation_t deflation;
    bool active;
} state_t;

typedef struct {
    const fsel_pls_system_t *system;
    size_t cols, responses, gram_ld;
    size_t ld; /* of every other matrix here with a row per column of X */
    state_t *states;
    size_t count;
    double *rotations, *loadings;
    double *spare, *direction, *amounts, *held_scores; /* scratch */
} batch_t;

static const double *fold_gram(const batch_t *batch, const fsel_pls_fold_t *fold)
{
    const double *grams = batch->system->fold_grams;
    return grams ? grams + fold->index * batch->gram_ld * (batch->cols + batch->responses) : NULL;
}

/* In a system of one fold, G never had the held-out rows. */
static bool gram_has_held_out(const batch_t *batch, const fsel_pls_fold_t *fold)
{
    return fold->first < batch->system->centred.fitted;
}

static void start_state(const batch_t *batch, state_t *state)
{
    const fsel_centred_t *centred = &batch->system->centred;
    fsel_pls_fold_t *fold = state->fold;
    const size_t cols = batch->cols, ld = batch->ld;
    for (size_t r = 0; r < batch->responses; r++) {
        double *crossed = state->crossed + r * ld, squares = centred->squares[cols + r];
        memcpy(crossed, batch->system->column_gram + (cols + r) * batch->gram_ld, cols * sizeof *crossed);
        if (gram_has_held_out(batch, fold)) {
            const double *held_y = centred->y + fold->first + r * centred->ld, shift = fold->shift[cols + r];
            if (fold_gram(batch, fold))
                fsel_axpy(cols, -1, fold_gram(batch, fold) + (cols + r) * batch->gram_ld, crossed);
            else
                fsel_atb(cols, 1, fold->held, centred->x + fold->first, centred->ld, held_y, centred->ld,
                         crossed, ld, FSEL_SUBTRACT);
            fsel_axpy(cols, -fold->total * shift, fold->shift, crossed);
            squares -= fsel_dot(fold->held, held_y, held_y) + fold->total * shift * shift;
        }
        fsel_scale(cols, sqrt(fold->squared_scale[cols + r]), crossed, crossed);
        state->squares += fold->squared_scale[cols + r] * squares;
    }
    state->residual = state->squares;
    state->active = state->squares > 0 && fold->most > 0;
    fold->reached = 0;
    fold->gram_inaccurate = false;
}

static bool is_above_rounding(const batch_t *batch, const state_t *state)
{
    const double noise = FSEL_PLS_NOISE * FSEL_PLS_NOISE * state->squares;
    for (size_t r = 0; r < batch->responses; r++) {
        const double *crossed = state->crossed + r * batch->ld;
        for (size_t j = 0; j < batch->cols; j++)
            if (state->fold->squared_scale[j] > 0 &&
                crossed[j] * crossed[j] > noise * batch->system->centred.squares[j])
                return true;
    }
    return false;
}

static void choose_rotation(const batch_t *batch, state_t *state)
{
    fsel_pls_fold_t *fold = state->fold;
    const size_t cols = batch->cols, m = batch->responses, ld = batch->ld, a = fold->reached;
    state->active = is_above_rounding(batch, state);
    fold->gram_inaccurate = !state->active && state->residual < NEARLY_FITTED * state->squares;
    if (!state->active)
        return;
    fsel_deflation_next(&state->deflation,
                        &(fsel_factored_t){cols, m, ld, state->crossed, fold->squared_scale, state->crossed},
                        batch->spare, batch->direction);
    fsel_ab(cols, 1, m, state->crossed, ld, batch->direction, m, state->loading, ld, FSEL_SET);
    fsel_multiply(cols, fold->squared_scale, state->loading, state->rotation);
    state->direction_squares[a] = fsel_dot(cols, state->rotation, state->loading);
    if (fold->directions)
        memcpy(fold->directions + a * cols, state->rotation, cols * sizeof(double));
    fsel_pls_start_column(fold);
    for (int pass = 0; pass < 2; pass++) {
        fsel_atb(a, 1, cols, state->loadings, ld, state->rotation, ld, batch->amounts, a, FSEL_SET);
        fsel_ab(cols, 1, a, state->rotations, ld, batch->amounts, a, state->rotation, ld, FSEL_SUBTRACT);
        fsel_pls_subtract_columns(fold, batch->amounts);
    }
}

static void remove_held_out(const batch_t *batch, const state_t *state)
{
    const fsel_centred_t *centred = &batch->system->centred;
    const fsel_pls_fold_t *fold = state->fold;
    const size_t cols = batch->cols, ld = batch->ld;
    const double *held = centred->x + fold->first;
    if (fold_gram(batch, fold)) {
        fsel_atb(cols, 1, cols, fold_gram(batch, fold), batch->gram_ld, state->rotation, ld, state->loading,
                 ld, FSEL_SUBTRACT);
    } else {
        fsel_ab(fold->held, 1, cols, held, centred->ld, state->rotation, ld, batch->held_scores, fold->held,
                FSEL_SET);
        fsel_atb(cols, 1, fold->held, held, centred->ld, batch->held_scores, fold->held, state->loading, ld,
                 FSEL_SUBTRACT);
    }
    fsel_axpy(cols, -fold->total * fsel_dot(cols, fold->shift, state->rotation), fold->shift, state->loading);
}

static void advance(const batch_t *batch, state_t *state)
{
    fsel_pls_fold_t *fold = state->fold;
    const size_t cols = batch->cols, m = batch->responses, ld = batch->ld, a = fold->reached;
    double *column = fsel_pls_next_column(fold), rotation_squares = 0;
    if (gram_has_held_out(batch, fold))
        remove_held_out(batch, state);
    for (size_t b = 0; b <= a; b++) /* the directions are orthogonal */
        rotation_squares += state->direction_squares[b] * column[b] * column[b];
    const double squares = fsel_dot(cols, state->rotation, state->loading);
    fold->gram_inaccurate = !(DBL_EPSILON * fold->trace * rotation_squares < FSEL_PLS_GRAM_LOSS * squares);
    state->active = !fold->gram_inaccurate && a + 1 < fold->most;
    if (fold->gram_inaccurate)
        return;
    double *rotation = state->rotations + a * ld, *loading = state->loadings + a * ld,
           *q = fold->y_loadings + a * m;
    fsel_scale(cols, 1 / sqrt(squares), state->rotation, rotation);
    fsel_scale(cols, 1 / sqrt(squares), state->loading, loading);
    fsel_scale(a + 1, 1 / sqrt(squares), column, column);
    for (size_t r = 0; r < m; r++) {
        q[r] = fsel_dot(cols, state->crossed + r * ld, rotation);
        fsel_axpy(cols, -q[r], loading, state->crossed + r * ld);
        state->residual -= q[r] * q[r];
    }
    fold->reached++;
}

/* out = (the held-out rows, centred as the fold is) * vectors */
static void project_held_out(const batch_t *batch, const fsel_pls_fold_t *fold, const double *vectors,
                             double *out)
{
    const fsel_centred_t *centred = &batch->system->centred;
    fsel_ab(fold->held, fold->reached, batch->cols, centred->x + fold->first, centred->ld, vectors, batch->ld,
            out, fold->held, FSEL_SET);
    for (size_t a = 0; a < fold->reached; a++)
        fsel_axpy(fold->held, -fsel_dot(batch->cols, fold->shift, vectors + a * batch->ld),
                  centred->sqrt_weight + fold->first, out + a * fold->held);
}

static void finish_state(const batch_t *batch, const state_t *state)
{
    const fsel_pls_fold_t *fold = state->fold;
    const size_t cols = batch->cols, ld = batch->ld, held = fold->held;
    for (size_t a = 0; fold->loadings && a < fold->reached; a++)
        memcpy(fold->loadings + a * cols, state->loadings + a * ld, cols * sizeof(double));
    if (held)
        project_held_out(batch, fold, state->rotations, fold->scores + held);
}

static bool make_batch(fsel_pls_fold_t *const *folds, size_t most, fsel_pool_t *pool, batch_t *batch)
{
    const size_t m = batch->responses, ld = batch->ld, own = m + 2 * most + 1;
    size_t held = 0;
    for (size_t i = 0; i < batch->count; i++)
        held = fsel_max(held, folds[i]->held);
    double *vectors = fsel_pool_doubles(pool, ld, batch->count * own);
    batch->states = fsel_pool_take(pool, batch->count, sizeof *batch->states);
    batch->rotations = fsel_pool_zeros(pool, ld * (2 * batch->count + 1), sizeof(double));
    batch->spare = fsel_pool_doubles(pool, fsel_dominant_scratch(batch->cols, m), 1);
    batch->direction = fsel_pool_doubles(pool, m, 1);
    batch->held_scores = fsel_pool_doubles(pool, held, 1);
    if (pool->failed)
        return false;
    batch->loadings = batch->rotations + ld * batch->count;
    batch->amounts = batch->loadings + ld * batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        double *crossed = vectors + i * own * ld;
        batch->states[i] = (state_t){.fold = folds[i],
                                     .crossed = crossed,
                                     .rotations = crossed + m * ld,
                                     .loadings = crossed + (m + most) * ld,
                                     .direction_squares = crossed + (m + 2 * most) * ld,
                                     .rotation = batch->rotations + i * ld,
                                     .loading = batch->loadings + i * ld,
                                     .deflation = fsel_deflation_make(batch->cols, m, pool)};
        start_state(batch, &batch->states[i]);
    }
    return !pool->failed;
}

static fsel_status_t run_batch(const fsel_run_t *run, const batch_t *batch, size_t most)
{
    const size_t cols = batch->cols, ld = batch->ld;
    const size_t cost = cols * batch->responses * batch->responses;
    state_t *const end = batch->states + batch->count;
    for (size_t a = 0; a < most; a++) {
        const fsel_run_t *step = FSEL_TURN(run, a, most);
        size_t active = 0;
        for (state_t *state = batch->states; state < end; state++) {
            if (state->active)
                choose_rotation(batch, state);
            active += state->active;
            FSEL_TRY(fsel_run_pace(step, (size_t)(state - batch->states), cost));
        }
        if (!active)
            break;
        FSEL_TRY(fsel_parallel_atb(
            step, &(fsel_product_t){cols, batch->count, cols, batch->system->column_gram, batch->gram_ld,
                                    batch->rotations, ld, batch->loadings, ld, FSEL_SET}));
        for (state_t *state = batch->states; state < end; state++)
            if (state->active)
                advance(batch, state);
    }
    for (const state_t *state = batch->states; state < end; state++) {
        if (!state->fold->gram_inaccurate)
            finish_state(batch, state);
        FSEL_TRY(fsel_run_step(run, 0));
    }
    return FSEL_OK;
}

fsel_status_t fsel_pls_by_columns(const fsel_run_t *run, const fsel_pls_system_t *system,
                                  fsel_pls_fold_t *const *folds, size_t count)
{
    const fsel_centred_t *centred = &system->centred;
    fsel_pool_t pool = {0};
    batch_t batch = {.system = system,
                     .cols = centred->cols,
                     .responses = centred->responses,
                     .gram_ld = fsel_padded(centred->cols + centred->responses),
                     .ld = fsel_padded(centred->cols),
                     .count = count};
    const size_t most = fsel_pls_most_components(folds, count);
    const fsel_status_t status = make_batch(folds, most, &pool, &batch) ? run_batch(run, &batch, most)
                                                                        : fsel_no_memory(run, "the loadings");
    fsel_pool_release(&pool);
    return status;
}
