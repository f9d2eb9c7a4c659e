#include "forest/bagging.h"

#include <math.h>

/* Threads grow a batch of trees, each into a slot of its own, and the caller's thread then takes them in
 * order. So the size of a batch changes no result. */
enum {
    ROWS_PER_BATCH = 1 << 16, /* for each thread */
    MOST_TREES_PER_BATCH = 128
};

typedef struct {
    _Alignas(64) fsel_grower_t grower;
    fsel_oob_scorer_t scorer;
} worker_t;

typedef struct {
    _Alignas(64) fsel_tree_t tree;
} slot_t;

typedef struct {
    const fsel_bagging_t *bagging;
    size_t size, first; /* the slots, and the tree in the first */
    worker_t *workers;
    slot_t *slots;
} batch_t;

static fsel_status_t make_batch(const fsel_run_t *run, const fsel_bagging_t *b, fsel_pool_t *pool,
                                batch_t *batch)
{
    const size_t rows = b->outcome->rows, workers = fsel_run_workers(run, b->trees);
    const size_t each = workers == 1 ? 1 : fsel_min(MOST_TREES_PER_BATCH, 1 + ROWS_PER_BATCH / rows);
    const size_t size = fsel_min(b->trees, workers * each), room = fsel_mul_sat(size, rows);
    *batch = (batch_t){b, size, 0, fsel_pool_take(pool, workers, sizeof(worker_t)),
                       fsel_pool_take(pool, size, sizeof(slot_t))};
    fsel_node_t *nodes = fsel_pool_take(pool, room, 2 * sizeof *nodes);
    uint32_t *oob_rows = fsel_pool_take(pool, room, sizeof *oob_rows);
    double *predictions = fsel_pool_doubles(pool, room, b->take != NULL);
    fsel_increase_t *increases = fsel_pool_take(pool, room, sizeof *increases);
    if (pool->failed)
        return fsel_no_memory(run, "the trees");
    fsel_forest_table_t table;
    FSEL_TRY(fsel_forest_table_make(FSEL_SPAN(run, 0, 0), b->columns, rows, b->cols, pool, &table));
    for (size_t s = 0; s < size; s++)
        batch->slots[s].tree = (fsel_tree_t){.node_list = nodes + 2 * s * rows,
                                             .oob_rows = oob_rows + s * rows,
                                             .predictions = b->take ? predictions + s * rows : NULL,
                                             .increase_list = increases + s * rows};
    for (size_t w = 0; w < workers; w++) {
        batch->workers[w] = (worker_t){fsel_grower_make(b->outcome, &table, pool),
                                       fsel_oob_scorer_make(b->outcome, &table, pool)};
        if (b->most_draws)
            batch->workers[w].grower.bag_size = fsel_min(b->most_draws, b->outcome->groups.count);
    }
    return pool->failed ? fsel_no_memory(run, "the trees") : FSEL_OK;
}

static fsel_status_t grow_slot(const fsel_run_t *run, void *context, size_t slot)
{
    const batch_t *batch = context;
    worker_t *worker = &batch->workers[run->worker];
    fsel_random_t random = fsel_random_stream(batch->bagging->seed, batch->first + slot);
    FSEL_TRY(fsel_tree_grow(run, &worker->grower, &random, &batch->slots[slot].tree));
    return fsel_oob_score(run, &worker->scorer, &random, &batch->slots[slot].tree);
}

static fsel_status_t grow_batches(const fsel_run_t *run, batch_t *batch, double *sums, double *squares,
                                  size_t *scored)
{
    const fsel_bagging_t *b = batch->bagging;
    const double trees = (double)b->trees,
                 cost = 60 * (double)b->outcome->rows * (sqrt((double)b->cols) + FSEL_LANES);
    for (; batch->first < b->trees; batch->first += batch->size) {
        const size_t count = fsel_min(batch->size, b->trees - batch->first);
        const fsel_run_t *span =
            FSEL_SPAN(run, (double)batch->first / trees, (double)(batch->first + count) / trees);
        FSEL_TRY(fsel_run_parallel(span, count, cost * (double)count, grow_slot, batch));
        for (size_t s = 0; s < count; s++) {
            const fsel_tree_t *tree = &batch->slots[s].tree;
            *scored += tree->oob_count > 0;
            for (const fsel_increase_t *r = tree->increase_list; r < tree->increase_list + tree->increases;
                 r++) {
                sums[r->column] += r->increase;
                squares[r->column] += r->increase * r->increase;
            }
            if (b->take)
                FSEL_TRY(b->take(run, b->context, tree));
        }
    }
    return FSEL_OK;
}

fsel_status_t fsel_bagging_run(const fsel_run_t *run, const fsel_bagging_t *bagging, double *increases,
                               double *scores)
{
    fsel_pool_t pool = {0};
    batch_t batch;
    size_t scored = 0;
    memset(increases, 0, bagging->cols * sizeof *increases);
    memset(scores, 0, bagging->cols * sizeof *scores);
    fsel_status_t status = make_batch(run, bagging, &pool, &batch);
    if (status == FSEL_OK)
        status = grow_batches(run, &batch, increases, scores, &scored);
    fsel_pool_release(&pool);
    for (size_t j = 0; scored && j < bagging->cols; j++) {
        const double mean = increases[j] /= (double)scored,
                     variance = scores[j] / (double)scored - mean * mean;
        scores[j] = variance > 1e-10 * mean * mean ? mean / sqrt(variance / (double)scored) : mean;
    }
    return status;
}
