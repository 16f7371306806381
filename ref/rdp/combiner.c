/* The colour combiner: (a - b) * c + d on each channel, in nine bits, and the chroma key. */
#include "ref/rdp/stages.h"

static htx_color all(int32_t value)
{
    return (htx_color){value, value, value, value};
}

static void set_input(htx_pipeline *pipeline, htx_combiner_input which, htx_color color)
{
    pipeline->input[which] = (htx_color){nine_bit_value(color.r), nine_bit_value(color.g),
                                         nine_bit_value(color.b), nine_bit_value(color.a)};
}

static void set_with_alpha(htx_pipeline *pipeline, htx_combiner_input which, const htx_color *color)
{
    set_input(pipeline, which, *color);
    pipeline->input[which + IN_COMBINED_ALPHA] = all(pipeline->input[which].a);
}

void htx_ref_begin_combiner(htx_pipeline *pipeline)
{
    const htx_state *state = &pipeline->unit->state;
    set_with_alpha(pipeline, IN_PRIM, &state->prim);
    set_with_alpha(pipeline, IN_ENV, &state->env);
    set_input(pipeline, IN_KEY_CENTER, state->key_center);
    set_input(pipeline, IN_KEY_SCALE, state->key_scale);
    set_input(pipeline, IN_K4, all(state->k4));
    set_input(pipeline, IN_K5, all(state->k5));
    set_input(pipeline, IN_PRIM_LOD_FRACTION, all(state->prim_lod_fraction));
    set_input(pipeline, IN_ONE, all(256));
    set_input(pipeline, IN_ZERO, all(0));
}

static void set_pixel_inputs(htx_pipeline *pipeline, uint32_t used, const htx_color *texel0,
                             const htx_color *texel1, const htx_pixel *pixel)
{
    if (used & USES_COMBINED)
        set_with_alpha(pipeline, IN_COMBINED, &pipeline->unit->leftovers.combined);
    if (used & USES_TEXEL0)
        set_with_alpha(pipeline, IN_TEXEL0, texel0);
    if (used & USES_TEXEL1)
        set_with_alpha(pipeline, IN_TEXEL1, texel1);
    if (used & USES_SHADE)
        set_with_alpha(pipeline, IN_SHADE, &pixel->shade);
    if (used & USES_NOISE)
        set_input(pipeline, IN_NOISE, all(pixel->noise));
    if (used & USES_LOD)
        set_input(pipeline, IN_LOD_FRACTION, all(pixel->lod_fraction));
}

static htx_color operand_bits(const htx_color *input, uint8_t color, uint8_t alpha)
{
    return (htx_color){input[color].r & 511, input[color].g & 511, input[color].b & 511,
                       input[alpha].a & 511};
}

static void record_operands(const htx_color *input, htx_combine_cycle cycle, htx_combine_step *step)
{
    step->a = operand_bits(input, cycle.color.a, cycle.alpha.a);
    step->b = operand_bits(input, cycle.color.b, cycle.alpha.b);
    step->c = operand_bits(input, cycle.color.c, cycle.alpha.c);
    step->d = operand_bits(input, cycle.color.d, cycle.alpha.d);
}

/* The sum with eight bits of fraction, in 17 bits. Unlike the other three, the factor is plain
 * two's complement, so 256 there means -1. */
static int32_t evaluate(int32_t a, int32_t b, int32_t c, int32_t d)
{
    return ((a - b) * sign_extend((uint32_t)c, 9) + d * 256 + 128) & 0x1FFFF;
}

static htx_color sums(const htx_color *in, const htx_combine_cycle *cycle)
{
    const htx_formula *color = &cycle->color;
    const htx_formula *alpha = &cycle->alpha;
    return (htx_color){evaluate(in[color->a].r, in[color->b].r, in[color->c].r, in[color->d].r),
                       evaluate(in[color->a].g, in[color->b].g, in[color->c].g, in[color->d].g),
                       evaluate(in[color->a].b, in[color->b].b, in[color->c].b, in[color->d].b),
                       evaluate(in[alpha->a].a, in[alpha->b].a, in[alpha->c].a, in[alpha->d].a)};
}

/* The result also stays in the chip, for whoever selects COMBINED next. */
static void combine_cycle(htx_pipeline *pipeline, const htx_combine_cycle *cycle,
                          htx_combine_step *step)
{
    const htx_color *in = pipeline->input;
    htx_color sum = sums(in, cycle);
    step->result = (htx_color){sum.r >> 8, sum.g >> 8, sum.b >> 8, sum.a >> 8};
    pipeline->unit->leftovers.combined = step->result;
    if (pipeline->needs.record)
        record_operands(in, *cycle, step);
}

/* How far inside the key's width a channel is. The combiner was set up to give its distance from
 * the key's centre. */
static int32_t key_margin(int32_t sum, int32_t width)
{
    int32_t distance = sign_extend((uint32_t)sum, 17);
    if (distance > 0) /* the negation loses a carry when the low bits are a half */
        distance = (distance & 15) == 8 ? 16 - distance : -distance;
    return width * 16 + distance;
}

static int32_t key_alpha(const htx_state *state, htx_color sum)
{
    int32_t margin =
        min32(key_margin(sum.r, state->key_width.r),
              min32(key_margin(sum.g, state->key_width.g), key_margin(sum.b, state->key_width.b)));
    return clamp32(margin, 0, 255);
}

/* 255 counts as a whole 256, so that an opaque pixel keeps all its coverage. */
static int32_t whole_alpha(int32_t combined)
{
    int32_t alpha = clamp_nine_bits(combined);
    return alpha == 255 ? 256 : alpha;
}

/* In 256ths of a pixel. */
static int32_t weighted_coverage(const htx_state *state, int32_t combined, int32_t coverage)
{
    if (has_render(state, HTX_RENDER_COVERAGE_TIMES_ALPHA))
        return (whole_alpha(combined) * coverage + 4) >> 3;
    return coverage * 32;
}

int32_t htx_ref_final_alpha(const htx_state *state, int32_t combined, int32_t coverage,
                            int32_t dither)
{
    if (has_render(state, HTX_RENDER_ALPHA_FROM_COVERAGE))
        return min32(weighted_coverage(state, combined, coverage), 255);
    return min32(whole_alpha(combined) + dither, 255);
}

void htx_ref_combine_first(htx_pipeline *pipeline, htx_pixel *pixel)
{
    set_pixel_inputs(pipeline, pipeline->needs.inputs[0], &pixel->sample[0].result,
                     &pixel->sample[1].result, pixel);
    combine_cycle(pipeline, &pipeline->combine[0], &pixel->combine[0]);
}

void htx_ref_combine_last(htx_pipeline *pipeline, const htx_color *texel0, const htx_color *texel1,
                          htx_pixel *pixel)
{
    const htx_state *state = &pipeline->unit->state;
    htx_combine_step *step = &pixel->combine[1];
    set_pixel_inputs(pipeline, pipeline->needs.inputs[1], texel0, texel1, pixel);
    combine_cycle(pipeline, &pipeline->combine[1], step);

    /* A keyed pixel keeps the colour that went in. */
    bool keyed = has_mode(state, HTX_MODE_CHROMA_KEY);
    htx_color color = keyed ? pipeline->input[pipeline->combine[1].color.a] : step->result;
    int32_t alpha =
        keyed && !has_render(state, HTX_RENDER_ALPHA_FROM_COVERAGE)
            ? key_alpha(state, sums(pipeline->input, &pipeline->combine[1]))
            : htx_ref_final_alpha(state, step->result.a, pixel->coverage, pixel->alpha_dither);

    pixel->color = (htx_color){clamp_nine_bits(color.r), clamp_nine_bits(color.g),
                               clamp_nine_bits(color.b), alpha};
    pixel->coverage = weighted_coverage(state, step->result.a, pixel->coverage) >> 5;
}
