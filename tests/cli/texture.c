/* halftexel texture, run as its users run it. */
#define _POSIX_C_SOURCE 200809L
#include "tests/support/scene.h"

#include <halftexel/ds.h>
#include <halftexel/stage.h>

#include <math.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 22, HEIGHT = 20, PIXELS = WIDTH * HEIGHT, FILE_MAX = 1 << 17 };

static char folder[] = "/tmp/halftexel-texture-XXXXXX";
static uint8_t source[PIXELS][4], result[PIXELS][4], file[FILE_MAX];

static int shell(const char *command)
{
    int status = system(command);
    cr_assert(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void set_up(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void tear_down(void)
{
    char command[64];
    (void)snprintf(command, sizeof command, "rm -r %s", folder);
    shell(command);
}

TestSuite(texture, .init = set_up, .fini = tear_down);

static int run(const char *arguments, const char *more)
{
    char command[1024];
    (void)snprintf(command, sizeof command, "'%s' texture %s %s 2>stderr", PROGRAM, arguments,
                   more);
    return shell(command);
}

/* Into `file`, with a zero after it. */
static size_t load(const char *path)
{
    FILE *stream = fopen(path, "rb");
    cr_assert_not_null(stream, "%s", path);
    size_t size = fread(file, 1, FILE_MAX - 1, stream);
    file[size] = 0;
    (void)fclose(stream);
    return size;
}

static void save_indexed(struct spng_ihdr header, const void *bytes, size_t size,
                         struct spng_plte *colors, struct spng_trns *alphas)
{
    FILE *stream = fopen("in.png", "wb");
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    cr_assert(stream && !spng_set_png_file(png, stream) && !spng_set_ihdr(png, &header));
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        cr_assert_not(spng_set_plte(png, colors));
        cr_assert_not(spng_set_trns(png, alphas));
    }
    cr_assert_not(spng_encode_image(png, bytes, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    spng_ctx_free(png);
    cr_assert_not(fclose(stream));
}

static void save_png(struct spng_ihdr header, const void *bytes, size_t size)
{
    save_indexed(header, bytes, size, &(struct spng_plte){2, {{0}, {255, 255, 255, 0}}},
                 &(struct spng_trns){.n_type3_entries = 1});
}

static void save_source(void)
{
    save_png((struct spng_ihdr){WIDTH, HEIGHT, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
             source, sizeof source);
}

/* From `source` to the file "raw", and back to `result`. */
static void round_trip(const char *options)
{
    save_source();
    cr_assert_eq(run("in.png -o raw", options), 0);
    cr_assert_eq(run("raw -w 22 -o out.png", options), 0);
    size_t size = load("out.png");
    spng_ctx *png = spng_ctx_new(0);
    cr_assert_not(spng_set_png_buffer(png, file, size));
    cr_assert_not(spng_decode_image(png, result, sizeof result, SPNG_FMT_RGBA8, 0));
    spng_ctx_free(png);
}

/* Pairs of pixels in so many colours. */
static void paint_source(size_t colors, bool is_grey, bool has_alpha)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < PIXELS; i++)
        for (size_t k = 0; k < 4; k++)
            source[i][k] = i % 2 || i >= 2 * colors ? source[(i - i % 2) % (2 * colors)][k]
                           : k == 3 && !has_alpha   ? 255
                           : k % 3 && is_grey       ? source[i][0]
                                                    : (uint8_t)scene_random(&seed, 256);
}

/* The RDP itself must see in the raw file what the PNG shows. */
static void assert_chip_agrees(htx_format format, htx_size size)
{
    htx_context *context = context_of((htx_desc){0});
    const htx_stage_texture texture = {{1 << 20, WIDTH, HEIGHT, (uint8_t)format, (uint8_t)size},
                                       2 << 20};
    assert_ok(context, htx_write_rdram(context, texture.image.address, file, load("raw")));
    if (format == HTX_CI)
        assert_ok(context, htx_write_rdram(context, texture.tlut_address, file, load("raw.tlut")));
    const htx_image screen = {0, WIDTH, HEIGHT, HTX_RGBA, HTX_32BIT};
    htx_stage *stage = NULL;
    assert_ok(context, htx_stage_create(context, NULL, &stage));
    assert_ok(
        context,
        htx_stage_begin(stage, &screen,
                        &(htx_view){.eye.z = 1, .up.y = 1, .scale = 1, .near_z = 1, .far_z = 2}));
    assert_ok(context, htx_stage_add_sprite(stage, &(htx_stage_sprite){0, 0, WIDTH, HEIGHT,
                                                                       .paint.texture = &texture}));
    assert_ok(context, htx_stage_flush(stage));
    assert_ok(context, htx_read_rgba8(context, &screen, file, WIDTH * 4));
    for (size_t i = 0; i < PIXELS; i++)
        cr_assert_arr_eq(file + 4 * i, result[i][3] >= 128 ? result[i] : (uint8_t[3]){0}, 3);
    htx_stage_destroy(stage);
    htx_destroy(context);
}

Test(texture, keeps_each_format_at_its_own_precision)
{
    static const struct {
        const char *options;
        htx_format format;
        htx_size size;
        bool is_grey;
        int color_bits, alpha_bits;
    } cases[] = {{"-f rgba32", HTX_RGBA, HTX_32BIT, false, 8, 8},
                 {"", HTX_RGBA, HTX_16BIT, false, 5, 1},
                 {"-f yuv16", HTX_YUV, HTX_16BIT, false, 6, 0},
                 {"-f ci4", HTX_CI, HTX_4BIT, false, 5, 1},
                 {"-f CI8", HTX_CI, HTX_8BIT, false, 5, 1},
                 {"-f ci8 --tlut-format ia16", HTX_CI, HTX_8BIT, true, 8, 8},
                 {"-f ia16", HTX_IA, HTX_16BIT, true, 8, 8},
                 {"-f ia8", HTX_IA, HTX_8BIT, true, 4, 4},
                 {"-f ia4", HTX_IA, HTX_4BIT, true, 3, 1},
                 {"-f i8", HTX_I, HTX_8BIT, true, 8, 0},
                 {"-f i4", HTX_I, HTX_4BIT, true, 4, 0}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        bool has_few = cases[n].format == HTX_CI && cases[n].size == HTX_4BIT;
        paint_source(has_few ? 16 : PIXELS / 2, cases[n].is_grey, cases[n].alpha_bits);
        round_trip(cases[n].options);
        cr_assert_eq(load("raw"), (size_t)PIXELS / 2 << cases[n].size);
        for (size_t i = 0; i < 4 * PIXELS; i++) {
            /* Half a step, and up to one more for widening by repeating bits. */
            int bits = i % 4 < 3 ? cases[n].color_bits : cases[n].alpha_bits;
            double most = bits % 8 ? 127.5 / ((1 << bits) - 1) + (bits % 4 != 0) : 0;
            if (abs(result[i / 4][i % 4] - source[i / 4][i % 4]) > most)
                cr_assert_fail("'%s', byte %zu", cases[n].options, i);
        }
        if (cases[n].format == HTX_YUV)
            continue;
        if (cases[n].format != HTX_CI || !cases[n].is_grey)
            assert_chip_agrees(cases[n].format, cases[n].size);
        memcpy(source, result, sizeof source);
        round_trip(cases[n].options);
        cr_assert_arr_eq(result, source, sizeof source, "'%s'", cases[n].options);
    }
}

Test(texture, writes_yuv_in_the_studio_range)
{
    static const uint8_t white_red[] = {255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 0};
    save_png((struct spng_ihdr){4, 1, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR}, white_red, 12);
    cr_assert_eq(run("in.png -o raw", "-f yuv16"), 0);
    cr_assert_eq(load("raw"), 8);
    cr_assert_arr_eq(file, ((uint8_t[]){128, 235, 128, 235, 90, 81, 240, 81}), 8);
}

Test(texture, reduces_colours_and_keeps_what_is_clear)
{
    for (size_t i = 0; i < PIXELS; i++)
        memcpy(
            source[i],
            (uint8_t[]){(uint8_t)(i % WIDTH * 12), (uint8_t)(i / WIDTH * 13), 80, i % 9 ? 255 : 0},
            4);
    /* Even squares of this gradient would give 27 and 6.5. */
    static const struct {
        const char *options;
        double error;
    } cases[] = {{"-f ci4", 29}, {"-f ci8", 8}};
    for (size_t n = 0; n < 2; n++) {
        round_trip(cases[n].options);
        double squares = 0;
        for (size_t i = 0; i < PIXELS; i++) {
            cr_assert_eq(result[i][3], source[i][3]);
            for (size_t k = 0; k < 3 && source[i][3]; k++)
                squares += pow(result[i][k] - source[i][k], 2);
        }
        cr_assert_lt(sqrt(squares / PIXELS), cases[n].error, "%f", sqrt(squares / PIXELS));
    }
    round_trip("-f ci4 --tlut-format ia16");
    for (size_t i = 0; i < PIXELS; i++)
        cr_assert(!source[i][3] ||
                  fabs(result[i][0] - (0.299 * source[i][0] + 0.587 * source[i][1] + 9.12)) < 20);
}

Test(texture, gives_a_grey_ramp_the_whole_ia16_palette)
{
    for (size_t i = 0; i < PIXELS; i++) {
        memset(source[i], (int)(i % 256), 3);
        source[i][3] = i == PIXELS - 1 ? 0 : 255;
    }
    round_trip("-f ci8 --tlut-format ia16");
    size_t inexact = 0;
    for (size_t i = 0; i < 256; i++) {
        cr_assert_leq(abs(result[i][0] - source[i][0]), 1);
        inexact += result[i][0] != source[i][0];
    }
    cr_assert_eq(inexact, 1, "%zu", inexact); /* 256 greys share 255 entries */
    cr_assert_eq(result[PIXELS - 1][3], 0);
}

Test(texture, keeps_an_indexed_png_as_it_is)
{
    /* Entry 1 is unused, 2 repeats 0, and 3 is clear. */
    struct spng_plte colors = {4, {{255, 0, 0, 0}, {0, 255, 0, 0}, {255, 0, 0, 0}, {0, 0, 255, 0}}};
    struct spng_trns alphas = {.n_type3_entries = 4, .type3_alpha = {255, 255, 255, 0}};
    static const uint8_t tlut[] = {0xF8, 0x01, 0x07, 0xC1, 0xF8, 0x01, 0x00, 0x3E, 0, 0};
    static const struct {
        uint8_t depth, interlace, size, bytes[6];
    } kinds[] = {{8, 0, 6, {3, 2, 0, 0, 0, 2}},
                 {4, 1, 4, {0x32, 0x00, 0x00, 0x20}},
                 {2, 0, 2, {0xE0, 0x08}}};
    for (size_t n = 0; n < sizeof kinds / sizeof *kinds; n++) {
        save_indexed((struct spng_ihdr){3, 2, kinds[n].depth, SPNG_COLOR_TYPE_INDEXED,
                                        .interlace_method = kinds[n].interlace},
                     kinds[n].bytes, kinds[n].size, &colors, &alphas);
        for (size_t is_4bit = 0; is_4bit < 2; is_4bit++) {
            cr_assert_eq(run("in.png -o raw", is_4bit ? "-f ci4" : "-f ci8"), 0);
            cr_assert_eq(load("raw"), kinds[is_4bit].size);
            cr_assert_arr_eq(file, kinds[is_4bit].bytes, kinds[is_4bit].size, "kind %zu", n);
            load("raw.tlut");
            cr_assert_arr_eq(file, tlut, sizeof tlut);
        }
    }
}

Test(texture, changes_neither_file_unless_it_can_write_both)
{
    paint_source(16, false, false);
    save_source();
    cr_assert_eq(shell("echo old >raw; echo old >tlut"), 0);
    cr_assert_eq(run("in.png -f ci8", "-o /dev/full --tlut tlut"), 2);
    cr_assert_eq(run("in.png -f ci8", "-o raw --tlut /dev/full"), 2);
    cr_assert_eq(shell("test \"$(cat raw tlut)\" = 'old\nold' && ! ls -A | grep halftexel"), 0);
}

Test(texture, reads_every_kind_of_png_alike)
{
    /* White, black and white, in two rows. Odd 4-bit rows are padded. */
    static const struct {
        uint8_t depth, type, interlace, size;
        uint8_t bytes[12];
    } kinds[] = {{1, SPNG_COLOR_TYPE_GRAYSCALE, 0, 2, {0xA0, 0xA0}},
                 {2, SPNG_COLOR_TYPE_INDEXED, 0, 2, {0x44, 0x44}},
                 {8, SPNG_COLOR_TYPE_GRAYSCALE, 1, 6, {255, 0, 255, 255, 0, 255}},
                 {16,
                  SPNG_COLOR_TYPE_GRAYSCALE,
                  0,
                  12,
                  {255, 255, 0, 0, 255, 255, 255, 255, 0, 0, 255, 255}},
                 {8,
                  SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                  0,
                  12,
                  {255, 255, 255, 0, 255, 255, 255, 255, 0, 255, 255, 255}}};
    for (size_t n = 0; n < sizeof kinds / sizeof *kinds; n++) {
        save_png((struct spng_ihdr){3, 2, kinds[n].depth, kinds[n].type,
                                    .interlace_method = kinds[n].interlace},
                 kinds[n].bytes, kinds[n].size);
        cr_assert_eq(run("in.png -o raw", "-f i4"), 0);
        cr_assert_eq(load("raw"), 4);
        cr_assert_arr_eq(file, ((uint8_t[]){0xF0, 0xF0, 0xF0, 0xF0}), 4, "kind %zu", n);
    }
}

Test(texture, writes_c)
{
    save_png((struct spng_ihdr){3, 1, 8, .color_type = SPNG_COLOR_TYPE_GRAYSCALE}, "\377\0\377", 3);
    cr_assert_eq(run("in.png -f ci4", "-o './2 dots.H'"), 0);
    load("2 dots.H");
    cr_assert(strstr((char *)file, "t2_dots_texture_width = 3, t2_dots_texture_height = 1"));
    cr_assert(strstr((char *)file, "t2_dots_texture[2] = {\n    0x10, 0x10,\n};"));
    cr_assert(strstr((char *)file, "t2_dots_texture_tlut[32] = {\n    0x00, 0x01, 0xff, 0xff,"));
    cr_assert_eq(run("- -f i8 --array dots", "-o - <in.png >text"), 0);
    load("text");
    cr_assert(strstr((char *)file, " dots[3] = {\n    0xff, 0x00, 0xff,\n};"));
}

Test(texture, reads_back_what_it_gzipped)
{
    paint_source(9, false, true);
    round_trip("-f ci4");
    cr_assert_eq(run("in.png -o raw.GZ", "-f ci4"), 0);
    cr_assert_eq(run("raw.GZ -w 22 -o again.png", "-f ci4"), 0);
    cr_assert_eq(shell("cmp out.png again.png"), 0);
}

Test(texture, refuses_bad_input_and_writes_nothing)
{
    static const char *const cases[][2] = {
        {"raw -w 22 -f ci4 --tlut short", "has index"},
        {"raw -w 22 -f ci4 --tlut odd", "two bytes"},
        {"raw -w 22 -f ci4 --tlut absent", "absent: No such file"},
        {"raw -w 23 -f ci4", "whole rows of 12"},
        {"raw -w 5 -f yuv16", "pairs"},
        {"cut.gz -w 1 -f i8", "unexpected end"},
        {"/dev/zero -w 1", "over 4096 rows"},
        {"raw", "cannot read it as a PNG"},
        {"in.png -w 22", "--width is for"},
        {"in.png -f ci2", "--format must be"},
        {"in.png --tlut x", "has no TLUT"},
        {"in.png -f ci4 --tlut new", "of its own"},
        {"in.png -f ci4 --tlut absent/tlut", "cannot write"},
        {"in.png -f ci4 --tlut x --array a", "holds the TLUT"},
        {"in.png --tiles", "not whole cells of 8x8"},
        {"in.png --tiles -f i4", "ci4 or ci8"},
        {"in.png --sprites 24x8", "--sprites must be"},
        {"in.png --array 'a;'", "identifier"}};
    paint_source(16, false, false);
    round_trip("-f ci4");
    cr_assert_eq(shell("printf abcd >short; printf abc >odd; gzip <raw | head -c 20 >cut.gz"), 0);
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        cr_assert_eq(run(cases[n][0], "-o new"), 2, "%s", cases[n][0]);
        load("stderr");
        cr_assert(strstr((char *)file, cases[n][1]), "%s", file);
        cr_assert_neq(access("new", F_OK), 0, "%s", cases[n][0]);
    }
}

enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 240 };

static uint8_t art[SCREEN_HEIGHT][SCREEN_WIDTH][4], shown[SCREEN_HEIGHT][SCREEN_WIDTH][4];

/* 40 patterns, flipped every way, in five sets of 15 colours. Clear pixels are black. */
static void paint_tiled_art(void)
{
    for (size_t y = 0; y < SCREEN_HEIGHT; y++) {
        for (size_t x = 0; x < SCREEN_WIDTH; x++) {
            size_t cell = y / 8 * 41 + x / 8;
            size_t s = (x ^ (y & 8 ? 7 : 0)) % 8, t = (y ^ (y & 16 ? 7 : 0)) % 8;
            uint64_t seed = cell % 40 * 64 + t * 8 + s;
            seed *= seed * seed;
            uint8_t index = (uint8_t)scene_random(&seed, 16);
            uint8_t color[4] = {(uint8_t)(16 * index), (uint8_t)(cell % 5 * 48), 64, 255};
            memcpy(art[y][x], index ? color : (uint8_t[4]){0}, 4);
        }
    }
}

static void cut_art(uint32_t height, const char *options)
{
    save_png(
        (struct spng_ihdr){SCREEN_WIDTH, height, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
        art, height * sizeof *art);
    cr_assert_eq(run("in.png -o cut", options), 0);
}

static size_t load_halfwords(const char *path, uint16_t *to)
{
    size_t count = load(path) / 2;
    for (size_t i = 0; i < count; i++)
        to[i] = (uint16_t)(file[2 * i] | file[2 * i + 1] << 8);
    return count;
}

/* Draws what was cut, and returns the largest error in five bits. */
static int error_of_cut(uint32_t height, bool is_8bit, bool as_sprites)
{
    static uint16_t map[40 * 30], colors[256], window[HTX_DS_WINDOW_LENGTH], oam[HTX_DS_OAM_LENGTH];
    size_t cells = load_halfwords("cut.map.bin", map);
    htx_ds_palette palette = {colors, load_halfwords("cut.pal.bin", colors)};
    htx_ds_tiles tiles = {file, load("cut.img.bin")};
    htx_ds_scene scene = {.palette = palette, .layers[0] = {.tiles = tiles, .is_8bit = is_8bit}};
    htx_ds_clear_oam(oam);
    for (size_t i = 0; as_sprites && i < cells; i++) { /* of 32x16 */
        oam[4 * i] =
            (uint16_t)(i / 10 * 16 | HTX_DS_ATTR0_WIDE | (is_8bit ? HTX_DS_ATTR0_8BIT : 0));
        oam[4 * i + 1] = (uint16_t)(i % 10 * 32 | 2 << HTX_DS_ATTR1_SIZE_SHIFT);
        oam[4 * i + 2] = map[i];
    }
    if (as_sprites)
        scene.sprites = (htx_ds_sprites){.oam = oam, .tiles = tiles, .palette = palette};
    else
        htx_ds_scroll_world(&(htx_ds_world){map, 40, height / 8}, 0, 0, window, &scene.layers[0]);

    htx_context *context = context_of((htx_desc){0});
    htx_image screen = {.width = SCREEN_WIDTH, .height = height, .size = HTX_16BIT};
    assert_ok(context, htx_ds_draw(context, &scene, &screen, 1 << 20));
    assert_ok(context, htx_read_rgba8(context, &screen, **shown, sizeof *shown));
    htx_destroy(context);
    int largest = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < SCREEN_WIDTH; x++)
            for (size_t k = 0; k < 3; k++) {
                int error = abs((shown[y][x][k] >> 3) - (art[y][x][k] * 31 + 127) / 255);
                largest = error > largest ? error : largest;
            }
    return largest;
}

Test(texture, cuts_tiles_that_draw_as_the_picture)
{
    paint_tiled_art();
    cut_art(SCREEN_HEIGHT, "--tiles");
    cr_assert_eq(load("stderr"), 0);
    cr_assert_eq(load("cut.img.bin"), 40 * 32);
    cr_assert_eq(load("cut.pal.bin"), 5 * 32);
    cr_assert_eq(error_of_cut(SCREEN_HEIGHT, false, false), 0);
    cut_art(SCREEN_HEIGHT, "--tiles -f ci8");
    cr_assert_eq(error_of_cut(SCREEN_HEIGHT, true, false), 0);
    cut_art(64, "--sprites 32x16 -f ci8");
    cr_assert_eq(error_of_cut(64, true, true), 0);
    cr_assert_eq(run("in.png --tiles", "-o level.h"), 0);
    load("level.h");
    cr_assert(strstr((char *)file, "level_ds_width = 40, level_ds_height = 8") &&
              strstr((char *)file, "short level_ds_map[320] = {\n    0x"));
}

Test(texture, reduces_tiles_with_too_many_colours_and_says_so)
{
    for (size_t y = 0; y < 64; y++)
        for (size_t x = 0; x < SCREEN_WIDTH; x++)
            memcpy(art[y][x], (uint8_t[]){(uint8_t)(x * 3 / 4), (uint8_t)(4 * y), 0, 255}, 4);
    cut_art(64, "--sprites 32x16");
    load("stderr");
    cr_assert(strstr((char *)file, "were reduced"));
    cr_assert_leq(error_of_cut(64, false, true), 2);

    uint64_t seed = 1;
    for (size_t y = 0; y < SCREEN_HEIGHT; y++)
        for (size_t x = 0; x < SCREEN_WIDTH; x++)
            memcpy(art[y][x], (uint8_t[]){scene_random(&seed, 2) ? 255 : 0, 0, 0, 255}, 4);
    save_png((struct spng_ihdr){SCREEN_WIDTH, SCREEN_HEIGHT, 8,
                                .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
             art, sizeof art);
    cr_assert_eq(run("in.png --tiles", "-o noise"), 2);
    load("stderr");
    cr_assert(strstr((char *)file, "192,200 is one too many"), "%s", file);
}

Test(texture, cuts_an_indexed_png_with_its_own_banks)
{
    struct spng_plte colors = {.n_entries = 40, .entries[35] = {.blue = 255}};
    uint8_t indices[8][16] = {{1, 2, [8] = 35}};
    save_indexed((struct spng_ihdr){16, 8, 8, .color_type = SPNG_COLOR_TYPE_INDEXED}, indices,
                 sizeof indices, &colors, &(struct spng_trns){.n_type3_entries = 1});
    cr_assert_eq(run("in.png -o cut", "--tiles"), 0);
    cr_assert(load("cut.img.bin") == 64 && file[0] == 0x21 && file[32] == 3);
    cr_assert(load("cut.map.bin") == 4 && file[2] == 1 && file[3] == 0x20);
    cr_assert(load("cut.pal.bin") == 3 * 32 && file[71] == 0x7C);
}
