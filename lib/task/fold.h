/* One fold of a task, with X prepared by its training rows alone, and work over all the folds. */
#ifndef FSEL_TASK_FOLD_H
#define FSEL_TASK_FOLD_H

#include "task/task.h"

typedef struct {
    fsel_table_t table;          /* of the training and the held-out rows */
    const fsel_folds_t *folds;   /* NULL if no row is held out */
    size_t index;                /* among `folds`, or FSEL_ALL_ROWS */
    fsel_columns_t columns;      /* those that are fitted */
    const fsel_strata_t *strata; /* optional */
    size_t most_training; /* for fsel_centre(): a fold keeps a sample of so many training rows; 0 for all */
} fsel_fold_t;

/* For a final fit. */
static inline fsel_fold_t fsel_all_rows(const fsel_task_t *task, fsel_columns_t columns)
{
    return (fsel_fold_t){task->table, .index = FSEL_ALL_ROWS, .columns = columns, .strata = &task->strata};
}

/* With every column. `index` may be FSEL_ALL_ROWS. X is copied only if preparing it learns from the rows. */
fsel_status_t fsel_fold_open(const fsel_run_t *run, const fsel_task_t *task, const fsel_folds_t *folds,
                             size_t index, fsel_pool_t *pool, fsel_fold_t *fold);

/* Refuses to hold rows out of a table that they helped to prepare. Whatever splits a table calls this. */
fsel_status_t fsel_fold_check(const fsel_run_t *run, const fsel_table_t *table, size_t index);

/* The fold is the job's own, and lasts as long as the job. */
typedef fsel_status_t fsel_fold_job_t(const fsel_run_t *run, void *context, fsel_fold_t *fold);

/* fsel_run_parallel() over the opened folds, and after them over FSEL_ALL_ROWS if `and_all_rows`.
 * @param cost  The rough operations of one job, per value of X. */
fsel_status_t fsel_each_fold(const fsel_run_t *run, const fsel_task_t *task, const fsel_folds_t *folds,
                             bool and_all_rows, double cost, fsel_fold_job_t *job, void *context);

#endif
