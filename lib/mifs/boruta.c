#include "mifs/boruta.h"

#include <fsel/mifs.h>

#include <math.h>

#define LEVEL 0.01
enum {
    LEAST_SHADOWS = 5
};

typedef struct {
    size_t candidate, hits;
    double increases; /* summed over the rounds */
    bool confirmed;
} candidate_t;

typedef struct {
    const fsel_boruta_t *boruta;
    fsel_random_t random;
    size_t round, live;
    candidate_t *remaining; /* the candidates that are not rejected */
    size_t *critical_hits;
    fsel_ranked_t *columns; /* the remaining candidates', and then the shadows' */
    double *shadow_values, *increases, *scores;
    uint32_t *shadow_ranks;
    size_t *permutation, *group_order, *row_order;
} state_t;

void fsel_boruta_critical_hits(size_t candidates, size_t rounds, double *chances, size_t *critical_hits)
{
    for (size_t t = 0; t <= rounds; t++) {
        chances[t] = t == 0;
        for (size_t h = t + 1; t && h-- > 0;)
            chances[h] = (chances[h] + (h ? chances[h - 1] : 0)) / 2;
        double tail = chances[t];
        for (critical_hits[t] = t + 1; (double)candidates * tail < LEVEL; critical_hits[t]--)
            tail += chances[critical_hits[t] - 2];
    }
}

static size_t shadows_for(size_t live)
{
    size_t shadows = live;
    while (shadows < LEAST_SHADOWS)
        shadows *= 2;
    return shadows;
}

/* A group takes its values from one other group, so that a shadow's replicates agree as a feature's do. */
static void draw_permutation(state_t *c)
{
    const fsel_folds_t *groups = &c->boruta->outcome->groups;
    if (groups->count == groups->rows) {
        fsel_random_order(&c->random, groups->rows, c->permutation);
        return;
    }
    fsel_random_order(&c->random, groups->count, c->group_order);
    for (size_t g = 0; g < groups->count; g++) {
        const size_t size = fsel_fold_size(groups, c->group_order[g]),
                     *rows = fsel_fold_rows(groups, c->group_order[g]);
        fsel_random_order(&c->random, size, c->row_order);
        for (size_t i = 0, k = 0; i < fsel_fold_size(groups, g); i++, k = k + 1 < size ? k + 1 : 0)
            c->permutation[fsel_fold_rows(groups, g)[i]] = rows[c->row_order[k]];
    }
}

static fsel_status_t make_shadows(const fsel_run_t *run, state_t *c, size_t shadows)
{
    const size_t rows = c->boruta->outcome->rows;
    for (size_t j = 0; j < c->live; j++)
        c->columns[j] = c->boruta->candidates->columns[c->remaining[j].candidate];
    for (size_t s = 0; s < shadows; s++) {
        const fsel_ranked_t source = c->columns[s % c->live];
        double *values = c->shadow_values + s * rows;
        uint32_t *ranks = c->shadow_ranks + s * rows;
        draw_permutation(c);
        for (size_t i = 0; i < rows; i++) {
            values[i] = source.values[c->permutation[i]];
            ranks[i] = source.ranks[c->permutation[i]];
        }
        c->columns[c->live + s] = (fsel_ranked_t){values, ranks};
        FSEL_TRY(fsel_run_pace(run, s, 10 * rows));
    }
    return FSEL_OK;
}

static fsel_status_t run_round(const fsel_run_t *run, state_t *c)
{
    const size_t shadows = shadows_for(c->live);
    FSEL_TRY(make_shadows(run, c, shadows));
    const fsel_bagging_t bagging = {.outcome = c->boruta->outcome,
                                    .columns = c->columns,
                                    .cols = c->live + shadows,
                                    .trees = c->boruta->trees,
                                    .seed = fsel_random_next(&c->random),
                                    .most_draws = c->boruta->most_draws};
    FSEL_TRY(fsel_bagging_run(run, &bagging, c->increases, c->scores));
    double best_shadow = c->scores[c->live];
    for (size_t s = 1; s < shadows; s++)
        best_shadow = fmax(best_shadow, c->scores[c->live + s]);
    for (size_t j = 0; j < c->live; j++) {
        c->remaining[j].hits += c->scores[j] > best_shadow;
        c->remaining[j].increases += c->increases[j];
    }
    c->round++;
    return FSEL_OK;
}

/* @return Whether the rounds that are left can still decide a candidate. */
static bool decide(state_t *c, double *status, double *importance)
{
    const size_t critical = c->critical_hits[c->round], rounds = c->boruta->rounds, live = c->live;
    const size_t enough = c->boruta->enough_hits;
    bool open = false;
    c->live = 0;
    for (size_t j = 0; j < live; j++) {
        candidate_t own = c->remaining[j];
        const size_t index = c->boruta->candidates->indices[own.candidate], misses = c->round - own.hits;
        own.confirmed |= own.hits >= critical || own.hits >= enough;
        const bool rejected = !own.confirmed && misses >= critical;
        status[index] = own.confirmed ? FSEL_BORUTA_CONFIRMED
                        : rejected    ? FSEL_BORUTA_REJECTED
                                      : FSEL_BORUTA_TENTATIVE;
        importance[index] = own.increases / (double)c->round;
        if (!rejected)
            c->remaining[c->live++] = own;
        open |= !own.confirmed && !rejected &&
                (fsel_max(own.hits, misses) + rounds - c->round >= c->critical_hits[rounds] ||
                 own.hits + rounds - c->round >= enough);
    }
    return open;
}

fsel_status_t fsel_boruta_run(const fsel_run_t *run, const fsel_boruta_t *boruta, double *status,
                              double *importance)
{
    fsel_pool_t *pool = run->pool;
    const size_t count = boruta->candidates->count, rows = boruta->outcome->rows;
    const size_t shadows = fsel_max(count, 2 * (size_t)LEAST_SHADOWS);
    state_t c = {.boruta = boruta,
                 .random = boruta->random,
                 .live = count,
                 .remaining = fsel_pool_take(pool, count, sizeof(candidate_t)),
                 .critical_hits = fsel_pool_take(pool, boruta->rounds + 1, sizeof(size_t)),
                 .columns = fsel_pool_take(pool, count + shadows, sizeof(fsel_ranked_t)),
                 .shadow_values = fsel_pool_doubles(pool, rows, shadows),
                 .increases = fsel_pool_doubles(pool, count + shadows, 1),
                 .scores = fsel_pool_doubles(pool, count + shadows, 1),
                 .shadow_ranks = fsel_pool_take(pool, fsel_mul_sat(rows, shadows), sizeof(uint32_t)),
                 .permutation = fsel_pool_take(pool, rows, sizeof(size_t)),
                 .group_order = fsel_pool_take(pool, rows, sizeof(size_t)),
                 .row_order = fsel_pool_take(pool, rows, sizeof(size_t))};
    double *chances = fsel_pool_doubles(pool, boruta->rounds + 1, 1);
    if (pool->failed)
        return fsel_no_memory(run, "Boruta's shadows");
    fsel_boruta_critical_hits(count, boruta->rounds, chances, c.critical_hits);
    for (size_t j = 0; j < count; j++)
        c.remaining[j] = (candidate_t){.candidate = j};
    do
        FSEL_TRY(run_round(FSEL_TURN(run, c.round, boruta->rounds), &c));
    while (decide(&c, status, importance));
    return FSEL_OK;
}
