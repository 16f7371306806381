/* Cutting a picture into the tiles, map and palettes that htx_ds_draw() reads. */
#ifndef CLI_TEXTURE_TILES_H
#define CLI_TEXTURE_TILES_H

#include "tools/cli/texture/texels.h"

enum { TILE_SIDE = 8, TILE_NUMBERS = 1024, BANKS_MAX = 16, CLEAR = 0 /* a colour, and an index */ };

/* A picture as cells: the entries of a map, or the sprites of a sheet. Each cell takes its colours
 * from one bank of the palette. */
typedef struct cell_sheet {
    uint32_t cell_width, cell_height;
    size_t bank_size; /* 16 for 4-bit tiles, or 256 */

    uint32_t columns, rows;
    size_t cell_count, cell_pixels;
    uint16_t *colors;      /* RGBA16 or CLEAR; cell after cell, and in a cell tile after tile */
    uint8_t *indices;      /* likewise, within the cell's bank */
    uint8_t *banks;        /* of each cell */
    uint16_t palette[256]; /* RGBA16 */
    size_t bank_count;
} cell_sheet;

/* banks.c: both fill in the last four members. The first takes a PNG's own palette, which `indices`
 * then refer to, and returns false if tiles cannot show the picture with it. The second returns
 * false if it had to reduce the colours. */
bool keep_banks(cell_sheet *sheet, const png_palette *own);
bool choose_banks(cell_sheet *sheet);

/* As in the DS's memory. */
typedef struct tile_set {
    uint8_t tiles[TILE_NUMBERS * TILE_SIDE * TILE_SIDE];
    size_t tiles_size;
    uint16_t *map; /* for each cell, a map entry or a sprite's third attribute; to be freed */
    uint32_t columns, rows;
    uint16_t palette[256];
    size_t color_count;
} tile_set;

typedef struct tile_request {
    bool is_8bit;
    uint32_t sprite_width, sprite_height; /* 0 for a map */
} tile_request;

/* Complains on failure. */
bool cut_tiles(const picture *from, const png_palette *own, const tile_request *asked,
               tile_set *made);

#endif
