/* Colour and depth images that share memory, so that one pixel's colour is another's depth.
 * Granules can still be drawn in place, as long as none meets another of its own vector or row. */
#ifndef HTX_SIMD_RASTER_OVERLAP_H
#define HTX_SIMD_RASTER_OVERLAP_H

#include "simd/raster/cut.h"

INLINE bool images_collide(const row_cutter *cutter)
{
    return workspace_of(cutter->unit)->aim.collide;
}

/* How many bytes a pixel's depth lies after its colour. */
INLINE int32_t distance_at(const row_cutter *cutter, uint32_t offset)
{
    const draw_target *target = &cutter->batch->target;
    uint32_t bytes = bytes_per_pixel(&cutter->unit->state.color_image);
    return (int32_t)((uint32_t)(target->depth - target->color) + (2 - bytes) * offset);
}

/* How many granules from `offset` on can be drawn before they meet their own depth. */
INLINE int32_t granules_apart(const row_cutter *cutter, uint32_t offset)
{
    int32_t distance = distance_at(cutter, offset);
    int32_t color_bytes_log2 = log2_floor(8 * bytes_per_pixel(&cutter->unit->state.color_image));
    return distance < 0 ? -distance / 16 : distance >> color_bytes_log2;
}

/* Whether a row's colour may be the depth of a granule before it in the vector, or the reverse. */
INLINE bool meets_depth(const row_cutter *cutter, size_t at, uint32_t offset, uint32_t count)
{
    const granule_site *sites = cutter->batch->granules.sites;
    uint32_t apart = (uint32_t)(distance_at(cutter, 0) / 2);
    return cutter->unit->state.color_image.size != HTX_16BIT ||
           collides(sites, at, offset + apart, count) || collides(sites, at, offset - apart, count);
}

#endif
