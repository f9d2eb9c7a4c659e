/* The reference for the other tables, and the only one on a processor that has none of them. */
#include "kernels/bits/rank_bins.h"

static void sum_cells(const fsel_tables_t *tables, int64_t *of_masks, int64_t *of_unions)
{
    for (size_t f = 0; f < FSEL_BLOCK; f++) {
        of_masks[f] = of_unions[f] = 0;
        for (size_t level = 0; level < tables->levels; level++) {
            const uint64_t *plane = tables->planes + level * tables->words * FSEL_BLOCK + f;
            size_t in_union = 0;
            for (size_t m = 0; m < tables->mask_count; m++) {
                const fsel_mask_t *mask = &tables->masks[m];
                size_t count = 0;
                for (size_t w = 0; w < mask->words; w++)
                    count += fsel_count_ones(plane[(mask->first + w) * FSEL_BLOCK] & mask->bits[w]);
                of_masks[f] += tables->terms[count];
                in_union += count;
                if (mask->union_rows) {
                    of_unions[f] += tables->terms[in_union];
                    in_union = 0;
                }
            }
        }
    }
}

static void gather(size_t count, const uint32_t *rows, const uint32_t *const *ranks, size_t stride,
                   unsigned shift, fsel_keys_t *keys)
{
    for (uint32_t k = 0; k < count; k++)
        for (size_t l = 0; l < FSEL_LANES; l++)
            keys[k].lane[l] = ranks[l][rows[k] * stride] << shift | k;
}

/* Shell's sort. */
static void sort(size_t count, fsel_keys_t *keys)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (size_t l = 0; l < FSEL_LANES; l++)
            for (size_t i = gap; i < count; i++) {
                const uint32_t key = keys[i].lane[l];
                size_t j = i;
                for (; j >= gap && keys[j - gap].lane[l] > key; j -= gap)
                    keys[j].lane[l] = keys[j - gap].lane[l];
                keys[j].lane[l] = key;
            }
    }
}

static fsel_cut_t best_cut(const fsel_node_rows_t *node, const fsel_keys_t *keys, size_t lanes)
{
    fsel_cut_t best = {-1, 0, 0};
    for (uint32_t l = 0; l < lanes; l++) {
        double weight = 0, amount = 0, squares = 0;
        for (size_t c = 0; node->class_of && c < node->classes; c++)
            node->scratch[c] = 0;
        for (uint32_t left = 1; left < node->count; left++) {
            const uint32_t key = keys[left - 1].lane[l], place = key & node->place_mask;
            const fsel_load_t load = node->loads[place];
            weight += load.weight;
            amount += load.amount;
            const double rest = node->weight - weight;
            double gain = amount * amount;
            if (node->class_of) {
                double *seen = &node->scratch[node->class_of[place]];
                squares += load.weight * (*seen + *seen + load.weight);
                *seen += load.weight;
                gain = squares * node->weight + (node->class_squares - amount - amount) * weight;
            }
            if ((key ^ keys[left].lane[l]) > node->place_mask && rest > 0 &&
                gain / (weight * rest) > best.score)
                best = (fsel_cut_t){gain / (weight * rest), l, left};
        }
    }
    return best;
}

const fsel_bit_kernels_t fsel_bits_plain = {"plain", sum_cells, gather, sort, best_cut, fsel_find_bins};
