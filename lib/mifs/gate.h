/* The false-discovery gate: a rank test and the information, each scored against shuffles of the response. */
#ifndef FSEL_MIFS_GATE_H
#define FSEL_MIFS_GATE_H

#include "mifs/exchange.h"
#include "mifs/information.h"

typedef struct {
    const fsel_exchange_t *exchange;
    const fsel_levels_t *levels; /* with ranks, of the rows that take part in the exchange */
    const size_t *row_list;      /* the row behind each of theirs */

    /* The response, by row. */
    size_t rows, classes;
    const uint8_t *class_of; /* or its level */
    const uint32_t *ranks;   /* NULL for classes */

    size_t shuffles; /* the most */
    fsel_random_t random;
    const fsel_matrix_t *x; /* only for classes of which one is small: the values, for a third test */
    double most_q;          /* a q-value above this is only known to be so */
} fsel_gate_t;

/* Enough shuffles for a lone feature to show a q-value of `rate`. */
size_t fsel_gate_shuffles(double rate);

/* Writes a q-value for each column: 1 for a constant one, which does not count as a test. */
fsel_status_t fsel_gate_test(const fsel_run_t *run, const fsel_gate_t *gate, double *q_values);

#endif
