/* Numbers as text. A frame's listing has two million, so they are spelled here and not by printf().
 *
 * Each function writes at `at` and returns the end. It may write a few bytes more, which the next
 * text covers. */
#ifndef CLI_DESCRIBE_SPELL_H
#define CLI_DESCRIBE_SPELL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* For what must meet its caller's constants. */
#define INLINE __attribute__((always_inline)) static inline

/* Four bytes for each number below 1000: its digits, and in the last byte how many they are. */
extern const char small_numerals[];

/* The same from "000" on, with a length that leaves out the zeros at the end. */
extern const char triples[];

char *spell_large(char *at, uint64_t value);
char *spell_exact_fraction(char *at, uint32_t fraction_0_32);
char *spell_hex(char *at, uint32_t value, int least_digits);

INLINE char *spell(char *at, const char *text)
{
    while (*text)
        *at++ = *text++;
    return at;
}

INLINE char *spell_whole(char *at, uint64_t value)
{
    if (value >= 1000)
        return spell_large(at, value);
    const char *numeral = small_numerals + 4 * value;
    memcpy(at, numeral, 4);
    return at + (unsigned char)numeral[3];
}

/* From the point on, to so many digits, less the zeros at the end. They must not all be zeros. */
INLINE char *spell_fraction(char *at, uint32_t fraction_0_32, unsigned digits)
{
    static const uint64_t powers_of_ten[] = {1, 10, 100, 1000};
    size_t length = 0;
    *at++ = '.';
#pragma GCC unroll 4
    for (size_t done = 0; done < digits; done += 3) { /* each multiplication brings out three */
        size_t count = digits - done < 3 ? digits - done : 3;
        uint64_t product = fraction_0_32 * powers_of_ten[count];
        const char *triple = triples + 4 * (product >> 32) * powers_of_ten[3 - count];
        size_t used = (unsigned char)triple[3];
        fraction_0_32 = (uint32_t)product;
        memcpy(at + done, triple, 4);
        length = used ? done + used : length;
    }
    return at + length;
}

/* Unless it is to be `exact`, a long fraction gets the digits that tell it from its neighbours. */
INLINE char *spell_fixed(char *at, int64_t value, unsigned fraction_bits, bool exact)
{
    enum { ALWAYS_EXACT = 10 /* bits */ };
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *at = '-';
    at = spell_whole(at + (value < 0), size >> fraction_bits);
    uint32_t fraction = (uint32_t)(size * (UINT64_C(1) << (32 - fraction_bits)));
    if (!fraction)
        return at;
    if (exact || fraction_bits <= ALWAYS_EXACT)
        return spell_exact_fraction(at, fraction);
    /* A digit is worth over three bits, so what is cut off is under half of the value's last. */
    return spell_fraction(at, fraction, (fraction_bits + 4) * 3 / 10);
}

#endif
