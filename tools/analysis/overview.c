#include "analysis/overview.h"

#include "analysis/description.h"
#include "analysis/model.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/text.h"
#include "table/filter_names.h"

#include <math.h>
#include <string.h>

enum {
    LISTED_NAMES = 6,
    LISTED_SINGLY = 8,
    LISTED_MEASUREMENTS = 32,
    GAP_STEPS = 3 /* a step of the axis that is this many times the one beside it is a gap */
};

static const char *feature_word(const fsel_model_t *model)
{
    const result_t axis = model_result(model, FSEL_RESULT_AXIS);
    for (size_t j = 0; j < axis.count; j++)
        if (isnan(axis.values[j]))
            return "column";
    if (filter_width_of(feature_name(model, 0)) > 0)
        return "filter";
    return axis.count ? "wavelength" : "column";
}

static const char *describe_form(const fsel_model_t *model)
{
    static const struct {
        const char *method, *form;
    } forms[] = {{"mtree", "decision trees with a linear equation in each leaf"},
                 {"forest", "a forest of decision trees"},
                 {"mifs", "a forest of decision trees"},
                 {"rfsc", "the most alike training samples and a linear score"}};
    const char *method = fsel_model_text(model, FSEL_TEXT_METHOD, 0);
    if (has_equation(model))
        return "a linear equation";
    for (size_t i = 0; method && i < COUNT_OF(forms); i++)
        if (strcmp(method, forms[i].method) == 0)
            return forms[i].form;
    const result_t holds_rows = model_result(model, FSEL_RESULT_HOLDS_ROWS);
    const bool curves = holds_rows.count && *holds_rows.values != 0;
    if (is_blend(model))
        return curves ? "a weighted average of fits that may curve" : "a weighted average of fits";
    if (curves)
        return "a smooth curved fit";
    return fsel_model_count(model, FSEL_COUNT_CLASSES) ? "a linear score for each class"
                                                       : "a linear equation";
}

const char *describe_purpose(const fsel_model_t *model)
{
    const size_t classes = fsel_model_count(model, FSEL_COUNT_CLASSES),
                 used = (is_moved(model) ? fsel_model_columns : fsel_model_select)(model, NULL, 0);
    const size_t width = fsel_model_count(model, FSEL_COUNT_FEATURES);
    list_t names = {0};
    for (size_t k = 0; k < (classes ? classes : fsel_model_count(model, FSEL_COUNT_RESPONSES)); k++)
        list_add(&names, classes ? class_name(model, k) : response_name(model, k));
    const char *target = list_join(&names, LISTED_NAMES);
    if (classes)
        target = format("%s (%s)", response_name(model, 0), target);
    if (!used)
        return format(
            "This model found no feature that predicts %s, so it gives every sample the same answer.",
            target);
    const char *source = format("%s%zu %s%s", used < width ? format("%zu of the ", used) : "", width,
                                feature_word(model), plural(width));
    if (!can_predict(model))
        return format("This is only a selection, of %s, for %s. It cannot predict.", source, target);
    return format("This model gives %s from %s, by %s.", target, source, describe_form(model));
}

/* Between the places k and k + 1 of `order`, which has `count` columns along the axis. */
static bool has_gap_after(const double *axis, const size_t *order, size_t count, size_t k)
{
    const double step = axis[order[k + 1]] - axis[order[k]];
    const double before = k > 0 ? axis[order[k]] - axis[order[k - 1]] : NAN;
    const double after = k + 2 < count ? axis[order[k + 2]] - axis[order[k + 1]] : NAN;
    return isnan(step) || step > GAP_STEPS * fmin(before, after);
}

/* Among many wavelengths, neighbours come as one range. */
static list_t list_measurements(const fsel_model_t *model, features_t needed)
{
    const size_t width = fsel_model_count(model, FSEL_COUNT_FEATURES);
    const double *axis = model_result(model, FSEL_RESULT_AXIS).values;
    bool *is_needed = allocate(width, sizeof *is_needed);
    for (size_t i = 0; i < needed.count; i++)
        is_needed[needed.items[i]] = true;
    const size_t *order = ascending_order(axis ? axis : allocate(width, sizeof *axis), width);
    list_t ranges = {0};
    for (size_t k = 0; k < width; k++) {
        if (!is_needed[order[k]])
            continue;
        const size_t first = k;
        while (axis && needed.count > LISTED_SINGLY && k + 1 < width && is_needed[order[k + 1]] &&
               !has_gap_after(axis, order, width, k))
            k++;
        const char *name = feature_name(model, order[first]);
        list_add(&ranges, k > first ? format("%s to %s", name, feature_name(model, order[k])) : name);
    }
    return ranges;
}

const char *describe_measurements(const fsel_model_t *model)
{
    const features_t needed = needed_features(model);
    if (!needed.count)
        return "Nothing need be measured for it.";
    const list_t ranges = list_measurements(model, needed);
    const bool all = needed.count == fsel_model_count(model, FSEL_COUNT_FEATURES);
    /* A stripped model no longer says whether it was moved. */
    const bool for_steps =
        needed.count > fsel_model_select(model, NULL, 0) && !is_moved(model) && is_named_feature(model, 0);
    return format(
        "%s%zu %s%s must be measured%s: %s.",
        needed.count == 1         ? "Only "
        : all && needed.count > 2 ? "All "
                                  : "These ",
        needed.count, feature_word(model), plural(needed.count), for_steps ? ", for the spectral steps" : "",
        list_join(&ranges, all && needed.count > LISTED_SINGLY ? LISTED_NAMES : LISTED_MEASUREMENTS));
}
