/* The hash that stands for the chip's noise. */
#ifndef HTX_SIMD_PIXEL_RANDOM_H
#define HTX_SIMD_PIXEL_RANDOM_H

#include "simd/isa/vector.h"

INLINE vec random_at(vec x, vec y, vec seed)
{
    vec hash = x * 0x9E37 + y * 0x7F4B + seed;
    hash = (hash ^ hash >> 8) * 0xA3D3;
    hash = (hash ^ hash >> 7) * 0x4B2D;
    return hash ^ hash >> 9;
}

#endif
