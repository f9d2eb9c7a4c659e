/* The one PLS solver: NIPALS's model, without deflating X, for one fit or for all folds together. */
#ifndef FSEL_PLS_SOLVER_H
#define FSEL_PLS_SOLVER_H

#include "pls/change.h"
#include "task/centred.h"

/* How the components are computed. All give the same model. The Gram forms square X's condition, so each
 * estimates what it loses, and gives way to the direct form if that is too much. */
typedef enum {
    FSEL_PLS_FASTEST,
    FSEL_PLS_DIRECT, /* from X */
    FSEL_PLS_WIDE,   /* from XX' */
    FSEL_PLS_TALL    /* from X'X */
} fsel_pls_scheme_t;

/* Centred data, and the Gram matrices that solves on it have needed so far. */
typedef struct {
    fsel_centred_t centred;
    fsel_pool_t pool;
    fsel_pls_scheme_t scheme;
    double unit, y_unit; /* powers of two that bring X and Y near 1, since |t|^2 goes as X^4 */
    double *row_gram;    /* of unscaled X */
    double *column_gram; /* of [X Y] */
    double *fold_grams;  /* likewise; only where they take at most 1.5 times its room */
} fsel_pls_system_t;

/* `centring` must not scale: each solve does that for itself. Release the system after a failure too. */
fsel_status_t fsel_pls_system_make(const fsel_run_t *run, const fsel_fold_t *fold, fsel_centring_t centring,
                                   fsel_pls_system_t *system);
void fsel_pls_system_release(fsel_pls_system_t *system);

/* A system of one response that knows only `gram`, the inner products of a centred [X y], with the leading
 * dimension fsel_padded(cols + 1). It borrows that, and serves only fsel_pls_solve_subsets(). */
fsel_status_t fsel_pls_system_of_gram(const fsel_run_t *run, size_t rows, size_t cols, double *gram,
                                      fsel_pls_system_t *system);

/* Forms `column_gram`, and `fold_grams` if that many folds allow them. Solves do this when they need it. */
fsel_status_t fsel_pls_column_grams(const fsel_run_t *run, fsel_pls_system_t *system, size_t folds);

/* Held-out results at 0 ... `components` components. A fold that stops early repeats its last ones. */
typedef struct {
    const fsel_folds_t *folds;
    size_t components, responses;
    double largest_error; /* a row's error counts as at most this much; 0 for no bound */
    double *press;        /* per fold: (components + 1) x responses weighted sums of squared errors */
    double *products;     /* likewise, of the errors times those at 0 components */
                          /* Only in detailed curves; per fold, and (components + 1) columns each. */
    double *scores;       /* of its held-out rows: 1, then scores whose training variance is 1 */
    double *effects;      /* on each response, of each of those */
} fsel_pls_curves_t;

/* @return false if there is no memory. */
bool fsel_pls_curves_make(const fsel_folds_t *folds, size_t responses, size_t components, bool detailed,
                          fsel_pool_t *pool, fsel_pls_curves_t *curves);

/* Summed over the folds. */
double fsel_pls_press(const fsel_pls_curves_t *curves, size_t components, size_t response);
double fsel_pls_error_product(const fsel_pls_curves_t *curves, size_t components, size_t response);

/* From detailed curves: each row's held-out predictions (rows x responses). */
void fsel_pls_held_out(const fsel_pls_curves_t *curves, size_t components, double *predictions);

/* With z = (x - centre) * scale: scores = z * weights * pw_inverse, and y is near
 * y_mean + scores * y_loadings'. The leading columns of each matrix are the model with fewer components. */
typedef struct {
    size_t cols, responses, components; /* as many components as the data held */
    double total;                       /* the weight of the training rows */
    double *centre, *scale, *sd;        /* per column; the last two are 0 for a constant one */
    double *y_mean, *y_sd;
    double *weights, *loadings; /* cols x components; `loadings` only on request */
    double *pw_inverse;         /* components x components */
    double *y_loadings;         /* responses x components */
    double *deviations;         /* the sd of each training score */
} fsel_pls_solution_t;

typedef struct {
    bool scaled;
    size_t components;
    bool loadings;
    fsel_pls_curves_t *curves;       /* optional, for a system of one fold; with the same `components` */
    const fsel_pls_change_t *change; /* only for fsel_pls_fold_make(), and then fsel_pls_by_rows() */
} fsel_pls_request_t;

/* Fills the curves of the system's folds: all of them, or its one. */
fsel_status_t fsel_pls_cross_validate(const fsel_run_t *run, fsel_pls_system_t *system, bool scaled,
                                      fsel_pls_curves_t *curves);

/* The same for curves[0] unscaled and curves[1] scaled. It skips one that has no `press`. */
fsel_status_t fsel_pls_try_scalings(const fsel_run_t *run, fsel_pls_system_t *system,
                                    fsel_pls_curves_t curves[2]);

/* Fits the system's training rows. The solution is in `pool`. */
fsel_status_t fsel_pls_solve(const fsel_run_t *run, fsel_pls_system_t *system,
                             const fsel_pls_request_t *request, fsel_pool_t *pool,
                             fsel_pls_solution_t *solution);

/* Makes a system, solves it once and releases it. `solution` may be NULL if the request has curves. */
fsel_status_t fsel_pls_solve_fold(const fsel_run_t *run, const fsel_fold_t *fold,
                                  const fsel_pls_request_t *request, fsel_pool_t *pool,
                                  fsel_pls_solution_t *solution);

enum {
    FSEL_PLS_MOST_SUBSETS = 12
};

/* Fits some subsets of the columns together, unscaled, on a centred system that holds no row out. A solution
 * has every column of the system, with weights of 0 outside its subset. If the system has only its Gram
 * matrix, and that is too coarse for a subset, its solution has no `weights`. */
fsel_status_t fsel_pls_solve_subsets(const fsel_run_t *run, fsel_pls_system_t *system, size_t components,
                                     size_t count, const fsel_columns_t *subsets, fsel_pool_t *pool,
                                     fsel_pls_solution_t *solutions);

/* The model with the first `components`: y = y_mean + (x - centre) * slopes, which are cols x responses. */
void fsel_pls_slopes(const fsel_pls_solution_t *solution, size_t components, double *slopes);

/* Per column: the sum over responses of |slope| * sd(x) / sd(y). */
void fsel_pls_importance(const fsel_pls_solution_t *solution, const double *slopes, double *importance);

/* Per column, the variable importance in the projection (Chong and Jun 2005), over the first `components`:
 * sqrt(p sum(s w^2) / sum(s)), for p columns that vary, and s the squares of Y that a component explains. */
void fsel_pls_vip(const fsel_pls_solution_t *solution, size_t components, double *vip);

#endif
