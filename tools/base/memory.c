#include "base/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_BLOCK_SIZE = 1 << 16
};

typedef struct header {
    _Alignas(max_align_t) struct header *previous;
    struct header *next;
} header_t;

/* A ring that owns every block. */
static header_t blocks = {&blocks, &blocks};

static size_t size_with_header(size_t count, size_t size)
{
    if (count > (PTRDIFF_MAX - sizeof(header_t)) / size)
        fail(EXIT_SYSTEM, "out of memory");
    return sizeof(header_t) + count * size;
}

static void *link_block(header_t *header)
{
    if (!header)
        fail(EXIT_SYSTEM, "out of memory");
    *header = (header_t){&blocks, blocks.next};
    blocks.next->previous = header;
    blocks.next = header;
    return header + 1;
}

static header_t *unlink_block(void *block)
{
    if (!block)
        return NULL;
    header_t *header = (header_t *)block - 1;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    return header;
}

void *allocate(size_t count, size_t size)
{
    return link_block(calloc(1, size_with_header(count, size)));
}

void *resize(void *block, size_t count, size_t size)
{
    const size_t bytes = size_with_header(count, size);
    return link_block(realloc(unlink_block(block), bytes));
}

void *grow(void *block, size_t count, size_t size)
{
    const bool is_full = (count & (count - 1)) == 0; /* room doubles at each power of two */
    return is_full ? resize(block, count ? 2 * count : 1, size) : block;
}

void release(void *block)
{
    free(unlink_block(block));
}

static char *text_space(size_t size)
{
    static char *next;
    static size_t left;
    if (size > left) {
        left = size > TEXT_BLOCK_SIZE ? size : TEXT_BLOCK_SIZE;
        next = allocate(left, 1);
    }
    left -= size;
    next += size;
    return next - size;
}

char *copy_text(const char *text, size_t length)
{
    return memcpy(text_space(length + 1), text, length);
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    char *made;
    va_start(arguments, pattern);
    const int length = vasprintf(&made, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        fail(EXIT_SYSTEM, "out of memory");
    char *text = memcpy(text_space((size_t)length + 1), made, (size_t)length + 1);
    free(made);
    return text;
}
