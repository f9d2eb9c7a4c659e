/* The method behind fsel_panel_t. The search and the model of every size are redone in each fold, which gives
 * the held-out error of each size, and that curve chooses the size. */
#include "base/sort.h"
#include "estimator/object.h"
#include "gp/sum.h"
#include "gp/task.h"
#include "kernels/kernels.h"
#include "model/sums.h"
#include "panel/curve.h"
#include "panel/method.h"
#include "task/effective.h"
#include "task/losses.h"
#include "task/prepare.h"

#include <fsel/panel.h>

enum {
    AUTO_BUDGET = 16,
    NOISE_STREAM = 0x9a4e1
};

typedef struct {
    const fsel_panel_path_t *path;
    double *held_out;
} curve_t;

static fsel_status_t hold_out_size(const fsel_run_t *run, void *context, size_t size)
{
    const curve_t *curve = context;
    const fsel_task_t *task = curve->path->problem->task;
    fsel_panel_model_t model;
    return fsel_panel_model_of_size(run, curve->path, size, &model,
                                    curve->held_out + size * task->rows * task->outputs);
}

static fsel_status_t fit_fold(const fsel_run_t *run, void *context, fsel_fold_t *fold)
{
    fsel_panel_fit_t *panel = context;
    if (fold->index == FSEL_ALL_ROWS) {
        fsel_run_t lasting = *run;
        lasting.pool = &panel->pool;
        return fsel_panel_path(&lasting, &panel->problem, fold, &panel->whole);
    }
    fsel_panel_path_t path;
    FSEL_TRY(fsel_panel_path(FSEL_SPAN(run, 0, 0.3), &panel->problem, fold, &path));
    FSEL_TRY(fsel_gp_predict_held_out(run, &path.data, &path.candidates.teacher, panel->of_all_columns));
    return fsel_run_parallel(FSEL_SPAN(run, 0.3, 1), panel->problem.most + 1,
                             1e6 * (double)fold->table.x.rows, hold_out_size,
                             &(curve_t){&path, panel->held_out});
}

/* A sum of twelve uniform draws is close to normal. */
static double draw_noise(fsel_random_t *random)
{
    double sum = -6;
    for (int k = 0; k < 12; k++)
        sum += fsel_random_unit(random);
    return sum;
}

/* The noise goes into the raw readings. What the spectral steps leave of it is measured. */
static fsel_status_t add_noise(const fsel_run_t *run, double sd, fsel_pool_t *pool,
                               fsel_panel_problem_t *problem)
{
    const fsel_task_t *task = problem->task;
    fsel_random_t random = fsel_random_stream(task->seed, NOISE_STREAM);
    double *x = fsel_pool_doubles(pool, task->rows, task->cols);
    fsel_task_t *noisy = fsel_pool_copy(pool, task, 1, sizeof *task);
    fsel_steps_t steps;
    if (!x || !noisy)
        return fsel_no_memory(run, "the noisy readings");
    for (size_t j = 0; j < task->cols; j++) {
        for (size_t i = 0; i < task->rows; i++)
            x[i + j * task->rows] = fsel_column(&task->data.x, j)[i] + sd * draw_noise(&random);
        FSEL_TRY(fsel_run_pace(run, j, 30 * task->rows));
    }
    noisy->data.x = (fsel_matrix_t){x, task->rows, task->cols, task->rows};
    FSEL_TRY(fsel_prepare(run, pool, noisy, &steps));
    problem->noisy = noisy;
    problem->constraints.noise = steps.window ? 0 : sd * sd;
    for (size_t j = 0; steps.window && j < task->cols; j++)
        problem->constraints.noise += fsel_squared_distance(task->rows, fsel_column(&noisy->table.x, j),
                                                            fsel_reals_of(fsel_column(&task->table.x, j))) /
                                      fsel_task_cells(task);
    return FSEL_OK;
}

static fsel_status_t state_problem(const fsel_run_t *run, const fsel_task_t *task, fsel_panel_fit_t *panel)
{
    const fsel_options_t *options = task->options;
    const fsel_columns_t kept = {options->kept_count, options->kept};
    if (kept.count && kept.columns[kept.count - 1] >= task->cols)
        return fsel_fail(run->error, FSEL_ERROR_ARGUMENT,
                         "column %zu is to be kept, but x has only %zu columns", kept.columns[kept.count - 1],
                         task->cols);
    const size_t most =
        fsel_min(fsel_min(fsel_option_count(options, FSEL_MAX_FEATURES, AUTO_BUDGET), FSEL_MOST_PANEL),
                 task->cols - kept.count);

    panel->problem = (fsel_panel_problem_t){
        task, .constraints = {kept, task->spectrum.axis, fsel_option(options, FSEL_MIN_GAP), 0}, .most = most,
        .curved = fsel_option(options, FSEL_CURVED) != 0};
    panel->problem.most_training = panel->problem.curved ? fsel_gp_most_training(task) : 0;
    FSEL_TRY(fsel_effective_rows(run, task, &panel->problem.independent));
    panel->problem.independent /= (double)task->rows;
    FSEL_TRY(fsel_gp_folds(run, task, &panel->folds));
    FSEL_TRY(fsel_scale_responses(run, task, &panel->problem.y, &panel->units));
    panel->held_out = fsel_pool_doubles(run->pool, task->rows, task->outputs * (most + 1));
    panel->of_all_columns = fsel_pool_doubles(run->pool, task->rows, task->outputs);
    return run->pool->failed ? fsel_no_memory(run, "the held-out values") : FSEL_OK;
}

static fsel_status_t write_model(const fsel_run_t *run, const fsel_panel_fit_t *panel, size_t size,
                                 double loss, fsel_draft_t *draft)
{
    const fsel_task_t *task = panel->problem.task;
    const size_t values = task->rows * task->outputs;
    fsel_panel_model_t model;
    FSEL_TRY(fsel_panel_model_of_size(FSEL_SPAN(run, 0, 0.8), &panel->whole, size, &model, NULL));
    double *held_out =
        fsel_pool_copy(&draft->pool, panel->held_out + size * values, values, sizeof *held_out);
    draft->used = model.columns.count;
    draft->features = fsel_pool_copy(&draft->pool, model.columns.columns, draft->used, sizeof(size_t));
    draft->centre = fsel_pool_copy(&draft->pool, model.gp.centre, draft->used, sizeof(double));
    draft->held_out = held_out;
    if (draft->pool.failed)
        return fsel_no_memory(run, "the model");
    const fsel_run_t *rest = FSEL_SPAN(run, 1, 1);
    FSEL_TRY(fsel_panel_evidence(rest, &panel->whole, &model, panel->units, loss, draft));
    fsel_calibrator_t calibrator;
    if (task->classes)
        FSEL_TRY(fsel_calibrator_fit_indicators(rest, task, draft->used ? held_out : NULL, true, &draft->pool,
                                                &calibrator));
    for (size_t r = 0; r < task->outputs; r++)
        fsel_gp_scale_output(&model.gp, r, panel->units[r]);
    if (task->classes)
        FSEL_TRY(fsel_gp_calibrate(rest, &calibrator, &model.gp));
    const fsel_gp_term_t term = {&model.gp, 1, draft->features, NULL};
    FSEL_TRY(fsel_gp_sum_write(rest, &(fsel_gp_sum_t){1, &term, task->cols, task->outputs}, draft));
    return task->classes ? fsel_gp_classify(rest, task, &calibrator, draft) : FSEL_OK;
}

static fsel_status_t fit_panel(const fsel_run_t *run, const fsel_task_t *task, fsel_panel_fit_t *panel,
                               fsel_draft_t *draft)
{
    const double noise = fsel_option(task->options, FSEL_NOISE);
    double losses[FSEL_MOST_PANEL + 1] = {0};
    size_t size;
    FSEL_TRY(state_problem(FSEL_SPAN(run, 0, 0), task, panel));
    if (noise > 0)
        FSEL_TRY(add_noise(FSEL_SPAN(run, 0, 0), noise, &draft->pool, &panel->problem));
    draft->noisy = panel->problem.noisy;
    FSEL_TRY(fsel_each_fold(FSEL_EACH_HOLDS(FSEL_SPAN(run, 0, 0.97), fsel_task_cells(task)), task,
                            &panel->folds, true, 1e4, fit_fold, panel));
    const size_t sizes = panel->whole.candidates.sizes + 1;
    FSEL_TRY(fsel_panel_write_curve(run, panel, sizes, losses, draft));
    FSEL_TRY(fsel_panel_choose_size(FSEL_SPAN(run, 0.97, 0.97), panel, sizes, losses, &size));
    return write_model(FSEL_SPAN(run, 0.97, 1), panel, size, losses[size], draft);
}

static fsel_status_t fit(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    fsel_panel_fit_t panel = {0};
    const fsel_status_t status = fit_panel(run, task, &panel, draft);
    fsel_pool_release(&panel.pool);
    return status;
}

const fsel_method_t fsel_panel_method = {
    .info = {"panel", "The best few features, and the error at each size.", .regression = 1,
             .classification = 1, .weights = 1},
    .folds = FSEL_GP_FOLDS,
    .fit = fit,
};

FSEL_DEFINE_HANDLE(panel)

fsel_status_t fsel_panel_keep(fsel_panel_t *panel, const size_t *columns, size_t count, fsel_error_t *error)
{
    fsel_estimator_t *estimator = fsel_panel_estimator(panel);
    size_t sorted[FSEL_MOST_KEPT];
    if (!estimator || (count && !columns))
        return fsel_fail(error, FSEL_ERROR_ARGUMENT,
                         estimator ? "the columns are NULL" : "the handle is NULL");
    if (count > FSEL_MOST_KEPT)
        return fsel_fail(error, FSEL_ERROR_LIMIT, "a panel can keep %d columns, not %zu", FSEL_MOST_KEPT,
                         count);
    for (size_t k = 0; k < count; k++)
        sorted[k] = columns[k];
    fsel_sort_indices(sorted, count);
    for (size_t k = 1; k < count; k++)
        if (sorted[k] == sorted[k - 1])
            return fsel_fail(error, FSEL_ERROR_ARGUMENT, "column %zu is listed twice", sorted[k]);
    estimator->options.kept = memcpy(estimator->kept, sorted, count * sizeof *sorted);
    estimator->options.kept_count = count;
    return FSEL_OK;
}
