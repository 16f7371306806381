/* Each picture is a function from a pixel to a colour index, which is then cut into 4-bit tiles. */
#include "level_art.h"

#include <math.h>
#include <string.h>

typedef int picture(int x, int y);

static const double TURN = 6.283185307179586;

/* From 0 to 15/16, in a pattern that shades one colour into the next. */
static double dither(int x, int y)
{
    return ((x ^ y) % 2 * 8 + y % 2 * 4 + (x ^ y) / 2 % 2 * 2 + y / 2 % 2) / 16.0;
}

static double wave(int x, int cycles, double phase)
{
    return sin(TURN * x * cycles / 256 + phase);
}

static int sky(int x, int y)
{
    double sun = hypot(x - 186, y - 58);
    if (sun < 17)
        return 15;
    return 1 + (int)fmin(y / 12.0 + fmax(4 - sun / 12, 0) + dither(x, y), 13);
}

static double ridge(int x)
{
    return 66 + 34 * fabs(wave(x, 1, 0.4)) + 14 * fabs(wave(x, 3, 2)) + 1.5 * wave(x, 17, 0);
}

static int mountains(int x, int y)
{
    if (y < ridge(x))
        return 0;
    int bend = (int)(3 * sin(y / 5.0));
    bool is_lit = ridge(x + bend + 4) > ridge(x + bend - 4);
    if (y < 88 + 3 * wave(x, 29, 0))
        return 1 + is_lit;
    return y + 16 * dither(x, y) > 140 ? 5 : 3 + is_lit;
}

static int hills(int x, int y)
{
    double foreground = 146 + 9 * wave(x, 2, 1) + 3 * wave(x, 5, 0);
    if (y >= foreground)
        return y < foreground + 2 + 8 * dither(x, y) ? 4 : 3;
    int trunk = x / 16 * 16 + 8, top = (int)(112 + 8 * wave(trunk, 2, 3) + 5 * wave(trunk, 7, 0));
    bool is_tree = y >= top && fabs((double)x - trunk) <= (y - top) / 4.0 + (y - top) % 6 / 2.5;
    return is_tree ? 1 + (x > trunk) : 0;
}

/* A letter stands for 16x16 pixels. These are the lowest rows, and they repeat. */
static int block_at(int x, int y)
{
    static const char *const rows[] = {"...............===..", "....................",
                                       "........===.........", "....................",
                                       ".................##.", "###..........######.",
                                       "########...#########", "########~~~#########"};
    return y < 64 ? '.' : rows[y / 16 - 4][x / 16 % 20];
}

static int world(int x, int y)
{
    int block = block_at(x, y);
    int u = x % 16, v = y % 16;
    if (block == '=')
        return v % 8 == 7 || (u + v / 8 * 8) % 16 == 15 ? 6 : v % 8 == 0 ? 8 : 7;
    if (block == '~')
        return v < 3 + 1.5 * wave(u, 16, 0) ? 0 : v < 5 + 1.5 * wave(u, 16, 0) ? 10 : 9;
    if (block != '#')
        return block_at(x, y + 3 - y / 189 * 3) == '#' && u * 7 % 5 < v - 13 ? 2 : 0;
    int turf = block_at(x, y - 16) == '#' ? -2 : 4 + u * 5 % 3;
    if (v <= turf + 1)
        return v < 2 ? 2 : v <= turf ? 1 : 3;
    return (u * 7 + v * v * 3) % 23 < 2 ? 5 : 4;
}

static int hero(int x, int y)
{
    static const char rows[16][17] = {
        "...1......1.....", "..121....121....", "..1321111231....", "..1222222221....",
        ".122222222221...", ".122214221421...", ".1222112211211..", ".13322222244441.",
        "..133444444411..", "...1155555511...", "11.15555555221..", "141122444411....",
        "142122444421....", ".12222244221....", "..1122112221....", "...111..1111...."};
    return rows[y][x] > '0' ? rows[y][x] - '0' : 0;
}

static int coin(int x, int y)
{
    double radius = hypot(x - 7.5, y - 7.5);
    if (radius > 5)
        return radius > 6.3 ? 0 : 6;
    return x > 6 && x < 9 && y > 4 && y < 11 ? 6 : x + y < 12 ? 8 : 7;
}

static int bubble(int x, int y)
{
    double radius = hypot(x - 15.5, y - 15.5);
    return radius > 15.5 ? 0 : radius > 14 || hypot(x - 9, y - 9) < 3 ? 4 : 9;
}

static void cut_tile(picture *paint, int left, int top, uint8_t tile[32])
{
    for (int i = 0; i < 32; i++) {
        int x = left + i % 4 * 2, y = top + i / 4;
        tile[i] = (uint8_t)(paint(x, y) | paint(x + 1, y) << 4);
    }
}

static void cut_layer(picture *paint, int columns, size_t palette, art_layer *layer)
{
    layer->tile_count = 1; /* the blank one */
    for (int i = 0; i < columns * WORLD_HEIGHT; i++) {
        uint8_t *tile = layer->tiles[layer->tile_count];
        cut_tile(paint, i % columns * 8, i / columns * 8, tile);
        size_t same = 0;
        while (memcmp(layer->tiles[same], tile, 32) != 0)
            same++;
        layer->tile_count += same == layer->tile_count;
        layer->map[i] = (uint16_t)(same | palette << HTX_DS_MAP_PALETTE_SHIFT);
    }
}

static void cut_sprite(picture *paint, int columns, uint8_t tiles[][32])
{
    for (int i = 0; i < columns * columns; i++)
        cut_tile(paint, i % columns * 8, i / columns * 8, tiles[i]);
}

static uint16_t ds_color(uint32_t rgb)
{
    return (uint16_t)(rgb >> 19 | (rgb >> 11 & 31) << 5 | (rgb >> 3 & 31) << 10);
}

void make_level_art(level_art *art)
{
    static const uint32_t colors[5][16] = {{0, 0x48A040, 0x90D858, 0x402830, 0x784838, 0xA87050,
                                            0x502838, 0xB85848, 0xE89868, 0x3878C0, 0xB0E0F8},
                                           {0, 0x204058, 0x305868, 0x286050, 0x408858},
                                           {0, 0xC0A8D0, 0xF8E8E8, 0x605090, 0x8868A0, 0x9878A8},
                                           {0, 0x283070, 0x383880, 0x484088, 0x604890, 0x785098,
                                            0x985898, 0xB86090, 0xD87088, 0xF08880, 0xF8A078,
                                            0xF8B880, 0xF8D090, 0xF8E0A8, 0xF8E8C0, 0xF8F8E0},
                                           {0, 0x281828, 0xF08830, 0xB85020, 0xF8F8F0, 0x30A0D8,
                                            0xA86010, 0xF8C020, 0xF8F0A0, 0x78C8F8}};
    for (size_t i = 0; i < 64; i++)
        art->palette[i] = ds_color(colors[i / 16][i % 16]);
    for (size_t i = 0; i < 16; i++)
        art->sprite_palette[i] = ds_color(colors[4][i]);

    cut_layer(world, WORLD_WIDTH, 0, &art->world);
    cut_layer(hills, 32, 1, &art->hills);
    cut_layer(mountains, 32, 2, &art->mountains);
    cut_layer(sky, 32, 3, &art->sky);
    cut_sprite(hero, 2, art->sprite_tiles + HERO_TILE);
    cut_sprite(coin, 2, art->sprite_tiles + COIN_TILE);
    cut_sprite(bubble, 4, art->sprite_tiles + BUBBLE_TILE);
}
