#include "kernels/bits/bits.h"

#include <arm_neon.h>

#define WIDTH 2
typedef int64_t longs_t FSEL_VECTOR(16);
typedef double reals_t FSEL_VECTOR(16);
typedef uint32x4x2_t entry_t;

static inline longs_t count_bits(longs_t words)
{
    return (longs_t)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)words))));
}

static inline longs_t look_up(const int64_t *terms, longs_t counts, size_t largest_count)
{
    (void)largest_count;
    return (longs_t){terms[counts[0]], terms[counts[1]]};
}

static inline void order(entry_t *low, entry_t *high)
{
    const entry_t a = *low, b = *high;
    *low = (entry_t){{vminq_u32(a.val[0], b.val[0]), vminq_u32(a.val[1], b.val[1])}};
    *high = (entry_t){{vmaxq_u32(a.val[0], b.val[0]), vmaxq_u32(a.val[1], b.val[1])}};
}

static inline reals_t larger(reals_t a, reals_t b)
{
    return (reals_t)vmaxnmq_f64((float64x2_t)a, (float64x2_t)b);
}

static inline longs_t widen(const uint32_t *keys)
{
    return (longs_t)vmovl_u32(vld1_u32(keys));
}

static inline void load_rows(const fsel_load_t *loads, const uint32_t *keys, uint32_t mask, reals_t *weights,
                             reals_t *amounts)
{
    const float64x2_t first = vld1q_f64(&loads[keys[0] & mask].weight);
    const float64x2_t second = vld1q_f64(&loads[keys[1] & mask].weight);
    *weights = (reals_t)vzip1q_f64(first, second);
    *amounts = (reals_t)vzip2q_f64(first, second);
}

#include "kernels/bits/cell_loops.h"
#include "kernels/bits/cut_loops.h"
#include "kernels/bits/rank_bins.h"
#include "kernels/bits/sort_loops.h"

const fsel_bit_kernels_t fsel_bits_neon = {"neon", sum_cells, gather, sort, best_cut, fsel_find_bins};
