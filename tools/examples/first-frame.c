/* A sprite, turned and enlarged. Run as: first-frame > frame.pam */
#include <halftexel/s2dex.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 240, FRAME_ADDRESS = 0x100000, COLUMNS = 8, ROWS = 2, ZOOM = 32 };

int main(void)
{
    static const uint8_t greys[ROWS][COLUMNS] = {{255, 64, 255, 64, 255, 64, 255, 64},
                                                 {32, 64, 96, 128, 160, 192, 224, 255}};
    const htx_texture texture = {.type = HTX_OBJLT_TXTRBLOCK,
                                 .length = HTX_GS_TB_TSIZE(COLUMNS * ROWS, HTX_8BIT),
                                 .rows = HTX_GS_TB_TLINE(COLUMNS, HTX_8BIT),
                                 .flag = 1};
    const htx_matrix turn = {
        .a_15_16 = HTX_15_16(0.866),
        .b_15_16 = HTX_15_16(-0.5),
        .c_15_16 = HTX_15_16(0.5),
        .d_15_16 = HTX_15_16(0.866),
        .sub = {.x_10_2 = HTX_10_2(WIDTH / 2), .y_10_2 = HTX_10_2(HEIGHT / 2)}};
    const htx_sprite sprite = {.x_10_2 = HTX_10_2(-ZOOM * COLUMNS / 2),
                               .y_10_2 = HTX_10_2(-ZOOM * ROWS / 2),
                               .scale_w_5_10 = HTX_5_10(1.0 / ZOOM),
                               .scale_h_5_10 = HTX_5_10(1.0 / ZOOM),
                               .image_w_10_5 = HTX_10_5(COLUMNS),
                               .image_h_10_5 = HTX_10_5(ROWS),
                               .stride = HTX_GS_PIX2TMEM(COLUMNS, HTX_8BIT),
                               .format = HTX_I,
                               .size = HTX_8BIT};

    htx_context *n64;
    if (htx_create(&(htx_desc){0}, &n64) != HTX_OK)
        return 1;
    htx_run_command(n64, htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, WIDTH, FRAME_ADDRESS));
    htx_run_command(n64, htx_dp_set_scissor(0, 0, WIDTH, HEIGHT));
    htx_run_command(n64, htx_dp(HTX_OP_SET_OTHER_MODES, HTX_MODE_FILTER_0, 0));
    htx_run_command(n64, htx_dp_combine_texel());
    htx_obj_load_txtr(n64, &texture, greys, sizeof greys);
    htx_obj_matrix(n64, &turn);
    htx_obj_sprite(n64, &sprite);

    static uint8_t rgba[HEIGHT][WIDTH][4];
    htx_image frame = htx_drawn_image(n64);
    htx_read_rgba8(n64, &frame, &rgba[0][0][0], sizeof rgba[0]);
    htx_destroy(n64);
    printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH,
           HEIGHT);
    return fwrite(rgba, sizeof rgba, 1, stdout) != 1;
}
