/* The stages that turn a granule's start values into its pixels' shade, colours and depth. */
#include "simd/kernels.h"
#include "simd/pixel/depth.h"
#include "simd/raster/ramp.h"

/* Shade is worked out in 128ths, with 128 added so that its nine bits are unsigned. */
INLINE vec shade_byte(vec sum)
{
    return minimum(sub_or_zero(sum >> 7, splat(128)), splat(255));
}

INLINE vec shade_channel(const pixel_batch *batch, size_t i, vec at_corner, size_t channel,
                         bool at_corners)
{
    if (at_corners)
        return shade_byte(at_corner);
    vec to_each = (vec)gather_from_owners(
        batch, i, offsetof(primitive_setup, shade_to_sample) + channel * sizeof(quad));
    return shade_byte((at_corner & 0xFFE0) + at_sample(to_each, batch->cover.first_sample[i]));
}

INLINE void shade(pixel_batch *batch, size_t i, size_t first, size_t end, bool at_corners)
{
    vec values[4];
    step_out(((wide)batch->granules.shades[i] << 7) + (128U << 23),
             OWNERS(batch, i, gradients.per_x.shade) << 7, values);
#pragma GCC unroll 4
    for (size_t channel = first; channel < end; channel++)
        values[channel] = shade_channel(batch, i, values[channel], channel, at_corners);
#pragma GCC unroll 4
    for (size_t channel = first; channel < end; channel++)
        batch->shade[channel][i] = values[channel];
}

/* The channels from `first` to before `end`. */
INLINE void shade_all(const draw_plan *plan, pixel_batch *batch, size_t first, size_t end)
{
    size_t vectors = batch->granules.vectors;
    size_t i = 0;
    for (size_t plain = plain_vectors(plan, batch); i < plain; i++)
        shade(batch, i, first, end, true);
    for (; i < vectors; i++)
        shade(batch, i, first, end, false);
}

void KERNEL(shade)(const draw_plan *plan, pixel_batch *batch)
{
    if (!plan->shade_alpha)
        shade_all(plan, batch, RED, ALPHA);
    else if (!plan->shade_color)
        shade_all(plan, batch, ALPHA, ALPHA + 1);
    else
        shade_all(plan, batch, RED, ALPHA + 1);
}

void KERNEL(spread_own_colors)(pixel_batch *batch)
{
    for (size_t i = 0, vectors = batch->granules.vectors; i < vectors; i++) {
        vec own = (vec)OWNERS(batch, i, scalars);
        const vec both[] = {
            SPREAD(own, OWN_COLOR_LANES + RED), SPREAD(own, OWN_COLOR_LANES + GREEN),
            SPREAD(own, OWN_COLOR_LANES + BLUE), SPREAD(own, OWN_COLOR_LANES + ALPHA)};
#pragma GCC unroll 4
        for (size_t channel = RED; channel <= ALPHA; channel++) {
            batch->own.prim[channel][i] = both[channel] & 255;
            batch->own.env[channel][i] = both[channel] >> 8;
        }
    }
}

/* The sum has 24 bits: the attribute's high half, and eight below it. */
INLINE void interpolate_depth(pixel_batch *batch, size_t i, bool at_corners)
{
    enum { Z_LANES = 2 * (ATTR_Z - ATTR_S) };
    vec start = batch->granules.points[i];
    vec high = SPREAD(start, Z_LANES + HIGH_HALF) + (vec)OWNERS(batch, i, depth_ramp.high);
    /* An average is a sum that keeps its carry. */
    vec low =
        average(SPREAD(start, Z_LANES + LOW_HALF), (vec)OWNERS(batch, i, depth_ramp.low)) >> 7;
    if (!at_corners) {
        vec picker = batch->cover.first_sample[i];
        high += at_sample((vec)OWNERS(batch, i, depth_to_sample.high), picker);
        low = (low & 0xFFFC) + at_sample((vec)OWNERS(batch, i, depth_to_sample.low), picker);
    }
    high += low >> 8;

    /* The top quarter of the range counts as below zero, and the one before it as too far. */
    vec too_far = keep(greater(splat(0xC000), high), splat(-1));
    batch->depth.high[i] = maximum(high, too_far >> 1);
    batch->depth.low[i] = (keep(~as_mask(high), low >> 5) | too_far) & 7;
}

void KERNEL(interpolate_depth)(const draw_plan *plan, pixel_batch *batch)
{
    size_t vectors = batch->granules.drawn_vectors;
    for (size_t i = 0, end = plan->aliased ? vectors : 0; i < end; i++)
        interpolate_depth(batch, i, true);
    for (size_t i = 0, end = plan->aliased ? 0 : vectors; i < end; i++)
        interpolate_depth(batch, i, false);
    for (size_t i = 0; i < vectors; i++)
        batch->depth.compressed[i] =
            compress_depth((depths){batch->depth.high[i], batch->depth.low[i]});
}
