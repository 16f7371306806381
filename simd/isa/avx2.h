/* AVX2. See vector.h. */
#ifndef HTX_SIMD_ISA_AVX2_H
#define HTX_SIMD_ISA_AVX2_H

#include <immintrin.h>

#define KERNEL(name) htx_avx2_##name
#define X(name) _mm256_##name
typedef __m256i native;
enum { SHUFFLED_TABLE = 64 };

INLINE wide repeat(quad words)
{
    return (wide)_mm256_broadcastsi128_si256((__m128i)words);
}

#include "simd/isa/x86.h"

#define pick pick
INLINE vec pick(vec where, vec a, vec b)
{
    return (vec)_mm256_blendv_epi8((native)b, (native)a, (native)where);
}

#define any any
INLINE bool any(vec where)
{
    return _mm256_movemask_epi8((native)where);
}

INLINE __m128i low_granule(vec value)
{
    return _mm256_castsi256_si128((native)value);
}

INLINE __m128i high_granule(vec value)
{
    return _mm256_extracti128_si256((native)value, 1);
}

INLINE uint32_t lane_bits(vec where)
{
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low_granule(where), high_granule(where)));
}

#define high_halves high_halves
INLINE vec high_halves(wide even, wide odd)
{
    return (vec)_mm256_blend_epi16((native)(even >> 16), (native)odd, 0xAA);
}

INLINE int least(vec value)
{
    return _mm_extract_epi16(
        _mm_minpos_epu16(_mm_min_epi16(low_granule(value), high_granule(value))), 0);
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    /* Bytes 0 to 7 of the table are the powers, and the high byte looks eight further on. */
    native powers = (native)repeat((quad){0x08040201, 0x80402010, 0, 0});
    vec twice = shuffle_bytes(n, (quad){0x02020000, 0x06060404, 0x0A0A0808, 0x0E0E0C0C});
    return (vec)_mm256_shuffle_epi8(powers, (native)(twice ^ 0x0800));
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
    /* The gather instruction takes twice as long on Zen 3, and longer on a patched Intel. */
    if (size > SHUFFLED_TABLE) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            const index_pair *at = in_memory(&values[i]);
            values[i] =
                (vec)_mm256_set_m128i(eight_entries(table, at + 4), eight_entries(table, at));
        }
        return;
    }
    /* Eight entries a shuffle. Each round replaces the lanes whose entry is that far on or more,
     * as a byte index that has gone negative gives zero. */
    native at[4];
    native before = (native)repeat(load_quad(table));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        at[i] = (native)(values[i] * 0x0202 + 0x0100);
        values[i] = (vec)_mm256_shuffle_epi8(before, at[i]);
    }
    for (size_t first = 8; first < size; first += 8) {
        native entries = (native)repeat(load_quad(table + first));
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            at[i] = _mm256_sub_epi8(at[i], _mm256_set1_epi8(16));
            values[i] ^= (vec)_mm256_shuffle_epi8(entries ^ before, at[i]);
        }
        before = entries;
    }
}

INLINE native doubleword_at(const uint32_t *table, uint16_t word)
{
    return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(table + word)));
}

/* A broadcast is only a load, and a blend runs on any port. */
#define two_doublewords two_doublewords
INLINE vec two_doublewords(const uint32_t *table, const uint16_t *lanes, size_t first,
                           size_t second)
{
    native low = _mm256_blend_epi32(doubleword_at(table, lanes[first]),
                                    doubleword_at(table, lanes[second]), 0x0C);
    native high = _mm256_blend_epi32(doubleword_at(table, lanes[8 + first]),
                                     doubleword_at(table, lanes[8 + second]), 0xC0);
    return (vec)_mm256_blend_epi32(low, high, 0xF0);
}

#define look_up_bytes look_up_bytes
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    return (vec)_mm256_set_m128i(eight_entries_of_bytes(table, halfwords + 4),
                                 eight_entries_of_bytes(table, halfwords));
}

INLINE lane_bytes narrow(vec value)
{
    return (lane_bytes)_mm_packus_epi16(low_granule(value), high_granule(value));
}

INLINE vec deal(vec value)
{
    return (vec)_mm256_permute4x64_epi64((native)value, 0xD8);
}

INLINE vec deal_words(vec value)
{
    return (vec)_mm256_permutevar8x32_epi32((native)value, (native)(wide){0, 2, 4, 6, 1, 3, 5, 7});
}

INLINE vec narrow_pair(vec a, vec b)
{
    return deal((vec)_mm256_packus_epi16((native)a, (native)b));
}

INLINE vec load_bytes(const uint8_t *from)
{
    return (vec)_mm256_cvtepu8_epi16(load_128(from, 0, 0));
}

INLINE vec gather(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return (vec)_mm256_set_m128i(load_128(base, at[1], scale), load_128(base, at[0], scale));
}

INLINE void scatter(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    uint32_t first = at[0];
    base = afresh(base);
    store_128(base, at[1], scale, high_granule(value));
    store_128(base, first, scale, low_granule(value));
}

INLINE vec gather_bytes(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return (vec)_mm256_cvtepu8_epi16(
        _mm_set_epi64x(load_64(base, at[1], scale), load_64(base, at[0], scale)));
}

INLINE void scatter_bytes(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    uint32_t first = at[0];
    base = afresh(base);
    __m128i bytes = (__m128i)narrow(value);
    store_64(base, at[1], scale, bytes[1]);
    store_64(base, first, scale, bytes[0]);
}

#endif
