/* The combiner and the chroma key. */
#include "simd/pixel/combine.h"

/* `count` channels, which have one formula. */
INLINE void combine(htx_unit *unit, const combiner_step *first, size_t count,
                    const pixel_batch *batch)
{
    combiner_step steps[3];
    memcpy(steps, first, count * sizeof *steps);
    plane *results = (plane *)first->result;
    bool modulates = first->modulates && !batch->wide_texels;
    ran(unit, modulates ? "modulate" : "combine");
    size_t vectors = batch->granules.vectors;
    size_t a = 0, b = 0, c = 0, d = 0;
    for (size_t i = 0; i < (modulates ? vectors : 0); i++, a += steps->a.step, c += steps->c.step) {
#pragma GCC unroll 3
        for (size_t n = 0; n < count; n++)
            results[n][i] = (steps[n].a.values[a] * steps[n].c.values[c] + 128) >> 8;
    }
    for (size_t i = 0; i < (modulates ? 0 : vectors); i++) {
#pragma GCC unroll 3
        for (size_t n = 0; n < count; n++)
            results[n][i] = wrap_nine_bits(evaluate(steps[n].a.values[a], steps[n].b.values[b],
                                                    steps[n].c.values[c], steps[n].d.values[d]));
        a += steps->a.step;
        b += steps->b.step;
        c += steps->c.step;
        d += steps->d.step;
    }
}

void KERNEL(combine)(htx_unit *unit, const combiner_cycle *cycle, const pixel_batch *batch)
{
    if (cycle->computes_color)
        combine(unit, &cycle->steps[RED], 3, batch);
    if (cycle->computes_alpha)
        combine(unit, &cycle->steps[ALPHA], 1, batch);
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
