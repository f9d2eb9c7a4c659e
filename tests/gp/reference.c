#include "gp/reference.h"

#include "gp/linear.h"

static double weight_of(const table_t *table, size_t row)
{
    return table->weights ? table->weights[row] : 1;
}

long double eliminate(size_t order, size_t width, long double *a)
{
    long double log_det = 0;
    for (size_t k = 0; k < order; k++) {
        size_t best = k;
        for (size_t i = k; i < order; i++)
            best = fabsl(a[i * width + k]) > fabsl(a[best * width + k]) ? i : best;
        const long double pivot = a[best * width + k];
        log_det += logl(fabsl(pivot));
        for (size_t j = k; j < width; j++) {
            const long double scaled = a[best * width + j] / pivot;
            a[best * width + j] = a[k * width + j];
            a[k * width + j] = scaled;
        }
        for (size_t i = 0; i < order; i++)
            for (size_t j = width; i != k && j-- > k;)
                a[i * width + j] -= a[i * width + k] * a[k * width + j];
    }
    return log_det;
}

/* (K + noise / weights) alpha + mean = y, and alpha sums to 0. */
plain_gp_t plain_gp(const table_t *table, const double *kernel, double noise, const fsel_folds_t *folds,
                    size_t fold)
{
    const size_t n = table->rows, width = n + 1 + table->responses;
    long double *a = test_memory((n + 1) * width, sizeof *a), total = 0;
    plain_gp_t gp = {test_memory(n * table->responses, sizeof *a), test_memory(table->responses, sizeof *a),
                     0, 0};
    for (size_t i = 0; i < n; i++) {
        a[i * width + i] = 1;
        if (folds && !fsel_fold_trains(folds, fold, i))
            continue;
        for (size_t j = 0; j < n; j++)
            a[i * width + j] = kernel[i + j * n] + (i == j ? (long double)noise / weight_of(table, i) : 0);
        a[i * width + n] = a[n * width + i] = 1;
        for (size_t r = 0; r < table->responses; r++)
            a[i * width + n + 1 + r] = table->y[i + r * n];
        gp.log_det += logl(weight_of(table, i));
        total += weight_of(table, i);
    }
    gp.log_det += eliminate(n + 1, width, a) - logl(total);
    for (size_t r = 0; r < table->responses; r++) {
        gp.mean[r] = a[n * width + n + 1 + r];
        for (size_t i = 0; i < n; i++) {
            gp.alpha[i + r * n] = a[i * width + n + 1 + r];
            gp.misfit += gp.alpha[i + r * n] * table->y[i + r * n];
        }
    }
    return gp;
}

double plain_value(const plain_gp_t *gp, const table_t *table, const double *kernel, size_t row,
                   size_t response)
{
    long double sum = gp->mean[response];
    for (size_t i = 0; i < table->rows; i++)
        sum += kernel[i + row * table->rows] * gp->alpha[i + response * table->rows];
    return (double)sum;
}

/* The mean of the diagonal, after weighting and centring. */
static double size_of(const table_t *table, const double *kernel)
{
    const size_t n = table->rows;
    long double trace = 0, whole = 0, total = 0;
    for (size_t i = 0; i < n; i++) {
        total += weight_of(table, i);
        trace += weight_of(table, i) * kernel[i * (n + 1)];
        for (size_t j = 0; j < n; j++)
            whole += weight_of(table, i) * weight_of(table, j) * kernel[i + j * n];
    }
    return (double)(trace - whole / total) / (double)n;
}

double plain_noise(const table_t *table, const double *kernel)
{
    const double size = size_of(table, kernel), contrasts = (double)table->rows - 1;
    long double least = HUGE_VALL;
    double best = 0;
    for (int step = 8; step >= -40; step--) {
        const double noise = size * pow(10, step / 4.0);
        const plain_gp_t gp = plain_gp(table, kernel, noise, NULL, 0);
        const long double cost =
            contrasts * logl(gp.misfit) + gp.log_det - 2 * logl(gp.log_det - contrasts * logl(noise));
        best = cost < least ? noise : best;
        least = fminl(least, cost);
    }
    return best;
}

table_t plain_scaled(const table_t *table)
{
    table_t z = copy_table(table);
    for (size_t j = 0; j < z.cols; j++) {
        double *column = column_of(&z, j), total = 0, sum = 0, squares = 0;
        for (size_t i = 0; i < z.rows; i++) {
            total += weight_of(table, i);
            sum += weight_of(table, i) * column[i];
        }
        for (size_t i = 0; i < z.rows; i++)
            squares += weight_of(table, i) * pow(column[i] - sum / total, 2);
        for (size_t i = 0; i < z.rows; i++)
            column[i] = (column[i] - sum / total) / sqrt(squares / total * (double)z.cols);
    }
    return z;
}

double *linear_kernel(const table_t *z)
{
    double *kernel = test_doubles(z->rows * z->rows);
    for (size_t k = 0; k < z->rows * z->rows; k++)
        for (size_t j = 0; j < z->cols; j++)
            kernel[k] += column_of(z, j)[k / z->rows] * column_of(z, j)[k % z->rows];
    return kernel;
}

static double shape_at(const fsel_gp_t *gp, double squared)
{
    const double base = 1 + gp->rate * squared;
    return gp->shape == FSEL_MULTIQUADRIC ? -sqrt(base) : 1 / (base * base);
}

double *curved_kernel(const table_t *z, const fsel_gp_t *gp)
{
    const size_t n = z->rows, dimensions = gp->space->dimensions;
    const double base = 1 + 2 * gp->rate,
                 tilt = gp->shape == FSEL_MULTIQUADRIC ? gp->rate / sqrt(base) : 4 * gp->rate / pow(base, 3);
    double *scores = test_doubles(n * dimensions), *kernel = linear_kernel(z);
    for (size_t k = 0; k < n * dimensions; k++)
        for (size_t j = 0; j < z->cols; j++)
            scores[k] += column_of(z, j)[k / dimensions] * gp->space->axes[j + k % dimensions * z->cols];
    for (size_t k = 0; k < n * n; k++) {
        const double *a = scores + k / n * dimensions, *b = scores + k % n * dimensions;
        double squared = 0;
        for (size_t d = 0; d < dimensions; d++) {
            squared += (a[d] - b[d]) * (a[d] - b[d]);
            kernel[k] -= a[d] * b[d];
        }
        kernel[k] = shape_at(gp, squared) + tilt * kernel[k];
    }
    return kernel;
}

double value_of(const fsel_gp_t *gp, const table_t *table, size_t row, size_t output)
{
    const fsel_gp_space_t *space = gp->space;
    double scores[32] = {0};
    long double sum = gp->offsets[output];
    for (size_t j = 0; j < gp->cols; j++) {
        const double z = (column_of(table, j)[row] - gp->centre[j]) * gp->scale[j];
        sum += z * gp->slopes[j + output * gp->cols];
        for (size_t d = 0; space && d < space->dimensions; d++)
            scores[d] += z * space->axes[j + d * gp->cols];
    }
    for (size_t k = 0; space && k < space->points; k++) {
        double squared = 0;
        for (size_t d = 0; d < space->dimensions; d++)
            squared += pow(scores[d] - space->places[k + d * space->points], 2);
        sum += gp->weights[k + output * space->points] * shape_at(gp, squared);
    }
    return (double)sum;
}

table_t with_weights(table_t table)
{
    table.weights = test_doubles(table.rows);
    for (size_t i = 0; i < table.rows; i++)
        table.weights[i] = 0.5 + (double)(i % 3);
    return table;
}

fsel_gp_solve_t open_solve(const fsel_run_t *run, const table_t *table, const fsel_folds_t *folds,
                           size_t fold)
{
    fsel_gp_data_t *data = test_memory(1, sizeof *data);
    const fsel_fold_t rows = {inner_table(table), folds, fold, {table->cols, NULL}, .strata = NULL};
    expect_ok(fsel_gp_data_open(run, &rows, 0, data));
    expect_ok(fsel_gp_data_multiply(run, data));
    return (fsel_gp_solve_t){data,
                             {0, table->responses},
                             .expects_signal = true,
                             .held_out = test_doubles(table->rows * table->responses)};
}

fsel_gp_t fit_process(const fsel_run_t *run, fsel_gp_solve_t *solve, size_t dimensions, fsel_shape_t shape)
{
    fsel_gp_t gp;
    fsel_gp_geometry_t geometry;
    if (!dimensions) {
        expect_ok(fsel_gp_linear(run, solve, run->pool, &gp));
        return gp;
    }
    expect_ok(fsel_gp_geometry(run, solve->data, dimensions, run->pool, &geometry));
    expect_ok(fsel_gp_curved(run, solve, &geometry, fsel_gp_kernel(shape, sqrt(2)), run->pool, &gp));
    return gp;
}
