/* What a training row's nearest neighbours say its class is. */
#ifndef FSEL_RFSC_VOTES_H
#define FSEL_RFSC_VOTES_H

#include "draft/draft.h"
#include "rfsc/search.h"
#include "rfsc/space.h"

/* Rows that tie for a neighbourhood's last places share them, so the order of the rows does not matter. */
typedef struct {
    double totals[FSEL_SCALES]; /* 3, 5 and 7, unless there are fewer neighbours */
    double counts[FSEL_SCALES][FSEL_LIMIT_CLASSES];
} fsel_votes_t;

/* Threads call it together, for different rows. */
typedef void fsel_tally_t(void *context, size_t row, const fsel_votes_t *votes);

/* Polls the training rows outside its own group for each of the training rows listed; NULL lists all.
 * @param approximate  As in the search. */
fsel_status_t fsel_count_votes(const fsel_run_t *run, const fsel_centred_t *centred,
                               const fsel_space_t *space, const size_t *rows, size_t count, bool approximate,
                               fsel_tally_t *tally, void *context);

/* The log odds of a class in one neighbourhood. The halves keep a unanimous vote finite. */
static inline double fsel_consistency(const fsel_votes_t *votes, size_t scale, size_t c)
{
    const double count = votes->counts[scale][c];
    return log((count + 0.5) / (votes->totals[scale] - count + 0.5));
}

/* Which labels to trust and which features to prefer, as one set of training rows sees it. */
typedef struct {
    bool *trusted;      /* per training row, in fsel_centre()'s order; at least half of each class */
    double *importance; /* per column: its VIP for the neighbours' votes on each row */
    size_t *order;      /* the columns, best first */
    size_t varying;     /* how many of them are not constant */
} fsel_label_screen_t;

/* `components` caps those of its two PLS fits. The screen is in `pool`. */
fsel_status_t fsel_screen_labels(const fsel_run_t *run, const fsel_task_t *task, const fsel_fold_t *fold,
                                 size_t components, fsel_pool_t *pool, fsel_label_screen_t *screen);

/* The published form, which classifies by these votes alone. */
fsel_status_t fsel_rfsc_published(const fsel_run_t *run, const fsel_task_t *task, fsel_draft_t *draft);

#endif
