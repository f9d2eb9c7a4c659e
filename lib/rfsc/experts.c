#include "rfsc/experts.h"

#include "rfsc/votes.h"

/* No sane prediction of a row's indicators has a squared error near this. */
#define LARGEST_SQUARES 18

enum {
    SMALLEST_HALVED = 4
};

/* A row's error is capped, as its evidence will be, so that one outlier does not choose the count. */
static void note_linear_expert(const fsel_centred_t *centred, const fsel_pls_solution_t *solution,
                               const fsel_space_t *scores, size_t most, double *kept_scores, double *press)
{
    const size_t classes = centred->responses;
    for (size_t i = centred->fitted; i < centred->rows; i++) {
        const bool class_is_known = centred->squares[centred->cols + centred->class_of[i]] > 0;
        double errors[FSEL_LIMIT_CLASSES];
        for (size_t c = 0; c < classes; c++)
            errors[c] = centred->y[i + c * centred->ld];
        for (size_t a = 0; a < most; a++) {
            const bool reached = a < solution->components;
            const double score = reached ? fsel_column(&scores->points, a)[i] : 0;
            double squares = 0;
            kept_scores[centred->source_row[i] + a * centred->rows] = score;
            for (size_t c = 0; c < classes; c++) {
                errors[c] -= reached ? score * solution->y_loadings[c + a * classes] : 0;
                squares += errors[c] * errors[c];
            }
            if (class_is_known)
                press[a] += squares < LARGEST_SQUARES ? squares : LARGEST_SQUARES;
        }
    }
}

static fsel_status_t hold_out_pls_experts(const fsel_run_t *run, const fsel_experts_t *experts, size_t fold,
                                          const fsel_centred_t *centred, const bool *trusted, size_t stage,
                                          fsel_pool_t *pool)
{
    const fsel_size_results_t *results = &experts->by_size[stage];
    const size_t most = experts->settings.most, classes = centred->responses;
    const fsel_pls_request_t request = {.components = most};
    fsel_pls_solution_t solution;
    fsel_space_t scores;
    FSEL_TRY(fsel_score_space(FSEL_SPAN(run, 0, 0.5), centred, experts->sizes[stage], &request, pool,
                              &solution, &scores));
    memcpy(results->y_loadings + fold * classes * most, solution.y_loadings,
           classes * solution.components * sizeof(double));
    note_linear_expert(centred, &solution, &scores, most, results->scores, results->press + fold * most);
    return fsel_hold_out_closeness(FSEL_SPAN(run, 0.5, 1), centred, &scores, trusted, results->in_scores);
}

static fsel_status_t try_fold(const fsel_run_t *run, void *context, fsel_fold_t *fold)
{
    const fsel_experts_t *experts = context;
    const fsel_task_t *task = experts->task;
    const size_t largest = experts->sizes[experts->count - 1];

    fsel_label_screen_t screen;
    fsel_centred_t centred;
    FSEL_TRY(fsel_screen_labels(FSEL_SPAN(run, 0.02, 0.3), task, fold, experts->settings.most, run->pool,
                                &screen));
    memcpy(experts->orders + fold->index * largest, screen.order, largest * sizeof *screen.order);
    fold->columns = (fsel_columns_t){largest, screen.order};
    FSEL_TRY(fsel_centre(FSEL_SPAN(run, 0.3, 0.32), fold, fsel_rfsc_centring(task), run->pool, &centred));
    double *in_features[FSEL_MOST_SIZES];
    for (size_t stage = 0; stage < experts->count; stage++)
        in_features[stage] = experts->by_size[stage].in_features;
    FSEL_TRY(fsel_hold_out_closeness_by_size(FSEL_SPAN(run, 0.32, 0.55), &centred, experts->count,
                                             experts->sizes, in_features));
    for (size_t stage = 0; stage < experts->count; stage++) {
        const fsel_run_t *span = FSEL_TURN(FSEL_SPAN(run, 0.55, 1), stage, experts->count);
        fsel_pool_t own = {0};
        const fsel_status_t status =
            hold_out_pls_experts(span, experts, fold->index, &centred, screen.trusted, stage, &own);
        fsel_pool_release(&own);
        FSEL_TRY(status);
    }
    return FSEL_OK;
}

static void list_sizes(size_t largest, fsel_experts_t *experts)
{
    experts->count = 1;
    for (size_t size = largest; size >= SMALLEST_HALVED; size = fsel_div_ceil(size, 2))
        experts->count++;
    for (size_t stage = experts->count, size = largest; stage-- > 0; size = fsel_div_ceil(size, 2))
        experts->sizes[stage] = size;
}

fsel_status_t fsel_experts_hold_out(const fsel_run_t *run, const fsel_task_t *task,
                                    const fsel_pls_settings_t *settings, size_t largest, fsel_pool_t *pool,
                                    fsel_experts_t *experts)
{
    const size_t rows = task->rows, classes = task->classes, folds = task->folds.count, most = settings->most;
    *experts = (fsel_experts_t){.task = task, .settings = *settings};
    list_sizes(largest, experts);
    experts->orders = fsel_pool_take(pool, fsel_mul_sat(folds, largest), sizeof *experts->orders);
    for (fsel_size_results_t *results = experts->by_size; results < experts->by_size + experts->count;
         results++) {
        results->scores = fsel_pool_doubles(pool, rows, most + 2 * classes);
        results->press = fsel_pool_zeros(pool, fsel_mul_sat(folds, most * (classes + 1)), sizeof(double));
        if (pool->failed)
            return fsel_no_memory(run, "the held-out evidence");
        results->in_scores = results->scores + rows * most;
        results->in_features = results->in_scores + rows * classes;
        results->y_loadings = results->press + folds * most;
    }
    return fsel_each_fold(run, task, &task->folds, false, (double)(rows + 1000), try_fold, experts);
}

double fsel_experts_press(const fsel_experts_t *experts, size_t stage, size_t components)
{
    double press = 0;
    for (size_t fold = 0; fold < experts->task->folds.count; fold++)
        press += experts->by_size[stage].press[components - 1 + fold * experts->settings.most];
    return press;
}

size_t fsel_experts_components(const fsel_experts_t *experts, size_t stage)
{
    const size_t most = experts->settings.most;
    const size_t fewest = fsel_min(experts->task->classes - 1, most); /* that can separate the classes */
    size_t best = experts->settings.components;
    double least = INFINITY;
    for (size_t a = fewest - 1; !experts->settings.components && a < most; a++) {
        const double press = fsel_experts_press(experts, stage, a + 1);
        if (press < least) {
            least = press;
            best = a + 1;
        }
    }
    return best;
}

fsel_status_t fsel_experts_calibrate(const fsel_run_t *run, const fsel_experts_t *experts, size_t stage,
                                     fsel_pool_t *pool, fsel_calibrator_t *calibrator)
{
    const fsel_task_t *task = experts->task;
    const fsel_size_results_t *results = &experts->by_size[stage];
    const size_t rows = task->rows, classes = task->classes, count = fsel_experts_components(experts, stage);
    double *linear = fsel_pool_zeros(pool, rows * (classes + 1), sizeof *linear);
    if (!linear)
        return fsel_no_memory(run, "the held-out evidence");
    double *levels = linear + rows * classes;
    for (size_t i = 0; i < rows; i++) {
        const double *loadings =
            results->y_loadings + task->folds.fold_of[i] * classes * experts->settings.most;
        for (size_t c = 0; c < classes; c++) {
            for (size_t a = 0; a < count; a++)
                linear[i + c * rows] += results->scores[i + a * rows] * loadings[c + a * classes];
            levels[i] += results->in_features[i + c * rows] / (double)classes;
        }
        FSEL_TRY(fsel_run_pace(run, i, classes * count));
    }
    fsel_clip_indicators(rows, classes, linear);
    const fsel_class_scores_t evidence = {
        3, {linear, results->in_scores, results->in_features}, levels, true};
    return fsel_calibrator_fit(run, task, &evidence, pool, calibrator);
}
