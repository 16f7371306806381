/* The combiner's sum, (a - b) * c + d, which has eight bits of fraction. */
#ifndef HTX_SIMD_PIXEL_COMBINE_H
#define HTX_SIMD_PIXEL_COMBINE_H

#include "simd/kernels.h"

/* The sum, rounded, before it wraps to nine bits. The shift drops all of c but the nine
 * bits that the chip reads as two's complement. */
INLINE vec evaluate(vec a, vec b, vec c, vec d)
{
    return shift_rounded(mul_high((a - b) << 2, c << 7), 1) + d;
}

/* What the rounding dropped. */
INLINE vec fraction_of_sum(vec a, vec b, vec c)
{
    return ((a - b) * c + 128) & 255;
}

#endif
