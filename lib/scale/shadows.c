#include "lib/scale/shadows.h"

#include "lib/rdp/run.h"
#include "lib/scale/pixels.h"

static bool range_holds(htx_range outer, htx_range inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static void note_seen(htx_scale *scale, htx_range range)
{
    const htx_memory *rdram = &scale->rdp->memory;
    htx_copy_halfwords(scale->seen, rdram->rdram, rdram->swizzle, range);
}

static bool is_as_seen(const htx_scale *scale, htx_range range)
{
    const htx_memory *rdram = &scale->rdp->memory;
    return htx_same_halfwords(scale->seen, rdram->rdram, rdram->swizzle, range);
}

static void remove_shadow(htx_scale *scale, size_t index)
{
    scale->shadow_count--;
    memmove(&scale->shadows[index], &scale->shadows[index + 1],
            (scale->shadow_count - index) * sizeof *scale->shadows);
}

/* Leaves the larger of its parts before and after the range. */
static void trim(row_range *shadow, htx_range range)
{
    htx_range *bytes = &shadow->bytes;
    uint32_t before = range.start > bytes->start ? range.start - bytes->start : 0;
    uint32_t after = range.end < bytes->end ? bytes->end - range.end : 0;
    if (before >= after)
        bytes->end = bytes->start + before - before % shadow->row_bytes;
    else
        bytes->start = bytes->end - (after - after % shadow->row_bytes);
}

/* Gives plain fine pixels to those of the rows that have none. */
static void enlarge_new_rows(htx_scale *scale, const row_range *rows)
{
    for (uint32_t at = rows->bytes.start; at < rows->bytes.end; at += rows->row_bytes) {
        row_range row = {{at, at + rows->row_bytes}, rows->row_bytes, rows->pixel_size};
        const row_range *shadow = htx_find_shadow(scale, &row);
        if (!shadow || !rows_line_up(shadow, &row)) {
            htx_enlarge_pixels(scale, rows, at, 0, rows->row_bytes / rows->pixel_size);
            note_seen(scale, row.bytes);
        }
    }
}

/* Joins the rows to the shadows that they line up with, and takes them from the others. */
static const row_range *add_shadow(htx_scale *scale, const row_range *rows)
{
    row_range joined = *rows;
    for (size_t i = scale->shadow_count; i--;) {
        row_range *shadow = &scale->shadows[i];
        bool touches =
            shadow->bytes.start <= rows->bytes.end && rows->bytes.start <= shadow->bytes.end;
        if (touches && rows_line_up(shadow, rows)) {
            joined.bytes = range_hull(joined.bytes, shadow->bytes);
            shadow->bytes.end = shadow->bytes.start;
        } else if (ranges_overlap(shadow->bytes, rows->bytes)) {
            trim(shadow, rows->bytes);
        }
        if (range_is_empty(shadow->bytes))
            remove_shadow(scale, i);
    }
    if (scale->shadow_count == MOST_SHADOWS)
        remove_shadow(scale, 0);
    scale->shadows[scale->shadow_count] = joined;
    return &scale->shadows[scale->shadow_count++];
}

/* The CPU's writes are taken for a whole shadow at once, as each row's depend on its neighbours'.
 */
static void bring_up_to_date(htx_scale *scale, const row_range *rows)
{
    enlarge_new_rows(scale, rows);
    const row_range *shadow = add_shadow(scale, rows);
    if (is_as_seen(scale, rows->bytes))
        return;
    htx_enlarge_written_pixels(scale, shadow);
    note_seen(scale, shadow->bytes);
}

const row_range *htx_find_shadow(const htx_scale *scale, const row_range *like)
{
    for (size_t i = scale->shadow_count; i--;) {
        const row_range *shadow = &scale->shadows[i];
        if (shadow->row_bytes == like->row_bytes && shadow->pixel_size == like->pixel_size &&
            ranges_overlap(shadow->bytes, like->bytes))
            return shadow;
    }
    return NULL;
}

void htx_close_rows(htx_scale *scale)
{
    for (size_t i = 0; i < IMAGES; i++) {
        note_seen(scale, scale->open[i].bytes);
        scale->open[i].bytes = (htx_range){0, 0};
    }
}

void htx_finish_rows(htx_scale *scale)
{
    end_run(scale->rdp->unit);
    htx_rdp_finish(scale->rdp);
}

/* Opens more rows without waiting for those being drawn, if their fine pixels are right. */
static bool open_more(htx_scale *scale, size_t image, const row_range *rows)
{
    row_range *open = &scale->open[image];
    bool first = range_is_empty(open->bytes);
    if (range_is_empty(rows->bytes))
        return true;
    if (!first && !rows_line_up(open, rows))
        return false;
    if (range_holds(open->bytes, rows->bytes))
        return true;

    htx_range all = range_hull(open->bytes, rows->bytes);
    htx_range old = first ? (htx_range){all.end, all.end} : open->bytes;
    const row_range *shadow = htx_find_shadow(scale, rows);
    if (!shadow || !rows_line_up(shadow, rows) || !range_holds(shadow->bytes, all) ||
        ranges_overlap(all, scale->open[IMAGES - 1 - image].bytes) ||
        !is_as_seen(scale, (htx_range){all.start, old.start}) ||
        !is_as_seen(scale, (htx_range){old.end, all.end}))
        return false;
    *open = (row_range){all, rows->row_bytes, rows->pixel_size};
    return true;
}

void htx_open_rows(htx_scale *scale, const row_range rows[IMAGES])
{
    if (!open_more(scale, COLOR_ROWS, &rows[COLOR_ROWS]) ||
        !open_more(scale, DEPTH_ROWS, &rows[DEPTH_ROWS]))
        htx_open_rows_alone(scale, rows, false);
}

void htx_open_rows_alone(htx_scale *scale, const row_range rows[IMAGES], bool covered)
{
    htx_finish_rows(scale);
    for (size_t i = 0; i < IMAGES && !range_is_empty(rows[i].bytes); i++) {
        if (covered)
            add_shadow(scale, &rows[i]);
        else
            bring_up_to_date(scale, &rows[i]);
        scale->open[i] = rows[i];
    }
}

static bool is_free_for(const htx_scale *scale, const row_range *rows, htx_range range)
{
    for (size_t i = 0; i < scale->shadow_count; i++)
        if (ranges_overlap(scale->shadows[i].bytes, range) &&
            !rows_line_up(&scale->shadows[i], rows))
            return false;
    return range.start < range.end && range.end <= scale->rdp->memory.size;
}

void htx_show_rows(htx_scale *scale, row_range rows)
{
    htx_range above = {rows.bytes.start - rows.row_bytes, rows.bytes.start};
    htx_range below = {rows.bytes.end, rows.bytes.end + rows.row_bytes};
    if (is_free_for(scale, &rows, above))
        rows.bytes.start = above.start;
    if (is_free_for(scale, &rows, below))
        rows.bytes.end = below.end;
    bring_up_to_date(scale, &rows);
}

void htx_scale_forget(htx_scale *scale)
{
    htx_finish_rows(scale);
    scale->shadow_count = 0;
}

void htx_scale_overwritten(htx_scale *scale, htx_range range)
{
    for (size_t i = 0; i < scale->shadow_count; i++) {
        const row_range *shadow = &scale->shadows[i];
        if (range_is_empty(range) || !ranges_overlap(shadow->bytes, range))
            continue;
        htx_finish_rows(scale);
        uint32_t from = range.start > shadow->bytes.start ? range.start - shadow->bytes.start : 0;
        uint32_t to =
            (range.end < shadow->bytes.end ? range.end : shadow->bytes.end) - shadow->bytes.start;
        for (uint32_t row = from - from % shadow->row_bytes; row < to; row += shadow->row_bytes) {
            uint32_t address = shadow->bytes.start + row;
            uint32_t left = (from > row ? from - row : 0) / shadow->pixel_size;
            uint32_t right =
                ((uint32_t)min32((int32_t)(to - row), (int32_t)shadow->row_bytes) - 1) /
                    shadow->pixel_size +
                1;
            htx_enlarge_pixels(scale, shadow, address, left, right);
            note_seen(scale, (htx_range){address + left * shadow->pixel_size,
                                         address + right * shadow->pixel_size});
        }
    }
}
