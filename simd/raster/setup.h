/* A primitive in the forms that the kernels load. A vector holds pixels or scanlines of several
 * primitives, and each granule fetches what it needs from its owner's set-up. */
#ifndef HTX_SIMD_RASTER_SETUP_H
#define HTX_SIMD_RASTER_SETUP_H

#include "lib/rdp/backend.h"
#include "simd/isa/vector.h"

/* A primitive's eight attributes, in as few vectors as they fit. */
enum { PART_WORDS = VECTOR_BYTES > 16 ? 8 : 4, PARTS = ATTR_COUNT / PART_WORDS };
typedef uint32_t attribute_part __attribute__((vector_size(VECTOR_BYTES > 16 ? 32 : 16)));
typedef int32_t signed_part __attribute__((vector_size(sizeof(attribute_part))));

typedef union attributes {
    attribute_part part[PARTS];
    struct {
        quad shade, point; /* R, G, B, A and S, T, W, Z */
    };
} attributes;

INLINE attribute_part part_of(const uint32_t values[ATTR_COUNT], size_t part)
{
    attribute_part found;
    memcpy(&found, values + part * PART_WORDS, sizeof found);
    return found;
}

/* The attributes, ready to be taken to any scanline. */
typedef struct gradient_set {
    attributes start; /* on the major edge, if that went on to scanline 0 */
    attributes per_edge, per_x;
    attributes to_top, per_fraction; /* what moves them from the major edge to a pixel's corner */
} gradient_set;

INLINE void set_up_gradients(const htx_primitive *primitive, gradient_set *set)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < PARTS; i++) {
        attribute_part per_x = part_of(primitive->per_x, i);
        attribute_part per_edge = part_of(primitive->per_edge, i);
        /* Three quarters of a scanline down the edge, then straight back up. */
        signed_part down_and_up =
            ((signed_part)per_edge >> 9) - ((signed_part)part_of(primitive->per_y, i) >> 9);
        set->start.part[i] =
            part_of(primitive->start, i) - per_edge * (uint32_t)(primitive->start_y >> 2);
        set->per_edge.part[i] = per_edge;
        set->per_x.part[i] = per_x;
        set->to_top.part[i] = (attribute_part)down_and_up * (primitive->outermost_is_last * 384U);
        set->per_fraction.part[i] = (attribute_part)((signed_part)per_x >> 8) & ~1U;
    }
}

/* `steps` to the right of the pixel that holds the major edge, which is `x_fraction` 256ths into
 * that. */
INLINE attribute_part part_at(const gradient_set *of, size_t i, uint32_t y, uint32_t x_fraction,
                              uint32_t steps)
{
    attribute_part on_edge = (of->start.part[i] + of->per_edge.part[i] * y) & ~0x1FFU;
    attribute_part at_corner = on_edge + of->to_top.part[i] - of->per_fraction.part[i] * x_fraction;
    return (at_corner & ~0x3FFU) + of->per_x.part[i] * steps;
}

INLINE quad point_at_origin(const gradient_set *of, uint32_t y, uint32_t x_fraction)
{
    attributes found;
    found.part[PARTS - 1] = part_at(of, PARTS - 1, y, x_fraction, 0);
    return found.point;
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
    gradient_set gradients;
    edge_setup edges;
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
