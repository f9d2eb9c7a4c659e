/* Memory that lasts until the program ends. Running out of it ends the program, so nothing returns NULL. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include "base/message.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc(): the block may be NULL, and new bytes are not zeroed. */
void *resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array of `count` that only ever grows by this call. */
void *grow(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Gives a large block back early. NULL is allowed. */
void release(void *block);

/* Texts are packed together, and cannot be resized or released. */
char *copy_text(const char *text, size_t length) __attribute__((returns_nonnull));
char *format(const char *pattern, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

#endif
