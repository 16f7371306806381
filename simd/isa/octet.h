/* Eight 16-bit lanes, whatever the width of the processor's vectors, with the operations that C's
 * operators lack. All but the shuffle have a plain form, so this serves any processor in either
 * byte order. */
#ifndef HTX_SIMD_ISA_OCTET_H
#define HTX_SIMD_ISA_OCTET_H

#include "lib/base/hints.h"

#include <stdint.h>
#include <string.h>

typedef uint16_t octet __attribute__((vector_size(16)));
typedef int16_t signed_octet __attribute__((vector_size(16)));
typedef uint32_t octet_words __attribute__((vector_size(16)));
typedef uint64_t octet_doublewords __attribute__((vector_size(16)));
typedef uint8_t octet_bytes __attribute__((vector_size(8)));

/* OCTET_OPERATION(name, SSE2 intrinsic, NEON expression, a lane's value), on operands a and b. */
#if defined(__SSE2__)
#include <immintrin.h>
#define OCTET_OPERATION(name, sse2, neon, plain)                                                   \
    INLINE octet name(octet a, octet b)                                                            \
    {                                                                                              \
        return (octet)sse2((__m128i)a, (__m128i)b);                                                \
    }
#define OCTET_SSE2 1
#elif defined(__AARCH64EL__)
#include <arm_neon.h>
#define OCTET_OPERATION(name, sse2, neon, plain)                                                   \
    INLINE octet name(octet first, octet second)                                                   \
    {                                                                                              \
        int16x8_t a = (int16x8_t)first;                                                            \
        int16x8_t b = (int16x8_t)second;                                                           \
        return (octet)(neon);                                                                      \
    }
#define OCTET_NEON 1
#define NEON_HIGH_HALVES(sign, type)                                                               \
    vuzp2q_##sign##16(                                                                             \
        (type)vmull_##sign##16(vget_low_##sign##16((type)a), vget_low_##sign##16((type)b)),        \
        (type)vmull_high_##sign##16((type)a, (type)b))
#else
#define OCTET_OPERATION(name, sse2, neon, plain)                                                   \
    INLINE octet name(octet first, octet second)                                                   \
    {                                                                                              \
        octet result = {0};                                                                        \
        for (int i = 0; i < 8; i++) {                                                              \
            int32_t a = (int16_t)first[i];                                                         \
            int32_t b = (int16_t)second[i];                                                        \
            result[i] = (uint16_t)(plain);                                                         \
        }                                                                                          \
        return result;                                                                             \
    }

INLINE int32_t within_lane(int32_t value)
{
    return value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : value;
}
#endif

/* All but the second take their lanes as signed. */
OCTET_OPERATION(octet_mul_high, _mm_mulhi_epi16, NEON_HIGH_HALVES(s, int16x8_t), (a * b) >> 16)
OCTET_OPERATION(octet_mul_high_unsigned, _mm_mulhi_epu16, NEON_HIGH_HALVES(u, uint16x8_t),
                ((uint32_t)(a & 0xFFFF) * (uint32_t)(b & 0xFFFF)) >> 16)
OCTET_OPERATION(octet_add_saturated, _mm_adds_epi16, vqaddq_s16(a, b), within_lane(a + b))
OCTET_OPERATION(octet_sub_saturated, _mm_subs_epi16, vqsubq_s16(a, b), within_lane(a - b))
OCTET_OPERATION(octet_minimum, _mm_min_epi16, vminq_s16(a, b), a < b ? a : b)
OCTET_OPERATION(octet_maximum, _mm_max_epi16, vmaxq_s16(a, b), a > b ? a : b)

INLINE octet octet_load(const void *from)
{
    octet value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void octet_store(void *to, octet value)
{
    memcpy(to, &value, sizeof value);
}

/* All ones in the negative lanes. */
INLINE octet octet_sign(octet value)
{
    return (octet)((signed_octet)value >> 15);
}

/* `where` has all of a lane's bits set, or none. */
INLINE octet octet_pick(octet where, octet then, octet otherwise)
{
    return (where & then) | (~where & otherwise);
}

/* Signed 32-bit numbers, given as halves, clamped to 16 bits. */
INLINE octet octet_saturate(octet high, octet low)
{
#ifdef OCTET_SSE2
    return (octet)_mm_packs_epi32(_mm_unpacklo_epi16((__m128i)low, (__m128i)high),
                                  _mm_unpackhi_epi16((__m128i)low, (__m128i)high));
#else
    return octet_pick((octet)(high == octet_sign(low)), low, octet_sign(high) ^ INT16_MAX);
#endif
}

/* Eight 32-bit numbers from their halves. */
INLINE void octet_join(octet high, octet low, octet_words joined[2])
{
#ifdef OCTET_SSE2
    joined[0] = (octet_words)_mm_unpacklo_epi16((__m128i)low, (__m128i)high);
    joined[1] = (octet_words)_mm_unpackhi_epi16((__m128i)low, (__m128i)high);
#elif defined(OCTET_NEON)
    joined[0] = (octet_words)vzip1q_u16((uint16x8_t)low, (uint16x8_t)high);
    joined[1] = (octet_words)vzip2q_u16((uint16x8_t)low, (uint16x8_t)high);
#else
    for (int i = 0; i < 8; i++)
        joined[i / 4][i % 4] = (uint32_t)high[i] << 16 | low[i];
#endif
}

#if defined(__SSSE3__) || defined(OCTET_NEON)
#define OCTET_SHUFFLES 1

/* A lane of the order for octet_shuffle(): the numbers of the two bytes of lane `n`. */
#define OCTET_FROM_LANE(n) ((n)*0x0202 + 0x0100)

INLINE octet octet_shuffle(octet value, octet order)
{
#ifdef OCTET_NEON
    return (octet)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)order);
#else
    return (octet)_mm_shuffle_epi8((__m128i)value, (__m128i)order);
#endif
}
#endif

#endif
