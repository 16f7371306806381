#include "tools/generator/kernel_cases.h"
#include "tests/support/core.h"

Test(kernel_cases, match_the_reference)
{
    static built_case built;
    static gen_report report;
    gen_checker *checker = gen_open_checker(&(gen_options){0}, &report);
    cr_assert_not_null(checker, "%s", report.message);
    for (size_t i = 0; i < kernel_case_count * SPAN_LENGTH_COUNT; i++) {
        const kernel_case *row = &kernel_cases[i / SPAN_LENGTH_COUNT];
        uint32_t length = span_lengths[i % SPAN_LENGTH_COUNT];
        build_case(row, length, &built);
        report = (gen_report){.number = i};
        cr_assert_eq(gen_check(checker, &built.made), GEN_SAME, "%s/%u: %s", row->name, length,
                     report.message);
        cr_assert_eq(report.fallen_back, 0, "%s/%u", row->name, length);
        cr_assert_eq(report.drew, row->shape >= RECTANGLE, "%s/%u", row->name, length);
    }
    gen_close_checker(checker);
}

static void assert_as_reference(const gen_case *made)
{
    static gen_report report;
    gen_checker *checker = gen_open_checker(&(gen_options){0}, &report);
    cr_assert_not_null(checker, "%s", report.message);
    cr_assert_eq(gen_check(checker, made), GEN_SAME, "%s", report.message);
    gen_close_checker(checker);
}

/* Converting from YUV can take a texel past 255. */
Test(kernel_cases, a_constant_times_a_converted_texel)
{
    builder b = begin_case();
    draw_to(&b, HTX_32BIT, 0, 32, 32);
    put(&b, HTX_OP_SET_OTHER_MODES, 0, 0);
    put(&b, HTX_OP_SET_CONVERT, 0x15FD5D, 0x3B78E42A);
    put(&b, HTX_OP_SET_ENV_COLOR, 0, 0x90A0B0FF);
    combine(&b, (formula)TIMES(ENV, TEXEL0), (formula)JUST(ONE));
    load_32_by_32(&b, 0x4000, 32);
    texture_rectangle(&b, 32, 32);
    assert_as_reference(b.made);
}

/* TEXEL1 less itself is nothing, but selecting it still changes the pixel between two spans. */
Test(kernel_cases, a_recurrence_sees_the_next_span_through_a_term_that_folds)
{
    builder b = begin_case();
    draw_to(&b, HTX_32BIT, 0, 32, 32);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_2CYCLE, 0);
    put(&b, HTX_OP_SET_PRIM_COLOR, 0, 0x80808080);
    put_combiner(&b, (formula)LERP(COMBINED, TEXEL1, PRIM), (formula)JUST(ONE),
                 (formula){TEXEL1, TEXEL1, PRIM, COMBINED}, (formula)JUST(ONE));
    load_32_by_32(&b, 0x4000, 32);
    texture_rectangle(&b, 20, 32);
    assert_as_reference(b.made);
}

/* A span that reaches the right edge ends on the next row's first pixel, which is another thread's.
 */
Test(kernel_cases, a_fill_does_not_change_what_the_last_pixel_found)
{
    builder b = begin_case();
    b.made->large = true;
    draw_to(&b, HTX_16BIT, 0, 320, 32);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, 0);
    for (unsigned i = 0; i < 64; i++)
        put(&b, HTX_OP_FILL_RECTANGLE, pair(4 * 320, 4 * 24), 0);
    put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0);
    put(&b, HTX_OP_FILL_RECTANGLE, pair(4 * 319, 4 * 31), 0);
    assert_as_reference(b.made);
}

/* A textured triangle with upright edges, and levels 0 to 3. `points` has S, T and W. */
static void textured_box(builder *b, uint32_t left, uint32_t right, uint32_t height,
                         const plane points[4])
{
    put_word(b, (HTX_OP_TRIANGLE | HTX_TRIANGLE_TEXTURE) << 24 | 1 << 23 | 3 << 19 | 4 * height);
    put_word(b, 4 * height << 16);
    for (unsigned edge = 0; edge < 3; edge++)
        put_gfx(b, (htx_gfx){(edge == 1 ? left : right) << 16, 0});
    gen_put_planes(b, points, 0);
}

Test(kernel_cases, divide_by_every_w)
{
    builder b = begin_case();
    b.made->large = true;
    draw_to(&b, HTX_32BIT, 0x8000, 256, 128);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_PERSPECTIVE | HTX_MODE_BILERP, 0);
    combine(&b, (formula)JUST(TEXEL0), (formula)JUST(ONE));
    load_32_by_32(&b, 0x4000, 32);
    /* With S and T nearly as large as W, the reciprocal's last bit shows. */
    textured_box(
        &b, 0, 256, 128,
        (plane[4]){{0, 0xFF00, 0xFF0000}, {0, -0xF000, -0xF00000}, {0, 1 << 16, 256 << 16}});
    assert_as_reference(b.made);
}

Test(kernel_cases, the_level_of_detail_is_measured_past_the_clamp)
{
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        builder b = begin_case();
        draw_to(&b, HTX_32BIT, 0, 32, 32);
        put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_2CYCLE | HTX_MODE_PERSPECTIVE, 0);
        combine(&b, (formula)TIMES(ONE, LOD), (formula)JUST(ONE));
        /* W is a half, so S / W leaves its range in the sixteenth column. */
        textured_box(&b, 0, 32, 32,
                     (plane[4]){{sign * (15800 << 16), sign * (37 << 16), sign * (1 << 16)},
                                {0},
                                {0x4000 << 16, 0, 0}});
        assert_as_reference(b.made);
    }
}

/* Shaded primitives with a depth test, from the scanline `top`. */
static void put_solids(builder *b, htx_image image, uint32_t depth, uint32_t top, uint32_t right)
{
    b->image = image;
    b->top = top;
    b->made->count = b->last_primitive = 0;
    put_gfx(b, htx_dp_set_color_image(HTX_RGBA, image.size, image.width, image.address));
    put_gfx(b, htx_dp_set_scissor(0, top, right, top + image.height));
    put(b, HTX_OP_SET_DEPTH_IMAGE, 0, depth);
    put(b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES,
        HTX_RENDER_ANTIALIAS | HTX_RENDER_IMAGE_READ | HTX_RENDER_DEPTH_COMPARE |
            HTX_RENDER_DEPTH_UPDATE);
    combine(b, (formula)JUST(SHADE), (formula)JUST(SHADE));
    for (unsigned i = 0; i < 48; i++)
        gen_draw_primitive(b);
}

Test(kernel_cases, a_depth_image_may_lie_any_distance_from_the_colour_image)
{
    builder b = begin_case();
    for (htx_size size = HTX_8BIT; size <= HTX_32BIT; size++) {
        for (uint32_t depth = 0x1000 - 40; depth <= 0x1000 + 40; depth += 2) {
            put_solids(&b, (htx_image){0x1000, 96, 32, .size = (uint8_t)size}, depth, 0, 96);
            assert_as_reference(b.made);
        }
    }
}

Test(kernel_cases, either_image_may_be_cut_off_by_the_end_of_rdram)
{
    builder b = begin_case();
    for (uint32_t inside = 0; inside < 96 * 32 * 2; inside += 460) {
        for (htx_size size = HTX_8BIT; size <= HTX_32BIT; size++) {
            htx_image image = {GEN_WINDOW - inside, 96, 32, .size = (uint8_t)size};
            put_solids(&b, image, 0, 0, 96);
            assert_as_reference(b.made);
            image.address = 0;
            put_solids(&b, image, GEN_WINDOW - inside, 0, 96);
            assert_as_reference(b.made);
        }
    }
}

/* Its first rows lie far outside RDRAM, and those that are drawn have wrapped back into it. */
Test(kernel_cases, spans_may_be_wider_than_an_image_whose_addresses_wrap)
{
    builder b = begin_case();
    put_solids(&b, (htx_image){0x1000000 - 830 * 2 * 194, 194, 32, .size = HTX_16BIT},
               0x1008000 - 830 * 2 * 194, 830, 900);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, 0);
    combine(&b, (formula)JUST(TEXEL0), (formula)JUST(ONE));
    load_32_by_32(&b, 0x4000, 32);
    textured_box(&b, 800, 890, 862, (plane[4]){{0, 0x12340, 0}});
    assert_as_reference(b.made);
}

/* The end of each span is the start of the next, whose first cycle must find what it wrote. */
Test(kernel_cases, spans_wider_than_their_image_may_blend_with_memory_in_the_first_cycle)
{
    for (uint32_t past = 0; past <= 20; past++) {
        builder b = begin_case();
        draw_to(&b, HTX_16BIT, 0, 32, 16);
        put_gfx(&b, htx_dp_set_scissor(0, 0, 64, 16));
        put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_2CYCLE,
            HTX_RENDER_IMAGE_READ | HTX_RENDER_FORCE_BLEND |
                HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY,
                            HTX_BLEND_B_INVERSE));
        put(&b, HTX_OP_SET_ENV_COLOR, 0, 0xF0A05080);
        combine(&b, (formula)JUST(ENV), (formula)JUST(ENV));
        for (unsigned layer = 0; layer < 2; layer++)
            put(&b, HTX_OP_FILL_RECTANGLE, pair(4 * (24 + past), 4 * 4), 0);
        assert_as_reference(b.made);
    }
}
