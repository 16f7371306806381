/* Lights and generated texture coordinates, with a vertex in each lane. */
#ifndef HTX_SIMD_GEOMETRY_LIGHTING_H
#define HTX_SIMD_GEOMETRY_LIGHTING_H

#include "simd/geometry/vertices.h"

enum { ONE_0_15 = 0x7FFF, HALF_0_15 = 0x4000, COLOR_SHIFT = 7 };

/* One channel, as 8.7. */
INLINE wide level_of(wide color, int channel)
{
    return byte_of(color, channel) << COLOR_SHIFT;
}

/* `aimed` turns directions into aims, with a light in each lane. */
INLINE void aim_each_light(htx_f3d_view *view, wide (*aimed)(const htx_f3d_matrix *, wide))
{
    uint32_t count = FIRST_LIGHT + view->light_count;
    for (uint32_t first = 0; first < count; first += WORD_LANES) {
        uint32_t lanes = count - first < WORD_LANES ? count - first : WORD_LANES;
        wide directions = all(0);
        for (uint32_t lane = 0; lane < lanes; lane++)
            directions |=
                is_equal(word_numbers(), all(lane)) & view->lights[first + lane][LIGHT_DIRECTION];
        uint32_t aims[WORD_LANES];
        store_words(aims, aimed(&view->model, directions));
        for (uint32_t lane = 0; lane < lanes; lane++) {
            uint32_t *light = view->lights[first + lane];
            light[LIGHT_AIM] = light[LIGHT_AIM_COPY] = aims[lane];
        }
    }
}

/* The second generation's. Replaces the normals with colours, and with F3D_TEXGEN the texture
 * coordinates too. */
void KERNEL(light_vertices)(const htx_f3d_view *view, model_vertex *vertex);

#endif
