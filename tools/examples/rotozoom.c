/* A rotozoom: a raw 64x64 CI4 texture that repeats, turned and scaled by one RDP command.
 *
 *     halftexel texture tile.png -f ci4 -o tile.raw */
#include "example.h"

#include <halftexel/rdp.h>

#include <math.h>
#include <stdio.h>

enum { TEXELS = 0x100000, TLUT = 0x101000, WIDTH = 320, HEIGHT = 240 };

#define OP(name) ((uint32_t)HTX_OP_##name << 24)

static uint8_t texels[64 * 64 / 2], tlut[16 * 2];

static bool read_all(const char *path, uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "rb");
    bool fits = file && fread(bytes, size, 1, file) == 1 && getc(file) == EOF;
    if (file)
        (void)fclose(file);
    if (!fits)
        (void)fprintf(stderr, "%s: not a readable file of %zu bytes\n", path, size);
    return fits;
}

/* S and T share a word, in 32nds of a texel, and their fractions come four words later. */
static void put_texels(uint32_t *words, double s, double t)
{
    uint32_t fixed_s = (uint32_t)lround(s * 32 * 65536), fixed_t = (uint32_t)lround(t * 32 * 65536);
    words[0] = (fixed_s & 0xFFFF0000) | fixed_t >> 16;
    words[4] = fixed_s << 16 | (fixed_t & 0xFFFF);
}

static htx_status draw(htx_context *context, const htx_image *screen)
{
    const uint32_t set_up[][2] = {
        {OP(SET_COLOR_IMAGE) | HTX_32BIT << 19 | (WIDTH - 1), screen->address},
        {OP(SET_SCISSOR), WIDTH << 14 | HEIGHT << 2},
        {OP(SET_OTHER_MODES) | HTX_MODE_TLUT | HTX_MODE_BILERP | HTX_MODE_FILTER_0 |
             HTX_MODE_FILTER_1 | HTX_MODE_COLOR_DITHER_OFF,
         0},
        {OP(SET_COMBINE) | 0xFFFFFF, 0xFFFCF279}, /* the texel alone */
        {OP(SET_TEXTURE_IMAGE) | HTX_16BIT << 19, TLUT},
        {OP(SET_TILE) | 256, 6 << 24},
        {OP(LOAD_TLUT), 6 << 24 | 15 << 14},
        {OP(SET_TEXTURE_IMAGE) | HTX_16BIT << 19, TEXELS},
        {OP(SET_TILE) | HTX_16BIT << 19, 7 << 24},
        {OP(LOAD_BLOCK), 7 << 24 | 1023 << 12 | 2048 / 4},
        {OP(SET_TILE) | HTX_CI << 21 | 4 << 9, 6 << 14 | 6 << 4}, /* repeats after 2^6 */
        {OP(SET_TILE_SIZE), 63 << 14 | 63 << 2}};

    /* A triangle command whose edges are upright fills the screen. */
    uint32_t fill[24] = {OP(TRIANGLE) | HTX_TRIANGLE_TEXTURE << 24 | 1 << 23 | HEIGHT * 4,
                         HEIGHT * 4 << 16, [6] = WIDTH << 16};
    const double angle = 0.45, zoom = 1.7, c = cos(angle) / zoom, s = sin(angle) / zoom;
    put_texels(fill + 8, 32 - c * WIDTH / 2 - s * HEIGHT / 2, 32 + s * WIDTH / 2 - c * HEIGHT / 2);
    put_texels(fill + 10, c, -s); /* for a pixel to the right */
    put_texels(fill + 16, s, c);  /* for a row down the left edge */

    htx_write_rdram(context, TEXELS, texels, sizeof texels);
    htx_write_rdram(context, TLUT, tlut, sizeof tlut);
    htx_status status = HTX_OK;
    for (size_t i = 0; i < sizeof set_up / sizeof *set_up && status == HTX_OK; i++)
        status = htx_submit(context, set_up[i], 2);
    return status == HTX_OK ? htx_submit(context, fill, 24) : status;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return example_usage("rotozoom TEXELS TLUT OUT.png");
    if (!read_all(argv[1], texels, sizeof texels) || !read_all(argv[2], tlut, sizeof tlut))
        return 2;
    return example_run(draw, (htx_image){0, WIDTH, HEIGHT, HTX_RGBA, HTX_32BIT}, argv[3]);
}
