#include "rfsc/votes.h"

typedef struct {
    size_t classes;
    double tolerance;
    fsel_tally_t *tally;
    void *context;
} counting_t;

/* `edge` is the distance of the neighbourhood's last row. */
static void share_places(const counting_t *counting, const fsel_nearest_t *nearest, double places,
                         double edge, double *counts)
{
    double tied[FSEL_LIMIT_CLASSES], all_tied = 0;
    for (size_t c = 0; c < counting->classes; c++) {
        const double *distances = nearest[c].distances;
        size_t inside = 0;
        while (inside < FSEL_NEAREST && distances[inside] < edge - counting->tolerance)
            inside++;
        size_t reached = inside;
        while (reached < FSEL_NEAREST && distances[reached] <= edge + counting->tolerance)
            reached++;
        counts[c] = (double)inside;
        tied[c] = (double)(reached - inside) + (reached == FSEL_NEAREST ? nearest[c].ties : 0);
        places -= counts[c];
        all_tied += tied[c];
    }
    for (size_t c = 0; all_tied > 0 && c < counting->classes; c++)
        counts[c] += places * tied[c] / all_tied;
}

static void count_votes(void *context, size_t stage, size_t row, const fsel_nearest_t *nearest)
{
    (void)stage;
    const counting_t *counting = context;
    fsel_nearest_t overall = nearest[0];
    for (size_t c = 1; c < counting->classes; c++)
        for (size_t k = 0; k < FSEL_NEAREST; k++)
            fsel_nearest_offer(overall.distances, nearest[c].distances[k]);
    const size_t found = fsel_nearest_found(&overall);
    fsel_votes_t votes;
    for (size_t scale = 0; scale < FSEL_SCALES; scale++) {
        const size_t places = fsel_min(fsel_neighbourhood(scale), found);
        votes.totals[scale] = (double)places;
        share_places(counting, nearest, (double)places, places ? overall.distances[places - 1] : 0,
                     votes.counts[scale]);
    }
    counting->tally(counting->context, row, &votes);
}

fsel_status_t fsel_count_votes(const fsel_run_t *run, const fsel_centred_t *centred,
                               const fsel_space_t *space, const size_t *rows, size_t count, bool approximate,
                               fsel_tally_t *tally, void *context)
{
    counting_t counting = {centred->responses, space->variance > 0 ? FSEL_TIE * space->variance : 1, tally,
                           context};
    const fsel_neighbour_search_t search = {.points = space->points,
                                            .references = centred->fitted,
                                            .classes = counting.classes,
                                            .class_of = centred->class_of,
                                            .group_of = centred->group_of,
                                            .queries = rows,
                                            .query_count = count,
                                            .tolerance = counting.tolerance,
                                            .approximate = approximate,
                                            .visit = count_votes,
                                            .context = &counting};
    return fsel_find_neighbours(run, &search);
}
