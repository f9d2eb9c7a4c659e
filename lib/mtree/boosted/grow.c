/* Boosts model trees. A node's rows, errors and terms are dealt to its children, so that each has them in one
 * piece. */
#include "mtree/boosted/grower.h"

enum {
    LEAST_DEPTH = 3,
    MOST_DEPTH = 7,
    LEAF_ROWS = 100, /* what the depth aims at */
    FIRST_STREAM = 0x10000
};

typedef struct {
    const fsel_blocked_t *blocked;
    fsel_boost_member_t *member;
    fsel_tree_builder_t *builder;
    fsel_cutter_t cutter;
    size_t scores;
    uint32_t *rows[2]; /* for the nodes at even and at odd levels */
    double *designs[2];
    double *scratch;
    fsel_open_node_t stack[MOST_DEPTH + 1];
} grower_t;

fsel_random_t fsel_boost_random(const fsel_task_t *task, size_t fold, size_t purpose)
{
    const uint64_t place = fold == FSEL_ALL_ROWS ? 0 : (uint64_t)fold + 1;
    return fsel_random_stream(task->seed, FIRST_STREAM + place * (FSEL_BOOST_MEMBERS + 1) + purpose);
}

fsel_boost_member_t fsel_boost_start(const fsel_task_t *task, size_t fold, size_t kind)
{
    size_t depth = LEAST_DEPTH;
    while (depth < MOST_DEPTH && task->rows >> (depth + 1) >= LEAF_ROWS)
        depth++;
    return (fsel_boost_member_t){.kind = kind, .depth = depth, .random = fsel_boost_random(task, fold, kind)};
}

static void place_node(const grower_t *g, size_t level, size_t start, fsel_open_node_t *node)
{
    node->level = level;
    node->start = start;
    node->rows = g->rows[level % 2] + start;
    node->design = g->designs[level % 2] + start;
}

static void add_term(const grower_t *g, fsel_open_node_t *node, size_t slot)
{
    const uint32_t *rows = node->rows;
    const float *x = fsel_slot_values(g->blocked, slot);
    double *column = fsel_term_values(node, node->used);
    FSEL_UNROLL_8
    for (size_t i = 0; i < node->count; i++)
        column[i] = (double)x[(size_t)rows[i] * FSEL_SCAN_BLOCK];
    node->terms[node->used++] = (fsel_term_t){slot, 0};
}

/* @return Those that go left. */
static size_t deal_rows(const grower_t *g, fsel_open_node_t *node, const fsel_boost_cut_t *cut)
{
    size_t term = 0;
    while (term < node->used && node->terms[term].variable != cut->slot)
        term++;
    if (term == node->used)
        add_term(g, node, cut->slot);
    const double *x = fsel_term_values(node, term), value = (double)cut->value;
    size_t above = cut->sampled ? 0 : cut->above;
    for (size_t i = 0; cut->sampled && i < node->count; i++)
        above += x[i] > value;
    fsel_open_node_t below = *node;
    place_node(g, node->level + 1, node->start, &below);
    g->cutter.kernels->deal(&(fsel_deal_t){.count = node->count,
                                           .above = above,
                                           .cols = node->used,
                                           .ld = node->ld,
                                           .x = x,
                                           .cut = value,
                                           .from = {node->rows, node->design, fsel_term_values(node, 0)},
                                           .to = {below.rows, below.design, fsel_term_values(&below, 0)}});
    return node->count - above;
}

/* @return Those that go left. */
static size_t deal_held_out(const grower_t *g, const fsel_open_node_t *node, const fsel_boost_cut_t *cut)
{
    const float *x = fsel_slot_values(g->blocked, cut->slot);
    const uint32_t *rows = g->rows[node->level % 2] + node->held_start;
    uint32_t *dealt = g->rows[1 - node->level % 2] + node->held_start;
    size_t left = 0;
    for (size_t i = 0, count = node->held; i < count; i++) {
        const uint32_t row = rows[i];
        dealt[left] = dealt[count - 1 - (i - left)] = row;
        left += !(x[(size_t)row * FSEL_SCAN_BLOCK] > cut->value);
    }
    return left;
}

/* The right child takes its parent's place, and the left one the next. */
static bool split(const grower_t *g, fsel_open_node_t *node, const fsel_boost_cut_t *cut)
{
    fsel_open_node_t *left = node + 1;
    if (!fsel_builder_split(g->builder, node->index, cut->slot,
                            g->blocked->origins[cut->slot] + (double)cut->value, &left->index))
        return false;
    left->count = deal_rows(g, node, cut);
    left->held = deal_held_out(g, node, cut);
    left->held_start = node->held_start;
    left->intercept = node->intercept;
    left->used = node->used;
    memcpy(left->terms, node->terms, node->used * sizeof *left->terms);
    place_node(g, node->level + 1, node->start, left);
    place_node(g, left->level, left->start + left->count, node);
    node->index = left->index + 1;
    node->count -= left->count;
    node->held_start += left->held;
    node->held -= left->held;
    fsel_boost_correct(left, node, g->scratch);
    return true;
}

static void predict_held_out(const grower_t *g, const fsel_open_node_t *node, size_t terms)
{
    const uint32_t *rows = g->rows[node->level % 2] + node->held_start;
    double *errors = g->member->errors;
    for (size_t i = 0; i < node->held; i++)
        errors[rows[i]] -= node->intercept;
    for (const fsel_term_t *term = node->terms; term < node->terms + terms; term++) {
        const float *x = fsel_slot_values(g->blocked, term->variable);
        for (size_t i = 0; i < node->held; i++)
            errors[rows[i]] -= term->slope * (double)x[(size_t)rows[i] * FSEL_SCAN_BLOCK];
    }
}

static bool close_leaf(const grower_t *g, const fsel_open_node_t *node)
{
    const uint32_t *rows = node->rows;
    const double *unexplained = node->design;
    double *errors = g->member->errors;
    for (size_t i = 0; i < node->count; i++)
        errors[rows[i]] -= FSEL_BOOST_RATE * (errors[rows[i]] - unexplained[i]);
    const size_t terms = node->level ? node->used : 0;
    predict_held_out(g, node, terms);
    double intercept = node->intercept;
    for (const fsel_term_t *term = node->terms; term < node->terms + terms; term++)
        intercept -= term->slope * g->blocked->origins[term->variable];
    return fsel_builder_leaf(g->builder, node->index, intercept, node->terms, terms);
}

static bool start_tree(grower_t *g)
{
    fsel_open_node_t *root = g->stack;
    const size_t rows = g->blocked->rows, fitted = g->blocked->fitted;
    *root = (fsel_open_node_t){.count = fitted,
                               .ld = root->ld,
                               .held_start = fitted,
                               .held = rows - fitted,
                               .terms = root->terms,
                               .products = root->products};
    place_node(g, 0, 0, root);
    for (size_t i = 0; i < rows; i++)
        root->rows[i] = (uint32_t)i;
    memcpy(root->design, g->member->errors, fitted * sizeof *root->design);
    for (size_t a = 0; a < g->scores; a++)
        add_term(g, root, g->blocked->features + a);
    return fsel_builder_add_root(g->builder, &root->index);
}

static fsel_status_t grow_tree(const fsel_run_t *run, grower_t *g)
{
    bool fits = start_tree(g);
    for (size_t open = 1; fits && open;) {
        fsel_open_node_t *node = &g->stack[open - 1];
        fsel_boost_cut_t cut = {0};
        if (node->level < g->member->depth && node->count / 2 >= FSEL_SCAN_LEAST_SIDE)
            FSEL_TRY(fsel_boost_cut(run, &g->cutter, node, &cut));
        fits = cut.above ? split(g, node, &cut) : close_leaf(g, node);
        open = cut.above ? open + 1 : open - 1;
    }
    return fits ? FSEL_OK : fsel_no_memory(run, "the boosted trees");
}

static bool allocate(grower_t *g, fsel_pool_t *pool)
{
    const size_t nodes = g->member->depth + 1, most_terms = g->scores + g->member->depth;
    const size_t ld = fsel_padded(g->blocked->rows), square = (most_terms + 3) * (most_terms + 3);
    fsel_term_t *terms = fsel_pool_take(pool, most_terms, nodes * sizeof *terms);
    g->cutter = fsel_cutter_make(g->blocked, g->member, pool);
    g->rows[0] = fsel_pool_take(pool, ld, 2 * sizeof(uint32_t));
    g->designs[0] = fsel_pool_doubles(pool, ld, 2 * (most_terms + 2));
    g->scratch = fsel_pool_doubles(pool, square, 2 + nodes);
    if (pool->failed)
        return false;
    g->rows[1] = g->rows[0] + ld;
    g->designs[1] = g->designs[0] + ld * (most_terms + 2);
    for (size_t i = 0; i < ld; i++)
        g->designs[0][ld + i] = g->designs[1][ld + i] = 1;
    for (size_t k = 0; k < nodes; k++)
        g->stack[k] = (fsel_open_node_t){
            .ld = ld, .terms = terms + k * most_terms, .products = g->scratch + (2 + k) * square};
    return true;
}

fsel_status_t fsel_boost_grow(const fsel_run_t *run, const fsel_blocked_t *blocked, size_t count,
                              fsel_boost_member_t *member, fsel_tree_builder_t *builder, double *history)
{
    const size_t held = blocked->rows - blocked->fitted;
    fsel_tree_builder_t passing = {.pool = run->pool};
    grower_t g = {.blocked = blocked,
                  .member = member,
                  .scores = member->kind == FSEL_ON_PLS ? blocked->scores : 0,
                  .builder = builder ? builder : &passing};
    if (!allocate(&g, run->pool))
        return fsel_no_memory(run, "the boosted trees");
    for (size_t t = 0; t < count; t++) {
        fsel_builder_clear(&passing);
        FSEL_TRY(grow_tree(run, &g));
        if (history)
            memcpy(history + t * held, member->errors + blocked->fitted, held * sizeof *history);
        if (t % 8 == 7)
            FSEL_TRY(fsel_run_step(run, (double)(t + 1) / (double)count));
    }
    return FSEL_OK;
}
