/* What the parts that grow a boosted tree share: grow.c deals the rows down it, cut.c chooses each node's
 * cut, and correct.c fits each child. */
#ifndef FSEL_MTREE_BOOSTED_GROWER_H
#define FSEL_MTREE_BOOSTED_GROWER_H

#include "mtree/boosted/boosted.h"

/* The share of its fit that a tree adds. */
#define FSEL_BOOST_RATE 0.1

/* A node that is still to be split or closed, with the sum of the fits on its path. Its variables are
 * measured from their origins. */
typedef struct {
    size_t index, level, count;
    uint32_t *rows;
    /* For those rows, a column of what the path leaves unexplained, and then Z: a column of 1s, and one for
     * each term. */
    double *design;
    size_t ld;
    size_t start, held_start, held; /* its place among all rows; the held-out ones follow all the others */
    double intercept;
    size_t used;
    fsel_term_t *terms;
    double *products; /* the lower triangle of Z'Z, as the node's own fit found it */
    size_t order;     /* of that; 0 at the root */
} fsel_open_node_t;

static inline double *fsel_term_values(const fsel_open_node_t *node, size_t term)
{
    return node->design + (2 + term) * node->ld;
}

/* One member's room for choosing cuts. */
typedef struct {
    const fsel_blocked_t *blocked;
    const fsel_scan_kernels_t *kernels;
    fsel_random_t *random;
    size_t slots;          /* those that the member may cut */
    size_t always;         /* the first of the blocks with derived variables, which every node tries */
    size_t drawn, *blocks; /* the first `drawn` of the features' blocks are a node's candidates */
    uint32_t *rows;        /* those that judge the cuts, and their errors */
    float *errors;
    size_t scanned; /* work since the last step, in rows of a scan */
} fsel_cutter_t;

typedef struct {
    size_t slot, above; /* no row is above if no cut was found */
    float value, gain;
    bool sampled; /* then `above` counts only a sample of the rows */
} fsel_boost_cut_t;

/* Check the pool afterwards. */
fsel_cutter_t fsel_cutter_make(const fsel_blocked_t *blocked, fsel_boost_member_t *member, fsel_pool_t *pool);

fsel_status_t fsel_boost_cut(const fsel_run_t *run, fsel_cutter_t *cutter, const fsel_open_node_t *node,
                             fsel_boost_cut_t *cut);

/* Fits both children of a node, takes the fits off their errors, and adds them to their equations.
 * @param right    Its products are still the parent's.
 * @param scratch  Room for 2 (terms + 3)^2 values. */
void fsel_boost_correct(fsel_open_node_t *left, fsel_open_node_t *right, double *scratch);

#endif
