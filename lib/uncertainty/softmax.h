/* The minimum of a weighted softmax loss plus half the squared length of its unknowns. */
#ifndef FSEL_UNCERTAINTY_SOFTMAX_H
#define FSEL_UNCERTAINTY_SOFTMAX_H

#include "uncertainty/probabilities.h"

/* The unknowns are a gain per expert, a bias per class and, if there are levels, a tilt per class. */
typedef struct {
    size_t rows, classes;
    fsel_class_scores_t scores;
    const size_t *class_of;
    const double *weights, *priors;
} fsel_softmax_t;

static inline size_t fsel_softmax_unknowns(const fsel_softmax_t *problem)
{
    return problem->scores.experts + problem->classes * (problem->scores.levels ? 2 : 1);
}

/* Writes the probabilities (rows x classes) and each row's loss.
 * @return The weighted sum of the losses. */
double fsel_softmax_apply(const fsel_softmax_t *problem, const double *unknowns, double *probabilities,
                          double *losses);

/* Newton's method from the given `unknowns`. It leaves what fsel_softmax_apply() writes at the minimum. */
fsel_status_t fsel_softmax_solve(const fsel_run_t *run, const fsel_softmax_t *problem, double *unknowns,
                                 double *probabilities, double *losses);

#endif
