/* What the three x86 sets spell alike, but for the prefix that X() adds. See vector.h. */
#ifndef HTX_SIMD_ISA_X86_H
#define HTX_SIMD_ISA_X86_H

#if VECTOR_BYTES < 64 && !defined(__clang__)
#define greater greater
INLINE vec greater(vec a, vec b)
{
    /* Or GCC makes it "at most a - 1", which takes two instructions. */
    if (__builtin_constant_p(a[0]) && a[0] != 0 && !__builtin_constant_p(b[0]))
        __asm__("" : "+x"(a));
    return (vec)((signed_vec)a > (signed_vec)b);
}
#endif

#define minimum minimum
INLINE vec minimum(vec a, vec b)
{
    return (vec)X(min_epi16)((native)a, (native)b);
}

#define maximum maximum
INLINE vec maximum(vec a, vec b)
{
    return (vec)X(max_epi16)((native)a, (native)b);
}

#define sub_or_zero sub_or_zero
INLINE vec sub_or_zero(vec a, vec b)
{
    return (vec)X(subs_epu16)((native)a, (native)b);
}

#define add_or_limit add_or_limit
INLINE vec add_or_limit(vec a, vec b)
{
    return (vec)X(adds_epi16)((native)a, (native)b);
}

#define sub_or_limit sub_or_limit
INLINE vec sub_or_limit(vec a, vec b)
{
    return (vec)X(subs_epi16)((native)a, (native)b);
}

#define mul_high mul_high
INLINE vec mul_high(vec a, vec b)
{
    return (vec)X(mulhi_epi16)((native)a, (native)b);
}

#define mul_high_unsigned mul_high_unsigned
INLINE vec mul_high_unsigned(vec a, vec b)
{
    return (vec)X(mulhi_epu16)((native)a, (native)b);
}

#define swap_words swap_words
INLINE vec swap_words(vec value)
{
    return (vec)X(shuffle_epi32)((native)value, 0xB1);
}

#define swap_doublewords swap_doublewords
INLINE vec swap_doublewords(vec value)
{
    return (vec)X(shuffle_epi32)((native)value, 0x4E);
}

#define zip zip
INLINE void zip(vec even, vec odd, vec *a, vec *b)
{
    *a = (vec)X(unpacklo_epi16)((native)even, (native)odd);
    *b = (vec)X(unpackhi_epi16)((native)even, (native)odd);
}

#define zip_bytes zip_bytes
INLINE void zip_bytes(vec even, vec odd, vec *a, vec *b)
{
    *a = (vec)X(unpacklo_epi8)((native)even, (native)odd);
    *b = (vec)X(unpackhi_epi8)((native)even, (native)odd);
}

#define zip_words zip_words
INLINE void zip_words(vec even, vec odd, vec *a, vec *b)
{
    *a = (vec)X(unpacklo_epi32)((native)even, (native)odd);
    *b = (vec)X(unpackhi_epi32)((native)even, (native)odd);
}

#define zip_doublewords zip_doublewords
INLINE void zip_doublewords(vec even, vec odd, vec *a, vec *b)
{
    *a = (vec)X(unpacklo_epi64)((native)even, (native)odd);
    *b = (vec)X(unpackhi_epi64)((native)even, (native)odd);
}

#define SPREAD_WORDS(a, b, word) ((vec)X(shuffle_ps)((floats)(a), (floats)(b), (word)*0x55))

#define min_bytes min_bytes
INLINE vec min_bytes(vec a, vec b)
{
    return (vec)X(min_epu8)((native)a, (native)b);
}

#define max_bytes max_bytes
INLINE vec max_bytes(vec a, vec b)
{
    return (vec)X(max_epu8)((native)a, (native)b);
}

#define average_bytes average_bytes
INLINE vec average_bytes(vec a, vec b)
{
    return (vec)X(avg_epu8)((native)a, (native)b);
}

#define average average
INLINE vec average(vec a, vec b)
{
    return (vec)X(avg_epu16)((native)a, (native)b);
}

#define sub_bytes_or_zero sub_bytes_or_zero
INLINE vec sub_bytes_or_zero(vec a, vec b)
{
    return (vec)X(subs_epu8)((native)a, (native)b);
}

#define clamp_to_bytes clamp_to_bytes
INLINE vec clamp_to_bytes(vec a, vec b)
{
    return (vec)X(packus_epi16)((native)a, (native)b);
}

#define square_root square_root
INLINE wide square_root(wide value)
{
    return (wide)X(cvttps_epi32)(X(sqrt_ps)(X(cvtepi32_ps)((native)value)));
}

INLINE vec pack_high_halves(wide a, wide b)
{
    return (vec)X(packs_epi32)(X(srai_epi32)((native)a, 16), X(srai_epi32)((native)b, 16));
}

#define unzip unzip
INLINE void unzip(vec a, vec b, vec *even, vec *odd)
{
    *even = pack_high_halves((wide)a << 16, (wide)b << 16);
    *odd = pack_high_halves((wide)a, (wide)b);
}

INLINE __m128i load_128(const uint8_t *base, uint32_t at, size_t scale)
{
    return (__m128i)load_quad(base + at * scale);
}

INLINE void store_128(uint8_t *base, uint32_t at, size_t scale, __m128i value)
{
    memcpy(base + at * scale, &value, sizeof value);
}

INLINE long long load_64(const uint8_t *base, uint32_t at, size_t scale)
{
    long long value;
    memcpy(&value, base + at * scale, sizeof value);
    return value;
}

INLINE void store_64(uint8_t *base, uint32_t at, size_t scale, long long value)
{
    memcpy(base + at * scale, &value, sizeof value);
}

typedef uint32_t index_pair __attribute__((may_alias));

/* Indices are read from memory, two to a load: out of a register they would take slower steps. */
INLINE const index_pair *in_memory(vec *indices)
{
    __asm__("" : "+m"(*indices));
    return (const index_pair *)indices;
}

INLINE __m128i eight_entries(const uint16_t *table, const index_pair *pair)
{
    int first;
    memcpy(&first, table + (pair[0] & 0xFFFF), sizeof first);
    __m128i entries = _mm_insert_epi16(_mm_cvtsi32_si128(first), (short)table[pair[0] >> 16], 1);
    entries = _mm_insert_epi16(entries, (short)table[pair[1] & 0xFFFF], 2);
    entries = _mm_insert_epi16(entries, (short)table[pair[1] >> 16], 3);
    entries = _mm_insert_epi16(entries, (short)table[pair[2] & 0xFFFF], 4);
    entries = _mm_insert_epi16(entries, (short)table[pair[2] >> 16], 5);
    entries = _mm_insert_epi16(entries, (short)table[pair[3] & 0xFFFF], 6);
    return _mm_insert_epi16(entries, (short)table[pair[3] >> 16], 7);
}

INLINE __m128i eight_entries_of_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    const index_pair *words = (const index_pair *)(const void *)halfwords;
    uint32_t left = words[0];
    uint32_t right = words[1];
    int first;
    memcpy(&first, table + (left >> 8 & 255), sizeof first);
    __m128i entries = _mm_insert_epi16(_mm_cvtsi32_si128(first), (short)table[left & 255], 1);
    entries = _mm_insert_epi16(entries, (short)table[left >> 24], 2);
    entries = _mm_insert_epi16(entries, (short)table[left >> 16 & 255], 3);
    entries = _mm_insert_epi16(entries, (short)table[right >> 8 & 255], 4);
    entries = _mm_insert_epi16(entries, (short)table[right & 255], 5);
    entries = _mm_insert_epi16(entries, (short)table[right >> 24], 6);
    return _mm_insert_epi16(entries, (short)table[right >> 16 & 255], 7);
}

#if VECTOR_BYTES > 16
#define dot_bytes dot_bytes
INLINE vec dot_bytes(vec a, vec b)
{
    return (vec)X(maddubs_epi16)((native)a, (native)b);
}

#define shift_rounded shift_rounded
INLINE vec shift_rounded(vec value, int bits)
{
    return (vec)X(mulhrs_epi16)((native)value, (native)splat(1 << (15 - bits)));
}

#define pick_bytes pick_bytes
INLINE vec pick_bytes(vec from, vec indices)
{
    return (vec)X(shuffle_epi8)((native)from, (native)indices);
}

INLINE vec shuffle_bytes(vec value, quad order)
{
    return (vec)X(shuffle_epi8)((native)value, (native)repeat(order));
}

INLINE vec per_granule(const int16_t *values)
{
    return pick_bytes((vec)repeat(load_quad(values)), (lane_numbers() >> 3) * 0x0202 + 0x0100);
}

#define SPREAD(value, lane) shuffle_bytes(value, (quad){0} + (0x01000100U + (lane)*0x02020202U))

#define swap_halves swap_halves
INLINE vec swap_halves(vec value)
{
    return shuffle_bytes(value, (quad){0x01000302, 0x05040706, 0x09080B0A, 0x0D0C0F0E});
}

#define swap_bytes swap_bytes
INLINE vec swap_bytes(vec value)
{
    return shuffle_bytes(value, (quad){0x02030001, 0x06070405, 0x0A0B0809, 0x0E0F0C0D});
}
#endif

#endif
