/* With C a process's covariance, the flat prior on the bias turns its inverse into
 *     G = inv(C) - u u' / sum(u),  where u = inv(C) 1,
 * and its determinant into det(C) sum(u). Then
 *     alpha = G gaps,
 * and a standard's left-out error is alpha_i / G_ii. */
#include "adjust/processes.h"

#include "algebra/cholesky.h"
#include "base/sizes.h"
#include "kernels/kernels.h"

#include <math.h>

/* A process has the mean kernel of two views, which may be the same, and one entry of each list. On an
 * instrument where the model does badly, its output is mostly noise, and the best slope is near 0. The
 * slope's mean does not enter the covariance. */
static const double slope_means[] = {1, 0.5, 0}, noises[] = {1 / 64.0, 1 / 16.0, 1 / 4.0, 1},
                    amplitudes[] = {0.1, 1, 10}, slope_variances[] = {0.01, 1};
enum {
    MEANS = FSEL_LENGTH(slope_means),
    PAIRS = FSEL_VIEWS * (FSEL_VIEWS + 1) / 2,
    PROCESSES = MEANS * FSEL_LENGTH(noises) * FSEL_LENGTH(amplitudes) * FSEL_LENGTH(slope_variances) * PAIRS
};
#define SHIFT_VARIANCE 0.1 /* in columns squared */
/* Of the outputs' variance. It keeps the covariances well conditioned where the gaps are next to nothing. */
#define LEAST_SPREAD 1e-8
/* On an instrument that looks unchanged, each process that corrects little but the bias starts with this many
 * times the others' weight. Otherwise a few noisy reference values would spoil a sound model. */
#define TRUST 300
/* The weight of the wider prior on the slope, which is for the rare instrument with quite another gain. */
#define OTHER_GAIN 0.1

typedef struct {
    const fsel_gaps_t *given;
    size_t count;
    double unit,
        least_noise; /* all else here is in that unit, which gives the gaps a variance of at most 1 */
    double *gaps, *outputs, *shifts;
    fsel_cholesky_t factor;
    double *sides;               /* count x 2 */
    double *alphas, *diagonals;  /* a column per process, and per covariance */
    double evidences[PROCESSES]; /* logarithms */
} job_t;

typedef struct {
    double slope_mean, noise, amplitude, slope_variance;
    size_t views[2];
} prior_t;

static double next_choice(size_t *number, const double *list, size_t length)
{
    const double choice = list[*number % length];
    *number /= length;
    return choice;
}

static prior_t prior_of(size_t process)
{
    prior_t prior;
    prior.slope_mean = next_choice(&process, slope_means, MEANS);
    prior.noise = next_choice(&process, noises, FSEL_LENGTH(noises));
    prior.amplitude = next_choice(&process, amplitudes, FSEL_LENGTH(amplitudes));
    prior.slope_variance = next_choice(&process, slope_variances, FSEL_LENGTH(slope_variances));
    for (prior.views[0] = 0; process > prior.views[0];)
        process -= ++prior.views[0];
    prior.views[1] = process;
    return prior;
}

static double log_prior(const job_t *job, prior_t prior)
{
    if (prior.slope_variance != slope_variances[0])
        return log(OTHER_GAIN);
    const bool is_slight = prior.slope_mean == 1 && prior.amplitude == amplitudes[0];
    return job->given->is_unchanged && is_slight ? log(TRUST) : 0;
}

static fsel_status_t factor_covariance(const fsel_run_t *run, job_t *job, prior_t prior)
{
    const size_t count = job->count;
    for (size_t b = 0; b < count; b++) {
        double *column = job->factor.lower + b * (job->factor.ld + 1);
        fsel_scale(count - b, prior.slope_variance * job->outputs[b], job->outputs + b, column);
        fsel_axpy(count - b, SHIFT_VARIANCE * job->shifts[b], job->shifts + b, column);
        for (size_t k = 0; k < 2; k++)
            fsel_axpy(count - b, prior.amplitude / 2,
                      job->given->views->kernels[prior.views[k]] + b * (count + 1), column);
        *column += fmax(prior.noise, job->least_noise) * job->given->noises[b];
    }
    return fsel_cholesky_factor(run, &job->factor, count, 0, FSEL_LEAST_PIVOT);
}

/* Solves the MEANS processes from `first` on, which share a covariance. */
static fsel_status_t solve_processes(const fsel_run_t *run, job_t *job, size_t first)
{
    const size_t count = job->count;
    double *u = job->sides, *left = u + count, *diagonal = job->diagonals + first / MEANS * count;
    double sum = 0, log_determinant = 0;
    FSEL_TRY(factor_covariance(run, job, prior_of(first)));
    FSEL_TRY(fsel_cholesky_inverse_diagonal(run, &job->factor, diagonal));
    for (size_t i = 0; i < count; i++)
        u[i] = 1;
    fsel_cholesky_solve(&job->factor, 1, u, count);
    for (size_t i = 0; i < count; i++) {
        sum += u[i];
        log_determinant += 2 * log(job->factor.lower[i * (job->factor.ld + 1)]);
    }
    for (size_t i = 0; i < count; i++)
        diagonal[i] -= u[i] * u[i] / sum;
    for (size_t process = first; process < first + MEANS; process++) {
        double *alpha = job->alphas + process * count;
        for (size_t i = 0; i < count; i++)
            alpha[i] = left[i] = job->gaps[i] + (1 - prior_of(process).slope_mean) * job->outputs[i];
        fsel_cholesky_solve(&job->factor, 1, alpha, count);
        fsel_axpy(count, -fsel_dot(count, u, left) / sum, u, alpha);
        job->evidences[process] = log_prior(job, prior_of(process)) -
                                  (log_determinant + log(sum) + fsel_dot(count, left, alpha)) / 2;
    }
    return FSEL_OK;
}

static void to_shares(double *logs)
{
    double largest = -HUGE_VAL, total = 0;
    for (size_t p = 0; p < PROCESSES; p++)
        largest = fmax(largest, logs[p]);
    for (size_t p = 0; p < PROCESSES; p++)
        total += logs[p] = exp(logs[p] - largest);
    fsel_scale(PROCESSES, 1 / total, logs, logs);
}

/* The processes count by their evidence without that standard, so it has no say in its own error. */
static double left_out_error(const job_t *job, size_t i)
{
    double shares[PROCESSES], errors[PROCESSES];
    for (size_t p = 0; p < PROCESSES; p++) {
        const double alpha = job->alphas[p * job->count + i],
                     diagonal = job->diagonals[p / MEANS * job->count + i];
        errors[p] = alpha / diagonal;
        shares[p] = job->evidences[p] + (alpha * errors[p] - log(diagonal)) / 2;
    }
    to_shares(shares);
    return job->unit * fsel_dot(PROCESSES, shares, errors);
}

/* @return false if there is nothing to correct. */
static bool choose_unit(job_t *job)
{
    const fsel_gaps_t *given = job->given;
    const size_t count = job->count;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += given->gaps[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        job->gaps[i] = given->gaps[i] - mean;
    const double variance = fsel_dot(count, job->gaps, job->gaps) / (double)(count - 1);
    const double least = LEAST_SPREAD * fsel_dot(count, given->outputs, given->outputs) / (double)count;
    const double spread = fmax(variance, fmax(2 * given->least_noise, least));
    if (!(variance > 0))
        return false;
    job->unit = sqrt(spread);
    job->least_noise = given->least_noise / spread;
    fsel_scale(count, 1 / job->unit, job->gaps, job->gaps);
    fsel_scale(count, 1 / job->unit, given->outputs, job->outputs);
    fsel_scale(count, 1 / job->unit, given->shifts, job->shifts);
    return true;
}

fsel_status_t fsel_correct_gaps(const fsel_run_t *run, const fsel_gaps_t *gaps, fsel_correction_t *correction)
{
    const size_t count = gaps->count;
    job_t job = {gaps, count, .gaps = fsel_pool_doubles(run->pool, count, 5 + PROCESSES + PROCESSES / MEANS),
                 .factor = fsel_cholesky_make(count, run->pool)};
    if (run->pool->failed)
        return fsel_no_memory(run, "the correction");
    job.outputs = job.gaps + count;
    job.shifts = job.outputs + count;
    job.sides = job.shifts + count;
    job.alphas = job.sides + 2 * count;
    job.diagonals = job.alphas + PROCESSES * count;
    correction->slope = correction->shift = 0;
    memset(correction->duals, 0, count * FSEL_VIEWS * sizeof(double));
    memset(correction->left_out, 0, count * sizeof(double));
    if (!choose_unit(&job))
        return FSEL_OK;
    for (size_t p = 0; p < PROCESSES; p += MEANS)
        FSEL_TRY(solve_processes(run, &job, p));
    for (size_t i = 0; i < count; i++)
        correction->left_out[i] = left_out_error(&job, i);
    to_shares(job.evidences);
    for (size_t p = 0; p < PROCESSES; p++) {
        const double *alpha = job.alphas + p * count;
        const prior_t prior = prior_of(p);
        correction->slope += job.evidences[p] * (prior.slope_mean - 1 +
                                                 prior.slope_variance * fsel_dot(count, job.outputs, alpha));
        correction->shift += job.evidences[p] * SHIFT_VARIANCE * fsel_dot(count, job.shifts, alpha);
        for (size_t k = 0; k < 2; k++)
            fsel_axpy(count, job.evidences[p] * prior.amplitude / 2 * job.unit, alpha,
                      correction->duals + prior.views[k] * count);
    }
    return FSEL_OK;
}
