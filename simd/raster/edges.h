/* From primitives to their spans. */
#ifndef HTX_SIMD_RASTER_EDGES_H
#define HTX_SIMD_RASTER_EDGES_H

#include "simd/raster/setup.h"

/* A quarter of a scanline covers a range of sample points, from the first that it does to the first
 * after that it does not. They are counted from x = 0, two to a pixel. A row's four ranges fill a
 * granule, with their starts from one lane on and their ends from the other. */
enum { FROM_LANE = 0, TO_LANE = 4 };

typedef struct row_span {
    int32_t from[2], to[2]; /* of even quarters, and of odd ones */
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

/* Where a row's granules are, or one granule. It is itself the size of a granule. */
typedef struct granule_site {
    uint32_t offset;     /* the first pixel's number in the image */
    uint32_t place;      /* its x in the high half, and y in the low */
    uint16_t owner;      /* see owner_of() */
    uint16_t count;      /* of a row's granules, or MISFIT */
    uint32_t x_fraction; /* as in row_span */
} granule_site;

enum { SITE_X_LANE = 2 + HIGH_HALF, SITE_Y_LANE = 2 + LOW_HALF };

/* A row whose granules cannot be read and written back whole. */
enum { MISFIT = 0x4000 };

INLINE int32_t x_of(const granule_site *site)
{
    return (int32_t)site->place >> 16;
}

INLINE int32_t y_of(const granule_site *site)
{
    return (int32_t)(site->place & 0xFFFF);
}

/* The same row from `pixels` further right. */
INLINE granule_site moved_site(granule_site site, int32_t pixels)
{
    site.offset += (uint32_t)pixels;
    site.place += (uint32_t)pixels << 16;
    return site;
}

/* Which of a span's pixels need a granule: those that cover any sample point, or their first; or
 * all and the lead, or failing that all but a bare right end. */
typedef enum granule_need { ANY_SAMPLES, FIRST_SAMPLES, WHOLE_SPANS } granule_need;

/* Where granules may lie. They leave the scanlines of their own primitive only with a span that is
 * wider than the image, and never pass `end_y`. */
typedef struct row_limits {
    _Alignas(16) int32_t width;
    int32_t slack;        /* how far they may reach into the scanline before or after */
    int32_t end_y;        /* from here on, no row is drawn in place */
    int32_t pair_mask;    /* 1 if they must start with a word of RDRAM, and otherwise 0 */
    int32_t parity;       /* 1 if pixel 0 is the second half of a word */
    int32_t rows_in_span; /* how many scanlines the longest may run through; 0 if only its own */
    granule_need needs;
    int32_t lead; /* as in the plan */
} row_limits;

/* The walker takes a scanline in each lane, and each primitive's in pairs:
 *
 *     primitive 0 0   0 0    1 1   1 1   1 1   2 2
 *     y         7 8   9 10   3 4   5 6   7 8   5 6
 *     exists    1 1   1 0    1 1   1 1   1 0   1 1
 */
enum { ROW_GROUP = 2, TABLE_ROWS = 64, NO_SCANLINE = 0x1FFF };

typedef union row_column {
    vec vectors[TABLE_ROWS / LANES + 1];
    int16_t row[TABLE_ROWS + LANES];
} row_column;

typedef struct span_table {
    row_column owner, y; /* what is asked for */

    row_column left, length; /* the length is 0 where there is no span */
    quad ranges[TABLE_ROWS];
    granule_site sites[TABLE_ROWS];
    /* As words, to be loaded into every lane. The steps are from the span's origin to its site. */
    uint32_t scanline[TABLE_ROWS], steps[TABLE_ROWS];
    uint64_t exists, covered; /* a bit for each row: it has a span, and it has granules */
    uint64_t whole;           /* with WHOLE_SPANS: its granules hold all its pixels and its lead */
    uint32_t pixels;          /* in all the spans */
} span_table;

/* The state's scissor says only which field is drawn; its corners are in the set-ups. The second
 * takes only rectangles, after set_up_sides(), and their rows need not come in pairs. */
void KERNEL(walk_edges)(const primitive_setup *setups, const htx_state *state,
                        const row_limits *limits, size_t rows, span_table *table);
void KERNEL(walk_sides)(const primitive_setup *setups, const htx_state *state,
                        const row_limits *limits, size_t rows, span_table *table);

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
    *span = (row_span){.from = {(left + 1) >> 1, left >> 1},
                       .to = {(right + 1) >> 1, right >> 1},
                       .left = left >> 2,
                       .right = right >> 2,
                       .covered_end = (right + 3) >> 2,
                       .origin_x = major >> 2,
                       .x_fraction = (uint32_t)(major & 3) << 6};
    return true;
}

/* All that fill and copy mode need of a span_table. */
typedef struct end_table {
    row_column owner, y, left, length;
} end_table;

void KERNEL(walk_ends)(const edge_setup *edges, const htx_state *state, size_t rows,
                       end_table *table);

#endif
