/* Operations on small numbers, which a shuffle can look up where there is one. */
#ifndef HTX_SIMD_ISA_SMALL_H
#define HTX_SIMD_ISA_SMALL_H

#include "simd/isa/vector.h"

INLINE quad first_granule(vec value)
{
    return load_quad(&value);
}

/* What makes pick_bytes() take lane `n` of its granule. */
#ifndef lane_picker
INLINE vec lane_picker(vec n)
{
    return n * 0x0202 + 0x0100;
}
#endif

/* function(n), for lanes below eight. All eight results are worked out before the loop. */
#define OF_EIGHT(function, n)                                                                      \
    (HAS_SHUFFLES ? pick_bytes(function(lanes_in_granule()), lane_picker(n)) : function(n))

/* value >> bits, for a value below 128 and at most 15 bits. */
INLINE vec shift_down(vec value, vec bits)
{
    if (HAS_SHUFFLES)
        return dot_bytes(pick_bytes((vec)repeat((quad){0x10204080, 0x01020408}), bits), value) >> 7;
    return value * power_of_two(sub_or_zero(splat(7), bits)) >> 7;
}

/* How many bits a value below 128 has, without its leading zeros. */
INLINE vec bit_length(vec value)
{
    const quad of_low_four = {0x02020100, 0x03030303, 0x04040404, 0x04040404};
    const quad of_high_three = {0x06060500, 0x07070707};
    if (HAS_SHUFFLES)
        return maximum(pick_bytes((vec)repeat(of_low_four), value),
                       pick_bytes((vec)repeat(of_high_three), value >> 4));
    return log2_of(value + value + 1);
}

#endif
