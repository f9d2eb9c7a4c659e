/* The panel of each size on the training rows of one fold, and its model. */
#ifndef FSEL_PANEL_PATH_H
#define FSEL_PANEL_PATH_H

#include "draft/draft.h"
#include "gp/process.h"
#include "panel/search.h"

typedef struct {
    const fsel_task_t *task;
    const fsel_task_t *noisy; /* the same rows with one draw of the readings' noise; NULL if there is none */
    fsel_matrix_t y;          /* each response over its unit */
    fsel_constraints_t constraints;
    size_t most;
    size_t most_training; /* for the model of each size in a fold; 0 for all rows */
    bool curved;
    double independent; /* the share of the rows that count as independent */
} fsel_panel_problem_t;

typedef struct {
    const fsel_panel_problem_t *problem;
    fsel_fold_t fold, noisy;
    fsel_gp_data_t data; /* of all the columns */
    fsel_panel_sets_t candidates;
} fsel_panel_path_t;

/* Searches. Everything is in the run's pool. */
fsel_status_t fsel_panel_path(const fsel_run_t *run, const fsel_panel_problem_t *problem,
                              const fsel_fold_t *fold, fsel_panel_path_t *path);

typedef struct {
    fsel_columns_t columns;
    fsel_gp_t gp;
} fsel_panel_model_t;

/* For a size above the largest that was found, it takes that.
 * @param held_out  Receives the values of the fold's held-out rows; NULL for a fit to all rows. */
fsel_status_t fsel_panel_model_of_size(const fsel_run_t *run, const fsel_panel_path_t *path, size_t size,
                                       fsel_panel_model_t *model, double *held_out);

/* Writes the importance, the directions and the stand-ins of a model of all rows.
 * @param units  Per output, what turns the model's values into the caller's.
 * @param error  Its held-out sum of squares. */
fsel_status_t fsel_panel_evidence(const fsel_run_t *run, const fsel_panel_path_t *path,
                                  const fsel_panel_model_t *model, const double *units, double error,
                                  fsel_draft_t *draft);

#endif
