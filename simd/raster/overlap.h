/* Colour and depth images that share memory, so that one pixel's colour is another's depth.
 * Granules can still be drawn in place, as long as none meets another of its own vector or row. */
#ifndef HTX_SIMD_RASTER_OVERLAP_H
#define HTX_SIMD_RASTER_OVERLAP_H

#include "simd/raster/cut.h"

INLINE bool images_collide(const row_cutter *cutter)
{
    return workspace_of(cutter->unit)->aim.collide;
}

/* How many granules from `offset` on can be drawn before they meet their own depth. */
INLINE int32_t granules_apart(const row_cutter *cutter, uint32_t offset)
{
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
    int32_t distance = aim->distance + (int32_t)(offset * 2 - (offset << aim->pixel_bytes_log2));
    return distance < 0 ? -distance / 16 : distance >> (3 + aim->pixel_bytes_log2);
}

/* A longer row goes in parts. If they can be, those are too short to meet their own depth. */
INLINE int32_t granules_in_part(const row_cutter *cutter, const granule_site *site)
{
    int32_t apart = images_collide(cutter) ? granules_apart(cutter, site->offset) : 0;
    return apart && apart < FULL_BATCH / 2 ? apart : FULL_BATCH / 2;
}

/* Whether some granules' colour is any of some others' depth. */
INLINE bool is_depth_of(const image_aim *aim, uint32_t offset, uint32_t count, uint32_t other,
                        uint32_t other_count)
{
    uint32_t color_bytes = count * 8 << aim->pixel_bytes_log2;
    uint32_t ahead = (uint32_t)aim->distance + other * 2 - (offset << aim->pixel_bytes_log2);
    return ahead + other_count * 16 - 1 < color_bytes + other_count * 16 - 1;
}

/* Whether a row's colour is the depth of a granule before it in the vector, or the reverse. */
INLINE bool meets_depth(const row_cutter *cutter, size_t at, uint32_t offset, uint32_t count)
{
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
#pragma GCC unroll 4
    for (size_t back = 1; back < GRANULES; back++) {
        uint32_t other = offset_before(&cutter->batch->granules, at, back);
        if ((is_depth_of(aim, offset, count, other, 1) ||
             is_depth_of(aim, other, 1, offset, count)) &&
            back <= at % GRANULES)
            return true;
    }
    return false;
}

#endif
