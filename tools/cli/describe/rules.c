#include "tools/cli/describe/rules.h"

#include <string.h>

PRINTF_LIKE(4)
static void warn_if(rule_checker *checker, bool broken, const char *rule, const char *format, ...)
{
    if (!broken)
        return;
    char text[256];
    FORMAT_LINE(text, format);
    checker->broken(checker->user, rule, text);
}

static uint32_t physical(htx_context *context, uint32_t address)
{
    htx_task_state task;
    htx_get_task_state(context, &task);
    return (task.segment[bits_of(address, 24, 4)] + address) & 0xFFFFFF;
}

static void check_alignment(rule_checker *checker, const char *what, uint32_t address)
{
    warn_if(checker, address % 8, "alignment", "%s, 0x%06X, is not a multiple of 8", what, address);
}

/* LoadBlock finds rows by adding dxt for each word, and has to find them where they are. Returns
 * the first row at which it goes wrong, or 0. */
static uint32_t row_lost_by_block(uint32_t row_words, uint32_t dxt, uint32_t words)
{
    for (uint32_t word = 0; row_words && word < words; word++)
        if ((word * dxt >> 11 ^ word / row_words) & 1)
            return word / row_words + 1;
    return 0;
}

static void check_copy_bg(rule_checker *checker, const htx_bg *bg, uint32_t row_words)
{
    warn_if(checker, (bg->image_x_10_5 | bg->image_y_10_5) % 32, "copy-fraction",
            "copy mode needs a whole imageX and imageY");
    if (bg->load == HTX_BGLT_LOADBLOCK && row_words) {
        uint32_t lost =
            row_lost_by_block(row_words, HTX_GS_CALC_DXT(row_words), bg->copy.h / 4U * row_words);
        warn_if(checker, lost, "loadblock-width",
                "LoadBlock cannot load an imageW of %g: it goes wrong in row %u of each strip",
                bg->image_w_10_2 / 4.0, lost - 1);
    }
    warn_if(checker, bg->copy.size_w != 2 * row_words || !bg->copy.w || !bg->copy.h, "init-bg",
            "the tmem fields do not go with this image: guS2DInitBg sets them");
}

static void check_bg(rule_checker *checker, const list_command *command, uint32_t image,
                     htx_cycle cycle)
{
    const htx_bg *bg = &command->bg;
    bool copy = command->entry.op == HTX_G_BG_RECT_COPY;
    uint32_t word_10_2 = 64U >> (bg->size & 3);
    double image_w = bg->image_w_10_2 / 4.0;
    double frame_w = bg->frame_w_10_2 / 4.0;
    check_alignment(checker, "imagePtr", image);
    warn_if(checker, bg->image_w_10_2 % word_10_2, "alignment",
            "imageW, %g, is not a multiple of %u texels, which is 8 bytes", image_w, word_10_2 / 4);
    warn_if(checker, copy != (cycle == HTX_COPY) || cycle == HTX_FILL, "cycle-type",
            copy ? "BgRectCopy needs copy mode" : "BgRect1Cyc needs one-cycle mode");
    warn_if(checker, bg->flip & ~(uint32_t)HTX_FLIP_S, "ignored-flag",
            "imageFlip is 0x%X, and a background can only be flipped in S", bg->flip);

    /* A scaled frame is cut to its image, so only an unscaled one can outgrow it. */
    if (copy || bg->scale.w_5_10 == 1024) {
        bool too_wide = bg->frame_w_10_2 > bg->image_w_10_2;
        warn_if(checker, too_wide, "frame-size", "frameW, %g, is more than imageW, %g", frame_w,
                image_w);
        warn_if(checker,
                !too_wide && bg->image_x_10_5 && bg->frame_w_10_2 + word_10_2 > bg->image_w_10_2,
                "frame-size", "to scroll in X, imageW, %g, must be at least frameW, %g, plus %u",
                image_w, frame_w, word_10_2 / 4);
    }
    if (copy) {
        warn_if(checker, bg->frame_h_10_2 > bg->image_h_10_2, "frame-size",
                "frameH, %g, is more than imageH, %g", bg->frame_h_10_2 / 4.0,
                bg->image_h_10_2 / 4.0);
        check_copy_bg(checker, bg, bg->image_w_10_2 / word_10_2);
    } else {
        warn_if(checker, image < 0x1000, "image-address",
                "imagePtr, 0x%06X, is in the first 4 KiB of RDRAM", image);
        warn_if(checker, !bg->scale.w_5_10 || !bg->scale.h_5_10, "zero-scale", "a scale is zero");
    }
}

static uint32_t words_loaded(const htx_texture *texture)
{
    if (texture->type == HTX_OBJLT_TXTRTILE)
        return (texture->length + 1U) / 4 * (texture->rows / 4U + 1);
    return texture->length + 1U;
}

static void check_texture(rule_checker *checker, const htx_texture *texture, uint32_t image)
{
    uint32_t end = texture->tmem + words_loaded(texture);
    check_alignment(checker, "the texture's image", image);
    warn_if(checker, end > TMEM_WORDS, "tmem-overflow", "the load ends at word %u, and TMEM has %d",
            end, TMEM_WORDS);
    warn_if(checker, texture->type == HTX_OBJLT_TLUT && texture->tmem < TMEM_WORDS / 2,
            "tlut-address", "phead is %u, and palettes start at 256", texture->tmem);
    for (uint32_t word = texture->tmem; word < end && word < TMEM_WORDS; word++)
        checker->loaded[word] = *texture;
}

static void check_sprite(rule_checker *checker, const list_command *command, htx_cycle cycle)
{
    const htx_sprite *sprite = &command->sprite;
    htx_list_op op = command->entry.op;
    warn_if(checker, !sprite->scale_w_5_10 || !sprite->scale_h_5_10, "zero-scale",
            "a scale is zero");
    warn_if(checker,
            cycle == HTX_COPY && (op == HTX_G_OBJ_SPRITE || op == HTX_G_OBJ_LOAD_TX_SPRITE),
            "cycle-type", "ObjSprite does not work in copy mode");
    warn_if(checker, cycle == HTX_COPY && checker->render_mode & HTX_OBJRM_BILERP, "copy-fraction",
            "copy mode has no filter, so G_OBJRM_BILERP only moves the texture");
    warn_if(checker, sprite->flags & ~(uint32_t)(HTX_FLIP_S | HTX_FLIP_T), "ignored-flag",
            "imageFlags is 0x%02X, and the microcode ignores all but FLIPS and FLIPT",
            sprite->flags);

    const htx_texture *load = &checker->loaded[sprite->tmem % TMEM_WORDS];
    if (!load->type || load->type == HTX_OBJLT_TLUT || !sprite->stride)
        return;
    uint32_t row = (sprite->tmem % TMEM_WORDS - (uint32_t)load->tmem) / sprite->stride;
    warn_if(checker, row & 1, "odd-row",
            "imageAdrs is in row %u of its texture, and TMEM stores odd rows differently", row);
    /* A tline of zero is for an image whose odd rows are swapped already. */
    if (load->type == HTX_OBJLT_TXTRBLOCK && load->rows && sprite->size < HTX_32BIT) {
        uint32_t lost = row_lost_by_block(sprite->stride, load->rows, words_loaded(load));
        warn_if(checker, lost, "loadblock-width",
                "LoadBlock with a tline of %u goes wrong in row %u of a texture %u words wide",
                load->rows, lost - 1, sprite->stride);
    }
}

static void check_render_mode(rule_checker *checker, uint32_t flags)
{
    static const char *const ignored[] = {"NOTXCLAMP", "XLU", "ANTIALIAS"};
    const uint32_t both_shrinks = HTX_OBJRM_SHRINKSIZE_1 | HTX_OBJRM_SHRINKSIZE_2;
    for (unsigned i = 0; i < COUNT(ignored); i++)
        warn_if(checker, flags >> i & 1, "ignored-flag", "the microcode ignores G_OBJRM_%s",
                ignored[i]);
    warn_if(checker, (flags & both_shrinks) == both_shrinks, "render-mode",
            "G_OBJRM_SHRINKSIZE_1 and G_OBJRM_SHRINKSIZE_2 cannot go together");
    checker->render_mode = flags;
}

void check_list_command(rule_checker *checker, htx_context *context, const list_command *command)
{
    const htx_list_entry *entry = &command->entry;
    htx_task_state task;
    htx_get_task_state(context, &task);
    htx_cycle cycle = (htx_cycle)bits_of(task.other_modes[0], 20, 2);

    if (entry->op == HTX_G_OBJ_RENDER_MODE)
        check_render_mode(checker, entry->command.w1);
    else if (entry->op != HTX_G_UNKNOWN && entry->op <= HTX_G_DISPLAY_LIST)
        check_alignment(checker, "the operand", physical(context, entry->command.w1));
    if (command->has_bg) {
        check_bg(checker, command, physical(context, command->bg.address), cycle);
        memset(checker->loaded, 0, sizeof checker->loaded);
    }
    if (command->has_texture)
        check_texture(checker, &command->texture, physical(context, command->texture.address));
    if (command->has_sprite)
        check_sprite(checker, command, cycle);
    if (entry->op == HTX_G_RDP &&
        htx_command_reach(context, (const uint32_t[]){entry->command.w0, entry->command.w1}).loads)
        memset(checker->loaded, 0, sizeof checker->loaded);
}

void check_rdp_command(rule_checker *checker, htx_context *context, const uint32_t *words)
{
    if (opcode_in(words) != HTX_OP_TEXTURE_RECTANGLE)
        return;
    htx_registers chip;
    htx_get_registers(context, &chip);
    double step = (int16_t)(words[3] >> 16) / 4096.0; /* copy mode takes four texels a step */
    warn_if(checker, cycle_in(&chip) == HTX_COPY && step != 1 && step != -1, "copy-scale",
            "copy mode cannot scale in X, and the scale is %g", step);
}
