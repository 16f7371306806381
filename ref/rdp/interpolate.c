/* Coverage, shade and depth of one pixel.
 *
 * A pixel has eight sample points on a grid of quarter pixels, numbered thus:
 *
 *     0 . 1 .
 *     . 2 . 3
 *     4 . 5 .
 *     . 6 . 7
 *
 * Shade and depth are taken at the first point that the primitive covers, which keeps them from
 * overshooting at its edges. Texture coordinates get no such care. */
#include "ref/rdp/stages.h"

static int32_t sample_row(int32_t sample)
{
    return sample >> 1;
}

static int32_t sample_column(int32_t sample)
{
    return (sample & 1) * 2 + (sample_row(sample) & 1);
}

void htx_ref_cover(const htx_span *span, htx_pixel *pixel)
{
    if (is_well_inside(span->left_10_3, span->right_10_3, pixel->x)) {
        pixel->samples = 0xFF;
        pixel->coverage = 8;
        return;
    }

    pixel->samples = 0;
    pixel->coverage = 0;
    for (int32_t sample = 0; sample < 8; sample++) {
        int32_t x_10_3 = pixel->x * 8 + sample_column(sample) * 2;
        int32_t row = sample_row(sample);
        bool covered = span->left_10_3[row] <= x_10_3 && x_10_3 < span->right_10_3[row];
        pixel->samples |= (uint32_t)covered << sample;
        pixel->coverage += covered;
    }
}

/* An attribute at the first covered point. It loses `cut` bits, and gains two for the quarters. */
static int32_t at_first_sample(const htx_cursor *at, uint32_t samples, unsigned attribute,
                               unsigned cut)
{
    const htx_primitive *primitive = at->primitive;
    int32_t value =
        ((int32_t)attribute_at(primitive, at->span, attribute, steps_from_edge(at)) >> cut) * 4;
    if (samples & 1 || !samples) /* point 0 is the pixel's corner */
        return value;
    int32_t sample = __builtin_ctz(samples);
    return value + sample_column(sample) * ((int32_t)primitive->per_x[attribute] >> cut) +
           sample_row(sample) * ((int32_t)primitive->per_y[attribute] >> cut);
}

static int32_t shade_at(const htx_cursor *at, uint32_t samples, unsigned channel)
{
    return clamp_nine_bits(at_first_sample(at, samples, channel, 14) >> 4);
}

void htx_ref_interpolate_shade(const htx_cursor *at, htx_pixel *pixel)
{
    uint32_t samples = pixel->samples;
    pixel->shade = (htx_color){shade_at(at, samples, ATTR_R), shade_at(at, samples, ATTR_G),
                               shade_at(at, samples, ATTR_B), shade_at(at, samples, ATTR_A)};
}

void htx_ref_interpolate_depth(const htx_cursor *at, htx_pixel *pixel)
{
    /* Of 19 bits, the top quarter counts as below zero and the one before it as too far. */
    int32_t depth = at_first_sample(at, pixel->samples, ATTR_Z, 10) >> 5 & 0x7FFFF;
    pixel->depth = depth >= 0x60000 ? 0 : min32(depth, 0x3FFFF);
}
