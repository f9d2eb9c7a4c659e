#include "job.h"

#include <fsel/rfsc.h>

static fsel_estimator_t *create(void)
{
    return fsel_rfsc_estimator(fsel_rfsc_new());
}

const job_t rfsc_jobs[] = {
    {.name = "rfsc_fit", .create = create, .workload = {CLASSES, .rows = 2000, .cols = 500}, .target = 8},
    {0},
};
