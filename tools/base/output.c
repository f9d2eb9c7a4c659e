#include "base/output.h"

#include "base/memory.h"

#include <files.h>

#include <errno.h>
#include <libgen.h>
#include <locale.h>
#include <regex.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EXAMINED_BYTES = 1 << 17 /* of a file that is to be replaced */
};

/* Any thread may get the signal, a BLAS's too, so blocking it in this one would not do. */
static atomic_bool holding;
static atomic_int caught;

static void die_of(int number)
{
    erase_progress();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    caught = number;
    if (!holding)
        die_of(number);
}

void watch_for_interrupts(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails, and is cleaned up */
}

/* Until resume_interrupts(), Ctrl-C waits. */
static void hold_interrupts(void)
{
    holding = true;
}

static void resume_interrupts(void)
{
    holding = false;
    if (caught)
        die_of(caught);
}

/* Without symbolic links, as far as the path exists. */
static const char *resolved(const char *path)
{
    char *real = realpath(path, NULL);
    const char *name = "";
    if (!real) {
        real = realpath(dirname(format("%s", path)), NULL);
        name = format("/%s", basename(format("%s", path)));
    }
    const char *result = real ? format("%s%s", real, name) : path;
    free(real);
    return result;
}

static const char *folder_of(const char *path)
{
    return dirname(format("%s", resolved(path)));
}

static _Noreturn void cannot_write(const char *path, int error)
{
    fail(EXIT_SYSTEM, "cannot write %s: %s", path, strerror(error));
}

/* stdout or stderr, if the path is a name for it, as /dev/stdout is; else NULL. */
static FILE *stream_of(const char *path)
{
    struct stat named, open;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && stat(path, &named) == 0; fd++)
        if (fstat(fd, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino)
            return fd == STDOUT_FILENO ? stdout : stderr;
    return NULL;
}

/* In the C locale, since a file need not be UTF-8. */
static bool matches_bytes(const char *pattern, const char *text)
{
    const char *locale = format("%s", setlocale(LC_CTYPE, NULL));
    setlocale(LC_CTYPE, "C");
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        fail(EXIT_SYSTEM, "out of memory");
    const bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    setlocale(LC_CTYPE, locale);
    return matches;
}

bool would_replace_other_kind(const char *path, const char *pattern)
{
    struct stat status;
    if (stream_of(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot_write(path, errno);
    char *start = allocate(EXAMINED_BYTES + 1, 1);
    start[fread(start, 1, EXAMINED_BYTES, file)] = '\0';
    fclose(file);
    const bool matches = matches_bytes(pattern, start);
    release(start);
    return !matches;
}

void require_writable(const char *path)
{
    struct stat status;
    if (!*path)
        fail(EXIT_USAGE, "the name of a file to write is empty");
    if (stream_of(path))
        return;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        cannot_write(path, EISDIR);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        cannot_write(path, errno);
    if ((!exists || S_ISREG(status.st_mode)) && access(folder_of(path), W_OK) != 0)
        cannot_write(path, errno);
}

bool is_same_file(const char *a, const char *b)
{
    return strcmp(resolved(a), resolved(b)) == 0;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    FILE *stream = stream_of(path);
    if (stream) { /* the shell has chosen between replacing and appending */
        if (fwrite(bytes, 1, size, stream) != size || fflush(stream) != 0)
            cannot_write(path, errno);
        return;
    }
    if (stat(path, &status) == 0 &&
        !S_ISREG(status.st_mode)) { /* a pipe or a device is not ours to replace */
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
            cannot_write(path, errno);
        return;
    }
    fsel_error_t error;
    hold_interrupts();
    const bool written = fsel_replace_file(path, bytes, size, &error) == FSEL_OK;
    resume_interrupts();
    if (!written)
        fail(EXIT_SYSTEM, "%s", error.message);
}

void begin_file(pending_file_t *file)
{
    *file = (pending_file_t){0};
    file->out = open_memstream(&file->bytes, &file->size);
    if (!file->out)
        fail(EXIT_SYSTEM, "out of memory");
}

void finish_file(pending_file_t *file, const char *path)
{
    if (ferror(file->out) || fclose(file->out) != 0 || !file->bytes)
        fail(EXIT_SYSTEM, "out of memory");
    write_file(path, file->bytes, file->size);
    free(file->bytes);
}
