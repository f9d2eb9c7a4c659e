/* A large node's rows, summed in bins by rank. The sums stand in for the rows, so best_cut() scores the
 * borders between bins with nothing sorted. Only the rows beside the best border need an order.
 *
 * A cut's score changes with the ratio of its sides, so a bin spans up to an eighth of its distance from the
 * nearer end. At the ends the bins hold about one row each, and a rare extreme is found as by sorting. */
#ifndef FSEL_FOREST_BINS_H
#define FSEL_FOREST_BINS_H

#include "forest/table.h"
#include "kernels/bits/bits.h"

/* One thread's room. */
typedef struct {
    uint32_t *ranks, *bin_of; /* per row of the node, in the column that was gathered last */
    uint32_t *places;
    fsel_load_t *loads;
    uint8_t *class_of;
    /* The window: its first and last bin, and the sums by class of all that is below. */
    uint32_t first, last;
    fsel_load_t below[FSEL_LIMIT_CLASSES];
} fsel_bins_t;

/* Check the pool afterwards. */
fsel_bins_t fsel_bins_make(size_t rows, fsel_pool_t *pool);

/* The node with an entry for each bin and class. Its count is 0 if the rows are too few for bins to pay. */
fsel_node_rows_t fsel_bins_node(const fsel_bins_t *bins, const fsel_node_rows_t *node);

void fsel_bins_gather(const fsel_bins_t *bins, const fsel_forest_table_t *table, size_t column,
                      const uint32_t *rows, size_t count);

/* Sums the rows by their gathered bins into one lane of that binned node, and writes the lane's keys. */
void fsel_bins_fill(const fsel_bins_t *bins, const fsel_node_rows_t *node, size_t lane, fsel_keys_t *keys);

/* Takes the two bins beside a cut of the binned node as the window. */
void fsel_bins_set_window(fsel_bins_t *bins, const fsel_node_rows_t *binned, const fsel_keys_t *keys,
                          fsel_cut_t cut);

/* A node whose cuts are those within the window, and score the same. The rows up to the window's lowest rank
 * are summed by class, and of those at its highest only one is kept. The window's column must be gathered.
 * @param kept  Receives the row behind each entry. There are at most the node's rows plus its classes. */
fsel_node_rows_t fsel_bins_window(const fsel_bins_t *bins, const fsel_node_rows_t *node, const uint32_t *rows,
                                  uint32_t *kept);

#endif
