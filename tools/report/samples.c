/* The plots with a mark for each sample. */
#include "analysis/components.h"
#include "analysis/suspects.h"
#include "base/grid.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

/* Past this, only every so-many-th ordinary point is drawn, to keep the page light. */
enum {
    MOST_DOTS = 3000
};

typedef struct {
    const double *x, *y;
    const char *x_name, *y_name;
    size_t *marked, marked_count; /* the most notable first */
    const int32_t *colours;       /* by row; may be NULL */
} scatter_t;

static void draw_sample(const chart_t *chart, const dataset_t *dataset, const scatter_t *scatter, size_t row,
                        const char *class)
{
    chart_dot(chart, scatter->x[row], scatter->y[row], class,
              format("%s: %s %.4g, %s %.4g", shortened(sample_title(dataset, row), 60), scatter->x_name,
                     scatter->x[row], scatter->y_name, scatter->y[row]));
}

static void draw_scatter(chart_t *chart, const dataset_t *dataset, const scatter_t *scatter)
{
    const size_t rows = dataset->data.x.rows;
    bool *is_marked = allocate(rows, sizeof *is_marked);
    for (size_t i = 0; i < scatter->marked_count; i++)
        is_marked[scatter->marked[i]] = true;
    for (size_t row = 0; row < rows; row += 1 + rows / MOST_DOTS)
        if (!is_marked[row])
            draw_sample(chart, dataset, scatter, row,
                        !scatter->colours                 ? "dot"
                        : scatter->colours[row] < COLOURS ? format("c%d", (int)scatter->colours[row])
                                                          : "unused");
    for (size_t i = 0; i < scatter->marked_count && i < MOST_DOTS; i++)
        draw_sample(chart, dataset, scatter, scatter->marked[i], "alarm");
    for (size_t i = 0; i < scatter->marked_count && i < MOST_LABELS; i++)
        chart_reserve(chart, scatter->x[scatter->marked[i]], scatter->y[scatter->marked[i]]);
    for (size_t i = 0; i < scatter->marked_count && i < MOST_LABELS; i++) {
        const size_t row = scatter->marked[i];
        chart_label(chart, scatter->x[row], scatter->y[row], sample_title(dataset, row));
    }
}

static const box_t whole_chart = {0, 0, HALF_WIDTH, CHART_HEIGHT};

/* Of the rows that are not marked, stretched towards the others. */
static range_t usual_range(const double *values, size_t rows, const scatter_t *scatter)
{
    double *usual = memcpy(allocate(rows, sizeof *usual), values, rows * sizeof *usual);
    for (size_t i = 0; i < scatter->marked_count; i++)
        usual[scatter->marked[i]] = NAN;
    const range_t range = stretched(range_of(usual, rows), range_of(values, rows));
    release(usual);
    return range;
}

/* The wild rows, and the others that are missed by far. */
static void mark_misses(const findings_t *findings, size_t response, scatter_t *scatter)
{
    const size_t rows = findings->dataset->data.x.rows;
    scatter->marked = allocate(rows, sizeof *scatter->marked);
    for (size_t k = 0; k < findings->wild_count; k++)
        scatter->marked[scatter->marked_count++] = findings->wild[k].row;
    for (blame_t blame = BLAME_RESPONSE; blame <= BLAME_FEATURES; blame++) {
        size_t *missed;
        for (size_t i = 0, count = suspect_rows(findings, response, blame, &missed); i < count; i++)
            if (!findings->wild_count || findings->sound.weights[missed[i]] > 0)
                scatter->marked[scatter->marked_count++] = missed[i];
    }
}

void plot_predictions(FILE *out, const findings_t *findings, size_t response)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    const char *name = dataset->responses.items[response];
    scatter_t scatter = {.x = dataset->data.y.values + response * rows,
                         .y = findings->held_out + response * rows,
                         .x_name = "measured",
                         .y_name = "predicted"};
    mark_misses(findings, response, &scatter);
    const range_t predicted = usual_range(scatter.y, rows, &scatter);
    const range_t range = padded(
        range_with(range_with(usual_range(scatter.x, rows, &scatter), predicted.low), predicted.high), false);
    svg_open(out, HALF_WIDTH, CHART_HEIGHT, format("Held-out predicted against measured %s", name));
    chart_t chart =
        chart_open(out, whole_chart, (axis_t){.range = range, .title = format("Measured %s", name)},
                   (axis_t){.range = range, .title = format("Predicted %s, held out", name)});
    const double ends[] = {range.low, range.high};
    chart_line(&chart, ends, ends, 2, "guide");
    draw_scatter(&chart, dataset, &scatter);
    svg_close(out);
}

void plot_residuals(FILE *out, const findings_t *findings, size_t response)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    const char *name = dataset->responses.items[response];
    double *residuals = allocate(rows, sizeof *residuals);
    scatter_t scatter = {.x = findings->held_out + response * rows,
                         .y = residuals,
                         .x_name = "predicted",
                         .y_name = "residual"};
    for (size_t i = 0; i < rows; i++)
        residuals[i] = scatter.x[i] - dataset->data.y.values[i + response * rows];
    mark_misses(findings, response, &scatter);
    const range_t across = padded(usual_range(scatter.x, rows, &scatter), false),
                  up = usual_range(residuals, rows, &scatter);
    const double reach = fmax(-up.low, up.high);
    svg_open(out, HALF_WIDTH, CHART_HEIGHT, format("Held-out residuals of %s", name));
    chart_t chart = chart_open(
        out, whole_chart, (axis_t){.range = across, .title = format("Predicted %s, held out", name)},
        (axis_t){.range = padded((range_t){-reach, reach}, false), .title = "Predicted less measured"});
    chart_line(&chart, (double[]){across.low, across.high}, (double[]){0, 0}, 2, "guide");
    draw_scatter(&chart, dataset, &scatter);
    svg_close(out);
}

void plot_scores(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    scatter_t scatter = {.x_name = "PC 1", .y_name = "PC 2", .colours = dataset->class_ranks.of};
    scatter.marked_count = odd_rows(findings, &scatter.marked);
    bool *is_odd = allocate(rows, sizeof *is_odd);
    for (size_t i = 0; i < scatter.marked_count; i++)
        is_odd[scatter.marked[i]] = true;
    const components_t components = principal_components(&dataset->data.x, is_odd, !dataset->wavelengths);
    axis_t axes[2];
    for (size_t k = 0; k < 2; k++)
        axes[k] =
            (axis_t){.range = padded(usual_range(components.scores[k], rows, &scatter), false),
                     .title = format("PC %zu, %s of the variance", k + 1, percent(components.shares[k]))};
    scatter.x = components.scores[0];
    scatter.y = components.scores[1];
    svg_open(out, HALF_WIDTH, CHART_HEIGHT + key_height(dataset->classes.count),
             "Scores of the first two principal components");
    chart_t chart = chart_open(out, whole_chart, axes[0], axes[1]);
    draw_scatter(&chart, dataset, &scatter);
    svg_key(out, dataset->classes.items, dataset->classes.count);
    svg_close(out);
}

/* Logarithmic, since one wild sample would otherwise press all the others into a corner. */
static axis_t limit_axis(const double *values, size_t count, const char *title)
{
    range_t range = range_with(range_with(range_of(values, count), 0.5), 2);
    range.low = fmax(range.low, 0.001);
    return (axis_t){.range = padded(range, true), .title = title, .logarithmic = true};
}

void plot_unusual(FILE *out, const findings_t *findings)
{
    const size_t rows = findings->dataset->data.x.rows;
    scatter_t scatter = {.x = findings->distance, .y = findings->residual, .x_name = "T²", .y_name = "Q"};
    scatter.marked_count = unusual_rows(findings, &scatter.marked);
    svg_open(out, HALF_WIDTH, CHART_HEIGHT, "T² and Q of each sample, over their limits");
    chart_t chart = chart_open(out, whole_chart, limit_axis(scatter.x, rows, "T² over its 99% limit"),
                               limit_axis(scatter.y, rows, "Q over its 99% limit"));
    chart_line(&chart, (double[]){0, 1, 1}, (double[]){1, 1, 0}, 3, "guide");
    draw_scatter(&chart, findings->dataset, &scatter);
    svg_close(out);
}
