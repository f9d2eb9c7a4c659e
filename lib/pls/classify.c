/* PLS-DA (Barker and Rayens 2003): the predicted indicators of the classes, made probabilities. */
#include "pls/report.h"

#include "kernels/kernels.h"
#include "uncertainty/probabilities.h"

/* Without held-out rows, the only evidence is the fit to the training rows themselves. */
static fsel_status_t predict_training_rows(const fsel_run_t *run, const fsel_task_t *task,
                                           fsel_draft_t *draft)
{
    const size_t rows = task->rows, classes = task->classes;
    double *indicators = fsel_pool_doubles(&draft->pool, rows, classes + 1);
    if (!indicators)
        return fsel_no_memory(run, "the probabilities");
    double *centred = indicators + rows * classes;
    for (size_t at = 0; at < rows * classes; at++)
        indicators[at] = draft->offsets[at / rows];
    for (size_t j = 0; j < draft->used; j++) {
        const double *column = fsel_column(&task->table.x, draft->features[j]);
        for (size_t i = 0; i < rows; i++)
            centred[i] = column[i] - draft->centre[j];
        for (size_t c = 0; c < classes; c++)
            fsel_axpy(rows, draft->slopes[j + c * draft->used], centred, indicators + c * rows);
        FSEL_TRY(fsel_run_pace(run, j, rows * classes));
    }
    draft->held_out = indicators;
    return FSEL_OK;
}

fsel_status_t fsel_pls_classify(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    if (!draft->held_out)
        FSEL_TRY(predict_training_rows(FSEL_SPAN(run, 0, 0.9), task, draft));
    fsel_calibrator_t calibrator;
    FSEL_TRY(fsel_calibrator_fit_indicators(
        FSEL_SPAN(run, 0.9, 1), task, draft->used ? draft->held_out : NULL, true, &draft->pool, &calibrator));
    return fsel_calibrator_report_linear(run, task, &calibrator, draft);
}
