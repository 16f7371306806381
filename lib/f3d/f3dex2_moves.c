/* The second generation's commands that move its data. They can name any place in DMEM; those
 * outside the parts that are named here are left to the interpreter. */
#include "lib/f3d/f3dex2.h"

/* Addresses in DMEM. */
enum {
    AT_MODEL = 0x000,
    AT_PROJECTION = 0x040,
    AT_COMBINED = 0x080,
    AFTER_MATRICES = 0x0C0,
    AT_VIEWPORT = 0x0E0,
    AT_SEGMENTS = 0x0F8,
    AT_PLANES = 0x180,
    AT_FOG = 0x1E0,
    AT_LIGHTS = 0x1F0
};

/* MoveMem's indices. */
enum { TO_MODEL = 2, TO_PROJECTION = 6, TO_VIEWPORT = 8, TO_LIGHTS = 10, TO_COMBINED = 14 };

/* Matrix's flags. With MATRIX_LOADS they make such an index. */
enum { MATRIX_KEEPS_STACK = 1, MATRIX_LOADS = 2, MATRIX_PROJECTS = 4 };

/* The bits of a first word that give the size and the offset, and their value for one matrix. */
enum { SIZE_AND_OFFSET = 0xFBFFE0, WHOLE_MATRIX = (MATRIX_BYTES - 1) / 8 << 19 };

enum { MOVE_MAX = 256 };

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
    if ((command.w0 & (SIZE_AND_OFFSET | 0x18)) != WHOLE_MATRIX) {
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
    if ((command.w0 & (SIZE_AND_OFFSET | 0x1E)) == (WHOLE_MATRIX | TO_MODEL))
        htx_f3d_restore_matrix(f3d);
    else
        htx_f3d_refuse_overwrite(f3d);
}

/* The words that are kept as DMEM has them, if they hold all of these bytes. */
static uint32_t *plain_words(htx_f3d *f3d, uint32_t address, uint32_t size)
{
#define PART(address, member) {address, sizeof(member), (uint32_t *)&(member)}
    htx_f3d_view *view = &f3d->view;
    const struct {
        uint32_t address, size, *words;
    } parts[] = {PART(AT_LIGHTS, view->lights), PART(AT_VIEWPORT, view->viewport),
                 PART(AT_FOG, view->fog), PART(AT_PLANES, view->planes),
                 PART(AT_SEGMENTS, f3d->gbi->task.segment)};
    for (size_t i = 0; i < sizeof parts / sizeof *parts && address % 4 == 0; i++)
        if (address >= parts[i].address && address + size <= parts[i].address + parts[i].size)
            return parts[i].words + (address - parts[i].address) / 4;
    return NULL;
}

static htx_f3d_matrix *matrix_at(htx_f3d *f3d, uint32_t address)
{
    htx_f3d_view *view = &f3d->view;
    return address < AT_PROJECTION ? &view->model
           : address < AT_COMBINED ? &view->projection
                                   : &view->combined;
}

/* Neither the combined matrix nor the aims of the lights follow what this changes. */
static void write_data(htx_f3d *f3d, uint32_t address, const uint32_t *words, uint32_t size)
{
    if (address + size > AFTER_MATRICES) {
        f3d->lights_unchanged = false;
        uint32_t *to = plain_words(f3d, address, size);
        if (to)
            memcpy(to, words, size);
        else
            htx_f3d_refuse_overwrite(f3d);
        return;
    }
    for (uint32_t part; size > 0; address += part, words += part / 4, size -= part) {
        uint32_t offset = address % MATRIX_BYTES;
        part = size < MATRIX_BYTES - offset ? size : MATRIX_BYTES - offset;
        htx_f3d_write_matrix(f3d, matrix_at(f3d, address), offset, words, part);
    }
}

static void load_data(htx_f3d *f3d, uint32_t address, uint32_t segmented, uint32_t size)
{
    uint32_t words[MOVE_MAX / 4];
    if (size > MOVE_MAX)
        htx_f3d_refuse_overwrite(f3d);
    else if (fetch_structure(f3d->gbi, segmented, words, size))
        write_data(f3d, address, words, size);
}

void htx_f3dex2_move_memory(htx_f3d *f3d, htx_gfx command)
{
    uint32_t address = field(command.w0, 8, 10) * 8;
    switch (command.w0 & 0xFE) {
    case TO_MODEL: address += AT_MODEL; break;
    case TO_PROJECTION: address += AT_PROJECTION; break;
    case TO_COMBINED: address += AT_COMBINED; break;
    case TO_VIEWPORT: address += AT_VIEWPORT; break;
    case TO_LIGHTS: address += AT_LIGHTS; break;
    default: htx_f3d_refuse_overwrite(f3d); return;
    }
    load_data(f3d, address, command.w1, (field(command.w0, 19, 5) + 1) * 8);
}

/* The lights cannot be saved, since the microcode leaves bytes beside their aims. */
static void save_data(htx_f3d *f3d, uint32_t address, uint32_t segmented, uint32_t size)
{
    uint32_t matrices[AFTER_MATRICES / 4];
    const uint32_t *words = NULL;
    if (address + size <= AFTER_MATRICES) {
        for (uint32_t at = 0; at < AFTER_MATRICES; at += MATRIX_BYTES)
            htx_f3d_pack_matrix(matrix_at(f3d, at), matrices + at / 4);
        words = matrices + address / 4;
    } else if (address + size <= AT_FOG) {
        words = plain_words(f3d, address, size);
    }
    if (words)
        htx_gbi_store(f3d->gbi, dma_address(resolve_segment(f3d->gbi, segmented)), words, size);
    else
        htx_f3d_refuse(f3d, "it would read other data of the microcode's");
}

void htx_f3dex2_dma(htx_f3d *f3d, htx_gfx command)
{
    uint32_t address = field(command.w0, 13, 10) * 8;
    uint32_t size = (field(command.w0, 3, 9) + 1) * 8;
    (bit(command.w0, 23) ? save_data : load_data)(f3d, address, command.w1, size);
}

/* The count comes as the lights' size. One that the microcode cannot use becomes 0. */
static void set_light_count(htx_f3d *f3d, uint32_t word)
{
    uint32_t size = word & 0xFF;
    bool usable = size % LIGHT_BYTES == 0 && size / LIGHT_BYTES <= LIGHTS_MAX;
    f3d->view.light_count = usable ? size / LIGHT_BYTES : 0;
    f3d->aims_are_stale = field(word, 8, 8) == 0;
    f3d->lights_unchanged = false;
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
    case HTX_MW_MATRIX: write_data(f3d, AT_COMBINED + place.offset, &word, 4); break;
    case HTX_MW_CLIP: write_data(f3d, AT_PLANES + place.offset, &word, 4); break;
    case HTX_MW_FOG: write_data(f3d, AT_FOG + place.offset, &word, 4); break;
    case HTX_MW_LIGHTCOL:
        write_data(f3d, AT_LIGHTS + FIRST_LIGHT * LIGHT_BYTES + place.offset, &word, 4);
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
