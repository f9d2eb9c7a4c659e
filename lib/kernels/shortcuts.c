#include "model/shortcuts.h"

#include "base/sizes.h"
#include "kernels/kernels.h"
#include "kernels/tiles/tiles.h"
#include "model/predictors.h"

enum {
    CACHE_LINE = 64,
    LEAST_ROWS = 8,
    SUMS = FSEL_CHAINS + 1,
    /* Rows times outputs, where X is read in place: long stretches of a column, whose sums stay in the cache.
     */
    STREAMED_VALUES = 8192
};

uint32_t fsel_model_checksum(const void *bytes, size_t size)
{
    return fsel_kernels()->checksum(0, bytes, size);
}

static bool is_linear(const fsel_view_t *view)
{
    const uint32_t known = 1U << FSEL_SECTION_SHAPE | 1U << FSEL_SECTION_FILL | 1U << FSEL_SECTION_STEPS |
                           1U << FSEL_SECTION_AXIS_STEPS | 1U << FSEL_SECTION_LINEAR;
    return fsel_view_has(view, FSEL_SECTION_LINEAR) &&
           !(view->tags & fsel_kinds_with(FSEL_REQUIRED) & ~known);
}

static bool needs_tiles(const fsel_steps_t *steps)
{
    return steps->window || steps->fill.at;
}

/* The work holds the outputs and the sums of each, and then any tile and a few of its features. */
fsel_linear_batch_t fsel_linear_batch_plan(const fsel_sample_t *sample, size_t rows)
{
    const size_t outputs = sample->view.outputs;
    const bool tiled = needs_tiles(&sample->steps);
    if (rows < LEAST_ROWS || !is_linear(&sample->view))
        return (fsel_linear_batch_t){0};
    rows = fsel_min(rows, tiled ? FSEL_TILE_ROWS
                                : fsel_max(FSEL_TILE_ROWS, fsel_padded(STREAMED_VALUES / outputs)));
    const size_t width = outputs * (1 + SUMS) + (tiled ? sample->steps.reads + FSEL_TILE_FEATURES : 0);
    return (fsel_linear_batch_t){rows, rows * width + FSEL_TILE_ROWS + CACHE_LINE / sizeof(double), NULL};
}

typedef struct {
    const fsel_matrix_t *x;
    size_t first;
    fsel_tile_t tile; /* only its steps and rows are used where X is read in place */
    double *features;
} source_t;

static const double *column_of(const source_t *source, size_t j)
{
    return fsel_column(source->x, fsel_word(source->tile.steps->columns, j)) + source->first;
}

/* Lists `count` features of the rows, from `first` on. */
static void list_features(const fsel_tile_kernels_t *kernels, source_t *source, size_t first, size_t count,
                          const double **columns)
{
    fsel_tile_t *tile = &source->tile;
    const fsel_steps_t *steps = tile->steps;
    if (!steps->window) {
        for (size_t k = 0; k < count; k++)
            columns[k] =
                needs_tiles(steps) ? tile->raw + (first + k) * tile->rows : column_of(source, first + k);
        return;
    }
    double *filtered[FSEL_TILE_FEATURES];
    for (size_t k = 0; k < count; k++)
        columns[k] = filtered[k] = source->features + k * tile->rows;
    kernels->filter(tile, first, count, filtered);
}

static void sum_terms(const fsel_view_t *view, const fsel_linear_view_t *linear, source_t *source,
                      double *sums)
{
    const fsel_tile_kernels_t *kernels = fsel_tile_kernels();
    const size_t rows = source->tile.rows;
    memset(sums, 0, rows * SUMS * view->outputs * sizeof *sums);
    if (needs_tiles(source->tile.steps))
        kernels->load(source->x, source->first, &source->tile);
    for (size_t j = 0; j < view->used; j += FSEL_TILE_FEATURES) {
        const size_t count = fsel_min(FSEL_TILE_FEATURES, view->used - j);
        const double *columns[FSEL_TILE_FEATURES];
        list_features(kernels, source, j, count, columns);
        for (size_t r = 0; r < view->outputs; r++)
            kernels->add_terms(&(fsel_terms_t){rows, count, columns, fsel_reals_from(linear->centre, j),
                                               fsel_reals_from(linear->slopes, j + r * view->used),
                                               sums + r * SUMS * rows});
    }
}

const double *fsel_linear_batch_add(const fsel_linear_batch_t *batch, const fsel_sample_t *sample,
                                    const fsel_matrix_t *x, size_t first, size_t rows)
{
    const fsel_view_t *view = &sample->view;
    const bool tiled = needs_tiles(&sample->steps);
    double *outputs = batch->work + fsel_gap_to_multiple(batch->work, CACHE_LINE) / sizeof *outputs;
    double *sums = outputs + rows * view->outputs, *features = sums + rows * SUMS * view->outputs;
    source_t source = {
        x,
        first,
        {.steps = &sample->steps, .rows = rows, .raw = tiled ? features + rows * FSEL_TILE_FEATURES : NULL},
        features};
    fsel_linear_view_t linear;
    fsel_linear_view(view, &linear);
    sum_terms(view, &linear, &source, sums);
    for (size_t r = 0; r < view->outputs; r++, sums += SUMS * rows) {
        const double offset = fsel_real(linear.offsets, r);
        for (size_t i = 0; i < rows; i++) /* a reading starts from 0 too, which drops the sign of a zero */
            outputs[i + r * rows] = (tiled ? source.tile.faults[i] : 0) +
                                    (offset + fsel_join_chains(sums + i, rows, sums[i + FSEL_CHAINS * rows]));
    }
    return outputs;
}
