#include "gp/solve.h"

#include "kernels/kernels.h"

/* With replicates the noise is raised by this factor, for as long as the held-out error falls to that share.
 */
#define NOISE_RAISE 4
#define WORTHWHILE 0.99

typedef struct {
    fsel_gp_solve_t *solve;
    const fsel_gp_products_t *products; /* by columns */
    double *means;
    fsel_cholesky_t block; /* by rows */
} folding_t;

fsel_status_t fsel_gp_solve_start(const fsel_run_t *run, fsel_gp_solve_t *solve, size_t order, bool by_rows)
{
    fsel_gp_ridge_t *ridge = &solve->ridge;
    if (!fsel_gp_ridge_make(order, solve->outputs.count, run->pool, ridge))
        return fsel_no_memory(run, "a Gaussian process");
    ridge->rows = solve->data->centred.fitted;
    ridge->expects_signal = solve->expects_signal;
    ridge->mean_axis = by_rows ? solve->data->mean_axis : NULL;
    for (size_t r = 0; by_rows && r < ridge->outputs; r++)
        memcpy(ridge->right + r * ridge->ld, fsel_gp_response(solve->data, solve->outputs.first + r),
               order * sizeof(double));
    return FSEL_OK;
}

/* A fold's residuals are R^-1 alpha, over its own rows of alpha and its own block R of the inverse kernel
 * (Rasmussen and Williams 2006, 5.4.2, for one row). */
static fsel_status_t hold_out_by_rows(const fsel_run_t *run, folding_t *folding, size_t part)
{
    const fsel_gp_solve_t *solve = folding->solve;
    const fsel_gp_ridge_t *ridge = &solve->ridge;
    fsel_cholesky_t *block = &folding->block;
    const size_t first = fsel_gp_part_start(solve->data, part),
                 rows = fsel_gp_part_start(solve->data, part + 1) - first, ld = ridge->factor.ld;
    const double *upper = ridge->upper + first * (ld + 1), *axis = ridge->mean_axis + first;
    fsel_abt(rows, rows, ridge->order - first, upper, ld, upper, ld, block->lower, block->ld, FSEL_SET);
    for (size_t j = 0; j < rows; j++)
        fsel_axpy(rows, -axis[j] / (ridge->size + ridge->noise), axis, block->lower + j * block->ld);
    FSEL_TRY(fsel_cholesky_factor(run, block, rows, 1e-12 / (ridge->size + ridge->noise), FSEL_LEAST_PIVOT));
    for (size_t r = 0; r < ridge->outputs; r++) {
        double *out = solve->held_out + first + r * ridge->order;
        fsel_scale(rows, -1, ridge->solution + first + r * ridge->ld, out);
        fsel_cholesky_solve(block, 1, out, rows);
        fsel_axpy(rows, 1, ridge->right + first + r * ridge->ld, out);
    }
    return FSEL_OK;
}

/* Adds a part's F'F and F'y to the ridge, and its F'sqrt_weight to `sums` unless that is NULL. */
static void add_products(const fsel_gp_solve_t *solve, const fsel_gp_products_t *products, size_t part,
                         double *sums)
{
    const fsel_centred_t *centred = &solve->data->centred;
    const fsel_gp_ridge_t *ridge = &solve->ridge;
    const size_t cols = ridge->order, width = products->apply ? cols + centred->responses + 1 : cols,
                 ld = fsel_padded(width);
    const size_t first = fsel_gp_part_start(solve->data, part),
                 rows = fsel_gp_part_start(solve->data, part + 1) - first;
    const double *gram = products->grams + part * ld * width, *z = centred->x + first;
    for (size_t j = 0; j < cols; j++)
        fsel_axpy(cols, 1, gram + j * ld, ridge->matrix + j * ridge->ld);
    if (products->apply) {
        for (size_t r = 0; r < ridge->outputs; r++)
            fsel_axpy(cols, 1, gram + (cols + solve->outputs.first + r) * ld, ridge->right + r * ridge->ld);
        if (sums)
            fsel_axpy(cols, 1, gram + (width - 1) * ld, sums);
        return;
    }
    fsel_atb(cols, ridge->outputs, rows, z, centred->ld,
             fsel_gp_response(solve->data, solve->outputs.first) + first, centred->ld, ridge->right,
             ridge->ld, FSEL_ADD);
    if (sums)
        fsel_atb(cols, 1, rows, z, centred->ld, centred->sqrt_weight + first, centred->ld, sums, cols,
                 FSEL_ADD);
}

void fsel_gp_normal_equations(fsel_gp_solve_t *solve, const fsel_gp_products_t *products, size_t without,
                              double *means)
{
    const fsel_gp_data_t *data = solve->data;
    fsel_gp_ridge_t *ridge = &solve->ridge;
    const size_t cols = ridge->order, outputs = ridge->outputs, size = ridge->ld * cols,
                 ld = data->centred.ld;
    double total = 0, *y_means = means + cols;
    memset(ridge->matrix, 0, size * sizeof(double));
    memset(ridge->right, 0, ridge->ld * outputs * sizeof(double));
    memset(means, 0, (cols + outputs) * sizeof(double));
    ridge->squares = 0;
    for (size_t part = 0; part < fsel_gp_parts(data); part++) {
        const size_t first = fsel_gp_part_start(data, part),
                     rows = fsel_gp_part_start(data, part + 1) - first;
        const double *y = fsel_gp_response(data, solve->outputs.first) + first,
                     *root = data->centred.sqrt_weight + first;
        if (part == without)
            continue;
        add_products(solve, products, part, without == FSEL_ALL_ROWS ? NULL : means);
        for (size_t r = 0; r < outputs; r++)
            ridge->squares += fsel_dot(rows, y + r * ld, y + r * ld);
        if (without == FSEL_ALL_ROWS) /* which are centred already */
            continue;
        fsel_atb(outputs, 1, rows, y, ld, root, ld, y_means, outputs, FSEL_ADD);
        total += fsel_dot(rows, root, root);
    }
    if (without == FSEL_ALL_ROWS)
        return;
    fsel_scale(cols + outputs, 1 / total, means, means);
    for (size_t j = 0; j < cols + outputs; j++)
        fsel_axpy(cols, -total * means[j], means,
                  j < cols ? ridge->matrix + j * ridge->ld : ridge->right + (j - cols) * ridge->ld);
}

static fsel_status_t hold_out_by_columns(const fsel_run_t *run, folding_t *folding, size_t part)
{
    fsel_gp_solve_t *solve = folding->solve;
    const fsel_centred_t *centred = &solve->data->centred;
    fsel_gp_ridge_t *ridge = &solve->ridge;
    const size_t first = fsel_gp_part_start(solve->data, part),
                 rows = fsel_gp_part_start(solve->data, part + 1) - first;
    fsel_gp_normal_equations(solve, folding->products, part, folding->means);
    FSEL_TRY(fsel_gp_ridge_solve(run, ridge));
    if (folding->products->apply)
        FSEL_TRY(folding->products->apply(run, folding->products->context, first, rows,
                                          solve->held_out + first, centred->fitted));
    else
        fsel_ab(rows, ridge->outputs, ridge->order, centred->x + first, centred->ld, ridge->solution,
                ridge->ld, solve->held_out + first, centred->fitted, FSEL_SET);
    for (size_t r = 0; r < ridge->outputs; r++) {
        const double offset = folding->means[ridge->order + r] -
                              fsel_dot(ridge->order, folding->means, ridge->solution + r * ridge->ld);
        fsel_axpy(rows, offset, centred->sqrt_weight + first, solve->held_out + first + r * centred->fitted);
    }
    return FSEL_OK;
}

/* At the ridge's noise. */
static fsel_status_t solve_once(const fsel_run_t *run, folding_t *folding)
{
    fsel_gp_solve_t *solve = folding->solve;
    const size_t folds = solve->data->folds ? solve->data->folds->count : 0;
    for (size_t part = 0; folding->products && part < folds; part++)
        FSEL_TRY(hold_out_by_columns(run, folding, part));
    if (folding->products && folds)
        fsel_gp_normal_equations(solve, folding->products, FSEL_ALL_ROWS, folding->means);
    FSEL_TRY(fsel_gp_ridge_solve(run, &solve->ridge));
    if (!folding->products && folds)
        FSEL_TRY(fsel_gp_ridge_invert(run, &solve->ridge));
    for (size_t part = 0; !folding->products && part < folds; part++)
        FSEL_TRY(hold_out_by_rows(run, folding, part));
    return FSEL_OK;
}

static double held_out_squares(const fsel_gp_solve_t *solve)
{
    const size_t rows = solve->data->centred.fitted;
    double sum = 0;
    for (size_t r = 0; r < solve->outputs.count; r++) {
        const double *y = fsel_gp_response(solve->data, solve->outputs.first + r),
                     *held_out = solve->held_out + r * rows;
        for (size_t i = 0; i < rows; i++)
            sum += (y[i] - held_out[i]) * (y[i] - held_out[i]);
    }
    return sum;
}

/* Replicates predict each other, so the likelihood finds too little noise. The folds keep them together. */
static fsel_status_t raise_noise(const fsel_run_t *run, folding_t *folding)
{
    fsel_gp_ridge_t *ridge = &folding->solve->ridge;
    double best = ridge->noise, least = held_out_squares(folding->solve), last = least;
    while (ridge->noise < 100 * ridge->size) {
        ridge->noise *= NOISE_RAISE;
        FSEL_TRY(solve_once(run, folding));
        const double squares = held_out_squares(folding->solve);
        if (squares < WORTHWHILE * least) {
            best = ridge->noise;
            least = squares;
            folding->solve->raised = true;
        }
        if (squares * WORTHWHILE > last || squares > 1.1 * least)
            break;
        last = squares;
    }
    ridge->noise = best;
    return solve_once(run, folding);
}

static fsel_status_t tune_and_solve(const fsel_run_t *run, folding_t *folding)
{
    fsel_gp_solve_t *solve = folding->solve;
    fsel_gp_ridge_start(&solve->ridge);
    solve->ridge.noise = fmax(solve->known_noise, FSEL_LEAST_NOISE * solve->ridge.size);
    if (solve->known_noise == 0)
        FSEL_TRY(fsel_gp_ridge_tune(run, &solve->ridge, solve->least_noise * solve->ridge.size));
    FSEL_TRY(solve_once(run, folding));
    return solve->data->folds && solve->data->replicated ? raise_noise(run, folding) : FSEL_OK;
}

fsel_status_t fsel_gp_solve_by_rows(const fsel_run_t *run, fsel_gp_solve_t *solve)
{
    size_t largest = 0;
    for (size_t part = 0; solve->data->folds && part < solve->data->folds->count; part++)
        largest = fsel_max(largest, fsel_fold_size(solve->data->folds, part));
    folding_t folding = {solve, .block = fsel_cholesky_make(largest, run->pool)};
    return folding.block.lower ? tune_and_solve(run, &folding) : fsel_no_memory(run, "the held-out values");
}

fsel_status_t fsel_gp_solve_by_columns(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                       const fsel_gp_products_t *products)
{
    folding_t folding = {
        solve, products, fsel_pool_doubles(run->pool, solve->ridge.order + solve->ridge.outputs, 1), {0}};
    if (!folding.means)
        return fsel_no_memory(run, "the held-out values");
    fsel_gp_normal_equations(solve, products, FSEL_ALL_ROWS, folding.means);
    return tune_and_solve(run, &folding);
}
