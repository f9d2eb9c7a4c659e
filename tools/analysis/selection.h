/* The tables of a model's features. */
#ifndef TOOLS_SELECTION_H
#define TOOLS_SELECTION_H

#include "analysis/findings.h"
#include "analysis/model.h"
#include "base/grid.h"

/* By feature, as a percentage of the largest; 100 for each one in use if the model has no measure. */
double *relative_importance(const fsel_model_t *model);

/* The first `most` selected features, with all that is known of each. `legend` receives a line for each
 * column. */
grid_t selection_grid(const findings_t *findings, size_t most, list_t *legend);

/* The first `most` of listed_features(), with their coefficients and whatever else the model itself holds. */
grid_t feature_grid(const fsel_model_t *model, size_t most);

/* The selected ones, and then the other raw columns of the model's equation. */
features_t listed_features(const fsel_model_t *model);

/* A sentence if there are such other columns; else NULL. */
const char *equation_note(const fsel_model_t *model);

#endif
