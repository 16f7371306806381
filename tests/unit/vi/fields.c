/* The VI's interface, and what the fixtures do not cover: blanking, later fields and noise. */
#include <criterion/criterion.h>
#include <halftexel/video.h>

#include <stdlib.h>
#include <string.h>

enum { ORIGIN = 0x1000, ROW_SIZE = 4 * HTX_PICTURE_WIDTH, STRIDE = ROW_SIZE + 12 };
enum { PLAIN = HTX_VI_32BIT | HTX_VI_RESAMPLE, UNTOUCHED = 0x55 };

static htx_context *context;
static uint8_t picture[HTX_PICTURE_HEIGHT_MAX][STRIDE];

static void set(htx_vi_register index, uint32_t value)
{
    cr_assert_eq(htx_set_vi_register(context, index, value), HTX_OK);
}

static void paint_frame(uint8_t grey)
{
    memset(htx_get_desc(context)->rdram, grey, htx_get_desc(context)->rdram_size);
}

static void set_up(void)
{
    cr_assert_eq(htx_create(&(htx_desc){.rdram_size = 512 << 10}, &context), HTX_OK);
    set(HTX_VI_CONTROL, PLAIN);
    set(HTX_VI_ORIGIN, ORIGIN);
    set(HTX_VI_WIDTH, 320);
    set(HTX_VI_V_SYNC, 525);
    set(HTX_VI_H_VIDEO, 108 << 16 | 748);
    set(HTX_VI_V_VIDEO, 34 << 16 | 514);
    set(HTX_VI_X_SCALE, 0x200);
    set(HTX_VI_Y_SCALE, 0x400);
    paint_frame(100);
    memset(picture, UNTOUCHED, sizeof picture);
}

static void tear_down(void)
{
    htx_destroy(context);
}

TestSuite(video_fields, .init = set_up, .fini = tear_down);

static void scan(void)
{
    cr_assert_eq(htx_scanout(context, picture[0], STRIDE, sizeof picture), HTX_OK);
}

static uint8_t red_at(size_t x, size_t y)
{
    return picture[y][4 * x];
}

static void assert_next_field(uint8_t grey, uint8_t even_rows, uint8_t odd_rows)
{
    paint_frame(grey);
    scan();
    for (size_t y = 0; y < 480; y++)
        cr_assert_eq(red_at(320, y), y % 2 ? odd_rows : even_rows, "field %u, row %zu", grey, y);
}

Test(video_fields, registers_read_back_and_reset)
{
    set(HTX_VI_LEAP, UINT32_MAX);
    cr_assert_eq(htx_get_vi_register(context, HTX_VI_LEAP), UINT32_MAX);
    set(14, 1);
    set(15, 1);
    cr_assert_eq(htx_set_vi_register(context, 16, 1), HTX_ERR_ARGUMENT);
    cr_assert(strstr(htx_message(context), "VI register 16"));
    for (unsigned index = 14; index <= 16; index++)
        cr_assert_eq(htx_get_vi_register(context, index), 0);
    htx_reset(context);
    cr_assert_eq(htx_get_vi_register(context, HTX_VI_LEAP), 0);
}

Test(video_fields, height_follows_the_standard_and_interlace)
{
    cr_assert_eq(htx_picture_height(context), 240);
    set(HTX_VI_V_SYNC, 625);
    cr_assert_eq(htx_picture_height(context), 288);
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_INTERLACE);
    cr_assert_eq(htx_picture_height(context), 576);
}

Test(video_fields, a_buffer_that_is_too_small_is_left_alone)
{
    const size_t needed = 239 * STRIDE + ROW_SIZE;
    cr_assert_eq(htx_scanout(context, picture[0], STRIDE, needed - 1), HTX_ERR_ARGUMENT);
    cr_assert(strstr(htx_message(context), "640x240"));
    cr_assert_eq(htx_scanout(context, picture[0], ROW_SIZE - 1, needed), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_scanout(context, picture[0], SIZE_MAX / 2, SIZE_MAX), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_scanout(context, NULL, STRIDE, needed), HTX_ERR_ARGUMENT);
    cr_assert_eq(red_at(0, 0), UNTOUCHED);
    cr_assert_eq(htx_scanout(context, picture[0], STRIDE, needed), HTX_OK);
}

Test(video_fields, borders_are_black_and_padding_is_untouched)
{
    scan();
    for (size_t x = 0; x < HTX_PICTURE_WIDTH; x++) {
        cr_assert_eq(red_at(x, 239), x >= 8 && x < 633 ? 100 : 0);
        cr_assert_eq(picture[239][4 * x + 3], 255);
    }
    cr_assert_eq(red_at(HTX_PICTURE_WIDTH, 0), UNTOUCHED);
    cr_assert_eq(red_at(0, 240), UNTOUCHED);
}

Test(video_fields, no_signal_gives_black)
{
    const htx_vi_register needed[] = {HTX_VI_CONTROL, HTX_VI_ORIGIN, HTX_VI_V_SYNC, HTX_VI_H_VIDEO,
                                      HTX_VI_V_VIDEO};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        uint32_t value = htx_get_vi_register(context, needed[i]);
        set(needed[i], 0);
        scan();
        cr_assert_eq(red_at(320, 120), 0);
        set(needed[i], value);
        scan();
        cr_assert_eq(red_at(320, 120), 100);
    }
}

Test(video_fields, interlaced_fields_are_woven)
{
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_INTERLACE);
    assert_next_field(1, 1, 0);
    assert_next_field(2, 1, 2);
    assert_next_field(3, 3, 2);
    set(HTX_VI_V_CURRENT, 1);
    assert_next_field(4, 4, 2);
    set(HTX_VI_V_CURRENT, 0);
    assert_next_field(5, 4, 5);

    set(HTX_VI_CONTROL, PLAIN);
    scan();
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_INTERLACE);
    assert_next_field(6, 6, 0);
}

Test(video_fields, the_first_line_tells_fields_apart_if_the_field_bit_is_stuck)
{
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_INTERLACE);
    static const struct {
        uint32_t start;
        size_t parity;
    } fields[] = {{35, 0}, {37, 0}, {35, 1}, {37, 0}, {37, 1}, {35, 1}, {37, 0}};
    for (unsigned i = 0; i < sizeof fields / sizeof *fields; i++) {
        set(HTX_VI_V_VIDEO, fields[i].start << 16 | (fields[i].start + 474));
        paint_frame((uint8_t)(i + 1));
        scan();
        cr_assert_eq(red_at(320, 100 + fields[i].parity), i + 1, "field %u", i);
        if (i < 3) /* only the first lights the top row, which lingers through the second */
            cr_assert_eq(red_at(320, 0), i < 2);
    }
}

Test(video_fields, an_area_that_ends_before_it_starts_runs_to_the_bottom)
{
    set(HTX_VI_V_VIDEO, 100 << 16 | 2);
    scan();
    for (size_t y = 0; y < 240; y++)
        cr_assert_eq(red_at(320, y), y < (100 - 34) / 2 ? 0 : 100);
}

Test(video_fields, blue_can_come_first)
{
    ((uint32_t *)htx_get_desc(context)->rdram)[ORIGIN / 4 + 100] = 0x102030FF;
    cr_assert_eq(htx_scanout_bgra(context, picture[0], STRIDE, sizeof picture), HTX_OK);
    cr_assert_arr_eq(&picture[0][4 * 200], ((uint8_t[]){0x30, 0x20, 0x10, 255}), 4);
}

Test(video_fields, gamma_dither_is_even_handed_and_changes_with_the_field)
{
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_GAMMA_DITHER);
    static uint8_t before[STRIDE];
    scan();
    memcpy(before, picture[100], STRIDE);
    scan();
    int raised = 0;
    int changed = 0;
    for (size_t x = 20; x < 620; x++) {
        cr_assert(red_at(x, 100) == 100 || red_at(x, 100) == 101);
        raised += red_at(x, 100) - 100;
        changed += red_at(x, 100) != before[4 * x];
    }
    cr_assert(abs(raised - 300) < 60 && abs(changed - 300) < 60, "%d, %d", raised, changed);
}

Test(video_fields, a_saved_state_holds_the_registers_the_field_and_the_noise)
{
    static uint8_t state[1 << 16];
    static uint8_t start[sizeof picture];
    static uint8_t wanted[sizeof picture];
    set(HTX_VI_CONTROL, PLAIN | HTX_VI_INTERLACE | HTX_VI_GAMMA | HTX_VI_GAMMA_DITHER);
    set(HTX_VI_V_CURRENT, 1);
    paint_frame(3);
    scan();
    scan();
    cr_assert_eq(htx_save_state(context, state, sizeof state), HTX_OK);
    memcpy(start, picture, sizeof picture);
    scan();
    memcpy(wanted, picture, sizeof picture);
    cr_assert(memcmp(wanted, start, sizeof picture) != 0);

    htx_reset(context);
    cr_assert_eq(htx_load_state(context, state, htx_state_size(context)), HTX_OK);
    memcpy(picture, start, sizeof picture);
    scan();
    cr_assert(memcmp(wanted, picture, sizeof picture) == 0);
}
