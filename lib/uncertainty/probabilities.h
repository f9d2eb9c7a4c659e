/* Turns experts' held-out scores for each class into probabilities. As in temperature scaling (Guo, Pleiss,
 * Sun and Weinberger 2017), a softmax with few unknowns is fitted by log loss, here with a ridge:
 *     logit(c) = prior(c) + bias(c) + tilt(c) * level + the sum over experts of gain * score(c).
 * No gain is negative. A row's level is one number that may favour some classes, such as "far from all".
 * The weights are scaled to sum to fsel_effective_rows(), so that replicates add no confidence. */
#ifndef FSEL_UNCERTAINTY_PROBABILITIES_H
#define FSEL_UNCERTAINTY_PROBABILITIES_H

#include "draft/draft.h"
#include "uncertainty/discriminant.h"

enum {
    FSEL_MOST_EXPERTS = 4 /* with the discriminants, which are the calibrator's own */
};

/* Finite values for all the task's rows. A constant added across one row's classes changes nothing. */
typedef struct {
    size_t experts;
    const double *values[FSEL_MOST_EXPERTS]; /* rows x classes */
    const double *levels;                    /* per row; NULL for no tilts */
    bool
        is_linear; /* the first expert is linear in the model's terms, so its discriminants can be one more */
} fsel_class_scores_t;

typedef struct {
    double gains[FSEL_MOST_EXPERTS];
    fsel_discriminant_t discriminant; /* all 0 where there is none */
    double discriminant_gain;
    double *priors, *biases, *tilts; /* per class */
    /* Per row: its weight in the fit; 0 unless its class, and some other, each lie in several folds. */
    double *weights;
    double *probabilities; /* rows x classes */
    double *losses;        /* per row: minus the log probability of its label */
    double loss, total;    /* their weighted sum, and the sum of the weights */
} fsel_calibrator_t;

/* The first expert predicts the indicators. If every weight is 0, the gains are fixed.
 * The calibrator is in `pool`. */
fsel_status_t fsel_calibrator_fit(const fsel_run_t *run, const fsel_task_t *task,
                                  const fsel_class_scores_t *scores, fsel_pool_t *pool,
                                  fsel_calibrator_t *calibrator);

/* The same with one expert, whose scores are the predicted indicators less the classes' shares.
 * @param predicted  Rows x classes; a NaN says nothing of its row. NULL for a model without features. */
fsel_status_t fsel_calibrator_fit_indicators(const fsel_run_t *run, const fsel_task_t *task,
                                             const double *predicted, bool is_linear, fsel_pool_t *pool,
                                             fsel_calibrator_t *calibrator);

/* Turns rows x classes terms of the first expert's scores, such as its slopes, into terms of the logits. */
fsel_status_t fsel_calibrator_scale(const fsel_run_t *run, const fsel_calibrator_t *calibrator, size_t rows,
                                    size_t classes, double *values);

/* Makes a draft a classifier, with the calibrator's offsets. With folds, it also stores the suspects. */
fsel_status_t fsel_calibrator_report(const fsel_run_t *run, const fsel_task_t *task,
                                     const fsel_calibrator_t *calibrator, fsel_draft_t *draft);

/* The same for a draft whose slopes, if it has any, give the first expert's scores and are yet to be scaled.
 */
fsel_status_t fsel_calibrator_report_linear(const fsel_run_t *run, const fsel_task_t *task,
                                            const fsel_calibrator_t *calibrator, fsel_draft_t *draft);

fsel_status_t fsel_report_suspects(const fsel_run_t *run, const fsel_task_t *task,
                                   const fsel_calibrator_t *calibrator, fsel_draft_t *draft);

/* Shrinks any row of predicted indicators, less their means, that is too far out to mean anything, so that
 * one outlier cannot outweigh all the others. */
void fsel_clip_indicators(size_t rows, size_t classes, double *indicators);

#endif
