/* The fsel command: from a lab's table to a model, a report and predictions. */
#include "base/memory.h"
#include "base/output.h"
#include "base/status.h"
#include "commands/arguments.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    int bit;
    size_t files;
    void (*run)(const arguments_t *arguments);
    const char *usage, *purpose;
} command_t;

static const command_t commands[] = {
    {"fit", FIT, 1, run_fit, "TABLE --response COLUMN [--output MODEL] [--report PAGE.html]",
     "Selects features, fits a model, and prints its error on held-out samples."},
    {"compare", COMPARE, 1, run_compare, "TABLE --response COLUMN",
     "Validates every method on the same folds, and prints one table."},
    {"predict", PREDICT, 2, run_predict, "MODEL TABLE > RESULTS.csv",
     "Writes each sample's prediction, 95% interval and flags as CSV."},
    {"check", CHECK, 2, run_check, "MODEL TABLE [--report PAGE.html]",
     "Scores a saved model on new samples with reference values, and says if it needs adjusting."},
    {"adjust", ADJUST, 2, run_adjust, "MODEL TABLE [--master TABLE] --output MODEL",
     "Moves a model to another instrument, or to new samples, from about 10 standards."},
    {"show", SHOW, 1, run_show, "MODEL [--c-array] [--strip]",
     "Prints a model's features, and its coefficients or rules."},
};

static void print_usage(FILE *out, int which)
{
    fputs("Usage:\n", out);
    for (const command_t *command = commands; command < commands + COUNT_OF(commands); command++)
        if (command->bit & which)
            fprintf(out, "  fsel %s %s\n      %s\n", command->name, command->usage, command->purpose);
}

static void print_help(int which)
{
    print_usage(stdout, which);
    print_flags(which);
    puts("\nA TABLE has a row per sample, with commas, semicolons or tabs between its cells; - is stdin.\n"
         "Exit codes: 0 success, 1 a file or memory failed, 2 bad usage, 3 bad data. See also `man fsel`.");
}

static void run(int count, char **words)
{
    const command_t *command = commands;
    while (strcmp(command->name, words[0]) != 0)
        if (++command == commands + COUNT_OF(commands))
            fail(EXIT_USAGE,
                 "\"%s\" is not a command; use fit, compare, predict, check, adjust or show, or see `fsel "
                 "--help`",
                 words[0]);
    const arguments_t arguments = parse_arguments(command->bit, count, words);
    if (arguments.help)
        print_help(command->bit);
    else if (arguments.version)
        puts(describe_version());
    else if (arguments.files.count != command->files)
        fail(EXIT_USAGE, "%s takes %zu file%s, not %zu: fsel %s %s", command->name, command->files,
             plural(command->files), arguments.files.count, command->name, command->usage);
    else
        command->run(&arguments);
}

int main(int count, char **words)
{
    /* Tables are UTF-8 and output has decimal points, whatever the user's locale. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8"); /* as on macOS */
    watch_for_interrupts();
    if (count < 2) {
        print_usage(stderr, ANY_COMMAND);
        fail(EXIT_USAGE, "name a command; `fsel --help` lists their flags");
    }
    if (is_one_of(words[1], (const char *[]){"--help", "-h", "help", NULL}))
        print_help(ANY_COMMAND);
    else if (strcmp(words[1], "--version") == 0)
        puts(describe_version());
    else
        run(count - 1, words + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_SYSTEM, "cannot write the output: %s", strerror(errno));
    return 0;
}
