#include "gp/linear.h"

#include "kernels/kernels.h"

fsel_status_t fsel_gp_linear(const fsel_run_t *run, fsel_gp_solve_t *solve, fsel_pool_t *pool, fsel_gp_t *gp)
{
    const fsel_gp_data_t *data = solve->data;
    const fsel_centred_t *centred = &data->centred;
    const fsel_gp_ridge_t *ridge = &solve->ridge;
    const size_t rows = centred->fitted, cols = centred->cols;
    if (!fsel_gp_make(data, solve->outputs, pool, gp))
        return fsel_no_memory(run, "a Gaussian process");
    FSEL_TRY(fsel_gp_solve_start(run, solve, data->by_rows ? rows : cols, data->by_rows));
    if (data->by_rows) {
        memcpy(ridge->matrix, data->gram, ridge->ld * rows * sizeof(double));
        FSEL_TRY(fsel_gp_solve_by_rows(run, solve));
        fsel_atb(cols, ridge->outputs, rows, centred->x, centred->ld, ridge->solution, ridge->ld, gp->slopes,
                 cols, FSEL_SET);
    } else {
        FSEL_TRY(fsel_gp_solve_by_columns(run, solve, &(fsel_gp_products_t){.grams = data->gram}));
        for (size_t r = 0; r < ridge->outputs; r++)
            memcpy(gp->slopes + r * cols, ridge->solution + r * ridge->ld, cols * sizeof(double));
    }
    gp->noise = ridge->noise / ridge->size;
    gp->raised = solve->raised;
    return FSEL_OK;
}
