/* Reports of named values, as text or as JSON, from one description. All of the command's JSON is
 * written here.
 *
 * An item is one line of JSON. As text it is a line too, and each of its groups another below it.
 * Nothing else may be printed between an item's beginning and its end. */
#ifndef CLI_DESCRIBE_FIELDS_H
#define CLI_DESCRIBE_FIELDS_H

#include "tools/cli/cli.h"
#include "tools/cli/describe/spell.h"

#include <halftexel/capture.h>
#include <halftexel/inspect.h>

/* Zero is text on standard output. JSON is also safe inside an HTML script element. */
typedef struct report_form {
    bool json;
    htx_writer writer; /* gets whole items, or large pieces of one */
} report_form;

report_form report_in(report_form form); /* returns the one before */
void report_as_json(bool json);

/* From now on, items for standard output may wait until there are many, or other text comes. */
void hold_items(void);

/* `type` is for JSON alone, and may be NULL. `heading` is for text alone. */
PRINTF_LIKE(3) void begin_item(const char *type, int indent, const char *heading, ...);
void begin_bare_item(const char *type, int indent); /* with no heading */
void end_item(void);

/* Within an array, every name is NULL. */
void begin_group(const char *name);
void end_group(void);
void begin_array(const char *name); /* as text, its groups go by this name */
void end_array(void);

void put_title(const char *name, const char *text); /* as text, the value alone */
void put_name(const char *text); /* the title "name", for the program's own short words */
void put_number(const char *name, double value); /* null unless it is finite */
void put_flag(const char *name, bool value);     /* as text, the name alone if it is set */
void put_null(const char *name);                 /* as text, nothing */
void put_words(const char *name, const uint32_t *words, size_t count); /* hex, with commas */
void put_bytes(const char *name, const uint8_t *bytes, size_t count);  /* hex */

/* A line of its own as text, and nothing in JSON. */
PRINTF_LIKE(1) void put_remark(const char *format, ...);

/* A number that the text's heading gives. */
void put_json_number(const char *name, double value);

/* As text these make the heading of a bare item: 002F40 and #12. */
void put_address_label(const char *name, uint32_t address);
void put_number_label(const char *name, uint64_t number);

/* --- The commonest values. Inlined, each name becomes a store or two. --- */

typedef struct report_cursor {
    char *at;
    char *plain_end; /* before here, a value has room, and begins with just " name=" */
    bool json;
} report_cursor;

extern report_cursor cursor;

char *after_any_name(const char *name);
void finish_text(char *at, const char *text);

INLINE bool reporting_json(void)
{
    return cursor.json;
}

/* spell(), for text that is often a constant. */
INLINE char *spell_known(char *at, const char *text)
{
    if (!__builtin_constant_p(strlen(text)))
        return spell(at, text);
    memcpy(at, text, strlen(text) + 1);
    return at + strlen(text);
}

/* Begins a value, and returns where it goes. */
INLINE char *after_name(const char *name)
{
    char *at = cursor.at;
    if (at >= cursor.plain_end)
        return after_any_name(name);
    *at++ = ' ';
    return name ? spell_known(spell_known(at, name), "=") : at;
}

INLINE void put_text(const char *name, const char *text)
{
    finish_text(after_name(name), text);
}

/* put_text(), for one of two constants. */
INLINE void put_either(const char *name, bool which, const char *if_set, const char *if_clear)
{
    char *at = after_name(name);
    if (cursor.json)
        finish_text(at, which ? if_set : if_clear);
    else
        cursor.at = which ? spell_known(at, if_set) : spell_known(at, if_clear);
}

INLINE void put_hex(const char *name, uint32_t value, int digits)
{
    char *at = after_name(name);
    cursor.at =
        cursor.json ? spell_whole(at, value) : spell_hex(spell_known(at, "0x"), value, digits);
}

/* Values with up to 32 fraction bits. Text has the digits that tell each from its neighbours. */
INLINE void put_fixed(const char *name, int64_t value, unsigned fraction_bits)
{
    cursor.at = spell_fixed(after_name(name), value, fraction_bits, cursor.json);
}

/* Of one to four values. */
INLINE void put_vector(const char *name, const int32_t *values, size_t count,
                       unsigned fraction_bits)
{
    bool json = cursor.json;
    char *start = after_name(name);
    char *at = start;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        *at = ',';
        at = spell_fixed(at + 1, values[i], fraction_bits, json);
    }
    *start = json ? '[' : '(';
    *at = json ? ']' : ')';
    cursor.at = at + 1;
}

INLINE void put_color(const char *name, htx_color color)
{
    put_vector(name, (const int32_t[]){color.r, color.g, color.b, color.a}, 4, 0);
}

#endif
