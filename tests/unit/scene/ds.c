/* The DS front end: blending, animation, worlds and refusals. */
#include "tests/support/scene.h"

#include <halftexel/ds.h>

#include <math.h>

enum { WORK = 1 << 20, RED = 31, GREEN = 31 << 5, BLUE = 31 << 10 };

static htx_context *context;
static htx_image screen;
static htx_ds_scene scene;
static uint8_t tiles[4][64];
static uint16_t oam[HTX_DS_OAM_LENGTH], map[HTX_DS_WINDOW_LENGTH];

/* A blue backdrop, and sprite 0 at the top left. Tile 0 is red, and tile 1 green. */
static void set_up(void)
{
    static const uint16_t colors[] = {BLUE, RED, GREEN};
    context = context_of((htx_desc){0});
    screen = (htx_image){.width = 64, .height = 64, .format = HTX_RGBA, .size = HTX_16BIT};
    memset(tiles[0], 1, 64);
    memset(tiles[1], 2, 64);
    htx_ds_clear_oam(oam);
    oam[0] = HTX_DS_ATTR0_8BIT;
    scene = (htx_ds_scene){
        .palette = {colors, 3},
        .sprites = {.oam = oam, .tiles = {tiles, sizeof tiles}, .palette = {colors, 3}}};
}

static void tear_down(void)
{
    htx_destroy(context);
}

TestSuite(ds, .init = set_up, .fini = tear_down);

static htx_status draw(void)
{
    return htx_ds_draw(context, &scene, &screen, WORK);
}

static int color_at(uint32_t x, uint32_t y)
{
    uint8_t bytes[2];
    assert_ok(context, htx_read_rdram(context, (y * screen.width + x) * 2, bytes, 2));
    int pixel = bytes[0] << 8 | bytes[1];
    return pixel >> 11 | (pixel >> 6 & 31) << 5 | (pixel >> 1 & 31) << 10;
}

static int drawn_at(uint32_t x, uint32_t y)
{
    assert_ok(context, draw());
    return color_at(x, y);
}

Test(ds, blends_by_sixteenths)
{
    tiles[0][1] = 0;
    for (unsigned affine = 0; affine < 2; affine++)
        for (int opacity = 0; opacity <= 16; opacity++) {
            oam[0] = (uint16_t)(HTX_DS_ATTR0_8BIT | HTX_DS_ATTR0_BLENDED | affine << 8);
            scene.sprites.opacity = (unsigned)opacity;
            int color = drawn_at(0, 0);
            cr_assert_lt(fabs((color & 31) - 31.0 * opacity / 16), 1);
            cr_assert_lt(fabs((color >> 10) - 31.0 * (16 - opacity) / 16), 1);
            cr_assert_eq(color_at(1, 0), BLUE);
        }
}

Test(ds, animates_by_index_and_by_image)
{
    cr_assert_eq(drawn_at(3, 3), RED);
    oam[2] = 2;
    cr_assert_eq(drawn_at(3, 3), GREEN);
    tiles[1][3 * 8 + 3] = 1;
    cr_assert_eq(drawn_at(3, 3), RED);

    scene.layers[0] = (htx_ds_layer){.map = map, .tiles = {tiles, sizeof tiles}, .is_8bit = true};
    cr_assert_eq(drawn_at(8, 8), RED);
    tiles[0][0] = 2;
    cr_assert_eq(drawn_at(8, 8), GREEN);
}

Test(ds, recovers_from_a_spoilt_work_area)
{
    static const uint8_t zeros[HTX_DS_WORK_SIZE];
    cr_assert_eq(drawn_at(0, 0), RED);
    assert_ok(context, htx_write_rdram(context, WORK, zeros, sizeof zeros));
    cr_assert_eq(drawn_at(0, 0), RED);
}

Test(ds, draws_no_window_sprite)
{
    oam[0] |= 2 << 10;
    cr_assert_eq(drawn_at(0, 0), BLUE);
}

Test(ds, turns_clockwise_and_enlarges)
{
    memset(tiles[0], 2, 16); /* the top two rows */
    oam[0] |= HTX_DS_ATTR0_AFFINE | HTX_DS_ATTR0_DOUBLE_SIZE;
    cr_assert_eq(htx_ds_set_matrix(oam, 0, 1.5707963F, 2), HTX_OK);
    cr_assert_eq(drawn_at(15, 8), GREEN);
    cr_assert_eq(color_at(1, 8), RED);

    for (int step = -200; step < 200; step++) {
        float angle = (float)step / 7;
        cr_assert_eq(htx_ds_set_matrix(oam, 31, angle, 0.01F), HTX_OK);
        cr_assert_leq(fabs((int16_t)oam[499] - cos((double)angle) * 25600), 0.501);
        cr_assert_leq(fabs((int16_t)oam[503] - sin((double)angle) * 25600), 0.501);
    }
    cr_assert_eq(htx_ds_set_matrix(oam, 32, 0, 1), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_ds_set_matrix(oam, 0, 0, 0), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_ds_set_matrix(oam, 0, NAN, 1), HTX_ERR_ARGUMENT);
}

static int64_t wrap(int64_t value, int64_t period)
{
    return (value % period + period) % period;
}

Test(ds, streams_a_world_at_any_speed)
{
    enum { WIDTH = 301, HEIGHT = 77 };
    static uint16_t entries[WIDTH * HEIGHT];
    uint64_t seed = 1;
    for (size_t i = 0; i < WIDTH * HEIGHT; i++)
        entries[i] = (uint16_t)scene_random(&seed, 3);
    const htx_ds_world world = {entries, WIDTH, HEIGHT};
    screen.width = 320;
    screen.height = 256;
    scene.sprites.oam = NULL;
    scene.layers[0] = (htx_ds_layer){.tiles = {tiles, sizeof tiles}, .is_8bit = true};

    int64_t x = 0, y = 0;
    for (unsigned speed_log2 = 0; speed_log2 < 32; speed_log2++) {
        x += (int64_t)scene_random(&seed, 1U << speed_log2) * (speed_log2 % 2 ? -700 : 1);
        y -= (int64_t)scene_random(&seed, 1U << speed_log2) * (speed_log2 % 3 ? 1 : -5);
        cr_assert_eq(htx_ds_scroll_world(&world, x, y, map, &scene.layers[0]), HTX_OK);
        assert_ok(context, draw());
        for (uint32_t row = 0; row < 256; row += 15)
            for (uint32_t column = 0; column < 320; column += 15) {
                int64_t at =
                    wrap(y + row, HEIGHT * 8) / 8 * WIDTH + wrap(x + column, WIDTH * 8) / 8;
                cr_assert_eq(color_at(column, row), ((int[]){RED, GREEN, BLUE})[entries[at]]);
            }
    }
    cr_assert_eq(htx_ds_scroll_world(&(htx_ds_world){entries, 0, 1}, 0, 0, map, &scene.layers[0]),
                 HTX_ERR_ARGUMENT);
}

Test(ds, refuses_a_bad_layer_and_draws_nothing)
{
    htx_ds_layer *layer = &scene.layers[2];
    *layer = (htx_ds_layer){.map = map, .tiles = {tiles, sizeof tiles}};
    map[33] = 8;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "layer 2: map entry 33 names tile 8");
    layer->priority = 4;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "priority 4");
    layer->map_size = (htx_ds_map_size)4;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "map size 4");
    cr_assert_eq(color_at(0, 0), 0);
}

Test(ds, refuses_a_bad_sprite)
{
    oam[2] = 7;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "sprite 0: its tiles end at byte 288");
    oam[0] = 3 << 10;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "bitmap");
    oam[0] = 3 << 14;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "shape 3");
    scene.sprites.opacity = 17;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "opacity 17");
    scene.sprites.tile_shift = 4;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "tile_shift 4");
}

Test(ds, refuses_bad_memory)
{
    assert_refused(context, htx_ds_draw(context, &scene, &screen, 8), HTX_ERR_ARGUMENT, "overlaps");
    assert_refused(context, htx_ds_draw(context, &scene, &screen, WORK + 4), HTX_ERR_ARGUMENT,
                   "multiple of 8");
    assert_refused(context, htx_ds_draw(context, &scene, &screen, HTX_RDRAM_MAX - 8),
                   HTX_ERR_ADDRESS, "work area");
    screen.width = 321;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "321x64");
    screen.size = HTX_32BIT;
    assert_refused(context, draw(), HTX_ERR_ARGUMENT, "not RGBA16");
}
