/* Tile maps and a sprite table in the Nintendo DS's own layouts, drawn with RDP commands.
 *
 * The data stays in the caller's memory, as grit writes it. Change any of it between frames: each
 * frame shows it as it is then. */
#ifndef HALFTEXEL_DS_H
#define HALFTEXEL_DS_H

#include <halftexel/halftexel.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    HTX_DS_LAYERS = 4,
    HTX_DS_SPRITES = 128,
    HTX_DS_MATRICES = 32,
    HTX_DS_OAM_LENGTH = 4 * HTX_DS_SPRITES, /* in halfwords */
    HTX_DS_WINDOW_LENGTH = 64 * 64,
    HTX_DS_WIDTH_MAX = 320,
    HTX_DS_SCREEN_MAX = 256,      /* the greatest height */
    HTX_DS_WORK_SIZE = 1026 << 10 /* bytes of RDRAM */
};

/* A map entry: a tile number up to 1023, these flags, and a 4-bit tile's palette. */
enum { HTX_DS_MAP_FLIP_X = 1 << 10, HTX_DS_MAP_FLIP_Y = 1 << 11, HTX_DS_MAP_PALETTE_SHIFT = 12 };

/* A sprite's three attributes. The first also holds Y in bits 0 to 7, the second X in bits 0 to 8,
 * and the third a tile number in bits 0 to 9. Y wraps at 256, and X at 512. */
enum {
    HTX_DS_ATTR0_AFFINE = 1 << 8,
    HTX_DS_ATTR0_DISABLED = 1 << 9,    /* without AFFINE */
    HTX_DS_ATTR0_DOUBLE_SIZE = 1 << 9, /* with it */
    HTX_DS_ATTR0_BLENDED = 1 << 10,
    HTX_DS_ATTR0_8BIT = 1 << 13,
    HTX_DS_ATTR0_WIDE = 1 << 14,
    HTX_DS_ATTR0_TALL = 2 << 14,

    HTX_DS_ATTR1_MATRIX_SHIFT = 9, /* with AFFINE */
    HTX_DS_ATTR1_FLIP_X = 1 << 12, /* without it */
    HTX_DS_ATTR1_FLIP_Y = 1 << 13,
    HTX_DS_ATTR1_SIZE_SHIFT = 14,

    HTX_DS_ATTR2_PRIORITY_SHIFT = 10,
    HTX_DS_ATTR2_PALETTE_SHIFT = 12
};

/* In tiles, width first. A map is 1, 2 or 4 blocks of 32x32 entries, row by row. */
typedef enum htx_ds_map_size {
    HTX_DS_32X32,
    HTX_DS_64X32,
    HTX_DS_32X64,
    HTX_DS_64X64
} htx_ds_map_size;

/* 8x8 tiles of 32 bytes (4-bit, low nibble on the left) or 64 bytes. Index 0 is transparent. */
typedef struct htx_ds_tiles {
    const void *bytes;
    size_t size;
} htx_ds_tiles;

/* Up to 256 colours of five bits a channel, red lowest. Those past `count` are black. */
typedef struct htx_ds_palette {
    const uint16_t *colors;
    size_t count;
} htx_ds_palette;

typedef struct htx_ds_layer {
    const uint16_t *map; /* NULL: the layer is off */
    htx_ds_map_size map_size;
    htx_ds_tiles tiles;
    bool is_8bit;
    unsigned priority; /* 0, in front, to 3 */
    int32_t x, y;      /* the map's pixel at the screen's top left. The map repeats */
} htx_ds_layer;

typedef struct htx_ds_sprites {
    const uint16_t *oam; /* HTX_DS_OAM_LENGTH halfwords. NULL: no sprites */
    htx_ds_tiles tiles;
    htx_ds_palette palette;
    bool is_2d; /* the tiles form a sheet 1024 bytes wide. Otherwise a sprite's are in a row */
    unsigned tile_shift; /* without is_2d, a tile number counts 32 << tile_shift bytes. 0 to 3 */
    unsigned opacity;    /* of blended sprites, in sixteenths: 0 to 16 */
} htx_ds_sprites;

typedef struct htx_ds_scene {
    htx_ds_layer layers[HTX_DS_LAYERS];
    htx_ds_palette palette; /* of the layers. Colour 0 is the backdrop */
    htx_ds_sprites sprites;
} htx_ds_scene;

/* Draws the scene over all of `screen`, an RGBA16 image up to HTX_DS_WIDTH_MAX wide and
 * HTX_DS_SCREEN_MAX tall.
 *
 * The textures go in the HTX_DS_WORK_SIZE bytes of RDRAM at `work_address`. Both addresses are
 * multiples of 8. Bytes there that are already right are not written again.
 *
 * HTX_ERR_ARGUMENT, with nothing drawn, if a visible map entry or sprite needs a tile past the end
 * of its data, or a field is out of range. */
HTX_API htx_status htx_ds_draw(htx_context *context, const htx_ds_scene *scene,
                               const htx_image *screen, uint32_t work_address);

/* Disables every sprite, and sets every matrix to the identity. */
HTX_API void htx_ds_clear_oam(uint16_t oam[HTX_DS_OAM_LENGTH]);

/* Sets a matrix to turn its sprites clockwise by `angle` radians and enlarge them by `scale`.
 * HTX_ERR_ARGUMENT if there is no such matrix, or its terms would not fit 8.8 bits. */
HTX_API htx_status htx_ds_set_matrix(uint16_t oam[HTX_DS_OAM_LENGTH], unsigned matrix, float angle,
                                     float scale);

/* A flat map of any size, row by row, as grit writes by default. It repeats. */
typedef struct htx_ds_world {
    const uint16_t *map;
    uint32_t width, height; /* in tiles */
} htx_ds_world;

/* Makes `layer` show the world with pixel (x, y) at the screen's top left: copies the entries in
 * view to `window`, and sets the layer's map, size and scroll. The step from the last position may
 * be of any length. HTX_ERR_ARGUMENT if the world is empty. */
HTX_API htx_status htx_ds_scroll_world(const htx_ds_world *world, int64_t x, int64_t y,
                                       uint16_t window[HTX_DS_WINDOW_LENGTH], htx_ds_layer *layer);

#ifdef __cplusplus
}
#endif
#endif
