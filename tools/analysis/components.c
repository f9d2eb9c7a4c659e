#include "analysis/components.h"

#include "base/memory.h"

#include <math.h>

enum {
    FEWEST_STEPS = 8,
    MOST_STEPS = 300
};

/* Over all the steps for one component. Where they run out, the next component is nearly as large, and a mix
 * of the two makes as good a picture. */
static const double most_cells = 3e7, tolerance = 1e-7;

static double sum_of_squares(const double *values, const bool *passive, size_t rows)
{
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += passive[i] ? 0 : values[i] * values[i];
    return sum;
}

void standardise(const double *column, const bool *passive, size_t rows, bool scaled, double *out)
{
    double mean = 0, count = 0;
    for (size_t i = 0; i < rows; i++)
        if (!passive[i] && !isnan(column[i]))
            mean += (column[i] - mean) / ++count;
    for (size_t i = 0; i < rows; i++)
        out[i] = isnan(column[i]) ? 0 : column[i] - mean;
    const double sd = sqrt(sum_of_squares(out, passive, rows) / count);
    for (size_t i = 0; scaled && i < rows; i++)
        out[i] = sd > 0 ? out[i] / sd : 0;
}

/* One step of the power method, from scores to unit loadings and back. It reads each column once.
 * `active` has room for a value per row. */
static void improve(const fsel_matrix_t *x, const bool *passive, double *scores, double *loadings,
                    double *active)
{
    const double length = sqrt(sum_of_squares(scores, passive, x->rows));
    double squares = 0;
    for (size_t i = 0; i < x->rows; i++) {
        active[i] = passive[i] || length == 0 ? 0 : scores[i] / length;
        scores[i] = 0;
    }
    for (size_t j = 0; j < x->cols; j++) {
        const double *column = x->values + j * x->rows;
        double loading = 0;
        for (size_t i = 0; i < x->rows; i++)
            loading += active[i] * column[i];
        for (size_t i = 0; i < x->rows; i++)
            scores[i] += loading * column[i];
        loadings[j] = loading;
        squares += loading * loading;
    }
    const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t j = 0; j < x->cols; j++)
        loadings[j] *= scale;
    for (size_t i = 0; i < x->rows; i++)
        scores[i] *= scale;
}

/* Takes the largest component out of `values`. @return Its sum of squares. */
static double remove_component(double *values, size_t rows, size_t cols, const bool *passive, double *scores)
{
    const fsel_matrix_t x = {values, rows, cols, 0};
    const size_t steps = (size_t)fmin(fmax(most_cells / (double)(rows * cols), FEWEST_STEPS), MOST_STEPS);
    double *loadings = allocate(cols, sizeof *loadings), *active = allocate(rows, sizeof *active), size = 0;
    for (size_t i = 0; i < rows; i++) /* any start that no design will be orthogonal to */
        scores[i] = sin((double)i * (double)i + 1);
    for (size_t step = 0; step < steps; step++) {
        const double before = size;
        improve(&x, passive, scores, loadings, active);
        size = sum_of_squares(scores, passive, rows);
        if (size - before <= tolerance * size)
            break;
    }
    for (size_t j = 0; j < cols; j++)
        for (size_t i = 0; i < rows; i++)
            values[i + j * rows] -= scores[i] * loadings[j];
    release(active);
    release(loadings);
    return size;
}

components_t principal_components(const fsel_matrix_t *x, const bool *passive, bool scaled)
{
    double *values = allocate(x->rows * x->cols, sizeof *values), total = 0;
    for (size_t j = 0; j < x->cols; j++) {
        standardise(x->values + j * x->rows, passive, x->rows, scaled, values + j * x->rows);
        total += sum_of_squares(values + j * x->rows, passive, x->rows);
    }
    components_t components;
    for (size_t k = 0; k < 2; k++) {
        components.scores[k] = allocate(x->rows, sizeof(double));
        const double size = remove_component(values, x->rows, x->cols, passive, components.scores[k]);
        components.shares[k] = total > 0 ? size / total : 0;
    }
    release(values);
    return components;
}
