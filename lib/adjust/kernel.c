#include "adjust/kernel.h"

#include "adjust/front.h"
#include "base/sizes.h"
#include "kernels/kernels.h"
#include "model/sums.h"

/* Either form of the features' alarm, as a projection of sums of the scaled features. */
typedef struct {
    size_t used;
    fsel_projection_view_t projection; /* its mixing is NULL for the identity */
    fsel_reals_t limits;
    double *sums, *scores, *mixed;
} alarm_map_t;

static bool find_map(const fsel_view_t *view, alarm_map_t *map)
{
    fsel_alarm_t alarm;
    *map = (alarm_map_t){.used = view->used, .limits = {view->sections[FSEL_SECTION_LIMITS]}};
    if (!fsel_feature_alarm_view(view, &alarm))
        return fsel_limited_projection(view, &map->projection);
    map->projection = alarm.components;
    map->projection.scale = alarm.scale;
    map->projection.weights = alarm.components.loadings;
    map->limits = alarm.limits;
    return true;
}

static void add_multiple(size_t count, double factor, fsel_reals_t x, double *y)
{
    for (size_t j = 0; j < count; j++)
        y[j] += factor * fsel_real(x, j);
}

static double mixing(const fsel_projection_view_t *p, size_t row, size_t column)
{
    if (!p->pw_inverse.at || row > column)
        return row == column;
    return fsel_real(p->pw_inverse, row + column * p->components);
}

static double over_limit(double value, fsel_reals_t limits, size_t measure)
{
    return fsel_real(limits, measure) > 0 ? value / fsel_real(limits, measure) : 0;
}

/* Turns the sums into half the gradient, in them, of T squared and Q over their limits. */
static void weigh_sums(const alarm_map_t *map)
{
    const fsel_projection_view_t *p = &map->projection;
    const size_t count = p->used;
    for (size_t a = 0; a < p->components; a++) {
        map->mixed[a] = fsel_sum_of_products(count, map->sums, fsel_reals_from(p->weights, a * count));
        map->scores[a] = 0;
        for (size_t b = 0; b <= a; b++)
            map->scores[a] += map->mixed[b] * mixing(p, b, a);
    }
    for (size_t a = 0; a < p->components; a++)
        add_multiple(count, -map->scores[a], fsel_reals_from(p->loadings, a * count), map->sums);
    fsel_scale(count, over_limit(1, map->limits, FSEL_RESIDUAL), map->sums, map->sums);
    for (size_t a = 0; a < p->components; a++) {
        const double deviation = fsel_real(p->deviations, a);
        map->scores[a] = over_limit(map->scores[a] / deviation / deviation, map->limits, FSEL_DISTANCE) -
                         fsel_sum_of_products(count, map->sums, fsel_reals_from(p->loadings, a * count));
    }
    for (size_t b = 0; b < p->components; b++)
        for (size_t a = b; a < p->components && (a == b || p->pw_inverse.at); a++)
            add_multiple(count, mixing(p, b, a) * map->scores[a], fsel_reals_from(p->weights, b * count),
                         map->sums);
}

static void weigh_features(const alarm_map_t *map, const double *features, double *weights)
{
    const size_t sums = map->projection.used;
    for (size_t b = 0, j = 0; b < sums; b++)
        for (map->sums[b] = 0; j < (sums == map->used ? b + 1 : fsel_sum_start(map->used, sums, b + 1)); j++)
            map->sums[b] += features[j] * fsel_real(map->projection.scale, j);
    weigh_sums(map);
    for (size_t b = 0, j = 0; b < sums; b++)
        for (; j < (sums == map->used ? b + 1 : fsel_sum_start(map->used, sums, b + 1)); j++)
            weights[j] = map->sums[b] * fsel_real(map->projection.scale, j);
}

/* The transpose of fsel_front_differentiate(). */
static void spread_row(const fsel_front_t *front, const double *row, double *weights)
{
    const size_t places = fsel_front_start(front, front->segments);
    memset(weights, 0, places * sizeof *weights);
    fsel_front_spread(front, FSEL_SLOPE_TERM, row, weights);
    memcpy(weights + places, row + places, (front->reads - places) * sizeof *row);
}

/* Divides each column by its sum of squares. A stretch that is flat, as where the detector saturates, is not
 * blown up. */
static void divide_by_squares(const fsel_front_t *front, size_t count, double *rows, double *squares)
{
    const size_t width = front->reads, places = fsel_front_start(front, front->segments);
    double least = 0;
    memset(squares, 0, width * sizeof *squares);
    for (size_t at = 0; at < count * width; at++)
        squares[at % width] += rows[at] * rows[at];
    for (size_t j = 0; j < places; j++)
        least += 1e-6 * squares[j] / (double)places;
    for (double *row = rows; row < rows + count * width; row += width)
        for (size_t j = 0; j < width; j++)
            row[j] = squares[j] > 0 ? row[j] / (squares[j] + (j < places ? least : 0)) : 0;
}

/* `spare` has room for one row. */
static void weigh_derivative(const fsel_front_t *front, size_t order, size_t count, const double *x,
                             double *weights, double *spare)
{
    const size_t width = front->reads;
    memcpy(weights, x, count * width * sizeof *x);
    for (size_t k = 0; k < order * count; k++) {
        double *row = weights + k % count * width;
        fsel_front_differentiate(front, memcpy(spare, row, width * sizeof *row), row);
    }
    divide_by_squares(front, count, weights, spare);
    for (size_t k = 0; k < order * count; k++) {
        double *row = weights + k % count * width;
        spread_row(front, memcpy(spare, row, width * sizeof *row), row);
    }
}

/* The mean of equal values may differ from them by rounding, so they are first taken from one of them. */
static double *centre_rows(const fsel_run_t *run, fsel_chosen_t chosen, size_t width, const double *rows)
{
    double *centred = fsel_pool_zeros(run->pool, chosen.count + 1, width * sizeof *centred);
    if (!centred)
        return NULL;
    double *mean = centred + chosen.count * width;
    for (size_t k = 0; k < chosen.count; k++) {
        for (size_t j = 0; j < width; j++)
            centred[k * width + j] = rows[chosen.items[k] * width + j] - rows[chosen.items[0] * width + j];
        fsel_axpy(width, 1 / (double)chosen.count, centred + k * width, mean);
    }
    for (size_t k = 0; k < chosen.count; k++)
        fsel_axpy(width, -1, mean, centred + k * width);
    return centred;
}

static void fill_kernel(size_t count, size_t width, const double *centred, double *weights, double *kernel)
{
    const double trace = fsel_dot(count * width, centred, weights);
    fsel_scale(count * width, trace > 0 ? (double)count / trace : 0, weights, weights);
    for (size_t b = 0; b < count; b++)
        for (size_t a = b; a < count; a++)
            kernel[a + b * count] = fsel_dot(width, centred + a * width, weights + b * width);
}

fsel_status_t fsel_standards_kernels(const fsel_run_t *run, const fsel_fitted_model_t *base,
                                     const fsel_front_t *front, fsel_chosen_t chosen, const double *features,
                                     const double *placed, fsel_standards_kernels_t *kernels)
{
    const size_t count = chosen.count, used = base->used, reads = front->reads;
    alarm_map_t map;
    const bool mapped = find_map(&base->sample.view, &map);
    const double *f = centre_rows(run, chosen, used, features), *x = centre_rows(run, chosen, reads, placed);
    double *spare = fsel_pool_doubles(run->pool, fsel_max(reads, used + 2 * map.projection.components), 1);
    for (size_t view = 0; view < FSEL_VIEWS; view++) {
        kernels->weights[view] =
            fsel_pool_zeros(run->pool, count, (view == FSEL_ALARM_VIEW ? used : reads) * sizeof(double));
        kernels->kernels[view] = fsel_pool_doubles(run->pool, count, count);
    }
    if (run->pool->failed)
        return fsel_no_memory(run, "the correction");
    map.sums = spare;
    map.scores = spare + used;
    map.mixed = map.scores + map.projection.components;
    for (size_t k = 0; k < count; k++) {
        if (mapped)
            weigh_features(&map, f + k * used, kernels->weights[FSEL_ALARM_VIEW] + k * used);
        memcpy(kernels->weights[FSEL_PLAIN_VIEW] + k * reads, x + k * reads,
               fsel_front_start(front, front->segments) * sizeof *x);
    }
    weigh_derivative(front, 1, count, x, kernels->weights[FSEL_SLOPE_VIEW], spare);
    weigh_derivative(front, 2, count, x, kernels->weights[FSEL_CURVATURE_VIEW], spare);
    for (size_t view = 0; view < FSEL_VIEWS; view++)
        fill_kernel(count, view == FSEL_ALARM_VIEW ? used : reads, view == FSEL_ALARM_VIEW ? f : x,
                    kernels->weights[view], kernels->kernels[view]);
    return FSEL_OK;
}
