/* Whether a model deserves a warning before its score. */
#ifndef TOOLS_WARNING_H
#define TOOLS_WARNING_H

#include "analysis/findings.h"

/* Sets `curved` from one fit of `trees`, unless the table is so large that this would hold the user up. */
void probe_curvature(findings_t *findings, fsel_estimator_t *trees);

/* For a validated classifier. */
bool only_guesses_classes(const findings_t *findings);

/* A sentence if the model is hardly better than a guess, or far from the best; or else NULL. */
const char *model_warning(const findings_t *findings);

#endif
