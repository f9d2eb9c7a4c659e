/* The loops, written once. A file defines LANES and TILES, the name of its table, and then includes this. */
#ifndef FSEL_KERNELS_TILES_LOOPS_H
#define FSEL_KERNELS_TILES_LOOPS_H

#include "base/sizes.h"
#include "kernels/kernels.h"
#include "kernels/tiles/tiles.h"

#include <math.h>

#define UNROLLED _Pragma("GCC unroll 16")

enum {
    COLUMNS_AHEAD = 40,
    VECTORS = FSEL_TILE_ROWS / LANES,
    PAIRS = VECTORS < 8 /* two features' sums fit the registers, and can share their loads */
};

/* The sums always take a full tile's rows, in registers. Those that a tile lacks are read from whatever
 * follows in it, and are dropped. */
typedef double FSEL_VECTOR(LANES * sizeof(double)) lanes_t;

FSEL_ALWAYS_INLINE lanes_t lanes_at(const double *values, size_t vector)
{
    lanes_t lanes;
    fsel_load_unaligned(lanes, values + vector * LANES);
    return lanes;
}

FSEL_ALWAYS_INLINE void store_lanes(const lanes_t *sums, double *values)
{
    UNROLLED for (size_t v = 0; v < VECTORS; v++)
    {
        const lanes_t lanes = sums[v];
        memcpy(values + v * LANES, &lanes, sizeof lanes);
    }
}

/* A full tile's count is a constant, so that the other loops unroll. */
#define WITH_ROWS(rows, function, ...)                                                                       \
    ((rows) == FSEL_TILE_ROWS ? function(FSEL_TILE_ROWS, __VA_ARGS__) : function(rows, __VA_ARGS__))

/* The sums of model/sums.c over the spectrum of each row: the chains, and then the rest. */
typedef double chains_t[FSEL_CHAINS + 1][FSEL_TILE_ROWS];

FSEL_ALWAYS_INLINE double total_of(chains_t chains, size_t row)
{
    return fsel_join_chains(&chains[0][row], FSEL_TILE_ROWS, chains[FSEL_CHAINS][row]);
}

/* It also sums the spectrum. */
FSEL_ALWAYS_INLINE void copy_rows(size_t rows, const fsel_matrix_t *x, size_t first,
                                  const fsel_steps_t *steps, double *restrict raw, double *restrict faults,
                                  chains_t chains)
{
    const size_t spectral = steps->scatter == FSEL_STEP_NO_SCATTER ? 0 : steps->spectral,
                 whole = spectral - spectral % FSEL_CHAINS;
    for (size_t i = 0; i < rows; i++)
        faults[i] = 0;
    for (size_t j = 0; j < steps->reads; j++, raw += rows) {
        const double *column = fsel_column(x, fsel_word(steps->columns, j)) + first;
        const double fill = steps->fill.at ? fsel_real(steps->fill, j) : (double)NAN;
        if (j + COLUMNS_AHEAD < steps->reads) {
            const double *later = fsel_column(x, fsel_word(steps->columns, j + COLUMNS_AHEAD)) + first;
            for (size_t i = 0; i < rows; i += 8)
                fsel_prefetch_near(later + i);
            fsel_prefetch_near(later + rows - 1);
        }
        /* A spectrum that is not finite shows in its sum. */
        double *restrict sums = j >= spectral ? faults : chains[j < whole ? j % FSEL_CHAINS : FSEL_CHAINS];
        const double share = j < spectral;
        for (size_t i = 0; i < rows; i++) {
            raw[i] = isnan(column[i]) ? fill : column[i];
            sums[i] += share * raw[i];
        }
    }
    memset(raw, 0, (FSEL_TILE_ROWS - rows) * sizeof *raw);
}

typedef enum {
    CENTRED, /* less the level */
    SQUARES, /* these two, less its rounding too */
    PRODUCTS
} spectrum_terms_t;

FSEL_ALWAYS_INLINE void sum_spectra(size_t rows, const fsel_tile_t *tile, spectrum_terms_t terms,
                                    chains_t chains)
{
    const size_t count = tile->steps->spectral, whole = count - count % FSEL_CHAINS;
    for (size_t c = 0; c <= FSEL_CHAINS; c++) {
        const bool is_rest = c == FSEL_CHAINS;
        lanes_t sums[VECTORS] = {0};
        for (size_t j = is_rest ? whole : c; j < (is_rest ? count : whole); j += is_rest ? 1 : FSEL_CHAINS) {
            const double reference = terms == PRODUCTS ? fsel_real(tile->steps->reference, j) : 0;
            UNROLLED for (size_t v = 0; v < VECTORS; v++)
            {
                lanes_t value = lanes_at(tile->raw + j * rows, v) - lanes_at(tile->level, v);
                if (terms != CENTRED)
                    value -= lanes_at(tile->rounding, v);
                sums[v] += terms == SQUARES ? value * value : terms == PRODUCTS ? value * reference : value;
            }
        }
        store_lanes(sums, chains[c]);
    }
}

/* `chains` starts as the sums of the spectra. */
FSEL_ALWAYS_INLINE void measure_scatter(size_t rows, fsel_tile_t *tile, chains_t chains)
{
    const double count = (double)tile->steps->spectral;
    double sds[FSEL_TILE_ROWS];
    for (size_t i = 0; i < rows; i++)
        tile->level[i] = total_of(chains, i) / count;
    sum_spectra(rows, tile, CENTRED, chains);
    for (size_t i = 0; i < rows; i++)
        tile->rounding[i] = total_of(chains, i) / count;
    sum_spectra(rows, tile, SQUARES, chains);
    for (size_t i = 0; i < rows; i++)
        sds[i] = sqrt(total_of(chains, i) / (count - 1));
    if (tile->steps->scatter == FSEL_STEP_MSC)
        sum_spectra(rows, tile, PRODUCTS, chains);
    for (size_t i = 0; i < rows; i++) {
        const double gain = tile->steps->scatter == FSEL_STEP_MSC ? total_of(chains, i) : sds[i];
        tile->faults[i] =
            fsel_scatter_is_usable(tile->level[i], sds[i], gain) ? tile->faults[i] : (double)NAN;
        tile->factor[i] = 1 / gain;
    }
}

static void load(const fsel_matrix_t *x, size_t first, fsel_tile_t *tile)
{
    const bool has_scatter = tile->steps->scatter != FSEL_STEP_NO_SCATTER;
    chains_t chains = {{0}};
    WITH_ROWS(tile->rows, copy_rows, x, first, tile->steps, tile->raw, tile->faults, chains);
    if (has_scatter)
        WITH_ROWS(tile->rows, measure_scatter, tile, chains);
    tile->corrected = has_scatter ? 0 : tile->steps->spectral;
}

FSEL_ALWAYS_INLINE void correct_scatter(size_t rows, const fsel_tile_t *tile, size_t end,
                                        double *restrict raw)
{
    const double mean = tile->steps->reference_mean;
    for (size_t j = tile->corrected; j < end; j++)
        for (size_t i = 0; i < rows; i++)
            raw[i + j * rows] =
                (raw[i + j * rows] - tile->level[i] - tile->rounding[i]) * tile->factor[i] + mean;
}

/* Adds a column to the sums of features `first` to `end` - 1. It is at place k of the first window, and each
 * window starts a column after the last. */
FSEL_ALWAYS_INLINE void add_column(const double *column, fsel_reals_t filter, size_t k, size_t first,
                                   size_t end, lanes_t sums[][VECTORS])
{
    UNROLLED for (size_t v = 0; v < VECTORS; v++)
    {
        const lanes_t values = lanes_at(column, v);
        UNROLLED for (size_t f = first; f < end; f++) sums[f][v] += fsel_real(filter, k - f) * values;
    }
}

FSEL_ALWAYS_INLINE void store_feature(size_t rows, const lanes_t *lanes, double noise, const double *first,
                                      const double *last, double *restrict faults, double *restrict out)
{
    double sums[FSEL_TILE_ROWS];
    store_lanes(lanes, sums);
    for (size_t i = 0; i < rows; i++) {
        out[i] = fsel_above_noise(sums[i], noise, first[i], last[i]);
        faults[i] += 0 * sums[i];
    }
}

/* Of one feature, or of it and the next, whose window is this one moved on by a column. */
FSEL_ALWAYS_INLINE void filter_rows(size_t rows, size_t count, fsel_window_t window, double noise,
                                    const double *raw, double *restrict faults, double *const *features)
{
    lanes_t lanes[2][VECTORS] = {0};
    raw += window.start * rows;
    add_column(raw, window.filter, 0, 0, 1, lanes);
    for (size_t k = 1; k < window.width; k++)
        add_column(raw + k * rows, window.filter, k, 0, count, lanes);
    if (count == 2)
        add_column(raw + window.width * rows, window.filter, window.width, 1, 2, lanes);
    UNROLLED for (size_t f = 0; f < count; f++) store_feature(
        rows, lanes[f], noise, raw + f * rows, raw + (f + window.width - 1) * rows, faults, features[f]);
}

static bool is_next(fsel_window_t window, fsel_window_t next)
{
    return next.start == window.start + 1 && next.width == window.width && next.filter.at == window.filter.at;
}

static void filter(fsel_tile_t *tile, size_t first, size_t count, double *const *out)
{
    const fsel_steps_t *steps = tile->steps;
    fsel_window_t windows[FSEL_TILE_FEATURES];
    size_t end = tile->corrected;
    for (size_t j = 0; j < count; j++) {
        windows[j] = fsel_feature_window(steps, first + j);
        end = fsel_max(end, fsel_min(windows[j].start + windows[j].width, steps->spectral));
    }
    WITH_ROWS(tile->rows, correct_scatter, tile, end, tile->raw);
    tile->corrected = end;
    for (size_t j = 0, taken; j < count; j += taken) {
        const fsel_window_t *window = &windows[j];
        taken =
            PAIRS && tile->rows == FSEL_TILE_ROWS && j + 1 < count && is_next(window[0], window[1]) ? 2 : 1;
        if (taken == 2)
            filter_rows(FSEL_TILE_ROWS, 2, *window, steps->noise, tile->raw, tile->faults, out + j);
        else
            WITH_ROWS(tile->rows, filter_rows, 1, *window, steps->noise, tile->raw, tile->faults, out + j);
    }
}

/* Adds `count` terms of one chain, from term j on. */
FSEL_ALWAYS_INLINE void add_to_chain(const fsel_terms_t *t, size_t j, size_t count, double *restrict sums)
{
    const double *columns[FSEL_TILE_FEATURES / FSEL_CHAINS];
    double centre[FSEL_TILE_FEATURES / FSEL_CHAINS], slopes[FSEL_TILE_FEATURES / FSEL_CHAINS];
    for (size_t k = 0; k < count; k++, j += FSEL_CHAINS) {
        columns[k] = t->columns[j];
        centre[k] = fsel_real(t->centre, j);
        slopes[k] = fsel_real(t->slopes, j);
    }
    for (size_t i = 0, rows = t->rows; i < rows; i++)
        for (size_t k = 0; k < count; k++)
            sums[i] += (columns[k][i] - centre[k]) * slopes[k];
}

static void add_terms(const fsel_terms_t *t)
{
    const size_t whole = t->count - t->count % FSEL_CHAINS;
    if (t->count == FSEL_TILE_FEATURES)
        for (size_t c = 0; c < FSEL_CHAINS; c++)
            add_to_chain(t, c, FSEL_TILE_FEATURES / FSEL_CHAINS, t->sums + c * t->rows);
    else
        for (size_t j = 0; j < t->count; j++)
            add_to_chain(t, j, 1, t->sums + (j < whole ? j % FSEL_CHAINS : FSEL_CHAINS) * t->rows);
}

static void shape(fsel_shape_t kind, double rate, size_t count, const double *distances, double *values,
                  double *slopes)
{
    fsel_shape_values(kind, rate, count, distances, values);
    for (size_t i = 0; slopes && kind == FSEL_MULTIQUADRIC && i < count; i++)
        slopes[i] = rate / 2 / values[i];
    for (size_t i = 0; slopes && kind == FSEL_RATIONAL_QUADRATIC && i < count; i++)
        slopes[i] = -2 * rate * values[i] * values[i] * (1 + rate * distances[i]);
}

const fsel_tile_kernels_t TILES = {load, filter, add_terms, shape};

#endif
