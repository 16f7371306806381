/* The depth buffer. An 18-bit depth is held as its high 15 bits and its low three. */
#ifndef HTX_SIMD_PIXEL_DEPTH_H
#define HTX_SIMD_PIXEL_DEPTH_H

#include "simd/isa/small.h"
#include "simd/pixel/pixels.h"

typedef struct depths {
    vec high, low;
} depths;

/* Compressed, it has three bits of exponent and eleven of mantissa. Each exponent covers half of
 * what the ones before it leave, but the last covers all. */
enum { MANTISSA_BITS = 11, CLEARED = 0x3FFF };

INLINE vec first_of_exponent(vec exponent)
{
    return 0x8000 - power_of_two(15 - exponent);
}

INLINE vec size_of_exponent(vec exponent)
{
    return maximum(power_of_two(15 - exponent) >> 1, splat(256));
}

INLINE depths expand_depth(vec compressed)
{
    vec exponent = compressed >> MANTISSA_BITS;
    vec fraction = compressed << (16 - MANTISSA_BITS);
    vec size = OF_EIGHT(size_of_exponent, exponent);
    return (depths){OF_EIGHT(first_of_exponent, exponent) + mul_high_unsigned(fraction, size),
                    fraction * size >> 13};
}

/* These two are for the exponent that is seven less `bits_left`. */
INLINE vec compression_scale(vec bits_left)
{
    return power_of_two(minimum(7 - bits_left, splat(6)));
}

/* It puts the exponent in place of the leading ones that the scale has left. */
INLINE vec compression_offset(vec bits_left)
{
    vec exponent = 7 - bits_left;
    return (exponent << MANTISSA_BITS) -
           (first_of_exponent(exponent) * compression_scale(bits_left) >> 3);
}

INLINE vec compress_depth(depths depth)
{
    vec bits_left = bit_length((depth.high >> 8) ^ 0x7F);
    vec scale = OF_EIGHT(compression_scale, bits_left);
    return ((depth.high * scale + (depth.low * scale >> 3)) >> 3) +
           OF_EIGHT(compression_offset, bits_left);
}

INLINE vec compressed_in(halfwords stored)
{
    return stored.value >> 2;
}

/* Or memory is cleared. Compressing rounds down and keeps the order, so nothing need be expanded.
 */
INLINE mask is_in_front(vec compressed, halfwords stored)
{
    return greater(compressed_in(stored), minimum(compressed, splat(CLEARED - 1)));
}

INLINE halfwords read_depths(const draw_target *target, const uint32_t *offsets)
{
    return read_halfwords(target->depth, target->depth_hidden, offsets, target->swizzled);
}

INLINE halfwords depths_to_store(vec compressed, vec slope_log2)
{
    return (halfwords){compressed << 2 | slope_log2 >> 2, slope_log2 & 3};
}

INLINE void write_depths(const draw_target *target, const uint32_t *offsets, mask where,
                         halfwords fresh, halfwords old)
{
    write_halfwords(target->depth, target->depth_hidden, offsets, target->swizzled, where, fresh,
                    old);
}

INLINE vec slope_log2_in(halfwords stored)
{
    return (stored.value & 3) << 2 | (stored.hidden & 3);
}

/* How a pixel's depth lies to the one in memory. */
typedef struct depth_order {
    mask apart; /* by more than the tolerance, so that they are two surfaces */
    depths memory;
    vec tolerance_log2;
} depth_order;

INLINE depth_order order_depths(depths depth, mask in_front, halfwords stored, vec own_slope_log2)
{
    depths memory = expand_depth(compressed_in(stored));
    /* Near depths were stored coarsely, so they get more room. */
    vec coarseness = 3 - (compressed_in(stored) >> MANTISSA_BITS);
    vec widened =
        increment(greater(coarseness, splat(0)), maximum(slope_log2_in(stored), coarseness));
    vec log2 = maximum(minimum(widened, splat(15)), own_slope_log2);

    /* The distance is in eighths, rounded up, less one: so it cannot overflow. */
    vec behind =
        increment(greater(increment(in_front, depth.low), memory.low), depth.high + ~memory.high);
    vec distance = behind ^ keep(in_front, splat(-1));
    return (depth_order){greater(distance, power_of_two(log2) - 1), memory, log2};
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
