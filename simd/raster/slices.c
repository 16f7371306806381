/* Halfword images that lie under a granule apart are drawn in slices: a granule that covers only as
 * many pixels as that. Depth is written back after colour, so the slice takes the lanes whose
 * colour lies outside the granule's depth:
 *
 *     colour   [ s s s s . . . . ]                         [ . . . . s s s s ]
 *     depth            [ s s s s . . . . ]         [ . . . . s s s s ]
 *
 * An odd depth image is written only where pixels pass, so there any lanes will do. */
#include "simd/raster/awkward.h"

typedef struct sliced_row {
    size_t row;
    int32_t x, step; /* where the next slice starts, and the way to the one after */
    int32_t pixels;  /* that are left */
} sliced_row;

INLINE int32_t slice_width(const image_aim *aim)
{
    return (aim->distance < 0 ? -aim->distance : aim->distance) / 2;
}

INLINE uint32_t offset_of_span(const span_table *table, size_t row)
{
    return table->sites[row].offset + (uint32_t)(table->left.row[row] - x_of(&table->sites[row]));
}

INLINE sliced_row begin_slices(const row_cutter *cutter, size_t row, int32_t width)
{
    const granule_site *site = &cutter->table.sites[row];
    int32_t left = cutter->table.left.row[row];
    int32_t end = left + cutter->table.length.row[row];
    int32_t pair_mask = cutter->limits.pair_mask & ~width; /* even slices keep to whole words */
    left -= (left - x_of(site)) & pair_mask;
    end += (end - x_of(site)) & pair_mask;
    if (setup_of(cutter->batch, site->owner)->edges.left_major)
        return (sliced_row){row, left, width, end - left};
    return (sliced_row){row, end - width, -width, end - left};
}

/* Each slice waits for the one before, so several rows take turns, as long as each lies clear of
 * the one above. */
uint64_t KERNEL(add_in_slices)(row_cutter *cutter, uint64_t rows)
{
    enum { MOST_ROWS = 8, MARGIN = 16 };
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
    const span_table *table = &cutter->table;
    const int32_t width = slice_width(aim);
    const uint32_t image_end = (uint32_t)(aim->limits.end_y * aim->limits.width);
    sliced_row taken[MOST_ROWS];
    size_t count = 0;
    for (uint32_t clear = MARGIN; rows && count < MOST_ROWS; rows &= rows - 1) {
        size_t row = (size_t)__builtin_ctzll(rows);
        uint32_t start = offset_of_span(table, row);
        uint32_t end = start + (uint32_t)(table->length.row[row] + MARGIN);
        if (start < clear || end > image_end)
            break;
        taken[count++] = begin_slices(cutter, row, width);
        clear = end;
    }

    if (count)
        ran(cutter->unit, "slices");
    const int32_t first_lane =
        aim->distance < 0 && !cutter->batch->target.odd_depth ? 8 - width : 0;
    while (count) {
        const sliced_row *end = taken + count;
        count = 0;
        for (const sliced_row *one = taken; one < end; one++) {
            const granule_site *site = &table->sites[one->row];
            uint32_t skipped =
                (uint32_t)((one->x - first_lane - x_of(site)) & ~cutter->limits.pair_mask);
            size_t at = make_room(cutter, site->offset + skipped, 1);
            put_granules(cutter->batch, at, table, one->row, skipped, 1);
            granules_of(cutter->batch->granules.ranges)[at] = first_granule(
                clamp((vec)repeat(table->ranges[one->row]), 2 * one->x, 2 * (one->x + width)));
            taken[count] =
                (sliced_row){one->row, one->x + one->step, one->step, one->pixels - width};
            count += taken[count].pixels > 0;
        }
    }
    return rows;
}
