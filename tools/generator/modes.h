/* Short names for render modes and combiner formulas. */
#ifndef GENERATOR_MODES_H
#define GENERATOR_MODES_H

#include "builder.h"

enum {
    AA = HTX_RENDER_ANTIALIAS,
    READ = HTX_RENDER_IMAGE_READ,
    TEST = HTX_RENDER_DEPTH_COMPARE,
    UPDATE = HTX_RENDER_DEPTH_UPDATE,
    FORCE = HTX_RENDER_FORCE_BLEND,
    CUT_OUT = HTX_RENDER_COVERAGE_TIMES_ALPHA,
    EDGES = HTX_RENDER_ALPHA_FROM_COVERAGE,
    ON_WRAP = HTX_RENDER_COVERAGE_WRAP | HTX_RENDER_COLOR_ON_COVERAGE,
    DEPTH_MODE = HTX_RENDER_DEPTH_DECAL
};

#define BLEND(p, a, m, b)                                                                          \
    HTX_BLENDER(0, HTX_BLEND_##p, HTX_BLEND_A_##a, HTX_BLEND_##m, HTX_BLEND_B_##b)
#define PASS BLEND(PIXEL, ZERO, PIXEL, ONE)
#define SMOOTH BLEND(PIXEL, PIXEL, MEMORY, MEMORY)
#define OVER BLEND(PIXEL, PIXEL, MEMORY, INVERSE)
#define FOG BLEND(FOG_COLOR, SHADE, PIXEL, INVERSE)
#define FIRST_CYCLE HTX_BLENDER(0, 3, 3, 3, 3)

/* Selectors. From 6 up they mean something else in each slot; NONE is zero in all of them. */
enum { COMBINED, TEXEL0, TEXEL1, PRIM, SHADE, ENV, ONE, NOISE, NONE = 31 };
enum { KEY = 6, K4 = 7, ALPHA_OF = 7, LOD = 13, PRIM_LOD = 14, K5 = 15 };
enum { ALPHA_LOD = 0, ALPHA_PRIM_LOD = 6 };

typedef struct formula {
    uint32_t a, b, c, d;
} formula;

/* clang-format off */
#define JUST(input) {NONE, NONE, NONE, input}
#define TIMES(a, c) {a, NONE, c, NONE}
#define LERP(from, to, by) {to, from, by, from}
/* clang-format on */

/* The colour and alpha formulas of each cycle. */
static inline void put_combiner(builder *b, formula c0, formula a0, formula c1, formula a1)
{
    uint32_t high = (c0.a & 15) << 20 | (c0.c & 31) << 15 | (a0.a & 7) << 12 | (a0.c & 7) << 9 |
                    (c1.a & 15) << 5 | (c1.c & 31);
    uint32_t low = (c0.b & 15) << 28 | (c1.b & 15) << 24 | (a1.a & 7) << 21 | (a1.c & 7) << 18 |
                   (c0.d & 7) << 15 | (a0.b & 7) << 12 | (a0.d & 7) << 9 | (c1.d & 7) << 6 |
                   (a1.b & 7) << 3 | (a1.d & 7);
    put(b, HTX_OP_SET_COMBINE, high, low);
}

#endif
