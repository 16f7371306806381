/* A primitive in the forms that the kernels load. A vector holds pixels or scanlines of several
 * primitives, and each granule fetches what it needs from its owner's set-up. */
#ifndef HTX_SIMD_RASTER_SETUP_H
#define HTX_SIMD_RASTER_SETUP_H

#include "lib/rdp/backend.h"
#include "simd/isa/small.h"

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
    static const uint32_t to_top[2] = {0, 384};
#pragma GCC unroll 2
    for (size_t i = 0; i < PARTS; i++) {
        attribute_part per_x = part_of(primitive->per_x, i);
        attribute_part per_edge = part_of(primitive->per_edge, i);
        /* Three quarters of a scanline down the edge, then straight back up. */
        signed_part down_and_up =
            ((signed_part)per_edge >> 9) - ((signed_part)part_of(primitive->per_y, i) >> 9);
        set->start.part[i] =
            part_of(primitive->start, i) -
            per_edge * (attribute_part)(((signed_part){0} + primitive->start_y) >> 2);
        set->per_edge.part[i] = per_edge;
        set->per_x.part[i] = per_x;
        set->to_top.part[i] = (attribute_part)down_and_up * to_top[primitive->outermost_is_last];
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

/* The walker holds x in the top bits of a word, so that it wraps as the chip's does. Its high half
 * then counts quarter pixels, with this many bits to spare below them. */
INLINE int spare_bits(const htx_state *state)
{
    return WIDE_EDGE_BITS - (int)edge_bits(state);
}

typedef struct walker_edge {
    uint32_t x; /* if the edge went on to scanline 0 */
    uint32_t step;
} walker_edge;

/* Three granules. Masks have all bits set or none. */
typedef struct edge_setup {
    walker_edge major, upper, lower;
    int16_t turn_y, left_major, outermost_is_last, unused;
    int16_t left_side, right_side, top_y, end_y; /* the sides only after set_up_sides() */
    int16_t scissor_left, scissor_top, scissor_right, scissor_bottom;
} edge_setup;

/* Two edges, from where they cross `start_y`. */
INLINE quad walker_edges(quad edges, int32_t start_y, int spare)
{
    wide shifted = repeat(edges) << (32 - WIDE_EDGE_BITS + spare);
    wide only_x = repeat((quad){UINT32_MAX, 0, UINT32_MAX, 0});
    wide steps = (wide)swap_words((vec)shifted) & only_x;
    return first_granule((vec)(shifted - steps * (uint32_t)start_y));
}

/* The last granule, but for the sides. */
INLINE void set_up_bounds(const htx_primitive *primitive, edge_setup *edges)
{
    vec halves[2];
    unzip((vec)repeat(load_quad(&primitive->start_y)), (vec)repeat(load_quad(&primitive->scissor)),
          &halves[0], &halves[1]);
    memcpy(&edges->left_side, &halves[LOW_HALF], sizeof(quad));
    edges->left_major = (int16_t)-primitive->left_major;
}

/* All that the walker needs of a rectangle. The sides are in quarter pixels. */
INLINE void set_up_sides(const htx_primitive *rectangle, edge_setup *edges)
{
    set_up_bounds(rectangle, edges);
    edges->left_side = (int16_t)(rectangle->major.x_s11_16 >> 14);
    edges->right_side = (int16_t)(rectangle->upper.x_s11_16 >> 14);
}

INLINE void set_up_edges(const htx_primitive *primitive, int spare, edge_setup *edges)
{
    quad upper_two = walker_edges(load_quad(&primitive->major), primitive->start_y, spare);
    quad lower = walker_edges(load_quad(&primitive->lower), primitive->lower_y, spare);
    memcpy(&edges->major, &upper_two, sizeof upper_two);
    memcpy(&edges->lower, &lower, sizeof edges->lower);
    /* The lower edge takes over only if the walker passes its start. */
    edges->turn_y =
        (int16_t)(primitive->start_y <= primitive->lower_y ? primitive->lower_y : INT16_MAX);
    edges->outermost_is_last = (int16_t)-primitive->outermost_is_last;
    set_up_bounds(primitive, edges);
}

/* The lanes of primitive_setup's `scalars`. The last four are the channels of its own colours, with
 * the environment's in the high byte. */
enum { SLOPE_LOG2_LANE, TOLERANCE_LOG2_LANE, NOISE_SEED_LANE, OWN_COLOR_LANES = 4 };

/* 32-bit numbers for a granule's eight lanes. */
typedef struct split_lanes {
    quad high, low;
} split_lanes;

typedef struct primitive_setup {
    gradient_set gradients;
    edge_setup edges;
    uint16_t scalars[8];

    /* Only what the plan asks for is filled in. */
    quad shade_to_sample[4]; /* for at_sample() */
    split_lanes depth_to_sample;
    split_lanes depth_ramp;        /* what each of a granule's pixels adds, less one */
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
    setup->scalars[TOLERANCE_LOG2_LANE] = (uint16_t)primitive->depth_tolerance_log2;
    setup->scalars[NOISE_SEED_LANE] = (uint16_t)primitive->noise_seed;
}

/* A pixel has eight sample points on a grid of quarter pixels:
 *
 *     0 . 1 .
 *     . 2 . 3
 *     4 . 5 .
 *     . 6 . 7
 *
 * This gives what takes a value from the pixel's corner to each of them. */
INLINE quad to_each_sample(vec per_column, vec per_row)
{
    vec row = lanes_in_granule() >> 1;
    vec column = (lanes_in_granule() & 1) * 2 + (row & 1);
    return first_granule(column * per_column + row * per_row);
}

INLINE vec sample_picker(vec sample)
{
    return HAS_SHUFFLES ? lane_picker(sample) : sample;
}

/* For each lane, its sample_picker()'s entry out of those. Points 1 and 2 lead to all the rest. */
INLINE vec at_sample(vec to_each, vec picker)
{
    if (HAS_SHUFFLES)
        return pick_bytes(to_each, picker);
    return ((picker & 1) - (picker >> 2)) * SPREAD(to_each, 1) + (picker >> 1) * SPREAD(to_each, 2);
}

#define CHANNEL_TO_EACH_SAMPLE(channel)                                                            \
    to_each_sample(SPREAD(per_column, 2 * (channel) + LOW_HALF),                                   \
                   SPREAD(per_row, 2 * (channel) + LOW_HALF))

/* Shade is worked out in 128ths, so that its nine bits are the top of a lane. */
INLINE void set_up_shade_samples(const htx_primitive *primitive, primitive_setup *setup)
{
    vec per_column = (vec)(repeat(load_quad(primitive->per_x + ATTR_R)) >> 14 << 3);
    vec per_row = (vec)(repeat(load_quad(primitive->per_y + ATTR_R)) >> 14 << 3);
    setup->shade_to_sample[ATTR_R] = CHANNEL_TO_EACH_SAMPLE(ATTR_R);
    setup->shade_to_sample[ATTR_G] = CHANNEL_TO_EACH_SAMPLE(ATTR_G);
    setup->shade_to_sample[ATTR_B] = CHANNEL_TO_EACH_SAMPLE(ATTR_B);
    setup->shade_to_sample[ATTR_A] = CHANNEL_TO_EACH_SAMPLE(ATTR_A);
}

INLINE wide depth_in(const uint32_t values[ATTR_COUNT])
{
    return SPREAD_WORD(repeat(load_quad(values + ATTR_S)), ATTR_Z - ATTR_S);
}

INLINE void set_up_depth_ramp(const htx_primitive *primitive, primitive_setup *setup)
{
    wide per_x = depth_in(primitive->per_x);
    wide even = per_x * repeat((quad){0, 2, 4, 6}) - 1;
    wide odd = even + per_x;
    setup->depth_ramp = (split_lanes){first_granule(high_halves(even, odd)),
                                      first_granule(high_halves(even << 16, odd << 16))};
}

/* Depth is summed in 24 bits. A sample point's steps keep 16 in the high half, and 8 in the low. */
INLINE void set_up_depth_samples(const htx_primitive *primitive, primitive_setup *setup)
{
    wide per_column = (wide)((signed_wide)depth_in(primitive->per_x) >> 2);
    wide per_row = (wide)((signed_wide)depth_in(primitive->per_y) >> 2);
    setup->depth_to_sample = (split_lanes){
        to_each_sample(SPREAD((vec)per_column, HIGH_HALF), SPREAD((vec)per_row, HIGH_HALF)),
        to_each_sample(SPREAD((vec)per_column, LOW_HALF) >> 8,
                       SPREAD((vec)per_row, LOW_HALF) >> 8)};
}

/* What those three give for a rectangle, which has no shade and one depth. */
INLINE void set_up_flat(primitive_setup *setup)
{
#pragma GCC unroll 4
    for (size_t channel = ATTR_R; channel <= ATTR_A; channel++)
        setup->shade_to_sample[channel] = (quad){0};
    setup->depth_to_sample = (split_lanes){{0}, {0}};
    setup->depth_ramp = (split_lanes){~(quad){0}, ~(quad){0}};
}

#endif
