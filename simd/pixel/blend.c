/* The first of the blender's two cycles, and its divider. */
#include "simd/pixel/blend.h"
#include "simd/kernels.h"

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

INLINE void blend_first(const htx_state *state, const draw_plan *plan, pixel_batch *batch,
                        htx_blend_selectors select)
{
    blender_inputs in = {.blend = splat_color(&state->blend), .fog = splat_color(&state->fog)};
    vec own_slope = splat(batch->primitive->depth_slope_log2);
    operand red = plan->color[RED];
    operand green = plan->color[GREEN];
    operand blue = plan->color[BLUE];
    size_t vectors = batch->drawn_vectors;

    for (size_t i = 0; i < vectors; i++) {
        const vec *dither = plan->dithers_alpha ? &batch->alpha_dither[i] : NULL;
        in.pixel =
            (colors){clamp_to_byte(value_of(red, i)), clamp_to_byte(value_of(green, i)),
                     clamp_to_byte(value_of(blue, i)),
                     final_alpha(plan->render, value_of(plan->color[ALPHA], i), batch->coverage[i],
                                 dither, plan->keys ? &batch->key_alpha[i] : NULL)};
        in.shade_alpha = dithered_alpha(batch->shade[ALPHA][i], dither);
        in.memory = (colors){batch->previous_memory[RED][i], batch->previous_memory[GREEN][i],
                             batch->previous_memory[BLUE][i], batch->previous_memory[ALPHA][i]};
        in.steeper_by =
            own_slope - (plan->reads_depth ? batch->previous_memory[SLOPE][i] : splat(15));

        blender_terms terms = select_terms(select, &in);
        colors result = mix(select, &terms);
        batch->blended[RED][i] = result.r;
        batch->blended[GREEN][i] = result.g;
        batch->blended[BLUE][i] = result.b;
    }
}

void KERNEL(blend_first)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const uint32_t selectors = HTX_BLENDER(0, 3, 3, 3, 3);
    const uint32_t fog = HTX_BLENDER(0, HTX_BLEND_FOG_COLOR, HTX_BLEND_A_SHADE, HTX_BLEND_PIXEL,
                                     HTX_BLEND_B_INVERSE);
    bool is_fog = (unit->state.render & selectors) == fog;
    ran(unit, is_fog ? "fog" : "blend-first");
    if (is_fog)
        blend_first(&unit->state, plan, batch, blend_selectors(fog, 0));
    else
        blend_first(&unit->state, plan, batch, blend_selectors(unit->state.render, 0));
}
