/* NEON: what little-endian AArch64 and ARMv7 share. See vector.h. */
#ifndef HTX_SIMD_ISA_NEON_H
#define HTX_SIMD_ISA_NEON_H

#include <arm_neon.h>

#define KERNEL(name) htx_neon_##name

#ifdef __aarch64__
#include "simd/isa/aarch64.h"
#else
#include "simd/isa/armv7.h"
#endif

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

#define sub_or_zero sub_or_zero
INLINE vec sub_or_zero(vec a, vec b)
{
    return (vec)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

#define add_or_limit add_or_limit
INLINE vec add_or_limit(vec a, vec b)
{
    return (vec)vqaddq_s16((int16x8_t)a, (int16x8_t)b);
}

#define sub_or_limit sub_or_limit
INLINE vec sub_or_limit(vec a, vec b)
{
    return (vec)vqsubq_s16((int16x8_t)a, (int16x8_t)b);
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
    uint32x4_t high = vmull_u16(vget_high_u16((uint16x8_t)a), vget_high_u16((uint16x8_t)b));
    return (vec)vuzpq_u16((uint16x8_t)low, (uint16x8_t)high).val[1];
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    return (vec)vshlq_u16(vdupq_n_u16(1), (int16x8_t)n);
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

#define average average
INLINE vec average(vec a, vec b)
{
    return (vec)vrhaddq_u16((uint16x8_t)a, (uint16x8_t)b);
}

#define sub_bytes_or_zero sub_bytes_or_zero
INLINE vec sub_bytes_or_zero(vec a, vec b)
{
    return (vec)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#define clamp_to_bytes clamp_to_bytes
INLINE vec clamp_to_bytes(vec a, vec b)
{
    return (vec)vcombine_u8(vqmovun_s16((int16x8_t)a), vqmovun_s16((int16x8_t)b));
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
