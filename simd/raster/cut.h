/* The two ways from a run's primitives to batches: for any, and for most rectangles. */
#ifndef HTX_SIMD_RASTER_CUT_H
#define HTX_SIMD_RASTER_CUT_H

#include "simd/kernels.h"

typedef struct row_cutter {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    row_limits limits;
    bool tests_early;
    size_t granules; /* in the batch */
    span_table table;
} row_cutter;

/* Draws the primitives of the batch's run from `first` to before `end`. */
void KERNEL(cut)(row_cutter *cutter, size_t first, size_t end);

/* A row's span, with its ends in the order of drawing. */
INLINE listed_row describe_span(const row_cutter *cutter, size_t row)
{
    const span_table *table = &cutter->table;
    const granule_site *site = &table->sites[row];
    bool rightwards = setup_of(cutter->batch, site->owner)->edges.left_major;
    int32_t left = table->left.row[row];
    int32_t right = left + table->length.row[row] - 1;
    return (listed_row){.in_place = site->count != MISFIT,
                        .owner = site->owner,
                        .y = y_of(site),
                        .direction = rightwards ? 1 : -1,
                        .origin_x = x_of(site) - (int32_t)table->steps[row],
                        .span_last = rightwards ? right : left,
                        .first = rightwards ? left : right,
                        .last = rightwards ? right : left};
}

/* Draws what the batch holds, and empties it. */
void KERNEL(draw_batch)(row_cutter *cutter);

/* Puts `count` granules of a row, from `site` on, after the batch's. It does not count them. */
void KERNEL(put_some)(row_cutter *cutter, size_t row, granule_site site, int32_t count);

/* Adds a row to the batch's granules and to its list. */
void KERNEL(list_row)(row_cutter *cutter, size_t row, bool ends_run);

/* Returns false if it has done nothing. */
bool KERNEL(draw_rectangle)(const row_cutter *cutter, const htx_primitive *primitive);

#endif
