#include "table/filter_names.h"

#include "base/memory.h"
#include "table/spectrum.h"

#include <stdlib.h>
#include <string.h>

#define INFIX "_fwhm"

const char *filter_name(double centre, double width)
{
    return format("%.10g" INFIX "%.10g", centre, width);
}

double filter_width_of(const char *feature)
{
    const char *infix = strstr(feature, INFIX);
    const double width = infix ? strtod(infix + strlen(INFIX), NULL) : 0;
    return infix && strcmp(feature, filter_name(strtod(feature, NULL), width)) == 0 ? width : 0;
}

void refuse_spectrum_for_filter(const table_t *table, const char *feature)
{
    const double width = filter_width_of(feature);
    if (width > 0 && find_spectrum(table).count)
        fail(EXIT_DATA,
             "%s holds wavelengths, but the model was fitted with --fwhm %g and takes filter readings, which "
             "differ from a raw spectrum; give each filter's reading in a column named like %s (`fsel show` "
             "lists them)",
             table->path, width, feature);
}
