#include "analysis/description.h"
#include "analysis/held_out.h"
#include "analysis/model.h"
#include "analysis/overview.h"
#include "analysis/panel.h"
#include "analysis/permutation.h"
#include "analysis/readings.h"
#include "analysis/selection.h"
#include "analysis/stability.h"
#include "analysis/summary.h"
#include "analysis/warning.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/status.h"
#include "commands/destinations.h"
#include "commands/methods.h"
#include "report/report.h"

#include <fsel/mtree.h>

enum {
    LISTED_FEATURES = 20,
    LEADING_FEATURES = 8, /* of a model that uses them all */
    DESCRIBED_RESPONSES = 4
};

/* Without --method: the first that suits the response and has every option that was given. */
static fsel_estimator_t *choose_estimator(const arguments_t *arguments)
{
    if (arguments->methods.count > 1)
        fail(EXIT_USAGE, "fit takes one --method; `fsel compare` takes several");
    const fsel_method_info_t *wanted =
        arguments->methods.count ? require_method(arguments->methods.items[0], arguments) : NULL;
    list_t refusals = {0};
    const char *refusal;
    if (!wanted && find_setting(arguments, FSEL_COMPONENTS)) { /* who counts components expects PLS */
        fsel_estimator_t *pls = configure(require_method("pls", arguments), arguments, &refusal);
        if (pls)
            return pls;
    }
    const fsel_method_info_t *method;
    for (size_t m = 0; (method = fsel_method_info(m)); m++) {
        if (wanted ? method != wanted
                   : !suits_response(method, arguments) || gives_way_to_panel(method, arguments))
            continue;
        fsel_estimator_t *estimator = configure(method, arguments, &refusal);
        if (estimator)
            return estimator;
        list_add(&refusals, refusal);
    }
    fail(EXIT_USAGE, "%s%s", wanted ? "" : "no method for this response has all these options; ",
         list_join(&refusals, refusals.count));
}

/* Options such as --scale lead to a linear method. A user who did not name it is told its cost. */
static void consider_trees(findings_t *findings, const arguments_t *arguments)
{
    if (arguments->methods.count || arguments->columns.class || !findings->held_out ||
        is_blend(findings->model) || is_panel(findings->model) ||
        fsel_model_get(findings->model, FSEL_RESULT_LEAVES, NULL, 0))
        return;
    const char *refusal;
    fsel_estimator_t *trees = configure(require_method("mtree", arguments), arguments, &refusal);
    if (trees) {
        adapt_to_dataset(trees, findings->dataset);
        probe_curvature(findings, trees);
    }
    erase_progress();
}

static void store_texts(fsel_estimator_t *estimator, fsel_text_t kind, const list_t *texts)
{
    fsel_error_t error;
    for (size_t i = 0; i < texts->count; i++)
        check(fsel_estimator_set_text(estimator, kind, i, texts->items[i], &error), &error,
              "cannot store a name");
}

static void fit_model(findings_t *findings, fsel_estimator_t *estimator)
{
    const dataset_t *dataset = findings->dataset;
    list_t notes = {0};
    fsel_error_t error;
    list_add(&notes, format("Fitted on %s.", describe_dataset(dataset)));
    if (findings->steps)
        list_add(&notes, format("Spectral steps: %s.", findings->steps));
    if (findings->held_out)
        list_add(&notes, format(HELD_OUT_NOTE "%s.", shortened(headline(findings), 10000)));
    if (findings->confounder.name)
        list_add(&notes, format("Take care: %s.",
                                shortened(describe_confounder(dataset, &findings->confounder), 10000)));
    store_texts(estimator, FSEL_TEXT_FEATURE, &dataset->features);
    store_texts(estimator, FSEL_TEXT_RESPONSE, &dataset->responses);
    store_texts(estimator, FSEL_TEXT_CLASS, &dataset->classes);
    store_texts(estimator, FSEL_TEXT_NOTE, &notes);
    fsel_estimator_set_progress(estimator, show_progress, "Fitting");
    check(fsel_estimator_fit(estimator, &dataset->data, &error), &error, "cannot fit");
    findings->model = fsel_estimator_model(estimator);
    list_wild_rows(findings);
}

/* The worst trouble comes before any score. */
static void print_opening(const findings_t *findings)
{
    const char *warning = model_warning(findings);
    printf("%s\n%s\n", printable(describe_purpose(findings->model)),
           printable(describe_measurements(findings->model)));
    if (findings->wild_count)
        printf("Check: %s\n", printable(describe_wild_rows(findings)));
    if (warning)
        printf("Take care: %s.\n", printable(warning));
    printf("\nData:  %s\nModel: %s\n", printable(describe_dataset(findings->dataset)),
           describe_model(findings->model));
    if (findings->steps)
        printf("Steps: %s\n", findings->steps);
}

static void print_selection(const findings_t *findings)
{
    const size_t count = fsel_model_select(findings->model, NULL, 0);
    if (!count) {
        puts("\nNo feature was selected.");
        return;
    }
    const bool selects = makes_selection(findings);
    const size_t most = selects ? LISTED_FEATURES : LEADING_FEATURES;
    list_t legend;
    const grid_t grid = selection_grid(findings, most, &legend);
    puts(selects ? "\nSelected, most important first:"
                 : "\nIt uses every feature that varies. The most important first:");
    print_grid(&grid);
    if (count > most)
        printf("  and %zu more, which --report and `fsel show` list\n", count - most);
    for (size_t i = 0; i < legend.count; i++)
        puts(legend.items[i]);
    if (describe_stability(findings))
        puts(describe_stability(findings));
}

static void print_errors(const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const grid_t grid = error_grid(findings);
    puts("\nOn held-out samples, with the tuning and selection redone without them:");
    if (dataset->classes.count)
        printf("  %s\n", headline(findings));
    print_grid(&grid);
    puts(error_legend(findings));
    if (findings->wild_count)
        puts(printable(sound_headline(findings)));
    print_suspects(findings);
}

static void save_model(const char *path, const fsel_model_t *model)
{
    write_model(path, model);
    if (*model_result(model, FSEL_RESULT_HOLDS_ROWS).values != 0)
        note("%s holds the training rows' %s; if the table is private, %s stores none", path,
             is_blend(model)   ? "scores"
             : is_panel(model) ? "values of the chosen features"
                               : "values and labels",
             is_blend(model) || is_panel(model) ? "--curved 0" : "--method pls");
}

static bool predicts(const arguments_t *arguments)
{
    return setting_or(arguments, FSEL_TREES, 1) != 0;
}

static bool validates(const arguments_t *arguments)
{
    return predicts(arguments) && arguments->validation_folds != FSEL_NO_FOLDS;
}

static validation_t plan_validation(const arguments_t *arguments, const dataset_t *dataset)
{
    const double folds = folds_for(dataset, arguments->validation_folds);
    validation_t validation = arguments->draw_count
                                  ? (validation_t){.folds = folds, .draws = arguments->draw_count}
                                  : usual_validation(dataset, folds);
    validation.readings = arguments->report || arguments->held_out;
    return validation;
}

void run_fit(const arguments_t *arguments)
{
    fsel_estimator_t *estimator = choose_estimator(arguments);
    if ((arguments->held_out || arguments->draws) && !validates(arguments))
        fail(EXIT_USAGE, "--%s needs held-out predictions; leave out %s",
             arguments->held_out ? "held-out" : "draws",
             predicts(arguments) ? "--validation-folds none" : "--trees 0");
    check_destinations(arguments);
    const dataset_t dataset = load_dataset(arguments->files.items[0], arguments->table, &arguments->columns);
    findings_t findings = {
        .dataset = &dataset, .steps = describe_steps(arguments), .confounder = find_confounder(&dataset)};
    note_cautions(&dataset);
    adapt_to_dataset(estimator, &dataset);
    if (validates(arguments)) /* first, so that the model can carry its error */
        validate_model(&findings, estimator, plan_validation(arguments, &dataset));
    else if (predicts(arguments) && arguments->report)
        check_samples(&findings, estimator);
    if (findings.held_out && setting_or(arguments, FSEL_NOISE, 0) > 0)
        note("the errors by size and the intervals allow for --noise; the other errors are of the table's "
             "values, without that noise");
    if (arguments->shuffles)
        test_by_permutation(&findings, estimator, arguments->shuffles);
    check_misses(&findings, estimator);
    fit_model(&findings, estimator);
    consider_trees(&findings, arguments);
    if (arguments->report || findings.draws > 1)
        measure_stability(&findings, estimator);
    /* Files come before the printing, which a closed pipe may cut short. */
    if (arguments->output)
        save_model(arguments->output, findings.model);
    if (arguments->held_out)
        write_held_out(arguments->held_out, &findings);
    if (arguments->report)
        write_report(arguments->report, &findings, arguments->line);
    print_opening(&findings);
    print_descriptions(findings.model, DESCRIBED_RESPONSES);
    print_selection(&findings);
    print_sizes(findings.model, &dataset);
    if (findings.held_out)
        print_errors(&findings);
    if (findings.shuffles)
        printf("%s.\n", describe_permutation_test(&findings));
}
