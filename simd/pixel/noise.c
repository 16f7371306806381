/* Noise, the dither values and the random alpha threshold. */
#include "simd/kernels.h"
#include "simd/pixel/random.h"

INLINE vec matrix(bool bayer, vec x, vec y)
{
    vec diagonal = x ^ y;
    return (diagonal << 2 & 4) | ((bayer ? y : y ^ x << 1) & 2) | (diagonal >> 1 & 1);
}

INLINE void make_patterns(const htx_state *state, pixel_batch *batch, bool bayer)
{
    bool inverse = (state->modes & ALPHA_DITHER_FIELD) == HTX_MODE_ALPHA_DITHER_INVERSE;
    vec flipped = splat(inverse ? 7 : 0);
    uint16_t field_shift = state->scissor.one_field;
    size_t vectors = batch->granules.vectors;
    for (size_t i = 0; i < vectors; i++) {
        vec x = SPREAD(sites_of(batch, i), SITE_X_LANE) + lanes_in_granule();
        vec pattern = matrix(bayer, x, SPREAD(sites_of(batch, i), SITE_Y_LANE) >> field_shift);
        batch->noise.color_dither[i] = pattern * 0111; /* three bits for each channel */
        batch->noise.alpha_dither[i] = pattern ^ flipped;
    }
}

__attribute__((noinline)) static void make_random(const htx_state *state, pixel_batch *batch)
{
    bool in_color = (state->modes & COLOR_DITHER_FIELD) == HTX_MODE_COLOR_DITHER_NOISE;
    bool in_alpha = (state->modes & ALPHA_DITHER_FIELD) == HTX_MODE_ALPHA_DITHER_NOISE;
    size_t vectors = batch->granules.vectors;
    for (size_t i = 0; i < vectors; i++) {
        vec seed = SPREAD((vec)OWNERS(batch, i, scalars), NOISE_SEED_LANE);
        vec bits = random_at(SPREAD(sites_of(batch, i), SITE_X_LANE) + lanes_in_granule(),
                             SPREAD(sites_of(batch, i), SITE_Y_LANE), seed);
        batch->noise.input[i] = wrap_nine_bits((bits & 7) * 64 + 32);
        batch->noise.threshold[i] = bits * 0x6D2B >> 8;
        if (in_color)
            batch->noise.color_dither[i] = bits >> 3;
        if (in_alpha)
            batch->noise.alpha_dither[i] = bits & 7;
    }
}

void KERNEL(make_noise)(const htx_state *state, const draw_plan *plan, pixel_batch *batch)
{
    uint32_t mode = state->modes & COLOR_DITHER_FIELD;
    if (mode == HTX_MODE_COLOR_DITHER_BAYER || mode == HTX_MODE_COLOR_DITHER_OFF)
        make_patterns(state, batch, true);
    else
        make_patterns(state, batch, false);
    if (plan->random)
        make_random(state, batch);
}
