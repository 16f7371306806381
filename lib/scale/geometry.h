/* Where a primitive lies, and the same primitive on fine pixels. */
#ifndef HTX_SCALE_GEOMETRY_H
#define HTX_SCALE_GEOMETRY_H

#include "lib/rdp/backend.h"

/* Pixels from `left` up to `right`, which may be past the image's width. */
typedef struct htx_columns {
    uint32_t left, right;
} htx_columns;

/* All that its spans can hold; exactly so for a rectangle. Only its outline need be set up. */
htx_columns htx_columns_of(const htx_primitive *primitive, const htx_scissor *scissor);

/* Its edges need `wide_edges`, and its scissor ends at the image's width and takes both fields. */
void htx_scale_primitive(const htx_primitive *primitive, uint32_t factor, uint32_t width,
                         htx_primitive *scaled);

/* For fill mode, which writes whole pixels: the rectangle of all their fine pixels. */
void htx_scale_filled(const htx_primitive *rectangle, uint32_t factor, uint32_t width,
                      htx_primitive *scaled);

#endif
