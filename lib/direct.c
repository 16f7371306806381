/* S2DEX operations called one at a time, on native structures. */
#include "lib/context.h"
#include "lib/gbi/walker.h"
#include "lib/rdp/decode.h"
#include "lib/s2dex/builds.h"
#include "lib/s2dex/room.h"

/* The scissor and the other modes may have been set round S2DEX, with htx_submit(). */
__attribute__((noinline)) static void catch_up(htx_context *context)
{
    htx_s2dex *s2dex = &context->s2dex;
    s2dex->behind_chip = false;
    if (s2dex->gbi->output.sink.skip_drawing)
        return;
    const htx_state *chip = &context->rdp.unit->state;
    uint32_t scissor[2];
    htx_encode_scissor(&chip->scissor, scissor);
    set_scissor(s2dex->gbi, scissor[0], scissor[1]);
    put(s2dex->gbi->task.other_modes, spare_opcode_word(HTX_OP_SET_OTHER_MODES) | chip->modes,
        chip->render);
}

static inline htx_s2dex *open_call(htx_context *context, htx_list_op op, const htx_gfx *command)
{
    htx_s2dex *s2dex = &context->s2dex;
    if (RARELY(s2dex->behind_chip))
        catch_up(context);
    output_open(&s2dex->gbi->output);
    output_mark_first(&s2dex->gbi->output, op, HTX_DIRECT_CALL);
    if (RARELY(s2dex->gbi->output.sink.on_entry)) {
        htx_gfx bare = {htx_list_opcode_word(generation_of(s2dex), op), 0};
        htx_gbi_announce(s2dex->gbi, op, command ? *command : bare, HTX_DIRECT_CALL);
    }
    return s2dex;
}

/* Points loads at the image, if there is one. Returns the address that they should use. */
static inline uint32_t open_image(htx_s2dex *s2dex, uint32_t address, const void *image,
                                  size_t size)
{
    if (!image)
        return resolve_segment(s2dex->gbi, address);
    if (size > HTX_RDRAM_MAX || address >= size)
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_ARGUMENT,
                        "the image has %zu bytes: the most is 8 MiB, and the address is %u", size,
                        address);
    else
        htx_rdp_load_from(s2dex->gbi->output.rdp, image, (uint32_t)size);
    return address;
}

static inline htx_status close_image(htx_s2dex *s2dex)
{
    htx_status status = output_close(&s2dex->gbi->output);
    htx_rdp_load_from(s2dex->gbi->output.rdp, NULL, 0);
    return status;
}

htx_status htx_run_command(htx_context *context, htx_gfx command)
{
    htx_list_op op = htx_list_op_of(generation_of(&context->s2dex), command.w0);
    htx_s2dex *s2dex = open_call(context, op, &command);
    output_aim_anywhere(&s2dex->gbi->output);
    htx_s2dex_run_command(s2dex, op, command);
    return output_close(&s2dex->gbi->output);
}

htx_status htx_bg_rect_1cyc(htx_context *context, const htx_bg *bg, const void *image, size_t size)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_BG_RECT_1CYC, NULL);
    htx_s2dex_bg_1cyc(s2dex, bg, open_image(s2dex, bg->address, image, size));
    return close_image(s2dex);
}

htx_status htx_bg_rect_copy(htx_context *context, const htx_bg *bg, const void *image, size_t size)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_BG_RECT_COPY, NULL);
    if (copy_strip_fits(&s2dex->gbi->output, bg))
        htx_s2dex_bg_copy(s2dex, bg, open_image(s2dex, bg->address, image, size));
    return close_image(s2dex);
}

htx_status htx_obj_load_txtr(htx_context *context, const htx_texture *texture, const void *image,
                             size_t size)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_OBJ_LOAD_TXTR, NULL);
    uint32_t address = open_image(s2dex, texture->address, image, size);
    if (!s2dex->gbi->output.stopped && texture_fits(&s2dex->gbi->output, texture))
        htx_s2dex_load(s2dex, texture, address);
    return close_image(s2dex);
}

htx_status htx_obj_rectangle(htx_context *context, const htx_sprite *sprite)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_OBJ_RECTANGLE, NULL);
    if (sprite_fits(&s2dex->gbi->output, sprite))
        htx_s2dex_rectangle(s2dex, sprite);
    return output_close(&s2dex->gbi->output);
}

htx_status htx_obj_rectangle_r(htx_context *context, const htx_sprite *sprite)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_OBJ_RECTANGLE_R, NULL);
    if (sprite_fits(&s2dex->gbi->output, sprite))
        htx_s2dex_rectangle_r(s2dex, sprite);
    return output_close(&s2dex->gbi->output);
}

htx_status htx_obj_sprite(htx_context *context, const htx_sprite *sprite)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_OBJ_SPRITE, NULL);
    if (sprite_fits(&s2dex->gbi->output, sprite))
        htx_s2dex_sprite(s2dex, sprite);
    return output_close(&s2dex->gbi->output);
}

void htx_obj_matrix(htx_context *context, const htx_matrix *matrix)
{
    context->s2dex.matrix = *matrix;
}

void htx_obj_sub_matrix(htx_context *context, const htx_sub_matrix *sub)
{
    context->s2dex.matrix.sub = *sub;
}

void htx_obj_render_mode(htx_context *context, uint32_t flags)
{
    htx_s2dex_set_render_mode(&context->s2dex, flags);
}

htx_status htx_select_dl(htx_context *context, uint32_t sid, uint32_t flag, uint32_t mask,
                         bool *selected)
{
    htx_s2dex *s2dex = open_call(context, HTX_G_SELECT_DL, NULL);
    *selected = select_status(s2dex, sid, flag, mask);
    return output_close(&s2dex->gbi->output);
}
