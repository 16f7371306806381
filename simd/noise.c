/* Noise, the dither values and the random alpha threshold. */
#include "simd/kernels.h"

INLINE vec random_at(vec x, vec y, uint32_t seed)
{
    vec hash = x * 0x9E37 + y * 0x7F4B + splat(seed);
    hash = (hash ^ hash >> 8) * 0xA3D3;
    hash = (hash ^ hash >> 7) * 0x4B2D;
    return hash ^ hash >> 9;
}

INLINE vec matrix(bool bayer, vec x, vec y)
{
    vec diagonal = x ^ y;
    return (diagonal << 2 & 4) | ((bayer ? y : y ^ x << 1) & 2) | (diagonal >> 1 & 1);
}

void KERNEL(make_noise)(const htx_state *state, const draw_plan *plan, pixel_batch *batch)
{
    uint32_t color_mode = state->modes & COLOR_DITHER_FIELD;
    uint32_t alpha_mode = state->modes & ALPHA_DITHER_FIELD;
    bool bayer =
        color_mode == HTX_MODE_COLOR_DITHER_BAYER || color_mode == HTX_MODE_COLOR_DITHER_OFF;
    vec inverse = splat(alpha_mode == HTX_MODE_ALPHA_DITHER_INVERSE ? 7 : 0);
    bool one_field = state->scissor.one_field;
    uint32_t seed = batch->primitive->noise_seed;
    bool random = plan->random;
    size_t vectors = batch->vectors;

    for (size_t i = 0; i < vectors; i++) {
        vec x = SPREAD(batch->places[i], 0) + lanes_in_granule();
        vec y = SPREAD(batch->places[i], 1);
        vec pattern = matrix(bayer, x, one_field ? y >> 1 : y);
        /* Three bits for each channel. */
        batch->color_dither[i] = pattern * 0111;
        batch->alpha_dither[i] = pattern ^ inverse;
        if (!random)
            continue;

        vec bits = random_at(x, y, seed);
        batch->noise[i] = wrap_nine_bits((bits & 7) * 64 + 32);
        batch->threshold[i] = bits * 0x6D2B >> 8;
        if (color_mode == HTX_MODE_COLOR_DITHER_NOISE)
            batch->color_dither[i] = bits >> 3;
        if (alpha_mode == HTX_MODE_ALPHA_DITHER_NOISE)
            batch->alpha_dither[i] = bits & 7;
    }
}
