#include "analysis/checkup.h"
#include "analysis/summary.h"
#include "base/memory.h"
#include "commands/destinations.h"
#include "report/checkup.h"

static void print_checkup(const checkup_t *checkup)
{
    const findings_t *findings = &checkup->findings;
    const dataset_t *dataset = findings->dataset;
    const grid_t figures = checkup_grid(checkup);
    const list_t verdicts = checkup_verdicts(checkup);
    printf("Data:  %zu rows%s\nModel: %s\n\n", dataset->data.x.rows,
           dataset->groups ? format(" of %zu samples", dataset->groups) : "",
           describe_model(findings->model));
    if (!checkup->table)
        printf("  %s\n", headline(findings));
    print_grid(&figures);
    if (checkup->table) {
        const grid_t tests = test_grid(checkup);
        puts(CHECKUP_LEGEND "\n\nEach test is at the 5% level:");
        print_grid(&tests);
    }
    putchar('\n');
    if (checkup->table)
        print_suspects(findings);
    for (size_t i = 0; i < verdicts.count; i++)
        puts(printable(verdicts.items[i]));
}

void run_check(const arguments_t *arguments)
{
    const column_flags_t *given = &arguments->columns;
    check_destinations(arguments);
    const fsel_model_t *model = load_model(arguments->files.items[0]);
    samples_t samples = load_samples(model, arguments->files.items[1], arguments->table, given);
    const references_t references = load_references(&samples, given, ANY_RESPONSE);
    const checkup_t checkup = check_model(&samples, &references);
    if (arguments->report)
        write_checkup(arguments->report, &checkup, arguments->line);
    print_checkup(&checkup);
}
