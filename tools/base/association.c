#include "base/association.h"

#include "base/memory.h"

#include <math.h>

double correlation(const double *x, const double *y, size_t count)
{
    size_t first = 0;
    while (first < count && isnan(x[first]))
        first++;
    /* About one of their own values, the sums of a constant are exactly 0. */
    double n = 0, sum_x = 0, sum_y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = first; i < count; i++) {
        if (isnan(x[i]))
            continue;
        const double dx = x[i] - x[first], dy = y[i] - y[first];
        n++;
        sum_x += dx;
        sum_y += dy;
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
    }
    xx -= sum_x * sum_x / n;
    xy -= sum_x * sum_y / n;
    yy -= sum_y * sum_y / n;
    return xx > 0 && yy > 0 ? xy / sqrt(xx) / sqrt(yy) : 0;
}

double squared_correlation(const double *x, const double *y, size_t count)
{
    return pow(correlation(x, y, count), 2);
}

double share_between_levels(const double *values, const ranks_t *levels, size_t count)
{
    double *sizes = allocate(levels->count, 2 * sizeof *sizes), *means = sizes + levels->count;
    double n = 0, mean = 0, total = 0, between = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        const double deviation = values[i] - mean;
        mean += deviation / ++n;
        total += deviation * (values[i] - mean);
        sizes[levels->of[i]]++;
        means[levels->of[i]] += (values[i] - means[levels->of[i]]) / sizes[levels->of[i]];
    }
    for (size_t k = 0; k < levels->count; k++)
        between += sizes[k] * (means[k] - mean) * (means[k] - mean);
    release(sizes);
    return total > 0 ? fmin(1, between / total) : 0;
}

/* The likelihood ratio is near chi-squared, whose cube root is near normal. */
bool is_beyond_chance(double share, size_t count, size_t freedom, size_t tests)
{
    const double df = (double)freedom,
                 ratio = -((double)count - (df + 3) / 2) * log1p(-fmin(share, 1 - 1e-9));
    const double deviations = (cbrt(ratio / df) - 1 + 2 / (9 * df)) / sqrt(2 / (9 * df));
    return (double)tests * erfc(deviations / sqrt(2)) / 2 < 1e-3;
}
