/* The S2DEX microcode: its state, and the operations that turn its structures into RDP words. They
 * report errors through the output. */
#ifndef HTX_S2DEX_S2DEX_H
#define HTX_S2DEX_S2DEX_H

#include "lib/gbi/gbi.h"
#include "lib/rsp/fixed.h"

#include <halftexel/s2dex.h>

/* What the render mode does to every sprite: see htx_s2dex_set_render_mode(). */
typedef struct htx_correction {
    int32_t first_texel_10_5; /* where S and T start */
    int32_t inset_10_5;       /* the part of that which comes from shrinking */
    int32_t trim_10_5;        /* taken off the width and the height */
    int32_t rectangle_bias_10_2, corner_bias_10_2, origin_bias_10_2;
    int32_t position_mask; /* drops the quarter pixels, or keeps them */
} htx_correction;

/* The tile last used decides which sync the next load or sprite needs. Sprites take turns on two
 * tiles, so that most need none. */
enum { HTX_TILE_EVEN = 0, HTX_TILE_ODD = 2, HTX_TILE_LOAD = 7, HTX_TILE_NONE = 8 };

typedef struct htx_s2dex {
    htx_gbi *gbi;
    uint32_t status[4];
    htx_matrix matrix;
    uint32_t render_mode;
    htx_correction correction;
    uint32_t sprite_tile, last_tile;
    bool behind_chip; /* the chip may have another scissor or other modes than the task's */
} htx_s2dex;

extern const htx_family htx_s2dex_family;

/* Between tasks, the build is one of S2DEX's: direct calls go on with it. */
static inline htx_generation generation_of(const htx_s2dex *s2dex)
{
    return (htx_generation)s2dex->gbi->build->rules->dialect;
}

/* The status test of loads and SelectDL: true if the status did not match, and now does. */
static inline bool select_status(htx_s2dex *s2dex, uint32_t sid, uint32_t flag, uint32_t mask)
{
    if (field(sid, 0, 8) & ~12U) {
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_COMMAND, "sid is %u, not 0, 4, 8 or 12", sid);
        return false;
    }
    uint32_t *status = &s2dex->status[field(sid, 2, 2)];
    if ((*status & mask) == flag)
        return false;
    *status = (*status & ~mask) | (flag & mask);
    return true;
}

/* state.c. The reset is of what every load of a microcode replaces. */
void htx_s2dex_reset(htx_s2dex *s2dex);
void htx_s2dex_set_render_mode(htx_s2dex *s2dex, uint32_t flags);
void htx_s2dex_archive(htx_s2dex *s2dex, htx_archive *archive, bool commit);

/* list.c: one command that is in no list. */
void htx_s2dex_run_command(htx_s2dex *s2dex, htx_list_op op, htx_gfx command);

/* `image` is the structure's address, resolved. */
void htx_s2dex_load(htx_s2dex *s2dex, const htx_texture *texture, uint32_t image);
void htx_s2dex_bg_copy(htx_s2dex *s2dex, const htx_bg *bg, uint32_t image);
void htx_s2dex_bg_1cyc(htx_s2dex *s2dex, const htx_bg *bg, uint32_t image);

void htx_s2dex_rectangle(htx_s2dex *s2dex, const htx_sprite *sprite);
void htx_s2dex_rectangle_r(htx_s2dex *s2dex, const htx_sprite *sprite);
void htx_s2dex_sprite(htx_s2dex *s2dex, const htx_sprite *sprite);

/* The same, straight from a structure's words. Unpacking it first would add a fifth to the time. */
void htx_s2dex_load_packed(htx_s2dex *s2dex, const uint32_t *words);
void htx_s2dex_rectangle_packed(htx_s2dex *s2dex, const uint32_t *words);
void htx_s2dex_rectangle_r_packed(htx_s2dex *s2dex, const uint32_t *words);
void htx_s2dex_sprite_packed(htx_s2dex *s2dex, const uint32_t *words);

#endif
