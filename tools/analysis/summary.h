/* The findings as sentences and tables, which the terminal and the report share. */
#ifndef TOOLS_SUMMARY_H
#define TOOLS_SUMMARY_H

#include "analysis/model.h"
#include "analysis/suspects.h"
#include "base/grid.h"

/* "215 rows, 100 wavelengths from 850 to 1048". */
const char *describe_dataset(const dataset_t *dataset);

/* How the note in a model starts that holds its headline(). */
#define HELD_OUT_NOTE "On held-out samples: "

/* The rest need held-out predictions, but for describe_wild_rows(). */
const char *headline(const findings_t *findings);

/* The names of such rows, after words that say what to check; NULL if there are none. */
const char *describe_suspects(const findings_t *findings, size_t response, blame_t blame);
void print_suspects(const findings_t *findings);

/* For a model that has wild rows: each with its cause, and the held-out error of the other rows. */
const char *describe_wild_rows(const findings_t *findings);
const char *sound_headline(const findings_t *findings);
grid_t error_grid(const findings_t *findings);

/* Two lines that explain error_grid(). */
const char *error_legend(const findings_t *findings);

#endif
