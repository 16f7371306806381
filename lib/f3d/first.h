/* The first generation: Fast3D, F3DEX, F3DLX and L3DEX. */
#ifndef HTX_F3D_FIRST_H
#define HTX_F3D_FIRST_H

#include "lib/f3d/f3d.h"

/* Fast3D names some vertices by their offset in its own memory. */
enum { STORED_VERTEX_BYTES = 40 };

/* Sets what a build starts with. Nothing outlives a swap. */
void htx_first_start(htx_f3d *f3d);

/* Any command but those that draw. */
void htx_first_execute(htx_f3d *f3d, htx_list_op op, htx_gfx command);

/* Whether a command's index, which is twice the slot, names a loaded vertex with a clip code. */
bool htx_first_check_code(htx_f3d *f3d, uint32_t twice_slot);

void htx_first_modify_vertex(htx_f3d *f3d, uint32_t slot, uint32_t offset, uint32_t word);

/* first_moves.c: the commands that write to the microcode's data. */
void htx_first_matrix(htx_f3d *f3d, htx_gfx command);
void htx_first_pop_matrix(htx_f3d *f3d);
void htx_first_move_memory(htx_f3d *f3d, htx_gfx command);
void htx_first_move_word(htx_f3d *f3d, htx_gfx command);

/* How many bytes the microcode fetches for a command, whatever the command goes on to use. */
static inline uint32_t fetched_bytes(const htx_f3d *f3d, uint32_t w0)
{
    return (field(w0, 0, f3d->view.traits & F3D_FAST3D ? 9 : 10) | 7) + 1;
}

/* The sides that drop a triangle, or end a list, if all its vertices are outside one of them. */
static inline uint32_t culling_codes(uint32_t traits)
{
    return OUTSIDE_VIEW & ~(traits & F3D_NO_NEAR_PLANE ? 1U << PLANE_NEAR : 0);
}

#endif
