/* How uncertain a metric is: a jackknife over the groups, and the variance between draws of folds. */
#include "uncertainty/quantiles.h"
#include "validate/scoring.h"

#include <math.h>
#include <string.h>

enum {
    /* With more groups than blocks, the jackknife leaves out several at a time. */
    FEWEST_BLOCKS = 8,
    MOST_BLOCKS = 250,
    SCORED_ROWS = 200000, /* over all the blocks, as far as those limits allow */
    MOST_DRAWS = 1000
};

/* Of a row that is left out. With 0, a class of one group would vanish and shift the others' columns. */
#define NEGLIGIBLE_WEIGHT 0x1p-200

typedef struct {
    fsel_scoring_t scoring;
    size_t width, count; /* the columns of one draw's predictions, and the metric's values */
    fsel_classes_t classes;
    size_t *rows, counted; /* those that have a weight */
    fsel_strata_t strata;  /* of those rows, as are the blocks */
    fsel_folds_t blocks;
    double *weights, *values;
} jackknife_t;

static bool is_by_class(fsel_metric_t metric)
{
    return metric == FSEL_METRIC_RECALL || metric == FSEL_METRIC_PRECISION;
}

static bool is_share(fsel_metric_t metric)
{
    return metric == FSEL_METRIC_ACCURACY || metric == FSEL_METRIC_BALANCED_ACCURACY ||
           metric == FSEL_METRIC_AUC || is_by_class(metric);
}

static fsel_status_t find_shape(jackknife_t *knife)
{
    const fsel_scoring_t *scoring = &knife->scoring;
    const fsel_metric_t metric = scoring->metric;
    if (metric == FSEL_METRIC_SUSPICION || metric == FSEL_METRIC_CONFUSION ||
        metric == FSEL_METRIC_BEATS_GUESS || metric == FSEL_METRIC_SCREENED_ERROR)
        return fsel_fail(scoring->error, FSEL_ERROR_UNSUPPORTED, "this metric has no spread");
    FSEL_TRY(fsel_check_scoring(&knife->scoring));
    knife->width = knife->count = scoring->data->y.cols;
    if (!scoring->data->labels)
        return FSEL_OK;
    FSEL_TRY(fsel_classes_find(scoring->data, NULL, &knife->classes, scoring->error));
    knife->width = metric == FSEL_METRIC_AUC || metric == FSEL_METRIC_LOG_LOSS ? knife->classes.count : 1;
    knife->count = is_by_class(metric) ? knife->classes.count : 1;
    return FSEL_OK;
}

static bool deal_blocks(jackknife_t *knife)
{
    const fsel_scoring_t *scoring = &knife->scoring;
    const fsel_data_t *data = scoring->data;
    int32_t *names = fsel_pool_take(scoring->pool, scoring->rows, sizeof *names);
    knife->rows = fsel_pool_take(scoring->pool, scoring->rows, sizeof *knife->rows);
    knife->weights = fsel_pool_zeros(scoring->pool, scoring->rows, sizeof *knife->weights);
    knife->values = fsel_pool_doubles(scoring->pool, knife->count, MOST_BLOCKS);
    if (scoring->pool->failed)
        return false;
    for (size_t i = 0; i < scoring->rows; i++) {
        names[knife->counted] = data->groups ? data->groups[i] : 0;
        knife->rows[knife->counted] = i;
        knife->counted += fsel_row_weight(data, i) > 0;
    }
    fsel_strata_t *strata = &knife->strata;
    *strata = (fsel_strata_t){.rows = knife->counted, .groups = knife->counted};
    if (data->groups)
        strata->group_of = fsel_number_names(names, knife->counted, scoring->pool, &strata->groups);
    const size_t blocks =
        fsel_min(fsel_max(SCORED_ROWS / fsel_max(scoring->rows, 1), FEWEST_BLOCKS), MOST_BLOCKS);
    return (!data->groups || strata->group_of) &&
           fsel_folds_draw(strata, blocks, fsel_random_stream(0, 0), scoring->pool, &knife->blocks);
}

/* A block past the last leaves nothing out. */
static fsel_status_t score_without(const jackknife_t *knife, size_t draw, size_t block, double *out)
{
    fsel_pool_t pool = {0};
    fsel_scoring_t scoring = knife->scoring;
    fsel_data_t data = *scoring.data;
    fsel_error_t cause;
    for (size_t k = 0; k < knife->counted; k++)
        knife->weights[knife->rows[k]] = fsel_row_weight(&data, knife->rows[k]) *
                                         (knife->blocks.fold_of[k] == block ? NEGLIGIBLE_WEIGHT : 1);
    data.weights = knife->weights;
    scoring.data = &data;
    scoring.predicted += draw * scoring.rows * knife->width;
    scoring.out = out;
    scoring.capacity = knife->count;
    scoring.pool = &pool;
    scoring.error = &cause;
    const fsel_status_t status = fsel_score(&scoring);
    fsel_pool_release(&pool);
    if (status == FSEL_OK)
        return FSEL_OK;
    if (status != FSEL_ERROR_DATA || block == knife->blocks.count)
        return fsel_fail(knife->scoring.error, status, "%s", cause.message);
    for (size_t v = 0; v < knife->count; v++) /* the metric rests on this one block */
        out[v] = NAN;
    return FSEL_OK;
}

/* The root of the summed squares of the deviations of `count` values, which are `stride` apart. */
static double deviation_norm(const double *values, size_t count, size_t stride)
{
    double shift = 0, norm = 0;
    for (size_t k = 0; k < count; k++)
        shift += (values[k * stride] - *values) / (double)count;
    for (size_t k = 0; k < count; k++)
        norm = hypot(norm, values[k * stride] - *values - shift);
    return norm;
}

/* `errors` starts as zeros, and `by_draw` has room for each draw's values. */
static fsel_status_t find_standard_errors(const jackknife_t *knife, size_t draws, double *by_draw,
                                          double *errors)
{
    const size_t count = knife->count, blocks = knife->blocks.count;
    const double scale = sqrt((double)(blocks - 1) / (double)(blocks * draws));
    for (size_t draw = 0; draw < draws; draw++) {
        FSEL_TRY(score_without(knife, draw, blocks, by_draw + draw * count));
        for (size_t block = 0; block < blocks; block++)
            FSEL_TRY(score_without(knife, draw, block, knife->values + block * count));
        for (size_t v = 0; v < count; v++)
            errors[v] = hypot(errors[v], scale * deviation_norm(knife->values + v, blocks, count));
    }
    for (size_t v = 0; v < count && draws > 1; v++)
        errors[v] = hypot(errors[v], deviation_norm(by_draw + v, draws, count) / sqrt((double)(draws - 1)));
    return FSEL_OK;
}

/* The groups that have a row of the class; or, for precision, a row that the first draw calls so. */
static double groups_in_class(const jackknife_t *knife, size_t class, bool *seen)
{
    const fsel_scoring_t *scoring = &knife->scoring;
    const int32_t label = knife->classes.labels[class];
    double count = 0;
    memset(seen, 0, knife->strata.groups * sizeof *seen);
    for (size_t k = 0; k < knife->counted; k++) {
        const size_t row = knife->rows[k], group = fsel_group_of(&knife->strata, k);
        const bool is_in = scoring->metric == FSEL_METRIC_PRECISION ? scoring->predicted[row] == label
                                                                    : scoring->data->labels[row] == label;
        count += is_in && !seen[group];
        seen[group] |= is_in;
    }
    return count;
}

/* A share is never surer than one of this many independent trials. Where the classes count alike, that is
 * their number times the harmonic mean of their sizes. */
static double most_trials(const jackknife_t *knife, size_t value, bool *seen)
{
    const double groups = (double)knife->strata.groups, classes = (double)knife->classes.count;
    if (knife->scoring.metric == FSEL_METRIC_ACCURACY)
        return groups;
    if (is_by_class(knife->scoring.metric))
        return groups_in_class(knife, value, seen);
    double reciprocals = 0;
    for (size_t c = 0; c < knife->classes.count; c++)
        reciprocals += 1 / groups_in_class(knife, c, seen);
    return fmin(classes * classes / reciprocals, groups);
}

/* Wilson's score interval, for as many trials as would give this standard error. It stays within 0 and 1,
 * and has a width even where no row was wrong. */
static void bound_share(double share, double error, double most, double t, double *lower, double *upper)
{
    const double variance = share * (1 - share);
    const double trials = variance > 0 && error > 0 ? fmin(variance / (error * error), most) : most;
    const double pull = t * t / trials, centre = (share + pull / 2) / (1 + pull);
    const double half = sqrt(pull * variance + pull * pull / 4) / (1 + pull);
    *lower = isnan(share) ? share : fmin(fmax(centre - half, 0), share);
    *upper = isnan(share) ? share : fmax(fmin(centre + half, 1), share);
}

fsel_status_t fsel_score_spread(fsel_scoring_t scoring, size_t draws)
{
    jackknife_t knife = {.scoring = scoring};
    if (draws < 1 || draws > MOST_DRAWS)
        return fsel_fail(scoring.error, FSEL_ERROR_ARGUMENT, "draws must be from 1 to %d, not %zu",
                         MOST_DRAWS, draws);
    FSEL_TRY(find_shape(&knife));
    const size_t count = knife.count;
    FSEL_TRY(fsel_check_capacity("out", scoring.out, scoring.capacity, 4 * count, scoring.error));
    double *by_draw = fsel_pool_doubles(scoring.pool, count, draws);
    double *errors = fsel_pool_zeros(scoring.pool, count, sizeof *errors);
    bool *seen = fsel_pool_take(scoring.pool, knife.scoring.rows, sizeof *seen);
    if (!deal_blocks(&knife))
        return fsel_fail(scoring.error, FSEL_ERROR_MEMORY, "no memory to leave out the groups");
    if (knife.strata.groups < 2)
        return fsel_fail(scoring.error, FSEL_ERROR_DATA, "a spread needs at least 2 groups");
    FSEL_TRY(find_standard_errors(&knife, draws, by_draw, errors));
    const double t = fsel_student_quantile(0.05, (double)knife.blocks.count - 1);
    for (size_t v = 0; v < count; v++) {
        double *lower = scoring.out + 2 * count + v, *upper = lower + count;
        scoring.out[v] = by_draw[v];
        scoring.out[count + v] = errors[v];
        *lower = by_draw[v] - t * errors[v];
        *upper = by_draw[v] + t * errors[v];
        if (is_share(scoring.metric))
            bound_share(by_draw[v], errors[v], most_trials(&knife, v, seen), t, lower, upper);
    }
    return FSEL_OK;
}

fsel_status_t fsel_metric_spread(fsel_metric_t metric, const fsel_data_t *data, const double *predicted,
                                 size_t draws, double *out, size_t capacity, fsel_error_t *error)
{
    if (!data || !predicted)
        return fsel_fail(error, FSEL_ERROR_ARGUMENT, "%s is NULL", data ? "predicted" : "the data");
    fsel_call_t call = {0};
    const fsel_run_t run = fsel_run_start(&call, 1, error);
    const fsel_scoring_t scoring = {metric, data, predicted, 0, 0, out, capacity, run.pool, error};
    return fsel_run_finish(&run, fsel_score_spread(scoring, draws));
}
