/* The rows that a Gaussian process is fitted to: a centred fold whose columns are rescaled. A row's weight is
 * the precision of its response, so only the ratios of the weights matter. */
#ifndef FSEL_GP_DATA_H
#define FSEL_GP_DATA_H

#include "task/centred.h"

/* Some columns of y, which one process predicts together. */
typedef struct {
    size_t first, count;
} fsel_outputs_t;

typedef struct {
    fsel_centred_t centred; /* its x is Z = sqrt_weight * (X - mean) * scale */
    double *scale;          /* per column; 0 for a constant one */
    double *mean_axis;      /* the training rows' sqrt_weight, with length 1 */

    /* Where the fold has all rows and some folds, each fit also gives its held-out values on those. */
    const fsel_folds_t *folds;
    bool replicated; /* some group has several rows, which the likelihood would take for fresh evidence */

    /* From fsel_gp_data_multiply(): Z Z', or else Z'Z for each of `folds` or for all training rows. */
    bool by_rows;
    double *gram;
} fsel_gp_data_t;

/* The first `shared` columns keep their relative sizes, and the others are each divided by their sd. */
fsel_status_t fsel_gp_data_open(const fsel_run_t *run, const fsel_fold_t *fold, size_t shared,
                                fsel_gp_data_t *data);

/* Multiplies each column's prior variance, and brings their sum back to 1. */
void fsel_gp_data_reweight(fsel_gp_data_t *data, const double *variances);

fsel_status_t fsel_gp_data_multiply(const fsel_run_t *run, fsel_gp_data_t *data);

/* Z'Z for each of the data's folds, or for all its training rows, one matrix after the other. */
fsel_status_t fsel_gp_grams(const fsel_run_t *run, const fsel_gp_data_t *data, double **grams);

static inline size_t fsel_gp_parts(const fsel_gp_data_t *data)
{
    return data->folds ? data->folds->count : 1;
}

/* The first row of one of those parts; for their count, the row after the last. */
static inline size_t fsel_gp_part_start(const fsel_gp_data_t *data, size_t part)
{
    return data->folds ? data->folds->start[part] : part * data->centred.fitted;
}

static inline const double *fsel_gp_response(const fsel_gp_data_t *data, size_t output)
{
    return data->centred.y + output * data->centred.ld;
}

#endif
