/* Which rows of RDRAM have fine pixels, and keeping those in step with what the CPU writes.
 *
 * The fine memory is factor^2 times the size of RDRAM. A row at address a has its `factor` fine
 * rows at a * factor^2, so images that share rows, such as a depth image and the colour image that
 * clears it, share fine rows too. */
#ifndef HTX_SCALE_SHADOWS_H
#define HTX_SCALE_SHADOWS_H

#include "lib/scale/scale.h"

/* Whole rows of an image, in RDRAM. */
typedef struct row_range {
    htx_range bytes;
    uint32_t row_bytes, pixel_size;
} row_range;

enum { COLOR_ROWS, DEPTH_ROWS, IMAGES };
enum { MOST_SHADOWS = 32 };

struct htx_scale {
    htx_backend_ops ops; /* first, so that a unit's back end leads here */
    const htx_backend_ops *inner;
    htx_rdp *rdp;
    uint32_t factor;
    htx_memory fine;  /* in the console's byte order, as is the next */
    htx_memory plane; /* like RDRAM: one of each pixel's fine pixels, while it is drawn on */

    /* Rows that have fine pixels. They lie apart, and the one used longest ago is first. */
    row_range shadows[MOST_SHADOWS];
    size_t shadow_count;
    /* RDRAM as it was when those were last right, but for the `open` rows, now being drawn. */
    uint8_t *seen;
    row_range open[IMAGES];

    bool active;  /* false while primitives have no fine form, and count as the CPU's writes */
    bool spilled; /* the last primitive may write the first pixel of the row after the open ones */
    void *block;  /* to be freed */
};

static inline uint32_t fine_address(const htx_scale *scale, uint32_t row_address)
{
    return row_address * scale->factor * scale->factor;
}

/* Whether the rows of both are rows of one image. */
static inline bool rows_line_up(const row_range *a, const row_range *b)
{
    return a->row_bytes == b->row_bytes && a->pixel_size == b->pixel_size &&
           a->bytes.start % a->row_bytes == b->bytes.start % a->row_bytes;
}

/* Makes rows ready to be drawn on. Either range may be empty. */
void htx_open_rows(htx_scale *scale, const row_range rows[IMAGES]);

/* The same with all others closed. `covered` rows are about to be overwritten whole. */
void htx_open_rows_alone(htx_scale *scale, const row_range rows[IMAGES], bool covered);

/* With drawing finished, notes what the open rows hold. */
void htx_close_rows(htx_scale *scale);

/* Finishes drawing, which closes them. */
void htx_finish_rows(htx_scale *scale);

/* The latest shadow that has some of these bytes, or NULL. It must have this `pixel_size` and
 * `row_bytes`; where its rows start does not matter. */
const row_range *htx_find_shadow(const htx_scale *scale, const row_range *like);

/* Brings the fine pixels of closed rows up to date, so that they can be shown. So too the row on
 * each side, unless that is another image's. */
void htx_show_rows(htx_scale *scale, row_range rows);

#endif
