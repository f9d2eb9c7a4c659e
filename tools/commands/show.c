#include "analysis/description.h"
#include "analysis/model.h"
#include "analysis/overview.h"
#include "analysis/panel.h"
#include "analysis/selection.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/status.h"
#include "commands/destinations.h"

#include <fsel/fsel.h>

#include <ctype.h>
#include <libgen.h>
#include <string.h>

enum {
    LONGEST_NAME = 40,
    MOST_RULE_LINES = 500
};

/* fat-2.fsel gives fat_2. */
static const char *identifier_for(const char *path)
{
    char *name = basename(format("%s", path));
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return format("%s%.*s", isalpha((unsigned char)*name) ? "" : "model", LONGEST_NAME, name);
}

static void print_source(const fsel_model_t *model, const char *name)
{
    fsel_error_t error;
    size_t length;
    check(fsel_model_export(model, name, NULL, 0, NULL, 0, &length, &error), &error, "cannot export");
    char *text = allocate(length + 1, 1);
    check(fsel_model_export(model, name, NULL, 0, text, length + 1, NULL, &error), &error, "cannot export");
    fputs(text, stdout);
}

static void print_overview(const fsel_model_t *model)
{
    const double *labels = model_result(model, FSEL_RESULT_CLASSES).values;
    size_t size;
    fsel_model_bytes(model, &size);
    printf("%s\n%s\n\n", printable(describe_purpose(model)), printable(describe_measurements(model)));
    printf("Model: %s, %zu bytes\n", describe_model(model), size);
    for (size_t k = 0; k < fsel_model_count(model, FSEL_COUNT_RESPONSES); k++)
        printf("Predicts: %s\n", printable(response_name(model, k)));
    for (size_t c = 0; labels && c < fsel_model_count(model, FSEL_COUNT_CLASSES); c++)
        printf("  label %.0f: %s\n", labels[c], printable(class_name(model, c)));
    if (!is_named_feature(model, 0))
        puts("It has no names for its columns, so they are counted from x0.");
    const char *text;
    for (size_t i = 0; (text = fsel_model_text(model, FSEL_TEXT_NOTE, i)); i++)
        puts(printable(text));
    if (equation_note(model))
        puts(equation_note(model));
}

/* Other trees have rules too, but a forest's are nothing to read. */
static void print_rules(const fsel_model_t *model, size_t most_lines)
{
    if (!fsel_model_get(model, FSEL_RESULT_LEAVES, NULL, 0))
        return;
    const size_t size = fsel_mtree_rules(model, NULL, 0) + 1;
    char *rules = allocate(size, 1);
    fsel_mtree_rules(model, rules, size);
    putchar('\n');
    size_t lines = 0;
    for (char *line = rules, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (lines++ < most_lines)
            puts(blank_controls(line));
    }
    if (lines > most_lines)
        printf("... and %zu more lines, which --rules prints. --variant m5 fits one tree that is easier to "
               "read.\n",
               lines - most_lines);
}

static const fsel_model_t *stripped(const fsel_model_t *model)
{
    fsel_model_t *made;
    fsel_error_t error;
    check(fsel_model_strip(model, &made, &error), &error, "cannot strip");
    return keep_model(made);
}

static void save_stripped(const arguments_t *arguments, const fsel_model_t *model)
{
    size_t size;
    if (is_same_file(arguments->output, arguments->files.items[0]))
        fail(EXIT_USAGE,
             "writing %s would replace the whole model, which check and adjust need; choose another name",
             arguments->output);
    check_destinations(arguments);
    write_model(arguments->output, model);
    fsel_model_bytes(model, &size);
    note("%s has %zu bytes", arguments->output, size);
}

void run_show(const arguments_t *arguments)
{
    const char *path = arguments->files.items[0];
    if (arguments->name && !arguments->c_array)
        fail(EXIT_USAGE, "--name goes with --c-array");
    if (arguments->output && !arguments->strip)
        fail(EXIT_USAGE, "--output goes with --strip");
    const fsel_model_t *model = arguments->strip ? stripped(load_model(path)) : load_model(path);
    if (arguments->output)
        save_stripped(arguments, model);
    if (arguments->c_array)
        print_source(model, arguments->name ? arguments->name : identifier_for(path));
    if (arguments->output || arguments->c_array)
        return;
    const grid_t grid = feature_grid(model, SIZE_MAX);
    print_overview(model);
    print_descriptions(model, SIZE_MAX);
    putchar('\n');
    print_grid(&grid);
    print_sizes(model, NULL);
    print_rules(model, arguments->rules ? SIZE_MAX : MOST_RULE_LINES);
}
