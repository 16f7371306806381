/* RDP commands. */
#include "tools/cli/describe/describe.h"

#include <stdio.h>
#include <string.h>

typedef enum field_kind { UNSIGNED, SIGNED, HEX, FLAG, PLUS_ONE, FORMAT, COLOR, CHOICE } field_kind;

typedef struct field_spec {
    const char *name;
    uint8_t word, lowest, width;
    field_kind kind;
    uint8_t fraction_bits;
    const char *choices; /* one for each value, with spaces between */
} field_spec;

/* clang-format off */
#define FIELDS(...) (const field_spec[]){__VA_ARGS__, {0}}
#define WHOLE(name, word, lowest, width) {name, word, lowest, width, UNSIGNED, 0, NULL}
#define FIXED(name, word, lowest, width, kind, bits) {name, word, lowest, width, kind, bits, NULL}
#define KIND(name, word, lowest, width, kind) {name, word, lowest, width, kind, 0, NULL}
#define BIT(name, word, lowest) KIND(name, word, lowest, 1, FLAG)
#define ONE_OF(name, word, lowest, width, choices) {name, word, lowest, width, CHOICE, 0, choices}
#define POINT(x, y, word) FIXED(x, word, 12, 12, UNSIGNED, 2), FIXED(y, word, 0, 12, UNSIGNED, 2)
#define TILE WHOLE("tile", 1, 24, 3)
#define CORNERS POINT("ulx", "uly", 1), POINT("lrx", "lry", 0)
#define TILE_CORNERS FIELDS(TILE, POINT("uls", "ult", 0), POINT("lrs", "lrt", 1))
#define TEXTURE_RECTANGLE FIELDS(TILE, CORNERS, \
    FIXED("s", 2, 16, 16, SIGNED, 5), FIXED("t", 2, 0, 16, SIGNED, 5), \
    FIXED("dsdx", 3, 16, 16, SIGNED, 10), FIXED("dtdy", 3, 0, 16, SIGNED, 10))
#define ADDRESS KIND("address", 1, 0, 24, HEX)
#define IMAGE FIELDS(KIND("format", 0, 19, 5, FORMAT), KIND("width", 0, 0, 10, PLUS_ONE), ADDRESS)
#define RGBA KIND("color", 1, 0, 32, COLOR)
#define AXIS(s, at) BIT("clamp_" s, 1, (at) + 9), BIT("mirror_" s, 1, (at) + 8), \
    WHOLE("mask_" s, 1, (at) + 4, 4), WHOLE("shift_" s, 1, at, 4)
#define KEY(c, word, at, low) FIXED("width_" c, word, at, 12, UNSIGNED, 8), \
    WHOLE("center_" c, 1, (low) + 8, 8), WHOLE("scale_" c, 1, low, 8)
#define EDGE(name, word) FIXED("x" name, word, 0, 28, SIGNED, 16), \
    FIXED("dx" name "dy", (word) + 1, 0, 30, SIGNED, 16)

static const field_spec triangle_fields[] = {
    BIT("left_major", 0, 23), WHOLE("level", 0, 19, 3), WHOLE("tile", 0, 16, 3),
    FIXED("yh", 1, 0, 14, SIGNED, 2), FIXED("ym", 1, 16, 14, SIGNED, 2),
    FIXED("yl", 0, 0, 14, SIGNED, 2), EDGE("h", 4), EDGE("m", 6), EDGE("l", 2)};

static const struct {
    const char *name;
    const field_spec *fields;
} commands[64] = {
    [HTX_OP_NOOP] = {"NoOp", NULL},
    [HTX_OP_TRIANGLE] = {"Triangle", NULL},
    [HTX_OP_TEXTURE_RECTANGLE] = {"TextureRectangle", TEXTURE_RECTANGLE},
    [HTX_OP_TEXTURE_RECTANGLE_FLIP] = {"TextureRectangleFlip", TEXTURE_RECTANGLE},
    [HTX_OP_SYNC_LOAD] = {"SyncLoad", NULL},
    [HTX_OP_SYNC_PIPE] = {"SyncPipe", NULL},
    [HTX_OP_SYNC_TILE] = {"SyncTile", NULL},
    [HTX_OP_SYNC_FULL] = {"SyncFull", NULL},
    [HTX_OP_SET_KEY_GB] = {"SetKeyGB", FIELDS(KEY("g", 0, 12, 16), KEY("b", 0, 0, 0))},
    [HTX_OP_SET_KEY_R] = {"SetKeyR", FIELDS(KEY("r", 1, 16, 0))},
    [HTX_OP_SET_CONVERT] = {"SetConvert", NULL},
    [HTX_OP_SET_SCISSOR] = {"SetScissor", FIELDS(
        POINT("ulx", "uly", 0), POINT("lrx", "lry", 1), ONE_OF("lines", 1, 24, 2, "all all even odd"))},
    [HTX_OP_SET_PRIM_DEPTH] = {"SetPrimDepth", FIELDS(WHOLE("z", 1, 16, 15), WHOLE("dz", 1, 0, 16))},
    [HTX_OP_SET_OTHER_MODES] = {"SetOtherModes", FIELDS(
        ONE_OF("cycle", 0, 20, 2, "1CYCLE 2CYCLE COPY FILL"), BIT("persp", 0, 19),
        BIT("detail", 0, 18), BIT("sharpen", 0, 17), BIT("lod", 0, 16),
        ONE_OF("tlut", 0, 14, 2, "NONE NONE RGBA16 IA16"),
        ONE_OF("filter", 0, 12, 2, "POINT POINT BILERP AVERAGE"),
        ONE_OF("convert", 0, 9, 3, "CONV 1 2 3 4 FILTCONV FILT 7"), BIT("key", 0, 8),
        ONE_OF("dither", 0, 6, 2, "MAGICSQ BAYER NOISE DISABLE"),
        ONE_OF("alpha_dither", 0, 4, 2, "PATTERN NOTPATTERN NOISE DISABLE"),
        ONE_OF("alpha_compare", 1, 0, 2, "NONE THRESHOLD NONE DITHER"), BIT("ZS_PRIM", 1, 2),
        BIT("AA_EN", 1, 3), BIT("Z_CMP", 1, 4), BIT("Z_UPD", 1, 5), BIT("IM_RD", 1, 6),
        BIT("CLR_ON_CVG", 1, 7), ONE_OF("cvg_dst", 1, 8, 2, "CLAMP WRAP FULL SAVE"),
        ONE_OF("zmode", 1, 10, 2, "OPA INTER XLU DEC"), BIT("CVG_X_ALPHA", 1, 12),
        BIT("ALPHA_CVG_SEL", 1, 13), BIT("FORCE_BL", 1, 14))},
    [HTX_OP_LOAD_TLUT] = {"LoadTLUT", TILE_CORNERS},
    [HTX_OP_SET_TILE_SIZE] = {"SetTileSize", TILE_CORNERS},
    [HTX_OP_LOAD_BLOCK] = {"LoadBlock", FIELDS(
        TILE, WHOLE("uls", 0, 12, 12), WHOLE("ult", 0, 0, 12), WHOLE("lrs", 1, 12, 12),
        WHOLE("dxt", 1, 0, 12))},
    [HTX_OP_LOAD_TILE] = {"LoadTile", TILE_CORNERS},
    [HTX_OP_SET_TILE] = {"SetTile", FIELDS(
        TILE, KIND("format", 0, 19, 5, FORMAT), WHOLE("line", 0, 9, 9), WHOLE("tmem", 0, 0, 9),
        WHOLE("palette", 1, 20, 4), AXIS("s", 0), AXIS("t", 10))},
    [HTX_OP_FILL_RECTANGLE] = {"FillRectangle", FIELDS(CORNERS)},
    [HTX_OP_SET_FILL_COLOR] = {"SetFillColor", FIELDS(KIND("color", 1, 0, 32, HEX))},
    [HTX_OP_SET_FOG_COLOR] = {"SetFogColor", FIELDS(RGBA)},
    [HTX_OP_SET_BLEND_COLOR] = {"SetBlendColor", FIELDS(RGBA)},
    [HTX_OP_SET_PRIM_COLOR] = {"SetPrimColor", FIELDS(
        RGBA, WHOLE("min_level", 0, 8, 5), WHOLE("lod_frac", 0, 0, 8))},
    [HTX_OP_SET_ENV_COLOR] = {"SetEnvColor", FIELDS(RGBA)},
    [HTX_OP_SET_COMBINE] = {"SetCombine", NULL},
    [HTX_OP_SET_TEXTURE_IMAGE] = {"SetTextureImage", IMAGE},
    [HTX_OP_SET_DEPTH_IMAGE] = {"SetDepthImage", FIELDS(ADDRESS)},
    [HTX_OP_SET_COLOR_IMAGE] = {"SetColorImage", IMAGE},
};

#define COLORS "COMBINED TEXEL0 TEXEL1 PRIMITIVE SHADE ENVIRONMENT "

/* Selectors past the end of their list are zero. */
static const struct {
    uint8_t word[2], lowest[2], width; /* for each cycle */
    const char *choices;
} selectors[8] = {
    {{0, 0}, {20, 5}, 4, COLORS "1 NOISE"},
    {{1, 1}, {28, 24}, 4, COLORS "CENTER K4"},
    {{0, 0}, {15, 0}, 5, COLORS "SCALE COMBINED_ALPHA TEXEL0_ALPHA TEXEL1_ALPHA PRIMITIVE_ALPHA "
                                "SHADE_ALPHA ENV_ALPHA LOD_FRACTION PRIM_LOD_FRAC K5"},
    {{1, 1}, {15, 6}, 3, COLORS "1"},
    {{0, 1}, {12, 21}, 3, COLORS "1"},
    {{1, 1}, {12, 3}, 3, COLORS "1"},
    {{0, 1}, {9, 18}, 3, "LOD_FRACTION TEXEL0 TEXEL1 PRIMITIVE SHADE ENVIRONMENT PRIM_LOD_FRAC"},
    {{1, 1}, {9, 0}, 3, COLORS "1"},
};
/* clang-format on */

typedef struct word_text {
    char text[20];
} word_text;

static word_text choose(const char *choices, uint32_t index)
{
    word_text chosen = {"0"};
    for (; index && *choices; choices++)
        index -= *choices == ' ';
    for (size_t i = 0; choices[i] && choices[i] != ' '; i++)
        chosen.text[i] = choices[i];
    return chosen;
}

const char *format_name(unsigned format, unsigned size)
{
#define SIZES(family)                                                                              \
    {                                                                                              \
        family "4", family "8", family "16", family "32"                                           \
    }
    static const char names[8][4][8] = {SIZES("RGBA"), SIZES("YUV"), SIZES("CI"), SIZES("IA"),
                                        SIZES("I"),    SIZES("5:"),  SIZES("6:"), SIZES("7:")};
    return names[format & 7][size & 3];
}

static int64_t signed_value(uint32_t value, unsigned width)
{
    int64_t sign = INT64_C(1) << (width - 1);
    return (value ^ sign) - sign;
}

INLINE void put_field(const field_spec *spec, const uint32_t *words)
{
    uint32_t value = bits_of(words[spec->word], spec->lowest, spec->width);
    switch (spec->kind) {
    case UNSIGNED: put_fixed(spec->name, value, spec->fraction_bits); break;
    case SIGNED:
        put_fixed(spec->name, signed_value(value, spec->width), spec->fraction_bits);
        break;
    case HEX: put_hex(spec->name, value, spec->width / 4); break;
    case FLAG: put_flag(spec->name, value); break;
    case PLUS_ONE: put_fixed(spec->name, value + 1, 0); break;
    case FORMAT: put_text(spec->name, format_name(value >> 2, value)); break;
    case CHOICE: put_text(spec->name, choose(spec->choices, value).text); break;
    case COLOR: put_color(spec->name, color_in(value)); break;
    }
}

combine_cycle decode_combine(const uint32_t words[2], unsigned cycle)
{
    combine_cycle decoded;
    for (size_t i = 0; i < COUNT(selectors); i++)
        decoded.selector[i] = (uint8_t)bits_of(words[selectors[i].word[cycle]],
                                               selectors[i].lowest[cycle], selectors[i].width);
    return decoded;
}

void encode_combine(uint32_t words[2], combine_cycle first, combine_cycle second)
{
    words[0] = HTX_OP_SET_COMBINE << 24;
    words[1] = 0;
    for (size_t i = 0; i < COUNT(selectors); i++) {
        words[selectors[i].word[0]] |= (uint32_t)first.selector[i] << selectors[i].lowest[0];
        words[selectors[i].word[1]] |= (uint32_t)second.selector[i] << selectors[i].lowest[1];
    }
}

static void put_combine(const uint32_t *words)
{
    static const char *const names[] = {"color1", "alpha1", "color2", "alpha2"};
    for (unsigned i = 0; i < COUNT(names); i++) {
        combine_cycle cycle = decode_combine(words, i / 2);
        word_text term[4];
        for (unsigned j = 0; j < 4; j++)
            term[j] = choose(selectors[i % 2 * 4 + j].choices, cycle.selector[i % 2 * 4 + j]);
        char text[96];
        (void)snprintf(text, sizeof text, "(%s-%s)*%s+%s", term[0].text, term[1].text, term[2].text,
                       term[3].text);
        put_text(names[i], strcmp(term[2].text, "0") == 0 ? term[3].text : text);
    }
}

static void put_blender(uint32_t render)
{
    static const char colors[] = "CLR_IN CLR_MEM CLR_BL CLR_FOG";
    for (unsigned cycle = 0; cycle < 2; cycle++, render <<= 2) {
        char text[96];
        (void)snprintf(text, sizeof text, "%s*%s+%s*%s", choose(colors, render >> 30).text,
                       choose("A_IN A_FOG A_SHADE 0", render >> 26 & 3).text,
                       choose(colors, render >> 22 & 3).text,
                       choose("1MA A_MEM 1 0", render >> 18 & 3).text);
        put_text(cycle ? "blend2" : "blend1", text);
    }
}

static void put_convert(const uint32_t *words)
{
    uint64_t bits = (uint64_t)words[0] << 32 | words[1];
    for (unsigned i = 0; i < 6; i++)
        put_fixed(choose("k0 k1 k2 k3 k4 k5", i).text,
                  signed_value(bits >> (45 - 9 * i) & 0x1FF, 9), 0);
}

typedef struct attribute {
    const char *names[4];
    unsigned fraction_bits;
} attribute;

#define SLOPES(letter)                                                                             \
    {                                                                                              \
        letter, "d" letter "dx", "d" letter "de", "d" letter "dy"                                  \
    }

/* As text, one that is the same all over has no slopes. */
INLINE void put_attribute(const attribute *which, const int32_t values[4])
{
    put_fixed(which->names[0], values[0], which->fraction_bits);
    if (!(values[1] | values[2] | values[3]) && !reporting_json())
        return;
#pragma GCC unroll 3
    for (size_t i = 1; i < 4; i++)
        put_fixed(which->names[i], values[i], which->fraction_bits);
}

/* Sixteen words hold four attributes, with their fractions four words after their whole parts. */
INLINE void put_attributes(const uint32_t *words, const attribute *attributes, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        int32_t values[4];
#pragma GCC unroll 4
        for (size_t form = 0; form < 4; form++) {
            const uint32_t *at = words + form / 2 * 8 + form % 2 * 2 + i / 2;
            unsigned half = i % 2 ? 0 : 16;
            values[form] = (int32_t)(bits_of(at[0], half, 16) << 16 | bits_of(at[4], half, 16));
        }
        put_attribute(&attributes[i], values);
    }
}

/* Triangles are most of a listing, so their loops are unrolled: the tables then fold away. */
static void put_triangle(const uint32_t *words)
{
    static const attribute shade[] = {
        {SLOPES("r"), 16}, {SLOPES("g"), 16}, {SLOPES("b"), 16}, {SLOPES("a"), 16}};
    static const attribute texture[] = {{SLOPES("s"), 21}, {SLOPES("t"), 21}, {SLOPES("w"), 31}};
    static const attribute depth = {SLOPES("z"), 16};
#pragma GCC unroll 12
    for (size_t i = 0; i < COUNT(triangle_fields); i++)
        put_field(&triangle_fields[i], words);
    const uint32_t *next = words + 8;
    if (opcode_in(words) & HTX_TRIANGLE_SHADE) {
        put_attributes(next, shade, COUNT(shade));
        next += 16;
    }
    if (opcode_in(words) & HTX_TRIANGLE_TEXTURE) {
        put_attributes(next, texture, COUNT(texture));
        next += 16;
    }
    if (opcode_in(words) & HTX_TRIANGLE_DEPTH)
        put_attribute(&depth, (const int32_t *)next);
}

const char *command_name(const uint32_t *words)
{
    return commands[is_triangle(words) ? HTX_OP_TRIANGLE : opcode_in(words)].name;
}

void describe_command(const uint32_t *words)
{
    uint32_t opcode = is_triangle(words) ? HTX_OP_TRIANGLE : opcode_in(words);
    put_name(commands[opcode].name ? commands[opcode].name : "Undefined");
    for (const field_spec *spec = commands[opcode].fields; spec && spec->name; spec++)
        put_field(spec, words);
    if (opcode == HTX_OP_TRIANGLE)
        put_triangle(words);
    else if (opcode == HTX_OP_SET_COMBINE)
        put_combine(words);
    else if (opcode == HTX_OP_SET_OTHER_MODES)
        put_blender(words[1]);
    else if (opcode == HTX_OP_SET_CONVERT)
        put_convert(words);
    else if (!commands[opcode].name)
        put_hex("opcode", opcode, 2);
}

void describe_words(const uint32_t *words)
{
    put_words("words", words, htx_command_length(words[0]));
}
