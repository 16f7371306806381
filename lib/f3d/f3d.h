/* The 3D microcodes: their state, and what the commands of both generations share. */
#ifndef HTX_F3D_F3D_H
#define HTX_F3D_F3D_H

#include "lib/f3d/geometry.h"
#include "lib/gbi/walker.h"

struct htx_f3d;

typedef struct htx_f3d_build {
    htx_build build;
    void (*walk)(struct htx_f3d *f3d); /* sets the defaults, and calls walk() */
    uint32_t traits;
} htx_f3d_build;

/* The family's state between runs, with what the second generation keeps across a swap. */
typedef struct htx_f3d_kept {
    htx_gbi *gbi;
    const htx_geometry *kernels;
    htx_f3d_view view;
    uint32_t matrix_stack;
} htx_f3d_kept;

/* One run of one build. It starts as zeros, but for what was kept. */
typedef struct htx_f3d {
    htx_gbi *gbi;
    const htx_geometry *kernels;

    htx_f3d_view view;
    uint32_t matrix_stack; /* the address of the next push; 0 before a 3D microcode has run */
    bool combined_is_stale, aims_are_stale;
    uint32_t texture; /* the tile and level in bits 8 to 15, and below them 2 if it is on */

    /* What the mode and the texture make of a triangle: see htx_f3d_update_triangle_form(). */
    uint32_t header;
    uint32_t triangle_words; /* 0 if the command would be malformed */
    uint32_t own_color_bits; /* a corner's other bits are those of the flat colour */

    htx_f3d_set_up *set_up;
    htx_f3d_vertices vertices;
    htx_f3d_queue queue;
} htx_f3d;

extern const htx_family htx_f3d_family;

/* Each generation's table of builds. NULL after the last. */
const htx_f3d_build *htx_f3dex2_build(size_t index);

void htx_f3dex2_walk(htx_f3d *f3d);

/* For a command whose result the HLE does not know. Always false. */
__attribute__((cold)) bool htx_f3d_refuse(htx_f3d *f3d, const char *cause);

/* --- matrices.c. A list's matrix is eight words of whole halves and then eight of fractions. ---
 */

enum { MATRIX_WORDS = 16, MATRIX_BYTES = 4 * MATRIX_WORDS };

void htx_f3d_unpack_matrix(htx_f3d_matrix *matrix, const uint32_t words[MATRIX_WORDS]);
void htx_f3d_pack_matrix(const htx_f3d_matrix *matrix, uint32_t words[MATRIX_WORDS]);
void htx_f3d_set_matrix_word(htx_f3d_matrix *matrix, uint32_t index, uint32_t word);

/* --- vertices.c. Functions that return false have stopped the work. --- */

typedef void htx_f3d_vertex_kernel(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                                   const htx_f3d_load *load);

/* `count` is from 1 to 64. */
void htx_f3d_load_vertices(htx_f3d *f3d, htx_f3d_vertex_kernel *kernel, uint32_t segmented,
                           uint32_t first, uint32_t count);

/* Whether a command's index, which is twice the slot, names a vertex that has been loaded. */
bool htx_f3d_check_vertex(htx_f3d *f3d, uint32_t twice_slot);

/* `offset` is that of G_MWO_POINT_RGBA, _ST, _XYSCREEN or _ZSCREEN. */
void htx_f3d_modify_vertex(htx_f3d *f3d, uint32_t slot, uint32_t offset, uint32_t word);

#endif
