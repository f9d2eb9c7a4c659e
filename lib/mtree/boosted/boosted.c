/* The default variant: tunes each response, and builds the ensemble that follows. */
#include "mtree/boosted/boosted.h"

#include "kernels/kernels.h"

#include <fsel/mtree.h>

static fsel_status_t tune(const fsel_run_t *run, fsel_mtree_tuning_t *tuning)
{
    const fsel_task_t *task = tuning->task;
    if (!tuning->folds.count)
        return fsel_fail(run->error, FSEL_ERROR_ARGUMENT,
                         "the default model trees are counted on folds, and FSEL_NO_FOLDS gives them none; "
                         "allow folds, or set FSEL_VARIANT");
    if (!tuning->choices)
        tuning->choices = fsel_pool_zeros(tuning->pool, task->outputs, sizeof(fsel_boost_parameters_t));
    if (tuning->pool->failed)
        return fsel_no_memory(run, "the tuning");
    fsel_boost_parameters_t *all_chosen = tuning->choices;
    for (size_t r = 0; r < task->outputs; r++) {
        const fsel_run_t *turn = FSEL_TURN(run, r, task->outputs);
        FSEL_TRY(fsel_boost_tune_pls(FSEL_SPAN(turn, 0, 0.05), tuning, r, &all_chosen[r]));
        FSEL_TRY(fsel_boost_tune_trees(FSEL_SPAN(turn, 0.05, 1), tuning, r, &all_chosen[r]));
    }
    return FSEL_OK;
}

/* One response's trees. */
typedef struct {
    fsel_boost_parameters_t *chosen;
    size_t response;
    fsel_pool_t pool, member_pools[FSEL_BOOST_MEMBERS];
    fsel_blocked_t blocked;
    fsel_boost_member_t members[FSEL_BOOST_MEMBERS];
    fsel_tree_builder_t builders[FSEL_BOOST_MEMBERS];
} response_trees_t;

static fsel_status_t grow_member(const fsel_run_t *run, void *context, size_t kind)
{
    response_trees_t *own = context;
    return fsel_boost_grow(run, &own->blocked, own->chosen->trees[kind], &own->members[kind],
                           &own->builders[kind], NULL);
}

static bool append_trees(response_trees_t *own, const fsel_base_t *base, fsel_ensemble_t *ensemble)
{
    const fsel_blocked_t *blocked = &own->blocked;
    for (size_t d = 0; own->chosen->trees[FSEL_ON_PLS] && d < blocked->derived; d++) {
        blocked->variables[blocked->features + d] = ensemble->ranges.count;
        if (!fsel_ensemble_derive(ensemble, base->combinations + d * ensemble->centred.cols,
                                  blocked->ranges[d]))
            return false;
    }
    for (size_t kind = 0; kind < FSEL_BOOST_MEMBERS; kind++) {
        fsel_builder_renumber(&own->builders[kind], blocked->variables);
        if (!fsel_builder_append(&ensemble->builder, &own->builders[kind], own->chosen->shares[kind],
                                 own->response))
            return false;
    }
    return true;
}

static fsel_status_t add_trees(const fsel_run_t *run, const fsel_task_t *task, const fsel_base_t *base,
                               response_trees_t *own, fsel_ensemble_t *ensemble)
{
    const fsel_centred_t *centred = &ensemble->centred;
    const size_t trees = own->chosen->trees[FSEL_ON_PLS] + own->chosen->trees[FSEL_ALONE];
    double *errors[FSEL_BOOST_MEMBERS];
    if (!trees)
        return FSEL_OK;
    for (size_t kind = 0; kind < FSEL_BOOST_MEMBERS; kind++) {
        own->builders[kind].pool = &own->member_pools[kind];
        own->members[kind] = fsel_boost_start(task, centred->fold.index, kind);
        own->members[kind].errors = errors[kind] = fsel_pool_doubles(&own->pool, task->rows, 1);
    }
    if (own->pool.failed)
        return fsel_no_memory(run, "the boosted trees");
    FSEL_TRY(fsel_blocked_make(run, centred, own->response, base, task, &own->pool, &own->blocked, errors));
    FSEL_TRY(fsel_run_parallel(run, FSEL_BOOST_MEMBERS, 300 * (double)trees * (double)task->rows, grow_member,
                               own));
    return append_trees(own, base, ensemble) ? FSEL_OK : fsel_no_memory(run, "the boosted trees");
}

static fsel_status_t build_response(const fsel_run_t *run, const fsel_task_t *task, response_trees_t *own,
                                    fsel_ensemble_t *ensemble)
{
    const size_t cols = ensemble->centred.cols;
    const double share = own->chosen->shares[FSEL_ON_PLS];
    fsel_base_t base;
    FSEL_TRY(fsel_base_fit(run, &ensemble->centred, own->response, own->chosen,
                           task->outputs == 1 ? ensemble->pool : &own->pool, &base));
    fsel_scale(cols, share, base.slopes, ensemble->slopes + own->response * cols);
    const size_t reached = share > 0 ? base.projection.components : 0;
    ensemble->components = fsel_max(ensemble->components, reached);
    if (ensemble->centred.fold.index == FSEL_ALL_ROWS)
        own->chosen->reached = reached;
    if (share > 0 && task->outputs == 1)
        ensemble->scores = base.projection;
    return add_trees(run, task, &base, own, ensemble);
}

static fsel_status_t build(const fsel_run_t *run, const fsel_mtree_tuning_t *tuning,
                           fsel_ensemble_t *ensemble)
{
    fsel_boost_parameters_t *all_chosen = tuning->choices;
    fsel_status_t status = FSEL_OK;
    for (size_t r = 0; status == FSEL_OK && r < tuning->task->outputs; r++) {
        response_trees_t own = {.chosen = &all_chosen[r], .response = r};
        status = build_response(FSEL_TURN(run, r, tuning->task->outputs), tuning->task, &own, ensemble);
        for (size_t kind = 0; kind < FSEL_BOOST_MEMBERS; kind++)
            fsel_pool_release(&own.member_pools[kind]);
        fsel_pool_release(&own.pool);
    }
    return status;
}

static fsel_status_t report(const fsel_run_t *run, const fsel_mtree_tuning_t *tuning, fsel_draft_t *draft)
{
    const fsel_boost_parameters_t *all_chosen = tuning->choices;
    const size_t m = tuning->task->outputs;
    size_t points = 0;
    for (size_t r = 0; r < m; r++)
        points = fsel_max(points, all_chosen[r].points);
    double *scaled = fsel_pool_doubles(&draft->pool, m, 2 + 2 * FSEL_BOOST_MEMBERS + points);
    if (!scaled)
        return fsel_no_memory(run, "the results");
    double *components = scaled + m, *trees = components + m, *shares = trees + FSEL_BOOST_MEMBERS * m,
           *curve = shares + FSEL_BOOST_MEMBERS * m;
    for (size_t r = 0; r < m; r++) {
        const fsel_boost_parameters_t *chosen = &all_chosen[r];
        scaled[r] = chosen->scaled;
        components[r] = (double)chosen->reached;
        for (size_t kind = 0; kind < FSEL_BOOST_MEMBERS; kind++) {
            trees[kind + r * FSEL_BOOST_MEMBERS] = (double)chosen->trees[kind];
            shares[kind + r * FSEL_BOOST_MEMBERS] = chosen->shares[kind];
        }
        for (size_t t = 0; t < points; t++)
            curve[t + r * points] = chosen->curve[fsel_min(t, chosen->points - 1)];
    }
    fsel_draft_result(draft, FSEL_RESULT_SCALED, scaled, m);
    fsel_draft_result(draft, FSEL_RESULT_RESPONSE_COMPONENTS, components, m);
    fsel_draft_result(draft, FSEL_RESULT_MEMBER_TREES, trees, FSEL_BOOST_MEMBERS * m);
    fsel_draft_result(draft, FSEL_RESULT_MEMBER_SHARES, shares, FSEL_BOOST_MEMBERS * m);
    fsel_draft_result(draft, FSEL_RESULT_CV_CURVE, curve, points * m);
    return FSEL_OK;
}

const fsel_mtree_variant_t fsel_mtree_boosted = {.tune = tune, .build = build, .report = report};
