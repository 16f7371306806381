#include "tools/cli/describe/fields.h"

static bool as_json;
static bool group_is_empty;
static int item_indent;

void report_as_json(bool json)
{
    as_json = json;
}

bool reporting_json(void)
{
    return as_json;
}

void begin_item(const char *type, int indent, const char *heading, ...)
{
    item_indent = indent;
    group_is_empty = false;
    if (as_json) {
        print_json_member("{", "type", type);
        return;
    }
    char text[256];
    FORMAT_LINE(text, heading);
    print("%*s%s", indent, "", text);
}

void end_item(void)
{
    print(as_json ? "}\n" : "\n");
}

static void put_name(const char *name)
{
    if (as_json)
        print("%s\"%s\":", group_is_empty ? "" : ",", name);
    else
        print(" %s%s=%s", style(FAINT), name, style(PLAIN));
    group_is_empty = false;
}

void begin_group(const char *name)
{
    if (as_json) {
        put_name(name);
        print("{");
    } else {
        print("\n%*s%-10s", item_indent + 2, "", name);
    }
    group_is_empty = true;
}

void end_group(void)
{
    if (as_json)
        print("}");
    group_is_empty = false;
}

void put_text(const char *name, const char *text)
{
    put_name(name);
    (as_json ? print_json_string : print_name)(text);
}

void put_title(const char *name, const char *text)
{
    if (as_json) {
        put_text(name, text);
        return;
    }
    print(" %s", style(BOLD));
    print_name(text);
    print("%s", style(PLAIN));
}

void put_number(const char *name, double value)
{
    put_name(name);
    print(as_json ? "%.17g" : "%.10g", value);
}

void put_json_number(const char *name, double value)
{
    if (as_json)
        put_number(name, value);
}

void put_hex(const char *name, uint32_t value, int digits)
{
    put_name(name);
    if (as_json)
        print("%u", value);
    else
        print("0x%0*X", digits, value);
}

void put_flag(const char *name, bool value)
{
    if (as_json) {
        put_name(name);
        print("%s", json_bool(value));
    } else if (value) {
        print(" %s", name);
    }
}

void put_color(const char *name, htx_color color)
{
    put_name(name);
    print(as_json ? "[%d,%d,%d,%d]" : "(%d,%d,%d,%d)", color.r, color.g, color.b, color.a);
}
