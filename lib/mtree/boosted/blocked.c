#include "kernels/products.h"
#include "mtree/boosted/boosted.h"

static fsel_status_t multiply_x(const fsel_run_t *run, const fsel_centred_t *centred, const double *factors,
                                size_t count, double *out, fsel_update_t update)
{
    return fsel_parallel_ab(FSEL_SPAN(run, 0, 0),
                            &(fsel_product_t){centred->rows, count, centred->cols, centred->x, centred->ld,
                                              factors, centred->cols, out, centred->rows, update});
}

/* Where a sample of distinct values is densest, since there the digits matter most. So a code for "not
 * measured" is not taken, however common it is. Steps of the golden ratio follow no period of the rows. */
static double choose_origin(const double *column, size_t rows)
{
    enum {
        SAMPLE = 8,
        DRAWS = 48
    };
    double sample[SAMPLE], origin = column[0], least = HUGE_VAL;
    for (uint32_t draw = 0, count = 0; draw < DRAWS && count < SAMPLE; draw++) {
        const double value = sample[count] = column[(uint64_t)(uint32_t)(draw * 0x9e3779b9U) * rows >> 32];
        double nearest = HUGE_VAL;
        for (size_t k = 0; k < count; k++)
            nearest = fabs(value - sample[k]) < nearest ? fabs(value - sample[k]) : nearest;
        if (nearest > 0 && nearest < (1 - FSEL_TIE) * least) {
            least = nearest;
            origin = value;
        }
        count += nearest > 0;
    }
    return origin;
}

static fsel_range_t fill_slot(const fsel_blocked_t *blocked, size_t slot, size_t variable,
                              const double *column)
{
    const fsel_range_t range = fsel_range_of(column, blocked->fitted);
    const double origin = blocked->origins[slot] = choose_origin(column, blocked->fitted);
    float *values = fsel_slot_values(blocked, slot);
    for (size_t i = 0; i < blocked->rows; i++)
        values[i * FSEL_SCAN_BLOCK] = (float)(fsel_clamp(column[i], range) - origin);
    blocked->variables[slot] = variable;
    return range;
}

static fsel_status_t fill_slots(const fsel_run_t *run, const fsel_centred_t *centred, const double *derived,
                                const size_t *order, const fsel_blocked_t *blocked)
{
    for (size_t d = 0; d < blocked->derived; d++) {
        blocked->ranges[d] =
            fill_slot(blocked, blocked->features + d, centred->cols + d, derived + d * blocked->rows);
        FSEL_TRY(fsel_run_pace(run, d, 4 * blocked->rows));
    }
    for (size_t k = 0, slot = 0; k < centred->cols; k++) {
        if (centred->sd[order[k]] > 0)
            fill_slot(blocked, slot++, order[k], fsel_centred_column(centred, order[k]));
        FSEL_TRY(fsel_run_pace(run, k, 4 * blocked->rows));
    }
    return FSEL_OK;
}

fsel_status_t fsel_blocked_make(const fsel_run_t *run, const fsel_centred_t *centred, size_t response,
                                const fsel_base_t *base, const fsel_task_t *task, fsel_pool_t *pool,
                                fsel_blocked_t *blocked, double *const errors[FSEL_BOOST_MEMBERS])
{
    *blocked = (fsel_blocked_t){.rows = centred->rows,
                                .fitted = centred->fitted,
                                .scores = base->projection.components,
                                .derived = base->derived};
    for (size_t j = 0; j < centred->cols; j++)
        blocked->features += centred->sd[j] > 0;
    blocked->blocks = fsel_div_ceil(blocked->features + blocked->derived, FSEL_SCAN_BLOCK);
    const size_t slots = blocked->blocks * FSEL_SCAN_BLOCK;
    /* A spare slot is all 0, which no cut divides. */
    blocked->values = fsel_pool_zeros(pool, fsel_mul_sat(centred->rows, slots), sizeof(float));
    blocked->origins = fsel_pool_doubles(pool, slots, 1);
    blocked->variables = fsel_pool_zeros(pool, slots, sizeof(size_t));
    blocked->ranges = fsel_pool_take(pool, base->derived, sizeof(fsel_range_t));
    size_t *order = fsel_pool_take(pool, centred->cols, sizeof *order);
    double *derived = fsel_pool_doubles(pool, centred->rows, base->derived);
    if (pool->failed)
        return fsel_no_memory(run, "the trees' variables");
    fsel_random_t random = fsel_boost_random(task, centred->fold.index, FSEL_BOOST_MEMBERS);
    fsel_random_order(&random, centred->cols, order);
    FSEL_TRY(multiply_x(run, centred, base->combinations, base->derived, derived, FSEL_SET));
    FSEL_TRY(fill_slots(run, centred, derived, order, blocked));
    fsel_pool_drop(pool, derived);
    if (!errors)
        return FSEL_OK;
    for (size_t kind = 0; kind < FSEL_BOOST_MEMBERS; kind++)
        memcpy(errors[kind], fsel_centred_column(centred, centred->cols + response),
               centred->rows * sizeof(double));
    return multiply_x(run, centred, base->slopes, 1, errors[FSEL_ON_PLS], FSEL_SUBTRACT);
}
