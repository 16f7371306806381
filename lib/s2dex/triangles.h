/* The microcode's triangle set-up, for the two halves of a sprite. */
#ifndef HTX_S2DEX_TRIANGLES_H
#define HTX_S2DEX_TRIANGLES_H

#include <stdint.h>

typedef struct htx_corner {
    int32_t x_10_2, y_10_2, s_10_5, t_10_5;
} htx_corner;

/* Writes a triangle on the first three corners and one on the last three, and returns the place
 * after them. The corners go from the top of the screen down. */
uint32_t *htx_put_triangles(uint32_t *at, uint32_t tile, const htx_corner corners[4]);

#endif
