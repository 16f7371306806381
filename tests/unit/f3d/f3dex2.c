/* What the second generation's commands do, by plain geometry, and where its builds differ. The
 * last bits are checked against the microcode, by the fixtures and tests/conformance/microcode.c.
 */
#include "tests/unit/f3d/support.h"

#include <string.h>

#define PLAIN "F3DEX2-2.08"
#define ASSERT_NEAR(value, wanted, within)                                                         \
    cr_assert_float_eq(value, wanted, within, "%f, not %f", (double)(value), (double)(wanted))

enum { SHADED = F3D_SHADE | F3D_SMOOTH, LIT = SHADED | F3D_LIGHTING };
enum { RED, GREEN, BLUE, ALPHA };

Test(f3dex2, a_triangle_has_the_corners_and_slopes_of_its_vertices)
{
    begin_list(PLAIN, SHADED);
    add_vertices(0, 3,
                 (const vertex[]){{0, 0, .color = 0x404040FF},
                                  {128, -64, .color = 0xC06040FF},
                                  {0, -128, .color = 0x408040FF}});
    add_triangle(0, 1, 2);
    assert_draws(1);
    const triangle *drawn = f3d.triangles;
    cr_assert(drawn->top == 64 && drawn->middle == 80 && drawn->bottom == 96);
    cr_assert_eq(drawn->middle_x, 96);
    ASSERT_NEAR(drawn->color[RED], 64.5, 0.001);
    ASSERT_NEAR(drawn->color_per_x[RED], 4, 0.001);
    ASSERT_NEAR(drawn->color_per_y[RED], 0, 0.001);
    ASSERT_NEAR(drawn->color_per_x[GREEN], 0, 0.001);
    ASSERT_NEAR(drawn->color_per_y[GREEN], 2, 0.001);
    cr_assert(drawn->color[BLUE] == 64.5 && drawn->color_per_x[BLUE] == 0);
}

Test(f3dex2, flat_shading_takes_the_first_colour_and_each_corners_alpha)
{
    begin_list(PLAIN, F3D_SHADE);
    add_vertices(0, 3,
                 (const vertex[]){{0, 0, .color = 0x10000000},
                                  {128, -64, .color = 0x20000080},
                                  {0, -128, .color = 0x30000000}});
    add_triangle(2, 0, 1);
    assert_draws(1);
    cr_assert(f3d.triangles->color[RED] == 0x30 + 0.5 && f3d.triangles->color_per_x[RED] == 0);
    ASSERT_NEAR(f3d.triangles->color_per_x[ALPHA], 4, 0.001);
}

static double first_of_two_drawn(const char *build)
{
    begin_list(build, SHADED);
    add_corners(0, 0, 0, 0, 1U << 24);
    add_corners(3, 0, 0, 0, 2U << 24);
    add_command(TWO_TRIANGLES, corner_bytes(0, 1, 2), corner_bytes(3, 4, 5));
    assert_draws(2);
    return f3d.triangles->color[RED] - 0.5;
}

Test(f3dex2, two_triangles_are_drawn_second_first_except_by_rej)
{
    cr_assert_eq(first_of_two_drawn(PLAIN), 2);
    cr_assert_eq(first_of_two_drawn("F3DEX2.Rej-2.08"), 1);
}

Test(f3dex2, culling_drops_each_side_and_triangles_with_no_area)
{
    const uint32_t modes[] = {0, F3D_CULL_BACK, F3D_CULL_FRONT, F3D_CULL_FRONT | F3D_CULL_BACK};
    const size_t drawn[] = {3, 1, 2, 0};
    for (size_t i = 0; i < 4; i++) {
        begin_list(PLAIN, modes[i]);
        add_corners(0, 0, 0, 0, 0);
        add_triangle(0, 1, 2);
        add_triangle(0, 2, 1);
        add_triangle(2, 1, 0);
        add_triangle(0, 1, 1);
        assert_draws(drawn[i]);
    }
}

/* Queued triangles of every length, between other commands and across vertex loads. */
static void add_mixed_triangles(void)
{
    for (uint32_t i = 0; i < 200; i++) {
        add_command(FOG_COLOR, 0, i);
        add_command(GEOMETRY_MODE, 0, F3D_SMOOTH | (i % 3 ? F3D_SHADE : 0) | i / 2 % 2 * F3D_DEPTH);
        add_command(TEXTURE, i / 5 % 2 * 2, UINT32_MAX);
        add_corners(0, 0, (int16_t)-i, 0, i << 24);
        add_triangle(0, 1, 2);
    }
}

Test(f3dex2, triangles_keep_their_place_and_their_state_on_every_back_end_and_layout)
{
    static script first;
    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++) {
        if (!htx_backend_available(backend))
            continue;
        begin_list_on((htx_desc){.backend = backend, .layout = (htx_layout)(backend % 2)}, PLAIN,
                      0);
        add_mixed_triangles();
        assert_draws(200);
        for (uint32_t i = 0; i < 200; i++) {
            const triangle *drawn = &f3d.triangles[i];
            cr_assert(drawn->words[-2] >> 24 == FOG_COLOR && drawn->words[-1] == i);
            cr_assert_eq(drawn->bottom, 64 + i / 4.0);
            cr_assert_eq(drawn->color[RED], i % 3 ? i + 0.5 : 0);
        }
        if (backend == HTX_BACKEND_REF)
            first = f3d;
        cr_assert_eq(memcmp(first.words, f3d.words, sizeof f3d.words), 0);
    }
}

/* --- Clipping --- */

static void draw_with_corner_at(const char *build, int16_t y, int16_t z, size_t triangles)
{
    begin_list(build, SHADED);
    add_vertices(0, 3, (const vertex[]){{.x = 0}, {.x = 128}, {0, y, z, .color = 0xFF000000}});
    add_triangle(0, 1, 2);
    assert_draws(triangles);
}

Test(f3dex2, a_triangle_is_cut_at_the_guard_band_and_rej_drops_it)
{
    draw_with_corner_at(PLAIN, -500, 0, 1);
    cr_assert_eq(f3d.triangles->bottom, 64 + 125);
    draw_with_corner_at("F3DEX2.Rej-2.08", -500, 0, 1);
    draw_with_corner_at("F3DEX2.Rej-2.08", -1024, 0, 0);

    draw_with_corner_at(PLAIN, -1024, 0, 2);
    for (size_t i = 0; i < 2; i++) {
        ASSERT_NEAR(f3d.triangles[i].bottom, 64 + 128, 0.3);
        ASSERT_NEAR(f3d.triangles[i].color_per_y[RED], 255 / 256.0, 0.01);
    }
}

Test(f3dex2, non_has_a_far_plane_but_no_near_one)
{
    draw_with_corner_at(PLAIN, -128, -512, 2);
    ASSERT_NEAR(f3d.triangles->bottom, 64 + 16, 0.3);
    draw_with_corner_at("F3DEX2.NoN-2.08", -128, -512, 1);
    draw_with_corner_at("F3DEX2.NoN-2.08", -128, 512, 2);
}

static void draw_after_culling(int16_t x, size_t triangles)
{
    begin_list(PLAIN, 0);
    add_corners(0, 0, 0, 0, 0);
    add_corners(3, x, 0, 0, 0);
    add_command(CULL_LIST, 2 * 3, 2 * 5);
    add_triangle(0, 1, 2);
    assert_draws(triangles);
}

Test(f3dex2, a_list_is_culled_only_if_all_its_vertices_are_past_one_side)
{
    draw_after_culling(250, 1);
    draw_after_culling(260, 0);
}

static void draw_unless_branching(const char *build, uint32_t limit, size_t triangles)
{
    begin_list(build, 0);
    add_corners(0, 0, 0, 0, 0);
    add_command(HALF_1, 0, f3d.next + 24);
    add_command(BRANCH, 0, limit);
    add_triangle(0, 1, 2);
    assert_draws(triangles);
}

Test(f3dex2, a_branch_compares_screen_z_and_in_f3dzex_the_whole_part_of_w)
{
    draw_unless_branching(PLAIN, 511 << 16, 1);
    draw_unless_branching(PLAIN, (511 << 16) + 1, 0);
    draw_unless_branching("F3DZEX-2.08J", 1, 1);
    draw_unless_branching("F3DZEX-2.08J", 2, 0);
}

/* --- Matrices --- */

static void add_marker(void)
{
    add_corners(0, 0, 0, 0, 0);
    add_triangle(0, 1, 2);
}

Test(f3dex2, the_matrix_stack_is_in_rdram_and_has_no_end)
{
    enum { PUSHES = STACK_SIZE / 64 + 2, Y_WHOLE = 4 * 6, Y_FRACTION = 32 + Y_WHOLE };
    begin_list(PLAIN, 0);
    for (size_t i = 0; i < PUSHES; i++)
        add_translation(PUSH_AND_MULTIPLY, 0, 8.25, 0);
    add_marker();
    add_command(POP_MATRIX, 0x380002, 64);
    add_marker();
    add_command(POP_MATRIX, 0x380002, 64 * 100);
    add_marker();
    assert_draws(3);
    ASSERT_NEAR(f3d.triangles[0].bottom, 64 - PUSHES * 8.25 / 4, 0.25);
    ASSERT_NEAR(f3d.triangles[1].bottom, 64 - (PUSHES - 1) * 8.25 / 4, 0.25);
    cr_assert_eq(f3d.triangles[2].bottom, 64);
    cr_assert_eq(rdram_word(STACK + 3 * 64 + Y_WHOLE), 24);
    cr_assert_eq(rdram_word(STACK + 3 * 64 + Y_FRACTION), 0xC000);
}

static double bottom_after_patch(const char *build)
{
    enum { MODEL_Y = 24 << 5 | 2 };
    begin_list(build, 0);
    add_marker();
    add_command(MOVE_MEM, MODEL_Y, add_data((const uint32_t[]){40, 1}, 2));
    add_command(RECALCULATE, 1, 0);
    add_marker();
    assert_draws(2);
    return f3d.triangles[1].bottom;
}

Test(f3dex2, a_patched_model_matrix_counts_only_once_it_is_recalculated)
{
    cr_assert_eq(bottom_after_patch(PLAIN), 64);
    cr_assert_eq(bottom_after_patch("F3DEX2-2.04H"), 54);
}

Test(f3dex2, dma_io_saves_and_restores_the_combined_matrix)
{
    enum { SAVE = 1 << 23, COMBINED = 0x80 / 8 << 13 | 63, BUFFER = 0x9000 };
    begin_list(PLAIN, 0);
    add_marker();
    add_command(DMA_IO, SAVE | COMBINED, BUFFER);
    add_translation(LOAD_MODEL, 0, 40, 0);
    add_marker();
    add_command(DMA_IO, COMBINED, BUFFER);
    add_marker();
    assert_draws(3);
    cr_assert_eq(rdram_word(BUFFER + 32), 0x100 << 16);
    cr_assert(f3d.triangles[1].bottom == 54 && f3d.triangles[2].bottom == 64);
}

/* --- Lights --- */

enum { FACING_Z = 0x00007F00, FACING_X = 0x7F000000 };

static void add_light(uint32_t index, uint32_t color, uint32_t copy, uint32_t w2, uint32_t w3)
{
    add_command(MOVE_MEM, 0x08000A | (FIRST_LIGHT + index) * 3 << 8,
                add_data((const uint32_t[]){color, copy, w2, w3}, 4));
}

/* A red light of 200 along z, and a green ambient one of 50. */
static void begin_lit_list(const char *build, uint32_t mode)
{
    begin_list(build, mode);
    add_command(MOVE_WORD, 2 << 16, 24);
    add_light(0, 200U << 24, 200U << 24, FACING_Z, 0);
    add_light(1, 50 << 16, 50 << 16, 0, 0);
}

static void add_lit_triangle(uint32_t normal)
{
    add_corners(0, 0, 0, 0, normal);
    add_triangle(0, 1, 2);
}

Test(f3dex2, lights_shine_by_the_cosine_and_turn_with_the_model)
{
    begin_lit_list(PLAIN, LIT);
    add_lit_triangle(FACING_Z | 0xFF);
    add_lit_triangle(0x5A005A80);
    add_lit_triangle(FACING_X);
    add_matrix(LOAD_MODEL,
               (const double[16]){0.6, 0, 0.8, 0, [5] = 1, [8] = -0.8, 0, 0.6, [15] = 1});
    add_lit_triangle(FACING_X);
    add_translation(MULTIPLY, 10, 0, 0);
    add_lit_triangle(FACING_X);
    add_translation(LOAD_MODEL, 10, 0, 0);
    add_lit_triangle(FACING_X);
    assert_draws(6);
    const double cosines[] = {1, 0.707, 0, 0.8, 0.8, 0};
    for (size_t i = 0; i < 6; i++) {
        ASSERT_NEAR(f3d.triangles[i].color[RED], 200 * cosines[i], 4);
        cr_assert_eq(f3d.triangles[i].color[GREEN], 50.5);
    }
    /* Lighting takes one from an alpha over 128. */
    cr_assert(f3d.triangles[0].color[ALPHA] == 254.5 && f3d.triangles[1].color[ALPHA] == 128.5);
}

Test(f3dex2, a_light_turns_only_at_the_next_matrix)
{
    begin_lit_list(PLAIN, LIT);
    add_lit_triangle(FACING_X);
    add_light(0, 200U << 24, 200U << 24, FACING_X, 0);
    add_lit_triangle(FACING_X);
    add_translation(LOAD_MODEL, 0, 0, 0);
    add_lit_triangle(FACING_X);
    assert_draws(3);
    cr_assert_eq(f3d.triangles[1].color[RED], 0.5);
    ASSERT_NEAR(f3d.triangles[2].color[RED], 200, 4);
}

Test(f3dex2, vertices_take_a_lights_two_colours_by_turns)
{
    begin_lit_list(PLAIN, LIT & ~F3D_SMOOTH);
    add_light(1, 10 << 16, 20 << 16, 0, 0);
    add_corners(1, 0, 0, 0, 0);
    add_triangle(1, 2, 3);
    add_triangle(2, 3, 1);
    assert_draws(2);
    cr_assert(f3d.triangles[0].color[GREEN] == 20.5 && f3d.triangles[1].color[GREEN] == 10.5);
}

static double red_under_point_light(const char *build, uint32_t height)
{
    enum { CONSTANT = 8, LINEAR = 100 };
    begin_lit_list(build, (LIT | F3D_POSITIONAL) & ~F3D_SMOOTH);
    add_light(0, 200U << 24 | CONSTANT, 200U << 24 | LINEAR, 0, height << 16);
    add_lit_triangle(FACING_Z);
    assert_draws(1);
    return f3d.triangles->color[RED];
}

Test(f3dex2, a_point_light_fades_with_distance_in_the_builds_that_have_them)
{
    double close = red_under_point_light("F3DZEX-2.08J", 100);
    double distant = red_under_point_light("F3DZEX-2.08J", 1000);
    cr_assert(close > 120 && close < 200 && distant > 20 && distant < 50, "%f, %f", close, distant);
    cr_assert_eq(red_under_point_light(PLAIN, 100), 0.5);
}
