/* Checks that the lines of a table, once it is read, are samples. */
#ifndef TOOLS_ROWS_H
#define TOOLS_ROWS_H

#include "table/table.h"

/* For a header that is one cell short. Fails unless the first column can be the rows' names. */
void check_row_names(const table_t *table);

/* Fails if one of the last rows is called "total", "mean" or the like. */
void refuse_summary_rows(const table_t *table);

/* Fails if the first column, which is to be predicted, rather holds the names of the variables. */
void refuse_samples_in_columns(const table_t *table);

#endif
