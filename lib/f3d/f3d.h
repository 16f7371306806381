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
    bool lights_unchanged;     /* since they were last aimed, */
    uint32_t aimed_with[3][4]; /* with these rows of the model matrix */
    uint32_t texture; /* the tile and level in bits 8 to 15, and below them 2 if it is on */

    /* What the mode and the texture make of a triangle: see htx_f3d_update_triangle_form(). */
    uint32_t header;
    uint32_t triangle_words; /* 0 if the command would be malformed */
    uint32_t own_color_bits; /* a corner's other bits are those of the flat colour */

    /* The first generation's. Its later lights start as its banner: these have a bit for each. */
    uint32_t first_mode; /* the geometry mode as it numbers it */
    uint32_t unset_lights, unaimed_lights;

    htx_f3d_set_up *set_up;
    htx_f3d_vertices vertices;
    htx_f3d_queue queue;
} htx_f3d;

extern const htx_family htx_f3d_family;

/* Each generation's table of builds. NULL after the last. */
const htx_f3d_build *htx_first_build(size_t index);
const htx_f3d_build *htx_f3dex2_build(size_t index);

void htx_fast3d_walk(htx_f3d *f3d);
void htx_f3dex_walk(htx_f3d *f3d);
void htx_l3dex_walk(htx_f3d *f3d);
void htx_f3dex2_walk(htx_f3d *f3d);
void htx_l3dex2_walk(htx_f3d *f3d);

static inline uint32_t slot_count(const htx_f3d *f3d)
{
    return f3d->view.traits & F3D_FAST3D ? 16 : f3d->view.traits & F3D_REJECTS ? 64 : 32;
}

/* The planes of a guard band that is `ratio` times the view. */
void htx_f3d_reset_planes(htx_f3d_view *view, uint32_t ratio);

/* For a command whose result the HLE does not know. Always false. */
__attribute__((cold)) bool htx_f3d_refuse(htx_f3d *f3d, const char *cause);
__attribute__((cold)) bool htx_f3d_refuse_overwrite(htx_f3d *f3d);

/* Whether a command that writes `size` bytes at `offset` stays within `room`. Refuses it if not. */
bool htx_f3d_fits(htx_f3d *f3d, uint32_t offset, uint32_t size, size_t room);
void htx_f3d_write_bytes(htx_f3d *f3d, void *to, size_t room, uint32_t offset,
                         const uint32_t *words, uint32_t size);

/* --- matrices.c. A list's matrix is eight words of whole halves and then eight of fractions. ---
 */

enum { MATRIX_WORDS = 16, MATRIX_BYTES = 4 * MATRIX_WORDS };

void htx_f3d_pack_matrix(const htx_f3d_matrix *matrix, uint32_t words[MATRIX_WORDS]);
void htx_f3d_write_matrix(htx_f3d *f3d, htx_f3d_matrix *matrix, uint32_t offset,
                          const uint32_t *words, uint32_t size);

/* Replaces the projection or the model matrix, or multiplies it from the left. */
void htx_f3d_apply_matrix(htx_f3d *f3d, const uint32_t words[MATRIX_WORDS], bool projects,
                          bool loads);

/* Takes the model matrix from `matrix_stack`. */
void htx_f3d_restore_matrix(htx_f3d *f3d);

void htx_f3d_combine_matrices(htx_f3d *f3d);

/* Brings the aims of the lights up to date, if they are stale. */
static inline void aim_lights(htx_f3d *f3d, void (*kernel)(htx_f3d_view *view))
{
    /* Most objects are only moved from the one before, and that turns no light. */
    const void *rotation = f3d->view.model.rows_15_16;
    if (f3d->aims_are_stale && !(f3d->lights_unchanged &&
                                 memcmp(f3d->aimed_with, rotation, sizeof f3d->aimed_with) == 0)) {
        memcpy(f3d->aimed_with, rotation, sizeof f3d->aimed_with);
        f3d->lights_unchanged = true;
        kernel(&f3d->view);
    }
    f3d->aims_are_stale = false;
}

/* --- vertices.c. Functions that return false have stopped the work. --- */

typedef void htx_f3d_vertex_kernel(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                                   const htx_f3d_load *load);

/* `count` is from 1 to 64. */
void htx_f3d_load_vertices(htx_f3d *f3d, htx_f3d_vertex_kernel *kernel, uint32_t segmented,
                           uint32_t first, uint32_t count);

/* Whether a command's index, which is twice the slot, names a vertex that has been loaded. */
bool htx_f3d_check_vertex(htx_f3d *f3d, uint32_t twice_slot);

/* The same for the three in a triangle's low bytes. Whatever a vertex holds, three of it make no
 * triangle: that is false too, but no error. */
__attribute__((cold)) bool htx_f3d_check_corners(htx_f3d *f3d, uint32_t indices);

/* `offset` is that of G_MWO_POINT_RGBA, _ST, _XYSCREEN or _ZSCREEN. */
void htx_f3d_modify_vertex(htx_f3d *f3d, uint32_t slot, uint32_t offset, uint32_t word);

#endif
