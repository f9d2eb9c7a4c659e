/* The matrix products, written once, as tiles of C that stay in registers. An instruction set's file also
 * defines the tiles: TILE_VECTORS x TILE_COLS for A B, and 4 x CROSS_COLS for A'B. Nothing is packed, since
 * one side is nearly always a few columns. */
#ifndef FSEL_KERNELS_PRODUCT_LOOPS_H
#define FSEL_KERNELS_PRODUCT_LOOPS_H

#include "kernels/vector_loops.h"

#include <string.h>

enum {
    TILE_ROWS = TILE_VECTORS * LANES,
    CROSS_ROWS = 4,
    CROSS_DEPTH = 1024,
    CROSS_PANEL = 48
};

/* A block of a product, with B's element (k, j) at b[k * b_down + j * b_across]. */
typedef struct {
    const double *a, *b;
    double *c;
    size_t lda, b_down, b_across, ldc, depth;
    fsel_update_t update;
    bool streams; /* A is too large for the caches, so prefetching pays */
} block_t;

enum {
    NEAR_VALUES = 1 << 17, /* fit the second-level cache; past it, A'B waits on its short columns */
    CACHED_VALUES = 1 << 21
};

/* Turns a count into a constant, so that each tile's loops unroll. */
#define WITH_CONSTANT(count, most, call)                                                                     \
    do {                                                                                                     \
        if ((count) >= (most))                                                                               \
            call(most);                                                                                      \
        else if ((count) == 1)                                                                               \
            call(1);                                                                                         \
        else if ((most) > 2 && (count) == 2)                                                                 \
            call(2);                                                                                         \
        else if ((most) > 3 && (count) == 3)                                                                 \
            call(3);                                                                                         \
        else if ((most) > 4 && (count) == 4)                                                                 \
            call(4);                                                                                         \
        else if ((most) > 5)                                                                                 \
            call(5);                                                                                         \
    } while (0)

/* The first block of the depth sets C, and the later ones add to it. */
FSEL_ALWAYS_INLINE fsel_update_t update_at(const fsel_product_t *p, size_t k)
{
    return p->update == FSEL_SET && k ? FSEL_ADD : p->update;
}

/* The address may be past the matrix, which a pointer may not be. */
FSEL_ALWAYS_INLINE void prefetch(const double *x, size_t ahead)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    fsel_prefetch_far((const void *)((uintptr_t)x + ahead * sizeof *x));
}

/* `last` is the number of rows in the tile's last vector. */
FSEL_ALWAYS_INLINE void multiply_tile(const block_t *t, const double *a, const double *b, double *c,
                                      size_t vectors, size_t last, size_t cols)
{
    const size_t lda = t->lda, down = t->b_down, across = t->b_across, ldc = t->ldc;
    const fsel_update_t update = t->update;
    vec_t sums[TILE_COLS][TILE_VECTORS] = {0};
    const bool streams = t->streams;
    for (size_t k = 0, depth = t->depth; k < depth; k++) {
        vec_t column[TILE_VECTORS] = {0};
        for (size_t i = 0; streams && i < TILE_ROWS; i += 8)
            prefetch(a + k * lda + i, 2 * (size_t)TILE_ROWS);
        UNROLLED for (size_t v = 0; v < vectors; v++) column[v] =
            load_some(a + k * lda + v * LANES, v + 1 < vectors ? LANES : last);
        UNROLLED for (size_t j = 0; j < cols; j++)
        {
            const vec_t factor = vec_all(b[k * down + j * across]);
            UNROLLED for (size_t v = 0; v < vectors; v++) sums[j][v] = vec_fma(column[v], factor, sums[j][v]);
        }
    }
    const vec_t sign = vec_all(update == FSEL_SUBTRACT ? -1 : 1);
    UNROLLED for (size_t j = 0; j < cols; j++)
    {
        UNROLLED for (size_t v = 0; v < vectors; v++)
        {
            const size_t some = v + 1 < vectors ? LANES : last;
            double *out = c + j * ldc + v * LANES;
            store_some(out, some,
                       update == FSEL_SET ? sums[j][v] : vec_fma(sign, sums[j][v], load_some(out, some)));
        }
    }
}

FSEL_ALWAYS_INLINE void multiply_strip(const block_t *t, size_t i, size_t vectors, size_t last, size_t cols)
{
    for (size_t j = 0; j < cols; j += TILE_COLS) {
#define TILE(count)                                                                                          \
    multiply_tile(t, t->a + i, t->b + j * t->b_across, t->c + i + j * t->ldc, vectors, last, count)
        WITH_CONSTANT(cols - j, TILE_COLS, TILE);
#undef TILE
    }
}

static void multiply_block(const block_t *t, size_t rows, size_t cols)
{
    size_t i = 0;
    for (; i + TILE_ROWS <= rows; i += TILE_ROWS)
        multiply_strip(t, i, TILE_VECTORS, LANES, cols);
    if (i == rows)
        return;
    const size_t vectors = fsel_div_ceil(rows - i, LANES), last = rows - i - (vectors - 1) * LANES;
#define STRIP(count) multiply_strip(t, i, count, last, cols)
    WITH_CONSTANT(vectors, TILE_VECTORS, STRIP);
#undef STRIP
}

static void multiply(const fsel_product_t *p, size_t b_down, size_t b_across)
{
    /* Long columns are separate streams from memory, and the prefetcher follows only a few. */
    const size_t step = p->lda > 512 ? 16 : 64;
    if (!p->depth)
        fsel_product_of_nothing(p);
    for (size_t k = 0; k < p->depth; k += step) {
        const block_t block = {p->a + k * p->lda,
                               p->b + k * b_down,
                               p->c,
                               p->lda,
                               b_down,
                               b_across,
                               p->ldc,
                               fsel_min(step, p->depth - k),
                               update_at(p, k),
                               p->rows * p->depth > CACHED_VALUES};
        multiply_block(&block, p->rows, p->cols);
    }
}

static void ab(const fsel_product_t *product)
{
    multiply(product, 1, product->ldb);
}

static void abt(const fsel_product_t *product)
{
    multiply(product, product->ldb, 1);
}

FSEL_ALWAYS_INLINE void cross_step(const double *const *a, const double *b, size_t ldb, size_t k, size_t some,
                                   size_t cols, size_t ahead, vec_t sums[][CROSS_ROWS])
{
    vec_t right[CROSS_COLS] = {0};
    UNROLLED for (size_t j = 0; j < cols; j++) right[j] = load_some(b + k + j * ldb, some);
    UNROLLED for (size_t i = 0; i < CROSS_ROWS; i++)
    {
        const vec_t left = load_some(a[i] + k, some);
        if (ahead)
            prefetch(a[i] + k, ahead);
        UNROLLED for (size_t j = 0; j < cols; j++) sums[j][i] = vec_fma(left, right[j], sums[j][i]);
    }
}

/* With fewer than 4 rows, the last column of A is repeated and its results are not stored. */
FSEL_ALWAYS_INLINE void cross_tile(const block_t *t, size_t first_row, size_t rows, size_t first_col,
                                   size_t cols)
{
    const double *a[CROSS_ROWS], *b = t->b + first_col * t->b_across;
    const size_t depth = t->depth, ldb = t->b_across, ldc = t->ldc;
    const fsel_update_t update = t->update;
    vec_t sums[CROSS_COLS][CROSS_ROWS] = {0};
    UNROLLED for (size_t i = 0; i < CROSS_ROWS; i++) a[i] =
        t->a + (first_row + fsel_min(i, rows - 1)) * t->lda;
    size_t k = 0;
    for (const size_t ahead = CROSS_ROWS * t->lda; t->streams && ahead && k + LANES <= depth; k += LANES)
        cross_step(a, b, ldb, k, LANES, cols, ahead, sums);
    for (; k + LANES <= depth; k += LANES)
        cross_step(a, b, ldb, k, LANES, cols, 0, sums);
    if (k < depth)
        cross_step(a, b, ldb, k, (depth - k) % LANES, cols, 0, sums);
    double *c = t->c + first_row + first_col * ldc;
    const double sign = update == FSEL_SUBTRACT ? -1 : 1;
    UNROLLED for (size_t j = 0; j < cols; j++)
    {
        double totals[CROSS_ROWS], *out = c + j * ldc;
        if (rows >= CROSS_ROWS && update == FSEL_SET) {
            vec_sum_four(sums[j], out);
            continue;
        }
        vec_sum_four(sums[j], totals);
        if (rows >= CROSS_ROWS) {
            UNROLLED for (size_t i = 0; i < CROSS_ROWS; i++) out[i] += sign * totals[i];
        } else {
            for (size_t i = 0; i < rows; i++)
                out[i] = update == FSEL_SET ? totals[i] : out[i] + sign * totals[i];
        }
    }
}

static void cross_block(const block_t *t, size_t rows, size_t cols)
{
    for (size_t i = 0; i < rows; i += CROSS_ROWS) {
        for (size_t j = 0; j < cols; j += CROSS_COLS) {
#define TILE(count) cross_tile(t, i, rows - i, j, count)
            WITH_CONSTANT(cols - j, CROSS_COLS, TILE);
#undef TILE
        }
    }
}

/* A block of columns serves as columns above its place on the diagonal, and as rows down to its end. */
FSEL_ALWAYS_INLINE void symmetric_block(size_t top, size_t width, const double *a, size_t ld, const double *x,
                                        double *out)
{
    const double *columns[FSEL_SYMMETRIC_BLOCK];
    vec_t sums[FSEL_SYMMETRIC_BLOCK] = {0};
    double factors[FSEL_SYMMETRIC_BLOCK], totals[FSEL_SYMMETRIC_BLOCK];
    UNROLLED for (size_t j = 0; j < FSEL_SYMMETRIC_BLOCK; j++)
    {
        columns[j] = a + (top + fsel_min(j, width - 1)) * ld;
        factors[j] = j < width ? x[top + j] : 0;
    }
    for (size_t i = 0; i < top; i += LANES) {
        const vec_t part = vec_load(x + i);
        vec_t added[2] = {vec_load(out + i)};
        UNROLLED for (size_t j = 0; j < FSEL_SYMMETRIC_BLOCK; j++)
        {
            const vec_t values = vec_load(columns[j] + i);
            sums[j] = vec_fma(values, part, sums[j]);
            added[j % 2] = vec_fma(values, vec_all(factors[j]), added[j % 2]);
        }
        vec_store(out + i, added[0] + added[1]);
    }
    for (size_t i = 0; i < width; i += LANES)
        UNROLLED for (size_t j = 0; j < FSEL_SYMMETRIC_BLOCK; j++) sums[j] =
            vec_fma(load_some(columns[j] + top + i, width - i), load_some(x + top + i, width - i), sums[j]);
    UNROLLED for (size_t j = 0; j < FSEL_SYMMETRIC_BLOCK; j += 4) vec_sum_four(sums + j, totals + j);
    memcpy(out + top, totals, width * sizeof *out);
}

static void symmetric(size_t order, const double *a, size_t ld, const double *x, double *out)
{
    size_t top = 0;
    for (; top + FSEL_SYMMETRIC_BLOCK <= order; top += FSEL_SYMMETRIC_BLOCK)
        symmetric_block(top, FSEL_SYMMETRIC_BLOCK, a, ld, x, out);
    if (top < order)
        symmetric_block(top, order - top, a, ld, x, out);
}

static void atb(const fsel_product_t *p)
{
    if (!p->depth)
        fsel_product_of_nothing(p);
    for (size_t k = 0; k < p->depth; k += CROSS_DEPTH) {
        for (size_t j = 0; j < p->cols; j += CROSS_PANEL) {
            const block_t block = {p->a + k,
                                   p->b + k + j * p->ldb,
                                   p->c + j * p->ldc,
                                   p->lda,
                                   1,
                                   p->ldb,
                                   p->ldc,
                                   fsel_min(CROSS_DEPTH, p->depth - k),
                                   update_at(p, k),
                                   p->rows * p->depth > NEAR_VALUES};
            cross_block(&block, p->rows, fsel_min(CROSS_PANEL, p->cols - j));
        }
    }
}

#endif
