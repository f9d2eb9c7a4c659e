#include "gp/process.h"

#include "kernels/kernels.h"

bool fsel_gp_make(const fsel_gp_data_t *data, fsel_outputs_t outputs, fsel_pool_t *pool, fsel_gp_t *gp)
{
    const size_t cols = data->centred.cols;
    *gp = (fsel_gp_t){cols,
                      outputs,
                      .columns = data->centred.fold.columns.columns,
                      .centre = fsel_pool_copy(pool, data->centred.mean, cols, sizeof(double)),
                      .scale = fsel_pool_copy(pool, data->scale, cols, sizeof(double)),
                      .offsets = fsel_pool_copy(pool, data->centred.mean + cols + outputs.first,
                                                outputs.count, sizeof(double)),
                      .slopes = fsel_pool_zeros(pool, fsel_mul_sat(cols, outputs.count), sizeof(double))};
    return !pool->failed;
}

void fsel_gp_scale_output(const fsel_gp_t *gp, size_t output, double factor)
{
    const size_t points = gp->space ? gp->space->points : 0;
    gp->offsets[output] *= factor;
    fsel_scale(gp->cols, factor, gp->slopes + output * gp->cols, gp->slopes + output * gp->cols);
    for (size_t k = 0; k < points; k++)
        gp->weights[k + output * points] *= factor;
}

void fsel_gp_distances(size_t rows, size_t cols, size_t dimensions, const double *a, size_t lda,
                       const double *b, size_t ldb, double *distances, size_t ld, double *work)
{
    memset(work, 0, rows * sizeof *work);
    for (size_t d = 0; d < dimensions; d++)
        for (size_t i = 0; i < rows; i++)
            work[i] += a[i + d * lda] * a[i + d * lda];
    fsel_abt(rows, cols, dimensions, a, lda, b, ldb, distances, ld, FSEL_SET);
    for (size_t j = 0; j < cols; j++) {
        double *column = distances + j * ld, own = 0;
        for (size_t d = 0; d < dimensions; d++)
            own += b[j + d * ldb] * b[j + d * ldb];
        for (size_t i = 0; i < rows; i++)
            column[i] = fabs(work[i] + own - 2 * column[i]); /* rounding can take it below 0 */
    }
}

void fsel_gp_shapes(const fsel_gp_t *gp, const fsel_matrix_t *places, size_t first, size_t count, double *out,
                    size_t ld, double *work)
{
    fsel_gp_distances(places->rows, count, places->cols, places->values, places->ld,
                      gp->space->places + first, gp->space->points, out, ld, work);
    for (size_t j = 0; j < count; j++)
        fsel_gp_shape(gp->shape, gp->rate, places->rows, out + j * ld);
}

void fsel_gp_store(const fsel_gp_data_t *data, fsel_outputs_t outputs, size_t first, size_t count,
                   const double *weighted, double *out)
{
    const fsel_centred_t *centred = &data->centred;
    for (size_t r = 0; r < outputs.count; r++)
        for (size_t i = 0; i < count; i++)
            out[centred->source_row[first + i] + r * centred->fold.table.x.rows] =
                centred->mean[centred->cols + outputs.first + r] +
                weighted[i + r * count] / centred->sqrt_weight[first + i];
}

/* To `values`, which has a row for each of `z`, and no weights. */
static fsel_status_t add_curve(const fsel_run_t *run, const fsel_gp_t *gp, const fsel_matrix_t *z,
                               const double *sqrt_weight, double *values, size_t ld)
{
    enum {
        BLOCK_ROWS = 64
    };
    const fsel_gp_space_t *space = gp->space;
    double *scores = fsel_pool_doubles(run->pool, BLOCK_ROWS, space->dimensions + space->points + 1);
    if (!scores)
        return fsel_no_memory(run, "the held-out values");
    double *kernel = scores + BLOCK_ROWS * space->dimensions, *work = kernel + BLOCK_ROWS * space->points;
    for (size_t first = 0; first < z->rows; first += BLOCK_ROWS) {
        const size_t rows = fsel_min(BLOCK_ROWS, z->rows - first);
        fsel_ab(rows, space->dimensions, gp->cols, z->values + first, z->ld, space->axes, gp->cols, scores,
                rows, FSEL_SET);
        for (size_t d = 0; d < space->dimensions; d++)
            for (size_t i = 0; i < rows; i++)
                scores[i + d * rows] /= sqrt_weight[first + i];
        fsel_gp_shapes(gp, &(fsel_matrix_t){scores, rows, space->dimensions, rows}, 0, space->points, kernel,
                       rows, work);
        fsel_ab(rows, gp->outputs.count, space->points, kernel, rows, gp->weights, space->points,
                values + first, ld, FSEL_ADD);
        FSEL_TRY(fsel_run_pace(run, first / BLOCK_ROWS,
                               BLOCK_ROWS * (space->points + gp->cols) * space->dimensions));
    }
    fsel_pool_drop(run->pool, scores);
    return FSEL_OK;
}

fsel_status_t fsel_gp_predict(const fsel_run_t *run, const fsel_gp_data_t *data, const fsel_gp_t *gp,
                              size_t first, size_t rows, double *values, size_t ld)
{
    const fsel_centred_t *centred = &data->centred;
    const fsel_matrix_t z = {centred->x + first, rows, centred->cols, centred->ld};
    const double *sqrt_weight = centred->sqrt_weight + first;
    fsel_ab(rows, gp->outputs.count, z.cols, z.values, z.ld, gp->slopes, z.cols, values, ld, FSEL_SET);
    for (size_t r = 0; r < gp->outputs.count; r++)
        for (size_t i = 0; i < rows; i++)
            values[i + r * ld] = gp->offsets[r] + values[i + r * ld] / sqrt_weight[i];
    return gp->space ? add_curve(run, gp, &z, sqrt_weight, values, ld) : FSEL_OK;
}

fsel_status_t fsel_gp_predict_held_out(const fsel_run_t *run, const fsel_gp_data_t *data, const fsel_gp_t *gp,
                                       double *out)
{
    const fsel_centred_t *centred = &data->centred;
    const size_t first = centred->fitted, rows = centred->rows - first, outputs = gp->outputs.count;
    double *values = fsel_pool_doubles(run->pool, rows, outputs);
    if (!values)
        return fsel_no_memory(run, "the held-out values");
    FSEL_TRY(fsel_gp_predict(run, data, gp, first, rows, values, rows));
    for (size_t r = 0; r < outputs; r++)
        for (size_t i = 0; i < rows; i++)
            out[centred->source_row[first + i] + r * centred->fold.table.x.rows] = values[i + r * rows];
    fsel_pool_drop(run->pool, values);
    return FSEL_OK;
}
