/* One-cycle and two-cycle pixels on their way through the stages.
 *
 * A batch is some whole rows of one primitive. Each row is cut into granules of eight pixels, and
 * the granules of all rows follow each other, so a vector can hold pieces of several short rows.
 * Every value of a pixel has a plane of its own, with 16 bits to a pixel.
 *
 * After the granules that are drawn come the tails: pixels just past a row's end that are never
 * written, but whose values the chip lets a neighbour, or the next primitive, see. */
#ifndef HTX_SIMD_RASTER_BATCH_H
#define HTX_SIMD_RASTER_BATCH_H

#include "simd/raster/edges.h"

enum {
    BATCH_ROWS = 32,
    FULL_BATCH = 48, /* granules: few enough for the planes to stay in the first-level cache */
    /* A full batch, one more row of 1,024 pixels, the tails, and room to write whole vectors. */
    BATCH_GRANULES = 232,
    BATCH_VECTORS = BATCH_GRANULES / GRANULES
};

enum { RED, GREEN, BLUE, ALPHA, SLOPE };

typedef vec plane[BATCH_VECTORS];

/* A plane, or with a step of zero a constant. */
typedef struct operand {
    const vec *values;
    size_t step;
} operand;

INLINE operand varying(const vec *values)
{
    return (operand){values, 1};
}

INLINE vec value_of(operand source, size_t vector)
{
    return source.values[vector * source.step];
}

INLINE uint16_t lane_in(operand source, size_t lane)
{
    return ((const uint16_t *)source.values)[lane * source.step];
}

/* Nine-bit values run from -128 to 383. */
INLINE vec wrap_nine_bits(vec value)
{
    return ((value + 128) & 511) - 128;
}

typedef struct colors {
    vec r, g, b, a;
} colors;

typedef struct batch_row {
    quad shade, point; /* R, G, B, A and S, T, W, Z at run_x */
    row_span span;
    int32_t run_x;        /* its first granule's first pixel */
    uint32_t lane, lanes; /* where its granules are in a plane */
    uint32_t tail_lane;
} batch_row;

/* Texture coordinates: the whole parts of S, T and W, and after the divide S / W and T / W. */
typedef struct point_planes {
    plane s, t, w;
} point_planes;

/* Where the last stage reads and writes: RDRAM, or a copy of the batch's pixels. */
typedef struct draw_target {
    uint8_t *color, *color_hidden, *depth, *depth_hidden;
    bool swizzled;
} draw_target;

/* See staging.c. They are in little-endian words. */
typedef struct staged_images {
    uint32_t color[BATCH_GRANULES * 8];
    uint16_t color_hidden[BATCH_GRANULES * 8], depth[BATCH_GRANULES * 8];
    uint8_t depth_hidden[BATCH_GRANULES * 8];
} staged_images;

typedef struct pixel_batch {
    const htx_primitive *primitive;
    int32_t direction;

    int32_t alignment_mask; /* for the x at which a row may start */
    bool staged;
    bool deep;    /* the target has 32 bits to a pixel */
    bool upright; /* coverage and taps are already filled in; see upright.c */
    bool has_following;
    bool wide_texels; /* they may be outside 0 to 255 */
    draw_target target;
    uint32_t culls_to_skip;
    size_t row_count, granules; /* the granules that are drawn; an upright batch does not say */
    /* With no row following: the primitive's last pixel, and the lane of its last combiner result.
     */
    int32_t last_x, last_y;
    size_t last_combined_lane;
    size_t vectors, drawn_vectors; /* with the tails, and without */
    batch_row rows[BATCH_ROWS + 1];

    /* For each granule: its first pixel's number in the image, its x and y, the row's sample
     * ranges counted from there, and the attributes there. */
    uint32_t offsets[BATCH_GRANULES];
    plane places, ranges, shades, depths_and_points;

    plane coverage;
    plane covers_first; /* not zero where the first sample point is covered */
    plane sample_column, sample_row;
    plane shade[4];
    plane depth_high, depth_low; /* 15 bits and 3 */
    plane lod_fraction;
    plane texel[2][4];
    plane combined[2][4];
    plane color_dither, alpha_dither, noise, threshold;
    plane key_alpha;
    plane next_texel[4], next_alpha, next_coverage, next_shade_alpha;
    plane written;

    union {
        struct { /* the texture stage's own */
            point_planes here;
            plane reciprocal, scale;
            /* A vector's one or three texels side by side, its triangle's own corner first: the
             * address, the halfword there, and the same from TMEM's high half. */
            vec tap_addresses[3 * BATCH_VECTORS], taps[3 * BATCH_VECTORS];
            vec high_taps[3 * BATCH_VECTORS];
            plane weights[2];
            point_planes lod_points[3];
            plane lod_tile[2];
            plane one_tile[4];
        };
        struct { /* for the stages after the combiner */
            plane blended[3];
            plane memory[5], previous_memory[5]; /* red, green, blue, coverage and depth slope */
            staged_images images;
        };
    };
} pixel_batch;

/* The granules of LANES rows. */
typedef struct granule_runs {
    row_values x, granules;
    row_values
        overshoots; /* into the next row of the image, which must then wait for another batch */
} granule_runs;

/* Whole granules are read and written back, so a run is kept inside its row where it can be. */
INLINE void place_runs(const pixel_batch *batch, uint32_t width, vec left, vec covered_end,
                       granule_runs *runs)
{
    vec x = left & splat(batch->alignment_mask);
    vec pixels = keep(greater(covered_end, left), (covered_end - x + 7) & 0xFFF8);
    vec inside_x = splat(width) - pixels;
    mask overshoots =
        greater(x, inside_x) & (greater(covered_end, splat(width)) | greater(splat(0), inside_x));
    runs->x.all = pick(overshoots, x, minimum(x, inside_x));
    runs->granules.all = pixels >> 3;
    runs->overshoots.all = keep(overshoots, splat(1));
}

/* How many of a pixel's two sample points in a quarter, which start at `own`, are in the range. */
INLINE vec samples_in(vec from, vec to, vec own)
{
    return sub_or_zero(minimum(to, own + 2), maximum(from, own));
}

INLINE quad *granules_of(vec *values)
{
    return (quad *)values;
}

/* The caller must make what follows the drawn granules cover nothing. In the last drawn vector it
 * shares the last granule's memory, and is stored before it. */
INLINE void set_granules(pixel_batch *batch, size_t drawn, size_t with_tails)
{
    batch->granules = drawn;
    batch->drawn_vectors = (drawn + GRANULES - 1) / GRANULES;
    batch->vectors = (with_tails + GRANULES - 1) / GRANULES;
    for (size_t i = 0; i < GRANULES && drawn; i++)
        batch->offsets[drawn + i] = batch->offsets[drawn - 1];
}

/* In the order of drawing. */
INLINE int32_t last_x_of(const pixel_batch *batch, const row_span *span)
{
    return batch->direction > 0 ? span->right : span->left;
}

/* A tail starts with the first pixel that a row's covered part leaves out. */
INLINE int32_t tail_x_of(const pixel_batch *batch, const row_span *span)
{
    return batch->direction > 0 ? span->covered_end : span->left - 1;
}

INLINE bool in_granules(const batch_row *row, int32_t x)
{
    return (uint32_t)(x - row->run_x) < row->lanes;
}

/* The lane of a pixel of the row's span, or of the one after. Not of a span's uncovered first. */
INLINE size_t lane_of(const pixel_batch *batch, const batch_row *row, int32_t x)
{
    if (in_granules(row, x))
        return row->lane + (uint32_t)(x - row->run_x);
    return row->tail_lane + (uint32_t)(x - tail_x_of(batch, &row->span));
}

#endif
