/* Kinds of fault that other S2DEX renderers have shipped. Each test sweeps the kind, and compares
 * the emitted words with the microcode's, the pixels with what they must be, or both. */
#include "tests/unit/s2dex/support.h"

#include <string.h>

S2DEX_SUITE(s2dex_known_faults);

static void add_every_sprite_command(htx_sprite sprite)
{
    uint32_t address = put_sprite(sprite);
    ADD(obj_rectangle, address);
    ADD(obj_rectangle_r, address);
    ADD(obj_sprite, address);
}

static void add_bg(htx_bg bg, bool copy)
{
    if (copy)
        ADD(bg_rect_copy, put_copy_bg(bg));
    else
        ADD(bg_rect_1cyc, put_scale_bg(bg));
}

static void draw_bg(htx_bg bg, bool copy)
{
    set_drawing(true);
    add_screen(copy ? HTX_MODE_COPY : HTX_MODE_1CYCLE);
    add_bg(bg, copy);
    OK(run());
}

/* The image is a ring of texels, which the frame shows from (imageX, imageY) on. */
static void expect_ring(const htx_bg *bg)
{
    int image_w = bg->image_w_10_2 / 4;
    int frame_w = bg->frame_w_10_2 / 4;
    int wrong = 0;
    for (int y = 0; y < bg->frame_h_10_2 / 4; y++) {
        for (int x = 0; x < frame_w && y + bg->frame_y_10_2 / 4 >= 0; x++) {
            int texel = (bg->image_y_10_5 / 32 + y) * image_w + bg->image_x_10_5 / 32 +
                        (bg->flip ? frame_w - 1 - x : x);
            texel %= image_w * (bg->image_h_10_2 / 4);
            wrong +=
                pixel_at(x, y + bg->frame_y_10_2 / 4) != halfword_at(IMAGE + 2 * (uint32_t)texel);
        }
    }
    cr_expect_eq(wrong, 0, "%d pixels are wrong from (%d, %d)", wrong, bg->image_x_10_5 / 32,
                 bg->image_y_10_5 / 32);
}

Test(s2dex_known_faults, zero_scales)
{
    set_drawing(true);
    EACH_GENERATION
    {
        for (int zeros = 1; zeros < 16; zeros++) {
            uint16_t scale[4];
            for (int i = 0; i < 4; i++)
                scale[i] = zeros >> i & 1 ? 0 : 700;
            htx_sprite sprite = square_sprite(40, 24, 16);
            sprite.scale_w_5_10 = scale[0];
            sprite.scale_h_5_10 = scale[1];
            htx_bg bg = plain_bg(64, 48, 40, 30);
            bg.scale.w_5_10 = scale[0];
            bg.scale.h_5_10 = scale[1];
            add_screen(HTX_MODE_1CYCLE);
            add(htx_dp_set_scissor(0, 0, 64, 48));
            ADD(obj_matrix,
                put_matrix((htx_matrix){65536, 0, 0, 65536, {8, 8, scale[2], scale[3]}}));
            add_every_sprite_command(sprite);
            add_bg(bg, false);
            OK(run());
        }
    }
    expect_digest(0x0BF97386);
}

Test(s2dex_known_faults, sprite_edges_at_quarter_pixels_in_every_render_mode)
{
    EACH_GENERATION
    {
        for (uint32_t mode = 0; mode < 128; mode++) {
            ADD(obj_render_mode, mode);
            for (int quarter = 0; quarter < 16; quarter++)
                add_every_sprite_command(square_sprite(80 + quarter % 4, 40 + quarter / 4, 16));
            OK(run());
        }
    }
    expect_digest(0x0803B967);
}

Test(s2dex_known_faults, an_unscaled_sprite_keeps_its_whole_border)
{
    set_drawing(true);
    for (int quarter = 0; quarter < 4; quarter++) {
        add_screen(HTX_MODE_1CYCLE);
        ADD(obj_load_txtr, put_texture(square_texture(16)));
        ADD(obj_rectangle, put_sprite(square_sprite(3 + quarter, 6 - quarter, 16)));
        OK(run());
        int wrong = 0;
        for (int y = -1; y <= 16; y++) {
            for (int x = -1; x <= 16; x++) {
                bool inside = x >= 0 && x < 16 && y >= 0 && y < 16;
                uint32_t texel = inside ? halfword_at((uint32_t)(IMAGE + 32 * y + 2 * x)) : 0;
                wrong += pixel_at(x + 1, y + 1) != texel;
            }
        }
        cr_expect_eq(wrong, 0);
    }
}

Test(s2dex_known_faults, no_row_comes_from_after_an_image_of_odd_height)
{
    for (int i = 0; i < 16; i++) {
        htx_bg bg = plain_bg(64, 31 + 2 * (i / 4), 40, 30);
        bg.image_x_10_5 = i & 2 ? 32 * 44 : 0;
        bg.image_y_10_5 = (uint16_t)(32 * (1 + i));
        draw_bg(bg, i & 1);
        expect_ring(&bg);
    }
    expect_digest(0x52A2E328);
}

Test(s2dex_known_faults, select_dl_calls_or_branches_when_the_status_differs)
{
    enum { OTHER = LIST + 0x800 };
    EACH_GENERATION
    {
        htx_gfx other[] = {htx_dp(HTX_OP_SET_FOG_COLOR, 0, 1),
                           htx_sp_end_display_list(n64.generation)};
        OK(htx_write_list(n64.context, OTHER, other, 2));
        for (uint32_t i = 0; i < 16; i++) {
            bool matches = i & 1;
            bool branch = i & 2;
            uint32_t sid = i & 12;
            htx_gfx pair[2];
            ADD(segment, 5, LIST);
            ADD(set_status, sid, matches ? 0xAB12 : 0xAB34);
            for (int again = 0; again < 2; again++)
                add_all(pair, (branch ? htx_sp_select_branch_dl : htx_sp_select_dl)(
                                  pair, n64.generation, 0x05000800, sid, 0x12, 0xFF));
            add(htx_dp(HTX_OP_SET_ENV_COLOR, 0, 2));
            OK(run());
            cr_expect_eq(count_emitted(HTX_OP_SET_FOG_COLOR), !matches);
            cr_expect_eq(count_emitted(HTX_OP_SET_ENV_COLOR), matches || !branch);
        }
    }
    expect_digest(0x0BCADE87);
}

Test(s2dex_known_faults, a_flipped_background_is_mirrored_from_any_column)
{
    for (int i = 0; i < 24; i++) {
        htx_bg bg = plain_bg(64, 40, 48, 36);
        bg.flip = HTX_FLIP_S;
        bg.image_x_10_5 = (uint16_t)(32 * (i / 2 * 5));
        bg.load = i & 1 ? HTX_BGLT_LOADBLOCK : HTX_BGLT_LOADTILE;
        OK(htx_init_bg(&bg));
        draw_bg(bg, true);
        expect_ring(&bg);
    }
    expect_digest(0xBE1D95BC);
}

/* The same sprite is drawn whole, 100 pixels further right and down. */
Test(s2dex_known_faults, a_clipped_sprite_is_part_of_the_whole_one)
{
    set_drawing(true);
    for (int i = 0; i < 24; i++) {
        htx_sprite sprite = square_sprite(i & 4 ? -46 : -20, -12, 16);
        sprite.scale_w_5_10 = sprite.scale_h_5_10 = (uint16_t)(1024 >> i / 8);
        sprite.flags = (uint8_t)((i & 1 ? HTX_FLIP_S : 0) | (i & 2 ? HTX_FLIP_T : 0));
        add_screen(HTX_MODE_1CYCLE);
        ADD(obj_load_txtr, put_texture(square_texture(16)));
        ADD(obj_rectangle, put_sprite(sprite));
        sprite.x_10_2 += 400;
        sprite.y_10_2 += 400;
        ADD(obj_rectangle, put_sprite(sprite));
        OK(run());
        int wrong = 0;
        for (int at = 0; at < 70 * 70; at++)
            wrong += pixel_at(at % 70, at / 70) != pixel_at(100 + at % 70, 100 + at / 70);
        cr_expect_eq(wrong, 0);
        cr_expect_neq(pixel_at(0, 0), 0);
    }
    expect_digest(0x6F09B747);
}

Test(s2dex_known_faults, flipped_sprites_off_the_left_and_top)
{
    EACH_GENERATION
    {
        for (int i = 0; i < 4 * 64; i++) {
            htx_sprite sprite = square_sprite(-(i / 4), i / 4 % 7 - 5, 16);
            sprite.flags = i & 1 ? HTX_FLIP_S : HTX_FLIP_S | HTX_FLIP_T;
            ADD(obj_render_mode, i & 2 ? HTX_OBJRM_BILERP : 0);
            add_every_sprite_command(sprite);
            OK(run());
        }
    }
    expect_digest(0x8B4DE06B);
}

Test(s2dex_known_faults, strips_of_every_texel_size_width_and_alignment)
{
    static const int frame_widths[] = {160, 300, 320};
    static const uint8_t types[][2] = {{HTX_CI, HTX_4BIT},  {HTX_I, HTX_4BIT},
                                       {HTX_CI, HTX_8BIT},  {HTX_IA, HTX_8BIT},
                                       {HTX_IA, HTX_16BIT}, {HTX_RGBA, HTX_32BIT}};
    EACH_GENERATION
    {
        for (int i = 0; i < 6 * 3 * 3 * 18; i++) {
            htx_bg bg = plain_bg(320, 240, frame_widths[i / 6 % 3], 240);
            int way = i / 18 % 3;
            bg.format = types[i % 6][0];
            bg.size = types[i % 6][1];
            bg.load = way == 1 ? HTX_BGLT_LOADBLOCK : HTX_BGLT_LOADTILE;
            bg.image_x_10_5 = (uint16_t)(32 * (i / 54));
            OK(htx_init_bg(&bg));
            add_bg(bg, way < 2);
            OK(run());
        }
    }
    expect_digest(0xD988876A);
}

/* The TLUT is in the upper half of TMEM, where a strip that is too tall would land. */
Test(s2dex_known_faults, an_unaligned_ci4_strip_leaves_the_tlut_alone)
{
    set_drawing(true);
    for (uint32_t column = 0; column < 4; column++) {
        htx_bg bg = plain_bg(320, 240, 160, 240);
        bg.format = HTX_CI;
        bg.size = HTX_4BIT;
        bg.image_x_10_5 = (uint16_t)(32 * column);
        bg.load = column & 2 ? HTX_BGLT_LOADBLOCK : HTX_BGLT_LOADTILE;
        OK(htx_init_bg(&bg));
        add_screen(HTX_MODE_COPY);
        ADD(set_other_mode_h, 14, 2, HTX_MODE_TLUT);
        ADD(obj_load_txtr, put_texture((htx_texture){HTX_OBJLT_TLUT, IMAGE, HTX_GS_PAL_HEAD(0),
                                                     HTX_GS_PAL_NUM(16), .flag = 1}));
        add_bg(bg, true);
        OK(run());
        int wrong = 0;
        for (uint32_t at = 0; at < 156 * 239; at++) {
            uint32_t texel = at / 156 * 320 + at % 156 + column;
            uint32_t index = halfword_at(IMAGE + texel / 4 * 2) >> (12 - texel % 4 * 4) & 15;
            wrong += pixel_at((int)(at % 156), (int)(at / 156)) != halfword_at(IMAGE + 2 * index);
        }
        cr_expect_eq(wrong, 0);
    }
}

Test(s2dex_known_faults, a_background_clipped_at_the_top_wraps_past_its_last_row)
{
    for (int i = 0; i < 20; i++) {
        htx_bg bg = plain_bg(64, 48, 40, 44);
        bg.frame_y_10_2 = (int16_t)(-4 * (3 + i));
        bg.image_y_10_5 = (uint16_t)(32 * (38 + i));
        draw_bg(bg, i % 4 != 3);
        expect_ring(&bg);
    }
    expect_digest(0x55483B55);
}

Test(s2dex_known_faults, impossible_image_sizes_are_refused)
{
    static const uint16_t sizes_10_2[] = {0, 4096, 8192, 0x8000, 0xFFFC};
    for (size_t i = 0; i < sizeof sizes_10_2 / sizeof *sizes_10_2; i++) {
        htx_bg bg = plain_bg(64, 48, 40, 30);
        bg.image_w_10_2 = sizes_10_2[i];
        add_bg(bg, false);
        expect_refusal(HTX_ERR_COMMAND, "BgRect1Cyc at 0x010000: imageW");
        bg = plain_bg(64, 48, 40, 30);
        bg.image_h_10_2 = sizes_10_2[i];
        add_bg(bg, false);
        expect_refusal(HTX_ERR_COMMAND, "imageH");
    }
    htx_bg bg = plain_bg(64, 48, 40, 30);
    bg.image_w_10_2 = bg.copy.size_w = 0;
    add_bg(bg, true);
    expect_refusal(HTX_ERR_COMMAND, "BgRectCopy at 0x010000: tmemH or tmemSizeW is 0");
}

Test(s2dex_known_faults, a_frame_width_that_wraps_comes_to_an_end)
{
    EACH_GENERATION
    {
        for (int i = 0; i < 16; i++) {
            htx_bg bg = plain_bg(64, 48, 40, 30);
            bg.frame_x_10_2 = -64;
            bg.frame_w_10_2 = (uint16_t)(0x7FF0 + 0x1200 * (i / 2));
            add_bg(bg, i & 1);
            if (run() != HTX_OK)
                cr_expect_not_null(strstr(htx_message(n64.context), "frameW is too wide"));
        }
    }
    expect_digest(0x8F4850F8);
}

/* A task starts with alpha dither off. Were it on, it would lift some of these over 1. */
Test(s2dex_known_faults, transparent_texels_stay_so_if_the_list_sets_no_dither_mode)
{
    uint8_t texels[2 * 16 * 16];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = i == 1 ? 0xFF : 0xFE;
    OK(htx_write_rdram(n64.context, IMAGE, texels, sizeof texels));
    set_drawing(true);
    EACH_GENERATION
    {
        add_screen(HTX_MODE_1CYCLE);
        ADD(set_other_mode_l, 0, 2, HTX_RENDER_ALPHA_COMPARE);
        add(htx_dp(HTX_OP_SET_BLEND_COLOR, 0, 1));
        ADD(obj_load_txtr, put_texture(square_texture(16)));
        ADD(obj_rectangle, put_sprite(square_sprite(0, 0, 16)));
        OK(run());
        for (int at = 0; at < 16 * 16; at++)
            cr_assert_eq(pixel_at(at % 16, at / 16), at ? 0 : 0xFEFF);
    }
    expect_digest(0xB620AB00);
}

Test(s2dex_known_faults, images_and_structures_are_found_in_any_segment)
{
    set_drawing(true);
    EACH_GENERATION
    {
        for (uint32_t segment = 1; segment < 16; segment += 2) {
            bool copy = segment & 2;
            htx_bg bg = plain_bg(64, 48, 40, 30);
            htx_texture texture = square_texture(16);
            texture.address = bg.address = segment << 24 | (IMAGE - HEAP);
            add_screen(copy ? HTX_MODE_COPY : HTX_MODE_1CYCLE);
            ADD(segment, segment, 0x80000000 | HEAP);
            ADD(obj_load_txtr, segment << 24 | (put_texture(texture) - HEAP));
            add_bg(bg, copy);
            OK(run());
            expect_ring(&bg);
        }
    }
    expect_digest(0x50AF6F79);
}
