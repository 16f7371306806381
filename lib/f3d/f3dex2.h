/* The second generation: F3DEX2 and its kin. */
#ifndef HTX_F3D_F3DEX2_H
#define HTX_F3D_F3DEX2_H

#include "lib/f3d/f3d.h"

/* Sets what a build starts with, but for what outlives a swap. */
void htx_f3dex2_start(htx_f3d *f3d);

/* Any command but those that draw. */
void htx_f3dex2_execute(htx_f3d *f3d, htx_list_op op, htx_gfx command);

/* f3dex2_moves.c: the commands that move the microcode's data. */
void htx_f3dex2_matrix(htx_f3d *f3d, htx_gfx command);
void htx_f3dex2_pop_matrix(htx_f3d *f3d, htx_gfx command);
void htx_f3dex2_move_memory(htx_f3d *f3d, htx_gfx command);
void htx_f3dex2_dma(htx_f3d *f3d, htx_gfx command);
void htx_f3dex2_move_word(htx_f3d *f3d, htx_gfx command);

#endif
