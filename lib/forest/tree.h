/* One tree of a forest, grown on a bootstrap sample of the groups. */
#ifndef FSEL_FOREST_TREE_H
#define FSEL_FOREST_TREE_H

#include "forest/outcome.h"
#include "forest/split.h"
#include "model/trees.h"

/* The increase in a tree's out-of-bag error when one column is shuffled. */
typedef struct {
    size_t column;
    double increase;
} fsel_increase_t;

/* The root is node 0, so each left child's index is odd. A leaf's variable is FSEL_LEAF, and its value a
 * class's number or a mean of `y`. */
typedef struct {
    size_t nodes, oob_count, increases;
    fsel_node_t *node_list;         /* room for twice the rows */
    uint32_t *oob_rows;             /* those out of the bag */
    double *predictions;            /* for those; may be NULL */
    fsel_increase_t *increase_list; /* room for one per row; the other columns have 0 */
} fsel_tree_t;

typedef struct {
    uint32_t first, count;
} fsel_row_range_t;

/* One thread's room. */
typedef struct {
    const fsel_outcome_t *outcome;
    size_t bag_size;     /* the groups drawn; as many as there are, unless the caller lowers it */
    double largest_leaf; /* the weight up to which a node is not split */
    fsel_splitter_t splitter;
    uint32_t *draws;          /* per group */
    double *weights;          /* per row, times its draws */
    uint32_t *rows;           /* those in the bag; each node has a range of them */
    fsel_row_range_t *ranges; /* per node */
    fsel_border_t *borders;   /* per pair of children */
    fsel_load_t *loads;
    uint8_t *class_of;
    double *class_scratch;
    uint16_t numbers[FSEL_LIMIT_CLASSES]; /* each class's number within a node, from 1; 0 between nodes */
    size_t work;                          /* since the last step */
} fsel_grower_t;

/* Check the pool afterwards. */
fsel_grower_t fsel_grower_make(const fsel_outcome_t *outcome, const fsel_forest_table_t *table,
                               fsel_pool_t *pool);

/* Writes the tree's nodes and its out-of-bag rows. */
fsel_status_t fsel_tree_grow(const fsel_run_t *run, fsel_grower_t *grower, fsel_random_t *random,
                             fsel_tree_t *tree);

/* One thread's room for what a tree's out-of-bag rows say of it. */
typedef struct {
    const fsel_outcome_t *outcome;
    fsel_forest_table_t table;
    size_t judged; /* the out-of-bag rows that give the increases */
    uint32_t *judged_rows;
    size_t *permutation;
    uint32_t *increase_of;       /* per column: its place in the tree's increases, from 1; 0 between trees */
    struct fsel_oob_step *steps; /* per node */
    struct fsel_oob_walk *detours;
} fsel_oob_scorer_t;

/* Check the pool afterwards. */
fsel_oob_scorer_t fsel_oob_scorer_make(const fsel_outcome_t *outcome, const fsel_forest_table_t *table,
                                       fsel_pool_t *pool);

/* Writes the tree's increases, and its predictions if it has room for them. The increases are judged on all
 * the out-of-bag rows, or on a sample where those are many. With a column shuffled, the i-th of them takes
 * its value from the permutation[i]-th. */
fsel_status_t fsel_oob_score(const fsel_run_t *run, fsel_oob_scorer_t *scorer, fsel_random_t *random,
                             fsel_tree_t *tree);

#endif
