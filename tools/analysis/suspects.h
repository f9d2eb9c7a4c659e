/* The rows that are worth a second look. */
#ifndef TOOLS_SUSPECTS_H
#define TOOLS_SUSPECTS_H

#include "analysis/findings.h"

/* Sets `unusual`, if validation missed any row badly, from one more fit without those: a model bends towards
 * a spoilt scan that it has seen. */
void check_misses(findings_t *findings, fsel_estimator_t *estimator);

/* Sets `unusual` from `distance` and `residual`, for rows that the model was not fitted on. */
void mark_unusual_rows(findings_t *findings);

/* Takes the wild rows from the model. */
void list_wild_rows(findings_t *findings);

typedef enum {
    BLAME_RESPONSE, /* the label or the reference value */
    BLAME_FEATURES  /* they are unlike the other rows', as in a spoilt scan */
} blame_t;

/* Rows that miss their held-out prediction and are worth checking again, the most doubtful first. */
size_t suspect_rows(const findings_t *findings, size_t response, blame_t blame, size_t **rows);

/* Rows whose features are wild, and then those that are far past a limit. */
size_t odd_rows(const findings_t *findings, size_t **rows);

/* Rows past the limit of T² or Q, the furthest first. */
size_t unusual_rows(const findings_t *findings, size_t **rows);

#endif
