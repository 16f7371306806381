/* Cutting any primitive's spans into batches. */
#include "simd/kernels.h"

typedef struct row_cutter {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    bool lists_rows; /* a stage needs them all, and not only the last */
    size_t rows, granules;
    size_t limit; /* the granules at which the batch is full */
    span_table spans;
    granule_runs runs;
} row_cutter;

INLINE quad moved(quad at_origin, const uint32_t *per_x, int32_t pixels)
{
    return at_origin + load_quad(per_x) * (uint32_t)pixels;
}

static void add_tail(pixel_batch *batch, batch_row *row, size_t granule)
{
    const uint32_t *per_x = batch->primitive->per_x;
    int32_t x = tail_x_of(batch, &row->span);
    row->tail_lane = (uint32_t)granule * 8;
    granules_of(batch->places)[granule] =
        (quad){(uint32_t)(uint16_t)x << 16 * LOW_HALF | (uint32_t)row->span.y << 16 * HIGH_HALF};
    granules_of(batch->shades)[granule] = moved(row->shade, per_x + ATTR_R, x - row->run_x);
    granules_of(batch->depths_and_points)[granule] =
        moved(row->point, per_x + ATTR_S, x - row->run_x);
}

static void finish_batch(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, size_t rows,
                         size_t granules, bool has_following)
{
    size_t end = granules;
    for (size_t i = 0; i < rows && plan->looks_ahead; i++)
        add_tail(batch, &batch->rows[i], end++);
    if (!has_following) {
        batch_row *last = &batch->rows[rows - 1];
        int32_t x = last_combined_x(batch, plan, &last->span);
        if (!plan->looks_ahead && !in_granules(last, x))
            add_tail(batch, last, end++);
        batch->last_x = last_x_of(batch, &last->span);
        batch->last_y = last->span.y;
        batch->last_combined_lane = lane_of(batch, last, x);
    }
    batch->row_count = rows;

    batch->has_following = has_following;
    set_granules(batch, granules, end);
    for (size_t i = granules; i < batch->vectors * GRANULES; i++)
        granules_of(batch->ranges)[i] = (quad){0};
    KERNEL(run_batch)(unit, plan, batch);
}

/* Describes a row whose granules are the batch's last. */
static void list_row(row_cutter *cutter, size_t index, int32_t y)
{
    pixel_batch *batch = cutter->batch;
    uint32_t granules = (uint32_t)cutter->runs.granules.row[index];
    uint32_t first = (uint32_t)cutter->granules - granules;
    cutter->rows = cutter->lists_rows ? cutter->rows + 1 : 1;
    batch->rows[cutter->rows - 1] = (batch_row){granules_of(batch->shades)[first],
                                                granules_of(batch->depths_and_points)[first],
                                                span_in(&cutter->spans, index, y),
                                                cutter->runs.x.row[index],
                                                first * 8,
                                                granules * 8,
                                                0};
    if (cutter->rows == BATCH_ROWS)
        cutter->limit = 0;
}

/* Draws the batch so far, with this row as the one that follows. */
static void make_room(row_cutter *cutter, size_t index, int32_t y, const wide *points)
{
    batch_row *following = &cutter->batch->rows[cutter->rows];
    following->point = load_quad(points);
    following->span = span_in(&cutter->spans, index, y);
    following->run_x = cutter->runs.x.row[index];
    finish_batch(cutter->unit, cutter->plan, cutter->batch, cutter->rows, cutter->granules, true);
    cutter->rows = cutter->granules = 0;
    cutter->limit = FULL_BATCH;
}

/* The images seldom fit the nearer caches, and the stages before the merge give time to fetch. */
INLINE void prefetch_row(const draw_target *target, bool deep, size_t offset)
{
    __builtin_prefetch(target->color + (offset << deep) * 2);
    __builtin_prefetch(target->color_hidden + (offset << deep));
    __builtin_prefetch(target->depth + offset * 2);
    __builtin_prefetch(target->depth_hidden + offset);
}

/* What each row's first granule starts from, as words that can be loaded into every lane. */
typedef struct row_words {
    uint32_t steps[LANES]; /* from where the attributes start */
    uint32_t x_fraction[LANES], offset[LANES], place[LANES];
} row_words;

INLINE void find_words(const row_cutter *cutter, int32_t top, row_words *words)
{
    vec x = cutter->runs.x.all;
    vec y = lane_numbers() + splat(top);
    vec steps = x - cutter->spans.origin_x.all;
    vec width = splat(cutter->unit->state.color_image.width);
    vec offset = y * width + x;
    store_zipped(words->steps, steps, shift_signed(steps, 15));
    store_zipped(words->x_fraction, cutter->spans.x_fraction.all, splat(0));
    store_zipped(words->offset, offset,
                 increment(greater(x ^ 0x8000, offset ^ 0x8000), mul_high_unsigned(y, width)));
    store_zipped(words->place, x, y);
}

/* The rows from `top` to `end`, at most LANES. `plain` ones are drawn in place on a 16-bit image,
 * and none is listed or overshoots. */
INLINE void cut_rows(row_cutter *cutter, int32_t top, int32_t end, bool with_shade, bool plain)
{
    pixel_batch *batch = cutter->batch;
    const htx_primitive *primitive = batch->primitive;
    const span_table *spans = &cutter->spans;
    const gradient_set shade = gradients_of(primitive, ATTR_R);
    const gradient_set point = gradients_of(primitive, ATTR_S);
    const draw_target target = batch->target;
    wide shade_on_edge = on_edge(&shade, primitive, top);
    wide point_on_edge = on_edge(&point, primitive, top);
    row_words words;
    find_words(cutter, top, &words);
    size_t at = cutter->granules;
    uint32_t pixels = 0;
    size_t last = 0;

    for (size_t i = 0; i < (size_t)(end - top);
         i++, shade_on_edge += shade.per_edge, point_on_edge += point.per_edge) {
        if (!spans->length.row[i])
            continue;
        wide steps = (granule_numbers() << 3) + words.steps[i];
        wide points = at_origin(&point, point_on_edge, words.x_fraction[i]) + point.per_x * steps;
        wide shades = at_origin(&shade, shade_on_edge, words.x_fraction[i]) + shade.per_x * steps;
        if (__builtin_expect(at >= cutter->limit, 0)) {
            wide copy = points;
            cutter->granules = at;
            make_room(cutter, i, top + (int32_t)i, &copy);
            at = 0;
        }
        if (plain || !batch->staged)
            prefetch_row(&target, !plain && batch->deep, words.offset[i]);

        quad offsets = (quad){0, 8, 16, 24} + words.offset[i];
        wide places = (granule_numbers() << 3) + words.place[i];
        vec ranges = (vec)repeat(spans->ranges[i]) - SPREAD((vec)places, LOW_HALF) * 2;
        size_t after = at + (size_t)cutter->runs.granules.row[i];
        for (;;) {
            memcpy(batch->offsets + at, &offsets, sizeof offsets);
            store(granules_of(batch->places) + at, low_lane_first((vec)places));
            store(granules_of(batch->ranges) + at, ranges);
            store(granules_of(batch->depths_and_points) + at, (vec)points);
            if (with_shade)
                store(granules_of(batch->shades) + at, (vec)shades);
            at += GRANULES;
            if (at >= after)
                break;
            offsets += LANES;
            places += LANES;
            ranges -= 2 * LANES;
            points += point.per_x * (uint32_t)LANES;
            shades += shade.per_x * (uint32_t)LANES;
        }
        at = after;
        pixels += (uint16_t)spans->length.row[i];
        last = i;
        if (!plain && cutter->runs.overshoots.row[i])
            cutter->limit = 0;
        if (!plain && cutter->lists_rows) {
            cutter->granules = at;
            list_row(cutter, i, top + (int32_t)i);
        }
    }
    cutter->granules = at;
    if (pixels && !cutter->lists_rows)
        list_row(cutter, last, top + (int32_t)last);
    cutter->unit->stats.pixels += pixels;
}

void KERNEL(draw_rows)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_primitive *primitive = batch->primitive;
    const htx_state *state = &unit->state;
    row_cutter cutter;
    cutter.unit = unit;
    cutter.plan = plan;
    cutter.batch = batch;
    cutter.lists_rows = plan->needs_rows || batch->staged;
    cutter.rows = cutter.granules = 0;
    cutter.limit = FULL_BATCH;
    batch->upright = false;
    ran(unit, "rows");

    for (int32_t top = first_row_of(primitive); top < end_row_of(primitive); top += LANES) {
        int32_t end = min32(end_row_of(primitive), top + LANES);
        KERNEL(walk_edges)(&state->scissor, primitive, top, &cutter.spans);
        place_runs(batch, state->color_image.width, cutter.spans.left.all,
                   cutter.spans.covered_end.all, &cutter.runs);
        if (cutter.lists_rows || batch->deep || any(~is_zero(cutter.runs.overshoots.all)))
            cut_rows(&cutter, top, end, true, false);
        else if (plan->shade_color || plan->shade_alpha)
            cut_rows(&cutter, top, end, true, true);
        else
            cut_rows(&cutter, top, end, false, true);
    }
    if (cutter.rows)
        finish_batch(unit, plan, batch, cutter.rows, cutter.granules, false);
}
