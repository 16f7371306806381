/* WebAssembly's 128-bit SIMD. See vector.h. */
#ifndef HTX_SIMD_ISA_WASM_H
#define HTX_SIMD_ISA_WASM_H

#include <wasm_simd128.h>

#define KERNEL(name) htx_wasm_##name
enum { SHUFFLED_TABLE = 32 };

#define any any
INLINE bool any(vec where)
{
    return wasm_v128_any_true((v128_t)where);
}

#define minimum minimum
INLINE vec minimum(vec a, vec b)
{
    return (vec)wasm_i16x8_min((v128_t)a, (v128_t)b);
}

#define maximum maximum
INLINE vec maximum(vec a, vec b)
{
    return (vec)wasm_i16x8_max((v128_t)a, (v128_t)b);
}

#define sub_or_zero sub_or_zero
INLINE vec sub_or_zero(vec a, vec b)
{
    return (vec)wasm_u16x8_sub_sat((v128_t)a, (v128_t)b);
}

#define add_or_limit add_or_limit
INLINE vec add_or_limit(vec a, vec b)
{
    return (vec)wasm_i16x8_add_sat((v128_t)a, (v128_t)b);
}

#define sub_or_limit sub_or_limit
INLINE vec sub_or_limit(vec a, vec b)
{
    return (vec)wasm_i16x8_sub_sat((v128_t)a, (v128_t)b);
}

/* Even and odd lanes apart, since widening and narrowing would each take shuffles. */
#define mul_high mul_high
INLINE vec mul_high(vec a, vec b)
{
    wide even = (wide)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)((wide)b & 0xFFFF));
    wide odd = (wide)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)((wide)b & 0xFFFF0000));
    return (vec)(even >> 16 | (odd & 0xFFFF0000));
}

#define mul_high_unsigned mul_high_unsigned
INLINE vec mul_high_unsigned(vec a, vec b)
{
    wide even = ((wide)a & 0xFFFF) * ((wide)b & 0xFFFF);
    wide odd = ((wide)a >> 16) * ((wide)b >> 16);
    return (vec)(even >> 16 | (odd & 0xFFFF0000));
}

#define min_bytes min_bytes
INLINE vec min_bytes(vec a, vec b)
{
    return (vec)wasm_u8x16_min((v128_t)a, (v128_t)b);
}

#define max_bytes max_bytes
INLINE vec max_bytes(vec a, vec b)
{
    return (vec)wasm_u8x16_max((v128_t)a, (v128_t)b);
}

#define average_bytes average_bytes
INLINE vec average_bytes(vec a, vec b)
{
    return (vec)wasm_u8x16_avgr((v128_t)a, (v128_t)b);
}

#define average average
INLINE vec average(vec a, vec b)
{
    return (vec)wasm_u16x8_avgr((v128_t)a, (v128_t)b);
}

#define sub_bytes_or_zero sub_bytes_or_zero
INLINE vec sub_bytes_or_zero(vec a, vec b)
{
    return (vec)wasm_u8x16_sub_sat((v128_t)a, (v128_t)b);
}

#define clamp_to_bytes clamp_to_bytes
INLINE vec clamp_to_bytes(vec a, vec b)
{
    return (vec)wasm_u8x16_narrow_i16x8((v128_t)a, (v128_t)b);
}

#define square_root square_root
INLINE wide square_root(wide value)
{
    return (wide)wasm_i32x4_trunc_sat_f32x4(
        wasm_f32x4_sqrt(wasm_f32x4_convert_i32x4((v128_t)value)));
}

/* A byte of `indices` that is over 15 gives zero. */
INLINE vec swizzle(vec from, vec indices)
{
    return (vec)wasm_i8x16_swizzle((v128_t)from, (v128_t)indices);
}

#define pick_bytes pick_bytes
INLINE vec pick_bytes(vec from, vec indices)
{
    return swizzle(from, indices & 0x0F0F);
}

#define power_of_two power_of_two
INLINE vec power_of_two(vec n)
{
    /* Bytes 0 to 7 of the table are the powers, and the high byte looks eight further on. */
    return swizzle((vec)(quad){0x08040201, 0x80402010, 0, 0}, (n << 8 | n) ^ 0x0800);
}

INLINE vec shuffled_entries(const uint16_t *table, size_t size, vec indices)
{
    byte_vec at = (byte_vec)(indices * 0x0202 + 0x0100);
    vec found = splat(0);
    for (size_t first = 0; first < size; first += 8, at -= 16)
        found |= swizzle(load(table + first), (vec)at);
    return found;
}

#define look_up look_up
INLINE void look_up(const uint16_t *table, size_t size, vec *values, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        vec at = values[i];
        values[i] = size <= SHUFFLED_TABLE
                        ? shuffled_entries(table, size, at)
                        : (vec){table[at[0]], table[at[1]], table[at[2]], table[at[3]],
                                table[at[4]], table[at[5]], table[at[6]], table[at[7]]};
    }
}

#define narrow_pair narrow_pair
INLINE vec narrow_pair(vec a, vec b)
{
    return (vec)wasm_u8x16_narrow_i16x8((v128_t)a, (v128_t)b);
}

#define load_bytes load_bytes
INLINE vec load_bytes(const uint8_t *from)
{
    return (vec)wasm_u16x8_load8x8(from);
}

#endif
