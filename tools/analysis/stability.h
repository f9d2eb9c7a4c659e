/* Whether other samples would select the same features. */
#ifndef TOOLS_STABILITY_H
#define TOOLS_STABILITY_H

#include "analysis/findings.h"

/* The model leaves out some feature that is not constant. */
bool makes_selection(const findings_t *findings);

/* With as many refits as cost about what the validation did. */
void measure_stability(findings_t *findings, fsel_estimator_t *estimator);

/* A sentence or two on how far the refits agree; NULL without them. */
const char *describe_stability(const findings_t *findings);

#endif
