/* The spans of a run's primitives, one at a time and in order. */
#ifndef HTX_SIMD_BLIT_WALK_H
#define HTX_SIMD_BLIT_WALK_H

#include "simd/raster/edges.h"

/* The edges of triangles that follow each other are walked together, ahead of their turn. */
typedef struct walked_rows {
    const htx_state *state;
    const htx_primitive *end; /* of the run */
    size_t next, count;       /* in the table */
    end_table table;
} walked_rows;

INLINE void begin_rows(walked_rows *walked, const htx_state *state, const htx_primitive *end)
{
    walked->state = state;
    walked->end = end;
    walked->next = walked->count = 0;
}

/* Fills the table anew, from this scanline of a triangle on. */
void KERNEL(walk_ahead)(walked_rows *walked, const htx_primitive *primitive, int32_t y);

typedef struct span_walk {
    int32_t y, left; /* of the latest span */
    uint32_t length;

    int32_t y_step, end_y;
    walked_rows *walked; /* NULL for a rectangle, whose spans are all alike */
    const htx_primitive *primitive;
} span_walk;

/* Each triangle of the run must be walked to its end. `rectangle` is the primitive's, where the
 * caller may have it as a constant. */
INLINE span_walk start_walk(walked_rows *walked, const htx_primitive *primitive, bool rectangle)
{
    const htx_scissor *scissor = &primitive->scissor;
    span_walk walk = {.y = first_row_of(primitive) - 1,
                      .y_step = 1,
                      .end_y = end_row_of(primitive),
                      .primitive = primitive};
    row_span span;
    if (!rectangle) {
        walk.walked = walked;
        walked->next += -walked->next % ROW_GROUP;
    } else if (rectangle_span(scissor, primitive, &span)) {
        walk.left = span.left;
        walk.length = length_of(&span);
        if (RARELY(scissor->one_field)) {
            walk.y -= (walk.y ^ scissor->odd_field) & 1;
            walk.y_step = 2;
        }
    }
    return walk;
}

INLINE bool walk_on(span_walk *walk)
{
    walked_rows *walked = walk->walked;
    while ((walk->y += walk->y_step) < walk->end_y) {
        if (walked) {
            if (RARELY(walked->next == walked->count))
                KERNEL(walk_ahead)(walked, walk->primitive, walk->y);
            walk->left = walked->table.left.row[walked->next];
            walk->length = (uint16_t)walked->table.length.row[walked->next++];
        }
        if (walk->length)
            return true;
    }
    return false;
}

#endif
