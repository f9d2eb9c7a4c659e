#include "pls/fold.h"

#include "kernels/kernels.h"
#include "model/format.h"

/* Below this share of a column's sum of squares, centring on all rows lost too many digits of a fold. */
#define NEGLIGIBLE 1e-12
enum {
    FEW_ROWS = 8,
    COLUMNS_AHEAD = 16
};

static fsel_moments_t training_moments(const fsel_pls_system_t *system, const fsel_pls_fold_t *fold, size_t j)
{
    const fsel_fold_t *source = &system->centred.fold;
    const double *column = fsel_centred_source(&system->centred, j);
    const double origin = column[system->centred.source_row[fold->first ? 0 : fold->held]];
    double mean = 0, squares = 0;
    for (size_t i = 0; i < system->centred.rows; i++)
        if (fsel_fold_trains(source->folds, fold->index, i))
            mean += fsel_weight(&source->table, i) * (column[i] - origin);
    mean /= fold->total;
    for (size_t i = 0; i < system->centred.rows; i++)
        if (fsel_fold_trains(source->folds, fold->index, i))
            squares +=
                fsel_weight(&source->table, i) * (column[i] - origin - mean) * (column[i] - origin - mean);
    return (fsel_moments_t){.mean = origin + mean,
                            .squares = fsel_is_constant(origin + mean, squares, fold->total) ? 0 : squares};
}

/* A fold often holds a few rows, and then a kernel's call and reduction would be most of the work. */
static void sum_held_out(size_t count, const double *sqrt_weight, const double *held, double *sum,
                         double *squares)
{
    *sum = count > FEW_ROWS ? fsel_dot(count, sqrt_weight, held) : 0;
    *squares = count > FEW_ROWS ? fsel_dot(count, held, held) : 0;
    for (size_t i = 0; count <= FEW_ROWS && i < count; i++) {
        *sum += sqrt_weight[i] * held[i];
        *squares += held[i] * held[i];
    }
}

/* Sets `shift`, and leaves each column's training sum of squares in `squared_scale`. */
static void remove_held_out(const fsel_pls_system_t *system, fsel_pls_fold_t *fold)
{
    const fsel_centred_t *centred = &system->centred;
    const size_t width = centred->cols + centred->responses;
    const double *sqrt_weight = centred->sqrt_weight + fold->first, share = 1 / fold->total;
    if (fold->change) {
        memcpy(fold->squared_scale, fold->change->squares, centred->cols * sizeof(double));
        memset(fold->shift, 0, centred->cols * sizeof(double)); /* only the tall scheme reads it */
    }
    for (size_t j = fold->change ? centred->cols : 0; j < width; j++) {
        const double *held = centred->x + fold->first + j * centred->ld;
        double sum, own;
        if (j + COLUMNS_AHEAD < width)
            fsel_prefetch(fsel_min(fold->held + 7, 32), held + COLUMNS_AHEAD * centred->ld);
        sum_held_out(fold->held, sqrt_weight, held, &sum, &own);
        double squares = centred->squares[j] - own - sum * sum * share;
        if (squares < FSEL_PLS_CANCELLED * centred->squares[j]) {
            squares = training_moments(system, fold, j).squares;
            fold->needs_own_centring =
                fold->needs_own_centring || (squares > 0 && squares < NEGLIGIBLE * centred->squares[j]);
        }
        fold->shift[j] = -sum * share;
        fold->squared_scale[j] = squares;
    }
}

/* A held-out row that alone sets X's or Y's unit would make the fold's products underflow. */
static bool is_dwarfed(size_t count, const double *squares, double unit)
{
    const double largest = fsel_kernels()->largest(count, squares);
    return largest > 0 && largest * unit * unit < NEGLIGIBLE;
}

/* Turns those sums of squares into the squared factors, in place. */
static void set_scales(const fsel_pls_system_t *system, fsel_pls_fold_t *fold)
{
    const fsel_centred_t *centred = &system->centred;
    const bool scaled = fold->scaled;
    double *squares = fold->squared_scale;
    fold->needs_own_centring = fold->needs_own_centring ||
                               is_dwarfed(centred->responses, squares + centred->cols, system->y_unit) ||
                               (!scaled && is_dwarfed(centred->cols, squares, system->unit));
    fold->unit = scaled ? 1 : system->unit;
    const double degrees = fsel_dof(fold->total), unscaled = system->unit * system->unit;
    for (size_t j = 0; j < centred->cols; j++)
        squares[j] = squares[j] == 0 ? 0 : scaled ? degrees / squares[j] : unscaled;
    for (size_t j = centred->cols; j < centred->cols + centred->responses; j++)
        squares[j] = squares[j] == 0 ? 0 : system->y_unit * system->y_unit;
    fold->trace = scaled ? fsel_dot(centred->cols, squares, centred->squares) : 0;
    for (size_t j = 0; !scaled && j < centred->cols; j++)
        fold->trace += unscaled * centred->squares[j];
}

static void place_rows(const fsel_pls_system_t *system, fsel_pls_fold_t *fold)
{
    const fsel_centred_t *centred = &system->centred;
    fold->first = centred->fitted;
    fold->held = centred->rows - centred->fitted;
    fold->total = centred->total;
    if (fold->held || fold->index == FSEL_ALL_ROWS)
        return;
    fold->first = centred->fold.folds->start[fold->index];
    fold->held = fsel_fold_size(centred->fold.folds, fold->index);
    double held_weight = 0;
    for (size_t i = fold->first; i < fold->first + fold->held; i++)
        held_weight += fsel_weight(&centred->fold.table, centred->source_row[i]);
    fold->total -= held_weight;
    fold->needs_own_centring = fold->total < FSEL_PLS_CANCELLED * centred->total;
}

fsel_status_t fsel_pls_fold_make(const fsel_run_t *run, const fsel_pls_system_t *system, size_t index,
                                 const fsel_pls_request_t *request, fsel_pool_t *pool, fsel_pls_fold_t *fold)
{
    const fsel_centred_t *centred = &system->centred;
    const size_t width = centred->cols + centred->responses;
    *fold = (fsel_pls_fold_t){.index = index, .scaled = request->scaled, .change = request->change};
    if (!fold->change)
        FSEL_TRY(fsel_fold_check(run, &centred->fold.table, index));
    place_rows(system, fold);
    if (fold->needs_own_centring)
        return FSEL_OK;
    const size_t most = fsel_min(fsel_min(request->components, FSEL_MOST_COMPONENTS),
                                 fsel_min(centred->cols, centred->rows - fold->held - 1));
    fold->most = most;
    fold->squared_scale = fsel_pool_doubles(pool, width, 2);
    fold->pw_inverse = fsel_pool_doubles(pool, most, most + centred->responses);
    fold->scores = fsel_pool_doubles(pool, fold->held, most + 1);
    if (pool->failed)
        return fsel_no_memory(run, "a fold");
    fold->shift = fold->squared_scale + width;
    fold->y_loadings = fold->pw_inverse + most * most;
    if (fold->first < centred->fitted) {
        remove_held_out(system, fold);
    } else {
        memcpy(fold->squared_scale, centred->squares, width * sizeof(double));
        memset(fold->shift, 0, width * sizeof(double));
    }
    set_scales(system, fold);
    if (fold->held)
        fsel_scale(fold->held, 1 / sqrt(fold->total), centred->sqrt_weight + fold->first, fold->scores);
    return FSEL_OK;
}

void fsel_pls_start_column(const fsel_pls_fold_t *fold)
{
    double *column = fsel_pls_next_column(fold);
    memset(column, 0, fold->most * sizeof *column);
    column[fold->reached] = 1;
}

void fsel_pls_subtract_columns(const fsel_pls_fold_t *fold, const double *amounts)
{
    const size_t a = fold->reached;
    fsel_ab(a, 1, a, fold->pw_inverse, fold->most, amounts, a, fsel_pls_next_column(fold), a, FSEL_SUBTRACT);
}
