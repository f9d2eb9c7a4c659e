#include "table/spectrum.h"

#include "base/association.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_WAVELENGTHS = 4,
    LOWEST_PREFIXED_WAVELENGTH = 100,
    FEWEST_WITH_A_PREFIX = 3,
    FEWEST_IN_A_SECOND_RANGE = 16,
    SAMPLED_ROWS = 32,
    MOST_CHANNELS = 32,
    FEWEST_CORRELATED_ROWS = 8
};

static const double close_share = 0.75; /* of the variance */

/* A spectrum is a curve: within a row, a value is nearer to the next than to a distant one. Unrelated columns
 * give that half of the time. The library's test of neighbouring columns cannot serve here. It has no names
 * to go on, and only chooses whether to try derivatives, so it may miss noisy spectra and a few channels.
 * Here the names already claim an axis, and a miss would make features of the lab's other results. */
static bool is_curve(const table_t *table, const spectrum_t *spectrum)
{
    const size_t *columns = spectrum->columns, count = spectrum->count;
    const size_t rows = table->rows < SAMPLED_ROWS ? table->rows : SAMPLED_ROWS;
    double nearer = 0, further = 0;
    for (size_t i = 0; i < rows; i++) {
        const double *row = table->values + i * table->rows / rows * table->cols;
        for (size_t k = 0; k + 1 < count; k++) {
            const size_t distant =
                (k + 2 + (2 * i + 1) * (count - 3) / (2 * rows)) % count; /* each row has its own */
            const double near = fabs(row[columns[k + 1]] - row[columns[k]]);
            const double far = fabs(row[columns[distant]] - row[columns[k]]);
            nearer += near < far;
            further += near > far;
        }
    }
    return nearer > (0.5 + fmax(0.12, 0.55 / sqrt((double)count))) * (nearer + further);
}

/* A few channels that lie far apart form no curve, but they rise and fall together from sample to sample. So
 * do the peaks of samples that differ in dilution; but those have measured masses, not nominal wavelengths,
 * and a neighbour is no closer than any other. */
static bool move_together(const table_t *table, const spectrum_t *spectrum)
{
    const size_t rows = table->rows, count = spectrum->count;
    if (count > MOST_CHANNELS || rows < FEWEST_CORRELATED_ROWS)
        return false;
    double *x = gather_columns(table, spectrum->columns, count), near = 0, far = 0;
    size_t close = 0;
    bool nominal = true;
    for (size_t k = 0; k + 1 < count; k++) {
        const double share = squared_correlation(x + k * rows, x + (k + 1) * rows, rows);
        close += share > close_share;
        near += 1 - share;
        far += 1 - squared_correlation(x + k * rows, x + (k + count / 2) % count * rows, rows);
        nominal &= fmod(spectrum->positions[spectrum->columns[k]], 0.5) == 0;
    }
    release(x);
    return 2 * close >= count - 1 && (nominal || *spectrum->unit || 1.5 * near < far);
}

/* Whether `size` of the `total` numbered columns, which share a prefix, are wavelengths. X850, X852 ... are.
 * C16, C18 and C20 beside them are not, and neither are PCB101, PCB118 and PCB138. */
static bool is_range(size_t size, size_t total, bool counts_columns)
{
    return size >= FEWEST_WITH_A_PREFIX &&
           (3 * size > total || (!counts_columns && size >= FEWEST_IN_A_SECOND_RANGE));
}

/* Takes the positions away from the names whose prefix makes no range. `prefixes` is "" where there is none.
 * @return Whether any that are left only count their columns, as x1, x2 ... do. */
static bool keep_ranges(wavelength_t *parsed, const char *const *prefixes, size_t count)
{
    const ranks_t ranks = rank_texts(prefixes, count);
    bool *counts = allocate(ranks.count, sizeof *counts), any_counts = false;
    size_t total = 0;
    for (size_t j = 0; j < count; j++) {
        total += isnan(parsed[j].position) ? 0 : 1;
        counts[ranks.of[j]] |=
            *prefixes[j] && !*parsed[j].unit && parsed[j].position < LOWEST_PREFIXED_WAVELENGTH;
    }
    for (size_t j = 0; j < count; j++) {
        if (*prefixes[j] && !is_range(ranks.sizes[ranks.of[j]], total, counts[ranks.of[j]]))
            parsed[j].position = NAN;
        else
            any_counts |= counts[ranks.of[j]];
    }
    release_ranks(ranks);
    return any_counts;
}

spectrum_t name_spectrum(const list_t *names, const column_t *columns)
{
    spectrum_t spectrum = {.positions = allocate(names->count, sizeof(double)), .unit = ""};
    wavelength_t *parsed = allocate(names->count, sizeof *parsed);
    const char **prefixes = allocate(names->count, sizeof *prefixes);
    for (size_t j = 0; j < names->count; j++) {
        const char *name = names->items[j];
        if ((columns && !columns[j].numbers) || !parse_wavelength(name, &parsed[j]))
            parsed[j] = (wavelength_t){.position = NAN, .unit = ""};
        prefixes[j] = parsed[j].prefixed ? copy_text(name, strcspn(name, "0123456789")) : "";
    }
    const bool counts_columns = keep_ranges(parsed, prefixes, names->count);
    for (size_t j = 0; j < names->count; j++) {
        spectrum.positions[j] = parsed[j].position;
        spectrum.unit = isnan(parsed[j].position) ? spectrum.unit : parsed[j].unit;
        spectrum.count += isnan(parsed[j].position) ? 0 : 1;
    }
    spectrum.columns = descending_order(spectrum.positions, names->count) + (names->count - spectrum.count);
    for (size_t k = 1; k < spectrum.count; k++)
        spectrum.has_repeats |=
            spectrum.positions[spectrum.columns[k]] == spectrum.positions[spectrum.columns[k - 1]];
    spectrum.is_real = spectrum.count >= FEWEST_WAVELENGTHS && !counts_columns;
    return spectrum;
}

spectrum_t find_spectrum(const table_t *table)
{
    spectrum_t spectrum = name_spectrum(&table->names, table->columns);
    spectrum.is_real = spectrum.is_real && (is_curve(table, &spectrum) || move_together(table, &spectrum));
    return spectrum;
}
