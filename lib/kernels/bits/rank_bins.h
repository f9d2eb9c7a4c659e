/* The bins of forest/bins.h. Every table compiles the same fsel_find_bins(), whose loops fill any vector. */
#ifndef FSEL_KERNELS_BITS_RANK_BINS_H
#define FSEL_KERNELS_BITS_RANK_BINS_H

#include "kernels/bits/bits.h"

enum {
    FSEL_BINS_PER_OCTAVE = 8
};

static inline uint32_t fsel_float_bits(float value)
{
    uint32_t bits;
    fsel_load_unaligned(bits, &value);
    return bits;
}

/* The bin that lies so many rows from an end. A float's leading bits are a logarithm. */
static inline uint32_t fsel_bin_at(float distance)
{
    const uint32_t octave = 1U << (FLT_MANT_DIG - 1);
    return (fsel_float_bits(distance + FSEL_BINS_PER_OCTAVE) - fsel_float_bits(FSEL_BINS_PER_OCTAVE)) /
           (octave / FSEL_BINS_PER_OCTAVE);
}

/* The margin is for rounding. */
static inline uint32_t fsel_count_bins(size_t rows)
{
    return 2 * (fsel_bin_at(0.501F * (float)rows) + 1);
}

static inline void fsel_find_bins(const uint32_t *ranks, size_t count, uint32_t *bin_of)
{
    int32_t lowest = INT32_MAX, highest = 0;
    for (size_t k = 0; k < count; k++) {
        const int32_t rank = (int32_t)ranks[k];
        lowest = rank < lowest ? rank : lowest;
        highest = rank > highest ? rank : highest;
    }
    const float rows_per_rank = (float)count / (float)(highest - lowest + 1);
    const uint32_t last = fsel_count_bins(count) - 1;
    for (size_t k = 0; k < count; k++) {
        const int32_t up = (int32_t)ranks[k] - lowest, down = highest - (int32_t)ranks[k];
        const int32_t upper = -(up >= down); /* a mask, because a branch here could not be foreseen */
        const uint32_t bin = fsel_bin_at((float)(up + ((down - up) & upper)) * rows_per_rank);
        bin_of[k] = bin + ((last - 2 * bin) & (uint32_t)upper);
    }
}

#endif
