#include "transfer/resampling.h"

#include "analysis/model.h"
#include "base/memory.h"
#include "base/status.h"
#include "table/spectrum.h"

#include <fsel/adjust.h>

#include <math.h>

/* A table with fewer wavelengths, and under half of the model's, is a selection and not a spectrum. */
enum {
    FEWEST_TO_INTERPOLATE = 25
};

const fsel_model_t *with_named_axis(const fsel_model_t *model, const table_t *table)
{
    const size_t width = fsel_model_count(model, FSEL_COUNT_FEATURES);
    if (fsel_model_get(model, FSEL_RESULT_AXIS, NULL, 0) || !find_spectrum(table).is_real)
        return model;
    list_t names = {0};
    for (size_t j = 0; j < width; j++)
        list_add(&names, feature_name(model, j));
    const spectrum_t named = name_spectrum(&names, NULL);
    fsel_model_t *placed;
    if (!named.is_real || fsel_model_with_axis(model, named.positions, width, &placed, NULL) != FSEL_OK)
        return model;
    return keep_model(placed);
}

static void note_resampling(const fsel_model_t *resampled, const table_t *table, const spectrum_t *spectrum,
                            size_t old_count)
{
    const double *shortfall = model_result(resampled, FSEL_RESULT_SHORTFALL).values;
    note("%s is on another axis, so its %zu wavelengths from %g to %g are resampled to the model's %zu",
         table->path, spectrum->count, spectrum->positions[spectrum->columns[spectrum->count - 1]],
         spectrum->positions[spectrum->columns[0]], old_count);
    if (shortfall[0] > 0)
        note("that axis falls short of %.0f column%s that the model reads, by up to %.2g%% of the span; the "
             "nearest values stand in",
             shortfall[0], plural((size_t)shortfall[0]), 100 * shortfall[1]);
}

const fsel_model_t *resample_for(const fsel_model_t *model, const table_t *table, const list_t *absent,
                                 const char **refusal)
{
    const spectrum_t spectrum = find_spectrum(table);
    wavelength_t wavelength;
    for (size_t i = 0; i < absent->count; i++)
        if (!parse_wavelength(absent->items[i], &wavelength))
            return NULL;
    model = with_named_axis(model, table);
    const result_t old = model_result(model, FSEL_RESULT_AXIS),
                   fitted = model_result(model, FSEL_RESULT_MASTER_AXIS);
    double *axis = allocate(spectrum.count + old.count, sizeof *axis);
    size_t count = 0;
    for (size_t j = 0; j < table->cols; j++)
        if (!isnan(spectrum.positions[j]))
            axis[count++] = spectrum.positions[j];
    for (size_t j = 0; j < old.count; j++)
        if (isnan(old.values[j]))
            axis[count++] = NAN;
    const size_t others = count - spectrum.count,
                 old_count = (fitted.count ? fitted.count : old.count) - others;
    if (old.count == others || !spectrum.is_real ||
        (spectrum.count < FEWEST_TO_INTERPOLATE && 2 * spectrum.count < old_count))
        return NULL;
    fsel_model_t *made;
    fsel_error_t error;
    const fsel_status_t status = fsel_model_resample(model, axis, count, &made, &error);
    if (status == FSEL_ERROR_MEMORY)
        check(status, &error, "cannot resample");
    if (status != FSEL_OK) {
        *refusal = explain(&error);
        return NULL;
    }
    note_resampling(made, table, &spectrum, old_count);
    return keep_model(made);
}
