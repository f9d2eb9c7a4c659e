#include <immintrin.h>
#include <stddef.h>

typedef __m512d vec_t;
enum {
    LANES = 8,
    TILE_VECTORS = 4,
    TILE_COLS = 6,
    CROSS_COLS = 6
};

#define vec_all _mm512_set1_pd
#define vec_load _mm512_loadu_pd
#define vec_store _mm512_storeu_pd
#define vec_fma _mm512_fmadd_pd
#define vec_max _mm512_max_pd
#define vec_min _mm512_min_pd
#define vec_abs _mm512_abs_pd
#define vec_sum _mm512_reduce_add_pd
#define vec_less(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ)

static inline vec_t vec_load_part(const double *x, size_t count)
{
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), x);
}

static inline void vec_store_part(double *x, size_t count, vec_t value)
{
    _mm512_mask_storeu_pd(x, (__mmask8)((1U << count) - 1), value);
}

static inline void vec_sum_four(const vec_t *v, double *sums)
{
    const vec_t first = _mm512_unpacklo_pd(v[0], v[1]) + _mm512_unpackhi_pd(v[0], v[1]);
    const vec_t second = _mm512_unpacklo_pd(v[2], v[3]) + _mm512_unpackhi_pd(v[2], v[3]);
    const vec_t both = _mm512_shuffle_f64x2(first, second, 0x88) + _mm512_shuffle_f64x2(first, second, 0xdd);
    const vec_t all = _mm512_shuffle_f64x2(both, both, 0x08) + _mm512_shuffle_f64x2(both, both, 0x0d);
    _mm256_storeu_pd(sums, _mm512_castpd512_pd256(all));
}

#include "kernels/product_loops.h"

const fsel_kernels_t fsel_kernels_avx512 =
    FSEL_KERNEL_TABLE("avx512", ab, atb, abt, fsel_checksum_clmul, TILE_ROWS);
