/* The second generation's commands that write to the microcode's data. They can name any place in
 * it; those outside the matrices, viewport, planes and lights are left to the interpreter. */
#include "lib/f3d/f3dex2.h"

/* MoveMem's indices. */
enum { TO_MODEL = 2, TO_PROJECTION = 6, TO_VIEWPORT = 8, TO_LIGHTS = 10, TO_COMBINED = 14 };

/* Matrix's flags. With MATRIX_LOADS they make such an index. */
enum { MATRIX_KEEPS_STACK = 1, MATRIX_LOADS = 2, MATRIX_PROJECTS = 4 };

/* A first word's size and offset, for one matrix. */
enum { WHOLE_MATRIX = (MATRIX_BYTES - 1) / 8 << 19 };

enum { LIGHT_BYTES = 4 * LIGHT_WORDS };

/* The stack has no end: what a push overwrites is the list's own business. */
static bool push_matrix(htx_f3d *f3d)
{
    uint32_t words[MATRIX_WORDS];
    uint32_t address = dma_address(f3d->matrix_stack);
    htx_f3d_pack_matrix(&f3d->view.model, words);
    f3d->matrix_stack += MATRIX_BYTES;
    return htx_gbi_store(f3d->gbi, address, words, MATRIX_BYTES);
}

void htx_f3dex2_matrix(htx_f3d *f3d, htx_gfx command)
{
    uint32_t words[MATRIX_WORDS];
    if ((command.w0 & 0xF9FFF8) != WHOLE_MATRIX) {
        htx_f3d_refuse_overwrite(f3d);
        return;
    }
    if (!(command.w0 & (MATRIX_KEEPS_STACK | MATRIX_PROJECTS)) && !push_matrix(f3d))
        return;
    if (fetch_structure(f3d->gbi, command.w1, words, MATRIX_BYTES))
        htx_f3d_apply_matrix(f3d, words, command.w0 & MATRIX_PROJECTS, command.w0 & MATRIX_LOADS);
}

void htx_f3dex2_pop_matrix(htx_f3d *f3d, htx_gfx command)
{
    uint32_t bottom = f3d->gbi->os_task[HTX_TASK_MATRIX_STACK];
    uint32_t top = f3d->matrix_stack - command.w1;
    if ((int32_t)(top - bottom) < 0)
        top = bottom;
    if (top == f3d->matrix_stack)
        return;
    f3d->matrix_stack = top;
    if ((command.w0 & 0xF9FFFE) == (WHOLE_MATRIX | TO_MODEL))
        htx_f3d_restore_matrix(f3d);
    else
        htx_f3d_refuse_overwrite(f3d);
}

/* Neither the combined matrix nor the aims of the lights follow what this changes. */
void htx_f3dex2_move_memory(htx_f3d *f3d, htx_gfx command)
{
    htx_f3d_view *view = &f3d->view;
    uint32_t offset = field(command.w0, 8, 9) * 8;
    uint32_t size = (field(command.w0, 19, 5) + 1) * 8;
    uint32_t words[64];
    if (!fetch_structure(f3d->gbi, command.w1, words, size))
        return;
    switch (command.w0 & 0xFE) {
    case TO_MODEL: htx_f3d_write_matrix(f3d, &view->model, offset, words, size); break;
    case TO_PROJECTION: htx_f3d_write_matrix(f3d, &view->projection, offset, words, size); break;
    case TO_COMBINED: htx_f3d_write_matrix(f3d, &view->combined, offset, words, size); break;
    case TO_VIEWPORT:
        htx_f3d_write_bytes(f3d, view->viewport, sizeof view->viewport, offset, words, size);
        break;
    case TO_LIGHTS:
        htx_f3d_write_bytes(f3d, view->lights, sizeof view->lights, offset, words, size);
        break;
    default: htx_f3d_refuse_overwrite(f3d); break;
    }
}

/* The count comes as the lights' size. One that the microcode cannot use becomes 0. */
static void set_light_count(htx_f3d *f3d, uint32_t word)
{
    uint32_t size = word & 0xFF;
    bool usable = size % LIGHT_BYTES == 0 && size / LIGHT_BYTES <= LIGHTS_MAX;
    f3d->view.light_count = usable ? size / LIGHT_BYTES : 0;
    f3d->aims_are_stale = field(word, 8, 8) == 0;
}

void htx_f3dex2_move_word(htx_f3d *f3d, htx_gfx command)
{
    htx_gbi *gbi = f3d->gbi;
    htx_f3d_view *view = &f3d->view;
    htx_word_place place = place_of_word(gbi, command.w0);
    uint32_t word = command.w1;
    if (move_segment(gbi, place, word))
        return;
    switch (place.index) {
    case HTX_MW_MATRIX: htx_f3d_write_matrix(f3d, &view->combined, place.offset, &word, 4); break;
    case HTX_MW_CLIP:
        htx_f3d_write_bytes(f3d, view->planes, sizeof view->planes, place.offset, &word, 4);
        break;
    case HTX_MW_FOG: htx_f3d_write_bytes(f3d, &view->fog, 4, place.offset, &word, 4); break;
    case HTX_MW_LIGHTCOL:
        htx_f3d_write_bytes(f3d, view->lights, sizeof view->lights,
                            FIRST_LIGHT * LIGHT_BYTES + place.offset, &word, 4);
        break;
    case HTX_MW_NUMLIGHT:
        if (htx_f3d_fits(f3d, place.offset, 4, 4))
            set_light_count(f3d, word);
        break;
    case HTX_MW_FORCEMTX:
        if (htx_f3d_fits(f3d, place.offset, 4, 4))
            f3d->combined_is_stale = field(word, 16, 8) == 0;
        break;
    case HTX_MW_PERSPNORM:
        /* The word's other half lands on the end of the last RDPHalf1. */
        if (htx_f3d_fits(f3d, place.offset, 4, 4)) {
            view->w_scale_0_16 = word & 0xFFFF;
            gbi->half_1 = (gbi->half_1 & 0xFFFF0000) | word >> 16;
        }
        break;
    default: htx_f3d_refuse_overwrite(f3d); break;
    }
}
