/* The reference, as the rest of the library sees it. */
#ifndef HTX_REF_REF_H
#define HTX_REF_REF_H

#include "lib/rdp/backend.h"

extern const htx_backend_ops htx_ref_backend;

/* The texel at a column and row of a tile, as a point sample gives it. */
htx_color htx_ref_texel(const htx_unit *unit, const htx_tile *tile, int32_t column, int32_t row);

/* The 18-bit depth in a halfword of the depth image. */
int32_t htx_ref_expand_depth(uint32_t stored);

#endif
