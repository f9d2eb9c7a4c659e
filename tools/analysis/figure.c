#include "analysis/figure.h"

#include "base/grid.h"
#include "base/memory.h"

#include <math.h>

enum {
    MOST_DECIMALS = 6,
    MOST_DIGITS = 12
};

/* A spread that is this small a share of its figure is only rounding. */
#define ROUNDING_SHARE 1e-12

const figure_t *measure(fsel_metric_t metric, const fsel_data_t *data, const double *predicted, size_t draws,
                        size_t count)
{
    double *out = allocate(4 * count, sizeof *out);
    figure_t *figures = allocate(count, sizeof *figures);
    for (size_t i = 0; i < 4 * count; i++)
        out[i] = NAN;
    if (fsel_metric_spread(metric, data, predicted, draws, out, 4 * count, NULL) != FSEL_OK)
        fsel_metric(metric, data, predicted, out, count, NULL); /* one sample still has a value */
    for (size_t i = 0; i < count; i++)
        figures[i] = (figure_t){out[i], out[count + i], out[2 * count + i], out[3 * count + i]};
    return figures;
}

/* The power of ten of the last digit worth printing: the error's first, or its second if the first is 1 or 2.
 */
static int last_place(double error)
{
    return (int)floor(log10(error / 2.95));
}

const char *with_error(double value, double error)
{
    if (!isfinite(value) || !(error > ROUNDING_SHARE * fabs(value)) || !isfinite(error))
        return rounded(value);
    const int place = last_place(error);
    const double unit = pow(10, place);
    value = round(value / unit) * unit + 0.0; /* adding 0 turns -0 into 0 */
    error = round(error / unit) * unit;
    if (place >= -MOST_DECIMALS && fmax(fabs(value), error) < 1e9) {
        const int decimals = place < 0 ? -place : 0;
        return format("%.*f ± %.*f", decimals, value, decimals, error);
    }
    const double digits = fmin(fmax(floor(log10(fabs(value))) - place + 1, 1), MOST_DIGITS);
    return format("%.*g ± %.2g", (int)digits, value, error);
}

/* Of a percentage. One that is short of 100 is never rounded up to it. */
static int decimals_of(figure_t share)
{
    const double half = 50 * (share.upper - share.lower);
    int decimals = !isfinite(half) || half >= 2 ? 0 : half >= 0.2 ? 1 : 2;
    while (decimals < MOST_DECIMALS && share.value < 1 && 100 * (1 - share.value) <= 0.5 * pow(10, -decimals))
        decimals++;
    return decimals;
}

static const char *with_interval(figure_t share, double scale, int decimals, const char *unit)
{
    if (!isfinite(share.value))
        return "-";
    const char *value = format("%.*f%s", decimals, scale * share.value, unit);
    if (!isfinite(share.lower))
        return value;
    return format("%s (%.*f to %.*f)", value, decimals, scale * share.lower, decimals, scale * share.upper);
}

const char *percent_with_interval(figure_t share)
{
    return with_interval(share, 100, decimals_of(share), "%");
}

const char *share_with_interval(figure_t share)
{
    return with_interval(share, 1, decimals_of(share) + 2, "");
}
