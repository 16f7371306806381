/* Errors, text on the terminal, and memory that cannot fail. */
#include "tools/common/common.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINE_SIZE = 8192 };

static char kept_complaint[LINE_SIZE];
static bool progress_on_screen;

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
    discard_output();
    _Exit(EXIT_TROUBLE);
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
        die("standard output: %s", strerror(errno));
}

void print_bytes(const void *bytes, size_t size)
{
    end_progress();
    if (fwrite(bytes, 1, size, stdout) != size)
        die("standard output: %s", strerror(errno));
}

void print_name(const char *text)
{
    char *copy = format_text("%s", text);
    print("%s", tame(copy));
    free(copy);
}

/* The length of the well-formed UTF-8 sequence of two to four bytes here, or 0. */
static int sequence_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0xC0 || *at > 0xF4)
        return 0;
    int length = 2 + (*at >= 0xE0) + (*at >= 0xF0);
    uint32_t code = *at & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= least[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? length : 0;
}

void print_json_string(const char *text)
{
    print("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = sequence_length(at);
        if (length)
            print("%.*s", length, (const char *)at);
        else if (*at == '"' || *at == '\\')
            print("\\%c", *at);
        else if (*at < ' ' || *at >= 0x7F)
            print("\\u%04x", *at > 0x7F ? 0xFFFDU : *at);
        else
            print("%c", *at);
        at += length ? length : 1;
    }
    print("\"");
}

void print_json_member(const char *before, const char *name, const char *text)
{
    print("%s\"%s\":", before, name);
    print_json_string(text);
}

const char *style(text_style wanted)
{
    static const char *const codes[] = {"\033[0m",  "\033[1m",  "\033[2m",
                                        "\033[31m", "\033[32m", "\033[33m"};
    static int colored = -1;
    if (colored < 0) {
        const char *no_color = getenv("NO_COLOR");
        colored = isatty(STDOUT_FILENO) && !(no_color && *no_color);
    }
    return colored ? codes[wanted] : "";
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A terminal gets one line, rewritten. A log gets a line now and then. */
void progress(const char *format, ...)
{
    static double due;
    double now = seconds_now();
    if (now < due)
        return;
    bool terminal = isatty(STDERR_FILENO);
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
}
