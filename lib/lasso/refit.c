#include "lasso/fold.h"

#include "algebra/cholesky.h"
#include "kernels/products.h"
#include "model/sums.h"

#include <string.h>

/* A column that keeps less than this of its length, beside the earlier ones, all but depends on them. */
#define LEAST_OWN_LENGTH 1e-5

/* Factors the inner products of the columns, all brought to length 1. A last row, past the factor's order, is
 * y's. */
static fsel_status_t factor_columns(const fsel_run_t *run, const fsel_lasso_fold_t *fold,
                                    fsel_columns_t columns, fsel_pool_t *pool, fsel_cholesky_t *factor)
{
    const size_t count = columns.count, width = count + 1;
    *factor = fsel_cholesky_make(width, pool);
    double *shares = fsel_pool_doubles(pool, width, 1);
    double *vectors = fsel_pool_doubles(pool, fold->gram ? 0 : fold->ld, width);
    if (pool->failed)
        return fsel_no_memory(run, "the PLS refit");
    for (size_t a = width; a--;) {
        const size_t j = a < count ? columns.columns[a] : fold->cols;
        shares[a] = 1 / fsel_lasso_length(fold, j);
        if (!fold->gram)
            fsel_lasso_column(fold, j, shares[a], vectors + a * fold->ld);
        for (size_t b = a; fold->gram && b < width; b++)
            factor->lower[b + a * factor->ld] =
                shares[a] * fsel_lasso_gram(fold, j)[b < count ? columns.columns[b] : fold->cols] * shares[b];
    }
    if (!fold->gram)
        FSEL_TRY(fsel_lower_atb(run, &(fsel_product_t){width, width, fold->rows, vectors, fold->ld, vectors,
                                                       fold->ld, factor->lower, factor->ld, FSEL_SET}));
    fsel_pool_drop(pool, vectors);
    FSEL_TRY(fsel_cholesky_factor(run, factor, width, 0, FSEL_LEAST_PIVOT));
    factor->order = count;
    return FSEL_OK;
}

/* PLS depends only on the inner products of the columns, so any rows that have those will do. */
typedef enum {
    ROWS,  /* the fold's own */
    GRAM,  /* none, which is quickest, but squares the condition again */
    FACTOR /* those of a Cholesky factor */
} source_t;

/* The sets that need PLS. */
typedef struct {
    const fsel_lasso_fold_t *fold;
    source_t source;
    size_t components, count;
    fsel_columns_t sets[FSEL_PLS_MOST_SUBSETS]; /* as places in `united` */
    double *slopes[FSEL_PLS_MOST_SUBSETS];      /* of columns of length 1 */
    fsel_columns_t united;                      /* y's place in the fold follows them */
    double *lengths;                            /* that the table gives to those, and to y */
    size_t rows;                                /* of the table; the last is spare */
    double *table;
    bool is_dependent; /* the union of several sets is, and rounding may have swamped its factor */
    fsel_pls_system_t system;
    fsel_pool_t pool;
} refits_t;

static void add_set(refits_t *r, fsel_columns_t set, double *slopes)
{
    r->sets[r->count] = set;
    r->slopes[r->count++] = slopes;
}

/* Lists each column of the sets once, and turns the sets into places in that list.
 * @return false if there is no memory. */
static bool unite_sets(refits_t *r, bool scaled)
{
    size_t listed = 0, count = 0;
    for (size_t k = 0; k < r->count; k++)
        listed += r->sets[k].count;
    size_t *after = fsel_pool_zeros(&r->pool, r->fold->cols, sizeof *after); /* a column's place plus 1 */
    size_t *united = fsel_pool_take(&r->pool, 2 * listed + 1, sizeof *united);
    r->lengths = fsel_pool_doubles(&r->pool, listed + 1, 1);
    if (r->pool.failed)
        return false;
    size_t *places = united + listed + 1;
    for (fsel_columns_t *set = r->sets; set < r->sets + r->count; places += set++->count) {
        for (size_t i = 0; i < set->count; i++) {
            const size_t j = set->columns[i];
            if (!after[j]) {
                united[count++] = j;
                after[j] = count;
            }
            places[i] = after[j] - 1;
        }
        set->columns = places;
    }
    for (size_t a = 0; a < count; a++)
        r->lengths[a] = scaled ? 1 : fsel_lasso_length(r->fold, united[a]) * r->fold->system.unit;
    r->lengths[count] = 1;
    united[count] = r->fold->cols;
    r->united = (fsel_columns_t){count, united};
    return true;
}

/* The rows of L', which are fewer than the fold's. The factor is freed, to make room for the solver. */
static fsel_status_t tabulate_factor(const fsel_run_t *run, refits_t *r)
{
    const size_t count = r->united.count, rows = r->rows = count + 1;
    fsel_cholesky_t factor;
    FSEL_TRY(factor_columns(run, r->fold, r->united, &r->pool, &factor));
    for (size_t j = 0; r->count > 1 && j < count; j++)
        r->is_dependent = r->is_dependent || !(factor.lower[j * (factor.ld + 1)] > LEAST_OWN_LENGTH);
    r->table = fsel_pool_zeros(&r->pool, rows * rows, sizeof *r->table);
    if (!r->table)
        return fsel_no_memory(run, "the PLS refit");
    for (size_t j = 0; j <= count; j++)
        for (size_t i = 0; i < fsel_min(j + 1, count); i++)
            r->table[i + j * rows] = factor.lower[j + i * factor.ld] * r->lengths[j];
    fsel_pool_drop(&r->pool, factor.lower);
    return FSEL_OK;
}

/* The fold's own rows. Without a Gram matrix, a factor would cost more than all the components. */
static fsel_status_t tabulate_rows(const fsel_run_t *run, refits_t *r)
{
    const size_t count = r->united.count, rows = r->rows = r->fold->rows + 1;
    r->table = fsel_pool_doubles(&r->pool, rows, count + 1);
    if (!r->table)
        return fsel_no_memory(run, "the PLS refit");
    for (size_t a = 0; a <= count; a++) {
        const size_t j = r->united.columns[a];
        fsel_lasso_column(r->fold, j, r->lengths[a] / fsel_lasso_length(r->fold, j), r->table + a * rows);
    }
    return FSEL_OK;
}

/* The table's spare row is set to undo the centring that the solver will do. */
static fsel_status_t make_system_of_table(const fsel_run_t *run, refits_t *r)
{
    const size_t count = r->united.count, rows = r->rows;
    for (size_t j = 0; j <= count; j++) {
        double *column = r->table + j * rows;
        column[rows - 1] = -fsel_sum(rows - 1, column) / (1 + sqrt((double)rows));
    }
    const fsel_fold_t all = {
        .table = {.x = {r->table, rows, count, rows}, .y = {r->table + count * rows, rows, 1, rows}}};
    FSEL_TRY(fsel_pls_system_make(run, &all, FSEL_CENTRED, &r->system));
    fsel_pool_drop(&r->pool, r->table); /* the system has its own copy */
    r->system.scheme = r->source == FACTOR ? FSEL_PLS_DIRECT : FSEL_PLS_FASTEST;
    return FSEL_OK;
}

static fsel_status_t make_system_of_gram(const fsel_run_t *run, refits_t *r)
{
    const size_t count = r->united.count, ld = fsel_padded(count + 1), *columns = r->united.columns;
    double *gram = fsel_pool_doubles(&r->pool, ld, count + 2);
    if (!gram)
        return fsel_no_memory(run, "the PLS refit");
    double *shares = gram + ld * (count + 1);
    for (size_t a = 0; a <= count; a++)
        shares[a] = r->lengths[a] / fsel_lasso_length(r->fold, columns[a]);
    for (size_t a = 0; a <= count; a++) {
        const double *products = fsel_lasso_gram(r->fold, columns[a]);
        for (size_t b = 0; b <= count; b++)
            gram[b + a * ld] = shares[a] * products[columns[b]] * shares[b];
    }
    return fsel_pls_system_of_gram(run, count + 1, count, gram, &r->system);
}

static fsel_status_t make_system(const fsel_run_t *run, refits_t *r)
{
    if (r->source == GRAM)
        return make_system_of_gram(run, r);
    FSEL_TRY(r->source == FACTOR ? tabulate_factor(run, r) : tabulate_rows(run, r));
    return r->is_dependent ? FSEL_OK : make_system_of_table(run, r);
}

/* Moves the sets that this source cannot solve to `left`. */
static fsel_status_t refit_together(const fsel_run_t *run, refits_t *r, bool scaled, refits_t *left)
{
    fsel_pls_solution_t solutions[FSEL_PLS_MOST_SUBSETS] = {0};
    const refits_t given = *r;
    double *slopes = unite_sets(r, scaled) ? fsel_pool_doubles(&r->pool, r->united.count, 1) : NULL;
    if (!slopes)
        return fsel_no_memory(run, "the PLS refit");
    FSEL_TRY(make_system(run, r));
    if (!r->is_dependent)
        FSEL_TRY(
            fsel_pls_solve_subsets(run, &r->system, r->components, r->count, r->sets, &r->pool, solutions));
    for (size_t k = 0; k < r->count; k++) {
        if (!solutions[k].weights) {
            add_set(left, given.sets[k], given.slopes[k]);
            continue;
        }
        fsel_pls_slopes(&solutions[k], r->components, slopes);
        for (size_t i = 0; i < r->sets[k].count; i++)
            r->slopes[k][i] = slopes[r->sets[k].columns[i]] * r->lengths[r->sets[k].columns[i]];
    }
    return FSEL_OK;
}

/* Leaves `all` the sets that are still to do. */
static fsel_status_t refit_from(const fsel_run_t *run, source_t source, bool scaled, refits_t *all)
{
    refits_t r = *all;
    r.source = source;
    all->count = 0;
    const fsel_status_t status = r.count ? refit_together(run, &r, scaled, all) : FSEL_OK;
    fsel_pls_system_release(&r.system);
    fsel_pool_release(&r.pool);
    return status;
}

static fsel_status_t refit_by_pls(const fsel_run_t *run, refits_t *all, bool scaled)
{
    FSEL_TRY(refit_from(run, all->fold->gram ? GRAM : ROWS, scaled, all));
    FSEL_TRY(refit_from(run, FACTOR, scaled, all));
    for (size_t k = 0; k < all->count; k++) {
        refits_t lone = {.fold = all->fold, .components = all->components};
        add_set(&lone, all->sets[k], all->slopes[k]);
        FSEL_TRY(refit_from(run, FACTOR, scaled, &lone));
    }
    return FSEL_OK;
}

static fsel_status_t refit_by_least_squares(const fsel_run_t *run, const fsel_lasso_fold_t *fold,
                                            fsel_columns_t columns, double *slopes)
{
    fsel_pool_t pool = {0};
    fsel_cholesky_t factor;
    const fsel_status_t status = factor_columns(run, fold, columns, &pool, &factor);
    if (status == FSEL_OK) {
        for (size_t a = 0; a < columns.count; a++)
            slopes[a] = factor.lower[columns.count + a * factor.ld];
        fsel_cholesky_backward(&factor, 1, slopes, columns.count);
    }
    fsel_pool_release(&pool);
    return status;
}

fsel_status_t fsel_lasso_refit(const fsel_run_t *run, const fsel_lasso_fold_t *fold, size_t count,
                               const fsel_columns_t *sets, bool scaled, size_t components, double *slopes,
                               size_t ld)
{
    refits_t r = {.fold = fold, .components = components};
    for (size_t k = 0; k < count; k++) {
        if (sets[k].count > components)
            add_set(&r, sets[k], slopes + k * ld);
        else if (sets[k].count) /* PLS with every component is least squares */
            FSEL_TRY(refit_by_least_squares(run, fold, sets[k], slopes + k * ld));
    }
    FSEL_TRY(refit_by_pls(run, &r, scaled));
    for (size_t k = 0; k < count; k++)
        for (size_t a = 0; a < sets[k].count; a++)
            slopes[a + k * ld] *= fold->sd[fold->cols] / fold->sd[sets[k].columns[a]];
    return FSEL_OK;
}

/* `values` are the slopes of columns of length 1, and `solved` is L' times them. `diagonal`, of (L L')^-1, is
 * 1 over the squares of each column that the others cannot stand in for. */
typedef struct {
    fsel_cholesky_t factor;
    size_t *columns;
    double *values, *solved, *diagonal, *inverse;
} pruner_t;

/* Dropping column a moves the fitted values by values[a]^2 / diagonal[a].
 * @return false if even the cheapest column would cost more than is left of the budget. */
static bool drop_cheapest(pruner_t *p, double *budget)
{
    const size_t count = p->factor.order;
    size_t cheapest = 0;
    double least = INFINITY;
    for (size_t a = 0; a < count; a++) {
        const double cost = p->values[a] * p->values[a] / fmax(1, p->diagonal[a]);
        cheapest = cost < least ? a : cheapest;
        least = fmin(least, cost);
    }
    const fsel_cholesky_t rest = {count - cheapest, p->factor.ld,
                                  p->factor.lower + cheapest * (p->factor.ld + 1)};
    memset(p->inverse, 0, count * sizeof(double));
    p->inverse[cheapest] = 1;
    fsel_cholesky_forward(&rest, 1, p->inverse + cheapest, count);
    fsel_cholesky_backward(&p->factor, 1, p->inverse, count);
    *budget -= p->values[cheapest] * p->values[cheapest] / p->inverse[cheapest];
    if (!(*budget >= 0))
        return false;
    const double passed_on = p->values[cheapest] / p->inverse[cheapest];
    for (size_t a = 0; a + 1 < count; a++) {
        const size_t from = a + (a >= cheapest);
        p->values[a] = p->values[from] - passed_on * p->inverse[from];
        p->diagonal[a] = p->diagonal[from] - p->inverse[from] * p->inverse[from] / p->inverse[cheapest];
        p->columns[a] = p->columns[from];
    }
    fsel_cholesky_remove(&p->factor, cheapest, p->solved);
    return true;
}

fsel_status_t fsel_lasso_prune(const fsel_run_t *run, const fsel_lasso_fold_t *fold, double budget,
                               size_t *count, size_t *columns, double *slopes)
{
    if (*count < 2)
        return FSEL_OK;
    const size_t all = *count;
    pruner_t p = {.columns = columns, .values = slopes, .solved = fsel_pool_doubles(run->pool, all, 3)};
    FSEL_TRY(factor_columns(run, fold, (fsel_columns_t){all, columns}, run->pool, &p.factor));
    p.diagonal = p.solved + all;
    p.inverse = p.diagonal + all;
    FSEL_TRY(fsel_cholesky_inverse_diagonal(run, &p.factor, p.diagonal));
    for (size_t a = all; a--;) {
        slopes[a] *= fsel_lasso_length(fold, columns[a]);
        p.solved[a] = fsel_dot(all - a, p.factor.lower + a * (p.factor.ld + 1), slopes + a);
    }
    for (size_t turn = 0; p.factor.order > 1 && drop_cheapest(&p, &budget); turn++)
        FSEL_TRY(fsel_run_pace(run, turn, all * all));
    *count = p.factor.order;
    if (*count < all) /* the running values have gathered rounding */
        fsel_cholesky_backward(&p.factor, 1, memcpy(slopes, p.solved, *count * sizeof *slopes), all);
    for (size_t a = 0; a < *count; a++)
        slopes[a] /= fsel_lasso_length(fold, columns[a]);
    return FSEL_OK;
}
