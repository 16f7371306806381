/* The divider, which works on one lane: reciprocals and inverse square roots. */
#ifndef HTX_RSP_DIVIDER_H
#define HTX_RSP_DIVIDER_H

#include "lib/rsp/fixed.h"
#include "lib/rsp/machine.h"

/* The largest number whose square, times `mantissa`, is below 2^44: without its first and last
 * bits. */
INLINE uint16_t inverse_root_row(uint32_t mantissa)
{
    uint64_t root = 1 << 17;
    for (uint64_t step = 1 << 16; step; step /= 2)
        if (mantissa * (root + step) * (root + step) < 1ULL << 44)
            root += step;
    return (uint16_t)(root / 2);
}

/* Just under 2^31 / sqrt(value), from the value's top nine bits. */
INLINE int32_t positive_inverse_root(htx_rsp *rsp, int32_t value)
{
    int32_t exponent = log2_floor((uint32_t)value);
    uint32_t top = (uint32_t)value << (31 - exponent) >> 23;
    uint16_t *row = &rsp->inverse_roots[top % 256 * 2 + (exponent & 1)];
    if (RARELY(!*row))
        *row = inverse_root_row(top << (exponent & 1));
    return (0x10000 | *row) << 14 >> exponent / 2;
}

/* Signs and zero are treated as in reciprocal(). */
INLINE int32_t inverse_root(htx_rsp *rsp, int32_t value)
{
    if (RARELY(value == 0 || value == INT16_MIN))
        return reciprocal(value);
    int32_t sign = value >> 31;
    return positive_inverse_root(rsp, (value ^ sign) - (value > INT16_MIN ? sign : 0)) ^ sign;
}

/* An input is 32 bits only if the instruction is a low one and a high one came before. */
INLINE int32_t divider_input(htx_rsp *rsp, uint16_t lane, bool low_half)
{
    bool whole_word = low_half && rsp->divide_in_loaded;
    rsp->divide_in_loaded = false;
    return whole_word ? (int32_t)((uint32_t)rsp->divide_in << 16 | lane) : (int16_t)lane;
}

INLINE uint16_t divider_output(htx_rsp *rsp, int32_t result)
{
    rsp->divide_out = (uint16_t)(result >> 16);
    return (uint16_t)result;
}

INLINE uint16_t vrcp(htx_rsp *rsp, uint16_t lane)
{
    return divider_output(rsp, reciprocal(divider_input(rsp, lane, false)));
}

INLINE uint16_t vrcpl(htx_rsp *rsp, uint16_t lane)
{
    return divider_output(rsp, reciprocal(divider_input(rsp, lane, true)));
}

INLINE uint16_t vrsq(htx_rsp *rsp, uint16_t lane)
{
    return divider_output(rsp, inverse_root(rsp, divider_input(rsp, lane, false)));
}

INLINE uint16_t vrsql(htx_rsp *rsp, uint16_t lane)
{
    return divider_output(rsp, inverse_root(rsp, divider_input(rsp, lane, true)));
}

/* Also VRSQH: the next input's high half goes in, and the last result's comes out. */
INLINE uint16_t vrcph(htx_rsp *rsp, uint16_t lane)
{
    rsp->divide_in = lane;
    rsp->divide_in_loaded = true;
    return rsp->divide_out;
}

#endif
