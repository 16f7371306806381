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
    return start < end && !range_is_empty(range);
}

static size_t reach_of_load(htx_state state, const uint32_t *words, htx_extent *extents)
{
    htx_load load;
    return htx_set_up_load(&state, words, &load) ? 0 : clip(htx_load_footprint(&load), extents);
}

static size_t reach_of_primitive(const htx_state *state, const htx_primitive *primitive,
                                 htx_extent *extents)
{
    htx_footprint footprint = htx_primitive_footprint(state, rows_of(primitive));
    size_t count = clip(footprint.color, extents);
    return count + clip(footprint.depth, extents + count);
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
