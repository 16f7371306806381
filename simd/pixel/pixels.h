/* Reading and writing the granules of a colour image: 16-bit RGBA, or 32-bit. */
#ifndef HTX_SIMD_PIXEL_PIXELS_H
#define HTX_SIMD_PIXEL_PIXELS_H

#include "simd/raster/batch.h"

/* Halfwords in the order of their pixels, and their hidden bits. */
typedef struct halfwords {
    vec value, hidden;
} halfwords;

INLINE halfwords read_halfwords(const uint8_t *image, const uint8_t *hidden,
                                const uint32_t *offsets, bool swizzled)
{
    return (halfwords){in_layout(gather(image, offsets, 2), swizzled),
                       gather_bytes(hidden, offsets, 1)};
}

INLINE void write_halfwords(uint8_t *image, uint8_t *hidden, const uint32_t *offsets, bool swizzled,
                            mask where, halfwords fresh, halfwords old)
{
    scatter(image, offsets, 2, in_layout(pick(where, fresh.value, old.value), swizzled));
    scatter_bytes(hidden, offsets, 1, pick(where, fresh.hidden, old.hidden));
}

/* A 32-bit pixel has red and green in `first`, and both its hidden bytes in one lane. */
typedef struct stored_pixels {
    halfwords first;
    vec second;
} stored_pixels;

INLINE stored_pixels read_pixels(const draw_target *target, const uint32_t *offsets, bool deep)
{
    if (!deep)
        return (stored_pixels){.first = read_halfwords(target->color, target->color_hidden, offsets,
                                                       target->swizzled)};
    vec even;
    vec odd;
    unzip(gather(target->color, offsets, 4), gather(target->color + 16, offsets, 4), &even, &odd);
    vec hidden = gather(target->color_hidden, offsets, 2);
    if (target->swizzled)
        return (stored_pixels){{odd, hidden}, even};
    return (stored_pixels){{high_byte_first(even), hidden}, high_byte_first(odd)};
}

/* Alpha is the stored coverage, from 0 to 7. */
INLINE colors colors_in(stored_pixels stored, bool deep, bool reads_coverage)
{
    vec first = stored.first.value;
    colors color = {first >> 8, first & 255, stored.second >> 8, stored.second >> 5 & 7};
    if (!deep)
        color = (colors){first >> 8 & 0xF8, first >> 3 & 0xF8, first << 2 & 0xF8,
                         (first << 2 & 4) | (stored.first.hidden & 3)};
    color.a = reads_coverage ? color.a : splat(7);
    return color;
}

INLINE colors with_alpha(colors color, vec alpha)
{
    return (colors){color.r, color.g, color.b, alpha};
}

/* Only the top bit of the coverage is in the halfword. */
INLINE vec rgba16_of(colors color, vec coverage)
{
    return (color.r & 0xF8) << 8 | (color.g & 0xF8) << 3 | ((color.b & 0xF8) | coverage) >> 2;
}

INLINE void write_pixels(const draw_target *target, const uint32_t *offsets, bool deep, mask where,
                         colors color, stored_pixels old)
{
    if (!deep) {
        vec value = rgba16_of(color, color.a);
        write_halfwords(target->color, target->color_hidden, offsets, target->swizzled, where,
                        (halfwords){value, color.a & 3}, old.first);
        return;
    }
    vec first = pick(where, color.r << 8 | color.g, old.first.value);
    vec second = pick(where, color.b << 8 | color.a << 5, old.second);
    vec left;
    vec right;
    if (target->swizzled)
        zip(second, first, &left, &right);
    else
        zip(high_byte_first(first), high_byte_first(second), &left, &right);
    scatter(target->color, offsets, 4, left);
    scatter(target->color + 16, offsets, 4, right);
    scatter(target->color_hidden, offsets, 2,
            pick(where, low_byte_first((color.g & 1) * 3), old.first.hidden));
}

/* For pixels whose colour is written later. */
INLINE void write_coverage(const draw_target *target, const uint32_t *offsets, bool deep,
                           mask where, vec coverage, stored_pixels old)
{
    if (deep)
        write_pixels(target, offsets, deep, where,
                     with_alpha(colors_in(old, deep, false), coverage), old);
    else
        write_halfwords(target->color, target->color_hidden, offsets, target->swizzled, where,
                        (halfwords){(old.first.value & 0xFFFE) | coverage >> 2, coverage & 3},
                        old.first);
}

/* And that later write, on a 16-bit image. */
INLINE void write_color_only(const draw_target *target, const uint32_t *offsets, mask where,
                             colors color, stored_pixels old)
{
    vec value = rgba16_of(color, splat(0)) | (old.first.value & 1);
    scatter(target->color, offsets, 2,
            in_layout(pick(where, value, old.first.value), target->swizzled));
}

#endif
