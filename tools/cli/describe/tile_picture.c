#include "tools/cli/describe/describe.h"

enum { TMEM_WORDS = HTX_TMEM_SIZE / 8 };

/* The texels that a tile repeats, or is clamped to. With neither, all that there is room for. */
static uint32_t tile_side(const htx_tile_axis *axis, uint32_t room, uint32_t most)
{
    uint32_t side = (((axis->high_10_2 >> 2) - (axis->low_10_2 >> 2)) & 0x3FF) + 1;
    if (!axis->clamp && axis->mask)
        side = axis->mask < 10 ? 1U << axis->mask : room;
    else if (!axis->high_10_2)
        side = room;
    return side == 0 ? 1 : side < most ? side : most;
}

picture tile_picture(const htx_context *context, unsigned number)
{
    htx_registers chip;
    htx_get_registers(context, &chip);
    const htx_tile *tile = &chip.tile[number];
    uint32_t words = chip.other_modes[0] & HTX_MODE_TLUT || tile->size == HTX_32BIT ? TMEM_WORDS / 2
                                                                                    : TMEM_WORDS;
    uint32_t columns = tile->line * (tile->size == HTX_32BIT ? 4U : 16U >> tile->size);
    uint32_t rows = tile->line ? (words - tile->tmem % words) / tile->line : 1;
    picture texels =
        new_picture(tile_side(&tile->s, columns, 1024), tile_side(&tile->t, rows, 256));
    uint8_t *to = texels.pixels;
    for (unsigned t = 0; t < texels.height; t++) {
        for (unsigned s = 0; s < texels.width; s++) {
            htx_color texel = htx_get_texel(context, number, s, t);
            *to++ = (uint8_t)texel.r;
            *to++ = (uint8_t)texel.g;
            *to++ = (uint8_t)texel.b;
            *to++ = (uint8_t)texel.a;
        }
    }
    return texels;
}
