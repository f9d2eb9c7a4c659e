#include "estimator/refit.h"

#include "model/predictors.h"
#include "task/losses.h"
#include "task/rows.h"

#include <math.h>
#include <stdlib.h>

/* In doubles, for threads that refit a table at the request of a caller. Any table may have two. */
#define SPARE_MEMORY(cells) fmax(0x1p25, 3 * (cells))
/* Even on a tiny table, a refit can outlast the start of a thread many times over. */
#define REFIT_OPERATIONS 1e9

/* Predicted between two checks for a cancel. */
enum {
    BATCH_ROWS = 64
};

typedef struct {
    fsel_refit_job_t *job;
    void *context;
    double *copies[FSEL_MOST_THREADS];
} refits_t;

static fsel_status_t run_refit(const fsel_run_t *run, void *context, size_t index)
{
    const refits_t *refits = context;
    return refits->job(run, refits->context, index, refits->copies[run->worker]);
}

fsel_status_t fsel_run_refits(const fsel_run_t *run, const fsel_task_t *task, size_t count,
                              fsel_refit_job_t *job, void *context)
{
    fsel_run_t limited = *FSEL_EACH_HOLDS(run, 2 * fsel_task_cells(task)); /* the copy, and the fit's own */
    limited.spare_memory = fmin(run->spare_memory, SPARE_MEMORY(fsel_task_cells(task)));
    refits_t refits = {.job = job, .context = context};
    fsel_pool_t pool = {0};
    for (size_t worker = 0; worker < fsel_run_workers(&limited, count); worker++)
        refits.copies[worker] = fsel_pool_doubles(&pool, task->rows, task->cols);
    const fsel_status_t status =
        pool.failed ? fsel_no_memory(run, "a copy of the rows")
                    : fsel_run_parallel(&limited, count, REFIT_OPERATIONS, run_refit, &refits);
    fsel_pool_release(&pool);
    return status;
}

fsel_status_t fsel_refit_without(const fsel_run_t *run, const fsel_refit_t *refit, const fsel_folds_t *folds,
                                 size_t fold, double *copy, fsel_model_t **model)
{
    const fsel_task_t *whole = refit->task;
    const fsel_options_t *options = &refit->estimator->options;
    size_t *rows = fsel_pool_take(run->pool, whole->rows, sizeof *rows);
    if (!rows)
        return fsel_no_memory(run, "a copy of the rows");
    const size_t count = fsel_fold_split(folds, fold, rows);
    if (count < 2)
        return fsel_fail(run->error, FSEL_ERROR_DATA,
                         "holding out %zu of the %zu rows leaves one, and a fit needs at least 2",
                         whole->rows - count, whole->rows);
    fsel_data_t all_but_x = whole->data, data;
    fsel_task_t task;
    all_but_x.x.cols = 0;
    FSEL_TRY(fsel_data_rows(run, &all_but_x, rows, count, run->pool, &data));
    FSEL_TRY(fsel_matrix_split(run, &whole->data.x, rows, count, run->pool, copy));
    data.x = (fsel_matrix_t){copy, count, whole->cols, count};
    FSEL_TRY(fsel_task_of_rows(run, whole, options, &data, rows, &task));
    if (task.strata.groups < 2 && fsel_option(options, FSEL_FOLDS) != FSEL_NO_FOLDS)
        return fsel_fail(run->error, FSEL_ERROR_DATA,
                         "holding out %zu of the %zu groups leaves one, and the inner folds need at least 2",
                         whole->strata.groups - 1, whole->strata.groups);
    return refit->fit(run, refit->estimator, &task, model);
}

/* Some held-out rows, with room for what a model says of them. */
typedef struct {
    const fsel_spectrum_t *spectrum;
    const size_t *rows;
    fsel_matrix_t x;
    double *values;
    size_t capacity;
    size_t unpredicted; /* the first row that got no value and is no flat scan, or SIZE_MAX */
} batch_t;

static void store_column(batch_t *batch, size_t column, double *to)
{
    for (size_t i = 0; i < batch->x.rows; i++) {
        const double value = batch->values[i + column * batch->x.rows];
        if (!isnan(value))
            to[batch->rows[i]] = value;
        else if (!fsel_is_flat(batch->spectrum, &batch->x, i))
            batch->unpredicted = fsel_min(batch->unpredicted, batch->rows[i]);
    }
}

/* The model's message about a row counts in the batch, so that failure is left to the row's NaN. */
static fsel_status_t unless_about_a_row(fsel_status_t status, const fsel_error_t *cause, fsel_error_t *error)
{
    if (status == FSEL_OK || status == FSEL_ERROR_DATA)
        return FSEL_OK;
    return fsel_fail(error, status, "%s", cause->message);
}

static fsel_status_t predict_values(const fsel_model_t *model, const fsel_held_out_t *out, batch_t *batch,
                                    fsel_error_t *error)
{
    fsel_error_t cause;
    FSEL_TRY(unless_about_a_row(fsel_model_predict(model, &batch->x, batch->values, batch->capacity, &cause),
                                &cause, error));
    for (size_t r = 0; r < fsel_model_count(model, FSEL_COUNT_RESPONSES); r++)
        store_column(batch, r, out->predicted + r * out->folds.rows);
    return FSEL_OK;
}

/* The model knows only the classes of its training rows. Both lists are ascending. */
static fsel_status_t predict_probabilities(const fsel_task_t *task, const fsel_model_t *model,
                                           const fsel_held_out_t *out, batch_t *batch, fsel_error_t *error)
{
    fsel_error_t cause;
    FSEL_TRY(unless_about_a_row(
        fsel_model_apply(model, FSEL_OUTPUT_PROBABILITIES, &batch->x, batch->values, batch->capacity, &cause),
        &cause, error));
    double labels[FSEL_LIMIT_CLASSES];
    const size_t known = fsel_model_get(model, FSEL_RESULT_CLASSES, labels, FSEL_LENGTH(labels));
    for (size_t c = 0, column = 0; c < task->classes && column < known; c++)
        if (task->class_labels[c] == labels[column])
            store_column(batch, column++, out->probabilities + c * out->folds.rows);
    return FSEL_OK;
}

/* A row that cannot be read gets readings of NaN. */
static fsel_status_t take_readings(const fsel_run_t *run, const fsel_model_t *model,
                                   const fsel_held_out_t *out, size_t fold, const fsel_matrix_t *x)
{
    const size_t responses = fsel_model_count(model, FSEL_COUNT_RESPONSES),
                 size = fsel_model_scratch_size(model);
    double *sample = fsel_pool_doubles(run->pool, x->cols, 1);
    fsel_reading_t *readings = fsel_pool_take(run->pool, responses, sizeof *readings);
    void *scratch = fsel_pool_take(run->pool, size, 1);
    if (!sample || !readings || !scratch)
        return fsel_no_memory(run, "the held-out readings");
    for (size_t i = 0; i < x->rows; i++) {
        fsel_error_t cause;
        for (size_t j = 0; j < x->cols; j++)
            sample[j] = fsel_column(x, j)[i];
        FSEL_TRY(unless_about_a_row(
            fsel_model_read(model, sample, x->cols, readings, responses, scratch, size, &cause), &cause,
            run->error));
        for (size_t r = 0; r < responses; r++)
            out->readings[fsel_fold_rows(&out->folds, fold)[i] + r * out->folds.rows] = readings[r];
        FSEL_TRY(fsel_run_pace(run, i, 100 * x->cols));
    }
    return FSEL_OK;
}

/* `x` has the fold's held-out rows alone. */
static fsel_status_t predict_rows(const fsel_run_t *run, const fsel_task_t *task, const fsel_model_t *model,
                                  const fsel_held_out_t *out, size_t fold, const fsel_matrix_t *x,
                                  size_t *unpredicted)
{
    batch_t batch = {.spectrum = &task->spectrum,
                     .capacity = fsel_min(x->rows, BATCH_ROWS) * task->outputs,
                     .unpredicted = SIZE_MAX};
    batch.values = fsel_pool_doubles(run->pool, batch.capacity, 1);
    if (!batch.values)
        return fsel_no_memory(run, "the held-out predictions");
    for (size_t first = 0; first < x->rows; first += BATCH_ROWS) {
        batch.rows = fsel_fold_rows(&out->folds, fold) + first;
        batch.x = (fsel_matrix_t){x->values + first, fsel_min(BATCH_ROWS, x->rows - first), x->cols, x->rows};
        if (out->predicted)
            FSEL_TRY(predict_values(model, out, &batch, run->error));
        if (out->probabilities)
            FSEL_TRY(predict_probabilities(task, model, out, &batch, run->error));
        FSEL_TRY(fsel_run_step(run, 0));
    }
    *unpredicted = batch.unpredicted;
    return out->readings ? take_readings(run, model, out, fold, x) : FSEL_OK;
}

static fsel_status_t predict_fold(const fsel_run_t *run, const fsel_hold_out_t *hold_out,
                                  const fsel_model_t *model, size_t fold, const double *copy)
{
    const fsel_task_t *task = hold_out->refit.task;
    const size_t held = fsel_fold_size(&hold_out->own.folds, fold);
    const bool scatter = fsel_option(&hold_out->refit.estimator->options, FSEL_SCATTER) != FSEL_SCATTER_NONE;
    fsel_matrix_t x = {copy + (task->rows - held) * task->cols, held, task->cols, held};
    size_t row;
    FSEL_TRY(predict_rows(run, task, model, &hold_out->own, fold, &x, &row));
    if (row != SIZE_MAX && !hold_out->lenient)
        return fsel_fail(
            run->error, FSEL_ERROR_DATA, "row %zu of x cannot be predicted: %sits result overflows",
            fsel_caller_row(task, row), scatter ? "it is too flat for its scatter to be corrected, or " : "");
    if (!hold_out->spare_x)
        return FSEL_OK;
    const fsel_folds_t *spare = &hold_out->spare.folds;
    FSEL_TRY(fsel_matrix_rows(run, hold_out->spare_x, fsel_fold_rows(spare, fold),
                              fsel_fold_size(spare, fold), run->pool, &x));
    return predict_rows(run, task, model, &hold_out->spare, fold, &x, &row);
}

/* Whether a classifier knows all the task's classes, and nothing else. */
static bool gives_only_shares(const fsel_task_t *task, const fsel_model_t *model)
{
    fsel_view_t view;
    fsel_linear_view_t linear;
    fsel_view_model(model, &view);
    if (!task->classes || view.outputs != task->classes || !fsel_view_has_any(&view, FSEL_PREDICTS))
        return false;
    if (!view.used)
        return true;
    bool constant = (view.tags & fsel_kinds_with(FSEL_PREDICTS)) == 1U << FSEL_SECTION_LINEAR &&
                    fsel_linear_view(&view, &linear);
    for (size_t k = 0; constant && k < view.used * view.outputs; k++)
        constant = fsel_real(linear.slopes, k) == 0;
    return constant;
}

/* The weighted means of the task's responses, or its classes' shares. `means` starts as zeros. */
static void make_guess(const fsel_refit_t *refit, double *means)
{
    const fsel_task_t *task = refit->task;
    const bool equal = task->classes && fsel_option(&refit->estimator->options, FSEL_EQUAL_PRIORS) != 0;
    const double total = fsel_total_weight(task);
    for (size_t i = 0; task->classes && i < task->rows; i++)
        means[task->strata.class_of[i]] += fsel_weight(&task->table, i);
    for (size_t r = 0; r < task->outputs; r++)
        means[r] = !task->classes ? fsel_weighted_moments(task, fsel_column(&task->data.y, r)).mean
                   : equal        ? 1 / (double)task->classes
                                  : means[r] / total;
}

static void store_guess(const fsel_task_t *task, const double *guess, const fsel_held_out_t *out, size_t row)
{
    size_t commonest = 0;
    for (size_t c = 0; c < task->classes; c++) {
        commonest = guess[c] > guess[commonest] ? c : commonest;
        if (out->probabilities)
            out->probabilities[row + c * out->folds.rows] = guess[c];
    }
    for (size_t r = 0; r < (task->classes ? 1 : task->outputs); r++) {
        const double value = task->classes ? task->class_labels[commonest] : guess[r];
        if (out->predicted)
            out->predicted[row + r * out->folds.rows] = value;
        if (out->readings)
            out->readings[row + r * out->folds.rows].value = value;
    }
}

/* `scratch` holds a value per output. */
static bool is_refused_as_flat(const fsel_task_t *task, const fsel_model_t *model, size_t row,
                               double *scratch)
{
    const fsel_matrix_t *x = &task->data.x, sample = {x->values + row, 1, x->cols, x->ld};
    if (!fsel_is_flat(&task->spectrum, x, row))
        return false;
    return fsel_model_predict(model, &sample, scratch, task->outputs, NULL) == FSEL_ERROR_DATA;
}

/* A flat scan that the model refuses is scored as a guess. So are the rows of a model that has only the
 * classes' shares: its training rows are short of just the classes that it holds out, so pooled, such models
 * would rank the rows backwards. */
static fsel_status_t guess_rows(const fsel_run_t *run, const fsel_refit_t *refit, const fsel_model_t *model,
                                const fsel_held_out_t *out, size_t fold)
{
    const fsel_task_t *task = refit->task;
    const bool guesses_all = gives_only_shares(task, model);
    double *guess = fsel_pool_zeros(run->pool, 2 * task->outputs, sizeof *guess);
    if (!guess)
        return fsel_no_memory(run, "the held-out predictions");
    make_guess(refit, guess);
    for (size_t k = 0; k < fsel_fold_size(&out->folds, fold); k++) {
        const size_t row = fsel_fold_rows(&out->folds, fold)[k];
        const bool is_flat = is_refused_as_flat(task, model, row, guess + task->outputs);
        if (!guesses_all && !is_flat)
            continue;
        store_guess(task, guess, out, row);
        for (size_t r = 0; is_flat && out->readings && r < (task->classes ? 1 : task->outputs); r++)
            out->readings[row + r * out->folds.rows].flags |= FSEL_FLAG_RESIDUAL;
    }
    return FSEL_OK;
}

static fsel_status_t hold_out_fold(const fsel_run_t *run, void *context, size_t fold, double *copy)
{
    const fsel_hold_out_t *hold_out = context;
    fsel_model_t *model = NULL;
    FSEL_TRY(fsel_refit_without(run, &hold_out->refit, &hold_out->own.folds, fold, copy, &model));
    if (hold_out->selected)
        hold_out->selected[fold] = fsel_model_select(model, NULL, 0);
    fsel_status_t status = predict_fold(run, hold_out, model, fold, copy);
    if (status == FSEL_OK)
        status = guess_rows(run, &hold_out->refit, model, &hold_out->own, fold);
    free(model);
    return status;
}

fsel_status_t fsel_hold_out(const fsel_run_t *run, const fsel_hold_out_t *hold_out)
{
    return fsel_run_refits(run, hold_out->refit.task, hold_out->own.folds.count, hold_out_fold,
                           (void *)hold_out);
}
