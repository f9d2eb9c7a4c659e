/* The ROC curve of the held-out probabilities. */
#include "base/memory.h"
#include "base/ranks.h"
#include "report/chart.h"
#include "report/report.h"

enum {
    MOST_POINTS = 300
};

/* One class against the rest. Tied rows make one slanting step. */
static void draw_curve(const chart_t *chart, const findings_t *findings, size_t class, size_t colour)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    const double *scores = findings->probabilities + class * rows;
    const size_t *order = descending_order(scores, rows);
    double *x = allocate(rows + 1, sizeof *x), *y = allocate(rows + 1, sizeof *y);
    double all[2] = {0, 0}, passed[2] = {0, 0};
    for (size_t i = 0; i < rows; i++)
        all[(size_t)dataset->class_ranks.of[i] == class] += row_weight(dataset, i);
    size_t points = 1;
    for (size_t k = 0; k < rows; k++) {
        const size_t row = order[k];
        passed[(size_t)dataset->class_ranks.of[row] == class] += row_weight(dataset, row);
        x[points] = passed[0] / all[0];
        y[points] = passed[1] / all[1];
        const double step = x[points] - x[points - 1] + y[points] - y[points - 1];
        if (k + 1 < rows && (scores[order[k + 1]] == scores[row] || step < 1.0 / MOST_POINTS))
            continue;
        chart_dot(chart, x[points], y[points], "hidden",
                  format("p of %s at least %.3g: sensitivity %.2f, specificity %.2f",
                         shortened(dataset->classes.items[class], 30), scores[row], y[points],
                         1 - x[points]));
        points++;
    }
    chart_line(chart, x, y, points, format("roc c%zu", colour));
}

void plot_roc(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const list_t *classes = &dataset->classes;
    const bool binary = classes->count == 2;
    const size_t rarer = binary && dataset->class_ranks.sizes[1] < dataset->class_ranks.sizes[0];
    const range_t range = {-0.02, 1.02};
    svg_open(out, HALF_WIDTH, CHART_HEIGHT + (binary ? 0 : key_height(classes->count)),
             "ROC curve of held-out probabilities");
    const chart_t chart = chart_open(
        out, (box_t){0, 0, HALF_WIDTH, CHART_HEIGHT}, (axis_t){.range = range, .title = "1 - specificity"},
        (axis_t){.range = range,
                 .title = binary ? format("Sensitivity for %s", classes->items[rarer]) : "Sensitivity"});
    chart_line(&chart, (double[]){0, 1}, (double[]){0, 1}, 2, "guide");
    for (size_t c = 0; c < (binary ? 1 : classes->count) && c < COLOURS; c++)
        draw_curve(&chart, findings, binary ? rarer : c, c);
    svg_text(out, chart.x.to - 14, chart.y.from - 16, "end",
             format("%sAUC %s", binary ? "" : "mean ", share_with_interval(findings->auc)));
    if (!binary)
        svg_key(out, classes->items, classes->count);
    svg_close(out);
}
