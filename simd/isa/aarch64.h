/* What AArch64 adds to neon.h. */
#ifndef HTX_SIMD_ISA_AARCH64_H
#define HTX_SIMD_ISA_AARCH64_H

#define WIDE_SHUFFLES
enum { SHUFFLED_TABLE = 64 };

#define SPREAD(value, lane) ((vec)vdupq_laneq_u16((uint16x8_t)(value), lane))

#define least least
INLINE int least(vec value)
{
    return vminvq_u16((uint16x8_t)value);
}

/* In general registers: moving lanes in and out one by one would fill the vector pipes. */
INLINE uint64_t four_entries(const uint16_t *table, uint64_t indices)
{
    __asm__("" : "+r"(indices));
    return table[indices & 0xFFFF] | (uint64_t)table[indices >> 16 & 0xFFFF] << 16 |
           (uint64_t)table[indices >> 32 & 0xFFFF] << 32 | (uint64_t)table[indices >> 48] << 48;
}

/* A shuffle takes longer the more registers its table fills. */
INLINE uint8x16_t shuffled_entries(const uint8_t *table, size_t size, uint8x16_t bytes)
{
    if (size <= 8)
        return vqtbl1q_u8(vld1q_u8(table), bytes);
    if (size <= 16)
        return vqtbl2q_u8(vld1q_u8_x2(table), bytes);
    uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(table), bytes);
    return size > 32 ? vqtbx4q_u8(found, vld1q_u8_x4(table + 64), bytes - 64) : found;
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64x2_t at = (uint64x2_t)values[i];
        if (size > SHUFFLED_TABLE)
            values[i] = (vec)(uint64x2_t){four_entries(table, at[0]), four_entries(table, at[1])};
        else
            values[i] = (vec)shuffled_entries((const uint8_t *)table, size,
                                              (uint8x16_t)(values[i] * 0x0202 + 0x0100));
    }
}

INLINE uint64_t four_entries_of_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    const uint8_t *bytes = (const uint8_t *)halfwords;
    return table[bytes[1]] | (uint64_t)table[bytes[0]] << 16 | (uint64_t)table[bytes[3]] << 32 |
           (uint64_t)table[bytes[2]] << 48;
}

#define look_up_bytes look_up_bytes
INLINE vec look_up_bytes(const uint16_t *table, const uint16_t *halfwords)
{
    return (vec)(uint64x2_t){four_entries_of_bytes(table, halfwords),
                             four_entries_of_bytes(table, halfwords + 2)};
}

#define pick_bytes pick_bytes
INLINE vec pick_bytes(vec from, vec indices)
{
    return (vec)vqtbl1q_u8((uint8x16_t)from, (uint8x16_t)(indices & 0x0F0F));
}

#define square_root square_root
INLINE wide square_root(wide value)
{
    return (wide)vcvtq_u32_f32(vsqrtq_f32(vcvtq_f32_u32((uint32x4_t)value)));
}

#endif
