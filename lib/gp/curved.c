/* With scores s = z axes, the kernel is
 *     shape(rate |s - s'|^2) + tilt r . r',
 * where r is z, or what the axes leave of it.
 * Past a thousand rows the shape's part is Nystrom's approximation (Williams and Seeger 2001): where L L' is
 * the points' own kernel, a row's features are L^-1 times its kernel with the points. */
#include "gp/curved.h"

#include "algebra/subspace.h"
#include "gp/linear.h"
#include "kernels/products.h"
#include "model/sums.h"

enum {
    MOST_EXACT_ROWS = 1000,
    SAMPLED_POINTS = 480,
    FOLD_POINTS = 240, /* for a process that only predicts a fold, at a quarter of the cost */
    PANEL = 24
};
/* The points' own kernel gets this share of its diagonal as a ridge, since points may coincide. */
#define JITTER 1e-10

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

/* The shape between some places and the process's points, a column for each point. */
static fsel_status_t fill_shape(const fsel_run_t *run, const fsel_gp_t *gp, const fsel_matrix_t *places,
                                double *out, size_t ld)
{
    const size_t points = gp->space->points, rows = places->rows;
    double *work = fsel_pool_doubles(run->pool, rows, 1);
    if (!work)
        return fsel_no_memory(run, "the distances");
    for (size_t first = 0; first < points; first += PANEL) {
        const size_t width = fsel_min(PANEL, points - first);
        fsel_gp_distances(rows, width, places->cols, places->values, places->ld, gp->space->places + first,
                          points, out + first * ld, ld, work);
        for (size_t j = first; j < first + width; j++)
            fsel_gp_shape(gp->shape, gp->rate, rows, out + j * ld);
        FSEL_TRY(fsel_run_pace(run, first / PANEL, rows * PANEL * (8 + places->cols)));
    }
    return FSEL_OK;
}

static fsel_matrix_t places_of_rows(const fsel_centred_t *centred, const fsel_gp_geometry_t *geometry)
{
    return (fsel_matrix_t){geometry->places, centred->fitted, geometry->space->dimensions, centred->ld};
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

static fsel_status_t start_geometry(const fsel_run_t *run, const fsel_gp_data_t *data, size_t dimensions,
                                    fsel_pool_t *pool, fsel_gp_geometry_t *geometry)
{
    const size_t rows = data->centred.fitted, cols = data->centred.cols, ld = data->centred.ld;
    const bool by_rows = rows <= fsel_max(MOST_EXACT_ROWS, SAMPLED_POINTS + cols);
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

/* Takes the unit vector u out of a matrix: K becomes (I - u u') K (I - u u'). `sums` receives K u. */
static void centre_kernel(size_t order, const double *axis, double *matrix, size_t ld, double *sums)
{
    fsel_atb(order, 1, order, matrix, ld, axis, order, sums, order, FSEL_SET);
    const double whole = fsel_dot(order, sums, axis);
    for (size_t j = 0; j < order; j++) {
        fsel_axpy(order, -axis[j], sums, matrix + j * ld);
        fsel_axpy(order, whole * axis[j] - sums[j], axis, matrix + j * ld);
    }
}

fsel_gp_kernel_t fsel_gp_kernel(fsel_shape_t shape, double length)
{
    const double rate = 1 / (length * length);
    double slope = 2, value;
    fsel_gp_shape_slopes(shape, rate, 1, &slope, &value);
    return (fsel_gp_kernel_t){shape, rate, -2 * slope};
}

/* The slopes lose their parts along the removed axes, and are multiplied by `factor`. */
static void keep_rest_of_slopes(const fsel_gp_geometry_t *geometry, fsel_gp_t *gp, double factor)
{
    for (size_t r = 0; r < gp->outputs.count; r++) {
        double *slopes = gp->slopes + r * gp->cols;
        for (size_t d = 0; d < geometry->removed; d++) {
            const double *axis = gp->space->axes + d * gp->cols;
            fsel_axpy(gp->cols, -fsel_dot(gp->cols, axis, slopes), axis, slopes);
        }
        fsel_scale(gp->cols, factor, slopes, slopes);
    }
}

static fsel_status_t fit_by_rows(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                 const fsel_gp_geometry_t *geometry, fsel_gp_t *gp)
{
    const fsel_centred_t *centred = &solve->data->centred;
    const fsel_gp_ridge_t *ridge = &solve->ridge;
    const size_t rows = centred->fitted;
    const fsel_matrix_t places = places_of_rows(centred, geometry);
    double *sums = fsel_pool_doubles(run->pool, rows, 1);
    FSEL_TRY(fsel_gp_solve_start(run, solve, rows, true)); /* which also sees that fail */
    FSEL_TRY(fill_shape(run, gp, &places, ridge->matrix, ridge->ld));
    for (size_t j = 0; j < rows; j++) {
        double *column = ridge->matrix + j * ridge->ld;
        if (centred->fold.table.weights) {
            fsel_multiply(rows, centred->sqrt_weight, column, column);
            fsel_scale(rows, centred->sqrt_weight[j], column, column);
        }
        if (geometry->rest)
            fsel_axpy(rows, gp->tilt, geometry->rest + j * ridge->ld, column);
    }
    centre_kernel(rows, ridge->mean_axis, ridge->matrix, ridge->ld, sums);
    FSEL_TRY(fsel_gp_solve_by_rows(run, solve));
    for (size_t r = 0; r < ridge->outputs; r++) {
        double *alpha = ridge->solution + r * ridge->ld;
        fsel_axpy(rows, -fsel_dot(rows, ridge->mean_axis, alpha), ridge->mean_axis, alpha);
        fsel_multiply(rows, centred->sqrt_weight, alpha, gp->weights + r * rows);
        gp->offsets[r] -= fsel_dot(rows, sums, alpha) / sqrt(centred->total);
    }
    if (geometry->rest)
        fsel_atb(gp->cols, ridge->outputs, rows, centred->x, centred->ld, ridge->solution, ridge->ld,
                 gp->slopes, gp->cols, FSEL_SET);
    keep_rest_of_slopes(geometry, gp, gp->tilt);
    return FSEL_OK;
}

/* L'^-1 of the points' own kernel, which is centred over the points: a multiquadric is positive only then. */
static fsel_status_t whiten_points(const fsel_run_t *run, const fsel_gp_t *gp, fsel_cholesky_t *factor,
                                   double *upper)
{
    const size_t points = gp->space->points, ld = factor->ld;
    double *axis = upper, trace = 0;
    FSEL_TRY(fill_shape(run, gp, &(fsel_matrix_t){gp->space->places, points, gp->space->dimensions, points},
                        factor->lower, ld));
    for (size_t j = 0; j < points; j++)
        axis[j] = 1 / sqrt((double)points);
    centre_kernel(points, axis, factor->lower, ld, upper + ld);
    for (size_t j = 0; j < points; j++)
        trace += factor->lower[j * (ld + 1)];
    const double size = fmax(trace / (double)points, 1e-6 * gp->rate);
    for (size_t j = 0; j < points; j++)
        fsel_axpy(points, size * axis[j], axis, factor->lower + j * ld);
    FSEL_TRY(fsel_cholesky_factor(run, factor, points, JITTER * size, FSEL_LEAST_PIVOT));
    return fsel_cholesky_invert(run, factor, upper);
}

typedef struct {
    const fsel_centred_t *centred;
    size_t points, upper_ld;
    const double *upper;
    double *f;
} whitening_t;

enum {
    BLOCK_ROWS = 96
};

/* Centres some rows of the kernel over the points, and multiplies them by `upper`. */
static fsel_status_t whiten_rows(const fsel_run_t *run, void *context, size_t index)
{
    const whitening_t *w = context;
    const size_t ld = w->centred->ld, rows = fsel_min(BLOCK_ROWS, w->centred->fitted - index * BLOCK_ROWS);
    double *f = w->f + index * BLOCK_ROWS, *block = fsel_pool_doubles(run->pool, BLOCK_ROWS, w->points),
           means[BLOCK_ROWS] = {0};
    if (!block)
        return fsel_no_memory(run, "the kernel's features");
    for (size_t j = 0; j < w->points; j++)
        fsel_axpy(rows, 1 / (double)w->points, f + j * ld, means);
    for (size_t j = 0; j < w->points; j++)
        for (size_t i = 0; i < rows; i++)
            block[i + j * BLOCK_ROWS] = f[i + j * ld] - means[i];
    for (size_t first = 0; first < w->points; first += PANEL) {
        const size_t width = fsel_min(PANEL, w->points - first);
        fsel_ab(rows, width, first + width, block, BLOCK_ROWS, w->upper + first * w->upper_ld, w->upper_ld,
                f + first * ld, ld, FSEL_SET);
    }
    return FSEL_OK;
}

/* The points' features, and after them the rest of Z. `means` receives those of the kernel's columns. */
static fsel_status_t make_features(const fsel_run_t *run, const fsel_gp_geometry_t *geometry,
                                   const fsel_gp_t *gp, whitening_t *w, double *means)
{
    const fsel_centred_t *centred = w->centred;
    const size_t rows = centred->fitted, ld = centred->ld, points = w->points;
    const fsel_matrix_t places = places_of_rows(centred, geometry);
    FSEL_TRY(fill_shape(run, gp, &places, w->f, ld));
    for (size_t j = 0; j < points; j++) {
        double *column = w->f + j * ld;
        means[j] =
            fsel_kernels()->centre(rows, rows, column, centred->sqrt_weight, centred->total, column).mean;
        FSEL_TRY(fsel_run_pace(run, j, 10 * rows));
    }
    FSEL_TRY(fsel_run_parallel(run, fsel_div_ceil(rows, BLOCK_ROWS), (double)rows * (double)(points * points),
                               whiten_rows, w));
    for (size_t j = 0; geometry->has_rest && j < gp->cols; j++) {
        double *column = w->f + (points + j) * ld;
        memcpy(column, fsel_centred_column(centred, j), rows * sizeof *column);
        fsel_abt(rows, 1, geometry->removed, geometry->scores, ld, gp->space->axes + j, gp->cols, column, ld,
                 FSEL_SUBTRACT);
        fsel_scale(rows, sqrt(gp->tilt), column, column);
        FSEL_TRY(fsel_run_pace(run, j, rows * gp->space->dimensions));
    }
    return FSEL_OK;
}

static fsel_status_t renew_features(const fsel_run_t *run, const fsel_gp_data_t *data,
                                    fsel_gp_geometry_t *geometry, const fsel_gp_t *gp, size_t order)
{
    fsel_gp_features_t *features = &geometry->features;
    const size_t points = gp->space->points;
    if (features->grams && features->kernel.shape == gp->shape && features->kernel.rate == gp->rate &&
        features->kernel.tilt == gp->tilt)
        return FSEL_OK;
    features->kernel = (fsel_gp_kernel_t){gp->shape, gp->rate, gp->tilt};
    if (!features->f) {
        features->factor = fsel_cholesky_make(points, features->pool);
        features->upper = fsel_pool_doubles(features->pool, features->factor.ld, points);
        features->means = fsel_pool_doubles(features->pool, points, 1);
        features->f = fsel_pool_doubles(features->pool, data->centred.ld, order);
    }
    if (features->pool->failed)
        return fsel_no_memory(run, "the kernel's features");
    whitening_t whitening = {&data->centred, points, features->factor.ld, features->upper, features->f};
    FSEL_TRY(whiten_points(run, gp, &features->factor, features->upper));
    FSEL_TRY(make_features(FSEL_SPAN(run, 0, 0.5), geometry, gp, &whitening, features->means));
    fsel_run_t lasting = *FSEL_SPAN(run, 0.5, 1);
    lasting.pool = features->pool;
    fsel_pool_drop(features->pool, features->grams);
    return fsel_gp_grams(&lasting, data, order, features->f, &features->grams);
}

static fsel_status_t fit_by_columns(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                    fsel_gp_geometry_t *geometry, fsel_gp_t *gp)
{
    const fsel_gp_ridge_t *ridge = &solve->ridge;
    const fsel_gp_features_t *features = &geometry->features;
    const size_t points = gp->space->points, order = points + geometry->has_rest * gp->cols;
    FSEL_TRY(fsel_gp_solve_start(run, solve, order, false));
    FSEL_TRY(renew_features(FSEL_SPAN(run, 0, 0.9), solve->data, geometry, gp, order));
    FSEL_TRY(fsel_gp_solve_by_columns(run, solve, features->f, features->grams));
    fsel_ab(points, ridge->outputs, points, features->upper, features->factor.ld, ridge->solution, ridge->ld,
            gp->weights, points, FSEL_SET);
    for (size_t r = 0; r < ridge->outputs; r++) {
        double *weights = gp->weights + r * points;
        const double mean = fsel_sum(points, weights) / (double)points;
        for (size_t k = 0; k < points; k++)
            weights[k] -= mean;
        gp->offsets[r] -= fsel_dot(points, features->means, weights);
        memcpy(gp->slopes + r * gp->cols, ridge->solution + points + r * ridge->ld,
               (order - points) * sizeof(double));
    }
    keep_rest_of_slopes(geometry, gp, sqrt(gp->tilt));
    return FSEL_OK;
}

fsel_status_t fsel_gp_curved(const fsel_run_t *run, fsel_gp_solve_t *solve, fsel_gp_geometry_t *geometry,
                             fsel_gp_kernel_t kernel, fsel_pool_t *pool, fsel_gp_t *gp)
{
    if (!geometry->space->dimensions) /* every column is constant */
        return fsel_gp_linear(run, solve, pool, gp);
    double *weights = fsel_pool_doubles(pool, geometry->space->points, solve->outputs.count);
    if (!fsel_gp_make(solve->data, solve->outputs, pool, gp))
        return fsel_no_memory(run, "a Gaussian process");
    gp->space = geometry->space;
    gp->shape = kernel.shape;
    gp->rate = kernel.rate;
    gp->tilt = kernel.tilt;
    gp->weights = weights;
    FSEL_TRY(geometry->by_rows ? fit_by_rows(run, solve, geometry, gp)
                               : fit_by_columns(run, solve, geometry, gp));
    gp->noise = solve->ridge.noise / solve->ridge.size;
    gp->raised = solve->raised;
    return FSEL_OK;
}
