#include "lib/scale/geometry.h"

#include "lib/base/hints.h"

/* As the chip has it, `quarters` of a scanline after the edge starts. */
static int32_t edge_at(htx_edge edge, int32_t quarters)
{
    return sign_extend(edge.x_s11_16 + edge.step * (uint32_t)quarters, CHIP_EDGE_BITS);
}

/* How far right an edge gets from `top` to `end`, in quarter pixels. */
static int32_t reach_of(htx_edge edge, int32_t start_y, int32_t top, int32_t end)
{
    if (top >= end)
        return 0;
    int32_t first = edge_at(edge, top - start_y);
    int32_t last = edge_at(edge, end - 1 - start_y);
    bool wraps = (int64_t)(int32_t)edge.step * (end - 1 - top) != last - first;
    return wraps ? INT32_MAX : max32(first, last) >> 14;
}

htx_columns htx_columns_of(const htx_primitive *primitive, const htx_scissor *scissor)
{
    int32_t left = scissor->left_10_2;
    int32_t right = (int32_t)(primitive->upper.x_s11_16 >> 14);
    if (primitive->rectangle) {
        left = max32(left, (int32_t)(primitive->major.x_s11_16 >> 14));
    } else {
        int32_t start = primitive->start_y;
        int32_t top = primitive->top_y;
        int32_t end = primitive->end_y;
        int32_t turn = primitive->lower_y < start ? end : clamp32(primitive->lower_y, top, end);
        right = max32(reach_of(primitive->major, start, top, end),
                      max32(reach_of(primitive->upper, start, top, turn),
                            reach_of(primitive->lower, primitive->lower_y, turn, end)));
    }
    if (right < left || left >= scissor->right_10_2)
        return (htx_columns){0, 0};
    return (htx_columns){(uint32_t)left / 4, (uint32_t)min32(right, scissor->right_10_2) / 4 + 1};
}

/* The slope stays. A nearly level edge may start from an x that has wrapped, so it is taken where
 * it is within the triangle, `inside` quarters further down. */
INLINE htx_edge scaled_edge(htx_edge edge, int32_t inside, uint32_t factor)
{
    return (htx_edge){((uint32_t)edge_at(edge, inside) - edge.step * (uint32_t)inside) * factor,
                      edge.step};
}

/* To the nearest multiple of `unit`. */
INLINE uint32_t divided(uint32_t slope, uint32_t factor, uint32_t unit)
{
    /* The bias makes it unsigned, so that it rounds alike on both sides of zero. */
    const uint32_t bias = 0x80000000;
    uint32_t part = (slope + bias) / factor - bias / factor;
    return (part + unit / 2) & -unit;
}

INLINE void divide_slopes(htx_primitive *primitive, uint32_t factor)
{
    for (unsigned i = 0; i < ATTR_COUNT; i++) {
        /* Set-up clears the low five bits of these, and back ends count on it. */
        primitive->per_x[i] = divided(primitive->per_x[i], factor, i == ATTR_Z ? 1 : 32);
        primitive->per_y[i] = divided(primitive->per_y[i], factor, 1);
        primitive->per_edge[i] = divided(primitive->per_edge[i], factor, 1);
    }
}

/* The depth slope stays too. It is the tolerance for decals, whose vertices are no more exact than
 * they were. */
void htx_scale_primitive(const htx_primitive *primitive, uint32_t factor, uint32_t width,
                         htx_primitive *scaled)
{
    int32_t times = (int32_t)factor;
    int32_t inside = clamp32(primitive->lower_y - primitive->start_y, 0, 3);
    const htx_scissor *scissor = &primitive->scissor;
    *scaled = *primitive;
    scaled->major = scaled_edge(primitive->major, inside, factor);
    scaled->upper = scaled_edge(primitive->upper, inside, factor);
    scaled->lower = scaled_edge(primitive->lower, 0, factor);
    /* Back ends have tables for a rectangle's columns. A wider one goes as a triangle. */
    scaled->rectangle &= scaled->upper.x_s11_16 - scaled->major.x_s11_16 < (WIDEST_ROW - 1U) << 16;
    scaled->start_y *= times;
    scaled->lower_y *= times;
    scaled->top_y *= times;
    scaled->end_y *= times;
    scaled->scissor =
        (htx_scissor){.left_10_2 = scissor->left_10_2 * times,
                      .top_10_2 = scissor->top_10_2 * times,
                      .right_10_2 = min32(scissor->right_10_2, (int32_t)width * 4) * times,
                      .bottom_10_2 = scissor->bottom_10_2 * times};
    if (factor == 2)
        divide_slopes(scaled, 2);
    else if (factor == 3)
        divide_slopes(scaled, 3);
    else
        divide_slopes(scaled, 4);
}

void htx_scale_filled(const htx_primitive *rectangle, uint32_t factor, uint32_t width,
                      htx_primitive *scaled)
{
    htx_columns columns = htx_columns_of(rectangle, &rectangle->scissor);
    uint32_t end = (columns.right < width ? columns.right : width) * factor;
    *scaled = *rectangle;
    scaled->major.x_s11_16 = columns.left * factor << 16;
    scaled->upper.x_s11_16 = scaled->lower.x_s11_16 = (end - 1) << 16;
    scaled->start_y = scaled->top_y = first_row_of(rectangle) * 4 * (int32_t)factor;
    scaled->lower_y = scaled->end_y = end_row_of(rectangle) * 4 * (int32_t)factor;
    scaled->scissor = (htx_scissor){.right_10_2 = (int32_t)end * 4, .bottom_10_2 = scaled->end_y};
}
