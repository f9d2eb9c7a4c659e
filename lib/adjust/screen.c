/* Wrong standards: a mistyped reference value, a spoilt scan, or two samples swapped. Suspects are left out
 * one after another, since they can hide each other, and each is judged by a fit that has seen none of them.
 */
#include "adjust/fit.h"
#include "base/sizes.h"
#include "uncertainty/quantiles.h"

#include <math.h>

enum {
    MOST_SUSPECTS = 12
};
#define CHANCE 0.002   /* that any sound standard's error looks wrong */
#define FAR_OUTSIDE 15 /* widened limits, past which a scan is wrong */
#define ROUNDING 1e-6  /* of an output */

/* Logits have no interval; a whole unit of them may pass. */
static double usual_error(const fsel_fitting_t *f, size_t i, size_t r)
{
    const fsel_fitted_model_t *base = f->base;
    const double least = base->sample.view.link == FSEL_LINK_VALUES ? fsel_old_half_width(base, r) / 2.5 : 1;
    return fmax(fmax(f->rmse[r], least), ROUNDING * fabs(f->master.outputs[i * base->outputs + r]));
}

/* In usual errors. */
static double error_of(const fsel_fitting_t *f, size_t i)
{
    double largest = 0;
    for (size_t r = 0; r < f->base->outputs; r++)
        largest = fmax(largest, fabs(f->errors[i * f->base->outputs + r]) / usual_error(f, i, r));
    return largest;
}

/* In widened limits. */
static double measure_of(const fsel_fitting_t *f, size_t i)
{
    double largest = 0;
    for (size_t k = 0; k < FSEL_RATIOS; k++)
        largest = fmax(largest, f->measures[i * FSEL_RATIOS + k] / f->limit_factors[k]);
    return largest;
}

/* Above 1 if a standard that the fit has not seen is wrong. An unusual sample is predicted less well, and a
 * sound one teaches the most, so its error counts for less. */
static double excess_of(const fsel_fitting_t *f, size_t i)
{
    const double tests = (double)(f->standards->count * f->base->outputs);
    const double limit = fsel_student_quantile(CHANCE / tests, (double)f->chosen.count - 1);
    const double measure = measure_of(f, i);
    return fmax(error_of(f, i) / limit / sqrt(fmax(1, measure)), sqrt(measure / FAR_OUTSIDE));
}

static size_t worst_by(const fsel_fitting_t *f, double (*size_of)(const fsel_fitting_t *, size_t))
{
    size_t worst = f->chosen.items[0];
    for (size_t k = 1; k < f->chosen.count; k++)
        if (size_of(f, f->chosen.items[k]) > size_of(f, worst))
            worst = f->chosen.items[k];
    return worst;
}

static fsel_status_t refit_without(const fsel_run_t *run, fsel_fitting_t *f, size_t standard, size_t *suspect)
{
    *suspect = standard;
    f->is_chosen[standard] = false;
    return fsel_fitting_run(run, f);
}

/* Of the worst error and the oddest scan, leaves out the one that then looks more wrong, and refits. */
static fsel_status_t leave_out_worst(const fsel_run_t *run, fsel_fitting_t *f, size_t *suspect)
{
    const size_t erring = worst_by(f, error_of), odd = worst_by(f, measure_of);
    FSEL_TRY(refit_without(run, f, odd, suspect));
    if (erring == odd)
        return FSEL_OK;
    const double excess = excess_of(f, odd);
    f->is_chosen[odd] = true;
    FSEL_TRY(refit_without(run, f, erring, suspect));
    if (excess_of(f, erring) >= excess)
        return FSEL_OK;
    f->is_chosen[erring] = true;
    return refit_without(run, f, odd, suspect);
}

static fsel_status_t try_suspects(const fsel_run_t *run, fsel_fitting_t *fitting)
{
    const size_t count = fitting->chosen.count;
    const size_t most =
        fsel_min(fsel_min(count - FSEL_FEWEST_STANDARDS, fsel_max(2, count / 5)), MOST_SUSPECTS);
    size_t suspects[MOST_SUSPECTS] = {0}, left = 0, confirmed = 0;
    bool is_wrong[MOST_SUSPECTS] = {false};
    while (left < most && left < confirmed + 2) {
        FSEL_TRY(leave_out_worst(run, fitting, &suspects[left]));
        if (!(excess_of(fitting, suspects[left++]) > 1))
            continue;
        for (; confirmed < left; confirmed++)
            is_wrong[confirmed] = excess_of(fitting, suspects[confirmed]) > 1;
    }
    for (size_t k = 0; k < left; k++)
        fitting->is_chosen[suspects[k]] = !is_wrong[k];
    return fsel_fitting_run(run, fitting);
}

fsel_status_t fsel_fitting_screen(const fsel_run_t *run, fsel_fitting_t *fitting)
{
    if (fitting->standards->master)
        FSEL_TRY(fsel_fitting_drop_unpaired(run, fitting));
    FSEL_TRY(fsel_fitting_run(run, fitting));
    return try_suspects(run, fitting);
}
