/* Batches of an upright rectangle, with their coverage and texels taken from a grid. */
#include "simd/grid.h"
#include "simd/ramp.h"

enum { FULL_VECTORS = FULL_BATCH / GRANULES };

typedef struct upright {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    const htx_primitive *primitive;
    row_span span;
    granule_run run;
    int32_t last_x; /* of the last combiner result */
    bool places;    /* a later stage needs to know where each granule is */
    sampling job;
    tap_filter filter;

    texel_grid grid;
    row_values fraction;
    row_values even_quarters, odd_quarters, first_quarter; /* how many are inside */
} upright;

INLINE vec samples_in(uint32_t range, vec first_sample)
{
    return sub_or_zero(minimum(splat(range >> 16), first_sample + 2),
                       maximum(splat(range), first_sample));
}

INLINE void plan_columns(upright *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    const row_span *span = &rect->span;
    column_planes *columns = rect->grid.columns;
    const tile_axis s = axis_of(&rect->job.tile->s);
    uint32_t step = primitive->per_x[ATTR_S];
    gradient_set gradients = gradients_of(primitive, ATTR_S);
    uint32_t start = at_origin(&gradients, primitive, 0, span->x_fraction)[0];
    int32_t end_x = max32(rect->run.x + (int32_t)rect->run.granules * 8, rect->last_x + 1);
    vec x = lane_numbers() + splat(rect->run.x);

    for (size_t i = 0; rect->run.x + (int32_t)i * LANES < end_x; i++, x += LANES) {
        vec even = samples_in(span->ranges[0], x * 2);
        columns->even_samples[i] = even;
        columns->odd_samples[i] = samples_in(span->ranges[1], x * 2);
        columns->first_sample[i] = keep(~greater(splat(span->ranges[0]), x * 2), even);
        if (!taps)
            continue;
        /* Pixels outside the span would only spread the texels out. */
        vec steps = clamp(x, span->left, rect->last_x) - splat(span->origin_x);
        position column = position_on(&s, stepped(start, step, steps));
        set_columns(&rect->grid, i, column.texel[0], column.texel[taps == 3]);
        columns->fraction[i] = column.fraction;
    }
    if (taps)
        end_columns(&rect->grid);
}

/* LANES rows from `y`. Those from `end_y` on cover nothing. */
INLINE void plan_rows(upright *rect, int32_t y, int32_t end_y, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    vec rows = lane_numbers() + splat(y);
    vec top = clamp(splat(primitive->top_y) - rows * 4, 0, 4);
    vec end = clamp(splat(min32(primitive->end_y, end_y * 4)) - rows * 4, 0, 4);
    rect->even_quarters.all = ((end + 1) >> 1) - ((top + 1) >> 1);
    rect->odd_quarters.all = (end >> 1) - (top >> 1);
    rect->first_quarter.all = keep(is_zero(top), end);
    if (!taps)
        return;

    const tile_axis t = axis_of(&rect->job.tile->t);
    vec steps = minimum(rows, splat(end_y - 1)) - splat(primitive->start_y >> 2);
    position row =
        row_position(&t, stepped(primitive->start[ATTR_T], primitive->per_edge[ATTR_T], steps));
    set_rows(&rect->grid, row.texel[0], row.texel[taps == 3]);
    rect->fraction.all = row.fraction;
}

/* Some columns of GRANULES rows, and the vectors that they become. */
typedef struct stretch {
    int32_t y, end_y;
    size_t row; /* among those that were planned together */
    size_t column, vector, count;
} stretch;

INLINE void cover_stretch(const upright *rect, stretch part)
{
    pixel_batch *batch = rect->batch;
    column_planes *columns = rect->grid.columns;
    vec even = per_granule(rect->even_quarters.row + part.row);
    vec odd = per_granule(rect->odd_quarters.row + part.row);
    vec first = per_granule(rect->first_quarter.row + part.row);
    uint32_t offsets[GRANULES];
    offsets_of_rows(rect->run.x, part.y, part.end_y, rect->unit->state.color_image.width, offsets);

    for (size_t column = part.column, i = part.vector; i < part.vector + part.count;
         column++, i++) {
#pragma GCC unroll 4
        for (size_t n = 0; n < GRANULES; n++)
            batch->offsets[i * GRANULES + n] = offsets[n] + (uint32_t)column * 8;
        batch->coverage[i] = column_value(columns->even_samples, column) * even +
                             column_value(columns->odd_samples, column) * odd;
        batch->covers_first[i] = column_value(columns->first_sample, column) * first;
    }
}

/* Shade is zero and depth is flat. */
static void place_stretch(const upright *rect, stretch part)
{
    pixel_batch *batch = rect->batch;
    uint32_t first_place = (uint32_t)(rect->run.x | part.y << 16) + (uint32_t)part.column * 8;
    wide places = (granule_numbers() << 16) + first_place;
    for (size_t i = part.vector; i < part.vector + part.count; i++, places += 8) {
        batch->places[i] = (vec)places;
        batch->shades[i] = splat(0);
        batch->depths_and_points[i] = (vec)splat_wide(rect->primitive->start[ATTR_Z]);
    }
}

/* Puts the corners that have weight into `taps`. */
INLINE void set_taps(const upright *rect, size_t column, size_t i, vec t_fraction,
                     const vec *corners, vec *taps, bool bilerp)
{
    if (!bilerp) {
        taps[i] = corners[0];
        return;
    }
    mask far = weigh_corners(rect->batch, i, column_value(rect->grid.columns->fraction, column),
                             t_fraction);
    taps[3 * i] = pick(far, corners[3], corners[0]);
    taps[3 * i + 1] = corners[1];
    taps[3 * i + 2] = corners[2];
}

INLINE void texture_stretch(const upright *rect, stretch part, bool bilerp, bool shuffled)
{
    const texel_grid *grid = &rect->grid;
    const grid_rows rows[2] = {grid_rows_at(grid, 0, part.row), grid_rows_at(grid, 1, part.row)};
    vec fraction = per_granule(rect->fraction.row + part.row);
    vec *taps = shuffled ? rect->batch->taps : rect->batch->tap_addresses;
    int32_t shuffles = grid->shuffles;
    bool nibbles = grid->tile->size == HTX_4BIT;

    for (size_t column = part.column, i = part.vector; i < part.vector + part.count;
         column++, i++) {
        vec corners[4];
#pragma GCC unroll 4
        for (size_t n = 0; n < 4; n++)
            corners[n] = grid_address(grid, &rows[n >> 1], n & 1, column);
        if (shuffled)
            shuffle_texels(grid, rows, column, shuffles, nibbles, bilerp ? 4 : 1, corners);
        set_taps(rect, column, i, fraction, corners, taps, bilerp);
    }
}

/* Fetches the taps of some vectors one by one, from their addresses. */
static void fetch_scattered(upright *rect, size_t first, size_t end)
{
    const htx_tile *tile = rect->job.tile;
    pixel_batch *batch = rect->batch;
    size_t taps = rect->filter.taps;
    const tile_axis s = axis_of(&tile->s);
    const tile_axis t = axis_of(&tile->t);
    const tmem_window window = window_of_tile(rect->unit, tile, &s, &t, taps == 3);
    for (size_t i = first * taps; i < end * taps; i++)
        batch->taps[i] = index_in(&window, batch->tap_addresses[i]);
    sampling job = {.tile = tile, .first = first, .end = end};
    KERNEL(fetch_taps)(window.halfwords, window.size, batch, &job, &rect->filter);
}

INLINE bool is_shuffled(const upright *rect)
{
    return HAS_SHUFFLES && rect->grid.shuffled && !rect->filter.two_halves;
}

INLINE void add_stretch(upright *rect, stretch part, size_t taps)
{
    cover_stretch(rect, part);
    if (rect->places)
        place_stretch(rect, part);
    if (taps && is_shuffled(rect))
        texture_stretch(rect, part, taps == 3, true);
    else if (taps)
        texture_stretch(rect, part, taps == 3, false);
}

INLINE void finish_batch(upright *rect, size_t drawn_vectors, size_t vectors, bool has_following)
{
    pixel_batch *batch = rect->batch;
    batch->drawn_vectors = drawn_vectors;
    batch->vectors = vectors;
    batch->has_following = has_following;
    rect->job.end = vectors;
    if (rect->filter.taps && !is_shuffled(rect))
        fetch_scattered(rect, 0, vectors);
    if (rect->filter.taps)
        KERNEL(filter)(rect->unit, rect->plan, batch, &rect->job, &rect->filter);
    KERNEL(run_batch)(rect->unit, rect->plan, batch);
}

/* Up to LANES rows. With the last goes a tail, if the last combiner result is past the run. */
INLINE void draw_rows(upright *rect, int32_t top, int32_t end, bool is_last, size_t taps)
{
    size_t granules = rect->run.granules;
    size_t last_lane = (size_t)(rect->last_x - rect->run.x);
    size_t tail = is_last && last_lane >= granules * 8;
    stretch part = {.y = top, .end_y = end};
    plan_rows(rect, top, end, taps);

    for (;;) {
        size_t left = granules - part.column;
        size_t count = left > (size_t)2 * FULL_VECTORS ? FULL_VECTORS : left;
        bool ends = count == left && part.y + GRANULES >= end;
        part.count = count + (ends ? tail : 0);
        add_stretch(rect, part, taps);
        part.vector += count;
        if (ends)
            break;
        if (part.vector >= FULL_VECTORS) {
            finish_batch(rect, part.vector, part.vector, true);
            part.vector = 0;
        }
        part.column = count == left ? 0 : part.column + count;
        part.y += count == left ? GRANULES : 0;
        part.row = (size_t)(part.y - top);
    }
    size_t last_vector = part.vector + last_lane / 8 - granules;
    rect->batch->last_combined_lane =
        last_vector * LANES + (size_t)(end - 1 - part.y) * 8 + last_lane % 8;
    rect->batch->last_y = end - 1;
    finish_batch(rect, part.vector, part.vector + tail, !is_last);
}

INLINE void draw_all(upright *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    htx_unit *unit = rect->unit;
    plan_columns(rect, taps);
    for (int32_t top = first_row_of(primitive), end; top < end_row_of(primitive); top = end) {
        int32_t own_end = unit->shares > 1 ? end_of_band(primitive, top) : end_row_of(primitive);
        end = min32(own_end, top + LANES);
        if (!owns(unit, top))
            continue;
        draw_rows(rect, top, end, end == own_end, taps);
        unit->stats.pixels += (uint32_t)(end - top) * length_of(&rect->span);
    }
}

static bool suits(const htx_state *state, const draw_plan *plan, const pixel_batch *batch)
{
    const htx_primitive *primitive = batch->primitive;
    bool varies_level = plan->wants_lod && (plan->lod_fraction || has_mode(state, HTX_MODE_DETAIL));
    bool samples_simply = plan->samples == 1 && !has_mode(state, HTX_MODE_PERSPECTIVE);
    bool fills_vectors = 2 * (end_row_of(primitive) - first_row_of(primitive)) > GRANULES;
    return suits_grid(state, primitive) && (!plan->samples || samples_simply) && !varies_level &&
           !plan->looks_ahead && !plan->previous_memory && !batch->staged && fills_vectors;
}

bool KERNEL(draw_upright)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    const htx_primitive *primitive = batch->primitive;
    upright rect;
    if (!suits(state, plan, batch) || !rectangle_span(&state->scissor, primitive, &rect.span))
        return false;
    rect.unit = unit;
    rect.plan = plan;
    rect.batch = batch;
    rect.primitive = primitive;
    rect.run = run_for(&rect.span, (int32_t)state->color_image.width, batch->alignment_mask);
    rect.last_x = last_combined_x(batch, plan, &rect.span);
    rect.places = plan->noisy || plan->uses_depth || plan->shade_color || plan->shade_alpha;
    rect.job = (sampling){.tile = &state->tile[primitive->tile], .color = batch->texel[0]};
    rect.filter.taps = 0;
    if (plan->samples)
        KERNEL(choose_filter)(unit, &rect.job, &rect.filter);
    if (!rect.run.granules || rect.run.overshoots || (plan->samples && !rect.filter.kernel))
        return false;

    ran(unit, "upright");
    begin_grid(&rect.grid, unit, rect.job.tile);
    batch->upright = true;
    batch->last_x = rect.span.right;
    if (rect.filter.taps == 3)
        draw_all(&rect, 3);
    else if (rect.filter.taps)
        draw_all(&rect, 1);
    else
        draw_all(&rect, 0);
    return true;
}
