#include "forest/tree.h"

#include <math.h>

#define LARGEST_MEAN_LEAF 5.0 /* in rows */
enum {
    WORK_PER_STEP = 1 << 20,
    LARGE_BAG = 4096,
    BRANCH_ROWS = 256
};

fsel_grower_t fsel_grower_make(const fsel_outcome_t *outcome, const fsel_forest_table_t *table,
                               fsel_pool_t *pool)
{
    const size_t rows = outcome->rows;
    /* Weights that were scaled to be small must not stop every tree at its root. */
    const double one_row = fmin(1, outcome->total / (double)rows);
    return (fsel_grower_t){.outcome = outcome,
                           .bag_size = outcome->groups.count,
                           .largest_leaf = outcome->classes ? 0 : LARGEST_MEAN_LEAF * one_row,
                           .splitter = fsel_splitter_make(table, pool),
                           .draws = fsel_pool_take(pool, outcome->groups.count, sizeof(uint32_t)),
                           .weights = fsel_pool_doubles(pool, rows, 1),
                           .rows = fsel_pool_take(pool, rows, sizeof(uint32_t)),
                           .ranges = fsel_pool_take(pool, 2 * rows, sizeof(fsel_row_range_t)),
                           .borders = fsel_pool_take(pool, rows, sizeof(fsel_border_t)),
                           .loads = fsel_pool_take(pool, rows, sizeof(fsel_load_t)),
                           .class_of = fsel_pool_take(pool, rows, sizeof(uint8_t)),
                           .class_scratch = fsel_pool_doubles(pool, outcome->classes, FSEL_LANES)};
}

static void draw_bag(fsel_grower_t *g, fsel_random_t *random, fsel_tree_t *tree)
{
    const fsel_outcome_t *outcome = g->outcome;
    const size_t groups = outcome->groups.count;
    memset(g->draws, 0, groups * sizeof *g->draws);
    for (size_t k = 0; k < g->bag_size; k++)
        g->draws[fsel_random_below(random, groups)]++;
    uint32_t in_bag = 0;
    for (uint32_t row = 0; row < outcome->rows; row++) {
        const uint32_t draws = g->draws[outcome->groups.fold_of[row]];
        g->weights[row] = draws * fsel_outcome_weight(outcome, row);
        g->rows[in_bag] = tree->oob_rows[row - in_bag] = row;
        in_bag += draws > 0;
    }
    g->ranges[0] = (fsel_row_range_t){0, in_bag};
    tree->oob_count = outcome->rows - in_bag;
}

/* These two describe a node's rows for the search, give its value as a leaf, and tell whether to split it.
 * For two classes, a response of 0 and 1 orders the cuts as Gini's index does. */

static bool load_responses(fsel_grower_t *g, const uint32_t *rows, fsel_node_rows_t *node, double *value)
{
    const fsel_outcome_t *outcome = g->outcome;
    const double first = outcome->y[rows[0]];
    double weight = 0, shift = 0;
    bool varies = false;
    for (size_t k = 0; k < node->count; k++) {
        const fsel_load_t load = g->loads[k] =
            (fsel_load_t){g->weights[rows[k]], outcome->y[rows[k]] - first};
        weight += load.weight;
        shift += load.weight * load.amount;
        varies |= load.amount != 0;
    }
    *value = first + shift / weight;
    if (outcome->classes)
        *value = *value > 0.5;
    if (!varies || weight <= g->largest_leaf)
        return false;
    /* Centred without a division, so that whole numbers tie exactly. */
    for (size_t k = 0; k < node->count; k++)
        g->loads[k].amount = g->loads[k].weight * (g->loads[k].amount * weight - shift);
    node->weight = weight;
    return true;
}

static bool load_classes(fsel_grower_t *g, const uint32_t *rows, fsel_node_rows_t *node, double *value)
{
    double totals[FSEL_LIMIT_CLASSES];
    size_t present[FSEL_LIMIT_CLASSES], classes = 0;
    for (size_t k = 0; k < node->count; k++) {
        const size_t c = g->outcome->class_of[rows[k]];
        if (!g->numbers[c]) {
            totals[classes] = 0;
            present[classes++] = c;
            g->numbers[c] = (uint16_t)classes;
        }
        g->class_of[k] = (uint8_t)(g->numbers[c] - 1);
        totals[g->class_of[k]] += g->loads[k].weight = g->weights[rows[k]];
    }
    double most = 0;
    for (size_t c = 0; c < classes; c++) {
        g->numbers[present[c]] = 0;
        node->weight += totals[c];
        node->class_squares += totals[c] * totals[c];
        if (totals[c] > most || (totals[c] == most && (double)present[c] < *value)) {
            most = totals[c];
            *value = (double)present[c];
        }
    }
    if (classes < 2)
        return false;
    if (classes == 2) { /* scored as a response, which is quicker */
        const double second = totals[1];
        totals[1] = -totals[0];
        totals[0] = second;
    } else {
        node->class_of = g->class_of;
        node->classes = classes;
    }
    for (size_t k = 0; k < node->count; k++)
        g->loads[k].amount = g->loads[k].weight * totals[g->class_of[k]];
    return true;
}

static fsel_status_t grow_node(const fsel_run_t *run, fsel_grower_t *g, fsel_random_t *random, size_t index,
                               fsel_tree_t *tree)
{
    const fsel_row_range_t range = g->ranges[index];
    uint32_t *rows = g->rows + range.first;
    fsel_node_rows_t node = {.count = range.count, .loads = g->loads, .scratch = g->class_scratch};
    fsel_node_t *out = &tree->node_list[index];
    *out = (fsel_node_t){FSEL_LEAF, 0, 0};
    if (!(g->outcome->classes > 2 ? load_classes : load_responses)(g, rows, &node, &out->value))
        return FSEL_OK;
    fsel_split_t split;
    FSEL_TRY(fsel_split_find(run, &g->splitter, random, &node, rows, &split));
    if (split.left) {
        const uint32_t left = (uint32_t)split.left;
        *out = (fsel_node_t){split.column, (uint32_t)tree->nodes, 0};
        g->borders[tree->nodes / 2] = split.border;
        g->ranges[tree->nodes++] = (fsel_row_range_t){range.first, left};
        g->ranges[tree->nodes++] = (fsel_row_range_t){range.first + left, range.count - left};
    }
    g->work += range.count * (g->splitter.tries + FSEL_LANES);
    if (g->work < WORK_PER_STEP)
        return FSEL_OK;
    g->work = 0;
    return fsel_run_step(run, 0);
}

/* In a large table each threshold misses the cache. Together, the misses overlap. */
static void set_thresholds(const fsel_grower_t *g, fsel_tree_t *tree)
{
    for (fsel_node_t *node = tree->node_list; node < tree->node_list + tree->nodes; node++)
        if (node->next)
            node->value = fsel_threshold_at(g->splitter.table.columns[node->variable].values,
                                            g->borders[node->next / 2]);
}

/* Level by level, so that nodes of a size follow each other and their loops are foreseen. */
static fsel_status_t grow_branch(const fsel_run_t *run, fsel_grower_t *g, fsel_random_t *random, size_t index,
                                 fsel_tree_t *tree)
{
    size_t below = tree->nodes;
    FSEL_TRY(grow_node(run, g, random, index, tree));
    for (; below < tree->nodes; below++)
        FSEL_TRY(grow_node(run, g, random, below, tree));
    return FSEL_OK;
}

/* A large tree grows depth first down to its small branches, so that a node's rows are still in the cache.
 * The smaller child comes first, so each open node at least halves the rows. */
fsel_status_t fsel_tree_grow(const fsel_run_t *run, fsel_grower_t *grower, fsel_random_t *random,
                             fsel_tree_t *tree)
{
    const fsel_row_range_t *ranges = grower->ranges;
    uint32_t open[32] = {0};
    draw_bag(grower, random, tree);
    tree->nodes = 1;
    for (size_t count = 1; count;) {
        const uint32_t index = open[--count];
        const bool small = ranges[index].count <= (index ? BRANCH_ROWS : LARGE_BAG);
        FSEL_TRY((small ? grow_branch : grow_node)(run, grower, random, index, tree));
        const uint32_t left = tree->node_list[index].next;
        if (small || !left)
            continue;
        const bool left_is_smaller = ranges[left].count < ranges[left + 1].count;
        open[count++] = left + left_is_smaller;
        open[count++] = left + !left_is_smaller;
    }
    set_thresholds(grower, tree);
    return FSEL_OK;
}
