/* The reference as a back end: a primitive is drawn span by span, from the top. */
#include "ref/rdp/stages.h"
#include "ref/vi/vi.h"

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    if (unit->state.color_image.size == HTX_8BIT)
        begin_byte_writes(unit);

    htx_pipeline pipeline;
    htx_ref_begin_pipeline(&pipeline, unit, primitive);

    htx_span span;
    htx_span next;
    htx_ref_find_span(&unit->state, primitive, first_row_of(primitive), &next);

    while (next.y < end_row_of(primitive)) {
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

static bool has_span(const htx_state *state, const htx_primitive *primitive)
{
    htx_span span = {.exists = false};
    for (int32_t y = first_row_of(primitive); y < end_row_of(primitive) && !span.exists; y++)
        htx_ref_find_span(state, primitive, y, &span);
    return span.exists;
}

const htx_backend_ops htx_ref_backend = {.load = htx_ref_load,
                                         .draw = draw,
                                         .read_leftovers = htx_ref_read_leftovers,
                                         .has_span = has_span,
                                         .scanout = htx_ref_scanout,
                                         .read_image = htx_ref_read_image};
