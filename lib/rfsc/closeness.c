#include "rfsc/closeness.h"

#include "base/random.h"
#include "kernels/kernels.h"
#include "rfsc/search.h"

enum {
    CHECKED_ROWS = 128
};
#define RIDGE 0.01 /* towards a slope of 1, for checked rows that are all alike */

typedef struct {
    const fsel_centred_t *centred;
    double sharpness[FSEL_MOST_SIZES];
    double *const *out;
} closeness_t;

/* A class with no training row is taken to be as far as the furthest row in sight. */
static void note_closeness(void *context, size_t stage, size_t row, const fsel_nearest_t *nearest)
{
    const closeness_t *closeness = context;
    const fsel_centred_t *centred = closeness->centred;
    double *out = closeness->out[stage] + centred->source_row[row], furthest = -1;
    for (size_t c = 0; c < centred->responses; c++) {
        const size_t found = fsel_nearest_found(&nearest[c]);
        if (found && nearest[c].distances[found - 1] > furthest)
            furthest = nearest[c].distances[found - 1];
    }
    if (furthest < 0)
        furthest = INFINITY;
    for (size_t c = 0; c < centred->responses; c++) {
        const size_t found = fsel_nearest_found(&nearest[c]);
        out[c * centred->rows] = fsel_closeness(found ? nearest[c].distances : &furthest, fsel_max(found, 1),
                                                closeness->sharpness[stage]);
    }
}

static fsel_neighbour_search_t held_out_search(const fsel_space_t *space, closeness_t *closeness)
{
    const fsel_centred_t *centred = closeness->centred;
    return (fsel_neighbour_search_t){.points = space->points,
                                     .references = centred->fitted,
                                     .classes = centred->responses,
                                     .class_of = centred->class_of,
                                     .group_of = centred->group_of,
                                     .first_query = centred->fitted,
                                     .query_count = centred->rows - centred->fitted,
                                     .visit = note_closeness,
                                     .context = closeness};
}

static void copy_checked(const fsel_centred_t *centred, const size_t *checked, const double *out,
                         double *copy)
{
    for (size_t c = 0; c < centred->responses; c++)
        for (size_t k = 0; k < CHECKED_ROWS; k++)
            copy[k + c * CHECKED_ROWS] = out[centred->source_row[checked[k]] + c * centred->rows];
}

static double row_mean(const double *row, size_t classes, size_t ld)
{
    double sum = 0;
    for (size_t c = 0; c < classes; c++)
        sum += row[c * ld];
    return sum / (double)classes;
}

/* Takes each class's mean off the checked rows, and then each row's. */
static void centre_twice(size_t classes, double *values, double *means)
{
    for (size_t c = 0; c < classes; c++)
        means[c] = fsel_kernels()->extent(CHECKED_ROWS, values + c * CHECKED_ROWS).mean;
    for (size_t k = 0; k < CHECKED_ROWS; k++) {
        const double level = row_mean(values + k, classes, CHECKED_ROWS) - row_mean(means, classes, 1);
        for (size_t c = 0; c < classes; c++)
            values[k + c * CHECKED_ROWS] -= means[c] + level;
    }
}

/* Gives each class the exact search's mean, and shrinks the differences within a row by their regression. */
static void correct_held_out(const fsel_centred_t *centred, double *exact, double *rough, double *out)
{
    const size_t classes = centred->responses, cells = classes * CHECKED_ROWS, ld = centred->rows;
    double exact_means[FSEL_LIMIT_CLASSES], rough_means[FSEL_LIMIT_CLASSES];
    centre_twice(classes, exact, exact_means);
    centre_twice(classes, rough, rough_means);
    const double squares = fsel_dot(cells, rough, rough), mean = row_mean(rough_means, classes, 1);
    const double slope = (fsel_dot(cells, rough, exact) + RIDGE) / (squares + RIDGE);
    for (size_t i = centred->fitted; i < centred->rows; i++) {
        double *row = out + centred->source_row[i];
        const double level = row_mean(row, classes, ld) - mean;
        for (size_t c = 0; c < classes; c++)
            row[c * ld] = exact_means[c] + level + slope * (row[c * ld] - rough_means[c] - level);
    }
}

/* A model's own search is exact. An approximate one puts the classes further off, the far ones most, and
 * would teach the calibrator too low a gain. So some rows are searched both ways, to learn the difference. */
static fsel_status_t search_and_correct(const fsel_run_t *run, fsel_neighbour_search_t search)
{
    const closeness_t *closeness = search.context;
    const fsel_centred_t *centred = closeness->centred;
    double *exact = fsel_pool_doubles(run->pool, CHECKED_ROWS, search.classes),
           *rough = fsel_pool_doubles(run->pool, CHECKED_ROWS, search.classes);
    if (!exact || !rough)
        return fsel_no_memory(run, "the held-out evidence");
    size_t checked[CHECKED_ROWS];
    fsel_random_t random = {search.query_count};
    for (size_t k = 0, step = search.query_count / CHECKED_ROWS; k < CHECKED_ROWS; k++)
        checked[k] = centred->fitted + k * step + fsel_random_below(&random, step);
    fsel_neighbour_search_t check = search;
    check.queries = checked;
    check.query_count = CHECKED_ROWS;
    FSEL_TRY(fsel_find_neighbours(FSEL_SPAN(run, 0, 0.1), &check));
    copy_checked(centred, checked, closeness->out[0], exact);
    search.approximate = true;
    FSEL_TRY(fsel_find_neighbours(FSEL_SPAN(run, 0.1, 1), &search));
    copy_checked(centred, checked, closeness->out[0], rough);
    correct_held_out(centred, exact, rough, closeness->out[0]);
    return FSEL_OK;
}

static bool is_tall(const fsel_centred_t *centred)
{
    return fsel_are_many_references(centred->fitted) &&
           centred->rows - centred->fitted > 8 * (size_t)CHECKED_ROWS;
}

fsel_status_t fsel_hold_out_closeness(const fsel_run_t *run, const fsel_centred_t *centred,
                                      const fsel_space_t *space, const bool *admitted, double *out)
{
    closeness_t closeness = {centred, {fsel_sharpness(space)}, &out};
    fsel_neighbour_search_t search = held_out_search(space, &closeness);
    search.admitted = admitted;
    return is_tall(centred) ? search_and_correct(run, search) : fsel_find_neighbours(run, &search);
}

/* The sizes share one pass over all pairs. On a tall table, each does better with clusters in its own
 * features.
 */
fsel_status_t fsel_hold_out_closeness_by_size(const fsel_run_t *run, const fsel_centred_t *centred,
                                              size_t count, const size_t *sizes, double *const *out)
{
    closeness_t closeness = {.centred = centred, .out = out};
    fsel_space_t space = {0};
    for (size_t stage = 0; stage < count; stage++) {
        space = fsel_feature_space(centred, sizes[stage]);
        closeness.sharpness[stage] = fsel_sharpness(&space);
        if (is_tall(centred))
            FSEL_TRY(
                fsel_hold_out_closeness(FSEL_TURN(run, stage, count), centred, &space, NULL, out[stage]));
    }
    fsel_neighbour_search_t search = held_out_search(&space, &closeness);
    search.widths = sizes;
    search.stages = count;
    return is_tall(centred) ? FSEL_OK : fsel_find_neighbours(run, &search);
}
