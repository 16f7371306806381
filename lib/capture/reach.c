/* The memory that an RDP command can touch. */
#include "lib/context.h"
#include "lib/rdp/outline.h"

#include <halftexel/capture.h>

/* No range is as long as 8 MiB, so only one part of it can be in RDRAM, even if it wraps. */
static size_t clip(htx_range range, htx_extent *extent)
{
    const uint32_t wrap = HTX_ADDRESS_MASK + 1;
    uint32_t start = range.start & HTX_ADDRESS_MASK;
    uint32_t end = (start + (range.end - range.start) + 7) & ~7U;
    if (end > wrap) {
        start = 0;
        end -= wrap;
    }
    start &= ~7U;
    end = end < HTX_RDRAM_MAX ? end : HTX_RDRAM_MAX;
    *extent = (htx_extent){start, end - start};
    return start < end;
}

static size_t reach_of_load(htx_state state, const uint32_t *words, htx_extent *extents)
{
    enum { ROUNDING = 8 }; /* a step reads whole words round its own bytes */
    htx_load load;
    if (htx_set_up_load(&state, words, &load) || !load.rows || !load.steps)
        return 0;
    uint32_t size = (load.rows - 1) * load.row_bytes + load.steps * load.step_bytes;
    return clip((htx_range){load.address, load.address + size + ROUNDING}, extents);
}

static size_t reach_of_primitive(const htx_state *state, const htx_primitive *primitive,
                                 htx_extent *extents)
{
    const htx_image *image = &state->color_image;
    htx_range rows = {(uint32_t)primitive->top_y / 4, (uint32_t)(primitive->end_y + 3) / 4};
    size_t count = clip(htx_rows_reach(image->address, image->width, image->size, rows), extents);
    if (cycle_type(state) < HTX_COPY &&
        state->render & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE))
        count += clip(htx_rows_reach(state->depth_address, image->width, HTX_16BIT, rows),
                      extents + count);
    return count;
}

htx_reach htx_command_reach(const htx_context *context, const uint32_t *words)
{
    const htx_state *state = &context->rdp.unit->state;
    uint32_t opcode = opcode_of(words);
    bool triangle = is_triangle(opcode);
    htx_reach reach = {.loads = opcode == HTX_OP_LOAD_TLUT || opcode == HTX_OP_LOAD_BLOCK ||
                                opcode == HTX_OP_LOAD_TILE,
                       .draws = triangle || opcode == HTX_OP_FILL_RECTANGLE ||
                                (opcode & ~1U) == HTX_OP_TEXTURE_RECTANGLE};
    htx_primitive primitive;
    if (reach.loads)
        reach.count = reach_of_load(*state, words, reach.extents);
    else if (reach.draws && set_up_outline(state, words, &primitive))
        reach.count = reach_of_primitive(state, &primitive, reach.extents);
    return reach;
}
