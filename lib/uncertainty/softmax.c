#include "uncertainty/softmax.h"

#include "algebra/cholesky.h"
#include "kernels/products.h"

#include <math.h>

enum {
    MOST_STEPS = 100,
    BLOCK_ROWS = 512
};

#define SMALL_STEP 1e-6
/* Under huge weights rounding can hide the ridge. This floor on the pivots then only shortens the step. */
#define LEAST_PIVOT 1e-10

typedef struct {
    const fsel_softmax_t *problem;
    size_t count; /* of unknowns */
    double *probabilities, *losses;
    double *hessian, *step, *trial; /* only the lower triangle of the first counts */
    double *means;                  /* a block's expected terms, times the roots of the weights */
} newton_t;

static void write_logits(const fsel_softmax_t *problem, const double *unknowns, double *logits)
{
    const fsel_class_scores_t *scores = &problem->scores;
    const size_t rows = problem->rows, classes = problem->classes;
    const double *biases = unknowns + scores->experts;
    for (size_t c = 0; c < classes; c++) {
        double *column = logits + c * rows;
        for (size_t i = 0; i < rows; i++)
            column[i] = problem->priors[c] + biases[c];
        for (size_t e = 0; e < scores->experts; e++)
            fsel_axpy(rows, unknowns[e], scores->values[e] + c * rows, column);
        if (scores->levels)
            fsel_axpy(rows, biases[classes + c], scores->levels, column);
    }
}

double fsel_softmax_apply(const fsel_softmax_t *problem, const double *unknowns, double *probabilities,
                          double *losses)
{
    const size_t rows = problem->rows, end = rows * problem->classes;
    write_logits(problem, unknowns, probabilities);
    for (size_t i = 0; i < rows; i++) {
        double *row = probabilities + i, others = 0;
        size_t top = 0;
        for (size_t at = rows; at < end; at += rows)
            top = row[at] > row[top] ? at : top;
        const double largest = row[top], own = row[problem->class_of[i] * rows];
        for (size_t at = 0; at < end; at += rows) {
            row[at] = at == top ? 1 : exp(row[at] - largest);
            others += at == top ? 0 : row[at];
        }
        const double share = 1 / (1 + others);
        for (size_t at = 0; at < end; at += rows)
            row[at] *= share;
        losses[i] = largest - own + log1p(others);
    }
    return fsel_dot(rows, problem->weights, losses);
}

/* Adds one row's slope to `step`, and its second moments to the Hessian. `mean` has a stride of a block. */
static void add_row(const newton_t *newton, size_t i, double *mean)
{
    const fsel_softmax_t *problem = newton->problem;
    const fsel_class_scores_t *scores = &problem->scores;
    const size_t experts = scores->experts, classes = problem->classes, ld = newton->count;
    const size_t kinds = scores->levels ? 2 : 1;
    const double weight = problem->weights[i], sqrt_weight = sqrt(weight);
    const double factors[2] = {1, scores->levels ? scores->levels[i] : 0};
    for (size_t e = 0; e < experts; e++)
        mean[e * BLOCK_ROWS] = 0;
    for (size_t c = 0; c < classes; c++) {
        const size_t at = i + c * problem->rows;
        const double p = newton->probabilities[at], miss = weight * ((c == problem->class_of[i]) - p);
        double terms[FSEL_MOST_EXPERTS];
        for (size_t e = 0; e < experts; e++) {
            terms[e] = scores->values[e][at];
            newton->step[e] += miss * terms[e];
            mean[e * BLOCK_ROWS] += sqrt_weight * p * terms[e];
            for (size_t f = 0; f <= e; f++)
                newton->hessian[e + f * ld] += weight * p * terms[e] * terms[f];
        }
        for (size_t kind = 0; kind < kinds; kind++) {
            const size_t u = experts + kind * classes + c;
            const double mass = weight * p * factors[kind];
            newton->step[u] += miss * factors[kind];
            mean[u * BLOCK_ROWS] = sqrt_weight * p * factors[kind];
            for (size_t e = 0; e < experts; e++)
                newton->hessian[u + e * ld] += mass * terms[e];
            for (size_t other = 0; other <= kind; other++)
                newton->hessian[u + (experts + other * classes + c) * ld] += mass * factors[other];
        }
    }
}

/* Leaves the Hessian of the loss, without the ridge's identity, and minus the cost's gradient in `step`. */
static fsel_status_t differentiate(const fsel_run_t *run, const newton_t *newton, const double *unknowns)
{
    const size_t count = newton->count, rows = newton->problem->rows;
    memset(newton->hessian, 0, count * count * sizeof(double));
    fsel_scale(count, -1, unknowns, newton->step);
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        const size_t block = fsel_min(BLOCK_ROWS, rows - first);
        for (size_t i = 0; i < block; i++)
            add_row(newton, first + i, newton->means + i);
        FSEL_TRY(
            fsel_lower_atb(FSEL_SPAN(run, 0, 0),
                           &(fsel_product_t){count, count, block, newton->means, BLOCK_ROWS, newton->means,
                                             BLOCK_ROWS, newton->hessian, count, FSEL_SUBTRACT}));
    }
    return FSEL_OK;
}

static double cost_at(const newton_t *newton, const double *unknowns)
{
    return fsel_softmax_apply(newton->problem, unknowns, newton->probabilities, newton->losses) +
           fsel_dot(newton->count, unknowns, unknowns) / 2;
}

static fsel_status_t descend(const fsel_run_t *run, const newton_t *newton, double *unknowns)
{
    const size_t count = newton->count;
    fsel_cholesky_t factor = {count, count, newton->hessian};
    double cost = cost_at(newton, unknowns);
    for (int turn = 0; turn < MOST_STEPS; turn++) {
        FSEL_TRY(differentiate(run, newton, unknowns));
        FSEL_TRY(fsel_cholesky_factor(run, &factor, count, 1, LEAST_PIVOT));
        fsel_cholesky_solve(&factor, 1, newton->step, count);
        const double length = fsel_kernels()->largest(count, newton->step), before = cost;
        if (!(length >= SMALL_STEP))
            break;
        double share = 2;
        do {
            FSEL_TRY(fsel_run_step(run, 0));
            share /= 2;
            memcpy(newton->trial, unknowns, count * sizeof *unknowns);
            fsel_axpy(count, share, newton->step, newton->trial);
            cost = cost_at(newton, newton->trial);
        } while (!(cost <= before) && share * length >= SMALL_STEP);
        memcpy(unknowns, newton->trial, count * sizeof *unknowns);
        if (share * length < SMALL_STEP)
            break;
    }
    return FSEL_OK;
}

fsel_status_t fsel_softmax_solve(const fsel_run_t *run, const fsel_softmax_t *problem, double *unknowns,
                                 double *probabilities, double *losses)
{
    const size_t count = fsel_softmax_unknowns(problem);
    fsel_pool_t pool = {0};
    newton_t newton = {.problem = problem, .count = count};
    newton.means = fsel_pool_doubles(&pool, count, BLOCK_ROWS + count + 2);
    if (!newton.means)
        return fsel_no_memory(run, "the probabilities");
    newton.probabilities = probabilities;
    newton.losses = losses;
    newton.hessian = newton.means + count * BLOCK_ROWS;
    newton.step = newton.hessian + count * count;
    newton.trial = newton.step + count;
    const fsel_status_t status = descend(run, &newton, unknowns);
    fsel_pool_release(&pool);
    return status;
}
