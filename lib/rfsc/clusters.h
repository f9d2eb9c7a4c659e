/* The approximate search. Each class's references are clustered, and a query meets only the
 * clusters whose means are nearest to it, and the nearest of every class. A cluster has about
 * sqrt(references) / 2 rows. */
#ifndef FSEL_RFSC_CLUSTERS_H
#define FSEL_RFSC_CLUSTERS_H

#include "rfsc/block.h"

size_t fsel_cluster_size(size_t references);

/* Turns boxes into clusters, by one round of k-means; more rounds do not pay. They then have means, and some
 * may be empty. */
fsel_status_t fsel_cluster_boxes(const fsel_run_t *run, const fsel_matrix_t *points, fsel_boxes_t *boxes);

/* For a plan whose boxes are clusters. */
fsel_status_t fsel_search_clusters(const fsel_run_t *run, fsel_search_plan_t *plan);

#endif
