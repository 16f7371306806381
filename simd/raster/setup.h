/* A primitive in the forms that the kernels load. A vector holds pixels or scanlines of several
 * primitives, and each granule fetches what it needs from its owner's set-up. */
#ifndef HTX_SIMD_RASTER_SETUP_H
#define HTX_SIMD_RASTER_SETUP_H

#include "lib/rdp/backend.h"
#include "simd/isa/vector.h"

/* Four attributes, ready to be taken to any scanline. */
typedef struct gradient_set {
    quad start; /* on the major edge, if that went on to scanline 0 */
    quad per_edge, per_x;
    quad to_top, per_fraction; /* what moves them from the major edge to a pixel's corner */
} gradient_set;

INLINE gradient_set gradients_of(const htx_primitive *primitive, unsigned first)
{
    quad per_x = load_quad(primitive->per_x + first);
    quad per_edge = load_quad(primitive->per_edge + first);
    quad start = load_quad(primitive->start + first);
    /* Three quarters of a scanline down the edge, then straight back up. */
    quad down_and_up = (quad)(((signed_quad)per_edge >> 9) -
                              ((signed_quad)load_quad(primitive->per_y + first) >> 9));
    return (gradient_set){.start = start - per_edge * (uint32_t)(primitive->start_y >> 2),
                          .per_edge = per_edge,
                          .per_x = per_x,
                          .to_top = ((down_and_up << 8) + (down_and_up << 7)) &
                                    -(uint32_t)primitive->outermost_is_last,
                          .per_fraction = (quad)((signed_quad)per_x >> 8) & ~1U};
}

/* At the corner of the pixel that holds the major edge, which is `x_fraction` 256ths into it. */
INLINE wide at_origin(const gradient_set *of, wide y, wide x_fraction)
{
    wide on_edge = repeat(of->start) + repeat(of->per_edge) * y;
    return ((on_edge & ~0x1FFU) + repeat(of->to_top) - repeat(of->per_fraction) * x_fraction) &
           ~0x3FFU;
}

/* The walker holds x in 32 bits, of which the high half counts quarter pixels. The chip has
 * fewer. */
enum { WALKER_BITS = WIDE_EDGE_BITS };

typedef struct walker_edge {
    uint32_t x; /* if the edge went on to scanline 0 */
    uint32_t step;
} walker_edge;

/* Three granules. Masks have all bits set or none. */
typedef struct edge_setup {
    walker_edge major, upper, lower;
    int16_t top_y, end_y, turn_y, left_major;
    int16_t scissor_left, scissor_right, outermost_is_last, unused[5];
} edge_setup;

INLINE walker_edge walker_edge_of(htx_edge edge, int32_t start_y)
{
    return (walker_edge){(edge.x_s11_16 - edge.step * (uint32_t)start_y) << (32 - WALKER_BITS),
                         edge.step << (32 - WALKER_BITS)};
}

INLINE void set_up_edges(const htx_primitive *primitive, edge_setup *edges)
{
    edges->major = walker_edge_of(primitive->major, primitive->start_y);
    edges->upper = walker_edge_of(primitive->upper, primitive->start_y);
    edges->lower = walker_edge_of(primitive->lower, primitive->lower_y);
    edges->top_y = (int16_t)primitive->top_y;
    edges->end_y = (int16_t)primitive->end_y;
    /* The lower edge takes over only if the walker passes its start. */
    edges->turn_y =
        (int16_t)(primitive->start_y <= primitive->lower_y ? primitive->lower_y : INT16_MAX);
    edges->left_major = (int16_t)-primitive->left_major;
    edges->scissor_left = (int16_t)primitive->scissor.left_10_2;
    edges->scissor_right = (int16_t)primitive->scissor.right_10_2;
    edges->outermost_is_last = (int16_t)-primitive->outermost_is_last;
}

/* The lanes of primitive_setup's `scalars`. */
enum { SLOPE_LOG2_LANE, TOLERANCE_LOG2_LANE, NOISE_SEED_LANE };

/* The words of its `depth_steps`: what a pixel adds, and a sample point's column and row. */
enum { DEPTH_PER_X, DEPTH_PER_COLUMN, DEPTH_PER_ROW };

typedef struct primitive_setup {
    edge_setup edges;
    gradient_set shade, point; /* R, G, B, A and S, T, W, Z */
    uint16_t scalars[8];

    /* Only what the plan asks for is filled in. */
    quad shade_per_sample; /* for each channel: a column in the low half, and a row in the high */
    quad depth_ramp;       /* what a granule's even pixels add */
    quad depth_steps;
    quad point_ahead, point_below; /* one pixel on in the order of drawing; one scanline down */
} primitive_setup;

/* Granules and scanlines name their primitive by where its set-up is, in bytes. */
INLINE uint16_t owner_of(size_t index_in_run)
{
    return (uint16_t)(index_in_run * sizeof(primitive_setup));
}

INLINE void set_up_scalars(const htx_primitive *primitive, primitive_setup *setup)
{
    setup->scalars[SLOPE_LOG2_LANE] = (uint16_t)primitive->depth_slope_log2;
    setup->scalars[TOLERANCE_LOG2_LANE] = (uint16_t)log2_floor(primitive->depth_slope);
    setup->scalars[NOISE_SEED_LANE] = (uint16_t)primitive->noise_seed;
}

/* Shade is worked out in 128ths, so that its nine bits are the top of a lane. */
INLINE void set_up_shade(const htx_primitive *primitive, primitive_setup *setup)
{
    setup->shade = gradients_of(primitive, ATTR_R);
    quad per_column = load_quad(primitive->per_x + ATTR_R) >> 14 << 3;
    quad per_row = load_quad(primitive->per_y + ATTR_R) >> 14 << 3;
    setup->shade_per_sample = (per_column & 0xFFFF) | per_row << 16;
}

/* Depth is summed in 24 bits. A sample point's steps keep 16 in the high half, and 8 in the low. */
INLINE void set_up_depth(const htx_primitive *primitive, primitive_setup *setup)
{
    quad per_x = (quad){0} + primitive->per_x[ATTR_Z];
    quad per_y = (quad){0} + primitive->per_y[ATTR_Z];
    const quad is_row = {0, 0, UINT32_MAX};
    const quad is_x = {UINT32_MAX};
    quad per_sample = (quad)((signed_quad)((per_x & ~is_row) | (per_y & is_row)) >> 10);
    setup->depth_ramp = per_x * (quad){0, 2, 4, 6};
    setup->depth_steps = (per_x & is_x) | ((per_sample >> 8 << 16 | (per_sample & 255)) & ~is_x);
}

#endif
