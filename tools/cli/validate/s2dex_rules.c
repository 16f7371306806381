/* The S2DEX manual's rules. Their sentences give the structures' numbers, so they stand with the
 * checks. */
#include "tools/cli/validate/rules.h"

#include <string.h>

enum {
    ALIGNMENT,
    COPY_FRACTION,
    LOADBLOCK_WIDTH,
    INIT_BG,
    CYCLE_TYPE,
    IGNORED_FLAG,
    FRAME_SIZE,
    IMAGE_ADDRESS,
    ZERO_SCALE,
    TMEM_OVERFLOW,
    TLUT_ADDRESS,
    ODD_ROW,
    RENDER_MODE
};

static const rule rules[] = {
    [ALIGNMENT] = {"alignment", SEVERITY_WARNING, .text = NULL},
    [COPY_FRACTION] = {"copy-fraction", SEVERITY_WARNING, .text = NULL},
    [LOADBLOCK_WIDTH] = {"loadblock-width", SEVERITY_WARNING, .text = NULL},
    [INIT_BG] = {"init-bg", SEVERITY_WARNING, .text = NULL},
    [CYCLE_TYPE] = {"cycle-type", SEVERITY_WARNING, .causes = {OTHER_MODES}},
    [IGNORED_FLAG] = {"ignored-flag", SEVERITY_WARNING, .text = NULL},
    [FRAME_SIZE] = {"frame-size", SEVERITY_WARNING, .text = NULL},
    [IMAGE_ADDRESS] = {"image-address", SEVERITY_WARNING, .text = NULL},
    [ZERO_SCALE] = {"zero-scale", SEVERITY_WARNING, .text = NULL},
    [TMEM_OVERFLOW] = {"tmem-overflow", SEVERITY_WARNING, .text = NULL},
    [TLUT_ADDRESS] = {"tlut-address", SEVERITY_WARNING, .text = NULL},
    [ODD_ROW] = {"odd-row", SEVERITY_WARNING, .text = NULL},
    [RENDER_MODE] = {"render-mode", SEVERITY_WARNING, .text = NULL},
};

static void check_alignment(validator *self, const char *what, uint32_t address)
{
    break_if(self, address % 8, &rules[ALIGNMENT], "%s, 0x%06X, is not a multiple of 8", what,
             address);
}

/* LoadBlock finds rows by adding dxt for each word, and has to find them where they are. Returns
 * the first row at which it goes wrong, or 0. */
static uint32_t row_lost_by_block(uint32_t row_words, uint32_t dxt, uint32_t words)
{
    if (row_words * dxt == 1 << 11)
        return 0;
    for (uint32_t row = 0, first = 0; row_words && first < words; row++, first += row_words) {
        uint32_t last = first + row_words < words ? first + row_words - 1 : words - 1;
        if (first * dxt >> 11 != last * dxt >> 11 || (first * dxt >> 11 ^ row) & 1)
            return row + 1;
    }
    return 0;
}

static void check_copy_bg(validator *self, const htx_bg *bg, uint32_t row_words)
{
    break_if(self, (bg->image_x_10_5 | bg->image_y_10_5) % 32, &rules[COPY_FRACTION],
             "copy mode needs a whole imageX and imageY");
    if (bg->load == HTX_BGLT_LOADBLOCK && row_words) {
        uint32_t lost =
            row_lost_by_block(row_words, HTX_GS_CALC_DXT(row_words), bg->copy.h / 4U * row_words);
        break_if(self, lost, &rules[LOADBLOCK_WIDTH],
                 "LoadBlock cannot load an imageW of %g: it goes wrong in row %u of each strip",
                 bg->image_w_10_2 / 4.0, lost - 1);
    }
    break_if(self, bg->copy.size_w != 2 * row_words || !bg->copy.w || !bg->copy.h, &rules[INIT_BG],
             "the tmem fields do not go with this image: guS2DInitBg sets them");
}

static void check_bg(validator *self, const list_command *command, uint32_t image, htx_cycle cycle)
{
    const htx_bg *bg = &command->bg;
    bool copy = command->entry.op == HTX_G_BG_RECT_COPY;
    uint32_t word_10_2 = 64U >> (bg->size & 3);
    double image_w = bg->image_w_10_2 / 4.0;
    double frame_w = bg->frame_w_10_2 / 4.0;
    check_alignment(self, "imagePtr", image);
    break_if(self, bg->image_w_10_2 % word_10_2, &rules[ALIGNMENT],
             "imageW, %g, is not a multiple of %u texels, which is 8 bytes", image_w,
             word_10_2 / 4);
    break_if(self, copy != (cycle == HTX_COPY) || cycle == HTX_FILL, &rules[CYCLE_TYPE],
             copy ? "BgRectCopy needs copy mode" : "BgRect1Cyc needs one-cycle mode");
    break_if(self, bg->flip & ~(uint32_t)HTX_FLIP_S, &rules[IGNORED_FLAG],
             "imageFlip is 0x%X, and a background can only be flipped in S", bg->flip);

    /* A scaled frame is cut to its image, so only an unscaled one can outgrow it. */
    if (copy || bg->scale.w_5_10 == 1024) {
        bool too_wide = bg->frame_w_10_2 > bg->image_w_10_2;
        break_if(self, too_wide, &rules[FRAME_SIZE], "frameW, %g, is more than imageW, %g", frame_w,
                 image_w);
        break_if(
            self, !too_wide && bg->image_x_10_5 && bg->frame_w_10_2 + word_10_2 > bg->image_w_10_2,
            &rules[FRAME_SIZE], "to scroll in X, imageW, %g, must be at least frameW, %g, plus %u",
            image_w, frame_w, word_10_2 / 4);
    }
    if (copy) {
        break_if(self, bg->frame_h_10_2 > bg->image_h_10_2, &rules[FRAME_SIZE],
                 "frameH, %g, is more than imageH, %g", bg->frame_h_10_2 / 4.0,
                 bg->image_h_10_2 / 4.0);
        check_copy_bg(self, bg, bg->image_w_10_2 / word_10_2);
    } else {
        break_if(self, image < 0x1000, &rules[IMAGE_ADDRESS],
                 "imagePtr, 0x%06X, is in the first 4 KiB of RDRAM", image);
        break_if(self, !bg->scale.w_5_10 || !bg->scale.h_5_10, &rules[ZERO_SCALE],
                 "a scale is zero");
    }
}

static uint32_t words_loaded(const htx_texture *texture)
{
    if (texture->type == HTX_OBJLT_TXTRTILE)
        return (texture->length + 1U) / 4 * (texture->rows / 4U + 1);
    return texture->length + 1U;
}

static void check_texture(validator *self, const htx_texture *texture, uint32_t image)
{
    uint32_t end = texture->tmem + words_loaded(texture);
    check_alignment(self, "the texture's image", image);
    break_if(self, end > TMEM_WORDS, &rules[TMEM_OVERFLOW],
             "the load ends at word %u, and TMEM has %d", end, TMEM_WORDS);
    break_if(self, texture->type == HTX_OBJLT_TLUT && texture->tmem < TMEM_WORDS / 2,
             &rules[TLUT_ADDRESS], "phead is %u, and palettes start at 256", texture->tmem);
    for (uint32_t word = texture->tmem; word < end && word < TMEM_WORDS; word++)
        self->s2dex_loads[word] = *texture;
}

static void check_sprite(validator *self, const list_command *command, htx_cycle cycle)
{
    const htx_sprite *sprite = &command->sprite;
    htx_list_op op = command->entry.op;
    break_if(self, !sprite->scale_w_5_10 || !sprite->scale_h_5_10, &rules[ZERO_SCALE],
             "a scale is zero");
    break_if(self, cycle == HTX_COPY && (op == HTX_G_OBJ_SPRITE || op == HTX_G_OBJ_LOAD_TX_SPRITE),
             &rules[CYCLE_TYPE], "ObjSprite does not work in copy mode");
    break_if(self, cycle == HTX_COPY && self->list.render_mode & HTX_OBJRM_BILERP,
             &rules[COPY_FRACTION],
             "copy mode has no filter, so G_OBJRM_BILERP only moves the texture");
    break_if(self, sprite->flags & ~(uint32_t)(HTX_FLIP_S | HTX_FLIP_T), &rules[IGNORED_FLAG],
             "imageFlags is 0x%02X, and the microcode ignores all but FLIPS and FLIPT",
             sprite->flags);

    const htx_texture *load = &self->s2dex_loads[sprite->tmem % TMEM_WORDS];
    if (!load->type || load->type == HTX_OBJLT_TLUT || !sprite->stride)
        return;
    uint32_t row = (sprite->tmem % TMEM_WORDS - (uint32_t)load->tmem) / sprite->stride;
    break_if(self, row & 1, &rules[ODD_ROW],
             "imageAdrs is in row %u of its texture, and TMEM stores odd rows differently", row);
    /* A tline of zero is for an image whose odd rows are swapped already. */
    if (load->type == HTX_OBJLT_TXTRBLOCK && load->rows && sprite->size < HTX_32BIT) {
        uint32_t lost = row_lost_by_block(sprite->stride, load->rows, words_loaded(load));
        break_if(self, lost, &rules[LOADBLOCK_WIDTH],
                 "LoadBlock with a tline of %u goes wrong in row %u of a texture %u words wide",
                 load->rows, lost - 1, sprite->stride);
    }
}

static void check_render_mode(validator *self, uint32_t flags)
{
    static const char *const ignored[] = {"NOTXCLAMP", "XLU", "ANTIALIAS"};
    const uint32_t both_shrinks = HTX_OBJRM_SHRINKSIZE_1 | HTX_OBJRM_SHRINKSIZE_2;
    for (unsigned i = 0; i < COUNT(ignored); i++)
        break_if(self, flags >> i & 1, &rules[IGNORED_FLAG], "the microcode ignores G_OBJRM_%s",
                 ignored[i]);
    break_if(self, (flags & both_shrinks) == both_shrinks, &rules[RENDER_MODE],
             "G_OBJRM_SHRINKSIZE_1 and G_OBJRM_SHRINKSIZE_2 cannot go together");
    self->list.render_mode = flags;
}

void check_s2dex_command(validator *self, const list_command *command, const htx_task_state *task)
{
    const htx_list_entry *entry = &command->entry;
    if (entry->op == HTX_G_OBJ_RENDER_MODE)
        check_render_mode(self, entry->command.w1);
    if (entry->op == HTX_G_RDP && is_load(&entry->command.w0))
        memset(self->s2dex_loads, 0, sizeof self->s2dex_loads);
    if (!points_to_memory(entry))
        return;
    htx_cycle cycle = (htx_cycle)bits_of(task->other_modes[0], 20, 2);
    if (command->has_bg) {
        check_bg(self, command, physical(task, command->bg.address), cycle);
        memset(self->s2dex_loads, 0, sizeof self->s2dex_loads);
    }
    if (command->has_texture)
        check_texture(self, &command->texture, physical(task, command->texture.address));
    if (command->has_sprite)
        check_sprite(self, command, cycle);
}
