/* ObjSprite: four corners go through the matrix and become two textured triangles. */
#include "lib/s2dex/fixed.h"
#include "lib/s2dex/tiles.h"

typedef struct vertex {
    int32_t x_10_2, y_10_2, s_10_5, t_10_5;
} vertex;

/* The sprite's two ends on one axis, before the matrix. */
typedef struct side {
    int32_t position_10_2[2], texel_10_5[2];
} side;

/* What the attributes of a triangle share. Its vertices are high, middle and low on the screen. */
typedef struct plane {
    vertex to_low, to_middle, from_middle; /* from and to the high vertex */
    int32_t inverse_area;
    int area_shift;
    int32_t major_slope_15_16;
    int32_t to_row_top_15_16; /* from the high vertex up to the top of its pixel row */
} plane;

typedef struct attribute {
    int32_t start, per_x, per_edge, per_y; /* all 15.16 */
} attribute;

static inline side measure(const htx_correction *correction, int32_t position_10_2,
                           uint16_t scale_5_10, uint16_t image_10_5, bool flipped)
{
    int32_t texels_10_5 = saturate16(wrap16(image_10_5) - correction->trim_10_5);
    uint32_t inverse = (uint32_t)rounded_reciprocal(wrap16(scale_5_10));
    int64_t length =
        (int64_t)texels_10_5 * (inverse >> 16) + ((uint16_t)texels_10_5 * (inverse & 0xFFFF) >> 16);

    side axis;
    axis.position_10_2[0] = saturate16(position_10_2 + correction->corner_bias_10_2);
    axis.position_10_2[1] = saturate16(axis.position_10_2[0] + wrap16(length >> 8));
    int32_t first = correction->first_texel_10_5;
    int32_t last = saturate16(first + texels_10_5);
    axis.texel_10_5[0] = flipped ? last : first;
    axis.texel_10_5[1] = flipped ? first : last;
    return axis;
}

static inline int32_t transform(const htx_correction *correction, int32_t origin_10_2,
                                int32_t x_10_2, int32_t per_x_15_16, int32_t y_10_2,
                                int32_t per_y_15_16)
{
    int32_t origin =
        saturate16(origin_10_2 + correction->origin_bias_10_2) & correction->position_mask;
    int64_t offset = (int64_t)x_10_2 * per_x_15_16 + (int64_t)y_10_2 * per_y_15_16;
    return saturate16((int32_t)(origin + (offset >> 16)));
}

static inline bool outside(htx_bounds scissor, int32_t a, int32_t b, int32_t c, int32_t d)
{
    return max32(max32(a, b), max32(c, d)) < scissor.low_10_2 ||
           min32(min32(a, b), min32(c, d)) >= scissor.high_10_2;
}

static inline vertex difference(const vertex *to, const vertex *from)
{
    return (vertex){saturate16(to->x_10_2 - from->x_10_2), saturate16(to->y_10_2 - from->y_10_2),
                    saturate16(to->s_10_5 - from->s_10_5), saturate16(to->t_10_5 - from->t_10_5)};
}

/* a * b + c * d, wrapping. */
static inline int32_t products(int32_t a, int32_t b, int32_t c, int32_t d)
{
    return (int32_t)((uint32_t)(a * b) + (uint32_t)(c * d));
}

/* dx / dy in 15.16, with one step of Newton's method on the reciprocal. */
static inline int32_t slope(int32_t dx, int32_t dy)
{
    int32_t inverse = saturate_whole(2 * (int64_t)rounded_reciprocal(dy));
    int32_t residue = saturate_whole(0x20000 - wide_product(inverse, (uint16_t)dy));
    return (int32_t)wide_product(multiply(inverse, residue), dx);
}

static inline int32_t over_area(const plane *triangle, int32_t value)
{
    return saturate_whole(
        8 * (int64_t)(multiply(value, triangle->inverse_area) >> triangle->area_shift));
}

static inline attribute interpolate(const plane *triangle, int32_t at_high, int32_t to_low,
                                    int32_t to_middle, int32_t from_middle)
{
    attribute result;
    result.per_x = over_area(triangle, products(to_low, triangle->to_middle.y_10_2, from_middle,
                                                triangle->to_low.y_10_2));
    result.per_y = over_area(triangle, products(to_middle, triangle->to_low.x_10_2, to_low,
                                                triangle->from_middle.x_10_2));
    result.per_edge =
        finish_sum(wide_product(result.per_x, triangle->major_slope_15_16) + result.per_y,
                   join_halves(result.per_y, 0));
    result.start = multiply_add(result.per_edge, triangle->to_row_top_15_16, at_high * 0x10000);
    return result;
}

/* One coefficient of S, T, W and a fourth that the RDP ignores: whole halves, and fractions four
 * words on. */
static inline void put_coefficient(uint32_t *at, int32_t s, int32_t t, int32_t w, int32_t spare)
{
    put(at, pair(s >> 16, t >> 16), pair(w >> 16, spare >> 16));
    put(at + 4, pair(s, t), pair(w, spare));
}

/* Where an edge from the high vertex crosses the top of that vertex's row. */
static inline int32_t edge_start(const vertex *high, int32_t slope_15_16)
{
    return saturate_whole((int64_t)high->x_10_2 * 0x4000 -
                          (int64_t)(slope_15_16 >> 2) * (high->y_10_2 & 3));
}

static uint32_t *put_triangle(uint32_t *at, uint32_t tile, const vertex *high, const vertex *middle,
                              const vertex *low)
{
    plane triangle = {.to_low = difference(low, high),
                      .to_middle = difference(middle, high),
                      .from_middle = difference(high, middle),
                      .to_row_top_15_16 = -(high->y_10_2 & 3) * 0x4000};
    int32_t area = products(triangle.to_low.x_10_2, triangle.to_middle.y_10_2,
                            triangle.from_middle.x_10_2, triangle.to_low.y_10_2);
    triangle.area_shift = area >> 16 > -8 && area >> 16 < 8 ? 1 : 8;
    triangle.inverse_area = reciprocal(area >> triangle.area_shift);

    vertex last_edge = difference(low, middle);
    int32_t major = slope(triangle.to_low.x_10_2, triangle.to_low.y_10_2);
    int32_t upper = slope(triangle.to_middle.x_10_2, triangle.to_middle.y_10_2);
    int32_t lower = slope(last_edge.x_10_2, last_edge.y_10_2);
    triangle.major_slope_15_16 = major;

    uint32_t header = opcode_word(HTX_OP_TRIANGLE | HTX_TRIANGLE_TEXTURE) |
                      (uint32_t)(area < 0) << 23 | tile << 16;
    at = put(at, header | (uint16_t)low->y_10_2, pair(middle->y_10_2, high->y_10_2));
    at = put(at, (uint32_t)middle->x_10_2 << 14, (uint32_t)lower);
    at = put(at, (uint32_t)edge_start(high, major), (uint32_t)major);
    at = put(at, (uint32_t)saturate_whole((int64_t)edge_start(high, upper) + (major >= 0)),
             (uint32_t)upper);

    attribute s = interpolate(&triangle, high->s_10_5, triangle.to_low.s_10_5,
                              triangle.to_middle.s_10_5, triangle.from_middle.s_10_5);
    attribute t = interpolate(&triangle, high->t_10_5, triangle.to_low.t_10_5,
                              triangle.to_middle.t_10_5, triangle.from_middle.t_10_5);
    attribute y = interpolate(&triangle, high->y_10_2, triangle.to_low.y_10_2,
                              triangle.to_middle.y_10_2, triangle.from_middle.y_10_2);
    put_coefficient(at, s.start, t.start, 0x7FFF0000, y.start);
    put_coefficient(at + 2, s.per_x, t.per_x, 0, y.per_x);
    put_coefficient(at + 8, s.per_edge, t.per_edge, 0, y.per_edge);
    put_coefficient(at + 10, s.per_y, t.per_y, 0, y.per_y);
    return at + 16;
}

void htx_s2dex_sprite(htx_s2dex *s2dex, const htx_sprite *sprite)
{
    const htx_correction *correction = &s2dex->correction;
    const htx_matrix *matrix = &s2dex->matrix;
    side across = measure(correction, sprite->x_10_2, sprite->scale_w_5_10, sprite->image_w_10_5,
                          sprite->flags & HTX_FLIP_S);
    side down = measure(correction, sprite->y_10_2, sprite->scale_h_5_10, sprite->image_h_10_5,
                        sprite->flags & HTX_FLIP_T);

    /* The signs in the matrix say which corner is highest. Its opposite is then the lowest. */
    int highest = (matrix->c_15_16 < 0) + 2 * (matrix->d_15_16 < 0);
    vertex corner[4];
    for (int k = 0; k < 4; k++) {
        int i = (k ^ highest) & 1;
        int j = (k ^ highest) >> 1;
        int32_t x = across.position_10_2[i];
        int32_t y = down.position_10_2[j];
        corner[k] = (vertex){
            transform(correction, matrix->sub.x_10_2, x, matrix->a_15_16, y, matrix->b_15_16),
            transform(correction, matrix->sub.y_10_2, x, matrix->c_15_16, y, matrix->d_15_16),
            across.texel_10_5[i], down.texel_10_5[j]};
    }
    if (outside(scissor_x(s2dex), corner[0].x_10_2, corner[1].x_10_2, corner[2].x_10_2,
                corner[3].x_10_2) ||
        outside(scissor_y(s2dex), corner[0].y_10_2, corner[1].y_10_2, corner[2].y_10_2,
                corner[3].y_10_2))
        return;
    int first = corner[0].y_10_2 < corner[3].y_10_2 ? 0 : 3;
    int second = corner[1].y_10_2 < corner[2].y_10_2 ? 1 : 2;
    int third = 3 - second;

    uint32_t *at = put_sprite_tile(s2dex, output_begin(&s2dex->output), sprite);
    at = put_sync(at, HTX_OP_SYNC_PIPE);
    at = put_triangle(at, s2dex->sprite_tile, &corner[first], &corner[second], &corner[third]);
    at = put_triangle(at, s2dex->sprite_tile, &corner[second], &corner[third], &corner[3 - first]);
    output_end(&s2dex->output, at);
}
