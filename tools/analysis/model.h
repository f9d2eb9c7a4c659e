/* A model's contents, as arrays and as words. */
#ifndef TOOLS_MODEL_H
#define TOOLS_MODEL_H

#include <fsel/model.h>

#include <stdbool.h>

typedef struct {
    const double *values; /* NULL if the model has no such result */
    size_t count;
} result_t;

typedef struct {
    const size_t *items;
    size_t count;
} features_t;

/* The model lasts until the program ends. */
const fsel_model_t *load_model(const char *path);

/* A copy of a model that the library made, which is freed. */
const fsel_model_t *keep_model(fsel_model_t *made);

/* Adjusted or resampled. */
bool is_moved(const fsel_model_t *model);

#define ALARM_FLAGS (FSEL_FLAG_DISTANCE | FSEL_FLAG_RESIDUAL | FSEL_FLAG_RANGE)

result_t model_result(const fsel_model_t *model, fsel_result_t result);

/* Most important first. */
features_t selected_features(const fsel_model_t *model);

/* The columns that predict reads, ascending. */
features_t needed_features(const fsel_model_t *model);

/* A stripped model, or one that another program made, may have no names; the last three then make one up. */
bool is_named_feature(const fsel_model_t *model, size_t feature);
const char *feature_name(const fsel_model_t *model, size_t feature);
const char *response_name(const fsel_model_t *model, size_t response);
const char *class_name(const fsel_model_t *model, size_t place);

/* The place of a predicted label among the classes. */
size_t class_place(const fsel_model_t *model, double label);

/* A regression that is linear in the raw columns. */
bool has_equation(const fsel_model_t *model);

/* False for a model that only selects. */
bool can_predict(const fsel_model_t *model);

/* "lasso, 9 components, 21 of 100 features". */
const char *describe_model(const fsel_model_t *model);

/* The curve along which a model chose its own size. */
typedef struct {
    const char *x_title, *y_title;
    const double *x, *y;
    size_t count;  /* 0 if the model has no curve */
    double chosen; /* the model's own x */
    bool whole;    /* x is a count, and not a penalty */
} curve_t;

curve_t tuning_curve(const fsel_model_t *model, size_t response);

#endif
