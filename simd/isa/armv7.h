/* What 32-bit ARM adds to neon.h. Its shuffles give eight bytes at a time. */
#ifndef HTX_SIMD_ISA_ARMV7_H
#define HTX_SIMD_ISA_ARMV7_H

enum { SHUFFLED_TABLE = 16 };

#define pick_bytes pick_bytes
INLINE vec pick_bytes(vec from, vec indices)
{
    uint8x8x2_t table = {{vget_low_u8((uint8x16_t)from), vget_high_u8((uint8x16_t)from)}};
    uint8x16_t at = (uint8x16_t)(indices & 0x0F0F);
    return (vec)vcombine_u8(vtbl2_u8(table, vget_low_u8(at)), vtbl2_u8(table, vget_high_u8(at)));
}

INLINE vec shuffled_entries(const uint16_t *table, vec indices)
{
    const uint8_t *from = (const uint8_t *)table;
    uint8x8x4_t entries = {
        {vld1_u8(from), vld1_u8(from + 8), vld1_u8(from + 16), vld1_u8(from + 24)}};
    uint8x16_t at = (uint8x16_t)(indices * 0x0202 + 0x0100);
    return (vec)vcombine_u8(vtbl4_u8(entries, vget_low_u8(at)),
                            vtbl4_u8(entries, vget_high_u8(at)));
}

/* Indices go through memory: a move from a NEON register to a general one stalls older cores. */
INLINE vec fetched_entries(const uint16_t *table, vec indices)
{
    __asm__("" : "+m"(indices));
    const uint16_t *at = (const uint16_t *)&indices;
    return (vec){table[at[0]], table[at[1]], table[at[2]], table[at[3]],
                 table[at[4]], table[at[5]], table[at[6]], table[at[7]]};
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        values[i] = size <= SHUFFLED_TABLE ? shuffled_entries(table, values[i])
                                           : fetched_entries(table, values[i]);
}

#endif
