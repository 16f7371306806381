/* The texture stage's own planes. */
#ifndef HTX_SIMD_TEXTURE_ROOM_H
#define HTX_SIMD_TEXTURE_ROOM_H

#include "simd/raster/batch.h"

/* Texture coordinates: the whole parts of S, T and W, and after the divide S / W and T / W. */
typedef struct point_planes {
    plane s, t, w;
} point_planes;

typedef struct texture_room {
    point_planes here;
    plane reciprocal, scale;
    plane weights[2];
    /* A vector's one or three texels side by side, its triangle's own corner first: the halfword,
     * its address, and the same from TMEM's high half. */
    vec taps[3 * BATCH_VECTORS], tap_addresses[3 * BATCH_VECTORS], high_taps[3 * BATCH_VECTORS];

    /* With packed points: the lane where each granule's start, and their results. */
    uint32_t packed_at[BATCH_GRANULES];
    texel_planes packed;

    point_planes lod_points[3];
    plane lod_tile[2];
    plane one_tile[4];
} texture_room;

#endif
