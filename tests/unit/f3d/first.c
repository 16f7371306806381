/* Where the first generation differs from the second, and its builds from each other. */
#include "tests/unit/f3d/support.h"

#include <halftexel/rdp.h>

#define OLD "Fast3D-2.0D"
#define FAST "Fast3D-2.0H"
#define EX "F3DEX-1.23"
#define LX "F3DLX-1.23"

enum { SMOOTH = 0x200, CULL_BACK = 0x2000, SHADED = F3D_SHADE | SMOOTH };
enum { RED, GREEN, BLUE, ALPHA };

static void add_full_sync(void)
{
    add_command(0xC0 | HTX_OP_SYNC_FULL, 0, 0);
}

Test(first, a_triangle_has_the_corners_and_slopes_of_its_vertices)
{
    static const char *const builds[] = {OLD, FAST, EX, "F3DEX.NoN-1.23", LX};
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        begin_list(builds[i], SHADED | CULL_BACK);
        add_vertices(0, 3,
                     (const vertex[]){{0, 0, .color = 0x404040FF},
                                      {128, -64, .color = 0xC06040FF},
                                      {0, -128, .color = 0x408040FF}});
        add_triangle(0, 1, 2);
        add_triangle(0, 2, 1);
        add_full_sync();
        assert_draws(1);
        const triangle *drawn = f3d.triangles;
        cr_assert(drawn->top == 64 && drawn->middle == 80 && drawn->bottom == 96);
        cr_assert_eq(drawn->middle_x, 96);
        cr_assert_float_eq(drawn->color[RED], 64.5, 0.001);
        cr_assert_float_eq(drawn->color_per_x[RED], 4, 0.001);
        cr_assert_float_eq(drawn->color_per_y[GREEN], 2, 0.001);
    }
}

Test(first, fast3d_takes_a_flat_colour_and_its_alpha_from_the_flagged_corner)
{
    begin_list(FAST, F3D_SHADE);
    add_vertices(0, 3,
                 (const vertex[]){{0, 0, .color = 0x10000001},
                                  {128, -64, .color = 0x20000002},
                                  {0, -128, .color = 0x30000003}});
    for (uint32_t flag = 0; flag < 3; flag++)
        add_command(FIRST_TRIANGLE, 0, flag << 24 | corner_bytes(0, 1, 2));
    assert_draws(3);
    for (int flag = 0; flag < 3; flag++) {
        const triangle *drawn = f3d.triangles + flag;
        cr_assert_eq(drawn->color[RED], 0x10 * (flag + 1) + 0.5);
        cr_assert(drawn->color[ALPHA] == flag + 1.5 && drawn->color_per_x[ALPHA] == 0);
    }
}

Test(first, f3dlx_puts_vertices_on_whole_scanlines)
{
    for (int rounds = 0; rounds < 2; rounds++) {
        begin_list(rounds ? LX : EX, 0);
        add_corners(0, 0, -3, 0, 0);
        add_triangle(0, 1, 2);
        add_full_sync();
        assert_draws(1);
        cr_assert_eq(f3d.triangles->bottom, rounds ? 65 : 64.75);
    }
}

Test(first, f3dlx_loses_a_triangle_that_nothing_follows)
{
    for (size_t count = 1; count < 200; count++) {
        begin_list(LX, SHADED);
        add_corners(0, 0, 0, 0, 0);
        for (size_t i = 0; i < count; i++)
            add_triangle(0, 1, 2);
        assert_draws(count - 1);
    }
}

Test(first, clipping_is_at_the_view_unless_f3dlx_has_it_off)
{
    for (int clips = 0; clips < 2; clips++) {
        begin_list(LX, 0);
        add_command(FIRST_CLEAR_MODE, 0, clips ? 0 : F3D_CLIPPING);
        add_corners(0, 0, 224, 0, 0);
        add_triangle(0, 1, 2);
        add_full_sync();
        assert_draws(clips ? 2 : 1);
        cr_assert_eq(f3d.triangles->top, clips ? 0 : -8);
    }
}

/* The last push leaves the projection's first element after its matrix. */
static uint32_t pushes_kept(const char *build)
{
    begin_list(build, 0);
    add_translation(LOAD_PROJECTION, 0, 0, 0);
    for (int i = 0; i < 12; i++)
        add_translation(PUSH_AND_MULTIPLY, 1, 0, 0);
    assert_draws(0);
    uint32_t kept = 1;
    while (rdram_word(STACK + 64 * kept + 24) == kept << 16)
        kept++;
    cr_assert_eq(rdram_word(STACK + 64 * kept), 1 << 16);
    cr_assert_eq(rdram_word(STACK + 64 * kept + 8), 0);
    return kept;
}

Test(first, a_push_writes_72_bytes_and_a_full_stack_drops_it)
{
    cr_assert_eq(pushes_kept(FAST), 10);
    cr_assert_eq(pushes_kept(EX), STACK_SIZE / 64);
}

Test(first, a_pop_restores_the_model_unless_the_stack_is_empty)
{
    begin_list(EX, 0);
    add_translation(LOAD_MODEL, 0, -4, 0);
    add_translation(PUSH_AND_MULTIPLY, 0, -8, 0);
    for (int pops = 0; pops < 3; pops++) {
        add_corners(0, 0, 0, 0, 0);
        add_triangle(0, 1, 2);
        add_command(FIRST_POP_MATRIX, 0, 0);
    }
    assert_draws(3);
    cr_assert(f3d.triangles[0].bottom == 67 && f3d.triangles[1].bottom == 65);
    cr_assert_eq(f3d.triangles[2].bottom, 65);
}

Test(first, calls_past_the_deepest_are_skipped)
{
    for (int fast = 0; fast < 2; fast++) {
        begin_list(fast ? FAST : EX, 0);
        add_corners(0, 0, 0, 0, 0);
        uint32_t start = f3d.next;
        add_triangle(0, 1, 2);
        add_command(FIRST_CALL, 0, start);
        assert_draws(fast ? 11 : 19);
    }
}

static void add_light(uint32_t index, uint32_t color, uint32_t direction)
{
    add_command(FIRST_MOVE_MEM, (0x86 + 2 * index) << 16 | 16,
                add_data((const uint32_t[]){color, color, direction, 0}, 4));
}

static void add_triangle_facing(uint32_t normal)
{
    add_corners(0, 0, 0, 0, normal);
    add_triangle(0, 1, 2);
}

Test(first, lights_follow_a_pop_except_in_the_earliest_build)
{
    enum { ALONG_X = 0x7F000000 };
    for (int old = 0; old < 2; old++) {
        begin_list(old ? OLD : FAST, SHADED | F3D_LIGHTING);
        add_light(0, 0x80000000, ALONG_X);
        add_light(1, 0x10000000, 0);
        add_matrix(PUSH_AND_MULTIPLY, (const double[16]){-1, [5] = -1, [10] = 1, [15] = 1});
        add_triangle_facing(ALONG_X);
        add_command(FIRST_POP_MATRIX, 0, 0);
        add_triangle_facing(ALONG_X);
        assert_draws(2);
        cr_assert_eq(f3d.triangles[0].color[RED], 0x10 + 0.5);
        cr_assert_float_eq(f3d.triangles[1].color[RED], old ? 0x10 : 0x90, 2);
    }
}

static size_t triangles_after_culling(const char *build, int16_t x)
{
    begin_list(build, 0);
    add_corners(0, x, 0, 0, 0);
    add_corners(3, 0, 0, 0, 0);
    add_command(FIRST_CULL_LIST, 0, f3d.fast ? 3 * 40 : 2 * 2);
    add_triangle(3, 4, 5);
    cr_assert_eq(run_list(), HTX_OK, "%s", htx_message(f3d.context));
    return f3d.count;
}

Test(first, a_list_is_culled_only_if_all_its_vertices_are_past_one_side)
{
    cr_assert(triangles_after_culling(FAST, -300) == 1 && triangles_after_culling(FAST, -330) == 0);
    cr_assert(triangles_after_culling(EX, -300) == 1 && triangles_after_culling(EX, -330) == 0);
}

Test(first, a_branch_is_taken_at_its_limit_too)
{
    enum { DEPTH = 0x01230000 };
    for (uint32_t limit = DEPTH - 1; limit <= DEPTH; limit++) {
        begin_list(EX, 0);
        add_corners(0, 0, 0, 0, 0);
        add_command(FIRST_MODIFY_VERTEX, 0x1C0002, DEPTH);
        add_command(FIRST_HALF_1, 0, f3d.next + 3 * 8);
        add_command(FIRST_BRANCH, 2, limit);
        add_triangle(0, 1, 2);
        assert_draws(limit < DEPTH);
    }
}

Test(first, fast3d_keeps_the_depth_slope_from_zero_as_each_texture_command_says)
{
    begin_list(FAST, F3D_DEPTH);
    add_corners(0, 0, 0, 0, 0);
    for (uint32_t least = 0; least < 3; least++) {
        add_command(FIRST_TEXTURE, least << 16, 0);
        add_triangle(0, 1, 2);
    }
    assert_draws(3);
    for (uint32_t least = 0; least < 3; least++)
        cr_assert_eq(f3d.triangles[least].words[11], least << 16);
}
