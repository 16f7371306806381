/* The edge walker: from a primitive to its span on one scanline.
 *
 * Edges are evaluated four times a scanline. The span reaches from the outermost of the four major
 * positions to the outermost of the four minor ones, both included. */
#include "ref/rdp/stages.h"

static int32_t edge_x(const htx_state *state, htx_edge edge, int32_t quarters)
{
    return sign_extend(edge.x_s11_16 + edge.step * (uint32_t)quarters, edge_bits(state));
}

/* The lower edge takes over only if the walker passes its start. */
static int32_t minor_x(const htx_state *state, const htx_primitive *primitive, int32_t y)
{
    if (primitive->start_y <= primitive->lower_y && primitive->lower_y <= y)
        return edge_x(state, primitive->lower, y - primitive->lower_y);
    return edge_x(state, primitive->upper, y - primitive->start_y);
}

/* Quarter pixels, and below them a bit that is set if anything was cut off. */
static int32_t to_eighths(int32_t x_s11_16)
{
    return (x_s11_16 >> 14) * 2 + ((x_s11_16 & 0x3FFF) != 0);
}

/* Attributes are stepped along the major edge, and then moved to the top left corner of the pixel
 * that holds the edge's outermost position. Each term loses its low bits on the way. */
static void interpolate_at_edge(const htx_state *state, const htx_primitive *primitive,
                                int32_t major_x, htx_span *span)
{
    uint32_t scanlines = (uint32_t)(span->y - (primitive->start_y >> 2));
    uint32_t x_fraction = cycle_type(state) == HTX_COPY ? 0 : field((uint32_t)major_x, 8, 8);

    for (unsigned i = 0; i < ATTR_COUNT; i++) {
        uint32_t value = (primitive->start[i] + primitive->per_edge[i] * scanlines) & ~0x1FFU;
        if (primitive->outermost_is_last) {
            /* Three quarters of a scanline down the edge, then straight back up. */
            int32_t down = (int32_t)(primitive->per_edge[i] & ~0x1FFU);
            int32_t up = (int32_t)(primitive->per_y[i] & ~0x1FFU);
            value += (uint32_t)(down / 4 * 3) - (uint32_t)(up / 4 * 3);
        }
        value -= x_fraction * ((uint32_t)((int32_t)primitive->per_x[i] >> 8) & ~1U);
        span->at_edge[i] = value & ~0x3FFU;
    }
}

void htx_ref_find_span(const htx_state *state, const htx_primitive *primitive, int32_t y,
                       htx_span *span)
{
    const htx_scissor *scissor = &state->scissor;
    int32_t scissor_left = scissor->left_10_2 * 2;
    int32_t scissor_right = scissor->right_10_2 * 2;
    int32_t leftmost = INT32_MAX;
    int32_t rightmost = -1;
    bool all_left_of_scissor = true;
    bool all_right_of_scissor = true;

    for (int32_t quarter = 0; quarter < 4; quarter++) {
        int32_t line = y * 4 + quarter;
        int32_t major = edge_x(state, primitive->major, line - primitive->start_y);
        int32_t minor = minor_x(state, primitive, line);
        int32_t left = to_eighths(primitive->left_major ? major : minor);
        int32_t right = to_eighths(primitive->left_major ? minor : major);
        bool crossed = right >> 1 < left >> 1;

        all_left_of_scissor &= max32(left, right) < scissor_left;
        all_right_of_scissor &= max32(min32(left, right), scissor_left) >= scissor_right;

        if (line < primitive->top_y || line >= primitive->end_y || crossed) {
            span->left_10_3[quarter] = span->right_10_3[quarter] = 0;
            continue;
        }
        span->left_10_3[quarter] = clamp32(left, scissor_left, scissor_right);
        span->right_10_3[quarter] = clamp32(right, scissor_left, scissor_right);
        leftmost = min32(leftmost, span->left_10_3[quarter] >> 3);
        rightmost = max32(rightmost, span->right_10_3[quarter] >> 3);
    }

    bool other_field = scissor->one_field && scissor->odd_field != (y & 1);
    span->y = y;
    span->exists = rightmost >= 0 && !all_left_of_scissor && !all_right_of_scissor && !other_field;
    if (!span->exists)
        return;

    int32_t outermost_line = y * 4 + (primitive->outermost_is_last ? 3 : 0);
    int32_t major_x = edge_x(state, primitive->major, outermost_line - primitive->start_y);
    span->direction = primitive->left_major ? 1 : -1;
    span->first_x = primitive->left_major ? leftmost : rightmost;
    span->length = rightmost - leftmost + 1;
    span->hidden_by_scissor = ((span->first_x - (major_x >> 16)) * span->direction) &
                              ((1 << (edge_bits(state) - 16)) - 1);
    interpolate_at_edge(state, primitive, major_x, span);
}
