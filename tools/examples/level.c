/* A scrolling level: four layers, the nearest streamed from a wide world, and sprites. */
#include "example.h"
#include "level_art.h"

enum { WORK = 0x100000, FRAMES = 336 };

static level_art art;
static uint16_t oam[HTX_DS_OAM_LENGTH], window[HTX_DS_WINDOW_LENGTH];

static htx_ds_layer layer_of(const art_layer *from, unsigned priority, int32_t x)
{
    return (htx_ds_layer){.map = from->map,
                          .tiles = {.bytes = from->tiles, .size = from->tile_count * 32},
                          .priority = priority,
                          .x = x};
}

static void place(size_t sprite, int x, int y, int attr0, int attr1, int tile)
{
    oam[4 * sprite] = (uint16_t)((y & 255) | attr0);
    oam[4 * sprite + 1] = (uint16_t)((x & 511) | attr1);
    oam[4 * sprite + 2] = (uint16_t)tile;
}

static void place_sprites(int frame)
{
    enum { SIZE_16 = 1 << HTX_DS_ATTR1_SIZE_SHIFT, SIZE_32 = 2 << HTX_DS_ATTR1_SIZE_SHIFT };
    htx_ds_clear_oam(oam);
    htx_ds_set_matrix(oam, 0, -0.2F, 1.75F);
    place(0, 62, 106, HTX_DS_ATTR0_AFFINE | HTX_DS_ATTR0_DOUBLE_SIZE, SIZE_16, HERO_TILE);
    for (int i = 0; i < 5; i++)
        place(1 + (size_t)i, 432 + 16 * i - frame, 66 + 3 * (i - 2) * (i - 2), 0, SIZE_16,
              COIN_TILE);
    place(6, 144, 126, HTX_DS_ATTR0_BLENDED, SIZE_32, BUBBLE_TILE);
    place(7, 152, 134, 0, SIZE_16 | HTX_DS_ATTR1_FLIP_X, HERO_TILE);
}

static htx_status draw(htx_context *context, const htx_image *screen)
{
    make_level_art(&art);
    const htx_ds_world world = {.map = art.world.map, .width = WORLD_WIDTH, .height = WORLD_HEIGHT};
    htx_status status = HTX_OK;
    for (int frame = 0; frame <= FRAMES && status == HTX_OK; frame += 4) {
        htx_ds_scene scene = {
            .layers = {layer_of(&art.world, 0, 0), layer_of(&art.hills, 1, frame / 2),
                       layer_of(&art.mountains, 2, frame / 8), layer_of(&art.sky, 3, 0)},
            .palette = {.colors = art.palette, .count = 64},
            .sprites = {.oam = oam,
                        .tiles = {.bytes = art.sprite_tiles, .size = sizeof art.sprite_tiles},
                        .palette = {.colors = art.sprite_palette, .count = 16},
                        .opacity = 6}};
        htx_ds_scroll_world(&world, frame, 0, window, &scene.layers[0]);
        place_sprites(frame);
        status = htx_ds_draw(context, &scene, screen, WORK);
    }
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return example_usage("level OUT.png");
    return example_run(
        draw,
        (htx_image){
            .address = 0, .width = 256, .height = 192, .format = HTX_RGBA, .size = HTX_16BIT},
        argv[1]);
}
