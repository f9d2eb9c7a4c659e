#include "analysis/readings.h"

#include "analysis/model.h"
#include "base/memory.h"
#include "base/text.h"

#include <math.h>

void write_readings_header(FILE *out, const fsel_model_t *model, const char *name_title)
{
    const size_t classes = fsel_model_count(model, FSEL_COUNT_CLASSES);
    if (name_title)
        fprintf(out, "%s,", *name_title ? as_csv(name_title) : "sample");
    for (size_t k = 0; k < fsel_model_count(model, FSEL_COUNT_RESPONSES); k++) {
        const char *name = response_name(model, k);
        fprintf(out, "%s,", as_csv(name));
        if (!classes)
            fprintf(out, "%s,%s,", as_csv(format("%s_lower", name)), as_csv(format("%s_upper", name)));
    }
    for (size_t c = 0; c < classes; c++)
        fprintf(out, "%s,", as_csv(format("p_%s", class_name(model, c))));
    fputs("distance,residual,flags\n", out);
}

static void write_number(FILE *out, double value, int digits)
{
    if (isnan(value))
        fputc(',', out);
    else
        fprintf(out, "%.*g,", digits, value);
}

static void write_class(FILE *out, const fsel_model_t *model, double label, reading_row_t row)
{
    fprintf(out, "%s,", isnan(label) ? "" : as_csv(class_name(model, class_place(model, label))));
    for (size_t c = 0, classes = fsel_model_count(model, FSEL_COUNT_CLASSES); c < classes; c++)
        write_number(out, row.probabilities ? row.probabilities[c * row.stride] : NAN, 6);
}

static void write_flag_words(FILE *out, uint32_t bits)
{
    static const struct {
        uint32_t bit;
        const char *word;
    } words[] = {{FSEL_FLAG_DISTANCE, "distance"},
                 {FSEL_FLAG_RESIDUAL, "residual"},
                 {FSEL_FLAG_IMPUTED, "imputed"},
                 {FSEL_FLAG_UNCHECKED, "unchecked"},
                 {FSEL_FLAG_RANGE, "range"}};
    const char *gap = "";
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (bits & words[i].bit) {
            fprintf(out, "%s%s", gap, words[i].word);
            gap = " ";
        }
    }
}

uint32_t write_readings(FILE *out, const fsel_model_t *model, reading_row_t row)
{
    const fsel_reading_t none = {NAN, NAN, NAN, NAN, NAN, 0, 0};
    const size_t responses = fsel_model_count(model, FSEL_COUNT_RESPONSES);
    const bool classifies = fsel_model_count(model, FSEL_COUNT_CLASSES);
    uint32_t flagged = 0;
    double distance = NAN, residual = NAN;
    if (row.name)
        fprintf(out, "%s,", as_csv(row.name));
    for (size_t k = 0; k < responses; k++) {
        const fsel_reading_t *reading = row.readings ? &row.readings[k * row.stride] : &none;
        flagged |= reading->flags;
        distance = fmax(distance, reading->distance);
        residual = fmax(residual, reading->residual);
        if (classifies) {
            write_class(out, model, reading->value, row);
        } else {
            write_number(out, reading->value, 15);
            write_number(out, reading->lower, 15);
            write_number(out, reading->upper, 15);
        }
    }
    write_number(out, distance, 4);
    write_number(out, residual, 4);
    write_flag_words(out, row.remark ? 0 : flagged);
    fprintf(out, "%s\n", row.remark ? row.remark : "");
    return flagged;
}
