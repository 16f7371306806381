/* Setting up a load for a back end, where the command loop can inline it. */
#ifndef HTX_RDP_LOAD_H
#define HTX_RDP_LOAD_H

#include "lib/base/hints.h"
#include "lib/rdp/decode.h"

/* In texels. The console loads nothing of a longer one. */
enum { LONGEST_BLOCK = 2048 };

static inline htx_load_kind load_kind_of(uint32_t opcode)
{
    return opcode == HTX_OP_LOAD_BLOCK  ? LOADS_BLOCK
           : opcode == HTX_OP_LOAD_TILE ? LOADS_TILE
                                        : LOADS_TLUT;
}

/* Sets the tile's corners, and all of `load` but its source. Returns why the command would hang the
 * chip, or NULL. */
INLINE const char *set_up_load(htx_state *state, const uint32_t *words, htx_load_kind kind,
                               htx_load *load)
{
    const htx_image *image = &state->texture_image;
    const htx_tile *tile = decode_tile_size(state, words);
    load->kind = kind;

    /* A block is one row, in whole texels. */
    int32_t left = sign_extend(tile->s.low_10_2, 12);
    int32_t right = tile->s.high_10_2;
    int32_t top = tile->t.low_10_2 & 0x3FF;
    int32_t rows = 1;
    if (kind != LOADS_BLOCK) {
        left = tile->s.low_10_2 >> 2;
        right >>= 2;
        top = tile->t.low_10_2 >> 2;
        rows = max32((tile->t.high_10_2 >> 2) - top + 1, 0);
        /* Loads go through the edge walker, which finds no edge in a row this thin. */
        if (tile->t.low_10_2 == (tile->t.high_10_2 | 3))
            right = 0;
    }
    if (image->size == HTX_4BIT)
        return "the texture image is 4-bit";
    if (kind == LOADS_TLUT && rows > 1)
        return "the TLUT has more than one row";

    unsigned size_log2 = image->size - 1U;
    unsigned step_log2 = kind == LOADS_TLUT && image->size == HTX_16BIT ? 1 : 3;
    uint32_t texels = (uint32_t)(right - left + 1) & 0xFFF;
    if (kind == LOADS_BLOCK && texels > LONGEST_BLOCK)
        texels = 0;
    load->tile = tile;
    load->image_size = image->size;
    load->row_bytes = image->width << size_log2;
    load->address =
        image->address + (uint32_t)top * load->row_bytes + ((uint32_t)left << size_log2);
    load->step_bytes = 1U << step_log2;
    load->steps = ((texels << size_log2) + load->step_bytes - 1) >> step_log2;
    load->rows = (uint32_t)rows;
    return NULL;
}

#endif
