#include "kernels/bits/x86.h"

#define WIDTH 4
typedef int64_t longs_t FSEL_VECTOR(32);
typedef __m256d reals_t;

static inline __m256i count_nibbles(__m256i nibbles)
{
    return _mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)), nibbles);
}

static inline longs_t count_bits(longs_t words)
{
    const __m256i nibbles = _mm256_set1_epi8(0x0f);
    const __m256i low = count_nibbles((__m256i)words & nibbles);
    const __m256i high = count_nibbles(_mm256_srli_epi16((__m256i)words, 4) & nibbles);
    return (longs_t)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

static inline longs_t look_up(const int64_t *terms, longs_t counts, size_t largest_count)
{
    (void)largest_count;
    return (longs_t){terms[counts[0]], terms[counts[1]], terms[counts[2]], terms[counts[3]]};
}

static inline reals_t larger(reals_t a, reals_t b)
{
    return _mm256_max_pd(a, b);
}

static inline longs_t widen(const uint32_t *keys)
{
    return (longs_t)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)keys));
}

static inline void load_rows(const fsel_load_t *loads, const uint32_t *keys, uint32_t mask, reals_t *weights,
                             reals_t *amounts)
{
    const __m256d even = load_two_rows(loads, keys[0] & mask, keys[2] & mask);
    const __m256d odd = load_two_rows(loads, keys[1] & mask, keys[3] & mask);
    *weights = _mm256_unpacklo_pd(even, odd);
    *amounts = _mm256_unpackhi_pd(even, odd);
}

#include "kernels/bits/cell_loops.h"
#include "kernels/bits/cut_loops.h"
#include "kernels/bits/rank_bins.h"
#include "kernels/bits/small_cell_loops.h"
#include "kernels/bits/sort_loops.h"

static void sum_any_cells(const fsel_tables_t *tables, int64_t *of_masks, int64_t *of_unions)
{
    (has_small_cells(tables) ? sum_small_cells : sum_cells)(tables, of_masks, of_unions);
}

const fsel_bit_kernels_t fsel_bits_avx2 = {"avx2", sum_any_cells, gather, sort, best_cut, fsel_find_bins};
