/* Errors, text on the terminal, and memory that cannot fail. */
#include "tools/common/common.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 8192 };

static char kept_complaint[LINE_SIZE];
static bool progress_on_screen;
static void (*waiting_printer)(void);

/* A file's name must not break the line or drive the terminal. */
char *tame(char *text)
{
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            *at = '?';
    return text;
}

void warn(const char *format, ...)
{
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    end_progress();
    (void)fflush(stdout);
    (void)fprintf(stderr, "halftexel: %s\n", tame(line));
}

void die(const char *format, ...)
{
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    warn("%s", line);
    discard_outputs();
    _Exit(EXIT_TROUBLE);
}

void die_of_writing(const char *path)
{
    if (errno != EPIPE)
        die("cannot write %s: %s", path, strerror(errno));
    end_progress();
    discard_outputs();
    leave_closed_pipe();
}

bool complain(const char *format, ...)
{
    char line[LINE_SIZE]; /* an argument may be the last complaint */
    FORMAT_LINE(line, format);
    memcpy(kept_complaint, line, sizeof line);
    return false;
}

const char *complaint(void)
{
    return kept_complaint;
}

void must(bool succeeded)
{
    if (!succeeded)
        die("%s", kept_complaint);
}

void *allocate(size_t size)
{
    void *block = calloc(1, size ? size : 1);
    if (!block)
        die("out of memory");
    return block;
}

void *reallocate(void *block, size_t size)
{
    void *moved = realloc(block, size ? size : 1);
    if (!moved)
        die("out of memory");
    return moved;
}

void *reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (items && count <= *capacity)
        return items;
    *capacity = 2 * count;
    return reallocate(items, *capacity * item_size);
}

bool append_bytes(void *list, const void *bytes, size_t size)
{
    byte_list *to = list;
    to->bytes = reserve(to->bytes, &to->capacity, to->count + size, 1);
    memcpy(to->bytes + to->count, bytes, size);
    to->count += size;
    return true;
}

char *format_text(const char *format, ...)
{
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    size_t size = strlen(line) + 1;
    return memcpy(allocate(size), line, size);
}

void print(const char *format, ...)
{
    end_progress();
    va_list arguments;
    va_start(arguments, format);
    int written = vprintf(format, arguments);
    va_end(arguments);
    if (written < 0)
        die_of_writing("standard output");
}

void print_bytes(const void *bytes, size_t size)
{
    end_progress();
    if (fwrite(bytes, 1, size, stdout) != size)
        die_of_writing("standard output");
}

void print_later(void (*printer)(void))
{
    waiting_printer = printer;
}

void print_name(const char *text)
{
    char *copy = format_text("%s", text);
    print("%s", tame(copy));
    free(copy);
}

const char *style(text_style wanted)
{
    static const char *const codes[] = {"\033[0m",  "\033[1m",  "\033[2m",
                                        "\033[31m", "\033[32m", "\033[33m"};
    static int colored = -1;
    if (colored < 0) {
        const char *no_color = getenv("NO_COLOR");
        colored = is_terminal(stdout) && !(no_color && *no_color);
    }
    return colored ? codes[wanted] : "";
}

/* A terminal gets one line, rewritten. A log gets a line now and then. */
void progress(const char *format, ...)
{
    static double due;
    double now = seconds_now();
    if (now < due)
        return;
    bool terminal = is_terminal(stderr);
    bool first = due == 0;
    due = now + (terminal ? 0.25 : 30);
    if (first)
        return;

    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    (void)fflush(stdout);
    (void)fprintf(stderr, terminal ? "\r%.79s\033[K" : "%s\n", tame(line));
    progress_on_screen = terminal;
}

void end_progress(void)
{
    if (progress_on_screen)
        (void)fputs("\r\033[K", stderr);
    progress_on_screen = false;
    void (*printer)(void) = waiting_printer;
    waiting_printer = NULL;
    if (printer)
        printer();
}
