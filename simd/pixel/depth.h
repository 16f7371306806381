/* The depth buffer. An 18-bit depth is held as its high 15 bits and its low three. */
#ifndef HTX_SIMD_PIXEL_DEPTH_H
#define HTX_SIMD_PIXEL_DEPTH_H

#include "simd/pixel/pixels.h"

typedef struct depths {
    vec high, low;
} depths;

INLINE depths expand_depth(vec stored)
{
    /* Each exponent covers half of what the ones before it leave. */
    vec left = power_of_two(15 - (stored >> 13));
    vec scale = maximum(left >> 1, splat(256));
    vec mantissa = stored << 3 & 0xFFE0;
    return (depths){0x8000 - left + mul_high_unsigned(mantissa, scale), mantissa * scale >> 13};
}

/* The top 14 bits of what is stored. */
INLINE vec compress_depth(depths depth)
{
    vec exponent = 14 - log2_of((depth.high ^ 0x7FFF) | 0x80);
    vec scale = power_of_two(minimum(exponent, splat(6)));
    vec mantissa = (depth.high * scale + (depth.low * scale >> 3)) >> 1 & 0x1FFC;
    return exponent << 13 | mantissa;
}

/* Or memory is cleared. Compressing rounds down and keeps the order, so nothing need be expanded.
 */
INLINE mask is_in_front(vec compressed, vec stored)
{
    /* Biased for a signed comparison. Cleared memory is the greatest halfword, and ours never is.
     */
    return greater((stored | 3) ^ 0x8000, minimum(compressed ^ 0x8003, splat(INT16_MAX - 1)));
}

INLINE halfwords read_depths(const draw_target *target, const uint32_t *offsets)
{
    return read_halfwords(target->depth, target->depth_hidden, offsets, target->swizzled);
}

INLINE void write_depths(const draw_target *target, const uint32_t *offsets, mask where,
                         vec compressed, vec slope_log2, halfwords old)
{
    write_halfwords(target->depth, target->depth_hidden, offsets, target->swizzled, where,
                    (halfwords){compressed | slope_log2 >> 2, slope_log2 & 3}, old);
}

INLINE vec slope_log2_in(halfwords stored)
{
    return (stored.value & 3) << 2 | (stored.hidden & 3);
}

/* How a pixel's depth lies to the one in memory. */
typedef struct depth_order {
    mask in_front, well_behind, well_in_front, cleared;
    depths memory;
    vec tolerance_log2;
} depth_order;

INLINE depth_order order_depths(depths depth, halfwords stored, vec own_slope_log2)
{
    depths memory = expand_depth(stored.value);
    /* Near depths were stored coarsely, so they get more room. */
    vec exponent = stored.value >> 13;
    vec slope = slope_log2_in(stored);
    vec widened = minimum(maximum(slope + 1, 4 - exponent), splat(15));
    vec log2 = maximum(pick(greater(splat(3), exponent), widened, slope), own_slope_log2);

    /* Each difference is in eighths, rounded up, less one: so none overflows. */
    vec tolerance = power_of_two(log2) - 1;
    vec behind = increment(greater(depth.low, memory.low), depth.high + ~memory.high);
    vec ahead = increment(greater(memory.low, depth.low), memory.high + ~depth.high);
    return (depth_order){greater(ahead, splat(-1)),
                         greater(behind, tolerance),
                         greater(ahead, tolerance),
                         equal(stored.value | 3, splat(0xFFFF)),
                         memory,
                         log2};
}

/* Four bits of a depth, from bit `lowest` up. */
INLINE vec four_bits_of(depths depth, vec lowest)
{
    mask fine = greater(splat(3), lowest);
    vec bits = pick(fine, depth.high << 3 | depth.low, depth.high);
    return bits * power_of_two(pick(fine, splat(12), splat(15)) - lowest) >> 12;
}

/* Where the surfaces cross within a pixel, the part of its coverage that is in front. */
INLINE vec coverage_in_front(depths depth, const depth_order *order, vec coverage)
{
    vec eighths = (four_bits_of(order->memory, order->tolerance_log2) -
                   four_bits_of(depth, order->tolerance_log2)) &
                  15;
    return eighths * coverage >> 3 & 15;
}

#endif
