#include "forest/predictor.h"

#include "trees/builder.h"

#include <math.h>

enum {
    FOREST_STREAM = 0xf0e57
};

typedef struct {
    const fsel_task_t *task;
    const fsel_variables_t *variables;
    size_t size; /* trees in each forest */
    fsel_tree_builder_t trees;

    /* The forest that is growing. */
    const fsel_outcome_t *outcome;
    size_t output;
    double
        *tallies; /* of each out-of-bag row: a vote per class, or the sum and the count of its predictions */
    double *increases, *scores;
} forests_t;

static size_t tally_width(const fsel_task_t *task)
{
    return task->classes ? task->classes : 2;
}

static fsel_status_t append(const fsel_run_t *run, forests_t *f, fsel_node_t *nodes, size_t count,
                            double factor, size_t output)
{
    const fsel_tree_builder_t tree = {.roots = {1, 1, &(uint32_t){0}}, .nodes = {count, count, nodes}};
    if (f->trees.nodes.count + count > INT32_MAX)
        return fsel_fail(run->error, FSEL_ERROR_LIMIT,
                         "the forest has more than 2^31 nodes; lower FSEL_TREES");
    /* A forest's trees are about one size, and room that is never written costs nothing. */
    if (!f->trees.nodes.items &&
        fsel_list_extend(&f->trees.nodes, fsel_min(INT32_MAX, fsel_mul_sat(f->size, count + count / 4)),
                         sizeof *nodes, f->trees.pool))
        f->trees.nodes.count = 0;
    return fsel_builder_append(&f->trees, &tree, factor, output) ? FSEL_OK : fsel_no_memory(run, "the trees");
}

static fsel_status_t add_tree(const fsel_run_t *run, void *context, const fsel_tree_t *tree)
{
    forests_t *f = context;
    const size_t classes = f->task->classes, root = f->trees.nodes.count;
    FSEL_TRY(append(run, f, tree->node_list, tree->nodes,
                    classes ? 1 : f->outcome->deviation / (double)f->size, f->output));
    for (size_t i = 0; classes && i < tree->nodes; i++) { /* a class's number becomes a vote for it */
        fsel_node_t *node = fsel_builder_node(&f->trees, root + i);
        if (fsel_is_leaf(*node))
            *node = (fsel_node_t){fsel_leaf_code((size_t)node->value, 0), 0, 1};
    }
    for (size_t i = 0; i < tree->oob_count; i++) {
        double *tally = f->tallies + tree->oob_rows[i] * tally_width(f->task);
        tally[classes ? (size_t)tree->predictions[i] : 1] += 1;
        if (!classes)
            tally[0] += tree->predictions[i];
    }
    return FSEL_OK;
}

/* NaN for a row that every tree saw. */
static double tally_result(const double *tally, size_t classes)
{
    if (!classes)
        return tally[1] > 0 ? tally[0] / tally[1] : (double)NAN;
    size_t best = 0;
    for (size_t c = 1; c < classes; c++)
        best = tally[c] > tally[best] ? c : best;
    return tally[best] > 0 ? (double)best : (double)NAN;
}

/* The trees that did not see a group saw less of its classes, and would seem to vote against them. So each
 * class's votes are divided by the share of it that the other groups hold, or by a half if that is less. */
static void share_votes(const forests_t *f, double *shares)
{
    const fsel_outcome_t *outcome = f->outcome;
    const size_t classes = outcome->classes, *class_of = outcome->class_of;
    double totals[FSEL_LIMIT_CLASSES] = {0}, own[FSEL_LIMIT_CLASSES];
    for (size_t i = 0; i < outcome->rows; i++)
        totals[class_of[i]] += fsel_outcome_weight(outcome, i);
    for (size_t g = 0; g < outcome->groups.count; g++) {
        const size_t *first = fsel_fold_rows(&outcome->groups, g),
                     *end = first + fsel_fold_size(&outcome->groups, g);
        memset(own, 0, classes * sizeof *own);
        for (const size_t *row = first; row < end; row++)
            own[class_of[*row]] += fsel_outcome_weight(outcome, *row);
        for (const size_t *row = first; row < end; row++) {
            double *votes = f->tallies + *row * classes, sum = 0;
            for (size_t c = 0; c < classes; c++)
                sum += votes[c] /= fmax(1 - own[c] / totals[c], 0.5);
            for (size_t c = 0; c < classes; c++)
                shares[*row + c * outcome->rows] = sum > 0 ? votes[c] / sum : totals[c] / outcome->total;
        }
    }
}

static void hold_out(const forests_t *f, fsel_out_of_bag_t *out)
{
    const fsel_outcome_t *outcome = f->outcome;
    double weight = 0, loss = 0;
    for (size_t i = 0; i < outcome->rows; i++) {
        const double result = tally_result(f->tallies + i * tally_width(f->task), outcome->classes);
        if (!outcome->classes)
            out->held_out[i + f->output * outcome->rows] = outcome->mean + outcome->deviation * result;
        if (isnan(result))
            continue;
        weight += fsel_outcome_weight(outcome, i);
        loss += fsel_outcome_weight(outcome, i) * fsel_outcome_loss(outcome, i, result);
    }
    if (weight == 0)
        out->errors = NULL;
    if (out->errors)
        out->errors[f->output] = outcome->classes ? loss / weight : outcome->deviation * sqrt(loss / weight);
}

/* The forest's constant part comes last, so that a large mean costs its trees no precision. Trees that have
 * no column to split on would only blur the mean or the class shares. */
static fsel_status_t add_constants(const fsel_run_t *run, forests_t *f, size_t first_tree, size_t first_node)
{
    const fsel_outcome_t *outcome = f->outcome;
    const bool splits = f->trees.nodes.count - first_node > f->trees.roots.count - first_tree;
    if (!splits) {
        f->trees.roots.count = first_tree;
        f->trees.nodes.count = first_node;
    }
    if (!outcome->classes)
        return append(run, f, &(fsel_node_t){FSEL_LEAF, 0, outcome->mean}, 1, 1, f->output);
    double shares[FSEL_LIMIT_CLASSES] = {0};
    for (size_t i = 0; i < outcome->rows; i++)
        shares[outcome->class_of[i]] += fsel_outcome_weight(outcome, i);
    for (size_t c = 0; c < outcome->classes; c++)
        FSEL_TRY(append(run, f, &(fsel_node_t){FSEL_LEAF, 0, splits ? 0 : shares[c]}, 1, 1, c));
    return FSEL_OK;
}

static fsel_status_t add_forest(const fsel_run_t *run, forests_t *f, double *importance,
                                fsel_out_of_bag_t *out)
{
    const fsel_task_t *task = f->task;
    const size_t first_tree = f->trees.roots.count, first_node = f->trees.nodes.count;
    const fsel_bagging_t bagging = {f->outcome,
                                    f->variables->columns,
                                    f->variables->count,
                                    f->size,
                                    fsel_random_stream(task->seed, FOREST_STREAM).state,
                                    add_tree,
                                    f,
                                    0};
    memset(f->tallies, 0, task->rows * tally_width(task) * sizeof *f->tallies);
    FSEL_TRY(fsel_bagging_run(run, &bagging, f->increases, f->scores));
    for (size_t j = 0; j < f->variables->count; j++) {
        importance[f->variables->indices[j]] += f->increases[j];
        out->scores[f->variables->indices[j] + f->output * task->cols] = f->scores[j];
    }
    hold_out(f, out);
    if (task->classes)
        share_votes(f, out->held_out);
    return add_constants(run, f, first_tree, first_node);
}

static fsel_status_t list_features(const fsel_run_t *run, forests_t *f, bool trims, fsel_draft_t *draft)
{
    const size_t count = f->variables->count;
    bool *is_split = fsel_pool_zeros(run->pool, count, sizeof *is_split);
    size_t *numbers = fsel_pool_take(run->pool, count, sizeof *numbers);
    size_t *features = fsel_pool_take(&draft->pool, count, sizeof *features);
    if (!is_split || !numbers || !features)
        return fsel_no_memory(run, "the features");
    fsel_builder_mark_variables(&f->trees, is_split);
    draft->features = features;
    draft->used = 0;
    for (size_t j = 0; j < count; j++) {
        numbers[j] = draft->used;
        features[draft->used] = f->variables->indices[j];
        draft->used += is_split[j] || !trims;
    }
    fsel_builder_renumber(&f->trees, numbers);
    return FSEL_OK;
}

fsel_status_t fsel_predictor_fit(const fsel_run_t *run, const fsel_task_t *task,
                                 const fsel_outcome_t *outcomes, const fsel_variables_t *variables,
                                 size_t trees, bool trims, fsel_draft_t *draft, fsel_out_of_bag_t *out)
{
    const size_t count = fsel_outcome_count(task);
    fsel_pool_t *pool = &draft->pool;
    forests_t f = {task,
                   variables,
                   trees,
                   {.pool = pool},
                   .tallies = fsel_pool_doubles(run->pool, task->rows, tally_width(task)),
                   .increases = fsel_pool_doubles(run->pool, variables->count, 1),
                   .scores = fsel_pool_doubles(run->pool, variables->count, 1)};
    double *importance = fsel_pool_zeros(pool, task->cols, sizeof *importance);
    *out = (fsel_out_of_bag_t){fsel_pool_zeros(pool, fsel_mul_sat(task->cols, count), sizeof(double)),
                               fsel_pool_doubles(pool, task->rows, task->outputs),
                               fsel_pool_doubles(pool, count, 1)};
    if (pool->failed || run->pool->failed)
        return fsel_no_memory(run, "the forest");
    for (f.output = 0; f.output < count; f.output++) {
        f.outcome = &outcomes[f.output];
        FSEL_TRY(add_forest(FSEL_TURN(run, f.output, count), &f, importance, out));
    }
    draft->link = task->classes ? FSEL_LINK_VOTES : FSEL_LINK_VALUES;
    draft->importance = importance;
    draft->trees = (fsel_trees_t){.trees = f.trees.roots.count,
                                  .nodes = f.trees.nodes.count,
                                  .roots = f.trees.roots.items,
                                  .node_list = f.trees.nodes.items};
    return list_features(run, &f, trims, draft);
}
