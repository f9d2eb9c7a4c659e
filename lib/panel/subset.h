/* Least squares on a subset S of the columns, and what each other column would add to it. For
 *     G = Z'Z + diag(ridge)  and a right side c,
 * it keeps A = G_SS^-1 and w = A c_S, and gives for a column j
 *     t = A G_Sj,    r = c_j - G_jS w,    d = G_jj - G_jS t. */
#ifndef FSEL_PANEL_SUBSET_H
#define FSEL_PANEL_SUBSET_H

#include "algebra/cholesky.h"
#include "gp/data.h"

enum {
    FSEL_SUBSET_CHUNK = 128 /* the columns that are examined together */
};

/* In place of a place in the subset. */
#define FSEL_ANY_PLACE (-1.0)
#define FSEL_NO_PLACE (-2.0)

/* What a panel must respect. */
typedef struct {
    fsel_columns_t kept;
    const double *axis; /* NULL for the columns' numbers */
    double gap;
    double noise; /* the variance of a future reading of a feature */
} fsel_constraints_t;

typedef struct {
    const fsel_gp_data_t *data;
    const fsel_constraints_t *constraints;
    size_t cols, outputs, ld;
    double *diagonal, *right; /* of G; c, columns x outputs */

    size_t kept, count, *columns; /* the first `kept` always stay */
    double *products;             /* G_.S */

    /* From fsel_subset_solve(). */
    fsel_cholesky_t factor;
    double *upper, *inverse_diagonal; /* A = upper upper' */
    double *whitened, *slopes;        /* upper' c_S, and w; both have the factor's `ld` */
    double *places; /* per column: the one place that it may take, since it is too near the column there */

    /* From fsel_subset_examine(), each with a row per column of the chunk. */
    double *t, *r, *d;
    double *work;

    /* The last columns of Z'Z that were computed. A column's slot counts from 1, and is 0 if it has none. */
    size_t cached, capacity, *cache_slots, *cache_columns;
    double *cache;
} fsel_subset_t;

/* It uses the data's Gram matrix if that has one. The subset starts with the kept columns that vary, and has
 * room for `most` others. The diagonal has no ridge but the readings' noise, and the right side is 0. */
fsel_status_t fsel_subset_make(const fsel_run_t *run, const fsel_gp_data_t *data,
                               const fsel_constraints_t *constraints, size_t most, fsel_subset_t *subset);

/* Adds a ridge to the diagonal, and leaves only the kept columns. */
void fsel_subset_restart(fsel_subset_t *subset, double ridge);

/* A place of `count` adds the column. */
void fsel_subset_put(fsel_subset_t *subset, size_t place, size_t column);
void fsel_subset_drop(fsel_subset_t *subset, size_t place);

fsel_status_t fsel_subset_solve(const fsel_run_t *run, fsel_subset_t *subset);

/* @return How many columns from `first` on it examined. */
size_t fsel_subset_examine(const fsel_subset_t *subset, size_t first);

#endif
