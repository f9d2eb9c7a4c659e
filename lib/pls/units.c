#include "pls/units.h"

#include "kernels/kernels.h"
#include "task/losses.h"

fsel_status_t fsel_pls_scale_responses(const fsel_run_t *run, const fsel_task_t *task, fsel_task_t *scaled)
{
    *scaled = *task;
    if (task->classes || task->outputs == 1 || fsel_option(task->options, FSEL_SCALE) != FSEL_AUTO)
        return FSEL_OK;
    double *units;
    FSEL_TRY(fsel_scale_responses(run, task, &scaled->table.y, &units));
    scaled->response_units = units;
    return FSEL_OK;
}

void fsel_pls_restore_units(const fsel_task_t *scaled, fsel_draft_t *draft)
{
    double *held_out = (double *)draft->held_out;
    for (size_t r = 0; scaled->response_units && r < scaled->outputs; r++) {
        const double unit = scaled->response_units[r];
        draft->offsets[r] *= unit;
        fsel_scale(draft->used, unit, draft->slopes + r * draft->used, draft->slopes + r * draft->used);
        if (held_out)
            fsel_scale(scaled->rows, unit, held_out + r * scaled->rows, held_out + r * scaled->rows);
    }
}
