/* What a pixel sees of the next one and of the one before: a plane moved by a lane, and mended at
 * the ends of each row. */
#include "simd/kernels.h"
#include "simd/pixel/depth.h"

static void move_plane(const vec *from, int32_t lanes, size_t vectors, vec *to)
{
    for (size_t i = 0; i < vectors; i++)
        to[i] = load((const uint16_t *)(from + i) + lanes);
}

void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next)
{
    if (!source.step) {
        for (size_t i = 0; i < batch->vectors; i++)
            next[i] = *source.values;
        return;
    }
    move_plane(source.values, batch->direction, batch->vectors, next);
    for (const batch_row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        int32_t last_x = last_x_of(batch, &row->span);
        int32_t x =
            batch->direction > 0 ? max32(row->span.covered_end - 1, row->span.left) : last_x;
        for (; x <= last_x; x++)
            lanes_of(next)[lane_of(batch, row, x)] =
                lane_in(source, lane_of(batch, row, x + batch->direction));
    }
}

static void read_leftovers_at(htx_unit *unit, int32_t x, int32_t y)
{
    htx_site site = site_of(&unit->state, x, y);
    unit->reference->read_leftovers(unit, &site);
}

static void read_memory(const htx_state *state, const draw_plan *plan, pixel_batch *batch)
{
    const draw_target *target = &batch->target;
    for (size_t i = 0; i < batch->drawn_vectors; i++) {
        const uint32_t *offsets = batch->offsets + i * GRANULES;
        colors color = colors_in(read_pixels(target, offsets, batch->deep), batch->deep,
                                 has_render(state, HTX_RENDER_IMAGE_READ));
        batch->memory[RED][i] = color.r;
        batch->memory[GREEN][i] = color.g;
        batch->memory[BLUE][i] = color.b;
        batch->memory[ALPHA][i] = color.a;
        if (plan->reads_depth)
            batch->memory[SLOPE][i] = slope_log2_in(
                read_halfwords(target->depth, target->depth_hidden, offsets, target->swizzled));
    }
}

void KERNEL(look_back)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    read_memory(&unit->state, plan, batch);
    for (unsigned n = RED; n <= SLOPE; n++)
        move_plane(batch->memory[n], -batch->direction, batch->drawn_vectors,
                   batch->previous_memory[n]);

    const htx_leftovers *before = &unit->leftovers;
    for (const batch_row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        const row_span *span = &row->span;
        if (batch->direction < 0 && span->covered_end == span->right)
            read_leftovers_at(unit, span->right, span->y);
        if (span->left < span->covered_end) {
            size_t lane =
                lane_of(batch, row, batch->direction > 0 ? span->left : span->covered_end - 1);
            const int32_t values[] = {before->memory.r, before->memory.g, before->memory.b,
                                      before->memory.a >> 5, before->memory_slope_log2};
            for (unsigned n = RED; n <= SLOPE; n++)
                lanes_of(batch->previous_memory[n])[lane] = (uint16_t)values[n];
        }
        read_leftovers_at(unit, last_x_of(batch, span), span->y);
    }
}
