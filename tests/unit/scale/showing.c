/* What the CPU writes, scanout, and saved states. */
#include "tests/unit/scale/support.h"

#include <stdlib.h>

enum { ROW_BYTES = 2 * WIDTH, IMAGE_BYTES = ROW_BYTES * HEIGHT, SCALE = 3 };

static scene one;
static image_picture before, after;

static void set_up(void)
{
    one = open_scene(SCALE, 1, HTX_16BIT);
    put_triangles(&one);
    submit(&one);
    read_fine(&one, &before);
    cr_assert_gt(count_detail(&one), 1000);
}

static void tear_down(void)
{
    htx_destroy(one.context);
}

TestSuite(scale_showing, .init = set_up, .fini = tear_down);

static uint8_t *rdram_at(uint32_t address)
{
    return (uint8_t *)htx_get_desc(one.context)->rdram + address;
}

/* Those rows are as in RDRAM, and the rest as they were. */
static void expect_plain_rows(uint32_t top, uint32_t end)
{
    static image_picture wanted;
    read_enlarged(&one, SCALE, &wanted);
    for (uint32_t y = 0; y < wanted.height; y++)
        if (y < top * SCALE || y >= end * SCALE)
            memcpy(wanted.pixels[y * wanted.width], before.pixels[y * wanted.width],
                   (size_t)4 * wanted.width);
    read_fine(&one, &after);
    cr_expect_eq(count_differences(&after, &wanted, 0), 0);
}

Test(scale_showing, an_unannounced_write_is_found)
{
    memset(rdram_at(COLOR + 20 * ROW_BYTES), 0xE7, 5 * ROW_BYTES);
    expect_plain_rows(20, 25);
}

Test(scale_showing, an_announced_write_counts_even_if_it_changes_nothing)
{
    htx_cpu_wrote(one.context, COLOR + 20 * ROW_BYTES, 5 * ROW_BYTES);
    expect_plain_rows(20, 25);
}

Test(scale_showing, a_write_between_two_calls_is_under_what_is_drawn_next)
{
    set_modes(&one, 0, READ | FORCE | OVER, (formula)JUST(PRIM), (formula)JUST(PRIM));
    put(&one.b, HTX_OP_SET_PRIM_COLOR, 0, 0xFF000060);
    put(&one.b, HTX_OP_FILL_RECTANGLE, pair(4 * WIDTH, 4 * 25), pair(0, 4 * 20));
    size_t count = one.b.made->count;
    submit(&one);
    memset(rdram_at(COLOR + 20 * ROW_BYTES), 0xE7, 5 * ROW_BYTES);
    one.b.made->count = count;
    submit(&one);
    expect_plain_rows(20, 25);
}

Test(scale_showing, a_clear_by_the_cpu_leaves_no_ghost)
{
    uint32_t black = 0x00010001;
    for (uint32_t at = 0; at < IMAGE_BYTES; at += 4)
        memcpy(rdram_at(COLOR + at), &black, sizeof black);
    cr_expect_eq(count_detail(&one), 0);
}

Test(scale_showing, drawing_that_has_no_fine_form_is_enlarged)
{
    put(&one.b, HTX_OP_SET_OTHER_MODES, HTX_FILL << 20, 0);
    put(&one.b, HTX_OP_SET_FILL_COLOR, 0, 0xE7E7E7E7);
    draw_to(&one.b, HTX_8BIT, COLOR + 20 * ROW_BYTES, ROW_BYTES, 5);
    put(&one.b, HTX_OP_FILL_RECTANGLE, pair(4 * (ROW_BYTES - 1), 4 * 4), 0);
    draw_to(&one.b, HTX_16BIT, DEPTH, WIDTH, HEIGHT); /* for the size of pixel that is read */
    put(&one.b, HTX_OP_FILL_RECTANGLE, 0, 0);
    submit(&one);
    expect_plain_rows(20, 25);
}

Test(scale_showing, rows_that_another_width_takes_over_are_enlarged)
{
    put(&one.b, HTX_OP_SET_OTHER_MODES, HTX_FILL << 20, 0);
    put(&one.b, HTX_OP_SET_FILL_COLOR, 0, 0xE7E7E7E7);
    draw_to(&one.b, HTX_16BIT, COLOR, WIDTH / 2, 20);
    put(&one.b, HTX_OP_FILL_RECTANGLE, pair(4 * (WIDTH / 4), 4 * 19), 0);
    submit(&one);
    expect_plain_rows(0, 10);
}

Test(scale_showing, a_saved_state_is_right_at_once_and_sharp_from_the_next_frame)
{
    saved_state state = state_of(one.context);
    ASSERT_OK(htx_load_state(one.context, state.bytes, state.size));
    cr_expect_eq(count_detail(&one), 0);
    put_triangles(&one);
    submit(&one);
    cr_expect_gt(count_detail(&one), 1000);
}

/* Unfiltered, with a pixel of the frame to each of the picture's from column 8 on. */
static void aim_video(htx_context *context, uint32_t control, uint32_t origin, uint32_t width,
                      uint32_t y_step, uint32_t lines)
{
    const uint32_t registers[HTX_VI_REGISTER_COUNT] = {
        [HTX_VI_CONTROL] = HTX_VI_16BIT | HTX_VI_REPLICATE | control,
        [HTX_VI_ORIGIN] = origin,
        [HTX_VI_WIDTH] = width,
        [HTX_VI_V_SYNC] = 525,
        [HTX_VI_H_VIDEO] = 108 << 16 | (108 + 80 + 7),
        [HTX_VI_V_VIDEO] = 34 << 16 | (34 + 2 * lines),
        [HTX_VI_X_SCALE] = 0x400,
        [HTX_VI_Y_SCALE] = y_step << 10};
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        ASSERT_OK(htx_set_vi_register(context, i, registers[i]));
}

static uint8_t screen[HTX_PICTURE_HEIGHT_MAX * SCALE][HTX_PICTURE_WIDTH * SCALE][4];

static void scan_out(void)
{
    ASSERT_OK(htx_scanout(one.context, **screen, sizeof *screen, sizeof screen));
}

/* That the screen shows the picture from this pixel of RDRAM on, and is black round it. */
static void expect_on_screen(const image_picture *picture, uint32_t left, uint32_t top,
                             uint32_t rows)
{
    size_t wrong = 0;
    for (uint32_t y = 0; y < htx_picture_height(one.context); y++)
        for (uint32_t x = 0; x < htx_picture_width(one.context); x++) {
            bool lit = y < rows * SCALE && x >= 8 * SCALE && x < 80 * SCALE;
            size_t at = (size_t)(y + top * SCALE) * picture->width + x + left * SCALE;
            for (size_t i = 0; i < 3; i++)
                wrong += screen[y][x][i] != (lit ? picture->pixels[at][i] & 0xF8 : 0);
        }
    cr_expect_eq(wrong, 0);
}

Test(scale_showing, scanout_shows_the_fine_pixels_from_any_origin)
{
    memset(screen, 0x55, sizeof screen);
    aim_video(one.context, 0, COLOR + 3 * ROW_BYTES + 2 * 5, WIDTH, 1, 50);
    cr_assert_eq(htx_picture_width(one.context), SCALE * 640);
    cr_assert_eq(htx_picture_height(one.context), SCALE * 240);
    scan_out();
    expect_on_screen(&before, 5, 3, 50);
    cr_assert_eq(htx_scanout(one.context, **screen, 4 * HTX_PICTURE_WIDTH, sizeof screen),
                 HTX_ERR_ARGUMENT);
}

Test(scale_showing, interlaced_fields_weave_into_the_fine_picture)
{
    /* A field skips rows either by its step or by its width. */
    for (uint32_t step = 1; step <= 2; step++) {
        memset(screen, 0x55, sizeof screen);
        for (uint32_t field = 0; field < 2; field++) {
            aim_video(one.context, HTX_VI_INTERLACE, COLOR + field * ROW_BYTES, 2 * WIDTH / step,
                      step, HEIGHT / 2);
            scan_out();
        }
        expect_on_screen(&before, 0, 0, HEIGHT);
        aim_video(one.context, 0, COLOR, WIDTH, 1, HEIGHT); /* which ends the weaving */
        scan_out();
    }
}

Test(scale_showing, a_frame_that_the_cpu_drew_alone_is_the_plain_picture_enlarged)
{
    enum { ELSEWHERE = 0x80000 };
    memcpy(rdram_at(ELSEWHERE), rdram_at(COLOR), IMAGE_BYTES);
    aim_video(one.context, 0, ELSEWHERE, WIDTH, 1, HEIGHT);
    scan_out();
    read_enlarged(&one, SCALE, &after);
    expect_on_screen(&after, 0, 0, HEIGHT);
}
