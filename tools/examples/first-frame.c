/* A sprite, turned and enlarged. Run as: first-frame > frame.pam */
#include <halftexel/s2dex.h>
#include <stdio.h>

int main(void)
{
    const char texels[] = "\xFF\x40\xFF\x40\xFF\x40\xFF\x40\x20\x40\x60\x80\xA0\xC0\xE0\xFF";
    static uint8_t rgba[240][320][4];
    htx_context *n64;
    if (htx_create(&(htx_desc){0}, &n64) != HTX_OK)
        return 1;
    htx_run_command(n64, htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, 320, 0x100000));
    htx_run_command(n64, htx_dp_set_scissor(0, 0, 320, 240));
    htx_run_command(n64, htx_dp(HTX_OP_SET_OTHER_MODES, HTX_MODE_FILTER_0, 0));
    htx_run_command(n64, htx_dp_combine_texel());
    htx_texture load = {HTX_OBJLT_TXTRBLOCK, .length = 1, .rows = HTX_GS_CALC_DXT(1), .flag = 1};
    htx_obj_load_txtr(n64, &load, texels, sizeof texels);
    htx_obj_matrix(n64, &(htx_matrix){56756, -32768, 32768, 56756, {4 * 160, 4 * 120, 0, 0}});
    htx_sprite sprite = {-4 * 128, 32, 32 * 8, -4 * 32, 32, 32 * 2, 1, 0, HTX_I, HTX_8BIT, 0, 0};
    htx_obj_sprite(n64, &sprite);
    htx_image frame = htx_drawn_image(n64);
    htx_read_rgba8(n64, &frame, &rgba[0][0][0], sizeof rgba[0]);
    htx_destroy(n64);
    printf("P7\nWIDTH 320\nHEIGHT 240\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    return fwrite(rgba, sizeof rgba, 1, stdout) != 1;
}
