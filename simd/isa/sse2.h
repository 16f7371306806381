/* SSE2. See vector.h. */
#ifndef HTX_SIMD_ISA_SSE2_H
#define HTX_SIMD_ISA_SSE2_H

#include <emmintrin.h>

#define KERNEL(name) htx_sse2_##name
#define X(name) _mm_##name
typedef __m128i native;
enum { SHUFFLED_TABLE = 0 };

#include "simd/isa/x86.h"

#define lane_bits lane_bits
INLINE uint32_t lane_bits(vec where)
{
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((native)where, _mm_setzero_si128()));
}

#define any any
INLINE bool any(vec where)
{
    return _mm_movemask_epi8((native)where);
}

#define SPREAD(value, lane)                                                                        \
    ((lane) < 4                                                                                    \
         ? (vec)_mm_shuffle_epi32(_mm_shufflelo_epi16((native)(value), (lane) % 4 * 0x55), 0)      \
         : (vec)_mm_shuffle_epi32(_mm_shufflehi_epi16((native)(value), (lane) % 4 * 0x55), 0xFF))

#define swap_halves swap_halves
INLINE vec swap_halves(vec value)
{
    return (vec)_mm_shufflehi_epi16(_mm_shufflelo_epi16((native)value, 0xB1), 0xB1);
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
    (void)size;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        values[i] = (vec)eight_entries(table, in_memory(&values[i]));
    }
}

#define look_up_bytes look_up_bytes
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    return (vec)eight_entries_of_bytes(table, halfwords);
}

#define narrow_pair narrow_pair
INLINE vec narrow_pair(vec a, vec b)
{
    return (vec)_mm_packus_epi16((native)a, (native)b);
}

#endif
