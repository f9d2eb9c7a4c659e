/* Random cuts, after Geurts, Ernst and Wehenkel (2006). Nothing is sorted: each candidate gets one cut, at
 * the mean of two of the node's rows. */
#include "mtree/boosted/grower.h"

#include <float.h>

enum {
    LEAST_FEATURES = 10,
    MANY_BLOCKS = 32,  /* give enough unlike cuts with one pair of rows each */
    JUDGED_ROWS = 8192 /* are enough to choose among a larger node's cuts */
};
/* Gains within this share of each other differ by rounding. */
#define TIE 1e-4F

fsel_cutter_t fsel_cutter_make(const fsel_blocked_t *blocked, fsel_boost_member_t *member, fsel_pool_t *pool)
{
    const size_t feature_blocks = fsel_div_ceil(blocked->features, FSEL_SCAN_BLOCK);
    const size_t derived = member->kind == FSEL_ON_PLS ? blocked->derived : 0;
    const size_t wanted = fsel_max(LEAST_FEATURES, fsel_div_ceil(blocked->features, 3));
    const size_t judged = fsel_min(blocked->fitted, 2 * (size_t)JUDGED_ROWS);
    const fsel_cutter_t cutter = {.blocked = blocked,
                                  .kernels = fsel_scan_kernels(),
                                  .random = &member->random,
                                  .slots = blocked->features + derived,
                                  .always = derived ? blocked->features / FSEL_SCAN_BLOCK : blocked->blocks,
                                  .drawn = fsel_min(feature_blocks, fsel_div_ceil(wanted, FSEL_SCAN_BLOCK)),
                                  .blocks = fsel_pool_take(pool, feature_blocks, sizeof(size_t)),
                                  .rows = fsel_pool_take(pool, judged, sizeof(uint32_t)),
                                  .errors = fsel_pool_take(pool, judged, sizeof(float))};
    for (size_t k = 0; cutter.blocks && k < feature_blocks; k++)
        cutter.blocks[k] = k;
    return cutter;
}

/* A cut often lands on a value of the data. That value then goes left, whatever its rounding. */
static float cut_between(float first, float second)
{
    return (first + second) / 2 + (4 * FLT_EPSILON * (fabsf(first) + fabsf(second)) + 1e-9F);
}

/* One cut for each of `lanes` variables, between the same two rows. */
static inline void draw_cuts(const fsel_cutter_t *c, const fsel_scan_rows_t *node, const float *values,
                             size_t lanes, float *restrict cuts)
{
    const uint64_t bits = fsel_random_next(c->random);
    const float *first = values + (size_t)node->rows[(bits >> 32) * node->count >> 32] * FSEL_SCAN_BLOCK;
    const float *second =
        values + (size_t)node->rows[(bits & UINT32_MAX) * node->count >> 32] * FSEL_SCAN_BLOCK;
    for (size_t lane = 0; lane < lanes; lane++)
        cuts[lane] = cut_between(first[lane], second[lane]);
}

static void try_block(const fsel_cutter_t *c, const fsel_scan_rows_t *node, size_t block,
                      fsel_boost_cut_t *best)
{
    const size_t slot = block * FSEL_SCAN_BLOCK;
    const float *values = fsel_slot_values(c->blocked, slot);
    fsel_scan_cuts_t tried;
    tried.lanes = fsel_min(FSEL_SCAN_BLOCK, c->slots - slot);
    if (c->drawn >= MANY_BLOCKS && block < c->always)
        draw_cuts(c, node, values, FSEL_SCAN_BLOCK, tried.cuts);
    else
        for (size_t lane = 0; lane < FSEL_SCAN_BLOCK; lane++)
            draw_cuts(c, node, values + lane, 1, tried.cuts + lane);
    c->kernels->scan(node, values, &tried);
    for (size_t lane = 0; lane < tried.lanes; lane++)
        if (tried.gains[lane] > best->gain + TIE * fabsf(best->gain))
            *best = (fsel_boost_cut_t){slot + lane, tried.above[lane], tried.cuts[lane], tried.gains[lane],
                                       best->sampled};
}

static void draw_blocks(const fsel_cutter_t *c)
{
    const size_t feature_blocks = fsel_div_ceil(c->blocked->features, FSEL_SCAN_BLOCK);
    for (size_t k = 0; k < c->drawn; k++) {
        const size_t other = k + fsel_random_below(c->random, feature_blocks - k), block = c->blocks[other];
        c->blocks[other] = c->blocks[k];
        c->blocks[k] = block;
    }
}

/* All the rows, or of a large node one at random from each run of them. */
static fsel_scan_rows_t judged_rows(const fsel_cutter_t *c, const fsel_open_node_t *node)
{
    const size_t run = fsel_max(1, node->count / JUDGED_ROWS), count = node->count / run;
    double sum = 0; /* a child's fit leaves errors that sum to 0 */
    if (run == 1 && node->level) {
        for (size_t k = 0; k < count; k++)
            c->errors[k] = (float)node->design[k];
        return (fsel_scan_rows_t){count, node->rows, c->errors, 0};
    }
    for (size_t k = 0; k < count; k++) {
        const size_t i = run == 1 ? k : k * run + fsel_random_below(c->random, run);
        c->rows[k] = node->rows[i];
        c->errors[k] = (float)node->design[i];
        sum += node->design[i];
    }
    return (fsel_scan_rows_t){count, c->rows, c->errors, (float)sum};
}

fsel_status_t fsel_boost_cut(const fsel_run_t *run, fsel_cutter_t *cutter, const fsel_open_node_t *node,
                             fsel_boost_cut_t *cut)
{
    fsel_cutter_t *c = cutter;
    const fsel_scan_rows_t rows = judged_rows(c, node);
    /* In a balanced design, the cut that opens an interaction gains exactly nothing. */
    *cut = (fsel_boost_cut_t){.gain = FSEL_SCAN_REFUSED, .sampled = rows.count < node->count};
    c->scanned +=
        (node->count + node->used) * (node->used + node->used * node->used / 32) / 4; /* for the fits */
    for (size_t block = c->always; block < c->blocked->blocks; block++)
        try_block(c, &rows, block, cut);
    draw_blocks(c);
    for (size_t k = 0; k < c->drawn; k++) {
        if (c->blocks[k] < c->always)
            try_block(c, &rows, c->blocks[k], cut);
        c->scanned += node->count + 64;
        if (c->scanned >> 19) {
            c->scanned = 0;
            FSEL_TRY(fsel_run_step(run, 0));
        }
    }
    return FSEL_OK;
}
