/* The part of an adjustment that corrects the base's outputs, and the standards' errors after it. */
#include "adjust/fit.h"
#include "adjust/front.h"
#include "adjust/kernel.h"
#include "adjust/processes.h"
#include "kernels/kernels.h"

typedef struct {
    const fsel_fitting_t *fitting;
    fsel_standards_kernels_t views;
    double *gaps, *outputs, *shifts, *noises, *duals;
    double *shift_weights; /* per place, and as many spare */
    double *left_out;      /* per output, and then per chosen standard */
    size_t output;
} behind_t;

/* What a shift of the spectrum by one column adds to an affine base's output. With master rows, the front has
 * corrected that. */
static void find_shifts(const behind_t *b)
{
    const fsel_fitting_t *f = b->fitting;
    const fsel_front_t *front = &f->standards->front;
    const size_t count = f->chosen.count;
    double *factors = b->shift_weights + front->reads, mean = 0;
    memset(b->shift_weights, 0, front->reads * sizeof *b->shift_weights);
    if (f->base->coefficients && !f->standards->master && !f->is_unchanged) {
        for (size_t place = 0; place < front->reads; place++)
            factors[place] =
                f->base->coefficients[fsel_word(front->columns, place) + b->output * f->base->cols];
        fsel_front_spread(front, FSEL_SLOPE_TERM, factors, b->shift_weights);
    }
    for (size_t k = 0; k < count; k++) {
        b->shifts[k] =
            fsel_dot(front->reads, b->shift_weights, f->placed + f->chosen.items[k] * front->reads);
        mean += b->shifts[k] / (double)count;
    }
    for (size_t k = 0; k < count; k++)
        b->shifts[k] -= mean;
}

/* With reference values, it is a share of the variance that the model's interval stands for: a quarter on an
 * instrument that looks unchanged, and otherwise a sixteenth. */
static double least_noise(const fsel_fitting_t *f, size_t output)
{
    const double sd = f->standards->master ? 0 : fsel_old_half_width(f->base, output) / 2;
    return sd * sd / (f->is_unchanged ? 4 : 16);
}

static fsel_status_t correct_output(const fsel_run_t *run, void *context)
{
    const behind_t *b = context;
    const fsel_fitting_t *f = b->fitting;
    const size_t r = b->output, count = f->chosen.count, used = f->base->used,
                 reads = f->adjustment.front.reads;
    fsel_correction_t correction = {.duals = b->duals, .left_out = b->left_out + r * count};
    find_shifts(b);
    fsel_chosen_mean(f->chosen, f->base->outputs, f->own.outputs, f->spare);
    for (size_t k = 0; k < count; k++) {
        const size_t at = f->chosen.items[k] * f->base->outputs + r;
        b->gaps[k] = f->master.outputs[at] - f->own.outputs[at];
        b->outputs[k] = f->own.outputs[at] - f->spare[r];
    }
    const fsel_gaps_t gaps = {count,     b->gaps,   b->outputs,        b->shifts,
                              &b->views, b->noises, least_noise(f, r), f->is_unchanged};
    FSEL_TRY(fsel_correct_gaps(run, &gaps, &correction));
    f->slopes[r] += correction.slope;
    fsel_axpy(reads, correction.shift, b->shift_weights, f->column_weights + r * reads);
    for (size_t k = 0; k < count; k++) {
        fsel_axpy(used, b->duals[k], b->views.weights[FSEL_ALARM_VIEW] + k * used,
                  f->feature_weights + r * used);
        for (size_t view = FSEL_ALARM_VIEW + 1; view < FSEL_VIEWS; view++)
            fsel_axpy(reads, b->duals[k + view * count], b->views.weights[view] + k * reads,
                      f->column_weights + r * reads);
    }
    return FSEL_OK;
}

/* Each row's error, as the correction leaves it. */
static void find_errors(const fsel_fitting_t *f)
{
    const size_t outputs = f->base->outputs;
    for (size_t i = 0; i < f->standards->rows; i++) {
        double *errors = f->errors + i * outputs;
        memcpy(errors, f->own.outputs + i * outputs, outputs * sizeof *errors);
        fsel_correct_behind(&f->adjustment, &f->base->sample.view,
                            f->own.inputs[FSEL_FEATURE_ALARM] + i * f->base->used,
                            f->placed + i * f->adjustment.front.reads, errors);
        for (size_t r = 0; r < outputs; r++)
            errors[r] = f->master.outputs[i * outputs + r] - errors[r];
    }
}

/* A chosen standard's error becomes the left-out one, and those of its scans move with it. */
static void leave_out(const fsel_fitting_t *f, const double *left_out)
{
    const fsel_standards_t *s = f->standards;
    const size_t outputs = f->base->outputs;
    for (size_t k = 0; k < f->chosen.count; k++)
        for (size_t i = s->rows, standard = f->chosen.items[k]; i-- > standard;)
            for (size_t r = 0; s->standard_of[i] == standard && r < outputs; r++)
                f->errors[i * outputs + r] +=
                    left_out[r * f->chosen.count + k] - f->errors[standard * outputs + r];
}

/* Votes are not corrected, since they could turn negative. */
fsel_status_t fsel_fitting_behind(const fsel_run_t *run, const fsel_fitting_t *f)
{
    const fsel_fitted_model_t *base = f->base;
    const double *weights = f->standards->weights;
    const size_t count = f->chosen.count;
    behind_t b = {
        f, .gaps = fsel_pool_zeros(run->pool, count, (4 + FSEL_VIEWS + base->outputs) * sizeof(double)),
        .shift_weights = fsel_pool_doubles(run->pool, f->adjustment.front.reads, 2)};
    double mean_weight;
    for (size_t r = 0; r < base->outputs; r++)
        f->slopes[r] = 1;
    find_errors(f);
    if (base->sample.view.link == FSEL_LINK_VOTES)
        return FSEL_OK;
    FSEL_TRY(fsel_standards_kernels(run, base, &f->standards->front, f->chosen,
                                    f->own.inputs[FSEL_FEATURE_ALARM], f->placed, &b.views));
    b.outputs = b.gaps + count;
    b.shifts = b.outputs + count;
    b.noises = b.shifts + count;
    b.duals = b.noises + count;
    b.left_out = b.duals + FSEL_VIEWS * count;
    fsel_chosen_mean(f->chosen, 1, weights, &mean_weight);
    for (size_t k = 0; k < count; k++)
        b.noises[k] = mean_weight / weights[f->chosen.items[k]];
    for (b.output = 0; b.output < base->outputs; b.output++)
        FSEL_TRY(fsel_run_scoped(run, correct_output, &b));
    find_errors(f);
    for (size_t k = 0; k < count; k++)
        fsel_axpy(base->outputs, 1 / (b.noises[k] * (double)count),
                  f->errors + f->chosen.items[k] * base->outputs, f->biases);
    find_errors(f);
    leave_out(f, b.left_out);
    return FSEL_OK;
}
