/* The list walker, and the commands that every microcode has. A family calls walk() with its own
 * function for commands, which passes those that are not its own to htx_gbi_execute(). */
#ifndef HTX_GBI_WALKER_H
#define HTX_GBI_WALKER_H

#include "lib/gbi/gbi.h"
#include "lib/gbi/opcodes.h"

/* Calls, branches, the end, the other modes, the halves, G_LOAD_UCODE, no-ops and RDP commands.
 * Anything else is refused. */
void htx_gbi_execute(htx_gbi *gbi, htx_list_op op, htx_gfx command);

/* For the families' own commands. Addresses are segmented. */
void htx_gbi_call(htx_gbi *gbi, uint32_t address);
void htx_gbi_branch(htx_gbi *gbi, uint32_t address);
void htx_gbi_end_list(htx_gbi *gbi);

/* A DisplayList with this first word. */
void htx_gbi_call_or_branch(htx_gbi *gbi, uint32_t w0, uint32_t address);

/* The place that a MoveWord names. */
typedef struct htx_word_place {
    uint32_t index, offset;
} htx_word_place;

static inline htx_word_place place_of_word(const htx_gbi *gbi, uint32_t w0)
{
    if (is_second_generation(gbi->build->rules->dialect))
        return (htx_word_place){field(w0, 16, 8), field(w0, 0, 12)};
    return (htx_word_place){field(w0, 0, 8), field(w0, 8, 12)};
}

/* Carries out a MoveWord that sets a segment. False for any other. */
static inline bool move_segment(htx_gbi *gbi, htx_word_place place, uint32_t base)
{
    if (place.index != HTX_MW_SEGMENT || place.offset & ~60U)
        return false;
    gbi->task.segment[place.offset / 4] = base;
    return true;
}

/* The segmented address of a SelectDL's list, whose low half came in the command before. */
static inline uint32_t selected_list(const htx_gbi *gbi, htx_gfx command)
{
    return command.w0 << 16 | field(gbi->half_0[0], 0, 16);
}

/* Gives the sink its entry. */
void htx_gbi_announce(htx_gbi *gbi, htx_list_op op, htx_gfx command, uint32_t address);

static inline void jump(htx_gbi *gbi, uint32_t address)
{
    gbi->task.next = gbi->fetched_from = dma_address(address);
}

typedef void htx_execute(void *family, htx_list_op op, htx_gfx command);

/* Runs from task.next until the list ends, loads a microcode or fails. */
INLINE void walk(htx_gbi *gbi, void *family, htx_execute *execute)
{
    htx_output *output = &gbi->output;
    const uint8_t *ops = gbi->build->ops;
    gbi->leaving = false;
    jump(gbi, gbi->task.next);
    while (!(output->stopped | gbi->leaving)) {
        uint32_t address = gbi->task.next;
        uint32_t words[2];
        if (!fetch(gbi, address, words, sizeof words)) {
            output_mark(output, HTX_G_UNKNOWN, address);
            htx_output_fail(output, HTX_ERR_ADDRESS, "the list is outside RDRAM");
            return;
        }
        htx_gfx command = {words[0], words[1]};
        htx_list_op op = (htx_list_op)ops[command.w0 >> 24];
        gbi->task.next = address + HTX_GFX_SIZE;
        if (RARELY(output->sink.on_entry))
            htx_gbi_announce(gbi, op, command, address);
        output_mark(output, op, address);
        if (RARELY(--gbi->commands_left < 0)) {
            htx_output_fail(output, HTX_ERR_LIMIT,
                            "the task is over %d commands long; it may loop for ever",
                            HTX_TASK_COMMANDS_MAX);
            output->ran_away = true;
            return;
        }
        execute(family, op, command);
    }
}

#endif
