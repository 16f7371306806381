/* The texture stage's own planes. */
#ifndef HTX_SIMD_TEXTURE_ROOM_H
#define HTX_SIMD_TEXTURE_ROOM_H

#include "simd/raster/batch.h"

/* Texture coordinates: the whole parts of S, T and W, and after the divide S / W and T / W. */
typedef struct point_planes {
    plane s, t, w;
} point_planes;

/* What it takes to divide by W. */
typedef struct divider {
    vec reciprocal; /* of W with its leading one moved to bit 14 */
    vec scale;      /* the power of two that moved it */
    vec limit;      /* the most that the scale can multiply within 16 bits */
} divider;

typedef struct texture_room {
    point_planes here;
    union { /* all points are projected before any is sampled */
        struct {
            divider dividers[BATCH_VECTORS + 1];
            point_planes projected[3]; /* from `lod_points` */
        };
        struct {
            plane square; /* its word in square_tables */
            plane weights[2];
            /* A vector's one or three texels side by side, its triangle's own corner first: the
             * halfword, its address, and the same from TMEM's high half. */
            vec taps[3 * BATCH_VECTORS], tap_addresses[3 * BATCH_VECTORS],
                high_taps[3 * BATCH_VECTORS];
        };
    };

    /* With packed points: the lane where each granule's start, and their results. */
    uint32_t packed_at[BATCH_GRANULES];
    texel_planes packed;

    point_planes lod_points[3];
    plane lod_tile[2];
    plane one_tile[4];
} texture_room;

/* See squares.c. The sizes hold a mirrored tile of 64 by 32, or a whole TMEM with its mipmaps. */
enum {
    DECODED_TEXELS = 8704,
    SQUARE_WORDS = 11264,
    TABLE_WORDS = SQUARE_WORDS + DECODED_TEXELS / 2
};

/* A granule of a tile_axis, so that a batch has only to load it. */
typedef struct table_axis {
    quad floor, low, last, limit, mask;
    uint8_t left_shift, right_shift;
} table_axis;

typedef struct square_table {
    htx_tile tile;
    uint32_t palette_modes;
    uint32_t sampled; /* points, towards making it or its wide form */
    bool made, gray;
    bool shifts, clamps; /* on either axis */
    table_axis s, t;
    int32_t start, pitch, rows;
    int32_t wide_start; /* in doublewords, or 0 */
} square_table;

typedef struct square_tables {
    uint32_t known; /* a bit for each of `of_tile` that is of TMEM as it is now */
    int32_t used, used_with_wide;
    square_table of_tile[8];
    union { /* wide forms follow the other tables, so making one of those drops them */
        _Alignas(64) uint32_t words[TABLE_WORDS + LANES];
        struct {
            uint32_t narrow_words[SQUARE_WORDS + LANES];
            vec image[DECODED_TEXELS / LANES + 8]; /* while a table is made */
        };
    };
} square_tables;

#endif
