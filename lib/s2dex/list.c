/* S2DEX's own display-list commands. */
#include "lib/gbi/walker.h"
#include "lib/s2dex/builds.h"
#include "lib/s2dex/layout.h"
#include "lib/s2dex/s2dex.h"

enum { LONGEST_STRUCTURE = HTX_TEXTURE_SIZE + HTX_SPRITE_SIZE };

static void draw_background(htx_s2dex *s2dex, htx_list_op op, htx_gfx command)
{
    uint32_t words[HTX_BG_SIZE / 4];
    if (!fetch_structure(s2dex->gbi, command.w1, words, sizeof words))
        return;
    htx_bg bg = unpack_bg(words);
    if (op == HTX_G_BG_RECT_COPY)
        htx_s2dex_bg_copy(s2dex, &bg, resolve_segment(s2dex->gbi, bg.address));
    else
        htx_s2dex_bg_1cyc(s2dex, &bg, resolve_segment(s2dex->gbi, bg.address));
}

typedef void sprite_drawer(htx_s2dex *s2dex, const uint32_t words[HTX_SPRITE_SIZE / 4]);

INLINE void draw_object(htx_s2dex *s2dex, htx_gfx command, sprite_drawer *draw)
{
    uint32_t words[HTX_SPRITE_SIZE / 4];
    if (fetch_structure(s2dex->gbi, command.w1, words, sizeof words))
        draw(s2dex, words);
}

/* ObjLoadTxtr has no `draw`. */
INLINE void load_and_draw(htx_s2dex *s2dex, htx_gfx command, sprite_drawer *draw)
{
    uint32_t words[LONGEST_STRUCTURE / 4];
    uint32_t size = draw ? LONGEST_STRUCTURE : HTX_TEXTURE_SIZE;
    /* The microcode takes bit 23 for part of the opcode. */
    uint32_t stated_size = ((command.w0 & 0x8000FF) | 7) + 1;
    if (stated_size < size || stated_size > LONGEST_STRUCTURE) {
        htx_gbi_refuse(s2dex->gbi, command, "gives the wrong size for its structure");
    } else if (fetch_structure(s2dex->gbi, command.w1, words, size)) {
        htx_s2dex_load_packed(s2dex, words);
        if (draw)
            draw(s2dex, words + HTX_TEXTURE_SIZE / 4);
    }
}

static void move_matrix(htx_s2dex *s2dex, htx_gfx command)
{
    uint32_t words[HTX_MATRIX_SIZE / 4];
    uint32_t size_and_place = (command.w0 & 0xFF0FFF) | 7 << 16;
    if (size_and_place == HTX_MOVE_MATRIX) {
        if (fetch_structure(s2dex->gbi, command.w1, words, HTX_MATRIX_SIZE))
            s2dex->matrix = unpack_matrix(words);
    } else if (size_and_place == HTX_MOVE_SUB_MATRIX) {
        if (fetch_structure(s2dex->gbi, command.w1, words, HTX_SUB_MATRIX_SIZE))
            s2dex->matrix.sub = unpack_sub_matrix(words);
    } else {
        htx_gbi_refuse(s2dex->gbi, command, "moves neither a matrix nor a sub-matrix");
    }
}

static void set_render_mode(htx_s2dex *s2dex, htx_gfx command)
{
    if (bit(command.w0, 3))
        htx_gbi_refuse(s2dex->gbi, command, "has a flag in its first word");
    else
        htx_s2dex_set_render_mode(s2dex, command.w1);
}

/* With an index that S2DEX does not know, such as F3DEX's G_MW_PERSPNORM, the microcode stores the
 * word wherever stale memory points. That is mostly harmless, so it is dropped here. */
static void move_word(htx_s2dex *s2dex, htx_gfx command)
{
    htx_word_place place = place_of_word(s2dex->gbi, command.w0);
    if (move_segment(s2dex->gbi, place, command.w1))
        return;
    if (place.index == HTX_MW_STATUS && !(place.offset & ~12U))
        s2dex->status[place.offset / 4] = command.w1;
    else if (place.index >= HTX_MW_NUMLIGHT && place.index <= HTX_MW_STATUS)
        htx_gbi_refuse(s2dex->gbi, command, "would overwrite the microcode's own data");
}

static void pass_on(htx_s2dex *s2dex, htx_gfx command)
{
    uint32_t opcode = field(command.w0, 24, 6);
    if (opcode >= HTX_OP_SYNC_LOAD && opcode <= HTX_OP_SYNC_FULL &&
        s2dex->gbi->build->rules->syncs_free_tiles)
        s2dex->last_tile = HTX_TILE_EVEN;
    htx_gbi_execute(s2dex->gbi, HTX_G_RDP, command);
}

static void select_list(htx_s2dex *s2dex, htx_gfx command)
{
    htx_gbi *gbi = s2dex->gbi;
    uint32_t sid = field(gbi->half_0[0], 16, 8);
    gbi->half_0[0] = selected_list(gbi, command);
    if (select_status(s2dex, sid, gbi->half_0[1], command.w1))
        htx_gbi_call_or_branch(gbi, command.w0, gbi->half_0[0]);
}

INLINE void execute(void *family, htx_list_op op, htx_gfx command)
{
    htx_s2dex *s2dex = family;
    switch (op) {
    case HTX_G_BG_RECT_1CYC:
    case HTX_G_BG_RECT_COPY: draw_background(s2dex, op, command); break;
    case HTX_G_OBJ_RECTANGLE: draw_object(s2dex, command, htx_s2dex_rectangle_packed); break;
    case HTX_G_OBJ_RECTANGLE_R: draw_object(s2dex, command, htx_s2dex_rectangle_r_packed); break;
    case HTX_G_OBJ_SPRITE: draw_object(s2dex, command, htx_s2dex_sprite_packed); break;
    case HTX_G_OBJ_LOAD_TXTR: load_and_draw(s2dex, command, NULL); break;
    case HTX_G_OBJ_LOAD_TX_SPRITE: load_and_draw(s2dex, command, htx_s2dex_sprite_packed); break;
    case HTX_G_OBJ_LOAD_TX_RECT: load_and_draw(s2dex, command, htx_s2dex_rectangle_packed); break;
    case HTX_G_OBJ_LOAD_TX_RECT_R:
        load_and_draw(s2dex, command, htx_s2dex_rectangle_r_packed);
        break;
    case HTX_G_OBJ_MOVE_MEM: move_matrix(s2dex, command); break;
    case HTX_G_OBJ_RENDER_MODE: set_render_mode(s2dex, command); break;
    case HTX_G_SELECT_DL: select_list(s2dex, command); break;
    case HTX_G_MOVE_WORD: move_word(s2dex, command); break;
    case HTX_G_RDP: pass_on(s2dex, command); break;
    default: htx_gbi_execute(s2dex->gbi, op, command); break;
    }
}

static void begin_task(void *family)
{
    htx_s2dex_reset(family);
}

static void run(void *family)
{
    htx_s2dex *s2dex = family;
    htx_s2dex_reset(s2dex);
    walk(s2dex->gbi, s2dex, execute);
}

const htx_family htx_s2dex_family = {htx_s2dex_build, begin_task, run};

void htx_s2dex_run_command(htx_s2dex *s2dex, htx_list_op op, htx_gfx command)
{
    if (op == HTX_G_DISPLAY_LIST || op == HTX_G_END_DISPLAY_LIST || op == HTX_G_SELECT_DL ||
        op == HTX_G_LOAD_UCODE)
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_ARGUMENT, "it works only in a display list");
    else
        execute(s2dex, op, command);
}
