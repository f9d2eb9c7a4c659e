#include "rfsc/boxes.h"

#include "base/sizes.h"
#include "base/sort.h"
#include "kernels/kernels.h"
#include "task/rows.h"

#include <string.h>

enum {
    SAMPLE = 32 /* rows that show which column is widest */
};

static const double *widest_column(const fsel_matrix_t *points, size_t count, const size_t *rows)
{
    size_t best = 0;
    double widest = 0, sample[SAMPLE];
    for (size_t j = 0; j < points->cols; j++) {
        for (size_t k = 0; k < SAMPLE; k++)
            sample[k] = fsel_column(points, j)[rows[k * (count - 1) / (SAMPLE - 1)]];
        const fsel_extent_t extent = fsel_kernels()->extent(SAMPLE, sample);
        if (extent.high - extent.low > widest) {
            widest = extent.high - extent.low;
            best = j;
        }
    }
    return fsel_column(points, best);
}

/* Brings the rows with the `first` least values to the front. */
static void split(const double *column, size_t count, size_t first, size_t *rows, double *values,
                  size_t *rest)
{
    for (size_t i = 0; i < count; i++)
        values[i] = column[rows[i]];
    const double border = fsel_select_rank(count, values, first);
    size_t ties = first, left = 0, right = 0;
    for (size_t i = 0; i < count; i++)
        ties -= column[rows[i]] < border;
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows[i];
        const bool is_tied = ties && column[row] == border, is_left = is_tied | (column[row] < border);
        rows[left] = rest[right] = row;
        ties -= is_tied;
        left += is_left;
        right += !is_left;
    }
    memcpy(rows + left, rest, right * sizeof *rows);
}

fsel_status_t fsel_order_by_place(const fsel_run_t *run, const fsel_matrix_t *points, size_t size,
                                  size_t count, size_t *rows)
{
    double *values = fsel_pool_doubles(run->pool, count, 1);
    size_t *rest = fsel_pool_take(run->pool, count, sizeof *rest), half = size;
    if (!values || !rest)
        return fsel_no_memory(run, "the search for neighbours");
    while (2 * half < count)
        half *= 2;
    for (; half >= size; half /= 2) {
        for (size_t first = 0; first + half < count; first += 2 * half) {
            const size_t own = fsel_min(2 * half, count - first);
            split(widest_column(points, own, rows + first), own, half, rows + first, values, rest);
        }
        FSEL_TRY(fsel_run_step(run, 0));
    }
    fsel_pool_drop(run->pool, rest);
    fsel_pool_drop(run->pool, values);
    return FSEL_OK;
}

static void measure_boxes(const fsel_boxes_t *boxes)
{
    for (size_t j = 0; j < boxes->points.cols; j++) {
        for (size_t b = 0; b < boxes->count; b++) {
            const fsel_extent_t extent = fsel_kernels()->extent(
                boxes->start[b + 1] - boxes->start[b], fsel_column(&boxes->points, j) + boxes->start[b]);
            boxes->low[b + j * boxes->count] = extent.low;
            boxes->high[b + j * boxes->count] = extent.high;
        }
    }
}

fsel_status_t fsel_boxes_make(const fsel_run_t *run, const fsel_matrix_t *points, size_t count,
                              const bool *admitted, const size_t *class_of, size_t classes, size_t size,
                              fsel_boxes_t *boxes)
{
    const size_t most = count / size + classes;
    *boxes = (fsel_boxes_t){.classes = classes,
                            .first_of = fsel_pool_zeros(run->pool, classes + 1, sizeof(size_t)),
                            .start = fsel_pool_zeros(run->pool, most + 1, sizeof(size_t)),
                            .rows = fsel_pool_take(run->pool, count, sizeof(size_t)),
                            .low = fsel_pool_doubles(run->pool, most, points->cols),
                            .high = fsel_pool_doubles(run->pool, most, points->cols)};
    if (run->pool->failed)
        return fsel_no_memory(run, "the search for neighbours");
    size_t end = 0;
    for (size_t c = 0, first = 0; c < classes; c++, first = end) {
        for (size_t i = 0; i < count; i++)
            if (class_of[i] == c && (!admitted || admitted[i]))
                boxes->rows[end++] = i;
        FSEL_TRY(fsel_order_by_place(run, points, size, end - first, boxes->rows + first));
        for (; first < end; first += size)
            boxes->start[++boxes->count] = fsel_min(first + size, end);
        boxes->first_of[c + 1] = boxes->count;
    }
    FSEL_TRY(fsel_matrix_rows(run, points, boxes->rows, end, run->pool, &boxes->points));
    measure_boxes(boxes);
    return FSEL_OK;
}

void fsel_box_gaps(const fsel_boxes_t *boxes, const fsel_matrix_t *others, double *gaps)
{
    memset(gaps, 0, boxes->count * sizeof *gaps);
    for (size_t j = 0; j < others->cols; j++) {
        const fsel_extent_t own = fsel_kernels()->extent(others->rows, fsel_column(others, j));
        const double *low = boxes->low + j * boxes->count, *high = boxes->high + j * boxes->count;
        for (size_t b = 0; b < boxes->count; b++) {
            const double above = low[b] - own.high, under = own.low - high[b];
            const double apart = above > under ? above : under, gap = apart > 0 ? apart : 0;
            gaps[b] += gap * gap;
        }
    }
}
