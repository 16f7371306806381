/* The RDP's opcodes and mode bits, for programs that write or read its commands. */
#ifndef HALFTEXEL_RDP_H
#define HALFTEXEL_RDP_H

#include <halftexel/halftexel.h>

/* Bits 24 to 29 of a command's first word. */
typedef enum htx_opcode {
    HTX_OP_NOOP = 0x00,
    HTX_OP_TRIANGLE = 0x08, /* plus any of the next three */
    HTX_TRIANGLE_DEPTH = 0x01,
    HTX_TRIANGLE_TEXTURE = 0x02,
    HTX_TRIANGLE_SHADE = 0x04,
    HTX_OP_TEXTURE_RECTANGLE = 0x24,
    HTX_OP_TEXTURE_RECTANGLE_FLIP = 0x25,
    HTX_OP_SYNC_LOAD = 0x26,
    HTX_OP_SYNC_PIPE = 0x27,
    HTX_OP_SYNC_TILE = 0x28,
    HTX_OP_SYNC_FULL = 0x29,
    HTX_OP_SET_KEY_GB = 0x2A,
    HTX_OP_SET_KEY_R = 0x2B,
    HTX_OP_SET_CONVERT = 0x2C,
    HTX_OP_SET_SCISSOR = 0x2D,
    HTX_OP_SET_PRIM_DEPTH = 0x2E,
    HTX_OP_SET_OTHER_MODES = 0x2F,
    HTX_OP_LOAD_TLUT = 0x30,
    HTX_OP_SET_TILE_SIZE = 0x32,
    HTX_OP_LOAD_BLOCK = 0x33,
    HTX_OP_LOAD_TILE = 0x34,
    HTX_OP_SET_TILE = 0x35,
    HTX_OP_FILL_RECTANGLE = 0x36,
    HTX_OP_SET_FILL_COLOR = 0x37,
    HTX_OP_SET_FOG_COLOR = 0x38,
    HTX_OP_SET_BLEND_COLOR = 0x39,
    HTX_OP_SET_PRIM_COLOR = 0x3A,
    HTX_OP_SET_ENV_COLOR = 0x3B,
    HTX_OP_SET_COMBINE = 0x3C,
    HTX_OP_SET_TEXTURE_IMAGE = 0x3D,
    HTX_OP_SET_DEPTH_IMAGE = 0x3E,
    HTX_OP_SET_COLOR_IMAGE = 0x3F
} htx_opcode;

/* The first word of SetOtherModes. */
enum {
    HTX_MODE_ALPHA_DITHER_PATTERN = 0 << 4,
    HTX_MODE_ALPHA_DITHER_INVERSE = 1 << 4,
    HTX_MODE_ALPHA_DITHER_NOISE = 2 << 4,
    HTX_MODE_ALPHA_DITHER_OFF = 3 << 4,
    HTX_MODE_COLOR_DITHER_MAGIC = 0 << 6,
    HTX_MODE_COLOR_DITHER_BAYER = 1 << 6,
    HTX_MODE_COLOR_DITHER_NOISE = 2 << 6,
    HTX_MODE_COLOR_DITHER_OFF = 3 << 6,
    HTX_MODE_CHROMA_KEY = 1 << 8,
    HTX_MODE_CONVERT_ONE = 1 << 9, /* the second cycle works on the first one's texel */
    HTX_MODE_FILTER_1 = 1 << 10,   /* without these, that cycle converts from YUV */
    HTX_MODE_FILTER_0 = 1 << 11,
    HTX_MODE_MID_TEXEL = 1 << 12,
    HTX_MODE_BILERP = 1 << 13,
    HTX_MODE_TLUT_IA = 1 << 14,
    HTX_MODE_TLUT = 1 << 15,
    HTX_MODE_LOD = 1 << 16,
    HTX_MODE_SHARPEN = 1 << 17,
    HTX_MODE_DETAIL = 1 << 18,
    HTX_MODE_PERSPECTIVE = 1 << 19,
    HTX_MODE_1CYCLE = 0 << 20,
    HTX_MODE_2CYCLE = 1 << 20,
    HTX_MODE_COPY = 2 << 20,
    HTX_MODE_FILL = 3 << 20
};

/* The low half of its second word. The high half holds the blender's selectors. */
enum {
    HTX_RENDER_ALPHA_COMPARE = 1 << 0,
    HTX_RENDER_RANDOM_THRESHOLD = 1 << 1,
    HTX_RENDER_PRIM_DEPTH = 1 << 2,
    HTX_RENDER_ANTIALIAS = 1 << 3,
    HTX_RENDER_DEPTH_COMPARE = 1 << 4,
    HTX_RENDER_DEPTH_UPDATE = 1 << 5,
    HTX_RENDER_IMAGE_READ = 1 << 6,
    HTX_RENDER_COLOR_ON_COVERAGE = 1 << 7,
    HTX_RENDER_COVERAGE_CLAMP = 0 << 8,
    HTX_RENDER_COVERAGE_WRAP = 1 << 8,
    HTX_RENDER_COVERAGE_FULL = 2 << 8,
    HTX_RENDER_COVERAGE_SAVE = 3 << 8,
    HTX_RENDER_DEPTH_OPAQUE = 0 << 10,
    HTX_RENDER_DEPTH_INTERPENETRATING = 1 << 10,
    HTX_RENDER_DEPTH_TRANSLUCENT = 2 << 10,
    HTX_RENDER_DEPTH_DECAL = 3 << 10,
    HTX_RENDER_COVERAGE_TIMES_ALPHA = 1 << 12,
    HTX_RENDER_ALPHA_FROM_COVERAGE = 1 << 13,
    HTX_RENDER_FORCE_BLEND = 1 << 14
};

/* The blender computes P * A + M * B. P and M choose from the first list. */
enum { HTX_BLEND_PIXEL, HTX_BLEND_MEMORY, HTX_BLEND_BLEND_COLOR, HTX_BLEND_FOG_COLOR };
enum { HTX_BLEND_A_PIXEL, HTX_BLEND_A_FOG, HTX_BLEND_A_SHADE, HTX_BLEND_A_ZERO };
enum { HTX_BLEND_B_INVERSE, HTX_BLEND_B_MEMORY, HTX_BLEND_B_ONE, HTX_BLEND_B_ZERO };

/* The selectors of cycle 0 or 1, in their place in the second word. */
#define HTX_BLENDER(cycle, p, a, m, b)                                                             \
    (((uint32_t)(p) << 30 | (uint32_t)(a) << 26 | (uint32_t)(m) << 22 | (uint32_t)(b) << 18) >>    \
     2 * (cycle))

#endif
