/* What is left to correct behind the model, as an average of Gaussian processes over the standards. */
#ifndef FSEL_ADJUST_PROCESSES_H
#define FSEL_ADJUST_PROCESSES_H

#include "adjust/kernel.h"

typedef struct {
    size_t count;
    const double *gaps;    /* what each standard should read, less what it reads */
    const double *outputs; /* what it reads, centred */
    const double *shifts;  /* how that would change if its spectrum moved by one column, centred */
    const fsel_standards_kernels_t *views;
    const double *noises; /* each standard's variance, in parts of the usual one */
    double least_noise;   /* a variance */
    bool is_unchanged;    /* nothing in the standards' columns suggests another instrument */
} fsel_gaps_t;

typedef struct {
    double slope;     /* less 1 */
    double shift;     /* in columns */
    double *duals;    /* count x FSEL_VIEWS: each standard's weight in each kernel */
    double *left_out; /* each gap, less what the other standards predict */
} fsel_correction_t;

/* Each process has a flat prior on the bias, and counts by its evidence. */
fsel_status_t fsel_correct_gaps(const fsel_run_t *run, const fsel_gaps_t *gaps,
                                fsel_correction_t *correction);

#endif
