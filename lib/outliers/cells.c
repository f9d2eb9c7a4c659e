/* Let the other values of a column have the range R, and a mean that is m from their far end. The fence is
 * R max(2, R / m) from that end. In a skewed column it thus repeats, on a log scale, the step from the mean
 * to the last value; in a normal one it is about 7 sd from the mean. Units and origins do not move it. */
#include "outliers/cells.h"

#include "base/sort.h"

#include <math.h>

/* A row is wild if a cell is this many times as far as the fence, */
#define WILD_EXCESS 1.5
/* and this many times as far out as the cells of all ordinary rows, which heavy tails put past the fence too.
 */
#define WILD_GAP 4
/* In a table with much dirt there is no such gap. It is then enough to be this far past nine rows in ten. */
#define GROSS_EXCESS 10
/* A column's values stand apart if all are at least this far out. */
#define APART 0.8
#define LEAST_SHARE_OF_HIGH 1e-3
enum {
    LEAST_SCAN = 8, /* columns, for a flat row to be no chance */
    TIE_COLUMNS = 16
};

fsel_extent_t fsel_extent_without(size_t rows, const double *column, const bool *skipped)
{
    double low = INFINITY, high = -INFINITY, sum = 0, count = 0;
    for (size_t i = 0; i < rows; i++) {
        if (skipped[i] || isnan(column[i]))
            continue;
        low = column[i] < low ? column[i] : low;
        high = column[i] > high ? column[i] : high;
        sum += column[i];
        count++;
    }
    return count > 0 ? (fsel_extent_t){low, high, sum / count} : (fsel_extent_t){0};
}

double fsel_excess(fsel_extent_t others, double value)
{
    const double range = others.high - others.low, end = value > others.mean ? others.low : others.high;
    if (isnan(value) || fsel_is_constant(others.mean, range * range, 1))
        return 0;
    return fabs(value - end) / range * fmin(0.5, fabs(others.mean - end) / range);
}

/* Intensities and counts can span decades, so their fence is also half of those above the rest. A 0 may
 * really mean "none", so in a regression it is left to its row's residual. */
static double cell_excess(const fsel_task_t *task, fsel_extent_t others, double value)
{
    double excess = value == 0 && !task->classes ? 0 : fsel_excess(others, value);
    if (others.low >= 0 && value > others.high && fsel_in_long_tail(others, value))
        excess =
            fmin(excess, value / others.high * sqrt(fmax(others.low / others.high, LEAST_SHARE_OF_HIGH)));
    return excess / fsel_fence_margin(task);
}

bool fsel_has_rare_feature(const fsel_task_t *task, const bool *skipped, size_t row)
{
    size_t first = 0;
    while (skipped[first])
        first++;
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j);
        size_t i = first;
        while (i < task->rows && (skipped[i] || column[i] == column[first]))
            i++;
        if (i < task->rows || !(fabs(column[row] - column[first]) > 0))
            continue;
        for (i = 0; i < task->rows; i++)
            if (fabs(column[i] - column[first]) > 0 &&
                (task->cols <= task->rows ||
                 fsel_group_of(&task->strata, i) != fsel_group_of(&task->strata, row)))
                return true;
    }
    return false;
}

static size_t most_wild_in_x(const fsel_task_t *task)
{
    return task->rows / FSEL_WILD_ONE_IN;
}

/* What half of a class has in common is its marker. */
static bool marks_a_class(const fsel_task_t *task, const bool *is_wild, const size_t *rows, size_t count)
{
    if (!task->classes)
        return false;
    ptrdiff_t margin[FSEL_LIMIT_CLASSES] = {0};
    for (size_t i = 0; i < task->rows; i++)
        margin[task->strata.class_of[i]] += is_wild[i] ? -1 : 1;
    for (size_t k = 0; k < count; k++)
        if ((margin[task->strata.class_of[rows[k]]] -= 2) <= 0)
            return true;
    return false;
}

static void add_rows(const size_t *rows, size_t count, fsel_outliers_t *outliers)
{
    for (size_t k = 0; k < count; k++)
        outliers->is_wild[rows[k]] = true;
    outliers->count += count;
}

/* Counts, fingerprints and designs have flat rows too, but of a value that their other rows also hold. */
static bool is_usual_level(const fsel_matrix_t *x, const bool *flat, double value)
{
    size_t ties = 0;
    for (size_t k = 0; k < TIE_COLUMNS; k++) {
        const double *column = fsel_column(x, k * x->cols / TIE_COLUMNS);
        size_t i = 0;
        while (i < x->rows && (flat[i] || column[i] != value))
            i++;
        ties += i < x->rows;
    }
    return 2 * ties >= TIE_COLUMNS;
}

fsel_status_t fsel_find_flat_rows(const fsel_run_t *run, fsel_outliers_t *outliers)
{
    const fsel_task_t *task = outliers->task;
    const fsel_matrix_t *x = &task->data.x;
    bool *flat = fsel_pool_zeros(run->pool, task->rows, sizeof *flat);
    size_t *rows = fsel_pool_take(run->pool, most_wild_in_x(task) + 1, sizeof *rows), count = 0;
    if (!flat || !rows)
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t i = 0; task->spectrum.count >= LEAST_SCAN && i < x->rows; i++) {
        flat[i] = fsel_is_flat(&task->spectrum, x, i);
        FSEL_TRY(fsel_run_pace(run, i, x->cols));
    }
    for (size_t i = 0; i < x->rows && count <= most_wild_in_x(task); i++) {
        if (!flat[i])
            continue;
        if (!is_usual_level(x, flat, fsel_column(x, fsel_spectrum_column(&task->spectrum, 0))[i]))
            rows[count++] = i;
        FSEL_TRY(fsel_run_pace(run, i, TIE_COLUMNS * x->rows));
    }
    if (count <= most_wild_in_x(task) && !marks_a_class(task, outliers->is_wild, rows, count))
        add_rows(rows, count, outliers);
    return FSEL_OK;
}

typedef struct {
    const fsel_outliers_t *outliers;
    bool *skipped;  /* per row: it is wild, or else peeled off the column in hand */
    size_t *rows;   /* the latter */
    double *excess; /* per row: the largest of its cells that stand apart */
} peeler_t;

/* Takes rows off the long side of a lopsided column, for as long as they are few. Whenever all of those are
 * past the fence of the rest, they stand apart. */
static void peel_column(const peeler_t *p, const double *column)
{
    const fsel_task_t *task = p->outliers->task;
    fsel_extent_t rest = fsel_extent_without(task->rows, column, p->skipped);
    size_t count = 0, before;
    do {
        const double middle = rest.low / 2 + rest.high / 2, side = rest.mean < middle ? 1 : -1;
        const bool is_lopsided = fsel_is_lopsided(rest);
        before = count;
        for (size_t i = 0; is_lopsided && i < task->rows; i++)
            if (side * (column[i] - middle) >= 0 && !p->skipped[i])
                p->skipped[p->rows[count++] = i] = true;
        if (count == before || count > most_wild_in_x(task))
            break;
        rest = fsel_extent_without(task->rows, column, p->skipped);
        size_t apart = 0;
        while (apart < count && fsel_excess(rest, column[p->rows[apart]]) > APART)
            apart++;
        if (apart < count || marks_a_class(task, p->outliers->is_wild, p->rows, count))
            continue;
        for (size_t k = 0; k < count; k++)
            p->excess[p->rows[k]] = fmax(p->excess[p->rows[k]], cell_excess(task, rest, column[p->rows[k]]));
    } while (count < most_wild_in_x(task));
    for (size_t k = 0; k < count; k++)
        p->skipped[p->rows[k]] = false;
}

/* A sample that is extreme in y too may simply be a strong one. Its residual will tell. */
static void excuse_extreme_responses(const fsel_task_t *task, const peeler_t *p)
{
    for (size_t i = 0; i < task->rows; i++)
        p->skipped[i] |= p->excess[i] > WILD_EXCESS;
    for (size_t r = 0; !task->classes && r < task->outputs; r++) {
        const double *y = fsel_column(&task->data.y, r);
        const fsel_extent_t rest = fsel_extent_without(task->rows, y, p->skipped);
        for (size_t i = 0; i < task->rows; i++)
            if (fmax(y[i] - rest.high, rest.low - y[i]) > rest.high - rest.low && p->skipped[i])
                p->excess[i] = 0;
    }
}

fsel_status_t fsel_find_wild_cells(const fsel_run_t *run, fsel_outliers_t *outliers)
{
    const fsel_task_t *task = outliers->task;
    const peeler_t p = {outliers, fsel_pool_copy(run->pool, outliers->is_wild, task->rows, sizeof(bool)),
                        fsel_pool_take(run->pool, task->rows, sizeof(size_t)),
                        fsel_pool_zeros(run->pool, task->rows, sizeof(double))};
    if (run->pool->failed)
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j);
        if (outliers->count ||
            (task->lopsided ? task->lopsided[j]
                            : fsel_is_lopsided(fsel_kernels()->extent(task->rows, column))))
            peel_column(&p, column);
        FSEL_TRY(fsel_run_pace(run, j, task->rows));
    }
    if (fsel_kernels()->largest(task->rows, p.excess) <= WILD_EXCESS)
        return FSEL_OK;
    excuse_extreme_responses(task, &p);
    if (!fsel_order_falling(p.excess, task->rows, p.rows))
        return fsel_no_memory(run, "the search for wild rows");
    size_t count = most_wild_in_x(task) - outliers->count;
    for (const double gross = GROSS_EXCESS * fmax(1, p.excess[p.rows[count]]); count; count--) {
        const double needed = fmin(gross, fmax(WILD_EXCESS, WILD_GAP * p.excess[p.rows[count]]));
        if (p.excess[p.rows[count - 1]] > needed && !marks_a_class(task, outliers->is_wild, p.rows, count))
            break;
    }
    add_rows(p.rows, count, outliers);
    return fsel_blame_cells(run, p.rows, count, 1, outliers);
}

fsel_status_t fsel_blame_cells(const fsel_run_t *run, const size_t *rows, size_t count, double least_excess,
                               fsel_outliers_t *outliers)
{
    const fsel_task_t *task = outliers->task;
    struct {
        double excess;
        size_t column, cells;
    } *worst = fsel_pool_zeros(run->pool, count, sizeof *worst);
    if (!worst)
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t j = 0; count && j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j);
        const fsel_extent_t rest = fsel_extent_without(task->rows, column, outliers->is_wild);
        for (size_t k = 0; k < count; k++) {
            const double excess = fsel_excess(rest, column[rows[k]]);
            worst[k].cells += excess > least_excess;
            worst[k].column = excess > worst[k].excess ? j : worst[k].column;
            worst[k].excess = fmax(worst[k].excess, excess);
        }
        FSEL_TRY(fsel_run_pace(run, j, task->rows));
    }
    for (size_t k = 0; k < count; k++)
        if (worst[k].cells)
            outliers->causes[rows[k]] = (fsel_cause_t){
                worst[k].cells <= fsel_max(2, task->cols / 4) ? (uint32_t)worst[k].column + 1 : 0, 0};
    return FSEL_OK;
}
