/* Memory in the blender's first cycle, which is what the pixel before found. */
#ifndef HTX_SIMD_PIXEL_LOOK_BACK_H
#define HTX_SIMD_PIXEL_LOOK_BACK_H

#include "simd/kernels.h"

/* What a pixel finds fits in two planes, so that little must be mended at the start of each row. */
typedef struct found_memory {
    colors color; /* with coverage for alpha */
    vec slope_log2;
} found_memory;

INLINE void pack_memory(found_memory found, vec *first, vec *second)
{
    *first = found.color.r << 8 | found.color.g;
    *second = found.color.b << 8 | found.color.a << 5 | found.slope_log2;
}

INLINE found_memory unpack_memory(vec first, vec second)
{
    return (found_memory){{first >> 8, first & 255, second >> 8, second >> 5 & 7}, second & 15};
}

/* Gives each pixel of the job the memory of the one before, and the first what the chip has kept.
 * That one is in lane `first` and in `row`, and the job takes in the `joined` rows after it. */
void KERNEL(look_back)(const htx_unit *unit, const merge_job *job, const draw_target *target,
                       const listed_row *row, size_t first, size_t joined);

#endif
