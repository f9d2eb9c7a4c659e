/* What the correction behind the model may use: four linear views of a sample, each with its kernel. */
#ifndef FSEL_ADJUST_KERNEL_H
#define FSEL_ADJUST_KERNEL_H

#include "adjust/standards.h"

enum {
    FSEL_ALARM_VIEW,     /* the scores and the residuals of the features' alarm, each over its limit */
    FSEL_PLAIN_VIEW,     /* the spectrum as it is */
    FSEL_SLOPE_VIEW,     /* its first derivative, and the columns outside it, each over its spread */
    FSEL_CURVATURE_VIEW, /* the same with the second derivative */
    FSEL_VIEWS
};

/* With A a view, and d a standard less the mean of those chosen, a row of weights is A'A d. So its inner
 * product with a sample is the kernel between the two. The first view weighs features, and the others the
 * front's columns. */
typedef struct {
    double *weights[FSEL_VIEWS]; /* a row per chosen standard */
    double *kernels[FSEL_VIEWS]; /* their lower halves, with a mean diagonal of 1 or 0 */
} fsel_standards_kernels_t;

/* `features` and `placed` have a row per standard, as they are behind the front. */
fsel_status_t fsel_standards_kernels(const fsel_run_t *run, const fsel_fitted_model_t *base,
                                     const fsel_front_t *front, fsel_chosen_t chosen, const double *features,
                                     const double *placed, fsel_standards_kernels_t *kernels);

#endif
