/* The RSP's fixed-point arithmetic, with a vertex, a triangle or a light in each lane.
 *
 * The RSP multiplies 16 bits by 16, and adds the products up in 48 bits. A 32-bit value is a whole
 * half and a fraction half, which are read from such a sum one at a time and saturate separately.
 * Lists do overflow, in slivers and behind the eye, so that is part of every result here. */
#ifndef HTX_SIMD_GEOMETRY_ARITHMETIC_H
#define HTX_SIMD_GEOMETRY_ARITHMETIC_H

#include "lib/base/hints.h"
#include "simd/isa/words.h"

/* s15.16. `whole` is from -32768 to 32767, and `fraction` from 0 to 65535. */
typedef struct fixed {
    wide whole, fraction;
} fixed;

/* s31.16, which wraps. The last term of a product adds to `whole` alone, so the microcode mostly
 * reads the fraction before it, when the whole part is still `early_whole`. */
typedef struct sum {
    wide whole, fraction, early_whole;
} sum;

INLINE wide high_half(wide words)
{
    return shift_words(words, 16);
}

INLINE wide low_half(wide words)
{
    return words & 0xFFFF;
}

INLINE wide signed_low_half(wide words)
{
    return high_half(words << 16);
}

/* Byte 0 is the highest. */
INLINE wide byte_of(wide words, int index)
{
    return words >> (24 - 8 * index) & 0xFF;
}

INLINE wide signed_byte_of(wide words, int index)
{
    return shift_words(words << 8 * index, 24);
}

INLINE wide paired(wide high, wide low)
{
    return merge_halves(high << 16, low);
}

INLINE wide paired_wholes(wide a, wide b)
{
    return merge_halves(a, b >> 16);
}

INLINE wide clamp16(wide value)
{
    return clamp_words(value, INT16_MIN, INT16_MAX);
}

INLINE fixed split(wide value_15_16)
{
    return (fixed){high_half(value_15_16), low_half(value_15_16)};
}

INLINE wide joined(fixed value)
{
    return value.whole << 16 | value.fraction;
}

INLINE fixed from_whole(wide whole)
{
    return (fixed){whole, all(0)};
}

/* These two saturate the whole half, and let the fraction wrap. */
INLINE fixed added(fixed a, fixed b)
{
    wide fraction = a.fraction + b.fraction;
    return (fixed){clamp16(a.whole + b.whole + (fraction >> 16)), low_half(fraction)};
}

INLINE fixed subtracted(fixed a, fixed b)
{
    wide fraction = a.fraction - b.fraction;
    return (fixed){clamp16(a.whole - b.whole + high_half(fraction)), low_half(fraction)};
}

/* --- Sums of products. Each product is rounded down to 16 bits of fraction. --- */

INLINE sum as_sum(fixed value)
{
    return (sum){value.whole, value.fraction, value.whole};
}

INLINE sum plus(sum a, sum b)
{
    wide fraction = a.fraction + b.fraction;
    wide carried = a.whole + (fraction >> 16);
    return (sum){carried + b.whole, low_half(fraction), carried + b.early_whole};
}

/* `whole` is signed and has 16 bits. */
INLINE sum plus_times_whole(sum start, fixed value, wide whole)
{
    wide low = start.fraction + value.fraction * whole;
    wide early_whole = start.whole + high_half(low);
    return (sum){early_whole + value.whole * whole, low_half(low), early_whole};
}

INLINE sum times_whole(fixed value, wide whole)
{
    return plus_times_whole(as_sum(from_whole(all(0))), value, whole);
}

/* This one cannot overflow. */
INLINE fixed times_fraction(fixed value, wide fraction_0_16)
{
    return split(value.whole * fraction_0_16 + (value.fraction * fraction_0_16 >> 16));
}

INLINE sum times(fixed a, fixed b)
{
    return plus_times_whole(as_sum(times_fraction(a, b.fraction)), a, b.whole);
}

/* --- Reading a sum --- */

INLINE fixed saturated(sum value)
{
    wide over = is_less(all(INT16_MAX), value.early_whole);
    wide under = is_less(value.early_whole, all(INT16_MIN));
    return (fixed){clamp16(value.whole), (value.fraction | over >> 16) & ~under};
}

/* Where the microcode reads the fraction after the last term. */
INLINE fixed saturated_late(sum value)
{
    value.early_whole = value.whole;
    return saturated(value);
}

/* saturated() of a sum whose `early_whole` is known to fit. */
INLINE fixed whole_saturated(sum value)
{
    return (fixed){clamp16(value.whole), value.fraction};
}

INLINE fixed product(fixed a, fixed b)
{
    return saturated(times(a, b));
}

INLINE fixed scaled(fixed value, wide whole)
{
    return whole_saturated(times_whole(value, whole));
}

/* --- Quick sums, on whole words of s15.16. Saturating costs as much as multiplying, and is rarely
 * needed. So these note their doubts, and if a lane has any, the caller starts again with the
 * functions above. --- */

INLINE wide wrapped_product(wide a, wide b)
{
    return word_at(long_product(a, b), 16);
}

/* It has no doubt if the product is within 8192 either way. Then either both factors are, or one is
 * below 1: so the early whole part fits too. */
INLINE wide quick_product(wide a, wide b, wide *doubts)
{
    longs exact = long_product(a, b);
    *doubts |= word_at(exact, 32) + 8192;
    return word_at(exact, 16);
}

/* A doubt unless a value is within that same range. */
INLINE wide doubt_of(wide value)
{
    return high_half(value) + 8192;
}

INLINE bool is_doubtful(wide doubts)
{
    return RARELY(any_has(doubts, ~UINT32_C(16383)));
}

/* --- The RSP's two tables. Floats find a row to within one, in any rounding mode, and a product
 * of integers settles it. --- */

/* A positive value as its top ten bits, from 512 to 1023, and the index of the highest. */
typedef struct leading_bits {
    wide top, index;
    floats float_top;
} leading_bits;

INLINE leading_bits leading_bits_of(wide value)
{
    enum { NINTH = FLOAT_FRACTION_BITS - 9 };
    /* With the eleventh bit clear, rounding cannot carry into the ten. */
    wide bits = (wide)to_floats(value & ~(value >> 10));
    wide nine = bits & 511 << NINTH;
    return (leading_bits){nine >> NINTH | 512, (bits >> FLOAT_FRACTION_BITS) - FLOAT_BIAS,
                          (floats)(nine | (FLOAT_BIAS + 9) << FLOAT_FRACTION_BITS)};
}

/* About 2^31 / value, from its top ten bits. */
INLINE wide rough_reciprocal(wide value)
{
    /* Negative values are inverted, and those that fit 16 bits are negated. */
    wide magnitude = magnitude_of(value) + is_less(value, all(INT16_MIN));
    leading_bits divisor = leading_bits_of(greatest_words(magnitude, all(1)));

    /* The row is (2^34 / top + 1) / 256, cut to 17 bits; and 2^34 is zero in 32. */
    wide row = least_words(from_floats(0x1.00002p26F / divisor.float_top), all(0x1FFFF));
    row += is_less(divisor.top, row * (divisor.top << 8));
    return shift_each(row << 14, divisor.index) ^ is_negative(value) ^
           (is_equal(value, all(0)) & 0x3FFF);
}

/* About 2^31 / sqrt(value), from its top nine bits. The value must not be negative. */
INLINE wide rough_inverse_root(wide value)
{
    wide zero = is_equal(value, all(0));
    leading_bits square = leading_bits_of(value - zero);
    wide top = choose(is_negative(square.index << 31), square.top & ~1U, square.top >> 1);

    floats exact = to_floats(top);
    floats root = (floats)(0x5F3759DF - ((wide)exact >> 1));
    for (int step = 0; step < 3; step++)
        root *= 1.5F - 0.5F * exact * root * root;

    /* The row is half of the largest n for which top * n^2 < 2^44. */
    wide n = from_floats(root * 0x1p22F + 0.5F);
    n += ~is_negative(top * n * n);
    return shift_each(n >> 1 << 14, square.index >> 1) | zero >> 1;
}

/* scale / 4 / value: the rough reciprocal is half of 1 / value, and one step of Newton's method
 * doubles its good bits. */
INLINE sum refined_reciprocal(fixed value, uint32_t scale)
{
    /* The first product is from 0 to 1, so nothing saturates before the last. */
    wide rough = rough_reciprocal(joined(value));
    wide correction = (0x10000 - wrapped_product(joined(value), rough)) * scale;
    return times(split(correction), split(rough));
}

#endif
