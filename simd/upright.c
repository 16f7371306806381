/* Rectangles whose S depends on x alone and whose T depends on y alone, which is most of 2D.
 *
 * Here a vector is the same eight columns on GRANULES rows. What depends on the column is worked
 * out once for the rectangle, and what depends on the row once for those rows. A granule's texels
 * then lie close together in one row of the tile, where a shuffle can pick them. */
#include "simd/ramp.h"
#include "simd/texels.h"

enum {
    LONGEST_SHUFFLE = 4, /* granules of TMEM; past that, texels are fetched one by one */
    FULL_VECTORS = FULL_BATCH / GRANULES
};

typedef struct upright {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    const htx_primitive *primitive;
    column_planes *columns;
    row_span span;
    granule_run run;

    sampling job;
    tap_filter filter;
    tile_axis t;
    tmem_window window;
    int32_t shuffles;  /* for each fetch, or 0 if texels are too far apart */
    int32_t row_reach; /* the halfwords from a row's start that they lie within */
} upright;

/* What a vector's rows have in common. Addresses count nibbles. */
typedef struct row_vector {
    quad offsets;
    vec even_quarters, odd_quarters, first_quarter; /* how many are inside the rectangle */
    vec start[2], swap[2], fraction;
} row_vector;

INLINE vec samples_in(uint32_t range, vec first_sample)
{
    return sub_or_zero(minimum(splat(range >> 16), first_sample + 2),
                       maximum(splat(range), first_sample));
}

INLINE vec least_in_granule(vec value)
{
    value = minimum(value, swap_doublewords(value));
    value = minimum(value, swap_words(value));
    return minimum(value, swap_halves(value));
}

INLINE void plan_columns(upright *rect, size_t granules, bool textured)
{
    const htx_primitive *primitive = rect->primitive;
    const htx_tile *tile = rect->job.tile;
    column_planes *columns = rect->columns;
    const tile_axis s = axis_of(&tile->s);
    uint32_t step = primitive->per_x[ATTR_S];
    gradient_set gradients = gradients_of(primitive, ATTR_S);
    uint32_t start = at_origin(&gradients, primitive, 0, rect->span.x_fraction)[0] +
                     step * (uint32_t)(rect->run.x - rect->span.origin_x);
    vec width = splat(nibbles_per_texel(tile));
    bool bilerp = rect->filter.taps == 3;
    vec widest = splat(0);
    vec furthest = splat(0);
    vec x = lane_numbers();

    for (size_t i = 0; i * GRANULES < granules; i++, x += LANES) {
        vec first_sample = (x + splat(rect->run.x)) * 2;
        vec even = samples_in(rect->span.ranges[0], first_sample);
        columns->even_samples[i] = even;
        columns->odd_samples[i] = samples_in(rect->span.ranges[1], first_sample);
        columns->first_sample[i] = keep(~greater(splat(rect->span.ranges[0]), first_sample), even);
        if (!textured)
            continue;

        position column = position_on(&s, stepped(start, step, x));
        vec own = column.texel[0] * width;
        vec next = bilerp ? column.texel[1] * width : own;
        vec word = least_in_granule(minimum(own, next)) & 0xFFF0;
        columns->word[i] = word;
        columns->nibble[0][i] = own - word;
        columns->nibble[1][i] = next - word;
        columns->fraction[i] = column.fraction;
        furthest = maximum(furthest, maximum(own, next));
        widest = maximum(widest, maximum(own, next) - word);
    }
    if (!textured)
        return;
    rect->t = axis_of(&tile->t);
    rect->window = window_of_tile(rect->unit, tile, &s, &rect->t, bilerp);
    int32_t shuffles = greatest(widest) / 32 + 1;
    rect->shuffles = HAS_SHUFFLES && shuffles <= LONGEST_SHUFFLE ? shuffles : 0;
    rect->row_reach = (greatest(furthest) / 16 + 1) * 4;
}

/* Rows from `end_y` on cover nothing, and share the memory of the last that does. */
INLINE row_vector rows_from(const upright *rect, int32_t y, int32_t end_y, bool textured)
{
    const htx_primitive *primitive = rect->primitive;
    uint32_t width = rect->unit->state.color_image.width;
    row_vector rows = {0};
#pragma GCC unroll 4
    for (int32_t i = 0; i < GRANULES; i++)
        rows.offsets[i] = (uint32_t)min32(y + i, end_y - 1) * width + (uint32_t)rect->run.x;

    vec row_y = (lane_numbers() >> 3) + splat(y);
    vec top = clamp(splat(primitive->top_y) - row_y * 4, 0, 4);
    vec end = clamp(splat(min32(primitive->end_y, end_y * 4)) - row_y * 4, 0, 4);
    rows.even_quarters = ((end + 1) >> 1) - ((top + 1) >> 1);
    rows.odd_quarters = (end >> 1) - (top >> 1);
    rows.first_quarter = keep(is_zero(top), end);
    if (!textured)
        return rows;

    tile_layout layout = layout_of(rect->job.tile);
    position row =
        row_position(&rect->t, stepped(primitive->start[ATTR_T], primitive->per_edge[ATTR_T],
                                       row_y - splat(primitive->start_y >> 2)));
    for (size_t i = 0; i < 2; i++) {
        rows.start[i] = layout.start + row.texel[i] * layout.per_row;
        rows.swap[i] = row.texel[i] << 3 & 8;
    }
    rows.fraction = row.fraction;
    return rows;
}

INLINE vec column_value(vec *values, size_t column)
{
    return (vec)repeat(granules_of(values)[column]);
}

/* A stretch of vectors: some columns of one row_vector. */
typedef struct stretch {
    size_t first_column, end_column;
    size_t vector;
} stretch;

INLINE void cover_stretch(const upright *rect, const row_vector *rows, stretch part)
{
    pixel_batch *batch = rect->batch;
    column_planes *columns = rect->columns;
    for (size_t column = part.first_column, i = part.vector; column < part.end_column;
         column++, i++) {
        quad offsets = rows->offsets + (uint32_t)column * 8;
        memcpy(batch->offsets + i * GRANULES, &offsets, GRANULES * sizeof *batch->offsets);
        batch->coverage[i] = column_value(columns->even_samples, column) * rows->even_quarters +
                             column_value(columns->odd_samples, column) * rows->odd_quarters;
        batch->covers_first[i] = column_value(columns->first_sample, column) * rows->first_quarter;
    }
}

/* Shade is zero and depth is flat. */
static void place_stretch(const upright *rect, int32_t y, stretch part)
{
    pixel_batch *batch = rect->batch;
    wide places = splat_wide((uint32_t)(rect->run.x | y << 16)) + (granule_numbers() << 16);
    for (size_t column = part.first_column, i = part.vector; column < part.end_column;
         column++, i++) {
        batch->places[i] = (vec)(places + (uint32_t)column * 8);
        batch->shades[i] = splat(0);
        batch->depths_and_points[i] = (vec)splat_wide(rect->primitive->start[ATTR_Z]);
    }
}

/* Leaves indices in the taps, for fetch_taps(). */
INLINE void address_stretch(const upright *rect, const row_vector *rows, stretch part, bool bilerp)
{
    pixel_batch *batch = rect->batch;
    column_planes *columns = rect->columns;
    size_t taps = bilerp ? 3 : 1;
    for (size_t column = part.first_column, i = part.vector; column < part.end_column;
         column++, i++) {
        vec own = column_value(columns->word, column) + column_value(columns->nibble[0], column);
        vec next = column_value(columns->word, column) + column_value(columns->nibble[1], column);
        vec address[3] = {(rows->start[0] + own) ^ rows->swap[0],
                          (rows->start[0] + next) ^ rows->swap[0],
                          (rows->start[1] + own) ^ rows->swap[1]};
        if (bilerp)
            address[0] = pick(
                weigh_corners(batch, i, column_value(columns->fraction, column), rows->fraction),
                (rows->start[1] + next) ^ rows->swap[1], address[0]);
#pragma GCC unroll 3
        for (size_t n = 0; n < taps; n++) {
            batch->tap_addresses[i * taps + n] = address[n];
            batch->taps[i * taps + n] = index_in(&rect->window, address[n]);
        }
    }
}

/* The bytes to pick so that the addressed one comes out on top. */
INLINE vec byte_pickers(vec nibble)
{
    return (nibble >> 1) * 0x0101 ^ 0x0100;
}

/* Fetches straight into the taps. `starts` has each row's halfword in TMEM. */
INLINE void shuffle_stretch(const upright *rect, const row_vector *rows,
                            uint32_t starts[2][GRANULES], stretch part, bool bilerp)
{
    pixel_batch *batch = rect->batch;
    column_planes *columns = rect->columns;
    const uint16_t *tmem = rect->unit->tmem;
    int32_t shuffles = rect->shuffles;
    bool nibbles = rect->job.tile->size == HTX_4BIT;
    size_t corners = bilerp ? 4 : 1;
    vec swap[2] = {rows->swap[0] >> 1 | rows->swap[0] << 7,
                   rows->swap[1] >> 1 | rows->swap[1] << 7};

    for (size_t column = part.first_column, i = part.vector; column < part.end_column;
         column++, i++) {
        const uint8_t *window = (const uint8_t *)tmem + lanes_of(columns->word)[column * 8] / 2;
        vec nibble[2] = {column_value(columns->nibble[0], column),
                         column_value(columns->nibble[1], column)};
        vec pickers[2] = {byte_pickers(nibble[0]), byte_pickers(nibble[1])};
        vec texel[4];
#pragma GCC unroll 4
        for (size_t n = 0; n < corners; n++)
            texel[n] = pick_bytes(gather(window, starts[n >> 1], 2), pickers[n & 1] ^ swap[n >> 1]);
        vec before = splat(31);
        for (int32_t round = 1; round < shuffles; round++, before += 32) {
#pragma GCC unroll 4
            for (size_t n = 0; n < corners; n++)
                texel[n] = pick(greater(nibble[n & 1], before),
                                pick_bytes(gather(window + round * 16, starts[n >> 1], 2),
                                           pickers[n & 1] ^ swap[n >> 1]),
                                texel[n]);
        }
        if (nibbles) {
#pragma GCC unroll 4
            for (size_t n = 0; n < corners; n++)
                texel[n] *= (nibble[n & 1] & 1) * 15 + 1;
        }
        if (!bilerp) {
            batch->taps[i] = texel[0];
            continue;
        }
        mask far = weigh_corners(batch, i, column_value(columns->fraction, column), rows->fraction);
        batch->taps[3 * i] = pick(far, texel[3], texel[0]);
        batch->taps[3 * i + 1] = texel[1];
        batch->taps[3 * i + 2] = texel[2];
    }
}

/* Returns false if a row wraps round TMEM. */
INLINE bool find_starts(const upright *rect, const row_vector *rows, bool bilerp,
                        uint32_t starts[2][GRANULES])
{
    vec last = rect->window.index_mask;
    vec start[2] = {rows->start[0] >> 2 & last, rows->start[bilerp] >> 2 & last};
    for (size_t i = 0; i < 2; i++) {
#pragma GCC unroll 4
        for (size_t row = 0; row < GRANULES; row++)
            starts[i][row] = start[i][row * 8];
    }
    return !any(greater(maximum(start[0], start[1]) + splat(rect->row_reach - 1), last));
}

INLINE void add_stretch(upright *rect, const row_vector *rows, int32_t y, stretch part, size_t taps)
{
    const draw_plan *plan = rect->plan;
    cover_stretch(rect, rows, part);
    if (plan->noisy || plan->uses_depth || plan->shade_color || plan->shade_alpha)
        place_stretch(rect, y, part);
    if (!taps)
        return;

    uint32_t starts[2][GRANULES];
    if (rect->shuffles && !rect->filter.two_halves && find_starts(rect, rows, taps == 3, starts)) {
        shuffle_stretch(rect, rows, starts, part, taps == 3);
        return;
    }
    address_stretch(rect, rows, part, taps == 3);
    rect->job.first = part.vector;
    rect->job.end = part.vector + part.end_column - part.first_column;
    KERNEL(fetch_taps)
    (rect->window.halfwords, rect->window.size, rect->batch, &rect->job, &rect->filter);
}

static void finish_batch(upright *rect, size_t drawn_vectors, size_t vectors, bool has_following)
{
    pixel_batch *batch = rect->batch;
    batch->drawn_vectors = drawn_vectors;
    batch->vectors = vectors;
    batch->has_following = has_following;
    rect->job.first = 0;
    rect->job.end = vectors;
    if (rect->filter.taps)
        KERNEL(filter)(rect->unit, rect->plan, batch, &rect->job, &rect->filter);
    KERNEL(run_batch)(rect->unit, rect->plan, batch);
}

/* Rows `top` to `end`. The column after the run is a tail, for the last combiner result. */
INLINE void draw_band(upright *rect, int32_t top, int32_t end, size_t taps)
{
    pixel_batch *batch = rect->batch;
    size_t granules = rect->run.granules;
    size_t last_lane = (size_t)(last_combined_x(batch, rect->plan, &rect->span) - rect->run.x);
    size_t vector = 0;
    for (int32_t y = top; y < end; y += GRANULES) {
        row_vector rows = rows_from(rect, y, end, taps);
        bool last_rows = y + GRANULES >= end;
        for (size_t column = 0; column < granules;) {
            size_t count = granules - column;
            count = count > 2 * FULL_VECTORS ? FULL_VECTORS : count;
            bool last = last_rows && column + count == granules;
            size_t tail = last && last_lane >= granules * 8;
            add_stretch(rect, &rows, y, (stretch){column, column + count + tail, vector}, taps);
            vector += count;
            column += count;
            if (last) {
                size_t last_vector = vector - (granules - last_lane / 8);
                batch->last_combined_lane =
                    last_vector * LANES + (size_t)(end - 1 - y) * 8 + last_lane % 8;
                batch->last_y = end - 1;
                finish_batch(rect, vector, vector + tail, false);
            } else if (vector >= FULL_VECTORS) {
                finish_batch(rect, vector, vector, true);
                vector = 0;
            }
        }
    }
}

INLINE void draw_bands(upright *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    htx_unit *unit = rect->unit;
    plan_columns(rect, rect->run.granules + 1, taps);
    for (int32_t top = first_row_of(primitive), end; top < end_row_of(primitive); top = end) {
        end = unit->shares > 1 ? end_of_band(primitive, top) : end_row_of(primitive);
        if (!owns(unit, top))
            continue;
        draw_band(rect, top, end, taps);
        unit->stats.pixels += (uint32_t)(end - top) * length_of(&rect->span);
    }
}

static bool suits(const htx_state *state, const draw_plan *plan, const pixel_batch *batch)
{
    const htx_primitive *primitive = batch->primitive;
    bool varies_level = plan->wants_lod && (plan->lod_fraction || has_mode(state, HTX_MODE_DETAIL));
    bool samples_simply = plan->samples == 1 && !has_mode(state, HTX_MODE_PERSPECTIVE) &&
                          !primitive->per_x[ATTR_T] && !primitive->per_edge[ATTR_S];
    return (!plan->samples || samples_simply) && !varies_level && !plan->looks_ahead &&
           !plan->previous_memory && !batch->staged && !state->scissor.one_field &&
           2 * (end_row_of(primitive) - first_row_of(primitive)) > GRANULES;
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
    rect.columns = &workspace_of(unit)->columns;
    rect.run = run_for(&rect.span, (int32_t)state->color_image.width, batch->alignment_mask);
    rect.job = (sampling){.tile = &state->tile[primitive->tile], .color = batch->texel[0]};
    rect.filter = plan->samples ? KERNEL(choose_filter)(unit, &rect.job) : (tap_filter){0};
    if (!rect.run.granules || rect.run.overshoots || (plan->samples && !rect.filter.kernel))
        return false;

    ran(unit, "upright");
    batch->upright = true;
    batch->last_x = rect.span.right;
    if (rect.filter.taps == 3)
        draw_bands(&rect, 3);
    else if (rect.filter.taps)
        draw_bands(&rect, 1);
    else
        draw_bands(&rect, 0);
    return true;
}
