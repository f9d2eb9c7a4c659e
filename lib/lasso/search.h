/* The search for one response's model. A variant lays out a path of candidates; it is traced on every fold
 * and on all the rows, and the variant chooses a step. */
#ifndef FSEL_LASSO_SEARCH_H
#define FSEL_LASSO_SEARCH_H

#include "lasso/path.h"
#include "pls/tune.h"

enum {
    FSEL_MOST_STEPS = 100
};

/* The path of one fold, or that of all rows. */
typedef struct {
    double lambdas[FSEL_MOST_STEPS], sizes[FSEL_MOST_STEPS];
    double press[FSEL_MOST_STEPS];    /* of its held-out rows */
    double products[FSEL_MOST_STEPS]; /* of their errors with those at step 0 */
    double moves[FSEL_MOST_STEPS];    /* the squares by which their predictions differ from the step before */
    double fitting[FSEL_MOST_STEPS];  /* the error of its training rows, where the variant needs that */
    fsel_sparse_t models[FSEL_MOST_STEPS]; /* of a fold's first `kept` steps */
    size_t kept, kept_slopes;
    size_t chosen;
    fsel_sparse_t model; /* of that step */
    fsel_pool_t pool;
} fsel_lasso_path_t;

typedef struct fsel_lasso_search {
    const struct fsel_lasso_variant *variant;
    fsel_task_t task;       /* with this response alone */
    fsel_columns_t columns; /* those that may be used; a NULL list means all. Models index this list. */

    /* Set by the variant's `prepare`. */
    fsel_pls_tuning_t tuning; /* of which the plain lasso uses only the system and the scaling */
    size_t steps, most_components;
    double largest;        /* the plain lasso's first penalty */
    double pls_press;      /* of PLS on every column; NaN if it was not tried */
    double effective_rows; /* for LAPLS: the count of independent rows */
    bool tests_noise;      /* step 0 is empty, and is taken unless the path beats it by more than luck */
    bool may_end_early;    /* a first fold may cut `steps` where the path has clearly passed its best */
    bool has_unweighted;   /* there is a path without PLS's weights, for the folds to prefer */

    size_t planned_steps;                                  /* `steps`, before any cut */
    fsel_lasso_path_t *paths;                              /* that of all rows, then one per fold */
    size_t folds;                                          /* that trace it */
    double press[FSEL_MOST_STEPS], moves[FSEL_MOST_STEPS]; /* summed over them */
    bool is_unweighted;                                    /* that is the path being traced */
    bool is_scouted;                                       /* the first fold has traced it already */
    bool is_final;    /* each fold now goes to its chosen step, and its visitor is given no other */
    double *held_out; /* per row, at the chosen step */
} fsel_lasso_search_t;

typedef struct fsel_lasso_variant {
    fsel_status_t (*check)(const fsel_task_t *task, fsel_error_t *error);
    fsel_status_t (*prepare)(const fsel_run_t *run, fsel_lasso_search_t *search);
    /* Sets the path's `lambdas`, and gives its models to the visitor. */
    fsel_status_t (*trace)(const fsel_run_t *run, const fsel_lasso_search_t *search, fsel_lasso_fold_t *fold,
                           fsel_lasso_path_t *path, const fsel_visitor_t *visitor);
    /* NULL for the step with the least error. */
    size_t (*choose)(const fsel_lasso_search_t *search, const fsel_lasso_path_t *path);
    /* Optional. It may drop columns of the chosen step's model, and change the others' slopes. */
    fsel_status_t (*finish)(const fsel_run_t *run, const fsel_lasso_search_t *search,
                            const fsel_lasso_fold_t *fold, size_t step, size_t *count, size_t *columns,
                            double *slopes);
    bool tunes;    /* whether the choice rests on the folds, if there is more than one step */
    bool copies_x; /* whether a fold copies columns from the table, perhaps nearly all */
} fsel_lasso_variant_t;

extern const fsel_lasso_variant_t fsel_lasso_lapls, fsel_lasso_plain, fsel_lasso_published;

/* It lives in the run's pool. Release it too, even after a failure. */
fsel_status_t fsel_lasso_search(const fsel_run_t *run, const fsel_lasso_variant_t *variant,
                                const fsel_task_t *task, size_t response, fsel_columns_t columns,
                                fsel_lasso_search_t *search);
void fsel_lasso_search_release(fsel_lasso_search_t *search);

/* For a variant that does not tune PLS: makes the tuning's system, and scales X unless told not to. */
fsel_status_t fsel_lasso_centre(const fsel_run_t *run, fsel_lasso_search_t *search);

/* A sum of squared errors, raised so that all exact fits tie. It is positive. */
double fsel_lasso_floored(const fsel_lasso_search_t *search, double press);

/* The first step that has the least error. */
size_t fsel_lasso_best_step(const fsel_lasso_search_t *search);

/* The middle of the steps that the errors leave plausible. With few rows the curve is rough, and its very
 * lowest point is often far from the best model. */
size_t fsel_evidence_middle(const fsel_lasso_search_t *search);

#endif
