/* The edge walker. A granule is one scanline: a left and a right edge for each of its quarters. */
#include "simd/edges.h"

/* Positions are kept at the top of their words, where they wrap as the chip's 28 bits do. */
typedef struct walking_edge {
    wide x, step;
} walking_edge;

INLINE walking_edge start_edge(htx_edge edge, int32_t quarters_down)
{
    wide quarters = granule_numbers() * 4 + repeat((quad){0, 1, 2, 3}) + (uint32_t)quarters_down;
    return (walking_edge){(edge.x_s11_16 + quarters * edge.step) << 4,
                          splat_wide(edge.step * 4 * GRANULES << 4)};
}

/* Quarter pixels, and below them a bit that is set if anything was cut off. */
INLINE vec to_eighths(wide left, wide right)
{
    vec high = (vec)(left >> 16 | (right & 0xFFFF0000));
    vec low = (vec)((left & 0xFFFF) | right << 16);
    return shift_signed(high, 1) | keep(~is_zero((high & 1) | low), splat(1));
}

/* In each granule, the least word of `a` twice and then that of `b`, lane by lane. */
INLINE vec least_words(vec a, vec b)
{
    mask second_half = has_bit(lane_numbers(), 4);
    vec both = minimum(pick(second_half, b, a), swap_doublewords(pick(second_half, a, b)));
    return minimum(both, swap_words(both));
}

void KERNEL(walk_edges)(const htx_scissor *scissor, const htx_primitive *primitive, int32_t first_y,
                        int32_t end_y, walked_band *band)
{
    int32_t first_line = first_y * 4;
    walking_edge major = start_edge(primitive->major, first_line - primitive->start_y);
    walking_edge upper = start_edge(primitive->upper, first_line - primitive->start_y);
    walking_edge lower = start_edge(primitive->lower, first_line - primitive->lower_y);
    /* The lower edge takes over only if the walker passes its start. */
    vec turn = splat(primitive->start_y <= primitive->lower_y ? primitive->lower_y : INT16_MAX);
    vec top = splat(primitive->top_y);
    vec end = splat(primitive->end_y);
    vec scissor_left = splat(scissor->left_10_2 * 2);
    vec scissor_right = splat(scissor->right_10_2 * 2);
    bool left_major = primitive->left_major;

    /* With the right edges inverted, one minimum finds both extremes. */
    vec invert_right = keep(odd_lanes(), splat(-1));
    vec to_next_sample = 3 - (lane_numbers() & 2);
    vec line = (lane_numbers() >> 1) + splat(first_line);

    for (int32_t row = 0; row < end_y - first_y; row += GRANULES) {
        wide minor = (wide)pick(greater(turn, line), (vec)upper.x, (vec)lower.x);
        vec x = left_major ? to_eighths(major.x, minor) : to_eighths(minor, major.x);
        vec quarters = shift_signed(x ^ invert_right, 1);
        mask uncrossed = greater(splat(0), quarters + swap_halves(quarters));
        mask counts = uncrossed & greater(end, line) & ~greater(top, line);

        vec clipped = minimum(maximum(x, scissor_left), scissor_right);
        store(&band->ranges[row], keep(counts, (clipped + to_next_sample) >> 2));
        store(&band->extents[row],
              least_words(pick(counts, clipped ^ invert_right, splat(INT16_MAX)),
                          minimum(x ^ invert_right, swap_halves(x) ^ invert_right)));

        major.x += major.step;
        upper.x += upper.step;
        lower.x += lower.step;
        line += 4 * GRANULES;
    }
}
