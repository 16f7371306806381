/* The tile settings and sizes that the drawing commands share. */
#ifndef HTX_S2DEX_TILES_H
#define HTX_S2DEX_TILES_H

#include "lib/s2dex/layout.h"
#include "lib/s2dex/s2dex.h"

enum {
    /* Texels of every size are loaded as 16-bit ones. */
    AS_16_BIT = HTX_16BIT << 19,
    /* Tile 7, under bits that the RDP ignores. */
    ON_LOAD_TILE = 0x27000000,
    CLAMP_S_AND_T = 0x80200,
    /* The widest masks, mirrored, so that a flipped background can count S up from below zero. */
    MIRROR_S_AND_T = 0x7C1F0
};

enum { TMEM_WORDS = 512, TMEM_WORD_SIZE = 8 };

/* Indices leave the upper half of TMEM to the palette. */
static inline uint32_t words_for_format(uint32_t format)
{
    return format == HTX_CI ? TMEM_WORDS / 2 : TMEM_WORDS;
}

static inline bool is_load(uint32_t opcode)
{
    opcode &= 0x3F;
    return opcode == HTX_OP_LOAD_BLOCK || opcode == HTX_OP_LOAD_TILE || opcode == HTX_OP_LOAD_TLUT;
}

/* Defines htx_s2dex_NAME() and htx_s2dex_NAME_packed() on the inline function `draw`. */
#define SPRITE_COMMAND(name, draw)                                                                 \
    void htx_s2dex_##name(htx_s2dex *s2dex, const htx_sprite *sprite)                              \
    {                                                                                              \
        draw(s2dex, sprite);                                                                       \
    }                                                                                              \
    void htx_s2dex_##name##_packed(htx_s2dex *s2dex, const uint32_t *words)                        \
    {                                                                                              \
        htx_sprite sprite = unpack_sprite(words);                                                  \
        draw(s2dex, &sprite);                                                                      \
    }

/* How much of a sprite's width or height is drawn. */
INLINE int32_t trimmed_texels(const htx_correction *correction, uint16_t image_10_5)
{
    return saturate16(wrap16(image_10_5) - correction->trim_10_5);
}

/* Describes the sprite's texels on the next tile, which becomes s2dex->sprite_tile. */
INLINE uint32_t *put_sprite_tile(htx_s2dex *s2dex, uint32_t *at, const htx_sprite *sprite)
{
    uint32_t tile = s2dex->sprite_tile ^ HTX_TILE_ODD;
    if (RARELY(s2dex->last_tile == tile))
        at = put_sync(at, HTX_OP_SYNC_TILE);
    s2dex->sprite_tile = s2dex->last_tile = tile;

    uint32_t layout = tile_fields(sprite->format, sprite->size, sprite->stride, sprite->tmem);
    uint32_t size_10_2 = (sprite->image_w_10_5 & 0x7FF8U) << 9 | sprite->image_h_10_5 >> 3U;
    at = put(at, with_top_byte(HTX_OP_SET_TILE, layout),
             with_top_byte(tile, (uint32_t)sprite->palette << 20 | CLAMP_S_AND_T));
    return put(at, opcode_word(HTX_OP_SET_TILE_SIZE),
               with_top_byte(tile, size_10_2 - (4 << 12 | 4)));
}

#endif
