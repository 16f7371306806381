/* The first generation's kernels: Fast3D, F3DEX, F3DLX and L3DEX. They do the same sums as the
 * second generation's, but round and saturate at other points. */
#ifndef HTX_SIMD_GEOMETRY_FIRST_H
#define HTX_SIMD_GEOMETRY_FIRST_H

#include "simd/geometry/vertices.h"

/* 1 / value, by one step of Newton's method: r * (2 - r * value). */
INLINE fixed first_reciprocal(fixed value)
{
    fixed rough = saturated_late(times_whole(split(rough_reciprocal(joined(value))), all(2)));
    return product(rough, subtracted(from_whole(all(2)), product(rough, value)));
}

/* Stores all but the texture coordinates of the vertices that clipping makes. */
void KERNEL(first_project)(const htx_f3d_view *view, htx_f3d_vertices *vertices, slots to,
                           const wide clip[4], wide color);

/* Replaces the normals with colours, and with F3D_TEXGEN the texture coordinates too. */
void KERNEL(first_light_vertices)(const htx_f3d_view *view, model_vertex *vertex);

#endif
