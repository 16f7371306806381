/* A task on the HLE: how it starts, and its changes of microcode. */
#include "lib/gbi/gbi.h"

/* A change of microcode counts as this many commands, for telling which build it is. */
enum { SWAP_COST = 1024 };

/* What the second generation keeps across a swap. */
static void reset_shared_state(htx_gbi *gbi)
{
    enum { FIRST_MODES = HTX_MODE_PERSPECTIVE | HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 | 0xFF };
    htx_task_state *task = &gbi->task;
    task->depth = 0;
    memset(task->stack, 0, sizeof task->stack);
    memset(task->segment, 0, sizeof task->segment);
    gbi->half_0[0] = gbi->half_0[1] = gbi->half_1 = 0;
    put(task->other_modes, spare_opcode_word(HTX_OP_SET_OTHER_MODES) | FIRST_MODES, 0);
    set_scissor(gbi, spare_opcode_word(HTX_OP_SET_SCISSOR), pixel_corner(320, 240));
}

void htx_gbi_begin_task(htx_gbi *gbi)
{
    gbi->task = (htx_task_state){0};
    gbi->leaving = true;
    gbi->swapping = gbi->undo.wanted = false;
    gbi->undo.size = 0;
    reset_shared_state(gbi);
    for (size_t i = 0; i < gbi->catalog.family_count; i++)
        gbi->catalog.families[i]->begin_task(gbi->catalog.states[i]);
}

void htx_gbi_swap(htx_gbi *gbi, const htx_build *build)
{
    if (build->swap_group == SWAP_FIRST_GENERATION)
        reset_shared_state(gbi);
    set_scissor(gbi, gbi->task.scissor[0], gbi->task.scissor[1]);
}

static bool can_follow(const htx_gbi *gbi, htx_identity from, htx_identity to)
{
    if (!to.build)
        return false;
    if (!gbi->has_os_task)
        return to.build->rules->dialect == from.build->rules->dialect;
    return to.build->swap_group == from.build->swap_group;
}

void htx_gbi_run(htx_gbi *gbi, htx_identity first)
{
    const htx_catalog *catalog = &gbi->catalog;
    const htx_task_state *task = &gbi->task;
    gbi->commands_left = HTX_TASK_COMMANDS_MAX;
    for (htx_identity running = first;;) {
        gbi->build = running.build;
        gbi->swapping = false;
        catalog->families[running.family]->run(catalog->states[running.family]);
        gbi->leaving = true;
        htx_output_flush(&gbi->output);
        if (gbi->output.stopped || !gbi->swapping)
            return;

        htx_microcode code = {task->ucode_text, task->ucode_data, task->ucode_data_size};
        htx_identity next = htx_identify(catalog, &gbi->output, code);
        htx_gbi_swap(gbi, running.build);
        if (!can_follow(gbi, running, next)) {
            htx_output_fail(&gbi->output, HTX_OTHER_UCODE, "the list goes on in another microcode");
            return;
        }
        gbi->commands_left -= SWAP_COST;
        running = next;
    }
}

/* False if the write is too far from the others. */
static bool keep_for_undo(htx_undo *undo, const uint8_t *rdram, uint32_t address, uint32_t size)
{
    if (!undo->size)
        undo->address = address;
    uint32_t offset = address - undo->address, end = offset + size;
    if (offset > undo->size || end > UNDO_BYTES)
        return false;
    if (end > undo->size) {
        memcpy(undo->bytes + undo->size, rdram + undo->address + undo->size, end - undo->size);
        undo->size = end;
    }
    return true;
}

bool htx_gbi_store(htx_gbi *gbi, uint32_t address, const uint32_t *words, uint32_t size)
{
    const htx_memory *memory = &gbi->output.rdp->memory;
    if (address + size > memory->size) {
        htx_output_fail(&gbi->output, HTX_ERR_ADDRESS, "it writes to 0x%06X, outside RDRAM",
                        address);
        return false;
    }
    output_settle_write(&gbi->output, address, size);
    if (gbi->undo.wanted && !keep_for_undo(&gbi->undo, memory->rdram, address, size))
        htx_output_fail(&gbi->output, HTX_ERR_COMMAND, "its write to 0x%06X could not be undone",
                        address);
    if (gbi->output.stopped)
        return false;
    /* The hidden bits stay, as on the interpreter. */
    const htx_memory to = *memory;
    for (uint32_t at = address; at < address + size; at += 4) {
        uint32_t word = *words++;
        uint32_t stored = memory_word_at(&to, (const uint8_t *)&word);
        memcpy(to.rdram + at, &stored, sizeof stored);
    }
    return true;
}

void htx_gbi_refuse(htx_gbi *gbi, htx_gfx command, const char *cause)
{
    htx_output_fail(&gbi->output, HTX_ERR_COMMAND, "%08X %08X %s", command.w0, command.w1, cause);
}
