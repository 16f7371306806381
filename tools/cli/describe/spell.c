#include "tools/cli/describe/spell.h"

/* Numbers that begin with `head`. Those that end in one zero are followed by `ten`, those that end
 * in two by `hundred`, and the others by `tail`. */
/* clang-format off */
#define TEN(head, ten, tail) \
    head "0" ten  head "1" tail head "2" tail head "3" tail head "4" tail \
    head "5" tail head "6" tail head "7" tail head "8" tail head "9" tail
#define NINETY(head, ten, tail) \
    TEN(head "1", ten, tail) TEN(head "2", ten, tail) TEN(head "3", ten, tail) \
    TEN(head "4", ten, tail) TEN(head "5", ten, tail) TEN(head "6", ten, tail) \
    TEN(head "7", ten, tail) TEN(head "8", ten, tail) TEN(head "9", ten, tail)
#define HUNDRED(head, hundred, ten) TEN(head "0", hundred, "\3") NINETY(head, ten, "\3")
#define FROM_100(hundred, ten) \
    HUNDRED("1", hundred, ten) HUNDRED("2", hundred, ten) HUNDRED("3", hundred, ten) \
    HUNDRED("4", hundred, ten) HUNDRED("5", hundred, ten) HUNDRED("6", hundred, ten) \
    HUNDRED("7", hundred, ten) HUNDRED("8", hundred, ten) HUNDRED("9", hundred, ten)

const char small_numerals[] = TEN("", "  \1", "  \1") NINETY("", " \2", " \2") FROM_100("\3", "\3");

const char triples[] = HUNDRED("0", "\0", "\2") FROM_100("\1", "\2");
/* clang-format on */

char *spell_large(char *at, uint64_t value)
{
    at = spell_whole(at, value / 1000);
    memcpy(at, triples + 4 * (value % 1000), 4);
    return at + 3;
}

char *spell_exact_fraction(char *at, uint32_t fraction_0_32)
{
    /* A digit for each bit. */
    return spell_fraction(at, fraction_0_32, 32 - (unsigned)__builtin_ctz(fraction_0_32));
}

char *spell_hex(char *at, uint32_t value, int least_digits)
{
    int digits = least_digits;
    while (digits < 8 && value >> 4 * digits)
        digits++;
    /* Each nibble goes to a byte of its own, and all become digits at once. */
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t bytes = (uint32_t)((uint64_t)value << (32 - 4 * digits));
    bytes = (bytes | bytes << 16) & UINT64_C(0x0000FFFF0000FFFF);
    bytes = (bytes | bytes << 8) & UINT64_C(0x00FF00FF00FF00FF);
    bytes = (bytes | bytes << 4) & 15 * ones;
    bytes += '0' * ones + ('A' - '9' - 1) * ((bytes + 6 * ones) >> 4 & ones);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        at[i] = (char)(bytes >> (56 - 8 * i));
    return at + digits;
}
