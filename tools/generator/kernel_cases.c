/* From a row of the table to RDP commands. */
#include "tools/generator/kernel_cases.h"

#include <string.h>

enum {
    DEPTH_IMAGE = 48 << 10,
    TEXTURES = 72 << 10,
    TEXTURE_BYTES = 2048,
    LEVELS = 4,
    MESH_ROWS = 4
};

static bool has_two_halves(texel_type type)
{
    return type.size == HTX_32BIT || type.format == HTX_YUV;
}

static uint32_t row_bytes(texel_type type, uint32_t width)
{
    return ((width << type.size) + 15) / 16 * 8;
}

static uint32_t tile_line(texel_type type, uint32_t width)
{
    return (row_bytes(type, width) / 8 + has_two_halves(type)) >> has_two_halves(type);
}

static uint32_t load_palette(builder *b, uint32_t entries)
{
    put(b, HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19, TEXTURES);
    put(b, HTX_OP_SET_TILE, 256, 7 << 24);
    put(b, HTX_OP_LOAD_TLUT, 0, 7 << 24 | pair(4 * (entries - 1), 0));
    return entries;
}

/* As many rows as fit; returns the number of texels. */
static uint32_t load_rows(builder *b, case_shape shape, texel_type type, uint32_t width)
{
    uint32_t bytes = row_bytes(type, width);
    uint32_t rows = at_most(TEXTURE_BYTES / bytes + (bytes > TEXTURE_BYTES), STRIP_ROWS);
    uint32_t bits = type.format << 21 | type.size << 19;
    put(b, HTX_OP_SET_TEXTURE_IMAGE, bits | (STRIP_WIDTH - 1), TEXTURES);
    put(b, HTX_OP_SET_TILE, bits | (shape == TILE_ROWS ? tile_line(type, width) << 9 : 0), 7 << 24);
    if (shape == TILE_ROWS)
        put(b, HTX_OP_LOAD_TILE, 0, 7 << 24 | pair(4 * (width - 1), 4 * (rows - 1)));
    else
        put(b, HTX_OP_LOAD_BLOCK, 0, 7 << 24 | pair(width * rows - 1, HTX_GS_CALC_DXT(bytes / 8)));
    return width * rows;
}

/* Rectangles get a clamped tile as wide as their spans, as a background's strip is. Triangles get
 * a repeating one with its mipmaps. */
static void set_tiles(builder *b, const kernel_case *row, uint32_t length)
{
    texel_type type = row->texels;
    bool repeats = row->shape >= ROTATED;
    load_rows(b, TILE_ROWS, (texel_type){HTX_RGBA, HTX_16BIT}, 128);
    load_rows(b, TILE_ROWS, (texel_type){HTX_RGBA, HTX_32BIT}, 32);
    load_palette(b, 256);

    for (uint32_t level = 0; level < (repeats ? LEVELS : 1); level++) {
        uint32_t width = repeats ? 32U >> level : length;
        uint32_t line = tile_line(type, width);
        uint32_t rows = repeats ? 16U >> level : at_most(256 / line + (line > 256), STRIP_ROWS);
        uint32_t masks = repeats ? (4 - level) << 14 | (5 - level) << 4 | level << 10 | level : 0;
        put(b, HTX_OP_SET_TILE, type.format << 21 | type.size << 19 | line << 9 | 64 * level,
            level << 24 | masks);
        put(b, HTX_OP_SET_TILE_SIZE, 0, level << 24 | pair(4 * (width - 1), 4 * (rows - 1)));
    }
}

static void set_modes(builder *b, const kernel_case *row)
{
    static const formula combiners[][2] = {
        [TEXEL] = {JUST(TEXEL0), JUST(TEXEL0)},
        [TINTED] = {TIMES(TEXEL0, PRIM), TIMES(TEXEL0, PRIM)},
        [SHADED] = {JUST(SHADE), JUST(SHADE)},
        [MODULATED] = {TIMES(TEXEL0, SHADE), TIMES(TEXEL0, SHADE)},
        [NEXT_TEXEL] = {LERP(TEXEL0, TEXEL1, PRIM), JUST(TEXEL0)},
        [RECURRENT] = {LERP(COMBINED, TEXEL0, PRIM), JUST(TEXEL0)},
        [MIPMAPPED] = {LERP(TEXEL0, TEXEL1, LOD), LERP(TEXEL0, TEXEL1, ALPHA_LOD)}};
    const formula *first = combiners[row->combiner];
    const formula pass[2] = {JUST(COMBINED), JUST(COMBINED)};
    b->modes = row->modes | HTX_MODE_ALPHA_DITHER_OFF;
    b->modes |= row->modes & HTX_MODE_COLOR_DITHER_OFF ? 0 : HTX_MODE_COLOR_DITHER_OFF;
    b->modes |= row->texels.format == HTX_YUV ? 0 : HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1;
    b->modes |= row->texels.format == HTX_CI ? HTX_MODE_TLUT : 0;
    const formula *second = cycle_of(b) == HTX_2CYCLE ? pass : first;
    put(b, HTX_OP_SET_OTHER_MODES, b->modes, row->render);
    put_combiner(b, first[0], first[1], second[0], second[1]);

    put(b, HTX_OP_SET_FILL_COLOR, 0, 0x39C739C7);
    put(b, HTX_OP_SET_PRIM_COLOR, 0, 0xE0C090B0);
    put(b, HTX_OP_SET_FOG_COLOR, 0, 0x8090A0FF);
    put(b, HTX_OP_SET_BLEND_COLOR, 0, 0x80);
    put(b, HTX_OP_SET_CONVERT, 0x15FD5D, 0x3B78E42A);
}

static void draw_rectangle(builder *b, const kernel_case *row, uint32_t left, uint32_t right)
{
    uint32_t inclusive = cycle_of(b) >= HTX_COPY;
    uint32_t last = pair(4 * (right - inclusive), 4 * (STRIP_ROWS - inclusive));
    if (cycle_of(b) == HTX_FILL) {
        put(b, HTX_OP_FILL_RECTANGLE, last, pair(4 * left, 0));
        return;
    }
    uint32_t step_5_10 = row->shape == SCALED ? 731 : 1024;
    put(b, HTX_OP_TEXTURE_RECTANGLE, last, pair(4 * left, 0));
    put_word(b, 0);
    put_word(b, step_5_10 << (cycle_of(b) == HTX_COPY ? 18 : 16) | step_5_10);
}

/* Between an upright major edge and a minor one, in pixels. */
typedef struct trapezium {
    uint32_t top, rows;
    uint32_t major, top_minor, bottom_minor;
} trapezium;

static void draw_triangle(builder *b, trapezium shape)
{
    static const plane shade[4] = {{40 << 16, 20000, 90000},
                                   {250 << 16, -17000, -60000},
                                   {128 << 16, 9000, -70000},
                                   {200 << 16, -12000, 50000}};
    static const plane texture[4] = {{9 << 16, 37 << 16, -(21 << 16)},
                                     {5 << 16, 21 << 16, 37 << 16},
                                     {0x7000 << 16, -999999, 777777}};
    uint32_t opcode =
        HTX_OP_TRIANGLE | HTX_TRIANGLE_SHADE | HTX_TRIANGLE_TEXTURE | HTX_TRIANGLE_DEPTH;
    uint32_t left_major = shape.top_minor + shape.bottom_minor > 2 * shape.major;
    uint32_t bottom_10_2 = 4 * (shape.top + shape.rows);
    int32_t slope =
        ((int32_t)shape.bottom_minor - (int32_t)shape.top_minor) * 65536 / (int32_t)shape.rows;
    put_word(b, opcode << 24 | left_major << 23 | (LEVELS - 1) << 19 | bottom_10_2);
    put_word(b, bottom_10_2 << 16 | 4 * shape.top);
    put_gfx(b, (htx_gfx){shape.bottom_minor << 16, 0});
    put_gfx(b, (htx_gfx){shape.major << 16, 0});
    put_gfx(b, (htx_gfx){shape.top_minor << 16, (uint32_t)slope});
    gen_put_planes(b, shade, 0);
    gen_put_planes(b, texture, 0);
    put_gfx(b, (htx_gfx){0x70000000, 1 << 17});
    put_gfx(b, (htx_gfx){1 << 18, 1 << 18});
}

static void draw_mesh(builder *b, uint32_t left, uint32_t right)
{
    draw_triangle(b, (trapezium){0, MESH_ROWS, left, right, left});
    draw_triangle(b, (trapezium){0, MESH_ROWS, right, right, left});
}

void build_case(const kernel_case *row, uint32_t length, built_case *built)
{
    memset(built, 0, sizeof *built);
    gen_case *made = &built->made;
    builder state = {.made = made};
    builder *b = &state;
    for (size_t i = 0; i < COUNT_OF(made->memory); i++)
        made->memory[i] = any(b);
    clear_depth(row, made->memory);

    put_gfx(b, htx_dp_set_color_image(HTX_RGBA, row->image, STRIP_WIDTH, 0));
    put(b, HTX_OP_SET_DEPTH_IMAGE, 0, DEPTH_IMAGE);
    put_gfx(b, htx_dp_set_scissor(0, 0, STRIP_WIDTH, STRIP_ROWS));
    set_modes(b, row);
    set_tiles(b, row, length);

    built->work = made->count;
    for (uint32_t left = 0; left + length <= STRIP_WIDTH; left += length) {
        if (row->shape == PALETTE)
            built->pixels += load_palette(b, at_most(length, 256));
        else if (row->shape < RECTANGLE)
            built->pixels += load_rows(b, row->shape, row->texels, length);
        else if (row->shape == ROTATED)
            draw_triangle(b, (trapezium){0, STRIP_ROWS, left, left + length, left + length});
        else if (row->shape == MESH)
            draw_mesh(b, left, left + length);
        else
            draw_rectangle(b, row, left, left + length);
        built->pixels +=
            row->shape >= RECTANGLE ? length * (row->shape == MESH ? MESH_ROWS : STRIP_ROWS) : 0;
    }
}

void clear_depth(const kernel_case *row, void *rdram)
{
    if (row->render & TEST)
        memset((char *)rdram + DEPTH_IMAGE, 0xFF, 2 * STRIP_WIDTH * STRIP_ROWS);
}
