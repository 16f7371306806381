#include "lib/s2dex/triangles.h"

#include "lib/rdp/words.h"
#include "lib/rsp/fixed.h"

/* A triangle's vertices are high, middle and low on the screen. The major edge goes from high to
 * low, the upper one from high to middle, and the lower one from middle to low. */
typedef struct plane {
    htx_corner major, upper, upper_reversed;
    int32_t inverse_area;
    int area_shift;
    int32_t major_slope_15_16;
    int32_t to_row_top_15_16; /* from the high vertex up to the top of its pixel row */
} plane;

typedef struct attribute {
    int32_t start, per_x, per_edge, per_y; /* all 15.16 */
} attribute;

/* The set-up is first done with no saturation, and done again carefully in the rare case that a
 * value grew large enough to need any. `careful` is a constant wherever it is tested. */
typedef struct pass {
    bool careful;
    uint64_t sizes; /* the OR of each such value plus SAFE */
} pass;

enum { SAFE = 1 << 22 };

INLINE int32_t distance(int32_t from, int32_t to, bool careful)
{
    return careful ? saturate16(to - from) : to - from;
}

INLINE htx_corner edge(const htx_corner *from, const htx_corner *to, bool careful)
{
    return (htx_corner){
        distance(from->x_10_2, to->x_10_2, careful), distance(from->y_10_2, to->y_10_2, careful),
        distance(from->s_10_5, to->s_10_5, careful), distance(from->t_10_5, to->t_10_5, careful)};
}

/* a * b + c * d, wrapping. */
INLINE int32_t products(int32_t a, int32_t b, int32_t c, int32_t d)
{
    return (int32_t)((uint32_t)(a * b) + (uint32_t)(c * d));
}

/* 2^32 / dy after one step of Newton's method, which changes nothing from 3 to 1024. */
static int32_t refined_inverse(int32_t dy)
{
    int32_t inverse = saturate_whole(2 * (int64_t)rounded_reciprocal(dy));
    return multiply(inverse, saturate_whole(0x20000 - wide_product(inverse, (uint16_t)dy)));
}

/* dx / dy in 15.16. */
INLINE int32_t slope(const htx_corner *from, const htx_corner *to, bool careful)
{
    int32_t dy = distance(from->y_10_2, to->y_10_2, careful);
    int32_t inverse = USUALLY(dy >= 3 && dy <= 1024) ? 2 * rounded_reciprocal(dy)
                      : dy == 0 ? 0x7FFFFFF8 /* as in every sprite that is not rotated */
                                : refined_inverse(dy);
    return (int32_t)wide_product(inverse, distance(from->x_10_2, to->x_10_2, careful));
}

INLINE int32_t over_area(pass *run, const plane *triangle, int32_t value)
{
    int32_t inverse = triangle->inverse_area;
    if (run->careful)
        return saturate_whole(8 * (int64_t)(multiply(value, inverse) >> triangle->area_shift));
    int64_t eighth = (int64_t)value * inverse >> (16 + triangle->area_shift);
    run->sizes |= (uint64_t)(eighth + SAFE);
    return (int32_t)(8 * eighth);
}

INLINE attribute interpolate(pass *run, const plane *triangle, int32_t at_high, int32_t along_major,
                             int32_t along_upper, int32_t along_upper_reversed)
{
    const htx_corner *major = &triangle->major;
    int32_t per_x = over_area(
        run, triangle,
        products(along_major, triangle->upper.y_10_2, along_upper_reversed, major->y_10_2));
    int32_t per_y = over_area(
        run, triangle,
        products(along_upper, major->x_10_2, along_major, triangle->upper_reversed.x_10_2));

    int64_t per_edge = wide_product(per_x, triangle->major_slope_15_16) + per_y;
    run->sizes |= (uint64_t)((per_edge >> 8) + SAFE);
    if (run->careful)
        per_edge = finish_sum(per_edge, join_halves(per_y, 0));

    int32_t up = triangle->to_row_top_15_16;
    int64_t start = wide_product((int32_t)per_edge, up) + at_high * 0x10000;
    if (run->careful)
        start = finish_sum(start, product_of_wholes((int32_t)per_edge, up));
    return (attribute){(int32_t)start, per_x, (int32_t)per_edge, per_y};
}

INLINE void put_attributes(uint32_t *at, attribute first, attribute second)
{
    put_coefficient(at + AT_START, first.start, second.start);
    put_coefficient(at + AT_DX, first.per_x, second.per_x);
    put_coefficient(at + AT_DE, first.per_edge, second.per_edge);
    put_coefficient(at + AT_DY, first.per_y, second.per_y);
}

/* Where an edge from the high vertex crosses the top of that vertex's row. */
INLINE uint32_t edge_start(const htx_corner *high, int32_t slope_15_16)
{
    return (uint32_t)(high->x_10_2 * 0x4000 - (slope_15_16 >> 2) * (high->y_10_2 & 3));
}

/* Returns the lower edge's slope. */
INLINE int32_t put_triangle(pass *run, uint32_t *at, uint32_t tile, const htx_corner *high,
                            int32_t upper_slope)
{
    bool careful = run->careful;
    const htx_corner *middle = high + 1;
    const htx_corner *low = high + 2;
    plane triangle = {.major = edge(high, low, careful),
                      .upper = edge(high, middle, careful),
                      .upper_reversed = edge(middle, high, careful),
                      .major_slope_15_16 = slope(high, low, careful),
                      .to_row_top_15_16 = -(high->y_10_2 & 3) * 0x4000};
    int32_t area = products(triangle.major.x_10_2, triangle.upper.y_10_2,
                            triangle.upper_reversed.x_10_2, triangle.major.y_10_2);
    triangle.area_shift = area >> 16 > -8 && area >> 16 < 8 ? 1 : 8;
    triangle.inverse_area = reciprocal(area >> triangle.area_shift);

    int32_t major_slope = triangle.major_slope_15_16;
    int32_t lower_slope = slope(middle, low, careful);
    uint32_t header = opcode_word(HTX_OP_TRIANGLE | HTX_TRIANGLE_TEXTURE) |
                      (uint32_t)(area < 0) << 23 | tile << 16;
    uint32_t major_x = edge_start(high, major_slope);
    uint32_t upper_x = edge_start(high, upper_slope) + (major_slope >= 0);
    at = put(at, header | (uint16_t)low->y_10_2, halves(middle->y_10_2, high->y_10_2));
    at = put(at, (uint32_t)middle->x_10_2 << 14, (uint32_t)lower_slope);
    at = put(at, major_x, (uint32_t)major_slope);
    at = put(at, upper_x, (uint32_t)upper_slope);

#define INTERPOLATE(name)                                                                          \
    interpolate(run, &triangle, high->name, triangle.major.name, triangle.upper.name,              \
                triangle.upper_reversed.name)
    const attribute w = {.start = 0x7FFF0000};
    put_attributes(at, INTERPOLATE(s_10_5), INTERPOLATE(t_10_5));
    /* The microcode interpolates Y as a fourth attribute, which the RDP ignores. */
    put_attributes(at + 1, w, INTERPOLATE(y_10_2));
    return lower_slope;
}

INLINE uint32_t *put_both(pass *run, uint32_t *at, uint32_t tile, const htx_corner corners[4])
{
    enum { TRIANGLE_WORDS = EDGE_WORDS + ATTRIBUTE_WORDS };
    /* The first one's lower edge is the second one's upper edge. */
    int32_t upper_slope = slope(corners, corners + 1, run->careful);
    for (int i = 0; i < 2; i++, at += TRIANGLE_WORDS)
        upper_slope = put_triangle(run, at, tile, corners + i, upper_slope);
    return at;
}

__attribute__((noinline)) static uint32_t *put_carefully(uint32_t *at, uint32_t tile,
                                                         const htx_corner corners[4])
{
    return put_both(&(pass){.careful = true}, at, tile, corners);
}

/* Whether differences between the corners fit 16 bits. */
INLINE bool are_near(const htx_corner corners[4])
{
    enum { REACH = 0x4000 };
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)((corners[i].x_10_2 + REACH) | (corners[i].y_10_2 + REACH));
    for (int i = 0; i < 4; i += 3) /* these two have both ends of S and T */
        bits |= (uint32_t)((corners[i].s_10_5 + REACH) | (corners[i].t_10_5 + REACH));
    return bits < 2 * REACH;
}

uint32_t *htx_put_triangles(uint32_t *at, uint32_t tile, const htx_corner corners[4])
{
    if (USUALLY(are_near(corners))) {
        pass quick = {.careful = false};
        uint32_t *end = put_both(&quick, at, tile, corners);
        if (USUALLY(quick.sizes < 2 * SAFE))
            return end;
    }
    return put_carefully(at, tile, corners);
}
