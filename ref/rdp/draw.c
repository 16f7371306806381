/* The reference as a back end: a primitive is drawn span by span, from the top. */
#include "ref/rdp/stages.h"

const htx_backend_ops htx_ref_backend = {
    .load = htx_ref_load, .draw = htx_ref_draw, .scanout = htx_ref_scanout};

void htx_ref_draw(htx_unit *unit, const htx_primitive *primitive)
{
    if (unit->state.color_image.size == HTX_8BIT)
        begin_byte_writes(unit);

    htx_pipeline pipeline;
    htx_ref_begin_pipeline(&pipeline, unit, primitive);

    htx_span span;
    htx_span next;
    htx_ref_find_span(&unit->state, primitive, primitive->top_y >> 2, &next);

    while (next.y * 4 < primitive->end_y) {
        /* The texture unit runs ahead of the rest, so at a span's end it sees the next one. */
        span = next;
        htx_ref_find_span(&unit->state, primitive, span.y + 1, &next);
        if (!span.exists)
            continue;

        htx_cursor start = {primitive, &span, &next, 0};
        switch (cycle_type(&unit->state)) {
        case HTX_1CYCLE: htx_ref_span_1cycle(&pipeline, start); break;
        case HTX_2CYCLE: htx_ref_span_2cycle(&pipeline, start); break;
        case HTX_COPY: htx_ref_span_copy(unit, start); break;
        case HTX_FILL: htx_ref_span_fill(unit, start); break;
        }
        unit->stats.pixels += (uint32_t)span.length;
        unit->stats.reference_pixels += (uint32_t)span.length;
    }
}

bool htx_ref_has_span(const htx_state *state, const htx_primitive *primitive)
{
    htx_span span = {.exists = false};
    for (int32_t y = primitive->top_y >> 2; y * 4 < primitive->end_y && !span.exists; y++)
        htx_ref_find_span(state, primitive, y, &span);
    return span.exists;
}
