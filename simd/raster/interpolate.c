/* The stages that turn a granule's start values into pixels: coverage, shade, depth and texture
 * coordinates. */
#include "simd/raster/ramp.h"
#include "simd/texture/sampling.h"

/* A pixel's two sample points in one quarter of the scanline. */
typedef struct quarter {
    vec count;
    vec column; /* of the first that is covered, in an even quarter */
} quarter;

INLINE quarter quarter_of(vec from, vec to)
{
    vec own = lanes_in_granule() * 2;
    return (quarter){samples_in(from, to, own), (maximum(from, own) - own) * 2};
}

INLINE void cover(pixel_batch *batch, size_t i, bool with_first_sample)
{
    /* A range that ends before the granule would wrap in sub_or_zero(). */
    vec ranges = maximum(batch->ranges[i], splat(0));
    quarter q0 = quarter_of(SPREAD(ranges, 0), SPREAD(ranges, 1));
    quarter q1 = quarter_of(SPREAD(ranges, 2), SPREAD(ranges, 3));
    quarter q2 = quarter_of(SPREAD(ranges, 4), SPREAD(ranges, 5));
    quarter q3 = quarter_of(SPREAD(ranges, 6), SPREAD(ranges, 7));
    batch->coverage[i] = q0.count + q1.count + q2.count + q3.count;
    batch->covers_first[i] = keep(is_zero(q0.column), q0.count);
    if (!with_first_sample)
        return;

    /* Four times the row, plus the column. */
    vec first = keep(~is_zero(q3.count), q3.column + 13);
    first = pick(is_zero(q2.count), first, q2.column + 8);
    first = pick(is_zero(q1.count), first, q1.column + 5);
    first = pick(is_zero(q0.count), first, q0.column);
    batch->sample_row[i] = first >> 2;
    batch->sample_column[i] = first & 3;
}

void KERNEL(cover)(const draw_plan *plan, pixel_batch *batch)
{
    size_t vectors = batch->vectors;
    if (plan->shade_color || plan->shade_alpha || plan->uses_depth) {
        for (size_t i = 0; i < vectors; i++)
            cover(batch, i, true);
    } else {
        for (size_t i = 0; i < vectors; i++)
            cover(batch, i, false);
    }
}

/* Shade is worked out in 128ths, so that its nine bits are the top of a lane. */
typedef struct shade_steps {
    lane_ramp ramp;
    vec per_column, per_row;
} shade_steps;

INLINE shade_steps shade_steps_of(const htx_primitive *primitive, unsigned channel)
{
    uint32_t per_x = primitive->per_x[channel];
    return (shade_steps){ramp_of(per_x << 7, lanes_in_granule()), splat(per_x >> 14 << 3),
                         splat(primitive->per_y[channel] >> 14 << 3)};
}

INLINE vec shade_at_sample(const pixel_batch *batch, size_t i, vec at_corner,
                           const shade_steps *steps)
{
    vec sum = (at_corner & 0xFFE0) + batch->sample_column[i] * steps->per_column +
              batch->sample_row[i] * steps->per_row;
    return minimum(sub_or_zero(sum >> 7, splat(128)), splat(255));
}

/* The 128 that makes nine-bit values unsigned is added here, once. */
INLINE vec shade_starts(const pixel_batch *batch, size_t i)
{
    return biased(((wide)batch->shades[i] << 7) + (128U << 23));
}

void KERNEL(shade)(const draw_plan *plan, pixel_batch *batch)
{
    size_t vectors = batch->vectors;
    if (plan->shade_color) {
        shade_steps r = shade_steps_of(batch->primitive, ATTR_R);
        shade_steps g = shade_steps_of(batch->primitive, ATTR_G);
        shade_steps b = shade_steps_of(batch->primitive, ATTR_B);
        for (size_t i = 0; i < vectors; i++) {
            vec starts = shade_starts(batch, i);
            vec red = shade_at_sample(batch, i, STEPPED(starts, RED, &r.ramp), &r);
            vec green = shade_at_sample(batch, i, STEPPED(starts, GREEN, &g.ramp), &g);
            vec blue = shade_at_sample(batch, i, STEPPED(starts, BLUE, &b.ramp), &b);
            batch->shade[RED][i] = red;
            batch->shade[GREEN][i] = green;
            batch->shade[BLUE][i] = blue;
        }
    }
    if (plan->shade_alpha) {
        shade_steps a = shade_steps_of(batch->primitive, ATTR_A);
        for (size_t i = 0; i < vectors; i++) {
            vec starts = shade_starts(batch, i);
            batch->shade[ALPHA][i] = shade_at_sample(batch, i, STEPPED(starts, ALPHA, &a.ramp), &a);
        }
    }
}

/* The sum has 24 bits: the attribute's high half, and eight below it. */
void KERNEL(interpolate_depth)(pixel_batch *batch)
{
    enum { Z = ATTR_Z - ATTR_S };
    uint32_t per_x = batch->primitive->per_x[ATTR_Z];
    uint32_t per_column = (uint32_t)((int32_t)per_x >> 10);
    uint32_t per_row = (uint32_t)((int32_t)batch->primitive->per_y[ATTR_Z] >> 10);
    lane_ramp ramp = ramp_of(per_x, lanes_in_granule());
    size_t vectors = batch->drawn_vectors;

    for (size_t i = 0; i < vectors; i++) {
        vec starts = biased((wide)batch->depths_and_points[i]);
        vec column = batch->sample_column[i];
        vec row = batch->sample_row[i];
        vec low = ((SPREAD(starts, 2 * Z) ^ 0x8000) + ramp.low) >> 10 << 2;
        low += column * splat(per_column & 255) + row * splat(per_row & 255);
        vec high = STEPPED(starts, Z, &ramp) + (low >> 8);
        high += column * splat(per_column >> 8) + row * splat(per_row >> 8);

        /* The top quarter of the range counts as below zero, and the one before it as too far. */
        vec outside = shift_signed(high, 15);
        vec limit = outside & ~shift_signed(high << 1, 15);
        batch->depth_high[i] = (high & ~outside) | limit >> 1;
        batch->depth_low[i] = ((low >> 5 & ~outside) | limit) & 7;
    }
}

void KERNEL(find_points)(const pixel_batch *batch, quad offset, bool with_w, point_planes *found)
{
    const uint32_t *per_x = batch->primitive->per_x;
    lane_ramp s = ramp_of(per_x[ATTR_S], lanes_in_granule());
    lane_ramp t = ramp_of(per_x[ATTR_T], lanes_in_granule());
    lane_ramp w = ramp_of(per_x[ATTR_W], lanes_in_granule());
    size_t vectors = batch->vectors;

    for (size_t i = 0; i < vectors; i++) {
        vec starts = biased((wide)batch->depths_and_points[i] + repeat(offset));
        found->s[i] = STEPPED(starts, 0, &s);
        found->t[i] = STEPPED(starts, 1, &t);
        if (with_w)
            found->w[i] = STEPPED(starts, 2, &w);
    }
}
