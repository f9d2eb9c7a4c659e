#ifndef TOOLS_REPORT_H
#define TOOLS_REPORT_H

#include "analysis/findings.h"
#include "analysis/model.h"
#include "report/page.h"

#include <stdio.h>

/* One self-contained HTML file. `command` is shown so that a reader can repeat the fit. */
void write_report(const char *path, const findings_t *findings, const char *command);

/* The parts that the report of `check` shares. */
void write_value_plots(FILE *out, const findings_t *findings, size_t response);
void write_confusion(FILE *out, const findings_t *findings);
void write_unusual(FILE *out, const findings_t *findings);
void write_suspects(FILE *out, const findings_t *findings);

/* Each plot is one <svg>. */
void plot_predictions(FILE *out, const findings_t *findings, size_t response);
void plot_residuals(FILE *out, const findings_t *findings, size_t response);
void plot_roc(FILE *out, const findings_t *findings);
void plot_unusual(FILE *out, const findings_t *findings);
void plot_tuning(FILE *out, const curve_t *curve);

/* The first two principal components of all the features. */
void plot_scores(FILE *out, const findings_t *findings);

/* For a table with an axis: a sample of the rows, and all the odd ones. */
void plot_spectra(FILE *out, const findings_t *findings);

/* "Wavelength, nm". */
const char *axis_title(const dataset_t *dataset);

/* For features that are wavelengths. */
void plot_spectrum(FILE *out, const findings_t *findings);

/* For any others: the first RANKED_FEATURES. */
enum {
    RANKED_FEATURES = 25
};
void plot_ranking(FILE *out, const findings_t *findings);

#endif
