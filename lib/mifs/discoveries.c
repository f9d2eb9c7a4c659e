#include "mifs/discoveries.h"

#include "base/sizes.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

#define ROUNDING 1e-12
enum {
    KEYS_PER_THRESHOLD = 8,
    MOST_KEYS = 1 << 17 /* which keeps the lookup in cache */
};

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static size_t key_of(const fsel_discoveries_t *d, double value)
{
    const uint64_t leading = bits_of(value) >> d->shift;
    return (size_t)(leading <= d->lowest_key            ? 0
                    : leading - d->lowest_key < d->keys ? leading - d->lowest_key
                                                        : d->keys - 1);
}

static bool make_lookup(fsel_discoveries_t *d, fsel_pool_t *pool)
{
    /* The few thresholds near 0 would spread over most of the keys. */
    const uint64_t low = bits_of(d->threshold_list[fsel_min(d->thresholds - 1, 1 + d->thresholds / 64)]),
                   high = bits_of(d->threshold_list[d->thresholds - 1]);
    while ((high - low) >> d->shift > fsel_min(MOST_KEYS, KEYS_PER_THRESHOLD * d->thresholds))
        d->shift++;
    d->lowest_key = low >> d->shift;
    d->keys = (size_t)((high >> d->shift) - d->lowest_key) + 1;
    d->lookup = fsel_pool_zeros(pool, d->keys + 1, sizeof *d->lookup);
    if (!d->lookup)
        return false;
    for (size_t b = 0; b < d->thresholds; b++)
        d->lookup[key_of(d, d->threshold_list[b]) + 1]++;
    for (size_t k = 0; k < d->keys; k++)
        d->lookup[k + 1] += d->lookup[k];
    return true;
}

bool fsel_discoveries_start(const double *observed, size_t count, size_t workers, fsel_pool_t *pool,
                            fsel_discoveries_t *discoveries)
{
    fsel_discoveries_t *d = discoveries;
    *d = (fsel_discoveries_t){.count = count,
                              .workers = workers,
                              .order = fsel_pool_take(pool, count, sizeof(size_t)),
                              .threshold_list = fsel_pool_doubles(pool, count + 1, 1),
                              .threshold_of = fsel_pool_take(pool, count, sizeof(uint32_t))};
    if (pool->failed || !fsel_order_rising(observed, count, d->order))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || observed[d->order[i]] != observed[d->order[i - 1]])
            d->threshold_list[d->thresholds++] = observed[d->order[i]] * (1 - ROUNDING);
        d->threshold_of[i] = (uint32_t)d->thresholds - 1;
    }
    d->threshold_list[d->thresholds] = (double)INFINITY;
    d->tallies = fsel_pool_zeros(pool, workers * (d->thresholds + 1), sizeof *d->tallies);
    return d->tallies && make_lookup(d, pool);
}

void fsel_discoveries_tally(const fsel_discoveries_t *discoveries, size_t worker, const double *shuffled,
                            size_t count)
{
    const fsel_discoveries_t d = *discoveries;
    uint64_t *tallies = d.tallies + worker * (d.thresholds + 1);
    const double least = d.threshold_list[d.given_up];
    for (size_t i = 0; i < count; i++) {
        if (shuffled[i] < least)
            continue;
        const size_t key = key_of(&d, shuffled[i]);
        size_t reached = d.lookup[key];
        for (size_t open = d.lookup[key + 1] - reached; open > 4; open -= open / 2)
            reached += open / 2 * (d.threshold_list[reached + open / 2] <= shuffled[i]);
        for (size_t k = 0; k < 4; k++) /* a fixed count, so that no branch is mispredicted */
            reached += d.threshold_list[reached] <= shuffled[i];
        tallies[reached]++;
    }
}

bool fsel_discoveries_narrow(fsel_discoveries_t *discoveries, size_t shuffles, double most_q)
{
    fsel_discoveries_t *d = discoveries;
    size_t lowest = d->thresholds;
    uint64_t reaching = 0;
    for (size_t i = d->count; i-- > 0 && d->threshold_of[i] >= d->given_up;) {
        const size_t b = d->threshold_of[i];
        if (i && d->threshold_of[i - 1] == b)
            continue;
        for (size_t w = 0; w < d->workers; w++)
            reaching += d->tallies[b + 1 + w * (d->thresholds + 1)];
        lowest = (double)reaching <= most_q * (double)shuffles * (double)(d->count - i) ? b : lowest;
    }
    d->given_up = lowest;
    return lowest < d->thresholds;
}

uint64_t fsel_discoveries_reached(const fsel_discoveries_t *discoveries)
{
    uint64_t reached = 0;
    for (size_t w = 0; w < discoveries->workers; w++)
        reached += discoveries->tallies[w * (discoveries->thresholds + 1) + discoveries->thresholds];
    return reached;
}

void fsel_discoveries_finish(const fsel_discoveries_t *discoveries, size_t shuffles, double *q_values)
{
    const fsel_discoveries_t *d = discoveries;
    uint64_t *reaching = d->tallies + 1; /* becomes how many reached each threshold */
    for (size_t b = d->thresholds; b-- > 0;) {
        for (size_t w = 1; w < d->workers; w++)
            reaching[b] += reaching[b + w * (d->thresholds + 1)];
        reaching[b] += b + 1 < d->thresholds ? reaching[b + 1] : 0;
    }
    double least = (double)INFINITY;
    for (size_t i = 0; i < d->count; i++) {
        least = fmin(least, (1 + (double)reaching[d->threshold_of[i]]) /
                                ((double)shuffles * (double)(d->count - i)));
        q_values[d->order[i]] = least;
    }
}
