/* The edge walker, with a scanline in each lane. Positions are in eighths of a pixel. */
#include "simd/raster/edges.h"

/* Kept at the top of 32 bits, where it wraps as the chip's 28 do. */
typedef struct edge_x {
    vec high, low;
} edge_x;

typedef struct walking_edge {
    edge_x x, step;
} walking_edge;

/* The low halves are biased, so that a signed comparison finds the carry. */
INLINE edge_x add(edge_x a, edge_x b)
{
    vec low = a.low + b.low;
    return (edge_x){increment(greater(a.low, low), a.high + b.high), low};
}

INLINE walking_edge start_edge(htx_edge edge, int32_t quarters_down)
{
    uint32_t x = (edge.x_s11_16 + edge.step * (uint32_t)quarters_down) << 4;
    edge_x step = {splat(edge.step >> 12), splat(edge.step << 4)};
    vec quarters = lane_numbers() * 4;
    edge_x ramp = {quarters * step.high + mul_high_unsigned(quarters, step.low),
                   quarters * step.low};
    return (walking_edge){add((edge_x){splat(x >> 16), splat(x ^ 0x8000)}, ramp), step};
}

/* Quarter pixels, and below them a bit that is set if anything was cut off. */
INLINE vec to_eighths(edge_x x)
{
    vec cut_off = increment(greater(x.low, splat(INT16_MIN)), splat(0)) | (x.high & 1);
    return shift_signed(x.high, 1) | cut_off;
}

/* Turns eight values of each row into a granule for each. */
INLINE void transpose(vec values[8], quad rows[LANES])
{
    static const uint32_t every_eighth[4] = {0, 8, 16, 24};
    vec between[8];
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        const vec *from = round == 1 ? between : values;
        vec *to = round == 1 ? values : between;
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            zip(from[i], from[i + 4], &to[2 * i], &to[2 * i + 1]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        scatter((uint8_t *)(rows + i), every_eighth, sizeof *rows, between[i]);
}

void KERNEL(walk_edges)(const htx_scissor *scissor, const htx_primitive *primitive, int32_t first_y,
                        span_table *table)
{
    int32_t first_line = first_y * 4;
    walking_edge major = start_edge(primitive->major, first_line - primitive->start_y);
    walking_edge upper = start_edge(primitive->upper, first_line - primitive->start_y);
    walking_edge lower = start_edge(primitive->lower, first_line - primitive->lower_y);
    /* The lower edge takes over only if the walker passes its start. */
    vec turn = splat(primitive->start_y <= primitive->lower_y ? primitive->lower_y : INT16_MAX);
    vec before_top = splat(primitive->top_y - 1);
    vec end = splat(primitive->end_y);
    vec scissor_left = splat(scissor->left_10_2 * 2);
    vec scissor_right = splat(scissor->right_10_2 * 2);
    vec left_major = splat(primitive->left_major ? -1 : 0);

    vec line = lane_numbers() * 4 + splat(first_line);
    vec leftmost = splat(INT16_MAX);
    vec rightmost = splat(0);
    vec least_x = splat(INT16_MAX);
    vec greatest_x = splat(INT16_MIN);
    edge_x outermost = major.x;
    vec ranges[8];
#pragma GCC unroll 4
    for (int quarter = 0; quarter < 4; quarter++, line += 1) {
        mask above_turn = greater(turn, line);
        vec major_x = to_eighths(major.x);
        vec minor_x = to_eighths((edge_x){pick(above_turn, upper.x.high, lower.x.high),
                                          pick(above_turn, upper.x.low, lower.x.low)});
        vec exchange = (major_x ^ minor_x) & left_major;
        vec left = minor_x ^ exchange;
        vec right = major_x ^ exchange;
        least_x = minimum(least_x, minimum(left, right));
        greatest_x = maximum(greatest_x, maximum(left, right));

        mask counts = greater(end, line) & greater(line, before_top) & ~greater(left, right | 1);
        left = pick(counts, minimum(maximum(left, scissor_left), scissor_right), splat(0x4000));
        right = keep(counts, minimum(maximum(right, scissor_left), scissor_right));
        leftmost = minimum(leftmost, left);
        rightmost = maximum(rightmost, right);
        /* The sample points of odd quarters are a quarter of a pixel further right. */
        ranges[2 * quarter] = (left + splat(quarter & 1 ? 1 : 3)) >> 2;
        ranges[2 * quarter + 1] = (right + splat(quarter & 1 ? 1 : 3)) >> 2;

        if (quarter == 3 && primitive->outermost_is_last)
            outermost = major.x;
        major.x = add(major.x, major.step);
        upper.x = add(upper.x, upper.step);
        lower.x = add(lower.x, lower.step);
    }
    transpose(ranges, table->ranges);

    mask exists = greater(splat(0x4000), leftmost) & ~greater(scissor_left, greatest_x) &
                  greater(scissor_right, maximum(least_x, scissor_left));
    if (scissor->one_field)
        exists &= equal((lane_numbers() + splat(first_y)) & 1, splat(scissor->odd_field));
    vec left = leftmost >> 3;
    vec right = rightmost >> 3;
    table->length.all = keep(exists, right - left + 1);
    table->left.all = left;
    table->covered_end.all = (rightmost + 7) >> 3;
    table->x_fraction.all = (outermost.high << 4 | (outermost.low ^ 0x8000) >> 12) & 255;
    /* The count of pixels that the scissor hides has twelve bits. */
    vec major_x = shift_signed(outermost.high, 4);
    table->origin_x.all = primitive->left_major ? left - ((left - major_x) & 0xFFF)
                                                : right + ((major_x - right) & 0xFFF);
}
