/* The public call, and the intervals and results of an adjusted model. */
#include "adjust/fit.h"
#include "adjust/wrap.h"
#include "model/sums.h"
#include "uncertainty/quantiles.h"

#include <math.h>
#include <stdio.h>

/* With master rows, the standards' errors come on top of the model's own. With reference values they include
 * them, and a few standards cannot show that the model has become better. */
static double renewed(const fsel_fitting_t *f, double old, double seen)
{
    return f->standards->master ? hypot(old, seen) : fmax(old, seen);
}

/* Student's t allows for how few the standards are. That matters less the smaller their part of the variance
 * is (Satterthwaite's rule). */
static double half_width(const fsel_fitting_t *f, size_t r)
{
    const double old = fsel_old_half_width(f->base, r), seen = f->rmse[r];
    const double whole = f->standards->master && seen > 0 ? 1 + (old / 2 / seen) * (old / 2 / seen) : 1;
    const double degrees = fmin((double)(f->chosen.count - 1) * whole * whole, 1000);
    return renewed(f, old, fsel_student_quantile(0.05, degrees) * seen);
}

static void write_intervals(const fsel_fitting_t *f, fsel_draft_t *draft)
{
    const fsel_view_t *view = &f->base->sample.view;
    const double *y = f->standards->y;
    fsel_writer_section(&draft->writer, FSEL_SECTION_INTERVALS);
    double *widths = fsel_writer_room(&draft->writer, view->outputs, sizeof *widths);
    for (size_t r = 0; widths && r < view->outputs; r++)
        widths[r] = half_width(f, r);
    if (!fsel_view_has(view, FSEL_SECTION_RANGE))
        return;
    fsel_writer_section(&draft->writer, FSEL_SECTION_RANGE);
    double *range = fsel_writer_room(&draft->writer, 2 * view->outputs, sizeof *range);
    if (!range)
        return;
    memcpy(range, view->sections[FSEL_SECTION_RANGE], 2 * view->outputs * sizeof *range);
    for (size_t k = 0; y && k < f->chosen.count; k++) {
        for (size_t r = 0; r < view->outputs; r++) {
            range[2 * r] = fmin(range[2 * r], y[f->chosen.items[k] * view->outputs + r]);
            range[2 * r + 1] = fmax(range[2 * r + 1], y[f->chosen.items[k] * view->outputs + r]);
        }
    }
}

/* The error that fsel_model_check() is to expect, and how many samples it is worth: for a sum of two
 * variances, by Satterthwaite's rule. */
static void write_held_out(const fsel_run_t *run, const fsel_fitting_t *f, fsel_draft_t *draft)
{
    const size_t outputs = f->base->outputs;
    const double *old = fsel_result_of(run, f->base->sample.view.model, FSEL_RESULT_HELD_OUT, 3 * outputs);
    double *summary = old ? fsel_pool_zeros(run->pool, outputs, 3 * sizeof *summary) : NULL;
    for (size_t r = 0; summary && r < outputs; r++) {
        summary[r] = renewed(f, old[r], f->rmse[r]);
        const double share = summary[r] > old[r] ? (f->rmse[r] / summary[r]) * (f->rmse[r] / summary[r]) : 0;
        summary[r + 2 * outputs] = round(
            1 / (share * share / (double)f->chosen.count + (1 - share) * (1 - share) / old[r + 2 * outputs]));
    }
    if (summary)
        fsel_draft_result(draft, FSEL_RESULT_HELD_OUT, summary, 3 * outputs);
}

static void write_results(const fsel_run_t *run, const fsel_fitting_t *f, size_t rows, fsel_draft_t *draft)
{
    const fsel_standards_t *s = f->standards;
    double widening[2] = {1, 1}, *wrong = fsel_pool_zeros(run->pool, rows, sizeof *wrong);
    for (size_t k = 0; k < FSEL_RATIOS; k++) {
        const bool of_residual = k % FSEL_MEASURES != FSEL_DISTANCE;
        widening[of_residual] = fmax(widening[of_residual], f->limit_factors[k]);
    }
    fsel_draft_result(draft, FSEL_RESULT_WIDENING, widening, 2);
    for (size_t i = s->first_scan; wrong && i < s->rows; i++)
        wrong[s->caller_row[i]] = !f->is_chosen[s->standard_of[i]];
    if (wrong)
        fsel_draft_result(draft, FSEL_RESULT_WRONG_STANDARDS, wrong, rows);
}

/* A gap is filled with what the front turns into the base's filling; in a segment, or where the base has
 * none, with the standards' mean. */
static const double *find_fill(const fsel_run_t *run, const fsel_fitting_t *f, const double *typical)
{
    const fsel_front_t *front = &f->adjustment.front;
    const fsel_steps_t *steps = &f->base->sample.steps;
    const size_t first_gained = front->reads - front->gained;
    double *fill = fsel_by_column(run, steps, steps->fill);
    for (size_t place = 0; fill && place < front->reads; place++) {
        const size_t j = fsel_word(front->columns, place);
        const double gain = place < first_gained ? 1 : 1 + f->gains[place - first_gained];
        fill[j] = (fill[j] - f->offsets[place]) / gain;
        if (place < fsel_front_start(&f->standards->front, f->standards->front.segments) ||
            !isfinite(fill[j]))
            fill[j] = typical[j];
    }
    return fill;
}

static fsel_status_t check_finite(const fsel_run_t *run, const fsel_fitting_t *f)
{
    const size_t outputs = f->base->outputs;
    if (fsel_all_finite(outputs, f->rmse) && fsel_all_finite(outputs, f->biases) &&
        fsel_all_finite(FSEL_RATIOS, f->limit_factors))
        return FSEL_OK;
    return fsel_fail(run->error, FSEL_ERROR_DATA,
                     "the standards are so far from the calibration that the correction overflows");
}

/* The columns that the model takes stay as they are. Where they are resampled, the correction can make up for
 * as long a reach in the columns that only an alarm watches as in the others. */
static fsel_status_t keep_columns(const fsel_run_t *run, const fsel_model_t *model, fsel_wrapping_t *wrapping)
{
    fsel_view_t view;
    fsel_view_model(model, &view);
    wrapping->cols = view.cols;
    wrapping->axis = fsel_result_of(run, model, FSEL_RESULT_AXIS, view.cols);
    if (!fsel_resampling_view(&view, &wrapping->base->sample.view, &wrapping->resampling)) {
        wrapping->resampling = (fsel_resampling_t){0};
        return FSEL_OK;
    }
    return wrapping->axis && wrapping->base->axis ? fsel_plan_resampling(run, FSEL_LONGEST_REACH, wrapping)
                                                  : FSEL_OK;
}

static fsel_status_t adjust(const fsel_run_t *run, const fsel_model_t *model, const fsel_data_t *data,
                            const fsel_matrix_t *master, fsel_draft_t *draft)
{
    fsel_fitted_model_t base;
    fsel_standards_t standards;
    fsel_fitting_t fitting;
    char note[100];
    fsel_wrapping_t wrapping = {&base, .note = note};
    FSEL_TRY(fsel_base_open(run, model, &base));
    FSEL_TRY(keep_columns(run, model, &wrapping));
    FSEL_TRY(fsel_standards_load(run, &base, &wrapping.resampling, wrapping.cols, data, master, &standards));
    FSEL_TRY(fsel_fitting_open(run, &base, &standards, &fitting));
    FSEL_TRY(fsel_fitting_screen(run, &fitting));
    FSEL_TRY(check_finite(run, &fitting));
    FSEL_TRY(fsel_fitting_check_match(run, &fitting));
    if (!master || fsel_view_has(&base.sample.view, FSEL_SECTION_INTERVALS)) {
        write_intervals(&fitting, draft);
        write_held_out(run, &fitting, draft);
    }
    write_results(run, &fitting, data->x.rows, draft);
    (void)snprintf(note, sizeof note, "Then adjusted from %zu standards %s.", fitting.chosen.count,
                   master ? "that were measured on both instruments" : "with reference values");
    fsel_chosen_mean(fitting.chosen, base.cols, standards.x, fitting.spare);
    wrapping.adjustment = &fitting.adjustment;
    wrapping.typical = fitting.spare;
    wrapping.fill = find_fill(run, &fitting, wrapping.typical);
    return fsel_wrap(run, &wrapping, draft);
}

fsel_status_t fsel_model_adjust(const fsel_model_t *model, const fsel_data_t *standards,
                                const fsel_matrix_t *master, fsel_model_t **adjusted, fsel_error_t *error)
{
    FSEL_TRY(fsel_check_models(model, adjusted, error));
    if (!standards)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "the standards are NULL");
    fsel_call_t call = {0};
    fsel_draft_t draft = {0};
    const fsel_run_t run = fsel_run_start(&call, 1, error);
    return fsel_run_finish(
        &run, fsel_finish_copy(&run, adjust(&run, model, standards, master, &draft), &draft, adjusted));
}
