#define LANES 8
#include "kernels/scan/loop.h"

#include <immintrin.h>

enum {
    DOUBLES = 4
};

/* For each set of lanes, the others and then its own. */
static const int32_t others_first[1 << DOUBLES][DOUBLES] = {
    {0, 1, 2, 3}, {1, 2, 3, 0}, {0, 2, 3, 1}, {2, 3, 0, 1}, {0, 1, 3, 2}, {1, 3, 0, 2},
    {0, 3, 1, 2}, {3, 0, 1, 2}, {0, 1, 2, 3}, {1, 2, 0, 3}, {0, 2, 1, 3}, {2, 0, 1, 3},
    {0, 1, 2, 3}, {1, 0, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}};

/* The lanes that go to one side, as indices of 32-bit words for rows and for doubles, and where they go. */
typedef struct {
    __m128i rows;
    __m256i values;
    size_t place;
} side_t;

static inline side_t side_without(unsigned lanes, size_t *place)
{
    const __m128i order = _mm_loadu_si128((const __m128i *)others_first[lanes]);
    const __m256i even = _mm256_slli_epi64(_mm256_cvtepu32_epi64(order), 1);
    const side_t side = {order, even | _mm256_slli_epi64(even + 1, 32), *place};
    *place += DOUBLES - fsel_count_ones(lanes);
    return side;
}

static inline void deal_values(const double *from, side_t low, side_t high, double *to)
{
    const __m256 values = (__m256)_mm256_loadu_pd(from);
    _mm256_storeu_pd(to + low.place, (__m256d)_mm256_permutevar8x32_ps(values, low.values));
    _mm256_storeu_pd(to + high.place, (__m256d)_mm256_permutevar8x32_ps(values, high.values));
}

/* Whole vectors are stored, for as long as both sides have room for one. */
static void deal(const fsel_deal_t *shared)
{
    const fsel_deal_t d = *shared; /* which no store can then change */
    const size_t below = d.count - d.above;
    size_t i = 0, left = 0, right = below;
    for (; left + DOUBLES <= below && right + DOUBLES <= d.count; i += DOUBLES) {
        const unsigned above = (unsigned)_mm256_movemask_pd((__m256d)(_mm256_loadu_pd(d.x + i) > d.cut));
        const side_t low = side_without(above, &left), high = side_without(above ^ 15, &right);
        const __m128 rows = (__m128)_mm_loadu_si128((const __m128i *)(d.from.rows + i));
        _mm_storeu_si128((__m128i *)(d.to.rows + low.place), (__m128i)_mm_permutevar_ps(rows, low.rows));
        _mm_storeu_si128((__m128i *)(d.to.rows + high.place), (__m128i)_mm_permutevar_ps(rows, high.rows));
        deal_values(d.from.errors + i, low, high, d.to.errors);
        for (size_t c = 0; c < d.cols; c++)
            deal_values(d.from.columns + i + c * d.ld, low, high, d.to.columns + c * d.ld);
    }
    deal_rest(&d, i, left, right);
}

const fsel_scan_kernels_t fsel_scan_avx2 = {scan, deal};
