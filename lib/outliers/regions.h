/* A mistake falls on any row. Rows that pass a threshold, or climb a steep curve, lie together in X. */
#ifndef FSEL_OUTLIERS_REGIONS_H
#define FSEL_OUTLIERS_REGIONS_H

#include "outliers/ridge.h"

/* The chance that rows drawn at random would lie as far to one end of X as a row and those that miss most
 * like it.
 * @param y, residuals  Of one response, per row. */
fsel_status_t fsel_chance_of_region(const fsel_run_t *run, const fsel_task_t *task, const fsel_ridge_t *ridge,
                                    const double *y, const double *residuals, size_t row, double *chance);

#endif
