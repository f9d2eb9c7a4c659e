#include "forest/split.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NETWORK_ROWS = 4096,
    DIGIT_BITS = 10,
    DIGITS = 1 << DIGIT_BITS
};

fsel_splitter_t fsel_splitter_make(const fsel_forest_table_t *table, fsel_pool_t *pool)
{
    const size_t rows = table->rows, entries = rows + FSEL_LIMIT_CLASSES;
    return (fsel_splitter_t){.kernels = fsel_bit_kernels(),
                             .table = *table,
                             .tries = (size_t)sqrt((double)table->cols),
                             .rank_bits = fsel_bit_width(2 * rows),
                             .keys = fsel_pool_take(pool, entries + FSEL_LANES, sizeof(fsel_keys_t)),
                             .best_keys = fsel_pool_take(pool, entries + FSEL_LANES, sizeof(fsel_keys_t)),
                             .items = fsel_pool_take(pool, 2 * entries, sizeof(uint64_t)),
                             .spare_rows = fsel_pool_take(pool, entries, sizeof(uint32_t)),
                             .bins = fsel_bins_make(rows, pool),
                             .drawn_at = fsel_pool_zeros(pool, table->cols, sizeof(uint64_t))};
}

/* Without replacement within a turn. */
static uint32_t draw_column(fsel_splitter_t *s, fsel_random_t *random)
{
    size_t column;
    do
        column = fsel_random_below(random, s->table.cols);
    while (s->drawn_at[column] == s->turn);
    s->drawn_at[column] = s->turn;
    return (uint32_t)column;
}

/* By radix. The keys have no room for ranks, so their top bit flips wherever the rank changes. */
static void sort_large(const fsel_splitter_t *s, const uint32_t *ranks, const uint32_t *rows, size_t count,
                       size_t lane)
{
    uint64_t *items = s->items, *spare = items + count;
    for (size_t k = 0; k < count; k++)
        items[k] = (uint64_t)ranks[rows[k]] << 32 | k;
    for (unsigned shift = 32; shift < 32 + s->rank_bits; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t k = 0; k < count; k++)
            next[(items[k] >> shift) % DIGITS + 1]++;
        for (size_t d = 1; d < DIGITS; d++)
            next[d] += next[d - 1];
        for (size_t k = 0; k < count; k++)
            spare[next[(items[k] >> shift) % DIGITS]++] = items[k];
        uint64_t *sorted = spare;
        spare = items;
        items = sorted;
    }
    uint32_t parity = 0;
    for (size_t k = 0; k < count; k++) {
        parity ^= (uint32_t)(k && items[k] >> 32 != items[k - 1] >> 32) << 31;
        s->keys[k].lane[lane] = parity | (uint32_t)items[k];
    }
}

static fsel_status_t sort_lanes(const fsel_run_t *run, const fsel_splitter_t *s, const uint32_t *drawn,
                                size_t lanes, const uint32_t *rows, fsel_node_rows_t *node)
{
    const uint32_t *ranks[FSEL_LANES];
    for (size_t l = 0; l < FSEL_LANES; l++)
        ranks[l] = s->table.strided[drawn[l < lanes ? l : 0]].ranks;
    node->place_mask = UINT32_MAX >> s->rank_bits;
    if (node->count <= fsel_min(MOST_NETWORK_ROWS, node->place_mask)) {
        s->kernels->gather(node->count, rows, ranks, s->table.stride, 32 - s->rank_bits, s->keys);
        s->kernels->sort(node->count, s->keys);
        return FSEL_OK;
    }
    node->place_mask = INT32_MAX;
    memset(s->keys, 0, node->count * sizeof *s->keys);
    for (size_t l = 0; l < lanes; l++) {
        sort_large(s, s->table.columns[drawn[l]].ranks, rows, node->count, l);
        FSEL_TRY(fsel_run_pace(run, (size_t)s->turn + l, 20 * node->count));
    }
    return FSEL_OK;
}

static fsel_status_t split_by_sorting(const fsel_run_t *run, fsel_splitter_t *s, fsel_random_t *random,
                                      fsel_node_rows_t *node, uint32_t *rows, fsel_split_t *split)
{
    fsel_cut_t best = {-1, 0, 0};
    for (size_t first = 0; first < s->tries; first += FSEL_LANES) {
        const size_t lanes = fsel_min(FSEL_LANES, s->tries - first);
        uint32_t drawn[FSEL_LANES] = {0};
        for (size_t l = 0; l < lanes; l++)
            drawn[l] = draw_column(s, random);
        FSEL_TRY(sort_lanes(run, s, drawn, lanes, rows, node));
        const fsel_cut_t cut = s->kernels->best_cut(node, s->keys, lanes);
        if (cut.score > best.score) {
            fsel_keys_t *kept = s->keys;
            s->keys = s->best_keys;
            s->best_keys = kept;
            best = cut;
            split->column = drawn[cut.lane];
        }
    }
    if (!best.left)
        return FSEL_OK;
    memcpy(s->spare_rows, rows, node->count * sizeof *rows);
    for (size_t k = 0; k < node->count; k++)
        rows[k] = s->spare_rows[s->best_keys[k].lane[best.lane] & node->place_mask];
    split->left = best.left;
    split->border = (fsel_border_t){rows[best.left - 1], rows[best.left]};
    return FSEL_OK;
}

/* Both sides keep their order, so that a column is read from its start to its end.
 * @return The rows on the left. */
static size_t partition(const fsel_splitter_t *s, uint32_t last_left_rank, uint32_t *rows, size_t count)
{
    size_t left = 0;
    for (size_t k = 0; k < count; k++) {
        rows[left] = s->spare_rows[k - left] = rows[k];
        left += s->bins.ranks[k] <= last_left_rank;
    }
    memcpy(rows + left, s->spare_rows, (count - left) * sizeof *rows);
    return left;
}

static fsel_status_t split_in_window(const fsel_run_t *run, fsel_splitter_t *s, const fsel_node_rows_t *node,
                                     uint32_t *rows, fsel_split_t *split)
{
    const uint32_t *kept = s->spare_rows;
    fsel_bins_gather(&s->bins, &s->table, split->column, rows, node->count);
    fsel_node_rows_t window = fsel_bins_window(&s->bins, node, rows, s->spare_rows);
    FSEL_TRY(sort_lanes(run, s, &split->column, 1, kept, &window));
    const fsel_cut_t cut = s->kernels->best_cut(&window, s->keys, 1);
    if (!cut.left)
        return FSEL_OK;
    split->border = (fsel_border_t){kept[s->keys[cut.left - 1].lane[0] & window.place_mask],
                                    kept[s->keys[cut.left].lane[0] & window.place_mask]};
    split->left = partition(s, s->table.columns[split->column].ranks[split->border.below], rows, node->count);
    return FSEL_OK;
}

static fsel_status_t split_by_bins(const fsel_run_t *run, fsel_splitter_t *s, fsel_random_t *random,
                                   const fsel_node_rows_t *node, uint32_t *rows, fsel_split_t *split)
{
    const fsel_node_rows_t binned = fsel_bins_node(&s->bins, node);
    double best = -1;
    memset(s->keys, 0, binned.count * sizeof *s->keys);
    for (size_t first = 0; first < s->tries; first += FSEL_LANES) {
        const size_t lanes = fsel_min(FSEL_LANES, s->tries - first);
        uint32_t drawn[FSEL_LANES] = {0};
        for (size_t l = 0; l < lanes; l++) {
            drawn[l] = draw_column(s, random);
            fsel_bins_gather(&s->bins, &s->table, drawn[l], rows, node->count);
            fsel_bins_fill(&s->bins, node, l, s->keys);
            FSEL_TRY(fsel_run_pace(run, first + l, 4 * node->count));
        }
        const fsel_cut_t cut = s->kernels->best_cut(&binned, s->keys, lanes);
        if (cut.score > best) {
            best = cut.score;
            split->column = drawn[cut.lane];
            fsel_bins_set_window(&s->bins, &binned, s->keys, cut);
        }
    }
    return best < 0 ? FSEL_OK : split_in_window(run, s, node, rows, split);
}

fsel_status_t fsel_split_find(const fsel_run_t *run, fsel_splitter_t *splitter, fsel_random_t *random,
                              fsel_node_rows_t *node, uint32_t *rows, fsel_split_t *split)
{
    *split = (fsel_split_t){0};
    splitter->turn++;
    if (fsel_bins_node(&splitter->bins, node).count)
        return split_by_bins(run, splitter, random, node, rows, split);
    return split_by_sorting(run, splitter, random, node, rows, split);
}
