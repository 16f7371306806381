/* A frame's listing has a million numbers, so they are spelled here and not by printf(). */
#include "tools/cli/describe/fields.h"

#include <math.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 14, SHORT_MAX = 256 /* a name with its style, and one number */ };

static struct {
    report_form form;
    const char *faint, *bold, *plain;
    int indent;
    bool at_start;          /* of an item, group or array: nothing comes before the next value */
    const char *array_name; /* of the latest */
    size_t used;
    char buffer[BUFFER_SIZE + SHORT_MAX];
} report;

static void flush(void)
{
    const htx_writer *writer = &report.form.writer;
    if (writer->write)
        (void)writer->write(writer->user, report.buffer, report.used);
    else
        print_bytes(report.buffer, report.used);
    report.used = 0;
}

/* Where up to SHORT_MAX bytes may be added. Tell done() where they end. */
static inline char *room(void)
{
    if (report.used >= BUFFER_SIZE)
        flush();
    return report.buffer + report.used;
}

static inline void done(const char *end)
{
    report.used = (size_t)(end - report.buffer);
}

static inline char *spell(char *at, const char *text)
{
    while (*text)
        *at++ = *text++;
    return at;
}

static void add(const char *text)
{
    done(spell(room(), text));
}

/* "000" to "999". Four bytes are always copied, and the next text covers what is spare. */
#define TENS(head)                                                                                 \
    head "0", head "1", head "2", head "3", head "4", head "5", head "6", head "7", head "8",      \
        head "9"
#define HUNDREDS(head)                                                                             \
    TENS(head "0"), TENS(head "1"), TENS(head "2"), TENS(head "3"), TENS(head "4"),                \
        TENS(head "5"), TENS(head "6"), TENS(head "7"), TENS(head "8"), TENS(head "9")
static const char triples[1001][4] = {HUNDREDS("0"), HUNDREDS("1"), HUNDREDS("2"), HUNDREDS("3"),
                                      HUNDREDS("4"), HUNDREDS("5"), HUNDREDS("6"), HUNDREDS("7"),
                                      HUNDREDS("8"), HUNDREDS("9")};

static inline char *spell_triple(char *at, uint64_t value, size_t digits)
{
    memcpy(at, (const char *)triples + 4 * value + 3 - digits, 4);
    return at + digits;
}

static inline char *spell_whole(char *at, uint64_t value)
{
    if (value < 1000)
        return spell_triple(at, value, 1U + (value >= 10) + (value >= 100));
    uint16_t lower[6];
    size_t count = 0;
    for (; value >= 1000; value /= 1000)
        lower[count++] = (uint16_t)(value % 1000);
    at = spell_triple(at, value, 1U + (value >= 10) + (value >= 100));
    while (count)
        at = spell_triple(at, lower[--count], 3);
    return at;
}

static inline char *spell_hex(char *at, uint32_t value, int digits)
{
    while (digits < 8 && value >> 4 * digits)
        digits++;
    while (digits--)
        *at++ = "0123456789ABCDEF"[value >> 4 * digits & 15];
    return at;
}

/* The fraction is held in 32 bits, and each multiplication brings out three digits. */
__attribute__((always_inline)) static inline char *spell_fixed(char *at, int64_t value,
                                                               unsigned fraction_bits)
{
    enum { ALWAYS_EXACT = 10 /* bits */ };
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *at = '-';
    at = spell_whole(at + (value < 0), size >> fraction_bits);
    uint64_t fraction = (uint32_t)(size << (32 - fraction_bits));
    if (!fraction)
        return at;
    /* A digit is worth over three bits, so what is cut off is under half of the value's last. */
    bool exact = report.form.json || fraction_bits <= ALWAYS_EXACT;
    *at++ = '.';
    char *end = at + (exact ? fraction_bits : (fraction_bits + 4) * 3 / 10);
    do {
        fraction *= 1000;
        at = spell_triple(at, fraction >> 32, 3);
        fraction = (uint32_t)fraction;
    } while (fraction && at < end);
    end = at < end ? at : end;
    while (end[-1] == '0')
        end--;
    return end;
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

static void add_spaces(int count)
{
    enum { STEP = 16 };
    for (; count > 0; count -= STEP) {
        char *at = room();
        memset(at, ' ', STEP);
        done(at + (count < STEP ? count : STEP));
    }
}

report_form report_in(report_form form)
{
    report_form before = report.form;
    report.form = form;
    report.plain = NULL;
    return before;
}

void report_as_json(bool json)
{
    report.form.json = json;
}

bool reporting_json(void)
{
    return report.form.json;
}

void begin_bare_item(const char *type, int indent)
{
    if (!report.plain) {
        bool styled = !report.form.writer.write;
        report.faint = styled ? style(FAINT) : "";
        report.bold = styled ? style(BOLD) : "";
        report.plain = styled ? style(PLAIN) : "";
    }
    report.indent = indent;
    report.at_start = true;
    if (!report.form.json) {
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
    if (report.form.json)
        return;
    char text[SHORT_MAX];
    FORMAT_LINE(text, heading);
    add(text);
    report.at_start = false;
}

void end_item(void)
{
    add(report.form.json ? "}\n" : "\n");
    flush();
}

/* Begins a value, and returns where it goes. */
__attribute__((always_inline)) static inline char *after_name(const char *name)
{
    char *at = room();
    *at = report.form.json ? ',' : ' ';
    at += !report.at_start;
    report.at_start = false;
    if (!name)
        return at;
    if (report.form.json)
        return spell(spell(spell(at, "\""), name), "\":");
    if (*report.faint)
        return spell(spell(spell(spell(at, report.faint), name), "="), report.plain);
    at = spell(at, name);
    *at = '=';
    return at + 1;
}

static void open_json(const char *name, const char *bracket)
{
    done(spell(after_name(name), bracket));
    report.at_start = true;
}

static void close_json(const char *bracket)
{
    if (report.form.json)
        add(bracket);
    report.at_start = false;
}

void begin_group(const char *name)
{
    enum { NAME_WIDTH = 10 };
    if (report.form.json) {
        open_json(name, "{");
        return;
    }
    name = name ? name : report.array_name;
    add("\n");
    add_spaces(report.indent + 2);
    add(name);
    add_spaces(NAME_WIDTH - (int)strlen(name));
    report.at_start = false;
}

void end_group(void)
{
    close_json("}");
}

void begin_array(const char *name)
{
    report.array_name = name ? name : "";
    if (report.form.json)
        open_json(name, "[");
}

void end_array(void)
{
    close_json("]");
}

void put_text(const char *name, const char *text)
{
    done(after_name(name));
    (report.form.json ? add_json_string : add_tamed)(text);
}

void put_title(const char *name, const char *text)
{
    if (report.form.json) {
        put_text(name, text);
        return;
    }
    done(spell(after_name(NULL), report.bold));
    add_tamed(text);
    add(report.plain);
}

void put_remark(const char *format, ...)
{
    if (report.form.json)
        return;
    char text[BUFFER_SIZE];
    FORMAT_LINE(text, format);
    add("\n");
    add_tamed(text);
}

void put_fixed(const char *name, int64_t value, unsigned fraction_bits)
{
    done(spell_fixed(after_name(name), value, fraction_bits));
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
        done(at + snprintf(at, SHORT_MAX / 2, report.form.json ? "%.17g" : "%.10g", value));
    }
}

void put_json_number(const char *name, double value)
{
    if (report.form.json)
        put_number(name, value);
}

void put_hex(const char *name, uint32_t value, int digits)
{
    char *at = after_name(name);
    done(report.form.json ? spell_whole(at, value) : spell_hex(spell(at, "0x"), value, digits));
}

void put_address_label(const char *name, uint32_t address)
{
    done(report.form.json ? spell_whole(after_name(name), address)
                          : spell_hex(after_name(NULL), address, 6));
}

void put_number_label(const char *name, uint64_t number)
{
    done(spell_whole(report.form.json ? after_name(name) : spell(after_name(NULL), "#"), number));
}

void put_flag(const char *name, bool value)
{
    if (report.form.json)
        done(spell(after_name(name), value ? "true" : "false"));
    else if (value)
        done(spell(after_name(NULL), name));
}

void put_null(const char *name)
{
    if (report.form.json)
        done(spell(after_name(name), "null"));
}

void put_vector(const char *name, const int32_t *values, size_t count, unsigned fraction_bits)
{
    char *at = after_name(name);
    *at++ = report.form.json ? '[' : '(';
    for (size_t i = 0; i < count; i++) {
        *at = ',';
        at += i > 0;
        /* Most are whole, and the compiler makes much of knowing that. */
        at = fraction_bits ? spell_fixed(at, values[i], fraction_bits)
                           : spell_fixed(at, values[i], 0);
        if (at >= report.buffer + BUFFER_SIZE) {
            done(at);
            at = room();
        }
    }
    *at++ = report.form.json ? ']' : ')';
    done(at);
}

void put_color(const char *name, htx_color color)
{
    put_vector(name, (const int32_t[]){color.r, color.g, color.b, color.a}, 4, 0);
}

void put_words(const char *name, const uint32_t *words, size_t count)
{
    const char *quote = report.form.json ? "\"" : "";
    done(spell(after_name(name), quote));
    for (size_t i = 0; i < count; i++)
        done(spell_hex(spell(room(), i ? "," : ""), words[i], 8));
    add(quote);
}

void put_bytes(const char *name, const uint8_t *bytes, size_t count)
{
    const char *quote = report.form.json ? "\"" : "";
    done(spell(after_name(name), quote));
    for (size_t i = 0; i < count; i++)
        done(spell_hex(room(), bytes[i], 2));
    add(quote);
}
