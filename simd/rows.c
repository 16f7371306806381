/* Cutting any primitive's spans into batches. */
#include "simd/kernels.h"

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
    batch->last_x = last_x_of(batch, &last->span);
    batch->last_y = last->span.y;
    batch->last_combined_lane = lane_of(batch, last, last_combined_x(batch, plan, &last->span));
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

/* The images seldom fit the nearer caches, and the stages before the merge give time to fetch. */
INLINE void prefetch_row(const row_cutter *cutter, size_t offset)
{
    const draw_target *target = &cutter->batch->target;
    if (cutter->batch->staged)
        return;
    __builtin_prefetch(target->color + (offset << (1 + cutter->batch->deep)));
    __builtin_prefetch(target->color_hidden + (offset << cutter->batch->deep));
    if (cutter->plan->uses_depth) {
        __builtin_prefetch(target->depth + offset * 2);
        __builtin_prefetch(target->depth_hidden + offset);
    }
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

    prefetch_row(cutter, (size_t)(span->y * cutter->width + run.x));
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

INLINE uint32_t cut_rows(row_cutter *cutter, const htx_primitive *primitive)
{
    const htx_scissor scissor = cutter->unit->state.scissor;
    gradient_set shades = gradients_of(primitive, ATTR_R);
    gradient_set points = gradients_of(primitive, ATTR_S);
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
            granule_run run = run_for(&span, cutter->width, cutter->alignment_mask);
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

void KERNEL(draw_rows)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_primitive *primitive = batch->primitive;
    batch->upright = false;
    row_cutter cutter = {.unit = unit,
                         .plan = plan,
                         .batch = batch,
                         .width = (int32_t)unit->state.color_image.width,
                         .alignment_mask = batch->alignment_mask,
                         .shades = plan->shade_color || plan->shade_alpha,
                         .noisy = plan->noisy,
                         .shade = stride_of(primitive->per_x + ATTR_R),
                         .point = stride_of(primitive->per_x + ATTR_S)};
    ran(unit, "rows");
    unit->stats.pixels += cut_rows(&cutter, primitive);
    if (cutter.rows)
        finish_batch(unit, plan, batch, cutter.rows, cutter.granules, false);
}
