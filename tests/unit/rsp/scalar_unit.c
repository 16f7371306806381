/* Arithmetic, branches and their delay slots. */
#include "tests/unit/rsp/support.h"

#define SHIFT(function, amount) SPECIAL((amount) << 6 | (function), 3, 0, 1)

/* Runs one instruction with scalars 1 and 2 set. */
static htx_rsp *run_on(unsigned variant, uint32_t instruction, uint32_t first, uint32_t second)
{
    htx_rsp *rsp = load_program(new_rig(variant), WORDS(instruction, ADDI(4, 4, 1), ADDI(4, 4, 2)));
    rsp->scalars[1] = first;
    rsp->scalars[2] = second;
    cr_assert_eq(htx_rsp_run(rsp), HTX_RSP_ENDED);
    return rsp;
}

Test(rsp_scalar_unit, arithmetic)
{
    /* Of 0x80000F04 and 0x7FFFFF21. */
    static const uint32_t cases[][2] = {{SPECIAL(0x20, 3, 1, 2), 0x00000E25},
                                        {SPECIAL(0x22, 3, 1, 2), 0x00000FE3},
                                        {SPECIAL(0x24, 3, 1, 2), 0x00000F00},
                                        {SPECIAL(0x25, 3, 1, 2), 0xFFFFFF25},
                                        {SPECIAL(0x26, 3, 1, 2), 0xFFFFF025},
                                        {SPECIAL(0x27, 3, 1, 2), 0x000000DA},
                                        {SPECIAL(0x2A, 3, 1, 2), 1},
                                        {SPECIAL(0x2B, 3, 1, 2), 0},
                                        {SPECIAL(0x04, 3, 2, 1), 0x00001E08},
                                        {SPECIAL(0x06, 3, 2, 1), 0x40000782},
                                        {SPECIAL(0x07, 3, 2, 1), 0xC0000782},
                                        {SHIFT(0, 4), 0x0000F040},
                                        {SHIFT(2, 4), 0x080000F0},
                                        {SHIFT(3, 4), 0xF80000F0},
                                        {ADDI(3, 1, -0xF05), 0x7FFFFFFF},
                                        {FIELDS(0xA, 1, 3, -1), 1},
                                        {FIELDS(0xB, 2, 3, -1), 1},
                                        {ANDI(3, 1, 0x8F00), 0x0F00},
                                        {ORI(3, 1, 0x8000), 0x80008F04},
                                        {FIELDS(0xE, 1, 3, 0xFFFF), 0x8000F0FB},
                                        {LUI(3, 0x8001), 0x80010000},
                                        {SPECIAL(0x18, 3, 1, 2), 0x080000F0} /* unassigned */};
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++)
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
            cr_expect_eq(run_on(variant, cases[i][0], 0x80000F04, 0x7FFFFF21)->scalars[3],
                         cases[i][1], "%08X", cases[i][0]);
}

Test(rsp_scalar_unit, the_zero_register_stays_zero)
{
    htx_rsp *rsp = run_program(
        new_rig(0), WORDS(ADDI(0, 0, 5), LW(0, 0xFC8, 0), MFC0(0, SP_STATUS), ADDI(1, 0, 0)));
    cr_assert_eq(rsp->scalars[1], 0);
}

Test(rsp_scalar_unit, branches_run_their_delay_slot_and_link_either_way)
{
    static const struct {
        uint32_t instruction;
        bool taken[3]; /* for -1, 0 and 1 */
        bool links;
    } cases[] = {{BEQ(1, 2, 2), {0, 1, 0}, false},       {BNE(1, 2, 2), {1, 0, 1}, false},
                 {FIELDS(6, 1, 0, 2), {1, 1, 0}, false}, {FIELDS(7, 1, 0, 2), {0, 0, 1}, false},
                 {FIELDS(1, 1, 0, 2), {1, 0, 0}, false}, {FIELDS(1, 1, 1, 2), {0, 1, 1}, false},
                 {FIELDS(1, 1, 16, 2), {1, 0, 0}, true}, {FIELDS(1, 1, 17, 2), {0, 1, 1}, true},
                 {J(0x100C), {1, 1, 1}, false},          {FIELDS(3, 0, 0, 3), {1, 1, 1}, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (uint32_t value = 0; value < 3; value++) {
            htx_rsp *rsp = run_on(value % RIG_VARIANTS, cases[i].instruction, value - 1, 0);
            cr_expect_eq(rsp->scalars[4], cases[i].taken[value] ? 1U : 3U);
            cr_expect_eq(rsp->scalars[31], cases[i].links ? 8U : 0U);
        }
}

Test(rsp_scalar_unit, a_jump_by_register_reads_it_first_and_ignores_its_other_bits)
{
    htx_rsp *rsp = run_on(0, JALR(1, 1), 0xABCDF00F, 0);
    cr_assert_eq(rsp->scalars[4], 1);
    cr_assert_eq(rsp->scalars[1], 8);
}

Test(rsp_scalar_unit, a_branch_in_a_delay_slot_lets_one_instruction_through)
{
    htx_rsp *rsp = run_program(
        new_rig(0), WORDS(J(12), J(20), ORI(1, 1, 1), ORI(1, 1, 2), ORI(1, 1, 4), ORI(1, 1, 8)));
    cr_assert_eq(rsp->scalars[1], 2 | 8);
}

Test(rsp_scalar_unit, the_first_instruction_follows_the_last)
{
    static const uint32_t last[][2] = {{NOP, 1 | 2 | 4}, {J(8), 1 | 4}};
    for (size_t i = 0; i < 2; i++) {
        htx_rsp *rsp = load_program(new_rig(0), WORDS(ORI(1, 1, 1), ORI(1, 1, 2), ORI(1, 1, 4)));
        rsp->imem[RSP_INSTRUCTIONS - 1] = last[i][0];
        rsp->pc = RSP_MEMORY_BYTES - 4;
        cr_assert_eq(htx_rsp_run(rsp), HTX_RSP_ENDED);
        cr_assert_eq(rsp->scalars[1], last[i][1]);
    }
}
