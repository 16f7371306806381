/* A primitive's edges and scanlines, which is all that is needed to say who draws it. */
#ifndef HTX_RDP_OUTLINE_H
#define HTX_RDP_OUTLINE_H

#include "lib/base/hints.h"
#include "lib/rdp/decode.h"

static inline uint32_t whole_magnitude(uint32_t s15_16)
{
    return (s15_16 ^ (uint32_t)((int32_t)s15_16 >> 31)) >> 16;
}

static inline uint32_t clipped_width(const htx_state *state, int32_t width)
{
    return (uint32_t)clamp32(width, 0, state->scissor.right_10_2 >> 2) + 1;
}

static inline htx_edge edge_of(const uint32_t *words)
{
    return (htx_edge){words[0] & ~1U, (uint32_t)(sign_extend(words[1], 30) >> 2) & ~1U};
}

/* Twice the area of `quarters` scanline quarters between two edges, which begin `gap` apart and
 * part by `widening` on each. */
static inline uint64_t area_between(int64_t gap, int64_t widening, int32_t quarters)
{
    int64_t last_gap = gap + widening * quarters;
    return (uint64_t)((gap ^ gap >> 63) + (last_gap ^ last_gap >> 63)) * (uint32_t)quarters;
}

/* About how many pixels a triangle's spans hold. The limit on a task's work rests on this, so it
 * must also hold for edges that do not meet. */
static inline uint32_t triangle_pixels(const htx_state *state, const htx_primitive *primitive,
                                       uint32_t rows)
{
    int32_t top = primitive->top_y;
    int32_t end = primitive->end_y;
    int32_t turn = primitive->lower_y;
    int32_t middle = turn < primitive->start_y ? end : clamp32(turn, top, end);
    htx_edge major = primitive->major;
    int64_t major_step = (int32_t)major.step;
    int64_t upper_widening = (int32_t)primitive->upper.step - major_step;
    int64_t lower_widening = (int32_t)primitive->lower.step - major_step;
    int64_t upper_gap = sign_extend(primitive->upper.x_s11_16 - major.x_s11_16, 28) +
                        upper_widening * (top - primitive->start_y);
    int64_t lower_gap = sign_extend(primitive->lower.x_s11_16 - major.x_s11_16, 28) -
                        major_step * (turn - primitive->start_y) + lower_widening * (middle - turn);
    uint64_t pixels = ((area_between(upper_gap, upper_widening, middle - top) +
                        area_between(lower_gap, lower_widening, end - middle)) >>
                       19) +
                      rows * (whole_magnitude(major.step << 2) + 2);
    uint32_t most = rows * clipped_width(state, INT32_MAX);
    return pixels < most ? (uint32_t)pixels : most;
}

/* About how many pixels an outline holds. */
INLINE uint32_t pixels_in(const htx_state *state, const htx_primitive *primitive)
{
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    if (!primitive->rectangle)
        return triangle_pixels(state, primitive, rows);
    return rows * clipped_width(state, (int32_t)(primitive->upper.x_s11_16 >> 16) -
                                           (int32_t)(primitive->major.x_s11_16 >> 16));
}

/* Returns whether the scissor leaves it any scanline. */
INLINE bool set_up_shape(const htx_state *state, const uint32_t *words, bool rectangle,
                         htx_primitive *primitive)
{
    int32_t top_y = 0;
    int32_t bottom_y = 0;
    primitive->rectangle = rectangle;
    if (rectangle) {
        top_y = (int32_t)field(words[1], 0, 12);
        bottom_y = (int32_t)field(words[0], 0, 12);
        if (cycle_type(state) >= HTX_COPY) /* these modes include the last row */
            bottom_y |= 3;
        primitive->left_major = true;
        primitive->outermost_is_last = false;
        primitive->lower_y = bottom_y;
        primitive->major = (htx_edge){field(words[1], 12, 12) << 14, 0};
        uint32_t right = field(words[0], 12, 12) << 14;
        primitive->upper = (htx_edge){right, 0};
        primitive->lower = (htx_edge){right, 0};
    } else {
        top_y = sign_extend(words[1], 14);
        bottom_y = sign_extend(words[0], 14);
        primitive->left_major = bit(words[0], 23);
        primitive->outermost_is_last = primitive->left_major == bit(words[5], 31);
        primitive->lower_y = sign_extend(words[1] >> 16, 14);
        primitive->lower = edge_of(words + 2);
        primitive->major = edge_of(words + 4);
        primitive->upper = edge_of(words + 6);
    }
    primitive->start_y = top_y & ~3;
    primitive->top_y = max32(top_y, state->scissor.top_10_2);
    primitive->end_y = min32(bottom_y, state->scissor.bottom_10_2);
    return primitive->top_y < primitive->end_y;
}

static inline bool set_up_outline(const htx_state *state, const uint32_t *words,
                                  htx_primitive *primitive)
{
    return set_up_shape(state, words, !is_triangle(opcode_of(words)), primitive);
}

#endif
