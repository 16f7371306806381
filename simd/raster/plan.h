/* What the modes and the combiner ask of the stages. It is worked out when they change. */
#ifndef HTX_SIMD_RASTER_PLAN_H
#define HTX_SIMD_RASTER_PLAN_H

#include "simd/raster/batch.h"

/* One channel of the combiner. Its values run from -128 to 383. */
typedef struct combiner_step {
    operand a, b, c, d;
    bool modulates; /* it is a * c, with both from 0 to 255 and not both constants */
    vec *result;
} combiner_step;

typedef struct combiner_cycle {
    combiner_step steps[4]; /* for the channels that do more than pass an input on */
    size_t step_count;
    operand result[4];
} combiner_cycle;

/* A register that a stage reads, in every lane. */
typedef struct constant {
    vec value;
    const int32_t *source;
} constant;

typedef struct draw_plan draw_plan;

typedef struct merge_kernel {
    const char *name;
    uint32_t render;
    void (*run[2])(const htx_state *state, const draw_plan *plan,
                   pixel_batch *batch); /* 16 and 32 bits */
} merge_kernel;

/* The kernel for a render mode whose last blender cycle has been moved to the first's place. */
const merge_kernel *KERNEL(find_merge)(uint32_t render);

struct draw_plan {
    bool recurrent; /* a pixel needs the finished one before it, so the reference must draw */
    bool two_cycles;

    bool shade_color, shade_alpha;
    bool reads_depth, uses_depth;
    bool culls;  /* hidden granules are worth dropping early, and no neighbour would miss them */
    bool random; /* anything reads the noise */
    bool noisy;  /* that, or there is any dither */
    bool dithers_color, dithers_alpha, keys;

    unsigned samples; /* trips through the texture unit */
    bool texel_color, texel_alpha;
    bool wants_lod, lod_fraction;

    /* What a pixel sees of its neighbours. */
    bool next_texel, next_alpha, next_shade_alpha, previous_memory;
    bool looks_ahead;    /* at any of the three */
    bool sees_next_span; /* through the texture unit, which runs on into it */

    bool needs_rows; /* any of these, so a batch must list its rows */

    combiner_cycle combine[2];
    combiner_step key[3];
    operand color[4]; /* leaving the combiner */

    bool blends_first;
    operand blender_color[3]; /* entering the blender's last cycle */
    operand blender_shade_alpha, threshold;
    uint32_t render;
    const merge_kernel *merge;

    constant constants[40];
    size_t constant_count;
};

/* The pixel whose result a span leaves in the combiner. Two cycles have begun the next by then. */
INLINE int32_t last_combined_x(const pixel_batch *batch, const draw_plan *plan,
                               const row_span *span)
{
    return last_x_of(batch, span) + (plan->two_cycles ? batch->direction : 0);
}

void KERNEL(make_plan)(const htx_state *state, pixel_batch *batch, draw_plan *plan);
void KERNEL(refresh_constants)(draw_plan *plan);

#endif
