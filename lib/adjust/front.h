/* The front of an adjustment, which makes the new instrument's columns like the master's. */
#ifndef FSEL_ADJUST_FRONT_H
#define FSEL_ADJUST_FRONT_H

#include "adjust/standards.h"

enum {
    FSEL_SLOPE_TERM = 1 /* of the FSEL_FRONT_TERMS */
};

/* Fits the FSEL_FRONT_NUMBERS of the parabolas, and a gain for each place behind the segments. */
fsel_status_t fsel_front_fit(const fsel_run_t *run, const fsel_standards_t *standards, size_t cols,
                             fsel_chosen_t chosen, double *parabolas, double *gains);

/* The chosen rows of a matrix with `cols` columns, by place and less their mean. NULL if there is no memory.
 */
double *fsel_front_centred(const fsel_run_t *run, const fsel_front_t *front, size_t cols, const double *rows,
                           fsel_chosen_t chosen);

/* The first derivative at each place of the segments. The other places are copied. */
void fsel_front_differentiate(const fsel_front_t *front, const double *placed, double *out);

/* The transpose of one of the FSEL_FRONT_TERMS: adds its filter at each place of the segments, times that
 * place's factor, to `out`. */
void fsel_front_spread(const fsel_front_t *front, size_t term, const double *factors, double *out);

#endif
