#include "list.h"

#include "tools/common/common.h"

#include <math.h>

enum {
    G_VTX = 0x01,
    G_TRI1 = 0x05,
    G_TEXTURE = 0xD7,
    G_POPMTX = 0xD8,
    G_GEOMETRYMODE = 0xD9,
    G_MTX = 0xDA,
    G_MOVEWORD = 0xDB,
    G_MOVEMEM = 0xDC
};
enum { G_MW_NUMLIGHT = 2, G_MW_FOG = 8, G_MW_PERSPNORM = 14, G_MV_VIEWPORT = 8, G_MV_LIGHT = 10 };
enum { BUFFERED_VERTICES = 30, VERTEX_BYTES = 16, MATRIX_BYTES = 64, LIGHT_SLOT_BYTES = 24 };
enum { DRAW_TILE = 0, LOADING_TILE = 7 };

/* Its commands that are not 3D are also S2DEX2's, whose builders the library has. */
static const htx_generation second = HTX_S2DEX2;

static struct {
    htx_context *context;
    uint32_t commands, data; /* the next free addresses */
    uint32_t geometry_mode, prim_color;
    uint8_t vertices[BUFFERED_VERTICES][VERTEX_BYTES];
    uint32_t vertex_count;
} writer;

vector unit(vector v)
{
    float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    return length > 0 ? (vector){v.x / length, v.y / length, v.z / length} : v;
}

void start_writing(htx_context *context, uint32_t commands_address, uint32_t data_address)
{
    writer.context = context;
    writer.commands = commands_address;
    writer.data = data_address;
}

uint32_t store(const void *bytes, size_t size)
{
    uint32_t address = writer.data;
    if (htx_write_rdram(writer.context, address, bytes, size) != HTX_OK)
        die("%s", htx_message(writer.context));
    writer.data += (uint32_t)(size + 7) / 8 * 8;
    return address;
}

static void append(htx_gfx command)
{
    if (htx_write_list(writer.context, writer.commands, &command, 1) != HTX_OK)
        die("%s", htx_message(writer.context));
    writer.commands += HTX_GFX_SIZE;
}

static htx_gfx gfx(uint32_t opcode, uint32_t fields, uint32_t w1)
{
    return (htx_gfx){.w0 = opcode << 24 | fields, .w1 = w1};
}

/* Commands give a vertex as twice its number. */
static void flush_triangles(void)
{
    uint32_t count = writer.vertex_count;
    if (count)
        append(gfx(G_VTX, count << 12 | 2 * count,
                   store(writer.vertices, (size_t)count * VERTEX_BYTES)));
    for (uint32_t i = 0; i < count; i += 3)
        append(gfx(G_TRI1, 2 * (i << 16 | (i + 1) << 8 | (i + 2)), 0));
    writer.vertex_count = 0;
}

void put(htx_gfx command)
{
    flush_triangles();
    append(command);
}

uint32_t begin_list(void)
{
    writer.prim_color = 0;
    return writer.commands;
}

void end_list(void)
{
    put(htx_sp_end_display_list(second));
}

void call_list(uint32_t address)
{
    put(htx_sp_display_list(second, address));
    writer.prim_color = 0;
}

void put_modes(uint32_t modes, uint32_t render)
{
    put(htx_dp(HTX_OP_SYNC_PIPE, 0, 0));
    put(htx_dp(HTX_OP_SET_OTHER_MODES, modes, render));
}

static uint32_t select_term(term input, uint32_t zero)
{
    static const uint8_t selectors[] = {
        [COMBINED] = 0, [TEXEL] = 1, [PRIM] = 3, [SHADE] = 4, [ENV] = 5, [PRIM_ALPHA] = 10};
    return input == ZERO ? zero : selectors[input];
}

void put_combiner(combiner_cycle first, combiner_cycle last)
{
    /* The lowest bit of each selector in the command's 64: colour's a to d, and then alpha's. */
    static const uint8_t places[2][8] = {{52, 28, 47, 15, 44, 12, 41, 9},
                                         {37, 24, 32, 6, 21, 3, 18, 0}};
    static const uint8_t zeros[8] = {15, 15, 31, 7, 7, 7, 7, 7};
    uint64_t bits = 0;
    for (size_t i = 0; i < 2; i++) {
        formula color = (i ? last : first).color, alpha = (i ? last : first).alpha;
        const term terms[] = {color.a, color.b, color.c, color.d,
                              alpha.a, alpha.b, alpha.c, alpha.d};
        for (size_t k = 0; k < COUNT(terms); k++)
            bits |= (uint64_t)select_term(terms[k], zeros[k]) << places[i][k];
    }
    put(htx_dp(HTX_OP_SYNC_PIPE, 0, 0));
    put(htx_dp(HTX_OP_SET_COMBINE, (uint32_t)(bits >> 32), (uint32_t)bits));
}

void put_prim_color(uint32_t rgba)
{
    if (rgba != writer.prim_color)
        put(htx_dp(HTX_OP_SET_PRIM_COLOR, 0, rgba));
    writer.prim_color = rgba;
}

void put_geometry_mode(uint32_t cleared, uint32_t set)
{
    put(gfx(G_GEOMETRYMODE, ~cleared & 0xFFFFFF, set));
    writer.geometry_mode = (writer.geometry_mode & ~cleared) | set;
}

static void set_halfword(uint8_t *at, long value)
{
    at[0] = (uint8_t)((unsigned long)value >> 8);
    at[1] = (uint8_t)value;
}

static void set_halfwords(uint8_t *at, vector v)
{
    set_halfword(at, lroundf(v.x));
    set_halfword(at + 2, lroundf(v.y));
    set_halfword(at + 4, lroundf(v.z));
}

static void set_direction(uint8_t *at, vector v)
{
    v = unit(v);
    at[0] = (uint8_t)lroundf(127 * v.x);
    at[1] = (uint8_t)lroundf(127 * v.y);
    at[2] = (uint8_t)lroundf(127 * v.z);
}

static void set_color(uint8_t *at, uint32_t rgba)
{
    set_halfword(at, (long)(rgba >> 16));
    set_halfword(at + 2, (long)(rgba & 0xFFFF));
}

static void move_memory(uint32_t index, uint32_t offset, const uint8_t bytes[16])
{
    put(gfx(G_MOVEMEM, (16 / 8 - 1) << 19 | offset / 8 << 8 | index, store(bytes, 16)));
}

void put_viewport(float half_width, float half_height, float center_x, float center_y)
{
    enum { HALF_DEPTH = 511 };
    uint8_t bytes[16] = {0};
    set_halfwords(bytes, (vector){4 * half_width, 4 * half_height, HALF_DEPTH});
    set_halfwords(bytes + 8, (vector){4 * center_x, 4 * center_y, HALF_DEPTH});
    move_memory(G_MV_VIEWPORT, 0, bytes);
}

void put_projection(float x_scale, float y_scale, float near_z, float far_z)
{
    const matrix perspective = {.rows = {[0][0] = x_scale,
                                         [1][1] = y_scale,
                                         [2][2] = (near_z + far_z) / (near_z - far_z),
                                         [2][3] = -1,
                                         [3][2] = 2 * near_z * far_z / (near_z - far_z)}};
    put_matrix(&perspective, G_MTX_PROJECTION | G_MTX_LOAD);
    put(gfx(G_MOVEWORD, G_MW_PERSPNORM << 16, (uint32_t)(2 * 65536 / (near_z + far_z))));
}

/* All the whole parts come first, and then all the fractions. */
void put_matrix(const matrix *by, uint32_t flags)
{
    uint8_t bytes[MATRIX_BYTES];
    for (size_t i = 0; i < 16; i++) {
        long value_15_16 = lroundf(by->rows[i / 4][i % 4] * 65536);
        set_halfword(bytes + 2 * i, value_15_16 >> 16);
        set_halfword(bytes + MATRIX_BYTES / 2 + 2 * i, value_15_16);
    }
    put(gfx(G_MTX, (MATRIX_BYTES / 8 - 1) << 19 | (flags ^ G_MTX_PUSH),
            store(bytes, sizeof bytes)));
}

void pop_matrix(void)
{
    put(gfx(G_POPMTX, (MATRIX_BYTES / 8 - 1) << 19 | 2, MATRIX_BYTES));
}

void put_fog(uint32_t rgba, float from_depth, float to_depth)
{
    float multiplier = 256 / (to_depth - from_depth);
    put(htx_dp(HTX_OP_SET_FOG_COLOR, 0, rgba));
    put(gfx(G_MOVEWORD, G_MW_FOG << 16,
            (uint32_t)multiplier << 16 | (uint16_t)lroundf(-from_depth * multiplier)));
}

/* The first two slots are for texture generation, and the ambient light comes last. */
void put_lights(const light *lights, uint32_t count, uint32_t ambient_rgb)
{
    put(gfx(G_MOVEWORD, G_MW_NUMLIGHT << 16, count * LIGHT_SLOT_BYTES));
    for (uint32_t i = 0; i <= count; i++) {
        light one = i < count ? lights[i] : (light){.rgb = ambient_rgb};
        uint8_t bytes[16] = {0};
        set_color(bytes, one.rgb << 8);
        set_color(bytes + 4, one.rgb << 8);
        set_direction(bytes + 8, one.toward);
        move_memory(G_MV_LIGHT, (2 + i) * LIGHT_SLOT_BYTES, bytes);
    }
}

static uint32_t texel_type(htx_format format, htx_size size)
{
    return (uint32_t)format << 21 | (uint32_t)size << 19;
}

static uint32_t corner(uint32_t x, uint32_t y)
{
    return 4 * x << 12 | 4 * y;
}

/* Brings some rows of an image into TMEM, and points the drawing tile at them. */
static void load_rows(const htx_image *image, uint32_t row, uint32_t rows, uint32_t side_log2)
{
    /* Half of each 32-bit texel goes in each half of TMEM. */
    uint32_t line =
        HTX_GS_PIX2TMEM(image->width, image->size == HTX_32BIT ? HTX_16BIT : image->size);
    uint32_t type = texel_type(image->format, image->size),
             masks = side_log2 << 14 | side_log2 << 4;
    put(htx_dp(HTX_OP_SYNC_PIPE, 0, 0));
    put(htx_dp(HTX_OP_SET_TEXTURE_IMAGE, type | (image->width - 1), image->address));
    put(htx_dp(HTX_OP_SET_TILE, type | line << 9, LOADING_TILE << 24));
    put(htx_dp(HTX_OP_LOAD_TILE, corner(0, row),
               LOADING_TILE << 24 | corner(image->width - 1, row + rows - 1)));
    put(htx_dp(HTX_OP_SET_TILE, type | line << 9, DRAW_TILE << 24 | masks));
    put(htx_dp(HTX_OP_SET_TILE_SIZE, 0, DRAW_TILE << 24 | corner(image->width - 1, rows - 1)));
}

void put_texture(uint32_t address)
{
    enum { ON = 1 << 1, FULL_SCALE = 0xFFFF };
    const htx_image image = {
        .address = address, .width = TEXTURE_SIDE, .format = HTX_I, .size = HTX_8BIT};
    load_rows(&image, 0, TEXTURE_SIDE, TEXTURE_SIDE_LOG2);
    put(gfx(G_TEXTURE, DRAW_TILE << 8 | ON, (uint32_t)FULL_SCALE << 16 | FULL_SCALE));
}

void put_image_row(const htx_image *image, uint32_t row, uint32_t y, float shift)
{
    const uint32_t rectangle[] = {HTX_OP_TEXTURE_RECTANGLE << 24 | corner(image->width, y + 1),
                                  DRAW_TILE << 24 | corner(0, y), (uint32_t)HTX_10_5(shift) << 16,
                                  HTX_5_10(1) << 16 | HTX_5_10(1)};
    htx_gfx commands[3];
    load_rows(image, row, 1, 0);
    htx_sp_texture_rectangle(commands, second, rectangle);
    for (size_t i = 0; i < COUNT(commands); i++)
        put(commands[i]);
}

static void add_vertex(const vertex *from)
{
    uint8_t *bytes = writer.vertices[writer.vertex_count++];
    set_halfwords(bytes, from->position);
    set_halfword(bytes + 8, HTX_10_5(from->s));
    set_halfword(bytes + 10, HTX_10_5(from->t));
    set_color(bytes + 12, from->rgba);
    if (writer.geometry_mode & G_LIGHTING)
        set_direction(bytes + 12, from->normal);
}

void put_triangle(vertex a, vertex b, vertex c)
{
    if (writer.vertex_count == BUFFERED_VERTICES)
        flush_triangles();
    add_vertex(&a);
    add_vertex(&b);
    add_vertex(&c);
}
