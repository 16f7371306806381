/* Stepping a 32-bit attribute across 16-bit lanes. */
#ifndef HTX_SIMD_RASTER_RAMP_H
#define HTX_SIMD_RASTER_RAMP_H

#include "simd/isa/vector.h"

/* What each lane adds to a start value. */
typedef struct lane_ramp {
    vec high, low;
    vec carries_above; /* the start's low half, as a signed number, that the sum still holds */
} lane_ramp;

INLINE lane_ramp ramp_of(uint32_t step, vec steps)
{
    vec low = steps * splat(step);
    return (lane_ramp){steps * splat(step >> 16) + mul_high_unsigned(steps, splat(step)), low,
                       low ^ 0x7FFF};
}

/* Start values go through this first, so that a signed comparison finds the carry. */
INLINE vec biased(wide starts)
{
    return low_lane_first((vec)(starts ^ 0x8000));
}

INLINE vec high_half(vec biased_low, vec high, const lane_ramp *ramp)
{
    return increment(greater(biased_low, ramp->carries_above), high + ramp->high);
}

/* The high half of start + step * steps. */
INLINE vec stepped(uint32_t start, uint32_t step, vec steps)
{
    lane_ramp ramp = ramp_of(step, steps);
    return high_half(splat(start ^ 0x8000), splat(start >> 16), &ramp);
}

/* The high half of the sum, where each granule of `starts` has its own in word `word`. */
#define STEPPED(starts, word, ramp)                                                                \
    high_half(SPREAD(starts, 2 * (word)), SPREAD(starts, 2 * (word) + 1), ramp)

#endif
