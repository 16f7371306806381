/* Balloons at dawn, drawn with S2DEX's direct calls: six scrolling backgrounds, and a few hundred
 * scaled and rotated sprites. Every image stays in host memory. */
#include "balloons_art.h"
#include "example.h"
#include "tools/common/common.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>

#include <math.h>

enum { WIDTH = 640, HEIGHT = 360, SUN_X = 432, SUN_Y = 168 };

static balloons_art art;
static uint32_t frame_number;
static htx_context *n64;
static char *summary;

static void check(htx_status status)
{
    if (status != HTX_OK)
        die("%s", htx_message(n64));
}

static void run(htx_gfx command)
{
    check(htx_run_command(n64, command));
}

/* The combiner makes black texels the environment colour and white ones the primitive colour. Both
 * are RGBA. Alpha is the texel's times the primitive colour's, or just the second if `solid`. */
static void set_colors(uint32_t black, uint32_t white, bool solid)
{
    run(solid ? htx_dp(HTX_OP_SET_COMBINE, 0x30FE61, 0x55FEF77B)
              : htx_dp(HTX_OP_SET_COMBINE, 0x309661, 0x552EFF7F));
    run(htx_dp(HTX_OP_SET_ENV_COLOR, 0, black));
    run(htx_dp(HTX_OP_SET_PRIM_COLOR, 0, white));
}

static int16_t quarters(float pixels)
{
    return (int16_t)lroundf(4 * pixels);
}

/* Loads a mask, unless the status cache says that it is loaded, and describes it as a sprite. */
static htx_sprite sprite_of(mask_name name, float left, float top, float width, float height)
{
    htx_texture texture = {.type = HTX_OBJLT_TXTRBLOCK,
                           .length = HTX_GS_TB_TSIZE(MASK_SIDE * MASK_SIDE, HTX_8BIT),
                           .rows = HTX_GS_TB_TLINE(MASK_SIDE, HTX_8BIT),
                           .flag = 1 + name,
                           .mask = UINT32_MAX};
    check(htx_obj_load_txtr(n64, &texture, art.masks[name], sizeof(mask)));
    return (htx_sprite){.x_10_2 = quarters(left),
                        .y_10_2 = quarters(top),
                        .scale_w_5_10 = (uint16_t)HTX_5_10(MASK_SIDE / width),
                        .scale_h_5_10 = (uint16_t)HTX_5_10(MASK_SIDE / height),
                        .image_w_10_5 = HTX_10_5(MASK_SIDE),
                        .image_h_10_5 = HTX_10_5(MASK_SIDE),
                        .stride = HTX_GS_PIX2TMEM(MASK_SIDE, HTX_8BIT),
                        .format = HTX_I,
                        .size = HTX_8BIT};
}

/* An upright sprite, by its centre. */
static void stamp(mask_name name, uint32_t color, float x, float y, float width, float height)
{
    htx_sprite sprite = sprite_of(name, x - width / 2, y - height / 2, width, height);
    set_colors(color, color, false);
    check(htx_obj_rectangle(n64, &sprite));
}

static void pivot(float x, float y, float angle, float scale)
{
    int32_t cosine = HTX_15_16(scale * cosf(angle));
    int32_t sine = HTX_15_16(scale * sinf(angle));
    htx_obj_matrix(n64, &(htx_matrix){.a_15_16 = cosine,
                                      .b_15_16 = -sine,
                                      .c_15_16 = sine,
                                      .d_15_16 = cosine,
                                      .sub = {.x_10_2 = quarters(x), .y_10_2 = quarters(y)}});
}

/* A sprite that turns with the pivot, with its centre `below` it. */
static void hang(mask_name name, uint32_t color, float below, float side)
{
    htx_sprite sprite = sprite_of(name, -side / 2, below - side / 2, side, side);
    set_colors(color, color, false);
    check(htx_obj_sprite(n64, &sprite));
}

/* Draws a layer from the row `top` down, moved left by `scroll` texels. */
static void draw_layer(layer image, int top, float scroll, uint16_t scale_5_10)
{
    /* The microcode cannot draw a frame of over about 500 16-bit texels. */
    enum { HALF = WIDTH / 2 };
    htx_bg bg = {.image_w_10_2 = HTX_10_2(LAYER_WIDTH),
                 .image_h_10_2 = HTX_10_2(LAYER_HEIGHT),
                 .frame_y_10_2 = (int16_t)HTX_10_2(top),
                 .frame_w_10_2 = HTX_10_2(HALF),
                 .frame_h_10_2 = (uint16_t)HTX_10_2(HTX_5_10(LAYER_HEIGHT - 3) / scale_5_10),
                 .format = HTX_IA,
                 .size = HTX_16BIT,
                 .scale = {.w_5_10 = scale_5_10, .h_5_10 = scale_5_10}};
    htx_scroll_bg(&bg, HTX_10_5(fmodf(scroll, LAYER_WIDTH)), 0);
    for (int half = 0; half < 2; half++) {
        bg.frame_x_10_2 = (int16_t)HTX_10_2(HALF * half);
        check(htx_bg_rect_1cyc(n64, &bg, image, sizeof(layer)));
        htx_scroll_bg(&bg, HALF * scale_5_10 / 32, 0);
    }
    /* A background overwrites TMEM and leaves the status as it was. */
    run(htx_sp_set_status(HTX_S2DEX2, 0, 0));
}

static void draw_sky(float time)
{
    enum { BANDS = 5, BAND_HEIGHT = 44 };
    static const uint32_t stops[BANDS + 1] = {0x14184AFF, 0x322A6EFF, 0x6C3F88FF,
                                              0xC45F86FF, 0xFB9A78FF, 0xFFD596FF};
    for (int i = 0; i < BANDS; i++) {
        htx_sprite band = sprite_of(RAMP, 0, (float)(i * BAND_HEIGHT), WIDTH + 8, BAND_HEIGHT + 1);
        set_colors(stops[i], stops[i + 1], true);
        check(htx_obj_rectangle(n64, &band));
    }
    for (int i = 0; i < 110; i++) {
        float height = scatter(i, 1) * scatter(i, 2);
        float size = i % 14 ? 0.04F + 0.03F * scatter(i, 3) : 0.17F;
        pivot(WIDTH * scatter(i, 0), 120 * height, i % 14 ? 0.8F : time / 90, size);
        hang(i % 14 ? GLOW : SPARKLE, 0xFFF4E800 | (uint32_t)(255 * (1 - height)), 0, MASK_SIDE);
    }
    stamp(GLOW, 0xFFB070D0, SUN_X, SUN_Y, 760, 330);
    set_colors(0x63397FE0, 0xFFC79AE0, false);
    draw_layer(art.clouds, -14, 60 + time / 16, HTX_5_10(0.9375));
    stamp(GLOW, 0xFFF0B8FF, SUN_X, SUN_Y, 230, 230);
    stamp(DISC, 0xFFFBE6FF, SUN_X, SUN_Y, 58, 58);
}

typedef struct balloon {
    int behind_ridge;
    float x, y, scale;
    mask_name pattern;
    uint32_t cloth, stripes;
} balloon;

static void draw_balloon(const balloon *it, float time)
{
    float phase = it->x + time / 70;
    uint32_t shadow = it->scale < 0.5F ? 0x5C3A7800 : 0x26164400;
    pivot(it->x, it->y + 4 * it->scale * cosf(phase), 0.14F * sinf(phase), it->scale);
    hang(BASKET, shadow | 0xFF, 37, 20);
    hang(BALLOON, it->cloth, 0, MASK_SIDE);
    hang(it->pattern, it->stripes, 0, MASK_SIDE);
    hang(BALLOON_SHADE, shadow | 0xC0, 0, MASK_SIDE);
    hang(BALLOON_SHINE, 0xFFD890A0, 0, MASK_SIDE);
    hang(GLOW, 0xFFE8A0FF, 31, 18);
}

/* Where a column of a ridge is on the screen, once it has scrolled. */
static float scrolled(float column, float scroll)
{
    enum { MARGIN = (LAYER_WIDTH - WIDTH) / 2 };
    return fmodf(column + MARGIN + LAYER_WIDTH - fmodf(scroll, LAYER_WIDTH), LAYER_WIDTH) - MARGIN;
}

static void draw_pines(int ridge, float top, float scroll, uint32_t color)
{
    bool nearest = ridge == RIDGES - 1;
    for (int i = 0; i < (nearest ? 60 : 260); i++) {
        float column = LAYER_WIDTH * scatter(i, ridge);
        float size = (nearest ? 72.0F : 20.0F) * (0.45F + 0.55F * scatter(i, 9));
        bool in_clearing = nearest && column > 60 && column < 470;
        if (!in_clearing)
            stamp(PINE, color, scrolled(column, scroll), top + skyline(ridge, column) - size / 3,
                  size, size);
    }
}

static void draw_windmill(float x, float ground, uint32_t color, float time)
{
    stamp(TOWER, color, x, ground - 34, 80, 80);
    for (int sail = 0; sail < 4; sail++) {
        pivot(x, ground - 62, 0.45F + time / 60 + 1.5708F * (float)sail, 1);
        hang(SAIL, color, -25, 54);
    }
    stamp(GLOW, 0xFFB050C0, x, ground - 12, 30, 30);
    stamp(DISC, 0xFFE0A0FF, x, ground - 12, 5, 8);
}

static void draw_land(float time)
{
    static const struct {
        int top;
        uint32_t rock, haze;
    } ridges[RIDGES] = {{128, 0xA2608EFF, 0xFFC096FF},
                        {172, 0x6F4584FF, 0xEE9490FF},
                        {210, 0x4A3470FF, 0xB86C8CFF},
                        {252, 0x2C2454FF, 0x74497AFF},
                        {282, 0x120F2CFF, 0x1A1438FF}};
    static const balloon balloons[] = {
        {1, 352, 150, 0.24F, BALLOON_BANDS, 0xC8608CFF, 0xF0A890FF},
        {1, 528, 172, 0.2F, BALLOON_GORES, 0xB0608CFF, 0xF0A890FF},
        {1, 62, 128, 0.3F, BALLOON_GORES, 0x7C6CB8FF, 0xF0B0A8FF},
        {2, 480, 112, 0.42F, BALLOON_GORES, 0xE06078FF, 0xFFC898FF},
        {2, 300, 196, 0.48F, BALLOON_BANDS, 0x5890B0FF, 0xF8D0B0FF},
        {3, 570, 84, 0.85F, BALLOON_BANDS, 0x20A0A8FF, 0xFFE8C0FF},
        {3, 396, 236, 0.62F, BALLOON_GORES, 0xF8A838FF, 0xD84858FF},
        {4, 222, 96, 1.45F, BALLOON_GORES, 0xE83850FF, 0xFFE8C8FF},
    };
    for (int i = 0; i < RIDGES; i++) {
        for (size_t k = 0; k < sizeof balloons / sizeof *balloons; k++)
            if (balloons[k].behind_ridge == i)
                draw_balloon(&balloons[k], time);
        float scroll = time * (float)(1 << i) / 16;
        float top = (float)ridges[i].top;
        if (i >= 3)
            draw_pines(i, top, scroll, ridges[i].rock);
        set_colors(ridges[i].rock, ridges[i].haze, false);
        draw_layer(art.ridges[i], ridges[i].top, scroll, HTX_5_10(1));
        if (i == 1)
            stamp(GLOW, 0xFFD09070, SUN_X, SUN_Y + 10, 420, 240);
        if (i == RIDGES - 1)
            draw_windmill(scrolled(136, scroll), top + skyline(i, 136), ridges[i].rock, time);
    }
    for (int i = 0; i < 7; i++) {
        pivot(330 + 17 * (float)i, 92 + 7 * fabsf((float)i - 4) + 9 * scatter(i, 5),
              0.7F * scatter(i, 6) - 0.35F, 0.17F + 0.1F * scatter(i, 7));
        hang(BIRD, 0x2C1C50FF, 0, MASK_SIDE);
    }
}

static htx_status draw(htx_context *context, const htx_image *screen)
{
    n64 = context;
    run(htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, WIDTH, screen->address));
    run(htx_dp_set_scissor(0, 0, WIDTH, HEIGHT));
    run(htx_dp(HTX_OP_SET_OTHER_MODES,
               HTX_MODE_1CYCLE | HTX_MODE_BILERP | HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 |
                   HTX_MODE_COLOR_DITHER_OFF | HTX_MODE_ALPHA_DITHER_PATTERN,
               HTX_RENDER_FORCE_BLEND | HTX_RENDER_IMAGE_READ | HTX_RENDER_COVERAGE_FULL |
                   HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY,
                               HTX_BLEND_B_INVERSE)));
    htx_obj_render_mode(context, HTX_OBJRM_BILERP);
    draw_sky((float)frame_number);
    draw_land((float)frame_number);

    htx_stats stats = htx_get_stats(context);
    summary =
        format_text("the %s back end (%llu pixels, %llu of them on the reference)",
                    htx_backend_name(htx_get_desc(context)->backend),
                    (unsigned long long)stats.pixels, (unsigned long long)stats.reference_pixels);
    return HTX_OK;
}

int main(int argc, char **argv)
{
    if (argc > 3 || (argc > 1 && argv[1][0] == '-'))
        return example_usage("balloons [OUT.png [FRAME]]");
    const char *path = argc > 1 ? argv[1] : "balloons.png";
    frame_number = argc > 2 ? parse_number("FRAME", argv[2], 0, 1000000) : 0;
    paint_art(&art);
    int status = example_run(draw,
                             (htx_image){.address = 0x100000,
                                         .width = WIDTH,
                                         .height = HEIGHT,
                                         .format = HTX_RGBA,
                                         .size = HTX_32BIT},
                             path);
    print("%s: drawn by %s\n", path, summary);
    return status;
}
