/* One primitive's spans, one at a time. */
#ifndef HTX_SIMD_BLIT_WALK_H
#define HTX_SIMD_BLIT_WALK_H

#include "simd/raster/edges.h"

typedef struct span_walk {
    int32_t y, left; /* of the latest span */
    uint32_t length;

    int32_t y_step, end_y;
    int32_t known_y;   /* the first scanline in `ends` */
    walked_rows *ends; /* NULL for a rectangle, whose spans are all alike */
    const htx_state *state;
    const htx_primitive *primitive;
} span_walk;

/* `room` is apart, so that the rest can stay in registers. */
INLINE span_walk start_walk(const htx_state *state, const htx_primitive *primitive, int32_t first_y,
                            walked_rows *room)
{
    const htx_scissor *scissor = &state->scissor;
    int32_t y_step = 1 + scissor->one_field;
    first_y += (first_y ^ scissor->odd_field) & scissor->one_field;
    span_walk walk = {.y = first_y - y_step,
                      .y_step = y_step,
                      .end_y = end_row_of(primitive),
                      .known_y = first_y - LANES,
                      .ends = primitive->rectangle ? NULL : room,
                      .state = state,
                      .primitive = primitive};
    row_span span;
    if (primitive->rectangle && rectangle_span(scissor, primitive, &span)) {
        walk.left = span.left;
        walk.length = length_of(&span);
    }
    return walk;
}

INLINE bool walk_on(span_walk *walk)
{
    while ((walk->y += walk->y_step) < walk->end_y) {
        if (walk->ends) {
            if (walk->y >= walk->known_y + LANES) {
                walk->known_y = walk->y;
                KERNEL(walk_ends)(walk->state, walk->primitive, walk->y, walk->ends);
            }
            walk->left = walk->ends->left.row[walk->y - walk->known_y];
            walk->length = (uint16_t)walk->ends->length.row[walk->y - walk->known_y];
        }
        if (walk->length)
            return true;
    }
    return false;
}

#endif
