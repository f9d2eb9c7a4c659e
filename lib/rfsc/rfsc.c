/* The default RFSC, which is fsel's own design. On the best m features, with PLS scores t and Y loadings q,
 *     logit(c) = prior(c) + bias(c) + tilt(c) level + g1 t'q(c) + g2 near(c, in t) + g3 near(c, in X),
 * plus the discriminants of t'q if there are over two classes, where near() is fsel_closeness() to the rows
 * of class c, and the level is its mean in X over the classes. The folds give m and the coefficients. */
#include "base/sort.h"
#include "estimator/method.h"
#include "kernels/kernels.h"
#include "rfsc/experts.h"
#include "rfsc/store.h"
#include "rfsc/votes.h"

#include <fsel/rfsc.h>

enum {
    SPARE_COMPONENTS = 9 /* beyond one per class */
};

/* What the folds settled. */
typedef struct {
    bool is_noise; /* then the rest is not set */
    size_t size, components;
    fsel_calibrator_t calibrator;
} choice_t;

static fsel_status_t note_fold_features(const fsel_run_t *run, const fsel_experts_t *experts, size_t size,
                                        fsel_draft_t *draft)
{
    const size_t folds = experts->task->folds.count, largest = experts->sizes[experts->count - 1];
    fsel_columns_t *features = fsel_pool_take(&draft->pool, folds, sizeof *features);
    size_t *columns = fsel_pool_take(&draft->pool, folds * size, sizeof *columns);
    if (!features || !columns)
        return fsel_no_memory(run, "the folds' features");
    for (size_t fold = 0; fold < folds; fold++, columns += size) {
        memcpy(columns, experts->orders + fold * largest, size * sizeof *columns);
        fsel_sort_indices(columns, size);
        features[fold] = (fsel_columns_t){size, columns};
    }
    draft->fold_features = features;
    return FSEL_OK;
}

static fsel_status_t choose(const fsel_run_t *run, const fsel_task_t *task,
                            const fsel_pls_settings_t *settings, size_t largest, fsel_draft_t *draft,
                            choice_t *choice)
{
    fsel_experts_t experts;
    size_t stage = 0;
    FSEL_TRY(fsel_experts_hold_out(FSEL_SPAN(run, 0, 0.9), task, settings, largest, run->pool, &experts));
    FSEL_TRY(fsel_choose_size(FSEL_SPAN(run, 0.9, 0.99), &experts, draft, &stage, &choice->is_noise));
    if (choice->is_noise)
        return FSEL_OK;
    choice->size = experts.sizes[stage];
    choice->components = fsel_experts_components(&experts, stage);
    FSEL_TRY(
        fsel_experts_calibrate(FSEL_SPAN(run, 0.99, 1), &experts, stage, &draft->pool, &choice->calibrator));
    return task->predictions_only ? FSEL_OK : note_fold_features(run, &experts, choice->size, draft);
}

static fsel_status_t store_linear_expert(const fsel_run_t *run, const fsel_pls_solution_t *solution,
                                         size_t components, const double *scale, fsel_draft_t *draft)
{
    const size_t used = draft->used;
    const double reached = (double)fsel_min(components, solution->components);
    draft->slopes = fsel_pool_doubles(&draft->pool, used, solution->responses);
    if (!draft->slopes)
        return fsel_no_memory(run, "the model");
    fsel_pls_slopes(solution, components, draft->slopes);
    for (size_t c = 0; c < solution->responses; c++)
        fsel_multiply(used, scale, draft->slopes + c * used, draft->slopes + c * used);
    fsel_draft_result(draft, FSEL_RESULT_LINEAR_COMPONENTS, &reached, 1);
    fsel_store_scores(draft, solution, scale);
    return FSEL_OK;
}

static fsel_status_t store_experts(const fsel_run_t *run, const fsel_task_t *task, size_t most,
                                   const fsel_label_screen_t *screen, const choice_t *choice,
                                   fsel_draft_t *draft)
{
    const fsel_pls_request_t request = {.components = most, .loadings = true};
    const double *gains = choice->calibrator.gains;
    fsel_centred_t centred;
    fsel_pls_solution_t solution;
    fsel_space_t scores;
    double *scale;
    FSEL_TRY(fsel_store_features(run, task, screen->order, choice->size, draft, &centred, &scale));
    FSEL_TRY(fsel_score_space(run, &centred, choice->size, &request, &draft->pool, &solution, &scores));
    FSEL_TRY(store_linear_expert(run, &solution, choice->components, scale, draft));
    const fsel_space_t features = fsel_feature_space(&centred, choice->size);
    const bool in_scores = solution.components && gains[FSEL_SCORES_EXPERT] > 0;
    fsel_store_start(draft, FSEL_BY_CLOSENESS, in_scores ? 2 : 1, scale);
    if (in_scores)
        FSEL_TRY(fsel_store_space(run, &centred, &scores, screen->trusted, gains[FSEL_SCORES_EXPERT], NULL,
                                  draft));
    return fsel_store_space(run, &centred, &features, NULL, gains[FSEL_FEATURES_EXPERT],
                            choice->calibrator.tilts, draft);
}

/* With no features, the model is the classes' shares. */
static fsel_status_t fit_priors(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    fsel_calibrator_t calibrator;
    FSEL_TRY(fsel_calibrator_fit(run, task, &(const fsel_class_scores_t){0}, &draft->pool, &calibrator));
    return fsel_calibrator_report(run, task, &calibrator, draft);
}

static fsel_status_t check_options(const fsel_task_t *task, fsel_error_t *error)
{
    FSEL_TRY(fsel_options_unset(task->options, (const fsel_option_t[]){FSEL_SHARE, 0},
                                "without FSEL_VARIANT_PUBLISHED", error));
    if (!task->folds.count)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         "rfsc learns its probabilities from held-out rows, and FSEL_NO_FOLDS gives it none");
    return FSEL_OK;
}

static fsel_status_t fit_robust(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    const fsel_run_t *choosing = FSEL_SPAN(run, 0.1, 0.97);
    fsel_pls_settings_t settings;
    fsel_label_screen_t screen;
    FSEL_TRY(check_options(task, run->error));
    FSEL_TRY(fsel_pls_settings(task, task->classes + SPARE_COMPONENTS, &settings, run->error));
    const fsel_fold_t all = fsel_all_rows(task, (fsel_columns_t){0});
    FSEL_TRY(fsel_screen_labels(FSEL_SPAN(run, 0, 0.1), task, &all, settings.most, &draft->pool, &screen));
    if (!screen.varying)
        return fit_priors(choosing, task, draft);
    draft->importance = screen.importance;

    choice_t choice;
    FSEL_TRY(choose(choosing, task, &settings, fsel_min(screen.varying, task->max_features), draft, &choice));
    if (choice.is_noise)
        return fit_priors(FSEL_SPAN(run, 0.97, 1), task, draft);
    FSEL_TRY(store_experts(FSEL_SPAN(run, 0.97, 1), task, settings.most, &screen, &choice, draft));
    return fsel_calibrator_report_linear(run, task, &choice.calibrator, draft);
}

static fsel_status_t fit(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    const bool published = fsel_option(task->options, FSEL_VARIANT) == FSEL_VARIANT_PUBLISHED;
    return published ? fsel_rfsc_published(run, task, draft) : fit_robust(run, task, draft);
}

const fsel_method_t fsel_rfsc_method = {
    .info = {"rfsc", "Selects and classifies, even where some labels are wrong.", .classification = 1},
    .variants = (const double[]){FSEL_VARIANT_PUBLISHED, 0},
    .folds = 5,
    .fit = fit,
};

FSEL_DEFINE_HANDLE(rfsc)
