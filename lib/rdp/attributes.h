/* All of a primitive but its outline, where the command loop can inline it. */
#ifndef HTX_RDP_ATTRIBUTES_H
#define HTX_RDP_ATTRIBUTES_H

#include "lib/rdp/outline.h"
#include "simd/isa/octet.h"

/* The chip's priority encoder is right only for powers of two. */
static inline uint32_t encode_slope(uint32_t slope)
{
    return (slope & 0xFF00 ? 8U : 0) | (slope & 0xF0F0 ? 4U : 0) | (slope & 0xCCCC ? 2U : 0) |
           (slope & 0xAAAA ? 1U : 0);
}

INLINE void read_rectangle_attributes(const uint32_t *words, htx_primitive *primitive)
{
    uint32_t opcode = opcode_of(words);
    memset(primitive->start, 0, sizeof primitive->start);
    memset(primitive->per_x, 0, sizeof primitive->per_x);
    memset(primitive->per_y, 0, sizeof primitive->per_y);
    memset(primitive->per_edge, 0, sizeof primitive->per_edge);
    primitive->tile = 0;
    if (opcode != HTX_OP_FILL_RECTANGLE) {
        uint32_t s_step = (uint32_t)sign_extend(words[3] >> 16, 16) << 11;
        uint32_t t_step = (uint32_t)sign_extend(words[3], 16) << 11;
        primitive->tile = field(words[1], 24, 3);
        primitive->start[ATTR_S] = words[2] & 0xFFFF0000;
        primitive->start[ATTR_T] = words[2] << 16;
        if (opcode == HTX_OP_TEXTURE_RECTANGLE) {
            primitive->per_x[ATTR_S] = s_step;
            primitive->per_y[ATTR_T] = primitive->per_edge[ATTR_T] = t_step;
        } else {
            primitive->per_x[ATTR_T] = t_step;
            primitive->per_y[ATTR_S] = primitive->per_edge[ATTR_S] = s_step;
        }
    }
    primitive->depth_slope_log2 = primitive->depth_tolerance_log2 = 0;
    primitive->max_level = 0;
}

/* Of the next power of two above the change of depth across a pixel. */
static inline uint32_t depth_slope_log2(uint32_t per_x, uint32_t per_y)
{
    return (uint32_t)min32(log2_floor((whole_magnitude(per_x) + whole_magnitude(per_y)) * 2), 15);
}

/* Two sets of four values come as eight words: all their whole parts, and then the fractions. */
INLINE void read_two_fours(octet wholes, octet fractions, uint32_t *first, uint32_t *second,
                           uint32_t bits_of_second)
{
    /* A command's word has the earlier of two values in its high half. */
    enum { EARLIER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, LATER = !EARLIER };
    octet_words sets[2];
    octet_join(wholes, fractions, sets);
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++)
        sets[i] = (octet_words){sets[i][EARLIER], sets[i][LATER], sets[i][2 + EARLIER],
                                sets[i][2 + LATER]};
    octet_store(first, (octet)sets[0]);
    octet_store(second, (octet)(sets[1] & bits_of_second));
}

/* They are four octets, `stride` words apart. */
INLINE void read_coefficients(const uint32_t *words, size_t stride, unsigned first,
                              htx_primitive *primitive)
{
    read_two_fours(octet_load(words), octet_load(words + stride), primitive->start + first,
                   primitive->per_x + first, ~0x1FU);
    read_two_fours(octet_load(words + 2 * stride), octet_load(words + 3 * stride),
                   primitive->per_edge + first, primitive->per_y + first, UINT32_MAX);
}

INLINE void read_triangle_attributes(const uint32_t *words, htx_primitive *primitive)
{
    static const uint32_t zeros[16];
    uint32_t header = words[0];
    uint32_t opcode = opcode_of(words);
    const uint32_t *next = words + 8;

    if (opcode & HTX_TRIANGLE_SHADE) {
        read_coefficients(next, 4, ATTR_R, primitive);
        next += 16;
    } else {
        /* The console latches the first doubleword in place of each one that is missing. */
        const uint32_t latched[4] = {header, words[1], header, words[1]};
        read_coefficients(latched, 0, ATTR_R, primitive);
    }
    read_coefficients(opcode & HTX_TRIANGLE_TEXTURE ? next : zeros, 4, ATTR_S, primitive);
    next += opcode & HTX_TRIANGLE_TEXTURE ? 16 : 0;

    const uint32_t *depth = opcode & HTX_TRIANGLE_DEPTH ? next : zeros;
    primitive->start[ATTR_Z] = depth[0];
    primitive->per_x[ATTR_Z] = depth[1];
    primitive->per_edge[ATTR_Z] = depth[2];
    primitive->per_y[ATTR_Z] = depth[3];
    primitive->depth_slope_log2 = primitive->depth_tolerance_log2 =
        depth_slope_log2(primitive->per_x[ATTR_Z], primitive->per_y[ATTR_Z]);
    primitive->max_level = field(header, 19, 3);
    primitive->tile = field(header, 16, 3);
}

/* What any primitive takes from the registers. */
INLINE void read_registers(const htx_state *state, htx_primitive *primitive)
{
    if (has_render(state, HTX_RENDER_PRIM_DEPTH)) {
        primitive->start[ATTR_Z] = state->prim_depth << 16;
        primitive->per_x[ATTR_Z] = primitive->per_y[ATTR_Z] = primitive->per_edge[ATTR_Z] = 0;
        primitive->depth_slope_log2 = encode_slope(state->prim_depth_slope);
        primitive->depth_tolerance_log2 = (uint32_t)log2_floor(state->prim_depth_slope);
    }
    primitive->scissor = state->scissor;
    primitive->fill_color = state->fill_color;
    primitive->number = state->primitives;
    primitive->noise_seed = (state->primitives - 1) * 0x9E3779B1U >> 16;
}

/* All that a run in fill mode needs of them. */
INLINE void set_up_filled(const htx_state *state, htx_primitive *primitive)
{
    primitive->tile = primitive->max_level = 0;
    primitive->scissor = state->scissor;
    primitive->fill_color = state->fill_color;
}

INLINE void set_up_attributes(const htx_state *state, const uint32_t *words, bool rectangle,
                              htx_primitive *primitive)
{
    if (rectangle)
        read_rectangle_attributes(words, primitive);
    else
        read_triangle_attributes(words, primitive);
    read_registers(state, primitive);
}

#endif
