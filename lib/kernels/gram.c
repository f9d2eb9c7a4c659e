/* Gram matrices. The sum is cut into slabs by the shape alone, and only the lower half is computed. */
#include "base/sizes.h"
#include "kernels/products.h"

#include <string.h>

/* A panel of a chunk stays in the first cache while the rest of the chunk passes by. */
enum {
    MOST_SLABS = 8,
    CHUNK_ROWS = 256,
    PANEL = 12,
    CHUNK_COLS = 64
};

typedef struct gram gram_t;
struct gram {
    size_t order, depth;
    size_t chunk_depth, chunk_size;
    /* Adds `count` terms, from `first` on, to `sum`. `chunk` is scratch. */
    fsel_status_t (*add)(const fsel_run_t *run, const gram_t *g, size_t first, size_t count, double *chunk,
                         double *sum);
    fsel_chunk_maker_t *make_chunk;
    const void *context;
    const double *x, *weights;
    size_t ld;
    double *result, *partial, *chunks;
    size_t slab;
};

static void mirror_lower_half(size_t order, double *gram)
{
    const size_t ld = fsel_padded(order);
    for (size_t first = 0; first < order; first += 8)
        for (size_t j = first + 1; j < order; j++)
            for (size_t i = first; i < fsel_min(first + 8, j); i++)
                gram[i + j * ld] = gram[j + i * ld];
}

static fsel_status_t sum_slab(const fsel_run_t *run, void *context, size_t index)
{
    const gram_t *g = context;
    const size_t size = fsel_padded(g->order) * g->order, first = index * g->slab,
                 end = fsel_min(first + g->slab, g->depth);
    double *sum = index ? g->partial + (index - 1) * size : g->result;
    double *chunk = g->chunks + run->worker * g->chunk_size;
    memset(sum, 0, size * sizeof *sum);
    for (size_t k = first; k < end; k += g->chunk_depth) {
        const fsel_run_t *span = FSEL_SPAN(run, (double)(k - first) / (double)g->slab,
                                           (double)(k + g->chunk_depth - first) / (double)g->slab);
        FSEL_TRY(g->add(span, g, k, fsel_min(g->chunk_depth, end - k), chunk, sum));
    }
    return FSEL_OK;
}

static fsel_status_t sum_slabs(const fsel_run_t *run, gram_t *g)
{
    const size_t size = fsel_padded(g->order) * g->order;
    size_t slabs = 1; /* their matrices together stay under a quarter of X */
    while (slabs < MOST_SLABS && 2 * slabs * fsel_max(4 * g->order, 512) <= g->depth)
        slabs *= 2;
    g->slab = fsel_div_ceil(g->depth, slabs);
    g->partial =
        fsel_pool_doubles(run->pool, size * (slabs - 1) + g->chunk_size * fsel_run_workers(run, slabs), 1);
    if (!g->partial)
        return fsel_no_memory(run, "the inner products");
    g->chunks = g->partial + size * (slabs - 1);
    FSEL_TRY(fsel_run_parallel(run, slabs, (double)size * (double)g->depth, sum_slab, g));
    for (size_t s = 1; s < slabs; s++)
        fsel_axpy(size, 1, g->partial + (s - 1) * size, g->result);
    mirror_lower_half(g->order, g->result);
    fsel_pool_drop(run->pool, g->partial);
    return FSEL_OK;
}

static fsel_status_t multiply_panel(const fsel_run_t *run, void *whole, size_t index)
{
    (void)run;
    const fsel_product_t *p = whole;
    const size_t first = index * PANEL, rest = p->cols - first;
    fsel_atb(rest, fsel_min(PANEL, rest), p->depth, p->a + first * p->lda, p->lda, p->b + first * p->ldb,
             p->ldb, p->c + first * (p->ldc + 1), p->ldc, p->update);
    return FSEL_OK;
}

fsel_status_t fsel_lower_atb(const fsel_run_t *run, const fsel_product_t *product)
{
    fsel_product_t whole = *product;
    const double operations = (double)(whole.cols * whole.depth) * (double)whole.cols;
    return fsel_run_parallel(run, fsel_div_ceil(whole.cols, PANEL), operations, multiply_panel, &whole);
}

/* An odd number of cache lines, so that the columns do not share cache sets. */
static size_t chunk_ld(size_t rows)
{
    return fsel_padded(rows) | 8;
}

static fsel_status_t add_rows(const fsel_run_t *run, const gram_t *g, size_t first, size_t count,
                              double *chunk, double *sum)
{
    const size_t order = g->order, ld = chunk_ld(count);
    g->make_chunk(g->context, first, count, chunk, ld);
    return fsel_lower_atb(
        run, &(fsel_product_t){order, order, count, chunk, ld, chunk, ld, sum, fsel_padded(order), FSEL_ADD});
}

fsel_status_t fsel_gram_of_chunks(const fsel_run_t *run, size_t rows, size_t cols,
                                  fsel_chunk_maker_t *make_chunk, const void *context, double *gram)
{
    gram_t g = {.order = cols,
                .depth = rows,
                .chunk_depth = CHUNK_ROWS,
                .chunk_size = chunk_ld(fsel_min(rows, CHUNK_ROWS)) * cols,
                .add = add_rows,
                .make_chunk = make_chunk,
                .context = context,
                .result = gram};
    return sum_slabs(run, &g);
}

static void copy_chunk(const void *matrix, size_t first, size_t count, double *chunk, size_t ld)
{
    const fsel_matrix_t *x = matrix;
    for (size_t j = 0; j < x->cols; j++) {
        if (j + 2 < x->cols)
            fsel_prefetch(count, x->values + first + (j + 2) * x->ld);
        memcpy(chunk + j * ld, x->values + first + j * x->ld, count * sizeof *chunk);
    }
}

fsel_status_t fsel_gram_of_columns(const fsel_run_t *run, size_t rows, size_t cols, const double *x,
                                   size_t ld, double *gram)
{
    return fsel_gram_of_chunks(run, rows, cols, copy_chunk, &(fsel_matrix_t){x, rows, cols, ld}, gram);
}

static fsel_status_t add_row_strip(const fsel_run_t *run, void *whole, size_t index)
{
    (void)run;
    const fsel_product_t *p = whole;
    const size_t strip = fsel_kernels()->tile_rows, first = index * strip,
                 rows = fsel_min(strip, p->rows - first);
    fsel_abt(rows, first + rows, p->depth, p->a + first, p->lda, p->b, p->ldb, p->c + first, p->ldc,
             FSEL_ADD);
    return FSEL_OK;
}

static fsel_status_t add_columns(const fsel_run_t *run, const gram_t *g, size_t first, size_t count,
                                 double *chunk, double *sum)
{
    const size_t order = g->order, ld = g->weights ? chunk_ld(order) : g->ld;
    const double *x = g->x + first * g->ld;
    fsel_product_t whole = {
        order, order, count, x, g->ld, g->weights ? chunk : x, ld, sum, fsel_padded(order), FSEL_ADD};
    for (size_t j = 0; g->weights && j < count; j++)
        fsel_scale(order, g->weights[first + j], x + j * g->ld, chunk + j * ld);
    return fsel_run_parallel(run, fsel_div_ceil(order, fsel_kernels()->tile_rows),
                             (double)(order * count) * (double)order, add_row_strip, &whole);
}

fsel_status_t fsel_gram_of_rows(const fsel_run_t *run, size_t rows, size_t cols, const double *x, size_t ld,
                                const double *weights, double *gram)
{
    gram_t g = {.order = rows,
                .depth = cols,
                .chunk_depth = CHUNK_COLS,
                .chunk_size = chunk_ld(rows) * CHUNK_COLS,
                .add = add_columns,
                .x = x,
                .weights = weights,
                .ld = ld,
                .result = gram};
    return sum_slabs(run, &g);
}
