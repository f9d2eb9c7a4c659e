/* Says in words which members each blend has. */
#include "auto/blend.h"
#include "base/buffer.h"
#include "base/sort.h"

static void put_view(const fsel_views_t *views, const fsel_auto_view_t *view, fsel_buffer_t *text)
{
    static const char *const filters[] = {"the scaled spectrum", "the first derivative",
                                          "the second derivative"};
    const char *base = views->bases[view->base].name;
    if (!views->spectrum) {
        fsel_buffer_put(text, base ? base : "the scaled columns");
        return;
    }
    fsel_buffer_put(text,
                    view->scaled || view->derivative ? filters[view->derivative] : "the unscaled spectrum");
    if (view->derivative) {
        fsel_buffer_put(text, " (");
        fsel_buffer_put_count(text, view->filter.window);
        fsel_buffer_put(text, " points)");
    }
    fsel_buffer_put(text, base ? " after " : "");
    fsel_buffer_put(text, base ? base : "");
}

static const char *words_for(const fsel_member_kind_t *kind)
{
    if (kind->form == FSEL_MEMBER_CURVED)
        return kind->shape == FSEL_RATIONAL_QUADRATIC ? "locally curved in "
               : kind->length > 2                     ? "gently curved in "
                                                      : "curved in ";
    if (kind->form == FSEL_MEMBER_TUNED_STEPWISE)
        return "curved in a stepwise choice from ";
    if (kind->form == FSEL_MEMBER_TUNED)
        return "curved along learnt directions in ";
    return kind->form == FSEL_MEMBER_STEPWISE ? "linear in a stepwise choice from " : "linear in ";
}

static void put_member(const fsel_blend_t *blend, const fsel_member_kind_t *kind, fsel_buffer_t *text)
{
    if (kind->form == FSEL_MEMBER_MEAN || kind->form == FSEL_MEMBER_TREES) {
        fsel_buffer_put(text, kind->form == FSEL_MEMBER_TREES ? "model trees"
                              : blend->task->classes          ? "the classes' shares"
                                                              : "the mean");
        return;
    }
    fsel_buffer_put(text, words_for(kind));
    put_view(&blend->views, &blend->views.list[kind->view], text);
    if (kind->reweighted)
        fsel_buffer_put(text, blend->views.spectrum ? ", with the useful bands weighted up"
                                                    : ", with the useful ones weighted up");
}

static void describe(const fsel_blend_t *blend, const fsel_target_t *target, const size_t *order,
                     fsel_buffer_t *text)
{
    bool holds_rows = false;
    for (size_t k = 0; k < blend->members && target->shares[order[k]] > 0; k++) {
        const size_t percent = (size_t)(100 * target->shares[order[k]] + 0.5);
        fsel_buffer_put_count(text, percent);
        fsel_buffer_put(text, "% ");
        put_member(blend, &blend->kinds[order[k]], text);
        fsel_buffer_put(text, "\n");
        holds_rows |= target->fitted[order[k]].space != NULL;
    }
    fsel_buffer_put(text, holds_rows ? "The curved members hold the scores of training rows.\n"
                                     : "These members hold no training rows.\n");
}

fsel_status_t fsel_blend_describe(const fsel_run_t *run, const fsel_blend_t *blend, fsel_draft_t *draft)
{
    const char **texts = fsel_pool_take(&draft->pool, blend->target_count, sizeof *texts);
    for (size_t t = 0; t < blend->target_count; t++) {
        size_t order[FSEL_MOST_MEMBERS];
        fsel_buffer_t text = {0};
        if (!texts || !fsel_order_falling(blend->targets[t].shares, blend->members, order))
            return fsel_no_memory(run, "the description");
        describe(blend, &blend->targets[t], order, &text);
        text = (fsel_buffer_t){fsel_pool_take(&draft->pool, text.length + 1, 1), text.length + 1, 0};
        if (!text.bytes)
            return fsel_no_memory(run, "the description");
        describe(blend, &blend->targets[t], order, &text);
        fsel_buffer_close(&text);
        texts[t] = text.bytes;
    }
    draft->descriptions = (fsel_descriptions_t){blend->target_count, texts};
    return FSEL_OK;
}
