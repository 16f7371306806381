/* Noise, the dither values and the random alpha threshold. */
#include "simd/kernels.h"
#include "simd/pixel/random.h"

/* Seven less the two 4x4 matrices, which differ in their middle bit alone. A row goes on repeating,
 * so that a granule can start at any of its columns. */
#define LIFT(bayer, x, y)                                                                          \
    (7 - ((((x) ^ (y)) & 1) << 2 | (((bayer) ? (y) : (y) ^ (x) << 1) & 2) | (((x) ^ (y)) >> 1 & 1)))
#define FOUR_LIFTS(bayer, y)                                                                       \
    LIFT(bayer, 0, y), LIFT(bayer, 1, y), LIFT(bayer, 2, y), LIFT(bayer, 3, y)
#define LIFT_ROW(bayer, y)                                                                         \
    FOUR_LIFTS(bayer, y), FOUR_LIFTS(bayer, y), FOUR_LIFTS(bayer, y), FOUR_LIFTS(bayer, y)
#define LIFTS(bayer) LIFT_ROW(bayer, 0), LIFT_ROW(bayer, 1), LIFT_ROW(bayer, 2), LIFT_ROW(bayer, 3)

static _Alignas(64) const uint16_t lifts[2][4 * 16] = {{LIFTS(false)}, {LIFTS(true)}};

INLINE void make_patterns(pixel_batch *batch, const uint16_t *matrix, bool one_field)
{
    for (size_t i = 0, vectors = batch->granules.vectors; i < vectors; i++) {
        uint32_t at[GRANULES];
#pragma GCC unroll 4
        for (size_t n = 0; n < GRANULES; n++) {
            const granule_site *site = &batch->granules.sites[i * GRANULES + n];
            at[n] = (uint32_t)((y_of(site) >> one_field & 3) * 16 + (x_of(site) & 3));
        }
        batch->noise.lift[RED][i] = gather((const uint8_t *)matrix, at, sizeof *matrix);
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
        for (int channel = RED; channel <= BLUE && in_color; channel++)
            batch->noise.lift[channel][i] = ~bits >> (uint16_t)(3 + 3 * channel) & 7;
        if (in_alpha)
            batch->noise.alpha_dither[i] = bits & 7;
    }
}

void KERNEL(make_noise)(const htx_state *state, const draw_plan *plan, pixel_batch *batch)
{
    uint32_t mode = state->modes & COLOR_DITHER_FIELD;
    bool bayer = mode == HTX_MODE_COLOR_DITHER_BAYER || mode == HTX_MODE_COLOR_DITHER_OFF;
    if (state->scissor.one_field)
        make_patterns(batch, lifts[bayer], true);
    else
        make_patterns(batch, lifts[bayer], false);
    bool inverse = (state->modes & ALPHA_DITHER_FIELD) == HTX_MODE_ALPHA_DITHER_INVERSE;
    for (size_t i = 0; plan->dithers_alpha && i < batch->granules.vectors; i++)
        batch->noise.alpha_dither[i] = batch->noise.lift[RED][i] ^ splat(inverse ? 0 : 7);
    if (plan->random)
        make_random(state, batch);
}
