/* The depth buffer.
 *
 * A pixel stores 18 bits of depth as a 14-bit float, whose exponent counts leading ones so that far
 * values keep the most bits. Four more bits, two of them hidden, hold the logarithm of the depth's
 * slope. Two surfaces count as one where they are closer than the steeper slope. */
#include "ref/rdp/stages.h"

enum { FARTHEST = 0x3FFFF, STEEPEST_LOG2 = 15 };

static int32_t leading_ones(int32_t depth)
{
    return min32(17 - log2_floor((uint32_t)(FARTHEST - depth)), 7);
}

static int32_t bits_lost(int32_t exponent)
{
    return max32(6 - exponent, 0);
}

int32_t htx_ref_expand_depth(uint32_t stored)
{
    int32_t exponent = (int32_t)field(stored, 13, 3);
    int32_t ones = FARTHEST - (FARTHEST >> exponent);
    return ones + (int32_t)(field(stored, 2, 11) << bits_lost(exponent));
}

void htx_ref_read_depth(const htx_memory *memory, const htx_site *site, int32_t *depth,
                        int32_t *slope_log2)
{
    if (!(site->render & HTX_RENDER_DEPTH_COMPARE)) {
        *depth = FARTHEST;
        *slope_log2 = STEEPEST_LOG2;
        return;
    }
    uint32_t stored = memory_read16(memory, site->depth_address);
    *depth = htx_ref_expand_depth(stored);
    *slope_log2 = (int32_t)((stored & 3) * 4 + memory_read_hidden(memory, site->depth_address));
}

void htx_ref_write_depth(const htx_unit *unit, const htx_primitive *primitive,
                         const htx_pixel *pixel)
{
    int32_t exponent = leading_ones(pixel->depth);
    uint32_t mantissa = field((uint32_t)pixel->depth, (unsigned)bits_lost(exponent), 11);
    uint32_t slope = primitive->depth_slope_log2;
    memory_write16(&unit->memory, depth_address(&unit->state, pixel->x, pixel->y),
                   (uint32_t)exponent << 13 | mantissa << 2 | slope >> 2, slope & 3);
}

static int32_t tolerance_log2(const htx_primitive *primitive, const htx_pixel *pixel)
{
    /* Near depths were stored coarsely, so they get more room. */
    int32_t exponent = leading_ones(pixel->memory_depth);
    int32_t stored = pixel->memory_slope_log2;
    if (exponent < 3)
        stored = clamp32(stored + 1, 4 - exponent, STEEPEST_LOG2);
    return max32(stored, (int32_t)primitive->depth_tolerance_log2);
}

/* If the two coverages fit in one pixel, this is taken for the other side of an inner edge. */
static void decide_blend(const htx_state *state, bool same_surface, htx_pixel *pixel)
{
    pixel->coverage_wrapped = (pixel->coverage + (pixel->memory.a >> 5)) & 8;
    pixel->blend_enabled =
        has_render(state, HTX_RENDER_FORCE_BLEND) ||
        (has_render(state, HTX_RENDER_ANTIALIAS) && !pixel->coverage_wrapped && same_surface);
}

bool htx_ref_test_depth(const htx_state *state, const htx_primitive *primitive, htx_pixel *pixel)
{
    if (!has_render(state, HTX_RENDER_DEPTH_COMPARE)) {
        decide_blend(state, true, pixel);
        return true;
    }

    int32_t log2 = tolerance_log2(primitive, pixel);
    int32_t behind_by = pixel->depth - pixel->memory_depth;
    bool in_front = behind_by < 0;
    bool not_well_behind = behind_by <= 8 << log2;
    bool not_well_in_front = -behind_by <= 8 << log2;
    bool cleared = pixel->memory_depth == FARTHEST;
    decide_blend(state, not_well_in_front, pixel);

    uint32_t mode = state->render & DEPTH_FIELD;
    if (mode == HTX_RENDER_DEPTH_DECAL)
        return not_well_behind && not_well_in_front && !cleared;
    if (mode == HTX_RENDER_DEPTH_TRANSLUCENT)
        return in_front || cleared;
    if (mode == HTX_RENDER_DEPTH_INTERPENETRATING && in_front && not_well_in_front &&
        pixel->coverage_wrapped) {
        /* The surfaces cross within this pixel: keep the part that is in front. */
        int32_t eighths = ((pixel->memory_depth >> log2) - (pixel->depth >> log2)) & 15;
        pixel->coverage = eighths * pixel->coverage >> 3 & 15;
    }
    return cleared || (pixel->coverage_wrapped ? in_front : not_well_behind);
}
