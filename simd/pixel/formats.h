/* The granules of any image. Those that pixels.h does not know are drawn as if they had 32 bits to
 * a pixel, and converted as they are read and written. */
#ifndef HTX_SIMD_PIXEL_FORMATS_H
#define HTX_SIMD_PIXEL_FORMATS_H

#include "simd/pixel/depth.h"

/* A pair of bytes has one mark, in both its lanes. */
enum { ODD_WRITTEN = 1, EVEN_WRITTEN = 2, ODD_BIT_SHIFT = 2 };

INLINE bool is_written(const uint8_t *marks, size_t lane)
{
    return marks[lane] & (lane % 2 ? ODD_WRITTEN : EVEN_WRITTEN);
}

/* Between bytes in order and RDRAM's, with one in each lane. */
INLINE vec bytes_in_layout(vec bytes, bool swizzled)
{
    return swizzled ? swap_words(swap_halves(bytes)) : bytes;
}

INLINE stored_pixels gray_pixels(vec intensity, vec coverage_bits)
{
    return (stored_pixels){{.value = intensity << 8 | intensity}, intensity << 8 | coverage_bits};
}

/* Past the end of RDRAM, reads give zero and writes are lost. A vector's granules are all on one
 * side of it. */
INLINE bool is_color_lost(const draw_target *target, const uint32_t *offsets)
{
    return target->is_cut_off && offsets[0] >= target->color_end;
}

INLINE bool is_depth_lost(const draw_target *target, const uint32_t *offsets)
{
    return target->is_cut_off && offsets[0] >= target->depth_end;
}

INLINE stored_pixels read_any_pixels(const draw_target *target, const uint32_t *offsets, bool deep)
{
    if (is_color_lost(target, offsets))
        return (stored_pixels){0};
    if (target->converts <= FROM_RGBA32)
        return read_pixels(target, offsets, deep);
    if (target->converts == FROM_4BIT)
        return gray_pixels(splat(0), splat(0xE0));
    if (target->converts == FROM_8BIT)
        return gray_pixels(
            bytes_in_layout(gather_bytes(target->color, offsets, 1), target->swizzled),
            splat(0xE0));
    stored_pixels stored = read_pixels(target, offsets, false);
    if (target->converts == FROM_IA16)
        return gray_pixels(stored.first.value >> 8, stored.first.value & 0xE0);
    colors color = colors_in(stored, false, true);
    return (stored_pixels){{.value = color.r << 8 | color.g}, color.b << 8 | color.a << 5};
}

/* Bytes travel on the lanes of a 32-bit pixel's red and green. A 4-bit image gets zeros. */
INLINE void write_bytes(const draw_target *target, const uint32_t *offsets, mask where,
                        colors color, uint8_t *marks)
{
    vec bytes = target->converts == FROM_4BIT ? splat(0) : pick(odd_lanes(), color.g, color.r);
    vec old = bytes_in_layout(gather_bytes(target->color, offsets, 1), target->swizzled);
    scatter_bytes(target->color, offsets, 1,
                  bytes_in_layout(pick(where, bytes, old), target->swizzled));
    vec odd_mark = (color.g & 1) * (3 << ODD_BIT_SHIFT) | ODD_WRITTEN;
    vec own = keep(where, pick(odd_lanes(), odd_mark, splat(EVEN_WRITTEN)));
    lane_bytes both = narrow(own | swap_halves(own));
    memcpy(marks, &both, sizeof both);
}

/* Of an 8-bit image, it leaves the hidden bits to bytes.c, which goes by `marks`. */
INLINE void write_any_pixels(const draw_target *target, const uint32_t *offsets, bool deep,
                             mask where, colors color, stored_pixels old, uint8_t *marks)
{
    if (is_color_lost(target, offsets))
        return;
    if (target->converts <= FROM_RGBA32) {
        write_pixels(target, offsets, deep, where, color, old);
    } else if (target->converts == FROM_4BIT || target->converts == FROM_8BIT) {
        write_bytes(target, offsets, where, color, marks);
    } else {
        halfwords fresh = {color.r << 8 | color.a << 5, splat(0)};
        if (target->converts == FROM_RGBA16)
            fresh = (halfwords){rgba16_of(color, color.a), color.a & 3};
        write_halfwords(target->color, target->color_hidden, offsets, target->swizzled, where,
                        fresh, read_pixels(target, offsets, false).first);
    }
}

/* Where an odd depth image has a lane's halfword: at the place of its neighbour in the word. */
INLINE uint8_t *odd_depth_of(const draw_target *target, const uint32_t *offsets, size_t lane)
{
    return target->depth + ((size_t)offsets[lane / 8] + lane % 8) * 2 + lane % 2 * 4 - 2;
}

INLINE halfwords read_any_depths(const draw_target *target, const uint32_t *offsets)
{
    if (is_depth_lost(target, offsets))
        return (halfwords){0};
    if (!target->odd_depth)
        return read_depths(target, offsets);
    halfwords found = {.hidden = gather_bytes(target->depth_hidden, offsets, 1)};
    uint16_t values[LANES];
#pragma GCC unroll 2
    for (size_t lane = 0; lane < LANES; lane++)
        memcpy(values + lane, odd_depth_of(target, offsets, lane), sizeof *values);
    found.value = load(values);
    return found;
}

/* Of an odd depth image it stores no halfword back as it was: slices.c needs that. */
INLINE void write_any_depths(const draw_target *target, const uint32_t *offsets, mask where,
                             halfwords fresh, halfwords old)
{
    if (is_depth_lost(target, offsets))
        return;
    if (!target->odd_depth) {
        write_depths(target, offsets, where, fresh, old);
        return;
    }
    uint16_t values[LANES], hidden[LANES];
    store(values, fresh.value);
    store(hidden, fresh.hidden);
    for (uint32_t lanes = lane_bits(where); lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctz(lanes);
        memcpy(odd_depth_of(target, offsets, lane), values + lane, sizeof *values);
        target->depth_hidden[offsets[lane / 8] + lane % 8] = (uint8_t)hidden[lane];
    }
}

#endif
