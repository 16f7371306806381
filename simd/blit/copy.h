/* What copy mode's ways of drawing share. The two quick ones are for 16-bit images, and
 * return false where they do not suit.
 */
#ifndef HTX_SIMD_BLIT_COPY_H
#define HTX_SIMD_BLIT_COPY_H

#include "simd/raster/ramp.h"
#include "simd/texture/texels.h"

typedef struct copy_job {
    htx_unit *unit;
    const htx_primitive *primitive;
    const htx_tile *tile;
    bool indexed;
    const uint16_t *palette; /* NULL if the TLUT's banks differ */
    int32_t left, right;     /* of an upright rectangle; both included */
} copy_job;

/* Rows of the tile that are neither scaled nor wrapped: backgrounds and most sprites. */
bool KERNEL(copy_in_order)(const copy_job *job);

/* Any upright rectangle of plain texels. */
bool KERNEL(copy_grid)(const copy_job *job);

void KERNEL(copy_spans)(const copy_job *job);

INLINE bool has_levels(const htx_state *state, const htx_primitive *primitive)
{
    return has_mode(state, HTX_MODE_LOD) &&
           (primitive->max_level || has_mode(state, HTX_MODE_DETAIL));
}

INLINE bool writes_in_runs(const htx_image *image, const htx_primitive *primitive)
{
    return primitive->left_major &&
           (image->size == HTX_16BIT ? !(image->address & 1) : image->size == HTX_8BIT);
}

/* The texel that a coordinate gives, before the mask. There is no clamp. */
INLINE vec copied_texel(const tile_axis *axis, vec coordinate)
{
    return shift_signed(shift_signed(shifted(axis, coordinate), 3) - (axis->low >> 3), 2);
}

/* A clock takes four texels from one point. */
INLINE vec copied_columns(const tile_axis *s, vec coordinate, vec pixels)
{
    return wrapped(s, copied_texel(s, coordinate) + (pixels & 3));
}

/* The tile's rows for LANES rows of a rectangle. Those from `end_y` on repeat the last before. */
INLINE vec copied_rows(const copy_job *job, int32_t y, int32_t end_y)
{
    const htx_primitive *primitive = job->primitive;
    const tile_axis t = axis_of(&job->tile->t);
    vec steps =
        minimum(lane_numbers() + splat(y), splat(end_y - 1)) - splat(primitive->start_y >> 2);
    return wrapped(&t, copied_texel(&t, stepped(primitive->start[ATTR_T],
                                                primitive->per_edge[ATTR_T], steps)));
}

INLINE vec through_palette(const uint16_t *palette, unsigned size, vec texels)
{
    vec entries = index_of(texels, size);
    look_up(palette, palette_size(size), &entries, 1);
    return entries;
}

#endif
