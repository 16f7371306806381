/* Rows that whole granules cannot be read from: those that leave no room for them, lie past the end
 * of memory, or meet their own depth. Pixels are copied one by one to a small image, which
 * stands in while they are drawn, and copied back. */
#ifndef HTX_SIMD_PIXEL_STAND_IN_H
#define HTX_SIMD_PIXEL_STAND_IN_H

#include "simd/kernels.h"

/* Pixels of a listed row, from `first` to `last` in the order of drawing. */
typedef struct row_piece {
    const listed_row *row;
    int32_t first, last;
} row_piece;

/* A pixel's number in the stand-in is its lane. */
void KERNEL(copy_to_stand_in)(htx_unit *unit, const draw_plan *plan, row_piece piece);
void KERNEL(copy_from_stand_in)(htx_unit *unit, row_piece piece);

#endif
