/* What copy mode's routes share. A clock takes four texels from one point of the tile, so a vector
 * holds the clocks in groups of four lanes:
 *
 *     clock    0   0   0   0     1   1   1   1
 *     column   s0  +1  +2  +3    s1  +1  +2  +3
 */
#ifndef HTX_SIMD_BLIT_COPY_H
#define HTX_SIMD_BLIT_COPY_H

#include "simd/raster/ramp.h"
#include "simd/texture/texels.h"

enum { CLOCK_BYTES = 8 };

/* An upright rectangle. Its four sides lie apart, or GCC would store them through a vector, and
 * each route would wait for that. */
typedef struct copy_job {
    int32_t top, end_y; /* the rows that are still to be drawn */
    htx_unit *unit;
    int32_t left;
    const htx_primitive *primitive;
    int32_t right; /* included */
    const htx_tile *tile;
    unsigned size;           /* of an index, or HTX_16BIT for texels that need no palette */
    const uint16_t *palette; /* for an index */
} copy_job;

/* The routes for an upright rectangle. Each draws some rows from the top, if it can, and returns
 * the first that is left. The first is for one that is neither scaled nor wrapped. */
int32_t KERNEL(copy_in_order)(const copy_job *job);
int32_t KERNEL(copy_grid)(const copy_job *job);

/* The route for any primitives of a run. */
void KERNEL(copy_spans)(htx_unit *unit, const htx_primitive *first, const htx_primitive *end);

/* The first two read and store whole vectors, here from pixel `first_x` up to `end_x` of each row.
 * Returns the first row in which that would leave the primitive's rows, and so perhaps the image.
 */
INLINE int32_t end_of_safe_rows(const copy_job *job, int32_t first_x, int32_t end_x)
{
    int32_t width = (int32_t)job->unit->state.color_image.width;
    if (first_x < 0 || end_x > 2 * width)
        return job->top;
    return job->end_y - (end_x > width);
}

INLINE bool has_levels(const htx_state *state, const htx_primitive *primitive)
{
    return has_mode(state, HTX_MODE_LOD) &&
           (primitive->max_level || has_mode(state, HTX_MODE_DETAIL));
}

INLINE bool has_random_alphas(const htx_state *state)
{
    return state->color_image.size == HTX_8BIT && has_render(state, HTX_RENDER_RANDOM_THRESHOLD) &&
           has_render(state, HTX_RENDER_ALPHA_COMPARE);
}

/* The texel that a coordinate gives, before the mask. There is no clamp. */
INLINE vec copied_texel(const tile_axis *axis, vec coordinate)
{
    return shift_signed(shift_signed(shifted(axis, coordinate), 3) - (axis->low >> 3), 2);
}

INLINE vec copied_columns(const tile_axis *s, vec coordinate, vec pixels)
{
    return wrapped(s, copied_texel(s, coordinate) + (pixels & 3));
}

INLINE vec through_palette(const uint16_t *palette, unsigned size, vec texels)
{
    vec entries = index_of(texels, size);
    look_up(palette, palette_size(size), &entries, 1);
    return entries;
}

#endif
