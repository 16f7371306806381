/* The command, on inputs that a shell script cannot make: lists that break rules, and PNG files. */
#define _POSIX_C_SOURCE 200809L
#include "tests/support/capture.h"

#include <halftexel/s2dex.h>
#include <spng.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIST = 0x2000, STRUCTURE = 0x3000, IMAGE = 0x8000 };

static char path[] = "/tmp/halftexel-command-XXXXXX";
static char picture_path[sizeof path + 4];
static char printed[4096];
static htx_context *context;

static void set_up(void)
{
    cr_assert_eq(close(mkstemp(path)), 0);
    (void)snprintf(picture_path, sizeof picture_path, "%s.png", path);
    context = context_of((htx_desc){.layout = HTX_LAYOUT_CONSOLE});
}

static void tear_down(void)
{
    htx_destroy(context);
    unlink(path);
    unlink(picture_path);
}

TestSuite(command, .init = set_up, .fini = tear_down);

static void save(const char *to, const void *bytes, size_t size)
{
    FILE *file = fopen(to, "wb");
    cr_assert(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

/* The input is a raw dump of the context's memory, in the console's order. */
static int run(const char *command, const char *more)
{
    save(path, htx_get_desc(context)->rdram, 1 << 16);
    char line[1024];
    (void)snprintf(line, sizeof line,
                   "'%s' %s %s %s --list 0x8000%04X --generation 2 --byte-order big 2>&1", PROGRAM,
                   command, path, more, LIST);
    FILE *output = popen(line, "r");
    printed[fread(printed, 1, sizeof printed - 1, output)] = '\0';
    int status = pclose(output);
    return WEXITSTATUS(status);
}

static void write_list(uint32_t modes, htx_gfx first, htx_gfx second)
{
    htx_gfx list[] = {htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, FRAME_SIDE, FRAME_ADDRESS),
                      htx_dp_set_scissor(0, 0, FRAME_SIDE, FRAME_SIDE),
                      htx_dp(HTX_OP_SET_OTHER_MODES, modes, 0),
                      first,
                      second,
                      htx_sp_end_display_list(HTX_S2DEX2)};
    htx_write_list(context, LIST, list, sizeof list / sizeof *list);
}

static void expect_warning(const char *rule)
{
    cr_assert_eq(run("list", "--warnings"), rule != NULL, "%s: %s", rule, printed);
    cr_assert(rule ? strstr(printed, rule) != NULL : !*printed, "%s: %s", rule, printed);
}

static htx_bg background(uint16_t width, uint16_t load)
{
    htx_bg bg = {.image_w_10_2 = (uint16_t)(4 * width),
                 .image_h_10_2 = 128,
                 .frame_w_10_2 = 128,
                 .frame_h_10_2 = 128,
                 .address = IMAGE,
                 .load = load,
                 .size = HTX_16BIT};
    cr_assert_eq(htx_init_bg(&bg), HTX_OK);
    return bg;
}

static void expect_of_bg(htx_bg bg, uint32_t modes, const char *rule)
{
    htx_write_copy_bg(context, STRUCTURE, &bg);
    write_list(modes, htx_sp_bg_rect_copy(HTX_S2DEX2, STRUCTURE), htx_sp_noop(HTX_S2DEX2));
    expect_warning(rule);
}

Test(command, warns_of_backgrounds_that_break_the_rules)
{
    htx_bg good = background(40, HTX_BGLT_LOADTILE);
    expect_of_bg(good, HTX_MODE_COPY, NULL);
    expect_of_bg(good, HTX_MODE_1CYCLE, "rule=cycle-type");
    expect_of_bg(background(42, HTX_BGLT_LOADTILE), HTX_MODE_COPY, "rule=alignment");
    expect_of_bg(background(28, HTX_BGLT_LOADTILE), HTX_MODE_COPY, "rule=frame-size");
    htx_bg bg = background(32, HTX_BGLT_LOADTILE);
    expect_of_bg(bg, HTX_MODE_COPY, NULL);
    bg.image_x_10_5 = 32;
    expect_of_bg(bg, HTX_MODE_COPY, "to scroll in X");
    good.address += 4;
    expect_of_bg(good, HTX_MODE_COPY, "imagePtr, 0x008004");
}

Test(command, warns_of_a_copy_background_with_a_fraction_or_stale_fields)
{
    const htx_bg good = background(40, HTX_BGLT_LOADTILE);
    htx_bg bg = good;
    bg.image_y_10_5 = 32;
    expect_of_bg(bg, HTX_MODE_COPY, NULL);
    bg.image_y_10_5 = 33;
    expect_of_bg(bg, HTX_MODE_COPY, "rule=copy-fraction");
    bg = good;
    bg.image_w_10_2 *= 2;
    expect_of_bg(bg, HTX_MODE_COPY, "rule=init-bg");
    cr_assert_eq(htx_init_bg(&bg), HTX_OK);
    expect_of_bg(bg, HTX_MODE_COPY, NULL);
    bg.flip = HTX_FLIP_T;
    expect_of_bg(bg, HTX_MODE_COPY, "rule=ignored-flag");
}

static void expect_of_scaled_bg(uint32_t address, uint16_t scale_w_5_10, const char *rule)
{
    htx_bg bg = background(40, HTX_BGLT_LOADTILE);
    bg.address = address;
    bg.scale.w_5_10 = scale_w_5_10;
    bg.scale.h_5_10 = 1024;
    htx_write_scale_bg(context, STRUCTURE, &bg);
    write_list(HTX_MODE_1CYCLE | HTX_MODE_FILTER_0, htx_dp_combine_texel(),
               htx_sp_bg_rect_1cyc(HTX_S2DEX2, STRUCTURE));
    expect_warning(rule);
}

Test(command, warns_of_scaled_backgrounds_that_break_the_rules)
{
    expect_of_scaled_bg(0x1000, 512, NULL);
    expect_of_scaled_bg(0xFF8, 512, "rule=image-address");
    expect_of_scaled_bg(0x1000, 0, "rule=zero-scale");
}

Test(command, warns_of_a_render_mode_that_shrinks_twice)
{
    const uint32_t flags[] = {HTX_OBJRM_SHRINKSIZE_1, HTX_OBJRM_SHRINKSIZE_2,
                              HTX_OBJRM_SHRINKSIZE_1 | HTX_OBJRM_SHRINKSIZE_2};
    for (size_t i = 0; i < 3; i++) {
        write_list(0, htx_sp_obj_render_mode(HTX_S2DEX2, flags[i]), htx_sp_noop(HTX_S2DEX2));
        expect_warning(i == 2 ? "rule=render-mode" : NULL);
    }
}

Test(command, warns_of_loads_that_break_the_rules)
{
    const struct {
        uint16_t first, count;
        const char *rule;
    } cases[] = {
        {256, 256, NULL}, {255, 16, "rule=tlut-address"}, {257, 256, "rule=tmem-overflow"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        htx_texture tlut = {HTX_OBJLT_TLUT, IMAGE, cases[i].first,
                            (uint16_t)HTX_GS_PAL_NUM(cases[i].count), .flag = 1};
        htx_write_texture(context, STRUCTURE, &tlut);
        write_list(0, htx_sp_obj_load_txtr(HTX_S2DEX2, STRUCTURE), htx_sp_noop(HTX_S2DEX2));
        expect_warning(cases[i].rule);
    }
}

Test(command, knows_the_widths_that_loadblock_can_load)
{
    static const uint16_t listed[] = {32, 36, 40, 48, 64, 72, 76, 100, 108, 128, 328, 912};
    static const uint16_t unlisted[] = {44, 52, 56, 60, 68, 80, 96, 104, 320, 640};
    for (size_t i = 0; i < sizeof listed / sizeof *listed; i++)
        expect_of_bg(background(listed[i], HTX_BGLT_LOADBLOCK), HTX_MODE_COPY, NULL);
    for (size_t i = 0; i < sizeof unlisted / sizeof *unlisted; i++)
        expect_of_bg(background(unlisted[i], HTX_BGLT_LOADBLOCK), HTX_MODE_COPY,
                     "rule=loadblock-width");
}

static const htx_sprite plain_sprite = {0, 1024, 32 * 16, 0, 1024, 32 * 16, 4, .size = HTX_16BIT};

static void write_sprite(htx_sprite sprite, uint32_t address, uint32_t render_mode)
{
    htx_texture texture = {HTX_OBJLT_TXTRBLOCK,
                           IMAGE,
                           0,
                           (uint16_t)(32 * sprite.stride - 1),
                           (uint16_t)HTX_GS_CALC_DXT(sprite.stride),
                           .flag = 1};
    htx_write_texture(context, STRUCTURE, &texture);
    htx_write_sprite(context, STRUCTURE + HTX_TEXTURE_SIZE, &sprite);
    write_list(HTX_MODE_COPY, htx_sp_obj_render_mode(HTX_S2DEX2, render_mode),
               htx_sp_obj_load_tx_rect(HTX_S2DEX2, address));
}

Test(command, warns_of_sprites_that_break_the_rules)
{
    htx_sprite sprite = plain_sprite;
    sprite.tmem = 8;
    write_sprite(sprite, STRUCTURE, 0);
    expect_warning(NULL);
    write_sprite(sprite, STRUCTURE + 4, 0);
    expect_warning("rule=alignment");
    write_sprite(sprite, STRUCTURE, HTX_OBJRM_XLU);
    expect_warning("ignores G_OBJRM_XLU");
    sprite.tmem = 5;
    write_sprite(sprite, STRUCTURE, 0);
    expect_warning("rule=odd-row");
    sprite = plain_sprite;
    sprite.scale_w_5_10 = 512;
    write_sprite(sprite, STRUCTURE, 0);
    expect_warning("rule=copy-scale");
    sprite = plain_sprite;
    sprite.stride = 11;
    write_sprite(sprite, STRUCTURE, 0);
    expect_warning("rule=loadblock-width");
}

Test(command, names_the_command_of_a_list_that_goes_wrong)
{
    write_list(0, htx_sp_noop(HTX_S2DEX2), htx_sp_branch_list(HTX_S2DEX2, LIST + 24));
    cr_assert_eq(run("render", ""), 2);
    cr_assert(strstr(printed, "at 0x0020") && strstr(printed, "loop"), "%s", printed);
}

/* A 16x16 square of 32 greys on black, whose 5-bit values are widened in one of three ways. */
static void save_screenshot(int widening, uint8_t color_type, uint8_t depth, uint8_t interlace)
{
    static uint8_t bytes[FRAME_SIDE * FRAME_SIDE * 8];
    struct spng_plte palette = {.n_entries = 32};
    uint8_t wide[32];
    for (int i = 0; i < 32; i++) {
        wide[i] = (uint8_t)(widening == 0   ? i << 3
                            : widening == 1 ? i * 33 / 4
                                            : (i * 255 + 15) / 31);
        palette.entries[i] = (struct spng_plte_entry){wide[i], wide[i], wide[i], 255};
    }
    size_t channels = color_type == SPNG_COLOR_TYPE_TRUECOLOR         ? 3
                      : color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ? 4
                                                                      : 1;
    size_t pixel_size = channels * depth / 8;
    for (size_t i = 0; i < (size_t)FRAME_SIDE * FRAME_SIDE; i++) {
        size_t x = i % FRAME_SIDE;
        size_t y = i / FRAME_SIDE;
        size_t grey = x < 16 && y < 16 ? x + y / 8 * 16 : 0;
        memset(bytes + i * pixel_size,
               color_type == SPNG_COLOR_TYPE_INDEXED ? (int)grey : wide[grey], pixel_size);
    }

    FILE *file = fopen(picture_path, "wb");
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(png, file);
    spng_set_ihdr(png,
                  &(struct spng_ihdr){FRAME_SIDE, FRAME_SIDE, depth, color_type, 0, 0, interlace});
    if (color_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(png, &palette);
    cr_assert_eq(spng_encode_image(png, bytes, pixel_size * FRAME_SIDE * FRAME_SIDE, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE),
                 0);
    spng_ctx_free(png);
    cr_assert_eq(fclose(file), 0);
}

Test(command, matches_a_screenshot_however_it_was_saved)
{
    for (uint32_t i = 0; i < 16 * 16; i++) {
        uint32_t color = (i % 16 + i / 128 * 16) * 0x842 + 1;
        htx_write_rdram(context, IMAGE + 2 * i, (uint8_t[]){(uint8_t)(color >> 8), (uint8_t)color},
                        2);
    }
    write_sprite(plain_sprite, STRUCTURE, 0);
    static const uint8_t forms[][3] = {{SPNG_COLOR_TYPE_TRUECOLOR, 8, 0},
                                       {SPNG_COLOR_TYPE_TRUECOLOR, 16, 0},
                                       {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, 1},
                                       {SPNG_COLOR_TYPE_GRAYSCALE, 16, 1},
                                       {SPNG_COLOR_TYPE_INDEXED, 8, 0}};
    for (int i = 0; i < 15; i++) {
        save_screenshot(i / 5, forms[i % 5][0], forms[i % 5][1], forms[i % 5][2]);
        cr_assert_eq(run("diff", picture_path), 0, "%d: %s", i, printed);
    }

    htx_write_rdram(context, IMAGE + 2 * (16 * 3 + 5), (uint8_t[]){7 << 3 | 1}, 1);
    cr_assert_eq(run("diff", picture_path), 1);
    cr_assert(strstr(printed, "red        count=1 largest=2 left=5 top=3 right=5 bottom=3") &&
                  strstr(printed, "green      count=0"),
              "%s", printed);
}
