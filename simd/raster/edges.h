/* From a primitive to its spans. */
#ifndef HTX_SIMD_RASTER_EDGES_H
#define HTX_SIMD_RASTER_EDGES_H

#include "lib/rdp/backend.h"
#include "simd/isa/vector.h"

typedef struct row_span {
    /* For each quarter of the scanline, a halfword for the first sample point that is covered and
     * one for the first after that is not. They are counted from x = 0, two to a pixel. */
    quad ranges;
    int32_t y, left, right; /* both ends included */
    int32_t covered_end;    /* the right end itself is often bare */
    int32_t origin_x;       /* the pixel where the attributes start */
    uint32_t x_fraction;    /* how far into it the major edge is, in 256ths */
} row_span;

INLINE uint32_t length_of(const row_span *span)
{
    return (uint32_t)(span->right - span->left + 1);
}

/* A value for each of LANES rows, and room for per_granule() to read. */
typedef union row_values {
    vec all;
    int16_t row[LANES + 8];
} row_values;

/* The spans of LANES scanlines. */
typedef struct span_table {
    row_values length; /* 0 where there is no span */
    row_values left, covered_end, origin_x, x_fraction;
    quad ranges[LANES];
} span_table;

void KERNEL(walk_edges)(const htx_scissor *scissor, const htx_primitive *primitive, int32_t first_y,
                        span_table *table);

INLINE row_span span_in(const span_table *table, size_t row, int32_t y)
{
    int32_t left = table->left.row[row];
    return (row_span){table->ranges[row],
                      y,
                      left,
                      left + table->length.row[row] - 1,
                      table->covered_end.row[row],
                      table->origin_x.row[row],
                      (uint32_t)table->x_fraction.row[row]};
}

/* Every scanline of a rectangle has the same span, but for `y` and quarters above or below it.
 * Returns whether there is one. */
INLINE bool rectangle_span(const htx_scissor *scissor, const htx_primitive *primitive,
                           row_span *span)
{
    int32_t major = (int32_t)(primitive->major.x_s11_16 >> 14);
    int32_t minor = (int32_t)(primitive->upper.x_s11_16 >> 14);
    int32_t left = max32(major, scissor->left_10_2);
    int32_t right = min32(minor, scissor->right_10_2);
    if (minor < left || left >= scissor->right_10_2)
        return false;
    uint32_t even = (uint32_t)((left + 1) >> 1 | (right + 1) >> 1 << 16);
    uint32_t odd = (uint32_t)(left >> 1 | right >> 1 << 16);
    *span = (row_span){.ranges = {even, odd, even, odd},
                       .left = left >> 2,
                       .right = right >> 2,
                       .covered_end = (right + 3) >> 2,
                       .origin_x = major >> 2,
                       .x_fraction = (uint32_t)(major & 3) << 6};
    return true;
}

/* All of a primitive's spans, one at a time. */
typedef struct span_walk {
    const htx_scissor *scissor;
    const htx_primitive *primitive;
    int32_t y;
    row_span span;
    span_table table;
} span_walk;

INLINE void start_walk(span_walk *walk, const htx_scissor *scissor, const htx_primitive *primitive)
{
    walk->scissor = scissor;
    walk->primitive = primitive;
    walk->y = first_row_of(primitive);
}

INLINE bool walk_on(span_walk *walk)
{
    while (walk->y < end_row_of(walk->primitive)) {
        int32_t y = walk->y++;
        size_t row = (size_t)(y - first_row_of(walk->primitive)) % LANES;
        if (row == 0)
            KERNEL(walk_edges)(walk->scissor, walk->primitive, y, &walk->table);
        if (walk->table.length.row[row]) {
            walk->span = span_in(&walk->table, row, y);
            return true;
        }
    }
    return false;
}

/* Four attributes in each granule, ready to be taken to any scanline. */
typedef struct gradient_set {
    wide start, per_x, per_edge;
    wide to_top, per_fraction; /* what moves them from the major edge to a pixel's corner */
} gradient_set;

INLINE gradient_set gradients_of(const htx_primitive *primitive, unsigned first)
{
    gradient_set result = {.start = repeat(load_quad(primitive->start + first)),
                           .per_x = repeat(load_quad(primitive->per_x + first)),
                           .per_edge = repeat(load_quad(primitive->per_edge + first))};
    if (primitive->outermost_is_last) {
        signed_wide down = (signed_wide)result.per_edge >> 9;
        signed_wide up = (signed_wide)repeat(load_quad(primitive->per_y + first)) >> 9;
        wide difference = (wide)(down - up);
        result.to_top = (difference << 8) + (difference << 7);
    }
    result.per_fraction = (wide)((signed_wide)result.per_x >> 8) & ~1U;
    return result;
}

INLINE wide on_edge(const gradient_set *of, const htx_primitive *primitive, int32_t y)
{
    return of->start + of->per_edge * (uint32_t)(y - (primitive->start_y >> 2));
}

INLINE wide at_origin(const gradient_set *of, wide at_edge, uint32_t x_fraction)
{
    return ((at_edge & ~0x1FFU) + of->to_top - of->per_fraction * x_fraction) & ~0x3FFU;
}

#endif
