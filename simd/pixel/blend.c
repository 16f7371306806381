/* The first of the blender's two cycles, and its divider. */
#include "simd/pixel/blend.h"
#include "simd/pixel/look_back.h"

vec KERNEL(divide_like_the_chip)(vec dividend, vec divisor)
{
    vec remainder = (dividend >> 8 & 7) - divisor;
    vec quotient = splat(0);
    for (uint16_t place = 8; place-- > 0;) {
        vec addend = pick(has_bit(quotient, 1), 16 - divisor, divisor);
        remainder = (remainder & 7) * 2 + (dividend >> place & 1) + addend;
        quotient = quotient * 2 + (remainder >> 4 & 1);
    }
    return quotient;
}

INLINE void blend_first(const merge_job *job, htx_blend_selectors select)
{
    const draw_plan *plan = job->plan;
    pixel_batch *batch = job->batch;
    plane *memory = batch->neighbors.memory;
    blender_inputs in = {.blend = splat_color(&job->state->blend),
                         .fog = splat_color(&job->state->fog)};
    const operand rgb[3] = {plan->color[RED], plan->color[GREEN], plan->color[BLUE]};
    bool are_bytes = plan->gives_bytes && !batch->wide_texels;

    for (size_t i = job->first, end = job->end; i < end; i++) {
        const vec *dither = plan->dithers_alpha ? &batch->noise.alpha_dither[i] : NULL;
        in.pixel = color_at(rgb, i, are_bytes);
        in.pixel.a =
            final_alpha(plan->render, value_of(plan->color[ALPHA], i), batch->cover.drawn[i],
                        dither, plan->keys ? &batch->combiner.key_alpha[i] : NULL);
        in.shade_alpha = dithered_alpha(batch->shade[ALPHA][i], dither);
        found_memory found = unpack_memory(memory[0][i], memory[1][i]);
        in.memory = found.color;
        in.steeper_by = SPREAD((vec)OWNERS(batch, i, scalars), SLOPE_LOG2_LANE) -
                        (plan->reads_depth ? found.slope_log2 : splat(15));

        blender_terms terms = select_terms(select, &in);
        colors result = mix(select, &terms);
        batch->blended[RED][i] = result.r;
        batch->blended[GREEN][i] = result.g;
        batch->blended[BLUE][i] = result.b;
    }
}

void KERNEL(blend_first)(htx_unit *unit, const merge_job *job)
{
    const uint32_t selectors = HTX_BLENDER(0, 3, 3, 3, 3);
    const uint32_t fog = HTX_BLENDER(0, HTX_BLEND_FOG_COLOR, HTX_BLEND_A_SHADE, HTX_BLEND_PIXEL,
                                     HTX_BLEND_B_INVERSE);
    bool is_fog = (unit->state.render & selectors) == fog;
    ran(unit, is_fog ? "fog" : "blend-first");
    if (is_fog)
        blend_first(job, blend_selectors(fog, 0));
    else
        blend_first(job, blend_selectors(unit->state.render, 0));
}
