/* ObjLoadTxtr. */
#include "lib/s2dex/tiles.h"

INLINE void load(htx_s2dex *s2dex, const htx_texture *texture, uint32_t image)
{
    if (!select_status(s2dex, texture->sid, texture->flag, texture->mask))
        return;

    /* The type is three fields: a mask for the row length, the texel size, and the opcode. */
    uint32_t line_mask = (uint32_t)sign_extend(texture->type >> 16, 8);
    uint32_t size_bits = field(texture->type, 8, 8) << 16;
    uint32_t opcode = field(texture->type, 0, 8);
    if (!is_load(opcode)) {
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_COMMAND, "0x%X is no texture type",
                        texture->type);
        return;
    }
    uint32_t length = texture->length;
    uint32_t line_bits = ((length + 1) & line_mask) << 7;

    uint32_t *at = output_begin(&s2dex->gbi->output);
    if (s2dex->last_tile == HTX_TILE_LOAD)
        at = put_sync(at, HTX_OP_SYNC_TILE);
    at = put(at, opcode_word(HTX_OP_SET_TEXTURE_IMAGE) | AS_16_BIT | length, image);
    at = put(at, with_top_byte(HTX_OP_SET_TILE, size_bits | line_bits | texture->tmem),
             ON_LOAD_TILE);
    if (s2dex->last_tile < HTX_TILE_LOAD)
        at = put_sync(at, HTX_OP_SYNC_LOAD);
    at = put(at, opcode << 24, with_top_byte(ON_LOAD_TILE >> 24, length << 14 | texture->rows));
    s2dex->last_tile = HTX_TILE_LOAD;
    output_end(&s2dex->gbi->output, at);
}

void htx_s2dex_load(htx_s2dex *s2dex, const htx_texture *texture, uint32_t image)
{
    load(s2dex, texture, image);
}

void htx_s2dex_load_packed(htx_s2dex *s2dex, const uint32_t *words)
{
    htx_texture texture = unpack_texture(words);
    load(s2dex, &texture, resolve_segment(s2dex->gbi, texture.address));
}
