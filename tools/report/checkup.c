#include "report/checkup.h"

#include "analysis/summary.h"
#include "base/memory.h"
#include "base/output.h"
#include "report/report.h"

static void write_figures(FILE *out, const checkup_t *checkup)
{
    const findings_t *findings = &checkup->findings;
    const grid_t figures = checkup_grid(checkup);
    write_element(out, "h2", NULL, "How well it predicts");
    write_html_grid(out, &figures);
    if (checkup->table) {
        const grid_t tests = test_grid(checkup);
        write_element(out, "p", "aside", CHECKUP_LEGEND " Each test is at the 5% level:");
        write_html_grid(out, &tests);
    }
    fputs("<div class=\"pair\">\n", out);
    for (size_t k = 0; checkup->table && k < findings->dataset->responses.count; k++)
        write_value_plots(out, findings, k);
    if (!checkup->table)
        write_confusion(out, findings);
    fputs("</div>\n", out);
}

void write_checkup(const char *path, const checkup_t *checkup, const char *command)
{
    const findings_t *findings = &checkup->findings;
    const dataset_t *dataset = findings->dataset;
    const list_t verdicts = checkup_verdicts(checkup);
    pending_file_t file;
    begin_file(&file);
    write_head(file.out, format("Check of the model for %s", list_join(&dataset->responses, 6)));
    write_element(file.out, "p", "aside",
                  format("%s: %zu rows. Model: %s.", dataset->path, dataset->data.x.rows,
                         describe_model(findings->model)));
    if (!checkup->table)
        write_element(file.out, "p", "lead", format("On these samples: %s.", headline(findings)));
    for (size_t i = 0; i < verdicts.count; i++)
        write_element(file.out, "p", "lead", verdicts.items[i]);
    write_figures(file.out, checkup);
    write_unusual(file.out, findings);
    if (checkup->table)
        write_suspects(file.out, findings);
    write_closing(file.out, command);
    finish_file(&file, path);
}
