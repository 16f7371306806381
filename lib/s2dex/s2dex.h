/* The S2DEX microcode: its state, and the operations that turn its structures into RDP words. They
 * report errors through `output`. */
#ifndef HTX_S2DEX_S2DEX_H
#define HTX_S2DEX_S2DEX_H

#include "lib/gbi/output.h"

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

/* The scissor on one axis. */
typedef struct htx_bounds {
    int32_t low_10_2, high_10_2;
} htx_bounds;

typedef struct htx_s2dex {
    htx_generation generation;
    htx_task_state task;
    htx_bounds scissor_x, scissor_y; /* task.scissor, unpacked by set_scissor() */
    uint32_t half[3];                /* both words of Half0, then Half1 */
    uint32_t status[4];
    htx_matrix matrix;
    uint32_t render_mode;
    htx_correction correction;
    uint32_t sprite_tile, last_tile;
    bool behind_chip; /* the chip may have another scissor or other modes than `task` */

    uint32_t fetched_from; /* the last address jumped to */
    int32_t commands_left;
    htx_output output;
} htx_s2dex;

static inline void set_scissor(htx_s2dex *s2dex, uint32_t w0, uint32_t w1)
{
    put(s2dex->task.scissor, w0, w1);
    s2dex->scissor_x = (htx_bounds){(int32_t)field(w0, 12, 12), (int32_t)field(w1, 12, 12)};
    s2dex->scissor_y = (htx_bounds){(int32_t)field(w0, 0, 12), (int32_t)field(w1, 0, 12)};
}

static inline uint32_t resolve_segment(const htx_s2dex *s2dex, uint32_t address)
{
    return s2dex->task.segment[field(address, 24, 4)] + field(address, 0, 24);
}

/* The scissor and the other modes are emitted as they stand, so they must be what they claim. */
static inline bool task_state_is_valid(const htx_task_state *task)
{
    return task->depth <= HTX_NESTING_MAX && field(task->scissor[0], 24, 6) == HTX_OP_SET_SCISSOR &&
           field(task->other_modes[0], 24, 6) == HTX_OP_SET_OTHER_MODES;
}

/* The status test of loads and SelectDL: true if the status did not match, and now does. */
static inline bool select_status(htx_s2dex *s2dex, uint32_t sid, uint32_t flag, uint32_t mask)
{
    if (field(sid, 0, 8) & ~12U) {
        htx_output_fail(&s2dex->output, HTX_ERR_COMMAND, "sid is %u, not 0, 4, 8 or 12", sid);
        return false;
    }
    uint32_t *status = &s2dex->status[field(sid, 2, 2)];
    if ((*status & mask) == flag)
        return false;
    *status = (*status & ~mask) | (flag & mask);
    return true;
}

enum { HTX_UCODE_DATA_MAX = 4096 };

/* state.c */
void htx_s2dex_reset(htx_s2dex *s2dex, htx_rdp *rdp);
void htx_s2dex_begin_task(htx_s2dex *s2dex, htx_generation generation);
void htx_s2dex_swap(htx_s2dex *s2dex, htx_generation generation);
void htx_s2dex_set_render_mode(htx_s2dex *s2dex, uint32_t flags);
htx_generation htx_s2dex_identify(htx_rdp *rdp, uint32_t data, uint32_t data_size);
void htx_s2dex_archive(htx_s2dex *s2dex, htx_archive *archive, bool commit);

/* list.c: runs from task.next to the list's end, or one command that is in no list. */
void htx_s2dex_run_list(htx_s2dex *s2dex);
void htx_s2dex_run_command(htx_s2dex *s2dex, htx_list_op op, htx_gfx command);
void htx_s2dex_announce(htx_s2dex *s2dex, htx_list_op op, htx_gfx command, uint32_t address);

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
