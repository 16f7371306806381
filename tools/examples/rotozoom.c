/* A rotozoom: a raw 64x64 CI4 texture that repeats, turned and scaled by one RDP command.
 *
 *     halftexel texture tile.png -f ci4 -o tile.raw */
#include "example.h"

#include <halftexel/gs2dex.h>

#include <math.h>
#include <stdio.h>

enum { TEXELS = 0x100000, TLUT = 0x101000, WIDTH = 320, HEIGHT = 240 };
enum { SIDE_LOG2 = 6, SIDE = 1 << SIDE_LOG2, COLORS = 16, DRAW_TILE = 0, LOAD_TILE = 7 };

/* Where a triangle command has its edges' X, and its texture's coefficients. */
enum { MAJOR_ON_LEFT = 1 << 23, UPPER_X = 6, START = 8, PER_PIXEL = 10, PER_ROW = 16, LENGTH = 24 };

static uint8_t texels[SIDE * SIDE / 2], tlut[COLORS * 2];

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
    /* The chip loads no 4-bit image, so the texels go as 16-bit ones. */
    const uint32_t halfwords = sizeof texels / 2, last_10_2 = HTX_10_2(SIDE - 1);
    const htx_gfx set_up[] = {
        htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, WIDTH, screen->address),
        htx_dp_set_scissor(0, 0, WIDTH, HEIGHT),
        htx_dp(HTX_OP_SET_OTHER_MODES,
               HTX_MODE_TLUT | HTX_MODE_BILERP | HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 |
                   HTX_MODE_COLOR_DITHER_OFF,
               0),
        htx_dp_combine_texel(),
        htx_dp(HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19, TLUT),
        htx_dp(HTX_OP_SET_TILE, HTX_GS_PAL_HEAD(0), LOAD_TILE << 24),
        htx_dp(HTX_OP_LOAD_TLUT, 0, LOAD_TILE << 24 | HTX_10_2(COLORS - 1) << 12),
        htx_dp(HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19, TEXELS),
        htx_dp(HTX_OP_SET_TILE, HTX_16BIT << 19, LOAD_TILE << 24),
        htx_dp(HTX_OP_LOAD_BLOCK, 0,
               LOAD_TILE << 24 | (halfwords - 1) << 12 | HTX_GS_PIX2DXT(SIDE, HTX_4BIT)),
        htx_dp(HTX_OP_SET_TILE, HTX_CI << 21 | HTX_GS_PIX2TMEM(SIDE, HTX_4BIT) << 9,
               DRAW_TILE << 24 | SIDE_LOG2 << 14 | SIDE_LOG2 << 4),
        htx_dp(HTX_OP_SET_TILE_SIZE, 0, DRAW_TILE << 24 | last_10_2 << 12 | last_10_2)};

    /* A triangle command whose edges are upright fills the screen. */
    uint32_t fill[LENGTH] = {[0] = (HTX_OP_TRIANGLE | HTX_TRIANGLE_TEXTURE) << 24 | MAJOR_ON_LEFT |
                                   HTX_10_2(HEIGHT),
                             [1] = HTX_10_2(HEIGHT) << 16,
                             [UPPER_X] = HTX_15_16(WIDTH)};
    const double angle = 0.45, zoom = 1.7, c = cos(angle) / zoom, s = sin(angle) / zoom;
    put_texels(fill + START, SIDE / 2.0 - c * WIDTH / 2 - s * HEIGHT / 2,
               SIDE / 2.0 + s * WIDTH / 2 - c * HEIGHT / 2);
    put_texels(fill + PER_PIXEL, c, -s);
    put_texels(fill + PER_ROW, s, c);

    htx_write_rdram(context, TEXELS, texels, sizeof texels);
    htx_write_rdram(context, TLUT, tlut, sizeof tlut);
    htx_status status = HTX_OK;
    for (size_t i = 0; i < sizeof set_up / sizeof *set_up && status == HTX_OK; i++)
        status = htx_submit(context, (const uint32_t[]){set_up[i].w0, set_up[i].w1}, 2);
    return status == HTX_OK ? htx_submit(context, fill, LENGTH) : status;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return example_usage("rotozoom TEXELS TLUT OUT.png");
    if (!read_all(argv[1], texels, sizeof texels) || !read_all(argv[2], tlut, sizeof tlut))
        return 2;
    return example_run(
        draw,
        (htx_image){
            .address = 0, .width = WIDTH, .height = HEIGHT, .format = HTX_RGBA, .size = HTX_32BIT},
        argv[3]);
}
