#include "simd/geometry/table.h"

#include "simd/geometry/kernels.h"

const htx_geometry KERNEL(geometry) = {.multiply = KERNEL(multiply),
                                       .aim_lights = KERNEL(aim_lights),
                                       .load_vertices = KERNEL(load_vertices),
                                       .cut_edges = KERNEL(cut_edges),
                                       .set_up = KERNEL(set_up),
                                       .first_aim_lights = KERNEL(first_aim_lights),
                                       .first_load_vertices = KERNEL(first_load_vertices),
                                       .first_set_up = KERNEL(first_set_up)};
