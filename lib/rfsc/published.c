/* RFSC-PLSR (Shang, Dong, Li and Li 2017). PLS predicts ln((a + 1/2) / (k - a + 1/2)), where a of a row's k =
 * 3, 5 and 7 nearest share its label. Its coefficients select the features, and its sign decides whether the
 * neighbours' majority is believed or reversed. */
#include "kernels/kernels.h"
#include "pls/tune.h"
#include "rfsc/store.h"
#include "rfsc/votes.h"

enum {
    PAPER_COMPONENTS = 3,
    FEWEST_KEPT = 3,
    KEPT = 0,
    SCREENED_OUT = 1
};

/* A set of slopes this much shorter than the longest is rounding. */
#define NO_SLOPES 1e-10

typedef struct {
    const fsel_centred_t *centred;
    double *consistency;  /* rows x scales: that of each row's own class */
    double *disagreement; /* per row: the share of its 3 nearest that have the other class */
} targets_t;

static void note_targets(void *context, size_t row, const fsel_votes_t *votes)
{
    const targets_t *targets = context;
    const size_t own = targets->centred->class_of[row];
    for (size_t scale = 0; scale < FSEL_SCALES; scale++)
        targets->consistency[row + scale * targets->centred->rows] = fsel_consistency(votes, scale, own);
    targets->disagreement[row] = votes->totals[0] > 0 ? votes->counts[0][1 - own] / votes->totals[0] : 0;
}

/* `fold` is for the regression of the targets on all the rows. */
static fsel_status_t find_targets(const fsel_run_t *run, const fsel_centred_t *centred, fsel_pool_t *pool,
                                  targets_t *targets, fsel_fold_t *fold)
{
    const size_t rows = centred->rows;
    const fsel_space_t features = fsel_feature_space(centred, centred->cols);
    double *values = fsel_pool_doubles(pool, rows, FSEL_SCALES + 1);
    if (!values)
        return fsel_no_memory(run, "the neighbours' votes");
    *targets = (targets_t){centred, values, values + rows * FSEL_SCALES};
    *fold = (fsel_fold_t){.table = {.x = features.points, .y = {values, rows, FSEL_SCALES, rows}}};
    return fsel_count_votes(run, centred, &features, NULL, rows, false, note_targets, targets);
}

/* The rows that are screened out become a fold, so that the solver leaves them out. */
static fsel_status_t screen_rows(const fsel_run_t *run, const fsel_task_t *task, const double *disagreement,
                                 fsel_pool_t *pool, fsel_folds_t *folds, fsel_draft_t *draft)
{
    size_t *fold_of = fsel_pool_take(pool, task->rows, sizeof *fold_of);
    double *flags = fsel_pool_doubles(pool, task->rows, 1);
    for (size_t i = 0; fold_of && flags && i < task->rows; i++) {
        fold_of[i] = disagreement[i] > 0 ? SCREENED_OUT : KEPT;
        flags[i] = disagreement[i] > 0;
    }
    if (pool->failed || !fsel_folds_from(task->rows, 2, fold_of, pool, folds))
        return fsel_no_memory(run, "the screen");
    fsel_draft_row_result(draft, task, FSEL_RESULT_SUSPICION, disagreement);
    fsel_draft_row_result(draft, task, FSEL_RESULT_SUSPECTS, flags);
    return FSEL_OK;
}

static void add_unit_slopes(size_t cols, const double *slopes, double *importance)
{
    double lengths[FSEL_SCALES];
    for (size_t scale = 0; scale < FSEL_SCALES; scale++)
        lengths[scale] = sqrt(fsel_dot(cols, slopes + scale * cols, slopes + scale * cols));
    const double longest = fsel_kernels()->largest(FSEL_SCALES, lengths);
    for (size_t scale = 0; scale < FSEL_SCALES; scale++)
        for (size_t j = 0; lengths[scale] > NO_SLOPES * longest && j < cols; j++)
            importance[j] += fabs(slopes[j + scale * cols]) / lengths[scale];
}

/* The fewest leading columns that hold the share; all that vary, if none has any importance. */
static size_t size_for_share(const double *importance, const size_t *order, size_t varying, double share)
{
    double total = 0, held = 0;
    size_t size = 0;
    for (size_t k = 0; k < varying; k++)
        total += importance[order[k]];
    while (size < varying && (total == 0 || held < share * total))
        held += importance[order[size++]];
    return size;
}

static fsel_status_t select_features(const fsel_run_t *run, const fsel_task_t *task,
                                     const fsel_pls_request_t *request, fsel_pool_t *scratch,
                                     fsel_draft_t *draft, fsel_columns_t *selected)
{
    double *importance = fsel_pool_zeros(&draft->pool, task->cols, sizeof *importance);
    size_t *order = fsel_pool_take(&draft->pool, task->cols, sizeof *order);
    double *slopes = fsel_pool_doubles(scratch, task->cols, FSEL_SCALES);
    if (!importance || !order || !slopes)
        return fsel_no_memory(run, "the ranking");
    fsel_centred_t centred;
    targets_t targets;
    fsel_fold_t fold;
    fsel_folds_t screen;
    fsel_pls_solution_t solution;
    const fsel_fold_t all = fsel_all_rows(task, (fsel_columns_t){0});
    FSEL_TRY(fsel_centre(FSEL_SPAN(run, 0, 0.05), &all, fsel_rfsc_centring(task), scratch, &centred));
    FSEL_TRY(find_targets(FSEL_SPAN(run, 0.05, 0.9), &centred, scratch, &targets, &fold));
    FSEL_TRY(screen_rows(run, task, targets.disagreement, scratch, &screen, draft));
    if (fsel_fold_size(&screen, KEPT) >= FEWEST_KEPT && fsel_fold_size(&screen, SCREENED_OUT)) {
        fold.folds = &screen;
        fold.index = SCREENED_OUT;
    }
    FSEL_TRY(fsel_pls_solve_fold(FSEL_SPAN(run, 0.9, 1), &fold, request, scratch, &solution));
    fsel_pls_slopes(&solution, solution.components, slopes);
    add_unit_slopes(task->cols, slopes, importance);
    size_t varying;
    FSEL_TRY(fsel_rank_columns(run, &centred, importance, order, &varying));
    const size_t size = size_for_share(importance, order, varying, fsel_option(task->options, FSEL_SHARE));
    *selected = (fsel_columns_t){fsel_min(size, task->max_features), order};
    draft->importance = importance;
    return FSEL_OK;
}

static fsel_status_t store_verdicts(const fsel_run_t *run, const fsel_task_t *task,
                                    const fsel_pls_request_t *request, fsel_columns_t selected,
                                    fsel_draft_t *draft)
{
    double *slopes = fsel_pool_doubles(&draft->pool, selected.count, FSEL_SCALES), *scale;
    if (!slopes)
        return fsel_no_memory(run, "the model");
    fsel_centred_t centred;
    targets_t targets;
    fsel_fold_t fold;
    fsel_pls_solution_t solution;
    FSEL_TRY(fsel_store_features(FSEL_SPAN(run, 0, 0.05), task, selected.columns, selected.count, draft,
                                 &centred, &scale));
    FSEL_TRY(find_targets(FSEL_SPAN(run, 0.05, 0.9), &centred, &draft->pool, &targets, &fold));
    FSEL_TRY(fsel_pls_solve_fold(FSEL_SPAN(run, 0.9, 1), &fold, request, &draft->pool, &solution));
    fsel_pls_slopes(&solution, solution.components, slopes);
    fsel_store_scores(draft, &solution, scale);
    const fsel_space_t features = fsel_feature_space(&centred, selected.count);
    fsel_store_start(draft, FSEL_BY_VERDICTS, 1, scale);
    FSEL_TRY(fsel_store_space(run, &centred, &features, NULL, 0, NULL, draft));
    fsel_writer_borrow(&draft->writer, slopes, selected.count * FSEL_SCALES, sizeof *slopes);
    fsel_writer_borrow(&draft->writer, solution.y_mean, FSEL_SCALES, sizeof *solution.y_mean);
    return FSEL_OK;
}

/* With no column that varies, every row is a neighbour. */
static fsel_status_t store_class_sizes(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    draft->offsets = fsel_pool_zeros(&draft->pool, task->classes, sizeof *draft->offsets);
    if (!draft->offsets)
        return fsel_no_memory(run, "the model");
    for (size_t i = 0; i < task->rows; i++)
        draft->offsets[task->strata.class_of[i]]++;
    return FSEL_OK;
}

fsel_status_t fsel_rfsc_published(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft)
{
    fsel_pls_settings_t settings;
    FSEL_TRY(fsel_options_unset(task->options,
                                (const fsel_option_t[]){FSEL_MAX_COMPONENTS, FSEL_EQUAL_PRIORS, 0},
                                "with FSEL_VARIANT_PUBLISHED", run->error));
    FSEL_TRY(fsel_pls_settings(task, PAPER_COMPONENTS, &settings, run->error));
    if (task->classes > 2)
        return fsel_fail(run->error, FSEL_ERROR_UNSUPPORTED,
                         "FSEL_VARIANT_PUBLISHED takes 2 classes, and the labels name %zu", task->classes);
    const fsel_pls_request_t request = {.components = settings.most, .loadings = true};
    fsel_pool_t scratch = {0};
    fsel_columns_t selected = {0};
    const fsel_status_t status =
        select_features(FSEL_SPAN(run, 0, 0.55), task, &request, &scratch, draft, &selected);
    fsel_pool_release(&scratch);
    FSEL_TRY(status);
    draft->link = FSEL_LINK_VOTES;
    return selected.count ? store_verdicts(FSEL_SPAN(run, 0.55, 1), task, &request, selected, draft)
                          : store_class_sizes(run, task, draft);
}
