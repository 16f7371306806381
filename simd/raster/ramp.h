/* Stepping 32-bit attributes across 16-bit lanes. */
#ifndef HTX_SIMD_RASTER_RAMP_H
#define HTX_SIMD_RASTER_RAMP_H

#include "simd/isa/vector.h"

/* The high half of start + step * steps. */
INLINE vec stepped(uint32_t start, uint32_t step, vec steps)
{
    vec low = steps * splat(step);
    vec high = steps * splat(step >> 16) + mul_high_unsigned(steps, splat(step));
    /* Biased, so that a signed comparison finds the carry. */
    mask carries = greater(splat(start ^ 0x8000), low ^ 0x7FFF);
    return increment(carries, splat(start >> 16) + high);
}

/* From four attributes in each granule, and what a pixel adds to them, to a vector for each with
 * the high halves at the granule's eight pixels. */
INLINE void step_out(wide start, wide step, vec out[4])
{
    vec pairs[4];
    wide even = start;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++, even += step + step)
        pairs[i] = high_halves(even, even + step);
    vec fours[4];
    zip_words(pairs[0], pairs[1], &fours[0], &fours[1]);
    zip_words(pairs[2], pairs[3], &fours[2], &fours[3]);
    zip_doublewords(fours[0], fours[2], &out[0], &out[1]);
    zip_doublewords(fours[1], fours[3], &out[2], &out[3]);
}

/* The same for only the first two. Their fifth pixel takes the place of the others. */
INLINE void step_out_two(wide start, wide step, vec out[2])
{
    vec starts;
    vec steps;
    vec unused;
    zip_doublewords((vec)start, (vec)(start + step * 4), &starts, &unused);
    zip_doublewords((vec)step, (vec)step, &steps, &unused);
    wide second = (wide)starts + (wide)steps;
    wide third = second + (wide)steps;
    vec fours[2];
    zip_words(high_halves((wide)starts, second), high_halves(third, third + (wide)steps), &fours[0],
              &fours[1]);
    zip_doublewords(fours[0], fours[1], &out[0], &out[1]);
}

#endif
