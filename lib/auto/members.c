/* The members of a blend, and their held-out values. Those of a view as it stands come in closed form from
 * the fit to all rows. Reweighting, a stepwise choice and a tuned kernel learn from y, so those members are
 * fitted again in each fold. */
#include "auto/blend.h"
#include "estimator/fit.h"
#include "gp/curved.h"
#include "gp/linear.h"
#include "gp/relevance.h"
#include "gp/tuned.h"
#include "mtree/method.h"
#include "panel/stepwise.h"
#include "task/losses.h"

enum {
    /* The principal directions in which a member may curve. */
    DIMENSIONS = 16,
    CLASS_DIMENSIONS = 32
};

/* The members that share a view, a reweighting and a fold. */
typedef struct {
    const fsel_blend_t *blend;
    size_t view;
    bool reweighted;
    fsel_gp_data_t data;
    fsel_gp_geometry_t geometry;
    fsel_pool_t *pool; /* for the fitted processes */
} family_t;

typedef struct {
    family_t *family;
    size_t member;
    const fsel_target_t *target;
} fitting_t;

static bool is_in_family(const fsel_member_kind_t *kind, size_t view, bool reweighted)
{
    return (kind->form == FSEL_MEMBER_LINEAR || kind->form == FSEL_MEMBER_CURVED) && kind->view == view &&
           kind->reweighted == reweighted;
}

/* With replicates, a refitted member has no folds by which to raise its noise. It takes that of the member
 * like it in the view as it stands. */
static double least_noise(const family_t *family, const fsel_target_t *target, const fsel_member_kind_t *kind)
{
    const fsel_blend_t *blend = family->blend;
    for (size_t m = 0; family->reweighted && family->data.replicated && m < blend->members; m++) {
        const fsel_member_kind_t *other = &blend->kinds[m];
        if (is_in_family(other, family->view, false) && other->length == kind->length &&
            other->shape == kind->shape)
            return target->fitted[m].raised ? target->fitted[m].noise : 0;
    }
    return 0;
}

/* Keeps a member of all rows, or predicts the fold that it left out. */
static fsel_status_t deliver(const fsel_run_t *run, const fitting_t *fitting, size_t member,
                             const fsel_gp_data_t *data, const fsel_gp_t *gp)
{
    if (data->centred.fitted < data->centred.rows)
        return fsel_gp_predict_held_out(
            run, data, gp, fsel_member_held_out(fitting->family->blend, fitting->target, member));
    fitting->target->fitted[member] = *gp;
    return FSEL_OK;
}

static fsel_status_t fit_member(const fsel_run_t *run, void *context)
{
    const fitting_t *fitting = context;
    family_t *family = fitting->family;
    const fsel_gp_data_t *data = &family->data;
    const fsel_target_t *target = fitting->target;
    const fsel_member_kind_t *kind = &family->blend->kinds[fitting->member];
    const size_t rows = data->centred.fitted;
    double *held_out = fsel_member_held_out(family->blend, target, fitting->member);
    fsel_gp_t gp;
    fsel_gp_solve_t solve = {data, target->outputs, least_noise(family, target, kind), .expects_signal = true,
                             .held_out = fsel_pool_doubles(run->pool, rows, target->outputs.count)};
    if (!solve.held_out)
        return fsel_no_memory(run, "the held-out values");
    FSEL_TRY(kind->form == FSEL_MEMBER_LINEAR
                 ? fsel_gp_linear(run, &solve, family->pool, &gp)
                 : fsel_gp_curved(run, &solve, &family->geometry, fsel_gp_kernel(kind->shape, kind->length),
                                  family->pool, &gp));
    if (data->folds)
        fsel_gp_store(data, target->outputs, 0, rows, solve.held_out, held_out);
    return deliver(run, fitting, fitting->member, data, &gp);
}

static fsel_status_t fit_family(const fsel_run_t *run, family_t *family, const fsel_target_t *targets,
                                size_t count)
{
    const fsel_blend_t *blend = family->blend;
    FSEL_TRY(fsel_gp_data_multiply(FSEL_SPAN(run, 0, 0.2), &family->data));
    for (size_t m = 0; m < blend->members; m++) {
        if (!is_in_family(&blend->kinds[m], family->view, family->reweighted))
            continue;
        if (fsel_member_curves(&blend->kinds[m]) && !family->geometry.space)
            FSEL_TRY(fsel_gp_geometry(FSEL_SPAN(run, 0.2, 0.3), &family->data,
                                      blend->task->classes ? CLASS_DIMENSIONS : DIMENSIONS, family->pool,
                                      &family->geometry));
        for (size_t t = 0; t < count; t++)
            FSEL_TRY(
                fsel_run_scoped(FSEL_SPAN(run, 0.3, 0.3), fit_member, &(fitting_t){family, m, &targets[t]}));
    }
    return FSEL_OK;
}

/* The views do not learn from y, so a fold may use them as they were made from all rows. */
static fsel_status_t open_family(const fsel_run_t *run, family_t *family, fsel_table_t table,
                                 const fsel_folds_t *folds, size_t fold)
{
    const fsel_views_t *views = &family->blend->views;
    const fsel_auto_view_t *view = &views->list[family->view];
    table.x = view->x;
    return fsel_gp_data_open(run,
                             &(fsel_fold_t){table,
                                            folds,
                                            fold,
                                            {table.x.cols, fsel_views_columns(views)},
                                            .strata = &family->blend->task->strata},
                             view->scaled ? 0 : views->spectrum->count, &family->data);
}

static fsel_status_t fit_view(const fsel_run_t *run, void *context, size_t view)
{
    const fsel_blend_t *blend = context;
    family_t family = {blend, view, false, .pool = &blend->pools[view]};
    FSEL_TRY(open_family(FSEL_SPAN(run, 0, 0), &family, blend->table, &blend->folds, FSEL_ALL_ROWS));
    return fit_family(run, &family, blend->targets, blend->target_count);
}

static fsel_status_t learn_relevance(const fsel_run_t *run, void *context)
{
    const fitting_t *fitting = context;
    family_t *family = fitting->family;
    double *variances = fsel_pool_doubles(run->pool, family->data.centred.cols, 1);
    fsel_gp_solve_t solve = {&family->data, fitting->target->outputs, .expects_signal = true,
                             .least_noise = least_noise(family, fitting->target, &(fsel_member_kind_t){0})};
    if (!variances)
        return fsel_no_memory(run, "the columns' relevance");
    FSEL_TRY(fsel_gp_relevance(run, &solve, family->blend->views.spectrum, variances));
    fsel_gp_data_reweight(&family->data, variances);
    return FSEL_OK;
}

static double independent_share(const fsel_blend_t *blend)
{
    return blend->independent_rows / (double)blend->task->rows;
}

static fsel_status_t fit_tuned(const fsel_run_t *run, const fitting_t *fitting, size_t member,
                               fsel_columns_t columns)
{
    const family_t *family = fitting->family;
    fsel_fold_t fold = family->data.centred.fold;
    fold.columns = columns;
    fold.most_training = family->blend->most_training;
    fsel_gp_data_t data;
    fsel_gp_solve_t solve = {&data, fitting->target->outputs, .least_noise = 0};
    fsel_gp_t linear, gp;
    FSEL_TRY(fsel_gp_data_open(run, &fold, 0, &data));
    FSEL_TRY(fsel_gp_data_multiply(run, &data));
    FSEL_TRY(fsel_gp_linear(run, &solve, family->pool, &linear));
    if (data.centred.cols)
        FSEL_TRY(fsel_gp_tuned(run, &solve, &linear, independent_share(family->blend), family->pool, &gp));
    return deliver(run, fitting, member, &data, data.centred.cols ? &gp : &linear);
}

/* Those in which a process has a slope. The list is NULL if there is no memory. */
static fsel_columns_t columns_of(const family_t *family, const fsel_gp_t *gp)
{
    size_t *columns = fsel_pool_take(family->pool, FSEL_MOST_STEPWISE, sizeof *columns), count = 0;
    for (size_t j = 0; columns && j < gp->cols; j++) {
        bool used = false;
        for (size_t r = 0; r < gp->outputs.count; r++)
            used |= gp->slopes[j + r * gp->cols] != 0;
        if (used)
            columns[count++] = fsel_centred_feature(&family->data.centred, j);
    }
    return (fsel_columns_t){count, columns};
}

/* The members that learn from y in ways of their own, on the first view as it stands. */
static fsel_status_t fit_stepwise_and_tuned(const fsel_run_t *run, void *context)
{
    const fitting_t *fitting = context;
    const family_t *family = fitting->family;
    const fsel_blend_t *blend = family->blend;
    fsel_gp_t stepwise;
    FSEL_TRY(fsel_stepwise(run, &family->data, fitting->target->outputs, independent_share(blend),
                           family->pool, &stepwise));
    const fsel_columns_t chosen = columns_of(family, &stepwise);
    if (!chosen.columns)
        return fsel_no_memory(run, "the chosen columns");
    for (size_t m = 0; m < blend->members; m++) {
        const fsel_member_form_t form = blend->kinds[m].form;
        if (form == FSEL_MEMBER_STEPWISE)
            FSEL_TRY(deliver(run, fitting, m, &family->data, &stepwise));
        if (form == FSEL_MEMBER_TUNED_STEPWISE || form == FSEL_MEMBER_TUNED)
            FSEL_TRY(fit_tuned(run, fitting, m,
                               form == FSEL_MEMBER_TUNED ? family->data.centred.fold.columns : chosen));
    }
    return FSEL_OK;
}

/* One for each fold and then all rows, of each view, of each target. */
static fsel_status_t fit_learning_members(const fsel_run_t *run, void *context, size_t index)
{
    const fsel_blend_t *blend = context;
    const size_t fold = index % (blend->folds.count + 1), pair = index / (blend->folds.count + 1),
                 view = pair % blend->views.count;
    const fsel_target_t *target = &blend->targets[pair / blend->views.count];
    const bool all_rows = fold == blend->folds.count;
    family_t family = {blend, view, true,
                       .pool = all_rows ? &blend->pools[blend->views.count + pair] : run->pool};
    if (!blend->views.list[view].reweighted)
        return FSEL_OK;
    FSEL_TRY(open_family(FSEL_SPAN(run, 0, 0), &family, blend->table, all_rows ? NULL : &blend->folds, fold));
    if (view == 0)
        FSEL_TRY(
            fsel_run_scoped(FSEL_SPAN(run, 0, 0), fit_stepwise_and_tuned, &(fitting_t){&family, 0, target}));
    FSEL_TRY(fsel_run_scoped(FSEL_SPAN(run, 0, 0.7), learn_relevance, &(fitting_t){&family, 0, target}));
    return fit_family(FSEL_SPAN(run, 0.7, 1), &family, target, 1);
}

static void hold_out_mean(const fsel_blend_t *blend, size_t output, double *held_out)
{
    const fsel_folds_t *folds = &blend->folds;
    const double *y = fsel_column(&blend->table.y, output), total = fsel_total_weight(blend->task);
    for (size_t fold = 0; fold < folds->count; fold++) {
        const double mean = fsel_mean_without_fold(blend->task, folds, fold, y, blend->means[output], total);
        for (size_t k = 0; k < fsel_fold_size(folds, fold); k++)
            held_out[fsel_fold_rows(folds, fold)[k]] = mean;
    }
}

static fsel_status_t fit_trees(const fsel_run_t *run, fsel_blend_t *blend)
{
    const fsel_task_t *task = blend->task;
    fsel_estimator_t *trees = fsel_pool_take(&blend->trees.pool, 1, sizeof *trees);
    if (!trees)
        return fsel_no_memory(run, "the model trees");
    *trees = (fsel_estimator_t){.method = &fsel_mtree_method, .options = *task->options};
    FSEL_TRY(fsel_fit_member(run, trees, task, &blend->trees_task, &blend->trees));
    for (size_t r = 0; r < blend->target_count; r++) {
        const fsel_target_t *target = &blend->targets[r];
        for (size_t i = 0; i < task->rows; i++)
            fsel_member_held_out(blend, target, blend->members - 1)[i] =
                blend->trees.held_out[i + r * task->rows] / target->unit;
    }
    return FSEL_OK;
}

fsel_status_t fsel_blend_fit_members(const fsel_run_t *run, fsel_blend_t *blend)
{
    const fsel_task_t *task = blend->task;
    const size_t views = blend->views.count, pairs = views * blend->target_count;
    fsel_blend_list_kinds(blend);
    for (fsel_target_t *target = blend->targets; target < blend->targets + blend->target_count; target++) {
        target->held_out = fsel_pool_doubles(run->pool, task->rows, target->outputs.count * blend->members);
        target->fitted = fsel_pool_zeros(run->pool, blend->members, sizeof *target->fitted);
        for (size_t r = 0; target->held_out && r < target->outputs.count; r++)
            hold_out_mean(blend, target->outputs.first + r, target->held_out + r * task->rows);
    }
    blend->pools = fsel_pool_zeros(run->pool, views + pairs, sizeof *blend->pools);
    if (run->pool->failed)
        return fsel_no_memory(run, "the members");
    blend->pool_count = views + pairs;
    const double order = (double)fsel_min(task->rows, 1000),
                 operations = 100 * order * (fsel_task_cells(task) + order * order);
    const double fitted = blend->kinds[blend->members - 1].form == FSEL_MEMBER_TREES ? 0.6 : 1;
    const fsel_run_t *each = FSEL_EACH_HOLDS(
        run, fsel_task_cells(task) + fsel_gp_curved_memory(task->rows, task->cols, blend->folds.count));
    FSEL_TRY(fsel_run_parallel(FSEL_SPAN(each, 0, 0.2 * fitted), views, operations, fit_view, blend));
    FSEL_TRY(fsel_run_parallel(FSEL_SPAN(each, 0.2 * fitted, fitted), pairs * (blend->folds.count + 1),
                               operations, fit_learning_members, blend));
    return fitted < 1 ? fit_trees(FSEL_SPAN(run, fitted, 1), blend) : FSEL_OK;
}
