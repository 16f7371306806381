/* The microcode's state: how it starts, what sets it, and its saved form. */
#include "lib/s2dex/builds.h"
#include "lib/s2dex/s2dex.h"

#include <string.h>

/* The half-texel correction, and all else that the render mode does to sprites.
 *
 * Point sampling gives a pixel the texel under its top left corner, so S and T start at 0 and
 * sprites move by whole pixels. The bilinear filter gives a texel in full only at its own top left
 * corner, and blends towards the next from there. To centre the blend on the texel, S and T start
 * half a texel early, and the sprite starts half a pixel early; it then moves by quarter pixels. */
void htx_s2dex_set_render_mode(htx_s2dex *s2dex, uint32_t flags)
{
    enum { HALF_TEXEL = 16, WIDENING = 12, HALF_PIXEL = 2, ROUNDING = 1 };
    bool bilerp = flags & HTX_OBJRM_BILERP;
    int32_t inset_10_5 = HALF_TEXEL * (int32_t)field(flags, 4, 2);
    /* Shrinking by half a texel undoes the early start, on the screen too. */
    int32_t early_10_2 = flags & HTX_OBJRM_SHRINKSIZE_1 ? 0 : -HALF_PIXEL;

    s2dex->render_mode = flags;
    s2dex->correction = (htx_correction){
        .first_texel_10_5 = inset_10_5 - (bilerp ? HALF_TEXEL : 0),
        .inset_10_5 = inset_10_5,
        .trim_10_5 = 2 * inset_10_5 - (flags & HTX_OBJRM_WIDEN ? WIDENING : 0),
        .rectangle_bias_10_2 = bilerp ? early_10_2 : ROUNDING,
        .corner_bias_10_2 = early_10_2,
        .origin_bias_10_2 = bilerp ? 0 : ROUNDING,
        .position_mask = bilerp ? ~0 : ~3,
    };
}

void htx_s2dex_reset(htx_s2dex *s2dex)
{
    memset(s2dex->status, 0, sizeof s2dex->status);
    s2dex->matrix = (htx_matrix){.a_15_16 = 1 << 16,
                                 .d_15_16 = 1 << 16,
                                 .sub = {.base_scale_x_5_10 = 1024, .base_scale_y_5_10 = 1024}};
    htx_s2dex_set_render_mode(s2dex, 0);
    s2dex->sprite_tile = HTX_TILE_ODD;
    s2dex->last_tile = HTX_TILE_NONE;
}

static void archive_words(htx_archive *archive, uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARCHIVE(archive, words[i], 0, UINT32_MAX);
}

static void archive_task(htx_archive *archive, htx_task_state *task)
{
    ARCHIVE(archive, task->next, 0, UINT32_MAX);
    ARCHIVE(archive, task->depth, 0, HTX_NESTING_MAX);
    archive_words(archive, task->stack, HTX_NESTING_MAX);
    archive_words(archive, task->segment, 16);
    archive_words(archive, task->other_modes, 2);
    archive_words(archive, task->scissor, 2);
    ARCHIVE(archive, task->ucode_text, 0, UINT32_MAX);
    ARCHIVE(archive, task->ucode_data, 0, UINT32_MAX);
    ARCHIVE(archive, task->ucode_data_size, 0, UINT32_MAX);
    if (!task_state_is_valid(task))
        archive->damaged = true;
}

static void archive_matrix(htx_archive *archive, htx_matrix *matrix)
{
    ARCHIVE(archive, matrix->a_15_16, INT32_MIN, INT32_MAX);
    ARCHIVE(archive, matrix->b_15_16, INT32_MIN, INT32_MAX);
    ARCHIVE(archive, matrix->c_15_16, INT32_MIN, INT32_MAX);
    ARCHIVE(archive, matrix->d_15_16, INT32_MIN, INT32_MAX);
    ARCHIVE(archive, matrix->sub.x_10_2, INT16_MIN, INT16_MAX);
    ARCHIVE(archive, matrix->sub.y_10_2, INT16_MIN, INT16_MAX);
    ARCHIVE(archive, matrix->sub.base_scale_x_5_10, 0, UINT16_MAX);
    ARCHIVE(archive, matrix->sub.base_scale_y_5_10, 0, UINT16_MAX);
}

void htx_s2dex_archive(htx_s2dex *s2dex, htx_archive *archive, bool commit)
{
    htx_gbi *gbi = s2dex->gbi;
    htx_s2dex state = *s2dex;
    htx_generation generation = generation_of(s2dex);
    htx_task_state task = gbi->task;
    uint32_t half[] = {gbi->half_0[0], gbi->half_0[1], gbi->half_1};
    ARCHIVE(archive, generation, HTX_S2DEX1, HTX_S2DEX2);
    archive_task(archive, &task);
    archive_words(archive, half, 3);
    archive_words(archive, state.status, 4);
    archive_matrix(archive, &state.matrix);
    ARCHIVE(archive, state.render_mode, 0, UINT32_MAX);
    ARCHIVE(archive, state.sprite_tile, HTX_TILE_EVEN, HTX_TILE_ODD);
    ARCHIVE(archive, state.last_tile, HTX_TILE_EVEN, HTX_TILE_NONE);
    ARCHIVE(archive, state.behind_chip, 0, 1);
    if (commit) {
        *s2dex = state;
        htx_s2dex_set_render_mode(s2dex, state.render_mode);
        gbi->build = build_of_generation(generation);
        gbi->task = task;
        set_scissor(gbi, task.scissor[0], task.scissor[1]);
        put(gbi->half_0, half[0], half[1]);
        gbi->half_1 = half[2];
    }
}
