#include "outliers/regions.h"

#include "kernels/kernels.h"

#include <math.h>

/* A peer's residual is within this factor of the row's. */
#define PEER_RATIO 6
enum {
    MOST_PEERS = 6,
    END_ONE_IN = 5 /* an end of X holds at most this share of the rows */
};

/* The row, and then those that miss most on its side. */
typedef struct {
    size_t count, rows[MOST_PEERS];
} peers_t;

/* Replicates share their mistakes, so they are no second witness. */
static bool is_new_sample(const fsel_task_t *task, const double *y, const peers_t *peers, size_t row)
{
    for (size_t k = 0; k < peers->count; k++)
        if (y[row] == y[peers->rows[k]] ||
            fsel_group_of(&task->strata, row) == fsel_group_of(&task->strata, peers->rows[k]))
            return false;
    return true;
}

static peers_t find_peers(const fsel_task_t *task, const double *y, const double *residuals, size_t row)
{
    peers_t peers = {1, {row}};
    for (; peers.count < MOST_PEERS; peers.count++) {
        double largest = 1.0 / PEER_RATIO;
        size_t next = row;
        for (size_t i = 0; i < task->rows; i++) {
            const double ratio = residuals[i] / residuals[row];
            if (ratio > largest && ratio < PEER_RATIO && is_new_sample(task, y, &peers, i)) {
                largest = ratio;
                next = i;
            }
        }
        if (next == row)
            break;
        peers.rows[peers.count] = next;
    }
    return peers;
}

/* That so many rows, drawn at random, would all lie as far to that side as `border`. */
static double chance_beyond(size_t rows, const double *values, double side, double border, size_t drawn)
{
    size_t beyond = 0;
    for (size_t i = 0; i < rows; i++)
        beyond += !(side * values[i] < side * border);
    double chance = 1;
    for (size_t k = 0; k < drawn; k++)
        chance *= (double)(beyond - k) / (double)(rows - k);
    return beyond <= fsel_max(drawn, rows / END_ONE_IN) ? chance : 1;
}

/* The least such chance, for the first two peers or more. */
static double chance_in_column(size_t rows, const double *column, double side, const peers_t *peers)
{
    double border = column[peers->rows[0]], least = 1;
    for (size_t k = 1; k < peers->count && !isnan(border); k++) {
        const double value = column[peers->rows[k]];
        border = side * value > side * border ? border : value;
        least = fmin(least, chance_beyond(rows, column, side, border, k + 1));
    }
    return least;
}

/* The same along the sum of the first `count` peers' terms, which finds a region that takes several columns
 * to describe. Each peer is placed by the others alone, and one is spent on choosing the direction. */
static double chance_in_direction(const fsel_ridge_t *ridge, const peers_t *peers, size_t count,
                                  double *scores)
{
    const size_t rows = ridge->z.rows;
    size_t places[MOST_PEERS];
    double own[MOST_PEERS] = {0}, border = INFINITY;
    for (size_t k = 0; k < count; k++)
        places[k] = fsel_ridge_place(ridge, peers->rows[k]);
    for (size_t i = 0; i < rows; i++)
        scores[i] = 0;
    for (size_t j = 1; j < ridge->terms; j++) {
        const double *term = fsel_column(&ridge->z, j);
        double sum = 0;
        for (size_t k = 0; k < count; k++)
            sum += term[places[k]];
        fsel_axpy(rows, sum / (double)count, term, scores);
        for (size_t k = 0; k < count; k++)
            own[k] += term[places[k]] * (sum - term[places[k]]) / (double)(count - 1);
    }
    for (size_t k = 0; k < count; k++)
        border = fmin(border, scores[places[k]] = own[k]);
    return chance_beyond(rows, scores, 1, border, count - 1);
}

fsel_status_t fsel_chance_of_region(const fsel_run_t *run, const fsel_task_t *task, const fsel_ridge_t *ridge,
                                    const double *y, const double *residuals, size_t row, double *chance)
{
    const peers_t peers = find_peers(task, y, residuals, row);
    double *scores = fsel_pool_doubles(run->pool, task->rows, 1), least = 1;
    if (!scores)
        return fsel_no_memory(run, "the search for wild rows");
    for (size_t count = 2; count <= peers.count; count++)
        least = fmin(least, chance_in_direction(ridge, &peers, count, scores));
    fsel_pool_drop(run->pool, scores);
    for (size_t end = 0; end < 2 * task->cols && peers.count > 1; end++) {
        const double own =
            chance_in_column(task->rows, fsel_column(&task->data.x, end / 2), end % 2 ? 1 : -1, &peers);
        least = fmin(least, 2 * (double)task->cols * own);
        FSEL_TRY(fsel_run_pace(run, end, MOST_PEERS * task->rows));
    }
    *chance = least;
    return FSEL_OK;
}
