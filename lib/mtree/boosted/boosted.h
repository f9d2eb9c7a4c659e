/* The default variant. For each response it blends two members, each of them boosted (Friedman 2001):
 *     f_0 = PLS in one member and the mean in the other,  f_k = f_k-1 + 0.1 * a model tree for y - f_k-1.
 * The folds choose each member's count of trees, and their shares. */
#ifndef FSEL_MTREE_BOOSTED_BOOSTED_H
#define FSEL_MTREE_BOOSTED_BOOSTED_H

#include "kernels/scan/scan.h"
#include "mtree/variant.h"

enum {
    FSEL_ON_PLS,
    FSEL_ALONE,
    FSEL_BOOST_MEMBERS
};
enum {
    FSEL_BOOST_MOST_TREES = 500
};

/* What tuning chose for one response. */
typedef struct {
    bool scaled;
    size_t components, reached; /* asked for, and then in the model of all rows */
    size_t trees[FSEL_BOOST_MEMBERS];
    double shares[FSEL_BOOST_MEMBERS];
    size_t points;
    double curve[FSEL_BOOST_MOST_TREES + 1]; /* held-out RMSE of the member with the larger share */
} fsel_boost_parameters_t;

/* Both fill some of the parameters. The first gives the held-out values of PLS, and keeps its scaling once
 * features have been selected. The second replaces those values if it keeps any tree. */
fsel_status_t fsel_boost_tune_pls(const fsel_run_t *run, const fsel_mtree_tuning_t *tuning, size_t response,
                                  fsel_boost_parameters_t *chosen);
fsel_status_t fsel_boost_tune_trees(const fsel_run_t *run, const fsel_mtree_tuning_t *tuning, size_t response,
                                    fsel_boost_parameters_t *chosen);

/* PLS for one response of a fold, in terms of its standardised columns. */
typedef struct {
    fsel_projection_t projection;
    double *slopes;
    size_t derived;       /* 0 without components; else the scores, and then the linear fit */
    double *combinations; /* cols x derived; each gives an sd of 1 */
} fsel_base_t;

fsel_status_t fsel_base_fit(const fsel_run_t *run, const fsel_centred_t *centred, size_t response,
                            const fsel_boost_parameters_t *chosen, fsel_pool_t *pool, fsel_base_t *base);

/* What trees may cut and regress on: a fold's rows, clamped, in blocks of FSEL_SCAN_BLOCK variables. The
 * features that vary come first, in a random order, and the base's derived variables follow.
 * Single precision halves the time of a scan. Each variable is measured from where its values are densest, so
 * that those keep their digits beside far ones. */
typedef struct {
    size_t rows, fitted;
    size_t scores, derived, features, blocks;
    float *values;
    /* A variable is known by its slot. These are per slot: */
    double *origins;
    size_t *variables;    /* the column of the fold; for a derived one, its number plus the fold's columns */
    fsel_range_t *ranges; /* per derived variable */
} fsel_blocked_t;

/* Row i has its value at i * FSEL_SCAN_BLOCK. */
static inline float *fsel_slot_values(const fsel_blocked_t *blocked, size_t slot)
{
    return blocked->values + slot / FSEL_SCAN_BLOCK * blocked->rows * FSEL_SCAN_BLOCK +
           slot % FSEL_SCAN_BLOCK;
}

/* `errors` receives what each member has to explain at its start, for all rows. It may be NULL. */
fsel_status_t fsel_blocked_make(const fsel_run_t *run, const fsel_centred_t *centred, size_t response,
                                const fsel_base_t *base, const fsel_task_t *task, fsel_pool_t *pool,
                                fsel_blocked_t *blocked, double *const errors[FSEL_BOOST_MEMBERS]);

/* One member while it grows. */
typedef struct {
    size_t kind, depth;
    fsel_random_t random;
    double *errors; /* per row of the fold, the held-out ones too */
} fsel_boost_member_t;

/* A fold has random numbers for each member, and after those the ones that order the blocked features. */
fsel_random_t fsel_boost_random(const fsel_task_t *task, size_t fold, size_t purpose);
fsel_boost_member_t fsel_boost_start(const fsel_task_t *task, size_t fold, size_t kind);

/* Grows more trees, and takes each off the member's errors.
 * @param builder  Receives them, with slots as variables; NULL if they are not wanted.
 * @param history  Held-out rows x count, for their errors after each tree; may be NULL without such rows. */
fsel_status_t fsel_boost_grow(const fsel_run_t *run, const fsel_blocked_t *blocked, size_t count,
                              fsel_boost_member_t *member, fsel_tree_builder_t *builder, double *history);

#endif
