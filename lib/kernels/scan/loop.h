/* What the instruction sets share. Each one's file defines LANES, the floats in a vector, and includes this.
 */
#ifndef FSEL_KERNELS_SCAN_LOOP_H
#define FSEL_KERNELS_SCAN_LOOP_H

#include "base/sizes.h"
#include "kernels/scan/scan.h"

#include <string.h>

typedef float vec_t FSEL_VECTOR(LANES * sizeof(float));
typedef int32_t mask_t FSEL_VECTOR(LANES * sizeof(float));

enum {
    ROWS_AHEAD = 96
};

/* With x measured from the cut, so that a narrow node loses no digits. */
typedef struct {
    vec_t rows, x, xx, e, xe;
} line_t;

static inline vec_t load(const float *values)
{
    vec_t vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

static inline vec_t where(mask_t mask, vec_t values)
{
    return (vec_t)(mask & (mask_t)values);
}

static inline vec_t line_gain(line_t line)
{
    const vec_t share = 1 / line.rows, covariance = line.xe - line.x * line.e * share;
    const vec_t squares = line.xx - line.x * line.x * share;
    return line.e * line.e * share +
           covariance * covariance / (where(squares > 0, squares) + FSEL_SCAN_RIDGE);
}

static void scan(const fsel_scan_rows_t *node, const float *block, fsel_scan_cuts_t *cuts)
{
    const vec_t zero = {0}, one = zero + 1;
    /* A large node's rows have gaps, so the processor cannot guess the next. */
    const size_t fetched = node->count > FSEL_CACHED_ROWS ? node->count - ROWS_AHEAD : 0;
    for (size_t lane = 0; lane < cuts->lanes; lane += LANES) {
        const vec_t cut = load(cuts->cuts + lane);
        line_t high = {0}, low = {0};
        mask_t high_rows = {0};
        for (size_t i = 0; i < node->count; i++) {
            if (i < fetched)
                fsel_prefetch_near(block + (size_t)node->rows[i + ROWS_AHEAD] * FSEL_SCAN_BLOCK);
            const vec_t x = load(block + lane + (size_t)node->rows[i] * FSEL_SCAN_BLOCK) - cut;
            const mask_t above = x > 0;
            const vec_t e = node->errors[i] - zero, x_high = where(above, x), x_low = x - x_high;
            high_rows -= above;
            high.e += where(above, e);
            high.x += x_high;
            high.xx += x_high * x;
            high.xe += x_high * e;
            low.x += x_low;
            low.xx += x_low * x;
            low.xe += x_low * e;
        }
        for (size_t l = 0; l < LANES; l++)
            high.rows[l] = (float)high_rows[l];
        memcpy(cuts->above + lane, &high_rows, sizeof high_rows);
        low.rows = (float)node->count - high.rows;
        low.e = node->error_sum - high.e;
        const mask_t allowed =
            (low.rows >= (float)FSEL_SCAN_LEAST_SIDE) & (high.rows >= (float)FSEL_SCAN_LEAST_SIDE);
        low.rows += where(~allowed, one); /* a host may trap a division by 0 */
        high.rows += where(~allowed, one);
        const vec_t gains =
            where(allowed, line_gain(low) + line_gain(high)) + where(~allowed, one * FSEL_SCAN_REFUSED);
        memcpy(cuts->gains + lane, &gains, sizeof gains);
    }
}

static inline void copy_rows(const fsel_deal_t *d, const uint32_t *sources, size_t count, size_t place)
{
    for (size_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): each side has listed `count` rows
        d->to.rows[place + i] = d->from.rows[sources[i]];
        d->to.errors[place + i] = d->from.errors[sources[i]];
    }
    for (size_t c = 0; c < d->cols; c++)
        for (size_t i = 0; i < count; i++)
            d->to.columns[place + i + c * d->ld] = d->from.columns[sources[i] + c * d->ld];
}

/* Deals the rows from `first` on, of which the earlier ones have filled each side up to `left` and `right`. A
 * strip's sources are listed first, so that each column is written in order. */
static inline void deal_rest(const fsel_deal_t *d, size_t first, size_t left, size_t right)
{
    enum {
        STRIP = 256
    };
    for (; first < d->count; first += STRIP) {
        const size_t count = fsel_min(STRIP, d->count - first);
        uint32_t lows[STRIP], highs[STRIP];
        size_t low = 0;
        for (size_t i = 0; i < count; i++) {
            lows[low] = highs[i - low] = (uint32_t)(first + i);
            low += !(d->x[first + i] > d->cut);
        }
        copy_rows(d, lows, low, left);
        copy_rows(d, highs, count - low, right);
        left += low;
        right += count - low;
    }
}

#endif
