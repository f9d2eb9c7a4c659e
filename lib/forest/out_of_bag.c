/* A row's prediction changes under a shuffle only from the first node at which its permuted value goes the
 * other way, so one walk per row finds the few detours that are needed for all columns. Rows walk in a batch,
 * a level at a time, which leaves no branch to mispredict and no load to wait for. */
#include "forest/tree.h"

#include <math.h>

enum {
    BATCH = 64, /* a bit for each row that is still walking */
    DETOURS = 16 * BATCH,
    MOST_FETCHED_COLUMNS = 64,
    MOST_JUDGED_ROWS =
        4096 /* by one tree. The trees judge different rows, so a forest still sees them all. */
};

/* What a detour needs to know of a split. It is kept apart, so that the nodes of a large tree stay in cache.
 */
typedef struct fsel_oob_step {
    double low, high; /* the values of its column that its ancestors let through: above low, up to high */
    uint32_t increase, parent;
} step_t;

typedef struct fsel_oob_walk {
    uint32_t node, place;        /* the place is in the batch */
    uint32_t row, permuted;      /* the second gives the shuffled values */
    uint32_t shuffled, increase; /* on a detour, the shuffled column and its increase; else UINT32_MAX */
} walk_t;

#define EACH_BIT(k, bits)                                                                                    \
    for (uint64_t rest = (bits), (k); rest && ((k) = fsel_trailing_zeros(rest), true); rest &= rest - 1)

fsel_oob_scorer_t fsel_oob_scorer_make(const fsel_outcome_t *outcome, const fsel_forest_table_t *table,
                                       fsel_pool_t *pool)
{
    const size_t judged = fsel_min(outcome->rows, MOST_JUDGED_ROWS);
    return (fsel_oob_scorer_t){.outcome = outcome,
                               .table = *table,
                               .judged_rows = fsel_pool_take(pool, judged, sizeof(uint32_t)),
                               .permutation = fsel_pool_take(pool, judged, sizeof(size_t)),
                               .increase_of = fsel_pool_zeros(pool, table->cols, sizeof(uint32_t)),
                               .steps = fsel_pool_take(pool, 2 * outcome->rows, sizeof(step_t)),
                               .detours = fsel_pool_take(pool, DETOURS, sizeof(walk_t))};
}

/* Narrows a step's range by its nearest ancestor on the same column. */
static void inherit_range(const fsel_node_t *nodes, step_t *steps, uint32_t index)
{
    step_t *step = &steps[index];
    for (uint32_t child = index; child; child = steps[child].parent) {
        const uint32_t above = steps[child].parent;
        if (steps[above].increase != step->increase)
            continue;
        step->low = child == nodes[above].next ? steps[above].low : nodes[above].value;
        step->high = child == nodes[above].next ? nodes[above].value : steps[above].high;
        return;
    }
}

static void lay_out_steps(const fsel_oob_scorer_t *s, fsel_tree_t *tree)
{
    tree->increases = 0;
    for (uint32_t index = 0; index < tree->nodes; index++) {
        const fsel_node_t node = tree->node_list[index];
        step_t *step = &s->steps[index];
        if (!node.next)
            continue;
        const bool repeated = s->increase_of[node.variable];
        if (!repeated) {
            tree->increase_list[tree->increases++] = (fsel_increase_t){node.variable, 0};
            s->increase_of[node.variable] = (uint32_t)tree->increases;
        }
        step->increase = s->increase_of[node.variable] - 1;
        step->low = -(double)INFINITY;
        step->high = (double)INFINITY;
        s->steps[node.next].parent = s->steps[node.next + 1].parent = index;
        if (repeated)
            inherit_range(tree->node_list, s->steps, index);
    }
    for (size_t r = 0; r < tree->increases; r++)
        s->increase_of[tree->increase_list[r].column] = 0;
}

static inline double value_at(const fsel_oob_scorer_t *s, size_t row, size_t column)
{
    return s->table.strided[column].values[row * s->table.stride];
}

/* Takes walks to their leaves. Each turn asks for the node that the next will need. */
static void finish(const fsel_oob_scorer_t *s, const fsel_node_t *nodes, walk_t *walks, size_t count)
{
    uint16_t walking[DETOURS];
    for (size_t k = 0; k < count; k++)
        walking[k] = (uint16_t)k;
    while (count) {
        size_t kept = 0;
        for (size_t k = 0; k < count; k++) {
            walking[kept] = walking[k];
            kept += nodes[walks[walking[k]].node].next != 0;
        }
        count = kept;
        for (size_t k = 0; k < count; k++) {
            walk_t *walk = &walks[walking[k]];
            const fsel_node_t node = nodes[walk->node];
            const uint32_t row = walk->row + (walk->permuted - walk->row) * (node.variable == walk->shuffled);
            walk->node = node.next + (value_at(s, row, node.variable) > node.value);
            fsel_prefetch_near(&nodes[walk->node]);
        }
    }
}

/* Moves the walks down a level, and lists the detours that leave them there.
 * @return Those still walking. */
static uint64_t advance(const fsel_oob_scorer_t *s, const fsel_node_t *nodes, walk_t *walks, uint64_t walking,
                        size_t *detours)
{
    uint32_t parents[BATCH];
    uint64_t diverging = 0;
    EACH_BIT(k, walking)
    {
        const fsel_node_t node = nodes[parents[k] = walks[k].node];
        const bool right = value_at(s, walks[k].row, node.variable) > node.value;
        diverging |= (uint64_t)((value_at(s, walks[k].permuted, node.variable) > node.value) != right) << k;
        walks[k].node = node.next + right;
        walking ^= (uint64_t)!nodes[walks[k].node].next << k;
    }
    walk_t *detour = s->detours + *detours;
    EACH_BIT(k, diverging)
    {
        const walk_t *walk = &walks[k];
        const step_t *step = &s->steps[parents[k]];
        const uint32_t column = nodes[parents[k]].variable, sibling = ((walk->node - 1) ^ 1) + 1;
        const double permuted = value_at(s, walk->permuted, column);
        *detour = (walk_t){sibling, walk->place, walk->row, walk->permuted, column, step->increase};
        detour += (permuted > step->low) & (permuted <= step->high);
    }
    *detours = (size_t)(detour - s->detours);
    return walking;
}

/* Writes the batch's predictions, and adds what its detours cost to the increases. */
static void score_batch(const fsel_oob_scorer_t *s, const walk_t *walks, size_t count, size_t detours,
                        fsel_tree_t *tree, double *predictions)
{
    const fsel_node_t *nodes = tree->node_list;
    walk_t ends[BATCH];
    double losses[BATCH];
    finish(s, nodes, memcpy(ends, walks, count * sizeof *ends), count);
    for (size_t k = 0; k < count; k++) {
        predictions[k] = nodes[ends[k].node].value;
        losses[k] = fsel_outcome_loss(s->outcome, ends[k].row, predictions[k]);
    }
    finish(s, nodes, s->detours, detours);
    for (const walk_t *walk = s->detours; walk < s->detours + detours; walk++)
        tree->increase_list[walk->increase].increase +=
            fsel_outcome_weight(s->outcome, walk->row) *
            (fsel_outcome_loss(s->outcome, walk->row, nodes[walk->node].value) - losses[walk->place]);
}

static void walk_batch(const fsel_oob_scorer_t *s, size_t first, size_t count, fsel_tree_t *tree)
{
    walk_t walks[BATCH];
    double predictions[BATCH];
    for (uint32_t k = 0; k < count; k++)
        walks[k] = (walk_t){
            0,          k,         s->judged_rows[first + k], s->judged_rows[s->permutation[first + k]],
            UINT32_MAX, UINT32_MAX};
    uint64_t walking = tree->node_list[0].next ? UINT64_MAX >> (BATCH - count) : 0;
    do {
        size_t detours = 0;
        while (walking && detours + count <= DETOURS)
            walking = advance(s, tree->node_list, walks, walking, &detours);
        score_batch(s, walks, count, detours, tree, predictions);
    } while (walking);
    if (tree->predictions)
        memcpy(tree->predictions + first, predictions, count * sizeof *predictions);
}

/* All the out-of-bag rows, or one at random from each run of them. */
static void choose_judged(fsel_oob_scorer_t *s, fsel_random_t *random, const fsel_tree_t *tree)
{
    s->judged = fsel_min(tree->oob_count, MOST_JUDGED_ROWS);
    for (size_t k = 0, first = 0; k < s->judged; k++) {
        const size_t end = (size_t)((uint64_t)(k + 1) * tree->oob_count / s->judged);
        s->judged_rows[k] =
            tree->oob_rows[first + (end - first > 1 ? fsel_random_below(random, end - first) : 0)];
        first = end;
    }
    fsel_random_order(random, s->judged, s->permutation);
}

/* In a narrow copy, a walk reads nearly all of its row. */
FSEL_ALWAYS_INLINE void fetch_row(const fsel_forest_table_t *table, size_t row)
{
    if (table->stride < 2 || table->stride > MOST_FETCHED_COLUMNS)
        return;
    const double *values = table->strided[0].values + row * table->stride;
    for (size_t j = 0; j < table->stride; j += 8)
        fsel_prefetch_near(values + j);
    fsel_prefetch_near(values + table->stride - 1);
}

static void predict_batch(const fsel_oob_scorer_t *s, size_t first, size_t count, fsel_tree_t *tree)
{
    for (size_t k = 0; k < count; k++)
        s->detours[k] = (walk_t){.row = tree->oob_rows[first + k], .shuffled = UINT32_MAX};
    for (size_t k = first + count; k < fsel_min(tree->oob_count, first + 2 * count); k++)
        fetch_row(&s->table, tree->oob_rows[k]);
    finish(s, tree->node_list, s->detours, count);
    for (size_t k = 0; k < count; k++)
        tree->predictions[first + k] = tree->node_list[s->detours[k].node].value;
}

fsel_status_t fsel_oob_score(const fsel_run_t *run, fsel_oob_scorer_t *scorer, fsel_random_t *random,
                             fsel_tree_t *tree)
{
    double weight = 0;
    lay_out_steps(scorer, tree);
    choose_judged(scorer, random, tree);
    for (size_t first = 0; first < scorer->judged; first += BATCH) {
        walk_batch(scorer, first, fsel_min(BATCH, scorer->judged - first), tree);
        FSEL_TRY(fsel_run_pace(run, first / BATCH, (size_t)BATCH * 500));
    }
    const bool predicts_apart = tree->predictions && scorer->judged < tree->oob_count;
    for (size_t first = 0; predicts_apart && first < tree->oob_count; first += BATCH) {
        predict_batch(scorer, first, fsel_min(BATCH, tree->oob_count - first), tree);
        FSEL_TRY(fsel_run_pace(run, first / BATCH, (size_t)BATCH * 100));
    }
    for (size_t i = 0; i < scorer->judged; i++)
        weight += fsel_outcome_weight(scorer->outcome, scorer->judged_rows[i]);
    for (size_t r = 0; scorer->judged && r < tree->increases; r++)
        tree->increase_list[r].increase /= weight;
    return FSEL_OK;
}
