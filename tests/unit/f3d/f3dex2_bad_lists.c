/* With no microcode in memory to hand them to, lists that the HLE does not model are errors. */
#include "tests/unit/f3d/support.h"

#define PLAIN "F3DEX2-2.08"

/* Each follows a good triangle, which must be drawn. */
static void assert_command_refused(uint32_t opcode, uint32_t rest, uint32_t w1, htx_status status,
                                   const char *command, const char *cause)
{
    begin_list(PLAIN, 0);
    add_corners(0, 0, 0, 0, 0);
    add_triangle(0, 1, 2);
    add_command(opcode, rest, w1);
    add_triangle(0, 1, 2);
    assert_refused(status, command, cause);
    cr_assert(f3d.count == 1 && f3d.triangles->bottom == 64);
}

Test(f3dex2_bad_lists, vertices_must_exist_and_have_been_loaded)
{
    static const struct {
        uint32_t opcode, rest, w1;
        const char *command, *cause;
    } cases[] = {
        {TRIANGLE, 0x000206, 0, "1Triangle at 0x001030", "vertex 3 has not been loaded"},
        {TRIANGLE, 0xFE0204, 0, "1Triangle", "vertex 127 has not"},
        {TRIANGLE, 0x000304, 0, "1Triangle", "odd"},
        {TWO_TRIANGLES, 0x000204, 0x000240, "2Triangles", "vertex 32 has not"},
        {CULL_LIST, 0xFFE, 0xFFE, "CullDisplayList", "vertex 2047 has not"},
        {BRANCH, 6, 0, "Branch", "vertex 3 has not"},
        {MODIFY_VERTEX, 0x100040, 0, "ModifyVertex", "no such vertex"},
        {MODIFY_VERTEX, 0x200000, 0, "ModifyVertex", "none of the four fields"},
        {VERTEX, 0x000000, DATA, "Vertex", "0 vertices"},
        {VERTEX, 0x004004, DATA, "Vertex", "4 vertices that end at 2"},
        {VERTEX, 0x001042, DATA, "Vertex", "end at 33"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_command_refused(cases[i].opcode, cases[i].rest, cases[i].w1, HTX_ERR_COMMAND,
                               cases[i].command, cases[i].cause);
}

Test(f3dex2_bad_lists, three_of_one_vertex_need_no_vertex)
{
    begin_list(PLAIN, 0);
    add_corners(1, 0, 0, 0, 0);
    add_command(TWO_TRIANGLES, corner_bytes(1, 2, 3), 0);
    assert_draws(1);
}

Test(f3dex2_bad_lists, moves_must_stay_in_the_data_that_is_modelled)
{
    enum { TO_CODE = 1 << 17 };
    static const struct {
        uint32_t opcode, rest;
        const char *command;
    } cases[] = {{MOVE_MEM, 0x080108, "MoveMem"},   {MOVE_MEM, 0xF8080A, "MoveMem"},
                 {MOVE_MEM, 0x0800FE, "MoveMem"},   {MOVE_MEM, 0x080008 | TO_CODE, "MoveMem"},
                 {MOVE_WORD, 0x000002, "MoveWord"}, {MOVE_WORD, 0x040030, "MoveWord"},
                 {MOVE_WORD, 0x100000, "MoveWord"}, {MATRIX, 0x380003 | TO_CODE, "Matrix"},
                 {MATRIX, 0x400001, "Matrix"},      {DMA_IO, 0x420 / 8 << 13, "DmaIO"},
                 {DMA_IO, 1 << 23 | 0xFFF, "DmaIO"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_command_refused(cases[i].opcode, cases[i].rest, DATA, HTX_ERR_COMMAND,
                               cases[i].command, "data of the microcode's");
}

Test(f3dex2_bad_lists, structures_must_be_in_rdram_and_may_end_with_it)
{
    assert_command_refused(VERTEX, 0x002004, RDRAM_SIZE - 24, HTX_ERR_ADDRESS, "Vertex", "outside");
    assert_command_refused(MATRIX, 0x380003, RDRAM_SIZE - 56, HTX_ERR_ADDRESS, "Matrix", "outside");
    assert_command_refused(DMA_IO, 1 << 23 | 15, RDRAM_SIZE - 8, HTX_ERR_ADDRESS, "DmaIO",
                           "outside");

    begin_list(PLAIN, 0);
    f3d.data = RDRAM_SIZE - 3 * 16;
    add_corners(0, 0, 0, 0, 0);
    add_triangle(0, 1, 2);
    assert_draws(1);
    cr_assert_eq(f3d.triangles->top, 48);
}

Test(f3dex2_bad_lists, states_that_would_hang_or_garble_are_refused_where_they_are_used)
{
    begin_list(PLAIN, F3D_LIGHTING);
    add_corners(0, 0, 0, 0, 0);
    assert_refused(HTX_ERR_COMMAND, "Vertex", "number of lights");

    const uint32_t modes[] = {0x10, 0x02, 0x1000};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        begin_list(PLAIN, modes[i]);
        add_corners(0, 0, 0, 0, 0);
        add_triangle(0, 1, 2);
        assert_refused(HTX_ERR_COMMAND, "1Triangle", "geometry mode");
        cr_assert_eq(f3d.count, 0);
    }
}

Test(f3dex2_bad_lists, loops_end)
{
    begin_list(PLAIN, 0);
    add_command(CALL, 0, f3d.next);
    assert_refused(HTX_ERR_LIMIT, "DisplayList", "more than 18 deep");

    begin_list(PLAIN, 0);
    add_command(CALL, 1 << 16, f3d.next);
    assert_refused(HTX_ERR_LIMIT, "DisplayList", "loop");
}
