/* What shows that a row which the probe misses grossly is a real extreme, and no mistake. */
#ifndef FSEL_OUTLIERS_EXTREMES_H
#define FSEL_OUTLIERS_EXTREMES_H

#include "outliers/trial.h"

/* Mistakes do not foretell one another, but the rows past a threshold do. */
bool fsel_suspects_foretell(const fsel_trial_t *t, const fsel_probed_t *r);

/* By the shape of the response, or by a rare feature. `r` is one of the two scales. */
bool fsel_is_explained(const fsel_trial_t *t, const fsel_both_scales_t *both, const fsel_probed_t *r,
                       size_t row);

/* By where the row lies in X. This passes over the whole table. */
fsel_status_t fsel_is_vouched_for(const fsel_run_t *run, const fsel_trial_t *t, const fsel_probed_t *r,
                                  const fsel_probed_t *plain, size_t row, bool *vouched);

#endif
