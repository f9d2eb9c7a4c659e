/* The hot loops, behind a table that is chosen for the processor at run time. Matrices are column-major.
 * Results differ between tables in their last bits, but never with the alignment of the arguments. */
#ifndef FSEL_KERNELS_KERNELS_H
#define FSEL_KERNELS_KERNELS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FSEL_SET,
    FSEL_ADD,
    FSEL_SUBTRACT
} fsel_update_t;

/* C, which is rows x cols, from a product of A and B that sums over `depth`. Any size may be 0. */
typedef struct {
    size_t rows, cols, depth;
    const double *a;
    size_t lda;
    const double *b;
    size_t ldb;
    double *c;
    size_t ldc;
    fsel_update_t update;
} fsel_product_t;

typedef void fsel_multiply_t(const fsel_product_t *product);

/* Cutting a product at multiples of this many rows of C changes no bit of the result. */
enum {
    FSEL_ROW_GRAIN = 96
};

enum {
    FSEL_SYMMETRIC_BLOCK = 8
};

typedef struct {
    double mean, squares;
    double mean_correction; /* what rounding took from `mean` */
} fsel_moments_t;

typedef struct {
    double low, high, mean;
} fsel_extent_t;

/* Per row, as standardised columns z are taken in turn. */
typedef struct {
    double *sum, *last, *slope; /* of z; its last value, and its last step */
    double *roughness, *peak;   /* the sum of its squared second differences, and its largest square */
} fsel_profile_t;

typedef struct {
    const char *name;
    double (*dot)(size_t count, const double *x, const double *y);
    /* y += factor * x */
    void (*axpy)(size_t count, double factor, const double *x, double *y);
    /* out = factor * x; they may be the same */
    void (*scale)(size_t count, double factor, const double *x, double *out);
    /* out = x * y, element by element; it may be either of them */
    void (*multiply)(size_t count, const double *x, const double *y, double *out);
    /* The largest |x|, or NaN if any x is NaN or infinite. */
    double (*largest)(size_t count, const double *x);
    /* The largest of 0 and a + c[0] b + t (c[1] u + c[2] t), element by element. */
    double (*largest_quadratic)(size_t count, const double *a, const double *b, const double *t,
                                const double *u, const double *c);
    /* Of at least one value. The mean is not finite if any x is not, and the ends then mean nothing. */
    fsel_extent_t (*extent)(size_t count, const double *x);
    /* out = root * (x - mean), where `sqrt_weight` holds the square roots of the weights. The mean and the
     * sum of out's squares are over the first `fitted` rows, whose weights sum to `total`. Centring is done
     * twice, to remove the first mean's rounding. `x` and `out` may be the same. */
    fsel_moments_t (*centre)(size_t count, size_t fitted, const double *x, const double *sqrt_weight,
                             double total, double *out);
    /* The same `out`, from moments that are known. */
    void (*shift)(size_t count, const double *x, const double *sqrt_weight, double mean,
                  double mean_correction, double *out);
    /* The same moments in one pass, from an origin that is near the mean. */
    fsel_moments_t (*moments)(size_t count, const double *x, const double *sqrt_weight, double total,
                              double origin);
    /* Takes z = (x - centre) scale into the profile, with this weight in the roughness. */
    void (*profile)(size_t count, const double *x, double centre, double scale, double weight,
                    fsel_profile_t p);
    /* Bit i says whether value - x[i] < bounds[i]. The count is a multiple of 16, and at most 64. */
    uint64_t (*below)(size_t count, double value, const double *x, const double *bounds);
    /* out = A x, for a symmetric A. It reads only the upper half, and the whole of each block of
     * FSEL_SYMMETRIC_BLOCK on the diagonal. */
    void (*symmetric)(size_t order, const double *a, size_t ld, const double *x, double *out);
    fsel_multiply_t *ab;  /* A B */
    fsel_multiply_t *atb; /* A'B */
    fsel_multiply_t *abt; /* A B' */
    /* As fsel_checksum(). */
    uint32_t (*checksum)(uint32_t crc, const void *bytes, size_t size);
    size_t tile_rows; /* of A B and A B': the fewest rows of C that run at full speed */
} fsel_kernels_t;

/* The fastest table for this processor. */
const fsel_kernels_t *fsel_kernels(void);

/* Every table that this processor can run: plain C at 0, then faster ones, then NULL. */
const fsel_kernels_t *fsel_kernels_at(size_t index);

static inline double fsel_dot(size_t count, const double *x, const double *y)
{
    return fsel_kernels()->dot(count, x, y);
}

static inline void fsel_axpy(size_t count, double factor, const double *x, double *y)
{
    fsel_kernels()->axpy(count, factor, x, y);
}

static inline void fsel_scale(size_t count, double factor, const double *x, double *out)
{
    fsel_kernels()->scale(count, factor, x, out);
}

static inline void fsel_multiply(size_t count, const double *x, const double *y, double *out)
{
    fsel_kernels()->multiply(count, x, y, out);
}

/* For a short stretch of a long column, which is over before the processor has seen the pattern. */
static inline void fsel_prefetch(size_t count, const double *x)
{
    for (size_t i = 0; i < count; i += 8)
        fsel_prefetch_far(x + i);
}

/* These take the members of a product: fsel_ab(rows, cols, depth, a, lda, b, ldb, c, ldc, FSEL_SET). */
#define fsel_ab(...) fsel_kernels()->ab(&(const fsel_product_t){__VA_ARGS__})
#define fsel_atb(...) fsel_kernels()->atb(&(const fsel_product_t){__VA_ARGS__})
#define fsel_abt(...) fsel_kernels()->abt(&(const fsel_product_t){__VA_ARGS__})

#endif
