/* The vectors that the kernels are written on. generic.h gives the `mask` type and the operations
 * that C's operators lack, and the header of the build's instruction set improves on some:
 *
 *   greater(a, b), equal(a, b)   signed comparisons. Masks combine with &, | and ~.
 *   pick(m, a, b), any(m)        a where m holds, else b; whether it holds anywhere
 *   lane_bits(m)                 bit n is set where m holds in lane n
 *   keep(m, a), increment(m, a)  a where m holds, else 0; a + 1 where it holds, else a
 *   minimum, maximum             signed
 *   least(v)                     the smallest lane, as a scalar; all lanes must be positive
 *   sub_or_zero(a, b)            unsigned, stopping at zero
 *   add_or_limit, sub_or_limit   signed, stopping at either end
 *   average(a, b)                unsigned, rounding up
 *   shift_rounded(v, bits)       signed, to the nearest, and a half up. Adding that half must not
 *                                overflow.
 *   mul_high, mul_high_unsigned  the top half of the product, but not of -32768 by -32768
 *   power_of_two(n)              for n from 0 to 15
 *   two_powers(n, &up, &down)    that, and the power of 15 - n
 *   look_up(table, size, v, n)   replaces each lane of v[0] to v[n - 1] with that entry. Lanes
 *                                must be below `size`, and n at most 4. It may read LOOK_UP_SLACK
 *                                entries past the end. Up to SHUFFLED_TABLE entries it
 *                                shuffles, in a time that grows with `size`.
 *                                With WIDE_SHUFFLES, 64 entries take one or two instructions.
 *   look_up_bytes(table, p)      the entries, out of 256, for the next LANES bytes of TMEM
 *   look_up_small(table, v)      the entries, out of 64 bytes, for each byte of v. Only with
 *                                BYTE_SHUFFLES.
 *   high_halves(even, odd)       the top halves of two vectors' words, as even and odd lanes
 *   swap_halves(v)               exchanges the lanes of each 32-bit word
 *   swap_bytes(v)                and the bytes of each lane
 *   swap_words(v)                and the words of each 64 bits
 *   min_bytes, max_bytes, average_bytes   of unsigned bytes; the average rounds up
 *   sub_bytes_or_zero(a, b)      unsigned bytes, stopping at zero
 *   dot_bytes(a, b)              in each lane, the sum of its two bytes' products. b's must be
 *                                below 128, and the sum below 32768.
 *   narrow_pair(a, b)            all of a's lanes and then b's, each below 256, as bytes
 *   deal(v)                      so that zip_words() of two such gives their words in order
 *   deal_words(v)                the same for zip_bytes() followed by zip()
 *   square_root(v)               of each word, which must be below 65536, rounded down
 *   store_lanes(p, m, v)         stores v where m holds; store_lane_bytes() stores narrow(v).
 *                                Unless HAS_MASKED_STORES, they read the rest and store it again.
 *   load_bytes(p), narrow(v)     a byte in memory to each lane, and each lane, below 256, to a byte
 *
 * A granule is 128 bits: eight lanes, or four words. These work within each granule:
 *
 *   swap_doublewords(v)          exchanges its two halves
 *   SPREAD(v, lane)              copies one of its lanes to all
 *   SPREAD_WORD(v, word)         the same for a word
 *   SPREAD_WORDS(a, b, word)     that word of a twice, and then that of b twice
 *   pick_bytes(v, i)             for each byte of i, which is below 128, byte i % 16 of v. Only if
 *                                HAS_SHUFFLES.
 *   per_granule(values)          values[g] in each lane of granule g. It may read eight.
 *   repeat(quad)                 the same four words in each
 *   unzip(a, b, &even, &odd), zip(even, odd, &a, &b)   between two granules' lanes and their
 *                                even and odd ones
 *   zip_bytes, zip_words, zip_doublewords   as zip(), on other sizes
 *   clamp_to_bytes(a, b)         a's lanes and then b's, signed, clamped from 0 to 255, as bytes
 *   gather, gather_bytes         granule g from base + at[g] * scale
 *   scatter, scatter_bytes       the reverse, last granule first
 *
 * Bytes, lanes and words are numbered as they lie in memory, and a cast moves nothing. So the
 * host's byte order shows where a kernel does arithmetic at one width on what was laid out at
 * another. LOW_HALF, HIGH_HALF, low_byte_first() and low_lane_first() are for those places.
 */
#ifndef HTX_SIMD_ISA_VECTOR_H
#define HTX_SIMD_ISA_VECTOR_H

#include "lib/base/hints.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(HTX_ISA_AVX512)
#define VECTOR_BYTES 64
#elif defined(HTX_ISA_AVX2)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum { LANES = VECTOR_BYTES / 2, GRANULES = VECTOR_BYTES / 16, LOOK_UP_SLACK = 64 };

/* Which of a word's two lanes holds each half of its value; and which of a lane's two bytes. */
enum { LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, HIGH_HALF = !LOW_HALF };

typedef uint16_t vec __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t signed_vec __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t wide __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t signed_wide __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t byte_vec __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t doublewords __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));
typedef uint32_t quad __attribute__((vector_size(16)));
typedef int32_t signed_quad __attribute__((vector_size(16)));

INLINE vec splat(int64_t value)
{
    return (vec){0} + (uint16_t)value;
}

INLINE wide splat_wide(uint32_t value)
{
    return (wide){0} + value;
}

INLINE vec load(const void *from)
{
    vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, vec value)
{
    memcpy(to, &value, sizeof value);
}

INLINE quad load_quad(const void *from)
{
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* 0, 1, 2 ... */
INLINE vec lane_numbers(void)
{
    static const uint16_t numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                         11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                         22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load(numbers);
}

#if defined(HTX_ISA_AVX512)
#include "simd/isa/avx512.h"
#elif defined(HTX_ISA_AVX2)
#include "simd/isa/avx2.h"
#elif defined(HTX_ISA_SSE2)
#include "simd/isa/sse2.h"
#elif defined(HTX_ISA_NEON)
#include "simd/isa/neon.h"
#elif defined(HTX_ISA_WASM)
#include "simd/isa/wasm.h"
#endif
#include "simd/isa/generic.h"

enum { HAS_SHUFFLES = SHUFFLED_TABLE > 0 };

#ifdef dot_bytes
enum { HAS_DOT_BYTES = true };
#else
enum { HAS_DOT_BYTES = false };
#endif

/* Between lanes and pairs of bytes of which the first is the low one. Nothing on most hosts. */
INLINE vec low_byte_first(vec value)
{
    return LOW_HALF ? swap_bytes(value) : value;
}

INLINE vec high_byte_first(vec value)
{
    return LOW_HALF ? value : swap_bytes(value);
}

/* The same between words and pairs of lanes: for either side of a cast between `vec` and `wide`. */
INLINE vec low_lane_first(vec value)
{
    return LOW_HALF ? swap_halves(value) : value;
}

INLINE lane_bytes load_lane_bytes(const uint8_t *from)
{
    lane_bytes value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Shifts right, keeping the sign. */
INLINE vec shift_signed(vec value, int bits)
{
    return (vec)((signed_vec)value >> (int16_t)bits);
}

INLINE vec clamp(vec value, int low, int high)
{
    return minimum(maximum(value, splat(low)), splat(high));
}

INLINE mask everywhere(void)
{
    return equal(splat(0), splat(0));
}

INLINE mask is_zero(vec value)
{
    return equal(value, splat(0));
}

/* `one_bit` has one bit set. */
INLINE mask has_bit(vec value, int one_bit)
{
    return equal(value & splat(one_bit), splat(one_bit));
}

/* From lanes that have all their bits set, or none. */
INLINE mask as_mask(vec value)
{
    return greater(splat(0), value);
}

INLINE mask nowhere(void)
{
    return ~everywhere();
}

/* Where both conditions hold; the second is the same in all lanes. */
INLINE mask only_if(bool condition, mask where)
{
    return condition ? where : nowhere();
}

/* 0 to 7 in each granule. */
INLINE vec lanes_in_granule(void)
{
    return lane_numbers() & 7;
}

/* The granule's number in each of its words. */
INLINE wide granule_numbers(void)
{
    return (wide)lane_numbers() >> 19;
}

INLINE mask odd_lanes(void)
{
    return has_bit(lane_numbers(), 1);
}

/* The even lanes, or the odd ones, as whole words; and the way back. */
INLINE wide even_words(vec value)
{
    return (wide)low_lane_first(value) & 0xFFFF;
}

INLINE wide odd_words(vec value)
{
    return (wide)low_lane_first(value) >> 16;
}

INLINE vec from_words(wide even, wide odd)
{
    return low_lane_first((vec)(even | odd << 16));
}

INLINE floats to_floats(wide value)
{
    return __builtin_convertvector((signed_wide)value, floats);
}

/* The index of the highest set bit, by way of a float's exponent. All lanes must be above zero, as
 * signed numbers: then the low half of a word cannot round the high one up. */
INLINE vec log2_of(vec value)
{
    wide pairs = (wide)low_lane_first(value);
    return (high_halves((wide)to_floats(pairs << 16), (wide)to_floats(pairs)) >> 7) - (127 + 16);
}

/* Stores LANES words, in order, from their halves. */
INLINE void store_zipped(void *to, vec low, vec high)
{
    const uint32_t every_other[4] = {0, 2, 4, 6};
    vec first;
    vec second;
    zip(LOW_HALF ? high : low, LOW_HALF ? low : high, &first, &second);
    scatter(to, every_other, 16, first);
    scatter((uint8_t *)to + 16, every_other, 16, second);
}

/* unzip() for 2 * LANES halfwords in memory, in their order there. */
INLINE void load_unzipped(const void *from, vec *even, vec *odd)
{
    const uint32_t every_other[4] = {0, 2, 4, 6};
    unzip(gather(from, every_other, 16), gather((const uint8_t *)from + 16, every_other, 16), even,
          odd);
}

/* In each granule, the eight halfwords of a table at `scale` bytes times one of its lanes. */
INLINE vec granules_at(const void *table, size_t scale, const vec *indices, size_t lane)
{
    uint32_t at[GRANULES];
#pragma GCC unroll 4
    for (size_t i = 0; i < GRANULES; i++) {
        uint64_t four; /* a load for each lane would hold up those from the table */
        memcpy(&four, (const uint16_t *)indices + i * 8 + lane / 4 * 4, sizeof four);
        at[i] = four >> 16 * (LOW_HALF ? 3 - lane % 4 : lane % 4) & 0xFFFF;
    }
    return gather(table, at, scale);
}

/* Each lane's eight, to that lane of out[0] to out[7]. Those that nothing uses cost nothing. */
INLINE void look_up_eight(const void *table, size_t scale, const vec *indices, vec out[8])
{
    vec pairs[2][4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        zip(granules_at(table, scale, indices, 2 * i),
            granules_at(table, scale, indices, 2 * i + 1), &pairs[0][i], &pairs[1][i]);
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++, out += 4) {
        vec fours[4];
        zip_words(pairs[half][0], pairs[half][1], fours, fours + 1);
        zip_words(pairs[half][2], pairs[half][3], fours + 2, fours + 3);
        zip_doublewords(fours[0], fours[2], out, out + 1);
        zip_doublewords(fours[1], fours[3], out + 2, out + 3);
    }
}

INLINE uint16_t *lanes_of(vec *values)
{
    return (uint16_t *)values;
}

/* The largest lane; all lanes must be positive. */
INLINE int greatest(vec value)
{
    return INT16_MAX - least(INT16_MAX - value);
}

/* Between halfwords in order and RDRAM's bytes. The address must be a multiple of four if the
 * layout is `swizzled`, which it never is on a big-endian host. */
INLINE vec in_layout(vec value, bool swizzled)
{
    /* One shuffle for both keeps a branch out of every loop. */
    static const quad orders[2] = {{0x02030001, 0x06070405, 0x0A0B0809, 0x0E0F0C0D},
                                   {0x01000302, 0x05040706, 0x09080B0A, 0x0D0C0F0E}};
    if (LOW_HALF)
        return value;
    if (HAS_SHUFFLES)
        return pick_bytes(value, (vec)repeat(orders[swizzled]));
    return swizzled ? swap_halves(value) : swap_bytes(value);
}

#endif
