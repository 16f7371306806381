#include "tools/cli/describe/fields.h"

#include <math.h>
#include <string.h>

enum {
    BUFFER_SIZE = 1 << 16,
    SHORT_MAX = 256, /* a name with its style, and a vector */
    REMARK_MAX = 1 << 14
};

static char buffer[BUFFER_SIZE + SHORT_MAX];

report_cursor cursor = {.at = buffer, .plain_end = buffer};

static struct {
    htx_writer writer;
    bool holds_items;
    const char *faint, *bold, *plain;
    int indent;
    bool at_start;          /* of an item, group or array: nothing comes before the next value */
    const char *array_name; /* of the latest */
} report;

static void flush(void)
{
    size_t used = (size_t)(cursor.at - buffer);
    cursor.at = buffer;
    if (report.writer.write)
        (void)report.writer.write(report.writer.user, buffer, used);
    else
        print_bytes(buffer, used);
}

/* Where up to SHORT_MAX bytes may be added. Tell done() where they end. */
INLINE char *room(void)
{
    if (cursor.at >= buffer + BUFFER_SIZE)
        flush();
    return cursor.at;
}

INLINE void done(char *end)
{
    cursor.at = end;
}

INLINE void add(const char *text)
{
    done(spell_known(room(), text));
}

INLINE void set_at_start(bool at_start)
{
    report.at_start = at_start;
    cursor.plain_end = at_start || cursor.json || *report.faint ? buffer : buffer + BUFFER_SIZE;
}

/* The length of the well-formed UTF-8 sequence of two to four bytes here, or 0. */
static size_t sequence_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0xC0 || *at > 0xF4)
        return 0;
    size_t length = 2U + (*at >= 0xE0) + (*at >= 0xF0);
    uint32_t code = *at & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= least[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? length : 0;
}

static void add_json_string(const char *text)
{
    enum { REPLACEMENT = 0xFFFD };
    add("\"");
    for (const unsigned char *from = (const unsigned char *)text; *from;) {
        char *at = room();
        size_t length = sequence_length(from);
        if (length) {
            memcpy(at, from, length);
            at += length;
        } else if (*from < ' ' || *from >= 0x7F || *from == '<' || *from == '>' || *from == '&') {
            at += snprintf(at, SHORT_MAX, "\\u%04x", *from > 0x7F ? (unsigned)REPLACEMENT : *from);
        } else {
            if (*from == '"' || *from == '\\')
                *at++ = '\\';
            *at++ = (char)*from;
        }
        from += length ? length : 1;
        done(at);
    }
    add("\"");
}

/* Users' text must not break the line or drive the terminal. */
static void add_tamed(const char *text)
{
    while (*text) {
        char *at = room();
        for (const char *end = at + SHORT_MAX; *text && at < end; text++)
            *at++ = (char)((unsigned char)*text < ' ' || *text == 0x7F ? '?' : *text);
        done(at);
    }
}

INLINE void add_spaces(int count)
{
    enum { STEP = 32 };
    for (; count > 0; count -= STEP) {
        char *at = room();
        memset(at, ' ', STEP);
        done(at + (count < STEP ? count : STEP));
    }
}

report_form report_in(report_form form)
{
    report_form before = {cursor.json, report.writer};
    if (cursor.at > buffer)
        flush();
    cursor.json = form.json;
    report.writer = form.writer;
    report.plain = NULL;
    return before;
}

void report_as_json(bool json)
{
    cursor.json = json;
}

void hold_items(void)
{
    report.holds_items = true;
}

void begin_bare_item(const char *type, int indent)
{
    if (!report.plain) {
        bool styled = !report.writer.write;
        report.faint = styled ? style(FAINT) : "";
        report.bold = styled ? style(BOLD) : "";
        report.plain = styled ? style(PLAIN) : "";
    }
    report.indent = indent;
    set_at_start(true);
    if (!cursor.json) {
        add_spaces(indent);
        return;
    }
    add("{");
    if (type)
        put_text("type", type);
}

void begin_item(const char *type, int indent, const char *heading, ...)
{
    begin_bare_item(type, indent);
    if (cursor.json)
        return;
    char text[SHORT_MAX];
    FORMAT_LINE(text, heading);
    add(text);
    set_at_start(false);
}

void end_item(void)
{
    if (cursor.json)
        add("}");
    add("\n");
    if (report.holds_items && !report.writer.write)
        print_later(flush);
    else
        flush();
}

char *after_any_name(const char *name)
{
    char *at = room();
    *at = cursor.json ? ',' : ' ';
    at += !report.at_start;
    set_at_start(false);
    if (!name)
        return at;
    if (cursor.json)
        return spell(spell(spell(at, "\""), name), "\":");
    return spell(spell(spell(spell(at, report.faint), name), "="), report.plain);
}

static void open_json(const char *name, const char *bracket)
{
    done(spell(after_name(name), bracket));
    set_at_start(true);
}

INLINE void close_json(const char *bracket)
{
    if (cursor.json)
        add(bracket);
    if (report.at_start)
        set_at_start(false);
}

void begin_group(const char *name)
{
    enum { NAME_WIDTH = 10 };
    if (cursor.json) {
        open_json(name, "{");
        return;
    }
    name = name ? name : report.array_name;
    add("\n");
    add_spaces(report.indent + 2);
    char *start = room();
    memset(start, ' ', NAME_WIDTH);
    char *end = spell(start, name);
    done(end > start + NAME_WIDTH ? end : start + NAME_WIDTH);
    set_at_start(false);
}

void end_group(void)
{
    close_json("}");
}

void begin_array(const char *name)
{
    report.array_name = name ? name : "";
    if (cursor.json)
        open_json(name, "[");
}

void end_array(void)
{
    close_json("]");
}

void finish_text(char *at, const char *text)
{
    done(at);
    (cursor.json ? add_json_string : add_tamed)(text);
}

void put_title(const char *name, const char *text)
{
    if (cursor.json) {
        put_text(name, text);
        return;
    }
    done(spell(after_name(NULL), report.bold));
    add_tamed(text);
    done(spell(room(), report.plain));
}

void put_name(const char *text)
{
    if (cursor.at >= cursor.plain_end) {
        put_title("name", text);
        return;
    }
    size_t length = strlen(text);
    done((char *)memcpy(after_name(NULL), text, length) + length);
}

void put_remark(const char *format, ...)
{
    if (cursor.json)
        return;
    char text[REMARK_MAX];
    FORMAT_LINE(text, format);
    add("\n");
    add_tamed(text);
}

void put_number(const char *name, double value)
{
    enum { QUICK_BITS = 10 };
    double scaled = value * (1 << QUICK_BITS);
    if (!isfinite(value)) {
        put_null(name);
    } else if (fabs(scaled) < 0x1p62 && scaled == (double)(int64_t)scaled) {
        put_fixed(name, (int64_t)scaled, QUICK_BITS);
    } else {
        char *at = after_name(name);
        done(at + snprintf(at, SHORT_MAX / 2, cursor.json ? "%.17g" : "%.10g", value));
    }
}

void put_json_number(const char *name, double value)
{
    if (cursor.json)
        put_number(name, value);
}

void put_address_label(const char *name, uint32_t address)
{
    done(cursor.json ? spell_whole(after_name(name), address)
                     : spell_hex(after_name(NULL), address, 6));
}

void put_number_label(const char *name, uint64_t number)
{
    done(spell_whole(cursor.json ? after_name(name) : spell(after_name(NULL), "#"), number));
}

void put_flag(const char *name, bool value)
{
    if (cursor.json)
        done(spell(after_name(name), value ? "true" : "false"));
    else if (value)
        done(spell(after_name(NULL), name));
}

void put_null(const char *name)
{
    if (cursor.json)
        done(spell(after_name(name), "null"));
}

void put_words(const char *name, const uint32_t *words, size_t count)
{
    const char *quote = cursor.json ? "\"" : "";
    done(spell(after_name(name), quote));
    for (size_t i = 0; i < count; i++)
        done(spell_hex(spell(room(), i ? "," : ""), words[i], 8));
    add(quote);
}

void put_bytes(const char *name, const uint8_t *bytes, size_t count)
{
    const char *quote = cursor.json ? "\"" : "";
    done(spell(after_name(name), quote));
    for (size_t i = 0; i < count; i++)
        done(spell_hex(room(), bytes[i], 2));
    add(quote);
}
