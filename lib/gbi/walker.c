#include "lib/gbi/walker.h"

/* Deeper calls than this lie in data that the next microcode replaces. */
enum { NESTING_ACROSS_SWAP = 18 };

/* The op of the command this far ahead. */
static htx_list_op op_ahead(htx_gbi *gbi, uint32_t commands)
{
    uint32_t w0;
    if (!fetch(gbi, gbi->task.next + commands * HTX_GFX_SIZE, &w0, sizeof w0))
        return HTX_G_UNKNOWN;
    return (htx_list_op)gbi->build->ops[w0 >> 24];
}

static uint32_t other_mode_mask(htx_mode_field form, uint32_t w0)
{
    switch (form) {
    case MODE_FIELD_FROM_TOP: return ~(UINT32_MAX >> 1 >> field(w0, 0, 5)) >> field(w0, 8, 5);
    case MODE_FIELD_FROM_BOTTOM: return UINT32_MAX >> (31 - field(w0 - 1, 0, 5)) << field(w0, 8, 5);
    case MODE_FIELD_FROM_BOTTOM_31: break;
    }
    return ((1U << field(w0, 0, 5)) - 1) << field(w0, 8, 5);
}

/* S2DEX 1 sends one command for a run of changes, as far as it has fetched the list. */
static bool more_modes_follow(htx_gbi *gbi)
{
    uint32_t fetch_size = gbi->build->rules->fetch_commands * (uint32_t)HTX_GFX_SIZE;
    if (!fetch_size || gbi->leaving || (gbi->task.next - gbi->fetched_from) % fetch_size == 0)
        return false;
    htx_list_op op = op_ahead(gbi, 0);
    return op == HTX_G_SET_OTHER_MODE_H || op == HTX_G_SET_OTHER_MODE_L;
}

static void set_other_mode(htx_gbi *gbi, bool low, htx_gfx command)
{
    uint32_t *modes = gbi->task.other_modes;
    uint32_t mask = other_mode_mask(gbi->build->rules->mode_field, command.w0);
    uint32_t word = (modes[low] & ~mask) | command.w1;
    if (!low && field(word, 24, 6) != HTX_OP_SET_OTHER_MODES) {
        htx_gbi_refuse(gbi, command, "would change the opcode of the other modes");
        return;
    }
    modes[low] = word;
    if (!more_modes_follow(gbi))
        htx_output_pass(&gbi->output, modes[0], modes[1]);
}

static void pass_on(htx_gbi *gbi, htx_gfx command)
{
    uint32_t opcode = field(command.w0, 24, 6);
    if (opcode >= HTX_OP_SET_TEXTURE_IMAGE)
        command.w1 = resolve_segment(gbi, command.w1);
    else if (opcode == HTX_OP_SET_SCISSOR)
        set_scissor(gbi, command.w0, command.w1);
    else if (opcode == HTX_OP_SET_OTHER_MODES && !gbi->build->rules->forgets_rdp_modes)
        put(gbi->task.other_modes, command.w0, command.w1);
    htx_output_pass(&gbi->output, command.w0, command.w1);
}

static void start_texture_rectangle(htx_gbi *gbi, htx_gfx command)
{
    put(gbi->half_0, command.w0, command.w1);
    if (gbi->build->rules->streams_rectangles &&
        (op_ahead(gbi, 0) != HTX_G_HALF_1 || op_ahead(gbi, 1) != HTX_G_HALF_2))
        htx_gbi_refuse(gbi, command, "is not followed by its two halves");
}

static void finish_texture_rectangle(htx_gbi *gbi, htx_gfx command)
{
    const htx_list_rules *rules = gbi->build->rules;
    if (field(gbi->half_0[0], 25, 5) != HTX_OP_TEXTURE_RECTANGLE >> 1) {
        htx_gbi_refuse(gbi, command, "has no texture rectangle to finish");
        return;
    }
    if (rules->repeats_scissor)
        htx_output_pass(&gbi->output, gbi->task.scissor[0], gbi->task.scissor[1]);
    uint32_t *at = put(output_begin(&gbi->output), gbi->half_0[0], gbi->half_0[1]);
    output_end(&gbi->output, put(at, gbi->half_1, command.w1));
    if (rules->streams_rectangles)
        gbi->half_0[0] = 0;
}

void htx_gbi_branch(htx_gbi *gbi, uint32_t address)
{
    uint32_t target = dma_address(resolve_segment(gbi, address));
    if (target < gbi->output.rdp->memory.size)
        jump(gbi, target);
    else
        htx_output_fail(&gbi->output, HTX_ERR_ADDRESS, "the list at 0x%06X is outside RDRAM",
                        target);
}

void htx_gbi_call(htx_gbi *gbi, uint32_t address)
{
    const htx_list_rules *rules = gbi->build->rules;
    htx_task_state *task = &gbi->task;
    if (task->depth < rules->nesting) {
        task->stack[task->depth++] = task->next;
        htx_gbi_branch(gbi, address);
    } else if (!rules->skips_deeper_calls) {
        htx_output_fail(&gbi->output, HTX_ERR_LIMIT, "calls are nested more than %d deep",
                        rules->nesting);
    }
}

void htx_gbi_call_or_branch(htx_gbi *gbi, uint32_t w0, uint32_t address)
{
    if (field(w0, 16, gbi->build->rules->branch_flag_bits))
        htx_gbi_branch(gbi, address);
    else
        htx_gbi_call(gbi, address);
}

void htx_gbi_end_list(htx_gbi *gbi)
{
    htx_task_state *task = &gbi->task;
    if (task->depth > 0)
        jump(gbi, task->stack[--task->depth]);
    else
        gbi->leaving = true;
}

static void load_ucode(htx_gbi *gbi, htx_gfx command)
{
    htx_task_state *task = &gbi->task;
    if (gbi->build->swap_group != SWAP_FIRST_GENERATION && task->depth > NESTING_ACROSS_SWAP) {
        htx_output_fail(&gbi->output, HTX_ERR_LIMIT,
                        "it would overwrite the calls nested more than %d deep",
                        NESTING_ACROSS_SWAP);
        return;
    }
    task->ucode_text = command.w1;
    task->ucode_data = gbi->half_1;
    task->ucode_data_size = field(command.w0, 0, 16) + 1;
    gbi->leaving = gbi->swapping = true;
}

void htx_gbi_execute(htx_gbi *gbi, htx_list_op op, htx_gfx command)
{
    switch (op) {
    case HTX_G_DISPLAY_LIST: htx_gbi_call_or_branch(gbi, command.w0, command.w1); break;
    case HTX_G_END_DISPLAY_LIST: htx_gbi_end_list(gbi); break;
    case HTX_G_SET_OTHER_MODE_H: set_other_mode(gbi, false, command); break;
    case HTX_G_SET_OTHER_MODE_L: set_other_mode(gbi, true, command); break;
    case HTX_G_HALF_0: start_texture_rectangle(gbi, command); break;
    case HTX_G_HALF_1: gbi->half_1 = command.w1; break;
    case HTX_G_HALF_2: finish_texture_rectangle(gbi, command); break;
    case HTX_G_LOAD_UCODE: load_ucode(gbi, command); break;
    case HTX_G_SP_NOOP: break;
    case HTX_G_DP_NOOP:
    case HTX_G_RDP: pass_on(gbi, command); break;
    default:
        htx_output_fail(&gbi->output, HTX_ERR_COMMAND, "%08X %08X is not a command of %s",
                        command.w0, command.w1, gbi->build->name);
        break;
    }
}

static uint32_t operand_of(const htx_gbi *gbi, htx_list_op op, htx_gfx command)
{
    switch (op) {
    case HTX_G_RDP: return resolve_segment(gbi, command.w1) & HTX_ADDRESS_MASK;
    case HTX_G_SELECT_DL: return dma_address(resolve_segment(gbi, selected_list(gbi, command)));
    case HTX_G_BRANCH_Z:
    case HTX_G_BRANCH_W: return dma_address(resolve_segment(gbi, gbi->half_1));
    default: return dma_address(resolve_segment(gbi, command.w1));
    }
}

void htx_gbi_announce(htx_gbi *gbi, htx_list_op op, htx_gfx command, uint32_t address)
{
    htx_dialect dialect = gbi->build->rules->dialect;
    htx_list_entry entry = {.generation = dialect <= HTX_DIALECT_S2DEX2 ? (htx_generation)dialect
                                                                        : HTX_NOT_S2DEX,
                            .op = op,
                            .command = command,
                            .address = address,
                            .depth = gbi->task.depth,
                            .operand = operand_of(gbi, op, command),
                            .dialect = dialect,
                            .microcode = gbi->build->name};
    htx_output_announce(&gbi->output, &entry);
}
