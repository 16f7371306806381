/* The colour combiner: (a - b) * c + d on each channel, in nine bits, and the chroma key. */
#include "ref/stages.h"

static htx_color all(int32_t value)
{
    return (htx_color){value, value, value, value};
}

typedef struct combiner_inputs {
    const htx_unit *unit;
    const htx_pixel *pixel;
    htx_color texel0, texel1;
} combiner_inputs;

static inline htx_color input(const combiner_inputs *in, uint8_t which)
{
    const htx_state *state = &in->unit->state;
    switch ((htx_input)which) {
    case IN_COMBINED: return in->unit->leftovers.combined;
    case IN_TEXEL0: return in->texel0;
    case IN_TEXEL1: return in->texel1;
    case IN_PRIM: return state->prim;
    case IN_SHADE: return in->pixel->shade;
    case IN_ENV: return state->env;
    case IN_COMBINED_ALPHA: return all(in->unit->leftovers.combined.a);
    case IN_TEXEL0_ALPHA: return all(in->texel0.a);
    case IN_TEXEL1_ALPHA: return all(in->texel1.a);
    case IN_PRIM_ALPHA: return all(state->prim.a);
    case IN_SHADE_ALPHA: return all(in->pixel->shade.a);
    case IN_ENV_ALPHA: return all(state->env.a);
    case IN_KEY_CENTER: return state->key_center;
    case IN_KEY_SCALE: return state->key_scale;
    case IN_K4: return all(state->k4);
    case IN_K5: return all(state->k5);
    case IN_NOISE: return all(in->pixel->noise);
    case IN_LOD_FRACTION: return all(in->pixel->lod_fraction);
    case IN_PRIM_LOD_FRACTION: return all(state->prim_lod_fraction);
    case IN_ONE: return all(256);
    default: return all(0);
    }
}

static inline void select_operand(const combiner_inputs *in, uint8_t color, uint8_t alpha,
                                  htx_color *operand)
{
    *operand = input(in, color);
    operand->a = input(in, alpha).a;
}

/* The sum with eight bits of fraction, in 17 bits. Unlike the other three, the factor is plain
 * two's complement, so 256 there means -1. */
static int32_t evaluate(int32_t a, int32_t b, int32_t c, int32_t d)
{
    int32_t product = (nine_bit_value(a) - nine_bit_value(b)) * sign_extend((uint32_t)c, 9);
    return (product + nine_bit_value(d) * 256 + 128) & 0x1FFFF;
}

/* Returns the sums, and leaves their whole parts for whoever selects COMBINED next. */
static htx_color run_cycle(htx_unit *unit, htx_combine_cycle cycle, const combiner_inputs *in,
                           htx_combine_step *step)
{
    select_operand(in, cycle.color.a, cycle.alpha.a, &step->a);
    select_operand(in, cycle.color.b, cycle.alpha.b, &step->b);
    select_operand(in, cycle.color.c, cycle.alpha.c, &step->c);
    select_operand(in, cycle.color.d, cycle.alpha.d, &step->d);

    htx_color sum = {evaluate(step->a.r, step->b.r, step->c.r, step->d.r),
                     evaluate(step->a.g, step->b.g, step->c.g, step->d.g),
                     evaluate(step->a.b, step->b.b, step->c.b, step->d.b),
                     evaluate(step->a.a, step->b.a, step->c.a, step->d.a)};
    step->result = (htx_color){sum.r >> 8, sum.g >> 8, sum.b >> 8, sum.a >> 8};
    unit->leftovers.combined = step->result;
    return sum;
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

void htx_ref_combine_first(htx_unit *unit, htx_pixel *pixel)
{
    combiner_inputs in = {unit, pixel, pixel->sample[0].result, pixel->sample[1].result};
    run_cycle(unit, unit->state.combine[0], &in, &pixel->combine[0]);
}

void htx_ref_combine_last(htx_unit *unit, htx_color texel0, htx_color texel1, htx_pixel *pixel)
{
    const htx_state *state = &unit->state;
    combiner_inputs in = {unit, pixel, texel0, texel1};
    htx_combine_step *step = &pixel->combine[1];
    htx_color sum = run_cycle(unit, state->combine[1], &in, step);

    /* A keyed pixel keeps the colour that went in. */
    bool keyed = has_mode(state, HTX_MODE_CHROMA_KEY);
    htx_color color = keyed ? step->a : step->result;
    int32_t alpha =
        keyed && !has_render(state, HTX_RENDER_ALPHA_FROM_COVERAGE)
            ? key_alpha(state, sum)
            : htx_ref_final_alpha(state, step->result.a, pixel->coverage, pixel->alpha_dither);

    pixel->color = (htx_color){clamp_nine_bits(color.r), clamp_nine_bits(color.g),
                               clamp_nine_bits(color.b), alpha};
    pixel->coverage = weighted_coverage(state, step->result.a, pixel->coverage) >> 5;
}
