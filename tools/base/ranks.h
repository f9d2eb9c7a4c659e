/* Numbers the distinct items of an array from 0, in ascending order. */
#ifndef TOOLS_RANKS_H
#define TOOLS_RANKS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t *of;   /* by item */
    size_t *sizes; /* by rank: how many items have it */
    size_t count;  /* of ranks */
} ranks_t;

ranks_t rank_texts(const char *const *texts, size_t count);

/* The rows of a column-major matrix, by their first column, then their second. NaN comes last. */
ranks_t rank_rows(const double *values, size_t rows, size_t cols);

void release_ranks(ranks_t ranks);

/* The indices of the values in that order. NaN comes first, and ties keep their order. */
size_t *ascending_order(const double *values, size_t count);
size_t *descending_order(const double *values, size_t count);

#endif
