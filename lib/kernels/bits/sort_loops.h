/* gather() and sort() for any vector. The includer defines entry_t, which holds a fsel_keys_t in registers,
 * and void order(entry_t *low, entry_t *high) The sort is a bitonic network over runs of 8 entries, so it has
 * no branch that depends on the keys. All its comparisons face one way, which lets it skip those that reach
 * past the end. */
#include <string.h>

enum {
    RUN = FSEL_LANES
};
#define EACH_OF_RUN _Pragma("GCC unroll 8") for (size_t i = 0; i < RUN; i++)

static void gather(size_t count, const uint32_t *rows, const uint32_t *const *ranks, size_t stride,
                   unsigned shift, fsel_keys_t *keys)
{
    typedef uint32_t half_t FSEL_VECTOR(16);
    const uint32_t *column[FSEL_LANES];
    memcpy(column, ranks, sizeof column);
    for (uint32_t k = 0; k < count; k++) {
        const size_t row = rows[k] * stride;
        const half_t low =
            (half_t){column[0][row], column[1][row], column[2][row], column[3][row]} << shift | k;
        const half_t high =
            (half_t){column[4][row], column[5][row], column[6][row], column[7][row]} << shift | k;
        memcpy(keys[k].lane, &low, sizeof low);
        memcpy(keys[k].lane + 4, &high, sizeof high);
    }
}

static inline void load_run(const fsel_keys_t *keys, entry_t *run)
{
    EACH_OF_RUN memcpy(&run[i], &keys[i], sizeof *run);
}

static inline void store_run(const entry_t *run, fsel_keys_t *keys)
{
    EACH_OF_RUN memcpy(&keys[i], &run[i], sizeof *run);
}

/* Orders each entry of a run with the one whose index differs by the bits of `partner`. */
static inline void order_within(entry_t *run, size_t partner)
{
    EACH_OF_RUN if (i < (i ^ partner)) order(&run[i], &run[i ^ partner]);
}

static inline void sort_run(fsel_keys_t *keys)
{
    entry_t run[RUN];
    load_run(keys, run);
    order_within(run, 1);
    order_within(run, 3);
    order_within(run, 1);
    order_within(run, 7);
    order_within(run, 2);
    order_within(run, 1);
    store_run(run, keys);
}

static inline void finish_run(fsel_keys_t *keys)
{
    entry_t run[RUN];
    load_run(keys, run);
    order_within(run, 4);
    order_within(run, 2);
    order_within(run, 1);
    store_run(run, keys);
}

static inline void order_runs(fsel_keys_t *low, fsel_keys_t *high, size_t mirror)
{
    EACH_OF_RUN
    {
        entry_t a, b;
        memcpy(&a, &low[i], sizeof a);
        memcpy(&b, &high[i ^ mirror], sizeof b);
        order(&a, &b);
        memcpy(&low[i], &a, sizeof a);
        memcpy(&high[i ^ mirror], &b, sizeof b);
    }
}

/* Visits the runs whose index has the bit `half` set. */
static inline size_t next_with(size_t run, size_t half)
{
    return (run + 1) | half;
}

static void sort(size_t count, fsel_keys_t *keys)
{
    const size_t runs = (count + RUN - 1) / RUN;
    for (size_t k = count; k < runs * RUN; k++)
        memset(&keys[k], 0xff, sizeof *keys);
    for (size_t r = 0; r < runs; r++)
        sort_run(keys + r * RUN);
    for (size_t half = 1; half < runs; half *= 2) {
        for (size_t r = half; r < runs; r = next_with(r, half))
            order_runs(keys + (r ^ (2 * half - 1)) * RUN, keys + r * RUN, RUN - 1);
        for (size_t step = half / 2; step; step /= 2)
            for (size_t r = step; r < runs; r = next_with(r, step))
                order_runs(keys + (r ^ step) * RUN, keys + r * RUN, 0);
        for (size_t r = 0; r < runs; r++)
            finish_run(keys + r * RUN);
    }
}
