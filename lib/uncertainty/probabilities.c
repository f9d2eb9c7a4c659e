#include "uncertainty/probabilities.h"

#include "kernels/kernels.h"
#include "task/effective.h"
#include "task/losses.h"
#include "uncertainty/softmax.h"

#include <math.h>

/* Indicators are 0 or 1, so a useful prediction is less than this far from their mean. */
#define FURTHEST_INDICATOR 3
/* Scores are in logs or shares, so a spread near this is rounding. */
#define LEAST_SPREAD 1e-9
/* With no testable row, this gain puts the border near where a predicted indicator is a half. */
#define UNTESTED_LINEAR_GAIN 3
/* On a dozen rows, the model that tuning prefers often parts the held-out classes by luck. So the fit to n
 * independent rows is shrunk by n / (n + this), which keeps noise from p > 0.95 in simulations. */
#define LUCKY_ROWS 3
/* Weights are capped again while any is this many times its cap. */
#define SETTLED 1.1
/* A logit that leaves a probability of exactly 0. */
#define RULED_OUT (-1e30)

/* Sets the weights, their total and the priors. An untestable class is never the right answer for a held-out
 * row, so `tested_priors` rule it out; else the calibrator would learn never to predict it. */
static void weigh_rows(const fsel_task_t *task, double effective_rows, fsel_calibrator_t *calibrator,
                       double *tested_priors)
{
    bool testable[FSEL_LIMIT_CLASSES];
    const double unit = effective_rows / fsel_total_weight(task);
    fsel_testable_classes(task, testable);
    for (size_t i = 0; i < task->rows; i++) {
        const size_t own = task->strata.class_of[i];
        const double weight = unit * fsel_weight(&task->table, i);
        calibrator->weights[i] = testable[own] ? weight : 0;
        calibrator->priors[own] += weight;
        calibrator->total += calibrator->weights[i];
    }
    for (size_t c = 0; c < task->classes; c++) {
        calibrator->priors[c] = log(calibrator->priors[c] + 0.5);
        tested_priors[c] = testable[c] ? calibrator->priors[c] : RULED_OUT;
    }
}

/* Centres each row across the classes, and scales all to a variance of 1, so that one ridge suits any expert.
 * @return The factor. */
static double standardise(const fsel_softmax_t *problem, double total, const double *values, double *out)
{
    const size_t rows = problem->rows, classes = problem->classes;
    double squares = 0;
    for (size_t i = 0; i < rows; i++) {
        double mean = 0;
        for (size_t c = 0; c < classes; c++)
            mean += values[i + c * rows];
        mean /= (double)classes;
        for (size_t at = i; at < rows * classes; at += rows) {
            out[at] = values[at] - mean;
            squares += problem->weights[i] * out[at] * out[at];
        }
    }
    const double spread = total > 0 ? sqrt(squares / (total * (double)classes)) : 1;
    const double factor = spread > LEAST_SPREAD ? 1 / spread : 0;
    fsel_scale(rows * classes, factor, out, out);
    return factor;
}

/* Far classes dominate the discriminants' variance, while the nearest one decides. So they get the margin of
 * 2 that two standardised indicators have.
 * @return The factor. */
static double standardise_margin(const fsel_softmax_t *problem, const fsel_discriminant_t *discriminant,
                                 double *out)
{
    const double factor = 2 / discriminant->margin;
    fsel_scale(problem->rows * problem->classes, factor, discriminant->held_out, out);
    return factor;
}

/* An expert is dropped by making its scores 0, which the ridge answers with a gain of 0. */
static fsel_status_t solve_without_negative_gains(const fsel_run_t *run, const fsel_softmax_t *problem,
                                                  double *standard, double *unknowns,
                                                  fsel_calibrator_t *calibrator)
{
    const size_t size = problem->rows * problem->classes;
    for (;;) {
        FSEL_TRY(fsel_softmax_solve(run, problem, unknowns, calibrator->probabilities, calibrator->losses));
        size_t worst = 0;
        for (size_t e = 1; e < problem->scores.experts; e++)
            worst = unknowns[e] < unknowns[worst] ? e : worst;
        if (!problem->scores.experts || !(unknowns[worst] < 0))
            return FSEL_OK;
        unknowns[worst] = 0;
        memset(standard + worst * size, 0, size * sizeof *standard);
    }
}

/* `scratch` has room for every expert's scores, and then the levels. */
static fsel_status_t fit_in(const fsel_run_t *run, const fsel_task_t *task, const fsel_class_scores_t *scores,
                            double *scratch, fsel_calibrator_t *calibrator)
{
    const size_t rows = task->rows, classes = task->classes, experts = scores->experts;
    double *levels = scratch + experts * rows * classes;
    double unknowns[FSEL_MOST_EXPERTS + 2 * FSEL_LIMIT_CLASSES] = {0};
    double tested_priors[FSEL_LIMIT_CLASSES], effective_rows;
    FSEL_TRY(fsel_effective_rows(run, task, &effective_rows));
    weigh_rows(task, effective_rows, calibrator, tested_priors);
    fsel_softmax_t problem = {rows,         classes, *scores, task->strata.class_of, calibrator->weights,
                              tested_priors};
    const double total = calibrator->total;
    double mean_level = 0;
    for (size_t e = 0; e < experts; e++) {
        double *standard = scratch + e * rows * classes;
        calibrator->gains[e] = scores->values[e] == calibrator->discriminant.held_out
                                   ? standardise_margin(&problem, &calibrator->discriminant, standard)
                                   : standardise(&problem, total, scores->values[e], standard);
        problem.scores.values[e] = standard;
        unknowns[e] = total > 0 ? 0 : e ? 1 : UNTESTED_LINEAR_GAIN;
    }
    if (scores->levels) {
        mean_level = total > 0 ? fsel_dot(rows, calibrator->weights, scores->levels) / total : 0;
        for (size_t i = 0; i < rows; i++)
            levels[i] = scores->levels[i] - mean_level;
        problem.scores.levels = levels;
    }
    if (total > 0) {
        FSEL_TRY(solve_without_negative_gains(run, &problem, scratch, unknowns, calibrator));
        if (experts)
            fsel_scale(fsel_softmax_unknowns(&problem), total / (total + LUCKY_ROWS), unknowns, unknowns);
    }
    problem.priors = calibrator->priors;
    fsel_softmax_apply(&problem, unknowns, calibrator->probabilities, calibrator->losses);
    calibrator->loss = fsel_dot(rows, calibrator->weights, calibrator->losses);
    fsel_multiply(experts, unknowns, calibrator->gains, calibrator->gains);
    for (size_t c = 0; c < classes; c++) {
        calibrator->tilts[c] = unknowns[experts + classes + c];
        calibrator->biases[c] = unknowns[experts + c] - calibrator->tilts[c] * mean_level;
    }
    return FSEL_OK;
}

/* Two classes' discriminants would only repeat their indicators. A class's mean must come from rows that were
 * predicted by models which knew that class. */
static bool discriminants_apply(const fsel_task_t *task)
{
    bool testable[FSEL_LIMIT_CLASSES], apply = task->classes > 2;
    fsel_testable_classes(task, testable);
    for (size_t c = 0; c < task->classes; c++)
        apply &= testable[c];
    return apply;
}

/* Within a class of n rows, no weight counts for more than sqrt(n) times the mean of those that count. A row
 * that outweighed all the others would leave nothing to judge the scores by. Weights that differ between the
 * classes are left whole. */
static void cap_weights(const fsel_task_t *task, double *weights)
{
    const size_t *class_of = task->strata.class_of;
    memcpy(weights, task->table.weights, task->rows * sizeof *weights);
    for (bool is_settled = false; !is_settled;) {
        double sums[FSEL_LIMIT_CLASSES] = {0}, counts[FSEL_LIMIT_CLASSES] = {0};
        for (size_t i = 0; i < task->rows; i++) {
            sums[class_of[i]] += weights[i];
            counts[class_of[i]]++;
        }
        is_settled = true;
        for (size_t i = 0; i < task->rows; i++) {
            const double cap = sums[class_of[i]] / sqrt(counts[class_of[i]]);
            is_settled &= !(weights[i] > SETTLED * cap);
            weights[i] = fmin(weights[i], cap);
        }
    }
}

fsel_status_t fsel_calibrator_fit(const fsel_run_t *run, const fsel_task_t *task,
                                  const fsel_class_scores_t *scores, fsel_pool_t *pool,
                                  fsel_calibrator_t *calibrator)
{
    const size_t rows = task->rows, classes = task->classes;
    double *per_class = fsel_pool_zeros(pool, 3 * classes, sizeof *per_class);
    double *per_row = fsel_pool_doubles(pool, rows, classes + 3);
    double *scratch = fsel_pool_doubles(pool, rows, (scores->experts + scores->is_linear) * classes + 1);
    if (pool->failed)
        return fsel_no_memory(run, "the probabilities");
    *calibrator = (fsel_calibrator_t){.priors = per_class,
                                      .biases = per_class + classes,
                                      .tilts = per_class + 2 * classes,
                                      .weights = per_row,
                                      .losses = per_row + rows,
                                      .probabilities = per_row + 2 * rows};
    fsel_task_t capped = *task;
    if (task->table.weights) {
        double *weights = calibrator->probabilities + rows * classes;
        cap_weights(task, weights);
        capped.table.weights = weights;
    }
    fsel_class_scores_t all = *scores;
    if (all.is_linear && discriminants_apply(task)) {
        FSEL_TRY(fsel_discriminant_fit(run, &capped, all.values[0], pool, &calibrator->discriminant));
        all.values[all.experts++] = calibrator->discriminant.held_out;
    }
    FSEL_TRY(fit_in(run, &capped, &all, scratch, calibrator));
    calibrator->discriminant_gain = calibrator->gains[scores->experts];
    fsel_pool_drop(pool, scratch);
    return FSEL_OK;
}

/* The discriminants are linear in the first expert's scores, so they join it. */
fsel_status_t fsel_calibrator_scale(const fsel_run_t *run, const fsel_calibrator_t *calibrator, size_t rows,
                                    size_t classes, double *values)
{
    const double gain = calibrator->discriminant_gain;
    double *mixed = fsel_pool_doubles(run->pool, gain > 0 ? rows : 0, classes);
    if (!mixed)
        return fsel_no_memory(run, "the model");
    if (gain > 0)
        fsel_ab(rows, classes, classes, values, rows, calibrator->discriminant.slopes, classes, mixed, rows,
                FSEL_SET);
    fsel_scale(rows * classes, calibrator->gains[0], values, values);
    if (gain > 0)
        fsel_axpy(rows * classes, gain, mixed, values);
    fsel_pool_drop(run->pool, mixed);
    return FSEL_OK;
}

fsel_status_t fsel_calibrator_report(const fsel_run_t *run, const fsel_task_t *task,
                                     const fsel_calibrator_t *calibrator, fsel_draft_t *draft)
{
    const bool equal_priors = fsel_option(task->options, FSEL_EQUAL_PRIORS) != 0;
    draft->link = FSEL_LINK_LOGITS;
    draft->held_out = task->folds.count ? calibrator->probabilities : NULL;
    draft->offsets = fsel_pool_doubles(&draft->pool, task->classes, 1);
    if (!draft->offsets)
        return fsel_no_memory(run, "the model");
    for (size_t c = 0; c < task->classes; c++)
        draft->offsets[c] = calibrator->biases[c] + (equal_priors ? 0 : calibrator->priors[c]);
    if (calibrator->discriminant_gain > 0)
        fsel_axpy(task->classes, calibrator->discriminant_gain, calibrator->discriminant.offsets,
                  draft->offsets);
    return task->folds.count && !task->predictions_only ? fsel_report_suspects(run, task, calibrator, draft)
                                                        : FSEL_OK;
}

fsel_status_t fsel_calibrator_report_linear(const fsel_run_t *run, const fsel_task_t *task,
                                            const fsel_calibrator_t *calibrator, fsel_draft_t *draft)
{
    if (draft->slopes)
        FSEL_TRY(fsel_calibrator_scale(run, calibrator, draft->used, task->classes, draft->slopes));
    return fsel_calibrator_report(run, task, calibrator, draft);
}

void fsel_clip_indicators(size_t rows, size_t classes, double *indicators)
{
    for (size_t i = 0; i < rows; i++) {
        double largest = 0;
        for (size_t at = i; at < rows * classes; at += rows)
            largest = isnan(indicators[at]) ? (double)INFINITY : fmax(largest, fabs(indicators[at]));
        for (size_t at = i; largest > FURTHEST_INDICATOR && at < rows * classes; at += rows)
            indicators[at] = isinf(largest) ? 0 : indicators[at] * (FURTHEST_INDICATOR / largest);
    }
}

fsel_status_t fsel_calibrator_fit_indicators(const fsel_run_t *run, const fsel_task_t *task,
                                             const double *predicted, bool is_linear, fsel_pool_t *pool,
                                             fsel_calibrator_t *calibrator)
{
    const size_t rows = task->rows, classes = task->classes;
    double *centred = fsel_pool_doubles(pool, predicted ? rows : 0, classes);
    if (!centred)
        return fsel_no_memory(run, "the probabilities");
    if (!predicted)
        return fsel_calibrator_fit(run, task, &(fsel_class_scores_t){0}, pool, calibrator);
    for (size_t c = 0; c < classes; c++) {
        const double share = fsel_response_moments(task, c).mean;
        for (size_t at = c * rows; at < (c + 1) * rows; at++)
            centred[at] = predicted[at] - share;
    }
    fsel_clip_indicators(rows, classes, centred);
    return fsel_calibrator_fit(run, task, &(fsel_class_scores_t){1, {centred}, NULL, is_linear}, pool,
                               calibrator);
}
