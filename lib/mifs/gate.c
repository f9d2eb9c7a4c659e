#include "mifs/gate.h"

#include "kernels/kernels.h"
#include "mifs/discoveries.h"

#include <math.h>
#include <string.h>

/* Ranks find shifts with more power, and information finds changes of spread and U shapes. Neither can tell a
 * marker of a very small class from luck, however far it stands out: that takes the values. */
enum {
    BY_RANK,
    BY_INFORMATION,
    BY_VALUE,
    STATISTICS
};
/* Without a small class, and with one. */
static const double shares_of_rate[2][STATISTICS] = {{0.8, 0.2, 0}, {0.5, 0.15, 0.35}};

enum {
    BATCH_CELLS = 1 << 17,
    MOST_BATCH_COLUMNS = 1024,
    ROWS_TOGETHER = 256
};

enum {
    FIRST_SHUFFLES = 12,
    LEAST_SHUFFLES = 200,
    AMPLE_SHUFFLES = 10000,
    SETTLING_COUNT = 20 /* of shuffled statistics that reach an observed one, which fixes its q-value */
};

size_t fsel_gate_shuffles(double rate)
{
    const double wanted = fmin(AMPLE_SHUFFLES, 10 / rate), needed = 2 / (shares_of_rate[0][BY_RANK] * rate);
    return (size_t)round(fmax(LEAST_SHUFFLES, fmax(wanted, needed)));
}

/* Shuffles come in batches, and each block of features meets a whole batch at once. */
typedef struct {
    const fsel_gate_t *gate;
    /* A shuffle's columns in `design`: the response's ranks, or a 0 and 1 for each class but the last. */
    size_t width;
    size_t capacity, size;
    double *design;
    fsel_partition_t *partitions;
    double class_shares[FSEL_LIMIT_CLASSES]; /* 1 over the class's rows, or 0 */
    size_t *permutation;
    uint8_t *class_of;

    size_t statistics;       /* how many of them are used */
    const double *shares;    /* each one's, of the rate */
    size_t tests;            /* the columns that vary */
    size_t *first_of;        /* per block: its first test */
    double *inverse_squares; /* per test: of its centred ranks */
    double *mean, *scale; /* per column, for BY_VALUE: they centre its values and give them a length of 1 */
    double *observed[STATISTICS];
    fsel_discoveries_t discoveries[STATISTICS];
    bool given_up[STATISTICS]; /* no feature can pass by it */
    size_t shuffles;           /* drawn so far */
    double *scratch;           /* per worker */
} test_t;

static size_t scratch_size(const test_t *t)
{
    return FSEL_BLOCK * (ROWS_TOGETHER + t->capacity * t->width);
}

static double centred(uint32_t rank, size_t rows)
{
    return (int32_t)rank - ((int32_t)rows - 1);
}

static void add_to_batch(test_t *t)
{
    const fsel_gate_t *gate = t->gate;
    const size_t rows = gate->levels->rows;
    double *design = t->design + t->size * t->width * rows;
    memset(design, 0, t->width * rows * sizeof *design);
    for (size_t i = 0; i < rows; i++) {
        const size_t permuted = t->permutation[gate->row_list[i]];
        t->class_of[i] = gate->class_of[permuted];
        if (gate->ranks)
            design[i] = centred(gate->ranks[permuted], gate->rows);
        else if (t->class_of[i] < t->width)
            design[i + t->class_of[i] * rows] = 1;
    }
    fsel_partition_by_class(gate->levels, t->class_of, gate->classes, &t->partitions[t->size++]);
}

static void load_ranks(const test_t *t, size_t column, size_t first, size_t depth, double *out)
{
    const size_t rows = t->gate->levels->rows;
    const uint32_t *ranks = t->gate->levels->ranks + column * rows + first;
    for (size_t i = 0; i < depth; i++)
        out[i * FSEL_BLOCK] = centred(ranks[i], rows);
}

static void load_values(const test_t *t, size_t column, size_t first, size_t depth, double *out)
{
    const double *x = fsel_column(t->gate->x, column);
    for (size_t i = 0; i < depth; i++)
        out[i * FSEL_BLOCK] = (x[t->gate->row_list[first + i]] - t->mean[column]) * t->scale[column];
}

/* sums = the block's centred ranks or values, transposed, times the design. Sums of ranks are exact. */
static void sum_by_class(const test_t *t, size_t statistic, const size_t *columns, size_t count,
                         double *block, double *sums)
{
    const size_t rows = t->gate->levels->rows;
    for (size_t first = 0; first < rows; first += ROWS_TOGETHER) {
        const size_t depth = fsel_min(ROWS_TOGETHER, rows - first);
        for (size_t f = 0; f < count; f++)
            (statistic == BY_RANK ? load_ranks : load_values)(t, columns[f], first, depth, block + f);
        fsel_ab(count, t->size * t->width, depth, block, FSEL_BLOCK, t->design + first, rows, sums,
                FSEL_BLOCK, first ? FSEL_ADD : FSEL_SET);
    }
}

/* Kruskal and Wallis's, or the square of Spearman's, each up to a factor that all features share. These
 * loops run over a whole block, which is quicker; what follows its features is not used. */
static void rank_statistics(const test_t *t, const double *sums, const double *inverse_squares,
                            double *restrict statistics)
{
    double totals[FSEL_BLOCK];
    for (size_t f = 0; f < FSEL_BLOCK; f++) {
        totals[f] = sums[f];
        statistics[f] = sums[f] * sums[f] * t->class_shares[0];
    }
    for (size_t c = 1; c < t->width; c++)
        for (size_t f = 0; f < FSEL_BLOCK; f++) {
            const double sum = sums[f + c * FSEL_BLOCK];
            totals[f] += sum;
            statistics[f] += sum * sum * t->class_shares[c];
        }
    for (size_t f = 0; f < FSEL_BLOCK; f++) /* centred ranks sum to 0, which gives the last class's sum */
        statistics[f] =
            (statistics[f] + totals[f] * totals[f] * t->class_shares[t->width]) * inverse_squares[f];
}

/* The largest squared correlation of the values with a class's indicator: s^2 n / (m (n - m)), where the
 * class has m of the n rows, and their values sum to s. */
static void value_statistics(const test_t *t, const double *sums, double *restrict statistics)
{
    const double rows = (double)t->gate->levels->rows;
    double last[FSEL_BLOCK] = {0};
    memset(statistics, 0, FSEL_BLOCK * sizeof *statistics);
    for (size_t c = 0; c <= t->width; c++) {
        const double rest = rows * t->class_shares[c] - 1,
                     factor = rest > 1e-9 ? t->class_shares[c] * (1 + 1 / rest) : 0;
        const double *own = c < t->width ? sums + c * FSEL_BLOCK : last;
        for (size_t f = 0; f < FSEL_BLOCK; f++) {
            const double square = own[f] * own[f] * factor;
            statistics[f] = square > statistics[f] ? square : statistics[f];
            last[f] += own[f];
        }
    }
}

static void information_statistics(const test_t *t, size_t shuffle, const size_t *columns, size_t count,
                                   double *statistics)
{
    int64_t information[FSEL_BLOCK];
    fsel_block_information(t->gate->levels, columns[0] - columns[0] % FSEL_BLOCK, &t->partitions[shuffle],
                           information, NULL);
    for (size_t f = 0; f < count; f++) { /* rounded logarithms can take a tiny one below 0 */
        const int64_t own = information[columns[f] % FSEL_BLOCK];
        statistics[f] = (double)(own > 0 ? own : 0);
    }
}

static fsel_status_t test_block(const fsel_run_t *run, void *context, size_t block)
{
    const test_t *t = context;
    const fsel_levels_t *levels = t->gate->levels;
    const size_t first = block * FSEL_BLOCK, test = t->first_of[block];
    size_t columns[FSEL_BLOCK], count = 0;
    for (size_t j = first; j < fsel_min(levels->cols, first + FSEL_BLOCK); j++)
        if (fsel_levels_vary(levels, j))
            columns[count++] = j;
    double *loaded = t->scratch + run->worker * scratch_size(t),
           *sums = loaded + (size_t)FSEL_BLOCK * ROWS_TOGETHER;
    for (size_t k = 0; count && k < t->statistics; k++) {
        if (t->given_up[k])
            continue;
        if (k != BY_INFORMATION)
            sum_by_class(t, k, columns, count, loaded, sums);
        for (size_t s = 0; s < t->size; s++) {
            double statistics[FSEL_BLOCK];
            if (k == BY_RANK)
                rank_statistics(t, sums + s * t->width * FSEL_BLOCK, t->inverse_squares + test, statistics);
            else if (k == BY_VALUE)
                value_statistics(t, sums + s * t->width * FSEL_BLOCK, statistics);
            else
                information_statistics(t, s, columns, count, statistics);
            if (t->shuffles)
                fsel_discoveries_tally(&t->discoveries[k], run->worker, statistics, count);
            else
                memcpy(t->observed[k] + test, statistics, count * sizeof(double));
        }
    }
    return FSEL_OK;
}

static fsel_status_t test_batch(const fsel_run_t *run, test_t *t)
{
    const fsel_levels_t *levels = t->gate->levels;
    const double operations =
        (double)t->tests * (double)t->size * (50 + (double)levels->rows * (double)t->width / 8);
    FSEL_TRY(fsel_run_parallel(run, fsel_div_ceil(levels->cols, FSEL_BLOCK), operations, test_block, t));
    t->size = 0;
    return FSEL_OK;
}

static bool make_room(const fsel_gate_t *gate, size_t workers, fsel_pool_t *pool, test_t *t)
{
    const size_t rows = gate->levels->rows, cols = gate->levels->cols,
                 width = gate->ranks ? 1 : gate->classes - 1;
    const size_t capacity =
        fsel_min(LEAST_SHUFFLES, 1 + fsel_min(BATCH_CELLS / rows, MOST_BATCH_COLUMNS) / width);
    const size_t words = gate->classes * gate->levels->words;
    *t = (test_t){.gate = gate,
                  .width = width,
                  .statistics = gate->x ? STATISTICS : BY_VALUE,
                  .shares = shares_of_rate[gate->x != NULL],
                  .capacity = capacity,
                  .design = fsel_pool_doubles(pool, rows, capacity * width),
                  .partitions = fsel_pool_take(pool, capacity, sizeof(fsel_partition_t)),
                  .permutation = fsel_pool_take(pool, gate->rows, sizeof(size_t)),
                  .class_of = fsel_pool_take(pool, rows, sizeof(uint8_t)),
                  .first_of = fsel_pool_take(pool, fsel_div_ceil(cols, FSEL_BLOCK), sizeof(size_t)),
                  .inverse_squares = fsel_pool_zeros(pool, cols + FSEL_BLOCK, sizeof(double)),
                  .mean = fsel_pool_doubles(pool, gate->x ? cols : 0, 1),
                  .scale = fsel_pool_doubles(pool, gate->x ? cols : 0, 1)};
    for (size_t k = 0; k < t->statistics; k++)
        t->observed[k] = fsel_pool_doubles(pool, cols, 1);
    t->scratch = fsel_pool_zeros(pool, scratch_size(t), workers * sizeof(double));
    const fsel_partition_t all =
        fsel_partition_room(capacity * gate->classes, fsel_mul_sat(capacity, words), pool);
    for (size_t s = 0; !pool->failed && s < capacity; s++)
        t->partitions[s] =
            (fsel_partition_t){.masks = all.masks + s * gate->classes, .bits = all.bits + s * words};
    return !pool->failed;
}

static void measure_values(const test_t *t, size_t column)
{
    const size_t rows = t->gate->levels->rows, *row_list = t->gate->row_list;
    const double *x = fsel_column(t->gate->x, column), origin = x[row_list[0]];
    double shift = 0, squares = 0;
    for (size_t i = 0; i < rows; i++)
        shift += x[row_list[i]] - origin;
    const double mean = t->mean[column] = origin + shift / (double)rows;
    for (size_t i = 0; i < rows; i++)
        squares += (x[row_list[i]] - mean) * (x[row_list[i]] - mean);
    t->scale[column] = squares > 0 ? 1 / sqrt(squares) : 0;
}

static fsel_status_t observe(const fsel_run_t *run, test_t *t)
{
    const fsel_gate_t *gate = t->gate;
    const fsel_levels_t *levels = gate->levels;
    for (size_t j = 0; j < levels->cols; j++) {
        if (j % FSEL_BLOCK == 0)
            t->first_of[j / FSEL_BLOCK] = t->tests;
        double squares = 0;
        for (const uint32_t *rank = levels->ranks + j * levels->rows, *end = rank + levels->rows; rank < end;
             rank++)
            squares += centred(*rank, levels->rows) * centred(*rank, levels->rows);
        if (fsel_levels_vary(levels, j))
            t->inverse_squares[t->tests++] = 1 / squares;
        if (gate->x)
            measure_values(t, j);
        FSEL_TRY(fsel_run_pace(run, j, levels->rows));
    }
    for (size_t i = 0; i < levels->rows; i++) {
        t->permutation[gate->row_list[i]] = gate->row_list[i];
        t->class_shares[gate->ranks ? 0 : gate->class_of[gate->row_list[i]]] += 1;
    }
    for (size_t c = 0; c < gate->classes; c++)
        t->class_shares[c] = t->class_shares[c] > 0 ? 1 / t->class_shares[c] : 0;
    add_to_batch(t);
    return test_batch(run, t);
}

/* Besag and Clifford's (1991) rule: more shuffles only serve the statistics that few have reached. */
static bool is_settled(const test_t *t)
{
    bool settled = t->shuffles >= LEAST_SHUFFLES;
    for (size_t k = 0; k < t->statistics; k++)
        settled &= t->given_up[k] || fsel_discoveries_reached(&t->discoveries[k]) >= SETTLING_COUNT;
    return settled;
}

/* The first batches are small, because after each the counting narrows. */
static size_t end_of_batch(const test_t *t)
{
    const size_t whole = (t->shuffles / t->capacity + 1) * t->capacity;
    return fsel_min(fsel_min(whole, fsel_max(FIRST_SHUFFLES, 2 * t->shuffles)), t->gate->shuffles);
}

static fsel_status_t shuffle(const fsel_run_t *run, test_t *t)
{
    const size_t most = t->gate->shuffles;
    fsel_random_t random = t->gate->random;
    while (t->shuffles < most && !is_settled(t)) {
        const double from = (double)t->shuffles / (double)most;
        for (const size_t end = end_of_batch(t); t->shuffles < end; t->shuffles++) {
            fsel_exchange_draw(t->gate->exchange, &random, t->permutation);
            add_to_batch(t);
        }
        const fsel_run_t *span = FSEL_SPAN(run, from, (double)t->shuffles / (double)most);
        FSEL_TRY(test_batch(span, t));
        for (size_t k = 0; k < t->statistics; k++)
            t->given_up[k] =
                !fsel_discoveries_narrow(&t->discoveries[k], most, t->gate->most_q * t->shares[k]);
    }
    return FSEL_OK;
}

fsel_status_t fsel_gate_test(const fsel_run_t *run, const fsel_gate_t *gate, double *q_values)
{
    const fsel_levels_t *levels = gate->levels;
    /* A worker holds its tallies, and a block's ranks and sums. */
    run = FSEL_EACH_HOLDS(run, (double)(STATISTICS * levels->cols) +
                                   FSEL_BLOCK * (ROWS_TOGETHER + MOST_BATCH_COLUMNS));
    const size_t workers = fsel_run_workers(run, fsel_div_ceil(levels->cols, FSEL_BLOCK));
    test_t t;
    for (size_t j = 0; j < levels->cols; j++)
        q_values[j] = 1;
    if (!make_room(gate, workers, run->pool, &t))
        return fsel_no_memory(run, "the gate");
    FSEL_TRY(observe(FSEL_SPAN(run, 0, 0.02), &t));
    if (!t.tests)
        return FSEL_OK;
    for (size_t k = 0; k < t.statistics; k++)
        if (!fsel_discoveries_start(t.observed[k], t.tests, workers, run->pool, &t.discoveries[k]))
            return fsel_no_memory(run, "the gate");
    FSEL_TRY(shuffle(FSEL_SPAN(run, 0.02, 1), &t));
    for (size_t k = 0; k < t.statistics; k++) {
        double *own = t.observed[k];
        fsel_discoveries_finish(&t.discoveries[k], t.shuffles, own);
        for (size_t j = 0; j < levels->cols; j++)
            if (fsel_levels_vary(levels, j))
                q_values[j] = fmin(q_values[j], *own++ / t.shares[k]);
    }
    return FSEL_OK;
}
