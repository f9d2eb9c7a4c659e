#include "base/ranks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *values;
    size_t rows, cols;
} source_array_t;

/* qsort() passes no context, so each item carries it. */
typedef struct {
    const source_array_t *array;
    size_t index;
} item_t;

typedef int compare_t(const void *left, const void *right);

static int compare_texts(const void *left, const void *right)
{
    const item_t *a = left, *b = right;
    const char *const *texts = a->array->values;
    return strcmp(texts[a->index], texts[b->index]);
}

static int compare_values(double u, double v)
{
    return isnan(u) || isnan(v) ? !isnan(v) - !isnan(u) : (u > v) - (u < v);
}

static int compare_rows(const void *left, const void *right)
{
    const item_t *a = left, *b = right;
    const double *column = a->array->values;
    for (size_t j = 0; j < a->array->cols; j++, column += a->array->rows) {
        const int order = compare_values(column[a->index], column[b->index]);
        if (order)
            return order;
    }
    return 0;
}

static ranks_t rank(const source_array_t *array, compare_t *compare)
{
    item_t *items = allocate(array->rows, sizeof *items);
    for (size_t i = 0; i < array->rows; i++)
        items[i] = (item_t){array, i};
    qsort(items, array->rows, sizeof *items, compare);
    ranks_t ranks = {allocate(array->rows, sizeof *ranks.of), allocate(array->rows, sizeof *ranks.sizes), 0};
    for (size_t i = 0; i < array->rows; i++) {
        ranks.count += i == 0 || compare(&items[i - 1], &items[i]) != 0;
        ranks.of[items[i].index] = (int32_t)(ranks.count - 1);
        ranks.sizes[ranks.count - 1]++;
    }
    release(items);
    return ranks;
}

ranks_t rank_texts(const char *const *texts, size_t count)
{
    return rank(&(source_array_t){texts, count, 1}, compare_texts);
}

ranks_t rank_rows(const double *values, size_t rows, size_t cols)
{
    return rank(&(source_array_t){values, rows, cols}, compare_rows);
}

void release_ranks(ranks_t ranks)
{
    release(ranks.of);
    release(ranks.sizes);
}

typedef struct {
    double value;
    size_t index;
} keyed_t;

static int compare_keys(const void *left, const void *right)
{
    const keyed_t *a = left, *b = right;
    const int order = compare_values(b->value, a->value);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Descending, of the values times `sign`. */
static size_t *order_of(const double *values, size_t count, double sign)
{
    keyed_t *keys = allocate(count, sizeof *keys);
    size_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        keys[i] = (keyed_t){sign * values[i], i};
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        order[i] = keys[i].index;
    release(keys);
    return order;
}

size_t *ascending_order(const double *values, size_t count)
{
    return order_of(values, count, -1);
}

size_t *descending_order(const double *values, size_t count)
{
    return order_of(values, count, 1);
}
