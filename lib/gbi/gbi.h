/* What every display-list microcode has: the place in the list, calls, segments, and copies of the
 * other modes and the scissor. walker.h goes through a list. */
#ifndef HTX_GBI_GBI_H
#define HTX_GBI_GBI_H

#include "lib/gbi/identify.h"

/* The scissor on one axis. */
typedef struct htx_bounds {
    int32_t low_10_2, high_10_2;
} htx_bounds;

enum { UNDO_BYTES = 2048 };

/* What RDRAM held where the HLE has written, for the interpreter to start from. It is one piece,
 * as a matrix stack is. */
typedef struct htx_undo {
    bool wanted; /* the interpreter could take the task over */
    uint32_t address, size;
    uint8_t bytes[UNDO_BYTES];
} htx_undo;

typedef struct htx_gbi {
    const htx_build *build;
    uint32_t os_task[HTX_TASK_WORDS];
    bool has_os_task;
    htx_task_state task;
    htx_bounds scissor_x, scissor_y; /* task.scissor, unpacked by set_scissor() */
    uint32_t half_0[2];              /* the start of a texture rectangle or of a SelectDL */
    uint32_t half_1;

    uint32_t fetched_from; /* the last address jumped to */
    int32_t commands_left;
    bool leaving;  /* no list is being walked: it has ended, or loads a microcode */
    bool swapping; /* the latter */

    htx_undo undo;
    htx_catalog catalog;
    htx_output output;
} htx_gbi;

static inline void set_scissor(htx_gbi *gbi, uint32_t w0, uint32_t w1)
{
    put(gbi->task.scissor, w0, w1);
    gbi->scissor_x = (htx_bounds){(int32_t)field(w0, 12, 12), (int32_t)field(w1, 12, 12)};
    gbi->scissor_y = (htx_bounds){(int32_t)field(w0, 0, 12), (int32_t)field(w1, 0, 12)};
}

static inline uint32_t resolve_segment(const htx_gbi *gbi, uint32_t address)
{
    return gbi->task.segment[field(address, 24, 4)] + field(address, 0, 24);
}

/* The scissor and the other modes are emitted as they stand, so they must be what they claim. */
static inline bool task_state_is_valid(const htx_task_state *task)
{
    return task->depth <= HTX_NESTING_MAX && field(task->scissor[0], 24, 6) == HTX_OP_SET_SCISSOR &&
           field(task->other_modes[0], 24, 6) == HTX_OP_SET_OTHER_MODES;
}

/* Reads `size` bytes, a multiple of 4, from a dma_address(). False if they are not all in RDRAM. */
INLINE bool fetch(htx_gbi *gbi, uint32_t address, uint32_t *words, uint32_t size)
{
    output_settle(&gbi->output, address, size);
    const htx_memory *memory = &gbi->output.rdp->memory;
    if (RARELY(address + size > memory->size))
        return false;
    const uint8_t *bytes = memory->rdram + address;
    if (memory->swizzle) {
        memcpy(words, bytes, size);
        return true;
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < size / 4; i++)
        words[i] = memory_word_at(memory, bytes + 4 * i);
    return true;
}

/* The same for what a command points to, by a segmented address. If false, the work has stopped. */
INLINE bool fetch_structure(htx_gbi *gbi, uint32_t segmented, uint32_t *words, uint32_t size)
{
    uint32_t address = dma_address(resolve_segment(gbi, segmented));
    if (fetch(gbi, address, words, size))
        return true;
    htx_output_fail(&gbi->output, HTX_ERR_ADDRESS, "its structure at 0x%06X is outside RDRAM",
                    address);
    return false;
}

/* Writes to a dma_address(), as the RSP does. If false, the work has stopped. */
bool htx_gbi_store(htx_gbi *gbi, uint32_t address, const uint32_t *words, uint32_t size);

/* For a command that the HLE does not model. The interpreter takes the task over if memory holds
 * the microcode; if not, this is the error. So does any other htx_output_fail(). */
__attribute__((cold)) void htx_gbi_refuse(htx_gbi *gbi, htx_gfx command, const char *cause);

/* The state at the start of a task, the families' included. */
void htx_gbi_begin_task(htx_gbi *gbi);

/* Drops what does not outlive a change of microcode to or from this build. */
void htx_gbi_swap(htx_gbi *gbi, const htx_build *build);

/* Runs from task.next to the list's end. It follows G_LOAD_UCODE to any build that can follow, or,
 * with no OSTask, to those of the same family. */
void htx_gbi_run(htx_gbi *gbi, htx_identity first);

#endif
