/* A mistake in y falls on any row. A real extreme with no peers can be known only by where it stands in X. */
#ifndef FSEL_OUTLIERS_STANDING_H
#define FSEL_OUTLIERS_STANDING_H

#include "task/task.h"

/* A row at the end of a column is out by its robust sds from the mean. It is compared with the rows that are
 * not skipped, so that long tails and many columns make no row special. */
typedef struct {
    bool is_apart;  /* it is clearly further out than any of them */
    bool is_at_end; /* few of them are as far out */
    int lead; /* 1 or -1 if it passes them all in the column that y follows best: the way that y should go */
} fsel_standing_t;

fsel_status_t fsel_find_standing(const fsel_run_t *run, const fsel_task_t *task, const double *y,
                                 const bool *skipped, size_t row, fsel_standing_t *standing);

#endif
