#include "report/report.h"

#include "analysis/description.h"
#include "analysis/model.h"
#include "analysis/overview.h"
#include "analysis/panel.h"
#include "analysis/permutation.h"
#include "analysis/selection.h"
#include "analysis/stability.h"
#include "analysis/summary.h"
#include "analysis/warning.h"
#include "base/memory.h"
#include "base/output.h"
#include "report/chart.h"

#include <math.h>
#include <string.h>

static void write_opening(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const char *title = format("%s %s", dataset->classes.count ? "Classification by" : "Calibration for",
                               list_join(&dataset->responses, 6));
    write_head(out, title);
    write_element(out, "p", "aside",
                  format("%s: %s. Model: %s.", dataset->path, describe_dataset(dataset),
                         describe_model(findings->model)));
    if (findings->steps)
        write_element(out, "p", "aside", format("Spectral steps: %s.", findings->steps));
    write_element(out, "p", "lead",
                  format("%s %s", describe_purpose(findings->model), describe_measurements(findings->model)));
    if (findings->held_out)
        write_element(out, "p", "lead", format("On held-out samples: %s.", headline(findings)));
    else
        write_element(out, "p", "warning", "Validation was skipped, so this model's error is unknown.");
    if (findings->shuffles)
        write_element(out, "p", NULL, format("%s.", describe_permutation_test(findings)));
    if (findings->wild_count)
        write_element(out, "p", "warning", format("%s.", describe_wild_rows(findings)));
    if (findings->wild_count && findings->held_out)
        write_element(out, "p", NULL, format("%s.", sound_headline(findings)));
    if (model_warning(findings))
        write_element(out, "p", "warning", format("Take care: %s.", model_warning(findings)));
}

static void write_blends(FILE *out, const fsel_model_t *model)
{
    write_element(out, "h2", NULL, "What it is made of");
    for (size_t k = 0; k < fsel_model_count(model, FSEL_COUNT_RESPONSES); k++) {
        const list_t lines = description_lines(model, k);
        write_element(out, "p", NULL, format("%s:", description_title(model, k)));
        fputs("<ul>\n", out);
        for (size_t i = 0; i < lines.count; i++)
            write_element(out, "li", NULL, lines.items[i]);
        fputs("</ul>\n", out);
    }
}

static void write_tuning(FILE *out, const findings_t *findings, size_t response)
{
    const bool panel = is_panel(findings->model);
    const curve_t curve =
        panel ? size_curve(findings->model, findings->dataset) : tuning_curve(findings->model, response);
    if (curve.count < 2)
        return;
    fputs("<figure>", out);
    plot_tuning(out, &curve);
    end_figure(out, panel ? "Error against size, on held-out samples. " SIZES_LEGEND
                          : "The tuning curve chose the model, so its errors are optimistic.");
}

static void write_class_plots(FILE *out, const findings_t *findings)
{
    const size_t classes = findings->dataset->classes.count;
    write_confusion(out, findings);
    fputs("<figure>", out);
    plot_roc(out, findings);
    end_figure(out,
               format("%sThe dashed line is a guess. Hover over a corner for its threshold.",
                      classes == 2        ? ""
                      : classes > COLOURS ? format("Each of the first %d classes against the rest. ", COLOURS)
                                          : "Each class against the rest. "));
}

void write_value_plots(FILE *out, const findings_t *findings, size_t response)
{
    fputs("<figure>", out);
    plot_predictions(out, findings, response);
    end_figure(
        out,
        "The line is a perfect prediction. Orange samples are wild or suspect; far ones sit on the edge.");
    fputs("<figure>", out);
    plot_residuals(out, findings, response);
    end_figure(
        out, "A bend means that the model misses a curve, and a funnel that the error grows with the value.");
}

static void write_performance(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    write_element(out, "h2", NULL, "How well it predicts");
    if (findings->held_out) {
        const grid_t grid = error_grid(findings);
        write_element(
            out, "p", "aside",
            "Each sample was predicted by a model that was prepared, tuned and selected without it.");
        write_listing(out, &grid, grid.cells.count / grid.cols - 1,
                      dataset->classes.count ? "classes" : "responses");
        write_element(out, "p", "aside", error_legend(findings));
    }
    fputs("<div class=\"pair\">\n", out);
    for (size_t k = 0; k < dataset->responses.count && findings->held_out; k++) {
        if (dataset->classes.count)
            write_class_plots(out, findings);
        else
            write_value_plots(out, findings, k);
    }
    for (size_t k = 0; k == 0 || (k < dataset->responses.count && tuning_curve(findings->model, k).count);
         k++)
        write_tuning(out, findings, k);
    fputs("</div>\n", out);
}

static const char *stability_caption(const findings_t *findings)
{
    if (!makes_selection(findings))
        return " Since it drops none that varies, there is no selection whose stability could be shown.";
    if (!findings->frequency)
        return "";
    const char *verdict = describe_stability(findings);
    return format(" The selection was repeated on random halves of the samples; grey marks features that "
                  "only such refits took. %s",
                  verdict ? verdict : "");
}

static void write_equation(FILE *out, const fsel_model_t *model)
{
    const grid_t grid = feature_grid(model, MOST_ROWS);
    write_element(out, "p", NULL,
                  "The equation is the intercept, plus each raw value times its coefficient.");
    if (equation_note(model))
        write_element(out, "p", "aside", equation_note(model));
    write_listing(out, &grid, listed_features(model).count, "coefficients");
}

static void write_features(FILE *out, const findings_t *findings)
{
    const size_t used = fsel_model_select(findings->model, NULL, 0), all = findings->dataset->features.count;
    list_t legend;
    const grid_t grid = selection_grid(findings, MOST_ROWS, &legend);
    write_element(out, "h2", NULL, "Which features it uses");
    fputs("<figure>", out);
    if (findings->dataset->wavelengths)
        plot_spectrum(out, findings);
    else
        plot_ranking(out, findings);
    const bool cut = !findings->dataset->wavelengths && used > RANKED_FEATURES;
    end_figure(out, format("The model uses %zu of the %zu features%s.%s", used, all,
                           cut ? format("; these are the first %d", RANKED_FEATURES) : ", shown in blue",
                           stability_caption(findings)));
    write_with_legend(out, &grid, used, "features", legend);
    if (has_equation(findings->model))
        write_equation(out, findings->model);
}

static void write_samples(FILE *out, const findings_t *findings)
{
    const dataset_t *dataset = findings->dataset;
    const char *marks = "Orange marks those that are wild, or over twice a limit of T² or Q.";
    write_element(out, "h2", NULL, "The samples");
    if (dataset->axis) {
        fputs("<figure>", out);
        plot_spectra(out, findings);
        end_figure(out, format("The spectra, or an even sample of them. %s", marks));
    }
    fputs("<div class=\"pair\"><figure>", out);
    plot_scores(out, findings);
    end_figure(out, format("Each sample's scores. %s", marks));
    write_element(out, "p", "aside",
                  format("These are the principal components of all the features, %s. Neither the response "
                         "nor the selection has shaped them, since scores that did would part even random "
                         "classes. Clusters may be batches or kinds of sample.",
                         dataset->wavelengths ? "as measured" : "scaled to unit variance"));
    fputs("</div>\n", out);
}

void write_report(const char *path, const findings_t *findings, const char *command)
{
    pending_file_t file;
    begin_file(&file);
    FILE *out = file.out;
    write_opening(out, findings);
    write_performance(out, findings);
    if (is_blend(findings->model))
        write_blends(out, findings->model);
    write_features(out, findings);
    if (findings->dataset->features.count > 1)
        write_samples(out, findings);
    write_unusual(out, findings);
    if (findings->held_out)
        write_suspects(out, findings);
    write_closing(out, command);
    finish_file(&file, path);
}
