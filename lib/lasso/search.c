/* The first pass records each step's error and size, and keeps the folds' models for as long as they take
 * little room. A second finishes the chosen step's models, and traces the paths again where it must. */
#include "lasso/search.h"

#include "kernels/kernels.h"
#include "uncertainty/noise.h"

#include <string.h>

/* The share of the usual path's least error that the unweighted path must get below. */
#define CLEARLY_LESS 0.8
/* A path has passed its best where a large model has this many times the least error. */
#define OVERFITTED 1.25
enum {
    BATCH_FOLDS = 18,
    /* Below these, a whole path is cheap, or one fold is too small to judge it. */
    EARLY_STOP_ORDER = 256,
    EARLY_STOP_ROWS = 25,
    KEPT_SLOPES = 1 << 18 /* over all the folds, or a sixteenth of X's values if that is more */
};

typedef struct {
    fsel_lasso_search_t *search;
    fsel_lasso_path_t *path;
    fsel_lasso_fold_t fold;
    double *errors, *earlier, *of_mean;
    bool stop;
} recorder_t;

static fsel_status_t keep_for_second_pass(const fsel_run_t *run, const recorder_t *r, size_t step,
                                          const fsel_sparse_t *model)
{
    fsel_lasso_path_t *path = r->path;
    const double room = fmax(KEPT_SLOPES, fsel_task_cells(&r->search->task) / 16);
    path->kept_slopes += model->count;
    if (!r->fold.held || (double)path->kept_slopes * (double)r->search->folds > room)
        return FSEL_OK;
    path->models[step] = (fsel_sparse_t){
        model->count, fsel_pool_copy(&path->pool, model->columns, model->count, sizeof(size_t)),
        fsel_pool_copy(&path->pool, model->slopes, model->count, sizeof(double))};
    path->kept = step + 1;
    return path->pool.failed ? fsel_no_memory(run, "a fold's models") : FSEL_OK;
}

static bool has_passed_the_best(const recorder_t *r, size_t step)
{
    double least = r->path->press[0];
    for (size_t earlier = 1; earlier < step; earlier++)
        least = fmin(least, r->path->press[earlier]);
    return 5 * r->path->sizes[step] >= (double)fsel_min(r->search->task.rows, r->fold.cols) &&
           r->path->press[step] > OVERFITTED * fsel_lasso_floored(r->search, least);
}

static void score(const recorder_t *r, size_t step, const fsel_sparse_t *model)
{
    const size_t held = r->fold.held;
    fsel_lasso_errors(&r->fold, model, r->errors);
    r->path->press[step] = fsel_dot(held, r->errors, r->errors);
    if (!step)
        memcpy(r->of_mean, r->errors, held * sizeof *r->errors);
    r->path->products[step] = fsel_dot(held, r->errors, r->of_mean);
    fsel_axpy(held, -1, r->errors, r->earlier);
    r->path->moves[step] = fsel_dot(held, r->earlier, r->earlier);
    memcpy(r->earlier, r->errors, held * sizeof *r->errors);
    r->path->sizes[step] = (double)model->count;
}

static fsel_status_t record(const fsel_run_t *run, void *context, size_t step, const fsel_sparse_t *model)
{
    recorder_t *r = context;
    score(r, step, model);
    r->stop = r->search->may_end_early && has_passed_the_best(r, step);
    if (r->stop)
        r->search->steps = step + 1;
    return keep_for_second_pass(run, r, step, model);
}

static fsel_status_t record_chosen(const fsel_run_t *run, void *context, size_t step,
                                   const fsel_sparse_t *model)
{
    const recorder_t *r = context;
    const fsel_lasso_search_t *search = r->search;
    const fsel_centred_t *centred = &r->fold.system.centred;
    size_t count = model->count;
    size_t *columns = fsel_pool_copy(&r->path->pool, model->columns, count, sizeof *columns);
    double *slopes = fsel_pool_copy(&r->path->pool, model->slopes, count, sizeof *slopes);
    if (r->path->pool.failed)
        return fsel_no_memory(run, "the model");
    step = r->path->chosen; /* a given penalty has steps that lead up to it */
    if (search->variant->finish)
        FSEL_TRY(search->variant->finish(run, search, &r->fold, step, &count, columns, slopes));
    r->path->model = (fsel_sparse_t){count, columns, slopes};
    score(r, step, &r->path->model);
    for (size_t i = 0; i < r->fold.held; i++) {
        const size_t place = r->fold.first + i, row = centred->source_row[place];
        search->held_out[row] = search->task.table.y.values[row] - r->errors[i] / centred->sqrt_weight[place];
    }
    return FSEL_OK;
}

/* A few columns' products are quicker to form from the rows than all the columns' are by subtraction. */
static bool finishing_needs_gram(const recorder_t *r, const fsel_sparse_t *model)
{
    return r->search->variant->finish && (r->fold.system.fold_grams || 4 * model->count > r->fold.cols);
}

static fsel_status_t record_path(const fsel_run_t *run, recorder_t *r, const fsel_fold_t *fold)
{
    const fsel_lasso_search_t *search = r->search;
    fsel_lasso_path_t *path = r->path;
    FSEL_TRY(fsel_lasso_fold_make(FSEL_SPAN(run, 0, 0.05), &search->tuning.system, fold, &r->fold));
    r->errors = fsel_pool_doubles(run->pool, r->fold.held, 1);
    r->earlier = fsel_pool_zeros(run->pool, r->fold.held, sizeof *r->earlier);
    r->of_mean = fsel_pool_zeros(run->pool, r->fold.held, sizeof *r->of_mean);
    if (run->pool->failed)
        return fsel_no_memory(run, "a fold's errors");
    const fsel_run_t *tracing = FSEL_SPAN(run, 0.05, 1);
    const fsel_sparse_t *kept =
        search->is_final && path->chosen < path->kept ? &path->models[path->chosen] : NULL;
    if (!kept || finishing_needs_gram(r, kept))
        FSEL_TRY(fsel_lasso_fold_gram(FSEL_SPAN(run, 0.05, 0.05), &r->fold));
    if (kept)
        return record_chosen(tracing, r, path->chosen, kept);
    fsel_pool_release(&path->pool); /* the models of another path, or of steps before the chosen one */
    path->kept = path->kept_slopes = 0;
    const fsel_visitor_t all = {0, search->steps, record, r, &r->stop};
    const fsel_visitor_t chosen = {path->chosen, path->chosen + 1, record_chosen, r, NULL};
    return search->variant->trace(tracing, search, &r->fold, path, search->is_final ? &chosen : &all);
}

static fsel_status_t trace_fold(const fsel_run_t *run, void *context, fsel_fold_t *fold)
{
    fsel_lasso_search_t *search = context;
    if (search->is_scouted && !search->is_final && fold->index == 0)
        return FSEL_OK;
    recorder_t r = {.search = search,
                    .path = &search->paths[fold->index == FSEL_ALL_ROWS ? 0 : fold->index + 1]};
    const fsel_status_t status = record_path(run, &r, fold);
    fsel_pls_system_release(&r.fold.system);
    return status;
}

/* A step's cost grows with the cube of its features, so on a large table nearly all the time would go to the
 * overfitted end of the path. The first fold goes ahead, alone, to find where that begins. */
static fsel_status_t stop_early(const fsel_run_t *run, void *context)
{
    fsel_lasso_search_t *search = context;
    const fsel_centred_t *centred = &search->tuning.system.centred;
    if (!search->may_end_early || fsel_min(centred->rows, centred->cols) < EARLY_STOP_ORDER ||
        fsel_fold_size(&search->task.folds, 0) < EARLY_STOP_ROWS)
        return FSEL_OK;
    fsel_fold_t fold;
    FSEL_TRY(fsel_fold_open(run, &search->task, &search->task.folds, 0, run->pool, &fold));
    FSEL_TRY(trace_fold(run, search, &fold));
    search->is_scouted = true;
    return FSEL_OK;
}

/* The doubles that one fold holds. A tall table's count as at most X, so that two folds can always run. */
static double fold_memory(const fsel_lasso_search_t *search, double copies_of_x)
{
    const double n = (double)search->task.rows, p = (double)search->task.cols, order = fmin(n, p);
    const double copies = copies_of_x + search->task.table.prepared_on_all_rows;
    const double own = copies * n * p + (12 + (double)search->tuning.components) * p + 5 * order * order;
    return n < p ? own : fmin(own, search->task.table.prepared_on_all_rows ? 0 : n * p);
}

/* With many folds, which the published variant draws for itself, each thread tunes PLS on a batch of them. */
static double tuning_copies(const fsel_lasso_search_t *search)
{
    const bool has_batches = search->variant->copies_x || search->task.folds.count > BATCH_FOLDS;
    return has_batches ? fmin(1, 3.0 * BATCH_FOLDS / (double)search->task.rows) : 0;
}

static fsel_status_t trace_all(const fsel_run_t *run, fsel_lasso_search_t *search, size_t folds)
{
    FSEL_TRY(fsel_each_fold(FSEL_EACH_HOLDS(run, fold_memory(search, search->variant->copies_x)),
                            &search->task, folds ? &search->task.folds : &(fsel_folds_t){0}, true, 1000,
                            trace_fold, search));
    for (size_t step = 0; step < search->steps; step++) {
        double press = 0, moves = 0;
        for (size_t f = 1; f <= search->folds; f++) {
            press += search->paths[f].press[step];
            moves += search->paths[f].moves[step];
        }
        search->press[step] = fmin(DBL_MAX, press); /* which also stands for NaN */
        search->moves[step] = fmin(DBL_MAX, moves);
    }
    return FSEL_OK;
}

static fsel_status_t trace_better_path(const fsel_run_t *run, fsel_lasso_search_t *search)
{
    if (!search->has_unweighted)
        return trace_all(run, search, search->folds);
    search->is_unweighted = true;
    FSEL_TRY(trace_all(FSEL_SPAN(run, 0, 0.4), search, search->folds));
    const double of_unweighted = fsel_lasso_floored(search, search->press[fsel_lasso_best_step(search)]);
    search->is_unweighted = false;
    FSEL_TRY(trace_all(FSEL_SPAN(run, 0.4, 0.8), search, search->folds));
    search->is_unweighted = of_unweighted < CLEARLY_LESS * search->press[fsel_lasso_best_step(search)];
    return search->is_unweighted ? trace_all(FSEL_SPAN(run, 0.8, 1), search, search->folds) : FSEL_OK;
}

/* Of PLS on every column, in the units of the path. */
static double shrunk_pls_press(const fsel_lasso_search_t *search, const fsel_pls_tuning_t *tuning)
{
    const fsel_centred_t *centred = &tuning->system.centred;
    return centred->squares[centred->cols] *
           fsel_pls_shrunk_loss(&search->task, centred, &tuning->curves, SIZE_MAX);
}

static fsel_status_t try_pls(const fsel_run_t *run, const fsel_lasso_search_t *search, double *press)
{
    fsel_pls_settings_t settings;
    fsel_pls_tuning_t tuning;
    FSEL_TRY(fsel_pls_settings(&search->task, FSEL_PLS_USUAL_MOST, &settings, run->error));
    const fsel_status_t status = fsel_pls_tune(run, &search->task, search->columns, &settings, &tuning);
    if (status == FSEL_OK)
        *press = shrunk_pls_press(search, &tuning);
    fsel_pls_tuning_release(&tuning);
    return status;
}

/* Each of the `responses` that are searched has its own luck. The plain lasso has no PLS of its own, and
 * tunes one only if its path would fail beside a PLS that explains nothing. */
static fsel_status_t test_path(const fsel_run_t *run, const fsel_lasso_search_t *search, size_t responses,
                               bool *is_noise)
{
    const bool has_pls = search->tuning.curves.press != NULL;
    double losses[FSEL_MOST_STEPS];
    *is_noise = fsel_lasso_best_step(search) == 0;
    if (*is_noise)
        return FSEL_OK;
    for (size_t step = 1; step < search->steps; step++) {
        double product = 0;
        for (size_t f = 1; f <= search->folds; f++)
            product += search->paths[f].products[step];
        losses[step] = fsel_shrunk_loss(search->press[0], search->press[step], product);
    }
    fsel_noise_test_t test = {search->press[0], losses + 1, search->steps - 1,
                              has_pls ? shrunk_pls_press(search, &search->tuning) : search->press[0],
                              fsel_allowance_for(responses)};
    FSEL_TRY(fsel_is_noise(run, &search->task, &test, is_noise));
    if (has_pls || !*is_noise)
        return FSEL_OK;
    FSEL_TRY(try_pls(run, search, &test.all_features));
    return fsel_is_noise(run, &search->task, &test, is_noise);
}

fsel_status_t fsel_lasso_search(const fsel_run_t *run, const fsel_lasso_variant_t *variant,
                                const fsel_task_t *task, size_t response, fsel_columns_t columns,
                                fsel_lasso_search_t *search)
{
    const fsel_run_t *sharing = FSEL_SPAN(run, 0.1, 0.15);
    *search = (fsel_lasso_search_t){.variant = variant,
                                    .task = fsel_task_of_response(task, response),
                                    .columns = columns,
                                    .pls_press = NAN};
    FSEL_TRY(variant->prepare(
        FSEL_EACH_HOLDS(FSEL_SPAN(run, 0, 0.1), fold_memory(search, tuning_copies(search))), search));
    FSEL_TRY(fsel_lasso_share(sharing, &search->tuning.system));
    search->folds = !task->predictions_only || (variant->tunes && search->steps > 1) ? task->folds.count : 0;
    search->paths = fsel_pool_zeros(run->pool, search->folds + 1, sizeof *search->paths);
    search->held_out = fsel_pool_doubles(run->pool, task->rows, 1);
    if (run->pool->failed)
        return fsel_no_memory(run, "the path");
    search->planned_steps = search->steps;
    FSEL_TRY(fsel_run_scoped(sharing, stop_early, search));
    search->may_end_early = false;
    if (search->steps > 1)
        FSEL_TRY(trace_better_path(FSEL_SPAN(run, 0.15, 0.8), search));
    const size_t folds = task->predictions_only ? 0 : search->folds;
    bool is_noise = false;
    if (search->tests_noise)
        FSEL_TRY(test_path(FSEL_SPAN(run, 0.8, 0.8), search, task->outputs, &is_noise));
    for (size_t i = 0; search->steps > 1 && !is_noise && i <= folds; i++)
        search->paths[i].chosen =
            variant->choose ? variant->choose(search, &search->paths[i]) : fsel_lasso_best_step(search);
    search->is_final = true;
    return trace_all(FSEL_SPAN(run, 0.8, 1), search, folds);
}

void fsel_lasso_search_release(fsel_lasso_search_t *search)
{
    for (size_t i = 0; search->paths && i <= search->folds; i++)
        fsel_pool_release(&search->paths[i].pool);
    fsel_pls_tuning_release(&search->tuning);
}

fsel_status_t fsel_lasso_centre(const fsel_run_t *run, fsel_lasso_search_t *search)
{
    const fsel_task_t *task = &search->task;
    fsel_fold_t all = fsel_all_rows(task, search->columns);
    all.folds = task->folds.count ? &task->folds : NULL;
    search->tuning.scaled = fsel_option(task->options, FSEL_SCALE) != FSEL_SCALE_NONE;
    return fsel_pls_system_make(run, &all, FSEL_CENTRED, &search->tuning.system);
}

double fsel_lasso_floored(const fsel_lasso_search_t *search, double press)
{
    const fsel_centred_t *centred = &search->tuning.system.centred;
    return fmax(press, fmax(DBL_MIN, FSEL_EXACT_FIT * centred->squares[centred->cols]));
}

size_t fsel_lasso_best_step(const fsel_lasso_search_t *search)
{
    size_t best = 0;
    for (size_t step = 1; step < search->steps; step++)
        if ((1 + FSEL_TIE) * fsel_lasso_floored(search, search->press[step]) < search->press[best])
            best = step;
    return best;
}
