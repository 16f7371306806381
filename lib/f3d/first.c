/* The first generation's commands, but for those that draw. */
#include "lib/f3d/first.h"

#include "lib/f3d/triangles.h"

/* Where the geometry mode differs from the second generation's. */
enum { TEXTURE_ON = 1 << 1, SMOOTH = 1 << 9, CULL_FRONT = 1 << 12, CULL_BACK = 1 << 13 };

static void set_mode(htx_f3d *f3d, uint32_t mode)
{
    const uint32_t unmoved = (0xFF & ~(uint32_t)TEXTURE_ON) | F3D_FOG | F3D_LIGHTING | F3D_TEXGEN |
                             F3D_TEXGEN_LINEAR | F3D_CLIPPING;
    uint32_t traits = f3d->view.traits;
    f3d->first_mode = mode;
    f3d->view.mode = (mode & unmoved) | (mode & CULL_FRONT ? F3D_CULL_FRONT : 0) |
                     (mode & CULL_BACK ? F3D_CULL_BACK : 0) |
                     (traits & F3D_WHOLE_ROWS ? 0 : F3D_CLIPPING);
    if (traits & F3D_LINES)
        f3d->view.mode &= ~(uint32_t)F3D_LIGHTING;
    f3d->own_color_bits = mode & SMOOTH ? UINT32_MAX : 0;
    f3d->texture = (f3d->texture & 0xFF00) | (mode & TEXTURE_ON);
    htx_f3d_update_triangle_form(f3d);
}

void htx_first_start(htx_f3d *f3d)
{
    enum { HALF_GREEN = 0x800000, CLEAN_LIGHTS = 4 };
    const uint32_t red = 0xFF000000;
    htx_f3d_view *view = &f3d->view;
    *view = (htx_f3d_view){.traits = view->traits,
                           .w_scale_0_16 = 0xFFFF,
                           .fog = 0x100 << 16,
                           .light_count = 1,
                           .lights = {[LOOK_AT_S] = {[LIGHT_DIRECTION] = 0x7F << 16},
                                      [LOOK_AT_T] = {HALF_GREEN, HALF_GREEN, 0x7F << 24},
                                      [FIRST_LIGHT + 1] = {red, red}}};
    htx_f3d_reset_planes(view, 1);
    f3d->unset_lights = f3d->unaimed_lights = UINT32_MAX << (FIRST_LIGHT + CLEAN_LIGHTS);
    f3d->combined_is_stale = false;
    f3d->aims_are_stale = true;
    f3d->matrix_stack = f3d->gbi->os_task[HTX_TASK_MATRIX_STACK];
    f3d->texture = f3d->queue.least_depth_slope = 0;
    f3d->set_up = f3d->kernels->first_set_up;
    set_mode(f3d, F3D_CLIPPING);
}

static bool prepare_lights(htx_f3d *f3d)
{
    uint32_t aimed = (1U << (FIRST_LIGHT + f3d->view.light_count)) - 1;
    if (f3d->unset_lights & (2 * aimed + 1) ||
        (f3d->unaimed_lights & aimed && !f3d->aims_are_stale))
        return htx_f3d_refuse(f3d, "lighting is on, and its lights have not all been loaded");
    aim_lights(f3d, f3d->kernels->first_aim_lights);
    f3d->unaimed_lights &= ~aimed;
    return true;
}

static void load_vertices(htx_f3d *f3d, htx_gfx command)
{
    bool fast = f3d->view.traits & F3D_FAST3D;
    uint32_t twice_first = fast ? 2 * field(command.w0, 16, 4) : field(command.w0, 16, 8);
    uint32_t count = fast ? field(command.w0, 20, 4) + 1 : field(command.w0, 10, 6);
    uint32_t first = twice_first / 2;
    if (RARELY(twice_first % 2 || count == 0 || first + count > slot_count(f3d))) {
        htx_output_fail(&f3d->gbi->output, HTX_ERR_COMMAND,
                        "%u vertices from %u on do not fit the microcode's %u", count, first,
                        slot_count(f3d));
        return;
    }
    if (RARELY(fetched_bytes(f3d, command.w0) < 16 * count)) {
        htx_f3d_refuse(f3d, "its length is less than that of its vertices");
        return;
    }
    if (f3d->view.mode & F3D_LIGHTING && !prepare_lights(f3d))
        return;
    if (f3d->combined_is_stale)
        htx_f3d_combine_matrices(f3d);
    htx_f3d_load_vertices(f3d, f3d->kernels->first_load_vertices, command.w1, first, count);
}

void htx_first_modify_vertex(htx_f3d *f3d, uint32_t slot, uint32_t offset, uint32_t word)
{
    /* The kernels count on the distances between corners fitting 16 bits. */
    enum { SCREEN_OFFSET = 0x18 };
    bool far_away = bit(word ^ word << 1, 31) || bit(word ^ word << 1, 15);
    if (slot >= slot_count(f3d))
        htx_f3d_refuse(f3d, "the microcode has no such vertex");
    else if (offset == SCREEN_OFFSET && far_away && !(f3d->view.traits & F3D_LINES))
        htx_f3d_refuse(f3d, "it puts a vertex more than 4096 pixels away");
    else
        htx_f3d_modify_vertex(f3d, slot, offset, word);
}

bool htx_first_check_code(htx_f3d *f3d, uint32_t twice_slot)
{
    return htx_f3d_check_vertex(f3d, twice_slot) &&
           (!(f3d->vertices.code[twice_slot / 2] & NO_CLIP_CODE) ||
            htx_f3d_refuse(f3d, "a vertex was loaded with clipping off, and so has no clip code"));
}

/* Ends the list if a run of vertices is all outside one side of the view. */
static void cull_list(htx_f3d *f3d, htx_gfx command)
{
    uint32_t traits = f3d->view.traits;
    uint32_t index = field(command.w0, 0, 12);
    uint32_t last = field(command.w1, 0, 12);
    bool well_formed = true;
    if (traits & F3D_FAST3D) { /* by the offsets of the first and of the one after the last */
        uint32_t offset = field(command.w0, 0, 10);
        well_formed = offset % STORED_VERTEX_BYTES == 0 && command.w1 % STORED_VERTEX_BYTES == 0;
        index = offset / STORED_VERTEX_BYTES * 2;
        last = command.w1 / STORED_VERTEX_BYTES * 2 - 2;
    }
    if (!well_formed || last % 2 || last < index || last / 2 >= slot_count(f3d)) {
        htx_f3d_refuse(f3d, "it names no run of vertices");
        return;
    }
    uint32_t outside = traits & F3D_EARLIEST ? UINT32_MAX : culling_codes(traits);
    for (; outside && index <= last; index += 2)
        outside &= htx_first_check_code(f3d, index) ? f3d->vertices.code[index / 2] : 0;
    if (outside)
        htx_gbi_end_list(f3d->gbi);
}

static void branch_unless_farther(htx_f3d *f3d, htx_gfx command)
{
    uint32_t index = field(command.w0, 0, 12);
    if (htx_f3d_check_vertex(f3d, index) &&
        (int32_t)(f3d->vertices.corner[CORNER_Z][index / 2] - command.w1) <= 0)
        htx_gbi_branch(f3d->gbi, f3d->gbi->half_1);
}

static void set_texture(htx_f3d *f3d, htx_gfx command)
{
    uint32_t least_slope = f3d->view.traits & F3D_FAST3D ? field(command.w0, 16, 8) : 0;
    if (least_slope != f3d->queue.least_depth_slope)
        htx_f3d_write_triangles(f3d);
    f3d->queue.least_depth_slope = least_slope;
    f3d->texture = command.w0;
    f3d->view.texture_scale = command.w1;
    set_mode(f3d, (f3d->first_mode & ~(uint32_t)TEXTURE_ON) | (command.w0 % 2 ? TEXTURE_ON : 0));
}

void htx_first_execute(htx_f3d *f3d, htx_list_op op, htx_gfx command)
{
    switch (op) {
    case HTX_G_VERTEX: load_vertices(f3d, command); break;
    case HTX_G_MODIFY_VERTEX:
        htx_first_modify_vertex(f3d, command.w0 % 2 ? UINT32_MAX : field(command.w0, 1, 11),
                                field(command.w0, 16, 8), command.w1);
        break;
    case HTX_G_CULL_DISPLAY_LIST: cull_list(f3d, command); break;
    case HTX_G_BRANCH_Z: branch_unless_farther(f3d, command); break;
    case HTX_G_MATRIX: htx_first_matrix(f3d, command); break;
    case HTX_G_POP_MATRIX: htx_first_pop_matrix(f3d); break;
    case HTX_G_MOVE_MEM: htx_first_move_memory(f3d, command); break;
    case HTX_G_MOVE_WORD: htx_first_move_word(f3d, command); break;
    case HTX_G_SET_GEOMETRY_MODE: set_mode(f3d, f3d->first_mode | command.w1); break;
    case HTX_G_CLEAR_GEOMETRY_MODE: set_mode(f3d, f3d->first_mode & ~command.w1); break;
    case HTX_G_TEXTURE: set_texture(f3d, command); break;
    case HTX_G_PERSP_NORMALIZE: f3d->view.w_scale_0_16 = command.w1 & 0xFFFF; break;
    case HTX_G_HALF_CONTINUED: htx_f3d_refuse(f3d, "it sends an RDP command in pieces"); break;
    default: htx_gbi_execute(f3d->gbi, op, command); break;
    }
}
