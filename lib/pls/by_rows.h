/* The state of the direct and the wide scheme, in the terms of by_rows.c. */
#ifndef FSEL_PLS_BY_ROWS_H
#define FSEL_PLS_BY_ROWS_H

#include "algebra/eigen.h"
#include "pls/fold.h"

/* A fold's vectors over all the system's rows. All but `image` are 0 in the held-out rows. */
typedef struct {
    fsel_pls_fold_t *fold;
    double *residual; /* what is left of Y; in the batch's matrix */
    double *image;    /* K residual; likewise */
    double
        *crossed;   /* D X'residual in the direct form, but without D if the batch has no `image`; likewise */
    double *scores; /* the mean's, then the components' */
    double *sources; /* in the wide form: the mixture of `residual` behind each component */
    double least;    /* the squares of `residual` at which Y is fitted */
    double squares, multiplied_squares; /* of `residual`: now, and when `image` was last its product */
    fsel_deflation_t deflation;
    bool active;
} fsel_pls_state_t;

typedef struct {
    const fsel_centred_t *centred;
    const double *gram;
    fsel_pls_state_t *states;
    size_t count;
    double *residual, *image, *crossed;
    double *weights, *raw_scores; /* a column per fold, on either side of X; only where there is no `image` */
    double *operand;              /* what X' multiplies: `residual`, unless the folds change X */
    fsel_update_t update;         /* of `crossed` by that product */
    size_t slab, slabs;           /* the columns of X that make one partial `image`, and how many there are */
    double *partial;              /* those of all the slabs but the first */
    double *amounts, *direction, *spare, *vector; /* scratch */
} fsel_pls_batch_t;

/* Plans the direct form's passes over X. Failure shows in the pool. */
void fsel_pls_cut_slabs(fsel_pool_t *pool, fsel_pls_batch_t *batch);

/* Brings `image` and `crossed` up to date with the residuals, and stops each fold to which X has no more to
 * give. */
fsel_status_t fsel_pls_update_images(const fsel_run_t *run, const fsel_pls_batch_t *batch);

/* Without an `image`: `raw_scores` = X `weights`. */
fsel_status_t fsel_pls_apply_weights(const fsel_run_t *run, const fsel_pls_batch_t *batch);

#endif
