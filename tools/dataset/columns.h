/* The steps of load_dataset(). Each tells the user what it chose for them, and why. */
#ifndef TOOLS_COLUMNS_H
#define TOOLS_COLUMNS_H

#include "dataset/dataset.h"

#define NO_COLUMN SIZE_MAX

/* With fewer names, or more rows to each, a column is more likely a category than a list of samples. */
enum {
    FEWEST_GROUPS = 5,
    MOST_REPLICATES = 12
};

typedef enum {
    ROLE_OPEN,
    ROLE_FEATURE,
    ROLE_MARGIN, /* only the filter reads it */
    ROLE_RESPONSE,
    ROLE_CLAIMED, /* by --group, --id or --weights */
    ROLE_IGNORED,
    /* The rest are reasons for leaving a column out. */
    ROLE_EMPTY,
    ROLE_TEXT,
    ROLE_NUMBERING,
    ROLE_OTHER_RESPONSE,
    ROLE_NOT_WAVELENGTH,
    ROLE_END
} role_t;

typedef struct {
    role_t *roles; /* by column */
    size_t *responses, response_count;
    size_t *features;          /* by feature of the dataset */
    size_t group, id, weights; /* as the flags name them, or NO_COLUMN */
} columns_t;

/* columns.c. Finds the columns that the flags name. */
columns_t claim_columns(const table_t *table, const column_flags_t *given);
/* Gives the other columns their roles. The dataset has its responses, and gets its features and axis. */
void choose_features(dataset_t *dataset, const table_t *table, columns_t *columns,
                     const column_flags_t *given);

/* dataset.c. Keeps the rows that have every response, and a weight other than 0. */
void keep_usable_rows(table_t *table, const columns_t *columns, bool classes, const list_t *names);
fsel_matrix_t checked_matrix(const table_t *table, const size_t *columns, size_t cols);
const double *read_weights(const table_t *table, size_t column);

/* classes.c. Whole numbers keep their values as labels, so that an instrument gives the lab's own codes;
 * other names are numbered from 0 in sorted order. */
void read_classes(dataset_t *dataset, const table_t *table, size_t column);

/* annotations.c. Whether a column numbers the rows or the samples. Samples are often measured in order of
 * concentration, so such a column can predict well and mean nothing. */
bool is_numbering(const dataset_t *dataset, const table_t *table, size_t column);
/* The column most likely to name the samples, among those with no other use, or NO_COLUMN. */
size_t find_name_column(const table_t *table, const role_t *roles);
void list_annotations(dataset_t *dataset, const table_t *table, const role_t *roles);

/* replicates.c. Sets the groups: from --group, or else from any sign of replicates. */
void group_replicates(dataset_t *dataset, const table_t *table, const columns_t *columns);

#endif
