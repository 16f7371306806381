/* One-cycle and two-cycle mode: the order of the stages, and what each sees of its neighbours.
 * Every pixel of a span goes through, covered or not. */
#include "ref/rdp/stages.h"

void htx_ref_begin_pipeline(htx_pipeline *pipeline, htx_unit *unit, const htx_primitive *primitive)
{
    *pipeline = (htx_pipeline){
        .unit = unit,
        .primitive = primitive,
        .combine = {combine_cycle_of(&unit->state, 0), combine_cycle_of(&unit->state, 1)}};
    pipeline->needs = find_needs(unit, pipeline->combine);
    htx_ref_begin_combiner(pipeline);
}

/* The stages that need nothing but the pixel's position. */
FLATTENED static void begin_pixel(const htx_pipeline *pipeline, const htx_cursor *at,
                                  htx_pixel *pixel)
{
    const htx_unit *unit = pipeline->unit;
    const htx_state *state = &unit->state;
    int32_t x = at->span->first_x + at->index * at->span->direction;
    if (is_watched(unit, x, at->span->y))
        *pixel = (htx_pixel){0};
    pixel->x = x;
    pixel->y = at->span->y;
    pixel->cycle = cycle_type(state);

    htx_ref_cover(at->span, pixel);
    if (pipeline->needs.shade)
        htx_ref_interpolate_shade(at, pixel);
    if (pipeline->needs.depth)
        htx_ref_interpolate_depth(at, pixel);
    htx_ref_choose_dither(pipeline, pixel);
    if (pixel->cycle == HTX_1CYCLE)
        htx_ref_texture_1cycle(pipeline, at, pixel);
    else
        htx_ref_texture_2cycle(pipeline, at, pixel);
}

static htx_verdict judge(const htx_state *state, const htx_pixel *pixel, bool passes_depth)
{
    /* Without anti-aliasing, the first sample point alone decides. */
    bool covered =
        has_render(state, HTX_RENDER_ANTIALIAS) ? pixel->coverage != 0 : pixel->samples & 1;
    if (!covered)
        return HTX_REJECTED_COVERAGE;
    if (has_render(state, HTX_RENDER_ALPHA_COMPARE) &&
        pixel->compare_alpha < pixel->alpha_threshold)
        return HTX_REJECTED_ALPHA;
    return passes_depth ? HTX_WRITTEN : HTX_REJECTED_DEPTH;
}

/* The stages after the combiner. */
static void finish_pixel(const htx_pipeline *pipeline, const htx_pixel *next, htx_pixel *pixel)
{
    htx_unit *unit = pipeline->unit;
    const htx_primitive *primitive = pipeline->primitive;
    const htx_state *state = &unit->state;
    htx_site site = site_of(state, pixel->x, pixel->y);
    pixel->address = site.color_address;
    htx_ref_read_pixel(&unit->memory, &site, &pixel->memory);
    htx_ref_read_depth(&unit->memory, &site, &pixel->memory_depth, &pixel->memory_slope_log2);
    pixel->verdict = judge(state, pixel, htx_ref_test_depth(state, primitive, pixel));

    if (pixel->verdict == HTX_WRITTEN) {
        htx_ref_dither(state, htx_ref_blend(pipeline, next, pixel), pixel);
        htx_ref_write_pixel(unit, pixel);
        if (has_render(state, HTX_RENDER_DEPTH_UPDATE))
            htx_ref_write_depth(unit, primitive, pixel);
    }
    unit->leftovers.memory = pixel->memory;
    unit->leftovers.memory_slope_log2 = pixel->memory_slope_log2;
    if (is_watched(unit, pixel->x, pixel->y))
        unit->observer->on_pixel(unit->observer->user, pixel);
}

FLATTENED void htx_ref_read_leftovers(htx_unit *unit, const htx_site *site)
{
    int32_t depth = 0;
    htx_ref_read_pixel(&unit->memory, site, &unit->leftovers.memory);
    htx_ref_read_depth(&unit->memory, site, &depth, &unit->leftovers.memory_slope_log2);
}

FLATTENED void htx_ref_span_1cycle(htx_pipeline *pipeline, htx_cursor at)
{
    htx_pixel *pixels = pipeline->pixels;
    begin_pixel(pipeline, &at, &pixels[0]);

    for (int32_t i = 0; i < at.span->length; i++) {
        htx_pixel *pixel = &pixels[i & 1];
        htx_pixel *next = &pixels[~i & 1];
        at.index = i + 1;

        /* There is one texel a clock, so TEXEL1 is the next pixel's, even past the span's end. */
        if (at.index < at.span->length || pipeline->needs.inputs[1] & USES_TEXEL1)
            begin_pixel(pipeline, &at, next);
        htx_ref_combine_last(pipeline, &pixel->sample[0].result, &next->sample[0].result, pixel);
        pixel->compare_alpha = pixel->color.a;
        finish_pixel(pipeline, NULL, pixel);
    }
}

FLATTENED void htx_ref_span_2cycle(htx_pipeline *pipeline, htx_cursor at)
{
    htx_pixel *pixels = pipeline->pixels;
    begin_pixel(pipeline, &at, &pixels[0]);
    htx_ref_combine_first(pipeline, &pixels[0]);

    for (int32_t i = 0; i < at.span->length; i++) {
        htx_pixel *pixel = &pixels[i & 1];
        htx_pixel *next = &pixels[~i & 1];
        at.index = i + 1;
        begin_pixel(pipeline, &at, next);

        /* A clock later the texels have moved up: TEXEL0 is the second, TEXEL1 the next pixel's
         * first. */
        htx_ref_combine_last(pipeline, &pixel->sample[1].result, &next->sample[0].result, pixel);

        /* The alpha test sees the combiner's output one clock late, when it holds the next pixel's
         * first cycle. */
        htx_ref_combine_first(pipeline, next);
        pixel->compare_alpha = htx_ref_final_alpha(
            &pipeline->unit->state, next->combine[0].result.a, next->coverage, pixel->alpha_dither);
        finish_pixel(pipeline, next, pixel);
    }
}
