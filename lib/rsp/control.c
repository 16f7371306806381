/* Nothing here takes time: a DMA is over, and the RDP has taken its commands, before the next
 * instruction. */
#include "lib/rsp/control.h"

#include "lib/base/bits.h"
#include "lib/base/hints.h"

enum { UNIT = 8 }; /* all transfers are of whole doublewords */
enum { RDRAM_UNITS = HTX_ADDRESS_MASK & ~(UNIT - 1), LOCAL_UNITS = RSP_MEMORY_BYTES - UNIT };

/* A transfer is work too, but it shows that the task is getting somewhere. */
static void count_transfer(htx_rsp *rsp, uint32_t size)
{
    int32_t work = rsp->work_left + rsp->work_in_reserve - 32 - (int32_t)size / 2;
    rsp->work_left = min32(work, RSP_STRETCH_MAX);
    rsp->work_in_reserve = work - rsp->work_left;
    rsp->polls = 0;
}

/* Tells the host, if the range touches the installed memory. A range may wrap. */
static void announce(htx_rsp *rsp, uint32_t address, uint32_t size, bool writing)
{
    const htx_rsp_host *host = &rsp->host;
    count_transfer(rsp, size);
    if (!host->access)
        return;
    uint32_t installed = host->memory->size;
    uint32_t end = address + size;
    if (address < installed)
        host->access(host->user, address, (end < installed ? end : installed) - address, writing);
    if (end > HTX_ADDRESS_MASK + 1)
        announce(rsp, 0, end & HTX_ADDRESS_MASK, writing);
}

/* Between a number and its bytes in RDRAM, either way. */
INLINE uint64_t in_layout(const htx_memory *memory, uint64_t unit)
{
    if (!RSP_REVERSED)
        return unit;
    return memory->swizzle ? unit << 32 | unit >> 32 : __builtin_bswap64(unit);
}

INLINE uint64_t read_rdram(const htx_memory *memory, uint32_t address)
{
    uint64_t unit = 0;
    address &= HTX_ADDRESS_MASK;
    if (USUALLY(address + UNIT <= memory->size))
        memcpy(&unit, memory->rdram + address, UNIT);
    return in_layout(memory, unit);
}

/* The hidden bits stay, as they do under the RSPs of emulators. */
INLINE void write_rdram(const htx_memory *memory, uint32_t address, uint64_t unit)
{
    address &= HTX_ADDRESS_MASK;
    if (RARELY(address + UNIT > memory->size))
        return;
    unit = in_layout(memory, unit);
    memcpy(memory->rdram + address, &unit, UNIT);
}

static uint8_t *dmem_unit(htx_rsp *rsp, uint32_t address)
{
    return rsp->dmem + rsp_place(address & LOCAL_UNITS, UNIT, RSP_MEMORY_BYTES);
}

INLINE uint64_t read_local(htx_rsp *rsp, uint32_t bank, uint32_t address)
{
    const uint32_t *words = rsp->imem + (address & LOCAL_UNITS) / 4;
    if (bank == SP_IMEM)
        return (uint64_t)words[0] << 32 | words[1];
    uint64_t unit;
    memcpy(&unit, dmem_unit(rsp, address), UNIT);
    return unit;
}

static void write_instruction(htx_rsp *rsp, uint32_t index, uint32_t word)
{
    if (rsp->imem[index] != word) {
        rsp->imem[index] = word;
        rsp->program[index].handler = rsp->undecoded;
    }
}

INLINE void write_local(htx_rsp *rsp, uint32_t bank, uint32_t address, uint64_t unit)
{
    if (bank == SP_IMEM) {
        write_instruction(rsp, (address & LOCAL_UNITS) / 4, (uint32_t)(unit >> 32));
        write_instruction(rsp, (address & LOCAL_UNITS) / 4 + 1, (uint32_t)unit);
    } else {
        memcpy(dmem_unit(rsp, address), &unit, UNIT);
    }
}

/* A task that yielded goes on from its old place in the FIFO without naming it, since the RDP is
 * still there. That place is where it first writes. */
static void note_write(htx_rsp *rsp, uint32_t address)
{
    if (!rsp->dp.aimed && address >= rsp->dp.fifo && address < rsp->dp.fifo_end) {
        rsp->dp.current = address;
        rsp->dp.aimed = true;
    }
}

static void transfer(htx_rsp *rsp, uint32_t length, bool writing)
{
    const htx_memory memory = *rsp->host.memory;
    uint32_t size = (length & LOCAL_UNITS) + UNIT;
    uint32_t skip = length >> 20 & LOCAL_UNITS;
    uint32_t bank = rsp->next_dma.local & SP_IMEM;
    uint32_t local = rsp->next_dma.local;
    uint32_t rdram = rsp->next_dma.rdram;
    if (writing)
        note_write(rsp, rdram);
    for (uint32_t rows = field(length, 12, 8) + 1; rows--;) {
        announce(rsp, rdram, size, writing);
        if (writing) {
            for (uint32_t i = 0; i < size; i += UNIT)
                write_rdram(&memory, rdram + i, read_local(rsp, bank, local + i));
        } else {
            for (uint32_t i = 0; i < size; i += UNIT)
                write_local(rsp, bank, local + i, read_rdram(&memory, rdram + i));
        }
        local += size;
        rdram = (rdram + size + (rows ? skip : 0)) & HTX_ADDRESS_MASK;
    }
    rsp->last_dma = (rsp_dma){bank | (local & LOCAL_UNITS), rdram};
    rsp->last_length = skip << 20 | LOCAL_UNITS;
}

static void feed_rdp(htx_rsp *rsp)
{
    enum { PIECE = 1024 };
    const htx_memory memory = *rsp->host.memory;
    bool xbus = rsp->dp.status & DP_XBUS;
    while (rsp->dp.current < rsp->dp.end && !(rsp->dp.status & DP_FROZEN) && !rsp->result) {
        uint32_t words[PIECE / 4];
        uint32_t from = rsp->dp.current;
        uint32_t size = (uint32_t)min32((int32_t)(rsp->dp.end - from), PIECE);
        if (xbus)
            count_transfer(rsp, size);
        else
            announce(rsp, from, size, false);
        for (uint32_t i = 0; i < size; i += UNIT) {
            uint64_t unit = xbus ? read_local(rsp, 0, from + i) : read_rdram(&memory, from + i);
            words[i / 4] = (uint32_t)(unit >> 32);
            words[i / 4 + 1] = (uint32_t)unit;
        }
        rsp->dp.current += size;
        if (!rsp->host.send(rsp->host.user, words, size / 4))
            rsp->result = HTX_RSP_STOPPED;
    }
}

/* A status register is written with a pair of bits for each flag: clear, then set. */
static uint32_t switch_flag(uint32_t status, uint32_t flag, uint32_t pair)
{
    return pair == 1 ? status & ~flag : pair == 2 ? status | flag : status;
}

static void write_sp_status(htx_rsp *rsp, uint32_t value)
{
    rsp->status = switch_flag(rsp->status, SP_HALTED, field(value, 0, 2));
    rsp->status = switch_flag(rsp->status, SP_BROKE, field(value, 2, 1));
    /* Single step, interrupt on break, and the eight signals. */
    for (unsigned i = 0; i < 10; i++)
        rsp->status = switch_flag(rsp->status, 0x20U << i, field(value, 5 + 2 * i, 2));
    if (rsp->status & SP_HALTED)
        rsp->result = HTX_RSP_ENDED;
}

static void write_dp_status(htx_rsp *rsp, uint32_t value)
{
    /* XBUS, freeze and flush. */
    for (unsigned i = 0; i < 3; i++)
        rsp->dp.status = switch_flag(rsp->dp.status, 1U << i, field(value, 2 * i, 2));
    feed_rdp(rsp);
}

static void write_dp_end(htx_rsp *rsp, uint32_t address)
{
    rsp->dp.end = address;
    if (rsp->dp.status & DP_START_PENDING)
        rsp->dp.current = rsp->dp.start;
    else if (!rsp->dp.aimed)
        rsp->dp.current = address;
    rsp->dp.status &= ~(uint32_t)DP_START_PENDING;
    rsp->dp.aimed = true;
    feed_rdp(rsp);
}

void htx_rsp_write_control(htx_rsp *rsp, uint32_t index, uint32_t value)
{
    switch (index) {
    case SP_LOCAL_ADDRESS: rsp->next_dma.local = value & (SP_IMEM | LOCAL_UNITS); break;
    case SP_RDRAM_ADDRESS: rsp->next_dma.rdram = value & RDRAM_UNITS; break;
    case SP_READ_LENGTH: transfer(rsp, value, false); break;
    case SP_WRITE_LENGTH: transfer(rsp, value, true); break;
    case SP_STATUS: write_sp_status(rsp, value); break;
    case SP_SEMAPHORE: rsp->semaphore = false; break;
    case DP_START:
        if (!(rsp->dp.status & DP_START_PENDING))
            rsp->dp.start = value & RDRAM_UNITS;
        rsp->dp.status |= DP_START_PENDING;
        break;
    case DP_END: write_dp_end(rsp, value & RDRAM_UNITS); break;
    case DP_STATUS: write_dp_status(rsp, value); break;
    default: break;
    }
}

static bool take_semaphore(htx_rsp *rsp)
{
    bool taken = rsp->semaphore;
    rsp->semaphore = true;
    return taken;
}

uint32_t htx_rsp_read_control(htx_rsp *rsp, uint32_t index)
{
    if ((index == SP_STATUS || index == SP_SEMAPHORE) && ++rsp->polls > RSP_POLLS_MAX)
        rsp->result = HTX_RSP_WAITS_FOR_CPU;
    switch (index) {
    case SP_LOCAL_ADDRESS: return rsp->last_dma.local;
    case SP_RDRAM_ADDRESS: return rsp->last_dma.rdram;
    case SP_READ_LENGTH:
    case SP_WRITE_LENGTH: return rsp->last_length;
    case SP_STATUS: return rsp->status;
    case SP_SEMAPHORE: return take_semaphore(rsp);
    case DP_START: return rsp->dp.start;
    case DP_END: return rsp->dp.end;
    case DP_CURRENT: return rsp->dp.current;
    case DP_STATUS: return rsp->dp.status;
    default: return 0; /* DMA is never under way, and the RDP's counters stand still */
    }
}
