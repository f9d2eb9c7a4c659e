/* Everything that `fsel fit` has to say about a model, for the terminal and the report alike. */
#ifndef TOOLS_FINDINGS_H
#define TOOLS_FINDINGS_H

#include "analysis/cautions.h"
#include "analysis/figure.h"

#include <fsel/estimator.h>

typedef struct {
    figure_t rmse, r2, bias, sep, rpd;
    figure_t slope; /* of measured on predicted, which is the one to correct predictions by */
} errors_t;

/* A row that the model's screen called wild. Without a feature or a response to blame, both are -1. */
typedef struct {
    size_t row;
    ptrdiff_t feature, response;
} wild_row_t;

typedef struct {
    const dataset_t *dataset;
    const fsel_model_t *model;
    const char *steps;       /* the spectral ones, in words; or NULL */
    confounder_t confounder; /* validation clears it if the model does clearly better */

    /* From nested validation. The predictions of later draws of folds follow the first's, and give only
     * spreads. */
    size_t draws;
    const double *held_out;         /* rows x responses; NULL if it was skipped */
    const errors_t *errors;         /* regression: by response */
    const double *suspicion;        /* regression: FSEL_METRIC_SUSPICION, rows x responses */
    const double *probabilities;    /* rows x classes */
    const fsel_reading_t *readings; /* rows x responses, of the first draw; NULL unless they were wanted */
    figure_t accuracy, balanced_accuracy, auc;
    const figure_t *recall, *precision; /* by class */
    double majority;                    /* the accuracy of always naming the largest class */
    const double *confusion;            /* the rows of class i that were called j are at [i + j * classes] */

    const bool *unusual; /* by missed row: its features are far from the others'; may be NULL */
    const wild_row_t *wild;
    size_t wild_count;
    bool set_aside;    /* the model was fitted without those */
    fsel_data_t sound; /* the data, with a weight of 0 for them */

    size_t shuffles; /* the most that the permutation test could make; 0 if there was none */
    double p_value;

    bool curved; /* model trees promise a much smaller error */

    /* Only for a report, or a small table. */
    size_t refits;
    const double *frequency; /* by feature: the share of refits that selected it; NULL if all use all */
    double stability;
    const double *distance, *residual; /* by row: T² and Q over their limits; NULL if unknown */
} findings_t;

/* The share of the rows that the largest class has. */
double majority_share(const dataset_t *dataset);

/* Of the held-out predictions, for a metric that is always defined. */
double *metric_values(fsel_metric_t metric, const fsel_data_t *data, const findings_t *findings,
                      size_t count);

/* The held-out RMSE of each response, or the accuracy, over the rows that are not wild. */
const figure_t *sound_errors(const findings_t *findings);

#endif
