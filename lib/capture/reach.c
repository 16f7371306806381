/* The memory that an RDP command can touch. */
#include "lib/capture/reach.h"

#include "lib/context.h"
#include "lib/rdp/load.h"
#include "lib/rdp/outline.h"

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
    return set_up_load(&state, words, load_kind_of(opcode_of(words)), &load)
               ? 0
               : clip(htx_load_footprint(&load), extents);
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

htx_extent htx_command_clears(const htx_context *context, const uint32_t *words)
{
    enum { LOCKS_UP = HTX_RENDER_IMAGE_READ | HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE };
    const htx_state *state = &context->rdp.unit->state;
    const htx_scissor *scissor = &state->scissor;
    const htx_image *image = &state->color_image;
    int32_t left = max32((int32_t)field(words[1], 12, 12), scissor->left_10_2);
    int32_t right = min32((int32_t)field(words[0], 14, 10) + 1, scissor->right_10_2 / 4);
    int32_t top = (max32((int32_t)field(words[1], 0, 12), scissor->top_10_2) + 3) / 4;
    int32_t end = min32((int32_t)field(words[0], 2, 10) + 1, scissor->bottom_10_2 / 4);
    if (opcode_of(words) != HTX_OP_FILL_RECTANGLE || cycle_type(state) != HTX_FILL ||
        state->render & LOCKS_UP || scissor->one_field || image->size < HTX_16BIT ||
        image->address % 8 || left > 0 || right < (int32_t)image->width || top >= end)
        return (htx_extent){0};
    htx_range rows = htx_rows_footprint(state, (htx_rows){(uint16_t)top, (uint16_t)end}).color;
    return (htx_extent){rows.start, rows.end - rows.start};
}
