#include "tools/cli/log/lines.h"
#include "tools/cli/log/log.h"

#include <ctype.h>
#include <string.h>

/* Windows's shell saves what a command prints as UTF-16. */
static bool is_utf16(const uint8_t *start, size_t size)
{
    return size >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0);
}

bool is_log(const uint8_t *start, size_t size)
{
    enum { END_OF_FILE = 0x1A, ESCAPE = 0x1B };
    for (size_t i = 0; i < size && !is_utf16(start, size); i++)
        if (start[i] < ' ' && !isspace(start[i]) && start[i] != END_OF_FILE && start[i] != ESCAPE)
            return false;
    return size > 0;
}

bool refuse_line(line_reader *lines, const char *format, ...)
{
    char text[512];
    FORMAT_LINE(text, format);
    lines->failed = true;
    return complain("%s: line %" PRIu64 ": %s", lines->path, lines->number, text);
}

/* Only comments go beyond ASCII, so UTF-16 is read by leaving its zeros out. */
static int next_byte(line_reader *lines)
{
    do {
        if (lines->used < lines->count)
            continue;
        ptrdiff_t got = read_stream(lines->file, lines->bytes, sizeof lines->bytes);
        lines->failed = got < 0;
        if (got <= 0)
            return EOF;
        bool is_first = !lines->count;
        lines->count = (size_t)got;
        lines->is_wide |= is_first && is_utf16(lines->bytes, lines->count);
        lines->used = 0;
    } while (!lines->bytes[lines->used++] && lines->is_wide);
    return lines->bytes[lines->used - 1];
}

/* How many bytes here are as good as a space: byte-order marks, which joining files leaves on any
 * line, a space that does not break, and DOS's end of file. */
static size_t blank_length(const char *at)
{
    static const char *const blanks[] = {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "\xC2\xA0",
                                         "\x1A"};
    for (size_t i = 0; i < COUNT(blanks); i++)
        if (strncmp(at, blanks[i], strlen(blanks[i])) == 0)
            return strlen(blanks[i]);
    return isspace((unsigned char)*at) != 0;
}

/* `list` numbers its commands with #, and a spreadsheet puts ; between numbers. */
static bool starts_comment(const char *line, const char *at)
{
    if (*at == ';')
        return at == line || !(isxdigit((unsigned char)at[-1]) || at[-1] == '"') ||
               !(isxdigit((unsigned char)at[1]) || at[1] == '"');
    if (*at == '#') {
        size_t digits = strspn(at + 1, "0123456789");
        size_t spaces = strspn(at + 1 + digits, " \t");
        bool is_first = strspn(line, " 0123456789ABCDEFabcdef") == (size_t)(at - line);
        return !(is_first && digits && digits < 16 && spaces &&
                 isalpha((unsigned char)at[1 + digits + spaces]));
    }
    return at[0] == '/' && at[1] == '/';
}

static void clean(line_reader *lines)
{
    for (char *at = lines->text; *at;) {
        size_t blanks = isgraph((unsigned char)*at) ? 0 : blank_length(at);
        if (lines->in_comment ? at[0] == '*' && at[1] == '/' : at[0] == '/' && at[1] == '*') {
            lines->in_comment = !lines->in_comment;
            blanks = 2;
        } else if (lines->in_comment) {
            blanks = 1;
        } else if (!blanks && starts_comment(lines->text, at)) {
            *at = '\0';
            return;
        }
        memset(at, ' ', blanks);
        at += blanks ? blanks : 1;
    }
}

bool read_line(line_reader *lines)
{
    if (lines->ended || lines->failed)
        return false;
    int byte = next_byte(lines);
    if (byte == '\n' && lines->after_return)
        byte = next_byte(lines);
    size_t length = 0;
    lines->number += byte != EOF;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(lines)) {
        if (length == LINE_MAX_BYTES || !byte)
            return refuse_line(lines, byte ? "it is over 1 MiB long" : "it is not text");
        lines->text[length++] = (char)byte;
    }
    lines->text[length] = '\0';
    lines->after_return = byte == '\r';
    lines->ended = byte == EOF;
    clean(lines);
    if (lines->ended && lines->in_comment && !lines->failed)
        return refuse_line(lines, "the file ends inside a /* comment");
    return !lines->failed && (length || !lines->ended);
}
