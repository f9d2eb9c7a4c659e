#include "forest/bins.h"

#include "kernels/bits/rank_bins.h"

enum {
    LEAST_ROWS = 512,
    LEAST_ROWS_PER_CELL = 4,
    PLACE_BITS = 23,
    RANKS_PER_CACHE_LINE = 16
};

fsel_bins_t fsel_bins_make(size_t rows, fsel_pool_t *pool)
{
    const size_t room = rows < LEAST_ROWS ? 0 : rows, cells = room * FSEL_LANES / LEAST_ROWS_PER_CELL;
    return (fsel_bins_t){.ranks = fsel_pool_take(pool, room, sizeof(uint32_t)),
                         .bin_of = fsel_pool_take(pool, room, sizeof(uint32_t)),
                         .places = fsel_pool_take(pool, room, sizeof(uint32_t)),
                         .loads = fsel_pool_take(pool, cells, sizeof(fsel_load_t)),
                         .class_of = fsel_pool_take(pool, cells, sizeof(uint8_t))};
}

static size_t cells_per_bin(const fsel_node_rows_t *node)
{
    return node->class_of ? node->classes : 1;
}

static fsel_node_rows_t with_entries(const fsel_bins_t *bins, fsel_node_rows_t node, size_t count)
{
    node.count = count;
    node.place_mask = (1U << PLACE_BITS) - 1;
    node.loads = bins->loads;
    node.class_of = node.class_of ? bins->class_of : NULL;
    return node;
}

fsel_node_rows_t fsel_bins_node(const fsel_bins_t *bins, const fsel_node_rows_t *node)
{
    const size_t cells = node->count < LEAST_ROWS ? 0 : fsel_count_bins(node->count) * cells_per_bin(node);
    return with_entries(bins, *node, cells * LEAST_ROWS_PER_CELL <= node->count ? cells : 0);
}

void fsel_bins_gather(const fsel_bins_t *bins, const fsel_forest_table_t *table, size_t column,
                      const uint32_t *rows, size_t count)
{
    const bool sparse = count < table->rows / RANKS_PER_CACHE_LINE;
    const uint32_t *ranks = (sparse ? table->strided : table->columns)[column].ranks;
    const size_t stride = sparse ? table->stride : 1;
    FSEL_UNROLL_8
    for (size_t k = 0; k < count; k++)
        bins->ranks[k] = ranks[rows[k] * stride];
    fsel_bit_kernels()->find_bins(bins->ranks, count, bins->bin_of);
}

static inline void add_load(fsel_load_t *sum, fsel_load_t load)
{
    *sum = (fsel_load_t){sum->weight + load.weight, sum->amount + load.amount};
}

void fsel_bins_fill(const fsel_bins_t *bins, const fsel_node_rows_t *node, size_t lane, fsel_keys_t *keys)
{
    const size_t count = fsel_count_bins(node->count), width = cells_per_bin(node),
                 first = lane * count * width;
    fsel_load_t *cells = memset(bins->loads + first, 0, count * width * sizeof *cells);
    if (node->class_of)
        for (size_t k = 0; k < node->count; k++)
            add_load(&cells[bins->bin_of[k] * width + node->class_of[k]], node->loads[k]);
    else
        for (size_t k = 0; k < node->count; k++)
            add_load(&cells[bins->bin_of[k]], node->loads[k]);
    /* An empty bin ties with the one before it. */
    for (size_t bin = 0, filled = 0; bin < count; bin++) {
        for (size_t cell = bin * width; cell < (bin + 1) * width; cell++)
            filled = cells[cell].weight > 0 ? bin : filled;
        for (size_t c = 0, cell = bin * width; c < width; c++, cell++) {
            keys[cell].lane[lane] = (uint32_t)(filled << PLACE_BITS | (first + cell));
            bins->class_of[first + cell] = (uint8_t)c;
        }
    }
}

void fsel_bins_set_window(fsel_bins_t *bins, const fsel_node_rows_t *binned, const fsel_keys_t *keys,
                          fsel_cut_t cut)
{
    const size_t width = cells_per_bin(binned);
    const fsel_load_t *cells = binned->loads + cut.lane * binned->count;
    bins->first = keys[cut.left - 1].lane[cut.lane] >> PLACE_BITS;
    bins->last = keys[cut.left].lane[cut.lane] >> PLACE_BITS;
    for (size_t c = 0; c < width; c++) {
        fsel_load_t sum = {0, 0};
        for (size_t bin = 0; bin < bins->first; bin++)
            add_load(&sum, cells[bin * width + c]);
        bins->below[c] = sum;
    }
}

/* Lists the places of the rows in the window, and finds one at each end of it.
 * @return How many there are. */
static size_t list_window(const fsel_bins_t *bins, size_t rows, uint32_t *lowest, uint32_t *highest)
{
    const uint32_t *ranks = bins->ranks, first = bins->first, span = bins->last - first;
    uint32_t *places = bins->places;
    size_t count = 0;
    for (uint32_t k = 0; k < rows; k++) {
        places[count] = k;
        count += bins->bin_of[k] - first <= span;
    }
    *lowest = *highest = places[0];
    for (const uint32_t *place = places; place < places + count; place++) {
        *lowest = ranks[*place] < ranks[*lowest] ? *place : *lowest;
        *highest = ranks[*place] > ranks[*highest] ? *place : *highest;
    }
    return count;
}

fsel_node_rows_t fsel_bins_window(const fsel_bins_t *bins, const fsel_node_rows_t *node, const uint32_t *rows,
                                  uint32_t *kept)
{
    uint32_t lowest, highest;
    const size_t count = list_window(bins, node->count, &lowest, &highest);
    size_t entries = cells_per_bin(node);
    for (size_t c = 0; c < entries; c++) {
        bins->loads[c] = bins->below[c];
        bins->class_of[c] = (uint8_t)c;
        kept[c] = rows[lowest];
    }
    for (const uint32_t *place = bins->places; place < bins->places + count; place++) {
        const uint8_t c = node->class_of ? node->class_of[*place] : 0;
        if (bins->ranks[*place] == bins->ranks[lowest]) {
            add_load(&bins->loads[c], node->loads[*place]);
        } else if (bins->ranks[*place] < bins->ranks[highest] || *place == highest) {
            bins->loads[entries] = node->loads[*place];
            bins->class_of[entries] = c;
            kept[entries++] = rows[*place];
        }
    }
    return with_entries(bins, *node, entries);
}
