/* The texture stage: which coordinates and tiles each pixel samples.
 *
 * The texture unit runs on from one span into the next, so a few lanes at each row's end get their
 * coordinates replaced before they are used. */
#include "simd/texture/sampling.h"

/* A tail's last lane is spare. It samples the start of the next span. */
enum { SPARE_LANE = 7 };

/* What moves S, T and W some pixels along the span, and perhaps one scanline down. */
static quad offset_to(const pixel_batch *batch, int32_t ahead, bool below)
{
    const htx_primitive *primitive = batch->primitive;
    quad along = load_quad(primitive->per_x + ATTR_S) * (uint32_t)(ahead * batch->direction);
    return below ? along + (load_quad(primitive->per_y + ATTR_S) & ~0x7FFFU) : along;
}

static quad origin_point(const pixel_batch *batch, const batch_row *row)
{
    return row->point +
           offset_to(batch, (row->span.origin_x - row->run_x) * batch->direction, false);
}

static void set_point(point_planes *points, size_t lane, quad point)
{
    lanes_of(points->s)[lane] = (uint16_t)(point[0] >> 16);
    lanes_of(points->t)[lane] = (uint16_t)(point[1] >> 16);
    lanes_of(points->w)[lane] = (uint16_t)(point[2] >> 16);
}

/* The row that follows on the next scanline, or NULL. */
static const batch_row *next_span(const pixel_batch *batch, size_t index)
{
    const batch_row *row = &batch->rows[index];
    bool follows = index + 1 < batch->row_count || batch->has_following;
    return follows && row[1].span.y == row->span.y + 1 ? row + 1 : NULL;
}

/* Where the span's pixel would be that comes one clock before the next span's first. Short spans
 * are padded with idle clocks. */
static int32_t last_clock_x(const pixel_batch *batch, const row_span *span,
                            int32_t shortest_unpadded)
{
    int32_t steps = (last_x_of(batch, span) - span->origin_x) * batch->direction;
    return span->origin_x + max32(steps, shortest_unpadded - 1) * batch->direction;
}

/* Whether anything can see the pixel: it is in the covered part, or at the end of the span. */
static bool is_in_batch(const pixel_batch *batch, const draw_plan *plan, const row_span *span,
                        int32_t x)
{
    int32_t first = batch->direction > 0 ? span->left : span->covered_end - 1;
    int32_t past_end = (x - last_x_of(batch, span)) * batch->direction;
    return (x - first) * batch->direction >= 0 &&
           (plan->looks_ahead ? past_end <= 1 : past_end <= 0 && x < span->covered_end);
}

static void end_1cycle_span(const draw_plan *plan, pixel_batch *batch, const batch_row *row,
                            const batch_row *next)
{
    int32_t last_x = last_clock_x(batch, &row->span, 9);
    for (int32_t clocks_left = 0; clocks_left <= 2; clocks_left++) {
        int32_t x = last_x + (1 - clocks_left) * batch->direction;
        if (!is_in_batch(batch, plan, &row->span, x))
            continue;
        size_t lane = lane_of(batch, row, x);
        if (clocks_left == 2) {
            int32_t steps = (x - row->span.origin_x) * batch->direction;
            set_point(&batch->lod_points[1], lane,
                      origin_point(batch, row) + offset_to(batch, steps - 1, false));
            continue;
        }
        set_point(&batch->lod_points[0], lane,
                  origin_point(batch, next) + offset_to(batch, 1 - clocks_left, false));
        set_point(&batch->lod_points[1], lane,
                  origin_point(batch, next) + offset_to(batch, 2 - clocks_left, false));
        if (clocks_left == 0)
            set_point(&batch->here, lane, origin_point(batch, next));
    }
}

/* The lane after a two-cycle span that has no padding, or SIZE_MAX. */
static size_t lane_between_spans(const pixel_batch *batch, size_t index)
{
    const batch_row *row = &batch->rows[index];
    int32_t last_x = last_x_of(batch, &row->span);
    if (!next_span(batch, index) || last_clock_x(batch, &row->span, 4) != last_x)
        return SIZE_MAX;
    return lane_of(batch, row, last_x + batch->direction);
}

static void end_2cycle_span(pixel_batch *batch, size_t index, const batch_row *next)
{
    size_t lane = lane_between_spans(batch, index);
    if (lane == SIZE_MAX)
        return;
    size_t spare = batch->rows[index].tail_lane + SPARE_LANE;
    quad below = origin_point(batch, next) + offset_to(batch, 0, true);
    set_point(&batch->lod_points[0], lane, origin_point(batch, next));
    set_point(&batch->lod_points[1], lane, below);
    set_point(&batch->lod_points[2], lane, below);

    set_point(&batch->here, spare, origin_point(batch, next));
    set_point(&batch->lod_points[0], spare, origin_point(batch, next));
    set_point(&batch->lod_points[1], spare, origin_point(batch, next) + offset_to(batch, 1, false));
    set_point(&batch->lod_points[2], spare, below);
}

static void end_spans(const draw_plan *plan, pixel_batch *batch)
{
    for (size_t i = 0; i < batch->row_count; i++) {
        const batch_row *next = next_span(batch, i);
        if (next && plan->two_cycles)
            end_2cycle_span(batch, i, next);
        else if (next)
            end_1cycle_span(plan, batch, &batch->rows[i], next);
    }
}

/* Between two spans, the second texel is already the next span's first. */
static void take_spare_texels(pixel_batch *batch)
{
    for (size_t i = 0; i < batch->row_count; i++) {
        size_t lane = lane_between_spans(batch, i);
        for (unsigned channel = RED; channel <= ALPHA && lane != SIZE_MAX; channel++)
            lanes_of(batch->texel[1][channel])[lane] =
                lanes_of(batch->texel[0][channel])[batch->rows[i].tail_lane + SPARE_LANE];
    }
}

/* Samples each tile that the level of detail chose, over the vectors that have it. */
static void sample_levels(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, unsigned cycle)
{
    const vec *tiles = batch->lod_tile[cycle];
    vec lowest = tiles[0];
    vec highest = tiles[0];
    for (size_t i = 1; i < batch->vectors; i++) {
        lowest = minimum(lowest, tiles[i]);
        highest = maximum(highest, tiles[i]);
    }
    int first_tile = least(lowest);
    int last_tile = greatest(highest);

    for (int tile = first_tile; tile <= last_tile; tile++) {
        sampling job = {&unit->state.tile[tile], cycle, 0, batch->vectors,
                        tile == first_tile ? batch->texel[cycle] : batch->one_tile};
        while (job.first < job.end && !any(equal(tiles[job.first], splat(tile))))
            job.first++;
        while (job.first < job.end && !any(equal(tiles[job.end - 1], splat(tile))))
            job.end--;
        KERNEL(sample)(unit, plan, batch, &job);

        for (size_t i = job.first; i < job.end && tile != first_tile; i++) {
            mask chosen = equal(tiles[i], splat(tile));
            for (unsigned channel = RED; channel <= ALPHA; channel++)
                batch->texel[cycle][channel][i] =
                    pick(chosen, batch->one_tile[channel][i], batch->texel[cycle][channel][i]);
        }
    }
}

void KERNEL(texture)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    const htx_primitive *primitive = batch->primitive;
    bool perspective = has_mode(state, HTX_MODE_PERSPECTIVE);
    bool picks_levels = has_mode(state, HTX_MODE_LOD);
    /* With one level and nothing before it, every pixel is past the last. */
    bool measures = plan->wants_lod &&
                    (primitive->max_level || has_mode(state, HTX_MODE_DETAIL | HTX_MODE_SHARPEN));

    KERNEL(find_points)(batch, (quad){0}, perspective, &batch->here);
    if (measures) {
        /* One cycle measures between the next two pixels, and two cycles across and down. */
        int32_t from = plan->two_cycles ? 0 : 1;
        for (int32_t i = 0; i < (plan->two_cycles ? 3 : 2); i++) {
            quad offset = offset_to(batch, i < 2 ? from + i : 0, i == 2);
            KERNEL(find_points)(batch, offset, perspective, &batch->lod_points[i]);
        }
    }
    if (plan->sees_next_span) {
        ran(unit, "span-ends");
        end_spans(plan, batch);
    }

    if (measures) {
        ran(unit, "lod");
        KERNEL(find_lod)(state, batch);
    } else if (plan->lod_fraction) {
        for (size_t i = 0; i < batch->vectors; i++)
            batch->lod_fraction[i] = splat(255);
    }
    if (perspective) {
        ran(unit, "perspective");
        KERNEL(project)(batch);
    }

    for (unsigned cycle = 0; cycle < plan->samples; cycle++) {
        if (measures && picks_levels) {
            sample_levels(unit, plan, batch, cycle);
        } else {
            uint32_t tile = (primitive->tile + (picks_levels ? 0 : cycle)) & 7;
            sampling job = {&state->tile[tile], cycle, 0, batch->vectors, batch->texel[cycle]};
            KERNEL(sample)(unit, plan, batch, &job);
        }
    }
    if (plan->sees_next_span && plan->samples == 2)
        take_spare_texels(batch);
}
