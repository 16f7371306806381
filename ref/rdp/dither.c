/* Noise and dither.
 *
 * The console's noise depends on the clock, so no renderer can match it. Ours is a hash of the
 * position and of a count of primitives, which makes it the same whoever draws the pixel. */
#include "ref/rdp/stages.h"

/* Sixteen bits. */
uint32_t htx_ref_random(const htx_primitive *primitive, int32_t x, int32_t y)
{
    uint32_t hash = ((uint32_t)x * 0x9E37 + (uint32_t)y * 0x7F4B + primitive->noise_seed) & 0xFFFF;
    hash = (hash ^ hash >> 8) * 0xA3D3 & 0xFFFF;
    hash = (hash ^ hash >> 7) * 0x4B2D & 0xFFFF;
    return hash ^ hash >> 9;
}

/* The two 4x4 matrices differ in their middle bit alone. */
static int32_t matrix(bool bayer, int32_t x, int32_t y)
{
    int32_t high = (x ^ y) & 1;
    int32_t middle = (bayer ? y >> 1 : x ^ y >> 1) & 1;
    int32_t low = (x ^ y) >> 1 & 1;
    return high << 2 | middle << 1 | low;
}

void htx_ref_choose_dither(const htx_pipeline *pipeline, htx_pixel *pixel)
{
    const htx_state *state = &pipeline->unit->state;
    uint32_t random =
        pipeline->needs.noise ? htx_ref_random(pipeline->primitive, pixel->x, pixel->y) : 0;
    uint32_t color_mode = state->modes & COLOR_DITHER_FIELD;
    bool bayer =
        color_mode == HTX_MODE_COLOR_DITHER_BAYER || color_mode == HTX_MODE_COLOR_DITHER_OFF;
    int32_t pattern = matrix(bayer, pixel->x, state->scissor.one_field ? pixel->y >> 1 : pixel->y);

    pixel->noise = (int32_t)field(random, 0, 3) * 64 + 32;
    pixel->alpha_threshold = has_render(state, HTX_RENDER_RANDOM_THRESHOLD)
                                 ? (int32_t)field(random * 0x6D2B, 8, 8)
                                 : state->blend.a;

    switch (color_mode) {
    case HTX_MODE_COLOR_DITHER_NOISE: pixel->color_dither = (int32_t)field(random, 3, 9); break;
    case HTX_MODE_COLOR_DITHER_OFF: pixel->color_dither = 7; break;
    default: pixel->color_dither = pattern; break;
    }
    switch (state->modes & ALPHA_DITHER_FIELD) {
    case HTX_MODE_ALPHA_DITHER_PATTERN: pixel->alpha_dither = pattern; break;
    case HTX_MODE_ALPHA_DITHER_INVERSE: pixel->alpha_dither = 7 - pattern; break;
    case HTX_MODE_ALPHA_DITHER_NOISE: pixel->alpha_dither = pixel->noise >> 6; break;
    default: pixel->alpha_dither = 0; break;
    }
}

/* Rounds up to the next five-bit value if the three bits below pass the threshold. */
static int32_t dither_channel(int32_t value, int32_t threshold)
{
    bool passes = (value & 7) > (threshold & 7);
    return min32(value + passes * (8 - (value & 7)), 255);
}

void htx_ref_dither(const htx_state *state, const htx_color *color, htx_pixel *pixel)
{
    /* Noise has three bits for each channel. */
    int32_t apart = (state->modes & COLOR_DITHER_FIELD) == HTX_MODE_COLOR_DITHER_NOISE ? 3 : 0;
    int32_t threshold = pixel->color_dither;
    pixel->dithered = (htx_color){dither_channel(color->r, threshold),
                                  dither_channel(color->g, threshold >> apart),
                                  dither_channel(color->b, threshold >> 2 * apart), 0};
}
