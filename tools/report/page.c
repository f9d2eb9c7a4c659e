#include "report/page.h"

#include "base/memory.h"
#include "base/status.h"
#include "report/style.h"

#include <string.h>

enum {
    OPEN_ROWS = 16
};

void write_element(FILE *out, const char *tag, const char *class, const char *text)
{
    fprintf(out, "<%s%s>%s</%s>\n", tag, class ? format(" class=\"%s\"", class) : "", as_html(text), tag);
}

void end_figure(FILE *out, const char *caption)
{
    write_element(out, "figcaption", NULL, caption);
    fputs("</figure>\n", out);
}

void write_with_legend(FILE *out, const grid_t *grid, size_t count, const char *things, list_t legend)
{
    if (count > OPEN_ROWS)
        fprintf(out, "<details><summary>List %s %zu %s</summary>", count > MOST_ROWS ? "the first" : "all",
                count > MOST_ROWS ? MOST_ROWS : count, things);
    if (count)
        write_html_grid(out, grid);
    for (size_t i = 0; i < legend.count && count; i++)
        write_element(out, "div", "aside", legend.items[i]);
    if (count > OPEN_ROWS)
        fputs("</details>\n", out);
}

void write_listing(FILE *out, const grid_t *grid, size_t count, const char *things)
{
    write_with_legend(out, grid, count, things, (list_t){0});
}

void write_head(FILE *out, const char *title)
{
    fprintf(out, REPORT_SIGNATURE "%s</title>\n<style>\n%s</style>\n</head>\n<body>\n", as_html(title),
            report_style);
    write_element(out, "h1", NULL, title);
}

void write_closing(FILE *out, const char *command)
{
    write_element(out, "h2", NULL, "How this was made");
    write_element(out, "p", "aside", format("By %s, with the command", describe_version()));
    write_element(out, "code", NULL, command);
    fputs("<ul class=\"aside\">\n", out);
    for (const char *line = past_notes(), *end; (end = strchr(line, '\n')); line = end + 1)
        write_element(out, "li", NULL, copy_text(line, (size_t)(end - line)));
    fputs("</ul>\n</body>\n</html>\n", out);
}
