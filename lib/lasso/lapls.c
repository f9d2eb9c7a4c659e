/* The default. With the PLS effects e_j = |b_j| sd_j, a standardised column's penalty is weighted by
 * sqrt(max e / e_j): the adaptive lasso of Zou (2006). Each model is 3/4 of that lasso and 1/4 of the PLS
 * refit of its columns, a relaxed lasso (Meinshausen, 2007). The chosen one then loses its redundant columns.
 */
#include "kernels/kernels.h"
#include "lasso/fold.h"
#include "lasso/search.h"
#include "model/format.h"
#include "task/effective.h"

#include <string.h>

/* Step 0 is the empty model. The last step is the refit alone, which makes exact data fit exactly. */
enum {
    PENALTIES = 41,
    STEPS = PENALTIES + 1,
    SCOUTING_BATCH = 3 /* of refits, where the path may stop after any of them */
};
#define DEPTH 1e-6
/* Where PLS predicts nothing, chance alone gives effects of up to this many times their mean. */
#define CHANCE_EFFECT 3
/* A ratio of two columns' sd, past what raw spectra have. */
#define MIXED_UNITS 30
/* The refit's share of a model. */
#define RELAXATION 0.25
/* Pruning may move the fitted values by this share of the held-out squared error. */
#define PRUNING 0.01

static fsel_status_t check(const fsel_task_t *task, fsel_error_t *error)
{
    FSEL_TRY(fsel_options_unset(task->options, (const fsel_option_t[]){FSEL_LAMBDA, FSEL_L1_RATIO, 0},
                                "unless FSEL_VARIANT is FSEL_VARIANT_LASSO", error));
    FSEL_TRY(fsel_options_unset(task->options,
                                (const fsel_option_t[]){FSEL_LAMBDA_SHIFT, FSEL_SWEEP_TOLERANCE, 0},
                                "unless FSEL_VARIANT is FSEL_VARIANT_PUBLISHED", error));
    if (!task->folds.count)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         "LAPLS chooses its penalty on folds, and FSEL_NO_FOLDS gives it none; "
                         "FSEL_VARIANT_LASSO with a number for FSEL_LAMBDA needs none");
    return FSEL_OK;
}

/* Unscaled PLS can win on its large columns alone. The small ones may be noise, as in a derivative spectrum,
 * or only in other units. */
static bool pls_overlooks_columns(const fsel_lasso_search_t *search)
{
    const fsel_centred_t *centred = &search->tuning.system.centred;
    if (search->tuning.scaled || fsel_option(search->task.options, FSEL_SCALE) != FSEL_AUTO)
        return false;
    const double small =
        fsel_kernels()->largest(centred->cols, centred->squares) / (MIXED_UNITS * MIXED_UNITS);
    for (size_t j = 0; j < centred->cols; j++)
        if (centred->squares[j] > 0 && centred->squares[j] < small)
            return true;
    return false;
}

static fsel_status_t prepare(const fsel_run_t *run, fsel_lasso_search_t *search)
{
    const fsel_task_t *task = &search->task;
    fsel_pls_tuning_t *tuning = &search->tuning;
    fsel_pls_settings_t settings;
    FSEL_TRY(fsel_pls_settings(task, FSEL_PLS_USUAL_MOST, &settings, run->error));
    FSEL_TRY(fsel_pls_tune(run, task, search->columns, &settings, tuning));
    search->steps = STEPS;
    search->most_components =
        fsel_min(FSEL_MOST_COMPONENTS, fsel_option_count(task->options, FSEL_MAX_COMPONENTS,
                                                         fsel_max(FSEL_PLS_USUAL_MOST, settings.components)));
    search->pls_press = fsel_pls_press(&tuning->curves, tuning->components, 0);
    search->has_unweighted = pls_overlooks_columns(search);
    search->may_end_early =
        !search->has_unweighted && fsel_option(task->options, FSEL_LAMBDA_RATIO) == FSEL_AUTO;
    search->tests_noise = true;
    return fsel_effective_rows(run, task, &search->effective_rows);
}

/* 1 where PLS predicts no better than the mean, falling to 0 where it predicts half of y's squares.
 * It is 1 on the unweighted path, however well PLS does. */
static double weakness_of_pls(const fsel_lasso_search_t *search)
{
    if (search->is_unweighted)
        return 1;
    const fsel_centred_t *centred = &search->tuning.system.centred;
    const double missed = search->pls_press / fsel_lasso_floored(search, centred->squares[centred->cols]);
    return fmax(0, 2 * fmin(1, missed) - 1);
}

/* Standardises each column, and multiplies it by the root of its PLS effect over the largest. Effects that
 * chance could give all count alike, or a poor PLS would shut out the true features that it missed. */
static fsel_status_t weigh_columns(const fsel_run_t *run, const fsel_lasso_search_t *search,
                                   fsel_lasso_fold_t *fold, double *factor)
{
    double largest = 0, sum = 0;
    size_t varying = 0;
    FSEL_TRY(fsel_lasso_pls(run, fold, search->tuning.scaled, search->tuning.components, factor));
    for (size_t j = 0; j < fold->cols; j++) {
        factor[j] = fabs(factor[j]) * fold->sd[j];
        largest = factor[j] > largest ? factor[j] : largest;
        sum += factor[j];
        varying += fold->sd[j] > 0;
    }
    const double chance = CHANCE_EFFECT * weakness_of_pls(search) * sum / (double)fsel_max(1, varying);
    const double least = chance < largest ? chance : largest;
    for (size_t j = 0; j < fold->cols; j++) {
        const double effect = factor[j] > least ? factor[j] : least;
        factor[j] = effect > 0 && fold->sd[j] > 0 ? sqrt(effect / largest) / fold->sd[j] : 0;
    }
    return FSEL_OK;
}

/* Holds the lasso's models of some successive steps back, so that they can be refitted together. */
typedef struct {
    const fsel_lasso_search_t *search;
    const fsel_lasso_fold_t *fold;
    const fsel_visitor_t *visitor;
    size_t batch, ld;
    size_t step, held; /* the first that is held, and how many */
    size_t set_count,
        set_of[FSEL_PLS_MOST_SUBSETS]; /* a model with the columns of the one before shares its set */
    fsel_columns_t sets[FSEL_PLS_MOST_SUBSETS];
    size_t *columns;         /* ld x batch, for the sets */
    double *slopes, *refits; /* likewise, for the models and for the sets */
} relaxer_t;

/* Gives the visitor one of the models that are held. */
static fsel_status_t relax(const fsel_run_t *run, const relaxer_t *r, size_t place)
{
    const size_t step = r->step + place, set = r->set_of[place];
    const double share = step < PENALTIES ? RELAXATION : 1, *refit = r->refits + set * r->ld;
    const size_t count = r->sets[set].count, *columns = r->sets[set].columns;
    double *slopes = r->slopes + place * r->ld;
    for (size_t i = 0; i < count; i++)
        slopes[i] = (1 - share) * slopes[i] + share * refit[i];
    return r->visitor->visit(run, r->visitor->context, step, &(fsel_sparse_t){count, columns, slopes});
}

static fsel_status_t hold_model(const fsel_run_t *run, void *context, size_t step, const fsel_sparse_t *model)
{
    relaxer_t *r = context;
    const size_t count = model->count, size = count * sizeof *r->columns;
    const fsel_columns_t *last = r->held ? &r->sets[r->set_count - 1] : NULL;
    if (!last || last->count != count || memcmp(last->columns, model->columns, size) != 0) {
        r->sets[r->set_count] =
            (fsel_columns_t){count, memcpy(r->columns + r->set_count * r->ld, model->columns, size)};
        r->set_count++;
    }
    memcpy(r->slopes + r->held * r->ld, model->slopes, count * sizeof *r->slopes);
    r->step = step - r->held;
    r->set_of[r->held++] = r->set_count - 1;
    if (r->held < r->batch && step + 1 < r->visitor->end)
        return FSEL_OK;
    FSEL_TRY(fsel_lasso_refit(run, r->fold, r->set_count, r->sets, r->search->tuning.scaled,
                              r->search->most_components, r->refits, r->ld));
    for (size_t place = 0; place < r->held && !(r->visitor->stop && *r->visitor->stop); place++)
        FSEL_TRY(relax(run, r, place));
    r->held = r->set_count = 0;
    return FSEL_OK;
}

static fsel_status_t trace(const fsel_run_t *run, const fsel_lasso_search_t *search, fsel_lasso_fold_t *fold,
                           fsel_lasso_path_t *path, const fsel_visitor_t *visitor)
{
    const fsel_run_t *weighing = FSEL_SPAN(run, 0, 0.1);
    const double depth = fsel_option(search->task.options, FSEL_LAMBDA_RATIO);
    const size_t most = fsel_min(fold->rows, fold->cols);
    if (visitor->end == 1)
        return visitor->visit(run, visitor->context, 0, &(fsel_sparse_t){0});
    const size_t batch = search->is_final        ? 1
                         : search->may_end_early ? SCOUTING_BATCH
                                                 : FSEL_PLS_MOST_SUBSETS;
    relaxer_t relaxer = {search,
                         fold,
                         visitor,
                         batch,
                         most,
                         .columns = fsel_pool_take(run->pool, most, batch * sizeof(size_t)),
                         .slopes = fsel_pool_doubles(run->pool, most, batch),
                         .refits = fsel_pool_doubles(run->pool, most, batch)};
    double *factor = fsel_pool_doubles(run->pool, fold->cols, 1);
    if (run->pool->failed)
        return fsel_no_memory(run, "LAPLS");
    fsel_problem_t problem;
    fsel_penalty_t penalties[STEPS];
    FSEL_TRY(weigh_columns(weighing, search, fold, factor));
    FSEL_TRY(fsel_problem_make(weighing, fold, factor, search->task.max_features, &problem));
    for (size_t step = 0; step < STEPS; step++) {
        const double way = fmin(1, (double)step / (PENALTIES - 1));
        penalties[step] = (fsel_penalty_t){problem.largest * pow(depth == FSEL_AUTO ? DEPTH : depth, way), 0};
        path->lambdas[step] =
            step < PENALTIES ? penalties[step].l1 * fsel_lasso_length(fold, fold->cols) / fold->total : 0;
    }
    const fsel_visitor_t relaxing = {visitor->first, visitor->end, hold_model, &relaxer, visitor->stop};
    const bool needs_only_sizes = !fold->held && !search->is_final;
    return fsel_path_trace(FSEL_SPAN(run, 0.1, 1), &problem, penalties,
                           needs_only_sizes ? visitor : &relaxing);
}

static size_t choose(const fsel_lasso_search_t *search, const fsel_lasso_path_t *path)
{
    (void)path;
    return fsel_evidence_middle(search);
}

static fsel_status_t prune(const fsel_run_t *run, const fsel_lasso_search_t *search,
                           const fsel_lasso_fold_t *fold, size_t step, size_t *count, size_t *columns,
                           double *slopes)
{
    const double budget = PRUNING * fsel_lasso_floored(search, search->press[step]) *
                          (fold->total / search->tuning.system.centred.total);
    return fsel_lasso_prune(run, fold, budget, count, columns, slopes);
}

const fsel_lasso_variant_t fsel_lasso_lapls = {check, prepare, trace, choose, prune, .tunes = true};
