/* The method behind fsel_auto_t: Gaussian processes on a few views of X, blended by their held-out errors. */
#include "auto/blend.h"
#include "estimator/method.h"
#include "gp/task.h"
#include "kernels/kernels.h"
#include "panel/method.h"
#include "task/effective.h"
#include "task/losses.h"

#include <fsel/auto.h>

enum {
    MOST_CURVED = 4
};

static fsel_status_t make_targets(const fsel_run_t *run, fsel_blend_t *blend)
{
    const fsel_task_t *task = blend->task;
    double *units;
    blend->target_count = task->classes ? 1 : task->outputs;
    blend->targets = fsel_pool_zeros(run->pool, blend->target_count, sizeof *blend->targets);
    blend->means = fsel_pool_doubles(run->pool, task->outputs, 1);
    if (run->pool->failed)
        return fsel_no_memory(run, "the responses");
    blend->table.weights = task->table.weights;
    FSEL_TRY(fsel_scale_responses(run, task, &blend->table.y, &units));
    for (size_t r = 0; r < task->outputs; r++) {
        const fsel_response_moments_t moments = fsel_response_moments(task, r);
        blend->means[r] = moments.mean / units[r];
        if (r < blend->target_count)
            blend->targets[r] = (fsel_target_t){{r, task->classes ? task->classes : 1},
                                                .unit = units[r],
                                                .constant = !task->classes && moments.variance == 0};
    }
    return FSEL_OK;
}

static fsel_status_t blend_held_out(const fsel_run_t *run, const fsel_blend_t *blend, double *held_out)
{
    const size_t rows = blend->task->rows;
    for (fsel_target_t *target = blend->targets; target < blend->targets + blend->target_count; target++) {
        FSEL_TRY(fsel_blend_share(run, blend, target));
        for (size_t m = 0; m < blend->members; m++)
            if (target->shares[m] > 0)
                fsel_axpy(rows * target->outputs.count, target->shares[m] * target->unit,
                          fsel_member_held_out(blend, target, m), held_out + target->outputs.first * rows);
        FSEL_TRY(fsel_run_step(run, 0));
    }
    return FSEL_OK;
}

/* Turns the members' predicted indicators into logits. */
static fsel_status_t calibrate(const fsel_run_t *run, const fsel_blend_t *blend, fsel_draft_t *draft,
                               fsel_calibrator_t *calibrator)
{
    const fsel_target_t *target = blend->targets;
    FSEL_TRY(
        fsel_calibrator_fit_indicators(run, blend->task, draft->held_out, true, &draft->pool, calibrator));
    for (size_t m = 0; m < blend->members; m++)
        if (target->fitted[m].cols && target->shares[m] > 0)
            FSEL_TRY(fsel_gp_calibrate(run, calibrator, &target->fitted[m]));
    return fsel_calibrator_scale(run, calibrator, 1, blend->task->classes, blend->means);
}

static fsel_status_t fit_blend(const fsel_run_t *run, fsel_blend_t *blend, fsel_draft_t *draft)
{
    const fsel_task_t *task = blend->task;
    double *held_out =
        fsel_pool_zeros(&draft->pool, fsel_mul_sat(task->rows, task->outputs), sizeof *held_out);
    if (!held_out)
        return fsel_no_memory(run, "the held-out values");
    FSEL_TRY(fsel_gp_folds(run, task, &blend->folds));
    FSEL_TRY(fsel_effective_rows(FSEL_SPAN(run, 0, 0), task, &blend->independent_rows));
    FSEL_TRY(make_targets(run, blend));
    FSEL_TRY(fsel_views_make(FSEL_SPAN(run, 0, 0.03), task, !blend->most_curved, &blend->views));
    FSEL_TRY(fsel_blend_fit_members(FSEL_SPAN(run, 0.03, 0.97), blend));
    FSEL_TRY(blend_held_out(FSEL_SPAN(run, 0.97, 0.97), blend, held_out));
    draft->held_out = held_out;
    draft->held_out_chose_blend = true;
    fsel_calibrator_t calibrator;
    if (task->classes)
        FSEL_TRY(calibrate(FSEL_SPAN(run, 0.97, 0.98), blend, draft, &calibrator));
    FSEL_TRY(fsel_blend_export(FSEL_SPAN(run, 0.98, 1), blend, draft));
    if (task->classes)
        FSEL_TRY(fsel_gp_classify(FSEL_SPAN(run, 1, 1), task, &calibrator, draft));
    return task->predictions_only ? FSEL_OK : fsel_blend_describe(run, blend, draft);
}

static fsel_status_t fit(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    if (fsel_option(task->options, FSEL_MAX_FEATURES) != FSEL_AUTO)
        return fsel_panel_method.fit(run, task, draft);
    fsel_blend_t blend = {task, .most_curved = fsel_option_count(task->options, FSEL_CURVED, MOST_CURVED),
                          .most_training = fsel_gp_most_training(task)};
    const fsel_status_t status = fit_blend(run, &blend, draft);
    for (size_t i = 0; i < blend.pool_count; i++)
        fsel_pool_release(&blend.pools[i]);
    fsel_draft_release(&blend.trees);
    return status;
}

const fsel_method_t fsel_auto_method = {
    .info = {"auto", "The most accurate model, with nothing to tune.", .regression = 1, .classification = 1,
             .weights = 1},
    .folds = FSEL_GP_FOLDS,
    .fit = fit,
};

FSEL_DEFINE_HANDLE(auto)
