/* Dropping the granules that are wholly hidden, before they are textured. */
#include "simd/kernels.h"
#include "simd/pixel/depth.h"

INLINE void move_granule(pixel_batch *batch, size_t from, size_t to)
{
    vec *const planes[] = {batch->places,     batch->shades,       batch->depths_and_points,
                           batch->coverage,   batch->covers_first, batch->sample_column,
                           batch->sample_row, batch->depth_high,   batch->depth_low};
    batch->offsets[to] = batch->offsets[from];
#pragma GCC unroll 9
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        granules_of(planes[i])[to] = granules_of(planes[i])[from];
}

INLINE bool any_in_granule(vec *values, size_t granule)
{
    uint64_t halves[2];
    memcpy(halves, granules_of(values) + granule, sizeof halves);
    return halves[0] | halves[1];
}

void KERNEL(cull)(pixel_batch *batch)
{
    if (batch->culls_to_skip) {
        batch->culls_to_skip--;
        return;
    }
    const draw_target target = batch->target;
    vec slope_log2 = splat(log2_floor(batch->primitive->depth_slope));
    vec *visible = batch->written;
    size_t vectors = batch->drawn_vectors;
    for (size_t i = 0; i < vectors; i++) {
        halfwords stored = read_halfwords(target.depth, target.depth_hidden,
                                          batch->offsets + i * GRANULES, target.swizzled);
        depth_order order =
            order_depths((depths){batch->depth_high[i], batch->depth_low[i]}, stored, slope_log2);
        /* No depth mode passes any other pixel. */
        visible[i] = keep(order.not_well_behind, batch->coverage[i]);
    }

    size_t granules = batch->granules;
    size_t kept = 0;
    while (kept < granules && any_in_granule(visible, kept))
        kept++;
    if (kept == granules) {
        batch->culls_to_skip = 3; /* what lies near is probably in view too */
        return;
    }

    /* The last combiner result becomes a tail, unless its granule stays where it is. */
    size_t last = batch->last_combined_lane / 8;
    bool tail = !batch->has_following && last >= kept;
    if (tail)
        move_granule(batch, last, BATCH_GRANULES - 1);
    for (size_t i = kept + 1; i < granules; i++) {
        move_granule(batch, i, kept);
        kept += any_in_granule(visible, i);
    }
    if (tail) {
        move_granule(batch, BATCH_GRANULES - 1, kept);
        batch->last_combined_lane = kept * 8 + batch->last_combined_lane % 8;
    }
    set_granules(batch, kept, kept + tail);
    store(granules_of(batch->coverage) + kept, splat(0));
    store(granules_of(batch->covers_first) + kept, splat(0));
}
