#include "tests/unit/f3d/support.h"

#include <halftexel/rdp.h>

static const char *const builds[] = {"L3DEX-1.23", "L3DEX2-2.08"};

enum { LINE = 0x08, SCISSOR = 0xC0 | HTX_OP_SET_SCISSOR, WHOLE_SCREEN = 512 << 12 | 512 };

static void begin_lines(const char *build, uint32_t mode)
{
    begin_list(build, mode);
    add_command(SCISSOR, 0, WHOLE_SCREEN);
}

/* From the middle of the screen. */
static void add_line(int16_t x, int16_t y, uint32_t width)
{
    add_vertices(0, 2, (const vertex[]){{0}, {x, y, .color = UINT32_MAX}});
    uint32_t fields = 2 << 8 | width;
    add_command(f3d.first ? FIRST_LINE : LINE, f3d.first ? 0 : fields, f3d.first ? fields : 0);
}

static double pixels(uint32_t x_15_16)
{
    return (int32_t)x_15_16 / 65536.0;
}

Test(lines, a_steep_line_is_widened_sideways)
{
    for (size_t i = 0; i < 2; i++) {
        begin_lines(builds[i], F3D_SHADE);
        add_line(32, -128, 5);
        assert_draws(1);
        const triangle *line = f3d.triangles;
        cr_assert(line->top == 64 && line->middle == 96 && line->bottom == 96);
        double major = pixels(line->words[4]);
        double minor = pixels(line->words[6]);
        cr_assert(f3d.first ? major == 62 && minor == 66 : major == 66 && minor == 62);
        cr_assert_float_eq(pixels(line->words[5]), 0.25, 0.001);
        cr_assert_eq(line->words[-1], WHOLE_SCREEN);
    }
}

Test(lines, a_shallow_line_is_widened_up_and_down_and_scissored_to_its_ends)
{
    for (size_t i = 0; i < 2; i++) {
        begin_lines(builds[i], F3D_SHADE);
        add_line(-128, -32, 1);
        assert_draws(1);
        const triangle *line = f3d.triangles;
        cr_assert(line->top == 63 && line->middle == 65 && line->bottom == 73);
        cr_assert_eq(line->words[-2], (uint32_t)SCISSOR << 24 | 128 << 12);
        cr_assert_eq(line->words[-1], 256 << 12 | 512);
    }
}

Test(lines, a_triangle_is_an_outline_and_a_line_is_clipped)
{
    for (size_t i = 0; i < 2; i++) {
        begin_lines(builds[i], F3D_SHADE);
        add_line(0, -2000, 0);
        add_corners(0, 0, 0, 0, 0);
        add_triangle(0, 1, 2);
        assert_draws(4);
        /* The clip ratio starts at 1 in the first generation, and at 2 in the second. */
        cr_assert_float_eq(f3d.triangles->bottom, f3d.first ? 128 : 192, 0.5);
    }
}

Test(lines, l3dex2_ends_with_the_lists_scissor)
{
    begin_lines(builds[1], 0);
    add_line(128, 0, 0);
    assert_draws(1);
    cr_assert_eq(f3d.words[f3d.word_count - 2], (uint32_t)SCISSOR << 24);
    cr_assert_eq(f3d.words[f3d.word_count - 1], WHOLE_SCREEN);
}

Test(lines, l3dex2_gives_a_level_line_the_fractions_that_its_buffer_held)
{
    /* With the scissor, these fill both halves of the buffer. */
    enum { COMMANDS = 2 * 62 - 1 };
    begin_lines(builds[1], F3D_SHADE);
    for (uint32_t i = 1; i <= COMMANDS; i++)
        add_command(FOG_COLOR, 0, 0x1000 + i);
    add_line(128, 0, 0);
    assert_draws(1);
    cr_assert_eq(f3d.triangles->words[12], (uint32_t)FOG_COLOR << 24);
    cr_assert_eq(f3d.triangles->words[13], 0x1007);
}

Test(lines, l3dex_has_no_slopes_for_a_bare_level_line)
{
    begin_lines(builds[0], 0);
    add_line(128, 0, 0);
    assert_refused(HTX_ERR_COMMAND, "Line3D", "stale slopes");
}
