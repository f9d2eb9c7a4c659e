#include "analysis/warning.h"

#include "analysis/model.h"
#include "base/memory.h"

#include <fsel/mtree.h>

/* Trees must tune to this share of the held-out error, or less: their tuning error is optimistic. */
static const double curved_share = 0.7;
enum {
    MOST_PROBED_CELLS = 500000,
    MOST_PROBED_ROWS = 10000
};

void probe_curvature(findings_t *findings, fsel_estimator_t *trees)
{
    const fsel_data_t *data = &findings->dataset->data;
    if (data->x.rows > MOST_PROBED_ROWS || data->x.rows * data->x.cols > MOST_PROBED_CELLS)
        return;
    fsel_estimator_set_progress(trees, show_progress, "Looking for curvature");
    if (fsel_estimator_fit(trees, data, NULL) != FSEL_OK)
        return;
    const result_t leaves = model_result(fsel_estimator_model(trees), FSEL_RESULT_LEAVES);
    const figure_t *errors = sound_errors(findings);
    for (size_t k = 0; k < leaves.count; k++) {
        const curve_t curve = tuning_curve(fsel_estimator_model(trees), k);
        for (size_t i = 0; i < curve.count && leaves.values[k] > 0; i++)
            if (curve.y[i] < curved_share * errors[k].value)
                findings->curved = true;
    }
}

/* By half as much again as its interval allows, which is about three standard errors. */
static bool ranks_beyond_chance(figure_t auc)
{
    return auc.value - 0.5 > 1.5 * (auc.value - auc.lower);
}

static const double *beats_guess(const findings_t *findings)
{
    return metric_values(FSEL_METRIC_BEATS_GUESS, &findings->sound, findings,
                         findings->dataset->responses.count);
}

bool only_guesses_classes(const findings_t *findings)
{
    return *beats_guess(findings) == 0 && !ranks_beyond_chance(findings->auc);
}

static const char *class_warning(const findings_t *findings)
{
    if (only_guesses_classes(findings))
        return "this model does hardly better than a guess";
    if (*beats_guess(findings) != 0)
        return findings->auc.lower <= 0.5 ? "with so few samples, this score may be chance" : NULL;
    return format(
        "the probabilities tell the classes apart (AUC %.2f), but the labels miss much of a class; set "
        "your own threshold on the probabilities, or try --equal-priors 1",
        findings->auc.value);
}

static const char *value_warning(const findings_t *findings)
{
    const list_t *responses = &findings->dataset->responses;
    if (findings->curved)
        return "the response looks curved, so --method mtree should predict it much better (fsel compare "
               "tells by how much)";
    const double *beats_mean = beats_guess(findings);
    const figure_t *r2 =
        measure(FSEL_METRIC_R2, &findings->sound, findings->held_out, findings->draws, responses->count);
    list_t weak = {0}, unsure = {0};
    for (size_t k = 0; k < responses->count; k++)
        if (beats_mean[k] == 0 || r2[k].lower <= 0)
            list_add(beats_mean[k] == 0 ? &weak : &unsure, responses->items[k]);
    if (weak.count)
        return format("for %s this model does hardly better than the mean", list_join(&weak, 8));
    return unsure.count ? format("the score for %s rests on so few samples that it may be chance",
                                 list_join(&unsure, 8))
                        : NULL;
}

const char *model_warning(const findings_t *findings)
{
    if (findings->confounder.name)
        return describe_confounder(findings->dataset, &findings->confounder);
    if (!findings->held_out)
        return NULL;
    return findings->dataset->classes.count ? class_warning(findings) : value_warning(findings);
}
