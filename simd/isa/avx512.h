/* AVX-512 F, BW and VL. See vector.h. */
#ifndef HTX_SIMD_ISA_AVX512_H
#define HTX_SIMD_ISA_AVX512_H

#include <immintrin.h>

#define KERNEL(name) htx_avx512_##name
#define X(name) _mm512_##name
#define WIDE_SHUFFLES
typedef __m512i native;
#define mask mask
typedef __mmask32 mask;
enum { SHUFFLED_TABLE = 512 };

INLINE wide repeat(quad words)
{
    /* GCC does not fold the intrinsic, and would build a constant again each time round a loop. */
    if (__builtin_constant_p(words[0] ^ words[1] ^ words[2] ^ words[3]))
        return (wide)_mm512_set4_epi32((int)words[3], (int)words[2], (int)words[1], (int)words[0]);
    return (wide)_mm512_broadcast_i32x4((__m128i)words);
}

#include "simd/isa/x86.h"

INLINE mask greater(vec a, vec b)
{
    return _mm512_cmpgt_epi16_mask((native)a, (native)b);
}

INLINE mask equal(vec a, vec b)
{
    return _mm512_cmpeq_epi16_mask((native)a, (native)b);
}

#define pick pick
INLINE vec pick(mask where, vec a, vec b)
{
    return (vec)_mm512_mask_blend_epi16(where, (native)b, (native)a);
}

INLINE vec keep(mask where, vec value)
{
    return (vec)_mm512_maskz_mov_epi16(where, (native)value);
}

INLINE vec increment(mask where, vec value)
{
    return (vec)_mm512_mask_add_epi16((native)value, where, (native)value, (native)splat(1));
}

#define any any
INLINE bool any(mask where)
{
    return where;
}

INLINE uint32_t lane_bits(mask where)
{
    return where;
}

INLINE int least(vec value)
{
    __m256i half = _mm256_min_epi16(_mm512_castsi512_si256((native)value),
                                    _mm512_extracti64x4_epi64((native)value, 1));
    __m128i quarter =
        _mm_min_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return _mm_extract_epi16(_mm_minpos_epu16(quarter), 0);
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    return (vec)_mm512_sllv_epi16((native)splat(1), (native)n);
}

INLINE vec join(__m128i first, __m128i second, __m128i third, __m128i fourth)
{
    native half = _mm512_inserti32x4(_mm512_castsi128_si512(first), second, 1);
    return (vec)_mm512_inserti32x4(_mm512_inserti32x4(half, third, 2), fourth, 3);
}

/* 64 entries a round. */
INLINE void permute_in_rounds(const uint16_t *table, size_t size, vec *values, size_t count)
{
    vec at[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        at[i] = values[i];
        values[i] = (vec)_mm512_permutex2var_epi16((native)load(table), (native)at[i],
                                                   (native)load(table + 32));
    }
    vec before = splat(63);
    for (size_t first = 64; first < size; first += 64, before += 64) {
        native low = (native)load(table + first);
        native high = (native)load(table + first + 32);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            values[i] = pick(greater(at[i], before),
                             (vec)_mm512_permutex2var_epi16(low, (native)at[i], high), values[i]);
    }
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
    if (size > 16 && size <= SHUFFLED_TABLE) {
        permute_in_rounds(table, size, values, count);
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (size <= 16) {
            native entries = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)table));
            values[i] = (vec)_mm512_permutexvar_epi16((native)values[i], entries);
            continue;
        }
        /* The gather instruction is no quicker on Zen, and far slower on a patched Intel. */
        const index_pair *at = in_memory(&values[i]);
        values[i] = join(eight_entries(table, at), eight_entries(table, at + 4),
                         eight_entries(table, at + 8), eight_entries(table, at + 12));
    }
}

INLINE vec deal(vec value)
{
    return (vec)_mm512_permutexvar_epi64((native){0, 4, 1, 5, 2, 6, 3, 7}, (native)value);
}

INLINE vec deal_words(vec value)
{
    wide order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return (vec)_mm512_permutexvar_epi32((native)order, (native)value);
}

INLINE vec narrow_pair(vec a, vec b)
{
    return (vec)_mm512_permutexvar_epi64((native){0, 2, 4, 6, 1, 3, 5, 7},
                                         _mm512_packus_epi16((native)a, (native)b));
}

INLINE vec load_bytes(const uint8_t *from)
{
    return (vec)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)from));
}

INLINE lane_bytes narrow(vec value)
{
    return (lane_bytes)_mm512_cvtepi16_epi8((native)value);
}

#define store_lanes store_lanes
INLINE void store_lanes(void *to, mask where, vec value)
{
    _mm512_mask_storeu_epi16(to, where, (native)value);
}

INLINE void store_lane_bytes(void *to, mask where, vec value)
{
    _mm256_mask_storeu_epi8(to, where, (__m256i)narrow(value));
}

#define look_up_bytes look_up_bytes
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    vec entries = swap_halves(load_bytes((const uint8_t *)halfwords));
    look_up(table, 256, &entries, 1);
    return entries;
}

INLINE vec gather(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return join(load_128(base, at[0], scale), load_128(base, at[1], scale),
                load_128(base, at[2], scale), load_128(base, at[3], scale));
}

INLINE void scatter(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    uint32_t to[4] = {at[0], at[1], at[2], at[3]};
    base = afresh(base);
    store_128(base, to[3], scale, _mm512_extracti32x4_epi32((native)value, 3));
    store_128(base, to[2], scale, _mm512_extracti32x4_epi32((native)value, 2));
    store_128(base, to[1], scale, _mm512_extracti32x4_epi32((native)value, 1));
    store_128(base, to[0], scale, _mm512_castsi512_si128((native)value));
}

INLINE __m256i spread_64(const uint8_t *base, uint32_t at, size_t scale)
{
    return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(base + at * scale)));
}

/* Blends, as Intel has only one port for shuffles. */
INLINE vec gather_bytes(const uint8_t *base, const uint32_t *at, size_t scale)
{
    __m256i low =
        _mm256_blend_epi32(spread_64(base, at[0], scale), spread_64(base, at[1], scale), 0x0C);
    __m256i high =
        _mm256_blend_epi32(spread_64(base, at[2], scale), spread_64(base, at[3], scale), 0xC0);
    return (vec)_mm512_cvtepu8_epi16(_mm256_blend_epi32(low, high, 0xF0));
}

INLINE void scatter_bytes(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    uint32_t to[4] = {at[0], at[1], at[2], at[3]};
    base = afresh(base);
    __m256i bytes = _mm512_cvtepi16_epi8((native)value);
    __m128i high = _mm256_extracti128_si256(bytes, 1);
    __m128i low = _mm256_castsi256_si128(bytes);
    _mm_storeh_pi((void *)(base + to[3] * scale), (__m128)high);
    _mm_storel_pi((void *)(base + to[2] * scale), (__m128)high);
    _mm_storeh_pi((void *)(base + to[1] * scale), (__m128)low);
    _mm_storel_pi((void *)(base + to[0] * scale), (__m128)low);
}

#endif
