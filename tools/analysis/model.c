#include "analysis/model.h"

#include "base/memory.h"
#include "base/text.h"

#include <fsel/adjust.h>

#include <string.h>

const fsel_model_t *load_model(const char *path)
{
    static fsel_model_t *model;
    fsel_error_t error;
    const fsel_status_t status = fsel_model_load(path, &model, &error);
    if (status == FSEL_ERROR_FORMAT || status == FSEL_ERROR_UNSUPPORTED)
        fail(EXIT_DATA, "%s; name a file that `fsel fit --output` wrote, before any table", error.message);
    if (status != FSEL_OK)
        fail(status == FSEL_ERROR_LIMIT ? EXIT_DATA : EXIT_SYSTEM, "%s", error.message);
    return model;
}

const fsel_model_t *keep_model(fsel_model_t *made)
{
    size_t size;
    const void *bytes = fsel_model_bytes(made, &size);
    const fsel_model_t *copy = memcpy(allocate(size, 1), bytes, size);
    fsel_model_free(made);
    return copy;
}

bool is_moved(const fsel_model_t *model)
{
    return fsel_model_get(model, FSEL_RESULT_WIDENING, NULL, 0) ||
           fsel_model_get(model, FSEL_RESULT_SHORTFALL, NULL, 0);
}

result_t model_result(const fsel_model_t *model, fsel_result_t result)
{
    const size_t count = fsel_model_get(model, result, NULL, 0);
    double *values = count ? allocate(count, sizeof *values) : NULL;
    return (result_t){values, fsel_model_get(model, result, values, count)};
}

static features_t listed_by(size_t (*list)(const fsel_model_t *, size_t *, size_t), const fsel_model_t *model)
{
    const size_t count = list(model, NULL, 0);
    size_t *items = allocate(count, sizeof *items);
    return (features_t){items, list(model, items, count)};
}

features_t selected_features(const fsel_model_t *model)
{
    return listed_by(fsel_model_select, model);
}

features_t needed_features(const fsel_model_t *model)
{
    return listed_by(fsel_model_columns, model);
}

bool is_named_feature(const fsel_model_t *model, size_t feature)
{
    return fsel_model_text(model, FSEL_TEXT_FEATURE, feature) != NULL;
}

const char *feature_name(const fsel_model_t *model, size_t feature)
{
    const char *name = fsel_model_text(model, FSEL_TEXT_FEATURE, feature);
    return name ? name : format("x%zu", feature);
}

const char *response_name(const fsel_model_t *model, size_t response)
{
    const char *name = fsel_model_text(model, FSEL_TEXT_RESPONSE, response);
    if (name)
        return name;
    return fsel_model_count(model, FSEL_COUNT_CLASSES) ? "class" : format("y%zu", response);
}

const char *class_name(const fsel_model_t *model, size_t place)
{
    const char *name = fsel_model_text(model, FSEL_TEXT_CLASS, place);
    if (name)
        return name;
    double labels[FSEL_LIMIT_CLASSES] = {0};
    fsel_model_get(model, FSEL_RESULT_CLASSES, labels, COUNT_OF(labels));
    return format("%.0f", labels[place]);
}

size_t class_place(const fsel_model_t *model, double label)
{
    double labels[FSEL_LIMIT_CLASSES];
    const size_t count = fsel_model_get(model, FSEL_RESULT_CLASSES, labels, COUNT_OF(labels));
    size_t place = 0;
    while (place + 1 < count && place + 1 < COUNT_OF(labels) && labels[place] != label)
        place++;
    return place;
}

bool has_equation(const fsel_model_t *model)
{
    return !fsel_model_count(model, FSEL_COUNT_CLASSES) &&
           fsel_model_get(model, FSEL_RESULT_INTERCEPTS, NULL, 0);
}

bool can_predict(const fsel_model_t *model)
{
    const size_t width = fsel_model_count(model, FSEL_COUNT_FEATURES),
                 responses = fsel_model_count(model, FSEL_COUNT_RESPONSES);
    const fsel_matrix_t x = {allocate(width, sizeof(double)), 1, width, 0};
    return fsel_model_predict(model, &x, allocate(responses, sizeof(double)), responses, NULL) !=
           FSEL_ERROR_UNSUPPORTED;
}

const char *describe_model(const fsel_model_t *model)
{
    const char *method = fsel_model_text(model, FSEL_TEXT_METHOD, 0);
    const size_t components = fsel_model_count(model, FSEL_COUNT_COMPONENTS);
    const size_t features = fsel_model_count(model, FSEL_COUNT_FEATURES);
    const size_t used = fsel_model_select(model, NULL, 0);
    return format("%s%s, %zu of %zu feature%s", method ? printable(method) : "unknown method",
                  components ? format(", %zu component%s", components, plural(components)) : "", used,
                  features, plural(features));
}
