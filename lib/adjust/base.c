#include "adjust/base.h"

#include "adjust/copy.h"

#include <math.h>

static void find_alarms(fsel_fitted_model_t *base)
{
    const fsel_view_t *view = &base->sample.view;
    fsel_alarm_t alarm;
    fsel_projection_view_t projection;
    base->inputs[FSEL_FEATURE_ALARM] = base->used;
    if (fsel_feature_alarm_view(view, &alarm))
        base->centres[FSEL_FEATURE_ALARM] = alarm.centre;
    else if (fsel_limited_projection(view, &projection))
        base->centres[FSEL_FEATURE_ALARM] = projection.centre;
    if (fsel_spectrum_alarm_view(view, &alarm)) {
        base->inputs[FSEL_SPECTRUM_ALARM] = alarm.inputs;
        base->centres[FSEL_SPECTRUM_ALARM] = alarm.centre;
    }
}

fsel_status_t fsel_base_open(const fsel_run_t *run, const fsel_model_t *model, fsel_fitted_model_t *base)
{
    fsel_view_t view;
    fsel_sample_t *sample = &base->sample;
    fsel_view_model(model, &view);
    *base = (fsel_fitted_model_t){0};
    fsel_sample_open(fsel_view_base(&view) ? fsel_view_base(&view) : model, sample);
    FSEL_TRY(fsel_sample_check_predictor(sample, run->error));
    base->cols = sample->view.cols;
    base->used = sample->view.used;
    base->outputs = sample->view.outputs;
    base->raw = fsel_pool_doubles(run->pool, sample->steps.reads + sample->work_size, 1);
    base->axis = fsel_result_of(run, sample->view.model, FSEL_RESULT_AXIS, base->cols);
    base->coefficients = fsel_result_of(run, sample->view.model, FSEL_RESULT_COEFFICIENTS,
                                        fsel_mul_sat(base->cols, base->outputs));
    base->is_read = fsel_pool_zeros(run->pool, base->cols, sizeof *base->is_read);
    if (run->pool->failed)
        return fsel_no_memory(run, "the model");
    fsel_sample_place(sample, base->raw + sample->steps.reads);
    for (size_t j = 0; j < sample->steps.reads; j++)
        base->is_read[fsel_word(sample->steps.columns, j)] = true;
    find_alarms(base);
    return FSEL_OK;
}

fsel_status_t fsel_base_run(fsel_fitted_model_t *base, const double *row, fsel_reals_t feature_offsets,
                            size_t index, fsel_error_t *error)
{
    FSEL_TRY(fsel_sample_load_row(&base->sample, row, feature_offsets, base->raw, index, error));
    return fsel_sample_add_up(&base->sample, index, error);
}

double *fsel_by_column(const fsel_run_t *run, const fsel_steps_t *steps, fsel_reals_t values)
{
    double *wide = values.at ? fsel_pool_doubles(run->pool, steps->cols, 1) : NULL;
    for (size_t j = 0; wide && j < steps->cols; j++)
        wide[j] = NAN;
    for (size_t j = 0; wide && j < steps->reads; j++)
        wide[fsel_word(steps->columns, j)] = fsel_real(values, j);
    return wide;
}
