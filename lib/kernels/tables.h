/* The tables, and the parts that they share. */
#ifndef FSEL_KERNELS_TABLES_H
#define FSEL_KERNELS_TABLES_H

#include "kernels/blas.h"

/* Every set of kernels gives its vector loops these names, so a table states only what differs. */
#define FSEL_KERNEL_TABLE(name, ab, atb, abt, checksum, tile_rows)                                           \
    {                                                                                                        \
        name, dot, axpy, scale, elementwise, largest, largest_quadratic, extent, centre, shift, moments,     \
            profile, below, symmetric, ab, atb, abt, checksum, tile_rows                                     \
    }

extern const fsel_kernels_t fsel_kernels_plain, fsel_kernels_blas;
extern const fsel_kernels_t fsel_kernels_avx2, fsel_kernels_avx512, fsel_kernels_neon;

uint32_t fsel_checksum_clmul(uint32_t crc, const void *bytes, size_t size);

static inline fsel_moments_t fsel_moments_of(double first_mean, double second_mean, double squares)
{
    const double mean = first_mean + second_mean;
    return (fsel_moments_t){mean, squares, second_mean - (mean - first_mean)};
}

/* What a product with no depth leaves in C. */
static inline void fsel_product_of_nothing(const fsel_product_t *p)
{
    for (size_t j = 0; p->update == FSEL_SET && j < p->cols; j++)
        for (size_t i = 0; i < p->rows; i++)
            p->c[i + j * p->ldc] = 0;
}

#endif
