/* Every operation of vector.h, with no intrinsics, for any width and either byte order. A target's
 * header comes first, and claims each one that it does better with `#define name name`. */
#ifndef HTX_SIMD_ISA_GENERIC_H
#define HTX_SIMD_ISA_GENERIC_H

#ifndef KERNEL
#define KERNEL(name) htx_generic_##name
enum { SHUFFLED_TABLE = 0 };
#endif

/* Comparisons. */

#ifndef mask
typedef vec mask; /* lanes of all ones or all zeros */

#ifndef greater
INLINE mask greater(vec a, vec b)
{
    return (mask)((signed_vec)a > (signed_vec)b);
}
#endif

INLINE mask equal(vec a, vec b)
{
    return (mask)(a == b);
}

INLINE vec keep(mask where, vec value)
{
    return where & value;
}

INLINE vec increment(mask where, vec value)
{
    return value - where;
}
#endif

#ifndef pick
INLINE vec pick(mask where, vec a, vec b)
{
    return (where & a) | (~where & b);
}
#endif

#ifndef any
INLINE bool any(mask where)
{
    uint64_t all = 0;
    for (size_t i = 0; i < GRANULES * 2; i++)
        all |= ((doublewords)where)[i];
    return all;
}
#endif

/* Arithmetic. A compiler knows most of these loops as one instruction. */

#define RETURN_EACH(element, a, b, result)                                                         \
    element x[VECTOR_BYTES / sizeof(element)];                                                     \
    element y[VECTOR_BYTES / sizeof(element)];                                                     \
    memcpy(x, &(a), sizeof x);                                                                     \
    memcpy(y, &(b), sizeof y);                                                                     \
    for (size_t i = 0; i < sizeof x / sizeof *x; i++)                                              \
        x[i] = (element)(result);                                                                  \
    return load(x)

#ifndef minimum
INLINE vec minimum(vec a, vec b)
{
    RETURN_EACH(int16_t, a, b, x[i] < y[i] ? x[i] : y[i]);
}
#endif

#ifndef maximum
INLINE vec maximum(vec a, vec b)
{
    RETURN_EACH(int16_t, a, b, x[i] > y[i] ? x[i] : y[i]);
}
#endif

#ifndef sub_or_zero
INLINE vec sub_or_zero(vec a, vec b)
{
    return (a - b) & (vec)(a >= b);
}
#endif

#ifndef add_or_limit
INLINE vec add_or_limit(vec a, vec b)
{
    vec sum = a + b;
    vec overflowed = (vec)((signed_vec)((sum ^ a) & (sum ^ b)) >> 15);
    vec limit = (vec)((signed_vec)a >> 15) ^ INT16_MAX;
    return (overflowed & limit) | (~overflowed & sum);
}
#endif

#ifndef sub_or_limit
INLINE vec sub_or_limit(vec a, vec b)
{
    vec difference = a - b;
    vec overflowed = (vec)((signed_vec)((difference ^ a) & (a ^ b)) >> 15);
    vec limit = (vec)((signed_vec)a >> 15) ^ INT16_MAX;
    return (overflowed & limit) | (~overflowed & difference);
}
#endif

#ifndef mul_high
INLINE vec mul_high(vec a, vec b)
{
    RETURN_EACH(int16_t, a, b, x[i] * y[i] >> 16);
}
#endif

#ifndef mul_high_unsigned
INLINE vec mul_high_unsigned(vec a, vec b)
{
    RETURN_EACH(uint16_t, a, b, (uint32_t)x[i] * y[i] >> 16);
}
#endif

#ifndef shift_rounded
INLINE vec shift_rounded(vec value, int bits)
{
    return (vec)((signed_vec)(value + splat(1 << (bits - 1))) >> (int16_t)bits);
}
#endif

#ifndef min_bytes
INLINE vec min_bytes(vec a, vec b)
{
    RETURN_EACH(uint8_t, a, b, x[i] < y[i] ? x[i] : y[i]);
}
#endif

#ifndef max_bytes
INLINE vec max_bytes(vec a, vec b)
{
    RETURN_EACH(uint8_t, a, b, x[i] > y[i] ? x[i] : y[i]);
}
#endif

#ifndef average_bytes
INLINE vec average_bytes(vec a, vec b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7F7F);
}
#endif

#ifndef average
INLINE vec average(vec a, vec b)
{
    return (a | b) - ((a ^ b) >> 1);
}
#endif

#ifndef sub_bytes_or_zero
INLINE vec sub_bytes_or_zero(vec a, vec b)
{
    return (vec)((byte_vec)max_bytes(a, b) - (byte_vec)b);
}
#endif

#ifndef dot_bytes
INLINE vec dot_bytes(vec a, vec b)
{
    /* The second product takes back what a's high byte adds to the first. */
    return a * (b & 255) + (a >> 8) * ((b >> 8) - (b << 8));
}
#endif

#ifndef power_of_two
/* By way of a float's exponent. */
INLINE vec power_of_two(vec n)
{
    wide exponents = (wide)((n + 127) << 7);
    signed_wide low = __builtin_convertvector((floats)(exponents << 16), signed_wide);
    signed_wide high = __builtin_convertvector((floats)(exponents & 0xFFFF0000), signed_wide);
    return (vec)((wide)low | (wide)high << 16);
}
#endif

#ifndef two_powers
INLINE void two_powers(vec n, vec *up, vec *down)
{
    *up = power_of_two(n);
    *down = power_of_two(15 - n);
}
#endif

#ifndef square_root
/* A bit at a time, since sqrtf() would need the maths library. */
INLINE wide square_root(wide value)
{
    vec root = splat(0);
#pragma GCC unroll 8
    for (int bit = 128; bit; bit >>= 1) {
        vec tried = root | splat(bit);
        root |= (vec)(tried * tried <= (vec)value) & splat(bit);
    }
    return (wide)root;
}
#endif

/* Moves within a granule. */

#ifdef __clang__
#define SHUFFLE(type, a, b, ...) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

/* Element i of each granule's n is element from(i, n, k) of a's granule followed by b's. */
#define MOVE_WORDS(a, b, from, k) ((vec)SHUFFLE(wide, a, b, EACH_GRANULE(INDICES_4, 4, from, k)))
#define MOVE_LANES(a, b, from, k) SHUFFLE(vec, a, b, EACH_GRANULE(INDICES_8, 8, from, k))
#define MOVE_BYTES(a, b, from, k)                                                                  \
    ((vec)SHUFFLE(byte_vec, a, b, EACH_GRANULE(INDICES_16, 16, from, k)))

#if VECTOR_BYTES == 16
#define EACH_GRANULE(list, ...) list(0, 0, __VA_ARGS__)
#elif VECTOR_BYTES == 32
#define EACH_GRANULE(list, ...) list(0, 0, __VA_ARGS__), list(0, 1, __VA_ARGS__)
#else
#define EACH_GRANULE(list, ...)                                                                    \
    list(0, 0, __VA_ARGS__), list(0, 1, __VA_ARGS__), list(0, 2, __VA_ARGS__),                     \
        list(0, 3, __VA_ARGS__)
#endif
#define INDEX(i, granule, n, from, k)                                                              \
    (((granule) + from(i, n, k) / (n)*GRANULES) * (n) + from(i, n, k) % (n))
#define INDICES_2(i, ...) INDEX(i, __VA_ARGS__), INDEX((i) + 1, __VA_ARGS__)
#define INDICES_4(i, ...) INDICES_2(i, __VA_ARGS__), INDICES_2((i) + 2, __VA_ARGS__)
#define INDICES_8(i, ...) INDICES_4(i, __VA_ARGS__), INDICES_4((i) + 4, __VA_ARGS__)
#define INDICES_16(i, ...) INDICES_8(i, __VA_ARGS__), INDICES_8((i) + 8, __VA_ARGS__)

#define THE_SAME(i, n, which) (which)
#define FLIPPED(i, n, bits) ((i) ^ (bits))
#define ZIPPED(i, n, half) ((i) / 2 + (i) % 2 * (n) + (half) * (n) / 2)
#define ZIPPED_PAIRS(i, n, half) ((i) % 2 + (i) / 2 * (n) + (half)*2)
#define TWICE_EACH(i, n, which) ((which) + (i) / 2 * (n))
#define EVERY_OTHER(i, n, first) ((i)*2 + (first))

#ifndef SPREAD
#define SPREAD(value, lane) MOVE_LANES(value, splat(0), THE_SAME, lane)
#endif

#define SPREAD_WORD(value, word) ((wide)MOVE_WORDS(value, splat(0), THE_SAME, word))

#ifndef SPREAD_WORDS
#define SPREAD_WORDS(a, b, word) MOVE_WORDS(a, b, TWICE_EACH, word)
#endif

#ifndef swap_bytes
INLINE vec swap_bytes(vec value)
{
    return value << 8 | value >> 8;
}
#endif

#ifndef swap_halves
INLINE vec swap_halves(vec value)
{
    return (vec)((wide)value << 16 | (wide)value >> 16);
}
#endif

#ifndef swap_words
INLINE vec swap_words(vec value)
{
    return MOVE_WORDS(value, value, FLIPPED, 1);
}
#endif

#ifndef swap_doublewords
INLINE vec swap_doublewords(vec value)
{
    return MOVE_WORDS(value, value, FLIPPED, 2);
}
#endif

#ifndef zip
INLINE void zip(vec even, vec odd, vec *a, vec *b)
{
    *a = MOVE_LANES(even, odd, ZIPPED, 0);
    *b = MOVE_LANES(even, odd, ZIPPED, 1);
}
#endif

#ifndef zip_bytes
INLINE void zip_bytes(vec even, vec odd, vec *a, vec *b)
{
    *a = MOVE_BYTES(even, odd, ZIPPED, 0);
    *b = MOVE_BYTES(even, odd, ZIPPED, 1);
}
#endif

#ifndef zip_words
INLINE void zip_words(vec even, vec odd, vec *a, vec *b)
{
    *a = MOVE_WORDS(even, odd, ZIPPED, 0);
    *b = MOVE_WORDS(even, odd, ZIPPED, 1);
}
#endif

#ifndef zip_doublewords
INLINE void zip_doublewords(vec even, vec odd, vec *a, vec *b)
{
    *a = MOVE_WORDS(even, odd, ZIPPED_PAIRS, 0);
    *b = MOVE_WORDS(even, odd, ZIPPED_PAIRS, 1);
}
#endif

#ifndef high_halves
INLINE vec high_halves(wide even, wide odd)
{
    return (vec)(LOW_HALF ? (even & 0xFFFF0000) | odd >> 16 : even >> 16 | (odd & 0xFFFF0000));
}
#endif

#ifndef unzip
INLINE void unzip(vec a, vec b, vec *even, vec *odd)
{
    *even = MOVE_LANES(a, b, EVERY_OTHER, 0);
    *odd = MOVE_LANES(a, b, EVERY_OTHER, 1);
}
#endif

#ifndef clamp_to_bytes
INLINE vec clamp_to_bytes(vec a, vec b)
{
    a = minimum(maximum(a, splat(0)), splat(255));
    b = minimum(maximum(b, splat(0)), splat(255));
    return MOVE_BYTES(a, b, EVERY_OTHER, LOW_HALF);
}
#endif

#ifndef pick_bytes
INLINE vec pick_bytes(vec from, vec indices)
{
    RETURN_EACH(uint8_t, indices, from, y[i / 16 * 16 + x[i] % 16]);
}
#endif

/* Tables. */

#ifndef look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
    (void)size;
#pragma GCC unroll 4
    for (size_t n = 0; n < count; n++) {
        vec entries = splat(0);
#pragma GCC unroll 32
        for (size_t i = 0; i < LANES; i++)
            entries[i] = table[values[n][i]];
        values[n] = entries;
    }
}
#endif

#ifndef look_up_bytes
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    vec entries = splat(0);
#pragma GCC unroll 32
    for (size_t i = 0; i < LANES; i++)
        entries[i] = table[((const uint8_t *)halfwords)[i ^ HIGH_HALF]];
    return entries;
}
#endif

/* What crosses granules. A wider vector's header gives all of these. */

#if VECTOR_BYTES == 16
#ifndef least
INLINE int least(vec value)
{
    value = minimum(value, swap_doublewords(value));
    value = minimum(value, swap_words(value));
    return minimum(value, swap_halves(value))[0];
}
#endif

#ifndef narrow_pair
INLINE vec narrow_pair(vec a, vec b)
{
    return MOVE_BYTES(a, b, EVERY_OTHER, LOW_HALF);
}
#endif

#ifndef narrow
INLINE lane_bytes narrow(vec value)
{
    return (lane_bytes)((doublewords)narrow_pair(value, value))[0];
}
#endif

#ifndef lane_bits
INLINE uint32_t lane_bits(mask where)
{
    vec bits = keep(where, (vec){1, 2, 4, 8, 16, 32, 64, 128});
    return (uint32_t)((uint64_t)narrow(bits) * 0x0101010101010101U >> 56); /* the bytes' sum */
}
#endif

#ifndef load_bytes
INLINE vec load_bytes(const uint8_t *from)
{
    uint64_t eight;
    memcpy(&eight, from, sizeof eight);
    vec first = (vec)(doublewords){eight};
    return LOW_HALF ? MOVE_BYTES(splat(0), first, ZIPPED, 0)
                    : MOVE_BYTES(first, splat(0), ZIPPED, 0);
}
#endif

INLINE wide repeat(quad words)
{
    return words;
}

INLINE vec deal(vec value)
{
    return value;
}

INLINE vec deal_words(vec value)
{
    return value;
}

INLINE vec per_granule(const int16_t *values)
{
    return splat(*values);
}

INLINE vec gather(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return load(base + *at * scale);
}

INLINE void scatter(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    store(base + *at * scale, value);
}

INLINE vec gather_bytes(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return load_bytes(base + *at * scale);
}

INLINE void scatter_bytes(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    lane_bytes narrowed = narrow(value);
    memcpy(base + *at * scale, &narrowed, sizeof narrowed);
}
#endif

#ifdef store_lanes
enum { HAS_MASKED_STORES = true };
#else
enum { HAS_MASKED_STORES = false };

INLINE void store_lanes(void *to, mask where, vec value)
{
    store(to, pick(where, value, load(to)));
}

INLINE void store_lane_bytes(void *to, mask where, vec value)
{
    lane_bytes bytes = narrow(pick(where, value, load_bytes(to)));
    memcpy(to, &bytes, sizeof bytes);
}
#endif

#endif
