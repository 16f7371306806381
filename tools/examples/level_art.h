/* Stands in for the files that grit would write for the scrolling level. */
#ifndef HTX_EXAMPLES_LEVEL_ART_H
#define HTX_EXAMPLES_LEVEL_ART_H

#include <halftexel/ds.h>

enum { WORLD_WIDTH = 320, WORLD_HEIGHT = 24 };          /* in tiles */
enum { HERO_TILE = 0, COIN_TILE = 4, BUBBLE_TILE = 8 }; /* 16x16, 16x16 and 32x32 */

typedef struct art_layer {
    uint8_t tiles[1024][32];
    size_t tile_count;
    uint16_t map[WORLD_WIDTH * WORLD_HEIGHT];
} art_layer;

typedef struct level_art {
    art_layer world, hills, mountains, sky; /* all but the world are 32x32 */
    uint8_t sprite_tiles[24][32];
    uint16_t palette[64], sprite_palette[16];
} level_art;

void make_level_art(level_art *art);

#endif
