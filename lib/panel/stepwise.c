/* Forward selection, then backward elimination, then swaps. With n rows, p columns and q outputs, the size k
 * is that of the least extended Bayesian information criterion (Chen and Chen 2008),
 *     q n log(RSS / (n - k)) + k (q log n + 2 log p). */
#include "panel/stepwise.h"

#include "kernels/kernels.h"
#include "panel/moves.h"

/* The criterion favours overfitting once a set takes more than a quarter of the rows. */
enum {
    ROWS_PER_COLUMN = 4
};

typedef struct {
    fsel_moves_t moves;
    double rows, outputs;
    double least;
    size_t count, columns[FSEL_MOST_STEPWISE];
} stepwise_t;

static void keep_if_best(stepwise_t *s)
{
    const fsel_subset_t *subset = &s->moves.subset;
    const double size = (double)subset->count;
    const double criterion = s->outputs * s->rows * log(s->moves.loss / (s->rows - size)) +
                             size * (s->outputs * log(s->rows) + 2 * log((double)subset->cols));
    if (criterion < s->least) {
        s->least = criterion;
        s->count = subset->count;
        memcpy(s->columns, subset->columns, s->count * sizeof *s->columns);
    }
}

static fsel_status_t select_columns(const fsel_run_t *run, size_t most, stepwise_t *s)
{
    fsel_moves_t *moves = &s->moves;
    fsel_subset_t *subset = &moves->subset;
    for (moves->growing = true; moves->growing;) {
        FSEL_TRY(fsel_moves_find(run, moves));
        keep_if_best(s);
        moves->growing = subset->count < most && moves->added != SIZE_MAX;
        if (moves->growing)
            fsel_subset_put(subset, subset->count, moves->added);
        FSEL_TRY(fsel_run_step(run, 0));
    }
    while (subset->count) {
        fsel_subset_drop(subset, moves->drop_place);
        FSEL_TRY(fsel_moves_solve(run, moves));
        keep_if_best(s);
    }
    for (size_t k = 0; k < s->count; k++)
        fsel_subset_put(subset, k, s->columns[k]);
    return fsel_moves_swap(run, moves);
}

fsel_status_t fsel_stepwise(const fsel_run_t *run, const fsel_gp_data_t *data, fsel_outputs_t outputs,
                            double independent, fsel_pool_t *pool, fsel_gp_t *gp)
{
    const fsel_centred_t *centred = &data->centred;
    const fsel_constraints_t none = {0};
    const double *y = fsel_gp_response(data, outputs.first);
    stepwise_t s = {.rows = independent * (double)centred->fitted,
                    .outputs = (double)(outputs.count - (centred->class_of != NULL)),
                    .least = HUGE_VAL};
    const size_t most = fsel_min(FSEL_MOST_STEPWISE, (size_t)s.rows / ROWS_PER_COLUMN);
    fsel_subset_t *subset = &s.moves.subset;
    if (!fsel_gp_make(data, outputs, pool, gp))
        return fsel_no_memory(run, "the stepwise selection");
    FSEL_TRY(fsel_moves_make(run, data, &none, most, &s.moves));
    subset->outputs = outputs.count;
    fsel_atb(centred->cols, outputs.count, centred->fitted, centred->x, centred->ld, y, centred->ld,
             subset->right, subset->ld, FSEL_SET);
    s.moves.pull = 1e-12 * centred->total / (double)centred->cols;
    s.moves.total = 1e-200;
    for (size_t r = 0; r < outputs.count; r++)
        s.moves.total += fsel_dot(centred->fitted, y + r * centred->ld, y + r * centred->ld);
    fsel_subset_restart(subset, s.moves.pull);
    FSEL_TRY(select_columns(run, most, &s));
    for (size_t r = 0; r < outputs.count; r++)
        for (size_t k = 0; k < subset->count; k++)
            gp->slopes[subset->columns[k] + r * gp->cols] = subset->slopes[k + r * subset->factor.ld];
    return FSEL_OK;
}
