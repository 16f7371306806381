/* Bit fields and small arithmetic. */
#ifndef HTX_BASE_BITS_H
#define HTX_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t field(uint32_t word, unsigned lowest, unsigned width)
{
    return word >> lowest & ((1U << width) - 1);
}

static inline bool bit(uint32_t word, unsigned index)
{
    return word >> index & 1;
}

/* The low `width` bits as a two's complement number. */
static inline int32_t sign_extend(uint32_t word, unsigned width)
{
    return (int32_t)(word << (32 - width)) >> (32 - width);
}

static inline int32_t min32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t max32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t clamp32(int32_t value, int32_t low, int32_t high)
{
    return min32(max32(value, low), high);
}

/* The index of the highest set bit; 0 for 0. */
static inline int32_t log2_floor(uint32_t value)
{
    return 31 - __builtin_clz(value | 1);
}

#endif
