/* The perspective divider: S / W and T / W, by way of an interpolated table of reciprocals. */
#include "lib/rdp/reciprocal.h"
#include "ref/rdp/stages.h"

static const int32_t reciprocals[65] = {SIXTY_FOUR_OF(RECIPROCAL), RECIPROCAL(64)};

static int32_t integer_part(const htx_primitive *primitive, const htx_span *span,
                            unsigned attribute, int32_t steps, bool below)
{
    uint32_t value = attribute_at(primitive, span, attribute, steps);
    if (below)
        value += primitive->per_y[attribute] & ~0x7FFFU;
    return (int32_t)value >> 16;
}

htx_point htx_ref_project(const htx_state *state, const htx_primitive *primitive,
                          const htx_span *span, int32_t steps, bool below)
{
    int32_t s = integer_part(primitive, span, ATTR_S, steps, below);
    int32_t t = integer_part(primitive, span, ATTR_T, steps, below);
    if (!has_mode(state, HTX_MODE_PERSPECTIVE))
        return (htx_point){s, t};

    int32_t w = integer_part(primitive, span, ATTR_W, steps, below);
    if (w <= 0) /* counts as an overflow */
        return (htx_point){INT32_MAX, INT32_MAX};

    /* With W's leading one at bit 14, six bits pick a table entry and eight lie between two. */
    int32_t shift = 14 - log2_floor((uint32_t)w);
    uint32_t normal = (uint32_t)w << shift;
    const int32_t *entry = &reciprocals[field(normal, 8, 6)];
    int32_t reciprocal = entry[0] + ((entry[1] - entry[0]) * (int32_t)field(normal, 0, 8) >> 8);

    int64_t scale = (int64_t)reciprocal << shift;
    return (htx_point){(int32_t)(s * scale >> 13), (int32_t)(t * scale >> 13)};
}
