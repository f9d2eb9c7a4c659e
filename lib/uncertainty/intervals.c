/* A half-width is the quantile 0.95 (n + 1) / n of the held-out errors' sizes: the jackknife interval of
 * Barber, Candès, Ramdas and Tibshirani (2021), with folds for single rows. Here n is how many independent
 * errors they are worth. Below n = 19 there is no such quantile, and Student's t times their root mean square
 * and 1 + 1 / n stands in. Rows count alike, whatever their weights. */
#include "base/sort.h"
#include "uncertainty/quantiles.h"
#include "uncertainty/readings.h"

#include <math.h>

enum {
    FEWEST_FOR_QUANTILE = 19
};
/* A row that misses by this many half-widths, such as a mistyped one, does not extend the calibrated range.
 */
#define GROSS 4

typedef struct {
    const fsel_strata_t *strata;
    double *errors, *sizes; /* per row: held-out less true, and its size; infinite if it has none */
    size_t *order, count;   /* the rows by rising size, and how many have an error */
    double *sums, *members; /* per group */
    double rmse, bias, groups;
} errors_t;

static bool find_errors(const fsel_task_t *task, const double *held_out, const double *y, errors_t *e)
{
    e->count = 0;
    for (size_t i = 0; i < task->rows; i++) {
        e->errors[i] = held_out[i] - y[i];
        e->sizes[i] = isnan(e->errors[i]) ? (double)INFINITY : fabs(e->errors[i]);
        e->count += isfinite(e->errors[i]) != 0;
    }
    return fsel_order_rising(e->sizes, task->rows, e->order);
}

/* Sets the summary too. The errors' squares have a part between groups and one within them, each with its own
 * degrees of freedom. @return Those of their sum, by Satterthwaite's rule: the count of groups if
 * replicates err alike, and that of rows if they err independently. */
static double summarise(errors_t *e)
{
    const double largest = e->sizes[e->order[e->count - 1]], unit = largest > 0 ? largest : 1;
    const double count = (double)e->count;
    double squares = 0, between = 0, spread = 0;
    memset(e->sums, 0, 2 * e->strata->groups * sizeof *e->sums);
    e->bias = e->groups = 0;
    for (const size_t *row = e->order; row < e->order + e->count; row++) {
        const double error = e->errors[*row] / unit;
        e->sums[fsel_group_of(e->strata, *row)] += error;
        e->groups += ++e->members[fsel_group_of(e->strata, *row)] == 1;
        e->bias += e->errors[*row] / count;
        squares += error * error;
    }
    e->rmse = unit * sqrt(squares / count);
    for (size_t g = 0; g < e->strata->groups; g++) {
        between += e->members[g] > 0 ? e->sums[g] * e->sums[g] / e->members[g] : 0;
        spread += e->members[g] * e->members[g];
    }
    if (e->groups == count || squares == 0)
        return e->groups;
    const double share = fmin(1, between / squares), even_groups = count * count / spread;
    const double degrees =
        1 / (share * share / even_groups + (1 - share) * (1 - share) / (count - e->groups));
    return fmax(1, round(degrees));
}

static double half_width(const errors_t *e, double worth)
{
    const double rank = ceil(19 * (double)e->count * (worth + 1) / (20 * worth));
    const double quantile = e->sizes[e->order[fsel_min(e->count, (size_t)rank) - 1]];
    if (worth >= FEWEST_FOR_QUANTILE)
        return quantile;
    return fmax(quantile, fsel_student_quantile(0.05, worth) * (1 + 1 / worth) * e->rmse);
}

/* A model that was chosen on the same folds looks better on them than it is. The factor is from simulations
 * with 5 to 50 rows of six tables. */
static double optimism(double worth, bool is_blend)
{
    return 1 + 5 / worth + (is_blend ? 180 : 70) / (worth * worth);
}

static void find_range(const errors_t *e, const double *y, const bool *is_wild, double width, double *range)
{
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < e->strata->rows; i++) {
        if ((is_wild && is_wild[i]) || (isfinite(e->sizes[i]) && e->sizes[i] > GROSS * width))
            continue;
        range[0] = fmin(range[0], y[i]);
        range[1] = fmax(range[1], y[i]);
    }
}

fsel_status_t fsel_intervals_write(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    const size_t rows = task->rows, count = task->outputs;
    if (task->classes || !draft->held_out)
        return FSEL_OK;
    double *widths = fsel_pool_doubles(&draft->pool, count, 6);
    errors_t e = {&task->strata, fsel_pool_doubles(&draft->pool, rows, 1),
                  fsel_pool_doubles(&draft->pool, rows, 1),
                  fsel_pool_take(&draft->pool, rows, sizeof(size_t)),
                  .sums = fsel_pool_doubles(&draft->pool, task->strata.groups, 2)};
    if (draft->pool.failed)
        return fsel_no_memory(run, "the intervals");
    double *ranges = widths + count, *summary = ranges + 2 * count;
    e.members = e.sums + task->strata.groups;
    for (size_t r = 0; r < count; r++) {
        const double *y = fsel_column(&task->table.y, r);
        if (!find_errors(task, draft->held_out + r * rows, y, &e))
            return fsel_no_memory(run, "the intervals");
        if (!e.count)
            return FSEL_OK;
        const double worth = summarise(&e);
        widths[r] = half_width(&e, worth) *
                    (draft->held_out_chose_nothing ? 1 : optimism(worth, draft->held_out_chose_blend));
        find_range(&e, y, draft->is_wild, widths[r], ranges + 2 * r);
        summary[r] = e.rmse;
        summary[r + count] = e.bias;
        summary[r + 2 * count] = e.groups;
        FSEL_TRY(fsel_run_pace(run, r, 20 * rows));
    }
    fsel_writer_section(&draft->writer, FSEL_SECTION_INTERVALS);
    fsel_writer_borrow(&draft->writer, widths, count, sizeof *widths);
    fsel_writer_section(&draft->writer, FSEL_SECTION_RANGE);
    fsel_writer_borrow(&draft->writer, ranges, 2 * count, sizeof *ranges);
    fsel_draft_result(draft, FSEL_RESULT_HELD_OUT, summary, 3 * count);
    return FSEL_OK;
}
