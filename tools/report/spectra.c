/* The spectra themselves. */
#include "analysis/suspects.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "report/chart.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SCANS = 60,
    POINTS_PER_SCAN = 300,
    POINTS_PER_ODD_SCAN = 2000,
    SPECTRA_HEIGHT = 340
};

typedef struct {
    const dataset_t *dataset;
    size_t *columns, count; /* those on the axis, in its order */
    double *means;          /* of the ordinary rows, by place on the axis */
    range_t usual, all;     /* of the ordinary rows' values, and of every row's */
} spectra_t;

const char *axis_title(const dataset_t *dataset)
{
    const char *unit = dataset->unit;
    const char *quantity = strstr(unit, "cm")      ? "Wavenumber"
                           : strstr("nm µm", unit) ? "Wavelength"
                                                   : "Position";
    return *unit ? format("%s, %s", quantity, unit) : "Wavelength or wavenumber";
}

static double value_at(const spectra_t *spectra, size_t row, size_t place)
{
    const fsel_matrix_t *x = &spectra->dataset->data.x;
    return x->values[row + spectra->columns[place] * x->rows];
}

static spectra_t survey(const dataset_t *dataset, const bool *is_odd)
{
    const size_t width = dataset->features.count;
    spectra_t spectra = {dataset,
                         descending_order(dataset->axis, width),
                         0,
                         allocate(width, sizeof(double)),
                         range_of(NULL, 0),
                         range_of(NULL, 0)};
    for (size_t k = 0; k < width; k++)
        if (!isnan(dataset->axis[spectra.columns[k]]))
            spectra.columns[spectra.count++] = spectra.columns[k];
    for (size_t k = 0; k < spectra.count; k++) {
        double seen = 0;
        for (size_t row = 0; row < dataset->data.x.rows; row++) {
            const double value = value_at(&spectra, row, k);
            spectra.all = range_with(spectra.all, value);
            if (is_odd[row] || isnan(value))
                continue;
            spectra.usual = range_with(spectra.usual, value);
            spectra.means[k] += (value - spectra.means[k]) / ++seen;
        }
    }
    return spectra;
}

/* The place, from `first` and before `end`, where the row is furthest from the mean. */
static size_t furthest_place(const spectra_t *spectra, size_t row, size_t first, size_t end)
{
    size_t furthest = first;
    double largest = 0;
    for (size_t k = first; k < end && k < spectra->count; k++) {
        const double deviation = fabs(value_at(spectra, row, k) - spectra->means[k]);
        furthest = deviation > largest ? k : furthest;
        largest = fmax(largest, deviation);
    }
    return furthest;
}

/* A long spectrum is thinned to its furthest points, so that a spike survives. */
static void draw_scan(const chart_t *chart, const spectra_t *spectra, size_t row, bool is_odd)
{
    double x[POINTS_PER_ODD_SCAN], y[POINTS_PER_ODD_SCAN];
    const size_t stride = 1 + spectra->count / (is_odd ? POINTS_PER_ODD_SCAN : POINTS_PER_SCAN);
    size_t points = 0;
    for (size_t first = 0; first < spectra->count; first += stride, points++) {
        const size_t place = furthest_place(spectra, row, first, first + stride);
        x[points] = spectra->dataset->axis[spectra->columns[place]];
        y[points] = value_at(spectra, row, place);
    }
    fprintf(chart->out, "<g><title>%s</title>", as_html(sample_title(spectra->dataset, row)));
    chart_line(chart, x, y, points, is_odd ? "odd" : "scan");
    fputs("</g>", chart->out);
}

void plot_spectra(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const size_t rows = dataset->data.x.rows;
    size_t *odd;
    const size_t odd_count = odd_rows(findings, &odd);
    bool *is_odd = allocate(rows, sizeof *is_odd);
    for (size_t i = 0; i < odd_count; i++)
        is_odd[odd[i]] = true;
    const spectra_t spectra = survey(dataset, is_odd);
    const axis_t x = {.range = range_of(dataset->axis, dataset->features.count),
                      .title = axis_title(dataset)};
    const axis_t y = {.range = padded(stretched(spectra.usual, spectra.all), false), .title = "As measured"};
    svg_open(out, FULL_WIDTH, SPECTRA_HEIGHT, "The spectra, with the odd ones marked");
    chart_t chart = chart_open(out, (box_t){0, 0, FULL_WIDTH, SPECTRA_HEIGHT}, x, y);
    for (size_t row = 0; row < rows; row += 1 + (rows - 1) / MOST_SCANS)
        if (!is_odd[row])
            draw_scan(&chart, &spectra, row, false);
    for (size_t i = 0; i < odd_count && i < MOST_LABELS; i++)
        draw_scan(&chart, &spectra, odd[i], true);
    for (size_t i = 0; i < odd_count && i < MOST_LABELS; i++) {
        const size_t place = furthest_place(&spectra, odd[i], 0, spectra.count);
        chart_label(&chart, dataset->axis[spectra.columns[place]], value_at(&spectra, odd[i], place),
                    sample_title(dataset, odd[i]));
    }
    svg_close(out);
}
