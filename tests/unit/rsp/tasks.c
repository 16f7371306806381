/* Booting, DMA, the ways to the RDP, and the ways in which a task ends. */
#include "tests/unit/rsp/support.h"

enum { DATA = 0x2000, SET_XBUS = 2, CLEAR_FREEZE = 4, SET_FREEZE = 8 };

static rig *rig_with_data(unsigned variant)
{
    rig *self = new_rig(variant);
    for (uint32_t i = 0; i < 64; i++)
        put_words(self, DATA + 4 * i, WORDS(0x01020300 + i));
    return self;
}

static void expect_access(const rig *self, size_t index, uint32_t address, uint32_t size,
                          bool writing)
{
    const access_made *made = &self->accesses[index];
    cr_expect(index < self->access_count && made->address == address && made->size == size &&
                  made->writing == writing,
              "access %zu is %u bytes at %X", index, made->size, made->address);
}

/* The words sent, as indices into the data. */
static void expect_sent(const rig *self, const uint32_t *indices, size_t count)
{
    cr_assert_eq(self->sent_count, count);
    for (size_t i = 0; i < count; i++)
        cr_expect_eq(self->sent[i], 0x01020300 + indices[i]);
}

Test(rsp_tasks, the_task_is_at_the_end_of_dmem_with_physical_addresses)
{
    rig *self = new_rig(0);
    self->task[0] = 0x80000001;
    self->task[12] = 0xA0001230;
    htx_rsp *rsp = run_program(self, WORDS(LW(2, 0xFC0, 0), LW(3, 0xFF0, 0)));
    cr_assert_eq(rsp->scalars[2], 0x80000001);
    cr_assert_eq(rsp->scalars[3], 0x1230);
}

Test(rsp_tasks, nothing_is_left_from_the_task_before)
{
    rig *self = rig_with_data(0);
    run_program(self, WORDS(DMA(SP_READ_LENGTH, 0, DATA, 7), SET(DP_STATUS, SET_XBUS),
                            MFC0(2, SP_SEMAPHORE)));
    htx_rsp *rsp = run_program(self, WORDS(LW(2, 0, 0), MFC0(3, DP_STATUS), MFC0(4, SP_SEMAPHORE)));
    cr_assert_eq(rsp->scalars[1] | rsp->scalars[2] | rsp->scalars[4], 0);
    cr_assert_eq(rsp->scalars[3], DP_READY);
}

Test(rsp_tasks, dma_moves_rows_of_doublewords_and_wraps_within_dmem)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = rig_with_data(variant);
        htx_rsp *rsp =
            run_program(self, WORDS(DMA(SP_READ_LENGTH, 0xFFB, DATA + 5, 8 << 20 | 1 << 12 | 9),
                                    MFC0(2, SP_LOCAL_ADDRESS), MFC0(3, SP_RDRAM_ADDRESS),
                                    MFC0(4, SP_READ_LENGTH)));
        static const uint32_t wanted[] = {0, 1, 2, 3, 6, 7, 8, 9};
        for (uint32_t i = 0; i < 8; i++)
            cr_expect_eq(dmem_word(rsp, 0xFF8 + 4 * i), 0x01020300 + wanted[i]);
        cr_expect_eq(rsp->scalars[2], 0x18);
        cr_expect_eq(rsp->scalars[3], DATA + 40);
        cr_expect_eq(rsp->scalars[4], 8 << 20 | 0xFF8);
        expect_access(self, 0, DATA, 16, false);
        expect_access(self, 1, DATA + 24, 16, false);
    }
}

Test(rsp_tasks, dma_leaves_the_hidden_bits_alone)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = rig_with_data(variant);
        memset(self->hidden, 1, sizeof self->hidden);
        run_program(self,
                    WORDS(DMA(SP_READ_LENGTH, 0, DATA, 7), DMA(SP_WRITE_LENGTH, 0, 0x3000, 7)));
        cr_expect_eq(memory_read32(&self->memory, 0x3004), 0x01020301);
        cr_expect_arr_eq(self->hidden + 0x3000 / 2 - 1, ((uint8_t[]){1, 1, 1, 1, 1, 1}), 6);
        expect_access(self, 1, 0x3000, 8, true);
    }
}

Test(rsp_tasks, dma_stays_within_the_installed_memory)
{
    rig *self = new_rig(0);
    put_words(self, 0, WORDS(7));
    htx_rsp *rsp = run_program(self, WORDS(DMA(SP_WRITE_LENGTH, 0xFC0, RDRAM_SIZE - 8, 63),
                                           DMA(SP_READ_LENGTH, 0xFC8, 0xFFFFF8, 15)));
    cr_expect_eq(dmem_word(rsp, 0xFC8), 0);
    cr_expect_eq(dmem_word(rsp, 0xFD0), 7);
    cr_expect_eq(self->hidden[0], 0);
    cr_assert_eq(self->access_count, 2);
    expect_access(self, 0, RDRAM_SIZE - 8, 8, true);
    expect_access(self, 1, 0, 8, false);
}

Test(rsp_tasks, an_overlay_replaces_code_that_has_run)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = new_rig(variant);
        put_words(self, DATA, WORDS(ADDI(2, 2, 0x10), BREAK));
        htx_rsp *rsp = run_program(
            self, WORDS(ADDI(2, 2, 1), NOP, DMA(SP_READ_LENGTH, SP_IMEM, DATA, 7), J(0), NOP));
        cr_assert_eq(rsp->scalars[2], 0x11);
    }
}

Test(rsp_tasks, the_rdp_reads_rdram_from_start_to_each_end)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = rig_with_data(variant);
        htx_rsp *rsp = run_program(self, WORDS(SET(DP_START, DATA + 8), SET(DP_END, DATA + 16),
                                               SET(DP_START, DATA + 32), SET(DP_START, DATA),
                                               MFC0(2, DP_STATUS), SET(DP_END, DATA + 32),
                                               SET(DP_END, DATA + 40), MFC0(3, DP_CURRENT)));
        expect_sent(self, WORDS(2, 3, 8, 9));
        expect_access(self, 0, DATA + 8, 8, false);
        cr_expect(rsp->scalars[2] & DP_START_PENDING);
        cr_expect_eq(rsp->scalars[3], DATA + 40);
    }
}

Test(rsp_tasks, xbus_reads_dmem_and_a_freeze_holds_commands_back)
{
    rig *self = rig_with_data(0);
    run_program(self, WORDS(SET(DP_STATUS, SET_XBUS | SET_FREEZE), SET(DP_START, 0xFF8),
                            SET(DP_END, 0x1008), DMA(SP_READ_LENGTH, 0xFF8, DATA, 15),
                            SET(DP_STATUS, CLEAR_FREEZE)));
    expect_sent(self, WORDS(0, 1, 2, 3));
}

Test(rsp_tasks, a_resumed_task_goes_on_in_the_middle_of_its_fifo)
{
#define WRITE_COMMAND DMA(SP_READ_LENGTH, 0, DATA, 7), DMA(SP_WRITE_LENGTH, 0, FIFO + 0x80, 7)
    rig *self = rig_with_data(0);
    run_program(self, WORDS(WRITE_COMMAND, SET(DP_END, FIFO + 0x88)));
    expect_sent(self, WORDS(0, 1));
    run_program(self, WORDS(SET(DP_END, FIFO + 0x80), WRITE_COMMAND, SET(DP_END, FIFO + 0x88)));
    expect_sent(self, WORDS(0, 1));
}

Test(rsp_tasks, signals_are_set_and_cleared_and_a_halt_ends_the_task)
{
    htx_rsp *rsp = run_program(new_rig(0), WORDS(SET(SP_STATUS, 2 << 9 | 2 << 11),
                                                 SET(SP_STATUS, 1 << 9 | 3 << 11 | 3 << 13),
                                                 MFC0(2, SP_STATUS), SET(SP_STATUS, 2), J(0), NOP));
    cr_assert_eq(rsp->scalars[2], SP_INTERRUPT_ON_BREAK | SP_SIGNAL_0 << 1);
}

Test(rsp_tasks, the_host_can_stop_it)
{
    rig *self = new_rig(0);
    self->stop_after = 1;
    cr_assert_eq(htx_rsp_run(load_program(self, WORDS(SET(DP_START, 0), SET(DP_END, RDRAM_SIZE)))),
                 HTX_RSP_STOPPED);
    cr_assert_lt(self->sent_count, RDRAM_SIZE / 4);
}

static htx_rsp_result result_of(unsigned variant, const uint32_t *words, size_t count)
{
    htx_rsp *rsp = load_program(new_rig(variant), words, count);
    rsp->work_in_reserve = RSP_STRETCH_MAX; /* to keep the test short */
    return htx_rsp_run(rsp);
}

Test(rsp_tasks, transfers_keep_a_long_task_going)
{
    /* Twice a stretch's worth of instructions, in four parts. */
    htx_rsp *rsp =
        run_program(new_rig(1), WORDS(LUI(2, RSP_STRETCH_MAX / 4 >> 16), BNE(2, 0, -1),
                                      ADDI(2, 2, -1), MTC0(0, SP_READ_LENGTH), ANDI(4, 3, 3),
                                      ADDI(4, 4, -3), BNE(4, 0, -7), ADDI(3, 3, 1)));
    cr_assert_eq(rsp->scalars[3], 4);
}

Test(rsp_tasks, waiting_for_the_cpu_is_told_from_never_ending)
{
    for (unsigned i = 0; i < RIG_VARIANTS; i++) {
        cr_expect_eq(
            result_of(i, WORDS(MFC0(2, SP_STATUS), ANDI(2, 2, SP_SIGNAL_0), BEQ(2, 0, -3), NOP)),
            HTX_RSP_WAITS_FOR_CPU);
        cr_expect_eq(
            result_of(i, WORDS(MFC0(2, SP_SEMAPHORE), MFC0(2, SP_SEMAPHORE), BNE(2, 0, -2), NOP)),
            HTX_RSP_WAITS_FOR_CPU);
        cr_expect_eq(result_of(i, WORDS(J(0), NOP)), HTX_RSP_NEVER_ENDS);
        cr_expect_eq(result_of(i, WORDS(JR(0), JR(0))), HTX_RSP_NEVER_ENDS);
        cr_expect_eq(result_of(i, WORDS(J(12), NOP)), HTX_RSP_NEVER_ENDS); /* round all of IMEM */
        cr_expect_eq(
            result_of(i, WORDS(MFC0(2, SP_STATUS), DMA(SP_READ_LENGTH, 0, 0, -1), J(0), NOP)),
            HTX_RSP_NEVER_ENDS);
    }
}
