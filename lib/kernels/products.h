/* Large products, on the run's threads and open to cancelling. The bits do not depend on the threads. */
#ifndef FSEL_KERNELS_PRODUCTS_H
#define FSEL_KERNELS_PRODUCTS_H

#include "base/run.h"
#include "kernels/kernels.h"

fsel_status_t fsel_parallel_ab(const fsel_run_t *run, const fsel_product_t *product);
fsel_status_t fsel_parallel_atb(const fsel_run_t *run, const fsel_product_t *product);

/* A'B where that is symmetric: the lower half of C, and a little of the upper. */
fsel_status_t fsel_lower_atb(const fsel_run_t *run, const fsel_product_t *product);

/* A B' where that is symmetric: as much of C as the kernels' `symmetric` reads. */
void fsel_upper_abt(const fsel_product_t *product);

/* gram = X'X, which is cols x cols with a leading dimension of fsel_padded(cols). */
fsel_status_t fsel_gram_of_columns(const fsel_run_t *run, size_t rows, size_t cols, const double *x,
                                   size_t ld, double *gram);

/* The same for an X that is not in memory. The maker, which threads call together, writes `count` of its
 * rows. */
typedef void fsel_chunk_maker_t(const void *context, size_t first, size_t count, double *chunk, size_t ld);
fsel_status_t fsel_gram_of_chunks(const fsel_run_t *run, size_t rows, size_t cols,
                                  fsel_chunk_maker_t *make_chunk, const void *context, double *gram);

/* gram = X diag(weights) X', which is rows x rows with a leading dimension of fsel_padded(rows). `weights`
 * may be NULL. */
fsel_status_t fsel_gram_of_rows(const fsel_run_t *run, size_t rows, size_t cols, const double *x, size_t ld,
                                const double *weights, double *gram);

#endif
