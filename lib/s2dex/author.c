/* What a game does on the CPU: building commands, and preparing and scrolling backgrounds. */
#include "lib/base/bits.h"
#include "lib/gbi/opcodes.h"
#include "lib/s2dex/builds.h"
#include "lib/s2dex/tiles.h"

htx_status htx_init_bg(htx_bg *bg)
{
    bool by_tile = bg->load == HTX_BGLT_LOADTILE;
    if (bg->size > HTX_32BIT || (!by_tile && bg->load != HTX_BGLT_LOADBLOCK))
        return HTX_ERR_ARGUMENT;
    int32_t image_words = HTX_GS_PIX2TMEM(bg->image_w_10_2 / 4, bg->size);
    /* A frame's row may start and end part of the way into a word. */
    int32_t row_words = by_tile ? HTX_GS_PIX2TMEM(bg->frame_w_10_2 / 4, bg->size) + 3 : image_words;
    int32_t tmem_words = (int32_t)words_for_format(bg->format);
    if (image_words == 0 || row_words > tmem_words)
        return HTX_ERR_ARGUMENT;

    int32_t height_10_2 = 4 * (tmem_words / row_words);
    int32_t strip_bytes = 2 * image_words * height_10_2;
    bg->copy.w = (uint16_t)row_words;
    bg->copy.h = (uint16_t)height_10_2;
    bg->copy.size_w = (uint16_t)(2 * image_words);
    bg->copy.size = (uint16_t)(by_tile ? strip_bytes >> 16 : strip_bytes);
    bg->copy.load_sh = (uint16_t)(by_tile ? strip_bytes : strip_bytes / 2 - 1);
    bg->copy.load_th = (uint16_t)(by_tile ? height_10_2 - 1 : HTX_GS_CALC_DXT(row_words));
    return HTX_OK;
}

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

void htx_scroll_bg(htx_bg *bg, int32_t dx_10_5, int32_t dy_10_5)
{
    int64_t width_10_5 = 8 * (int64_t)bg->image_w_10_2;
    int64_t height_10_5 = 8 * (int64_t)bg->image_h_10_2;
    if (!width_10_5 || !height_10_5)
        return;
    int64_t x_10_5 = (int64_t)bg->image_x_10_5 + dx_10_5;
    int64_t y_10_5 = (int64_t)bg->image_y_10_5 + dy_10_5;
    int64_t rows_on = floor_divide(x_10_5, width_10_5);
    int64_t wrap_10_5 =
        32 * rows_on - floor_divide(y_10_5 + 32 * rows_on, height_10_5) * height_10_5;
    bg->image_x_10_5 = (uint16_t)(x_10_5 - rows_on * width_10_5);
    bg->image_y_10_5 = (uint16_t)(y_10_5 + wrap_10_5);
    bg->scale.image_y_origin_20_5 = (int32_t)(bg->scale.image_y_origin_20_5 + wrap_10_5);
}

enum { BRANCH = 1 << 16, TX_SPRITE_SIZE = HTX_TEXTURE_SIZE + HTX_SPRITE_SIZE };

static htx_gfx build(htx_generation generation, htx_list_op op, uint32_t low_24_bits, uint32_t w1)
{
    return (htx_gfx){htx_list_opcode_word(generation, op) | field(low_24_bits, 0, 24), w1};
}

/* A builder whose one argument is the second word. */
#define BUILDER(name, op, low_24_bits, argument)                                                   \
    htx_gfx name(htx_generation generation, uint32_t argument)                                     \
    {                                                                                              \
        return build(generation, op, low_24_bits, argument);                                       \
    }

BUILDER(htx_sp_bg_rect_1cyc, HTX_G_BG_RECT_1CYC, 0, address)
BUILDER(htx_sp_bg_rect_copy, HTX_G_BG_RECT_COPY, 0, address)
BUILDER(htx_sp_obj_rectangle, HTX_G_OBJ_RECTANGLE, 0, address)
BUILDER(htx_sp_obj_rectangle_r, HTX_G_OBJ_RECTANGLE_R, 0, address)
BUILDER(htx_sp_obj_sprite, HTX_G_OBJ_SPRITE, 0, address)
BUILDER(htx_sp_obj_load_txtr, HTX_G_OBJ_LOAD_TXTR, HTX_TEXTURE_SIZE - 1, address)
BUILDER(htx_sp_obj_load_tx_sprite, HTX_G_OBJ_LOAD_TX_SPRITE, TX_SPRITE_SIZE - 1, address)
BUILDER(htx_sp_obj_load_tx_rect, HTX_G_OBJ_LOAD_TX_RECT, TX_SPRITE_SIZE - 1, address)
BUILDER(htx_sp_obj_load_tx_rect_r, HTX_G_OBJ_LOAD_TX_RECT_R, TX_SPRITE_SIZE - 1, address)
BUILDER(htx_sp_obj_matrix, HTX_G_OBJ_MOVE_MEM, HTX_MOVE_MATRIX, address)
BUILDER(htx_sp_obj_sub_matrix, HTX_G_OBJ_MOVE_MEM, HTX_MOVE_SUB_MATRIX, address)
BUILDER(htx_sp_obj_render_mode, HTX_G_OBJ_RENDER_MODE, 0, flags)
BUILDER(htx_sp_display_list, HTX_G_DISPLAY_LIST, 0, address)
BUILDER(htx_sp_branch_list, HTX_G_DISPLAY_LIST, BRANCH, address)

htx_gfx htx_sp_end_display_list(htx_generation generation)
{
    return build(generation, HTX_G_END_DISPLAY_LIST, 0, 0);
}

htx_gfx htx_sp_noop(htx_generation generation)
{
    return build(generation, HTX_G_SP_NOOP, 0, 0);
}

static htx_gfx move_word(htx_generation generation, uint32_t index, uint32_t offset, uint32_t value)
{
    uint32_t place = generation == HTX_S2DEX2 ? index << 16 | offset : offset << 8 | index;
    return build(generation, HTX_G_MOVE_WORD, place, value);
}

htx_gfx htx_sp_set_status(htx_generation generation, uint32_t sid, uint32_t value)
{
    return move_word(generation, HTX_MW_STATUS, sid, value);
}

htx_gfx htx_sp_segment(htx_generation generation, uint32_t segment, uint32_t base)
{
    return move_word(generation, HTX_MW_SEGMENT, 4 * segment, base);
}

static uint32_t mode_field(htx_generation generation, uint32_t shift, uint32_t length)
{
    return generation == HTX_S2DEX2 ? (32 - shift - length) << 8 | (length - 1)
                                    : shift << 8 | length;
}

htx_gfx htx_sp_set_other_mode_h(htx_generation generation, uint32_t shift, uint32_t length,
                                uint32_t bits)
{
    return build(generation, HTX_G_SET_OTHER_MODE_H, mode_field(generation, shift, length), bits);
}

htx_gfx htx_sp_set_other_mode_l(htx_generation generation, uint32_t shift, uint32_t length,
                                uint32_t bits)
{
    return build(generation, HTX_G_SET_OTHER_MODE_L, mode_field(generation, shift, length), bits);
}

htx_gfx *htx_sp_select_dl(htx_gfx list[2], htx_generation generation, uint32_t address,
                          uint32_t sid, uint32_t flag, uint32_t mask)
{
    list[0] = build(generation, HTX_G_HALF_0, sid << 16 | field(address, 0, 16), flag);
    list[1] = build(generation, HTX_G_SELECT_DL, address >> 16, mask);
    return list + 2;
}

htx_gfx *htx_sp_select_branch_dl(htx_gfx list[2], htx_generation generation, uint32_t address,
                                 uint32_t sid, uint32_t flag, uint32_t mask)
{
    htx_gfx *end = htx_sp_select_dl(list, generation, address, sid, flag, mask);
    list[1].w0 |= BRANCH;
    return end;
}

htx_gfx *htx_sp_load_ucode(htx_gfx list[2], htx_generation generation, uint32_t text, uint32_t data,
                           uint32_t data_size)
{
    list[0] = build(generation, HTX_G_HALF_1, 0, data);
    list[1] = build(generation, HTX_G_LOAD_UCODE, field(data_size - 1, 0, 16), text);
    return list + 2;
}

htx_gfx *htx_sp_texture_rectangle(htx_gfx list[3], htx_generation generation,
                                  const uint32_t rdp_words[4])
{
    list[0] = htx_dp((htx_opcode)field(rdp_words[0], 24, 6), rdp_words[0], rdp_words[1]);
    list[1] = build(generation, HTX_G_HALF_1, 0, rdp_words[2]);
    list[2] = build(generation, HTX_G_HALF_2, 0, rdp_words[3]);
    return list + 3;
}

htx_gfx htx_dp(htx_opcode opcode, uint32_t low_24_bits, uint32_t w1)
{
    return (htx_gfx){spare_opcode_word(opcode) | field(low_24_bits, 0, 24), w1};
}

htx_gfx htx_dp_set_color_image(htx_format format, htx_size size, uint32_t width, uint32_t address)
{
    return htx_dp(HTX_OP_SET_COLOR_IMAGE, image_fields(format, size, width), address);
}

htx_gfx htx_dp_set_scissor(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom)
{
    return htx_dp(HTX_OP_SET_SCISSOR, pixel_corner(left, top), pixel_corner(right, bottom));
}

htx_gfx htx_dp_fill_rectangle(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom)
{
    return htx_dp(HTX_OP_FILL_RECTANGLE, pixel_corner(right, bottom), pixel_corner(left, top));
}

/* (0 - 0) * 0 + texel, for colour and alpha, in both cycles. */
htx_gfx htx_dp_combine_texel(void)
{
    return htx_dp(HTX_OP_SET_COMBINE, 0xFFFFFF, 0xFFFCF279);
}

/* (texel - 0) * primitive + 0, likewise. */
htx_gfx htx_dp_combine_tinted(void)
{
    return htx_dp(HTX_OP_SET_COMBINE, 0x119623, 0xFF2FFFFF);
}
