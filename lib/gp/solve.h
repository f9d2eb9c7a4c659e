/* Tunes and solves a process in either form of gp/ridge.h, and predicts each of the data's folds from the
 * other rows at the same noise. */
#ifndef FSEL_GP_SOLVE_H
#define FSEL_GP_SOLVE_H

#include "gp/data.h"
#include "gp/ridge.h"

typedef struct {
    const fsel_gp_data_t *data;
    fsel_outputs_t outputs;
    double least_noise; /* as a share of the ridge's size */
    bool expects_signal;
    double known_noise;    /* in the kernel's units; 0 to find the likeliest */
    double *held_out;      /* training rows x outputs, as the data's y is; written if the data has folds */
    bool raised;           /* afterwards: the folds asked for more than the likeliest noise */
    fsel_gp_ridge_t ridge; /* has the solution afterwards */
} fsel_gp_solve_t;

/* Makes the ridge, and for the form by rows its right side. */
fsel_status_t fsel_gp_solve_start(const fsel_run_t *run, fsel_gp_solve_t *solve, size_t order, bool by_rows);

/* The caller has put the centred kernel in the ridge. */
fsel_status_t fsel_gp_solve_by_rows(const fsel_run_t *run, fsel_gp_solve_t *solve);

/* The features F of the form by columns, which are centred as the data's x is. */
typedef struct {
    /* For each of the data's parts, the Gram matrix of [F Y sqrt_weight], with every response. Where F is Z,
     * that of Z alone, and there is no `apply`. */
    const double *grams;
    /* Writes some rows of F times the ridge's solution. */
    fsel_status_t (*apply)(const fsel_run_t *run, void *context, size_t first, size_t rows, double *out,
                           size_t ld);
    void *context;
} fsel_gp_products_t;

fsel_status_t fsel_gp_solve_by_columns(const fsel_run_t *run, fsel_gp_solve_t *solve,
                                       const fsel_gp_products_t *products);

/* Fills the ridge from all the parts but one, or with FSEL_ALL_ROWS from all.
 * @param means  Receives the means of the features and then of the outputs. */
void fsel_gp_normal_equations(fsel_gp_solve_t *solve, const fsel_gp_products_t *products, size_t without,
                              double *means);

#endif
