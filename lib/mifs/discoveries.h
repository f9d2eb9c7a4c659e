/* False discovery rates (Benjamini and Hochberg 1995). After B shuffles, an observed statistic t has
 *     q = the least, over observed u <= t, of (1 + shuffled ones >= u) / (B * observed ones >= u).
 * The shuffled ones are pooled over the features and counted as they come, so none is stored. */
#ifndef FSEL_MIFS_DISCOVERIES_H
#define FSEL_MIFS_DISCOVERIES_H

#include "base/pool.h"

#include <stdint.h>

typedef struct {
    size_t count, workers;
    size_t *order; /* of the observed statistics, rising */
    size_t thresholds;
    double *threshold_list; /* their distinct values, less rounding; then infinity */
    uint32_t *threshold_of; /* per place in `order` */
    /* A statistic's leading bits index the lookup, which gives the thresholds below all such values. */
    uint64_t lowest_key;
    unsigned shift;
    size_t keys;
    uint32_t *lookup;
    size_t given_up;   /* the lowest thresholds, which are no longer counted in full */
    uint64_t *tallies; /* per worker, and in each by the number of thresholds reached */
} fsel_discoveries_t;

/* No statistic may be negative, and there is at least one.
 * @return false if there is no memory. */
bool fsel_discoveries_start(const double *observed, size_t count, size_t workers, fsel_pool_t *pool,
                            fsel_discoveries_t *discoveries);

void fsel_discoveries_tally(const fsel_discoveries_t *discoveries, size_t worker, const double *shuffled,
                            size_t count);

/* Stops counting for the statistics whose q-value must be above `most_q` after at most `shuffles`. Theirs
 * then only show that. Nearly all shuffled statistics are below the others, and cost one comparison.
 * @return Whether any is left. */
bool fsel_discoveries_narrow(fsel_discoveries_t *discoveries, size_t shuffles, double most_q);

/* How many shuffled statistics have reached the largest observed one. */
uint64_t fsel_discoveries_reached(const fsel_discoveries_t *discoveries);

/* Writes Benjamini and Hochberg's q-value for each observed statistic. It may be above 1. */
void fsel_discoveries_finish(const fsel_discoveries_t *discoveries, size_t shuffles, double *q_values);

#endif
