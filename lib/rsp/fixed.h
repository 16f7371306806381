/* Arithmetic as the RSP's vector unit does it. Its lanes are 16 bits wide, so a 32-bit value is a
 * whole half and a fraction half, and each half saturates by itself.
 *
 * Sensible input never overflows, so each function tests for that first and is then the plain
 * operation. */
#ifndef HTX_RSP_FIXED_H
#define HTX_RSP_FIXED_H

#include "lib/base/bits.h"
#include "lib/base/hints.h"

#include <string.h>

INLINE int32_t wrap16(int64_t value)
{
    return (int16_t)value;
}

INLINE int32_t saturate16(int32_t value)
{
    if (USUALLY(value == wrap16(value)))
        return value;
    /* A branch that is never taken costs less than a conditional move: this keeps it one. */
    __asm__ volatile("");
    return value >> 31 ^ INT16_MAX;
}

INLINE int32_t saturate32(int64_t value)
{
    return value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

/* With a bit to spare, so that the sum of two such values fits too. */
INLINE bool fits31(int64_t value)
{
    return (uint64_t)(value + 0x40000000) <= INT32_MAX;
}

/* The low half of one word under the high half of another. */
INLINE int32_t join_halves(int32_t whole, int32_t fraction)
{
    return (int32_t)(((uint32_t)whole & 0xFFFF0000) | ((uint32_t)fraction & 0xFFFF));
}

/* Clamps the whole half and keeps the fraction. */
INLINE int32_t saturate_whole(int64_t value)
{
    if (USUALLY(value == (int32_t)value))
        return (int32_t)value;
    return join_halves(saturate32(value), (int32_t)value);
}

/* The end of a sum whose last term, `late_term`, touches the whole half alone. The fraction is read
 * before that term is added, and so saturates on what came before. */
INLINE int32_t finish_sum(int64_t sum, int64_t late_term)
{
    return join_halves(saturate32(sum), saturate32(sum - late_term));
}

INLINE int64_t wide_product(int32_t a_15_16, int32_t b_15_16)
{
    return (int64_t)a_15_16 * b_15_16 >> 16;
}

/* The last term of a product. */
INLINE int64_t product_of_wholes(int32_t a_15_16, int32_t b_15_16)
{
    return (int64_t)(a_15_16 >> 16) * (b_15_16 >> 16) * 0x10000;
}

INLINE int32_t multiply(int32_t a_15_16, int32_t b_15_16)
{
    int64_t product = wide_product(a_15_16, b_15_16);
    if (USUALLY(fits31(product)))
        return (int32_t)product;
    return finish_sum(product, product_of_wholes(a_15_16, b_15_16));
}

/* A 16-bit sum made in the accumulator while that still holds `product`. If the product overflowed,
 * the sum comes out as all ones or all zeros. */
INLINE int32_t sum_after(int64_t product, int32_t a, int32_t b)
{
    if (USUALLY(fits31(product)))
        return wrap16(a + b);
    return wrap16(saturate32((product & ~(int64_t)0xFFFF) + (uint16_t)a + b));
}

extern const uint32_t htx_reciprocal_table[512];

/* Just under 2^31 / value, from the value's top ten bits. A double finds those, and how far up they
 * are, faster than a count of leading zeros does on some processors. */
INLINE int32_t positive_reciprocal(int32_t value)
{
    double exact = value;
    uint64_t bits;
    memcpy(&bits, &exact, sizeof bits);
    return (int32_t)(htx_reciprocal_table[bits >> 43 & 511] >> (((bits >> 52) - 1023) & 31));
}

INLINE int32_t reciprocal(int32_t value)
{
    /* Negative values are inverted, and those that fit one lane are negated. */
    int32_t sign = value >> 31;
    if (RARELY(value == 0 || value <= INT16_MIN))
        return value == 0           ? INT32_MAX
               : value == INT16_MIN ? -0x10000
                                    : ~positive_reciprocal(~value);
    return positive_reciprocal((value ^ sign) - sign) ^ sign;
}

/* The same, nudged up by its own high half, so that powers of two divide exactly. */
INLINE int32_t rounded_reciprocal(int32_t value)
{
    if (USUALLY(value > 1)) {
        int32_t estimate = positive_reciprocal(value);
        return estimate + (estimate >> 16);
    }
    int32_t estimate = reciprocal(value);
    return saturate_whole((int64_t)estimate + ((uint32_t)estimate >> 16));
}

#endif
