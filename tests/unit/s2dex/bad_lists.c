/* Lists that are malformed or past a limit. */
#include "tests/unit/s2dex/support.h"
#include "tools/generator/builder.h"

#include <halftexel/inspect.h>

S2DEX_SUITE(s2dex_bad_lists);

Test(s2dex_bad_lists, an_unknown_command_stops_the_list_after_what_came_before)
{
    EACH_GENERATION
    {
        add(htx_dp(HTX_OP_SET_FOG_COLOR, 0, 7));
        add((htx_gfx){0x42000000, 0x1234});
        add(htx_dp(HTX_OP_SET_FOG_COLOR, 0, 8));
        expect_refusal(HTX_ERR_COMMAND,
                       "command at 0x010008: 42000000 00001234 is not a command of S2DEX");
        cr_expect_eq(last_emitted(HTX_OP_SET_FOG_COLOR), 7);
        OK(run());
    }
}

static void add_changed(htx_gfx command, uint32_t flipped_bits)
{
    add((htx_gfx){command.w0 ^ flipped_bits, command.w1});
}

Test(s2dex_bad_lists, malformed_commands)
{
    EACH_GENERATION
    {
        htx_generation generation = n64.generation;
        add_changed(htx_sp_obj_load_tx_rect(generation, HEAP), 0x20);
        expect_refusal(HTX_ERR_COMMAND, "wrong size");
        add_changed(htx_sp_obj_load_txtr(generation, HEAP), 0x800000);
        expect_refusal(HTX_ERR_COMMAND, "wrong size");
        add_changed(htx_sp_obj_matrix(generation, HEAP), 4);
        expect_refusal(HTX_ERR_COMMAND, "neither a matrix nor a sub-matrix");
        add_changed(htx_sp_obj_render_mode(generation, 0), 8);
        expect_refusal(HTX_ERR_COMMAND, "ObjRenderMode at 0x010000");
        ADD(segment, 16, 0);
        expect_refusal(HTX_ERR_COMMAND, "the microcode's own data");
        ADD(set_status, 16, 0);
        expect_refusal(HTX_ERR_COMMAND, "the microcode's own data");
        ADD(set_other_mode_h, 0, 32, 0);
        expect_refusal(HTX_ERR_COMMAND, "opcode of the other modes");
        htx_gfx rectangle[3];
        htx_sp_texture_rectangle(rectangle, generation, (uint32_t[4]){0x24000000});
        add(rectangle[2]);
        expect_refusal(HTX_ERR_COMMAND, "no texture rectangle");
    }
}

Test(s2dex_bad_lists, malformed_textures)
{
    htx_texture texture = square_texture(16);
    texture.sid = 16;
    ADD(obj_load_txtr, put_texture(texture));
    expect_refusal(HTX_ERR_COMMAND, "ObjLoadTxtr at 0x010000: sid is 16");
    texture.sid = 0;
    texture.type = 0x103F;
    ADD(obj_load_tx_sprite, put_texture(texture));
    put_sprite(square_sprite(0, 0, 16));
    expect_refusal(HTX_ERR_COMMAND, "0x103F is no texture type");
    cr_expect_eq(n64.count, 0);
}

#define EXPECT_BAD_BG(command, kind, change, text)                                                 \
    do {                                                                                           \
        htx_bg bg = plain_bg(640, 48, 40, 30);                                                     \
        change;                                                                                    \
        ADD(command, put_##kind(bg));                                                              \
        expect_refusal(HTX_ERR_COMMAND, text);                                                     \
    } while (0)

Test(s2dex_bad_lists, backgrounds_that_would_run_away)
{
    EXPECT_BAD_BG(bg_rect_copy, copy_bg, bg.size = 4, "imageSiz");
    EXPECT_BAD_BG(bg_rect_copy, copy_bg, bg.load = 0, "imageLoad");
    EXPECT_BAD_BG(bg_rect_copy, copy_bg, bg.copy.h = 0, "guS2DInitBg");
    EXPECT_BAD_BG(bg_rect_copy, copy_bg, (bg.frame_x_10_2 = 0x7000, bg.frame_w_10_2 = 0x7000),
                  "overflows");
    EXPECT_BAD_BG(bg_rect_1cyc, scale_bg, bg.format = 5, "imageFmt");
    EXPECT_BAD_BG(bg_rect_1cyc, scale_bg, bg.frame_y_10_2 = -400, "no row inside the scissor");
    EXPECT_BAD_BG(bg_rect_1cyc, scale_bg, bg.frame_y_10_2 = 1000, "no row inside the scissor");
    EXPECT_BAD_BG(bg_rect_1cyc, scale_bg,
                  (bg.format = HTX_CI, bg.size = HTX_32BIT, bg.frame_w_10_2 = 2560),
                  "would never end");
}

Test(s2dex_bad_lists, addresses_outside_rdram)
{
    htx_gfx (*const builders[])(htx_generation, uint32_t) = {
        htx_sp_bg_rect_copy,     htx_sp_bg_rect_1cyc, htx_sp_obj_rectangle, htx_sp_obj_load_txtr,
        htx_sp_obj_load_tx_rect, htx_sp_obj_matrix,   htx_sp_obj_sprite};
    for (size_t i = 0; i < sizeof builders / sizeof *builders; i++) {
        add(builders[i](n64.generation, RDRAM_SIZE - 16));
        expect_refusal(HTX_ERR_ADDRESS, "at 0x010000: its structure at 0x1FFFF0 is outside RDRAM");
    }
    ADD(display_list, RDRAM_SIZE);
    expect_refusal(HTX_ERR_ADDRESS, "DisplayList at 0x010000: the list at 0x200000");
    ADD(branch_list, RDRAM_SIZE - 64); /* zeros, which are no-ops */
    expect_refusal(HTX_ERR_ADDRESS, "at 0x200000: the list is outside RDRAM");
}

Test(s2dex_bad_lists, calls_nest_up_to_the_limit)
{
    EACH_GENERATION
    {
        for (int depth = HTX_NESTING_MAX; depth <= HTX_NESTING_MAX + 1; depth++) {
            for (int i = 0; i < depth; i++) {
                ADD(display_list, n64.next + 3 * HTX_GFX_SIZE);
                add(htx_dp(HTX_OP_SET_FOG_COLOR, 0, 0));
                add(htx_sp_end_display_list(n64.generation));
            }
            if (depth > HTX_NESTING_MAX) {
                expect_refusal(HTX_ERR_LIMIT, "nested more than 34 deep");
            } else {
                OK(run());
                cr_expect_eq(count_emitted(HTX_OP_SET_FOG_COLOR), HTX_NESTING_MAX);
            }
        }
    }
}

Test(s2dex_bad_lists, loops_end_at_a_limit)
{
    ADD(branch_list, LIST);
    expect_refusal(HTX_ERR_LIMIT, "DisplayList at 0x010000: the task is over 1048576 commands");

    ADD(obj_sprite, put_sprite(square_sprite(0, 0, 16)));
    ADD(branch_list, LIST);
    expect_refusal(HTX_ERR_LIMIT, "ObjSprite at 0x010000: the task emits too many");
    cr_expect_leq(n64.count, HTX_TASK_RDP_WORDS_MAX);
    cr_expect_gt(n64.count, HTX_TASK_RDP_WORDS_MAX - 24);
}

static void expect_limit_on_pixels(htx_gfx command)
{
    set_drawing(true);
    add_screen(HTX_MODE_FILL);
    add(command);
    ADD(branch_list, n64.next - HTX_GFX_SIZE);
    expect_refusal(HTX_ERR_LIMIT, "the limit on pixels");
    cr_expect_lt(htx_get_stats(n64.context).pixels, 5ULL * HTX_TASK_CLOCKS_MAX);
}

Test(s2dex_bad_lists, a_loop_that_draws_ends_at_the_limit_on_pixels)
{
    expect_limit_on_pixels(htx_dp_fill_rectangle(0, 0, SCREEN_W - 1, SCREEN_H - 1));
}

/* The corners are too far out for the RDP's fields, so the edges do not meet. */
Test(s2dex_bad_lists, overflowed_sprites_count_towards_the_limit)
{
    ADD(obj_matrix,
        put_matrix((htx_matrix){160 * 65536, -240 * 65536, 120 * 65536, 300 * 65536, {0}}));
    expect_limit_on_pixels(htx_sp_obj_sprite(n64.generation, put_sprite(square_sprite(0, 0, 16))));
}

Test(s2dex_bad_lists, a_command_that_would_lock_the_chip_up_is_named_and_skipped)
{
    set_drawing(true);
    add_screen(HTX_MODE_COPY);
    add(htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, SCREEN_W, SCREEN));
    ADD(obj_load_txtr, put_texture(square_texture(16)));
    uint32_t sprite = put_sprite(square_sprite(0, 0, 16));
    ADD(obj_rectangle, sprite);
    ADD(obj_rectangle_r, sprite);
    add(htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, SCREEN_W, SCREEN));
    ADD(obj_rectangle, sprite);
    expect_refusal(HTX_ERR_LOCKUP, "ObjRectangle at 0x010048: ");
    cr_expect_eq(pixel_at(0, 0), halfword_at(IMAGE));
}

/* The list fills the place that it then branches to with a command, and with its own end. */
Test(s2dex_bad_lists, a_list_sees_what_it_drew_on_any_thread_count)
{
    for (unsigned threads = 1; threads <= (GEN_HAS_THREADS ? 4 : 1); threads += 3) {
        open_console_with((htx_desc){.threads = threads});
        set_drawing(true);
        add_screen(HTX_MODE_1CYCLE);
        add(htx_dp(HTX_OP_SET_COMBINE, 0xFFFFFF, 0xFFFDF6FB)); /* the primitive colour */
        add(htx_dp(HTX_OP_SET_PRIM_COLOR, 0, 0xF8000000));
        add(htx_dp_fill_rectangle(0, 0, SCREEN_W, SCREEN_H - 1));
        add(htx_dp(HTX_OP_SET_PRIM_COLOR, 0, 0xD8E00000));
        add(htx_dp_fill_rectangle(0, SCREEN_H - 1, SCREEN_W, SCREEN_H));
        add(htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, SCREEN_W, IMAGE));
        ADD(branch_list, SCREEN + 2 * SCREEN_W * (SCREEN_H - 1) - HTX_GFX_SIZE);
        OK(run());
        cr_expect_eq(last_emitted(HTX_OP_SET_FOG_COLOR), 0xF801F801);
    }
}
