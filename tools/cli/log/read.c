#include "tools/cli/describe/describe.h"
#include "tools/cli/log/lines.h"
#include "tools/cli/log/log.h"

#include <ctype.h>
#include <halftexel/video.h>
#include <stdlib.h>
#include <string.h>

#define HEX_DIGITS "0123456789ABCDEFabcdef"
#define SEPARATORS " ,;{}\""

struct log_reader {
    line_reader lines;
    uint32_t rdram_size;
    record_list ready; /* from the last line */
    size_t given;

    uint32_t words[LONGEST_COMMAND]; /* of a command that goes on in the next line */
    size_t word_count;
    bool has_doublewords;

    bool in_task; /* of a listing, whose other lines describe the display list */
    bool has_records, has_commands, has_content, frame_has_commands;
    bool awaits_flush[2]; /* of memory, and of hidden bits */
    bool warned;
};

static void give(log_reader *log, htx_record record)
{
    add_record(&log->ready, &record);
    log->has_records = true;
    if (record.kind == HTX_RECORD_END_FRAME)
        log->frame_has_commands = log->in_task = false;
}

static void give_flush(log_reader *log, bool hidden)
{
    give(log, (htx_record){.kind = hidden ? HTX_RECORD_FLUSH_HIDDEN : HTX_RECORD_FLUSH_RDRAM});
    log->awaits_flush[hidden] = false;
}

/* Before the first command a flush can undo nothing, so there it goes without saying. */
static bool settle_memory(log_reader *log)
{
    for (size_t hidden = 0; hidden < 2; hidden++) {
        if (log->awaits_flush[hidden] && log->has_commands)
            return refuse_line(&log->lines,
                               "a %s line has to come before this; it replaces all that was drawn",
                               hidden ? "flush-hidden" : "flush-memory");
        if (log->awaits_flush[hidden])
            give_flush(log, hidden);
    }
    return true;
}

static bool add_word(log_reader *log, uint32_t word)
{
    log->words[log->word_count++] = word;
    if (log->word_count < htx_command_length(log->words[0]))
        return true;
    log->word_count = 0;
    if (!settle_memory(log))
        return false;
    give(log, (htx_record){.kind = HTX_RECORD_COMMAND, .words = log->words});
    log->has_commands = log->has_content = log->frame_has_commands = true;
    return true;
}

static bool require_whole_command(log_reader *log)
{
    return !log->word_count ||
           refuse_line(&log->lines, "a %s has only %zu of its %zu words by here",
                       command_name(log->words) ? command_name(log->words) : "command",
                       log->word_count, htx_command_length(log->words[0]));
}

/* --- Lines of numbers --- */

typedef struct number {
    uint64_t value;
    size_t digits; /* 0 if the text is not a number */
    const char *text;
    int length;
} number;

/* Takes the next piece of text, which should be hex as C or an assembler has it. */
static number take_number(const char **at)
{
    const char *text = *at + strspn(*at, SEPARATORS);
    size_t length = strcspn(text, SEPARATORS);
    size_t prefix = *text == '$'                                               ? 1
                    : text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 2
                                                                               : 0;
    size_t digits = strspn(text + prefix, HEX_DIGITS);
    bool is_number =
        digits <= 16 && prefix + digits + strspn(text + prefix + digits, "uUlL") == length;
    *at = text + length;
    return (number){strtoull(text + prefix, NULL, 16), is_number ? digits : 0, text,
                    length < 40 ? (int)length : 40};
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, SEPARATORS)];
}

/* Leading zeros may be left out, as printf() does. A digit that was lost looks the same, but then
 * the opcode gives it away. */
static bool add_number(log_reader *log, number read, bool is_alone)
{
    bool is_double =
        read.digits > 8 || (is_alone && log->has_doublewords && log->word_count % 2 == 0);
    uint32_t first = (uint32_t)(is_double ? read.value >> 32 : read.value);
    if (!read.digits)
        return refuse_line(&log->lines, "'%.*s' is not a hex number of up to 16 digits%s",
                           read.length, read.text,
                           log->has_records ? "" : ", and the file is not a capture either");
    if (!log->word_count && read.digits != (is_double ? 16 : 8) && read.value &&
        !is_triangle(&first))
        return refuse_line(&log->lines,
                           "a command starts with 8 or 16 hex digits, and '%.*s' has %zu",
                           read.length, read.text, read.digits);
    if (is_double && log->word_count % 2)
        return refuse_line(&log->lines, "'%.*s' is 64 bits, and comes after half of a command's 64",
                           read.length, read.text);
    log->has_doublewords |= is_double;
    return add_word(log, first) && (!is_double || add_word(log, (uint32_t)read.value));
}

static bool read_numbers(log_reader *log, const char *at)
{
    size_t count = 0;
    for (; !is_blank(at); count++) {
        number read = take_number(&at);
        if (!add_number(log, read, !count && is_blank(at)))
            return false;
    }
    return count < 2 || log->word_count % 2 == 0 ||
           refuse_line(&log->lines, "it has an odd number of 32-bit words");
}

/* --- The lines of `list --words` --- */

static bool is_same_text(const char *a, const char *a_end, const char *b, const char *b_end)
{
    for (;; a++, b++) {
        while (a < a_end && isspace((unsigned char)*a))
            a++;
        while (b < b_end && isspace((unsigned char)*b))
            b++;
        if (a == a_end || b == b_end || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return a == a_end && b == b_end;
    }
}

/* Someone who edits a field must not be left thinking that it took effect. */
static void check_fields(log_reader *log, const char *fields, const char *end)
{
    if (log->warned || !memchr(fields, '=', (size_t)(end - fields)))
        return;
    byte_list text = {0};
    report_form before = report_in((report_form){.writer = {append_bytes, &text}});
    begin_bare_item(NULL, 0);
    describe_command(log->words);
    end_item();
    report_in(before);
    log->warned = !is_same_text(fields, end, (char *)text.bytes, (char *)text.bytes + text.count);
    if (log->warned)
        warn("warning: %s: line %" PRIu64
             ": the fields do not match the words, and only the words are read",
             log->lines.path, log->lines.number);
    free(text.bytes);
}

static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && (!text[length] || text[length] == ' ');
}

/* `at` is after the number. A comment may start in the same way. */
static bool read_listed_command(log_reader *log, const char *at)
{
    at += strspn(at, " ");
    const char *words = strstr(at, "words=");
    for (uint32_t opcode = 0; !words && opcode < 64; opcode++) {
        const char *name = command_name((const uint32_t[]){opcode << 24});
        if (name && starts_with_word(at, name) &&
            (strchr(at, '=') || strncmp(name, "Sync", 4) == 0))
            return refuse_line(&log->lines,
                               "the %s has no words=; 'halftexel list --words' gives them", name);
    }
    if (!words)
        return true;
    if (!require_whole_command(log) || !read_numbers(log, words + strlen("words=")) ||
        !require_whole_command(log))
        return false;
    check_fields(log, at, words);
    return true;
}

static const char *find_field(log_reader *log, const char *line, const char *name)
{
    char label[32];
    size_t length = (size_t)snprintf(label, sizeof label, " %s=", name);
    const char *found = strstr(line, label);
    if (!found)
        refuse_line(&log->lines, "it needs%s", label);
    return found ? found + length : NULL;
}

static bool read_field(log_reader *log, const char *line, const char *name, uint32_t most,
                       uint32_t *value)
{
    const char *text = find_field(log, line, name);
    if (!text)
        return false;
    char *end = NULL;
    unsigned long long read =
        strtoull(text, &end, *text && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    *value = (uint32_t)read;
    return (isdigit((unsigned char)*text) && (!*end || *end == ' ') && read <= most) ||
           refuse_line(&log->lines, "%s must be a number up to %#x", name, most);
}

static unsigned digit_value(char digit)
{
    return (unsigned)(isdigit((unsigned char)digit) ? digit - '0'
                                                    : tolower((unsigned char)digit) - 'a' + 10);
}

/* The bytes take the place of the line's text. */
static bool read_bytes(log_reader *log, const char *line, htx_record *record)
{
    const char *at = find_field(log, line, "bytes");
    uint8_t *bytes = (uint8_t *)log->lines.text;
    record->bytes = bytes;
    for (; at && *(at += strspn(at, " ,")); at += 2) {
        if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1]))
            return refuse_line(&log->lines, "bytes are two hex digits each, not '%.2s'", at);
        bytes[record->size++] = (uint8_t)(digit_value(at[0]) << 4 | digit_value(at[1]));
    }
    return at != NULL;
}

static bool read_staging(log_reader *log, const char *line, bool hidden)
{
    htx_record record = {.kind = hidden ? HTX_RECORD_STAGE_HIDDEN : HTX_RECORD_STAGE_RDRAM};
    uint32_t size = hidden ? HTX_RDRAM_MAX / 2 : log->rdram_size;
    if (!read_field(log, line, hidden ? "index" : "address", size - 1, &record.offset) ||
        !read_bytes(log, line, &record))
        return false;
    if (record.size > size - record.offset)
        return refuse_line(&log->lines, "its bytes run past the end of the memory");
    if (!hidden && (record.offset | record.size) % 4)
        return refuse_line(&log->lines, "memory comes in whole 32-bit words");
    if (!hidden)
        swap_bytes((uint8_t *)log->lines.text, record.size);
    give(log, record);
    log->awaits_flush[hidden] = log->has_content = true;
    return true;
}

typedef enum keyword {
    FRAME,
    END_FRAME,
    TASK,
    RDRAM,
    MEMORY,
    HIDDEN,
    FLUSH_MEMORY,
    FLUSH_HIDDEN,
    VI,
    STATE,
    NOTE,
    WARNING,
    ERROR,
    SET_BY
} keyword;

static const char *const keywords[] = {"frame",  "end-frame",    "task",         "rdram", "memory",
                                       "hidden", "flush-memory", "flush-hidden", "vi",    "state",
                                       "note:",  "warning:",     "error:",       "set_by"};

static bool read_keyword_line(log_reader *log, const char *line, keyword word)
{
    htx_record record = {0};
    switch (word) {
    case FRAME:
    case END_FRAME:
        if (word == FRAME && !log->frame_has_commands)
            return true;
        record.kind = HTX_RECORD_END_FRAME;
        if (!settle_memory(log))
            return false;
        break;
    case TASK: return log->in_task = true;
    case RDRAM:
        if (log->has_records)
            return refuse_line(&log->lines, "the size of RDRAM has to come first");
        return read_field(log, line, "size", HTX_RDRAM_MAX, &log->rdram_size) &&
               (log->rdram_size == HTX_RDRAM_MAX || log->rdram_size == HTX_RDRAM_MAX / 2 ||
                refuse_line(&log->lines, "RDRAM is 4 or 8 MiB"));
    case MEMORY:
    case HIDDEN: return read_staging(log, line, word == HIDDEN);
    case FLUSH_MEMORY:
    case FLUSH_HIDDEN: give_flush(log, word == FLUSH_HIDDEN); return true;
    case VI:
        record.kind = HTX_RECORD_VI_REGISTER;
        if (!read_field(log, line, "register", HTX_VI_REGISTER_COUNT - 1, &record.index) ||
            !read_field(log, line, "value", UINT32_MAX, &record.value))
            return false;
        break;
    case STATE:
        record.kind = HTX_RECORD_STATE;
        if (!read_bytes(log, line, &record))
            return false;
        break;
    default: return true; /* the validator's remarks */
    }
    give(log, record);
    log->has_content = true;
    return true;
}

static bool read_any_line(log_reader *log)
{
    const char *line = log->lines.text + strspn(log->lines.text, " ");
    const char *label = strchr(line, '#'), *after = line;
    number first = take_number(&after);
    bool has_address = first.digits == 6 && first.length == 6;
    if (label && (label == line || has_address))
        return read_listed_command(log, label + 1 + strspn(label + 1, "0123456789"));
    if (label) /* a comment after numbers */
        log->lines.text[label - log->lines.text] = '\0';
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (starts_with_word(line, keywords[i]))
            return require_whole_command(log) && read_keyword_line(log, line, (keyword)i);
    if (log->in_task && (has_address || (!first.digits && strchr(line, '='))))
        return true;

    /* libdragon's disassembly is "[ADDRESS] DOUBLEWORD TEXT", and a dump "ADDRESS: WORDS". */
    if (*line == '[' && after[-1] == ']')
        return add_number(log, take_number(&after), true);
    return read_numbers(
        log,
        first.length > 1 && after[-1] == ':' && isxdigit((unsigned char)after[-2]) ? after : line);
}

/* Reads lines until one gives a record. */
static bool read_on(log_reader *log)
{
    clear_records(&log->ready);
    log->given = 0;
    while (!log->ready.count && read_line(&log->lines))
        if (!read_any_line(log))
            return false;
    if (log->ready.count || log->lines.failed)
        return !log->lines.failed;
    if (!log->has_content)
        return complain("%s: not a capture, and as a text log it has no RDP command",
                        log->lines.path);
    if (!require_whole_command(log) || !settle_memory(log))
        return false;
    give(log, (htx_record){.kind = HTX_RECORD_END});
    return true;
}

bool open_log(log_reader **log, stream *file, const char *path, bool quiet,
              htx_capture_header *header)
{
    log_reader *made = *log = allocate(sizeof *made);
    made->lines.file = file;
    made->lines.path = path;
    made->rdram_size = HTX_RDRAM_MAX;
    made->warned = quiet;
    bool begun = read_on(made);
    *header = (htx_capture_header){made->rdram_size, HTX_RDRAM_MAX / 2};
    return begun;
}

bool read_log_record(log_reader *log, htx_record *record)
{
    *record = (htx_record){.kind = HTX_RECORD_END};
    if (log->given == log->ready.count && !read_on(log))
        return false;
    *record = record_at(&log->ready, log->given++);
    return true;
}

void close_log(log_reader *log)
{
    if (log)
        free_records(&log->ready);
    free(log);
}
