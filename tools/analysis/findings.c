#include "analysis/findings.h"

#include "base/memory.h"
#include "base/status.h"

#include <math.h>

double *metric_values(fsel_metric_t metric, const fsel_data_t *data, const findings_t *findings, size_t count)
{
    double *values = allocate(count, sizeof *values);
    fsel_error_t error;
    check(fsel_metric(metric, data, findings->held_out, values, count, &error), &error,
          "cannot score the predictions");
    return values;
}

double majority_share(const dataset_t *dataset)
{
    double sizes[FSEL_LIMIT_CLASSES] = {0}, largest = 0, total = 0;
    for (size_t row = 0; row < dataset->data.x.rows; row++) {
        const double weight = row_weight(dataset, row);
        largest = fmax(largest, sizes[dataset->class_ranks.of[row]] += weight);
        total += weight;
    }
    return largest / total;
}

const figure_t *sound_errors(const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    return measure(dataset->classes.count ? FSEL_METRIC_ACCURACY : FSEL_METRIC_RMSE, &findings->sound,
                   findings->held_out, findings->draws, dataset->responses.count);
}
