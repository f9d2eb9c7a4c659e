/* What the methods that fit processes do alike with a task. A process classifies by predicting a column of 0
 * and 1 for each class. */
#ifndef FSEL_GP_TASK_H
#define FSEL_GP_TASK_H

#include "gp/process.h"
#include "uncertainty/probabilities.h"

enum {
    FSEL_GP_FOLDS = 10
};

/* The task's folds, merged where there are many rows. It refuses a task that has none. */
fsel_status_t fsel_gp_folds(const fsel_run_t *run, const fsel_task_t *task, fsel_folds_t *folds);

/* The training rows that suffice for a curved process that only predicts a fold. */
size_t fsel_gp_most_training(const fsel_task_t *task);

/* Turns a process that predicts the indicators into its part of the logits. */
fsel_status_t fsel_gp_calibrate(const fsel_run_t *run, const fsel_calibrator_t *calibrator,
                                const fsel_gp_t *gp);

/* Makes a classifier of a draft to which such processes were written. */
fsel_status_t fsel_gp_classify(const fsel_run_t *run, const fsel_task_t *task,
                               const fsel_calibrator_t *calibrator, fsel_draft_t *draft);

#endif
