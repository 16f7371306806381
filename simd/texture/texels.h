/* Finding texels in TMEM and widening them to colours. Addresses count nibbles. */
#ifndef HTX_SIMD_TEXTURE_TEXELS_H
#define HTX_SIMD_TEXTURE_TEXELS_H

#include "simd/texture/sampling.h"

/* One axis of a tile. */
typedef struct tile_axis {
    vec floor, low, last, limit; /* coordinates past `last` become `limit` */
    vec mirror_bit, mask;
    int left_shift, right_shift;
    bool shifts, mirrors;
    int32_t greatest; /* no texel on this axis is further on, but for the one after it */
} tile_axis;

INLINE bool clamps(const htx_tile_axis *axis)
{
    return axis->clamp || !axis->mask;
}

INLINE tile_axis axis_of(const htx_tile_axis *tile)
{
    int32_t period = tile->mask ? 1 << min32(tile->mask, 10) : 0;
    int32_t limit = ((tile->high_10_2 >> 2) - (tile->low_10_2 >> 2)) & 0x3FF;
    return (tile_axis){
        .floor = splat(clamps(tile) ? tile->low_10_2 * 8 : INT16_MIN),
        .low = splat(tile->low_10_2 * 8),
        .last = splat(clamps(tile) ? tile->high_10_2 * 8 - 1 : INT16_MAX),
        .limit = splat(limit * 32),
        .mirror_bit = splat(period),
        .mask = splat(period - 1),
        .left_shift = tile->shift > 10 ? 16 - tile->shift : 0,
        .right_shift = tile->shift > 10 ? 0 : tile->shift,
        .shifts = tile->shift,
        .mirrors = tile->mirror && period,
        .greatest =
            (int32_t)(clamps(tile) && (uint32_t)limit < (uint32_t)period - 1 ? limit : period - 1),
    };
}

INLINE vec shifted(const tile_axis *axis, vec coordinate)
{
    if (!axis->shifts)
        return coordinate;
    return shift_signed(coordinate << (uint16_t)axis->left_shift, axis->right_shift);
}

INLINE vec wrapped(const tile_axis *axis, vec texel)
{
    if (axis->mirrors)
        texel ^= keep(greater(texel & axis->mirror_bit, splat(0)), splat(-1));
    return texel & axis->mask;
}

/* The texel at or before a coordinate, the one after, and the 32nds between them. */
typedef struct position {
    vec texel[2], fraction;
} position;

INLINE position position_on(const tile_axis *axis, vec coordinate)
{
    vec scaled = shifted(axis, coordinate);
    vec in_tile =
        pick(greater(scaled, axis->last), axis->limit, maximum(scaled, axis->floor) - axis->low);
    return (position){{wrapped(axis, in_tile >> 5), wrapped(axis, (in_tile >> 5) + 1)},
                      in_tile & 31};
}

/* The row counter has eight bits, but the step to the next row is added after the cut. */
INLINE position row_position(const tile_axis *axis, vec coordinate)
{
    position row = position_on(axis, coordinate);
    if (axis->greatest > 255) {
        vec cut = row.texel[0] & 0xFF00;
        row.texel[0] -= cut;
        row.texel[1] -= keep(~is_zero(row.texel[1]), cut);
    }
    return row;
}

typedef struct tile_layout {
    vec start, per_row, per_column;
} tile_layout;

/* A 32-bit texel has half of itself in each half of TMEM, and so has YUV. */
INLINE int32_t nibbles_per_texel(const htx_tile *tile)
{
    return tile->format == HTX_YUV ? 2 : 1 << min32(tile->size, HTX_16BIT);
}

INLINE tile_layout layout_of(const htx_tile *tile)
{
    return (tile_layout){splat(tile->tmem * 16), splat(tile->line * 16),
                         splat(nibbles_per_texel(tile))};
}

/* Odd rows have the halves of each 64-bit word exchanged. */
INLINE vec address_of(const tile_layout *layout, vec column, vec row)
{
    return (layout->start + row * layout->per_row + column * layout->per_column) ^ (row << 3 & 8);
}

/* The halfwords of TMEM that some addresses can reach. */
typedef struct tmem_window {
    const uint16_t *halfwords;
    size_t size;
    vec index_mask, first;
} tmem_window;

/* `first` and `end` count halfwords and may be past the `reach` at which addresses wrap. */
INLINE tmem_window window_of(const uint16_t *tmem, int32_t reach, int32_t first, int32_t end)
{
    bool whole = !HAS_SHUFFLES || (first & (reach - 1)) + end - first > reach;
    int32_t size = whole ? reach : end - first;
    first = whole ? 0 : first & (reach - 1);
    return (tmem_window){tmem + first, (size_t)size, splat(reach - 1), splat(first)};
}

INLINE vec index_in(const tmem_window *window, vec address)
{
    return (address >> 2 & window->index_mask) - window->first;
}

INLINE vec fetch(const tmem_window *window, vec address)
{
    vec halfword = index_in(window, address);
    look_up(window->halfwords, window->size, &halfword, 1);
    return halfword;
}

/* The halfwords of TMEM after which a tile's addresses wrap. */
INLINE int32_t reach_in_tmem(const htx_state *state, const htx_tile *tile)
{
    return is_split(tile) || has_mode(state, HTX_MODE_TLUT) ? TMEM_HIGH_HALF : TMEM_HALFWORDS;
}

/* The texel after the last can only be reached where no mask wraps it. */
INLINE int32_t last_texel(const tile_axis *axis, bool bilerp)
{
    return axis->greatest + (bilerp && axis->greatest < axis->mask[0]);
}

/* The 64-bit words that a row of the tile takes. */
INLINE int32_t words_in_row(const htx_tile *tile, const tile_axis *s, bool bilerp)
{
    return last_texel(s, bilerp) * nibbles_per_texel(tile) / 16 + 1;
}

/* All that clamps and masks let a sample reach. */
INLINE tmem_window window_of_tile(const htx_unit *unit, const htx_tile *tile, const tile_axis *s,
                                  const tile_axis *t, bool bilerp)
{
    int32_t words = t->greatest > 255
                        ? TMEM_HALFWORDS
                        : tile->line * last_texel(t, bilerp) + words_in_row(tile, s, bilerp);
    return window_of(unit->tmem, reach_in_tmem(&unit->state, tile), tile->tmem * 4,
                     (tile->tmem + words) * 4);
}

/* Which triangle of the four texels holds the point, and the weights of the two corners beside its
 * own. In the far one, 32 less the other fraction is also the smaller. */
INLINE mask weigh_fractions(vec s_fraction, vec t_fraction, vec weights[2])
{
    vec t_rest = 32 - t_fraction;
    weights[0] = minimum(s_fraction, t_rest);
    weights[1] = minimum(t_fraction, 32 - s_fraction);
    return greater(s_fraction, t_rest); /* on the diagonal, the own corner has no weight */
}

INLINE mask weigh_corners(texture_room *room, size_t i, vec s_fraction, vec t_fraction)
{
    vec weights[2];
    mask is_far = weigh_fractions(s_fraction, t_fraction, weights);
    room->weights[0][i] = weights[0];
    room->weights[1][i] = weights[1];
    return is_far;
}

/* Moves the addressed nibble or byte to the top of its halfword. */
INLINE vec to_top(vec halfword, vec address, unsigned size)
{
    if (size <= HTX_8BIT)
        halfword = pick(has_bit(address, 2), halfword << 8, halfword);
    if (size == HTX_4BIT)
        halfword = pick(has_bit(address, 1), halfword << 4, halfword);
    return halfword;
}

/* The ways to read a texel. Those that the manual leaves undefined come to the last three. */
typedef enum texel_kind {
    TEXEL_RGBA16,
    TEXEL_IA16,
    TEXEL_RGBA32,
    TEXEL_IA8,
    TEXEL_IA4,
    TEXEL_I8,
    TEXEL_I4,
    TEXEL_INDEX4, /* a CI4 texel with the TLUT off */
    TEXEL_TWICE,  /* one halfword for red and green, and again for blue and alpha */
    TEXEL_KINDS
} texel_kind;

INLINE texel_kind kind_of(const htx_tile *tile)
{
    bool rgba = tile->format == HTX_RGBA;
    bool ia = tile->format == HTX_IA;
    switch (tile->size) {
    case HTX_4BIT: return ia ? TEXEL_IA4 : tile->format == HTX_CI ? TEXEL_INDEX4 : TEXEL_I4;
    case HTX_8BIT: return ia ? TEXEL_IA8 : TEXEL_I8;
    case HTX_16BIT: return rgba ? TEXEL_RGBA16 : ia ? TEXEL_IA16 : TEXEL_TWICE;
    default: return rgba ? TEXEL_RGBA32 : TEXEL_TWICE;
    }
}

INLINE texel_kind tlut_kind(const htx_state *state)
{
    return has_mode(state, HTX_MODE_TLUT_IA) ? TEXEL_IA16 : TEXEL_RGBA16;
}

INLINE colors gray(vec intensity, vec alpha)
{
    return (colors){intensity, intensity, intensity, alpha};
}

/* Repeating a channel's top bits is a multiplication by 8.25, 17 or 36.5. */
INLINE vec widen_five(vec in_top_bits)
{
    return mul_high_unsigned(in_top_bits & 0xF800, splat(264));
}

INLINE vec widen_four(vec in_top_bits)
{
    return mul_high_unsigned(in_top_bits & 0xF000, splat(272));
}

INLINE vec widen_one(vec in_top_bit)
{
    return shift_signed(in_top_bit, 15) >> 8;
}

/* `texel` is at the top of its halfword. `rest` is the other half of an RGBA32 texel, or the
 * palette of an INDEX4 one. */
INLINE colors widened(texel_kind kind, vec texel, vec rest)
{
    switch (kind) {
    case TEXEL_RGBA16:
        return (colors){widen_five(texel), mul_high_unsigned(texel & 0x07C0, splat(264 * 32)),
                        widen_five(texel << 10), (texel & 1) * 255};
    case TEXEL_IA16: return gray(texel >> 8, texel & 255);
    case TEXEL_RGBA32: return (colors){texel >> 8, texel & 255, rest >> 8, rest & 255};
    case TEXEL_IA8: return gray(widen_four(texel), widen_four(texel << 4));
    case TEXEL_IA4:
        return gray(mul_high_unsigned(texel & 0xE000, splat(292)), widen_one(texel << 3));
    case TEXEL_I8: return gray(texel >> 8, texel >> 8);
    case TEXEL_I4: return gray(widen_four(texel), widen_four(texel));
    case TEXEL_INDEX4: return gray(rest << 4 | texel >> 12, rest << 4 | texel >> 12);
    default: return (colors){texel >> 8, texel & 255, texel >> 8, texel & 255};
    }
}

/* With the TLUT on, a texel of any format is an index: its first byte, or its nibble. */
INLINE vec index_of(vec texel, unsigned size)
{
    return size == HTX_4BIT ? texel >> 12 : texel >> 8;
}

INLINE size_t palette_size(unsigned size)
{
    return size == HTX_4BIT ? 16 : 256;
}

/* An entry of the TLUT itself, for when its banks differ. */
INLINE vec banked_entry(const htx_unit *unit, const htx_tile *tile, vec index, vec bank)
{
    size_t first = tile->size == HTX_4BIT ? tile->palette * 64U : 0;
    vec entry = index * 4 + bank;
    look_up(unit->tmem + TMEM_HIGH_HALF + first, palette_size(tile->size) * 4, &entry, 1);
    return entry;
}

INLINE vec filtered(const vec weights[2], vec own, vec beside, vec below)
{
    return own + shift_rounded((beside - own) * weights[0] + (below - own) * weights[1], 5);
}

/* The filter, on the triangle's own corner and those beside and below it. */
INLINE colors three_point(texel_kind kind, const vec taps[3], const vec rest[3],
                          const vec weights[2])
{
    colors own = widened(kind, taps[0], rest[0]);
    colors beside = widened(kind, taps[1], rest[1]);
    colors below = widened(kind, taps[2], rest[2]);
    colors result = {
        filtered(weights, own.r, beside.r, below.r), filtered(weights, own.g, beside.g, below.g),
        filtered(weights, own.b, beside.b, below.b), filtered(weights, own.a, beside.a, below.a)};
    if (kind == TEXEL_RGBA16) { /* one bit of alpha is quicker to weigh first and widen after */
        vec bit = taps[0] & 1;
        vec opaque =
            bit * 32 + ((taps[1] & 1) - bit) * weights[0] + ((taps[2] & 1) - bit) * weights[1];
        result.a = ~increment(greater(opaque, splat(16)), ~(opaque * 8));
    }
    return result;
}

/* The planes that something reads. The compiler moves the work for each under its test. */
typedef struct color_target {
    plane *planes;
    bool color, alpha;
} color_target;

INLINE color_target target_of(const draw_plan *plan, const sampling *job)
{
    return (color_target){job->color, plan->texel_color, plan->texel_alpha};
}

INLINE void put_color(const color_target *target, size_t i, colors color)
{
    if (target->color) {
        target->planes[RED][i] = color.r;
        target->planes[GREEN][i] = color.g;
        target->planes[BLUE][i] = color.b;
    }
    if (target->alpha)
        target->planes[ALPHA][i] = color.a;
}

#endif
