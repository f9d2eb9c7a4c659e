/* Nested validation: the held-out predictions, their scores, and their file. */
#ifndef TOOLS_HELD_OUT_H
#define TOOLS_HELD_OUT_H

#include "analysis/findings.h"

typedef struct {
    double folds;        /* a value of FSEL_FOLDS */
    size_t draws;        /* of the folds */
    bool may_stop_early; /* after a draw whose errors do not rest on a few samples */
    bool readings;       /* each row's interval, T² and Q are wanted too */
} validation_t;

/* FSEL_AUTO means ten folds. With thousands of samples five give nearly the same error, in half the time. */
double folds_for(const dataset_t *dataset, double asked);

/* Five sooner, since every method loses about as much by the smaller training sets. */
double folds_to_compare(const dataset_t *dataset, double asked);

/* As many draws as cost little: the larger the table, the longer a draw takes and the less it matters. */
validation_t usual_validation(const dataset_t *dataset, double folds);

void validate_model(findings_t *findings, fsel_estimator_t *estimator, validation_t validation);

/* Sets the errors and the suspicion, or the accuracies, from `held_out`, `probabilities` and `draws`. */
void score_predictions(findings_t *findings);

/* Sets each row's T² and Q from the readings. */
void take_worst_alarms(findings_t *findings);

/* Sets each row's T² and Q, from a model that has not seen it, where validation was skipped. */
void check_samples(findings_t *findings, fsel_estimator_t *estimator);

/* The columns of `predict`, with a row for each of the table's. It needs the readings. */
void write_held_out(const char *path, const findings_t *findings);

#endif
