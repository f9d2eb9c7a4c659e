#include "gp/data.h"

#include "kernels/products.h"

/* A column that is no part of an unscaled spectrum gets this share of the spectrum's variance. */
#define COVARIATE_SHARE 0.25

/* The columns' variances become `variances` times their own, over the sum of those. */
void fsel_gp_data_reweight(fsel_gp_data_t *data, const double *variances)
{
    const fsel_centred_t *centred = &data->centred;
    double sum = 0;
    for (size_t j = 0; j < centred->cols; j++)
        sum += centred->squares[j] * data->scale[j] * data->scale[j] * variances[j];
    for (size_t j = 0; sum > 0 && j < centred->cols; j++) {
        const double factor = sqrt(variances[j]) * sqrt(centred->total / sum);
        data->scale[j] *= factor;
        fsel_scale(centred->rows, factor, fsel_centred_column(centred, j), fsel_centred_column(centred, j));
    }
}

fsel_status_t fsel_gp_data_open(const fsel_run_t *run, const fsel_fold_t *fold, size_t shared,
                                fsel_gp_data_t *data)
{
    *data = (fsel_gp_data_t){.folds = fold->index == FSEL_ALL_ROWS ? fold->folds : NULL,
                             .replicated = fold->strata && fold->strata->groups < fold->strata->rows};
    const fsel_centred_t *centred = &data->centred;
    FSEL_TRY(fsel_centre(run, fold, FSEL_CENTRED, run->pool, &data->centred));
    data->scale = fsel_pool_doubles(run->pool, centred->cols, 1);
    data->mean_axis = fsel_pool_doubles(run->pool, centred->fitted, 1);
    double *variances = fsel_pool_doubles(run->pool, centred->cols, 1), spectrum = 0;
    if (run->pool->failed)
        return fsel_no_memory(run, "the columns' scales");
    fsel_scale(centred->fitted, 1 / sqrt(centred->total), centred->sqrt_weight, data->mean_axis);
    for (size_t j = 0; j < shared; j++)
        spectrum += centred->squares[j];
    for (size_t j = 0; j < centred->cols; j++) {
        const double squares = centred->squares[j];
        data->scale[j] = squares > 0;
        variances[j] = squares == 0 ? 0
                       : j < shared ? 1 / spectrum
                                    : fmax(COVARIATE_SHARE, !shared) / squares;
    }
    fsel_gp_data_reweight(data, variances);
    return FSEL_OK;
}

fsel_status_t fsel_gp_grams(const fsel_run_t *run, const fsel_gp_data_t *data, double **grams)
{
    const size_t cols = data->centred.cols, parts = fsel_gp_parts(data), size = fsel_padded(cols) * cols;
    *grams = fsel_pool_doubles(run->pool, size, parts);
    if (!*grams)
        return fsel_no_memory(run, "the inner products");
    for (size_t part = 0; part < parts; part++) {
        const size_t first = fsel_gp_part_start(data, part),
                     rows = fsel_gp_part_start(data, part + 1) - first;
        FSEL_TRY(fsel_gram_of_columns(FSEL_TURN(run, part, parts), rows, cols, data->centred.x + first,
                                      data->centred.ld, *grams + part * size));
    }
    return FSEL_OK;
}

fsel_status_t fsel_gp_data_multiply(const fsel_run_t *run, fsel_gp_data_t *data)
{
    const fsel_centred_t *centred = &data->centred;
    data->by_rows = centred->fitted <= centred->cols;
    if (!data->by_rows)
        return fsel_gp_grams(run, data, &data->gram);
    data->gram = fsel_pool_doubles(run->pool, fsel_padded(centred->fitted), centred->fitted);
    if (!data->gram)
        return fsel_no_memory(run, "the inner products");
    return fsel_gram_of_rows(run, centred->fitted, centred->cols, centred->x, centred->ld, NULL, data->gram);
}
