/* The second generation's lights and generated texture coordinates, with a vertex in each lane. */
#ifndef HTX_SIMD_GEOMETRY_LIGHTING_H
#define HTX_SIMD_GEOMETRY_LIGHTING_H

#include "simd/geometry/vertices.h"

/* Replaces the normals with colours, and with F3D_TEXGEN the texture coordinates too. */
void KERNEL(light_vertices)(const htx_f3d_view *view, model_vertex *vertex);

#endif
