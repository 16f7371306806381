/* With no microcode in memory to hand them to, lists that the HLE does not model are errors. */
#include "tests/unit/f3d/support.h"

#define FAST "Fast3D-2.0D"
#define EX "F3DEX-1.23"

/* Each follows a good triangle, which must be drawn. */
Test(first_bad_lists, a_command_that_strays_is_named)
{
    static const struct {
        const char *build;
        uint32_t opcode, rest, w1;
        const char *command, *cause;
    } cases[] = {
        {EX, FIRST_TRIANGLE, 0, 0x000206, "1Triangle at 0x001030", "vertex 3 has not been loaded"},
        {EX, FIRST_TWO_TRIANGLES, 0x000204, 0x000304, "2Triangles", "odd"},
        {FAST, FIRST_TRIANGLE, 0, 0x000A15, "1Triangle", "no multiple of 10"},
        {FAST, FIRST_TRIANGLE, 0, 0x03000A14, "1Triangle", "names no corner"},
        {FAST, FIRST_TRIANGLE, 0, 0x000AA0, "1Triangle", "vertex 16 has not"},
        {FAST, FIRST_VERTEX, 0x1F0020, DATA, "Vertex", "2 vertices from 15 on"},
        {EX, FIRST_VERTEX, 0x00000F, DATA, "Vertex", "0 vertices"},
        {EX, FIRST_VERTEX, 0x00080F, DATA, "Vertex", "length is less"},
        {FAST, FIRST_CULL_LIST, 40, 0, "CullDisplayList", "no run of vertices"},
        {EX, FIRST_CULL_LIST, 4, 2, "CullDisplayList", "no run of vertices"},
        {EX, FIRST_BRANCH, 6, 0, "Branch", "vertex 3 has not"},
        {EX, FIRST_MODIFY_VERTEX, 0x100040, 0, "ModifyVertex", "no such vertex"},
        {EX, FIRST_MODIFY_VERTEX, 0x180000, 0x4000, "ModifyVertex", "4096 pixels"},
        {FAST, FIRST_MOVE_WORD, 0x00000C, 0, "MoveWord", "none of the four fields"},
        {FAST, FIRST_MOVE_WORD, 0x00000E, 0, "MoveWord", "data of the microcode's"},
        {EX, FIRST_MOVE_WORD, 0x00180A, 0, "MoveWord", "data of the microcode's"},
        {EX, FIRST_MOVE_MEM, 0xA00010, DATA, "MoveMem", "data of the microcode's"},
        {EX, FIRST_MOVE_MEM, 0x800000, DATA, "MoveMem", "length is less"},
        {EX, FIRST_MATRIX, 0x020020, DATA, "Matrix", "not that of a matrix"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        begin_list(cases[i].build, 0);
        add_corners(0, 0, 0, 0, 0);
        add_triangle(0, 1, 2);
        add_command(cases[i].opcode, cases[i].rest, cases[i].w1);
        add_triangle(0, 1, 2);
        assert_refused(HTX_ERR_COMMAND, cases[i].command, cases[i].cause);
        cr_assert(f3d.count == 1 && f3d.triangles->bottom == 64);
    }
}

Test(first_bad_lists, lights_that_would_be_the_banner_or_beyond_are_refused)
{
    static const uint32_t counts[] = {0x800000E0, 0x80000120, 0x80000000, 0x80000041, 0x1040};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        begin_list(FAST, F3D_LIGHTING);
        add_command(FIRST_MOVE_WORD, 2, counts[i]);
        add_corners(0, 0, 0, 0, 0);
        assert_refused(HTX_ERR_COMMAND, "Vertex", "not all been loaded");
    }
}

Test(first_bad_lists, f3dlx_has_no_clip_codes_for_what_it_loaded_with_clipping_off)
{
    begin_list("F3DLX-1.23", 0);
    add_command(FIRST_CLEAR_MODE, 0, F3D_CLIPPING);
    add_corners(0, 0, 0, 0, 0);
    add_command(FIRST_SET_MODE, 0, F3D_CLIPPING);
    add_triangle(0, 1, 2);
    assert_refused(HTX_ERR_COMMAND, "1Triangle", "no clip code");
}

Test(first_bad_lists, loops_end)
{
    begin_list(EX, 0);
    add_command(FIRST_CALL, 0x10000, f3d.next);
    assert_refused(HTX_ERR_LIMIT, "DisplayList", "loop for ever");
}
