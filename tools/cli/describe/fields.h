/* Reports of named values, as text or as JSON, from one description.
 *
 * An item is one line of JSON. As text it is a line too, and each of its groups another below it.
 */
#ifndef CLI_DESCRIBE_FIELDS_H
#define CLI_DESCRIBE_FIELDS_H

#include "tools/cli/cli.h"

#include <halftexel/inspect.h>

void report_as_json(bool json);
bool reporting_json(void);

/* `type` is for JSON alone, and `heading` for text alone. */
PRINTF_LIKE(3) void begin_item(const char *type, int indent, const char *heading, ...);
void end_item(void);
void begin_group(const char *name);
void end_group(void);

void put_title(const char *name, const char *text); /* as text, the value alone */
void put_text(const char *name, const char *text);
void put_number(const char *name, double value);
void put_hex(const char *name, uint32_t value, int digits);
void put_flag(const char *name, bool value); /* as text, the name alone if it is set */
void put_color(const char *name, htx_color color);

/* A number that the text's heading gives. */
void put_json_number(const char *name, double value);

#endif
