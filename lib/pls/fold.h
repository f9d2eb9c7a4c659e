/* The PLS fit of one fold: what the schemes are given, and what they leave. X is never copied or rescaled for
 * a fold. Its own centring is a first component, and its own scaling is D = diag(`squared_scale`). */
#ifndef FSEL_PLS_FOLD_H
#define FSEL_PLS_FOLD_H

#include "pls/solver.h"

#include <float.h>

/* An inner product below this share of its factors' lengths is rounding. */
#define FSEL_PLS_NOISE (32 * DBL_EPSILON)
/* The relative error that a Gram form may bring. */
#define FSEL_PLS_GRAM_LOSS 1e-8
/* Below this share of a column's sum of squares, what a fold keeps has lost too many digits. */
#define FSEL_PLS_CANCELLED 1e-3
/* With more rows, a block of X's columns does not stay in the cache from one product to the next. */
#define FSEL_PLS_BLOCKED_ROWS 4096

typedef struct {
    size_t index;       /* among the folds, or FSEL_ALL_ROWS */
    size_t first, held; /* the system's held-out rows */
    size_t most;        /* the components that its rows and columns allow */
    double total;       /* the weight of its training rows */
    bool scaled;
    const fsel_pls_change_t *change; /* of X; in all the folds of a batch, or in none */
    double unit;                     /* the factor in `squared_scale` that is not scaling */
    /* Per column of X and then of Y. */
    double *squared_scale;   /* the square of the column's factor; 0 if it is constant in the training rows */
    double *shift;           /* its training mean, in the system's centring */
    double trace;            /* the weighted squares of X that went into a Gram matrix */
    bool needs_own_centring; /* its held-out rows spoil the system's centring */

    /* The scores, X * directions * pw_inverse, are orthonormal on the training rows. */
    size_t reached;
    bool gram_inaccurate; /* a Gram form gave up */
    double *pw_inverse;   /* most x most */
    double *y_loadings;   /* responses x most */
    double *scores;       /* of the held-out rows; column 0 is that of the mean */
    /* For a solution; NULL if they are not wanted. Both are cols x most. */
    double *directions; /* D X'(what was left of Y) */
    double *loadings;   /* X'scores */
} fsel_pls_fold_t;

/* Sets what the schemes are given, and takes room for what they leave, but for a solution. */
fsel_status_t fsel_pls_fold_make(const fsel_run_t *run, const fsel_pls_system_t *system, size_t index,
                                 const fsel_pls_request_t *request, fsel_pool_t *pool, fsel_pls_fold_t *fold);

/* Start the next column of `pw_inverse`, and take `amounts` of the earlier columns off it. */
void fsel_pls_start_column(const fsel_pls_fold_t *fold);
void fsel_pls_subtract_columns(const fsel_pls_fold_t *fold, const double *amounts);

static inline double *fsel_pls_next_column(const fsel_pls_fold_t *fold)
{
    return fold->pw_inverse + fold->reached * fold->most;
}

static inline size_t fsel_pls_most_components(fsel_pls_fold_t *const *folds, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = fsel_max(most, folds[i]->most);
    return most;
}

/* Whether the direct form applies X only to the one mixture of the responses that a component needs. */
static inline bool fsel_pls_mixes_responses(size_t responses, bool changes_x)
{
    return responses > 3 && !changes_x;
}

/* How many folds of such a table the direct form advances together; 0 if a copy for each is quicker. */
size_t fsel_pls_direct_batch(size_t rows, size_t cols, size_t responses, size_t components);

/* Forms `row_gram`, if the wide scheme is the one for all the system's folds, unscaled. */
fsel_status_t fsel_pls_share_row_gram(const fsel_run_t *run, fsel_pls_system_t *system, size_t components);

/* Advances the folds together. `gram` is X D X', or NULL for the direct form. */
fsel_status_t fsel_pls_by_rows(const fsel_run_t *run, const fsel_pls_system_t *system, const double *gram,
                               fsel_pls_fold_t *const *folds, size_t count);
fsel_status_t fsel_pls_by_columns(const fsel_run_t *run, const fsel_pls_system_t *system,
                                  fsel_pls_fold_t *const *folds, size_t count);

/* Turn a finished fold into its fold's curves, or into a solution. Both take from `pool`. */
bool fsel_pls_record_curves(const fsel_pls_system_t *system, const fsel_pls_fold_t *fold, fsel_pool_t *pool,
                            fsel_pls_curves_t *curves);
bool fsel_pls_make_solution(const fsel_pls_system_t *system, const fsel_pls_fold_t *fold, fsel_pool_t *pool,
                            fsel_pls_solution_t *solution);

#endif
