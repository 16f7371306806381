/* Reports of named values, as text or as JSON, from one description. All of the command's JSON is
 * written here.
 *
 * An item is one line of JSON. As text it is a line too, and each of its groups another below it.
 * Nothing else may be printed between an item's beginning and its end. */
#ifndef CLI_DESCRIBE_FIELDS_H
#define CLI_DESCRIBE_FIELDS_H

#include "tools/cli/cli.h"

#include <halftexel/capture.h>
#include <halftexel/inspect.h>

/* Zero is text on standard output. JSON is also safe inside an HTML script element. */
typedef struct report_form {
    bool json;
    htx_writer writer; /* gets whole items, or large pieces of one */
} report_form;

report_form report_in(report_form form); /* returns the one before */
void report_as_json(bool json);
bool reporting_json(void);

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
void put_text(const char *name, const char *text);
void put_number(const char *name, double value); /* null unless it is finite */
void put_hex(const char *name, uint32_t value, int digits);
void put_flag(const char *name, bool value); /* as text, the name alone if it is set */
void put_null(const char *name);             /* as text, nothing */
void put_color(const char *name, htx_color color);
void put_words(const char *name, const uint32_t *words, size_t count); /* hex, with commas */
void put_bytes(const char *name, const uint8_t *bytes, size_t count);  /* hex */

/* Values with up to 32 fraction bits. Text has the digits that tell each from its neighbours. */
void put_fixed(const char *name, int64_t value, unsigned fraction_bits);
void put_vector(const char *name, const int32_t *values, size_t count, unsigned fraction_bits);

/* A line of its own as text, and nothing in JSON. */
PRINTF_LIKE(1) void put_remark(const char *format, ...);

/* A number that the text's heading gives. */
void put_json_number(const char *name, double value);

/* As text these make the heading of a bare item: 002F40 and #12. */
void put_address_label(const char *name, uint32_t address);
void put_number_label(const char *name, uint64_t number);

#endif
