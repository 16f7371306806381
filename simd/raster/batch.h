/* One-cycle and two-cycle pixels on their way through the stages.
 *
 * Each row of a primitive is cut into granules of eight pixels. A batch is some granules in the
 * order of drawing, from any of a run's primitives, so one vector can hold pieces of several. Every
 * value of a pixel has a plane of its own, with 16 bits to a pixel:
 *
 *     owner       0          0          1          padding    2          tail
 *     coverage  | 38888510 | 02888300 | 04710000 | 00000000 | 06820000 | 00000000 |
 *               |      vector 0       |      vector 1       |      vector 2       |
 *
 * A vector's memory is read, and later written back, all at once. So no two of its granules may
 * overlap in the image, and padding keeps those that would apart. Padding covers nothing, and has
 * the address of the granule before it, which is stored later and wins.
 *
 * The tail is padding with a purpose. It holds the run's last pixel, covered or not, whose result
 * stays in the combiner. */
#ifndef HTX_SIMD_RASTER_BATCH_H
#define HTX_SIMD_RASTER_BATCH_H

#include "simd/raster/edges.h"

enum {
    FULL_BATCH = 64, /* granules: few enough for the planes to stay in the first-level cache */
    SMALL_BATCH = 8, /* up to here, dropping or packing pixels costs more than it saves */
    BATCH_GRANULES = FULL_BATCH + 3 * GRANULES + 4, /* and padding, the tail, and whole vectors */
    BATCH_VECTORS = BATCH_GRANULES / GRANULES
};

enum { TAIL_PIXELS = 3 }; /* the last pixel, and one on either side */

enum { RED, GREEN, BLUE, ALPHA };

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

/* Any but the first takes the general merge kernel. RGBA needs it only if the depth image is odd,
 * or either is cut off. */
typedef enum conversion {
    NOT_CONVERTED,
    FROM_RGBA32,
    FROM_RGBA16,
    FROM_IA16,
    FROM_8BIT,
    FROM_4BIT
} conversion;

/* Where the images are read and written: RDRAM, or a stand-in. */
typedef struct draw_target {
    uint8_t *color, *color_hidden, *depth, *depth_hidden;
    bool swizzled;
    bool deep;           /* it has 32 bits to a pixel, or is converted to that */
    bool odd_depth;      /* the depth image's granules start in the middle of swizzled words */
    conversion converts; /* see formats.h */

    bool is_cut_off;               /* granules may lie past the end of RDRAM */
    uint32_t color_end, depth_end; /* each image's first pixel that does */
} draw_target;

/* From cut.c or rectangle.c. */
typedef struct granule_list {
    plane ranges;         /* the row's: see FROM_LANE */
    plane shades, points; /* the attributes at the first pixel */
    granule_site sites[BATCH_GRANULES];
    uint32_t row_pixels;           /* in the rows lately cut, on average */
    size_t count;                  /* without the tail */
    size_t vectors, drawn_vectors; /* with the tail, and without */

    /* In a run's last batch: the lanes of its last pixel, and of the one after. */
    bool ends_run;
    size_t last_lane, after_lane;
    bool has_tail;
} granule_list;

/* A row, or a part of a long one, for the stages that must know. All its pixels have lanes, covered
 * or not, and so have those of the plan's `lead`. */
typedef struct listed_row {
    bool in_place;
    bool at_once; /* the last stages can take all of it together... */
    bool joins;   /* ...and with the row before */
    bool ends_span, ends_run;
    uint32_t owner;
    int32_t y, direction;
    int32_t first, last; /* in the order of drawing */
    int32_t x;           /* of the first granule that is drawn */
    uint32_t granule, granules;

    /* Only if the plan sees the next span. */
    bool has_next;
    int32_t origin_x, span_last;
    quad origin, next_origin; /* S, T and W where this span starts, and the next scanline's */
} listed_row;

typedef struct row_list {
    bool one_by_one;  /* rows that do not join start a vector, and wait for those before */
    bool has_padding; /* that holds pixels */
    size_t count;
    uint64_t joined_scanlines; /* of the last row and those that it joins: see scanline_bit() */
    size_t first_drawn;        /* vector. Those before hold only padding, which has no address. */
    listed_row rows[FULL_BATCH];
} row_list;

INLINE size_t lane_of(const listed_row *row, int32_t x)
{
    return (size_t)((int32_t)row->granule * 8 + x - row->x);
}

/* From cover.c. The early test takes away the pixels that fail it. */
typedef struct cover_planes {
    plane drawn;                   /* the coverage, or 0 if the pixel cannot be drawn */
    plane first_sample;            /* the first covered point, for at_sample() */
    plane all;                     /* the coverage, whether or not */
    plane underneath;              /* what the early test found in memory */
    uint8_t lanes[BATCH_GRANULES]; /* a bit for each lane of `drawn` that is not 0 */
} cover_planes;

typedef struct depth_planes {
    plane high, low; /* 15 bits and 3 */
    plane compressed;
} depth_planes;

typedef struct noise_planes {
    plane lift[3]; /* seven less the threshold of a colour's dither */
    plane alpha_dither, input, threshold;
} noise_planes;

typedef struct texel_planes {
    plane color[2][4];
    plane lod_fraction;
} texel_planes;

typedef struct combiner_planes {
    plane result[2][4];
    plane before[4]; /* what the pixel before left */
    plane key_alpha;
} combiner_planes;

/* What a pixel sees of the next one, and of the one before. */
typedef struct neighbor_planes {
    plane texel[4], alpha, coverage, shade_alpha;
    plane memory[2], own_memory[2]; /* see look_back.h */
} neighbor_planes;

typedef struct own_color_planes {
    plane prim[4], env[4];
} own_color_planes;

/* For an 8-bit image: see bytes.c. */
typedef struct byte_trail {
    uint8_t marks[BATCH_GRANULES * 8];
    const htx_primitive *primitive; /* that wrote last in this run, or NULL */
    uint32_t next;                  /* as in its byte_writer */
} byte_trail;

/* Each member is written by one stage, and read by later ones. */
typedef struct pixel_batch {
    const htx_run *run;
    draw_target target;
    bool has_own_colors; /* see OWN_COLORS */
    row_list list;
    granule_list granules;
    cover_planes cover;
    depth_planes depth;
    plane shade[4];
    noise_planes noise;
    texel_planes texels;
    bool wide_texels; /* they may be outside 0 to 255 */
    combiner_planes combiner;
    union { /* no plan has both */
        neighbor_planes neighbors;
        own_color_planes own;
    };
    plane blended[3]; /* by the first of two cycles */
    byte_trail bytes;
    primitive_setup setups[LONGEST_RUN];
} pixel_batch;

typedef quad plane_granule __attribute__((may_alias));

INLINE plane_granule *granules_of(vec *values)
{
    return (plane_granule *)values;
}

/* With short rows nearly every vector has an edge, and a look for those that have none would mostly
 * be a mispredicted branch. */
INLINE bool is_narrow(const pixel_batch *batch)
{
    return batch->granules.row_pixels < 20;
}

INLINE vec sites_of(const pixel_batch *batch, size_t vector)
{
    return load(batch->granules.sites + vector * GRANULES);
}

INLINE void offsets_of(const pixel_batch *batch, size_t vector, uint32_t offsets[GRANULES])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < GRANULES; i++)
        offsets[i] = batch->granules.sites[vector * GRANULES + i].offset;
}

INLINE const primitive_setup *setup_of(const pixel_batch *batch, size_t owner)
{
    return (const void *)((const uint8_t *)batch->setups + owner);
}

INLINE const htx_primitive *primitive_of(const pixel_batch *batch, size_t owner)
{
    return &batch->run->primitives[owner / sizeof(primitive_setup)];
}

INLINE wide gather_from_owners(const pixel_batch *batch, size_t vector, size_t member)
{
    uint32_t owners[GRANULES];
#pragma GCC unroll 4
    for (size_t i = 0; i < GRANULES; i++)
        owners[i] = batch->granules.sites[vector * GRANULES + i].owner;
    return (wide)gather((const uint8_t *)batch->setups + member, owners, 1);
}

/* In each granule of a vector, that member of its own primitive's set-up. */
#define OWNERS(batch, vector, member)                                                              \
    gather_from_owners(batch, vector, offsetof(primitive_setup, member))

/* For each pixel of a vector, the value of the next in the order of drawing, or with a `step` of -1
 * that of the one before. It reads a lane beyond either end. */
INLINE vec neighbors_in(const pixel_batch *batch, const vec *values, size_t vector, ptrdiff_t step)
{
    const uint16_t *lanes = (const uint16_t *)(values + vector);
    mask rightwards = as_mask(SPREAD((vec)OWNERS(batch, vector, edges.left_major), 0));
    return pick(rightwards, load(lanes + step), load(lanes - step));
}

INLINE void note_lanes(pixel_batch *batch, size_t vector, mask where)
{
    uint32_t bits = lane_bits(where);
#pragma GCC unroll 4
    for (size_t i = 0; i < GRANULES; i++)
        batch->cover.lanes[vector * GRANULES + i] = (uint8_t)(bits >> 8 * i);
}

/* The offset of the granule `back` before `at`. Before the first it gives rubbish from another
 * plane, so that loops need not wait to know how far back their vector goes. */
INLINE uint32_t offset_before(const granule_list *list, size_t at, size_t back)
{
    uint32_t offset;
    memcpy(&offset,
           (const uint8_t *)list +
               (offsetof(granule_list, sites[0].offset) + (at - back) * sizeof(granule_site)),
           sizeof offset);
    return offset;
}

/* Whether granules from `offset` on, put at `at`, may overlap an earlier one of that vector. */
INLINE bool collides(const granule_list *list, size_t at, uint32_t offset, uint32_t granules)
{
#pragma GCC unroll 4
    for (size_t back = 1; back < GRANULES; back++) {
        if (RARELY(offset_before(list, at, back) - offset + 7 < granules * 8 + 7) &&
            back <= at % GRANULES)
            return true;
    }
    return false;
}

/* Fills the rest of the vector with padding, and returns where the next starts. `nothing` is the
 * plane that says that it covers nothing. */
INLINE size_t pad(granule_site *sites, vec *nothing, size_t at)
{
    for (; at % GRANULES; at++) {
        sites[at] = sites[at - 1];
        granules_of(nothing)[at] = (quad){0};
    }
    return at;
}

/* Ends the list after `count` granules and its tail, if it has one. */
INLINE void close_list(granule_list *list, vec *nothing, size_t count)
{
    if (list->has_tail && count % GRANULES)
        list->sites[count].offset = list->sites[count - 1].offset;
    list->count = count;
    list->drawn_vectors = (count + GRANULES - 1) / GRANULES;
    list->vectors = pad(list->sites, nothing, count + list->has_tail) / GRANULES;
}

#endif
