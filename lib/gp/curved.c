/* With scores s = z axes, the kernel is
 *     shape(rate |s - s'|^2) + tilt r . r',
 * where r is z, or what the axes leave of it.
 * Past a thousand rows the shape's part is Nystrom's approximation (Williams and Seeger 2001): where L L' is
 * the points' own kernel, a row's features are L^-1 times its kernel with the points. */
#include "gp/curved.h"

#include "gp/linear.h"
#include "kernels/products.h"
#include "model/sums.h"

enum {
    PANEL = 24,
    BLOCK_ROWS = 96
};
/* The points' own kernel gets this share of its diagonal as a ridge, since points may coincide. */
#define JITTER 1e-10

/* The shape between some places and the process's points, a column for each point. */
static fsel_status_t fill_shape(const fsel_run_t *run, const fsel_gp_t *gp, const fsel_matrix_t *places,
                                double *out, size_t ld)
{
    const size_t points = gp->space->points, rows = places->rows;
    double *work = fsel_pool_doubles(run->pool, rows, 1);
    if (!work)
        return fsel_no_memory(run, "the distances");
    for (size_t first = 0; first < points; first += PANEL) {
        fsel_gp_shapes(gp, places, first, fsel_min(PANEL, points - first), out + first * ld, ld, work);
        FSEL_TRY(fsel_run_pace(run, first / PANEL, rows * PANEL * (8 + places->cols)));
    }
    return FSEL_OK;
}

static fsel_matrix_t places_of_rows(const fsel_centred_t *centred, const fsel_gp_geometry_t *geometry,
                                    size_t first, size_t rows)
{
    return (fsel_matrix_t){geometry->places + first, rows, geometry->space->dimensions, centred->ld};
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
    const fsel_matrix_t places = places_of_rows(centred, geometry, 0, rows);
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

/* A fit on a sample of points. Its features would take many times the room of X, so they are only ever made
 * for a few rows at a time. */
typedef struct {
    fsel_gp_solve_t *solve;
    fsel_gp_geometry_t *geometry;
    fsel_gp_t *gp;
    size_t order;     /* the features: the points', and after them the rest of Z */
    size_t first_row; /* of the part whose products are being summed */
} sampled_t;

static fsel_status_t find_means(const fsel_run_t *run, const sampled_t *s, double *means)
{
    const fsel_centred_t *centred = &s->solve->data->centred;
    const size_t points = s->gp->space->points;
    double *block = fsel_pool_doubles(run->pool, BLOCK_ROWS, points), shares[BLOCK_ROWS];
    if (!block)
        return fsel_no_memory(run, "the kernel's features");
    memset(means, 0, points * sizeof *means);
    for (size_t first = 0; first < centred->fitted; first += BLOCK_ROWS) {
        const fsel_matrix_t places =
            places_of_rows(centred, s->geometry, first, fsel_min(BLOCK_ROWS, centred->fitted - first));
        fsel_gp_shapes(s->gp, &places, 0, points, block, BLOCK_ROWS, shares);
        for (size_t i = 0; i < places.rows; i++)
            shares[i] = centred->sqrt_weight[first + i] * centred->sqrt_weight[first + i] / centred->total;
        fsel_atb(points, 1, places.rows, block, BLOCK_ROWS, shares, BLOCK_ROWS, means, points, FSEL_ADD);
        FSEL_TRY(fsel_run_pace(run, first / BLOCK_ROWS, BLOCK_ROWS * points * (8 + places.cols)));
    }
    return FSEL_OK;
}

/* The kernel of up to BLOCK_ROWS rows, centred over the rows and over the points, times `upper`. */
static void write_point_features(const sampled_t *s, size_t first, size_t rows, double *out, size_t ld)
{
    const fsel_centred_t *centred = &s->solve->data->centred;
    const fsel_gp_features_t *features = &s->geometry->features;
    const fsel_matrix_t places = places_of_rows(centred, s->geometry, first, rows);
    const size_t points = s->gp->space->points, upper_ld = features->factor.ld;
    double panel[BLOCK_ROWS * PANEL], means[BLOCK_ROWS] = {0};
    fsel_gp_shapes(s->gp, &places, 0, points, out, ld, panel);
    for (size_t j = 0; j < points; j++) {
        fsel_kernels()->shift(rows, out + j * ld, centred->sqrt_weight + first, features->means[j], 0,
                              out + j * ld);
        fsel_axpy(rows, 1 / (double)points, out + j * ld, means);
    }
    for (size_t j = 0; j < points; j++)
        fsel_axpy(rows, -1, means, out + j * ld);
    for (size_t end = points; end;) { /* from the last, since each needs those before it */
        const size_t start = (end - 1) / PANEL * PANEL;
        fsel_ab(rows, end - start, end, out, ld, features->upper + start * upper_ld, upper_ld, panel,
                BLOCK_ROWS, FSEL_SET);
        for (; end > start; end--)
            memcpy(out + (end - 1) * ld, panel + (end - 1 - start) * BLOCK_ROWS, rows * sizeof *out);
    }
}

/* Some rows of [F Y sqrt_weight]. */
static void make_chunk(const void *context, size_t first, size_t rows, double *chunk, size_t ld)
{
    const sampled_t *s = context;
    const fsel_centred_t *centred = &s->solve->data->centred;
    const fsel_gp_geometry_t *geometry = s->geometry;
    const size_t points = s->gp->space->points, rest = s->order - points, size = rows * sizeof *chunk;
    first += s->first_row;
    for (size_t i = 0; i < rows; i += BLOCK_ROWS)
        write_point_features(s, first + i, fsel_min(BLOCK_ROWS, rows - i), chunk + i, ld);
    chunk += points * ld;
    for (size_t j = 0; j < rest; j++)
        memcpy(chunk + j * ld, fsel_centred_column(centred, j) + first, size);
    fsel_abt(rows, rest, geometry->removed, geometry->scores + first, centred->ld, s->gp->space->axes,
             s->gp->cols, chunk, ld, FSEL_SUBTRACT);
    for (size_t j = 0; j < rest; j++, chunk += ld)
        fsel_scale(rows, sqrt(s->gp->tilt), chunk, chunk);
    for (size_t r = 0; r < centred->responses; r++, chunk += ld)
        memcpy(chunk, fsel_gp_response(s->solve->data, r) + first, size);
    memcpy(chunk, centred->sqrt_weight + first, size);
}

static size_t chunk_width(const sampled_t *s)
{
    return s->order + s->solve->data->centred.responses + 1;
}

static fsel_status_t multiply_part(const fsel_run_t *run, void *context, size_t part)
{
    sampled_t s = *(const sampled_t *)context;
    const size_t width = chunk_width(&s);
    s.first_row = fsel_gp_part_start(s.solve->data, part);
    return fsel_gram_of_chunks(run, fsel_gp_part_start(s.solve->data, part + 1) - s.first_row, width,
                               make_chunk, &s,
                               s.geometry->features.grams + part * fsel_padded(width) * width);
}

static fsel_status_t renew_features(const fsel_run_t *run, sampled_t *s)
{
    fsel_gp_features_t *features = &s->geometry->features;
    const fsel_gp_t *gp = s->gp;
    const size_t points = gp->space->points, width = chunk_width(s), parts = fsel_gp_parts(s->solve->data);
    if (features->grams && features->kernel.shape == gp->shape && features->kernel.rate == gp->rate &&
        features->kernel.tilt == gp->tilt)
        return FSEL_OK;
    features->kernel = (fsel_gp_kernel_t){gp->shape, gp->rate, gp->tilt};
    if (!features->grams) {
        features->factor = fsel_cholesky_make(points, features->pool);
        features->upper = fsel_pool_doubles(features->pool, features->factor.ld, points);
        features->means = fsel_pool_doubles(features->pool, points, 1);
        features->grams = fsel_pool_doubles(features->pool, fsel_padded(width) * width, parts);
    }
    if (features->pool->failed)
        return fsel_no_memory(run, "the kernel's features");
    FSEL_TRY(whiten_points(run, gp, &features->factor, features->upper));
    FSEL_TRY(find_means(run, s, features->means));
    return fsel_run_parallel(run, parts, (double)s->solve->data->centred.fitted * (double)(width * width),
                             multiply_part, s);
}

/* From the ridge's solution. The offsets leave out the outputs' means. */
static void set_terms(const sampled_t *s)
{
    const fsel_gp_ridge_t *ridge = &s->solve->ridge;
    const fsel_gp_features_t *features = &s->geometry->features;
    fsel_gp_t *gp = s->gp;
    const size_t points = gp->space->points;
    fsel_ab(points, ridge->outputs, points, features->upper, features->factor.ld, ridge->solution, ridge->ld,
            gp->weights, points, FSEL_SET);
    for (size_t r = 0; r < ridge->outputs; r++) {
        double *weights = gp->weights + r * points;
        const double mean = fsel_sum(points, weights) / (double)points;
        for (size_t k = 0; k < points; k++)
            weights[k] -= mean;
        gp->offsets[r] = -fsel_dot(points, features->means, weights);
        memcpy(gp->slopes + r * gp->cols, ridge->solution + points + r * ridge->ld,
               (s->order - points) * sizeof(double));
    }
    keep_rest_of_slopes(s->geometry, gp, sqrt(gp->tilt));
}

static fsel_status_t apply_solution(const fsel_run_t *run, void *context, size_t first, size_t rows,
                                    double *out, size_t ld)
{
    const sampled_t *s = context;
    set_terms(s);
    FSEL_TRY(fsel_gp_predict(run, s->solve->data, s->gp, first, rows, out, ld));
    for (size_t r = 0; r < s->gp->outputs.count; r++)
        fsel_multiply(rows, s->solve->data->centred.sqrt_weight + first, out + r * ld, out + r * ld);
    return FSEL_OK;
}

static fsel_status_t fit_by_columns(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                    fsel_gp_geometry_t *geometry, fsel_gp_t *gp)
{
    const fsel_centred_t *centred = &solve->data->centred;
    sampled_t s = {solve, geometry, gp, gp->space->points + geometry->has_rest * gp->cols, 0};
    FSEL_TRY(fsel_gp_solve_start(run, solve, s.order, false));
    FSEL_TRY(renew_features(FSEL_SPAN(run, 0, 0.9), &s));
    FSEL_TRY(fsel_gp_solve_by_columns(run, solve,
                                      &(fsel_gp_products_t){geometry->features.grams, apply_solution, &s}));
    set_terms(&s);
    fsel_axpy(gp->outputs.count, 1, centred->mean + centred->cols + gp->outputs.first, gp->offsets);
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
