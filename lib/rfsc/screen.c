#include "rfsc/votes.h"

enum {
    RECHECK_SCALE = 1 /* 5 neighbours */
};

typedef struct {
    const fsel_centred_t *centred;
    double *consistency; /* training rows x classes */
    bool *trusted;
} agreement_t;

static bool leads(const double *values, size_t stride, size_t classes, size_t own)
{
    for (size_t c = 0; c < classes; c++)
        if (values[c * stride] > values[own * stride] + FSEL_TIE)
            return false;
    return true;
}

static void tally_in_scores(void *context, size_t row, const fsel_votes_t *votes)
{
    const agreement_t *agreement = context;
    const size_t rows = agreement->centred->fitted, classes = agreement->centred->responses;
    for (size_t c = 0; c < classes; c++) {
        double sum = 0;
        for (size_t scale = 0; scale < FSEL_SCALES; scale++)
            sum += fsel_consistency(votes, scale, c);
        agreement->consistency[row + c * rows] = sum / FSEL_SCALES;
    }
    agreement->trusted[row] =
        leads(agreement->consistency + row, rows, classes, agreement->centred->class_of[row]);
}

static void tally_in_features(void *context, size_t row, const fsel_votes_t *votes)
{
    const agreement_t *agreement = context;
    agreement->trusted[row] = leads(votes->counts[RECHECK_SCALE], 1, agreement->centred->responses,
                                    agreement->centred->class_of[row]);
}

/* Where most of a class is doubted, the fault is the screen's. */
static void trust_doubted_classes(const fsel_centred_t *centred, bool *trusted)
{
    ptrdiff_t lead[FSEL_LIMIT_CLASSES] = {0};
    for (size_t i = 0; i < centred->fitted; i++)
        lead[centred->class_of[i]] += trusted[i] ? 1 : -1;
    for (size_t i = 0; i < centred->fitted; i++)
        trusted[i] = trusted[i] || lead[centred->class_of[i]] < 0;
}

/* The search among all features is the costly one, so only the rows in doubt get it. */
static fsel_status_t recheck_doubted(const fsel_run_t *run, agreement_t *agreement, size_t *doubted)
{
    const fsel_centred_t *centred = agreement->centred;
    const fsel_space_t features = fsel_feature_space(centred, centred->cols);
    size_t count = 0;
    for (size_t i = 0; i < centred->fitted; i++)
        if (!agreement->trusted[i])
            doubted[count++] = i;
    return count ? fsel_count_votes(run, centred, &features, doubted, count,
                                    fsel_are_many_references(centred->fitted), tally_in_features, agreement)
                 : FSEL_OK;
}

static fsel_status_t screen_centred(const fsel_run_t *run, const fsel_centred_t *centred, size_t components,
                                    fsel_pool_t *scratch, fsel_label_screen_t *screen)
{
    const size_t rows = centred->fitted, cols = centred->cols, classes = centred->responses;
    const fsel_pls_request_t request = {.components = fsel_min(classes + 1, components)};
    agreement_t agreement = {centred, fsel_pool_doubles(scratch, rows, classes), screen->trusted};
    size_t *doubted = fsel_pool_take(scratch, rows, sizeof *doubted);
    if (!agreement.consistency || !doubted)
        return fsel_no_memory(run, "the neighbours' votes");
    fsel_pls_solution_t solution;
    fsel_space_t scores;
    FSEL_TRY(fsel_score_space(FSEL_SPAN(run, 0, 0.2), centred, cols, &request, scratch, &solution, &scores));
    FSEL_TRY(fsel_count_votes(FSEL_SPAN(run, 0.2, 0.5), centred, &scores, NULL, rows,
                              fsel_are_many_references(rows), tally_in_scores, &agreement));
    FSEL_TRY(recheck_doubted(FSEL_SPAN(run, 0.5, 0.8), &agreement, doubted));
    trust_doubted_classes(centred, screen->trusted);

    fsel_fold_t fold = {.table = fsel_leading_table(centred, cols)};
    fold.table.y = (fsel_matrix_t){agreement.consistency, rows, classes, rows};
    FSEL_TRY(fsel_pls_solve_fold(FSEL_SPAN(run, 0.8, 1), &fold, &request, scratch, &solution));
    fsel_pls_vip(&solution, solution.components, screen->importance);
    return fsel_rank_columns(run, centred, screen->importance, screen->order, &screen->varying);
}

fsel_status_t fsel_screen_labels(const fsel_run_t *run, const fsel_task_t *task, const fsel_fold_t *fold,
                                 size_t components, fsel_pool_t *pool, fsel_label_screen_t *screen)
{
    screen->trusted = fsel_pool_take(pool, task->rows, sizeof *screen->trusted);
    screen->importance = fsel_pool_doubles(pool, task->cols, 1);
    screen->order = fsel_pool_take(pool, task->cols, sizeof *screen->order);
    if (pool->failed)
        return fsel_no_memory(run, "the ranking");
    fsel_pool_t scratch = {0};
    fsel_centred_t centred;
    fsel_status_t status =
        fsel_centre(FSEL_SPAN(run, 0, 0.05), fold, fsel_rfsc_centring(task), &scratch, &centred);
    if (status == FSEL_OK)
        status = screen_centred(FSEL_SPAN(run, 0.05, 1), &centred, components, &scratch, screen);
    fsel_pool_release(&scratch);
    return status;
}
