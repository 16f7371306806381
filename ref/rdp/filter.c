/* The texture filter. One set of multipliers does two jobs: the three-point filter, and the
 * conversion from YUV.
 *
 * The filter cuts the square of four texels along its rising diagonal and interpolates in the
 * triangle that holds the point: the near one, at corner 0, or the far one, at corner 3. */
#include "ref/rdp/stages.h"

/* Weights in 256ths of the differences from the triangle's own corner to corners 1 and 2, and to
 * the opposite corner. */
typedef struct filter_weights {
    int32_t corner, to_1, to_2, to_opposite;
} filter_weights;

static filter_weights weigh(const htx_state *state, int32_t s_fraction, int32_t t_fraction)
{
    if (has_mode(state, HTX_MODE_MID_TEXEL) && s_fraction == 16 && t_fraction == 16)
        return (filter_weights){3, 64, 64, 64};
    if (s_fraction + t_fraction >= 32)
        return (filter_weights){3, (32 - t_fraction) * 8, (32 - s_fraction) * 8, 0};
    return (filter_weights){0, s_fraction * 8, t_fraction * 8, 0};
}

/* In the second cycle, the first texel's red and green can stand in for the two fractions. */
static filter_weights reweigh(filter_weights weights, htx_color first)
{
    weights.to_1 = weights.corner ? first.g : first.r;
    weights.to_2 = weights.corner ? first.r : first.g;
    return weights;
}

static int32_t interpolate(filter_weights weights, int32_t base, int32_t own, int32_t c0,
                           int32_t c1, int32_t c2)
{
    int32_t sum =
        weights.to_1 * (c1 - own) + weights.to_2 * (c2 - own) + weights.to_opposite * (c0 - own);
    return base + ((sum + 128) >> 8);
}

static htx_color filter(const htx_color t[4], filter_weights rg, filter_weights ba,
                        const htx_color *first)
{
    htx_color own = {t[rg.corner].r, t[rg.corner].g, t[ba.corner].b, t[ba.corner].a};
    htx_color base = own;
    if (first) {
        rg = reweigh(rg, *first);
        ba = reweigh(ba, *first);
        base = (htx_color){first->b, first->b, first->b, first->b};
    }
    return (htx_color){interpolate(rg, base.r, own.r, t[0].r, t[1].r, t[2].r),
                       interpolate(rg, base.g, own.g, t[0].g, t[1].g, t[2].g),
                       interpolate(ba, base.b, own.b, t[0].b, t[1].b, t[2].b),
                       interpolate(ba, base.a, own.a, t[0].a, t[1].a, t[2].a)};
}

static htx_color convert_yuv(const int32_t k[4], int32_t y, int32_t u, int32_t v)
{
    return (htx_color){y + ((k[0] * v + 128) >> 8), y + ((k[1] * u + k[2] * v + 128) >> 8),
                       y + ((k[3] * u + 128) >> 8), y};
}

static void record_weights(filter_weights weights, htx_sample *sample)
{
    sample->weight[1] = weights.to_1 / 8;
    sample->weight[2] = weights.to_2 / 8;
    sample->weight[3 - weights.corner] = weights.to_opposite / 8;
    sample->weight[weights.corner] = 32 - (weights.to_1 + weights.to_2 + weights.to_opposite) / 8;
}

static int32_t signed_nine_bits(int32_t bits)
{
    return sign_extend((uint32_t)bits, 9);
}

static int32_t corners_with_weight(filter_weights weights)
{
    if (weights.to_opposite)
        return 4;
    return weights.to_1 | weights.to_2 ? 3 : 1;
}

FLATTENED void htx_ref_sample(const htx_pipeline *pipeline, uint32_t tile_index, htx_point point,
                              const htx_color *first, htx_sample *sample)
{
    const htx_state *state = &pipeline->unit->state;
    const htx_tile *tile = &state->tile[tile_index];
    sample->tile = (int32_t)tile_index;
    sample->s_10_5 = clamp32(point.s, INT16_MIN, INT16_MAX);
    sample->t_10_5 = clamp32(point.t, INT16_MIN, INT16_MAX);
    htx_ref_locate(tile, sample);

    filter_weights rg = {0, 0, 0, 0};
    filter_weights ba = rg;
    sample->corners = has_mode(state, HTX_MODE_BILERP | HTX_MODE_TLUT) ? 4 : 1;
    if (sample->corners == 4) {
        rg = ba = weigh(state, sample->s_fraction, sample->t_fraction);
        if (tile->format == HTX_YUV) /* chroma texels are twice as wide */
            rg = weigh(state, (sample->s[0] & 1) * 16 + sample->s_fraction / 2, sample->t_fraction);
    }
    if (pipeline->needs.record)
        record_weights(ba, sample);

    /* A corner with no weight is not fetched, unless other weights or an observer may want it. */
    bool converts_first = first && has_mode(state, HTX_MODE_CONVERT_ONE);
    bool whole_square = pipeline->needs.record || converts_first || tile->format == HTX_YUV;
    int32_t count = whole_square ? sample->corners : corners_with_weight(ba);
    htx_ref_fetch(pipeline->unit, tile, (htx_halves){rg.corner != 0, ba.corner != 0}, count,
                  sample);
    htx_color *texel = sample->texel;
    if (whole_square && count == 1)
        texel[1] = texel[2] = texel[3] = texel[0];

    bool filters = has_mode(state, first ? HTX_MODE_FILTER_1 : HTX_MODE_FILTER_0);
    htx_color result;
    if (converts_first) {
        htx_color input = {signed_nine_bits(first->r), signed_nine_bits(first->g),
                           signed_nine_bits(first->b), 0};
        result = filters ? filter(texel, rg, ba, &input)
                         : convert_yuv(state->convert, input.b, input.r, input.g);
    } else if (filters) {
        result = count == 1 ? texel[0] : filter(texel, rg, ba, NULL);
    } else {
        result =
            convert_yuv(state->convert, texel[ba.corner].b, texel[rg.corner].r, texel[rg.corner].g);
    }
    sample->result = (htx_color){result.r & 511, result.g & 511, result.b & 511, result.a & 511};
}
