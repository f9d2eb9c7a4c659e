#include "base/status.h"

#include "base/memory.h"

#include <fsel/options.h>

#include <stdbool.h>
#include <string.h>

/* A choice comes with its flag, unless the words before it have named that. */
static const char *flag_for(const char *macro, const char *before)
{
    const fsel_option_info_t *option;
    if (strcmp(macro, "FSEL_AUTO") == 0)
        return "auto";
    for (size_t i = 0; (option = fsel_option_info(i)); i++) {
        if (strcmp(option->macro, macro) == 0)
            return format("--%s", option->name);
        for (const fsel_choice_t *choice = option->choices; choice->name; choice++)
            if (strcmp(choice->macro, macro) == 0)
                return strstr(before, format("--%s ", option->name))
                           ? choice->name
                           : format("--%s %s", option->name, choice->name);
    }
    return macro;
}

const char *explain(const fsel_error_t *error)
{
    const char *done = "", *rest = error->message;
    for (const char *macro; (macro = strstr(rest, "FSEL_"));) {
        const size_t length = strspn(macro, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        const bool after_an = macro - rest >= 4 && strncmp(macro - 4, " an ", 4) == 0; /* "a --flag" */
        done = format("%s%.*s%s", done, (int)(macro - rest) - 2 * after_an, rest, after_an ? " " : "");
        done = format("%s%s", done, flag_for(copy_text(macro, length), done));
        rest = macro + length;
    }
    return format("%s%s", done, rest);
}

static int exit_code(fsel_status_t status)
{
    if (status == FSEL_ERROR_ARGUMENT || status == FSEL_ERROR_UNSUPPORTED)
        return EXIT_USAGE;
    return status == FSEL_ERROR_MEMORY || status == FSEL_ERROR_IO ? EXIT_SYSTEM : EXIT_DATA;
}

void check(fsel_status_t status, const fsel_error_t *error, const char *task)
{
    erase_progress();
    if (status != FSEL_OK)
        fail(exit_code(status), "%s: %s", task, explain(error));
}

const char *describe_version(void)
{
    const uint32_t version = fsel_version();
    return format("fsel %u.%u.%u", version / 10000, version / 100 % 100, version % 100);
}
