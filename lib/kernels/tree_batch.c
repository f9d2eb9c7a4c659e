#include "model/tree_batch.h"

#include "base/sizes.h"
#include "model/predictors.h"

#include <math.h>

enum {
    GROUP = 8, /* rows that walk together; each of their variables fills a cache line */
    /* Small trees go in pairs, so that a group is read into the nearest cache half as often. */
    MOST_PAIRED_NODES = 256,
    LEAST_TREES = 16, /* and one more for each column, to pay for loading each row twice */
    LEAST_ROWS = 128,
    MOST_ROWS = 2048,
    CACHED_VALUES = 1 << 15,
    ENTRIES_PER_ROW = 8 /* a tree with more nodes and terms than this takes longer to lay out than it saves */
};
#define EACH_OF_GROUP FSEL_UNROLL_8 for (size_t k = 0; k < GROUP; k++)

/* A variable is given by its place in a group. A leaf's first term holds its intercept and its output. */
typedef struct {
    double slope;
    size_t variable;
} term_t;

/* A leaf leads to itself, and all leaves have `width` terms. The spare ones add -0 times 1, which changes no
 * sum. Every array but the terms has an entry per node. */
typedef struct {
    term_t *terms;
    const term_t **leaves;
    uint64_t *cuts;
    size_t *skips; /* from a node to its left child */
    uint32_t *variables, *levels;
    size_t depth, width;
} layout_t;
#define NODE_SIZE (4 * sizeof(uint64_t))

/* A group has its variables, then a variable that is 1, and then the keys of them all. */
static size_t group_values(const fsel_tree_batch_t *batch)
{
    return (batch->used + batch->trees.derived + 1) * GROUP;
}

static size_t count_together(const fsel_tree_batch_t *batch)
{
    return batch->nodes <= MOST_PAIRED_NODES ? 2 : 1;
}

static size_t layout_size(const fsel_tree_batch_t *batch)
{
    return fsel_div_ceil(batch->nodes * NODE_SIZE + batch->terms * sizeof(term_t), sizeof(double));
}

static double *group_of(const fsel_tree_batch_t *batch, size_t row)
{
    return fsel_tree_batch_outputs(batch, batch->rows) + row / GROUP * 2 * group_values(batch);
}

/* An integer in the order of the values, which is several times as quick to compare. */
static uint64_t key_of(double value, uint64_t if_nan)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits;
    fsel_load_unaligned(bits, &value);
    const uint64_t negative = 0 - (bits >> 63);
    return isnan(value) ? if_nan : sign + (((bits & ~sign) ^ negative) - negative);
}

static size_t widest_leaf(const fsel_trees_view_t *trees, size_t tree, size_t *leaves)
{
    size_t width = 0;
    *leaves = 0;
    for (size_t i = fsel_word(trees->roots, tree), end = fsel_tree_end(trees, tree); trees->terms && i < end;
         i++) {
        const fsel_node_t node = fsel_tree_node(trees, i);
        *leaves += fsel_is_leaf(node);
        width = fsel_max(width, fsel_is_leaf(node) ? fsel_leaf_terms(node) : 0);
    }
    return width;
}

void fsel_tree_batch_plan(const fsel_sample_t *sample, size_t rows, fsel_tree_batch_t *batch)
{
    const fsel_view_t *view = &sample->view;
    *batch = (fsel_tree_batch_t){.used = view->used, .outputs = view->outputs};
    if (rows < LEAST_ROWS || !fsel_view_has(view, FSEL_SECTION_TREES) ||
        !fsel_trees_view(view, &batch->trees))
        return;
    const size_t columns = sample->steps.reads + batch->trees.derived;
    if (batch->trees.trees < LEAST_TREES + columns || columns >= CACHED_VALUES / GROUP)
        return;
    for (size_t t = 0, leaves; t < batch->trees.trees; t++) {
        const size_t width = widest_leaf(&batch->trees, t, &leaves);
        const size_t nodes = fsel_tree_end(&batch->trees, t) - fsel_word(batch->trees.roots, t);
        batch->terms = fsel_max(batch->terms, width ? fsel_mul_sat(leaves, 1 + width) : nodes);
        batch->nodes = fsel_max(batch->nodes, nodes);
    }
    size_t held = LEAST_ROWS;
    while (held < fsel_min(rows, MOST_ROWS) && held * (2 * columns + view->outputs) < CACHED_VALUES)
        held *= 2;
    if (fsel_max(batch->nodes, batch->terms) > fsel_min(held, rows) * ENTRIES_PER_ROW)
        return;
    batch->rows = held;
    batch->work_size = held * view->outputs + held / GROUP * 2 * group_values(batch) +
                       count_together(batch) * layout_size(batch);
}

void fsel_tree_batch_load(const fsel_tree_batch_t *batch, size_t row, const fsel_sample_t *sample)
{
    double *outputs = memset(fsel_tree_batch_outputs(batch, row), 0, batch->outputs * sizeof *outputs);
    if (fsel_view_has(&sample->view, FSEL_SECTION_LINEAR))
        fsel_linear_add(&sample->view, sample->features, sample->scratch, outputs);
    const double *variables =
        fsel_trees_variables(&batch->trees, batch->used, sample->features, sample->scratch);
    const size_t count = batch->used + batch->trees.derived;
    double *own = group_of(batch, row) + row % GROUP;
    uint64_t *keys = (void *)(own + group_values(batch));
    for (size_t v = 0; v < count; v++) {
        own[v * GROUP] = variables[v];
        keys[v * GROUP] = key_of(variables[v], 0);
    }
    own[count * GROUP] = 1;
}

static layout_t place_layout(const fsel_tree_batch_t *batch, size_t index)
{
    layout_t tree = {.cuts = (void *)(group_of(batch, batch->rows) + index * layout_size(batch))};
    tree.terms = (void *)(tree.cuts + batch->nodes);
    tree.leaves = (void *)(tree.terms + batch->terms);
    tree.skips = (void *)(tree.leaves + batch->nodes);
    tree.variables = (void *)(tree.skips + batch->nodes);
    tree.levels = tree.variables + batch->nodes;
    return tree;
}

static void lay_out_leaf(const fsel_tree_batch_t *batch, fsel_node_t leaf, uint32_t index, size_t first_term,
                         const layout_t *tree)
{
    const fsel_trees_view_t *trees = &batch->trees;
    term_t *terms = tree->terms + first_term;
    tree->cuts[index] = UINT64_MAX;
    tree->variables[index] = 0;
    tree->skips[index] = 0;
    tree->leaves[index] = terms;
    *terms++ = (term_t){leaf.value, fsel_leaf_output(leaf)};
    for (size_t t = 0; t < tree->width; t++)
        terms[t] = t < fsel_leaf_terms(leaf)
                       ? (term_t){fsel_real(trees->term_slopes, leaf.next + t),
                                  (size_t)fsel_word(trees->term_variables, leaf.next + t) * GROUP}
                       : (term_t){-0.0, group_values(batch) - GROUP};
}

static void lay_out(const fsel_tree_batch_t *batch, size_t number, layout_t *tree)
{
    const uint32_t root = fsel_word(batch->trees.roots, number);
    const size_t count = fsel_tree_end(&batch->trees, number) - root;
    size_t leaves, terms = 0;
    tree->width = widest_leaf(&batch->trees, number, &leaves);
    tree->depth = 0;
    memset(tree->levels, 0, count * sizeof *tree->levels);
    for (uint32_t i = 0; i < count; i++) {
        const fsel_node_t node = fsel_tree_node(&batch->trees, root + i);
        tree->depth = fsel_max(tree->depth, tree->levels[i]);
        if (fsel_is_leaf(node)) {
            lay_out_leaf(batch, node, i, terms, tree);
            terms += 1 + tree->width;
            continue;
        }
        tree->cuts[i] = key_of(node.value, UINT64_MAX);
        tree->variables[i] = node.variable * GROUP;
        const size_t left = node.next - root;
        tree->skips[i] = left - i;
        for (size_t child = left; child <= left + 1; child++) /* it may have two parents */
            tree->levels[child] = (uint32_t)fsel_max(tree->levels[child], tree->levels[i] + 1);
    }
}

static inline void add_to_group(const layout_t *tree, const double *group, const uint64_t *keys,
                                size_t stride, double *outputs)
{
    size_t places[GROUP];
    EACH_OF_GROUP places[k] = tree->skips[0] + ((keys + k)[tree->variables[0]] > tree->cuts[0]);
    for (size_t level = 1; level < tree->depth; level++)
        EACH_OF_GROUP places[k] +=
            tree->skips[places[k]] + ((keys + k)[tree->variables[places[k]]] > tree->cuts[places[k]]);
    double sums[GROUP];
    const term_t *terms[GROUP];
    EACH_OF_GROUP terms[k] = tree->leaves[places[k]];
    EACH_OF_GROUP sums[k] = terms[k]->slope;
    for (size_t t = 1; t <= tree->width; t++)
        EACH_OF_GROUP sums[k] += terms[k][t].slope * (group + k)[terms[k][t].variable];
    if (stride == 1)
        EACH_OF_GROUP outputs[k] += sums[k];
    else
        EACH_OF_GROUP outputs[k * stride + terms[k]->variable] += sums[k];
}

void fsel_tree_batch_add(const fsel_tree_batch_t *batch, size_t rows)
{
    const size_t together = count_together(batch);
    layout_t trees[] = {place_layout(batch, 0), place_layout(batch, together - 1)};
    for (size_t t = 0; t < batch->trees.trees; t += together) {
        const size_t count = fsel_min(together, batch->trees.trees - t);
        for (size_t k = 0; k < count; k++)
            lay_out(batch, t + k, &trees[k]);
        for (size_t first = 0; first < rows; first += GROUP) {
            const double *group = group_of(batch, first);
            for (size_t k = 0; k < count; k++)
                add_to_group(&trees[k], group, (const void *)(group + group_values(batch)), batch->outputs,
                             fsel_tree_batch_outputs(batch, first));
        }
    }
}
