/* What the reference does only to be quicker. None of it changes a result, so a reader may take
 * every need as true and pass over every shortcut. */
#ifndef HTX_REF_RDP_SHORTCUTS_H
#define HTX_REF_RDP_SHORTCUTS_H

#include "lib/rdp/backend.h"
#include "lib/rdp/combine.h"

/* Marks a function that has all that it calls inlined, and is not inlined itself. See stages.c. */
#define FLATTENED __attribute__((flatten, noinline))

/* The chip works out everything for every pixel. The reference leaves out what the modes cannot
 * show, unless an observer is there to see it. */
typedef struct htx_needs {
    uint32_t inputs[2]; /* those that each cycle of the combiner selects */
    bool shade, depth, noise;
    bool record; /* of the working values that no later stage reads */
} htx_needs;

static inline htx_needs find_needs(const htx_unit *unit, const htx_combine_cycle combine[2])
{
    const htx_state *state = &unit->state;
    uint32_t first = cycle_type(state) == HTX_2CYCLE ? cycle_inputs(combine[0]) : 0;
    uint32_t last = cycle_inputs(combine[1]);
    bool observed = unit->observer && unit->observer->on_pixel;
    bool blends_by_shade = blend_selectors(state->render, 0).a == HTX_BLEND_A_SHADE ||
                           blend_selectors(state->render, 1).a == HTX_BLEND_A_SHADE;
    bool dithers_by_noise = (state->modes & COLOR_DITHER_FIELD) == HTX_MODE_COLOR_DITHER_NOISE ||
                            (state->modes & ALPHA_DITHER_FIELD) == HTX_MODE_ALPHA_DITHER_NOISE ||
                            has_render(state, HTX_RENDER_RANDOM_THRESHOLD);
    return (htx_needs){
        .inputs = {first, last},
        .shade = observed || (first | last) & USES_SHADE || blends_by_shade,
        .depth = observed || has_render(state, HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE),
        .noise = observed || (first | last) & USES_NOISE || dithers_by_noise,
        .record = observed,
    };
}

/* Whether a pixel lies within all four quarters of a span, so that no sample point need be tried.
 */
static inline bool is_well_inside(const int32_t left_10_3[4], const int32_t right_10_3[4],
                                  int32_t x)
{
    int32_t left = max32(max32(left_10_3[0], left_10_3[1]), max32(left_10_3[2], left_10_3[3]));
    int32_t right = min32(min32(right_10_3[0], right_10_3[1]), min32(right_10_3[2], right_10_3[3]));
    return left <= x * 8 && x * 8 + 6 < right;
}

/* Whether the blender's divider gives the true quotient, so that the host's can stand in. */
static inline bool divides_exactly(int32_t dividend, int32_t divisor)
{
    return divisor <= 8 && dividend < divisor * 256;
}

#endif
