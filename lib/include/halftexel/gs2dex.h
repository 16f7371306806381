/* Writing for S2DEX: its structures, their units, and a builder for each display-list command.
 *
 * Names follow the S2DEX manual. A suffix gives a fixed-point format: _10_2 is quarters, _10_5 is
 * 32nds, _5_10 is 1024ths. Scales are texels a pixel, so 512 doubles the size. An `address` inside
 * a structure or a command is segmented: segment[bits 24 to 27] plus the low 24 bits. */
#ifndef HALFTEXEL_GS2DEX_H
#define HALFTEXEL_GS2DEX_H

#include <halftexel/rdp.h>

#ifdef __cplusplus
extern "C" {
#endif

/* S2DEX 1.07 goes with F3DEX, and S2DEX 2.08 with F3DEX2. They differ mainly in opcodes. */
typedef enum htx_generation { HTX_NOT_S2DEX, HTX_S2DEX1, HTX_S2DEX2 } htx_generation;

/* A number in the fixed-point format that a suffix names, rounded towards zero. */
#define HTX_10_2(value) ((int32_t)((value)*4))
#define HTX_10_5(value) ((int32_t)((value)*32))
#define HTX_5_10(value) ((int32_t)((value)*1024))
#define HTX_15_16(value) ((int32_t)((value)*65536))

/* `size` is an htx_size. A row is a whole number of 64-bit TMEM words, and at least one. */
#define HTX_GS_PIX2TMEM(pixels, size) ((pixels) >> (4 - (size)))
#define HTX_GS_CALC_DXT(words) (2047 / (words) + 1)
#define HTX_GS_PIX2DXT(width, size) HTX_GS_CALC_DXT(HTX_GS_PIX2TMEM(width, size))
#define HTX_GS_TB_TSIZE(pixels, size) (HTX_GS_PIX2TMEM(pixels, size) - 1)
#define HTX_GS_TB_TLINE(width, size) HTX_GS_PIX2DXT(width, size)
#define HTX_GS_TT_TWIDTH(width, size) (4 * HTX_GS_PIX2TMEM(width, size) - 1)
#define HTX_GS_TT_THEIGHT(height, size) (4 * (height)-1)
#define HTX_GS_PAL_HEAD(first) ((first) + 256)
#define HTX_GS_PAL_NUM(count) ((count)-1)

enum { HTX_FLIP_S = 0x01, HTX_FLIP_T = 0x10 };
enum { HTX_BGLT_LOADBLOCK = 0x0033, HTX_BGLT_LOADTILE = 0xFFF4 };
enum { HTX_OBJLT_TXTRBLOCK = 0x1033, HTX_OBJLT_TXTRTILE = 0xFC1034, HTX_OBJLT_TLUT = 0x30 };

enum {
    HTX_OBJRM_NOTXCLAMP = 0x01, /* the microcode ignores these three */
    HTX_OBJRM_XLU = 0x02,
    HTX_OBJRM_ANTIALIAS = 0x04,
    HTX_OBJRM_BILERP = 0x08, /* allow for the filter: half a texel back, quarter-pixel moves */
    HTX_OBJRM_SHRINKSIZE_1 = 0x10, /* trim half a texel from every edge */
    HTX_OBJRM_SHRINKSIZE_2 = 0x20, /* trim a whole one */
    HTX_OBJRM_WIDEN = 0x40         /* add 3/8 of a texel on the right and at the bottom */
};

/* uObjBg. In RDRAM `copy` and `scale` share their place; here they do not. */
typedef struct htx_bg {
    uint16_t image_x_10_5, image_w_10_2;
    int16_t frame_x_10_2;
    uint16_t frame_w_10_2;
    uint16_t image_y_10_5, image_h_10_2;
    int16_t frame_y_10_2;
    uint16_t frame_h_10_2;
    uint32_t address;
    uint16_t load; /* HTX_BGLT_*, for BgRectCopy */
    uint8_t format, size;
    uint16_t palette;
    uint16_t flip; /* 0 or HTX_FLIP_S */
    struct {
        uint16_t w, h, load_sh, load_th, size_w, size;
    } copy; /* the manual's tmem* fields, which htx_init_bg() fills */
    struct {
        uint16_t w_5_10, h_5_10;
        int32_t image_y_origin_20_5;
    } scale; /* for BgRect1Cyc */
} htx_bg;

/* uObjSprite */
typedef struct htx_sprite {
    int16_t x_10_2;
    uint16_t scale_w_5_10, image_w_10_5;
    int16_t y_10_2;
    uint16_t scale_h_5_10, image_h_10_5;
    uint16_t stride, tmem; /* in TMEM words */
    uint8_t format, size, palette;
    uint8_t flags; /* HTX_FLIP_* */
} htx_sprite;

/* uObjSubMtx */
typedef struct htx_sub_matrix {
    int16_t x_10_2, y_10_2;
    uint16_t base_scale_x_5_10, base_scale_y_5_10;
} htx_sub_matrix;

/* uObjMtx: x' = a x + b y + sub.x, y' = c x + d y + sub.y */
typedef struct htx_matrix {
    int32_t a_15_16, b_15_16, c_15_16, d_15_16;
    htx_sub_matrix sub;
} htx_matrix;

/* uObjTxtr. The load is skipped if (status[sid / 4] & mask) == flag, as it always is when both are
 * zero. A flag of 1 with a mask of 0 always loads. */
typedef struct htx_texture {
    uint32_t type; /* HTX_OBJLT_* */
    uint32_t address;
    uint16_t tmem;   /* in TMEM words; for a TLUT, HTX_GS_PAL_HEAD */
    uint16_t length; /* HTX_GS_TB_TSIZE, HTX_GS_TT_TWIDTH or HTX_GS_PAL_NUM */
    uint16_t rows;   /* HTX_GS_TB_TLINE, HTX_GS_TT_THEIGHT or 0 */
    uint16_t sid;    /* 0, 4, 8 or 12 */
    uint32_t flag, mask;
} htx_texture;

/* guS2DInitBg: fills `copy` from the widths, the format, the size and `load`. HTX_ERR_ARGUMENT if a
 * row is empty or does not fit TMEM. */
HTX_API htx_status htx_init_bg(htx_bg *bg);

/* Moves the image under the frame by any distance, and wraps as the microcode does: one texel to
 * the right of a row's end is the start of the next row. */
HTX_API void htx_scroll_bg(htx_bg *bg, int32_t dx_10_5, int32_t dy_10_5);

/* One display-list command. */
typedef struct htx_gfx {
    uint32_t w0, w1;
} htx_gfx;

typedef enum htx_list_op {
    HTX_G_UNKNOWN,
    HTX_G_BG_RECT_1CYC,
    HTX_G_BG_RECT_COPY,
    HTX_G_OBJ_RECTANGLE,
    HTX_G_OBJ_RECTANGLE_R,
    HTX_G_OBJ_SPRITE,
    HTX_G_OBJ_LOAD_TXTR,
    HTX_G_OBJ_LOAD_TX_SPRITE,
    HTX_G_OBJ_LOAD_TX_RECT,
    HTX_G_OBJ_LOAD_TX_RECT_R,
    HTX_G_OBJ_MOVE_MEM, /* ObjMatrix and ObjSubMatrix */
    HTX_G_OBJ_RENDER_MODE,
    HTX_G_DISPLAY_LIST,
    HTX_G_END_DISPLAY_LIST,
    HTX_G_SELECT_DL,
    HTX_G_MOVE_WORD,
    HTX_G_SET_OTHER_MODE_H,
    HTX_G_SET_OTHER_MODE_L,
    HTX_G_HALF_0, /* the start of a SelectDL or of a texture rectangle */
    HTX_G_HALF_1,
    HTX_G_HALF_2,
    HTX_G_LOAD_UCODE,
    HTX_G_SP_NOOP,
    HTX_G_DP_NOOP,
    HTX_G_RDP, /* an RDP command, passed on */

    /* The 3D microcodes' own. */
    HTX_G_VERTEX,
    HTX_G_MODIFY_VERTEX,
    HTX_G_TRIANGLE,
    HTX_G_TWO_TRIANGLES,
    HTX_G_QUADRANGLE,
    HTX_G_LINE,
    HTX_G_CULL_DISPLAY_LIST,
    HTX_G_BRANCH_Z,
    HTX_G_BRANCH_W,
    HTX_G_MATRIX,
    HTX_G_POP_MATRIX,
    HTX_G_RECALCULATE_MATRIX,
    HTX_G_MOVE_MEM,
    HTX_G_TEXTURE,
    HTX_G_GEOMETRY_MODE,
    HTX_G_SET_GEOMETRY_MODE,
    HTX_G_CLEAR_GEOMETRY_MODE,
    HTX_G_PERSP_NORMALIZE,
    HTX_G_HALF_CONTINUED,
    HTX_G_DMA_IO,

    HTX_G_INTERPRETED /* no command: the rest of the task runs on the RSP interpreter */
} htx_list_op;

/* What the command with this first word is, and its name in the manual. */
HTX_API htx_list_op htx_list_op_of(htx_generation generation, uint32_t w0);
HTX_API const char *htx_list_op_name(htx_list_op op);

/* Commands that take the address of a structure, which must be a multiple of 8. In the LoadTx
 * commands that is a texture with a sprite straight after it. */
HTX_API htx_gfx htx_sp_bg_rect_1cyc(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_bg_rect_copy(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_rectangle(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_rectangle_r(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_sprite(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_load_txtr(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_load_tx_sprite(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_load_tx_rect(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_load_tx_rect_r(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_matrix(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_obj_sub_matrix(htx_generation generation, uint32_t address);

HTX_API htx_gfx htx_sp_obj_render_mode(htx_generation generation, uint32_t flags);
HTX_API htx_gfx htx_sp_set_status(htx_generation generation, uint32_t sid, uint32_t value);
HTX_API htx_gfx htx_sp_segment(htx_generation generation, uint32_t segment, uint32_t base);
HTX_API htx_gfx htx_sp_display_list(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_branch_list(htx_generation generation, uint32_t address);
HTX_API htx_gfx htx_sp_end_display_list(htx_generation generation);
HTX_API htx_gfx htx_sp_noop(htx_generation generation);

/* Replace `length` bits from bit `shift` of one word of the other modes. `bits` is in place. */
HTX_API htx_gfx htx_sp_set_other_mode_h(htx_generation generation, uint32_t shift, uint32_t length,
                                        uint32_t bits);
HTX_API htx_gfx htx_sp_set_other_mode_l(htx_generation generation, uint32_t shift, uint32_t length,
                                        uint32_t bits);

/* These take more than one command. They write at `list` and return the place after. */
HTX_API htx_gfx *htx_sp_select_dl(htx_gfx list[2], htx_generation generation, uint32_t address,
                                  uint32_t sid, uint32_t flag, uint32_t mask);
HTX_API htx_gfx *htx_sp_select_branch_dl(htx_gfx list[2], htx_generation generation,
                                         uint32_t address, uint32_t sid, uint32_t flag,
                                         uint32_t mask);
HTX_API htx_gfx *htx_sp_load_ucode(htx_gfx list[2], htx_generation generation, uint32_t text,
                                   uint32_t data, uint32_t data_size);
HTX_API htx_gfx *htx_sp_texture_rectangle(htx_gfx list[3], htx_generation generation,
                                          const uint32_t rdp_words[4]);

/* RDP commands, the same in both generations. htx_dp() makes any from HTX_OP_SYNC_LOAD up. Corners
 * are in whole pixels. */
HTX_API htx_gfx htx_dp(htx_opcode opcode, uint32_t low_24_bits, uint32_t w1);
HTX_API htx_gfx htx_dp_set_color_image(htx_format format, htx_size size, uint32_t width,
                                       uint32_t address);
HTX_API htx_gfx htx_dp_set_scissor(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom);
HTX_API htx_gfx htx_dp_fill_rectangle(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom);

/* The combiner's output is the texel, or the texel times the primitive colour. */
HTX_API htx_gfx htx_dp_combine_texel(void);
HTX_API htx_gfx htx_dp_combine_tinted(void);

/* The bytes that each takes in RDRAM. */
enum {
    HTX_GFX_SIZE = 8,
    HTX_BG_SIZE = 40,
    HTX_SPRITE_SIZE = 24,
    HTX_MATRIX_SIZE = 24,
    HTX_SUB_MATRIX_SIZE = 8,
    HTX_TEXTURE_SIZE = 24
};

/* Store and fetch the console's form of each. Here the address is physical. Reading a background
 * fills both `copy` and `scale` from the bytes that they share. */
HTX_API htx_status htx_write_list(htx_context *context, uint32_t address, const htx_gfx *list,
                                  size_t count);
HTX_API htx_status htx_write_copy_bg(htx_context *context, uint32_t address, const htx_bg *bg);
HTX_API htx_status htx_write_scale_bg(htx_context *context, uint32_t address, const htx_bg *bg);
HTX_API htx_status htx_write_sprite(htx_context *context, uint32_t address,
                                    const htx_sprite *sprite);
HTX_API htx_status htx_write_matrix(htx_context *context, uint32_t address,
                                    const htx_matrix *matrix);
HTX_API htx_status htx_write_sub_matrix(htx_context *context, uint32_t address,
                                        const htx_sub_matrix *sub);
HTX_API htx_status htx_write_texture(htx_context *context, uint32_t address,
                                     const htx_texture *texture);

HTX_API htx_status htx_read_bg(htx_context *context, uint32_t address, htx_bg *bg);
HTX_API htx_status htx_read_sprite(htx_context *context, uint32_t address, htx_sprite *sprite);
HTX_API htx_status htx_read_matrix(htx_context *context, uint32_t address, htx_matrix *matrix);
HTX_API htx_status htx_read_sub_matrix(htx_context *context, uint32_t address, htx_sub_matrix *sub);
HTX_API htx_status htx_read_texture(htx_context *context, uint32_t address, htx_texture *texture);

#ifdef __cplusplus
}
#endif
#endif
