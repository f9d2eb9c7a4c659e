#include "analysis/stability.h"

#include "base/memory.h"
#include "base/status.h"

#include <math.h>

static const double low_stability = 0.4;
enum {
    MOST_REFITS = 100
};

bool makes_selection(const findings_t *findings)
{
    const fsel_matrix_t *x = &findings->dataset->data.x;
    size_t varying = 0;
    for (size_t j = 0; j < x->cols; j++) {
        const double *column = x->values + j * x->rows;
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (size_t i = 0; i < x->rows && low >= high; i++) {
            low = fmin(low, column[i]);
            high = fmax(high, column[i]);
        }
        varying += low < high;
    }
    return fsel_model_select(findings->model, NULL, 0) < varying;
}

void measure_stability(findings_t *findings, fsel_estimator_t *estimator)
{
    const fsel_data_t *data = &findings->dataset->data;
    if (!makes_selection(findings) || !fsel_model_select(findings->model, NULL, 0))
        return;
    findings->refits = (size_t)fmin(10 + 10 * fmax((double)findings->draws, 1), MOST_REFITS);
    double *frequency = allocate(data->x.cols, sizeof *frequency);
    fsel_error_t error;
    fsel_estimator_set_progress(estimator, show_progress, "Repeating the selection");
    const fsel_status_t status = fsel_stability(estimator, data, (double)findings->refits, frequency,
                                                data->x.cols, &findings->stability, &error);
    erase_progress();
    if (status == FSEL_OK)
        findings->frequency = frequency;
    else
        note("cannot tell how stable the selection is: %s", explain(&error));
}

const char *describe_stability(const findings_t *findings)
{
    if (!findings->frequency || !isfinite(findings->stability))
        return NULL;
    bool any = false;
    for (size_t j = 0; j < findings->dataset->features.count; j++)
        any |= findings->frequency[j] > 0 && !findings->dataset->is_kept[j];
    if (!any) /* refits that agree on that have an index of 1 */
        return "No refit on half of the samples selects a feature, so the selection's stability is unknown.";
    return format(
        "The selection's stability is %.2f, where 1 is the same choice every time and 0 is chance.%s",
        findings->stability,
        findings->stability < low_stability ? "\nThat is low: trust only the features that most refits take."
                                            : "");
}
