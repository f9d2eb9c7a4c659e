#include "uncertainty/discriminant.h"

#include "algebra/cholesky.h"
#include "kernels/products.h"
#include "task/losses.h"

#include <math.h>
#include <string.h>

/* Further folds are merged, since each costs a factorisation. */
enum {
    MOST_FOLDS = 10
};
/* W is singular, as predicted indicators sum to 1. Its diagonal gains this share of its mean, and then the
 * floor, for classes that do not vary at all. */
#define SHRINKAGE 0.01
#define LEAST_VARIANCE 1e-8
/* A smaller lead is a tie. */
#define LEAST_LEAD 0.01

typedef struct {
    const fsel_task_t *task;
    const double *predicted;
    double *weights;    /* per row: its share of the rows that train */
    double *means;      /* a column per class */
    double *deviations; /* rows x classes */
    fsel_cholesky_t within;
} estimate_t;

static bool is_held_out(const fsel_task_t *task, size_t fold, size_t row)
{
    return task->folds.count && task->folds.fold_of[row] % MOST_FOLDS == fold;
}

static void find_deviations(const estimate_t *e, size_t fold)
{
    const size_t rows = e->task->rows, classes = e->task->classes, *class_of = e->task->strata.class_of;
    const double share = 1 / fsel_total_weight(e->task);
    double sizes[FSEL_LIMIT_CLASSES] = {0};
    for (size_t i = 0; i < rows; i++) {
        e->weights[i] = is_held_out(e->task, fold, i) ? 0 : share * fsel_weight(&e->task->table, i);
        sizes[class_of[i]] += e->weights[i];
    }
    memset(e->means, 0, classes * classes * sizeof *e->means);
    for (size_t j = 0; j < classes; j++) {
        const double *column = e->predicted + j * rows;
        for (size_t i = 0; i < rows; i++)
            if (e->weights[i] > 0)
                e->means[j + class_of[i] * classes] += e->weights[i] / sizes[class_of[i]] * column[i];
        for (size_t i = 0; i < rows; i++)
            e->deviations[i + j * rows] =
                sqrt(e->weights[i]) * (column[i] - e->means[j + class_of[i] * classes]);
    }
}

static fsel_status_t fit_without(const fsel_run_t *run, estimate_t *e, size_t fold,
                                 const fsel_discriminant_t *d)
{
    const size_t rows = e->task->rows, classes = e->task->classes;
    double variance = 0;
    find_deviations(e, fold);
    FSEL_TRY(fsel_lower_atb(run, &(fsel_product_t){classes, classes, rows, e->deviations, rows, e->deviations,
                                                   rows, e->within.lower, e->within.ld, FSEL_SET}));
    for (size_t j = 0; j < classes; j++)
        variance += e->within.lower[j + j * e->within.ld] / (double)classes;
    FSEL_TRY(fsel_cholesky_factor(run, &e->within, classes, SHRINKAGE * variance + LEAST_VARIANCE,
                                  FSEL_LEAST_PIVOT));
    memcpy(d->slopes, e->means, classes * classes * sizeof *d->slopes);
    fsel_cholesky_solve(&e->within, classes, d->slopes, classes);
    for (size_t c = 0; c < classes; c++)
        d->offsets[c] = -fsel_dot(classes, d->slopes + c * classes, e->means + c * classes) / 2;
    return fsel_run_step(run, 0);
}

/* @return The log of the row's lead. */
static double score_row(const estimate_t *e, size_t i, const fsel_discriminant_t *d)
{
    const size_t rows = e->task->rows, classes = e->task->classes;
    double row[FSEL_LIMIT_CLASSES], first = -HUGE_VAL, second = -HUGE_VAL;
    for (size_t j = 0; j < classes; j++)
        row[j] = e->predicted[i + j * rows];
    for (size_t c = 0; c < classes; c++) {
        const double value = d->held_out[i + c * rows] =
            d->offsets[c] + fsel_dot(classes, row, d->slopes + c * classes);
        second = fmax(second, fmin(first, value));
        first = fmax(first, value);
    }
    return log(fmax(first - second, LEAST_LEAD));
}

fsel_status_t fsel_discriminant_fit(const fsel_run_t *run, const fsel_task_t *task, const double *predicted,
                                    fsel_pool_t *pool, fsel_discriminant_t *discriminant)
{
    const size_t rows = task->rows, classes = task->classes, folds = fsel_min(task->folds.count, MOST_FOLDS);
    estimate_t e = {task,
                    predicted,
                    fsel_pool_doubles(pool, rows, 1),
                    fsel_pool_doubles(pool, classes, classes),
                    fsel_pool_doubles(pool, rows, classes),
                    fsel_cholesky_make(classes, pool)};
    *discriminant =
        (fsel_discriminant_t){fsel_pool_doubles(pool, classes, classes), fsel_pool_doubles(pool, classes, 1),
                              fsel_pool_doubles(pool, rows, classes), 0};
    if (pool->failed)
        return fsel_no_memory(run, "the discriminants");
    double logs = 0;
    for (size_t fold = 0; fold <= folds; fold++) { /* the last holds nothing out */
        FSEL_TRY(fit_without(FSEL_TURN(run, fold, folds + 1), &e, fold, discriminant));
        for (size_t i = 0; i < rows; i++)
            if (!folds || is_held_out(task, fold, i))
                logs += fsel_weight(&task->table, i) * score_row(&e, i, discriminant);
    }
    discriminant->margin = exp(logs / fsel_total_weight(task));
    return FSEL_OK;
}
