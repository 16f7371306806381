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

/* Returns false if it has done nothing. */
bool KERNEL(draw_rectangle)(const row_cutter *cutter, const htx_primitive *primitive);

#endif
