/* Batches of an upright rectangle, with their coverage and texels taken from a grid. */
#include "simd/raster/ramp.h"
#include "simd/texture/grid.h"

enum { FULL_VECTORS = FULL_BATCH / GRANULES };

typedef struct upright {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    const htx_primitive *primitive;
    row_span span;
    int32_t x;
    size_t granules;
    int32_t last_x; /* of the last combiner result */
    bool places;    /* a later stage needs to know where each granule is */
    sampling job;
    tap_filter filter;

    texel_grid grid;
    uint32_t offsets[LANES + 4];
    row_values fraction;
    row_values even_quarters, odd_quarters, first_quarter; /* how many are inside */
} upright;

INLINE void plan_columns(upright *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    const row_span *span = &rect->span;
    column_planes *columns = rect->grid.columns;
    const tile_axis s = axis_of(&rect->job.tile->s);
    uint32_t step = primitive->per_x[ATTR_S];
    /* At the corner of the pixel that holds the left edge. */
    uint32_t start =
        (primitive->start[ATTR_S] - (uint32_t)((int32_t)step >> 8) * span->x_fraction) & ~0x3FFU;
    int32_t end_x = max32(rect->x + (int32_t)rect->granules * 8, rect->last_x + 1);
    vec x = lane_numbers() + splat(rect->x);

    for (size_t i = 0; rect->x + (int32_t)i * LANES < end_x; i++, x += LANES) {
        vec even = samples_in(splat(span->ranges[0]), splat(span->ranges[0] >> 16), x * 2);
        columns->even_samples[i] = even;
        columns->odd_samples[i] =
            samples_in(splat(span->ranges[1]), splat(span->ranges[1] >> 16), x * 2);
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
    offsets_of_rows(y, end_y, rect->unit->state.color_image.width, rect->offsets);
    if (!taps)
        return;

    const tile_axis t = axis_of(&rect->job.tile->t);
    vec steps = minimum(rows, splat(end_y - 1)) - splat(primitive->start_y >> 2);
    position row =
        row_position(&t, stepped(primitive->start[ATTR_T], primitive->per_edge[ATTR_T], steps));
    set_rows(&rect->grid, row.texel[0], row.texel[taps == 3]);
    rect->fraction.all = row.fraction;
}

/* One column of granules: the planned rows from `first_row` to `end_row`, as vectors from `vector`.
 */
typedef struct stretch {
    size_t granule, first_row, end_row, vector;
} stretch;

/* Shade is zero and depth is flat. */
static void place_stretch(const upright *rect, int32_t top, stretch part)
{
    pixel_batch *batch = rect->batch;
    wide places = (granule_numbers() + (uint32_t)top + (uint32_t)part.first_row) << 16 |
                  ((uint32_t)rect->x + (uint32_t)part.granule * 8);
    for (size_t row = part.first_row, i = part.vector; row < part.end_row; row += GRANULES, i++) {
        batch->places[i] = low_lane_first((vec)places);
        batch->shades[i] = splat(0);
        batch->depths_and_points[i] = (vec)splat_wide(rect->primitive->start[ATTR_Z]);
        places += GRANULES << 16;
    }
}

/* Leaves texels in `out` if `shuffled`, and otherwise their addresses. */
INLINE void fill_stretch(const upright *rect, stretch part, size_t taps, bool shuffled, vec *out)
{
    pixel_batch *batch = rect->batch;
    const texel_grid *grid = &rect->grid;
    const grid_column columns[2] = {grid_column_at(grid, 0, part.granule),
                                    grid_column_at(grid, 1, part.granule)};
    vec even = column_value(grid->columns->even_samples, part.granule);
    vec odd = column_value(grid->columns->odd_samples, part.granule);
    vec first = column_value(grid->columns->first_sample, part.granule);
    vec fraction = column_value(grid->columns->fraction, part.granule);
    uint32_t x = (uint32_t)rect->x + (uint32_t)part.granule * 8;

    int32_t shuffles = grid->shuffles;
    bool nibbles = grid->tile->size == HTX_4BIT;

    for (size_t row = part.first_row, i = part.vector; row < part.end_row; row += GRANULES, i++) {
        quad offsets = load_quad(rect->offsets + row) + x;
        memcpy(batch->offsets + i * GRANULES, &offsets, sizeof offsets);
        batch->coverage[i] = even * per_granule(rect->even_quarters.row + row) +
                             odd * per_granule(rect->odd_quarters.row + row);
        batch->covers_first[i] = first * per_granule(rect->first_quarter.row + row);
        if (!taps)
            continue;

        vec corners[4];
#pragma GCC unroll 4
        for (size_t n = 0; n < 4; n++)
            corners[n] = grid_address(grid, &columns[n & 1], n >> 1, row);
        if (shuffled)
            shuffle_texels(grid, columns, taps == 3 ? 2 : 1, 0, row, shuffles, nibbles, corners);
        if (taps == 1) {
            out[i] = corners[0];
            continue;
        }
        if (shuffled)
            shuffle_texels(grid, columns, 2, 1, row, shuffles, nibbles, corners + 2);
        mask far = weigh_corners(batch, i, fraction, per_granule(rect->fraction.row + row));
        out[3 * i] = pick(far, corners[3], corners[0]);
        out[3 * i + 1] = corners[1];
        out[3 * i + 2] = corners[2];
    }
}

__attribute__((noinline)) static void fill_high_taps(upright *rect, stretch part)
{
    rect->grid.tmem += TMEM_HIGH_HALF;
    fill_stretch(rect, part, rect->filter.taps, true, rect->batch->high_taps);
    rect->grid.tmem -= TMEM_HIGH_HALF;
}

/* Fetches a batch's taps one by one, from their addresses. */
static void fetch_scattered(upright *rect)
{
    const htx_tile *tile = rect->job.tile;
    pixel_batch *batch = rect->batch;
    size_t taps = rect->filter.taps;
    const tile_axis s = axis_of(&tile->s);
    const tile_axis t = axis_of(&tile->t);
    const tmem_window window = window_of_tile(rect->unit, tile, &s, &t, taps == 3);
    for (size_t i = 0; i < rect->job.end * taps; i++)
        batch->taps[i] = index_in(&window, batch->tap_addresses[i]);
    KERNEL(fetch_taps)(window.halfwords, window.size, batch, &rect->job, &rect->filter);
}

INLINE bool is_shuffled(const upright *rect)
{
    return HAS_SHUFFLES && rect->grid.shuffled;
}

INLINE void finish_batch(upright *rect, size_t drawn_vectors, size_t vectors, bool has_following)
{
    pixel_batch *batch = rect->batch;
    batch->drawn_vectors = drawn_vectors;
    batch->vectors = vectors;
    batch->has_following = has_following;
    rect->job.end = vectors;
    if (rect->filter.taps && !is_shuffled(rect))
        fetch_scattered(rect);
    if (rect->filter.taps)
        KERNEL(filter)(rect->unit, rect->plan, batch, &rect->job, &rect->filter);
    KERNEL(run_batch)(rect->unit, rect->plan, batch);
}

/* Up to LANES rows. With the last goes a tail, if the last combiner result is past the run. */
INLINE void draw_rows(upright *rect, int32_t top, int32_t end, bool is_last, size_t taps)
{
    size_t rows = (size_t)(end - top);
    size_t last_lane = (size_t)(rect->last_x - rect->x);
    size_t tail = is_last && last_lane >= rect->granules * 8;
    size_t vectors = 0;
    plan_rows(rect, top, end, taps);

    for (size_t granule = 0; granule < rect->granules + tail; granule++) {
        bool is_tail = granule == rect->granules;
        if (vectors >= FULL_VECTORS && !is_tail) {
            finish_batch(rect, vectors, vectors, true);
            vectors = 0;
        }
        stretch part = {granule, is_tail ? (rows - 1) / GRANULES * GRANULES : 0, rows, vectors};
        if (!taps || !is_shuffled(rect)) {
            fill_stretch(rect, part, taps, false, rect->batch->tap_addresses);
        } else {
            fill_stretch(rect, part, taps, true, rect->batch->taps);
            if (rect->filter.two_halves)
                fill_high_taps(rect, part);
        }
        if (rect->places)
            place_stretch(rect, top, part);
        vectors += (rows - part.first_row + GRANULES - 1) / GRANULES;
    }
    rect->batch->last_combined_lane =
        (vectors - 1) * LANES + (rows - 1) % GRANULES * 8 + last_lane % 8;
    rect->batch->last_y = end - 1;
    finish_batch(rect, vectors - tail, vectors, !is_last);
}

INLINE void draw_all(upright *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    htx_unit *unit = rect->unit;
    plan_columns(rect, taps);
    int32_t first = first_row_of(primitive);
    int32_t end = end_row_of(primitive);
    for (int32_t top = first; top < end; top += LANES)
        draw_rows(rect, top, min32(end, top + LANES), top + LANES >= end, taps);
    unit->stats.pixels += (uint32_t)(end - first) * length_of(&rect->span);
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
    granule_runs runs;
    place_runs(batch, state->color_image.width, splat(rect.span.left), splat(rect.span.covered_end),
               &runs);
    rect.x = runs.x.row[0];
    rect.granules = (size_t)runs.granules.row[0];
    rect.last_x = last_combined_x(batch, plan, &rect.span);
    rect.places = plan->noisy || plan->uses_depth || plan->shade_color || plan->shade_alpha;
    rect.job = (sampling){.tile = &state->tile[primitive->tile], .color = batch->texel[0]};
    rect.filter.taps = 0;
    if (plan->samples)
        KERNEL(choose_filter)(unit, &rect.job, &rect.filter);
    if (!rect.granules || runs.overshoots.row[0] || (plan->samples && !rect.filter.kernel))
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
