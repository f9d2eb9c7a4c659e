#include "base/memory.h"
#include "report/chart.h"
#include "report/report.h"

#include <math.h>

enum {
    NAME_CHARACTERS = 14,
    LEFT = 130,
    TOP = 12,
    SIDE = 340,
    SMALLEST_LABELLED_CELL = 11
};

static void draw_row(FILE *out, const findings_t *findings, size_t actual, double cell)
{
    const list_t *classes = &findings->dataset->classes;
    const double *counts = findings->confusion + actual, top = TOP + cell * (double)actual;
    double total = 0;
    for (size_t called = 0; called < classes->count; called++)
        total += counts[called * classes->count];
    for (size_t called = 0; called < classes->count; called++) {
        const double count = counts[called * classes->count], left = LEFT + cell * (double)called;
        if (count == 0)
            continue;
        const double shade = 0.12 + 0.88 * count / total;
        fprintf(out, "<g fill-opacity=\"%.2f\">", shade);
        svg_rectangle(out, (box_t){left + 0.5, top + 0.5, left + cell - 0.5, top + cell - 0.5},
                      called == actual ? "used" : "wrong",
                      format("%.0f of %.0f labelled %s were called %s", count, total,
                             shortened(classes->items[actual], 60), shortened(classes->items[called], 60)));
        fputs("</g>", out);
        if (cell >= SMALLEST_LABELLED_CELL)
            svg_text(out, left + cell / 2, top + cell / 2 + 4, shade > 0.6 ? "middle light" : "middle",
                     format("%.0f", count));
    }
}

static void plot_confusion(FILE *out, const findings_t *findings)
{
    const list_t *classes = &findings->dataset->classes;
    const double cell = SIDE / (double)classes->count;
    double widest = 0;
    for (size_t c = 0; c < classes->count; c++)
        widest = fmax(widest, 7 * (double)text_width(shortened(classes->items[c], NAME_CHARACTERS)));
    const bool slanted = widest > cell;
    const int height = TOP + SIDE + 48 + (slanted ? (int)(0.7 * widest) : 0);
    svg_open(out, HALF_WIDTH, height, "Confusion matrix of held-out predictions");
    fprintf(out, "<g font-size=\"%.1f\">", fmin(fmax(cell * 0.5, 7), 16));
    for (size_t c = 0; c < classes->count; c++)
        draw_row(out, findings, c, cell);
    fputs("</g>", out);
    for (size_t c = 0; c < classes->count; c += (size_t)ceil(SMALLEST_LABELLED_CELL / cell)) {
        const char *name = shortened(classes->items[c], NAME_CHARACTERS);
        const double middle = cell * ((double)c + 0.5);
        svg_text(out, LEFT - 7, TOP + middle + 4, "tick end", name);
        fprintf(out, "<g transform=\"translate(%.1f %d) rotate(%d)\">", LEFT + middle, TOP + SIDE + 16,
                slanted ? -45 : 0);
        svg_text(out, 0, 0, slanted ? "tick end" : "tick middle", name);
        fputs("</g>\n", out);
    }
    svg_rectangle(out, (box_t){LEFT, TOP, LEFT + SIDE, TOP + SIDE}, "frame", NULL);
    svg_text(out, LEFT + SIDE / 2.0, height - 8, "middle", "Predicted, held out");
    fprintf(out, "<g transform=\"translate(%.1f %d) rotate(-90)\">", LEFT - 22 - fmin(widest, 94),
            TOP + SIDE / 2);
    svg_text(out, 0, 0, "middle", "Labelled");
    fputs("</g>\n", out);
    svg_close(out);
}

void write_confusion(FILE *out, const findings_t *findings)
{
    fputs("<figure>", out);
    plot_confusion(out, findings);
    end_figure(out, "Blue is right and orange wrong, shaded by the share of the class.");
}
