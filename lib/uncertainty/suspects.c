/* Labels that their held-out probabilities speak against. */
#include "uncertainty/probabilities.h"

#include <math.h>

/* A weak model ranks many right labels low, even if its probabilities are true, so it must see more before it
 * accuses one. @return Half the odds that it gives itself of being right, and at most 1. */
static double trust_in(const fsel_task_t *task, const fsel_calibrator_t *calibrator)
{
    double right = 0, wrong = 0;
    for (size_t i = 0; i < task->rows; i++) {
        double largest = 0;
        for (size_t c = 0; c < task->classes; c++)
            largest = fmax(largest, calibrator->probabilities[i + c * task->rows]);
        right += calibrator->weights[i] * largest;
        wrong += calibrator->weights[i] * (1 - largest);
    }
    return right < 2 * wrong ? right / (2 * wrong) : 1;
}

/* Among K classes a label must lose K to one, since right labels often come second among many. It must lose
 * two to one under equal priors too, which spares a rare class, and be less likely than its class's share
 * times the trust. */
static bool is_suspect(const fsel_task_t *task, const fsel_calibrator_t *calibrator, const double *rarity,
                       double trust, size_t i)
{
    const size_t own = task->strata.class_of[i];
    const double *row = calibrator->probabilities + i, twice = 2 * row[own * task->rows];
    bool loses = false, loses_among_equals = false;
    double inverse_prior = 0;
    for (size_t c = 0; c < task->classes; c++) {
        inverse_prior += rarity[own] / rarity[c];
        loses |= (double)task->classes * row[own * task->rows] < row[c * task->rows];
        loses_among_equals |= twice * rarity[own] < row[c * task->rows] * rarity[c];
    }
    return loses && loses_among_equals && row[own * task->rows] * inverse_prior < trust;
}

fsel_status_t fsel_report_suspects(const fsel_run_t *run, const fsel_task_t *task,
                                   const fsel_calibrator_t *calibrator, fsel_draft_t *draft)
{
    double *suspicion = fsel_pool_doubles(&draft->pool, 2 * task->rows + task->classes, 1);
    if (!suspicion)
        return fsel_no_memory(run, "the suspicions");
    double *flags = suspicion + task->rows, *rarity = flags + task->rows;
    const double trust = trust_in(task, calibrator);
    for (size_t c = 0; c < task->classes; c++)
        rarity[c] = exp(-calibrator->priors[c]);
    for (size_t i = 0; i < task->rows; i++) {
        suspicion[i] = calibrator->weights[i] > 0 ? -expm1(-calibrator->losses[i]) : 0;
        flags[i] = calibrator->weights[i] > 0 && is_suspect(task, calibrator, rarity, trust, i);
    }
    fsel_draft_row_result(draft, task, FSEL_RESULT_SUSPICION, suspicion);
    fsel_draft_row_result(draft, task, FSEL_RESULT_SUSPECTS, flags);
    return FSEL_OK;
}
