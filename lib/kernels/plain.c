/* Plain C: the reference for the other tables. With its products from BLAS, it also serves processors
 * that have no table of their own. */
#include "base/checksum.h"
#include "kernels/tables.h"

#include <math.h>

static double dot(size_t count, const double *x, const double *y)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i] * y[i];
    return sum;
}

static void axpy(size_t count, double factor, const double *x, double *y)
{
    for (size_t i = 0; i < count; i++)
        y[i] += factor * x[i];
}

static void scale(size_t count, double factor, const double *x, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = factor * x[i];
}

static void elementwise(size_t count, const double *x, const double *y, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = x[i] * y[i];
}

static double largest(size_t count, const double *x)
{
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(x[i]))
            return NAN;
        most = fabs(x[i]) > most ? fabs(x[i]) : most;
    }
    return most;
}

static void profile(size_t count, const double *x, double centre, double factor, double weight,
                    fsel_profile_t p)
{
    for (size_t i = 0; i < count; i++) {
        const double z = (x[i] - centre) * factor, step = z - p.last[i], bend = step - p.slope[i];
        p.sum[i] += z;
        p.roughness[i] += weight * bend * bend;
        p.peak[i] = z * z > p.peak[i] ? z * z : p.peak[i];
        p.slope[i] = step;
        p.last[i] = z;
    }
}

static void symmetric(size_t order, const double *a, size_t ld, const double *x, double *out)
{
    for (size_t j = 0; j < order; j++) {
        out[j] = dot(j + 1, a + j * ld, x);
        axpy(j, x[j], a + j * ld, out);
    }
}

static uint64_t below(size_t count, double value, const double *x, const double *bounds)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(value - x[i] < bounds[i]) << i;
    return bits;
}

static double largest_quadratic(size_t count, const double *a, const double *b, const double *t,
                                const double *u, const double *c)
{
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = a[i] + c[0] * b[i] + t[i] * (c[1] * u[i] + c[2] * t[i]);
        most = value > most ? value : most;
    }
    return most;
}

static fsel_extent_t extent(size_t count, const double *x)
{
    double low = x[0], high = x[0], sum = 0;
    for (size_t i = 0; i < count; i++) {
        low = x[i] < low ? x[i] : low;
        high = x[i] > high ? x[i] : high;
        sum += x[i];
    }
    return (fsel_extent_t){low, high, sum / (double)count};
}

static void shift(size_t count, const double *x, const double *sqrt_weight, double mean,
                  double mean_correction, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = sqrt_weight[i] * (x[i] - mean - mean_correction);
}

static fsel_moments_t centre(size_t count, size_t fitted, const double *x, const double *sqrt_weight,
                             double total, double *out)
{
    double mean = 0, mean_correction = 0;
    for (size_t i = 0; i < fitted; i++)
        mean += sqrt_weight[i] * sqrt_weight[i] * x[i];
    mean /= total;
    for (size_t i = 0; i < fitted; i++)
        mean_correction += sqrt_weight[i] * sqrt_weight[i] * (x[i] - mean);
    mean_correction /= total;
    shift(count, x, sqrt_weight, mean, mean_correction, out);
    return fsel_moments_of(mean, mean_correction, dot(fitted, out, out));
}

static fsel_moments_t moments(size_t count, const double *x, const double *sqrt_weight, double total,
                              double origin)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = sqrt_weight[i] * (x[i] - origin);
        sum += sqrt_weight[i] * value;
        squares += value * value;
    }
    return fsel_moments_of(origin, sum / total, squares - sum * (sum / total));
}

static void multiply(const fsel_product_t *p, bool turn_a, bool turn_b)
{
    for (size_t j = 0; j < p->cols; j++) {
        for (size_t i = 0; i < p->rows; i++) {
            double sum = 0, *c = &p->c[i + j * p->ldc];
            for (size_t k = 0; k < p->depth; k++)
                sum += p->a[turn_a ? k + i * p->lda : i + k * p->lda] *
                       p->b[turn_b ? j + k * p->ldb : k + j * p->ldb];
            *c = p->update == FSEL_SET ? sum : p->update == FSEL_ADD ? *c + sum : *c - sum;
        }
    }
}

static void ab(const fsel_product_t *product)
{
    multiply(product, false, false);
}

static void atb(const fsel_product_t *product)
{
    multiply(product, true, false);
}

static void abt(const fsel_product_t *product)
{
    multiply(product, false, true);
}

static void blas_ab(const fsel_product_t *product)
{
    if (!fsel_blas_multiply(product, false, false))
        ab(product);
}

static void blas_atb(const fsel_product_t *product)
{
    if (!fsel_blas_multiply(product, true, false))
        atb(product);
}

static void blas_abt(const fsel_product_t *product)
{
    if (!fsel_blas_multiply(product, false, true))
        abt(product);
}

const fsel_kernels_t fsel_kernels_plain = FSEL_KERNEL_TABLE("plain", ab, atb, abt, fsel_checksum, 32);
const fsel_kernels_t fsel_kernels_blas =
    FSEL_KERNEL_TABLE("blas", blas_ab, blas_atb, blas_abt, fsel_checksum, 32);
