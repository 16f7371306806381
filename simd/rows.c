/* One-cycle and two-cycle mode: cutting a primitive's spans into batches. */
#include "ref/bytes.h"
#include "simd/kernels.h"

/* The granules of one row. */
typedef struct granule_run {
    int32_t x;
    uint32_t granules;
    bool overshoots; /* into the next row of the image, which must then wait for another batch */
} granule_run;

/* A quad for each granule of a vector, from the first's. */
typedef struct stride {
    wide ramp, step;
} stride;

typedef struct row_cutter {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    int32_t width;
    int32_t alignment_mask;
    bool shades, noisy;
    stride shade, point;
    size_t rows, granules;
    bool sealed;
} row_cutter;

INLINE stride stride_of(const uint32_t *per_x)
{
    wide per_granule = repeat(load_quad(per_x)) << 3;
    return (stride){per_granule * granule_numbers(), per_granule * GRANULES};
}

/* Whole granules are read and written back, so a run is kept inside its row where it can be. */
INLINE granule_run run_for(const row_cutter *cutter, const row_span *span)
{
    int32_t x = span->left & cutter->alignment_mask;
    int32_t granules = span->left < span->covered_end ? (span->covered_end - x + 7) >> 3 : 0;
    int32_t inside_x = cutter->width - granules * 8;
    if (x <= inside_x)
        return (granule_run){x, (uint32_t)granules, false};
    if (span->covered_end <= cutter->width && inside_x >= 0)
        return (granule_run){inside_x, (uint32_t)granules, false};
    return (granule_run){x, (uint32_t)granules, true};
}

INLINE quad *granules_of(vec *values)
{
    return (quad *)values;
}

INLINE quad moved(quad at_origin, const uint32_t *per_x, int32_t pixels)
{
    return at_origin + load_quad(per_x) * (uint32_t)pixels;
}

static void add_tail(pixel_batch *batch, batch_row *row, size_t granule)
{
    const uint32_t *per_x = batch->primitive->per_x;
    int32_t x = tail_x_of(batch, &row->span);
    row->tail_lane = (uint32_t)granule * 8;
    granules_of(batch->places)[granule] = (quad){(uint16_t)x | (uint32_t)row->span.y << 16};
    granules_of(batch->shades)[granule] = moved(row->shade, per_x + ATTR_R, x - row->run_x);
    granules_of(batch->depths_and_points)[granule] =
        moved(row->point, per_x + ATTR_S, x - row->run_x);
}

static void finish_batch(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, size_t rows,
                         size_t granules, bool has_following)
{
    size_t end = granules;
    batch_row *last = &batch->rows[rows - 1];
    if (plan->looks_ahead) {
        for (size_t i = 0; i < rows; i++)
            add_tail(batch, &batch->rows[i], end++);
    } else if (!has_following && !in_granules(last, last_combined_x(batch, plan, &last->span))) {
        add_tail(batch, last, end++);
    }
    batch->row_count = rows;
    batch->has_following = has_following;
    batch->drawn_vectors = (granules + GRANULES - 1) / GRANULES;
    batch->vectors = (end + GRANULES - 1) / GRANULES;

    /* What fills up the last vector covers nothing. It shares the last granule's memory, and is
     * stored before it. */
    for (size_t i = granules; i < batch->vectors * GRANULES; i++)
        granules_of(batch->ranges)[i] = (quad){0};
    for (size_t i = 0; i < GRANULES && granules; i++)
        batch->offsets[granules + i] = batch->offsets[granules - 1];
    KERNEL(run_batch)(unit, plan, batch);
}

/* `shade` and `point` are the attributes at the run's first pixel. */
INLINE void add_row(row_cutter *cutter, const row_span *span, granule_run run, quad shade,
                    quad point)
{
    pixel_batch *batch = cutter->batch;
    batch_row *row = &batch->rows[cutter->rows];
    if (cutter->sealed || cutter->granules >= FULL_BATCH || cutter->rows == BATCH_ROWS) {
        *row = (batch_row){.point = point, .span = *span, .run_x = run.x};
        finish_batch(cutter->unit, cutter->plan, batch, cutter->rows, cutter->granules, true);
        cutter->rows = cutter->granules = 0;
        row = batch->rows;
    }
    size_t first = cutter->granules;
    *row = (batch_row){shade, point, *span, run.x, (uint32_t)first * 8, run.granules * 8, 0};
    cutter->rows++;
    cutter->granules += run.granules;
    cutter->sealed = run.overshoots;

    vec granule = lane_numbers() >> 3;
    vec ranges = (vec)repeat(span->ranges) - splat(run.x * 2) - (granule << 4);
    wide points = repeat(point) + cutter->point.ramp;
    wide shades = repeat(shade) + cutter->shade.ramp;
    wide places = splat_wide((uint32_t)(run.x | span->y << 16)) + (granule_numbers() << 3);
    quad offsets = (quad){0, 8, 16, 24} + (uint32_t)(span->y * cutter->width + run.x);
    size_t at = first;
    do {
        memcpy(batch->offsets + at, &offsets, sizeof offsets);
        store(granules_of(batch->ranges) + at, ranges);
        store(granules_of(batch->depths_and_points) + at, (vec)points);
        if (cutter->shades)
            store(granules_of(batch->shades) + at, (vec)shades);
        if (cutter->noisy)
            store(granules_of(batch->places) + at, (vec)places);
        offsets += LANES;
        ranges -= 2 * LANES;
        points += cutter->point.step;
        shades += cutter->shade.step;
        places += LANES;
        at += GRANULES;
    } while (at < cutter->granules);
}

static bool owns(const htx_unit *unit, int32_t y)
{
    return unit->shares == 1 || ((uint32_t)y >> BAND_ROWS_LOG2) % unit->shares == unit->share;
}

/* Only the first and last row can have quarters outside. */
INLINE quad ranges_on(const htx_primitive *primitive, quad ranges, int32_t y)
{
    typedef int32_t signed_quad __attribute__((vector_size(16)));
    signed_quad line = (signed_quad){0, 1, 2, 3} + y * 4;
    return ranges & (quad)((line >= primitive->top_y) & (line < primitive->end_y));
}

INLINE uint32_t cut_rectangle(row_cutter *cutter, const htx_primitive *primitive)
{
    const htx_scissor scissor = cutter->unit->state.scissor;
    row_span span;
    if (!rectangle_span(&scissor, primitive, &span))
        return 0;
    quad ranges = span.ranges;
    bool whole = ranges[0] == ranges[1] && !(ranges[0] & 0x10001) &&
                 !((primitive->top_y | primitive->end_y) & 3);
    cutter->batch->whole_pixels = whole;

    /* A rectangle's steps have no low bits to lose, so its rows are evenly spaced. */
    granule_run run = run_for(cutter, &span);
    gradient_set gradients = gradients_of(primitive, ATTR_S);
    int32_t first_y = first_row_of(primitive);
    int32_t end_y = end_row_of(primitive);
    quad point = moved(at_origin(&gradients, primitive, first_y, span.x_fraction),
                       primitive->per_x + ATTR_S, run.x - span.origin_x);
    bool skips = scissor.one_field || cutter->unit->shares > 1;
    uint32_t rows = 0;
    for (span.y = first_y; span.y < end_y; span.y++, point += gradients.per_edge) {
        if (skips && (in_other_field(&scissor, span.y) || !owns(cutter->unit, span.y)))
            continue;
        span.ranges = whole ? ranges : ranges_on(primitive, ranges, span.y);
        add_row(cutter, &span, run, (quad){0}, point);
        rows++;
    }
    return rows * length_of(&span);
}

INLINE uint32_t cut_triangle(row_cutter *cutter, const htx_primitive *primitive)
{
    const htx_scissor scissor = cutter->unit->state.scissor;
    gradient_set shades = gradients_of(primitive, ATTR_R);
    gradient_set points = gradients_of(primitive, ATTR_S);
    cutter->batch->whole_pixels = false;
    uint32_t pixels = 0;

    for (int32_t top = first_row_of(primitive), end; top < end_row_of(primitive); top = end) {
        end = end_of_band(primitive, top);
        if (!owns(cutter->unit, top))
            continue;
        walked_band band;
        KERNEL(walk_edges)(&scissor, primitive, top, end, &band);
        for (int32_t y = top; y < end; y++) {
            row_span span;
            if (!walked_span(&scissor, primitive, &band, y - top, y, &span))
                continue;
            granule_run run = run_for(cutter, &span);
            uint32_t steps = (uint32_t)(run.x - span.origin_x);
            quad point = at_origin(&points, primitive, y, span.x_fraction) + points.per_x * steps;
            quad shade = {0};
            if (cutter->shades)
                shade = at_origin(&shades, primitive, y, span.x_fraction) + shades.per_x * steps;
            add_row(cutter, &span, run, shade, point);
            pixels += length_of(&span);
        }
    }
    return pixels;
}

static const draw_plan *current_plan(htx_unit *unit)
{
    workspace *work = workspace_of(unit);
    if (unit->changed & CHANGED_MODES)
        KERNEL(make_plan)(&unit->state, &work->batch, &work->plan);
    if (unit->changed & (CHANGED_MODES | CHANGED_COLORS))
        KERNEL(refresh_constants)(&work->plan);
    unit->changed &= ~(uint32_t)(CHANGED_MODES | CHANGED_COLORS);
    return &work->plan;
}

static bool stays_in_rows(const htx_state *state)
{
    uint32_t width = state->color_image.width;
    return (uint32_t)state->scissor.right_10_2 <= width * 4 && width % 8 == 0;
}

/* How far to the right of x = 0 a primitive's granules can reach. */
static int32_t reach_of(const htx_state *state)
{
    int32_t width = (int32_t)state->color_image.width;
    return stays_in_rows(state) ? width : max32(width, (state->scissor.right_10_2 >> 2) + 8);
}

/* Whether one pixel's colour can be another's depth. */
static bool images_collide(const htx_state *state, const htx_primitive *primitive)
{
    const htx_image *image = &state->color_image;
    int32_t top = first_row_of(primitive);
    uint32_t pixels =
        (uint32_t)((end_row_of(primitive) - 1 - top) * (int32_t)image->width + reach_of(state));
    uint32_t color = pixel_address(image, 0, top);
    uint32_t depth = depth_address(state, 0, top);
    if (color == depth && image->size == HTX_16BIT)
        return false;
    return ((depth - color) & HTX_ADDRESS_MASK) < pixels * bytes_per_pixel(image) ||
           ((color - depth) & HTX_ADDRESS_MASK) < pixels * 2;
}

/* Chooses between drawing in place and staging. Returns whether runs must start at an even x. */
static bool aim(htx_unit *unit, const draw_plan *plan, const htx_primitive *primitive,
                pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_memory *memory = &unit->memory;
    bool deep = image->size == HTX_32BIT;
    uint32_t color = pixel_address(image, 0, 0);
    uint32_t depth = plan->uses_depth ? depth_address(state, 0, 0) : 0;
    uint32_t pixels =
        (uint32_t)((end_row_of(primitive) - 1) * (int32_t)image->width + reach_of(state));
    bool in_pairs = memory->swizzle && (!deep || plan->uses_depth);

    batch->staged = !(deep || (image->size == HTX_16BIT && image->format == HTX_RGBA)) ||
                    color + (pixels << (1 + deep)) > memory->size ||
                    depth + pixels * 2 > memory->size ||
                    (in_pairs && ((color | depth) & 2 || image->width & 1));
    batch->deep = deep || batch->staged;
    if (batch->staged)
        return false;
    batch->target =
        (draw_target){memory->rdram + color, memory->hidden + color / 2, memory->rdram + depth,
                      memory->hidden + depth / 2, memory->swizzle != 0};
    return in_pairs;
}

bool KERNEL(draw_spans)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    const draw_plan *plan = current_plan(unit);
    if (plan->recurrent || (plan->uses_depth && images_collide(state, primitive)))
        return false;
    if (state->color_image.size == HTX_8BIT)
        begin_byte_writes(unit);

    pixel_batch *batch = &workspace_of(unit)->batch;
    batch->primitive = primitive;
    batch->direction = primitive->left_major ? 1 : -1;
    row_cutter cutter = {.unit = unit,
                         .plan = plan,
                         .batch = batch,
                         .width = (int32_t)state->color_image.width,
                         .alignment_mask = aim(unit, plan, primitive, batch) ? ~1 : ~0,
                         .shades = plan->shade_color || plan->shade_alpha,
                         .noisy = plan->noisy,
                         .shade = stride_of(primitive->per_x + ATTR_R),
                         .point = stride_of(primitive->per_x + ATTR_S)};
    ran(unit, primitive->rectangle ? "rectangle" : "triangle");
    unit->stats.pixels +=
        primitive->rectangle ? cut_rectangle(&cutter, primitive) : cut_triangle(&cutter, primitive);
    if (cutter.rows)
        finish_batch(unit, plan, batch, cutter.rows, cutter.granules, false);
    return true;
}

bool KERNEL(can_share)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    if (cycle_type(state) >= HTX_COPY || state->color_image.size < HTX_16BIT)
        return false;
    const draw_plan *plan = current_plan(unit);
    return !plan->recurrent && !plan->previous_memory && !plan->sees_next_span &&
           stays_in_rows(state) && !(plan->uses_depth && images_collide(state, primitive));
}
