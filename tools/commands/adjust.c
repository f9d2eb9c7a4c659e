#include "analysis/standards.h"
#include "base/grid.h"
#include "base/memory.h"
#include "base/status.h"
#include "commands/destinations.h"
#include "transfer/master.h"
#include "transfer/references.h"
#include "transfer/resampling.h"

#include <fsel/adjust.h>

#include <math.h>

static const double largest_useful_widening = 10; /* past it, the alarms miss most faults */
enum {
    USUAL_STANDARDS = 10
};

static void check_usage(const arguments_t *arguments, const fsel_model_t *model)
{
    if (arguments->suggest && (arguments->output || arguments->master))
        fail(EXIT_USAGE, "--suggest only lists samples, so it takes neither --output nor --master");
    if (!arguments->suggest && !arguments->output)
        fail(EXIT_USAGE,
             "name the adjusted model by --output, or ask which samples to measure by --suggest 10");
    if (!arguments->suggest && !arguments->master && fsel_model_count(model, FSEL_COUNT_CLASSES))
        fail(EXIT_USAGE,
             "a classifier needs the standards' rows from the old instrument too; give them by --master");
}

static void print_suggestions(const samples_t *samples, const dataset_t *dataset, size_t most)
{
    size_t *rows = allocate(most, sizeof *rows);
    const size_t count = suggest_standards(samples, dataset, most, rows);
    note("these %zu samples span the table's, the most needed first; measure them on the new instrument",
         count);
    for (size_t i = 0; i < count; i++)
        puts(printable(sample_title(dataset, rows[i])));
}

static void print_wrong_standards(const fsel_model_t *adjusted, const dataset_t *dataset)
{
    const result_t wrong = model_result(adjusted, FSEL_RESULT_WRONG_STANDARDS);
    list_t names = {0};
    for (size_t row = 0; row < wrong.count; row++)
        if (wrong.values[row] != 0)
            list_add(&names, sample_title(dataset, row));
    if (names.count)
        printf("Set aside, since the other standards contradict %s: %s\n", names.count > 1 ? "them" : "it",
               printable(list_join(&names, 20)));
}

static double standard_deviation(const double *values, size_t count)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)(count - 1));
}

/* The readings are rows x responses. */
static void print_intervals(const fsel_model_t *adjusted, const dataset_t *dataset,
                            const fsel_reading_t *before, const fsel_reading_t *after)
{
    const size_t rows = dataset->data.x.rows, responses = fsel_model_count(adjusted, FSEL_COUNT_RESPONSES);
    const double *errors = model_result(adjusted, FSEL_RESULT_HELD_OUT).values, *y = dataset->data.y.values;
    list_t useless = {0};
    grid_t grid = {0};
    grid_heading(&grid, "response");
    grid_heading(&grid, "95% interval before, ±");
    grid_heading(&grid, "after, ±");
    grid_heading(&grid, "expected RMSEP");
    for (size_t k = 0; k < responses; k++, before += rows, after += rows) {
        grid_cell(&grid, response_name(adjusted, k));
        grid_cell(&grid, rounded(before->upper - before->value));
        grid_cell(&grid, rounded(after->upper - after->value));
        grid_cell(&grid, rounded(errors ? errors[k] : NAN));
        if (y && after->upper - after->value > 2 * standard_deviation(y + k * rows, rows))
            list_add(&useless, response_name(adjusted, k));
    }
    putchar('\n');
    print_grid(&grid);
    if (useless.count)
        printf("Take care: for %s, the error is as large as the standards' own spread; check that each value "
               "belongs to its row, and choose samples that differ more.\n",
               printable(list_join(&useless, 5)));
}

static void print_widening(const fsel_model_t *adjusted)
{
    const double *factors = model_result(adjusted, FSEL_RESULT_WIDENING).values;
    if (fmax(factors[0], factors[1]) == 1)
        puts("\nThe limits of T² and Q did not have to widen.");
    else
        printf("\nThe limits had to widen by a factor of %.3g for T², and of %.3g for Q.\n", factors[0],
               factors[1]);
    if (fmax(factors[0], factors[1]) > largest_useful_widening)
        puts("Take care: such wide limits let many bad scans pass. A calibration on this instrument would be "
             "sharper.");
}

static void adjust_model(const arguments_t *arguments, const fsel_model_t *saved, samples_t samples,
                         const dataset_t *dataset)
{
    const fsel_reading_t *before = read_all_samples(&samples);
    const size_t count = sample_count(dataset);
    const fsel_matrix_t master = arguments->master ? load_master(saved, &samples, arguments->master,
                                                                 arguments->table, &arguments->columns)
                                                   : (fsel_matrix_t){0};
    fsel_model_t *made;
    fsel_error_t error;
    check(fsel_model_adjust(with_named_axis(samples.model, &samples.table), &dataset->data,
                            master.values ? &master : NULL, &made, &error),
          &error, "cannot adjust");
    samples.model = keep_model(made);
    const size_t columns = fsel_model_columns(samples.model, NULL, 0);
    write_model(arguments->output, samples.model);
    if (columns > samples.needed.count)
        note("the adjusted model reads %zu columns, where the old one read %zu; to measure only those, leave "
             "the others out of the standards' table",
             columns, samples.needed.count);
    if (count < USUAL_STANDARDS)
        note("%d standards or more give a smaller error and narrower intervals", USUAL_STANDARDS);
    printf("Standards: %zu, %s\nModel: %s\n", count,
           master.values ? "measured on both instruments" : "with reference values",
           describe_model(samples.model));
    print_wrong_standards(samples.model, dataset);
    if (!fsel_model_count(saved, FSEL_COUNT_CLASSES))
        print_intervals(samples.model, dataset, before, read_all_samples(&samples));
    print_widening(samples.model);
}

void run_adjust(const arguments_t *arguments)
{
    const column_flags_t *given = &arguments->columns;
    const fsel_model_t *model = load_model(arguments->files.items[0]);
    check_usage(arguments, model);
    check_destinations(arguments);
    samples_t samples = load_samples(model, arguments->files.items[1], arguments->table, given);
    const references_t references = load_references(
        &samples, given, arguments->master || arguments->suggest ? NO_RESPONSE : EVERY_RESPONSE);
    if (arguments->suggest)
        print_suggestions(&samples, &references.dataset, arguments->suggested);
    else
        adjust_model(arguments, model, samples, &references.dataset);
}
