/* Batches of one rectangle whose S depends on x alone, and whose T on y alone. A vector is the same
 * eight columns on GRANULES rows, and vectors go down a column of granules before the next:
 *
 *             x .. x + 7     x + 8 .. x + 15
 *     y      [ vector 0 ]    [ vector 2 ]       lanes 0 to 7
 *     y + 1  [          ]    [          ]       lanes 8 to 15
 *     y + 2  [ vector 1 ]    [ vector 3 ]
 *     y + 3  [          ]    [          ]
 *
 * So what depends on the column is the same in all granules, and is worked out once; and what
 * depends on the row is the same across a granule, and is worked out for LANES rows at a time. */
#include "simd/raster/cut.h"
#include "simd/raster/ramp.h"
#include "simd/texture/grid.h"

enum { FULL_VECTORS = FULL_BATCH / GRANULES };

typedef struct rectangle {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    const htx_primitive *primitive;
    row_span span;
    int32_t x;
    size_t granules;
    int32_t last_x; /* of the last combiner result */
    bool may_be_last;
    bool has_attributes; /* a later stage asks for its shade or depth */
    sampling job;
    tap_filter filter;

    texel_grid grid;
    wide top_sites, bottom_sites; /* of the planned rows' first vector and their last, at x = 0 */
    row_values fraction;
    row_values even_quarters, odd_quarters; /* how many are inside */
    row_values first_quarter;               /* all ones if it is */
} rectangle;

/* How many of a pixel's two sample points in a quarter, which start at `own`, are in the range. */
INLINE vec samples_in(vec from, vec to, vec own)
{
    return sub_or_zero(minimum(to, own + 2), maximum(from, own));
}

INLINE void plan_columns(rectangle *rect, size_t taps)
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
        vec even = samples_in(splat(span->from[0]), splat(span->to[0]), x * 2);
        columns->even_samples[i] = even;
        columns->odd_samples[i] = samples_in(splat(span->from[1]), splat(span->to[1]), x * 2);
        columns->first_sample[i] =
            keep(~greater(splat(span->from[0]), x * 2) & ~is_zero(even), splat(-1));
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

/* A copy of TMEM that goes on round its end lets a large rectangle shuffle rows that wrap there. */
static void unwrap_tmem(rectangle *rect)
{
    enum { FEWEST_GRANULES = 48 };
    texel_grid *grid = &rect->grid;
    uint16_t *copy = grid->columns->tmem_twice;
    size_t rows = (size_t)(end_row_of(rect->primitive) - first_row_of(rect->primitive));
    if (grid->shuffles > MOST_SHUFFLES || rect->filter.two_halves ||
        rows * rect->granules < FEWEST_GRANULES)
        return;
    for (int32_t i = 0; grid->tmem != copy && i <= grid->reach + grid->furthest[0]; i += LANES)
        store(copy + i, load(grid->tmem + (i & (grid->reach - 1))));
    grid->tmem = copy;
    grid->shuffled = true;
}

/* LANES rows from `y`. Those from `end_y` on cover nothing. */
INLINE void plan_rows(rectangle *rect, int32_t y, int32_t end_y, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    vec rows = lane_numbers() + splat(y);
    vec top = clamp(splat(primitive->top_y) - rows * 4, 0, 4);
    vec end = clamp(splat(min32(primitive->end_y, end_y * 4)) - rows * 4, 0, 4);
    rect->even_quarters.all = ((end + 1) >> 1) - ((top + 1) >> 1);
    rect->odd_quarters.all = (end >> 1) - (top >> 1);
    rect->first_quarter.all = keep(is_zero(top) & ~is_zero(end), splat(-1));
    wide per_row = repeat((quad){rect->unit->state.color_image.width, 1});
    wide bottom = granule_numbers() + (uint32_t)(y + (end_y - 1 - y) / GRANULES * GRANULES);
    rect->top_sites = (granule_numbers() + (uint32_t)y) * per_row;
    rect->bottom_sites = (wide)minimum((vec)bottom, (vec)splat_wide((uint32_t)end_y - 1)) * per_row;
    if (!taps)
        return;

    const tile_axis t = axis_of(&rect->job.tile->t);
    vec steps = minimum(rows, splat(end_y - 1)) - splat(primitive->start_y >> 2);
    position row =
        row_position(&t, stepped(primitive->start[ATTR_T], primitive->per_edge[ATTR_T], steps));
    set_rows(&rect->grid, row.texel[0], row.texel[taps == 3]);
    rect->fraction.all = row.fraction;
    if (HAS_SHUFFLES && RARELY(!rect->grid.shuffled))
        unwrap_tmem(rect);
}

/* One column of granules: the planned rows from `first_row` to `end_row`, as vectors from `vector`.
 */
typedef struct stretch {
    size_t granule, first_row, end_row, vector;
} stretch;

/* Shade is zero and depth is flat. */
static void give_attributes(const rectangle *rect, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        rect->batch->granules.shades[i] = splat(0);
        rect->batch->granules.points[i] = (vec)splat_wide(rect->primitive->start[ATTR_Z]);
    }
}

/* Leaves texels in `out` if `shuffled`, and otherwise their addresses. */
INLINE void fill_stretch(const rectangle *rect, stretch part, size_t taps, bool shuffled, vec *out)
{
    pixel_batch *batch = rect->batch;
    const texel_grid *grid = &rect->grid;
    const grid_column columns[2] = {grid_column_at(grid, 0, part.granule),
                                    grid_column_at(grid, 1, part.granule)};
    vec even = column_value(grid->columns->even_samples, part.granule);
    vec odd = column_value(grid->columns->odd_samples, part.granule);
    vec first = column_value(grid->columns->first_sample, part.granule);
    bool aliased = rect->plan->aliased;
    vec fraction = column_value(grid->columns->fraction, part.granule);
    uint32_t x = (uint32_t)rect->x + (uint32_t)part.granule * 8;
    wide along = repeat((quad){x, x << 16}); /* what moves a site there */
    wide per_vector = repeat((quad){rect->unit->state.color_image.width * GRANULES, GRANULES});
    wide sites = rect->top_sites + along;

    int32_t shuffles = grid->shuffles;
    bool nibbles = grid->tile->size == HTX_4BIT;

    for (size_t row = part.first_row, i = part.vector; row < part.end_row; row += GRANULES, i++) {
        store(batch->granules.sites + i * GRANULES, (vec)sites);
        sites += per_vector;
        vec coverage = even * per_granule(rect->even_quarters.row + row) +
                       odd * per_granule(rect->odd_quarters.row + row);
        batch->cover.drawn[i] =
            aliased ? coverage & first & per_granule(rect->first_quarter.row + row) : coverage;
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
        mask far =
            weigh_corners(rect->job.room, i, fraction, per_granule(rect->fraction.row + row));
        out[3 * i] = pick(far, corners[3], corners[0]);
        out[3 * i + 1] = corners[1];
        out[3 * i + 2] = corners[2];
    }
    /* The rows past the last are padding. */
    size_t last = part.vector + (part.end_row - part.first_row - 1) / GRANULES;
    store(batch->granules.sites + last * GRANULES, (vec)(rect->bottom_sites + along));
}

__attribute__((noinline)) static void fill_high_taps(rectangle *rect, stretch part)
{
    rect->grid.tmem += TMEM_HIGH_HALF;
    fill_stretch(rect, part, rect->filter.taps, true, rect->job.room->high_taps);
    rect->grid.tmem -= TMEM_HIGH_HALF;
}

/* Fetches a batch's taps one by one, from their addresses. */
static void fetch_scattered(rectangle *rect)
{
    const htx_tile *tile = rect->job.tile;
    texture_room *room = rect->job.room;
    size_t taps = rect->filter.taps;
    const tile_axis s = axis_of(&tile->s);
    const tile_axis t = axis_of(&tile->t);
    const tmem_window window = window_of_tile(rect->unit, tile, &s, &t, taps == 3);
    for (size_t i = 0; i < rect->job.end * taps; i++)
        room->taps[i] = index_in(&window, room->tap_addresses[i]);
    KERNEL(fetch_taps)(window.halfwords, window.size, &rect->job, &rect->filter);
}

INLINE bool is_shuffled(const rectangle *rect)
{
    return HAS_SHUFFLES && rect->grid.shuffled;
}

__attribute__((noinline)) static void draw_batch(rectangle *rect, size_t drawn_vectors,
                                                 size_t vectors, bool has_following)
{
    pixel_batch *batch = rect->batch;
    batch->granules.drawn_vectors = drawn_vectors;
    batch->granules.vectors = vectors;
    batch->granules.ends_run = !has_following;
    if (rect->has_attributes)
        give_attributes(rect, 0, vectors);
    if (rect->plan->uses_depth)
        KERNEL(interpolate_depth)(rect->plan, batch);
    rect->job.end = vectors;
    if (rect->filter.taps && !is_shuffled(rect))
        fetch_scattered(rect);
    if (rect->filter.taps)
        KERNEL(filter)(rect->unit, rect->plan, &rect->job, &rect->filter);
    KERNEL(finish_batch)(rect->unit, rect->plan, batch, false);
}

/* Up to LANES rows. With the last goes a tail, if the last combiner result is past the run. */
INLINE void draw_rows(rectangle *rect, int32_t top, int32_t end, bool is_last, size_t taps)
{
    size_t rows = (size_t)(end - top);
    size_t last_lane = (size_t)(rect->last_x - rect->x);
    size_t tail = is_last && last_lane >= rect->granules * 8;
    size_t vectors = 0;
    plan_rows(rect, top, end, taps);

    for (size_t granule = 0; granule < rect->granules + tail; granule++) {
        bool is_tail = granule == rect->granules;
        if (vectors + (rows + GRANULES - 1) / GRANULES > FULL_VECTORS && !is_tail) {
            draw_batch(rect, vectors, vectors, true);
            vectors = 0;
        }
        stretch part = {granule, is_tail ? (rows - 1) / GRANULES * GRANULES : 0, rows, vectors};
        if (!taps || !is_shuffled(rect)) {
            fill_stretch(rect, part, taps, false, rect->job.room->tap_addresses);
        } else {
            fill_stretch(rect, part, taps, true, rect->job.room->taps);
            if (rect->filter.two_halves)
                fill_high_taps(rect, part);
        }
        vectors += (rows - part.first_row + GRANULES - 1) / GRANULES;
    }
    rect->batch->granules.last_lane = rect->batch->granules.after_lane =
        (vectors - 1) * LANES + (rows - 1) % GRANULES * 8 + last_lane % 8;
    draw_batch(rect, vectors - tail, vectors, !is_last);
}

INLINE void draw_all(rectangle *rect, size_t taps)
{
    const htx_primitive *primitive = rect->primitive;
    htx_unit *unit = rect->unit;
    plan_columns(rect, taps);
    int32_t first = first_row_of(primitive);
    int32_t end = end_row_of(primitive);
    for (int32_t top = first; top < end; top += LANES)
        draw_rows(rect, top, min32(end, top + LANES), rect->may_be_last && top + LANES >= end,
                  taps);
    unit->stats.pixels += (uint32_t)(end - first) * length_of(&rect->span);
}

/* Whole granules are read and written back, so they must all lie within a row of the image. */
static bool place_columns(rectangle *rect, const row_limits *limits)
{
    const row_span *span = &rect->span;
    int32_t x = span->left & ~limits->pair_mask;
    int32_t pixels = (span->covered_end - x + 7) & ~7;
    rect->x = min32(x, limits->width - pixels);
    rect->granules = (size_t)pixels / 8;
    return span->left < span->covered_end && span->covered_end <= limits->width && rect->x >= 0 &&
           !((limits->width | limits->parity) & limits->pair_mask) &&
           end_row_of(rect->primitive) <= limits->end_y;
}

bool KERNEL(draw_rectangle)(const row_cutter *cutter, const htx_primitive *primitive,
                            bool may_be_last)
{
    htx_unit *unit = cutter->unit;
    const draw_plan *plan = cutter->plan;
    pixel_batch *batch = cutter->batch;
    int32_t last_y = end_row_of(primitive) - 1;
    rectangle rect;
    rect.unit = unit;
    rect.plan = plan;
    rect.batch = batch;
    rect.primitive = primitive;
    bool fills_vectors = 2 * (last_y + 1 - first_row_of(primitive)) > GRANULES;
    if (!fills_vectors || !suits_grid(&unit->state, primitive) ||
        !rectangle_span(&primitive->scissor, primitive, &rect.span) ||
        !place_columns(&rect, &cutter->limits))
        return false;
    rect.may_be_last = may_be_last;
    /* Two cycles have begun the next pixel by then. */
    rect.last_x = may_be_last ? rect.span.right + plan->two_cycles : rect.span.covered_end - 1;
    rect.has_attributes = plan->finds_samples;
    rect.job = (sampling){.tile = &unit->state.tile[primitive->tile],
                          .room = &workspace_of(unit)->texture,
                          .color = batch->texels.color[0]};
    rect.filter = (tap_filter){0};
    rect.grid.shuffles = 0; /* with no taps, the grid is begun and no more */
    if (plan->samples) {
        KERNEL(choose_filter)(unit, &rect.job, &rect.filter);
        if (!rect.filter.kernel)
            return false;
    }

    ran(unit, "rectangle");
    set_up_scalars(primitive, batch->setups);
    if (rect.has_attributes) {
        set_up_gradients(primitive, &batch->setups->gradients);
        set_up_flat(batch->setups);
    }
    batch->list.count = 0;
    batch->granules.row_pixels = 0; /* or stages would look at planes that a rectangle has not */
    batch->granules.has_tail = batch->wide_texels = false;
    /* The chip keeps what the last pixel found: before itself, and after all the others. */
    bool is_drawn = rect.span.right < rect.span.covered_end;
    if (may_be_last && is_drawn)
        KERNEL(keep_last_pixel)(unit, primitive, rect.span.right, last_y);
    begin_grid(&rect.grid, unit, rect.job.tile);
    if (rect.filter.taps == 3)
        draw_all(&rect, 3);
    else if (rect.filter.taps)
        draw_all(&rect, 1);
    else
        draw_all(&rect, 0);
    if (may_be_last && !is_drawn)
        KERNEL(keep_last_pixel)(unit, primitive, rect.span.right, last_y);
    return true;
}
