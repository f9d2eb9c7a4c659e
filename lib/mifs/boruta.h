/* Boruta (Kursa and Rudnicki 2010). In each round a forest sees the candidates and permuted copies of them,
 * their shadows, and a candidate scores a hit if its importance beats every shadow's. It is confirmed, or
 * rejected, once its hits, or misses, are too many for a fair coin. */
#ifndef FSEL_MIFS_BORUTA_H
#define FSEL_MIFS_BORUTA_H

#include "forest/bagging.h"

typedef struct {
    const fsel_outcome_t *outcome;
    const fsel_variables_t *candidates; /* at least one */
    size_t trees, rounds;
    fsel_random_t random;
    size_t enough_hits; /* these confirm a candidate without the test; SIZE_MAX for the published rule */
    size_t most_draws;  /* as in fsel_bagging_t */
} fsel_boruta_t;

/* Both outputs are indexed by the column of X, and only the candidates' are written.
 * @param status      One of the FSEL_BORUTA_ values.
 * @param importance  The mean over the rounds that the candidate took part in. */
fsel_status_t fsel_boruta_run(const fsel_run_t *run, const fsel_boruta_t *boruta, double *status,
                              double *importance);

/* The fewest hits in each count of rounds, from 0 to `rounds`, that a fair coin gives with a probability
 * under 0.01 / candidates; above that count where none does.
 * @param chances  Room for rounds + 1. */
void fsel_boruta_critical_hits(size_t candidates, size_t rounds, double *chances, size_t *critical_hits);

#endif
