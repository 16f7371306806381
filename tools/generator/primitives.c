/* Rectangles and triangles, placed so that most of them show. */
#include "builder.h"

static void any_extent(builder *b, int32_t room, int32_t *start_10_2, int32_t *length_10_2)
{
    uint32_t pick = below(b, 10);
    bool most = !b->speck && (b->made->large || (b->backdrop && pick > 1));
    int32_t longest = b->speck ? 16 : most || pick > 6 ? room + 2 : pick ? (room + 1) / 2 : 4;
    int32_t length = between(b, most ? 2 * room : 2, 4 * longest + 4);
    int32_t start = between(b, -length / 4, length < 4 * room ? 4 * room - length * 3 / 4 : room);
    if (wild(b)) {
        start += any_magnitude(b, 10);
        length += any_magnitude(b, 12);
    }
    *start_10_2 = start;
    *length_10_2 = length;
}

box gen_any_box(builder *b)
{
    box area;
    any_extent(b, (int32_t)b->image.width, &area.x_10_2, &area.width_10_2);
    any_extent(b, (int32_t)b->image.height, &area.y_10_2, &area.height_10_2);
    if (b->crowded) {
        area.x_10_2 = b->crowd_x_10_2 + between(b, -b->crowd_spread_10_2, b->crowd_spread_10_2);
        area.y_10_2 = b->crowd_y_10_2 + between(b, -b->crowd_spread_10_2, b->crowd_spread_10_2) / 2;
        area.height_10_2 = area.height_10_2 / between(b, 1, 6);
    }
    if (b->dust) {
        area.width_10_2 = between(b, 0, 12);
        area.height_10_2 = between(b, 0, 6);
    } else if (cycle_of(b) >= HTX_COPY && !b->speck && chance(b, 12)) { /* rows that join up */
        area.x_10_2 = 0;
        area.width_10_2 = 4 * ((int32_t)b->image.width - 1);
    }
    area.y_10_2 += 4 * (int32_t)b->top;
    if (chance(b, 60))
        area = (box){area.x_10_2 & ~3, area.y_10_2 & ~3, (area.width_10_2 + 3) & ~3,
                     (area.height_10_2 + 3) & ~3};
    return area;
}

static uint32_t on_screen(int32_t value_10_2)
{
    return value_10_2 < 0 ? 0 : at_most((uint32_t)value_10_2, 0xFFF);
}

static uint32_t halves(int32_t high, int32_t low)
{
    return (uint32_t)high << 16 | ((uint32_t)low & 0xFFFF);
}

static int32_t any_step_5_10(builder *b, int32_t unit)
{
    if (wild(b))
        return any_magnitude(b, 16);
    int32_t step = unit;
    if (chance(b, cycle_of(b) == HTX_COPY ? 8 : 50))
        step = chance(b, 50) ? ONE_OF(b, 0, 256, 512, 2048, 4096) : between(b, 100, 3000);
    return chance(b, 12) ? -step : step;
}

static int32_t any_start_10_5(builder *b, uint32_t texels)
{
    if (wild(b))
        return any_magnitude(b, 16);
    int32_t start = chance(b, 35) ? 0 : between(b, -100, 32 * (int32_t)texels);
    return chance(b, 55) ? start & ~31 : chance(b, 30) ? start & ~15 : start;
}

/* Unscaled, the row then ends within a texel of where the mask wraps. */
static int32_t start_to_reach_mask(builder *b, box area)
{
    uint32_t last_x = at_most(on_screen(area.x_10_2 + area.width_10_2) / 4, b->image.width - 1);
    int32_t period = 1;
    while (period < (int32_t)b->texture_width)
        period *= 2;
    return 32 * (period - (int32_t)(last_x - on_screen(area.x_10_2) / 4) - between(b, 0, 2));
}

/* A part of the texture, unscaled and perhaps upside down, in copy mode. */
static void copy_sprite(builder *b, box area)
{
    uint32_t width = 1 + below(b, b->texture_width);
    uint32_t height = 1 + below(b, b->texture_height);
    uint32_t s = below(b, b->texture_width - width + 1);
    uint32_t t = below(b, b->texture_height - height + 1);
    bool flipped = chance(b, 25);
    uint32_t x = on_screen(area.x_10_2);
    uint32_t y = on_screen(area.y_10_2);
    put(b, HTX_OP_TEXTURE_RECTANGLE,
        pair(at_most(x + 4 * (width - 1), 0xFFF), at_most(y + 4 * (height - 1), 0xFFF)),
        b->tile << 24 | pair(x, y));
    put_word(b, s << 21 | (flipped ? t + height - 1 : t) << 5);
    put_word(b, halves(4096, flipped ? -1024 : 1024));
}

static void draw_rectangle(builder *b)
{
    box area = gen_any_box(b);
    if (cycle_of(b) == HTX_COPY && !b->backdrop && !b->dust && b->texture_width && chance(b, 40)) {
        copy_sprite(b, area);
        return;
    }
    uint32_t first = pair(on_screen(area.x_10_2), on_screen(area.y_10_2));
    uint32_t last =
        pair(on_screen(area.x_10_2 + area.width_10_2), on_screen(area.y_10_2 + area.height_10_2));
    if (chance(b, cycle_of(b) == HTX_FILL ? 90 : 10)) {
        put(b, HTX_OP_FILL_RECTANGLE, last, first);
        return;
    }
    int32_t s = chance(b, b->backdrop ? 40 : 5) ? start_to_reach_mask(b, area)
                                                : any_start_10_5(b, b->texture_width);
    int32_t t = any_start_10_5(b, b->texture_height);
    int32_t ds = any_step_5_10(b, cycle_of(b) == HTX_COPY ? 4096 : 1024);
    int32_t dt = any_step_5_10(b, 1024);
    put(b, chance(b, 8) ? HTX_OP_TEXTURE_RECTANGLE_FLIP : HTX_OP_TEXTURE_RECTANGLE, last,
        b->tile << 24 | first);
    put_word(b, halves(s, t));
    put_word(b, halves(ds, dt));
}

typedef struct vertex {
    int32_t x_10_2, y_10_2;
} vertex;

/* s15.16, for each scanline */
static int32_t slope_of(vertex from, vertex to)
{
    int32_t rise = to.y_10_2 - from.y_10_2;
    return rise ? (int32_t)((int64_t)(to.x_10_2 - from.x_10_2) * 65536 / rise) : 0;
}

/* An edge is given where it crosses `quarters` above its first vertex. */
static void put_edge(builder *b, vertex from, vertex to, int32_t quarters)
{
    int32_t slope = slope_of(from, to);
    put_word(b, (uint32_t)((int64_t)from.x_10_2 * 16384 - (int64_t)slope * quarters / 4));
    put_word(b, (uint32_t)slope);
}

/* Starts from `low` to `high`, and changes by up to `step_16` a pixel. */
static plane any_plane(builder *b, int32_t low, int32_t high, int32_t step_16)
{
    plane p = {.start = (int64_t)between(b, low, high) * 65536};
    if (chance(b, 10))
        return p;
    p.start += below(b, 65536);
    p.per_x = chance(b, 10) ? 0 : between(b, -step_16, step_16);
    p.per_y = chance(b, 10) ? 0 : between(b, -step_16, step_16);
    if (chance(b, b->wildness / 2)) {
        p.start = any_magnitude(b, 32);
        p.per_x = any_magnitude(b, 32);
        p.per_y = any_magnitude(b, 32);
    }
    return p;
}

static uint32_t along_edge(plane p, int32_t slope)
{
    return (uint32_t)(p.per_y + (p.per_x * slope >> 16));
}

/* Sixteen words: the whole parts of the starts and of the steps in x, then their fractions; and
 * likewise the steps along the edge and in y. */
void gen_put_planes(builder *b, const plane p[4], int32_t slope)
{
    for (unsigned word = 0; word < 16; word++) {
        uint32_t both = 0;
        for (unsigned i = 2 * (word & 1); i < 2 * (word & 1) + 2; i++) {
            uint32_t values[] = {(uint32_t)p[i].start, (uint32_t)p[i].per_x,
                                 along_edge(p[i], slope), (uint32_t)p[i].per_y};
            uint32_t value = values[(word >> 3) * 2 + (word >> 1 & 1)];
            both = both << 16 | (word & 4 ? value & 0xFFFF : value >> 16);
        }
        put_word(b, both);
    }
}

static void put_shade(builder *b, int32_t slope, int32_t span)
{
    plane p[4];
    for (unsigned i = 0; i < 4; i++)
        p[i] = any_plane(b, 0, 255, (128 << 16) / span);
    if (chance(b, 30))
        p[3] = (plane){.start = 255 << 16};
    gen_put_planes(b, p, slope);
}

static void put_texture(builder *b, int32_t slope, int32_t span)
{
    /* From many pixels a texel to many texels a pixel, to reach every mipmap level. */
    int32_t step = b->flat ? 48 << 16 : 4 << 16 << below(b, 8);
    plane p[4] = {{0}};
    p[0] = any_plane(b, -64, 32 * (int32_t)b->texture_width, step);
    p[1] = any_plane(b, -64, 32 * (int32_t)b->texture_height, step);
    int32_t w =
        chance(b, 80) ? between(b, 0x2000, 0x7000) : 1 + (int32_t)below(b, 4U << below(b, 13));
    p[2] = any_plane(b, w, w, (w << 13) / span * 2);
    for (unsigned i = 0; i < 2 && b->modes & HTX_MODE_PERSPECTIVE; i++)
        p[i] = (plane){p[i].start * w >> 15, p[i].per_x * w >> 15, p[i].per_y * w >> 15};
    gen_put_planes(b, p, slope);
}

static void put_depth(builder *b, int32_t slope)
{
    int32_t nearest = 0x7FFF - (0x7FFF >> below(b, 9));
    plane p = any_plane(b, nearest, 0x7FFF, 1 << (12 + below(b, 15)));
    put_word(b, (uint32_t)p.start);
    put_word(b, (uint32_t)p.per_x);
    put_word(b, along_edge(p, slope));
    put_word(b, (uint32_t)p.per_y);
}

static uint32_t any_triangle_opcode(builder *b)
{
    uint32_t opcode = HTX_OP_TRIANGLE;
    opcode |=
        chance(b, b->flat ? 60 : 90) || (b->portable && !b->shadeless) ? HTX_TRIANGLE_SHADE : 0;
    opcode |= chance(b, 90) ? HTX_TRIANGLE_TEXTURE : 0;
    opcode |= chance(b, b->flat ? 10 : 85) ? HTX_TRIANGLE_DEPTH : 0;
    return opcode;
}

static void draw_triangle(builder *b)
{
    /* One vertex each at the top and the bottom of a box, and one on its side. */
    box area = gen_any_box(b);
    int32_t width = (int32_t)at_most((uint32_t)area.width_10_2, 4000);
    int32_t height = (int32_t)at_most((uint32_t)area.height_10_2, 4000);
    bool left_major = chance(b, 50);
    int32_t major_x = area.x_10_2 + (left_major ? 0 : width / 2);
    vertex top = {major_x + between(b, 0, width / 2), area.y_10_2};
    vertex bottom = {major_x + between(b, 0, width / 2), area.y_10_2 + height};
    vertex middle = {area.x_10_2 + (left_major ? width : 0), area.y_10_2};
    middle.y_10_2 += chance(b, 25) ? ONE_OF(b, 0, 1) * height : between(b, 0, height);

    uint32_t opcode = any_triangle_opcode(b);
    uint32_t *words = b->made->words + b->made->count;
    put_word(b, opcode << 24 | (uint32_t)left_major << 23 | b->levels << 19 | b->tile << 16 |
                    ((uint32_t)bottom.y_10_2 & 0x3FFF));
    put_word(b, halves(middle.y_10_2, top.y_10_2) & 0x3FFF3FFF);
    put_edge(b, middle, bottom, 0);
    put_edge(b, top, bottom, top.y_10_2 & 3);
    put_edge(b, top, middle, top.y_10_2 & 3);
    while (wild(b)) { /* malformed: any bit but the opcode's */
        uint32_t bit = below(b, 248);
        words[7 - bit / 32] ^= 1U << bit % 32;
    }

    int32_t slope = slope_of(top, bottom);
    int32_t span = (width > height ? width : height) / 4 + 1;
    if (opcode & HTX_TRIANGLE_SHADE)
        put_shade(b, slope, span);
    if (opcode & HTX_TRIANGLE_TEXTURE)
        put_texture(b, slope, span);
    if (opcode & HTX_TRIANGLE_DEPTH)
        put_depth(b, slope);
}

/* Over the same pixels at the same depths, as decals and second passes are. */
static void draw_again(builder *b)
{
    const uint32_t *words = b->made->words + b->last_primitive;
    for (size_t i = 0; i < htx_command_length(words[0]); i++)
        put_word(b, words[i]);
}

void gen_draw_primitive(builder *b)
{
    size_t start = b->made->count;
    bool plain = cycle_of(b) >= HTX_COPY;
    /* From a major edge on the right, copy mode writes single bytes. */
    bool rectangles_only = b->portable && cycle_of(b) == HTX_COPY;
    if (b->last_primitive && !rectangles_only && chance(b, 12))
        draw_again(b);
    else if (rectangles_only || chance(b, !plain       ? (b->flat ? 65 : 10)
                                          : b->crowded ? b->crowd_rectangles
                                                       : 88))
        draw_rectangle(b);
    else
        draw_triangle(b);
    b->last_primitive = start;
    b->drawn = true;
}
