#include "simd/raster/awkward.h"

INLINE bool is_cut_in_two(const draw_target *target, const granule_site *site)
{
    return losses_at(target, site->offset) !=
           losses_at(target, site->offset + site->count * 8U - 1);
}

INLINE bool meets_own_depth(const row_cutter *cutter, const granule_site *site)
{
    return images_collide(cutter) && site->count > granules_apart(cutter, site->offset);
}

/* A row that is too long, for a batch or for the distance between its images. */
static void add_in_parts(row_cutter *cutter, size_t row)
{
    const granule_site *site = &cutter->table.sites[row];
    const bool rightwards = setup_of(cutter->batch, site->owner)->edges.left_major;
    const uint32_t most = (uint32_t)granules_in_part(cutter, site);
    for (uint32_t done = 0, count = 0; done < site->count; done += count) {
        count = site->count - done < most ? site->count - done : most;
        uint32_t skipped = (rightwards ? done : site->count - done - count) * 8;
        size_t at = make_room(cutter, site->offset + skipped, count);
        put_granules(cutter->batch, at, &cutter->table, row, skipped, count);
    }
}

INLINE bool is_lost(const row_cutter *cutter, const granule_site *site)
{
    unsigned losses = losses_at(&cutter->batch->target, site->offset);
    return losses & COLOR_LOST &&
           (losses & DEPTH_LOST || !(cutter->plan->render & HTX_RENDER_DEPTH_UPDATE));
}

void KERNEL(add_awkward_rows)(row_cutter *cutter, uint64_t rows)
{
    const draw_target *target = &cutter->batch->target;
    /* Only between halfwords is the distance the same all along a row. */
    const bool has_parts = cutter->unit->state.color_image.size == HTX_16BIT;
    const bool has_slices = has_parts && images_collide(cutter) && !granules_apart(cutter, 0);
    while (rows) {
        uint64_t others = has_slices ? KERNEL(add_in_slices)(cutter, rows) : rows;
        if (others != rows) {
            rows = others;
            continue;
        }
        size_t row = (size_t)__builtin_ctzll(rows);
        rows &= rows - 1;
        granule_site *site = &cutter->table.sites[row];
        bool meets = meets_own_depth(cutter, site);
        if (RARELY(has_slices || site->count == MISFIT || (meets && !has_parts) ||
                   (target->is_cut_off && is_cut_in_two(target, site)))) {
            site->count = MISFIT;
            KERNEL(draw_alone)(cutter, row, false);
        } else if (target->is_cut_off && is_lost(cutter, site)) {
            continue;
        } else if (meets || site->count > FULL_BATCH / 2) {
            add_in_parts(cutter, row);
        } else {
            size_t at = make_room(cutter, site->offset, site->count);
            put_granules(cutter->batch, at, &cutter->table, row, 0, site->count);
        }
    }
}

bool KERNEL(is_added_whole)(const row_cutter *cutter, size_t row)
{
    const granule_site *site = &cutter->table.sites[row];
    return !meets_own_depth(cutter, site) && site->count <= FULL_BATCH / 2 &&
           !losses_at(&cutter->batch->target, site->offset + site->count * 8U - 1);
}
