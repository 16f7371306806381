/* Which memory a command touches. Everything that needs to know asks here. */
#ifndef HTX_RDP_FOOTPRINT_H
#define HTX_RDP_FOOTPRINT_H

#include <halftexel/halftexel.h>

/* Bytes from `start` up to `end`. Neither is wrapped at 16 MiB, so `start` can be just below zero.
 */
typedef struct htx_range {
    uint32_t start, end;
} htx_range;

/* Scanlines from `top` up to `end`. */
typedef struct htx_rows {
    uint16_t top, end;
} htx_rows;

/* All that spans on these rows can touch, in any mode, with the scissor's right side here. */
htx_range htx_spans_footprint(const htx_image *image, htx_rows rows, uint32_t right_10_2);

typedef struct htx_footprint {
    htx_range color;
    htx_range depth; /* empty if the modes do not use it */
} htx_footprint;

struct htx_state;
struct htx_load;

/* These whole rows of the images that the registers name: all that spans write if they stay within
 * the width. */
htx_footprint htx_rows_footprint(const struct htx_state *state, htx_rows rows);

/* All that a primitive on these rows can read or write. */
htx_footprint htx_primitive_footprint(const struct htx_state *state, htx_rows rows);

/* All that a load reads. */
htx_range htx_load_footprint(const struct htx_load *load);

static inline bool range_is_empty(htx_range range)
{
    return range.start == range.end;
}

static inline bool ranges_overlap(htx_range a, htx_range b)
{
    return a.start < b.end && b.start < a.end;
}

static inline bool footprint_meets(const htx_footprint *footprint, htx_range range)
{
    return ranges_overlap(footprint->color, range) || ranges_overlap(footprint->depth, range);
}

/* The least range that holds both. */
static inline htx_range range_hull(htx_range a, htx_range b)
{
    if (range_is_empty(a) || range_is_empty(b))
        return range_is_empty(a) ? b : a;
    return (htx_range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

#endif
