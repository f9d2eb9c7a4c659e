#include "panel/subset.h"

#include "kernels/kernels.h"

enum {
    CHUNK = FSEL_SUBSET_CHUNK
};

fsel_status_t fsel_subset_make(const fsel_run_t *run, const fsel_gp_data_t *data,
                               const fsel_constraints_t *constraints, size_t most, fsel_subset_t *subset)
{
    const size_t cols = data->centred.cols, outputs = data->centred.responses, ld = fsel_padded(cols) | 8,
                 room = constraints->kept.count + most;
    const size_t capacity = data->by_rows ? fsel_min(fsel_max(4 * room, data->centred.fitted), cols) : 0;
    fsel_pool_t *pool = run->pool;
    *subset = (fsel_subset_t){data,
                              constraints,
                              cols,
                              outputs,
                              ld,
                              fsel_pool_doubles(pool, cols, 1),
                              fsel_pool_zeros(pool, ld, outputs * sizeof(double)),
                              .columns = fsel_pool_take(pool, room, sizeof(size_t)),
                              .products = fsel_pool_doubles(pool, ld, room),
                              .factor = fsel_cholesky_make(room, pool),
                              .inverse_diagonal = fsel_pool_doubles(pool, room, 1),
                              .places = fsel_pool_doubles(pool, cols, 1),
                              .t = fsel_pool_doubles(pool, CHUNK, room),
                              .r = fsel_pool_doubles(pool, CHUNK, outputs),
                              .d = fsel_pool_doubles(pool, CHUNK, 1),
                              .work = fsel_pool_doubles(pool, CHUNK, room),
                              .capacity = capacity,
                              .cache_slots = fsel_pool_zeros(pool, cols, sizeof(size_t)),
                              .cache_columns = fsel_pool_take(pool, capacity, sizeof(size_t)),
                              .cache = fsel_pool_doubles(pool, cols, capacity)};
    subset->upper = fsel_pool_doubles(pool, subset->factor.ld, room);
    subset->whitened = fsel_pool_doubles(pool, subset->factor.ld, outputs);
    subset->slopes = fsel_pool_doubles(pool, subset->factor.ld, outputs);
    if (pool->failed)
        return fsel_no_memory(run, "the search");
    for (size_t k = 0; k < constraints->kept.count; k++)
        if (data->scale[constraints->kept.columns[k]] > 0)
            subset->columns[subset->kept++] = constraints->kept.columns[k];
    return FSEL_OK;
}

void fsel_subset_restart(fsel_subset_t *subset, double ridge)
{
    const fsel_gp_data_t *data = subset->data;
    for (size_t j = 0; j < subset->cols; j++)
        subset->diagonal[j] =
            ridge + data->scale[j] * data->scale[j] *
                        (data->centred.squares[j] + data->centred.total * subset->constraints->noise);
    for (subset->count = 0; subset->count < subset->kept;)
        fsel_subset_put(subset, subset->count, subset->columns[subset->count]);
}

static void multiply_column(fsel_subset_t *subset, size_t column, double *out)
{
    const fsel_centred_t *centred = &subset->data->centred;
    const size_t cols = subset->cols, slot = subset->cache_slots[column];
    if (slot || (subset->data->gram && !subset->data->by_rows)) {
        memcpy(out,
               slot ? subset->cache + (slot - 1) * cols : subset->data->gram + column * fsel_padded(cols),
               cols * sizeof *out);
        return;
    }
    fsel_atb(cols, 1, centred->fitted, centred->x, centred->ld, fsel_centred_column(centred, column),
             centred->ld, out, cols, FSEL_SET);
    if (!subset->capacity)
        return;
    const size_t oldest = subset->cached % subset->capacity;
    if (subset->cached++ >= subset->capacity)
        subset->cache_slots[subset->cache_columns[oldest]] = 0;
    memcpy(subset->cache + oldest * cols, out, cols * sizeof *out);
    subset->cache_columns[oldest] = column;
    subset->cache_slots[column] = oldest + 1;
}

void fsel_subset_put(fsel_subset_t *subset, size_t place, size_t column)
{
    subset->count += place == subset->count;
    subset->columns[place] = column;
    multiply_column(subset, column, subset->products + place * subset->ld);
    subset->products[column + place * subset->ld] = subset->diagonal[column];
}

void fsel_subset_drop(fsel_subset_t *subset, size_t place)
{
    const size_t last = --subset->count;
    subset->columns[place] = subset->columns[last];
    memmove(subset->products + place * subset->ld, subset->products + last * subset->ld,
            subset->cols * sizeof(double));
}

static void mark_places(const fsel_subset_t *subset)
{
    const double *axis = subset->constraints->axis,
                 gap = subset->constraints->gap * (1 - 1e-9); /* for rounded positions */
    double *places = subset->places;
    for (size_t j = 0; j < subset->cols; j++)
        places[j] = subset->data->scale[j] > 0 ? FSEL_ANY_PLACE : FSEL_NO_PLACE;
    for (size_t k = 0; k < subset->count; k++) {
        const size_t column = subset->columns[k];
        for (size_t j = 0; gap > 0 && j < subset->cols; j++)
            if (fabs(axis ? axis[j] - axis[column] : (double)j - (double)column) < gap)
                places[j] = places[j] == FSEL_ANY_PLACE ? (double)k : FSEL_NO_PLACE;
        places[column] = FSEL_NO_PLACE;
    }
}

fsel_status_t fsel_subset_solve(const fsel_run_t *run, fsel_subset_t *subset)
{
    const size_t count = subset->count, ld = subset->factor.ld;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = k; i < count; i++)
            subset->factor.lower[i + k * ld] = subset->products[subset->columns[i] + k * subset->ld];
        for (size_t r = 0; r < subset->outputs; r++)
            subset->slopes[k + r * ld] = subset->right[subset->columns[k] + r * subset->ld];
    }
    FSEL_TRY(fsel_cholesky_factor(run, &subset->factor, count, 0, FSEL_LEAST_PIVOT));
    FSEL_TRY(fsel_cholesky_invert(run, &subset->factor, subset->upper));
    fsel_upper_diagonal(count, subset->upper, ld, subset->inverse_diagonal);
    fsel_upper_atb(count, subset->outputs, subset->upper, ld, subset->slopes, ld, subset->whitened, ld);
    fsel_ab(count, subset->outputs, count, subset->upper, ld, subset->whitened, ld, subset->slopes, ld,
            FSEL_SET);
    mark_places(subset);
    return FSEL_OK;
}

/* Through H = G_.S upper: taking d from A itself would lose it to rounding where columns are collinear. */
size_t fsel_subset_examine(const fsel_subset_t *subset, size_t first)
{
    enum {
        PANEL = 6
    };
    const size_t rows = fsel_min(CHUNK, subset->cols - first), count = subset->count, ld = subset->factor.ld;
    const double *upper = subset->upper;
    double *h = subset->work;
    for (size_t k = 0; k < count; k += PANEL)
        fsel_ab(rows, fsel_min(PANEL, count - k), fsel_min(k + PANEL, count), subset->products + first,
                subset->ld, upper + k * ld, ld, h + k * CHUNK, CHUNK, FSEL_SET);
    for (size_t k = 0; k < count; k += PANEL)
        fsel_abt(rows, fsel_min(PANEL, count - k), count - k, h + k * CHUNK, CHUNK, upper + k * (ld + 1), ld,
                 subset->t + k * CHUNK, CHUNK, FSEL_SET);
    for (size_t r = 0; r < subset->outputs; r++)
        memcpy(subset->r + r * CHUNK, subset->right + first + r * subset->ld, rows * sizeof(double));
    fsel_ab(rows, subset->outputs, count, h, CHUNK, subset->whitened, ld, subset->r, CHUNK, FSEL_SUBTRACT);
    memcpy(subset->d, subset->diagonal + first, rows * sizeof(double));
    for (size_t k = 0; k < count; k++)
        fsel_multiply(rows, h + k * CHUNK, h + k * CHUNK, h + k * CHUNK);
    for (size_t k = 0; k < count; k++)
        fsel_axpy(rows, -1, h + k * CHUNK, subset->d);
    return rows;
}
