/* The probe, with its worst rows left out on trial. */
#ifndef FSEL_OUTLIERS_TRIAL_H
#define FSEL_OUTLIERS_TRIAL_H

#include "outliers/ridge.h"
#include "outliers/scales.h"
#include "outliers/screen.h"

#include <math.h>

/* The probe fits well if it leaves at most this share of y's squares. */
#define FSEL_GOOD_FIT 0.2

typedef struct {
    fsel_outliers_t *outliers;
    fsel_scales_t scales;
    fsel_ridge_t ridge;
    fsel_residuals_t before, after;
    bool *skipped;        /* per row: it is wild, or on trial */
    size_t *found, count; /* the rows that were shown to be wild */
    double *scratch;      /* per row */
} fsel_trial_t;

/* Few of the probe's predictions are further out than these. */
typedef struct {
    double low, high;
} fsel_borders_t;

/* One response on one scale, as the rows that are not on trial show it. */
typedef struct {
    size_t index, column;                 /* of the task's y, and of the probe's */
    const double *y, *before, *residuals; /* held out: with the suspects in the fit, and without */
    fsel_extent_t extent;
    double sd, gross, largest; /* of the residuals */
    size_t suspects;           /* the rows on trial that miss grossly */
    bool is_harmed;
    double press, unexplained; /* the squared errors, and their share of y's squares */
    fsel_borders_t borders_before, borders;
} fsel_probed_t;

/* One response on both scales. */
typedef struct {
    fsel_probed_t plain, curved;
    bool is_curved; /* that scale fits it better */
} fsel_both_scales_t;

static inline bool fsel_is_gross(const fsel_trial_t *t, const fsel_probed_t *r, size_t row)
{
    return t->skipped[row] && !t->outliers->is_wild[row] && fabs(r->residuals[row]) > r->gross;
}

#endif
