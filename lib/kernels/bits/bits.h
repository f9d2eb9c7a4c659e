/* The hot loops over levels and ranks, behind a table that is chosen for the processor at run time: counting
 * bits for information, and sorting and cutting for trees. Every table gives the same bits. */
#ifndef FSEL_KERNELS_BITS_BITS_H
#define FSEL_KERNELS_BITS_BITS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FSEL_BLOCK = 32,       /* the features whose bits are counted together */
    FSEL_LEAST_TERMS = 32, /* a table of terms is at least this long */
    FSEL_LANES = 8         /* the columns that are sorted together */
};

/* A set of rows, with a bit for each. */
typedef struct {
    const uint64_t *bits; /* from word `first` on; the words outside are 0 */
    uint32_t first, words;
    uint32_t rows;
    uint32_t union_rows; /* in the last mask of a union, the rows of all its masks; else 0 */
} fsel_mask_t;

/* The contingency tables of a block of features against disjoint masks, and against unions of those. */
typedef struct {
    const uint64_t *planes; /* [level][word][FSEL_BLOCK]: the rows at which each feature has that level */
    size_t levels, words;
    const fsel_mask_t *masks;
    size_t mask_count;
    const int64_t *terms; /* what a cell adds, by its count */
} fsel_tables_t;

/* An entry of several columns. Each key holds a rank in its high bits and a place in its low ones. An array
 * of these has room for a multiple of FSEL_LANES entries. */
typedef struct {
    _Alignas(32) uint32_t lane[FSEL_LANES];
} fsel_keys_t;

typedef struct {
    double weight, amount;
} fsel_load_t;

/* The rows of a tree's node, by place. With W the weight and A the amount on the left of a cut, its score is
 * A^2 / (W (weight - W)). With classes it is the sum, over both sides, of the squared class weights over the
 * side's weight; a row's amount must then be its weight times its class's. */
typedef struct {
    size_t count;
    uint32_t place_mask;
    const fsel_load_t *loads;
    double weight;
    const uint8_t *class_of; /* NULL without classes */
    size_t classes;
    double class_squares; /* the sum of the squared class weights */
    double *scratch;      /* classes x FSEL_LANES */
} fsel_node_rows_t;

typedef struct {
    double score;        /* negative if no lane has two ranks */
    uint32_t lane, left; /* `left` counts the entries before the cut */
} fsel_cut_t;

typedef struct {
    const char *name;
    /* For each feature of the block, sums the terms of the cells of both tables. */
    void (*sum_cells)(const fsel_tables_t *tables, int64_t *of_masks, int64_t *of_unions);
    /* keys[k].lane[l] = ranks[l][rows[k] * stride] << shift | k */
    void (*gather)(size_t count, const uint32_t *rows, const uint32_t *const *ranks, size_t stride,
                   unsigned shift, fsel_keys_t *keys);
    /* Sorts each lane, rising. */
    void (*sort)(size_t count, fsel_keys_t *keys);
    /* The best cut between two ranks in the first `lanes` lanes, though all must hold sorted keys. Ties go
     * to the first lane, and then to the first cut. */
    fsel_cut_t (*best_cut)(const fsel_node_rows_t *node, const fsel_keys_t *keys, size_t lanes);
    /* The bin of each of a node's ranks, as in rank_bins.h. */
    void (*find_bins)(const uint32_t *ranks, size_t count, uint32_t *bin_of);
} fsel_bit_kernels_t;

/* The fastest table for this processor. */
const fsel_bit_kernels_t *fsel_bit_kernels(void);

/* Every table that this processor can run: plain C at 0, then faster ones, then NULL. */
const fsel_bit_kernels_t *fsel_bit_kernels_at(size_t index);

extern const fsel_bit_kernels_t fsel_bits_plain, fsel_bits_avx2, fsel_bits_avx512, fsel_bits_neon;

#endif
