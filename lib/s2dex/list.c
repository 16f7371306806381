/* The display-list interpreter. */
#include "lib/gbi/opcodes.h"
#include "lib/s2dex/layout.h"
#include "lib/s2dex/s2dex.h"

enum {
    LONGEST_STRUCTURE = HTX_TEXTURE_SIZE + HTX_SPRITE_SIZE,
    FIRST_GENERATION_FETCH = 40 * HTX_GFX_SIZE,
    NESTING_ACROSS_SWAP = 18,
    /* A change of microcode counts as this many commands, for the search for its banner. */
    LOAD_UCODE_COST = 1024
};

/* The RSP's DMA has 24 address bits, and drops the lowest three. */
static inline uint32_t dma_address(uint32_t address)
{
    return address & HTX_ADDRESS_MASK & ~7U;
}

INLINE bool fetch(htx_s2dex *s2dex, uint32_t address, uint32_t *words, uint32_t size)
{
    output_settle(&s2dex->output, address, size);
    const htx_memory *memory = &s2dex->output.rdp->memory;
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

INLINE bool fetch_structure(htx_s2dex *s2dex, htx_gfx command, uint32_t *words, uint32_t size)
{
    uint32_t address = dma_address(resolve_segment(s2dex, command.w1));
    if (fetch(s2dex, address, words, size))
        return true;
    htx_output_fail(&s2dex->output, HTX_ERR_ADDRESS, "its structure at 0x%06X is outside RDRAM",
                    address);
    return false;
}

__attribute__((cold)) static void refuse(htx_s2dex *s2dex, htx_gfx command, const char *cause)
{
    htx_output_fail(&s2dex->output, HTX_ERR_COMMAND, "%08X %08X %s", command.w0, command.w1, cause);
}

static void draw_background(htx_s2dex *s2dex, htx_list_op op, htx_gfx command)
{
    uint32_t words[HTX_BG_SIZE / 4];
    if (!fetch_structure(s2dex, command, words, sizeof words))
        return;
    htx_bg bg = unpack_bg(words);
    if (op == HTX_G_BG_RECT_COPY)
        htx_s2dex_bg_copy(s2dex, &bg, resolve_segment(s2dex, bg.address));
    else
        htx_s2dex_bg_1cyc(s2dex, &bg, resolve_segment(s2dex, bg.address));
}

typedef void sprite_drawer(htx_s2dex *s2dex, const uint32_t words[HTX_SPRITE_SIZE / 4]);

INLINE void draw_object(htx_s2dex *s2dex, htx_gfx command, sprite_drawer *draw)
{
    uint32_t words[HTX_SPRITE_SIZE / 4];
    if (fetch_structure(s2dex, command, words, sizeof words))
        draw(s2dex, words);
}

/* ObjLoadTxtr has no `draw`. */
INLINE void load_and_draw(htx_s2dex *s2dex, htx_gfx command, sprite_drawer *draw)
{
    uint32_t words[LONGEST_STRUCTURE / 4];
    uint32_t size = draw ? LONGEST_STRUCTURE : HTX_TEXTURE_SIZE;
    /* The microcode takes bit 23 for part of the opcode. */
    uint32_t stated_size = ((command.w0 & 0x8000FF) | 7) + 1;
    if (stated_size < size || stated_size > LONGEST_STRUCTURE) {
        refuse(s2dex, command, "gives the wrong size for its structure");
    } else if (fetch_structure(s2dex, command, words, size)) {
        htx_s2dex_load_packed(s2dex, words);
        if (draw)
            draw(s2dex, words + HTX_TEXTURE_SIZE / 4);
    }
}

static void move_matrix(htx_s2dex *s2dex, htx_gfx command)
{
    uint32_t words[HTX_MATRIX_SIZE / 4];
    uint32_t size_and_place = (command.w0 & 0xFF0FFF) | 7 << 16;
    if (size_and_place == HTX_MOVE_MATRIX) {
        if (fetch_structure(s2dex, command, words, HTX_MATRIX_SIZE))
            s2dex->matrix = unpack_matrix(words);
    } else if (size_and_place == HTX_MOVE_SUB_MATRIX) {
        if (fetch_structure(s2dex, command, words, HTX_SUB_MATRIX_SIZE))
            s2dex->matrix.sub = unpack_sub_matrix(words);
    } else {
        refuse(s2dex, command, "moves neither a matrix nor a sub-matrix");
    }
}

static void set_render_mode(htx_s2dex *s2dex, htx_gfx command)
{
    if (bit(command.w0, 3))
        refuse(s2dex, command, "has a flag in its first word");
    else
        htx_s2dex_set_render_mode(s2dex, command.w1);
}

/* With an index that S2DEX does not know, such as F3DEX's G_MW_PERSPNORM, the microcode stores the
 * word wherever stale memory points. That is mostly harmless, so it is dropped here. */
static void move_word(htx_s2dex *s2dex, htx_gfx command)
{
    bool first = s2dex->generation == HTX_S2DEX1;
    uint32_t index = field(command.w0, first ? 0 : 16, 8);
    uint32_t offset = field(command.w0, first ? 8 : 0, 12);
    if (index == HTX_MW_SEGMENT && !(offset & ~60U))
        s2dex->task.segment[offset / 4] = command.w1;
    else if (index == HTX_MW_STATUS && !(offset & ~12U))
        s2dex->status[offset / 4] = command.w1;
    else if (index >= HTX_MW_NUMLIGHT && index <= HTX_MW_STATUS)
        refuse(s2dex, command, "would overwrite the microcode's own data");
}

static uint32_t other_mode_mask(htx_generation generation, uint32_t w0)
{
    if (generation == HTX_S2DEX2)
        return ~(UINT32_MAX >> 1 >> field(w0, 0, 5)) >> field(w0, 8, 5);
    return UINT32_MAX >> (31 - field(w0 - 1, 0, 5)) << field(w0, 8, 5);
}

/* S2DEX 1 sends one command for a run of changes, as far as it has fetched the list. */
static bool more_modes_follow(htx_s2dex *s2dex)
{
    uint32_t next = s2dex->task.next;
    uint32_t w0 = 0;
    if (s2dex->generation != HTX_S2DEX1 ||
        (next - s2dex->fetched_from) % FIRST_GENERATION_FETCH == 0 ||
        !fetch(s2dex, next, &w0, sizeof w0))
        return false;
    htx_list_op op = htx_list_op_of(HTX_S2DEX1, w0);
    return op == HTX_G_SET_OTHER_MODE_H || op == HTX_G_SET_OTHER_MODE_L;
}

static void set_other_mode(htx_s2dex *s2dex, bool low, htx_gfx command, bool in_list)
{
    uint32_t *modes = s2dex->task.other_modes;
    uint32_t word = (modes[low] & ~other_mode_mask(s2dex->generation, command.w0)) | command.w1;
    if (!low && field(word, 24, 6) != HTX_OP_SET_OTHER_MODES) {
        refuse(s2dex, command, "would change the opcode of the other modes");
        return;
    }
    modes[low] = word;
    if (!in_list || !more_modes_follow(s2dex))
        htx_output_pass(&s2dex->output, modes[0], modes[1]);
}

static void pass_on(htx_s2dex *s2dex, htx_gfx command)
{
    uint32_t opcode = field(command.w0, 24, 6);
    if (opcode >= HTX_OP_SET_TEXTURE_IMAGE)
        command.w1 = resolve_segment(s2dex, command.w1);
    else if (opcode == HTX_OP_SET_SCISSOR)
        set_scissor(s2dex, command.w0, command.w1);
    else if (opcode == HTX_OP_SET_OTHER_MODES)
        put(s2dex->task.other_modes, command.w0, command.w1);
    else if (opcode >= HTX_OP_SYNC_LOAD && opcode <= HTX_OP_SYNC_FULL &&
             s2dex->generation == HTX_S2DEX1)
        s2dex->last_tile = HTX_TILE_EVEN;
    htx_output_pass(&s2dex->output, command.w0, command.w1);
}

static void finish_texture_rectangle(htx_s2dex *s2dex, htx_gfx command)
{
    const uint32_t *half = s2dex->half;
    if (field(half[0], 25, 5) != HTX_OP_TEXTURE_RECTANGLE >> 1) {
        refuse(s2dex, command, "has no texture rectangle to finish");
        return;
    }
    if (s2dex->generation == HTX_S2DEX2)
        htx_output_pass(&s2dex->output, s2dex->task.scissor[0], s2dex->task.scissor[1]);
    uint32_t *at = put(output_begin(&s2dex->output), half[0], half[1]);
    output_end(&s2dex->output, put(at, half[2], command.w1));
}

static void jump(htx_s2dex *s2dex, uint32_t address)
{
    s2dex->task.next = s2dex->fetched_from = dma_address(address);
}

static void call_or_branch(htx_s2dex *s2dex, uint32_t w0, uint32_t address)
{
    htx_task_state *task = &s2dex->task;
    uint32_t target = dma_address(resolve_segment(s2dex, address));
    bool branch = field(w0, 16, s2dex->generation == HTX_S2DEX1 ? 8 : 1);
    if (target >= s2dex->output.rdp->memory.size) {
        htx_output_fail(&s2dex->output, HTX_ERR_ADDRESS, "the list at 0x%06X is outside RDRAM",
                        target);
    } else if (!branch && task->depth == HTX_NESTING_MAX) {
        htx_output_fail(&s2dex->output, HTX_ERR_LIMIT, "calls are nested more than %d deep",
                        HTX_NESTING_MAX);
    } else {
        if (!branch)
            task->stack[task->depth++] = task->next;
        jump(s2dex, target);
    }
}

static uint32_t selected_list(const htx_s2dex *s2dex, htx_gfx command)
{
    return command.w0 << 16 | low_half(s2dex->half[0]);
}

static void select_list(htx_s2dex *s2dex, htx_gfx command)
{
    uint32_t sid = field(s2dex->half[0], 16, 8);
    s2dex->half[0] = selected_list(s2dex, command);
    if (select_status(s2dex, sid, s2dex->half[1], command.w1))
        call_or_branch(s2dex, command.w0, s2dex->half[0]);
}

static void end_list(htx_s2dex *s2dex)
{
    htx_task_state *task = &s2dex->task;
    if (task->depth > 0) {
        jump(s2dex, task->stack[--task->depth]);
        return;
    }
    htx_output_flush(&s2dex->output);
    s2dex->output.stopped = true;
}

static void load_ucode(htx_s2dex *s2dex, htx_gfx command)
{
    htx_task_state *task = &s2dex->task;
    if (s2dex->generation == HTX_S2DEX2 && task->depth > NESTING_ACROSS_SWAP) {
        htx_output_fail(&s2dex->output, HTX_ERR_LIMIT,
                        "it would overwrite the calls nested more than %d deep",
                        NESTING_ACROSS_SWAP);
        return;
    }
    task->ucode_text = command.w1;
    task->ucode_data = s2dex->half[2];
    task->ucode_data_size = low_half(command.w0) + 1U;
    htx_output_flush(&s2dex->output);
    htx_generation next =
        htx_s2dex_identify(s2dex->output.rdp, task->ucode_data, task->ucode_data_size);
    htx_s2dex_swap(s2dex, s2dex->generation);
    if (next != s2dex->generation)
        htx_output_fail(&s2dex->output, HTX_OTHER_UCODE, "the list goes on in another microcode");
    s2dex->commands_left -= LOAD_UCODE_COST;
    jump(s2dex, task->next);
}

INLINE void execute(htx_s2dex *s2dex, htx_list_op op, htx_gfx command, bool in_list)
{
    switch (op) {
    case HTX_G_BG_RECT_1CYC:
    case HTX_G_BG_RECT_COPY: draw_background(s2dex, op, command); break;
    case HTX_G_OBJ_RECTANGLE: draw_object(s2dex, command, htx_s2dex_rectangle_packed); break;
    case HTX_G_OBJ_RECTANGLE_R: draw_object(s2dex, command, htx_s2dex_rectangle_r_packed); break;
    case HTX_G_OBJ_SPRITE: draw_object(s2dex, command, htx_s2dex_sprite_packed); break;
    case HTX_G_OBJ_LOAD_TXTR: load_and_draw(s2dex, command, NULL); break;
    case HTX_G_OBJ_LOAD_TX_SPRITE: load_and_draw(s2dex, command, htx_s2dex_sprite_packed); break;
    case HTX_G_OBJ_LOAD_TX_RECT: load_and_draw(s2dex, command, htx_s2dex_rectangle_packed); break;
    case HTX_G_OBJ_LOAD_TX_RECT_R:
        load_and_draw(s2dex, command, htx_s2dex_rectangle_r_packed);
        break;
    case HTX_G_OBJ_MOVE_MEM: move_matrix(s2dex, command); break;
    case HTX_G_OBJ_RENDER_MODE: set_render_mode(s2dex, command); break;
    case HTX_G_DISPLAY_LIST: call_or_branch(s2dex, command.w0, command.w1); break;
    case HTX_G_END_DISPLAY_LIST: end_list(s2dex); break;
    case HTX_G_SELECT_DL: select_list(s2dex, command); break;
    case HTX_G_MOVE_WORD: move_word(s2dex, command); break;
    case HTX_G_SET_OTHER_MODE_H: set_other_mode(s2dex, false, command, in_list); break;
    case HTX_G_SET_OTHER_MODE_L: set_other_mode(s2dex, true, command, in_list); break;
    case HTX_G_HALF_0: put(s2dex->half, command.w0, command.w1); break;
    case HTX_G_HALF_1: s2dex->half[2] = command.w1; break;
    case HTX_G_HALF_2: finish_texture_rectangle(s2dex, command); break;
    case HTX_G_LOAD_UCODE: load_ucode(s2dex, command); break;
    case HTX_G_SP_NOOP: break;
    case HTX_G_DP_NOOP:
    case HTX_G_RDP: pass_on(s2dex, command); break;
    case HTX_G_UNKNOWN: refuse(s2dex, command, "is not an S2DEX command"); break;
    }
}

void htx_s2dex_announce(htx_s2dex *s2dex, htx_list_op op, htx_gfx command, uint32_t address)
{
    htx_output *output = &s2dex->output;
    htx_output_flush(output);
    if (output->stopped)
        return;
    uint32_t operand =
        resolve_segment(s2dex, op == HTX_G_SELECT_DL ? selected_list(s2dex, command) : command.w1);
    htx_list_entry entry = {.generation = s2dex->generation,
                            .op = op,
                            .command = command,
                            .address = address,
                            .depth = s2dex->task.depth,
                            .operand = op == HTX_G_RDP ? operand & HTX_ADDRESS_MASK
                                                       : dma_address(operand)};
    output->sink.on_entry(output->sink.user, &entry);
}

void htx_s2dex_run_list(htx_s2dex *s2dex)
{
    htx_output *output = &s2dex->output;
    const uint8_t *ops = htx_list_ops(s2dex->generation);
    s2dex->commands_left = HTX_TASK_COMMANDS_MAX;
    jump(s2dex, s2dex->task.next);
    while (!output->stopped) {
        uint32_t address = s2dex->task.next;
        uint32_t words[2];
        if (!fetch(s2dex, address, words, sizeof words)) {
            output_mark(output, HTX_G_UNKNOWN, address);
            htx_output_fail(output, HTX_ERR_ADDRESS, "the list is outside RDRAM");
            return;
        }
        htx_gfx command = {words[0], words[1]};
        htx_list_op op = (htx_list_op)ops[command.w0 >> 24];
        s2dex->task.next = address + HTX_GFX_SIZE;
        output_mark(output, op, address);
        if (RARELY(--s2dex->commands_left < 0)) {
            htx_output_fail(output, HTX_ERR_LIMIT,
                            "the task is over %d commands long; it may loop for ever",
                            HTX_TASK_COMMANDS_MAX);
            return;
        }
        if (RARELY(output->sink.on_entry))
            htx_s2dex_announce(s2dex, op, command, address);
        execute(s2dex, op, command, true);
    }
}

void htx_s2dex_run_command(htx_s2dex *s2dex, htx_list_op op, htx_gfx command)
{
    if (op == HTX_G_DISPLAY_LIST || op == HTX_G_END_DISPLAY_LIST || op == HTX_G_SELECT_DL ||
        op == HTX_G_LOAD_UCODE)
        htx_output_fail(&s2dex->output, HTX_ERR_ARGUMENT, "it works only in a display list");
    else
        execute(s2dex, op, command, false);
}
