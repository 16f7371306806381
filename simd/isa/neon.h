/* NEON, on little-endian AArch64. See vector.h. */
#ifndef HTX_SIMD_ISA_NEON_H
#define HTX_SIMD_ISA_NEON_H

#include <arm_neon.h>

#define KERNEL(name) htx_neon_##name
#define WIDE_SHUFFLES
enum { SHUFFLED_TABLE = 64 };

#define pick pick
INLINE vec pick(vec where, vec a, vec b)
{
    return (vec)vbslq_u16((uint16x8_t)where, (uint16x8_t)a, (uint16x8_t)b);
}

#define any any
INLINE bool any(vec where)
{
    return vget_lane_u64((uint64x1_t)vmovn_u16((uint16x8_t)where), 0);
}

#define minimum minimum
INLINE vec minimum(vec a, vec b)
{
    return (vec)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

#define maximum maximum
INLINE vec maximum(vec a, vec b)
{
    return (vec)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
}

#define least least
INLINE int least(vec value)
{
    return vminvq_u16((uint16x8_t)value);
}

#define sub_or_zero sub_or_zero
INLINE vec sub_or_zero(vec a, vec b)
{
    return (vec)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

#define mul_high mul_high
INLINE vec mul_high(vec a, vec b)
{
    return (vec)(vqdmulhq_s16((int16x8_t)a, (int16x8_t)b) >> 1);
}

#define mul_high_unsigned mul_high_unsigned
INLINE vec mul_high_unsigned(vec a, vec b)
{
    uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (vec)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    return (vec)vshlq_u16(vdupq_n_u16(1), (int16x8_t)n);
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

#define swap_halves swap_halves
INLINE vec swap_halves(vec value)
{
    return (vec)vrev32q_u16((uint16x8_t)value);
}

#define swap_bytes swap_bytes
INLINE vec swap_bytes(vec value)
{
    return (vec)vrev16q_u8((uint8x16_t)value);
}

#define SPREAD(value, lane) ((vec)vdupq_laneq_u16((uint16x8_t)(value), lane))

#define min_bytes min_bytes
INLINE vec min_bytes(vec a, vec b)
{
    return (vec)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#define max_bytes max_bytes
INLINE vec max_bytes(vec a, vec b)
{
    return (vec)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#define average_bytes average_bytes
INLINE vec average_bytes(vec a, vec b)
{
    return (vec)vrhaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#define square_root square_root
INLINE wide square_root(wide value)
{
    return (wide)vcvtq_u32_f32(vsqrtq_f32(vcvtq_f32_u32((uint32x4_t)value)));
}

#define load_bytes load_bytes
INLINE vec load_bytes(const uint8_t *from)
{
    return (vec)vmovl_u8(vld1_u8(from));
}

#define narrow narrow
INLINE lane_bytes narrow(vec value)
{
    return (lane_bytes)vmovn_u16((uint16x8_t)value);
}

#endif
