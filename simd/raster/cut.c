/* Cutting the spans of a run's primitives into batches. */
#include "simd/raster/awkward.h"

void KERNEL(draw_batch)(row_cutter *cutter)
{
    pixel_batch *batch = cutter->batch;
    granule_list *granules = &batch->granules;
    close_list(granules, granules->ranges, cutter->granules);
    if (granules->vectors)
        KERNEL(run_batch)
    (cutter->unit, cutter->plan, batch, cutter->tests_early && granules->count > SMALL_BATCH);
    cutter->granules = batch->list.count = 0;
    granules->ends_run = granules->has_tail = false;
}

void KERNEL(put_some)(row_cutter *cutter, size_t row, granule_site site, int32_t count)
{
    int32_t skipped = x_of(&site) - x_of(&cutter->table.sites[row]);
    put_granules(cutter->batch, cutter->granules, &cutter->table, row, (uint32_t)skipped,
                 (size_t)count);
}

static void end_vector(row_cutter *cutter)
{
    granule_list *list = &cutter->batch->granules;
    cutter->granules = pad(list->sites, list->ranges, cutter->granules);
}

static bool lists_rows(const row_cutter *cutter)
{
    return cutter->plan->needs_rows || cutter->batch->list.one_by_one;
}

/* A batch ends with its phase, or with the last of those that only recolour it. */
INLINE void follow_phases(row_cutter *cutter, size_t row)
{
    uint32_t owner = cutter->table.sites[row].owner;
    if (owner < cutter->next_phases_owner)
        return;
    KERNEL(draw_batch)(cutter);
    KERNEL(reach_phase)(cutter, owner);
}

/* A bit for each, of the rows up to `last`. */
INLINE uint64_t rows_of_later_phases(const row_cutter *cutter, size_t last)
{
    const row_column *owners = &cutter->table.owner;
    if ((uint32_t)owners->row[last] < cutter->next_phases_owner)
        return 0;
    uint64_t rows = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < TABLE_ROWS / LANES; i++)
        rows |=
            (uint64_t)lane_bits(greater(owners->vectors[i], splat(cutter->next_phases_owner - 1)))
            << i * LANES;
    return rows;
}

static void add_granules(row_cutter *cutter, size_t row, granule_site site, int32_t count)
{
    /* An 8-bit image shows in which order a row's parts are drawn. */
    bool rightwards = setup_of(cutter->batch, site.owner)->edges.left_major;
    if (collides(&cutter->batch->granules, cutter->granules, site.offset, (uint32_t)count))
        end_vector(cutter);
    for (int32_t taken = 0; count; count -= taken) {
        if (cutter->granules >= FULL_BATCH)
            KERNEL(draw_batch)(cutter);
        taken = min32(count, FULL_BATCH - (int32_t)cutter->granules);
        KERNEL(put_some)
        (cutter, row, moved_site(site, rightwards ? 0 : (count - taken) * 8), taken);
        cutter->granules += (size_t)taken;
        site = moved_site(site, rightwards ? taken * 8 : 0);
    }
}

/* Where the width is no multiple of eight, a whole row's granules do not fit in it. The last is
 * then moved left, over the one before, and covers only what that leaves. Returns false if it
 * cannot be. */
static bool add_with_overlap(row_cutter *cutter, size_t row)
{
    const row_limits *limits = &cutter->limits;
    granule_site site = cutter->table.sites[row];
    if (cutter->batch->target.converts == FROM_8BIT || limits->width < 8 ||
        (limits->width | limits->parity) & limits->pair_mask || y_of(&site) >= limits->end_y ||
        workspace_of(cutter->unit)->aim.end_x > limits->width)
        return false;
    int32_t x = cutter->table.left.row[row] & ~limits->pair_mask;
    int32_t whole = (limits->width - x) / 8;
    add_granules(cutter, row, moved_site(site, x - x_of(&site)), whole);
    add_granules(cutter, row, moved_site(site, limits->width - 8 - x_of(&site)), 1);
    plane_granule *ranges = granules_of(cutter->batch->granules.ranges) + cutter->granules - 1;
    vec rest = maximum((vec)repeat(*ranges), keep(greater(splat(TO_LANE), lanes_in_granule()),
                                                  splat(2 * (x + whole * 8))));
    *ranges = load_quad(&rest);
    return true;
}

__attribute__((noinline)) static void add_any_row(row_cutter *cutter, size_t row)
{
    if (!must_be_alone(cutter, row))
        add_granules(cutter, row, cutter->table.sites[row], cutter->table.sites[row].count);
    else if (!add_with_overlap(cutter, row))
        KERNEL(draw_alone)(cutter, row, false);
}

/* The usual case of add_any_row(), for each row whose bit is set. */
static void add_rows(row_cutter *cutter, uint64_t rows)
{
    pixel_batch *batch = cutter->batch;
    size_t at = cutter->granules;
    for (; rows; rows &= rows - 1) {
        size_t row = (size_t)__builtin_ctzll(rows);
        const granule_site *site = &cutter->table.sites[row];
        if (RARELY(collides(&batch->granules, at, site->offset, site->count)))
            at = pad(batch->granules.sites, batch->granules.ranges, at);
        size_t end = at + site->count;
        if (RARELY(end > FULL_BATCH)) {
            cutter->granules = at;
            add_any_row(cutter, row);
            at = cutter->granules;
            continue;
        }
        put_granules(batch, at, &cutter->table, row, 0, site->count);
        at = end;
    }
    cutter->granules = at;
}

/* Finds lanes for the last pixel and the next, of a row whose granules are the batch's last. */
static void end_run_with(row_cutter *cutter, size_t row, const listed_row *span)
{
    granule_list *list = &cutter->batch->granules;
    granule_site site = cutter->table.sites[row];
    int32_t after = span->last + (cutter->plan->two_cycles ? span->direction : 0);
    int32_t end = x_of(&site) + site.count * 8;
    /* In a small batch, every lane stays where it is. */
    list->has_tail = cutter->granules > SMALL_BATCH || cutter->granules < site.count ||
                     min32(span->last, after) < x_of(&site) || max32(span->last, after) >= end;
    if (list->has_tail)
        KERNEL(put_some)(cutter, row, moved_site(site, span->last - 1 - x_of(&site)), 1);
    list->ends_run = true;
    list->last_lane = cutter->granules * 8 + (size_t)(list->has_tail ? 1 : span->last - end);
    list->after_lane = list->last_lane + (size_t)(after - span->last);
}

/* The chip keeps what the last pixel found in memory: after all the others, and before itself. */
static void finish_with(row_cutter *cutter, size_t row)
{
    const granule_site *site = &cutter->table.sites[row];
    const htx_primitive *primitive = primitive_of(cutter->batch, site->owner);
    follow_phases(cutter, row);
    /* The last pixel's shade stays, whatever it covers. */
    if (cutter->sets_up & SETS_UP_SHADE && !(cutter->sets_up & SETS_UP_OTHER_SAMPLES))
        set_up_shade_samples(primitive,
                             &cutter->batch->setups[primitive - cutter->batch->run->primitives]);
    if (cutter->is_awkward && !KERNEL(is_added_whole)(cutter, row))
        cutter->table.sites[row].count = MISFIT;
    if (must_be_alone(cutter, row)) {
        KERNEL(draw_alone)(cutter, row, true);
        return;
    }
    if (cutter->batch->list.one_by_one) {
        KERNEL(list_last_row)(cutter, row);
        KERNEL(draw_batch)(cutter);
        return;
    }
    listed_row span;
    describe_span(cutter, row, &span);
    uint32_t in_granules = (uint32_t)(span.last - x_of(site));
    bool may_be_drawn = in_granules < site->count * 8U;
    if (may_be_drawn && (workspace_of(cutter->unit)->aim.collide ||
                         may_hold(cutter, site->offset + in_granules, 1)))
        KERNEL(draw_batch)(cutter);
    if (may_be_drawn)
        KERNEL(keep_last_pixel)(cutter->unit, primitive, span.last, span.y);

    if (lists_rows(cutter)) {
        KERNEL(list_last_row)(cutter, row);
    } else {
        if (site->count && cutter->is_awkward)
            KERNEL(add_awkward_rows)(cutter, UINT64_C(1) << row);
        else if (site->count)
            add_any_row(cutter, row);
        end_run_with(cutter, row, &span);
    }
    KERNEL(draw_batch)(cutter);
    if (!may_be_drawn)
        KERNEL(keep_last_pixel)(cutter->unit, primitive, span.last, span.y);
}

/* Only the next table can tell what follows this one's last span, so that is walked again there. */
static void carry_over(row_cutter *cutter, size_t row)
{
    span_table *table = &cutter->table;
    int16_t owner = table->owner.row[row];
    int16_t y = table->y.row[row];
    for (size_t i = 0; i < ROW_GROUP; i++) {
        table->owner.row[i] = owner;
        table->y.row[i] = (int16_t)(i == ROW_GROUP - 1 ? y : NO_SCANLINE);
    }
    cutter->unit->stats.pixels -= (uint16_t)table->length.row[row];
}

/* Returns how many rows the next table starts with. */
static size_t cut_table(row_cutter *cutter, size_t count, bool is_last)
{
    span_table *table = &cutter->table;
    htx_unit *unit = cutter->unit;
    (cutter->only_rectangles ? KERNEL(walk_sides) : KERNEL(walk_edges))(
        cutter->batch->setups, &unit->state, &cutter->limits, count, table);
    unit->stats.pixels += table->pixels;
    if (!table->exists)
        return 0;

    cutter->batch->granules.row_pixels =
        table->pixels / (uint32_t)__builtin_popcountll(table->exists);
    size_t last = 63 - (size_t)__builtin_clzll(table->exists);
    uint64_t before_last = (UINT64_C(1) << last) - 1;
    bool lists = lists_rows(cutter);
    for (uint64_t rows = (lists ? table->exists : table->covered) & before_last; rows;) {
        follow_phases(cutter, (size_t)__builtin_ctzll(rows));
        uint64_t later = rows_of_later_phases(cutter, last);
        if (lists)
            KERNEL(list_rows)(cutter, rows & ~later);
        else if (RARELY(cutter->is_awkward))
            KERNEL(add_awkward_rows)(cutter, rows & ~later);
        else
            add_rows(cutter, rows & ~later);
        rows &= later;
    }
    if (is_last)
        finish_with(cutter, last);
    else
        carry_over(cutter, last);
    return ROW_GROUP;
}

INLINE void set_up_all(const row_cutter *cutter, size_t first, size_t end, bool only_rectangles)
{
    const htx_primitive *primitive = &cutter->batch->run->primitives[first];
    primitive_setup *setups = cutter->batch->setups;
    const int spare = spare_bits(&cutter->unit->state);
    unsigned sets_up = cutter->sets_up;
    bool samples_shade = sets_up & SETS_UP_SHADE && sets_up & SETS_UP_OTHER_SAMPLES;
    bool uses_depth = sets_up & SETS_UP_DEPTH;
    bool samples_depth = uses_depth && sets_up & SETS_UP_OTHER_SAMPLES;
    for (primitive_setup *setup = setups + first; setup < setups + end; setup++, primitive++) {
        set_up_scalars(primitive, setup);
        set_up_gradients(primitive, &setup->gradients);
        if (sets_up & SETS_UP_NEIGHBORS) {
            quad per_x = load_quad(primitive->per_x + ATTR_S);
            setup->point_ahead = primitive->left_major ? per_x : -per_x;
            setup->point_below = load_quad(primitive->per_y + ATTR_S) & ~0x7FFFU;
        }
        if (only_rectangles) {
            set_up_sides(primitive, &setup->edges);
            set_up_flat(setup);
            continue;
        }
        set_up_edges(primitive, spare, &setup->edges);
        if (samples_shade)
            set_up_shade_samples(primitive, setup);
        if (uses_depth)
            set_up_depth_ramp(primitive, setup);
        if (samples_depth)
            set_up_depth_samples(primitive, setup);
    }
}

static bool are_rectangles(const htx_primitive *first, const htx_primitive *end)
{
    while (first < end && first->rectangle)
        first++;
    return first == end;
}

void KERNEL(cut)(row_cutter *cutter, size_t first, size_t end)
{
    pixel_batch *batch = cutter->batch;
    span_table *table = &cutter->table;
    size_t rows = 0;
    cutter->granules = batch->list.count = 0;
    batch->granules.ends_run = batch->granules.has_tail = false;
    ran(cutter->unit, lists_rows(cutter)   ? "list-rows"
                      : cutter->is_awkward ? "awkward-rows"
                                           : "rows");
    const htx_primitive *primitives = batch->run->primitives;
    cutter->only_rectangles = are_rectangles(primitives + first, primitives + end);
    if (cutter->only_rectangles)
        set_up_all(cutter, first, end, true);
    else
        set_up_all(cutter, first, end, false);

    const int32_t group = cutter->only_rectangles ? 1 : ROW_GROUP;
    for (size_t i = first; i < end; i++) {
        int32_t y = first_row_of(&primitives[i]);
        int32_t left = (end_row_of(&primitives[i]) - y + group - 1) & -group;
        for (;;) {
            store(table->owner.row + rows, splat(owner_of(i)));
            store(table->y.row + rows, lane_numbers() + splat(y));
            int32_t room = min32(LANES, TABLE_ROWS - (int32_t)rows);
            if (left <= room)
                break;
            rows += (size_t)room;
            y += room;
            left -= room;
            if (rows == TABLE_ROWS)
                rows = cut_table(cutter, rows, false);
        }
        rows += (size_t)left;
    }
    store(table->owner.row + rows, splat(0));
    store(table->y.row + rows, splat(NO_SCANLINE));
    cut_table(cutter, rows, true);
}
