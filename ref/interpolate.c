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
#include "ref/stages.h"

static int32_t sample_row(int32_t sample)
{
    return sample >> 1;
}

static int32_t sample_column(int32_t sample)
{
    return (sample & 1) * 2 + (sample_row(sample) & 1);
}

static int32_t shade_at(const htx_cursor *at, unsigned channel, int32_t sample)
{
    const htx_primitive *primitive = at->primitive;
    uint32_t value = attribute_at(primitive, at->span, channel, steps_from_edge(at));
    int32_t sixteenths = ((int32_t)value >> 14) * 4 +
                         sample_column(sample) * ((int32_t)primitive->per_x[channel] >> 14) +
                         sample_row(sample) * ((int32_t)primitive->per_y[channel] >> 14);
    return clamp_nine_bits(sixteenths >> 4);
}

static int32_t depth_at(const htx_cursor *at, int32_t sample)
{
    const htx_primitive *primitive = at->primitive;
    uint32_t value = attribute_at(primitive, at->span, ATTR_Z, steps_from_edge(at));
    int32_t fine = (int32_t)(value >> 10) * 4 +
                   sample_column(sample) * ((int32_t)primitive->per_x[ATTR_Z] >> 10) +
                   sample_row(sample) * ((int32_t)primitive->per_y[ATTR_Z] >> 10);

    /* Of 19 bits, the top quarter counts as below zero and the one before it as too far. */
    int32_t depth = fine >> 5 & 0x7FFFF;
    return depth >= 0x60000 ? 0 : min32(depth, 0x3FFFF);
}

void htx_ref_interpolate(const htx_cursor *at, htx_pixel *pixel)
{
    const htx_span *span = at->span;
    pixel->samples = 0;
    pixel->coverage = 0;
    for (int32_t sample = 0; sample < 8; sample++) {
        int32_t x_10_3 = pixel->x * 8 + sample_column(sample) * 2;
        int32_t row = sample_row(sample);
        bool covered = span->left_10_3[row] <= x_10_3 && x_10_3 < span->right_10_3[row];
        pixel->samples |= (uint32_t)covered << sample;
        pixel->coverage += covered;
    }

    int32_t first = pixel->samples ? __builtin_ctz(pixel->samples) : 0;
    pixel->shade = (htx_color){shade_at(at, ATTR_R, first), shade_at(at, ATTR_G, first),
                               shade_at(at, ATTR_B, first), shade_at(at, ATTR_A, first)};
    pixel->depth = depth_at(at, first);
}
