#include "analysis/suspects.h"

#include "analysis/model.h"
#include "analysis/warning.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Of T² or Q over its limit. Sound samples pass a limit now and then, but seldom by this much. */
static const double far_past_a_limit = 2;

static void *without_rows(const void *values, size_t size, const bool *left_out, size_t rows, size_t cols)
{
    char *copy = values ? allocate(rows * cols, size) : NULL, *to = copy;
    for (size_t j = 0; copy && j < cols; j++)
        for (size_t i = 0; i < rows; i++)
            to = left_out[i] ? to : mempcpy(to, (const char *)values + (i + j * rows) * size, size);
    return copy;
}

static bool is_far_past_a_limit(const fsel_model_t *model, const fsel_matrix_t *x, size_t row)
{
    const size_t size = fsel_model_scratch_size(model),
                 responses = fsel_model_count(model, FSEL_COUNT_RESPONSES);
    double *sample = allocate(x->cols, sizeof *sample);
    fsel_reading_t *readings = allocate(responses, sizeof *readings);
    void *scratch = allocate(size, 1);
    for (size_t j = 0; j < x->cols; j++)
        sample[j] = x->values[row + j * x->rows];
    fsel_model_read(model, sample, x->cols, readings, responses, scratch, size, NULL);
    const bool far = fmax(readings->distance, readings->residual) > far_past_a_limit;
    release(scratch);
    release(readings);
    release(sample);
    return far;
}

void check_misses(findings_t *findings, fsel_estimator_t *estimator)
{
    const fsel_data_t *data = &findings->dataset->data;
    const size_t rows = data->x.rows, cells = rows * data->y.cols;
    if (!findings->held_out || !cells)
        return;
    const double *suspicion = findings->suspicion;
    bool *missed = allocate(rows, sizeof *missed);
    size_t kept = rows;
    for (size_t i = 0; i < cells; i++) {
        kept -= suspicion[i] > 1 && !missed[i % rows];
        missed[i % rows] |= suspicion[i] > 1;
    }
    if (kept == rows)
        return;
    double *x = without_rows(data->x.values, sizeof *x, missed, rows, data->x.cols);
    const fsel_data_t rest = {.x = {x, kept, data->x.cols, 0},
                              .y = {without_rows(data->y.values, sizeof(double), missed, rows, data->y.cols),
                                    kept, data->y.cols, 0},
                              .groups = without_rows(data->groups, sizeof(int32_t), missed, rows, 1),
                              .weights = without_rows(data->weights, sizeof(double), missed, rows, 1)};
    fsel_estimator_set_progress(estimator, show_progress, "Checking the misses");
    const bool fitted = fsel_estimator_fit(estimator, &rest, NULL) == FSEL_OK;
    release(x);
    for (size_t i = 0; i < rows; i++)
        missed[i] = missed[i] && fitted && is_far_past_a_limit(fsel_estimator_model(estimator), &data->x, i);
    findings->unusual = missed;
}

/* Of the limit that the row comes nearest to, or passes furthest. */
static double share_of_limit(const findings_t *findings, size_t row)
{
    return fmax(findings->distance[row], findings->residual[row]);
}

void mark_unusual_rows(findings_t *findings)
{
    const size_t rows = findings->dataset->data.x.rows;
    bool *unusual = allocate(rows, sizeof *unusual);
    for (size_t i = 0; i < rows && findings->distance; i++)
        unusual[i] = share_of_limit(findings, i) > far_past_a_limit;
    findings->unusual = unusual;
}

static bool is_extreme_value(const fsel_matrix_t *y, wild_row_t wild)
{
    const double *column = y->values + (size_t)wild.response * y->rows;
    size_t lower = 0;
    for (size_t i = 0; i < y->rows; i++)
        lower += column[i] < column[wild.row];
    return lower == 0 || lower + 1 == y->rows;
}

void list_wild_rows(findings_t *findings)
{
    const fsel_data_t *data = &findings->dataset->data;
    const result_t causes = model_result(findings->model, FSEL_RESULT_OUTLIER_CAUSES);
    const size_t count = causes.count / 3;
    wild_row_t *wild = allocate(count, sizeof *wild);
    double *weights = allocate(data->x.rows, sizeof *weights);
    for (size_t i = 0; i < data->x.rows; i++)
        weights[i] = row_weight(findings->dataset, i);
    for (size_t k = 0; k < count; k++) {
        const double *cause = causes.values + k;
        wild[k] = (wild_row_t){(size_t)cause[0], (ptrdiff_t)cause[count], (ptrdiff_t)cause[2 * count]};
        weights[wild[k].row] = 0;
        /* A small fault in a scan shows first as a miss. */
        if (wild[k].response >= 0 && findings->unusual && findings->unusual[wild[k].row] &&
            !is_extreme_value(&data->y, wild[k]))
            wild[k].response = -1;
    }
    findings->wild = wild;
    findings->wild_count = count;
    findings->set_aside = model_result(findings->model, FSEL_RESULT_ROWS).values[1] > 0;
    findings->sound = *data;
    findings->sound.weights = weights;
}

/* Those whose score is above the limit, the highest first. */
static size_t rows_above(const double *scores, size_t count, double limit, size_t **rows)
{
    size_t *above = allocate(count, sizeof *above), found = 0;
    double *theirs = allocate(count, sizeof *theirs);
    for (size_t i = 0; i < count; i++) {
        if (scores[i] > limit) {
            above[found] = i;
            theirs[found++] = scores[i];
        }
    }
    *rows = descending_order(theirs, found);
    for (size_t k = 0; k < found; k++)
        (*rows)[k] = above[(*rows)[k]];
    release(theirs);
    release(above);
    return found;
}

/* The model's own verdict, or for a model that has none, the rows that validation got wrong. */
static size_t suspect_labels(const findings_t *findings, size_t **rows)
{
    const fsel_data_t *data = &findings->dataset->data;
    const result_t suspects = model_result(findings->model, FSEL_RESULT_SUSPECTS);
    const result_t suspicion = model_result(findings->model, FSEL_RESULT_SUSPICION);
    double *scores = allocate(data->x.rows, sizeof *scores);
    for (size_t i = 0; i < data->x.rows; i++) {
        if (suspects.count == data->x.rows && suspicion.count == data->x.rows)
            scores[i] = suspects.values[i] * (1 + suspicion.values[i]);
        else
            scores[i] = findings->held_out[i] != data->labels[i];
    }
    return rows_above(scores, data->x.rows, 0, rows);
}

size_t suspect_rows(const findings_t *findings, size_t response, blame_t blame, size_t **rows)
{
    const fsel_data_t *data = &findings->dataset->data;
    /* Such a model gets wrong the rows that do not follow the batch, or any at all. */
    if (findings->confounder.name || (data->labels && only_guesses_classes(findings)))
        return 0;
    const size_t count =
        data->labels ? suspect_labels(findings, rows)
                     : rows_above(findings->suspicion + response * data->y.rows, data->y.rows, 1, rows);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const wild_row_t *wild = NULL;
        for (size_t k = 0; !wild && k < findings->wild_count; k++)
            wild = findings->wild[k].row == (*rows)[i] ? &findings->wild[k] : NULL;
        /* A spoilt scan says nothing of its reference value. A wild one has been named already. */
        const bool of_features =
            wild ? wild->response < 0 : findings->unusual && findings->unusual[(*rows)[i]];
        if (blame == BLAME_FEATURES ? of_features && !wild : !of_features)
            (*rows)[kept++] = (*rows)[i];
    }
    return kept;
}

size_t unusual_rows(const findings_t *findings, size_t **rows)
{
    const size_t count = findings->dataset->data.x.rows;
    double *scores = allocate(count, sizeof *scores);
    for (size_t i = 0; i < count; i++)
        scores[i] = share_of_limit(findings, i);
    return rows_above(scores, count, 1, rows);
}

size_t odd_rows(const findings_t *findings, size_t **rows)
{
    const size_t count = findings->dataset->data.x.rows;
    double *scores = allocate(count, sizeof *scores);
    for (size_t i = 0; i < count && findings->distance; i++)
        scores[i] = share_of_limit(findings, i);
    for (size_t k = 0; k < findings->wild_count; k++)
        if (findings->wild[k].response < 0)
            scores[findings->wild[k].row] = HUGE_VAL;
    return rows_above(scores, count, far_past_a_limit, rows);
}
