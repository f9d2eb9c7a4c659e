/* The method behind fsel_mifs_t. */
#include "estimator/method.h"
#include "forest/predictor.h"
#include "mifs/stages.h"

#include <fsel/mifs.h>

#include <math.h>

enum {
    DEFAULT_CANDIDATES = 50,
    PUBLISHED_ROUNDS = 99,
    /* Behind the gate no candidate needs proving, so a few rounds ask for about the share of hits that would
     * pass the test after 99. */
    GATED_ROUNDS = 20,
    GATED_HITS = 13,
    REFIT_TREES = 100
};
#define REFIT_FDR 0.25

typedef struct {
    fsel_stages_t stages;
    size_t responses;
    const fsel_outcome_t *outcomes;
    fsel_mifs_result_t *results; /* per response; the arrays of each kind adjoin */
} selection_t;

static bool has_predictor(const fsel_task_t *task)
{
    return fsel_option(task->options, FSEL_TREES) != 0;
}

static bool is_published(const fsel_task_t *task)
{
    return fsel_option(task->options, FSEL_VARIANT) == FSEL_VARIANT_PUBLISHED;
}

/* The published variant keeps its shares of the votes. */
static bool has_probabilities(const fsel_task_t *task)
{
    return task->classes && has_predictor(task) && !is_published(task);
}

static bool needs_second_level(const fsel_task_t *task)
{
    return (task->classes ? has_probabilities(task) : has_predictor(task)) && fsel_forest_can_refit(task);
}

/* A smaller forest's hits are noisier, so it takes as many more rounds as will grow the same trees in all. */
static size_t gated_rounds(size_t trees)
{
    const size_t rounds = fsel_div_ceil((size_t)GATED_ROUNDS * FSEL_DEFAULT_TREES, trees);
    return fsel_min(PUBLISHED_ROUNDS, fsel_max(GATED_ROUNDS, rounds));
}

static fsel_status_t read_options(const fsel_task_t *task, fsel_stages_t *stages, fsel_error_t *error)
{
    const fsel_options_t *options = task->options;
    const bool published = is_published(task);
    const bool boruta = fsel_option(options, FSEL_BORUTA) != 0;
    const double asked = fsel_option(options, FSEL_FILTER);
    const double filter = asked != FSEL_AUTO ? asked : published ? FSEL_FILTER_GROUPS : FSEL_FILTER_MRMR;
    const size_t candidates = fsel_option_count(options, FSEL_CANDIDATES,
                                                filter == FSEL_FILTER_NONE ? task->cols : DEFAULT_CANDIDATES);
    const bool brief =
        !published && fsel_option(options, FSEL_FDR) < 1 && fsel_option(options, FSEL_ROUNDS) == FSEL_AUTO;
    const size_t trees =
        has_predictor(task) ? fsel_option_count(options, FSEL_TREES, FSEL_DEFAULT_TREES) : FSEL_DEFAULT_TREES;
    const size_t rounds =
        fsel_option_count(options, FSEL_ROUNDS, brief ? gated_rounds(trees) : PUBLISHED_ROUNDS);
    *stages = (fsel_stages_t){.task = task,
                              .fdr = published ? 0 : fsel_option(options, FSEL_FDR),
                              .filter = filter,
                              .candidates = fsel_min(candidates, boruta ? task->cols : task->max_features),
                              .trees = trees,
                              .rounds = boruta ? rounds : 0,
                              .enough_hits = brief && rounds < PUBLISHED_ROUNDS
                                                 ? fsel_div_ceil(GATED_HITS * rounds, GATED_ROUNDS)
                                                 : SIZE_MAX,
                              .small_bags = brief};
    if (published)
        FSEL_TRY(fsel_options_unset(options, (const fsel_option_t[]){FSEL_FDR, 0},
                                    "with FSEL_VARIANT_PUBLISHED, which has no gate", error));
    if (!has_probabilities(task))
        FSEL_TRY(fsel_options_unset(options, (const fsel_option_t[]){FSEL_EQUAL_PRIORS, 0},
                                    "in regression, with FSEL_TREES 0 or with FSEL_VARIANT_PUBLISHED",
                                    error));
    return boruta ? FSEL_OK
                  : fsel_options_unset(options, (const fsel_option_t[]){FSEL_ROUNDS, 0}, "with FSEL_BORUTA 0",
                                       error);
}

static bool make_room(const fsel_task_t *task, fsel_pool_t *pool, selection_t *s)
{
    const size_t cells = fsel_mul_sat(task->cols, s->responses);
    const size_t levels = fsel_option_count(task->options, FSEL_BINS, fsel_default_levels(task->rows));
    const bool adds_up = s->stages.filter != FSEL_FILTER_NONE && s->stages.filter != FSEL_FILTER_MIM;
    double *values = fsel_pool_zeros(pool, cells, 5 * sizeof *values);
    size_t *selected = fsel_pool_take(pool, cells, sizeof *selected);
    s->results = fsel_pool_take(pool, s->responses, sizeof *s->results);
    s->outcomes = fsel_outcomes_make(task, pool);
    if (pool->failed || !s->outcomes ||
        !fsel_measure_make(task->rows, levels, adds_up ? s->stages.candidates : 1, pool, &s->stages.measure))
        return false;
    for (size_t r = 0; r < s->responses; r++) {
        double *own = values + r * task->cols;
        s->results[r] = (fsel_mifs_result_t){own,
                                             own + cells,
                                             own + 2 * cells,
                                             own + 3 * cells,
                                             own + 4 * cells,
                                             .selected = selected + r * task->cols};
        s->stages.families += s->outcomes[r].deviation > 0;
    }
    return true;
}

static size_t longest_selection(const selection_t *s)
{
    size_t longest = 0;
    for (size_t r = 0; r < s->responses; r++)
        longest = fsel_max(longest, s->results[r].count);
    return longest;
}

/* Takes every response's best feature, then every response's second, and so on up to the cap. */
static fsel_status_t unite(const fsel_run_t *run, const selection_t *s, fsel_draft_t *draft)
{
    const fsel_task_t *task = s->stages.task;
    size_t *turn_of = fsel_pool_zeros(run->pool, task->cols, sizeof *turn_of);
    if (!turn_of)
        return fsel_no_memory(run, "the selection");
    for (size_t m = 0, longest = longest_selection(s); m < longest; m++)
        for (const fsel_mifs_result_t *result = s->results; result < s->results + s->responses; result++)
            if (m < result->count && !turn_of[result->selected[m]] && draft->used < task->max_features)
                turn_of[result->selected[m]] = ++draft->used;

    size_t *features = fsel_pool_take(&draft->pool, draft->used, sizeof *features);
    size_t *ranking = fsel_pool_take(&draft->pool, draft->used, sizeof *ranking);
    double *importance = fsel_pool_zeros(&draft->pool, task->cols, sizeof *importance);
    if (draft->pool.failed)
        return fsel_no_memory(run, "the selection");
    for (size_t j = 0, place = 0; j < task->cols; j++) {
        for (size_t r = 0; r < s->responses; r++)
            importance[j] += s->results[r].importance[j];
        if (turn_of[j]) {
            ranking[turn_of[j] - 1] = place;
            features[place++] = j;
        }
    }
    draft->features = features;
    draft->importance = importance;
    draft->ranking = s->stages.rounds ? NULL : ranking;
    draft->link = task->classes ? FSEL_LINK_VOTES : FSEL_LINK_VALUES;
    return FSEL_OK;
}

static void report(const selection_t *s, fsel_draft_t *draft)
{
    const size_t cells = s->stages.task->cols * s->responses;
    fsel_draft_result(draft, FSEL_RESULT_INFORMATION, s->results->information, cells);
    fsel_draft_result(draft, FSEL_RESULT_FILTER_RANKS, s->results->filter_ranks, cells);
    if (s->stages.fdr > 0)
        fsel_draft_result(draft, FSEL_RESULT_Q_VALUES, s->results->q_values, cells);
    if (s->stages.rounds)
        fsel_draft_result(draft, FSEL_RESULT_BORUTA_STATUS, s->results->status, cells);
}

/* Held-out values must come from selections that did not see their rows. Those refits only have to flatter
 * their features as much as this one did, so the filter picks as many in place of Boruta, which takes nearly
 * all the time. A classifier's gate is wider, lest fewer rows shut it. Responses do not split the rate,
 * which would multiply the shuffles. */
static fsel_status_t plan_refits(const fsel_run_t *run, const selection_t *s, fsel_draft_t *draft)
{
    const fsel_task_t *task = s->stages.task;
    fsel_options_t *options = fsel_pool_copy(&draft->pool, task->options, 1, sizeof *options);
    if (!options)
        return fsel_no_memory(run, "the second level of folds");
    const double wider =
        task->classes ? REFIT_FDR : fmin(REFIT_FDR, s->stages.fdr * (double)s->stages.families);
    fsel_option_set(options, FSEL_FDR, fmax(s->stages.fdr, wider));
    fsel_option_set(options, FSEL_CANDIDATES,
                    (double)fsel_max(fsel_min(longest_selection(s), draft->used), 1));
    fsel_option_set(options, FSEL_BORUTA, 0);
    fsel_option_set(options, FSEL_ROUNDS, FSEL_AUTO);
    fsel_option_set(options, FSEL_TREES, (double)fsel_min(s->stages.trees, REFIT_TREES));
    draft->refit_options = options;
    return FSEL_OK;
}

/* The forest's out-of-bag rows helped to select its features, so they serve only where there are no refits.
 */
static fsel_status_t add_predictor(const fsel_run_t *run, const selection_t *s, fsel_draft_t *draft)
{
    const fsel_task_t *task = s->stages.task;
    fsel_variables_t variables;
    fsel_out_of_bag_t out;
    FSEL_TRY(fsel_variables_make(FSEL_SPAN(run, 0, 0), &task->table.x, draft->features, draft->used,
                                 run->pool, &variables));
    FSEL_TRY(fsel_predictor_fit(run, task, s->outcomes, &variables, s->stages.trees, false, draft, &out));
    if (has_probabilities(task))
        draft->held_out = out.held_out;
    return is_published(task) ? FSEL_OK : plan_refits(run, s, draft);
}

static fsel_status_t calibrate(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    const bool strict = fsel_option(task->options, FSEL_FDR) < REFIT_FDR;
    return has_probabilities(task) ? fsel_forest_calibrate(run, task, strict, draft) : FSEL_OK;
}

static fsel_status_t fit(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    selection_t s = {.responses = fsel_outcome_count(task)};
    FSEL_TRY(read_options(task, &s.stages, run->error));
    if (s.stages.rounds)
        FSEL_TRY(fsel_importance_check(task, "Boruta", run->error));
    if (!make_room(task, run->pool, &s))
        return fsel_no_memory(run, "the selection");
    const double selected = !has_predictor(task) ? 1 : s.stages.rounds ? 0.95 : 0.5;
    for (size_t r = 0; r < s.responses; r++)
        FSEL_TRY(fsel_stages_run(FSEL_TURN(FSEL_SPAN(run, 0, selected), r, s.responses), &s.stages,
                                 &s.outcomes[r], &s.results[r]));
    FSEL_TRY(unite(run, &s, draft));
    report(&s, draft);
    return has_predictor(task) ? add_predictor(FSEL_SPAN(run, selected, 1), &s, draft) : FSEL_OK;
}

const fsel_method_t fsel_mifs_method = {
    .info = {"mifs", "A forest on only the features that stand out from noise.", .regression = 1,
             .classification = 1},
    .variants = (const double[]){FSEL_VARIANT_PUBLISHED, 0},
    .folds = 5,
    .untuned = true,
    .fit = fit,
    .needs_second_level = needs_second_level,
    .calibrate = calibrate,
};

FSEL_DEFINE_HANDLE(mifs)
