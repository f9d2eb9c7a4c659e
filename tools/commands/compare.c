#include "analysis/cautions.h"
#include "analysis/held_out.h"
#include "analysis/summary.h"
#include "base/grid.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/status.h"
#include "commands/methods.h"

#include <fsel/validate.h>

#include <math.h>
#include <string.h>

enum {
    MOST_CANDIDATES = 32
};

typedef struct {
    fsel_estimator_t *estimators[MOST_CANDIDATES];
    list_t names; /* as fit's flags after --method; in the end, the baseline's too */
} candidates_t;

static void add_candidate(candidates_t *candidates, fsel_estimator_t *estimator, const char *name)
{
    if (candidates->names.count == MOST_CANDIDATES)
        fail(EXIT_USAGE, "compare takes at most %d methods", MOST_CANDIDATES);
    candidates->estimators[candidates->names.count] = estimator;
    list_add(&candidates->names, name);
}

/* A method that has selectors is added once with each. */
static void add_method(candidates_t *candidates, const fsel_method_info_t *method,
                       const arguments_t *arguments)
{
    const char *refusal;
    fsel_estimator_t *estimator = configure(method, arguments, &refusal);
    if (!estimator && arguments->methods.count)
        fail(EXIT_USAGE, "%s", refusal);
    if (!estimator) {
        note("%s, so it is not compared", refusal);
        return;
    }
    if (strcmp(method->name, "pls") != 0 || arguments->setting_count) /* else it is the baseline */
        add_candidate(candidates, estimator, method->name);
    for (const fsel_choice_t *choice = option_of(FSEL_SELECTOR)->choices; choice->name; choice++) {
        if (choice->value == FSEL_SELECTOR_NONE || find_setting(arguments, FSEL_SELECTOR))
            continue;
        estimator = configure(method, arguments, &refusal);
        if (fsel_estimator_set(estimator, FSEL_SELECTOR, choice->value, NULL) == FSEL_OK)
            add_candidate(candidates, estimator, format("%s --selector %s", method->name, choice->name));
    }
}

static candidates_t list_candidates(const arguments_t *arguments)
{
    candidates_t candidates = {0};
    for (size_t i = 0; i < arguments->methods.count; i++)
        add_method(&candidates, require_method(arguments->methods.items[i], arguments), arguments);
    const fsel_method_info_t *method;
    for (size_t m = 0; (method = fsel_method_info(m)) && !arguments->methods.count; m++)
        if (suits_response(method, arguments) && !gives_way_to_panel(method, arguments))
            add_method(&candidates, method, arguments);
    if (candidates.names.count == 0)
        fail(EXIT_USAGE, "no method for this response has all these options");
    return candidates;
}

/* Two routes to one model differ by their rounding, which the fit may have magnified. */
static const char *against_baseline(double error, double baseline, double standard_error)
{
    const double margin = fmax(2 * standard_error, 1e-6 * baseline);
    if (error < baseline - margin)
        return "better";
    return error > baseline + margin ? "worse" : "level";
}

typedef struct {
    const char *heading;
    size_t value, error;       /* columns of the library's table */
    double scale, least_error; /* an error below that says only that all the samples fared alike */
} score_t;

static const char *score_cell(const score_t *score, const double *row, size_t rows)
{
    const double value = score->scale * row[score->value * rows],
                 error = score->scale * row[score->error * rows];
    return error < score->least_error ? format("%.*f", score->scale > 1 ? 0 : 3, value)
                                      : with_error(value, error);
}

/* The first score ranks the methods. Among few samples, a count of wrong labels is too coarse for that. */
static grid_t results_grid(const dataset_t *dataset, const list_t *names, const double *table)
{
    static const score_t of_classes[] = {
        {"log loss", FSEL_COMPARE_LOG_LOSS, FSEL_COMPARE_LOG_LOSS_ERROR, 1, 1e-4},
        {"AUC", FSEL_COMPARE_AUC, FSEL_COMPARE_AUC_ERROR, 1, 1e-4},
        {"% wrong", FSEL_COMPARE_ERROR, FSEL_COMPARE_STANDARD_ERROR, 100, 1e-4}};
    const score_t of_values = {dataset->responses.count > 1 ? "RMSE / sd" : "RMSE", FSEL_COMPARE_ERROR,
                               FSEL_COMPARE_STANDARD_ERROR, 1, 0};
    const bool classes = dataset->classes.count;
    const score_t *scores = classes ? of_classes : &of_values,
                  *end = scores + (classes ? COUNT_OF(of_classes) : 1);
    const size_t rows = names->count, baseline = rows - 1;
    const double *errors = table + scores->value * rows;
    const double *paired =
        table + (classes ? FSEL_COMPARE_LOG_LOSS_PAIRED_ERROR : FSEL_COMPARE_PAIRED_ERROR) * rows;
    const size_t *order = descending_order(errors, rows);
    grid_t grid = {0};
    grid_heading(&grid, "method");
    for (const score_t *score = scores; score < end; score++)
        grid_heading(&grid, score->heading);
    grid_heading(&grid, "features");
    grid_heading(&grid, "against the baseline");
    for (size_t place = rows; place-- > 0;) {
        const size_t i = order[place];
        if (strcmp(names->items[i], "pls") == 0 && errors[i] == errors[baseline])
            continue; /* it is the baseline */
        grid_cell(&grid, names->items[i]);
        for (const score_t *score = scores; score < end; score++)
            grid_cell(&grid, score_cell(score, table + i, rows));
        grid_cell(&grid, format("%.0f", table[i + FSEL_COMPARE_FEATURES * rows]));
        grid_cell(&grid, i == baseline ? "-" : against_baseline(errors[i], errors[baseline], paired[i]));
    }
    return grid;
}

static void print_results(const dataset_t *dataset, const list_t *names, const double *table)
{
    const grid_t grid = results_grid(dataset, names, table);
    printf("Data: %s\n\n", printable(describe_dataset(dataset)));
    printf("%s on held-out samples, with each method tuned without them:\n",
           printable(list_join(&dataset->responses, 6)));
    print_grid(&grid);
    puts("± is one standard error, over the samples, on one draw of folds.");
    if (dataset->classes.count)
        printf("The order and the verdicts go by the log loss, which is less for better probabilities.\n"
               "Always naming the largest class gets %s wrong.\n",
               percent(1 - majority_share(dataset)));
    puts(
        "\nThe baseline is default PLS on every feature; \"level\" means that the difference may be chance.\n"
        "To build one of these, run `fsel fit` with the same flags and --method as in its row.");
}

void run_compare(const arguments_t *arguments)
{
    if (arguments->validation_folds == FSEL_NO_FOLDS)
        fail(EXIT_USAGE, "compare needs held-out samples; leave out --validation-folds none");
    candidates_t candidates = list_candidates(arguments);
    const dataset_t dataset = load_dataset(arguments->files.items[0], arguments->table, &arguments->columns);
    note_cautions(&dataset);
    for (size_t i = 0; i < candidates.names.count; i++)
        adapt_to_dataset(candidates.estimators[i], &dataset);
    double table[(MOST_CANDIDATES + 1) * FSEL_COMPARE_COLUMNS];
    fsel_error_t error;
    fsel_estimator_set_progress(candidates.estimators[0], show_progress, "Comparing");
    check(fsel_compare((const fsel_estimator_t *const *)candidates.estimators, candidates.names.count,
                       &dataset.data, folds_to_compare(&dataset, arguments->validation_folds), table,
                       COUNT_OF(table), &error),
          &error, "cannot compare");
    list_add(&candidates.names, "pls (baseline)");
    print_results(&dataset, &candidates.names, table);
    const confounder_t confounder = find_confounder(&dataset);
    if (confounder.name)
        printf("Take care: %s.\n", printable(describe_confounder(&dataset, &confounder)));
}
