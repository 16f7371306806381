/* The members of one instruction set's htx_geometry. */
#ifndef HTX_SIMD_GEOMETRY_KERNELS_H
#define HTX_SIMD_GEOMETRY_KERNELS_H

#include "lib/f3d/geometry.h"
#include "simd/geometry/arithmetic.h"

void KERNEL(multiply)(htx_f3d_matrix *product, const htx_f3d_matrix *a, const htx_f3d_matrix *b,
                      uint32_t traits);
void KERNEL(aim_lights)(htx_f3d_view *view);
void KERNEL(load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                           const htx_f3d_load *load);
void KERNEL(cut_edges)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                       const htx_f3d_cuts *cuts);
htx_f3d_set_up KERNEL(set_up);

void KERNEL(first_aim_lights)(htx_f3d_view *view);
void KERNEL(first_load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                                 const htx_f3d_load *load);
htx_f3d_set_up KERNEL(first_set_up);

#endif
