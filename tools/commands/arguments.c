#include "commands/arguments.h"

#include "base/memory.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(arguments_t, member)

enum {
    MOST_DRAWS = 100,
    MOST_SHUFFLES = 1000000,
    MOST_SUGGESTED = 400,
    FIRST_FLAG = 256,
    TRAINING = FIT | COMPARE,
    REFERENCED = TRAINING | CHECK | ADJUST,
    READING = REFERENCED | PREDICT
};

const flag_t flags[] = {
    {"response", "COLUMN", REFERENCED, TAKES_MANY, AT(columns.responses),
     "A measured value to predict; may repeat."},
    {"class", "COLUMN", TRAINING | CHECK, TAKES_ONE, AT(columns.class), "Text or integer labels to predict."},
    {"features", "FIRST:LAST", TRAINING, TAKES_MANY, AT(columns.features),
     "Use only this range of columns, or this one column; may repeat."},
    {"ignore", "COLUMN", TRAINING, TAKES_MANY, AT(columns.ignored),
     "Leave this column, or a range FIRST:LAST, out of the features; may repeat."},
    {"keep", "COLUMN", TRAINING, TAKES_MANY, AT(columns.kept),
     "A column that every panel includes beside its budget, such as age; may repeat."},
    {"fwhm", "WIDTH", TRAINING, TAKES_ONE, AT(fwhm),
     "Choose among Gaussian filters of this full width at half height. The model then takes their readings."},
    {"group", "COLUMN", REFERENCED, TAKES_ONE, AT(columns.group),
     "Rows with the same value here are replicates, and are held out together."},
    {"no-groups", NULL, REFERENCED, TAKES_NOTHING, AT(columns.no_groups),
     "Take every row as a sample of its own, even if some look like replicates."},
    {"id", "COLUMN", READING, TAKES_ONE, AT(columns.id),
     "The names of the samples, if fsel does not find them."},
    {"exclude", "SAMPLE", READING, TAKES_MANY, AT(table.excluded),
     "Leave out the rows of this sample, or one such as \"line 7\"; may repeat."},
    {"weights", "COLUMN", READING, TAKES_ONE, AT(columns.weights),
     "How much each row counts in the fit and in its errors."},
    {"method", "NAME", TRAINING, TAKES_MANY, AT(methods),
     "The method to fit; for compare it may repeat, and narrows the table."},
    {"validation-folds", "N", TRAINING, TAKES_ONE, AT(validation),
     "Folds for the held-out error: auto, a count, leave-one-out, or none to skip it."},
    {"draws", "N", FIT, TAKES_ONE, AT(draws),
     "Validate on this many draws of folds, for the spreads; by default 1 to 3."},
    {"permutations", "N", FIT, TAKES_ONE, AT(permutations),
     "Give a p-value, from validating up to this many shuffles of the response; 199 is usual."},
    {"held-out", "FILE", FIT, TAKES_ONE, AT(held_out), "Write each row's held-out prediction, as CSV."},
    {"master", "TABLE", ADJUST, TAKES_ONE, AT(master),
     "The same standards on the instrument that the model was fitted on. Without it, their reference values "
     "are used."},
    {"suggest", "N", ADJUST, TAKES_ONE, AT(suggest),
     "Only list the N samples of the table that would make the best standards."},
    {"output", "FILE", FIT | ADJUST | SHOW, TAKES_ONE, AT(output), "Save the model."},
    {"report", "FILE", FIT | CHECK, TAKES_ONE, AT(report), "Write an HTML report with plots."},
    {"transpose", NULL, READING, TAKES_NOTHING, AT(table.transposed),
     "The table has a column for each sample, and a line for each variable."},
    {"decimal", "MARK", READING, TAKES_ONE, AT(decimal),
     "The table's decimal mark, point or comma, if in doubt."},
    {"encoding", "NAME", READING, TAKES_ONE, AT(table.encoding),
     "The table's encoding, such as windows-1252, if it is not UTF-8."},
    {"rules", NULL, SHOW, TAKES_NOTHING, AT(rules), "Print all the rules of a model tree, however long."},
    {"c-array", NULL, SHOW, TAKES_NOTHING, AT(c_array), "Write the model as C source, with a self-test."},
    {"strip", NULL, SHOW, TAKES_NOTHING, AT(strip),
     "Keep only what a reading needs, for --c-array or --output."},
    {"name", "NAME", SHOW, TAKES_ONE, AT(name), "The name of that C array; by default, after the file."},
    {"help", NULL, ANY_COMMAND, TAKES_NOTHING, AT(help), "Print the help."},
    {"version", NULL, ANY_COMMAND, TAKES_NOTHING, AT(version), "Print the version."},
    {0}};

enum {
    FLAG_COUNT = COUNT_OF(flags) - 1
};

const fsel_option_info_t *option_of(fsel_option_t key)
{
    size_t i = 0;
    while (fsel_option_info(i)->key != key)
        i++;
    return fsel_option_info(i);
}

const char *describe_values(const fsel_option_info_t *option)
{
    list_t values = {0};
    for (const fsel_choice_t *choice = option->choices; choice->name; choice++)
        list_add(&values, choice->name);
    if (option->low <= option->high) {
        const char *end = option->high < FSEL_LIMIT_ROWS || option->key == FSEL_SEED
                              ? format("to %.10g", option->high)
                              : "up";
        list_add(&values,
                 format("a %snumber from %.10g %s", option->whole ? "whole " : "", option->low, end));
    }
    if (values.count < 2)
        return list_join(&values, 1);
    const char *last = values.items[--values.count];
    return format("%s or %s", list_join(&values, values.count), last);
}

static double parse_value(const fsel_option_info_t *option, const char *flag, const char *text)
{
    for (const fsel_choice_t *choice = option->choices; choice->name; choice++)
        if (strcmp(choice->name, text) == 0)
            return choice->value;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= option->low && value <= option->high) ||
        (option->whole && value != floor(value)))
        fail(EXIT_USAGE, "--%s %s: the value must be %s", flag, text, describe_values(option));
    return value;
}

const setting_t *find_setting(const arguments_t *arguments, fsel_option_t key)
{
    for (size_t i = 0; i < arguments->setting_count; i++)
        if (arguments->settings[i].option->key == key)
            return &arguments->settings[i];
    return NULL;
}

static void take_setting(arguments_t *arguments, const fsel_option_info_t *option, const char *text)
{
    if (find_setting(arguments, option->key))
        fail(EXIT_USAGE, "--%s may be given only once", option->name);
    arguments->settings = grow(arguments->settings, arguments->setting_count, sizeof(setting_t));
    arguments->settings[arguments->setting_count++] =
        (setting_t){option, text, parse_value(option, option->name, text)};
}

static void take_flag(arguments_t *arguments, const flag_t *flag, const char *text)
{
    void *member = (char *)arguments + flag->offset;
    if (flag->kind == TAKES_NOTHING)
        *(bool *)member = true;
    else if (flag->kind == TAKES_MANY)
        list_add(member, text);
    else if (*(const char **)member)
        fail(EXIT_USAGE, "--%s may be given only once", flag->name);
    else
        *(const char **)member = text;
}

/* The command's own flags, then the library's; each one's value is FIRST_FLAG more than its place here. */
static struct option *options_of(int command, list_t *names)
{
    struct option *options = NULL;
    for (size_t i = 0; i < FLAG_COUNT || fsel_option_info(i - FLAG_COUNT); i++) {
        const bool own = i < FLAG_COUNT;
        if (!(command & (own ? flags[i].commands : TRAINING)))
            continue;
        const char *name = own ? flags[i].name : fsel_option_info(i - FLAG_COUNT)->name;
        options = resize(options, names->count + 2, sizeof *options);
        options[names->count] = (struct option){name, !own || flags[i].value, NULL, FIRST_FLAG + (int)i};
        options[names->count + 1] = (struct option){0};
        list_add(names, format("--%s", name));
    }
    return options;
}

static _Noreturn void refuse_flag(int code, char **words, const list_t *names)
{
    const char *word = optopt && optopt < FIRST_FLAG ? format("-%c", optopt) : words[optind - 1];
    if (optopt >= FIRST_FLAG)
        fail(EXIT_USAGE, code == ':' ? "%s needs a value" : "%s takes no value", word);
    list_t all = {0};
    options_of(ANY_COMMAND, &all);
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i], copy_text(word, strcspn(word, "="))) == 0)
            fail(EXIT_USAGE, "%s has no flag %s, which is another command's; see `fsel %s --help`", words[0],
                 all.items[i], words[0]);
    const list_t nearest = nearest_names(names, word, 2);
    fail(EXIT_USAGE, "%s has no flag %s; the nearest are %s, and `fsel %s --help` lists them all", words[0],
         word, list_join(&nearest, 2), words[0]);
}

static const char *shell_word(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\"'`$\\!&|;<>()[]{}*?~#"))
        return word;
    const char *quoted = "";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = format("%s%.*s'\\''", quoted, (int)(quote - word), word);
    return format("'%s%s'", quoted, word);
}

double setting_or(const arguments_t *arguments, fsel_option_t key, double otherwise)
{
    const setting_t *setting = find_setting(arguments, key);
    return setting ? setting->value : otherwise;
}

/* 0 if there is no text. */
static size_t parse_count(const char *flag, const char *text, double low, double high)
{
    const fsel_option_info_t range = {
        .low = low, .high = high, .whole = true, .choices = &(fsel_choice_t){0}};
    return text ? (size_t)parse_value(&range, flag, text) : 0;
}

static void interpret_width(arguments_t *arguments)
{
    column_flags_t *columns = &arguments->columns;
    char *end;
    if (!arguments->fwhm)
        return;
    columns->fwhm = strtod(arguments->fwhm, &end);
    if (*end || !(columns->fwhm > 0) || isinf(columns->fwhm))
        fail(EXIT_USAGE, "--fwhm %s: the value must be a number above 0", arguments->fwhm);
    if (columns->window || columns->corrects_scatter)
        fail(EXIT_USAGE, "--%s needs the whole spectrum, which filters do not give; leave out that or --fwhm",
             columns->window ? "smooth-window" : "scatter");
}

static void interpret(arguments_t *arguments)
{
    arguments->table.id = arguments->columns.id;
    arguments->columns.missing = setting_or(arguments, FSEL_MISSING, 0);
    arguments->columns.window = (size_t)setting_or(arguments, FSEL_SMOOTH_WINDOW, 0);
    arguments->columns.corrects_scatter =
        setting_or(arguments, FSEL_SCATTER, FSEL_SCATTER_NONE) != FSEL_SCATTER_NONE;
    if (arguments->columns.group && arguments->columns.no_groups)
        fail(EXIT_USAGE, "give either --group or --no-groups, not both");
    if (arguments->decimal &&
        !is_one_of(arguments->decimal, (const char *[]){"point", ".", "comma", ",", NULL}))
        fail(EXIT_USAGE, "--decimal %s: the value must be point or comma", arguments->decimal);
    if (arguments->decimal)
        arguments->table.mark = strchr("cC,", *arguments->decimal) ? ',' : '.';
    arguments->validation_folds = FSEL_AUTO;
    if (arguments->validation)
        arguments->validation_folds =
            parse_value(option_of(FSEL_FOLDS), "validation-folds", arguments->validation);
    arguments->draw_count = parse_count("draws", arguments->draws, 1, MOST_DRAWS);
    arguments->shuffles = parse_count("permutations", arguments->permutations, 2, MOST_SHUFFLES);
    arguments->suggested = parse_count("suggest", arguments->suggest, 1, MOST_SUGGESTED);
    interpret_width(arguments);
}

/* As getopt_long(), with 1 for a file. */
static int next_word(int count, char **words, const struct option *options)
{
    if (optind < count && strcmp(words[optind], "-") == 0) { /* musl would stop here */
        optarg = words[optind++];
        return 1;
    }
    /* The leading - takes files and flags in any order, and the : leaves the messages to us. */
    return getopt_long(count, words, "-:h", options, NULL);
}

arguments_t parse_arguments(int command, int count, char **words)
{
    arguments_t arguments = {.line = "fsel"};
    list_t names = {0};
    const struct option *options = options_of(command, &names);
    for (int i = 0; i < count; i++)
        arguments.line = format("%s %s", arguments.line, shell_word(words[i]));
    for (int code; (code = next_word(count, words, options)) != -1;) {
        if (code == 1)
            list_add(&arguments.files, optarg);
        else if (code == 'h')
            arguments.help = true;
        else if (code < FIRST_FLAG)
            refuse_flag(code, words, &names);
        else if (code < FIRST_FLAG + FLAG_COUNT)
            take_flag(&arguments, &flags[code - FIRST_FLAG], optarg);
        else
            take_setting(&arguments, fsel_option_info((size_t)(code - FIRST_FLAG - FLAG_COUNT)), optarg);
    }
    while (optind < count)
        list_add(&arguments.files, words[optind++]);
    interpret(&arguments);
    return arguments;
}
