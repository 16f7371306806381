/* Which coordinates and tiles a pixel samples.
 *
 * The texture unit runs ahead of the combiner, and has no gap between one span and the next. So the
 * pixel after a span's last, which the combiner can see, is often the start of the next span. Short
 * spans are padded with idle clocks in which the coordinates just run on. */
#include "ref/rdp/stages.h"

enum { SHORTEST_UNPADDED_1CYCLE = 9, SHORTEST_UNPADDED_2CYCLE = 4 };

static htx_point point_here(const htx_unit *unit, const htx_cursor *at, int32_t ahead)
{
    return htx_ref_project(&unit->state, at->primitive, at->span, steps_from_edge(at) + ahead,
                           false);
}

static htx_point point_in_next_span(const htx_unit *unit, const htx_cursor *at, int32_t steps,
                                    bool below)
{
    return htx_ref_project(&unit->state, at->primitive, at->next_span, steps, below);
}

static bool wants_lod(const htx_state *state, uint32_t inputs)
{
    return has_mode(state, HTX_MODE_LOD) || inputs & USES_LOD;
}

/* How many clocks after this pixel the next span starts, if that is soon. */
static int32_t clocks_to_next_span(const htx_cursor *at, int32_t shortest_unpadded)
{
    if (!at->next_span->exists)
        return INT32_MAX;
    int32_t padding = max32(shortest_unpadded - at->span->hidden_by_scissor - at->span->length, 0);
    return at->span->length + padding - at->index;
}

/* One cycle leaves no time to look at the scanline below. The step is measured between the next
 * two pixels instead, and backwards if the second of them is in another span. */
static htx_lod lod_1cycle(const htx_unit *unit, const htx_cursor *at, int32_t clocks_left)
{
    htx_point from;
    htx_point to;
    if (clocks_left <= 1) {
        from = point_in_next_span(unit, at, 1 - clocks_left, false);
        to = point_in_next_span(unit, at, 2 - clocks_left, false);
    } else {
        from = point_here(unit, at, 1);
        to = point_here(unit, at, clocks_left == 2 ? -1 : 2);
    }
    return htx_ref_lod(&unit->state, at->primitive, from, to, to);
}

void htx_ref_texture_1cycle(const htx_pipeline *pipeline, const htx_cursor *at, htx_pixel *pixel)
{
    const htx_unit *unit = pipeline->unit;
    uint32_t inputs = pipeline->needs.inputs[1];
    if (!(inputs & (USES_TEXEL0 | USES_TEXEL1 | USES_LOD)))
        return;

    int32_t clocks_left = clocks_to_next_span(at, SHORTEST_UNPADDED_1CYCLE);
    uint32_t tile = at->primitive->tile;
    if (wants_lod(&unit->state, inputs)) {
        htx_lod lod = lod_1cycle(unit, at, clocks_left);
        tile = lod.tile[0];
        pixel->lod_fraction = lod.fraction;
    }
    htx_point point =
        clocks_left == 0 ? point_in_next_span(unit, at, 0, false) : point_here(unit, at, 0);
    htx_ref_sample(pipeline, tile, point, NULL, &pixel->sample[0]);
}

/* After a span's last pixel, the first texel has that span's coordinates but a level from the next
 * span, and the second texel is already the next span's first. */
static void texture_between_spans(const htx_pipeline *pipeline, const htx_cursor *at,
                                  htx_pixel *pixel)
{
    const htx_unit *unit = pipeline->unit;
    const htx_state *state = &unit->state;
    htx_point start = point_in_next_span(unit, at, 0, false);
    htx_point below = point_in_next_span(unit, at, 0, true);
    htx_point beside = point_in_next_span(unit, at, 1, false);
    htx_lod half_measured = htx_ref_lod(state, at->primitive, start, below, below);
    htx_lod measured = htx_ref_lod(state, at->primitive, start, below, beside);

    pixel->lod_fraction = half_measured.fraction;
    htx_ref_sample(pipeline, half_measured.tile[0], point_here(unit, at, 0), NULL,
                   &pixel->sample[0]);
    htx_ref_sample(pipeline, measured.tile[0], start, NULL, &pixel->sample[1]);
}

/* The oracle models the change of span only where this pixel's own result can show it. */
static bool shows_next_pixel(const htx_pipeline *pipeline)
{
    uint32_t first_alpha = formula_inputs(pipeline->combine[0].alpha);
    return cycle_inputs(pipeline->combine[1]) & USES_TEXEL1 ||
           (has_render(&pipeline->unit->state, HTX_RENDER_ALPHA_COMPARE) &&
            first_alpha & (USES_TEXEL0 | USES_TEXEL1 | USES_LOD));
}

void htx_ref_texture_2cycle(const htx_pipeline *pipeline, const htx_cursor *at, htx_pixel *pixel)
{
    const htx_unit *unit = pipeline->unit;
    const htx_state *state = &unit->state;
    uint32_t first = pipeline->needs.inputs[0];
    uint32_t second = pipeline->needs.inputs[1];
    if (!((first | second) & (USES_TEXEL0 | USES_TEXEL1 | USES_LOD)))
        return;
    if (clocks_to_next_span(at, SHORTEST_UNPADDED_2CYCLE) == 0 && shows_next_pixel(pipeline)) {
        texture_between_spans(pipeline, at, pixel);
        return;
    }

    htx_point point = point_here(unit, at, 0);
    htx_lod lod = {{at->primitive->tile, (at->primitive->tile + 1) & 7}, 0};
    if (wants_lod(state, first | second)) {
        htx_point below =
            htx_ref_project(state, at->primitive, at->span, steps_from_edge(at), true);
        lod = htx_ref_lod(state, at->primitive, point, point_here(unit, at, 1), below);
    }
    pixel->lod_fraction = lod.fraction;
    htx_ref_sample(pipeline, lod.tile[0], point, NULL, &pixel->sample[0]);

    /* By the second cycle the texels have moved up, so its TEXEL0 is the second one. */
    if (first & USES_TEXEL1 || second & USES_TEXEL0)
        htx_ref_sample(pipeline, lod.tile[1], point, &pixel->sample[0].result, &pixel->sample[1]);
}
