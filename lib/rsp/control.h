/* Coprocessor 0: DMA, the status, and the registers through which the RDP gets its commands. */
#ifndef HTX_RSP_CONTROL_H
#define HTX_RSP_CONTROL_H

#include "lib/rsp/machine.h"

enum {
    SP_LOCAL_ADDRESS,
    SP_RDRAM_ADDRESS,
    SP_READ_LENGTH,
    SP_WRITE_LENGTH,
    SP_STATUS,
    SP_DMA_FULL,
    SP_DMA_BUSY,
    SP_SEMAPHORE,
    DP_START,
    DP_END,
    DP_CURRENT,
    DP_STATUS
};

enum { SP_IMEM = 0x1000 }; /* in SP_LOCAL_ADDRESS */

/* Bits of SP_STATUS and DP_STATUS, as they are read. */
enum { SP_HALTED = 1, SP_BROKE = 2, SP_INTERRUPT_ON_BREAK = 0x40, SP_SIGNAL_0 = 0x80 };
enum { DP_XBUS = 1, DP_FROZEN = 2, DP_READY = 0x80, DP_START_PENDING = 0x400 };

uint32_t htx_rsp_read_control(htx_rsp *rsp, uint32_t index);
void htx_rsp_write_control(htx_rsp *rsp, uint32_t index, uint32_t value);

#endif
