/* The DS front end against a plain model of the DS's rules, which works a pixel at a time and
 * shares no code or constant with it. */
#include "tests/support/core.h"
#include "tests/support/scene.h"

#include <halftexel/ds.h>

enum { WORK = 1 << 20, SIDE = 320, TILE_BYTES = 300 << 10, CLEAR = -1 };

typedef struct dot {
    int color; /* or CLEAR */
    unsigned priority;
} dot;

static int tile_color(const htx_ds_tiles *tiles, size_t at, bool is_8bit, int x, int y,
                      const htx_ds_palette *palette, unsigned bank)
{
    const uint8_t *tile = (const uint8_t *)tiles->bytes + at;
    unsigned index = is_8bit ? tile[y * 8 + x] : (unsigned)tile[y * 4 + x / 2] >> x % 2 * 4 & 15U;
    if (index == 0)
        return CLEAR;
    index += is_8bit ? 0 : bank * 16;
    return index < palette->count ? palette->colors[index] & 0x7FFF : 0;
}

static int layer_color(const htx_ds_layer *layer, const htx_ds_palette *palette, int x, int y)
{
    int width = layer->map_size == HTX_DS_64X32 || layer->map_size == HTX_DS_64X64 ? 512 : 256;
    int height = layer->map_size == HTX_DS_32X64 || layer->map_size == HTX_DS_64X64 ? 512 : 256;
    x = (x + layer->x) & (width - 1);
    y = (y + layer->y) & (height - 1);
    int block = x / 256 + y / 256 * (width / 256);
    unsigned entry = layer->map[block * 1024 + y % 256 / 8 * 32 + x % 256 / 8];
    return tile_color(&layer->tiles, (entry & 1023) * (layer->is_8bit ? 64 : 32), layer->is_8bit,
                      entry & 0x400 ? 7 - x % 8 : x % 8, entry & 0x800 ? 7 - y % 8 : y % 8, palette,
                      entry >> 12);
}

static int sprite_color(const htx_ds_sprites *sprites, const uint16_t *attr, int width, int u,
                        int v)
{
    bool is_8bit = attr[0] & 0x2000;
    int tile_bytes = is_8bit ? 64 : 32, number = attr[2] & 1023;
    int at = sprites->is_2d ? number * 32 + v / 8 * 1024
                            : (number * 32 << sprites->tile_shift) + v / 8 * width / 8 * tile_bytes;
    at += u / 8 * tile_bytes;
    return tile_color(&sprites->tiles, (size_t)at, is_8bit, u % 8, v % 8, &sprites->palette,
                      attr[2] >> 12);
}

/* Sprites come in the table's order, so a later one wins by a lower priority number alone. */
static void add_sprite(const htx_ds_sprites *sprites, const uint16_t *attr, int y, dot line[SIDE])
{
    static const int widths[3][4] = {{8, 16, 32, 64}, {16, 32, 32, 64}, {8, 8, 16, 32}};
    static const int heights[3][4] = {{8, 16, 32, 64}, {8, 8, 16, 32}, {16, 32, 32, 64}};
    bool is_affine = attr[0] & 0x100, bit_9 = attr[0] & 0x200;
    int width = widths[attr[0] >> 14][attr[1] >> 14],
        height = heights[attr[0] >> 14][attr[1] >> 14];
    int box_width = width << bit_9, box_height = height << bit_9;
    int row = (y - attr[0]) & 255, left = (attr[1] + 128) % 512 - 128;
    if ((bit_9 && !is_affine) || row >= box_height)
        return;
    const int16_t *matrix = (const int16_t *)sprites->oam + 16 * (attr[1] >> 9 & 31);
    unsigned priority = attr[2] >> 10 & 3U;
    for (int column = left < 0 ? -left : 0; column < box_width && left + column < SIDE; column++) {
        int u = attr[1] & 0x1000 ? width - 1 - column : column;
        int v = attr[1] & 0x2000 ? height - 1 - row : row;
        if (is_affine) {
            int dx = column - box_width / 2, dy = row - box_height / 2;
            u = ((matrix[3] * dx + matrix[7] * dy) >> 8) + width / 2;
            v = ((matrix[11] * dx + matrix[15] * dy) >> 8) + height / 2;
        }
        if (u < 0 || u >= width || v < 0 || v >= height || line[left + column].priority <= priority)
            continue;
        int color = sprite_color(sprites, attr, width, u, v);
        if (color != CLEAR)
            line[left + column] = (dot){color, priority};
    }
}

static void model_line(const htx_ds_scene *scene, int y, int width, dot line[SIDE])
{
    for (int x = 0; x < SIDE; x++)
        line[x] = (dot){scene->palette.count ? scene->palette.colors[0] & 0x7FFF : 0, 4};
    for (int i = 0; i < 128 && scene->sprites.oam; i++)
        add_sprite(&scene->sprites, scene->sprites.oam + 4 * i, y, line);
    for (const htx_ds_layer *layer = scene->layers; layer < scene->layers + 4; layer++)
        for (int x = 0; x < width && layer->map; x++) {
            if (line[x].priority <= layer->priority)
                continue;
            int color = layer_color(layer, &scene->palette, x, y);
            if (color != CLEAR)
                line[x] = (dot){color, layer->priority};
        }
}

typedef struct memory {
    uint8_t tiles[TILE_BYTES];
    uint16_t maps[4][4096], palettes[2][256], oam[512];
} memory;

/* Stretches of blank, sparse and solid tiles. */
static void scramble_tiles(uint64_t *seed, uint8_t *tiles, size_t size)
{
    for (size_t at = 0; at < size; at += 64) {
        uint32_t kind = scene_random(seed, 4);
        for (size_t i = at; i < at + 64; i++) {
            bool is_clear = kind == 0 || (kind == 1 && scene_random(seed, 2));
            tiles[i] = is_clear ? 0 : (uint8_t)(scene_random(seed, 256) | (kind == 2 ? 0x11 : 0));
        }
    }
}

static htx_ds_palette random_palette(uint64_t *seed, uint16_t colors[256])
{
    for (size_t i = 0; i < 256; i++)
        colors[i] = (uint16_t)scene_random(seed, 1 << 16);
    return (htx_ds_palette){colors, scene_random(seed, 8) ? 256 : scene_random(seed, 256)};
}

static htx_ds_layer random_layer(uint64_t *seed, const uint8_t *tiles, uint16_t map[4096])
{
    htx_ds_layer layer = {.map = scene_random(seed, 4) ? map : NULL};
    layer.map_size = (htx_ds_map_size)scene_random(seed, 4);
    layer.is_8bit = scene_random(seed, 2);
    layer.priority = scene_random(seed, 4);
    layer.x = (int32_t)scene_random(seed, 4096) - 2048;
    layer.y = (int32_t)scene_random(seed, 4096) - 2048;
    uint32_t count = 1 + scene_random(seed, scene_random(seed, 2) ? 1024 : 40);
    layer.tiles =
        (htx_ds_tiles){tiles + scene_random(seed, 1000) * 64, count * (layer.is_8bit ? 64 : 32)};
    /* Real maps repeat a tile, or count up through a picture's. */
    uint32_t tile = 0, flags = 0, step = 0, run_odds = scene_random(seed, 2) ? 1 : 6;
    for (size_t i = 0; i < 4096; i++, tile = (tile + step) % count) {
        if (scene_random(seed, run_odds) == 0) {
            tile = scene_random(seed, count);
            flags = scene_random(seed, 64) << 10;
            step = scene_random(seed, 2);
        }
        map[i] = (uint16_t)(tile | flags);
    }
    return layer;
}

static uint16_t random_term(uint64_t *seed, uint32_t kind)
{
    static const uint16_t edges[] = {0, 0, 1, 0xFFFF, 256, 0xFF00, 128, 0x7FFF, 0x8000};
    if (kind == 0)
        return edges[scene_random(seed, sizeof edges / sizeof *edges)];
    uint32_t reach = kind == 1 ? 32768 : kind == 2 ? 2000 : 300;
    return (uint16_t)(scene_random(seed, 2 * reach) - reach);
}

static void random_oam(uint64_t *seed, uint16_t oam[512])
{
    uint32_t shown = scene_random(seed, 4) ? scene_random(seed, 48) : 128, matrix_kind = 0;
    for (size_t i = 0; i < 128; i++) {
        oam[4 * i] = (uint16_t)(scene_random(seed, 3 << 14) & ~0x0C00U);
        if (scene_random(seed, 128) >= shown)
            oam[4 * i] = 0x200;
        oam[4 * i + 1] = (uint16_t)scene_random(seed, 1 << 16);
        oam[4 * i + 2] = (uint16_t)scene_random(seed, 1 << 16);
        matrix_kind = i % 4 ? matrix_kind : scene_random(seed, 6);
        oam[4 * i + 3] = random_term(seed, matrix_kind);
    }
}

static htx_ds_scene random_scene(uint64_t *seed, memory *data)
{
    scramble_tiles(seed, data->tiles + scene_random(seed, 2000) * 64, 4096);
    htx_ds_scene scene = {.palette = random_palette(seed, data->palettes[0])};
    for (size_t i = 0; i < 4; i++)
        scene.layers[i] = random_layer(seed, data->tiles, data->maps[i]);
    random_oam(seed, data->oam);
    scene.sprites.oam = scene_random(seed, 16) ? data->oam : NULL;
    scene.sprites.tiles = (htx_ds_tiles){data->tiles, TILE_BYTES};
    scene.sprites.palette = random_palette(seed, data->palettes[1]);
    scene.sprites.is_2d = scene_random(seed, 4) == 0;
    scene.sprites.tile_shift = scene_random(seed, 4);
    return scene;
}

/* One context draws them all, so anything stale from the scene before would show. */
static void check_scenes(uint64_t seed, htx_desc desc)
{
    static memory data;
    htx_context *context = context_of(desc);
    scramble_tiles(&seed, data.tiles, TILE_BYTES);
    for (int number = 0; number < 250; number++) {
        htx_ds_scene scene = random_scene(&seed, &data);
        htx_image screen = {.width = 320, .height = 240, .format = HTX_RGBA, .size = HTX_16BIT};
        if (number % 2) {
            screen.width = 1 + scene_random(&seed, SIDE);
            screen.height = 1 + scene_random(&seed, 256);
        }
        assert_ok(context, htx_ds_draw(context, &scene, &screen, WORK));

        static uint8_t drawn[SIDE * SIDE * 2];
        assert_ok(context, htx_read_rdram(context, 0, drawn, sizeof drawn));
        const uint8_t *at = drawn;
        for (int y = 0; y < (int)screen.height; y++) {
            dot line[SIDE];
            model_line(&scene, y, (int)screen.width, line);
            for (int x = 0; x < (int)screen.width; x++, at += 2) {
                int pixel = at[0] << 8 | at[1];
                int color = pixel >> 11 | (pixel >> 6 & 31) << 5 | (pixel >> 1 & 31) << 10;
                if (color != line[x].color)
                    cr_assert_fail("scene %d at (%d, %d): %04x, not %04x", number, x, y, color,
                                   line[x].color);
            }
        }
    }
    htx_destroy(context);
}

Test(ds_model, first_250_scenes)
{
    check_scenes(1, (htx_desc){0});
}

Test(ds_model, second_250_scenes)
{
    check_scenes(2, (htx_desc){0});
}

Test(ds_model, third_250_scenes_on_two_threads)
{
    check_scenes(3, (htx_desc){.threads = GEN_HAS_THREADS ? 2 : 1});
}

Test(ds_model, last_250_scenes_in_console_byte_order)
{
    check_scenes(4, (htx_desc){.layout = HTX_LAYOUT_CONSOLE});
}

Test(ds_model, a_recording_replays_to_the_same_memory)
{
    static memory data;
    uint64_t seed = 5;
    scramble_tiles(&seed, data.tiles, TILE_BYTES);
    htx_context *context = context_of((htx_desc){0});
    tape recording = {0};
    assert_ok(context, htx_start_recording(context, &(htx_writer){tape_write, &recording}));
    for (int frame = 0; frame < 3; frame++) {
        htx_ds_scene scene = random_scene(&seed, &data);
        assert_ok(context, htx_ds_draw(context, &scene,
                                       &(htx_image){0, 256, 192, HTX_RGBA, HTX_16BIT}, WORK));
    }
    assert_ok(context, htx_stop_recording(context));

    loaded_capture capture;
    rig replay;
    cr_assert(read_capture(tape_read, &recording, &capture) && open_rig(&replay, (htx_desc){0}));
    for (size_t i = 0; i < capture.count; i++)
        assert_ok(replay.context, play_step(&replay, &capture.steps[i]));
    cr_assert_null(memory_difference(context, replay.context));
    close_rig(&replay);
    free_capture(&capture);
    free(recording.bytes);
    htx_destroy(context);
}
