/* Listing rows, for the stages that must know where each starts and ends.
 *
 * Most rows are whole: the walker has found granules for all their pixels and their lead. At the
 * image's edges it cannot, and the pixels that lie outside go in padding. Long rows go in parts. */
#include "simd/blit/source.h"
#include "simd/raster/overlap.h"

INLINE uint64_t scanline_bit(const granule_site *site)
{
    return UINT64_C(1) << y_of(site) % 64;
}

/* For a row that can be taken at once. */
INLINE bool can_join(const row_cutter *cutter, const listed_row *listed, const granule_site *site,
                     bool in_place)
{
    const row_list *list = &cutter->batch->list;
    if (listed == list->rows || !listed[-1].at_once || listed[-1].in_place != in_place)
        return false;
    if (!in_place)
        return listed[-1].owner == site->owner && !images_collide(cutter);
    /* Memory that is read ahead must not be what the rows before will write. Only whole rows go at
     * once then, and those lie within their own scanlines. */
    if (cutter->plan->previous_memory)
        return !(list->joined_scanlines & scanline_bit(site)) && !images_collide(cutter);
    /* The hidden bits of bytes are set late, and they may be depth's. */
    return !images_collide(cutter) || cutter->batch->target.converts != FROM_8BIT;
}

static bool goes_at_once(const row_cutter *cutter, const listed_row *part, const granule_site *site)
{
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
    if (!site->count || part->ends_run || cutter->plan->previous_memory)
        return false;
    if (!part->in_place)
        return !aim->collide && aim->end_x <= aim->limits.width;
    return !aim->collide || site->count <= granules_apart(cutter, site->offset);
}

static quad origin_of(const row_cutter *cutter, size_t row)
{
    const span_table *table = &cutter->table;
    return point_at_origin(&setup_of(cutter->batch, table->sites[row].owner)->gradients,
                           table->scanline[row], table->sites[row].x_fraction);
}

__attribute__((noinline)) static void find_origins(const row_cutter *cutter, size_t row,
                                                   listed_row *span)
{
    const span_table *table = &cutter->table;
    span->span_last = span->last;
    span->origin_x = x_of(&table->sites[row]) - (int32_t)table->steps[row];
    span->origin = origin_of(cutter, row);
    span->has_next = table->exists >> row >> 1 & 1 && table->sites[row + 1].owner == span->owner &&
                     y_of(&table->sites[row + 1]) == span->y + 1;
    if (span->has_next)
        span->next_origin = origin_of(cutter, row + 1);
}

static void begin_list(row_list *list)
{
    list->first_drawn = 0;
    list->has_padding = false;
}

/* `site` has the granules that are drawn. Those before and after, which hold the other pixels that
 * a listed row needs, become padding. */
INLINE void list_part(row_cutter *cutter, size_t row, granule_site site, listed_row *part)
{
    pixel_batch *batch = cutter->batch;
    granule_site *sites = batch->granules.sites;
    row_list *list = &batch->list;
    int32_t past = part->last + max32(cutter->plan->lead, part->ends_run) * part->direction;
    int32_t before = min32(part->first, past) < x_of(&site);
    int32_t from_drawn = max32((max32(part->first, past) - x_of(&site)) / 8 + 1, site.count);
    if (cutter->granules + (size_t)from_drawn + 1 > FULL_BATCH)
        KERNEL(draw_batch)(cutter);

    /* Padding must follow what it shares a vector with. So one that leads ends a vector. */
    size_t at = cutter->granules + (size_t)before;
    if (!list->count)
        begin_list(list);
    bool none_drawn = cutter->granules == list->first_drawn * GRANULES;
    part->at_once = list->one_by_one && goes_at_once(cutter, part, &site);
    part->joins =
        part->at_once && can_join(cutter, list->rows + list->count, &site, part->in_place);
    bool waits = list->one_by_one && (!part->joins || images_collide(cutter));
    if (before || waits || collides(&batch->granules, at, site.offset, site.count)) {
        size_t start = (at + GRANULES - 1) / GRANULES * GRANULES;
        for (size_t i = cutter->granules; i < start; i++) {
            sites[i] = i ? sites[i - 1] : site;
            granules_of(batch->granules.ranges)[i] = (quad){0};
        }
        at = start;
    }
    cutter->granules = at - (size_t)before;
    uint32_t harmless = sites[cutter->granules].offset;
    KERNEL(put_some)(cutter, row, moved_site(site, -8 * before), before + from_drawn);
    if (before)
        sites[at - 1].offset = harmless;
    cutter->granules = at + (size_t)from_drawn;
    for (size_t i = at + site.count; i < cutter->granules; i++)
        sites[i].offset = i ? sites[i - 1].offset : 0;
    if (none_drawn && !site.count)
        cutter->granules = pad(sites, batch->granules.ranges, cutter->granules);
    if (none_drawn)
        list->first_drawn = (site.count ? at : cutter->granules) / GRANULES;
    list->has_padding |= before || from_drawn > site.count;

    part->x = x_of(&site);
    part->granule = (uint32_t)at;
    part->granules = site.count;
    list->rows[list->count++] = *part;
}

static void list_in_parts(row_cutter *cutter, size_t row, bool ends_run)
{
    listed_row span = {0};
    describe_span(cutter, row, &span);
    int32_t left = min32(span.first, span.last);
    int32_t right = max32(span.first, span.last);
    granule_site site = cutter->table.sites[row];
    if (!span.in_place || !site.count)
        site = moved_site(site, (left - x_of(&site)) & ~cutter->limits.pair_mask);
    int32_t granules = min32(site.count, (right - x_of(&site)) / 8 + 1);

    const int32_t most = granules_in_part(cutter, &site);
    listed_row part = span;
    if (cutter->plan->sees_next_span)
        find_origins(cutter, row, &part);
    int32_t parts = max32(granules - 1, 0) / most + 1;
    for (int32_t i = 0; i < parts; i++) {
        int32_t index = span.direction > 0 ? i : parts - 1 - i;
        granule_site drawn = moved_site(site, index * most * 8);
        drawn.count = (uint16_t)min32(granules - index * most, most);
        int32_t low = max32(left, x_of(&drawn));
        int32_t high = index == parts - 1 ? right : x_of(&drawn) + most * 8 - 1;
        part.first = span.direction > 0 ? low : high;
        part.last = span.direction > 0 ? high : low;
        part.ends_span = i == parts - 1;
        part.ends_run = ends_run && part.ends_span;
        list_part(cutter, row, drawn, &part);
    }
}

/* The usual case: all the lanes that a row needs are in granules that can be drawn like any others.
 * Returns the rows that are left, from the first that is not such or has no room. */
static uint64_t list_whole_rows(row_cutter *cutter, uint64_t rows)
{
    const bool one_by_one = cutter->batch->list.one_by_one;
    const span_table *table = &cutter->table;
    const bool collide = one_by_one && images_collide(cutter);
    pixel_batch *batch = cutter->batch;
    granule_site *sites = batch->granules.sites;
    listed_row *listed = batch->list.rows + batch->list.count;
    size_t at = cutter->granules;
    if (!batch->list.count)
        begin_list(&batch->list);
    for (; rows & -rows & table->whole; rows &= rows - 1, listed++) {
        size_t row = (size_t)__builtin_ctzll(rows);
        const granule_site *site = &table->sites[row];
        uint32_t count = site->count;
        if (RARELY(at + count > FULL_BATCH) ||
            (collide && (int32_t)count > granules_apart(cutter, site->offset)))
            break;

        bool joins = one_by_one && can_join(cutter, listed, site, true);
        if ((one_by_one && !joins) || (collide && meets_depth(cutter, at, site->offset, count)) ||
            RARELY(collides(&batch->granules, at, site->offset, count)))
            at = pad(sites, batch->granules.ranges, at);
        batch->list.joined_scanlines =
            (joins ? batch->list.joined_scanlines : 0) | scanline_bit(site);
        describe_span(cutter, row, listed);
        listed->in_place = listed->at_once = listed->ends_span = true;
        listed->joins = joins;
        listed->x = x_of(site);
        listed->granule = (uint32_t)at;
        listed->granules = count;
        put_granules(batch, at, table, row, 0, count);
        at += count;
        if (cutter->plan->sees_next_span)
            find_origins(cutter, row, listed);
    }
    cutter->granules = at;
    batch->list.count = (size_t)(listed - batch->list.rows);
    return rows;
}

/* A run's last row leaves two lanes in the chip, and waits for all rows that could change them. */
static bool can_end_run_whole(const row_cutter *cutter, size_t row)
{
    listed_row span;
    describe_span(cutter, row, &span);
    const granule_site *site = &cutter->table.sites[row];
    int32_t after = span.last + (cutter->plan->two_cycles ? span.direction : 0);
    return (uint32_t)(after - x_of(site)) < site->count * 8U &&
           (!cutter->batch->list.one_by_one || cutter->plan->previous_memory);
}

void KERNEL(list_last_row)(row_cutter *cutter, size_t row)
{
    pixel_batch *batch = cutter->batch;
    if (!can_end_run_whole(cutter, row) || list_whole_rows(cutter, UINT64_C(1) << row))
        list_in_parts(cutter, row, true);
    listed_row *last = &batch->list.rows[batch->list.count - 1];
    batch->granules.ends_run = last->ends_run = true;
    batch->granules.last_lane = lane_of(last, last->last);
    batch->granules.after_lane = lane_of(last, last->last + last->direction);
}

static bool is_span_outside(const htx_memory *memory, uint32_t first, uint32_t last)
{
    return first < last ? is_outside(memory, first, last - first)
                        : is_outside(memory, last, first - last);
}

/* Whether a row lies past the end of RDRAM, and leaves nothing in the chip either. */
static bool is_lost(const row_cutter *cutter, size_t row)
{
    const htx_state *state = &cutter->unit->state;
    const htx_memory *memory = &cutter->unit->memory;
    listed_row span;
    describe_span(cutter, row, &span);
    htx_site first = site_of(state, span.first, span.y);
    htx_site last = site_of(state, span.last, span.y);
    return !cutter->plan->needs_rows && first.size != HTX_8BIT &&
           is_span_outside(memory, first.color_address, last.color_address) &&
           (!has_render(state, HTX_RENDER_DEPTH_UPDATE) ||
            is_span_outside(memory, first.depth_address, last.depth_address));
}

void KERNEL(draw_alone)(row_cutter *cutter, size_t row, bool ends_run)
{
    if (!ends_run && is_lost(cutter, row))
        return;
    row_list *list = &cutter->batch->list;
    bool tests_early = cutter->tests_early;
    KERNEL(draw_batch)(cutter);
    list->one_by_one = true;
    cutter->tests_early = false;
    if (ends_run)
        KERNEL(list_last_row)(cutter, row);
    else
        list_in_parts(cutter, row, false);
    KERNEL(draw_batch)(cutter);
    list->one_by_one = false;
    cutter->tests_early = tests_early;
}

void KERNEL(list_rows)(row_cutter *cutter, uint64_t rows)
{
    const draw_plan *plan = cutter->plan;
    rows &= plan->recurrent || plan->previous_memory ? cutter->table.exists : cutter->table.covered;
    while ((rows = list_whole_rows(cutter, rows))) {
        size_t row = (size_t)__builtin_ctzll(rows);
        size_t count = cutter->table.sites[row].count;
        if (count <= FULL_BATCH && cutter->granules + count > FULL_BATCH) {
            KERNEL(draw_batch)(cutter);
            continue;
        }
        if (must_be_alone(cutter, row))
            KERNEL(draw_alone)(cutter, row, false);
        else
            list_in_parts(cutter, row, false);
        rows &= rows - 1;
    }
}
