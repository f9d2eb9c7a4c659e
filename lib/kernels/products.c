#include "kernels/products.h"

#include "base/sizes.h"

/* The work between two chances to cancel. */
#define OPERATIONS_PER_PIECE 2e9

typedef struct {
    const fsel_product_t *whole;
    fsel_multiply_t *multiply;
    size_t a_per_row, rows;
} pieces_t;

static fsel_status_t multiply_piece(const fsel_run_t *run, void *context, size_t index)
{
    (void)run;
    const pieces_t *pieces = context;
    const size_t first = index * pieces->rows;
    fsel_product_t piece = *pieces->whole;
    piece.rows = fsel_min(pieces->rows, piece.rows - first);
    piece.a += first * pieces->a_per_row;
    piece.c += first;
    pieces->multiply(&piece);
    return FSEL_OK;
}

static fsel_status_t multiply_in_pieces(const fsel_run_t *run, const fsel_product_t *p,
                                        fsel_multiply_t *multiply, size_t a_per_row)
{
    /* Reading an element of A from memory costs as much as several columns of B. */
    const double operations = 2 * (double)p->rows * (double)p->depth * (double)fsel_max(p->cols, 8);
    const size_t wanted = run->threads * (1 + (size_t)(operations / OPERATIONS_PER_PIECE));
    const size_t grains = fsel_max(1, fsel_div_ceil(fsel_div_ceil(p->rows, FSEL_ROW_GRAIN), wanted));
    pieces_t pieces = {p, multiply, a_per_row, grains * FSEL_ROW_GRAIN};
    return fsel_run_parallel(run, fsel_div_ceil(p->rows, pieces.rows), operations, multiply_piece, &pieces);
}

fsel_status_t fsel_parallel_ab(const fsel_run_t *run, const fsel_product_t *product)
{
    return multiply_in_pieces(run, product, fsel_kernels()->ab, 1);
}

fsel_status_t fsel_parallel_atb(const fsel_run_t *run, const fsel_product_t *product)
{
    return multiply_in_pieces(run, product, fsel_kernels()->atb, product->lda);
}

void fsel_upper_abt(const fsel_product_t *product)
{
    enum {
        PANEL = 3 * FSEL_SYMMETRIC_BLOCK
    };
    for (size_t first = 0; first < product->cols; first += PANEL) {
        fsel_product_t panel = *product;
        panel.cols = fsel_min(PANEL, product->cols - first);
        panel.rows = first + panel.cols;
        panel.b += first;
        panel.c += first * panel.ldc;
        fsel_kernels()->abt(&panel);
    }
}
