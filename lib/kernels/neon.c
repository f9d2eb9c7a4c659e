#include "base/checksum.h"

#include <arm_neon.h>

typedef float64x2_t vec_t;
enum {
    LANES = 2,
    TILE_VECTORS = 4,
    TILE_COLS = 6,
    CROSS_COLS = 6
};

#define vec_all vdupq_n_f64
#define vec_load vld1q_f64
#define vec_store vst1q_f64
#define vec_max vmaxnmq_f64 /* as on x86, a NaN on the left is passed over */
#define vec_min vminq_f64
#define vec_abs vabsq_f64
#define vec_sum vaddvq_f64

static inline vec_t vec_fma(vec_t a, vec_t b, vec_t sum)
{
    return vfmaq_f64(sum, a, b);
}

static inline unsigned vec_less(vec_t a, vec_t b)
{
    return (unsigned)(a[0] < b[0]) | (unsigned)(a[1] < b[1]) << 1;
}

/* With two lanes, a part is one value. */
static inline vec_t vec_load_part(const double *x, size_t count)
{
    (void)count;
    return (vec_t){x[0], 0};
}

static inline void vec_store_part(double *x, size_t count, vec_t value)
{
    (void)count;
    x[0] = value[0];
}

static inline void vec_sum_four(const vec_t *v, double *sums)
{
    vec_store(sums, vpaddq_f64(v[0], v[1]));
    vec_store(sums + 2, vpaddq_f64(v[2], v[3]));
}

#include "kernels/product_loops.h"

const fsel_kernels_t fsel_kernels_neon = FSEL_KERNEL_TABLE("neon", ab, atb, abt, fsel_checksum, TILE_ROWS);
