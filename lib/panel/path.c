#include "panel/path.h"

#include "gp/linear.h"
#include "gp/tuned.h"

enum {
    FREE_SIZE = 4
};
#define RESPONSE_MARGIN 0.2
#define CLASS_MARGIN 0.4

typedef struct {
    fsel_gp_data_t data;
    fsel_gp_solve_t solve;
    fsel_gp_t gp;
} linear_t;

fsel_status_t fsel_panel_path(const fsel_run_t *run, const fsel_panel_problem_t *problem,
                              const fsel_fold_t *fold, fsel_panel_path_t *path)
{
    path->problem = problem;
    path->fold = *fold;
    path->fold.folds = fold->index == FSEL_ALL_ROWS ? NULL : fold->folds;
    path->fold.table.y = problem->y;
    path->noisy = path->fold;
    if (problem->noisy) {
        fsel_fold_t noisy;
        FSEL_TRY(fsel_fold_open(FSEL_SPAN(run, 0, 0), problem->noisy, fold->folds, fold->index, run->pool,
                                &noisy));
        path->noisy.table.x = noisy.table.x;
    }
    FSEL_TRY(fsel_gp_data_open(FSEL_SPAN(run, 0, 0), &path->fold, 0, &path->data));
    path->fold.most_training = path->noisy.most_training = problem->most_training;
    FSEL_TRY(fsel_gp_data_multiply(FSEL_SPAN(run, 0, 0.1), &path->data));
    return fsel_panel_search(FSEL_SPAN(run, 0.1, 1), &path->data, &problem->constraints, problem->most,
                             &path->candidates);
}

/* Noise in the readings acts as a ridge. */
static fsel_status_t fit_linear(const fsel_run_t *run, fsel_fold_t fold, fsel_columns_t columns, double noise,
                                linear_t *linear)
{
    fold.columns = columns;
    FSEL_TRY(fsel_gp_data_open(run, &fold, 0, &linear->data));
    FSEL_TRY(fsel_gp_data_multiply(run, &linear->data));
    double ridge = 0;
    for (size_t j = 0; j < columns.count; j++)
        ridge += noise * linear->data.scale[j] * linear->data.scale[j] / (double)columns.count;
    linear->solve = (fsel_gp_solve_t){
        &linear->data, {0, fold.table.y.cols}, .least_noise = ridge * (double)linear->data.centred.fitted};
    return fsel_gp_linear(run, &linear->solve, run->pool, &linear->gp);
}

static bool comes_again(const fsel_columns_t *sets, size_t which)
{
    for (size_t k = which + 1; k < FSEL_PULLS; k++)
        if (sets[k].columns && !memcmp(sets[k].columns, sets[which].columns, sets[k].count * sizeof(size_t)))
            return true;
    return false;
}

/* Of the searches' sets, the one whose ridge is likeliest. A weaker pull leaves the search more freedom to
 * fit the noise, the more so the larger the set, so it has to win by a margin. */
static fsel_status_t pick_set(const fsel_run_t *run, const fsel_panel_path_t *path, size_t size,
                              linear_t *room, linear_t **best)
{
    const fsel_columns_t *sets = path->candidates.sets[size];
    const double margin = (path->problem->task->classes ? CLASS_MARGIN : RESPONSE_MARGIN) /
                          path->problem->independent * (double)size * fmax((double)size - FREE_SIZE, 0);
    double least = 0;
    *best = NULL;
    for (size_t which = 0; which < FSEL_PULLS; which++) {
        if (!sets[which].columns || comes_again(sets, which))
            continue;
        FSEL_TRY(fit_linear(run, path->fold, sets[which], path->problem->constraints.noise, &room[which]));
        const double cost = room[which].solve.ridge.cost - margin * (double)which;
        if (!*best || cost < least) {
            least = cost;
            *best = &room[which];
        }
    }
    return *best ? FSEL_OK
                 : fsel_fail(run->error, FSEL_ERROR_DATA, "no panel of %zu features was found", size);
}

static void add_noise_to_held_out(const fsel_panel_path_t *path, const fsel_gp_data_t *data)
{
    const fsel_centred_t *centred = &data->centred;
    for (size_t j = 0; j < centred->cols; j++) {
        const double *noisy = fsel_column(&path->noisy.table.x, fsel_centred_feature(centred, j));
        for (size_t i = centred->fitted; i < centred->rows; i++)
            fsel_centred_column(centred, j)[i] =
                centred->sqrt_weight[i] * (noisy[centred->source_row[i]] - centred->mean[j]) * data->scale[j];
    }
}

fsel_status_t fsel_panel_model_of_size(const fsel_run_t *run, const fsel_panel_path_t *path, size_t size,
                                       fsel_panel_model_t *model, double *held_out)
{
    const fsel_panel_problem_t *problem = path->problem;
    const fsel_run_t *instant = FSEL_SPAN(run, 0, 0);
    linear_t room[FSEL_PULLS], *linear;
    FSEL_TRY(pick_set(instant, path, fsel_min(size, path->candidates.sizes), room, &linear));
    *model = (fsel_panel_model_t){linear->data.centred.fold.columns, linear->gp};
    const bool curves = problem->curved && model->columns.count;
    if (problem->noisy && curves)
        FSEL_TRY(fit_linear(instant, path->noisy, model->columns, 0, linear));
    else if (problem->noisy)
        add_noise_to_held_out(path, &linear->data);
    if (curves)
        FSEL_TRY(
            fsel_gp_tuned(instant, &linear->solve, &linear->gp, problem->independent, run->pool, &model->gp));
    if (held_out)
        FSEL_TRY(fsel_gp_predict_held_out(instant, &linear->data, &model->gp, held_out));
    return fsel_run_step(run, 1);
}
