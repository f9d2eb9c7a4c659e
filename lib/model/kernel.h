/* The predictor of Gaussian processes. It has spaces, each with axes and some points. Each term of a space
 * adds, to a range of the outputs, the sum over its points of
 *     weight * shape(rate * |(features - centre) axes - point|^2). */
#ifndef FSEL_MODEL_KERNEL_H
#define FSEL_MODEL_KERNEL_H

#include <math.h>
#include <stddef.h>

/* Neither takes an exp(), whose bits would depend on the processor. */
typedef enum {
    FSEL_MULTIQUADRIC = 0,      /* -sqrt(1 + u), which goes on rising or falling beyond the points */
    FSEL_RATIONAL_QUADRATIC = 1 /* 1 / (1 + u)^2, which fades there */
} fsel_shape_t;

/* `values` may be `distances`, which are squared. It is inline so that fits can compile it for wider vectors.
 */
static inline void fsel_shape_values(fsel_shape_t shape, double rate, size_t count, const double *distances,
                                     double *values)
{
    for (size_t i = 0; shape == FSEL_MULTIQUADRIC && i < count; i++)
        values[i] = -sqrt(1 + rate * distances[i]);
    for (size_t i = 0; shape == FSEL_RATIONAL_QUADRATIC && i < count; i++) {
        const double base = 1 + rate * distances[i];
        values[i] = 1 / (base * base);
    }
}

#endif
