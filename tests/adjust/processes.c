/* The average of processes against a plain one, which gives the bias a huge variance in place of a flat
 * prior, and refits without each standard. */
#include "adjust/processes.h"

#include "support/harness.h"
#include "support/tables.h"

#include <string.h>

enum {
    COUNT = 7,
    NOBODY = COUNT
};

typedef struct {
    double gaps[COUNT], outputs[COUNT], shifts[COUNT], noises[COUNT], kernels[FSEL_VIEWS][COUNT * COUNT];
    double spread, least_noise;
    bool is_unchanged;
} problem_t;

typedef struct {
    double mean, variance, amplitude, noise;
    size_t first, second; /* views */
} prior_t;

static long double covariance(const problem_t *p, prior_t prior, size_t a, size_t b)
{
    return 1e6L + prior.variance * p->outputs[a] * p->outputs[b] + 0.1 * p->shifts[a] * p->shifts[b] +
           prior.amplitude *
               (p->kernels[prior.first][a + b * COUNT] + p->kernels[prior.second][a + b * COUNT]) / 2 +
           (a == b ? prior.noise * p->noises[a] : 0);
}

/* By Gauss and Jordan. The standard that is left out gets an alpha of 0. @return The evidence. */
static long double solve(const problem_t *p, prior_t prior, size_t left_out, long double *alpha)
{
    long double matrix[COUNT][COUNT], left[COUNT], determinant = 1, exponent = 0;
    for (size_t a = 0; a < COUNT; a++) {
        alpha[a] = left[a] = a == left_out ? 0 : p->gaps[a] + (1 - prior.mean) * p->outputs[a];
        for (size_t b = 0; b < COUNT; b++)
            matrix[a][b] = a == left_out || b == left_out ? a == b : covariance(p, prior, a, b);
    }
    for (size_t a = 0; a < COUNT; a++) {
        determinant *= matrix[a][a];
        for (size_t b = 0; b < COUNT; b++) {
            const long double factor = a == b ? 0 : matrix[b][a] / matrix[a][a];
            alpha[b] -= factor * alpha[a];
            for (size_t c = 0; c < COUNT; c++)
                matrix[b][c] -= factor * matrix[a][c];
        }
    }
    for (size_t a = 0; a < COUNT; a++)
        exponent += left[a] * (alpha[a] /= matrix[a][a]);
    return expl(-exponent / 2) / sqrtl(determinant);
}

/* With everybody in, `out` has the slope less 1, the shift and the duals; else it has the left-out error. */
static void average(const problem_t *p, size_t left_out, double *out)
{
    long double sums[2 + COUNT * FSEL_VIEWS] = {0}, total = 0, alpha[COUNT];
    for (size_t k = 0; k < (size_t)3 * 2 * 3 * 4 * FSEL_VIEWS * FSEL_VIEWS; k++) {
        const size_t amplitude = k / 6 % 3, noise = k / 18 % 4;
        const prior_t prior = {(double)(k % 3) / 2,
                               k / 3 % 2 ? 1 : 0.01,
                               p->spread * (const double[]){0.1, 1, 10}[amplitude],
                               fmax(p->spread / pow(4, (double)noise), p->least_noise),
                               k / 72 % FSEL_VIEWS,
                               k / 72 / FSEL_VIEWS};
        if (prior.first > prior.second)
            continue;
        const bool is_slight = prior.mean == 1 && prior.variance < 1 && amplitude == 0;
        const long double evidence = (p->is_unchanged && is_slight ? 300
                                      : prior.variance < 1         ? 1
                                                                   : 0.1) *
                                     solve(p, prior, left_out, alpha);
        total += evidence;
        sums[0] +=
            evidence * (left_out == NOBODY ? prior.mean - 1
                                           : p->gaps[left_out] + (1 - prior.mean) * p->outputs[left_out]);
        for (size_t a = 0; a < COUNT; a++) {
            sums[0] +=
                evidence * alpha[a] *
                (left_out == NOBODY ? prior.variance * p->outputs[a] : -covariance(p, prior, left_out, a));
            sums[1] += evidence * 0.1 * p->shifts[a] * alpha[a];
            sums[2 + a + prior.first * COUNT] += evidence * prior.amplitude / 2 * alpha[a];
            sums[2 + a + prior.second * COUNT] += evidence * prior.amplitude / 2 * alpha[a];
        }
    }
    for (size_t k = 0; k < (left_out == NOBODY ? LENGTH(sums) : 1); k++)
        out[k] = (double)(sums[k] / total);
}

static problem_t draw_problem(uint64_t seed, double least_noise)
{
    const table_t t = noise_table(COUNT, 3 * (size_t)FSEL_VIEWS, 2, seed);
    problem_t p = {.least_noise = least_noise, .is_unchanged = seed == 1};
    double mean = 0;
    for (size_t a = 0; a < COUNT; a++) {
        p.outputs[a] = t.y[a] - t.y[(a + 1) % COUNT];
        p.shifts[a] = t.y[a + COUNT] - t.y[(a + 2) % COUNT + COUNT];
        p.gaps[a] = 3 - 0.3 * p.outputs[a] + t.x[a] + 0.3 * t.y[a + COUNT];
        p.noises[a] = a % 2 ? 0.5 : 1.5;
        mean += p.gaps[a] / COUNT;
        for (size_t k = 0; k < COUNT * t.cols; k++)
            p.kernels[k / COUNT / 3][a + k % COUNT * COUNT] += t.x[k] * column_of(&t, k / COUNT)[a] / 3;
    }
    for (size_t a = 0; a < COUNT; a++)
        p.spread += pow(p.gaps[a] - mean, 2) / (COUNT - 1);
    p.spread = fmax(p.spread, 2 * least_noise);
    return p;
}

TEST_EACH(processes_are_averaged_by_their_evidence, 3)
{
    if (sizeof(long double) == sizeof(double)) /* the plain way needs the digits */
        return;
    problem_t p = draw_problem((uint64_t)_i, (double[]){0, 0.2, 5}[_i]);
    const fsel_standards_kernels_t views = {
        .kernels = {p.kernels[0], p.kernels[1], p.kernels[2], p.kernels[3]}};
    double duals[COUNT * FSEL_VIEWS], left_out[COUNT], plain[2 + COUNT * FSEL_VIEWS];
    fsel_correction_t correction = {0, 0, duals, left_out};
    fsel_call_t call = {0};
    const fsel_run_t run = fsel_run_start(&call, 1, NULL);
    const fsel_gaps_t gaps = {COUNT,  p.gaps,   p.outputs,     p.shifts,
                              &views, p.noises, p.least_noise, p.is_unchanged};
    ck_assert_int_eq(fsel_run_finish(&run, fsel_correct_gaps(&run, &gaps, &correction)), FSEL_OK);
    average(&p, NOBODY, plain);
    expect_close(&correction.slope, plain, 1, 1e-4);
    expect_close(&correction.shift, plain + 1, 1, 1e-4);
    expect_close(duals, plain + 2, LENGTH(duals), 1e-4);
    for (size_t i = 0; i < COUNT; i++)
        average(&p, i, plain + i);
    expect_close(left_out, plain, COUNT, 1e-4);
}
