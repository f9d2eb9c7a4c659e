/* A random forest (Breiman 2001). Each tree is grown on a bootstrap sample of the groups, and each of its
 * nodes takes the cut that most lowers Gini's index, or the squared error, among sqrt(cols) random columns. A
 * column's importance is the mean increase in a tree's out-of-bag error when that column is permuted.
 * The trees are grown in parallel, and summed in order. */
#ifndef FSEL_FOREST_BAGGING_H
#define FSEL_FOREST_BAGGING_H

#include "forest/tree.h"

enum {
    FSEL_DEFAULT_TREES = 500
};

/* Sees each tree in order, on the thread of the run. */
typedef fsel_status_t fsel_take_tree_t(const fsel_run_t *run, void *context, const fsel_tree_t *tree);

typedef struct {
    const fsel_outcome_t *outcome;
    const fsel_ranked_t *columns;
    size_t cols, trees;
    uint64_t seed;
    fsel_take_tree_t *take; /* optional */
    void *context;
    size_t most_draws; /* of groups for a tree; 0 for as many as there are */
} fsel_bagging_t;

/* Both outputs have a value per column, over the trees that have out-of-bag rows.
 * @param increases  The mean increase in out-of-bag error when the column is shuffled.
 * @param scores     That over its standard error, or itself where the increase never varies. */
fsel_status_t fsel_bagging_run(const fsel_run_t *run, const fsel_bagging_t *bagging, double *increases,
                               double *scores);

#endif
