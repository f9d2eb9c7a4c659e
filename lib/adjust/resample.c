/* Each column of the base is the cubic through the four nearest new ones, and the end value beyond them. */
#include "adjust/wrap.h"
#include "task/spectrum.h"

#include <math.h>

/* Across a wide gap a cubic magnifies noise. Past this sum of its weights' sizes, a line takes its place. */
#define LARGEST_GAIN 3
/* A column that only the spectrum's alarm watches is not made up from far away, which would raise it. */
#define ALARM_REACH 0.005

typedef struct {
    fsel_spectrum_t new;
    double span; /* of the base's axis */
    uint32_t *sources;
    double *weights;
} plan_t;

static double position_at(const fsel_spectrum_t *spectrum, size_t place)
{
    return spectrum->axis[spectrum->columns[place]];
}

/* The count of places that lie below a position. */
static size_t places_below(const fsel_spectrum_t *spectrum, double position)
{
    size_t low = 0;
    for (size_t high = spectrum->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (position_at(spectrum, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* To the nearest end of a segment, or 0 inside one. */
static double distance_outside(const fsel_spectrum_t *spectrum, double position)
{
    double distance = HUGE_VAL;
    for (size_t s = 0; s < spectrum->segments; s++) {
        const double low = position_at(spectrum, fsel_segment_start(spectrum, s));
        const double high = position_at(spectrum, fsel_segment_start(spectrum, s + 1) - 1);
        distance = fmin(distance, fmax(0, fmax(low - position, position - high)));
    }
    return distance;
}

/* Lagrange's weights for some places around a position. @return The sum of their sizes. */
static double interpolate(const fsel_spectrum_t *spectrum, double position, size_t points, uint32_t *sources,
                          double *weights)
{
    const size_t below = places_below(spectrum, position);
    const size_t first = fsel_min(below - fsel_min(below, points / 2), spectrum->count - points);
    double gain = 0;
    memset(weights, 0, FSEL_RESAMPLING_POINTS * sizeof *weights);
    for (size_t a = first; a < first + points; a++) {
        double weight = 1;
        for (size_t b = first; b < first + points; b++)
            if (b != a)
                weight *= (position - position_at(spectrum, b)) /
                          (position_at(spectrum, a) - position_at(spectrum, b));
        sources[a - first] = (uint32_t)spectrum->columns[a];
        weights[a - first] = weight;
        gain += fabs(weight);
    }
    return gain;
}

static void plan_column(const plan_t *plan, double position, size_t j)
{
    const fsel_spectrum_t *new = &plan->new;
    uint32_t *sources = plan->sources + j * FSEL_RESAMPLING_POINTS;
    double *weights = plan->weights + j * FSEL_RESAMPLING_POINTS;
    position = fmax(position_at(new, 0), fmin(position, position_at(new, new->count - 1)));
    if (!(interpolate(new, position, fsel_min(FSEL_RESAMPLING_POINTS, new->count), sources, weights) <=
          LARGEST_GAIN))
        interpolate(new, position, fsel_min(2, new->count), sources, weights);
}

static fsel_status_t plan_spectrum(const fsel_run_t *run, const plan_t *plan, const bool *is_read,
                                   double reach, fsel_wrapping_t *w)
{
    size_t furthest = 0;
    w->shortfall[0] = w->shortfall[1] = 0;
    for (size_t j = 0; j < w->base->cols; j++) {
        const double position = w->base->axis[j];
        if (isnan(position))
            continue;
        const double distance = distance_outside(&plan->new, position),
                     share = distance > 0 ? distance / plan->span : 0;
        w->shortfall[0] += is_read[j] && share > 0;
        if (is_read[j] && share > w->shortfall[1]) {
            w->shortfall[1] = share;
            furthest = j;
        }
        if (is_read[j] || share <= reach)
            plan_column(plan, position, j);
    }
    if (w->shortfall[1] <= FSEL_LONGEST_REACH * (1 + 1e-12))
        return FSEL_OK;
    return fsel_fail(run->error, FSEL_ERROR_DATA,
                     "the model reads position %g, and the new axis, from %g to %g, falls short of it by "
                     "%.4g%% of the old one's span; the limit is %g%%",
                     w->base->axis[furthest], position_at(&plan->new, 0),
                     position_at(&plan->new, plan->new.count - 1), 100 * w->shortfall[1],
                     100 * FSEL_LONGEST_REACH);
}

/* Columns that are no part of either spectrum pair off in order. */
static fsel_status_t plan_others(const fsel_run_t *run, const plan_t *plan, const fsel_spectrum_t *old,
                                 const bool *is_read)
{
    const size_t others = old->cols - old->count, new_others = plan->new.cols - plan->new.count;
    for (size_t k = 0; k < others; k++) {
        const size_t j = old->columns[old->count + k];
        if (is_read[j] && others != new_others)
            return fsel_fail(
                run->error, FSEL_ERROR_ARGUMENT,
                "the model has %zu columns that are no part of the spectrum, but the new axis has %zu NaNs",
                others, new_others);
        if (others != new_others)
            continue;
        plan->sources[j * FSEL_RESAMPLING_POINTS] = (uint32_t)plan->new.columns[plan->new.count + k];
        plan->weights[j * FSEL_RESAMPLING_POINTS] = 1;
    }
    return FSEL_OK;
}

fsel_status_t fsel_plan_resampling(const fsel_run_t *run, double reach, fsel_wrapping_t *wrapping)
{
    const fsel_fitted_model_t *base = wrapping->base;
    fsel_spectrum_t old;
    plan_t plan = {
        .sources = fsel_pool_zeros(run->pool, base->cols, FSEL_RESAMPLING_POINTS * sizeof(uint32_t)),
        .weights = fsel_pool_zeros(run->pool, base->cols, FSEL_RESAMPLING_POINTS * sizeof(double))};
    bool *is_read = fsel_pool_copy(run->pool, base->is_read, base->cols, sizeof *is_read);
    if (run->pool->failed)
        return fsel_no_memory(run, "the resampling");
    for (size_t place = 0; wrapping->adjustment && place < wrapping->adjustment->front.reads; place++)
        is_read[fsel_word(wrapping->adjustment->front.columns, place)] = true;
    FSEL_TRY(fsel_spectrum_of_axis(base->axis, base->cols, run->pool, &old, run->error));
    FSEL_TRY(fsel_spectrum_of_axis(wrapping->axis, wrapping->cols, run->pool, &plan.new, run->error));
    if (!old.count)
        return fsel_fail(run->error, FSEL_ERROR_UNSUPPORTED,
                         "none of the model's columns is part of a spectrum");
    if (!plan.new.count)
        return fsel_fail(run->error, FSEL_ERROR_ARGUMENT, "every position of the new axis is NaN");
    plan.span = position_at(&old, old.count - 1) - position_at(&old, 0);
    wrapping->resampling =
        (fsel_resampling_t){{(const unsigned char *)plan.sources}, fsel_reals_of(plan.weights)};
    FSEL_TRY(plan_others(run, &plan, &old, is_read));
    return plan_spectrum(run, &plan, is_read, reach, wrapping);
}

/* A model's values for its own raw columns, on the axis of its base. */
static const double *on_base_axis(const fsel_run_t *run, const fsel_view_t *view,
                                  const fsel_fitted_model_t *base, uint32_t tag)
{
    fsel_steps_t steps;
    fsel_resampling_t resampling;
    fsel_steps_view(view, &steps);
    const double *values = fsel_by_column(run, &steps, (fsel_reals_t){view->sections[tag]});
    if (!values || !fsel_resampling_view(view, &base->sample.view, &resampling))
        return values;
    double *row = fsel_pool_doubles(run->pool, base->cols, 1);
    if (row)
        fsel_resample_row(&resampling, base->cols, values, row);
    return row;
}

static fsel_status_t resample(const fsel_run_t *run, const fsel_model_t *model, const double *axis,
                              size_t count, fsel_draft_t *draft)
{
    static const fsel_result_t kept[] = {FSEL_RESULT_HELD_OUT, FSEL_RESULT_WIDENING,
                                         FSEL_RESULT_WRONG_STANDARDS};
    fsel_view_t view;
    fsel_fitted_model_t base;
    fsel_adjustment_t adjustment;
    fsel_view_model(model, &view);
    FSEL_TRY(fsel_base_open(run, model, &base));
    if (!base.axis)
        return fsel_fail(run->error, FSEL_ERROR_UNSUPPORTED,
                         "the model has no axis; fsel_model_with_axis() can state it");
    fsel_wrapping_t wrapping = {&base, count, axis,
                                .fill = on_base_axis(run, &view, &base, FSEL_SECTION_FILL),
                                .typical = on_base_axis(run, &view, &base, FSEL_SECTION_TYPICAL)};
    if (fsel_adjustment_view(&view, &base.sample.view, &adjustment)) {
        wrapping.adjustment = &adjustment;
        wrapping.note = fsel_model_text(model, FSEL_TEXT_NOTE, fsel_adjustment_note(&base));
    }
    FSEL_TRY(fsel_plan_resampling(run, ALARM_REACH, &wrapping));
    fsel_copy_section(draft, &view, FSEL_SECTION_INTERVALS);
    fsel_copy_section(draft, &view, FSEL_SECTION_RANGE);
    for (size_t k = 0; k < FSEL_LENGTH(kept); k++)
        fsel_copy_result(draft, model, kept[k]);
    return fsel_wrap(run, &wrapping, draft);
}

fsel_status_t fsel_model_resample(const fsel_model_t *model, const double *axis, size_t count,
                                  fsel_model_t **resampled, fsel_error_t *error)
{
    FSEL_TRY(fsel_check_models(model, resampled, error));
    if (!axis || !count)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "the axis is %s", axis ? "empty" : "NULL");
    fsel_call_t call = {0};
    fsel_draft_t draft = {0};
    const fsel_run_t run = fsel_run_start(&call, 1, error);
    return fsel_run_finish(
        &run, fsel_finish_copy(&run, resample(&run, model, axis, count, &draft), &draft, resampled));
}
