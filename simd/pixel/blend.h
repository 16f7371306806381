/* One cycle of the blender. */
#ifndef HTX_SIMD_PIXEL_BLEND_H
#define HTX_SIMD_PIXEL_BLEND_H

#include "simd/isa/small.h"
#include "simd/raster/batch.h"

typedef struct blender_inputs {
    colors pixel;
    colors memory; /* with coverage for alpha */
    colors blend, fog;
    vec shade_alpha;
    vec steeper_by; /* the primitive's depth slope against memory's, as logarithms */
} blender_inputs;

typedef struct blender_terms {
    colors p, m;
    vec a, b; /* in 32nds */
} blender_terms;

INLINE colors splat_color(const htx_color *color)
{
    return (colors){splat(color->r), splat(color->g), splat(color->b), splat(color->a)};
}

INLINE colors pick_color(mask where, colors a, colors b)
{
    return (colors){pick(where, a.r, b.r), pick(where, a.g, b.g), pick(where, a.b, b.b), b.a};
}

INLINE vec clamp_to_byte(vec value)
{
    return clamp(value, 0, 255);
}

/* 255 counts as a whole 256, so that an opaque pixel keeps all its coverage. */
INLINE vec whole_alpha(vec combined)
{
    vec alpha = clamp_to_byte(combined);
    return increment(equal(alpha, splat(255)), alpha);
}

/* In 256ths of a pixel. */
INLINE vec weighted_coverage(uint32_t render, vec combined, vec coverage)
{
    if (render & HTX_RENDER_COVERAGE_TIMES_ALPHA)
        return (whole_alpha(combined) * coverage + 4) >> 3;
    return coverage << 5;
}

INLINE vec dithered_alpha(vec alpha, const vec *dither)
{
    return dither ? minimum(alpha + *dither, splat(255)) : alpha;
}

/* The alpha that leaves the combiner. `dither` and `key` may be NULL. */
INLINE vec final_alpha(uint32_t render, vec combined, vec coverage, const vec *dither,
                       const vec *key)
{
    if (render & HTX_RENDER_ALPHA_FROM_COVERAGE)
        return minimum(weighted_coverage(render, combined, coverage), splat(255));
    return key ? *key : dithered_alpha(clamp_to_byte(combined), dither);
}

INLINE colors color_input(const blender_inputs *in, uint32_t which)
{
    switch (which) {
    case HTX_BLEND_PIXEL: return in->pixel;
    case HTX_BLEND_MEMORY: return in->memory;
    case HTX_BLEND_BLEND_COLOR: return in->blend;
    default: return in->fog;
    }
}

INLINE blender_terms select_terms(htx_blend_selectors select, const blender_inputs *in)
{
    vec a = select.a == HTX_BLEND_A_PIXEL   ? in->pixel.a >> 3
            : select.a == HTX_BLEND_A_FOG   ? in->fog.a >> 3
            : select.a == HTX_BLEND_A_SHADE ? in->shade_alpha >> 3
                                            : splat(0);
    vec b = select.b == HTX_BLEND_B_INVERSE ? 32 - a : splat(select.b == HTX_BLEND_B_ONE ? 32 : 1);
    if (select.b == HTX_BLEND_B_MEMORY) {
        a = shift_down(a, maximum(in->steeper_by, splat(0))) & 0x1C;
        b = (shift_down(in->memory.a << 2, maximum(-in->steeper_by, splat(0))) | 3) + 1;
    }
    return (blender_terms){color_input(in, select.p), color_input(in, select.m), a, b};
}

INLINE colors weighted_sums(const blender_terms *terms)
{
    return (colors){terms->p.r * terms->a + terms->m.r * terms->b,
                    terms->p.g * terms->a + terms->m.g * terms->b,
                    terms->p.b * terms->a + terms->m.b * terms->b, splat(0)};
}

INLINE vec between(vec from, vec to, vec thirty_seconds)
{
    return from + shift_signed((to - from) * thirty_seconds, 5);
}

/* With weights that add up to one, the sum cannot overflow, and only `a` is needed. */
INLINE colors mix(htx_blend_selectors select, const blender_terms *terms)
{
    if (select.b == HTX_BLEND_B_INVERSE)
        return (colors){between(terms->m.r, terms->p.r, terms->a),
                        between(terms->m.g, terms->p.g, terms->a),
                        between(terms->m.b, terms->p.b, terms->a), splat(0)};
    colors sum = weighted_sums(terms);
    return (colors){sum.r >> 5 & 255, sum.g >> 5 & 255, sum.b >> 5 & 255, sum.a};
}

/* The first three of `sources`, as bytes. */
INLINE colors color_at(const operand sources[3], size_t i, bool are_bytes)
{
    colors color = {.r = value_of(sources[RED], i),
                    .g = value_of(sources[GREEN], i),
                    .b = value_of(sources[BLUE], i)};
    if (RARELY(!are_bytes))
        color = (colors){clamp_to_byte(color.r), clamp_to_byte(color.g), clamp_to_byte(color.b),
                         color.a};
    return color;
}

/* The chip's divider, bit by bit. */
vec KERNEL(divide_like_the_chip)(vec dividend, vec divisor);

/* The chip's divider is exact up to a divisor of 8, so a multiplication will do there: the high
 * half of twice the dividend times this. */
INLINE vec inverse_of(vec divisor_less_one)
{
#define SCALED_INVERSE(n) ((32768 + (n)-1) / (n))
    static const uint16_t inverses[8 + LOOK_UP_SLACK] = {
        SCALED_INVERSE(1), SCALED_INVERSE(2), SCALED_INVERSE(3), SCALED_INVERSE(4),
        SCALED_INVERSE(5), SCALED_INVERSE(6), SCALED_INVERSE(7), SCALED_INVERSE(8)};
#undef SCALED_INVERSE
    look_up(inverses, 8, &divisor_less_one, 1);
    return divisor_less_one;
}

/* The commonest blend weighs two coverages that fit in a pixel. Its weights are then eighths, and
 * at most eight in all: the pixel's share in the low byte, and memory's in the high. */
enum { ALL_OWN = 1 };

INLINE vec shares_of(vec coverage, vec in_memory, vec slope_log2, vec memory_slope_log2)
{
    return shift_down(coverage, sub_or_zero(slope_log2, memory_slope_log2)) |
           (shift_down(in_memory, sub_or_zero(memory_slope_log2, slope_log2)) + 1) << 8;
}

INLINE vec mix_channel_by_shares(vec own, vec memory_in_top_bits, vec shares, vec inverse)
{
    return mul_high_unsigned(dot_bytes(own | (memory_in_top_bits & 0xF800), shares + shares),
                             inverse);
}

INLINE colors mix_by_shares(colors pixel, vec rgba16, vec shares)
{
    vec inverse = inverse_of(dot_bytes(shares, splat(0x0101)) - 1);
    return (colors){mix_channel_by_shares(pixel.r, rgba16, shares, inverse),
                    mix_channel_by_shares(pixel.g, rgba16 << 5, shares, inverse),
                    mix_channel_by_shares(pixel.b, rgba16 << 10, shares, inverse), pixel.a};
}

INLINE colors mix_and_divide(const blender_terms *terms, mask needed)
{
    colors sum = weighted_sums(terms);
    vec less_one = (terms->a >> 2) + ((terms->b - 1) >> 2);
    if (any(needed & greater(less_one, splat(7))))
        return (colors){KERNEL(divide_like_the_chip)(sum.r >> 2, less_one + 1),
                        KERNEL(divide_like_the_chip)(sum.g >> 2, less_one + 1),
                        KERNEL(divide_like_the_chip)(sum.b >> 2, less_one + 1), sum.a};
    vec inverse = inverse_of(less_one & 7);
    return (colors){mul_high_unsigned(sum.r >> 1 & 0xFFE, inverse),
                    mul_high_unsigned(sum.g >> 1 & 0xFFE, inverse),
                    mul_high_unsigned(sum.b >> 1 & 0xFFE, inverse), sum.a};
}

#endif
