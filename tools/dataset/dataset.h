/* From a table to what the library takes: which rows and columns, in which roles. */
#ifndef TOOLS_DATASET_H
#define TOOLS_DATASET_H

#include "base/ranks.h"
#include "table/table.h"

#include <fsel/core.h>

/* What the user said about the columns. */
typedef struct {
    list_t responses, ignored, features, kept;
    const char *class, *group, *id, *weights;
    bool no_groups, corrects_scatter;
    double missing; /* a choice of FSEL_MISSING, or 0 */
    size_t window;  /* of the filter, or 0 */
    double fwhm;    /* of optical filters, or 0 */
} column_flags_t;

/* A column of words or whole numbers that is no feature. It may name samples, batches or the order of the
 * rows. */
typedef struct {
    size_t column;
    const char *name;
    ranks_t levels;
    bool is_numbering;
} annotation_t;

typedef struct {
    const char *path;
    fsel_data_t data;
    list_t features, responses; /* a classifier's one response is its class column */
    list_t classes;             /* in the order of their labels */
    ranks_t class_ranks;        /* `of` has each row's place in `classes` */
    const size_t *lines;        /* by row */
    const char *row_word;       /* what those count: "line", or "column" */
    const char **names;         /* by row; NULL if the table names no samples */
    const char *name_title;     /* of their column; NULL likewise */
    size_t name_column;
    const unused_row_t *unused; /* the table's other rows */
    size_t unused_count;
    size_t groups; /* 0 if each row stands alone */
    annotation_t *annotations;
    size_t annotation_count;
    bool *is_kept; /* by feature */
    bool floors;   /* its gaps are to be filled as values below a detection limit */

    const double *axis;            /* by feature, NaN where it has no position; NULL without a spectrum */
    const double *wavelengths;     /* the axis, if every feature is on it */
    const char *unit;              /* of the positions; "" if unknown */
    size_t *margins, margin_count; /* features that only the filter reads */
    double filter_width; /* if not 0, the features on the axis are the readings of optical filters */
} dataset_t;

dataset_t load_dataset(const char *path, table_request_t request, const column_flags_t *given);

/* Replicates count as one. */
size_t sample_count(const dataset_t *dataset);

double row_weight(const dataset_t *dataset, size_t row);

/* The sample's name, or else its line. */
const char *sample_title(const dataset_t *dataset, size_t row);

#endif
