/* Rows whose y does not fit their X. The probe's worst rows are left out on trial. Such a row is wild if it
 * then misses by far, is no real extreme, and either had harmed the other rows or misses far more than any of
 * them. */
#include "base/sort.h"
#include "outliers/cells.h"
#include "outliers/regions.h"
#include "outliers/scales.h"
#include "outliers/standing.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* In robust sds. A wild row swells the others' residuals, so less is enough for a trial. */
#define GROSS 6
#define SUSPECT 4.5
#define ON_THE_CURVE 3 /* within this, the curved scale clears a row */
#define REPAIRED 2.5   /* within this, a moved decimal point or another sign would make y fit */
/* A row has done harm if the others' error falls below this share without it. */
#define HARM 0.7
/* A row must miss by this many times the others' largest residual; by less where the probe fits well, and by
 * less again if it has done harm or its y is past the fence. */
#define GAP 3
#define GOOD_FIT_GAP 2
#define SMALL_GAP 1.5
/* Shares of y's squares that the probe leaves. */
#define GOOD_FIT 0.2
#define NO_FIT 0.55
/* How far a real extreme may go, where 1 is y's fence: in a long tail, and where the probe fits well. */
#define LONG_TAIL_EXCESS 2
#define STRAIGHT_EXCESS 0.55
/* Any long tail may reach this many times the range of the other rows. */
#define LEAST_REACH 3
/* Keeping a mistake costs several times more accuracy than losing a real extreme. So X vouches only for a y
 * within this excess, and for a region only below this chance; or below the second, if its rows miss alike.
 */
#define VOUCHED_EXCESS 4
#define CHANCE 0.05
#define CHANCE_IF_ALIKE 0.6
#define ALIKE 2 /* the largest ratio of two such residuals */
/* Of y's range: a smaller residual is the probe's own bias. */
#define EXACT 1e-4
/* A cell this far out explains its row's residual. */
#define BLAMED_EXCESS 0.85
enum {
    WILD_ONE_IN = 10,
    TAIL_ONE_IN = 8,
    PLATEAU_ONE_IN = 20,
    MOST_TRIALS = 3,
    MANY_SUSPECTS = 20, /* more than this foretell one another, if they are real */
    FEW_ROWS = 50       /* from here on, one wild row cannot hide by swelling the robust sd */
};

typedef struct {
    fsel_outliers_t *outliers;
    fsel_scales_t scales;
    fsel_ridge_t ridge;
    fsel_residuals_t before, after;
    bool *skipped;        /* per row: it is wild, or on trial */
    size_t *found, count; /* the rows that were shown to be wild */
    double *scratch;      /* per row */
} trial_t;

/* One row in ten, or one small group, since replicates share their reference value. */
static size_t most_wild(const fsel_task_t *task)
{
    const size_t group = fsel_div_ceil(task->rows, task->strata.groups);
    return fsel_max(fsel_max(1, task->rows / WILD_ONE_IN),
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
static bool choose_suspects(const trial_t *t)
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

/* Few of the probe's predictions are further out than these. */
typedef struct {
    double low, high;
} borders_t;

/* One response on one scale, as the rows that are not on trial show it. */
typedef struct {
    size_t index, column;                 /* of the task's y, and of the probe's */
    const double *y, *before, *residuals; /* held out: with the suspects in the fit, and without */
    fsel_extent_t extent;
    double sd, gross, largest; /* of the residuals */
    size_t suspects;           /* the rows on trial that miss grossly */
    bool is_harmed;
    double press, unexplained; /* the squared errors, and their share of y's squares */
    borders_t borders_before, borders;
} response_t;

static bool is_gross(const trial_t *t, const response_t *r, size_t row)
{
    return t->skipped[row] && !t->outliers->is_wild[row] && fabs(r->residuals[row]) > r->gross;
}

static double border_of(const trial_t *t, const double *y, const double *residuals, double side)
{
    const size_t n = t->outliers->task->rows, beyond = n / TAIL_ONE_IN;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (!t->skipped[i] && !isnan(y[i] - residuals[i]))
            t->scratch[count++] = side * (y[i] - residuals[i]);
    return side * (count > beyond ? fsel_select_rank(count, t->scratch, count - 1 - beyond) : -HUGE_VAL);
}

static borders_t find_borders(const trial_t *t, const double *y, const double *residuals)
{
    return (borders_t){border_of(t, y, residuals, -1), border_of(t, y, residuals, 1)};
}

static response_t measure_response(const trial_t *t, size_t index, size_t column)
{
    const size_t n = t->outliers->task->rows, at = column * n;
    response_t r = {.index = index,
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
        r.suspects += is_gross(t, &r, i);
    if (r.suspects) {
        r.borders_before = find_borders(t, r.y, r.before);
        r.borders = find_borders(t, r.y, r.residuals);
    }
    return r;
}

/* Whether the probe predicts this row further than most, on the side where it misses. */
static bool is_predicted_far(const response_t *r, const double *residuals, borders_t borders, size_t row)
{
    const double predicted = r->y[row] - residuals[row];
    return r->residuals[row] < 0 ? !(predicted > borders.low) : !(predicted < borders.high);
}

/* Mistakes do not foretell one another, but the rows past a threshold do. */
static bool suspects_agree(const trial_t *t, const response_t *r)
{
    size_t foretold = 0, folds = 0;
    for (size_t i = 0; i < t->outliers->task->rows; i++) {
        if (is_gross(t, r, i) && is_predicted_far(r, r->before, r->borders_before, i)) {
            foretold++;
            folds |= (size_t)1 << t->ridge.folds.fold_of[i];
        }
    }
    return foretold >= 3 && 2 * foretold > r->suspects && fsel_count_ones(folds) > 1;
}

/* If a long tail's last tenth spans a factor f, measured from its root, a real value may be f^2 times as far
 * as the last. So a tail that ends in a crowd does not reach far. */
static bool is_in_reach(const trial_t *t, const response_t *r, double y)
{
    const fsel_task_t *task = t->outliers->task;
    const double side = y > r->extent.mean ? 1 : -1, root = side > 0 ? r->extent.low : r->extent.high;
    const double range = r->extent.high - r->extent.low;
    const double ranges = side * (y - root) / range / fsel_fence_margin(task);
    size_t crowd = 0;
    for (size_t i = 0; i < task->rows; i++)
        crowd += !t->skipped[i] && side * (r->y[i] - root) * sqrt(ranges) > range;
    return ranges <= LEAST_REACH || crowd <= task->rows / 10;
}

/* A curved response runs past a straight line at its ends, where the line too predicts the most. Where the
 * line explains next to nothing, a long tail needs no such support. */
static bool is_real_extreme(const trial_t *t, const response_t *r, size_t row)
{
    const double y = r->y[row], excess = fsel_excess(r->extent, y) / fsel_fence_margin(t->outliers->task);
    const bool is_far = is_predicted_far(r, r->residuals, r->borders, row);
    if (excess > STRAIGHT_EXCESS && 4 * fabs(r->residuals[row]) < fabs(y - r->extent.mean))
        return true; /* a strong sample, which the line mostly foretold */
    if (r->unexplained <= GOOD_FIT)
        return is_far && excess <= STRAIGHT_EXCESS;
    if (!fsel_in_long_tail(r->extent, y) || (r->residuals[row] > 0) != (y > r->extent.mean))
        return is_far && excess <= 1;
    return (is_far || r->unexplained > NO_FIT) && excess <= LONG_TAIL_EXCESS && is_in_reach(t, r, y);
}

/* 0, -1, or all nines. */
static bool is_sentinel(double y)
{
    const double digits = round(log10(fabs(y) + 1));
    return y == -1 || fabs(y) == pow(10, digits) - 1;
}

static bool looks_mistyped(const response_t *r, size_t row)
{
    static const double repairs[] = {-1, 0.1, 10, 100, 1000};
    const double y = r->y[row], predicted = y - r->residuals[row];
    for (size_t k = 0; k < FSEL_LENGTH(repairs); k++)
        if (fabs(repairs[k] * y - predicted) < REPAIRED * r->sd)
            return true;
    return false;
}

/* A response that saturates falls short of the line at its end, yet stays among the furthest. */
static bool is_on_plateau(const trial_t *t, const response_t *r, size_t row)
{
    const size_t n = t->outliers->task->rows;
    const double y = r->y[row], side = fsel_side_beyond(r->extent, y - r->residuals[row]);
    size_t further = 0;
    for (size_t i = 0; i < n; i++)
        further += !t->skipped[i] && side * r->y[i] >= side * y;
    return side * r->residuals[row] < 0 && further * PLATEAU_ONE_IN < n && !is_sentinel(y) &&
           !looks_mistyped(r, row);
}

/* Several samples miss by about as much, and not all as a slip of the pen would. */
static bool suspects_miss_alike(const trial_t *t, const response_t *r, size_t row)
{
    bool has_peer = false, all_mistyped = true;
    for (size_t i = 0; i < t->outliers->task->rows; i++) {
        if (!is_gross(t, r, i))
            continue;
        const double ratio = r->residuals[i] / r->residuals[row];
        if (!(ratio < ALIKE && ratio * ALIKE > 1))
            return false;
        has_peer |= r->y[i] != r->y[row];
        all_mistyped &= looks_mistyped(r, i);
    }
    return has_peer && !all_mistyped;
}

/* One response on both scales. */
typedef struct {
    response_t plain, curved;
    bool is_curved; /* that scale fits it better */
} both_scales_t;

/* Where y is within its range, an extreme X is itself the likely mistake. */
static fsel_status_t is_vouched_for(const fsel_run_t *run, const trial_t *t, const response_t *r,
                                    const response_t *plain, size_t row, bool *vouched)
{
    const fsel_task_t *task = t->outliers->task;
    const double y = plain->y[row];
    const int side = fsel_side_beyond(plain->extent, y);
    const bool is_credible =
        side * plain->residuals[row] > 0 && !is_sentinel(y) && fsel_excess(plain->extent, y) < VOUCHED_EXCESS;
    double chance;
    fsel_standing_t standing;
    FSEL_TRY(fsel_chance_of_region(run, task, &t->ridge, r->y, r->residuals, row, &chance));
    *vouched = chance < (is_credible && suspects_miss_alike(t, plain, row) ? CHANCE_IF_ALIKE : CHANCE);
    if (*vouched || !is_credible)
        return FSEL_OK;
    FSEL_TRY(fsel_find_standing(run, task, plain->y, t->skipped, row, &standing));
    *vouched =
        standing.is_apart || (!looks_mistyped(plain, row) && (standing.is_at_end || standing.lead == side));
    return FSEL_OK;
}

static bool is_explained(const trial_t *t, const both_scales_t *both, const response_t *r, size_t row)
{
    const bool is_on_curve = both->is_curved && r == &both->plain &&
                             fabs(both->curved.residuals[row]) < ON_THE_CURVE * both->curved.sd;
    return is_on_curve || is_real_extreme(t, r, row) || is_on_plateau(t, &both->plain, row) ||
           fsel_has_rare_feature(t->outliers->task, t->skipped, row);
}

/* A heavy tail leaves a wider gap when more rows are taken off it, and so does an unusual X. */
static double needed_gap(const response_t *r, double excess, double inflation)
{
    const double gap = r->unexplained <= GOOD_FIT ? GOOD_FIT_GAP : GAP;
    return (r->is_harmed || excess > 1 ? SMALL_GAP : gap * fmin(inflation, 2)) * sqrt((double)r->suspects);
}

static fsel_status_t judge_on_scale(const fsel_run_t *run, trial_t *t, const both_scales_t *both,
                                    const response_t *r)
{
    fsel_outliers_t *outliers = t->outliers;
    if (suspects_agree(t, r))
        return FSEL_OK;
    for (size_t i = 0; i < outliers->task->rows && t->count < most_wild(outliers->task); i++) {
        if (!is_gross(t, r, i) || is_explained(t, both, r, i))
            continue;
        double inflation;
        FSEL_TRY(fsel_ridge_inflation(run, &t->ridge, i, r->column, &inflation));
        const double miss = fabs(r->residuals[i]);
        const double excess = fsel_excess(r->extent, r->y[i]);
        bool is_spared = miss <= needed_gap(r, excess, inflation) * r->largest;
        if (!is_spared && r->suspects <= MANY_SUSPECTS)
            FSEL_TRY(is_vouched_for(run, t, r, &both->plain, i, &is_spared));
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
static fsel_status_t judge_response(const fsel_run_t *run, trial_t *t, size_t index)
{
    both_scales_t both = {.plain = measure_response(t, index, index)};
    if (t->scales.curved[index]) {
        both.curved = measure_response(t, index, t->scales.curved[index]);
        both.is_curved = both.curved.press < both.plain.press;
    }
    FSEL_TRY(judge_on_scale(run, t, &both, &both.plain));
    return both.is_curved ? judge_on_scale(run, t, &both, &both.curved) : FSEL_OK;
}

/* A response that is itself far out needs no other explanation. */
static fsel_status_t blame(const fsel_run_t *run, const trial_t *t)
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
    trial_t t = {.outliers = outliers};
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
