/* Images that overlap, or that the end of RDRAM cuts off. Their rows share batches like any others,
 * but more of their granules must be kept out of each other's vectors. */
#ifndef HTX_SIMD_RASTER_AWKWARD_H
#define HTX_SIMD_RASTER_AWKWARD_H

#include "simd/raster/overlap.h"

enum { COLOR_LOST = 1, DEPTH_LOST = 2 };

INLINE unsigned losses_at(const draw_target *target, uint32_t offset)
{
    return (offset >= target->color_end ? COLOR_LOST : 0U) |
           (offset >= target->depth_end ? DEPTH_LOST : 0U);
}

/* Gives granules that do not meet their own depth a place in the batch, and returns it. */
INLINE size_t make_room(row_cutter *cutter, uint32_t offset, uint32_t count)
{
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
    const draw_target *target = &cutter->batch->target;
    granule_list *list = &cutter->batch->granules;
    size_t at = cutter->granules;
    /* The rest go in later vectors. */
    uint32_t in_vector = (uint32_t)min32((int32_t)count, (int32_t)(GRANULES - at % GRANULES));
    bool waits = collides(list, at, offset, in_vector) ||
                 (aim->collide && meets_depth(cutter, at, offset, in_vector)) ||
                 (target->is_cut_off && at % GRANULES &&
                  losses_at(target, list->sites[at - 1].offset) != losses_at(target, offset));
    if (waits)
        at = pad(list->sites, list->ranges, at);
    /* The hidden bits of bytes are set after the batch, and may be this depth's. */
    if (RARELY(at + count > FULL_BATCH) ||
        (target->converts == FROM_8BIT && aim->collide &&
         may_hold(cutter, (uint32_t)aim->distance + offset * 2, count * 16))) {
        KERNEL(draw_batch)(cutter);
        at = 0;
    }
    cutter->granules = at + count;
    return at;
}

/* Adds rows whose bits are set to the batch. */
void KERNEL(add_awkward_rows)(row_cutter *cutter, uint64_t rows);

/* Whether that would make the row the batch's last granules, in order. */
bool KERNEL(is_added_whole)(const row_cutter *cutter, size_t row);

/* Adds the first few, where halfword images lie under a granule apart. Returns the rows that are
 * left: all, if the first is too near an end of the image. */
uint64_t KERNEL(add_in_slices)(row_cutter *cutter, uint64_t rows);

#endif
