/* Operations on `wide`, whose lanes are 32-bit words. Comparisons are signed, and give lanes of all
 * ones or all zeros. */
#ifndef HTX_SIMD_ISA_WORDS_H
#define HTX_SIMD_ISA_WORDS_H

#include "simd/isa/vector.h"

enum { WORD_LANES = VECTOR_BYTES / 4 };

enum { FLOAT_BIAS = 127, FLOAT_FRACTION_BITS = 23 };

INLINE wide all(int64_t value)
{
    return splat_wide((uint32_t)value);
}

/* all(*word). Without the intrinsic GCC works on the scalar first, and takes it through the stack.
 */
INLINE wide all_of(const uint32_t *word)
{
#if defined(HTX_ISA_AVX2)
    return (wide)_mm256_broadcast_ss((const float *)(const void *)word);
#elif defined(HTX_ISA_AVX512)
    return (wide)_mm512_broadcastss_ps(_mm_load_ss((const float *)(const void *)word));
#else
    return all(*word);
#endif
}

INLINE wide load_words(const uint32_t *from)
{
    return (wide)load(from);
}

INLINE void store_words(uint32_t *to, wide value)
{
    store(to, (vec)value);
}

/* 0, 1, 2 ... */
INLINE wide word_numbers(void)
{
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_words(numbers);
}

/* Shifts right, keeping the sign. */
INLINE wide shift_words(wide value, int bits)
{
    return (wide)((signed_wide)value >> bits);
}

INLINE wide is_less(wide a, wide b)
{
    return (wide)((signed_wide)a < (signed_wide)b);
}

INLINE wide is_equal(wide a, wide b)
{
    return (wide)(a == b);
}

INLINE wide is_negative(wide value)
{
    return shift_words(value, 31);
}

INLINE wide choose(wide where, wide a, wide b)
{
#if defined(HTX_ISA_AVX2)
    return (wide)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)where);
#else
    return (where & a) | (~where & b);
#endif
}

/* The high half of each word of one, and the low half of the other's. */
INLINE wide merge_halves(wide high, wide low)
{
#if defined(HTX_ISA_AVX2)
    return (wide)_mm256_blend_epi16((native)high, (native)low, 0x55);
#else
    return (high & 0xFFFF0000) | (low & 0xFFFF);
#endif
}

INLINE wide least_words(wide a, wide b)
{
#if defined(HTX_ISA_AVX2) || defined(HTX_ISA_AVX512)
    return (wide)X(min_epi32)((native)a, (native)b);
#elif defined(HTX_ISA_NEON)
    return (wide)vminq_s32((int32x4_t)a, (int32x4_t)b);
#else
    return choose(is_less(a, b), a, b);
#endif
}

INLINE wide greatest_words(wide a, wide b)
{
#if defined(HTX_ISA_AVX2) || defined(HTX_ISA_AVX512)
    return (wide)X(max_epi32)((native)a, (native)b);
#elif defined(HTX_ISA_NEON)
    return (wide)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
#else
    return choose(is_less(a, b), b, a);
#endif
}

INLINE wide clamp_words(wide value, int32_t low, int32_t high)
{
    return least_words(greatest_words(value, all(low)), all(high));
}

INLINE wide magnitude_of(wide value)
{
#if defined(HTX_ISA_AVX2) || defined(HTX_ISA_AVX512)
    return (wide)X(abs_epi32)((native)value);
#else
    return greatest_words(value, -value);
#endif
}

/* Whether any lane has any of these bits. */
INLINE bool any_has(wide value, uint32_t bits)
{
#if defined(HTX_ISA_AVX2)
    return !_mm256_testz_si256((native)value, (native)all(bits));
#elif defined(HTX_ISA_AVX512)
    return _mm512_test_epi32_mask((native)value, (native)all(bits));
#else
    return any(~is_zero((vec)(value & bits)));
#endif
}

/* A signed 64-bit value for each lane: those of the low and of the high word of each doubleword. */
typedef struct longs {
    doublewords low, high;
} longs;

/* Of the low word of each doubleword, signed. */
INLINE doublewords low_products(doublewords a, doublewords b)
{
#if defined(HTX_ISA_AVX2) || defined(HTX_ISA_AVX512)
    return (doublewords)X(mul_epi32)((native)a, (native)b);
#elif defined(HTX_ISA_SSE2)
    wide excess = (is_negative((wide)a) & (wide)b) + (is_negative((wide)b) & (wide)a);
    return (doublewords)_mm_mul_epu32((native)a, (native)b) - ((doublewords)excess << 32);
#elif defined(HTX_ISA_NEON)
    return (doublewords)vmull_s32(vmovn_s64((int64x2_t)a), vmovn_s64((int64x2_t)b));
#else
    for (size_t i = 0; i < WORD_LANES / 2; i++)
        a[i] = (uint64_t)((int64_t)(int32_t)a[i] * (int32_t)b[i]);
    return a;
#endif
}

INLINE longs long_product(wide a, wide b)
{
    return (longs){low_products((doublewords)a, (doublewords)b),
                   low_products((doublewords)a >> 32, (doublewords)b >> 32)};
}

INLINE longs long_sum(longs a, longs b)
{
    return (longs){a.low + b.low, a.high + b.high};
}

/* The 32 bits from `lowest` up, which is at most 32. */
INLINE wide word_at(longs value, int lowest)
{
    doublewords low = value.low >> lowest;
    doublewords high = value.high << (32 - lowest);
#if defined(HTX_ISA_AVX2)
    return (wide)_mm256_blend_epi32((native)low, (native)high, 0xAA);
#else
    return (wide)((low & UINT32_MAX) | (high & ~(uint64_t)UINT32_MAX));
#endif
}

/* Rounds towards zero. */
INLINE wide from_floats(floats value)
{
    return (wide) __builtin_convertvector(value, signed_wide);
}

/* Shifts each lane right by its own count, below 31. It must be positive, and be exact as a float.
 */
INLINE wide shift_each(wide value, wide counts)
{
#if defined(HTX_ISA_SSE2)
    return from_floats((floats)((wide)to_floats(value) - (counts << FLOAT_FRACTION_BITS)));
#else
    return value >> counts;
#endif
}

/* The bits that any lane has. */
INLINE uint32_t bits_in_any(wide value)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < WORD_LANES; i++)
        bits |= value[i];
    return bits;
}

/* Within each granule, word j of rows[i] changes places with word i of rows[j]. */
INLINE void transpose_words(wide rows[4])
{
    vec pairs[4];
    vec columns[4];
    zip_words((vec)rows[0], (vec)rows[2], &pairs[0], &pairs[1]);
    zip_words((vec)rows[1], (vec)rows[3], &pairs[2], &pairs[3]);
    zip_words(pairs[0], pairs[2], &columns[0], &columns[1]);
    zip_words(pairs[1], pairs[3], &columns[2], &columns[3]);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        rows[i] = (wide)columns[i];
}

/* From WORD_LANES records of four words: word j of each to fields[j]. */
INLINE void load_records(const uint8_t *records, wide fields[4])
{
    const uint32_t every_fourth[4] = {0, 4, 8, 12};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        fields[i] = (wide)gather(records + 16 * i, every_fourth, 16);
    transpose_words(fields);
}

/* Lane n's four words go to words + places[n]. */
INLINE void store_records(uint32_t *words, const uint32_t *places, wide a, wide b, wide c, wide d)
{
    wide records[4] = {a, b, c, d};
    transpose_words(records);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        uint32_t at[4] = {0};
#pragma GCC unroll 4
        for (size_t granule = 0; granule < GRANULES; granule++)
            at[granule] = places[4 * granule + i];
        scatter((uint8_t *)words, at, 4, (vec)records[i]);
    }
}

#endif
