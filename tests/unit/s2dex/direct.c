/* Direct calls, and the authoring header. */
#include "tests/unit/s2dex/support.h"

#include <string.h>

S2DEX_SUITE(s2dex_direct);

static const htx_matrix turned = {60000, -20000, 25000, 70000, {500, 300, 700, 900}};
static const htx_sub_matrix moved = {200, 500, 512, 800};

static htx_bg scrolled_bg(int x, uint32_t address)
{
    htx_bg bg = plain_bg(64, 48, 40, 30);
    bg.frame_x_10_2 = (int16_t)(4 * x);
    bg.address = address;
    htx_scroll_bg(&bg, 32 * 40, 32 * 30);
    return bg;
}

static void draw_by_list(void)
{
    uint32_t sub = put_matrix((htx_matrix){0});
    OK(htx_write_sub_matrix(n64.context, sub, &moved));
    uint32_t sprite = put_sprite(square_sprite(30, 200, 16));
    add_screen(HTX_MODE_COPY);
    ADD(bg_rect_copy, put_copy_bg(scrolled_bg(0, IMAGE + 8)));
    ADD(set_other_mode_h, 20, 2, HTX_MODE_1CYCLE);
    ADD(bg_rect_1cyc, put_scale_bg(scrolled_bg(50, IMAGE + 8)));
    ADD(obj_render_mode, HTX_OBJRM_SHRINKSIZE_1);
    ADD(obj_load_txtr, put_texture(square_texture(16)));
    ADD(obj_rectangle, sprite);
    ADD(obj_matrix, put_matrix(turned));
    ADD(obj_sprite, sprite);
    ADD(obj_sub_matrix, sub);
    ADD(obj_rectangle_r, sprite);
    OK(run());
}

static void draw_directly(const void *image, size_t size)
{
    htx_context *context = n64.context;
    uint32_t base = image ? 0 : IMAGE;
    htx_sprite sprite = square_sprite(30, 200, 16);
    htx_texture texture = square_texture(16);
    texture.address = base;
    add_screen(HTX_MODE_COPY);
    OK(run());
    OK(htx_begin_task(context, n64.generation));
    htx_bg bg = scrolled_bg(0, base + 8);
    OK(htx_bg_rect_copy(context, &bg, image, size));
    OK(htx_run_command(context, htx_sp_set_other_mode_h(n64.generation, 20, 2, HTX_MODE_1CYCLE)));
    bg = scrolled_bg(50, base + 8);
    OK(htx_bg_rect_1cyc(context, &bg, image, size));
    htx_obj_render_mode(context, HTX_OBJRM_SHRINKSIZE_1);
    OK(htx_obj_load_txtr(context, &texture, image, size));
    OK(htx_obj_rectangle(context, &sprite));
    htx_obj_matrix(context, &turned);
    OK(htx_obj_sprite(context, &sprite));
    htx_obj_sub_matrix(context, &moved);
    OK(htx_obj_rectangle_r(context, &sprite));
}

Test(s2dex_direct, calls_draw_what_a_list_draws_from_either_memory)
{
    static uint8_t image[8 + 2 * 64 * 48];
    for (int layout = HTX_LAYOUT_WORDS; layout <= HTX_LAYOUT_CONSOLE; layout++) {
        open_console_with((htx_desc){.layout = (htx_layout)layout});
        OK(htx_read_rdram(n64.context, IMAGE, image, sizeof image));
        uint32_t blank = screen_digest();
        EACH_GENERATION
        {
            set_drawing(true);
            draw_by_list();
            uint32_t expected = screen_digest();
            cr_expect_neq(expected, blank);
            htx_set_sink(n64.context, NULL);
            draw_directly(NULL, 0);
            cr_expect_eq(screen_digest(), expected);
            draw_directly(image, sizeof image);
            cr_expect_eq(screen_digest(), expected);
        }
    }
}

Test(s2dex_direct, a_load_reads_zeros_past_the_end_of_a_host_image)
{
    static const uint8_t image[] = {0x12, 0x35, 0x56, 0x79, 0x9A, 0xBD};
    htx_sprite sprite = square_sprite(0, 0, 16);
    htx_texture texture = square_texture(16);
    texture.address = 0;
    set_drawing(true);
    add_screen(HTX_MODE_COPY);
    OK(run());
    OK(htx_obj_load_txtr(n64.context, &texture, image, sizeof image));
    OK(htx_obj_rectangle(n64.context, &sprite));
    cr_expect(pixel_at(2, 0) == 0x9ABD && pixel_at(3, 0) == 0 && pixel_at(15, 15) == 0);

    texture.address = sizeof image;
    cr_expect_eq(htx_obj_load_txtr(n64.context, &texture, image, sizeof image), HTX_ERR_ARGUMENT);
    cr_expect_not_null(strstr(htx_message(n64.context), "ObjLoadTxtr: the image has 6 bytes"));
}

static void expect_no_room(htx_status status, const char *text)
{
    cr_expect_eq(status, HTX_ERR_LIMIT);
    cr_expect_not_null(strstr(htx_message(n64.context), text), "%s", htx_message(n64.context));
    cr_expect_eq(n64.count, 0);
}

Test(s2dex_direct, what_cannot_fit_tmem_is_refused_with_what_can)
{
    htx_context *context = n64.context;
    htx_texture block = square_texture(96);
    htx_texture tile = {HTX_OBJLT_TXTRTILE,
                        IMAGE,
                        .tmem = 8,
                        .length = HTX_GS_TT_TWIDTH(96, HTX_16BIT),
                        .rows = HTX_GS_TT_THEIGHT(22, HTX_16BIT),
                        .flag = 1};
    htx_texture tlut = {HTX_OBJLT_TLUT, IMAGE, HTX_GS_PAL_HEAD(16), HTX_GS_PAL_NUM(256), .flag = 1};
    htx_sprite sprite = square_sprite(0, 0, 96);
    htx_bg bg = plain_bg(320, 240, 320, 240);
    bg.format = HTX_CI;
    expect_no_room(htx_obj_load_txtr(context, &block, NULL, 0), "18432 bytes, and TMEM has 4096");
    expect_no_room(htx_obj_load_txtr(context, &tile, NULL, 0), "TMEM has room for 21");
    expect_no_room(htx_obj_load_txtr(context, &tlut, NULL, 0), "TMEM has room for 240");
    expect_no_room(htx_obj_rectangle(context, &sprite), "96 rows, and TMEM has room for 21");
    expect_no_room(htx_obj_rectangle_r(context, &sprite), "room for 21");
    expect_no_room(htx_obj_sprite(context, &sprite), "room for 21");
    expect_no_room(htx_bg_rect_copy(context, &bg, NULL, 0), "room for 3");

    block.length = HTX_GS_TB_TSIZE(2048, HTX_16BIT);
    tile.rows = HTX_GS_TT_THEIGHT(21, HTX_16BIT);
    tlut.length = HTX_GS_PAL_NUM(240);
    sprite.image_h_10_5 = 32 * 21;
    OK(htx_obj_load_txtr(context, &block, NULL, 0));
    OK(htx_obj_load_txtr(context, &tile, NULL, 0));
    OK(htx_obj_load_txtr(context, &tlut, NULL, 0));
    OK(htx_obj_rectangle(context, &sprite));
}

Test(s2dex_direct, calls_follow_a_scissor_that_was_submitted)
{
    set_drawing(true);
    htx_gfx scissor = htx_dp_set_scissor(400, 5, 640, 480);
    OK(htx_submit(n64.context, (uint32_t[]){scissor.w0, scissor.w1}, 2));
    OK(run()); /* a task starts from 320 by 240, and the chip keeps its own */
    htx_sprite sprite = square_sprite(4 * 390, 0, 16);
    OK(htx_obj_rectangle(n64.context, &sprite));
    cr_expect_eq(last_emitted(HTX_OP_TEXTURE_RECTANGLE), 4 * 400 << 12 | 4 * 5);
}

Test(s2dex_direct, select_dl_answers_once_for_each_change)
{
    bool selected = false;
    OK(htx_select_dl(n64.context, 4, 2, 3, &selected));
    cr_expect(selected);
    OK(htx_select_dl(n64.context, 4, 2, 3, &selected));
    cr_expect_not(selected);
    OK(htx_begin_task(n64.context, HTX_S2DEX1));
    OK(htx_select_dl(n64.context, 4, 2, 3, &selected));
    cr_expect(selected);
    cr_expect_eq(htx_select_dl(n64.context, 5, 2, 3, &selected), HTX_ERR_COMMAND);
}

Test(s2dex_direct, flow_commands_need_a_list)
{
    cr_expect_eq(htx_run_command(n64.context, htx_sp_display_list(HTX_S2DEX2, LIST)),
                 HTX_ERR_ARGUMENT);
    cr_expect_eq(htx_begin_task(n64.context, HTX_NOT_S2DEX), HTX_ERR_ARGUMENT);
}

Test(s2dex_direct, commands_from_the_builders_lower_as_on_the_microcode)
{
    EACH_GENERATION
    {
        htx_gfx rectangle[3];
        add(htx_sp_noop(n64.generation));
        add(htx_dp_combine_tinted());
        add_all(rectangle, htx_sp_texture_rectangle(rectangle, n64.generation,
                                                    (uint32_t[]){0x25040040, 0x1004004, 5, 6}));
        for (uint32_t i = 0; i < 90; i++) /* S2DEX 1 merges these, up to each 40th command */
            ADD(set_other_mode_l, i % 29, 3, i % 8 << i % 29);
        htx_texture texture = {HTX_OBJLT_TXTRTILE,
                               IMAGE,
                               0,
                               HTX_GS_TT_TWIDTH(16, HTX_16BIT),
                               HTX_GS_TT_THEIGHT(16, HTX_16BIT),
                               .flag = 1};
        uint32_t both = put_texture(texture);
        put_sprite(square_sprite(5, 6, 16));
        ADD(obj_load_tx_rect, both);
        add(htx_dp(HTX_OP_SYNC_PIPE, 0, 0));
        ADD(obj_load_tx_rect_r, both);
        ADD(obj_load_tx_sprite, both);
        add(htx_dp(HTX_OP_SYNC_FULL, 0, 0));
        OK(run());
    }
    expect_digest(0xDF6F0B6D);
}

Test(s2dex_direct, structures_come_back_as_they_were_written)
{
    htx_context *context = n64.context;
    htx_sprite sprite = {-1, 2, 3, -4, 5, 6, 7, 8, 9, 10, 11, 12};
    htx_texture texture = {1, 2, 3, 4, 5, 6, 7, 8};
    htx_bg bg = scrolled_bg(-3, IMAGE);
    htx_sprite sprite_read;
    htx_texture texture_read;
    htx_matrix matrix_read;
    htx_bg bg_read;
    OK(htx_read_sprite(context, put_sprite(sprite), &sprite_read));
    cr_expect_arr_eq(&sprite_read, &sprite, sizeof sprite);
    OK(htx_read_texture(context, put_texture(texture), &texture_read));
    cr_expect_arr_eq(&texture_read, &texture, sizeof texture);
    OK(htx_read_matrix(context, put_matrix(turned), &matrix_read));
    cr_expect_arr_eq(&matrix_read, &turned, sizeof turned);
    OK(htx_read_sub_matrix(context, put_matrix(turned) + 16, &matrix_read.sub));
    cr_expect_arr_eq(&matrix_read, &turned, sizeof turned);
    OK(htx_read_bg(context, put_copy_bg(bg), &bg_read));
    cr_expect_arr_eq(&bg_read, &bg, offsetof(htx_bg, scale));
    OK(htx_read_bg(context, put_scale_bg(bg), &bg_read));
    cr_expect_arr_eq(&bg_read.scale, &bg.scale, sizeof bg.scale);

    cr_expect_eq(htx_write_sprite(context, HEAP + 4, &sprite), HTX_ERR_ARGUMENT);
    cr_expect_eq(htx_write_sprite(context, RDRAM_SIZE - 8, &sprite), HTX_ERR_ADDRESS);
    cr_expect_eq(htx_write_list(context, RDRAM_SIZE - 8, (htx_gfx[2]){{0}}, 2), HTX_ERR_ADDRESS);
}

Test(s2dex_direct, init_bg_gives_the_manuals_fields_for_a_block)
{
    htx_bg bg = plain_bg(328, 240, 320, 240);
    bg.load = HTX_BGLT_LOADBLOCK;
    OK(htx_init_bg(&bg));
    cr_expect_arr_eq(&bg.copy, ((uint16_t[]){82, 24, 1967, 25, 164, 3936}), sizeof bg.copy);
    bg.load = 0;
    cr_expect_eq(htx_init_bg(&bg), HTX_ERR_ARGUMENT);
    bg.load = HTX_BGLT_LOADBLOCK;
    bg.image_w_10_2 = 4 * 2052;
    cr_expect_eq(htx_init_bg(&bg), HTX_ERR_ARGUMENT);
}

Test(s2dex_direct, scrolling_keeps_the_place_in_the_ring_and_the_distance_to_the_origin)
{
    htx_bg bg = plain_bg(64, 48, 40, 30);
    int64_t place_10_5 = 0;
    int32_t down_10_5 = 0;
    for (int i = 0; i < 200; i++) {
        int32_t dx_10_5 = pick(-9000, 9000);
        int32_t dy_10_5 = 32 * pick(-200, 200);
        htx_scroll_bg(&bg, dx_10_5, dy_10_5);
        place_10_5 += dx_10_5 + 64 * dy_10_5;
        down_10_5 += dy_10_5;
        cr_assert(bg.image_x_10_5 < 32 * 64 && bg.image_y_10_5 < 32 * 48);
        cr_assert_eq((bg.image_x_10_5 + 64 * bg.image_y_10_5 - place_10_5) % (32 * 64 * 48), 0);
        cr_assert_eq(bg.image_y_10_5 - bg.scale.image_y_origin_20_5, down_10_5);
    }
}
