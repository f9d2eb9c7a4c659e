#include "rfsc/block.h"

#include "base/sizes.h"
#include "kernels/kernels.h"

enum {
    RUN = 16,    /* a block is padded to a multiple of this */
    DEPTH = 4096 /* columns between two chances to cancel */
};

fsel_query_block_t fsel_query_block_make(const fsel_search_plan_t *plan, fsel_pool_t *pool)
{
    const size_t most = fsel_min(FSEL_BLOCK_QUERIES, fsel_div_ceil(plan->search->query_count, RUN) * RUN);
    return (fsel_query_block_t){.plan = plan,
                                .queries = fsel_pool_doubles(pool, most, plan->widths[plan->stages - 1]),
                                .products = fsel_pool_doubles(pool, most, FSEL_TILE_REFERENCES),
                                .bounds =
                                    fsel_pool_doubles(pool, most, plan->stages * plan->search->classes)};
}

void fsel_nearest_clear(fsel_nearest_t *lists, size_t count)
{
    fsel_nearest_t empty = {.ties = 0};
    for (size_t k = 0; k < FSEL_NEAREST; k++)
        empty.distances[k] = INFINITY;
    for (size_t list = 0; list < count; list++)
        lists[list] = empty;
}

static double bound_of(const fsel_neighbour_search_t *search, const fsel_nearest_t *nearest, double half)
{
    const double last = nearest->distances[FSEL_NEAREST - 1];
    return isinf(last) ? last : (last + search->tolerance) / 2 - half; /* the half may have overflowed */
}

void fsel_query_block_load(fsel_query_block_t *block, const fsel_matrix_t *points, const size_t *rows,
                           size_t first_class, size_t end_class)
{
    const fsel_search_plan_t *plan = block->plan;
    const fsel_neighbour_search_t *search = plan->search;
    const size_t count = block->count, ld = block->ld = fsel_div_ceil(count, RUN) * RUN;
    for (size_t j = 0; j < plan->widths[plan->stages - 1]; j++) {
        const double *column = fsel_column(points, j);
        for (size_t q = 0; q < ld; q++)
            block->queries[q + j * ld] = q < count ? column[rows[q]] : 0;
    }
    for (size_t stage = 0; stage < plan->stages; stage++) {
        const double *halves = plan->halves + stage * search->points.rows;
        for (size_t list = stage * search->classes + first_class; list < stage * search->classes + end_class;
             list++)
            for (size_t q = 0; q < ld; q++)
                block->bounds[q + list * ld] =
                    q < count ? bound_of(search, &block->lists[q][list], halves[block->rows[q]])
                              : -(double)INFINITY;
    }
}

static void keep_if_near(fsel_nearest_t *nearest, double distance, double tolerance)
{
    const double *last = &nearest->distances[FSEL_NEAREST - 1];
    const double dropped = distance < *last ? *last : distance;
    fsel_nearest_offer(nearest->distances, distance);
    if (tolerance > 0)
        nearest->ties = dropped < *last + tolerance ? nearest->ties + 1
                        : distance > *last          ? nearest->ties
                                                    : 0;
}

static void offer_reference(const fsel_query_block_t *block, size_t stage, size_t reference,
                            const double *products, uint64_t under)
{
    const fsel_neighbour_search_t *search = block->plan->search;
    const fsel_references_t *references = &block->plan->references;
    const size_t c = references->class_of[reference], classes = search->classes;
    const double *halves = block->plan->halves + stage * search->points.rows;
    const double half = references->halves[reference + stage * references->points.rows];
    double *bounds = block->bounds + (stage * classes + c) * block->ld;
    for (; under; under &= under - 1) {
        const size_t q = fsel_trailing_zeros(under), row = block->rows[q];
        if (search->group_of[row] == references->group_of[reference])
            continue;
        fsel_nearest_t *nearest = block->lists[q] + stage * classes + c;
        const double distance = 2 * (half - products[q] + halves[row]);
        keep_if_near(nearest, distance < 0 ? 0 : distance, search->tolerance);
        bounds[q] = bound_of(search, nearest, halves[row]);
    }
}

/* Most references matter to no query, so this test is most of a search's time. */
static void offer_tile(const fsel_query_block_t *block, size_t stage, size_t first, size_t count)
{
    const fsel_references_t references = block->plan->references;
    const size_t ld = block->ld;
    const double *halves = references.halves + stage * references.points.rows, *products = block->products;
    const double *bounds = block->bounds + stage * block->plan->search->classes * ld;
    const fsel_kernels_t *kernels = fsel_kernels();
    for (size_t r = first; r < first + count; r++, products += ld) {
        const uint64_t under = kernels->below(ld, halves[r], products, bounds + references.class_of[r] * ld);
        if (under && (!references.admitted || references.admitted[r]))
            offer_reference(block, stage, r, products, under);
    }
}

static fsel_status_t meet_tile(const fsel_run_t *run, const fsel_query_block_t *block, size_t first,
                               size_t count)
{
    const fsel_search_plan_t *plan = block->plan;
    const fsel_matrix_t *points = &plan->references.points;
    const size_t ld = block->ld;
    for (size_t stage = 0, done = 0; stage < plan->stages; stage++) {
        do {
            const size_t depth = fsel_min(DEPTH, plan->widths[stage] - done);
            fsel_abt(ld, count, depth, block->queries + done * ld, ld, fsel_column(points, done) + first,
                     points->ld, block->products, ld, done ? FSEL_ADD : FSEL_SET);
            done += depth;
            if (depth == DEPTH)
                FSEL_TRY(fsel_run_step(run, 0));
        } while (done < plan->widths[stage]);
        offer_tile(block, stage, first, count);
    }
    return fsel_run_pace(run, first / FSEL_TILE_REFERENCES,
                         ld * FSEL_TILE_REFERENCES * (plan->widths[plan->stages - 1] / 16 + plan->stages));
}

fsel_status_t fsel_query_block_meet(const fsel_run_t *run, const fsel_query_block_t *block, size_t first,
                                    size_t end)
{
    for (; first < end; first += FSEL_TILE_REFERENCES)
        FSEL_TRY(meet_tile(run, block, first, fsel_min(FSEL_TILE_REFERENCES, end - first)));
    return FSEL_OK;
}
