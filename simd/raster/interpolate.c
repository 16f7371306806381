/* The stages that turn a granule's start values into its pixels' shade and depth. */
#include "simd/kernels.h"
#include "simd/pixel/depth.h"
#include "simd/raster/ramp.h"

/* Of the first sample point that a pixel covers. */
typedef struct sample_place {
    vec column, row;
} sample_place;

INLINE sample_place first_sample(const pixel_batch *batch, size_t i)
{
    return (sample_place){batch->cover.first_sample[i] & 3, batch->cover.first_sample[i] >> 2};
}

INLINE bool any_off_corner(const pixel_batch *batch, size_t i)
{
    return any(greater(batch->cover.first_sample[i], splat(0)));
}

/* `steps` has a column's in the low half of that word, and a row's in the high. */
#define MOVE_TO_SAMPLE(at_corner, sample, steps, word)                                             \
    (((at_corner)&0xFFE0) + (sample).column * SPREAD(steps, 2 * (word) + LOW_HALF) +               \
     (sample).row * SPREAD(steps, 2 * (word) + HIGH_HALF))

/* Shade is worked out in 128ths, with 128 added so that its nine bits are unsigned. */
INLINE vec shade_byte(vec sum)
{
    return minimum(sub_or_zero(sum >> 7, splat(128)), splat(255));
}

INLINE void shade(pixel_batch *batch, size_t i, bool color, bool alpha, bool at_sample)
{
    vec sums[4];
    step_out(((wide)batch->granules.shades[i] << 7) + (128U << 23),
             OWNERS(batch, i, gradients.per_x.shade) << 7, sums);
    if (at_sample) {
        sample_place sample = first_sample(batch, i);
        vec steps = (vec)OWNERS(batch, i, shade_per_sample);
        sums[RED] = MOVE_TO_SAMPLE(sums[RED], sample, steps, RED);
        sums[GREEN] = MOVE_TO_SAMPLE(sums[GREEN], sample, steps, GREEN);
        sums[BLUE] = MOVE_TO_SAMPLE(sums[BLUE], sample, steps, BLUE);
        sums[ALPHA] = MOVE_TO_SAMPLE(sums[ALPHA], sample, steps, ALPHA);
    }
    if (color) {
        batch->shade[RED][i] = shade_byte(sums[RED]);
        batch->shade[GREEN][i] = shade_byte(sums[GREEN]);
        batch->shade[BLUE][i] = shade_byte(sums[BLUE]);
    }
    if (alpha)
        batch->shade[ALPHA][i] = shade_byte(sums[ALPHA]);
}

INLINE void shade_all(const draw_plan *plan, pixel_batch *batch, bool color, bool alpha)
{
    size_t vectors = batch->granules.vectors;
    size_t i = 0;
    for (size_t end = plain_vectors(plan, batch); i < end; i++)
        shade(batch, i, color, alpha, false);
    for (size_t end = is_narrow(batch) ? vectors : 0; i < end; i++)
        shade(batch, i, color, alpha, true);
    for (; i < vectors; i++)
        shade(batch, i, color, alpha, any_off_corner(batch, i));
}

void KERNEL(shade)(const draw_plan *plan, pixel_batch *batch)
{
    if (!plan->shade_alpha)
        shade_all(plan, batch, true, false);
    else if (!plan->shade_color)
        shade_all(plan, batch, false, true);
    else
        shade_all(plan, batch, true, true);
}

/* The sum has 24 bits: the attribute's high half, and eight below it. */
INLINE void interpolate_depth(pixel_batch *batch, size_t i, bool at_sample)
{
    vec steps = (vec)OWNERS(batch, i, depth_steps);
    wide even =
        SPREAD_WORD(batch->granules.points[i], ATTR_Z - ATTR_S) + OWNERS(batch, i, depth_ramp);
    wide odd = even + SPREAD_WORD(steps, DEPTH_PER_X);
    vec high = high_halves(even, odd);
    vec low = high_halves(even << 16, odd << 16) >> 10 << 2;
    if (at_sample) {
        sample_place sample = first_sample(batch, i);
        low += sample.column * SPREAD(steps, 2 * DEPTH_PER_COLUMN + LOW_HALF) +
               sample.row * SPREAD(steps, 2 * DEPTH_PER_ROW + LOW_HALF);
        high += sample.column * SPREAD(steps, 2 * DEPTH_PER_COLUMN + HIGH_HALF) +
                sample.row * SPREAD(steps, 2 * DEPTH_PER_ROW + HIGH_HALF) + (low >> 8);
    }

    /* The top quarter of the range counts as below zero, and the one before it as too far. */
    vec outside = shift_signed(high, 15);
    vec limit = outside & ~shift_signed(high << 1, 15);
    batch->depth.high[i] = (high & ~outside) | limit >> 1;
    batch->depth.low[i] = ((low >> 5 & ~outside) | limit) & 7;
}

void KERNEL(interpolate_depth)(const draw_plan *plan, pixel_batch *batch)
{
    size_t vectors = batch->granules.drawn_vectors;
    size_t done = 0;
    for (size_t end = plan->aliased ? vectors : 0; done < end; done++)
        interpolate_depth(batch, done, false);
    for (size_t end = is_narrow(batch) ? vectors : 0; done < end; done++)
        interpolate_depth(batch, done, true);
    for (; done < vectors; done++)
        interpolate_depth(batch, done, any_off_corner(batch, done));
    for (size_t i = 0; i < vectors; i++)
        batch->depth.stored[i] =
            compress_depth((depths){batch->depth.high[i], batch->depth.low[i]});
}
