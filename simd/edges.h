/* From a primitive to its spans. */
#ifndef HTX_SIMD_EDGES_H
#define HTX_SIMD_EDGES_H

#include "ref/backend.h"
#include "simd/vector.h"

enum { BAND_ROWS = 1 << BAND_ROWS_LOG2 };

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

/* What the edges give for some scanlines. Positions are in eighths of a pixel. */
typedef struct walked_band {
    quad ranges[BAND_ROWS + GRANULES];
    /* The least x and the inverse of the greatest: of the span, then of the unclipped edges. */
    int16_t extents[BAND_ROWS + GRANULES][8];
} walked_band;

void KERNEL(walk_edges)(const htx_scissor *scissor, const htx_primitive *primitive, int32_t first_y,
                        int32_t end_y, walked_band *band);

INLINE int32_t first_row_of(const htx_primitive *primitive)
{
    return primitive->top_y >> 2;
}

INLINE int32_t end_row_of(const htx_primitive *primitive)
{
    return (primitive->end_y + 3) >> 2;
}

INLINE int32_t end_of_band(const htx_primitive *primitive, int32_t y)
{
    return min32((y | (BAND_ROWS - 1)) + 1, end_row_of(primitive));
}

INLINE bool in_other_field(const htx_scissor *scissor, int32_t y)
{
    return scissor->one_field && scissor->odd_field != (y & 1);
}

INLINE bool misses_scissor(const htx_scissor *scissor, int32_t least_x, int32_t greatest_x)
{
    int32_t left = scissor->left_10_2 * 2;
    return greatest_x < left || max32(least_x, left) >= scissor->right_10_2 * 2;
}

INLINE void set_ends(const htx_primitive *primitive, int32_t left, int32_t right,
                     int32_t major_s11_16, row_span *span)
{
    span->left = left >> 3;
    span->right = right >> 3;
    span->covered_end = (right + 7) >> 3;
    span->x_fraction = field((uint32_t)major_s11_16, 8, 8);
    /* The count of pixels that the scissor hides has twelve bits. */
    int32_t major_x = major_s11_16 >> 16;
    span->origin_x = primitive->left_major ? span->left - ((span->left - major_x) & 0xFFF)
                                           : span->right + ((major_x - span->right) & 0xFFF);
}

/* Both return whether there is a span. */
INLINE bool walked_span(const htx_scissor *scissor, const htx_primitive *primitive,
                        const walked_band *band, int32_t index, int32_t y, row_span *span)
{
    const int16_t *extent = band->extents[index];
    if (extent[0] == INT16_MAX || misses_scissor(scissor, extent[4], ~extent[5]) ||
        in_other_field(scissor, y))
        return false;
    int32_t quarters = y * 4 + (primitive->outermost_is_last ? 3 : 0) - primitive->start_y;
    uint32_t major = primitive->major.x_s11_16 + primitive->major.step * (uint32_t)quarters;
    span->y = y;
    span->ranges = band->ranges[index];
    set_ends(primitive, extent[0], ~extent[1], sign_extend(major, 28), span);
    return true;
}

/* Every scanline of a rectangle has the same span, but for `y` and quarters above or below it. */
INLINE bool rectangle_span(const htx_scissor *scissor, const htx_primitive *primitive,
                           row_span *span)
{
    int32_t left = (int32_t)(primitive->major.x_s11_16 >> 13);
    int32_t right = (int32_t)(primitive->upper.x_s11_16 >> 13);
    if (right < left || misses_scissor(scissor, left, right))
        return false;
    left = max32(left, scissor->left_10_2 * 2);
    right = min32(right, scissor->right_10_2 * 2);
    set_ends(primitive, left, right, (int32_t)primitive->major.x_s11_16, span);

    uint32_t even = (uint32_t)((left + 3) >> 2 | (right + 3) >> 2 << 16);
    uint32_t odd = (uint32_t)((left + 1) >> 2 | (right + 1) >> 2 << 16);
    span->ranges = (quad){even, odd, even, odd};
    return true;
}

/* All of a primitive's spans, one at a time. */
typedef struct span_walk {
    const htx_scissor *scissor;
    const htx_primitive *primitive;
    int32_t y, band_top, band_end;
    row_span span;
    walked_band band;
} span_walk;

INLINE void start_walk(span_walk *walk, const htx_scissor *scissor, const htx_primitive *primitive)
{
    walk->scissor = scissor;
    walk->primitive = primitive;
    walk->y = walk->band_top = walk->band_end = first_row_of(primitive);
}

INLINE bool walk_on(span_walk *walk)
{
    while (walk->y < end_row_of(walk->primitive)) {
        int32_t y = walk->y++;
        if (y == walk->band_end) {
            walk->band_top = y;
            walk->band_end = end_of_band(walk->primitive, y);
            KERNEL(walk_edges)(walk->scissor, walk->primitive, y, walk->band_end, &walk->band);
        }
        if (walked_span(walk->scissor, walk->primitive, &walk->band, y - walk->band_top, y,
                        &walk->span))
            return true;
    }
    return false;
}

/* Four attributes, ready to be taken to any scanline. */
typedef struct gradient_set {
    quad start, per_x, per_edge;
    quad to_top, per_fraction; /* what moves them from the major edge to a pixel's corner */
} gradient_set;

INLINE gradient_set gradients_of(const htx_primitive *primitive, unsigned first)
{
    typedef int32_t signed_quad __attribute__((vector_size(16)));
    gradient_set result = {.start = load_quad(primitive->start + first),
                           .per_x = load_quad(primitive->per_x + first),
                           .per_edge = load_quad(primitive->per_edge + first)};
    if (primitive->outermost_is_last) {
        signed_quad down = (signed_quad)result.per_edge >> 9;
        signed_quad up = (signed_quad)load_quad(primitive->per_y + first) >> 9;
        quad difference = (quad)(down - up);
        result.to_top = (difference << 8) + (difference << 7);
    }
    result.per_fraction = (quad)((signed_quad)result.per_x >> 8) & ~1U;
    return result;
}

INLINE quad at_origin(const gradient_set *of, const htx_primitive *primitive, int32_t y,
                      uint32_t x_fraction)
{
    quad on_edge = of->start + of->per_edge * (uint32_t)(y - (primitive->start_y >> 2));
    return ((on_edge & ~0x1FFU) + of->to_top - of->per_fraction * x_fraction) & ~0x3FFU;
}

#endif
