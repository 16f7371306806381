/* What a pixel sees of the next one. */
#include "simd/kernels.h"

void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next)
{
    if (!source.step) {
        for (size_t i = 0; i < batch->granules.vectors; i++)
            next[i] = *source.values;
        return;
    }
    const uint16_t *lanes = (const uint16_t *)source.values;
    for (size_t i = 0, end = batch->granules.vectors; i < end; i++, lanes += LANES) {
        mask rightwards = as_mask(SPREAD((vec)OWNERS(batch, i, edges.left_major), 0));
        next[i] = pick(rightwards, load(lanes + 1), load(lanes - 1));
    }
}
