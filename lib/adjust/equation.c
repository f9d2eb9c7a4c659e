/* An affine base stays affine. Its coefficients are carried back through each stage, to the new columns. */
#include "adjust/front.h"
#include "adjust/wrap.h"

/* From the outputs to the columns that the front gives. */
static void through_correction(const fsel_fitted_model_t *base, const fsel_adjustment_t *a, size_t r,
                               double *slopes)
{
    const fsel_steps_t *steps = &base->sample.steps;
    for (size_t j = 0; j < base->cols; j++)
        slopes[j] *= fsel_real(a->slopes, r);
    for (size_t j = 0; j < base->used; j++) {
        const double weight = fsel_real(a->feature_weights, r * base->used + j), one = 1;
        const fsel_window_t window =
            steps->window ? fsel_feature_window(steps, j) : (fsel_window_t){j, 1, fsel_reals_of(&one)};
        for (size_t k = 0; k < window.width; k++)
            slopes[fsel_word(steps->columns, window.start + k)] += weight * fsel_real(window.filter, k);
    }
    for (size_t place = 0; place < a->front.reads; place++)
        slopes[fsel_word(a->front.columns, place)] +=
            fsel_real(a->column_weights, r * a->front.reads + place);
}

/* `added` has room for two values per place. */
static void through_front(const fsel_front_t *front, double *slopes, double *added)
{
    const size_t first_gained = front->reads - front->gained;
    double *factors = added + front->reads;
    memset(added, 0, front->reads * sizeof *added);
    for (size_t term = 0; term < FSEL_FRONT_TERMS; term++) {
        for (size_t place = 0; place < fsel_front_start(front, front->segments); place++)
            factors[place] = slopes[fsel_word(front->columns, place)] *
                             fsel_front_factor(front, term, fsel_front_position(front, place));
        fsel_front_spread(front, term, factors, added);
    }
    for (size_t place = first_gained; place < front->reads; place++)
        added[place] =
            slopes[fsel_word(front->columns, place)] * fsel_real(front->gains, place - first_gained);
    for (size_t place = 0; place < front->reads; place++)
        slopes[fsel_word(front->columns, place)] += added[place];
}

static void through_resampling(const fsel_wrapping_t *w, const double *slopes, double *coefficients)
{
    if (!w->resampling.sources.at)
        memcpy(coefficients, slopes, w->cols * sizeof *slopes);
    for (size_t at = 0; w->resampling.sources.at && at < w->base->cols * FSEL_RESAMPLING_POINTS; at++)
        coefficients[fsel_word(w->resampling.sources, at)] +=
            fsel_real(w->resampling.weights, at) * slopes[at / FSEL_RESAMPLING_POINTS];
}

/* The intercepts are the outputs for a row of zeros. They are left in the base's sample. */
static fsel_status_t run_zeros(const fsel_run_t *run, const fsel_wrapping_t *w, double *row, double *placed)
{
    const fsel_adjustment_t *a = w->adjustment;
    fsel_sample_t *sample = &w->base->sample;
    memset(row, 0, w->base->cols * sizeof *row);
    if (a)
        fsel_front_apply(&a->front, row, placed);
    FSEL_TRY(fsel_base_run(w->base, row, a ? a->feature_offsets : (fsel_reals_t){NULL}, 0, run->error));
    if (a)
        fsel_correct_behind(a, &sample->view, sample->features, placed, sample->outputs);
    return FSEL_OK;
}

fsel_status_t fsel_write_equation(const fsel_run_t *run, const fsel_wrapping_t *wrapping, fsel_draft_t *draft)
{
    const fsel_fitted_model_t *base = wrapping->base;
    if (!base->coefficients)
        return FSEL_OK;
    double *slopes = fsel_pool_doubles(run->pool, base->cols, 3);
    double *coefficients = fsel_pool_zeros(run->pool, wrapping->cols, base->outputs * sizeof *coefficients);
    if (!slopes || !coefficients)
        return fsel_no_memory(run, "the coefficients");
    for (size_t r = 0; r < base->outputs; r++) {
        memcpy(slopes, base->coefficients + r * base->cols, base->cols * sizeof *slopes);
        if (wrapping->adjustment) {
            through_correction(base, wrapping->adjustment, r, slopes);
            through_front(&wrapping->adjustment->front, slopes, slopes + base->cols);
        }
        through_resampling(wrapping, slopes, coefficients + r * wrapping->cols);
    }
    FSEL_TRY(run_zeros(run, wrapping, slopes, slopes + base->cols));
    fsel_draft_result(draft, FSEL_RESULT_COEFFICIENTS, coefficients, wrapping->cols * base->outputs);
    fsel_draft_result(draft, FSEL_RESULT_INTERCEPTS, base->sample.outputs, base->outputs);
    return FSEL_OK;
}
