/* The axes along which a table's processes curve, and its rows' places there. */
#include "gp/curved.h"

#include "algebra/subspace.h"
#include "kernels/products.h"

enum {
    MOST_EXACT_ROWS = 1000,
    SAMPLED_POINTS = 480,
    FOLD_POINTS = 240 /* for a process that only predicts a fold, at a quarter of the cost */
};

static fsel_status_t find_axes(const fsel_run_t *run, const fsel_gp_data_t *data, fsel_gp_space_t *space)
{
    const fsel_centred_t *centred = &data->centred;
    const size_t cols = centred->cols, order = data->by_rows ? centred->fitted : cols,
                 ld = fsel_padded(order);
    double *gram = fsel_pool_copy(run->pool, data->gram, ld * order, sizeof(double));
    double *vectors = fsel_pool_doubles(run->pool, ld, space->dimensions);
    if (!gram || !vectors)
        return fsel_no_memory(run, "the principal directions");
    for (size_t part = 1; !data->by_rows && part < fsel_gp_parts(data); part++)
        for (size_t j = 0; j < order; j++)
            fsel_axpy(order, 1, data->gram + (part * order + j) * ld, gram + j * ld);
    FSEL_TRY(fsel_leading_subspace(run, order, gram, ld, vectors, &space->dimensions));
    if (data->by_rows)
        fsel_atb(cols, space->dimensions, order, centred->x, centred->ld, vectors, ld, space->axes, cols,
                 FSEL_SET);
    for (size_t d = 0; !data->by_rows && d < space->dimensions; d++)
        memcpy(space->axes + d * cols, vectors + d * ld, cols * sizeof(double));
    space->dimensions = fsel_orthonormalise(cols, space->dimensions, space->axes, cols);
    fsel_pool_drop(run->pool, gram);
    return FSEL_OK;
}

/* The points are evenly spaced rows. */
static void place_rows(const fsel_gp_data_t *data, const fsel_gp_geometry_t *geometry)
{
    const fsel_gp_space_t *space = geometry->space;
    const size_t rows = data->centred.fitted, ld = data->centred.ld, points = space->points;
    for (size_t d = 0; d < space->dimensions; d++) {
        for (size_t i = 0; i < rows; i++)
            geometry->places[i + d * ld] = geometry->scores[i + d * ld] / data->centred.sqrt_weight[i];
        for (size_t k = 0; k < points; k++)
            space->places[k + d * points] = geometry->places[(size_t)((uint64_t)k * rows / points) + d * ld];
    }
}

static fsel_status_t multiply_rest(const fsel_run_t *run, const fsel_gp_data_t *data,
                                   fsel_gp_geometry_t *geometry)
{
    const fsel_centred_t *centred = &data->centred;
    const size_t rows = centred->fitted, ld = fsel_padded(rows);
    geometry->rest = fsel_pool_doubles(run->pool, ld, rows);
    if (!geometry->rest)
        return fsel_no_memory(run, "the inner products");
    if (data->by_rows)
        memcpy(geometry->rest, data->gram, ld * rows * sizeof(double));
    else
        FSEL_TRY(fsel_gram_of_rows(run, rows, centred->cols, centred->x, centred->ld, NULL, geometry->rest));
    fsel_abt(rows, rows, geometry->removed, geometry->scores, centred->ld, geometry->scores, centred->ld,
             geometry->rest, ld, FSEL_SUBTRACT);
    return FSEL_OK;
}

static bool takes_every_row(size_t rows, size_t cols)
{
    return rows <= fsel_max(MOST_EXACT_ROWS, SAMPLED_POINTS + cols);
}

double fsel_gp_curved_memory(size_t rows, size_t cols, size_t folds)
{
    const bool by_rows = takes_every_row(rows, cols);
    const double order = (double)(by_rows ? rows : SAMPLED_POINTS + cols);
    return (double)(6 + (by_rows ? 0 : folds)) * order * order;
}

static fsel_status_t start_geometry(const fsel_run_t *run, const fsel_gp_data_t *data, size_t dimensions,
                                    fsel_pool_t *pool, fsel_gp_geometry_t *geometry)
{
    const size_t rows = data->centred.fitted, cols = data->centred.cols, ld = data->centred.ld;
    const bool by_rows = takes_every_row(rows, cols);
    const size_t points = by_rows ? rows : rows < data->centred.rows ? FOLD_POINTS : SAMPLED_POINTS;
    const fsel_gp_space_t room = {dimensions, points, fsel_pool_doubles(pool, cols, dimensions),
                                  fsel_pool_doubles(pool, points, dimensions)};
    *geometry = (fsel_gp_geometry_t){fsel_pool_copy(pool, &room, 1, sizeof room),
                                     0,
                                     true,
                                     by_rows,
                                     .scores = fsel_pool_doubles(run->pool, ld, dimensions),
                                     .places = fsel_pool_doubles(run->pool, ld, dimensions),
                                     .features = {.pool = run->pool}};
    return pool->failed || run->pool->failed ? fsel_no_memory(run, "the distances") : FSEL_OK;
}

static fsel_status_t finish_geometry(const fsel_run_t *run, const fsel_gp_data_t *data,
                                     fsel_gp_geometry_t *geometry)
{
    const fsel_centred_t *centred = &data->centred;
    FSEL_TRY(fsel_parallel_ab(FSEL_SPAN(run, 0, 0.3),
                              &(fsel_product_t){centred->fitted, geometry->space->dimensions, centred->cols,
                                                centred->x, centred->ld, geometry->space->axes, centred->cols,
                                                geometry->scores, centred->ld, FSEL_SET}));
    place_rows(data, geometry);
    return geometry->by_rows && geometry->has_rest ? multiply_rest(FSEL_SPAN(run, 0.3, 1), data, geometry)
                                                   : FSEL_OK;
}

fsel_status_t fsel_gp_geometry(const fsel_run_t *run, const fsel_gp_data_t *data, size_t dimensions,
                               fsel_pool_t *pool, fsel_gp_geometry_t *geometry)
{
    FSEL_TRY(start_geometry(run, data, fsel_min(dimensions, data->centred.cols), pool, geometry));
    FSEL_TRY(find_axes(FSEL_SPAN(run, 0, 0.3), data, geometry->space));
    geometry->removed = geometry->space->dimensions;
    geometry->has_rest = data->centred.cols > dimensions;
    return finish_geometry(FSEL_SPAN(run, 0.3, 1), data, geometry);
}

fsel_status_t fsel_gp_geometry_of(const fsel_run_t *run, const fsel_gp_data_t *data, const double *axes,
                                  fsel_pool_t *pool, fsel_gp_geometry_t *geometry)
{
    const size_t cols = data->centred.cols;
    FSEL_TRY(start_geometry(run, data, cols, pool, geometry));
    memcpy(geometry->space->axes, axes, cols * cols * sizeof *axes);
    return finish_geometry(run, data, geometry);
}
