/* The microcode's triangle set-up, for the two halves of a sprite. */
#ifndef HTX_S2DEX_TRIANGLES_H
#define HTX_S2DEX_TRIANGLES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct htx_vertex {
    int32_t x_10_2, y_10_2, s_10_5, t_10_5;
} htx_vertex;

/* Writes a triangle on the first three corners and one on the last three, and returns the place
 * after them. The corners go from the top of the screen down.
 *
 * The microcode interpolates Y as a fourth attribute, which the RDP ignores. It is left at zero
 * unless `verbatim` is set. */
uint32_t *htx_put_triangles(uint32_t *at, uint32_t tile, const htx_vertex corner[4], bool verbatim);

#endif
