#include "outliers/standing.h"

#include "outliers/cells.h"
#include "outliers/ridge.h"

#include <math.h>

#define APART 1.2 /* times as far out as the next row */
enum {
    AT_END_ONE_IN = 20
};

typedef struct {
    size_t rows;
    const bool *skipped;
    double *centred;  /* the column in hand */
    double *furthest; /* per row: how far out it is, at most */
} survey_t;

static fsel_status_t note_ends(const fsel_run_t *run, const survey_t *s, const double *column,
                               fsel_extent_t extent)
{
    double sd;
    for (size_t i = 0; i < s->rows; i++)
        s->centred[i] = column[i] - extent.mean;
    FSEL_TRY(fsel_robust_sd(run, s->rows, s->centred, s->skipped, &sd));
    for (size_t i = 0; sd > 0 && i < s->rows; i++)
        if (column[i] >= extent.high || column[i] <= extent.low)
            s->furthest[i] = fmax(s->furthest[i], fabs(s->centred[i]) / sd);
    return FSEL_OK;
}

/* Of the column in hand with y, but for a factor that all columns share. */
static double correlation(const survey_t *s, const double *y, double y_mean)
{
    double product = 0, squares = 0;
    for (size_t i = 0; i < s->rows; i++) {
        if (s->skipped[i] || isnan(s->centred[i]))
            continue;
        product += s->centred[i] * (y[i] - y_mean);
        squares += s->centred[i] * s->centred[i];
    }
    return squares > 0 ? product / sqrt(squares) : 0;
}

static size_t count_as_far(const survey_t *s, double distance)
{
    size_t count = 0;
    for (size_t i = 0; i < s->rows; i++)
        count += !s->skipped[i] && s->furthest[i] >= distance;
    return count;
}

fsel_status_t fsel_find_standing(const fsel_run_t *run, const fsel_task_t *task, const double *y,
                                 const bool *skipped, size_t row, fsel_standing_t *standing)
{
    const size_t n = task->rows;
    double *block = fsel_pool_zeros(run->pool, n, 2 * sizeof *block), best = 0;
    if (!block)
        return fsel_no_memory(run, "the search for wild rows");
    const survey_t survey = {n, skipped, block, block + n};
    const double y_mean = fsel_extent_without(n, y, skipped).mean;
    standing->lead = 0;
    for (size_t j = 0; j < task->cols; j++) {
        const double *column = fsel_column(&task->data.x, j);
        const fsel_extent_t extent = fsel_extent_without(n, column, skipped);
        FSEL_TRY(note_ends(run, &survey, column, extent));
        const double own = correlation(&survey, y, y_mean);
        if (fabs(own) > best) {
            best = fabs(own);
            standing->lead = (own > 0 ? 1 : -1) * fsel_side_beyond(extent, column[row]);
        }
        FSEL_TRY(fsel_run_pace(run, j, 20 * n));
    }
    standing->is_apart = !count_as_far(&survey, survey.furthest[row] / APART);
    standing->is_at_end = count_as_far(&survey, survey.furthest[row]) < fsel_max(1, n / AT_END_ONE_IN);
    fsel_pool_drop(run->pool, block);
    return FSEL_OK;
}
