#include "commands/methods.h"

#include "base/memory.h"
#include "base/status.h"

#include <fsel/panel.h>

#include <string.h>

bool suits_response(const fsel_method_info_t *method, const arguments_t *arguments)
{
    const column_flags_t *given = &arguments->columns;
    if (!given->class == !given->responses.count)
        fail(EXIT_USAGE, "say what to predict: either --response COLUMN for a measured value, or --class "
                         "COLUMN for labels");
    return given->class ? method->classification : method->regression;
}

const fsel_method_info_t *require_method(const char *name, const arguments_t *arguments)
{
    list_t suitable = {0};
    const fsel_method_info_t *method;
    for (size_t m = 0; (method = fsel_method_info(m)); m++) {
        if (!suits_response(method, arguments))
            continue;
        if (strcmp(method->name, name) == 0)
            return method;
        list_add(&suitable, method->name);
    }
    fail(EXIT_USAGE, "--method %s: the methods for %s are %s", name,
         arguments->columns.class ? "--class" : "--response", list_join(&suitable, suitable.count));
}

static bool is_named(const fsel_method_info_t *method, const char *name)
{
    return strcmp(method->name, name) == 0;
}

/* Every handle accepts FSEL_NO_FOLDS, but a fit of these would refuse it. */
static bool can_fit_with(const fsel_method_info_t *method, const setting_t *setting)
{
    return !(setting->option->key == FSEL_FOLDS && setting->value == FSEL_NO_FOLDS &&
             (is_named(method, "auto") || is_named(method, "panel")));
}

bool gives_way_to_panel(const fsel_method_info_t *method, const arguments_t *arguments)
{
    return is_named(method, "auto") &&
           (setting_or(arguments, FSEL_MAX_FEATURES, FSEL_AUTO) != FSEL_AUTO || arguments->fwhm);
}

/* Owned as all other memory is, until the program ends. */
static fsel_estimator_t *keep(fsel_estimator_t *estimator)
{
    fsel_estimator_t **owner = allocate(1, sizeof(fsel_estimator_t *));
    if (!estimator)
        fail(EXIT_SYSTEM, "out of memory");
    return *owner = estimator;
}

fsel_estimator_t *configure(const fsel_method_info_t *method, const arguments_t *arguments,
                            const char **refusal)
{
    fsel_estimator_t *estimator = keep(fsel_estimator_new(method->name));
    if (arguments->columns.weights && !method->weights) {
        *refusal = format("%s does not take --weights", method->name);
        return NULL;
    }
    if (arguments->columns.kept.count && !is_named(method, "panel")) {
        *refusal = format("%s does not take --keep", method->name);
        return NULL;
    }
    for (size_t i = 0; i < arguments->setting_count; i++) {
        const setting_t *setting = &arguments->settings[i];
        if (!can_fit_with(method, setting) ||
            fsel_estimator_set(estimator, setting->option->key, setting->value, NULL) != FSEL_OK) {
            *refusal = format("%s does not take --%s %s", method->name, setting->option->name, setting->text);
            return NULL;
        }
    }
    return estimator;
}

/* configure() gives --keep to a panel alone, which is the same object as its estimator. */
static void keep_columns(fsel_estimator_t *estimator, const dataset_t *dataset)
{
    size_t *columns = allocate(dataset->features.count, sizeof *columns), count = 0;
    fsel_error_t error;
    for (size_t j = 0; j < dataset->features.count; j++)
        if (dataset->is_kept[j])
            columns[count++] = j;
    if (count)
        check(fsel_panel_keep((fsel_panel_t *)estimator, columns, count, &error), &error,
              "cannot keep the columns");
}

void adapt_to_dataset(fsel_estimator_t *estimator, const dataset_t *dataset)
{
    fsel_error_t error;
    keep_columns(estimator, dataset);
    if (dataset->floors)
        check(fsel_estimator_set(estimator, FSEL_MISSING, FSEL_MISSING_FLOOR, &error), &error,
              "cannot fill the gaps");
    if (!dataset->axis)
        return;
    check(fsel_estimator_set_axis(estimator, dataset->axis, dataset->features.count, &error), &error,
          "cannot use the wavelengths");
    check(fsel_estimator_exclude(estimator, dataset->margins, dataset->margin_count, &error), &error,
          "cannot cut the ranges");
}

const char *describe_steps(const arguments_t *arguments)
{
    const double scatter = setting_or(arguments, FSEL_SCATTER, FSEL_SCATTER_NONE);
    const double derivative = setting_or(arguments, FSEL_DERIVATIVE, 0);
    const char *correction = scatter == FSEL_SCATTER_SNV ? "SNV" : scatter == FSEL_SCATTER_MSC ? "MSC" : NULL;
    if (!arguments->columns.window)
        return correction;
    return format("%s%sSavitzky-Golay %s (window %zu, degree %.0f)", correction ? correction : "",
                  correction ? ", then " : "",
                  derivative > 0 ? format("derivative %.0f", derivative) : "smoothing",
                  arguments->columns.window,
                  setting_or(arguments, FSEL_SMOOTH_DEGREE, option_of(FSEL_SMOOTH_DEGREE)->initial));
}
