/* What primitives look like on the fine pixels. */
#include "tests/unit/scale/support.h"

static image_picture got, wanted;

Test(scale_drawing, a_scale_out_of_range_is_refused)
{
    htx_context *context = NULL;
    cr_assert_eq(htx_create(&(htx_desc){.scale = HTX_SCALE_MAX + 1}, &context), HTX_ERR_ARGUMENT);
}

/* All but one pixel in 1,000 are within 8 of 255, where an enlarged picture fails on one in six. */
Test(scale_drawing, triangles_match_the_scene_written_at_twice_the_size)
{
    enum { TOLERANCE = 8, PIXELS = 4 * WIDTH * HEIGHT };
    scene large = open_scene(1, 2, HTX_32BIT);
    put_triangles(&large);
    submit(&large);
    read_fine(&large, &wanted);

    scene small = open_scene(2, 1, HTX_32BIT);
    put_triangles(&small);
    submit(&small);
    read_fine(&small, &got);
    cr_assert_lt(count_differences(&got, &wanted, TOLERANCE), PIXELS / 1000);
    read_enlarged(&small, 2, &got);
    cr_assert_gt(count_differences(&got, &wanted, TOLERANCE), PIXELS / 6);
    htx_destroy(small.context);
    htx_destroy(large.context);
}

static size_t count_color(const image_picture *picture, uint8_t red, uint8_t green)
{
    size_t count = 0;
    for (uint32_t i = 0; i < picture->width * picture->height; i++)
        count += picture->pixels[i][0] == red && picture->pixels[i][1] == green;
    return count;
}

static vertex on_ramp(double x, double y, double red, double green)
{
    return (vertex){x, y, {red, green, 0, 255}, .depth = 16000 + 7.3 * x - 11.9 * y};
}

Test(scale_drawing, edges_that_overflow_the_chips_range_when_scaled_stay_in_place)
{
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++) {
        /* The second edge is so nearly level that it starts from a wrapped x. */
        scene one = open_scene(scale, 1, HTX_32BIT);
        set_modes(&one, 0, 0, (formula)JUST(SHADE), (formula)JUST(SHADE));
        put_triangle(&one, on_ramp(-1000, 15.75, 255, 0), on_ramp(900, 16, 255, 0),
                     on_ramp(48, 1000, 255, 0));
        submit(&one);
        read_fine(&one, &got);
        cr_expect_eq(count_color(&got, 255, 0), WIDTH * (HEIGHT - 16) * scale * scale);
        htx_destroy(one.context);
    }
}

Test(scale_drawing, decals_do_not_fight)
{
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++) {
        scene one = open_scene(scale, 1, HTX_32BIT);
        set_modes(&one, 0, TEST | UPDATE, (formula)JUST(SHADE), (formula)JUST(SHADE));
        put_triangle(&one, on_ramp(-300, -20.25, 255, 0), on_ramp(400, -3, 255, 0),
                     on_ramp(30, 300, 255, 0));
        /* As if its vertices had been rounded to half a pixel from where its depths belong. */
        vertex decal[3] = {on_ramp(-100, 200, 0, 255), on_ramp(50, -190.5, 0, 255),
                           on_ramp(250, 120, 0, 255)};
        for (size_t i = 0; i < 3; i++)
            decal[i].y += 1.5;
        set_modes(&one, 0, TEST | HTX_RENDER_DEPTH_DECAL, (formula)JUST(SHADE),
                  (formula)JUST(SHADE));
        put_triangle(&one, decal[0], decal[1], decal[2]);
        submit(&one);
        read_fine(&one, &got);
        cr_expect_eq(count_color(&got, 0, 255), got.width * got.height);
        htx_destroy(one.context);
    }
}

/* Side by side, with steps that would reach past each tile's edge on fine pixels. */
static void put_tiles(scene *one, uint32_t copy_mode)
{
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t x = 4 * 16 * i;
        put(&one->b, HTX_OP_TEXTURE_RECTANGLE,
            pair(x + 4 * (16 - copy_mode), 4 * (HEIGHT - copy_mode)), pair(x, 0));
        uint32_t step = copy_mode ? 4096 : i % 2 ? 0x10000 - 1024 : 700;
        put_gfx(&one->b, (htx_gfx){(i * 32 * 5 + 9) << 16, step << 16 | 1024});
    }
    submit(one);
}

Test(scale_drawing, texture_rectangles_are_as_in_rdram)
{
    static const uint32_t ways[][2] = {{HTX_COPY << 20, 0},
                                       {HTX_MODE_BILERP, 0},
                                       {HTX_MODE_BILERP, READ | FORCE | OVER},
                                       {0, TEST | UPDATE | HTX_RENDER_PRIM_DEPTH}};
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            scene one = open_scene(scale, 1, HTX_16BIT);
            if (!ways[i][1]) /* which then hides them all */
                put_triangles(&one);
            set_modes(&one, ways[i][0], ways[i][1], (formula)JUST(TEXEL0), (formula)JUST(TEXEL0));
            put_tiles(&one, i == 0);
            cr_expect_eq(count_detail(&one), 0, "way %zu at scale %u", i, scale);
            read_fine(&one, &got);
            cr_expect_lt(count_color(&got, 0, 0), got.width * got.height * 3 / 4);
            htx_destroy(one.context);
        }
}

Test(scale_drawing, detail_shows_through_rectangles_that_are_cut_out_or_translucent)
{
    static const uint32_t renders[] = {HTX_RENDER_ALPHA_COMPARE, READ | FORCE | OVER};
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++)
        for (size_t i = 0; i < COUNT_OF(renders); i++) {
            scene one = open_scene(scale, 1, HTX_16BIT);
            put_triangles(&one);
            submit(&one);
            size_t before = count_detail(&one);
            put(&one.b, HTX_OP_SET_BLEND_COLOR, 0, 128);
            set_modes(&one, 0, renders[i], (formula)JUST(TEXEL0), (formula)JUST(TEXEL0));
            put_tiles(&one, false);
            size_t after = count_detail(&one); /* half of the texels are clear */
            cr_expect(after > before / 3 && after < before * 4 / 5, "%zu of %zu", after, before);
            htx_destroy(one.context);
        }
}

Test(scale_drawing, a_scissor_of_one_field_takes_whole_bands)
{
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++) {
        scene one = open_scene(scale, 1, HTX_32BIT);
        put(&one.b, HTX_OP_SET_SCISSOR, 0, 3 << 24 | pair(4 * WIDTH, 4 * HEIGHT));
        set_modes(&one, 0, 0, (formula)JUST(SHADE), (formula)JUST(SHADE));
        put_triangle(&one, on_ramp(-300, -20, 255, 0), on_ramp(400, -3, 255, 0),
                     on_ramp(30, 300, 255, 0));
        submit(&one);
        read_fine(&one, &got);
        cr_expect_eq(count_color(&got, 255, 0), got.width * got.height / 2);
        cr_expect_eq(count_detail(&one), 0);
        htx_destroy(one.context);
    }
}

Test(scale_drawing, a_fade_may_be_wider_than_any_row_of_the_chips)
{
    enum { WIDE = 1000, ROWS = 6 };
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++) {
        scene one = open_scene(scale, 1, HTX_16BIT);
        draw_to(&one.b, HTX_16BIT, COLOR, WIDE, ROWS);
        put(&one.b, HTX_OP_SET_PRIM_COLOR, 0, 0xFF00FF80);
        set_modes(&one, 0, AA | READ | FORCE | OVER | EDGES, (formula)JUST(PRIM),
                  (formula)JUST(PRIM));
        put(&one.b, HTX_OP_FILL_RECTANGLE, pair(4 * WIDE, 4 * ROWS), 0);
        submit(&one);
        htx_image image = htx_drawn_image(one.context);
        uint8_t real[4];
        ASSERT_OK(
            htx_read_rgba8(one.context, &(htx_image){COLOR, 1, 1, HTX_RGBA, HTX_16BIT}, real, 4));
        got.width = WIDE * scale;
        got.height = ROWS * scale;
        ASSERT_OK(htx_read_scaled_rgba8(one.context, &image, *got.pixels, (size_t)4 * got.width));
        cr_expect_gt(real[0], 0);
        cr_expect_eq(count_color(&got, real[0], real[1]), got.width * got.height);
        htx_destroy(one.context);
    }
}
