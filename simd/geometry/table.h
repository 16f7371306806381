/* One instruction set's geometry kernels, for its back end. */
#ifndef HTX_SIMD_GEOMETRY_TABLE_H
#define HTX_SIMD_GEOMETRY_TABLE_H

#include "simd/isa/vector.h"

extern const struct htx_geometry KERNEL(geometry);

#endif
