/* Arithmetic as the RSP's vector unit does it. Its lanes are 16 bits wide, so a 32-bit value is a
 * whole half and a fraction half, and each half saturates by itself. */
#ifndef HTX_S2DEX_FIXED_H
#define HTX_S2DEX_FIXED_H

#include "ref/bits.h"

static inline int32_t wrap16(int64_t value)
{
    return (int16_t)value;
}

static inline int32_t saturate16(int32_t value)
{
    return clamp32(value, INT16_MIN, INT16_MAX);
}

static inline int32_t saturate32(int64_t value)
{
    return value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

static inline bool fits32(int64_t value)
{
    return value == (int32_t)value;
}

/* The low half of one word under the high half of another. */
static inline int32_t join_halves(int32_t whole, int32_t fraction)
{
    return (int32_t)(((uint32_t)whole & 0xFFFF0000) | ((uint32_t)fraction & 0xFFFF));
}

/* Clamps the whole half and keeps the fraction. */
static inline int32_t saturate_whole(int64_t value)
{
    if (__builtin_expect(fits32(value), 1))
        return (int32_t)value;
    return join_halves(saturate32(value), (int32_t)value);
}

/* The end of a sum whose last term, `late_term`, touches the whole half alone. The fraction is read
 * before that term is added, and so saturates on what came before. */
static inline int32_t finish_sum(int64_t sum, int64_t late_term)
{
    if (__builtin_expect(fits32(sum) && fits32(sum - late_term), 1))
        return (int32_t)sum;
    return join_halves(saturate32(sum), saturate32(sum - late_term));
}

static inline int64_t wide_product(int32_t a_15_16, int32_t b_15_16)
{
    return (int64_t)a_15_16 * b_15_16 >> 16;
}

/* a * b + c, all in 15.16. */
static inline int32_t multiply_add(int32_t a, int32_t b, int32_t c)
{
    return finish_sum(wide_product(a, b) + c, (int64_t)(a >> 16) * (b >> 16) * 0x10000);
}

static inline int32_t multiply(int32_t a, int32_t b)
{
    return multiply_add(a, b, 0);
}

/* A 16-bit sum made in the accumulator while that still holds `product`. If the product overflowed,
 * the sum comes out as all ones or all zeros. */
static inline int32_t sum_after(int64_t product, int32_t a, int32_t b)
{
    return wrap16(saturate32((product & ~(int64_t)0xFFFF) + (uint16_t)a + b));
}

extern const uint16_t htx_reciprocal_table[512];

/* Just under 2^31 / value, from the value's top ten bits. */
static inline int32_t reciprocal(int32_t value)
{
    if (value == 0)
        return INT32_MAX;
    if (value == INT16_MIN)
        return -0x10000;
    int32_t sign = value >> 31;
    uint32_t size = (uint32_t)(value < INT16_MIN ? ~value : value < 0 ? -value : value);
    int zeros = __builtin_clz(size);
    uint32_t mantissa = 0x10000U | htx_reciprocal_table[size << zeros >> 22 & 511];
    return (int32_t)(mantissa << 14 >> (31 - zeros)) ^ sign;
}

/* The same, nudged up by its own high half, so that powers of two divide exactly. */
static inline int32_t rounded_reciprocal(int32_t value)
{
    int32_t estimate = reciprocal(value);
    return saturate_whole((int64_t)estimate + ((uint32_t)estimate >> 16));
}

#endif
