/* MacKay's rule (1992). With prior variances v, slopes b and R = (Z diag(v) Z' + noise I)^-1, the likelihood
 * is stationary where, for each column,
 *     seen = |b_j|^2 (n - 1) / (v_j Q)    equals    expected = v_j z_j' R z_j,
 * so v_j is multiplied by their ratio. A few steps stop well short of the sparse optimum, which overfits.
 * Along a spectrum both sides are smoothed first. Elsewhere the step is halved, on the log scale. */
#include "gp/relevance.h"

#include "kernels/products.h"

enum {
    MOST_ORDER = 400, /* larger problems learn from a sample of the rows */
    STEPS = 4,
    SMOOTHINGS = 3,

    PANEL = 48
};

#define LEAST_VARIANCE 1e-12
/* The smoothing's sd, as a share of the spectrum. */
#define BANDWIDTH (1.0 / 60)

typedef struct {
    fsel_gp_solve_t *solve;
    fsel_matrix_t z;
    double *gram, *cross; /* by columns: Z'Z and Z'y */
    double *variances, *seen, *expected, *work;
} learning_t;

static fsel_status_t tune_and_invert(const fsel_run_t *run, fsel_gp_solve_t *solve)
{
    fsel_gp_ridge_start(&solve->ridge);
    FSEL_TRY(fsel_gp_ridge_tune(run, &solve->ridge, solve->least_noise * solve->ridge.size));
    FSEL_TRY(fsel_gp_ridge_solve(run, &solve->ridge));
    return fsel_gp_ridge_invert(run, &solve->ridge);
}

/* With R = U U', b_j = v_j z_j'alpha, and z_j' R z_j = |U'z_j|^2. */
static fsel_status_t step_by_rows(const fsel_run_t *run, const learning_t *l)
{
    const fsel_gp_ridge_t *ridge = &l->solve->ridge;
    const size_t rows = l->z.rows, ld = ridge->ld;
    FSEL_TRY(fsel_gram_of_rows(FSEL_SPAN(run, 0, 0.5), rows, l->z.cols, l->z.values, l->z.ld, l->variances,
                               ridge->matrix));
    FSEL_TRY(tune_and_invert(run, l->solve));
    for (size_t first = 0; first < l->z.cols; first += PANEL) {
        const size_t width = fsel_min(PANEL, l->z.cols - first);
        const double *z = fsel_column(&l->z, first);
        fsel_upper_atb(rows, width, ridge->upper, ridge->factor.ld, z, l->z.ld, l->work, ld);
        for (size_t j = 0; j < width; j++)
            l->expected[first + j] =
                l->variances[first + j] * fsel_dot(rows, l->work + j * ld, l->work + j * ld);
        fsel_atb(width, ridge->outputs, rows, z, l->z.ld, ridge->solution, ld, l->work, PANEL, FSEL_SET);
        for (size_t r = 0; r < ridge->outputs; r++)
            for (size_t j = 0; j < width; j++)
                l->seen[first + j] +=
                    l->variances[first + j] * l->work[j + r * PANEL] * l->work[j + r * PANEL];
        FSEL_TRY(fsel_run_pace(run, first / PANEL, 8 * rows * rows));
    }
    return FSEL_OK;
}

/* The ridge is on the columns times sqrt(v), so expected = 1 - noise * its inverse's diagonal. */
static fsel_status_t step_by_columns(const fsel_run_t *run, const learning_t *l)
{
    const fsel_gp_ridge_t *ridge = &l->solve->ridge;
    const size_t cols = l->z.cols, ld = ridge->ld;
    double *root = l->work;
    for (size_t j = 0; j < cols; j++)
        root[j] = sqrt(l->variances[j]);
    for (size_t j = 0; j < cols; j++) {
        fsel_multiply(cols, root, l->gram + j * ld, ridge->matrix + j * ld);
        fsel_scale(cols, root[j], ridge->matrix + j * ld, ridge->matrix + j * ld);
    }
    for (size_t r = 0; r < ridge->outputs; r++)
        fsel_multiply(cols, root, l->cross + r * ld, ridge->right + r * ld);
    FSEL_TRY(tune_and_invert(run, l->solve));
    fsel_upper_diagonal(cols, ridge->upper, ridge->factor.ld, l->expected);
    for (size_t j = 0; j < cols; j++) {
        l->expected[j] = fmax(1 - ridge->noise * l->expected[j], 1e-14);
        for (size_t r = 0; r < ridge->outputs; r++)
            l->seen[j] += ridge->solution[j + r * ld] * ridge->solution[j + r * ld];
    }
    return FSEL_OK;
}

/* Exponential smoothing, there and back a few times, is nearly Gaussian. */
static void smooth(size_t count, double sd, double *restrict first, double *restrict second)
{
    const double spread = sd * sd / SMOOTHINGS, kept = spread / (spread + 1 + sqrt(1 + 2 * spread));
    for (size_t pass = 0; pass < 2 * (size_t)SMOOTHINGS; pass++) {
        double a = 0, b = 0;
        for (size_t k = 0; k < count; k++) {
            const size_t j = pass % 2 ? count - 1 - k : k;
            first[j] = a = kept * a + (1 - kept) * first[j];
            second[j] = b = kept * b + (1 - kept) * second[j];
        }
    }
}

static void update(const learning_t *l, const fsel_spectrum_t *spectrum)
{
    const fsel_gp_ridge_t *ridge = &l->solve->ridge;
    const double per_misfit = ((double)ridge->rows - 1) / ridge->misfit;
    for (size_t s = 0; spectrum && s < spectrum->segments; s++) {
        const size_t first = fsel_segment_start(spectrum, s);
        smooth(fsel_segment_length(spectrum, s), BANDWIDTH * (double)spectrum->count, l->seen + first,
               l->expected + first);
    }
    double largest = 1e-200;
    for (size_t j = 0; j < l->z.cols; j++) {
        const double ratio = l->seen[j] * per_misfit / (l->expected[j] + 1e-200);
        l->variances[j] *= spectrum && j < spectrum->count ? ratio : sqrt(ratio);
        largest = l->variances[j] > largest ? l->variances[j] : largest;
    }
    for (size_t j = 0; j < l->z.cols; j++)
        l->variances[j] = l->variances[j] / largest + LEAST_VARIANCE;
}

static fsel_status_t start_by_columns(const fsel_run_t *run, learning_t *l)
{
    fsel_gp_solve_t *solve = l->solve;
    FSEL_TRY(fsel_gp_solve_start(run, solve, l->z.cols, false));
    FSEL_TRY(fsel_gp_grams(run, solve->data, &l->gram));
    fsel_gp_normal_equations(solve, &(fsel_gp_products_t){.grams = l->gram}, FSEL_ALL_ROWS, l->work);
    l->cross =
        fsel_pool_copy(run->pool, solve->ridge.right, solve->ridge.ld * solve->ridge.outputs, sizeof(double));
    return l->cross ? FSEL_OK : fsel_no_memory(run, "the columns' relevance");
}

/* Evenly spaced training rows, centred again. */
static fsel_status_t start_on_sample(const fsel_run_t *run, learning_t *l)
{
    const fsel_centred_t *centred = &l->solve->data->centred;
    fsel_gp_ridge_t *ridge = &l->solve->ridge;
    const size_t cols = centred->cols, outputs = l->solve->outputs.count;
    double *z = fsel_pool_doubles(run->pool, MOST_ORDER, cols + 1);
    if (!z || !fsel_gp_ridge_make(MOST_ORDER, outputs, run->pool, ridge))
        return fsel_no_memory(run, "a sample of the rows");
    double *axis = z + MOST_ORDER * cols;
    for (size_t i = 0; i < MOST_ORDER; i++)
        axis[i] = centred->sqrt_weight[i * centred->fitted / MOST_ORDER];
    fsel_scale(MOST_ORDER, 1 / sqrt(fsel_dot(MOST_ORDER, axis, axis)), axis, axis);
    for (size_t j = 0; j < cols + outputs; j++) {
        const double *from = fsel_centred_column(centred, j < cols ? j : j + l->solve->outputs.first);
        double *to = j < cols ? z + j * MOST_ORDER : ridge->right + (j - cols) * ridge->ld;
        for (size_t i = 0; i < MOST_ORDER; i++)
            to[i] = from[i * centred->fitted / MOST_ORDER];
        fsel_axpy(MOST_ORDER, -fsel_dot(MOST_ORDER, axis, to), axis, to);
    }
    l->z = (fsel_matrix_t){z, MOST_ORDER, cols, MOST_ORDER};
    ridge->rows = MOST_ORDER;
    ridge->expects_signal = l->solve->expects_signal;
    ridge->mean_axis = axis;
    return FSEL_OK;
}

fsel_status_t fsel_gp_relevance(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                const fsel_spectrum_t *spectrum, double *variances)
{
    const fsel_centred_t *centred = &solve->data->centred;
    const size_t rows = centred->fitted, cols = centred->cols, outputs = solve->outputs.count;
    learning_t l = {
        solve,
        {centred->x, rows, cols, centred->ld},
        .variances = variances,
        .seen = fsel_pool_doubles(run->pool, cols, 1),
        .expected = fsel_pool_doubles(run->pool, cols, 1),
        .work = fsel_pool_doubles(run->pool, fsel_padded(fsel_min(rows, MOST_ORDER)) + outputs, PANEL)};
    if (run->pool->failed)
        return fsel_no_memory(run, "the columns' relevance");
    if (fsel_min(rows, cols) > MOST_ORDER)
        FSEL_TRY(start_on_sample(run, &l));
    else
        FSEL_TRY(cols < rows ? start_by_columns(FSEL_SPAN(run, 0, 0), &l)
                             : fsel_gp_solve_start(run, solve, rows, true));
    for (size_t j = 0; j < cols; j++)
        variances[j] = 1;
    for (size_t step = 0; step < STEPS; step++) {
        memset(l.seen, 0, cols * sizeof *l.seen);
        FSEL_TRY((l.gram ? step_by_columns : step_by_rows)(FSEL_TURN(run, step, STEPS), &l));
        update(&l, spectrum);
    }
    return FSEL_OK;
}
