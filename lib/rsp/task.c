/* What the CPU does to start a task. */
#include "lib/rsp/control.h"
#include "lib/rsp/rsp.h"

enum { TASK_WORDS = 16, TASK_IN_DMEM = RSP_MEMORY_BYTES - 4 * TASK_WORDS };

enum {
    TASK_BOOT = 2,
    TASK_BOOT_SIZE,
    TASK_TEXT,
    TASK_DATA = 6,
    TASK_STACK = 8,
    TASK_FIFO = 10,
    TASK_FIFO_END,
    TASK_LIST,
    TASK_YIELD_DATA = 14
};

/* The operating system gives the RSP physical addresses in place of KSEG0 and KSEG1 ones. */
static uint32_t task_word(const uint32_t task[TASK_WORDS], unsigned index)
{
    const uint32_t pointers = 1 << TASK_TEXT | 1 << TASK_DATA | 1 << TASK_STACK | 1 << TASK_FIFO |
                              1 << TASK_FIFO_END | 1 << TASK_LIST | 1 << TASK_YIELD_DATA;
    bool is_virtual = (pointers >> index & 1) && task[index] >> 30 == 2;
    return is_virtual ? task[index] & 0x1FFFFFFF : task[index];
}

void htx_rsp_load_task(htx_rsp *rsp, const htx_rsp_host *host, const uint32_t task[16])
{
    memset(rsp, 0, offsetof(htx_rsp, program));
    rsp->host = *host;
    rsp->work_in_reserve = RSP_WORK_MAX;
    rsp->status = SP_INTERRUPT_ON_BREAK;
    rsp->dp.status = DP_READY;
    rsp->dp.fifo = task_word(task, TASK_FIFO);
    rsp->dp.fifo_end = task_word(task, TASK_FIFO_END);
    for (unsigned i = 0; i < 4 * TASK_WORDS; i++)
        *rsp_dmem_byte(rsp, TASK_IN_DMEM + i) =
            (uint8_t)(task_word(task, i / 4) >> (24 - i % 4 * 8));
    htx_rsp_write_control(rsp, SP_LOCAL_ADDRESS, SP_IMEM);
    htx_rsp_write_control(rsp, SP_RDRAM_ADDRESS, task[TASK_BOOT]);
    htx_rsp_write_control(rsp, SP_READ_LENGTH, task[TASK_BOOT_SIZE] - 1);
}

htx_rsp_result htx_rsp_run(htx_rsp *rsp)
{
    rsp->result = HTX_RSP_RUNNING;
    rsp->status &= ~(uint32_t)(SP_HALTED | SP_BROKE);
    rsp->polls = 0;
    (rsp->host.engine ? rsp->host.engine : htx_rsp_plain_engine)(rsp);
    return rsp->result;
}

htx_rsp_result htx_rsp_run_task(htx_rsp *rsp, const htx_rsp_host *host, const uint32_t task[16])
{
    htx_rsp_load_task(rsp, host, task);
    return htx_rsp_run(rsp);
}
