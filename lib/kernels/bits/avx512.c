#include "kernels/bits/x86.h"

#define WIDTH 8
typedef int64_t longs_t FSEL_VECTOR(64);
typedef __m512d reals_t;

static inline longs_t count_bits(longs_t words)
{
    return (longs_t)_mm512_popcnt_epi64((__m512i)words);
}

static inline __m512i look_up_16(const int64_t *terms, longs_t counts)
{
    return _mm512_permutex2var_epi64(_mm512_loadu_si512(terms), (__m512i)counts,
                                     _mm512_loadu_si512(terms + 8));
}

/* A gather costs as much as ten permutes, and most cells of a wide table are small. */
static inline longs_t look_up(const int64_t *terms, longs_t counts, size_t largest_count)
{
    if (largest_count < 16)
        return (longs_t)look_up_16(terms, counts);
    if (_mm512_cmpge_epi64_mask((__m512i)counts, _mm512_set1_epi64(FSEL_LEAST_TERMS)))
        return (longs_t){terms[counts[0]], terms[counts[1]], terms[counts[2]], terms[counts[3]],
                         terms[counts[4]], terms[counts[5]], terms[counts[6]], terms[counts[7]]};
    return (longs_t)_mm512_mask_blend_epi64(_mm512_test_epi64_mask((__m512i)counts, _mm512_set1_epi64(16)),
                                            look_up_16(terms, counts), look_up_16(terms + 16, counts));
}

static inline reals_t larger(reals_t a, reals_t b)
{
    return _mm512_max_pd(a, b);
}

static inline longs_t widen(const uint32_t *keys)
{
    return (longs_t)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)keys));
}

static inline __m512d load_alternate_rows(const fsel_load_t *loads, const uint32_t *keys, uint32_t mask)
{
    return _mm512_insertf64x4(_mm512_castpd256_pd512(load_two_rows(loads, keys[0] & mask, keys[2] & mask)),
                              load_two_rows(loads, keys[4] & mask, keys[6] & mask), 1);
}

static inline void load_rows(const fsel_load_t *loads, const uint32_t *keys, uint32_t mask, reals_t *weights,
                             reals_t *amounts)
{
    const __m512d even = load_alternate_rows(loads, keys, mask),
                  odd = load_alternate_rows(loads, keys + 1, mask);
    *weights = _mm512_unpacklo_pd(even, odd);
    *amounts = _mm512_unpackhi_pd(even, odd);
}

#include "kernels/bits/cell_loops.h"
#include "kernels/bits/cut_loops.h"
#include "kernels/bits/rank_bins.h"
#include "kernels/bits/sort_loops.h"

const fsel_bit_kernels_t fsel_bits_avx512 = {"avx512", sum_cells, gather, sort, best_cut, fsel_find_bins};
