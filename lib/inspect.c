#include "lib/context.h"
#include "lib/rdp/decode.h"
#include "ref/ref.h"

htx_stats htx_get_stats(htx_context *context)
{
    htx_rdp_finish(&context->rdp);
    htx_stats stats = context->rdp.unit->stats;
    stats.hle_tasks = context->hle_tasks;
    stats.interpreted_tasks = context->interpreted_tasks;
    return stats;
}

void htx_observe(htx_context *context, const htx_observer *observer)
{
    htx_rdp *rdp = &context->rdp;
    htx_rdp_finish(rdp);
    rdp->listeners.observer = observer ? *observer : (htx_observer){0};
    rdp->unit->observer = observer ? &rdp->listeners.observer : NULL;
}

void htx_get_registers(const htx_context *context, htx_registers *registers)
{
    const htx_state *state = &context->rdp.unit->state;
    *registers = (htx_registers){
        .other_modes = {HTX_OP_SET_OTHER_MODES << 24 | state->modes, state->render},
        .combine = {HTX_OP_SET_COMBINE << 24 | state->combine_words[0], state->combine_words[1]},
        .color_image = state->color_image,
        .texture_image = state->texture_image,
        .depth_address = state->depth_address,
    };
    htx_encode_scissor(&state->scissor, registers->scissor);
    memcpy(registers->tile, state->tile, sizeof registers->tile);
}

void htx_get_tmem(const htx_context *context, uint8_t bytes[HTX_TMEM_SIZE])
{
    const uint16_t *tmem = context->rdp.unit->tmem;
    for (size_t i = 0; i < TMEM_HALFWORDS; i++) {
        bytes[2 * i] = (uint8_t)(tmem[i] >> 8);
        bytes[2 * i + 1] = (uint8_t)tmem[i];
    }
}

htx_color htx_get_texel(const htx_context *context, unsigned tile, unsigned s, unsigned t)
{
    const htx_unit *unit = context->rdp.unit;
    return htx_ref_texel(unit, &unit->state.tile[tile & 7], (int32_t)(s & 0x3FF),
                         (int32_t)(t & 0xFF));
}

uint32_t htx_depth_value(uint16_t stored)
{
    return (uint32_t)htx_ref_expand_depth(stored);
}
