/* The combiner and the chroma key. */
#include "simd/pixel/combine.h"

/* Two vectors at a time; planes have room for one too many. */
INLINE void modulate(const vec *a, operand c, size_t vectors, vec *result)
{
    for (size_t i = 0; i < vectors; i += 2) {
        const vec *factor = c.values + i * c.step;
        result[i] = (a[i] * factor[0] + 128) >> 8;
        result[i + 1] = (a[i + 1] * factor[c.step] + 128) >> 8;
    }
}

void KERNEL(combine)(htx_unit *unit, const combiner_cycle *cycle, const pixel_batch *batch)
{
    size_t vectors = batch->granules.vectors;
    for (size_t n = 0; n < cycle->step_count; n++) {
        const combiner_step step = cycle->steps[cycle->computed[n]];
        bool modulates = step.modulates && !batch->wide_texels;
        ran(unit, modulates ? "modulate" : "combine");
        if (modulates) {
            modulate(step.a.step ? step.a.values : step.c.values, step.a.step ? step.c : step.a,
                     vectors, step.result);
            continue;
        }
        for (size_t i = 0; i < vectors; i++)
            step.result[i] = wrap_nine_bits(evaluate(value_of(step.a, i), value_of(step.b, i),
                                                     value_of(step.c, i), value_of(step.d, i)));
    }
}

/* How far inside the key's width a channel is, or 0. The sum is the distance from the key's centre,
 * in 17 bits with a sign. */
INLINE vec key_margin(const combiner_step *step, size_t i, int32_t width)
{
    vec a = value_of(step->a, i);
    vec b = value_of(step->b, i);
    vec c = value_of(step->c, i);
    vec whole = evaluate(a, b, c, value_of(step->d, i));
    vec sum = whole << 8 | fraction_of_sum(a, b, c);
    mask negative = has_bit(whole, 256);

    /* Where the chip's negation loses a carry the margin is 16 more, taken here as 8 and 8. */
    vec slip = keep(~negative & equal(sum & 15, splat(8)), splat(8));
    vec distance = pick(negative, ~sub_or_zero(sum, splat(1)), sum - slip);
    vec margin = sub_or_zero(splat(width * 16) + slip, distance);
    return margin - sub_or_zero(margin, splat(255));
}

void KERNEL(key)(const htx_state *state, const draw_plan *plan, pixel_batch *batch)
{
    const combiner_step *steps = plan->combine[1].steps;
    for (size_t i = 0; i < batch->granules.drawn_vectors; i++)
        batch->combiner.key_alpha[i] =
            minimum(key_margin(&steps[RED], i, state->key_width.r),
                    minimum(key_margin(&steps[GREEN], i, state->key_width.g),
                            key_margin(&steps[BLUE], i, state->key_width.b)));
}
