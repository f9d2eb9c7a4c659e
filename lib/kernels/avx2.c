#include <immintrin.h>
#include <stddef.h>

typedef __m256d vec_t;
enum {
    LANES = 4,
    TILE_VECTORS = 3,
    TILE_COLS = 4,
    CROSS_COLS = 3
};

#define vec_all _mm256_set1_pd
#define vec_load _mm256_loadu_pd
#define vec_store _mm256_storeu_pd
#define vec_fma _mm256_fmadd_pd
#define vec_max _mm256_max_pd
#define vec_min _mm256_min_pd
#define vec_less(a, b) _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ))

static inline vec_t vec_abs(vec_t v)
{
    return _mm256_andnot_pd(vec_all(-0.0), v);
}

static inline __m256i first_lanes(size_t count)
{
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x((long long)count), _mm256_set_epi64x(3, 2, 1, 0));
}

static inline vec_t vec_load_part(const double *x, size_t count)
{
    return _mm256_maskload_pd(x, first_lanes(count));
}

static inline void vec_store_part(double *x, size_t count, vec_t value)
{
    _mm256_maskstore_pd(x, first_lanes(count), value);
}

static inline double vec_sum(vec_t v)
{
    const __m128d half = _mm256_castpd256_pd128(v) + _mm256_extractf128_pd(v, 1);
    return half[0] + half[1];
}

static inline void vec_sum_four(const vec_t *v, double *sums)
{
    const vec_t first = _mm256_hadd_pd(v[0], v[1]), second = _mm256_hadd_pd(v[2], v[3]);
    vec_store(sums, _mm256_permute2f128_pd(first, second, 0x21) + _mm256_blend_pd(first, second, 0xc));
}

#include "kernels/product_loops.h"

const fsel_kernels_t fsel_kernels_avx2 =
    FSEL_KERNEL_TABLE("avx2", ab, atb, abt, fsel_checksum_clmul, TILE_ROWS);
