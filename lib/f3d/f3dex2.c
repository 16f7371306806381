/* The second generation's commands. A command names a vertex by twice its slot. */
#include "lib/f3d/f3dex2.h"

#include "lib/f3d/triangles.h"

/* Where F3D_REJECTS leaves a vertex that is outside the guard band, and where it draws none. */
enum { REJECTED_Y = INT16_MAX, UNDRAWN_Y = 0x7FFC };

static void set_mode(htx_f3d *f3d, uint32_t mode)
{
    f3d->view.mode = mode;
    f3d->own_color_bits = mode & F3D_SMOOTH ? UINT32_MAX : 0xFF;
    htx_f3d_update_triangle_form(f3d);
}

void htx_f3dex2_start(htx_f3d *f3d)
{
    htx_f3d_view *view = &f3d->view;
    htx_f3d_reset_planes(view, 2);
    memset(view->lights, 0, sizeof view->lights);
    view->light_count = view->fog = view->texture_scale = 0;
    if (f3d->matrix_stack == 0)
        f3d->matrix_stack = f3d->gbi->os_task[HTX_TASK_MATRIX_STACK];
    f3d->set_up = f3d->kernels->set_up;
    set_mode(f3d, F3D_CLIPPING);
}

static void load_vertices(htx_f3d *f3d, htx_gfx command)
{
    uint32_t count = field(command.w0, 12, 12);
    uint32_t end = field(command.w0, 1, 11);
    if (RARELY(command.w0 % 2 || count == 0 || count > end || end > slot_count(f3d))) {
        htx_output_fail(&f3d->gbi->output, HTX_ERR_COMMAND,
                        "%u vertices that end at %u do not fit the microcode's %u", count, end,
                        slot_count(f3d));
        return;
    }
    if (f3d->view.mode & F3D_LIGHTING) {
        if (RARELY(f3d->view.light_count == 0)) {
            htx_f3d_refuse(f3d, "lighting is on, and the number of lights is not from 1 to 7");
            return;
        }
        aim_lights(f3d, f3d->kernels->aim_lights);
    }
    if (f3d->combined_is_stale)
        htx_f3d_combine_matrices(f3d);
    htx_f3d_load_vertices(f3d, f3d->kernels->load_vertices, command.w1, end - count, count);
}

static void modify_vertex(htx_f3d *f3d, htx_gfx command)
{
    uint32_t index = field(command.w0, 0, 12);
    if (index % 2 || index / 2 >= slot_count(f3d))
        htx_f3d_refuse(f3d, "the microcode has no such vertex");
    else
        htx_f3d_modify_vertex(f3d, index / 2, field(command.w0, 16, 8), command.w1);
}

/* Ends the list if a run of vertices is all outside one side of the view. */
static void cull_list(htx_f3d *f3d, htx_gfx command)
{
    uint32_t outside = OUTSIDE_VIEW;
    for (uint32_t index = field(command.w0, 0, 12); htx_f3d_check_vertex(f3d, index); index += 2) {
        if (f3d->view.traits & F3D_REJECTS)
            outside = screen_y_13_2(f3d, index / 2) == REJECTED_Y;
        else
            outside &= f3d->vertices.code[index / 2];
        if (!outside)
            return;
        if (index == field(command.w1, 0, 12)) {
            htx_gbi_end_list(f3d->gbi);
            return;
        }
    }
}

static void branch_if_nearer(htx_f3d *f3d, htx_list_op op, htx_gfx command)
{
    enum { W = 3 };
    uint32_t index = field(command.w0, 0, 12);
    if (!htx_f3d_check_vertex(f3d, index))
        return;
    uint32_t depth = op == HTX_G_BRANCH_W
                         ? (uint32_t)((int32_t)f3d->vertices.clip_15_16[W][index / 2] >> 16)
                         : f3d->vertices.corner[CORNER_Z][index / 2];
    if ((int32_t)(depth - command.w1) < 0)
        htx_gbi_branch(f3d->gbi, f3d->gbi->half_1);
}

void htx_f3dex2_execute(htx_f3d *f3d, htx_list_op op, htx_gfx command)
{
    switch (op) {
    case HTX_G_VERTEX: load_vertices(f3d, command); break;
    case HTX_G_MODIFY_VERTEX: modify_vertex(f3d, command); break;
    case HTX_G_CULL_DISPLAY_LIST: cull_list(f3d, command); break;
    case HTX_G_BRANCH_Z:
    case HTX_G_BRANCH_W: branch_if_nearer(f3d, op, command); break;
    case HTX_G_MATRIX: htx_f3dex2_matrix(f3d, command); break;
    case HTX_G_POP_MATRIX: htx_f3dex2_pop_matrix(f3d, command); break;
    case HTX_G_RECALCULATE_MATRIX:
        htx_f3d_combine_matrices(f3d);
        f3d->combined_is_stale = field(command.w0, 0, 8) == 0;
        break;
    case HTX_G_MOVE_MEM: htx_f3dex2_move_memory(f3d, command); break;
    case HTX_G_MOVE_WORD: htx_f3dex2_move_word(f3d, command); break;
    case HTX_G_GEOMETRY_MODE: set_mode(f3d, (f3d->view.mode & command.w0) | command.w1); break;
    case HTX_G_TEXTURE:
        f3d->texture = command.w0;
        f3d->view.texture_scale = command.w1;
        htx_f3d_update_triangle_form(f3d);
        break;
    case HTX_G_DMA_IO: htx_f3dex2_dma(f3d, command); break;
    default: htx_gbi_execute(f3d->gbi, op, command); break;
    }
}

/* The microcode looks the culling up by the mode's whole second byte. */
enum { STRAY_CULL_BITS = 0xFF00 & ~(F3D_CULL_FRONT | F3D_CULL_BACK) };

/* `indices` has one in each of its three low bytes. */
INLINE void draw_triangle(htx_f3d *f3d, uint32_t indices, bool rejects)
{
    const uint32_t *codes = f3d->vertices.code;
    size_t a = field(indices, 17, 7);
    size_t b = field(indices, 9, 7);
    size_t c = field(indices, 1, 7);
    uint32_t any = codes[a] | codes[b] | codes[c];
    if (RARELY(any & NEVER_LOADED) || RARELY(indices & 0x010101) ||
        RARELY(f3d->view.mode & STRAY_CULL_BITS)) {
        if (htx_f3d_check_corners(f3d, indices))
            htx_f3d_refuse(f3d, "the geometry mode has unknown bits beside those for culling");
        return;
    }
    if (rejects ? max32(max32(screen_y_13_2(f3d, a), screen_y_13_2(f3d, b)),
                        screen_y_13_2(f3d, c)) >= UNDRAWN_Y
                : codes[a] & codes[b] & codes[c] & OUTSIDE_VIEW)
        return;
    if (RARELY(any & OUTSIDE_GUARD_BAND))
        htx_f3dex2_clip(f3d, (uint32_t)a, (uint32_t)b, (uint32_t)c);
    else if (is_facing(f3d, a, b, c))
        queue_triangle(f3d, a, b, c, a);
}

INLINE void execute(htx_f3d *f3d, htx_list_op op, htx_gfx command, bool rejects)
{
    if (op == HTX_G_TWO_TRIANGLES || op == HTX_G_QUADRANGLE) {
        draw_triangle(f3d, rejects ? command.w0 : command.w1, rejects);
        draw_triangle(f3d, rejects ? command.w1 : command.w0, rejects);
    } else if (op == HTX_G_VERTEX) {
        load_vertices(f3d, command);
    } else if (op == HTX_G_MATRIX) {
        htx_f3dex2_matrix(f3d, command);
    } else if (op == HTX_G_TRIANGLE) {
        draw_triangle(f3d, command.w0, rejects);
    } else {
        htx_f3dex2_execute(f3d, op, command);
    }
}

INLINE void execute_clipping(void *family, htx_list_op op, htx_gfx command)
{
    execute(family, op, command, false);
}

INLINE void execute_rejecting(void *family, htx_list_op op, htx_gfx command)
{
    execute(family, op, command, true);
}

void htx_f3dex2_walk(htx_f3d *f3d)
{
    htx_f3dex2_start(f3d);
    if (f3d->view.traits & F3D_REJECTS)
        walk(f3d->gbi, f3d, execute_rejecting);
    else
        walk(f3d->gbi, f3d, execute_clipping);
}
