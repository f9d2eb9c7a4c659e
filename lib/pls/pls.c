/* The method behind fsel_pls_t. */
#include "estimator/method.h"
#include "pls/report.h"
#include "pls/selectors.h"
#include "pls/units.h"
#include "uncertainty/noise.h"

#include <fsel/pls.h>

enum {
    BEYOND_CLASSES = 9,
    REFIT_FOLDS = 5,
    REFIT_SPARE_COMPONENTS = 2
};

static fsel_status_t check_options(const fsel_task_t *task, fsel_error_t *error)
{
    const double selector = fsel_option(task->options, FSEL_SELECTOR);
    if (!task->classes)
        FSEL_TRY(fsel_options_unset(task->options, (const fsel_option_t[]){FSEL_EQUAL_PRIORS, 0},
                                    "in regression", error));
    if (selector == FSEL_SELECTOR_BANDS && !task->folds.count)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         "FSEL_SELECTOR_BANDS compares bands on folds, and FSEL_NO_FOLDS gives it none");
    const fsel_option_t size = selector == FSEL_SELECTOR_NONE ? 0 : FSEL_MAX_FEATURES;
    return fsel_options_tunable(task->options, (const fsel_option_t[]){FSEL_COMPONENTS, FSEL_SCALE, size, 0},
                                error);
}

/* Bands are chosen on all the folds, so the folds' own predictions flatter them. */
static bool needs_second_level(const fsel_task_t *task)
{
    return fsel_option(task->options, FSEL_SELECTOR) == FSEL_SELECTOR_BANDS;
}

/* The refits keep the model's scaling. The probabilities are for its own count of components, so a
 * classifier's refits choose only their bands. Those of a regression may still choose a count, up to a little
 * above the model's. */
static fsel_status_t plan_refits(const fsel_run_t *run, const fsel_task_t *task, bool scaled,
                                 fsel_draft_t *draft)
{
    fsel_options_t *options = fsel_pool_copy(&draft->pool, task->options, 1, sizeof *options);
    if (!options)
        return fsel_no_memory(run, "the second level of folds");
    if (task->classes) {
        fsel_option_set(options, FSEL_COMPONENTS, (double)fsel_max(draft->components, 1));
        fsel_option_set(options, FSEL_COMPONENT_RULE, FSEL_AUTO);
    } else if (!fsel_option_count(options, FSEL_COMPONENTS, 0)) {
        const size_t most = fsel_option_count(options, FSEL_MAX_COMPONENTS, FSEL_PLS_USUAL_MOST);
        fsel_option_set(options, FSEL_MAX_COMPONENTS,
                        (double)fsel_min(most, draft->components + REFIT_SPARE_COMPONENTS));
    }
    if (!task->response_units) /* a stated scaling would leave the responses in their own units */
        fsel_option_set(options, FSEL_SCALE, scaled ? FSEL_SCALE_UNIT : FSEL_SCALE_NONE);
    fsel_option_set(options, FSEL_FOLDS, (double)fsel_min(task->folds.count, REFIT_FOLDS));
    draft->refit_options = options;
    return FSEL_OK;
}

static fsel_status_t fit_tuned(const fsel_run_t *run, const fsel_task_t *task, fsel_pls_tuning_t *tuning,
                               fsel_draft_t *draft)
{
    const fsel_pls_request_t request = {
        .scaled = tuning->scaled, .components = tuning->components, .loadings = true};
    const double scaled = tuning->scaled;
    fsel_pls_solution_t solution;
    FSEL_TRY(fsel_pls_solve(run, &tuning->system, &request, &draft->pool, &solution));
    FSEL_TRY(fsel_pls_report(run, task, tuning->system.centred.fold.columns.columns, &solution, draft));
    fsel_draft_result(draft, FSEL_RESULT_SCALED, &scaled, 1);
    draft->link = task->classes ? FSEL_LINK_VOTES : FSEL_LINK_VALUES; /* predicted indicators sum to 1 */
    FSEL_TRY(fsel_pls_report_held_out(run, task, &tuning->curves, tuning->system.centred.total, draft));
    return needs_second_level(task) ? plan_refits(run, task, tuning->scaled, draft) : FSEL_OK;
}

/* A selector also lets no features compete as the smallest size. For classes, the probabilities discount a
 * weak fit. */
static fsel_status_t selects_nothing(const fsel_run_t *run, const fsel_task_t *task,
                                     const fsel_pls_settings_t *settings, const fsel_pls_tuning_t *full,
                                     const fsel_selection_t *selection, bool *nothing)
{
    const fsel_centred_t *centred = &full->system.centred;
    *nothing = false;
    if (fsel_option(task->options, FSEL_SELECTOR) == FSEL_SELECTOR_NONE || !selection->candidates ||
        settings->components)
        return FSEL_OK;
    const fsel_noise_test_t test = {fsel_pls_loss(task, centred, &full->curves, 0), selection->unbiased,
                                    selection->unbiased_count,
                                    fsel_pls_shrunk_loss(task, centred, &full->curves, SIZE_MAX), 0};
    *nothing = !task->classes &&
               test.without_features <= FSEL_PLS_SLACK * selection->losses[fsel_selection_best(selection)];
    return *nothing ? FSEL_OK : fsel_is_noise(run, task, &test, nothing);
}

/* Replaces the tuning of the full model by that of the selected columns. */
static fsel_status_t select_and_tune(const fsel_run_t *run, const fsel_task_t *task,
                                     fsel_pls_settings_t settings, fsel_pls_tuning_t *tuning,
                                     fsel_draft_t *draft)
{
    const fsel_run_t *retuning = FSEL_SPAN(run, 0.95, 1);
    const double selector = fsel_option(task->options, FSEL_SELECTOR);
    fsel_selector_t *select = selector == FSEL_SELECTOR_BANDS ? fsel_select_bands : fsel_select_by_rank;
    fsel_selection_t selection = {0};
    settings.scale = tuning->scaled ? FSEL_SCALE_UNIT : FSEL_SCALE_NONE;
    FSEL_TRY(select(FSEL_SPAN(run, 0, 0.95), task, &settings, tuning, &draft->pool, &selection));
    fsel_draft_result(draft, FSEL_RESULT_PATH_SIZES, selection.sizes, selection.candidates);
    fsel_draft_result(draft, FSEL_RESULT_PATH_ERRORS, selection.losses, selection.candidates);
    bool empty;
    FSEL_TRY(selects_nothing(retuning, task, &settings, tuning, &selection, &empty));
    fsel_pls_tuning_release(tuning);
    /* Where the folds made their own selections, those give the curves: these columns saw every row. */
    fsel_task_t unfolded = *task;
    unfolded.folds.count = 0;
    /* New curves point to their task's folds, so they must not come from the copy. */
    FSEL_TRY(fsel_pls_tune(retuning, selection.curves.press ? &unfolded : task, selection.columns, &settings,
                           tuning));
    if (selection.curves.press) {
        tuning->curves = selection.curves;
        FSEL_TRY(fsel_pls_choose_count(retuning, task, &tuning->curves, &settings, tuning));
    }
    tuning->components = empty ? 0 : tuning->components;
    return FSEL_OK;
}

/* Classes get a component fewer than their count. Where that is every column's worth, the model is least
 * squares, which scaling does not change. */
static bool is_least_squares(const fsel_task_t *task, const fsel_pls_settings_t *settings)
{
    return task->classes > task->cols && settings->most == task->cols && !settings->components &&
           settings->rule != FSEL_RULE_Q2;
}

static fsel_status_t fit_as_given(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    const bool selects =
        fsel_option(task->options, FSEL_SELECTOR) != FSEL_SELECTOR_NONE || task->max_features < task->cols;
    const bool detailed = !task->predictions_only || task->classes;
    const double tuned = task->folds.count ? 0.9 : 0.1, first = selects ? 0.1 : tuned;
    fsel_pls_settings_t settings;
    fsel_pls_tuning_t tuning;
    FSEL_TRY(check_options(task, run->error));
    FSEL_TRY(fsel_pls_settings(task, fsel_max(FSEL_PLS_USUAL_MOST, task->classes + BEYOND_CLASSES), &settings,
                               run->error));
    if (settings.scale == FSEL_AUTO && !selects && is_least_squares(task, &settings))
        settings.scale = FSEL_SCALE_UNIT;
    settings.moments_suffice = true;
    settings.detailed = detailed && !selects;
    fsel_status_t status =
        fsel_pls_tune(FSEL_SPAN(run, 0, first), task, (fsel_columns_t){0}, &settings, &tuning);
    settings.detailed = detailed;
    if (status == FSEL_OK && selects)
        status = select_and_tune(FSEL_SPAN(run, first, 0.9), task, settings, &tuning, draft);
    if (status == FSEL_OK)
        status = fit_tuned(FSEL_SPAN(run, selects ? 0.9 : tuned, 1), task, &tuning, draft);
    fsel_pls_tuning_release(&tuning);
    return status;
}

static fsel_status_t fit(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    fsel_task_t scaled;
    FSEL_TRY(fsel_pls_scale_responses(run, task, &scaled));
    FSEL_TRY(fit_as_given(run, &scaled, draft));
    fsel_pls_restore_units(&scaled, draft);
    return FSEL_OK;
}

const fsel_method_t fsel_pls_method = {
    .info = {"pls", "Partial least squares, on every feature unless it is given a selector.", .regression = 1,
             .classification = 1, .weights = 1},
    .folds = 10,
    .textbook = true,
    .fit = fit,
    .needs_second_level = needs_second_level,
    .calibrate = fsel_pls_classify,
};

FSEL_DEFINE_HANDLE(pls)
