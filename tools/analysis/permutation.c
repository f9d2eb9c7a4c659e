#include "analysis/permutation.h"

#include "base/memory.h"
#include "base/status.h"

#include <fsel/validate.h>

void test_by_permutation(findings_t *findings, fsel_estimator_t *estimator, size_t shuffles)
{
    fsel_error_t error;
    fsel_estimator_set_progress(estimator, show_progress, "Shuffling the responses");
    check(fsel_permutation_test(estimator, &findings->dataset->data, (double)shuffles, &findings->p_value,
                                &error),
          &error, "cannot make the permutation test");
    findings->shuffles = shuffles;
}

const char *describe_permutation_test(const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    if (!findings->shuffles)
        return NULL;
    bool keeps = false;
    for (size_t j = 0; j < dataset->features.count; j++)
        keeps |= dataset->is_kept[j];
    const char *outcome =
        findings->p_value * (double)(findings->shuffles + 1) < 1.5
            ? format("none of %zu shuffles validated as well as the real data", findings->shuffles)
            : "that is how often shuffled responses validate as well as the real ones";
    return format("Permutation test: p = %.2g; %s%s", findings->p_value, outcome,
                  keeps ? ". It tests the kept columns too, not what the others add" : "");
}
