/* SSE2. See vector.h. */
#ifndef HTX_SIMD_ISA_SSE2_H
#define HTX_SIMD_ISA_SSE2_H

#include <emmintrin.h>

#define KERNEL(name) htx_sse2_##name
#define X(name) _mm_##name
typedef __m128i native;
enum { SHUFFLED_TABLE = 0 };

INLINE wide repeat(quad words)
{
    return words;
}

#include "simd/isa/lane_masks.h"
#include "simd/isa/x86.h"

INLINE bool any(mask where)
{
    return _mm_movemask_epi8((native)where);
}

#define SPREAD(value, lane)                                                                        \
    ((lane) < 4                                                                                    \
         ? (vec)_mm_shuffle_epi32(_mm_shufflelo_epi16((native)(value), (lane) % 4 * 0x55), 0)      \
         : (vec)_mm_shuffle_epi32(_mm_shufflehi_epi16((native)(value), (lane) % 4 * 0x55), 0xFF))

INLINE vec swap_halves(vec value)
{
    return (vec)_mm_shufflehi_epi16(_mm_shufflelo_epi16((native)value, 0xB1), 0xB1);
}

INLINE vec swap_bytes(vec value)
{
    return value << 8 | value >> 8;
}

INLINE int least(vec value)
{
    value = minimum(value, swap_doublewords(value));
    value = minimum(value, swap_words(value));
    return minimum(value, swap_halves(value))[0];
}

/* By way of a float's exponent. */
INLINE vec power_of_two(vec n)
{
    wide exponents = (wide)((n + 127) << 7);
    wide even = (wide)_mm_cvttps_epi32((__m128)(exponents << 16));
    wide odd = (wide)_mm_cvttps_epi32((__m128)(exponents & 0xFFFF0000));
    return (vec)(even | odd << 16);
}

INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
    (void)size;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        values[i] = (vec)eight_entries(table, in_memory(&values[i]));
    }
}

#define OWN_LOOK_UP_BYTES
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    return (vec)eight_entries_of_bytes(table, halfwords);
}

INLINE vec narrow_pair(vec a, vec b)
{
    return (vec)_mm_packus_epi16((native)a, (native)b);
}

/* SSE2 has no such shuffle, so no kernel gets here. */
INLINE vec pick_bytes(vec from, vec indices)
{
    (void)from, (void)indices;
    __builtin_unreachable();
}

INLINE vec load_bytes(const uint8_t *from)
{
    return (vec)_mm_unpacklo_epi8(_mm_cvtsi64_si128(load_64(from, 0, 0)), _mm_setzero_si128());
}

INLINE lane_bytes narrow(vec value)
{
    return (lane_bytes)_mm_packus_epi16((native)value, (native)value)[0];
}

#include "simd/isa/one_granule.h"

#endif
