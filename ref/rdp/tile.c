/* From texture coordinates to texel positions in a tile: shift, offset, clamp, mirror and mask. */
#include "ref/rdp/stages.h"

int32_t htx_ref_shift_coordinate(const htx_tile_axis *axis, int32_t coordinate)
{
    /* Shifts of 11 to 15 stand for 5 to 1 the other way. */
    if (axis->shift <= 10)
        return coordinate >> axis->shift;
    return sign_extend((uint32_t)coordinate << (16 - axis->shift), 16);
}

int32_t htx_ref_wrap_texel(const htx_tile_axis *axis, int32_t texel)
{
    if (!axis->mask)
        return texel;
    int32_t period = 1 << min32(axis->mask, 10);
    if (axis->mirror && texel & period)
        texel = ~texel;
    return texel & (period - 1);
}

/* Gives the texel at or before the coordinate, the one after, and the 32nds between them. */
static int32_t locate_on_axis(const htx_tile_axis *axis, int32_t coordinate, int32_t texel[2])
{
    int32_t shifted = htx_ref_shift_coordinate(axis, coordinate);
    int32_t in_tile = shifted - axis->low_10_2 * 8;

    /* An axis with no mask clamps whether or not it was asked to. */
    if (axis->clamp || !axis->mask) {
        if (shifted >> 3 >= axis->high_10_2)
            in_tile = (((axis->high_10_2 >> 2) - (axis->low_10_2 >> 2)) & 0x3FF) * 32;
        else if (in_tile < 0)
            in_tile = 0;
    }
    texel[0] = htx_ref_wrap_texel(axis, in_tile >> 5);
    texel[1] = htx_ref_wrap_texel(axis, (in_tile >> 5) + 1);
    return in_tile & 31;
}

void htx_ref_locate(const htx_tile *tile, htx_sample *sample)
{
    sample->s_fraction = locate_on_axis(&tile->s, sample->s_10_5, sample->s);
    sample->t_fraction = locate_on_axis(&tile->t, sample->t_10_5, sample->t);

    /* The row counter has eight bits, but the step to the next row is added after the cut. */
    int32_t cut = sample->t[0] & ~0xFF;
    sample->t[0] -= cut;
    if (sample->t[1] != 0)
        sample->t[1] -= cut;
}
