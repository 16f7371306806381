/* Whether a direct call fits TMEM. The microcode does not check, and wraps round: a list gets that
 * result, and a direct call an error. These return false after stopping the output. */
#ifndef HTX_S2DEX_ROOM_H
#define HTX_S2DEX_ROOM_H

#include "lib/s2dex/tiles.h"

/* Rows of `width` words, `stride` apart from word `first` on, below word `end`. */
static inline bool rows_fit(htx_output *output, uint32_t rows, uint32_t width, uint32_t stride,
                            uint32_t first, uint32_t end)
{
    if (USUALLY(!rows || first + (rows - 1) * stride + width <= end))
        return true;
    htx_output_fail(output, HTX_ERR_LIMIT,
                    "it has %u rows, and TMEM has room for %u of %u bytes from word %u on", rows,
                    first + width > end ? 0 : (end - first - width) / stride + 1,
                    width * TMEM_WORD_SIZE, first);
    return false;
}

static inline bool texture_fits(htx_output *output, const htx_texture *texture)
{
    uint32_t length = texture->length + 1U;
    uint32_t room = texture->tmem < TMEM_WORDS ? TMEM_WORDS - (uint32_t)texture->tmem : 0;
    if (texture->type == HTX_OBJLT_TXTRTILE)
        return rows_fit(output, texture->rows / 4U + 1, length / 4, length / 4, texture->tmem,
                        TMEM_WORDS);
    if (USUALLY(length <= room))
        return true;
    if (texture->type == HTX_OBJLT_TLUT)
        htx_output_fail(output, HTX_ERR_LIMIT, "it has %u colours, and TMEM has room for %u",
                        length, room);
    else
        htx_output_fail(output, HTX_ERR_LIMIT, "it has %u bytes, and TMEM has %u from word %u on",
                        length * TMEM_WORD_SIZE, room * TMEM_WORD_SIZE, texture->tmem);
    return false;
}

/* 32-bit and YUV texels have a plane in each half of TMEM. */
static inline bool sprite_fits(htx_output *output, const htx_sprite *sprite)
{
    uint32_t plane_size = sprite->format == HTX_YUV  ? HTX_8BIT
                          : sprite->size < HTX_16BIT ? sprite->size
                                                     : HTX_16BIT;
    uint32_t width = ((sprite->image_w_10_5 / 32U << plane_size) + 15) / 16;
    uint32_t end = sprite->size == HTX_32BIT || sprite->format == HTX_YUV
                       ? TMEM_WORDS / 2
                       : words_for_format(sprite->format);
    return rows_fit(output, sprite->image_h_10_5 / 32U, width, sprite->stride, sprite->tmem, end);
}

static inline bool copy_strip_fits(htx_output *output, const htx_bg *bg)
{
    return rows_fit(output, bg->copy.h / 4U, bg->copy.w, bg->copy.w, 0,
                    words_for_format(bg->format));
}

#endif
