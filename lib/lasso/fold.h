/* One fold of a table with one response. Folds share one centred copy of X wherever that is exact. A vector
 * has an entry for each row of that copy, times the root of its weight, and 0 in those held out. */
#ifndef FSEL_LASSO_FOLD_H
#define FSEL_LASSO_FOLD_H

#include "draft/draft.h"
#include "pls/solver.h"

/* y = mean + sum of slope * (x - mean), in the caller's units. No slope is 0. */
typedef struct {
    size_t count;
    const size_t *columns;
    const double *slopes;
} fsel_sparse_t;

/* Column `cols` is y. */
typedef struct {
    fsel_pls_system_t system; /* whose `centred.fold` names the fold */
    size_t rows, cols, ld;
    size_t first, held;  /* the held-out rows */
    double total;        /* the weight of the training rows */
    const double *shift; /* per column: its training mean, in the shared centring */
    double *sd;          /* per column; 0 if it is constant in the training rows */
    double *gram;        /* of the centred training columns; may be NULL */
} fsel_lasso_fold_t;

/* Computes, once, what the folds of a system of all rows will share. Where preparing X learns from
 * the rows they share nothing, and the system is left with its moments alone. */
fsel_status_t fsel_lasso_share(const fsel_run_t *run, fsel_pls_system_t *shared);

/* It lives in the run's pool. Release its system, after a failure too. */
fsel_status_t fsel_lasso_fold_make(const fsel_run_t *run, const fsel_pls_system_t *shared,
                                   const fsel_fold_t *source, fsel_lasso_fold_t *fold);

/* Gives it a `gram`, unless its columns far outnumber its rows. */
fsel_status_t fsel_lasso_fold_gram(const fsel_run_t *run, fsel_lasso_fold_t *fold);

/* The length of a centred training column. */
static inline double fsel_lasso_length(const fsel_lasso_fold_t *fold, size_t j)
{
    return fold->sd[j] * sqrt(fsel_dof(fold->total));
}

static inline const double *fsel_lasso_gram(const fsel_lasso_fold_t *fold, size_t j)
{
    return fold->gram + j * fsel_padded(fold->cols + 1);
}

/* Writes a centred training column, times `factor`. */
void fsel_lasso_column(const fsel_lasso_fold_t *fold, size_t j, double factor, double *vector);

/* Removes the mean that rounding left, so that products with the shared columns need no shift. */
void fsel_lasso_recentre(const fsel_lasso_fold_t *fold, double *vector);

/* Writes y less the model's prediction for the held-out rows, times the roots of their weights. */
void fsel_lasso_errors(const fsel_lasso_fold_t *fold, const fsel_sparse_t *model, double *errors);

/* Writes the slopes of PLS on every column of the training rows. */
fsel_status_t fsel_lasso_pls(const fsel_run_t *run, fsel_lasso_fold_t *fold, bool scaled, size_t components,
                             double *slopes);

/* PLS on each of `count` sets of columns that a lasso kept, which is quicker together; there are at most
 * FSEL_PLS_MOST_SUBSETS. Set k gets a slope for each of its columns, from slopes[k * ld] on. Here and below,
 * a set's columns must be independent. */
fsel_status_t fsel_lasso_refit(const fsel_run_t *run, const fsel_lasso_fold_t *fold, size_t count,
                               const fsel_columns_t *sets, bool scaled, size_t components, double *slopes,
                               size_t ld);

/* Drops the column that the others best stand in for, and passes its part on to them, for as long as the
 * squares by which the fitted values have moved stay within `budget`. It keeps at least one. */
fsel_status_t fsel_lasso_prune(const fsel_run_t *run, const fsel_lasso_fold_t *fold, double budget,
                               size_t *count, size_t *columns, double *slopes);

#endif
