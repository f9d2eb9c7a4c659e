#include "base/text.h"

#include "base/memory.h"

#include <csv.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

enum {
    COMPARED_LENGTH = 64
};

void list_add(list_t *list, const char *item)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

const char *list_join(const list_t *list, size_t most)
{
    const char *text = "";
    for (size_t i = 0; i < list->count && i < most; i++)
        text = format("%s%s%s", text, i ? ", " : "", shortened(list->items[i], 60));
    return list->count > most ? format("%s and %zu more", text, list->count - most) : text;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest edits that turn `typed` into a part of `name`; a difference in length breaks ties. */
static size_t edit_distance(const char *typed, const char *name)
{
    const size_t rows = strnlen(typed, COMPARED_LENGTH), cols = strnlen(name, COMPARED_LENGTH);
    size_t edits[COMPARED_LENGTH + 1] = {0};
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = edits[0]++;
        for (size_t j = 0; j < cols; j++) {
            const bool differ = tolower((unsigned char)typed[i]) != tolower((unsigned char)name[j]);
            const size_t best = smaller(diagonal + differ, smaller(edits[j], edits[j + 1]) + 1);
            diagonal = edits[j + 1];
            edits[j + 1] = best;
        }
    }
    size_t fewest = rows;
    for (size_t j = 0; j <= cols; j++)
        fewest = smaller(fewest, edits[j]);
    /* Among names that are all unlike, a word is a likelier aim than one more wavelength. */
    const bool other_kind = !isdigit((unsigned char)*typed) != !isdigit((unsigned char)*name);
    return (2 * fewest + other_kind) * 2 * COMPARED_LENGTH + (rows > cols ? rows - cols : cols - rows);
}

list_t nearest_names(const list_t *names, const char *name, size_t most)
{
    size_t *scores = allocate(names->count, sizeof *scores);
    for (size_t i = 0; i < names->count; i++)
        scores[i] = edit_distance(name, names->items[i]);
    list_t nearest = {0};
    while (nearest.count < smaller(most, names->count)) {
        size_t best = 0;
        for (size_t i = 1; i < names->count; i++)
            best = scores[i] < scores[best] ? i : best;
        scores[best] = SIZE_MAX;
        list_add(&nearest, names->items[best]);
    }
    return nearest;
}

bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *printable(const char *text)
{
    return blank_controls(copy_text(text, strlen(text)));
}

size_t text_width(const char *text)
{
    const size_t size = strlen(text) + 1;
    wchar_t *wide = allocate(size, sizeof *wide);
    const int width = mbstowcs(wide, text, size) == (size_t)-1 ? -1 : wcswidth(wide, size);
    release(wide);
    return width < 0 ? size - 1 : (size_t)width;
}

const char *shortened(const char *text, size_t most)
{
    size_t characters = 0, kept = 0;
    for (size_t i = 0; text[i]; i++) {
        if (((unsigned char)text[i] & 0xc0) == 0x80)
            continue;
        if (++characters > most)
            return format("%.*s…", (int)kept, text);
        kept = i;
    }
    return text;
}

const char *as_html(const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    text = printable(text);
    if (!strpbrk(text, special))
        return text;
    char *escaped = allocate(strlen(text) + 1, strlen("&quot;"));
    for (char *out = escaped; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            out = stpcpy(out, entities[found - special]);
        else
            *out++ = *text;
    }
    return escaped;
}

const char *as_csv(const char *text)
{
    text = printable(text);
    const char *start = text + strspn(text, " ");
    /* A sign with only digits after it, such as the class -1, is no formula. */
    if (*start && strchr("=+-@", *start) && start[1 + strspn(start + 1, "0123456789.")])
        text = format("'%s", text);
    if (!strpbrk(text, ",;\""))
        return text;
    const size_t size = csv_write(NULL, 0, text, strlen(text));
    char *quoted = allocate(size + 1, 1);
    csv_write(quoted, size, text, strlen(text));
    return quoted;
}
