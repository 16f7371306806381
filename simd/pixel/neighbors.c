/* What a pixel sees of the next one. */
#include "simd/kernels.h"

void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next)
{
    if (!source.step) {
        for (size_t i = 0; i < batch->granules.vectors; i++)
            next[i] = *source.values;
        return;
    }
    for (size_t i = 0, end = batch->granules.vectors; i < end; i++)
        next[i] = neighbors_in(batch, source.values, i, 1);
}
