/* Rows whose y does not fit their X. The probe's worst rows are left out on trial. Such a row is wild if it
 * then misses by far, is no real extreme, and either had harmed the other rows or misses far more than any of
 * them. */
#include "base/sort.h"
#include "outliers/cells.h"
#include "outliers/extremes.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* In robust sds. A wild row swells the others' residuals, so less is enough for a trial. */
#define GROSS 6
#define SUSPECT 4.5
/* A row has done harm if the others' error falls below this share without it. */
#define HARM 0.7
/* A row must miss by this many times the others' largest residual; by less where the probe fits well, and by
 * less again if it has done harm or its y is past the fence. */
#define GAP 3
#define GOOD_FIT_GAP 2
#define SMALL_GAP 1.5
/* Of y's range: a smaller residual is the probe's own bias. */
#define EXACT 1e-4
/* A cell this far out explains its row's residual. */
#define BLAMED_EXCESS 0.85
enum {
    TAIL_ONE_IN = 8,
    MOST_TRIALS = 3,
    MANY_SUSPECTS = 20, /* more than this foretell one another, if they are real */
    FEW_ROWS = 50       /* from here on, one wild row cannot hide by swelling the robust sd */
};

/* One row in ten, or one small group, since replicates share their reference value. */
static size_t most_wild(const fsel_task_t *task)
{
    const size_t group = fsel_div_ceil(task->rows, task->strata.groups);
    return fsel_max(fsel_max(1, task->rows / FSEL_WILD_ONE_IN),
                    task->strata.groups < FSEL_LEAST_SCREENED_ROWS ? 0 : group);
}

static size_t count_past(size_t rows, const double *residuals, const bool *is_wild, double limit)
{
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        count += !is_wild[i] && fabs(residuals[i]) > limit;
    return count;
}

/* Puts each response's worst rows on trial.
 * @return Whether there are any. */
static bool choose_suspects(const fsel_trial_t *t)
{
    const fsel_task_t *task = t->outliers->task;
    const bool *is_wild = t->outliers->is_wild;
    const size_t n = task->rows;
    bool any = false;
    memcpy(t->skipped, is_wild, n * sizeof *t->skipped);
    for (size_t r = 0; r < t->scales.y.cols; r++) {
        const double *residuals = t->before.robust + r * n;
        double limit = fmax(SUSPECT * t->before.sd[r], DBL_MIN);
        while (count_past(n, residuals, is_wild, limit) > most_wild(task) - t->count)
            limit *= 1.25;
        for (size_t i = 0; i < n; i++)
            if (!is_wild[i] && fabs(residuals[i]) > limit)
                any = t->skipped[i] = true;
    }
    return any;
}

static double border_of(const fsel_trial_t *t, const double *y, const double *residuals, double side)
{
    const size_t n = t->outliers->task->rows, beyond = n / TAIL_ONE_IN;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (!t->skipped[i] && !isnan(y[i] - residuals[i]))
            t->scratch[count++] = side * (y[i] - residuals[i]);
    return side * (count > beyond ? fsel_select_rank(count, t->scratch, count - 1 - beyond) : -HUGE_VAL);
}

static fsel_borders_t find_borders(const fsel_trial_t *t, const double *y, const double *residuals)
{
    return (fsel_borders_t){border_of(t, y, residuals, -1), border_of(t, y, residuals, 1)};
}

static fsel_probed_t measure_response(const fsel_trial_t *t, size_t index, size_t column)
{
    const size_t n = t->outliers->task->rows, at = column * n;
    fsel_probed_t r = {.index = index,
                       .column = column,
                       .y = column == index ? fsel_column(&t->outliers->task->data.y, index)
                                            : fsel_column(&t->scales.y, column),
                       .before = t->before.tuned + at,
                       .residuals = t->after.robust + at};
    double before = 0, after = 0, squares = 0;
    r.extent = fsel_extent_without(n, r.y, t->skipped);
    r.sd = t->after.sd[column];
    r.gross = fmax(GROSS * r.sd, EXACT * (r.extent.high - r.extent.low));
    for (size_t i = 0; i < n; i++) {
        if (t->skipped[i])
            continue;
        before += r.before[i] * r.before[i];
        after += t->after.tuned[at + i] * t->after.tuned[at + i];
        squares += (r.y[i] - r.extent.mean) * (r.y[i] - r.extent.mean);
        r.largest = fmax(r.largest, fabs(r.residuals[i]));
    }
    r.is_harmed = after < HARM * HARM * before;
    r.press = after;
    r.unexplained = after / fmax(squares, DBL_MIN);
    if (fsel_is_constant(r.extent.mean, squares, (double)n)) /* any other value is a rare event */
        r.gross = INFINITY;
    for (size_t i = 0; i < n; i++)
        r.suspects += fsel_is_gross(t, &r, i);
    if (r.suspects) {
        r.borders_before = find_borders(t, r.y, r.before);
        r.borders = find_borders(t, r.y, r.residuals);
    }
    return r;
}

/* A heavy tail leaves a wider gap when more rows are taken off it, and so does an unusual X. */
static double needed_gap(const fsel_probed_t *r, double excess, double inflation)
{
    const double gap = r->unexplained <= FSEL_GOOD_FIT ? GOOD_FIT_GAP : GAP;
    return (r->is_harmed || excess > 1 ? SMALL_GAP : gap * fmin(inflation, 2)) * sqrt((double)r->suspects);
}

static fsel_status_t judge_on_scale(const fsel_run_t *run, fsel_trial_t *t, const fsel_both_scales_t *both,
                                    const fsel_probed_t *r)
{
    fsel_outliers_t *outliers = t->outliers;
    if (fsel_suspects_foretell(t, r))
        return FSEL_OK;
    for (size_t i = 0; i < outliers->task->rows && t->count < most_wild(outliers->task); i++) {
        if (!fsel_is_gross(t, r, i) || fsel_is_explained(t, both, r, i))
            continue;
        double inflation;
        FSEL_TRY(fsel_ridge_inflation(run, &t->ridge, i, r->column, &inflation));
        const double miss = fabs(r->residuals[i]);
        const double excess = fsel_excess(r->extent, r->y[i]);
        bool is_spared = miss <= needed_gap(r, excess, inflation) * r->largest;
        if (!is_spared && r->suspects <= MANY_SUSPECTS)
            FSEL_TRY(fsel_is_vouched_for(run, t, r, &both->plain, i, &is_spared));
        if (is_spared)
            continue;
        outliers->is_wild[t->found[t->count++] = i] = true;
        outliers->count++;
        if (miss > r->gross * inflation || excess > 1)
            outliers->causes[i].response = (uint32_t)r->index + 1;
    }
    return FSEL_OK;
}

/* Where the curved scale fits better, it clears the end of the curve, and shows mistakes within the range. */
static fsel_status_t judge_response(const fsel_run_t *run, fsel_trial_t *t, size_t index)
{
    fsel_both_scales_t both = {.plain = measure_response(t, index, index)};
    if (t->scales.curved[index]) {
        both.curved = measure_response(t, index, t->scales.curved[index]);
        both.is_curved = both.curved.press < both.plain.press;
    }
    FSEL_TRY(judge_on_scale(run, t, &both, &both.plain));
    return both.is_curved ? judge_on_scale(run, t, &both, &both.curved) : FSEL_OK;
}

/* A response that is itself far out needs no other explanation. */
static fsel_status_t blame(const fsel_run_t *run, const fsel_trial_t *t)
{
    const fsel_task_t *task = t->outliers->task;
    size_t count = 0;
    for (size_t k = 0; k < t->count; k++) {
        const size_t row = t->found[k], response = t->outliers->causes[row].response;
        const double *y = response ? fsel_column(&task->data.y, response - 1) : NULL;
        if (!y ||
            fsel_excess(fsel_extent_without(task->rows, y, t->outliers->is_wild), y[row]) < BLAMED_EXCESS)
            t->found[count++] = row;
    }
    return fsel_blame_cells(run, t->found, count, BLAMED_EXCESS, t->outliers);
}

static fsel_status_t run_trials(const fsel_run_t *run, void *outliers)
{
    fsel_trial_t t = {.outliers = outliers};
    const fsel_task_t *task = t.outliers->task;
    t.skipped = fsel_pool_take(run->pool, task->rows, sizeof *t.skipped);
    t.scratch = fsel_pool_doubles(run->pool, task->rows, 1);
    t.found = fsel_pool_take(run->pool, most_wild(task), sizeof *t.found);
    FSEL_TRY(fsel_scales_make(run, task, &t.scales));
    FSEL_TRY(fsel_ridge_make(run, task, &t.scales.y, t.outliers->is_wild, &t.ridge));
    for (size_t turn = 0; turn < MOST_TRIALS; turn++) {
        const size_t found = t.count;
        FSEL_TRY(fsel_ridge_fit(run, &t.ridge, t.outliers->is_wild, &t.before));
        if (!choose_suspects(&t))
            break;
        FSEL_TRY(fsel_ridge_fit(run, &t.ridge, t.skipped, &t.after));
        for (size_t r = 0; r < task->outputs; r++)
            FSEL_TRY(judge_response(run, &t, r));
        if (t.count == found || t.count == most_wild(task))
            break;
    }
    return blame(run, &t);
}

fsel_status_t fsel_screen_responses(const fsel_run_t *run, fsel_outliers_t *outliers)
{
    const fsel_task_t *task = outliers->task;
    if (task->classes || task->rows < FSEL_LEAST_SCREENED_ROWS)
        return FSEL_OK;
    return fsel_run_scoped(run, run_trials, outliers);
}

fsel_status_t fsel_screen_responses_after(const fsel_run_t *run, const double *held_out,
                                          fsel_outliers_t *outliers)
{
    const fsel_task_t *task = outliers->task;
    const size_t n = task->rows;
    double *residuals = fsel_pool_doubles(run->pool, n, 1), sd;
    if (!residuals)
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t r = 0; !task->classes && r < task->outputs; r++) {
        const double *y = fsel_column(&task->data.y, r);
        const double median = held_out ? 0 : fsel_select_median(n, memcpy(residuals, y, n * sizeof *y));
        for (size_t i = 0; i < n; i++)
            residuals[i] = y[i] - (held_out ? held_out[i + r * n] : median);
        FSEL_TRY(fsel_robust_sd(run, n, residuals, outliers->is_wild, &sd));
        if (outliers->count ||
            count_past(n, residuals, outliers->is_wild, (n < FEW_ROWS ? SUSPECT : GROSS) * sd))
            return fsel_screen_responses(run, outliers);
    }
    return FSEL_OK;
}
