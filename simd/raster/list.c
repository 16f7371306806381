/* Listing rows, for the stages that must know where each starts and ends. */
#include "simd/raster/cut.h"

enum { PART_GRANULES = FULL_BATCH / 2 }; /* a longer row is listed in parts */

static quad origin_of(const row_cutter *cutter, size_t row)
{
    const span_table *table = &cutter->table;
    return point_at_origin(&setup_of(cutter->batch, table->sites[row].owner)->gradients,
                           table->scanline[row], table->x_fraction[row]);
}

INLINE void find_origins(const row_cutter *cutter, size_t row, listed_row *span)
{
    const span_table *table = &cutter->table;
    span->origin = origin_of(cutter, row);
    span->has_next = table->exists >> row >> 1 & 1 && table->sites[row + 1].owner == span->owner &&
                     y_of(&table->sites[row + 1]) == span->y + 1;
    if (span->has_next)
        span->next_origin = origin_of(cutter, row + 1);
}

/* `site` has the granules that are drawn. Those before and after, which hold the other pixels that
 * a listed row needs, become padding. */
INLINE void list_part(row_cutter *cutter, size_t row, granule_site site, listed_row *part)
{
    pixel_batch *batch = cutter->batch;
    granule_site *sites = batch->granules.sites;
    bool sees_on = cutter->plan->looks_ahead || cutter->plan->sees_next_span ||
                   cutter->plan->recurrent || part->ends_run;
    int32_t past = part->last + (sees_on ? 2 * part->direction : 0);
    int32_t before = min32(part->first, past) < x_of(&site);
    int32_t from_drawn = max32((max32(part->first, past) - x_of(&site)) / 8 + 1, site.count);
    if (cutter->granules + (size_t)from_drawn + 1 > FULL_BATCH)
        KERNEL(draw_batch)(cutter);

    /* Padding must follow what it shares a vector with. So one that leads ends a vector. */
    size_t at = cutter->granules + (size_t)before;
    if (!batch->list.count)
        batch->list.first_drawn = NONE_DRAWN;
    bool is_first = site.count && batch->list.first_drawn == NONE_DRAWN;
    if (before || is_first || batch->list.one_by_one ||
        collides(sites, at, site.offset, site.count)) {
        size_t start = (at + GRANULES - 1) / GRANULES * GRANULES;
        for (size_t i = cutter->granules; i < start; i++) {
            sites[i] = i ? sites[i - 1] : site;
            granules_of(batch->granules.ranges)[i] = (quad){0};
        }
        at = start;
    }
    if (is_first)
        batch->list.first_drawn = at / GRANULES;
    cutter->granules = at - (size_t)before;
    uint32_t harmless = sites[cutter->granules].offset;
    KERNEL(put_some)(cutter, row, moved_site(site, -8 * before), before + from_drawn);
    if (before)
        sites[at - 1].offset = harmless;
    cutter->granules = at + (size_t)from_drawn;
    for (size_t i = at + site.count; i < cutter->granules; i++)
        sites[i].offset = i ? sites[i - 1].offset : 0;

    part->x = x_of(&site);
    part->granule = (uint32_t)at;
    part->granules = site.count;
    batch->list.rows[batch->list.count++] = *part;
}

void KERNEL(list_row)(row_cutter *cutter, size_t row, bool ends_run)
{
    const listed_row span = describe_span(cutter, row);
    int32_t left = min32(span.first, span.last);
    int32_t right = max32(span.first, span.last);
    granule_site site = cutter->table.sites[row];
    int32_t granules = span.in_place ? site.count : (right - left) / 8 + 1;
    if (!span.in_place || !granules)
        site = moved_site(site, left - x_of(&site));

    listed_row part = span;
    if (cutter->plan->sees_next_span)
        find_origins(cutter, row, &part);
    int32_t parts = max32(granules - 1, 0) / PART_GRANULES + 1;
    for (int32_t i = 0; i < parts; i++) {
        int32_t index = span.direction > 0 ? i : parts - 1 - i;
        granule_site drawn = moved_site(site, index * PART_GRANULES * 8);
        drawn.count = (uint16_t)min32(granules - index * PART_GRANULES, PART_GRANULES);
        int32_t low = max32(left, x_of(&drawn));
        int32_t high = index == parts - 1 ? right : x_of(&drawn) + PART_GRANULES * 8 - 1;
        part.first = span.direction > 0 ? low : high;
        part.last = span.direction > 0 ? high : low;
        part.ends_span = i == parts - 1;
        part.ends_run = ends_run && part.ends_span;
        list_part(cutter, row, drawn, &part);
    }
    granule_list *list = &cutter->batch->granules;
    list->ends_run = ends_run;
    list->last_lane = lane_of(&part, part.last);
    list->after_lane = lane_of(&part, part.last + part.direction);
}
