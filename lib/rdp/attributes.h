/* The part of setup.c that a rectangle needs, where the command loop can inline it. */
#ifndef HTX_RDP_ATTRIBUTES_H
#define HTX_RDP_ATTRIBUTES_H

#include "lib/base/hints.h"
#include "lib/rdp/decode.h"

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
    primitive->depth_slope = 1;
    primitive->depth_slope_log2 = 0;
    primitive->max_level = 0;
}

/* What any primitive takes from the registers. */
INLINE void read_registers(const htx_state *state, htx_primitive *primitive)
{
    if (has_render(state, HTX_RENDER_PRIM_DEPTH)) {
        primitive->start[ATTR_Z] = state->prim_depth << 16;
        primitive->per_x[ATTR_Z] = primitive->per_y[ATTR_Z] = primitive->per_edge[ATTR_Z] = 0;
        primitive->depth_slope = state->prim_depth_slope;
        primitive->depth_slope_log2 = encode_slope(primitive->depth_slope);
    }
    primitive->scissor = state->scissor;
    primitive->number = state->primitives;
    primitive->noise_seed = (state->primitives - 1) * 0x9E3779B1U >> 16;
}

INLINE void set_up_rectangle(const htx_state *state, const uint32_t *words,
                             htx_primitive *primitive)
{
    read_rectangle_attributes(words, primitive);
    read_registers(state, primitive);
}

#endif
