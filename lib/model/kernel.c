#include "model/kernel.h"

#include "base/sizes.h"
#include "model/predictors.h"
#include "model/sums.h"

typedef struct {
    size_t dimensions, points, terms;
    fsel_reals_t axes, places;
} space_t;

typedef struct {
    uint32_t shape;
    size_t first, outputs;
    fsel_reals_t rate, weights;
} term_t;

static bool next_space(const fsel_view_t *view, fsel_cursor_t *cursor, space_t *space)
{
    if (cursor->left == 0)
        return false;
    uint32_t counts[3];
    fsel_take_counts(cursor, counts, 3);
    *space = (space_t){counts[0], counts[1], counts[2], {0}, {0}};
    space->axes = fsel_take_reals(cursor, (uint64_t)view->used * space->dimensions);
    space->places = fsel_take_reals(cursor, (uint64_t)space->points * space->dimensions);
    cursor->overrun |= !space->dimensions || !space->points; /* so that the bytes bound both */
    return !cursor->overrun;
}

static bool next_term(const space_t *space, fsel_cursor_t *cursor, term_t *term)
{
    uint32_t counts[3];
    fsel_take_counts(cursor, counts, 3);
    *term = (term_t){counts[0], counts[1], counts[2], fsel_take_reals(cursor, 1), {0}};
    term->weights = fsel_take_reals(cursor, (uint64_t)space->points * term->outputs);
    return !cursor->overrun;
}

/* @return The most points of any space; 0 if the section is malformed. */
static size_t most_points(const fsel_view_t *view)
{
    fsel_cursor_t cursor = fsel_view_section(view, FSEL_SECTION_KERNEL);
    size_t most = 0;
    fsel_take_reals(&cursor, view->used);
    for (space_t space; next_space(view, &cursor, &space);) {
        term_t term;
        for (size_t t = 0; t < space.terms; t++)
            if (!next_term(&space, &cursor, &term) || term.shape > FSEL_RATIONAL_QUADRATIC || !term.outputs ||
                (uint64_t)term.first + term.outputs > view->outputs)
                return 0;
        most = fsel_max(most, space.points);
    }
    return cursor.overrun ? 0 : most;
}

bool fsel_kernel_check(const fsel_view_t *view)
{
    return most_points(view) > 0;
}

size_t fsel_kernel_scratch(const fsel_view_t *view)
{
    return view->used + 2 * most_points(view);
}

static void measure(const space_t *space, size_t used, const double *centred, double *restrict distances)
{
    for (size_t i = 0; i < space->points; i++)
        distances[i] = 0;
    for (size_t d = 0; d < space->dimensions; d++) {
        const double score = fsel_sum_of_products(used, centred, fsel_reals_from(space->axes, d * used));
        const fsel_reals_t places = fsel_reals_from(space->places, d * space->points);
        for (size_t i = 0; i < space->points; i++)
            distances[i] += (score - fsel_real(places, i)) * (score - fsel_real(places, i));
    }
}

void fsel_kernel_add(const fsel_view_t *view, const double *features, double *scratch, double *outputs)
{
    fsel_cursor_t cursor = fsel_view_section(view, FSEL_SECTION_KERNEL);
    const fsel_reals_t centre = fsel_take_reals(&cursor, view->used);
    for (size_t j = 0; !cursor.overrun && j < view->used; j++)
        scratch[j] = features[j] - fsel_real(centre, j);
    for (space_t space; next_space(view, &cursor, &space);) {
        double *distances = scratch + view->used, *values = distances + space.points;
        term_t term;
        measure(&space, view->used, scratch, distances);
        for (size_t t = 0; t < space.terms && next_term(&space, &cursor, &term); t++) {
            fsel_shape_values((fsel_shape_t)term.shape, fsel_real(term.rate, 0), space.points, distances,
                              values);
            for (size_t r = 0; r < term.outputs; r++)
                outputs[term.first + r] += fsel_sum_of_products(
                    space.points, values, fsel_reals_from(term.weights, r * space.points));
        }
    }
}
