#include "gp/tuned.h"

#include "gp/metric.h"

enum {
    MOST_TUNING_ROWS = 300,
    FOLD_EVALUATIONS = 10 /* later ones gain under 1%, which only a model that is kept is worth */
};

/* Replicates would pass for signal at a short length, so only every so many rows of a group are taken. Their
 * share of the noise is then that many times as large. `seen` has a 0 for each row. */
static size_t sample_rows(const fsel_centred_t *centred, size_t stride, size_t *seen, size_t *sample)
{
    size_t count = 0;
    for (size_t i = 0; i < centred->fitted; i++)
        if (stride == 1 || seen[fsel_group_of(centred->fold.strata, centred->source_row[i])]++ % stride == 0)
            sample[count++] = i;
    const size_t kept = fsel_min(count, MOST_TUNING_ROWS);
    for (size_t k = 0; k < kept; k++)
        sample[k] = sample[k * count / kept];
    return kept;
}

fsel_status_t fsel_gp_tuned(const fsel_run_t *run, const fsel_gp_solve_t *solve, const fsel_gp_t *linear,
                            double independent, fsel_pool_t *pool, fsel_gp_t *gp)
{
    const fsel_gp_data_t *data = solve->data;
    const size_t rows = data->centred.fitted, stride = data->replicated ? (size_t)lround(1 / independent) : 1;
    size_t *sample = fsel_pool_take(run->pool, rows, sizeof *sample),
           *seen = fsel_pool_zeros(run->pool, data->centred.fold.table.x.rows, sizeof *seen);
    if (!sample || !seen)
        return fsel_no_memory(run, "a sample of the rows");
    const size_t count = sample_rows(&data->centred, stride, seen, sample);
    /* A label says less than a response does, so classes are fitted more cautiously. */
    fsel_gp_tuning_t plan = data->centred.class_of
                                ? (fsel_gp_tuning_t){FSEL_RATIONAL_QUADRATIC, 12, 0.5, count, sample}
                                : (fsel_gp_tuning_t){FSEL_MULTIQUADRIC, 30, 0.7, count, sample};
    plan.evaluations = rows < data->centred.rows ? FOLD_EVALUATIONS : plan.evaluations;
    fsel_gp_metric_t metric;
    fsel_gp_geometry_t geometry;
    FSEL_TRY(fsel_gp_metric(run, data, linear, solve->ridge.noise, &plan, &metric));
    FSEL_TRY(fsel_gp_geometry_of(run, data, metric.axes, pool, &geometry));
    return fsel_gp_curved(
        run, &(fsel_gp_solve_t){data, linear->outputs, .known_noise = metric.noise * (double)stride},
        &geometry, metric.kernel, pool, gp);
}
