/* The model as it was fitted, opened to run rows through it. */
#ifndef FSEL_ADJUST_BASE_H
#define FSEL_ADJUST_BASE_H

#include "base/run.h"
#include "model/sample.h"
#include "model/transfer.h"

typedef struct {
    fsel_sample_t sample;
    double *raw;
    size_t cols, used, outputs;
    const double *axis;         /* NULL if it has none */
    const double *coefficients; /* columns x outputs; NULL unless it is affine and stores them */
    bool *is_read;              /* per column */
    /* Per kind of alarm: its count of inputs, and their centre, which is NULL if the model lacks it. */
    size_t inputs[FSEL_ALARMS];
    fsel_reals_t centres[FSEL_ALARMS];
} fsel_fitted_model_t;

/* Opens the model's base, or the model itself if it has none. */
fsel_status_t fsel_base_open(const fsel_run_t *run, const fsel_model_t *model, fsel_fitted_model_t *base);

/* Leaves a row's features and outputs in the sample. `index` is for the message. */
fsel_status_t fsel_base_run(fsel_fitted_model_t *base, const double *row, fsel_reals_t feature_offsets,
                            size_t index, fsel_error_t *error);

/* Spreads values that follow the steps' raw columns over the full width, with NaN between them.
 * NULL if there are no values; failure shows in the pool. */
double *fsel_by_column(const fsel_run_t *run, const fsel_steps_t *steps, fsel_reals_t values);

#endif
