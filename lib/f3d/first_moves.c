/* The first generation's commands that write to the microcode's data. They can name any place in
 * it; those outside the matrices, viewport, planes, lights and vertices are left to the
 * interpreter. */
#include "lib/f3d/first.h"

/* Matrix's flags. */
enum { MATRIX_PROJECTS = 1 << 16, MATRIX_LOADS = 1 << 17, MATRIX_PUSHES = 1 << 18 };

/* MoveMem's indices, which are even. The combined matrix's first quarter comes after the others. */
enum {
    TO_VIEWPORT = 0x80,
    TO_LOOK_AT_T = 0x82,
    TO_LOOK_AT_S = 0x84,
    TO_LAST_LIGHT = 0x94,
    TO_SECOND_QUARTER = 0x98,
    TO_FIRST_QUARTER = 0x9E
};

enum { MOVED_BYTES = 16, LIGHT_STRIDE = 32, FAST3D_STACK_BYTES = 10 * MATRIX_BYTES };

/* The push is as long as the command's fetch. Lists ask for 64 bytes and so get 72, which takes in
 * the start of the projection. A full stack drops the push. */
static bool push_matrix(htx_f3d *f3d, uint32_t size)
{
    const uint32_t *task = f3d->gbi->os_task;
    uint32_t room =
        f3d->view.traits & F3D_FAST3D ? FAST3D_STACK_BYTES : task[HTX_TASK_MATRIX_STACK_SIZE];
    if (f3d->matrix_stack == task[HTX_TASK_MATRIX_STACK] + room)
        return true;
    uint32_t words[2 * MATRIX_WORDS];
    uint32_t address = dma_address(f3d->matrix_stack);
    htx_f3d_pack_matrix(&f3d->view.model, words);
    htx_f3d_pack_matrix(&f3d->view.projection, words + MATRIX_WORDS);
    f3d->matrix_stack += MATRIX_BYTES;
    return htx_gbi_store(f3d->gbi, address, words, size);
}

void htx_first_matrix(htx_f3d *f3d, htx_gfx command)
{
    uint32_t words[MATRIX_WORDS];
    uint32_t size = fetched_bytes(f3d, command.w0);
    if (size < MATRIX_BYTES || size > 2 * MATRIX_BYTES) {
        htx_f3d_refuse(f3d, "its length is not that of a matrix");
        return;
    }
    bool pushes = (command.w0 & (MATRIX_PUSHES | MATRIX_PROJECTS)) == MATRIX_PUSHES;
    if (fetch_structure(f3d->gbi, command.w1, words, MATRIX_BYTES) &&
        (!pushes || push_matrix(f3d, size)))
        htx_f3d_apply_matrix(f3d, words, command.w0 & MATRIX_PROJECTS, command.w0 & MATRIX_LOADS);
}

void htx_first_pop_matrix(htx_f3d *f3d)
{
    bool aims_are_stale = f3d->aims_are_stale || !(f3d->view.traits & F3D_EARLIEST);
    if (f3d->matrix_stack != f3d->gbi->os_task[HTX_TASK_MATRIX_STACK]) {
        f3d->matrix_stack -= MATRIX_BYTES;
        htx_f3d_restore_matrix(f3d);
    }
    f3d->aims_are_stale = aims_are_stale;
}

/* The microcode combines the matrices as soon as either changes, so this lands on their product. */
static void patch_combined(htx_f3d *f3d, uint32_t offset, const uint32_t *words, uint32_t size)
{
    if (f3d->combined_is_stale)
        htx_f3d_combine_matrices(f3d);
    htx_f3d_write_matrix(f3d, &f3d->view.combined, offset, words, size);
}

/* A new direction takes effect only when something else makes the aims stale. */
void htx_first_move_memory(htx_f3d *f3d, htx_gfx command)
{
    uint32_t words[MOVED_BYTES / 4];
    uint32_t index = field(command.w0, 16, 8);
    bool to_light = index >= TO_LOOK_AT_T && index <= TO_LAST_LIGHT;
    bool to_matrix = index >= TO_SECOND_QUARTER && index <= TO_FIRST_QUARTER;
    if (index % 2 || !(index == TO_VIEWPORT || to_light || to_matrix)) {
        htx_f3d_refuse_overwrite(f3d);
    } else if (fetched_bytes(f3d, command.w0) < MOVED_BYTES) {
        htx_f3d_refuse(f3d, "its length is less than the 16 bytes that it moves");
    } else if (!fetch_structure(f3d->gbi, command.w1, words, MOVED_BYTES)) {
        return;
    } else if (to_light) {
        uint32_t slot = index == TO_LOOK_AT_T   ? LOOK_AT_T
                        : index == TO_LOOK_AT_S ? LOOK_AT_S
                                                : (index - TO_LOOK_AT_T) / 2;
        memcpy(f3d->view.lights[slot], words, MOVED_BYTES);
        f3d->unset_lights &= ~(1U << slot);
        f3d->lights_unchanged = false;
    } else if (to_matrix) {
        uint32_t quarter = ((index - TO_SECOND_QUARTER) / 2 + 1) % 4;
        patch_combined(f3d, quarter * MOVED_BYTES, words, MOVED_BYTES);
    } else {
        memcpy(f3d->view.viewport, words, MOVED_BYTES);
    }
}

/* The count comes as the size of the lights and the ambient colour, under a flag for stale aims.
 * One that the microcode cannot use takes in a light that can never be loaded. */
static void set_light_count(htx_f3d *f3d, uint32_t word)
{
    f3d->aims_are_stale = bit(word, 31);
    uint32_t size = f3d->aims_are_stale ? field(word, 0, 12) : word;
    uint32_t count = size / LIGHT_STRIDE - 1;
    f3d->view.light_count =
        size % LIGHT_STRIDE == 0 && count <= LIGHTS_MAX ? count : LIGHTS_MAX + 1;
}

void htx_first_move_word(htx_f3d *f3d, htx_gfx command)
{
    htx_f3d_view *view = &f3d->view;
    htx_word_place place = place_of_word(f3d->gbi, command.w0);
    uint32_t word = command.w1;
    uint32_t light = place.offset / LIGHT_STRIDE;
    if (move_segment(f3d->gbi, place, word))
        return;
    f3d->lights_unchanged = false;
    if (place.index == HTX_MW_MATRIX)
        patch_combined(f3d, place.offset, &word, 4);
    else if (place.index == HTX_MW_CLIP)
        htx_f3d_write_bytes(f3d, view->planes, sizeof view->planes, place.offset, &word, 4);
    else if (place.index == HTX_MW_LIGHTCOL && light <= LIGHTS_MAX)
        htx_f3d_write_bytes(f3d, view->lights[FIRST_LIGHT + light], MOVED_BYTES,
                            place.offset % LIGHT_STRIDE, &word, 4);
    else if (place.index == HTX_MW_POINTS)
        htx_first_modify_vertex(f3d, place.offset / STORED_VERTEX_BYTES,
                                place.offset % STORED_VERTEX_BYTES, word);
    else if (place.index == HTX_MW_FOG && place.offset == 0)
        view->fog = word;
    else if (place.index == HTX_MW_NUMLIGHT && place.offset == 0)
        set_light_count(f3d, word);
    else if (place.index == HTX_MW_PERSPNORM && place.offset == 0 && !(view->traits & F3D_EARLIEST))
        view->w_scale_0_16 = word & 0xFFFF;
    else
        htx_f3d_refuse_overwrite(f3d);
}
