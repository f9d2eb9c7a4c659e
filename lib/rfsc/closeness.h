/* Each held-out row's fsel_closeness() to each class's training rows. An output is the task's rows x classes.
 */
#ifndef FSEL_RFSC_CLOSENESS_H
#define FSEL_RFSC_CLOSENESS_H

#include "rfsc/space.h"

enum {
    FSEL_MOST_SIZES = 32 /* halving FSEL_LIMIT_COLUMNS takes fewer */
};

/* @param admitted  Per training row; NULL for all. */
fsel_status_t fsel_hold_out_closeness(const fsel_run_t *run, const fsel_centred_t *centred,
                                      const fsel_space_t *space, const bool *admitted, double *out);

/* Among the first sizes[0] features, the first sizes[1], and so on. They ascend. */
fsel_status_t fsel_hold_out_closeness_by_size(const fsel_run_t *run, const fsel_centred_t *centred,
                                              size_t count, const size_t *sizes, double *const *out);

#endif
