/* tiles/NAME: a 256x192 frame of four full layers and 128 sprites, all on the move. No tile is
 * blank or free of holes, so none can be left out. Compare scene/2d-text-tiny. */
#include "bench/suites.h"

#include <halftexel/ds.h>

#include <stdlib.h>

typedef struct tile_choice {
    const char *name;
    uint32_t tiles, palettes; /* that each layer draws on, at random */
    unsigned layers_8bit;
    uint32_t sprite_sizes; /* of the four, smallest first */
} tile_choice;

typedef struct game {
    htx_ds_scene scene;
    uint8_t tiles[HTX_DS_LAYERS + 1][1 << 16];
    uint16_t maps[HTX_DS_LAYERS][HTX_DS_WINDOW_LENGTH], colors[256], oam[HTX_DS_OAM_LENGTH];
} game;

static uint32_t next_random(uint32_t *seed, uint32_t bound)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) * bound >> 16;
}

/* Every fourth sprite is affine, and every other one has 8-bit tiles. */
static void make_sprites(game *made, const tile_choice *choice, uint32_t *seed)
{
    made->scene.sprites = (htx_ds_sprites){.oam = made->oam,
                                           .tiles = {made->tiles[HTX_DS_LAYERS], 1 << 16},
                                           .palette = {made->colors, 256}};
    for (size_t i = 0; i < HTX_DS_SPRITES; i++) {
        uint16_t *attribute = &made->oam[4 * i];
        uint32_t size = next_random(seed, choice->sprite_sizes);
        attribute[0] =
            (uint16_t)(next_random(seed, 192 - (8U << size)) | (i % 2 ? HTX_DS_ATTR0_8BIT : 0) |
                       (i % 4 ? 0 : HTX_DS_ATTR0_AFFINE));
        attribute[0] |= (uint16_t)(next_random(seed, 3) * HTX_DS_ATTR0_WIDE);
        attribute[1] =
            (uint16_t)(next_random(seed, 256 - (8U << size)) | i / 4 << HTX_DS_ATTR1_MATRIX_SHIFT |
                       size << HTX_DS_ATTR1_SIZE_SHIFT);
        attribute[2] = (uint16_t)next_random(seed, 1 << 16);
    }
}

static void make_game(game *made, const tile_choice *choice)
{
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof made->tiles; i++)
        made->tiles[i >> 16][i & 0xFFFF] = (uint8_t)(i % 5 ? next_random(&seed, 256) : 0);
    for (size_t i = 0; i < 256; i++)
        made->colors[i] = (uint16_t)next_random(&seed, 1 << 15);
    made->scene.palette = (htx_ds_palette){made->colors, 256};
    for (unsigned n = 0; n < HTX_DS_LAYERS; n++) {
        for (size_t i = 0; i < HTX_DS_WINDOW_LENGTH; i++) {
            uint32_t entry = next_random(&seed, choice->tiles);
            entry |= next_random(&seed, 4) * HTX_DS_MAP_FLIP_X;
            made->maps[n][i] = (uint16_t)(entry | next_random(&seed, choice->palettes)
                                                      << HTX_DS_MAP_PALETTE_SHIFT);
        }
        made->scene.layers[n] = (htx_ds_layer){made->maps[n],
                                               HTX_DS_64X64,
                                               {made->tiles[n], 1 << 16},
                                               n < choice->layers_8bit,
                                               .priority = n};
    }
    make_sprites(made, choice, &seed);
}

static htx_status draw_frame(htx_context *context, game *playing, int32_t frame)
{
    for (int32_t n = 0; n < HTX_DS_LAYERS; n++) {
        playing->scene.layers[n].x = frame * (n + 1) + 3;
        playing->scene.layers[n].y = frame + n;
    }
    for (unsigned n = 0; n < HTX_DS_MATRICES; n++)
        htx_ds_set_matrix(playing->oam, n, (float)frame / 16 + (float)n, 1);
    return htx_ds_draw(context, &playing->scene, &(htx_image){0, 256, 192, HTX_RGBA, HTX_16BIT},
                       1 << 20);
}

static void time_tiles(bench_state *state, const void *choice)
{
    htx_context *context = NULL;
    game *playing = calloc(1, sizeof *playing);
    if (playing && htx_create(&(htx_desc){0}, &context) == HTX_OK) {
        make_game(playing, choice);
        for (int32_t frame = 0; bench_running(state); frame = (frame + 1) % 4096)
            if (draw_frame(context, playing, frame) != HTX_OK)
                bench_fail(state, htx_message(context));
        bench_count(state, "frames", 1);
    } else {
        bench_fail(state, "out of memory");
    }
    htx_destroy(context);
    free(playing);
}

void add_tile_map_benchmarks(void)
{
    static const tile_choice choices[] = {{"tiles/4-bit", 256, 4, 0, 3},
                                          {"tiles/8-bit", 256, 1, 4, 3},
                                          {"tiles/mixed", 256, 4, 2, 3},
                                          {"tiles/every-tile-palette-and-size", 1024, 16, 2, 4}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        bench_add(choices[i].name, time_tiles, &choices[i], sizeof *choices, BENCH_WALL_CLOCK);
}
