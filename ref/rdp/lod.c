/* Level of detail: from the size of a pixel in the texture to two tiles and a weight between them.
 *
 * Level n is the primitive's tile plus n, and is right for 2^n texels a pixel. A detail texture
 * sits before level 0, so it moves all levels up by one tile. */
#include "ref/rdp/stages.h"

enum { ONE_TEXEL = 32, TOO_FAR = 0x2000 };

static bool fits_17_bits(int32_t value)
{
    return -0x10000 <= value && value <= 0xFFFF;
}

static bool overflows(htx_point point)
{
    return !fits_17_bits(point.s) || !fits_17_bits(point.t);
}

/* The chip negates by inverting, which comes out one short. */
static int32_t distance(int32_t from, int32_t to)
{
    return to < from ? ~(to - from) : to - from;
}

static int32_t longer_axis(htx_point from, htx_point to)
{
    return max32(distance(from.s, to.s), distance(from.t, to.t));
}

htx_lod htx_ref_lod(const htx_state *state, const htx_primitive *primitive, htx_point from,
                    htx_point to_a, htx_point to_b)
{
    bool detail = has_mode(state, HTX_MODE_DETAIL);
    bool sharpen = has_mode(state, HTX_MODE_SHARPEN);
    bool overflowed = overflows(from) || overflows(to_a) || overflows(to_b);
    int32_t size = overflowed ? INT32_MAX : max32(longer_axis(from, to_a), longer_axis(from, to_b));

    bool magnified = size < ONE_TEXEL;
    uint32_t level = (uint32_t)log2_floor(field((uint32_t)size, 5, 8));
    bool past_last_level = size >= TOO_FAR || level >= primitive->max_level;

    htx_lod lod = {{primitive->tile, (primitive->tile + 1) & 7}, 0};
    if (size >= 2 * TOO_FAR || (past_last_level && !detail && !sharpen))
        lod.fraction = 0xFF;
    else if (!magnified)
        lod.fraction = size * 8 >> level & 0xFF;
    else if (detail || sharpen) /* sharpening makes it negative, to push away from level 1 */
        lod.fraction = max32(size, state->min_lod) * 8 | (sharpen ? 0x100 : 0);

    if (has_mode(state, HTX_MODE_LOD)) {
        uint32_t finer = primitive->tile + (past_last_level ? primitive->max_level : level) +
                         (detail && !magnified);
        bool has_coarser = magnified ? detail || (sharpen && !past_last_level) : !past_last_level;
        lod.tile[0] = finer & 7;
        lod.tile[1] = (finer + has_coarser) & 7;
    }
    return lod;
}
