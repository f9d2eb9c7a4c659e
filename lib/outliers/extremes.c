#include "outliers/extremes.h"

#include "base/sizes.h"
#include "outliers/cells.h"
#include "outliers/regions.h"
#include "outliers/standing.h"

/* In robust sds. */
#define ON_THE_CURVE 3 /* within this, the curved scale clears a row */
#define REPAIRED 2.5   /* within this, a moved decimal point or another sign would make y fit */
/* The probe explains next to nothing if it leaves more than this share of y's squares. */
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
enum {
    PLATEAU_ONE_IN = 20
};

/* Whether the probe predicts this row further than most, on the side where it misses. */
static bool is_predicted_far(const fsel_probed_t *r, const double *residuals, fsel_borders_t borders,
                             size_t row)
{
    const double predicted = r->y[row] - residuals[row];
    return r->residuals[row] < 0 ? !(predicted > borders.low) : !(predicted < borders.high);
}

bool fsel_suspects_foretell(const fsel_trial_t *t, const fsel_probed_t *r)
{
    size_t foretold = 0, folds = 0;
    for (size_t i = 0; i < t->outliers->task->rows; i++) {
        if (fsel_is_gross(t, r, i) && is_predicted_far(r, r->before, r->borders_before, i)) {
            foretold++;
            folds |= (size_t)1 << t->ridge.folds.fold_of[i];
        }
    }
    return foretold >= 3 && 2 * foretold > r->suspects && fsel_count_ones(folds) > 1;
}

/* If a long tail's last tenth spans a factor f, measured from its root, a real value may be f^2 times as far
 * as the last. So a tail that ends in a crowd does not reach far. */
static bool is_in_reach(const fsel_trial_t *t, const fsel_probed_t *r, double y)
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
static bool is_real_extreme(const fsel_trial_t *t, const fsel_probed_t *r, size_t row)
{
    const double y = r->y[row], excess = fsel_excess(r->extent, y) / fsel_fence_margin(t->outliers->task);
    const bool is_far = is_predicted_far(r, r->residuals, r->borders, row);
    if (excess > STRAIGHT_EXCESS && 4 * fabs(r->residuals[row]) < fabs(y - r->extent.mean))
        return true; /* a strong sample, which the line mostly foretold */
    if (r->unexplained <= FSEL_GOOD_FIT)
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

static bool looks_mistyped(const fsel_probed_t *r, size_t row)
{
    static const double repairs[] = {-1, 0.1, 10, 100, 1000};
    const double y = r->y[row], predicted = y - r->residuals[row];
    for (size_t k = 0; k < FSEL_LENGTH(repairs); k++)
        if (fabs(repairs[k] * y - predicted) < REPAIRED * r->sd)
            return true;
    return false;
}

/* A response that saturates falls short of the line at its end, yet stays among the furthest. */
static bool is_on_plateau(const fsel_trial_t *t, const fsel_probed_t *r, size_t row)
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
static bool suspects_miss_alike(const fsel_trial_t *t, const fsel_probed_t *r, size_t row)
{
    bool has_peer = false, all_mistyped = true;
    for (size_t i = 0; i < t->outliers->task->rows; i++) {
        if (!fsel_is_gross(t, r, i))
            continue;
        const double ratio = r->residuals[i] / r->residuals[row];
        if (!(ratio < ALIKE && ratio * ALIKE > 1))
            return false;
        has_peer |= r->y[i] != r->y[row];
        all_mistyped &= looks_mistyped(r, i);
    }
    return has_peer && !all_mistyped;
}

/* Where y is within its range, an extreme X is itself the likely mistake. */
fsel_status_t fsel_is_vouched_for(const fsel_run_t *run, const fsel_trial_t *t, const fsel_probed_t *r,
                                  const fsel_probed_t *plain, size_t row, bool *vouched)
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

bool fsel_is_explained(const fsel_trial_t *t, const fsel_both_scales_t *both, const fsel_probed_t *r,
                       size_t row)
{
    const bool is_on_curve = both->is_curved && r == &both->plain &&
                             fabs(both->curved.residuals[row]) < ON_THE_CURVE * both->curved.sd;
    return is_on_curve || is_real_extreme(t, r, row) || is_on_plateau(t, &both->plain, row) ||
           fsel_has_rare_feature(t->outliers->task, t->skipped, row);
}
