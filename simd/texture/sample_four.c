/* The whole texture unit, with all four corners: for YUV, the conversion, the mid-texel filter,
 * undefined formats, and a TLUT whose banks differ. */
#include "simd/texture/texels.h"

/* In 256ths, of the differences from the triangle's own corner. */
typedef struct filter_weights {
    mask far;
    vec to_1, to_2, to_opposite;
} filter_weights;

INLINE filter_weights weigh(const htx_state *state, vec s, vec t)
{
    mask middle =
        only_if(has_mode(state, HTX_MODE_MID_TEXEL), equal(s, splat(16)) & equal(t, splat(16)));
    vec quarter = keep(middle, splat(64));
    return (filter_weights){greater(s + t, splat(31)), minimum(s, 32 - t) * 8 - quarter,
                            minimum(t, 32 - s) * 8 - quarter, quarter};
}

/* (a * x + b * y + 2 * half_extra + 128) >> 8 has nine bits that matter, so the sum has 17. It is
 * formed at half size. */
INLINE vec rounded_sum(vec a, vec x, vec b, vec y, vec half_extra)
{
    vec odd_part = shift_signed((a & 1) * x + (b & 1) * y + 128, 1);
    return (shift_signed(a, 1) * x + shift_signed(b, 1) * y + half_extra + odd_part) >> 7;
}

INLINE vec interpolate(const filter_weights *weights, const vec *base, vec c0, vec c1, vec c2,
                       vec c3)
{
    vec own = pick(weights->far, c3, c0);
    return (base ? *base : own) + rounded_sum(weights->to_1, c1 - own, weights->to_2, c2 - own,
                                              (weights->to_opposite >> 1) * (c0 - own));
}

/* In the second cycle, the first texel's red and green can stand in for the two fractions. */
INLINE void reweigh(filter_weights *weights, const colors *first)
{
    weights->to_1 = pick(weights->far, first->g, first->r);
    weights->to_2 = pick(weights->far, first->r, first->g);
}

INLINE colors filter(const colors t[4], filter_weights rg, filter_weights ba, const colors *first)
{
    const vec *base = first ? &first->b : NULL;
    if (first) {
        reweigh(&rg, first);
        reweigh(&ba, first);
    }
    return (colors){interpolate(&rg, base, t[0].r, t[1].r, t[2].r, t[3].r),
                    interpolate(&rg, base, t[0].g, t[1].g, t[2].g, t[3].g),
                    interpolate(&ba, base, t[0].b, t[1].b, t[2].b, t[3].b),
                    interpolate(&ba, base, t[0].a, t[1].a, t[2].a, t[3].a)};
}

INLINE colors convert_yuv(const int32_t k[4], vec y, vec u, vec v)
{
    vec none = splat(0);
    return (colors){y + rounded_sum(none, u, splat(k[0]), v, none),
                    y + rounded_sum(splat(k[1]), u, splat(k[2]), v, none),
                    y + rounded_sum(splat(k[3]), u, none, v, none), y};
}

static vec halfword_at(const htx_unit *unit, int32_t half, int32_t reach, vec address)
{
    tmem_window all = window_of(unit->tmem + half, reach, 0, reach);
    return fetch(&all, address);
}

/* U and V, less 128, go in red and green; Y goes in blue and alpha. */
INLINE colors yuv_texel(const htx_unit *unit, const htx_tile *tile, vec chroma_address,
                        vec luma_address)
{
    vec chroma = halfword_at(unit, 0, TMEM_HIGH_HALF, chroma_address);
    if (tile->size < HTX_16BIT) {
        vec byte = to_top(chroma, chroma_address, HTX_8BIT);
        vec value = tile->size == HTX_4BIT ? widen_four(byte) : byte >> 8;
        return (colors){value - 128, value - 128, value, value};
    }
    vec pair = halfword_at(unit, TMEM_HIGH_HALF, TMEM_HIGH_HALF, luma_address);
    vec luma = to_top(pair, luma_address, HTX_8BIT) >> 8;
    mask mixed = only_if(tile->size == HTX_32BIT, is_zero(luma_address & 2));
    return (colors){(chroma >> 8) - 128, (chroma & 255) - 128, luma,
                    pick(mixed, (pair & 0xF0) | (luma & 15), luma)};
}

/* YUV has one U and V for two texels, so its neighbour is two away. */
INLINE colors texel_at(const htx_unit *unit, const htx_tile *tile, vec first_column, vec column,
                       vec row, vec bank)
{
    tile_layout layout = layout_of(tile);
    bool yuv = tile->format == HTX_YUV;
    vec address = address_of(&layout, yuv ? column * 2 - first_column : column, row);
    if (has_mode(&unit->state, HTX_MODE_TLUT)) {
        vec texel = to_top(halfword_at(unit, 0, TMEM_HIGH_HALF, address), address, HTX_4BIT);
        vec entry = banked_entry(unit, tile, index_of(texel, tile->size), bank);
        return widened(tlut_kind(&unit->state), entry, entry);
    }
    if (yuv)
        return yuv_texel(unit, tile, address, address_of(&layout, column, row));

    texel_kind kind = kind_of(tile);
    if (kind == TEXEL_RGBA32)
        return widened(kind, halfword_at(unit, 0, TMEM_HIGH_HALF, address),
                       halfword_at(unit, TMEM_HIGH_HALF, TMEM_HIGH_HALF, address));
    return widened(kind, to_top(halfword_at(unit, 0, TMEM_HALFWORDS, address), address, tile->size),
                   splat(tile->palette));
}

INLINE void exchange(mask where, vec *a, vec *b)
{
    vec difference = keep(where, *a ^ *b);
    *a ^= difference;
    *b ^= difference;
}

INLINE vec signed_nine_bits(vec value)
{
    return shift_signed(value << 7, 7);
}

void KERNEL(sample_four)(htx_unit *unit, const sampling *job)
{
    texture_room *room = job->room;
    const htx_state *state = &unit->state;
    const htx_tile *tile = job->tile;
    tile_axis s = axis_of(&tile->s);
    tile_axis t = axis_of(&tile->t);
    bool bilerp = has_mode(state, HTX_MODE_BILERP);
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    bool four = bilerp || indexed;
    bool filters = has_mode(state, job->first_color ? HTX_MODE_FILTER_1 : HTX_MODE_FILTER_0);
    bool chained = job->first_color && has_mode(state, HTX_MODE_CONVERT_ONE);

    workspace_of(unit)->batch.wide_texels = true;
    for (size_t i = job->first; i < job->end; i++) {
        position column = position_on(&s, room->here.s[i]);
        position row = row_position(&t, room->here.t[i]);
        filter_weights ba =
            weigh(state, four ? column.fraction : splat(0), four ? row.fraction : splat(0));
        filter_weights rg = ba;
        if (four && tile->format == HTX_YUV) /* chroma texels are twice as wide */
            rg = weigh(state, (column.texel[0] & 1) << 4 | column.fraction >> 1, row.fraction);

        colors texel[4];
        for (unsigned corner = 0; corner < 4; corner++) {
            /* A point sample through the TLUT still reads four banks, with one index. */
            unsigned place = bilerp ? corner : 0;
            texel[corner] =
                corner && !four
                    ? texel[0]
                    : texel_at(unit, tile, column.texel[0], column.texel[place & 1],
                               row.texel[place >> 1], splat(corner) ^ keep(rg.far, splat(3)));
        }
        /* Where all channels come from one halfword, blue and alpha get red and green's order. */
        for (unsigned corner = 0; corner < 2 && (indexed || tile->size < HTX_16BIT); corner++) {
            exchange(rg.far ^ ba.far, &texel[corner].b, &texel[3 - corner].b);
            exchange(rg.far ^ ba.far, &texel[corner].a, &texel[3 - corner].a);
        }

        colors first = {0};
        if (chained)
            first = (colors){signed_nine_bits(job->first_color[RED][i]),
                             signed_nine_bits(job->first_color[GREEN][i]),
                             signed_nine_bits(job->first_color[BLUE][i]), splat(0)};
        colors result;
        if (filters)
            result = filter(texel, rg, ba, chained ? &first : NULL);
        else if (chained)
            result = convert_yuv(state->convert, first.b, first.r, first.g);
        else
            result = convert_yuv(state->convert, pick(ba.far, texel[3].b, texel[0].b),
                                 pick(rg.far, texel[3].r, texel[0].r),
                                 pick(rg.far, texel[3].g, texel[0].g));
        job->color[RED][i] = wrap_nine_bits(result.r);
        job->color[GREEN][i] = wrap_nine_bits(result.g);
        job->color[BLUE][i] = wrap_nine_bits(result.b);
        job->color[ALPHA][i] = wrap_nine_bits(result.a);
    }
}
