/* AVX2. See vector.h. */
#ifndef HTX_SIMD_ISA_AVX2_H
#define HTX_SIMD_ISA_AVX2_H

#include <immintrin.h>

#define KERNEL(name) htx_avx2_##name
#define X(name) _mm256_##name
#define BYTE_SHUFFLES
typedef __m256i native;
enum { SHUFFLED_TABLE = 64 };

INLINE wide repeat(quad words)
{
    /* GCC does not fold the intrinsic, and would build a constant again each time round a loop. */
    if (__builtin_constant_p(words[0] ^ words[1] ^ words[2] ^ words[3]))
        return (wide){words[0], words[1], words[2], words[3],
                      words[0], words[1], words[2], words[3]};
    return (wide)_mm256_broadcastsi128_si256((__m128i)words);
}

#include "simd/isa/x86.h"

#define pick pick
INLINE vec pick(vec where, vec a, vec b)
{
#ifdef __clang__
    return (vec)_mm256_blendv_epi8((native)b, (native)a, (native)where);
#else
    /* Given the intrinsic, GCC compares the mask with zero first. */
    vec picked;
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(picked) : "x"(b), "xm"(a), "x"(where));
    return picked;
#endif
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
    return (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16((native)where, (native)where)) >> 8 &
           0xFFFF;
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

/* Half of each table is the powers, and the high byte looks in the other half. */
#define two_powers two_powers
INLINE void two_powers(vec n, vec *up, vec *down)
{
    vec at = shuffle_bytes(n, (quad){0x02020000, 0x06060404, 0x0A0A0808, 0x0E0E0C0C}) ^ 0x0800;
    *up = pick_bytes((vec)repeat((quad){0x08040201, 0x80402010, 0, 0}), at);
    *down = pick_bytes((vec)repeat((quad){0, 0, 0x10204080, 0x01020408}), at);
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    vec up;
    vec down;
    two_powers(n, &up, &down);
    return up;
}

#define lane_picker lane_picker
INLINE vec lane_picker(vec n)
{
    vec factor = splat(0x0202);
    __asm__("" : "+x"(factor)); /* or GCC makes three steps of the multiplication */
    return n * factor + 0x0100;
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
        at[i] = (native)lane_picker(values[i]);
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

/* In rounds of sixteen, as above. */
INLINE vec look_up_small(const uint8_t table[64], vec indices)
{
    vec found = splat(0);
    quad before = {0};
#pragma GCC unroll 4
    for (uint8_t first = 0; first < 64; first += 16) {
        quad entries = load_quad(table + first);
        found ^= pick_bytes((vec)repeat(entries ^ before), (vec)((byte_vec)indices - first));
        before = entries;
    }
    return found;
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
    return deal(clamp_to_bytes(a, b));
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
