/* The working set: the columns that the active-set solver looks at. On tall or square data they are all of
 * them, known by their Gram matrix; on wide data they are copies of the few that are likely to matter. */
#ifndef FSEL_LASSO_WORKING_SET_H
#define FSEL_LASSO_WORKING_SET_H

#include "lasso/problem.h"

typedef struct {
    size_t column;
    double length;
    double allowance; /* times the tolerance: what its gradient must pass l1 by, for it to enter */
} fsel_working_column_t;

/* The active columns come first, in the order of the solver's factor. */
typedef struct {
    const fsel_problem_t *problem;
    size_t count, capacity;
    fsel_working_column_t *list;
    double *vectors;  /* per column, on wide data */
    double *residual; /* on wide data: f - U v, as of the last gradients */
    double *scratch;
    double *gradient; /* per column; written for those that are not active */
} fsel_working_set_t;

/* Keeps the first `kept` columns, and follows them with `columns`. Start from a problem and the capacity that
 * is likely to do. The set lives in the run's pool. */
fsel_status_t fsel_working_set_fill(const fsel_run_t *run, fsel_working_set_t *set, size_t kept,
                                    fsel_columns_t columns);

void fsel_working_set_swap(fsel_working_set_t *set, size_t a, size_t b);

/* Moves a column to a later place; those between move forward. */
void fsel_working_set_demote(fsel_working_set_t *set, size_t from, size_t to);

/* Writes the inner products of columns `top` ... `bottom` - 1 with the `count` columns from `first` on. */
void fsel_working_set_cross(const fsel_working_set_t *set, size_t top, size_t bottom, size_t first,
                            size_t count, double *products, size_t ld);

/* Sets U'(f - U v) for the columns that follow the `active` ones, whose `values` are v. */
void fsel_working_set_gradients(fsel_working_set_t *set, size_t active, const double *values);

#endif
