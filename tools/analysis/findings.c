#include "analysis/findings.h"

#include "analysis/check.h"
#include "analysis/model.h"

#include "base/memory.h"
#include "base/ranks.h"

#include <fsel/mtree.h>
#include <fsel/validate.h>

#include <math.h>
#include <string.h>

/* Trees must tune to this share of the held-out error, or less: their tuning error is optimistic. */
static const double curved_share = 0.7;
/* Of T² or Q over its limit. Sound samples pass a limit now and then, but seldom by this much. */
static const double far_past_a_limit = 2;
enum {
    FEWEST_REFITS = 20,
    MOST_REFITS = 100,
    MOST_PROBED_CELLS = 500000,
    MOST_PROBED_ROWS = 10000
};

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

void mark_unusual_rows(findings_t *findings)
{
    const size_t rows = findings->dataset->data.x.rows;
    bool *unusual = allocate(rows, sizeof *unusual);
    for (size_t i = 0; i < rows && findings->distance; i++)
        unusual[i] = fmax(findings->distance[i], findings->residual[i]) > far_past_a_limit;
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

const figure_t *sound_errors(const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    return measure(dataset->classes.count ? FSEL_METRIC_ACCURACY : FSEL_METRIC_RMSE, &findings->sound,
                   findings->held_out, findings->draws, dataset->responses.count);
}

void probe_curvature(findings_t *findings, fsel_estimator_t *trees)
{
    const fsel_data_t *data = &findings->dataset->data;
    if (data->x.rows > MOST_PROBED_ROWS || data->x.rows * data->x.cols > MOST_PROBED_CELLS)
        return;
    fsel_estimator_set_progress(trees, show_progress, "Looking for curvature");
    if (fsel_estimator_fit(trees, data, NULL) != FSEL_OK)
        return;
    const result_t leaves = model_result(fsel_estimator_model(trees), FSEL_RESULT_LEAVES);
    const figure_t *errors = sound_errors(findings);
    for (size_t k = 0; k < leaves.count; k++) {
        const curve_t curve = tuning_curve(fsel_estimator_model(trees), k);
        for (size_t i = 0; i < curve.count && leaves.values[k] > 0; i++)
            if (curve.y[i] < curved_share * errors[k].value)
                findings->curved = true;
    }
}

bool makes_selection(const findings_t *findings)
{
    const fsel_matrix_t *x = &findings->dataset->data.x;
    size_t varying = 0;
    for (size_t j = 0; j < x->cols; j++) {
        const double *column = x->values + j * x->rows;
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (size_t i = 0; i < x->rows && low >= high; i++) {
            low = fmin(low, column[i]);
            high = fmax(high, column[i]);
        }
        varying += low < high;
    }
    return fsel_model_select(findings->model, NULL, 0) < varying;
}

void measure_stability(findings_t *findings, fsel_estimator_t *estimator)
{
    const fsel_data_t *data = &findings->dataset->data;
    if (!makes_selection(findings) || !fsel_model_select(findings->model, NULL, 0))
        return;
    findings->refits = (size_t)fmin(fmax(10 + 10 * (double)findings->draws, FEWEST_REFITS), MOST_REFITS);
    double *frequency = allocate(data->x.cols, sizeof *frequency);
    fsel_error_t error;
    fsel_estimator_set_progress(estimator, show_progress, "Repeating the selection");
    const fsel_status_t status = fsel_stability(estimator, data, (double)findings->refits, frequency,
                                                data->x.cols, &findings->stability, &error);
    erase_progress();
    if (status == FSEL_OK)
        findings->frequency = frequency;
    else
        note("cannot tell how stable the selection is: %s", explain(&error));
}

/* By half as much again as its interval allows, which is about three standard errors. */
static bool ranks_beyond_chance(figure_t auc)
{
    return auc.value - 0.5 > 1.5 * (auc.value - auc.lower);
}

static const double *beats_guess(const findings_t *findings)
{
    return metric_values(FSEL_METRIC_BEATS_GUESS, &findings->sound, findings,
                         findings->dataset->responses.count);
}

static bool only_guesses_classes(const findings_t *findings)
{
    return *beats_guess(findings) == 0 && !ranks_beyond_chance(findings->auc);
}

static const char *class_warning(const findings_t *findings)
{
    if (only_guesses_classes(findings))
        return "this model does hardly better than a guess";
    if (*beats_guess(findings) != 0)
        return findings->auc.lower <= 0.5 ? "with so few samples, this score may be chance" : NULL;
    return format(
        "the probabilities tell the classes apart (AUC %.2f), but the labels miss much of a class; set "
        "your own threshold on the probabilities, or try --equal-priors 1",
        findings->auc.value);
}

static const char *value_warning(const findings_t *findings)
{
    const list_t *responses = &findings->dataset->responses;
    if (findings->curved)
        return "the response looks curved, so --method mtree should predict it much better (fsel compare "
               "tells by how much)";
    const double *beats_mean = beats_guess(findings);
    const figure_t *r2 =
        measure(FSEL_METRIC_R2, &findings->sound, findings->held_out, findings->draws, responses->count);
    list_t weak = {0}, unsure = {0};
    for (size_t k = 0; k < responses->count; k++)
        if (beats_mean[k] == 0 || r2[k].lower <= 0)
            list_add(beats_mean[k] == 0 ? &weak : &unsure, responses->items[k]);
    if (weak.count)
        return format("for %s this model does hardly better than the mean", list_join(&weak, 8));
    return unsure.count ? format("the score for %s rests on so few samples that it may be chance",
                                 list_join(&unsure, 8))
                        : NULL;
}

const char *model_warning(const findings_t *findings)
{
    if (findings->confounder.name)
        return describe_confounder(findings->dataset, &findings->confounder);
    if (!findings->held_out)
        return NULL;
    return findings->dataset->classes.count ? class_warning(findings) : value_warning(findings);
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
        scores[i] = fmax(findings->distance[i], findings->residual[i]);
    return rows_above(scores, count, 1, rows);
}

size_t odd_rows(const findings_t *findings, size_t **rows)
{
    const size_t count = findings->dataset->data.x.rows;
    double *scores = allocate(count, sizeof *scores);
    for (size_t i = 0; i < count && findings->distance; i++)
        scores[i] = fmax(findings->distance[i], findings->residual[i]);
    for (size_t k = 0; k < findings->wild_count; k++)
        if (findings->wild[k].response < 0)
            scores[findings->wild[k].row] = HUGE_VAL;
    return rows_above(scores, count, far_past_a_limit, rows);
}
