/* Pictures in and out, through libspng. */
#include "tools/common/common.h"

#include <errno.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

picture new_picture(uint32_t width, uint32_t height)
{
    return (picture){width, height, allocate((size_t)width * height * 4)};
}

/* Looking inside a pipe would use it up, so that goes by its name. */
bool is_png(const char *path)
{
    FILE *file = facts_of_path(path).kind == REGULAR_FILE ? fopen(path, "rb") : NULL;
    if (!file)
        return has_suffix(path, ".png");
    char start[4];
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "\211PNG", 4) == 0;
    (void)fclose(file);
    return found;
}

static int read_palette(spng_ctx *png, png_palette *palette)
{
    struct spng_plte colors = {0};
    struct spng_trns alphas = {0};
    int error = spng_get_plte(png, &colors);
    (void)spng_get_trns(png, &alphas); /* there need be none */
    palette->count = colors.n_entries;
    for (size_t i = 0; i < COUNT(palette->colors); i++) {
        struct spng_plte_entry color = colors.entries[i];
        uint8_t alpha = i < alphas.n_type3_entries ? alphas.type3_alpha[i] : 255;
        memcpy(palette->colors[i], (uint8_t[]){color.red, color.green, color.blue, alpha}, 4);
    }
    return error;
}

/* libspng gives indices as the file packs them: from the top bit, in rows of whole bytes. */
static int decode_indices(spng_ctx *png, unsigned depth, picture *read, png_palette *palette)
{
    size_t row_bytes = ((size_t)read->width * depth + 7) / 8;
    uint8_t *packed = allocate(row_bytes * read->height);
    int error = read_palette(png, palette);
    if (!error)
        error = spng_decode_image(png, packed, row_bytes * read->height, SPNG_FMT_PNG, 0);
    if (!error)
        palette->indices = allocate((size_t)read->width * read->height);
    for (size_t y = 0, i = 0; !error && y < read->height; y++) {
        for (size_t bit = 0; bit < (size_t)read->width * depth; bit += depth, i++) {
            unsigned byte = packed[y * row_bytes + bit / 8];
            palette->indices[i] = (uint8_t)((byte << bit % 8 & 255) >> (8 - depth));
            memcpy(read->pixels + 4 * i, palette->colors[palette->indices[i]], 4);
        }
    }
    free(packed);
    return error;
}

static bool decode(const char *path, spng_ctx *png, FILE *file, picture *read, png_palette *palette)
{
    struct spng_ihdr header = {0};
    int error = spng_set_png_file(png, file);
    if (!error)
        error = spng_set_chunk_limits(png, 16 << 20, 64 << 20);
    if (!error)
        error = spng_get_ihdr(png, &header);
    if (!error && (header.width > PICTURE_SIDE_MAX || header.height > PICTURE_SIDE_MAX))
        return complain("%s: the picture is %ux%u, and the limit is %dx%d", path, header.width,
                        header.height, PICTURE_SIDE_MAX, PICTURE_SIDE_MAX);
    if (!error) {
        *read = new_picture(header.width, header.height);
        if (palette && header.color_type == SPNG_COLOR_TYPE_INDEXED)
            error = decode_indices(png, header.bit_depth, read, palette);
        else
            error = spng_decode_image(png, read->pixels, (size_t)read->width * read->height * 4,
                                      SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    }
    if (!error)
        return true;
    free(read->pixels);
    *read = (picture){0};
    return complain("%s: cannot read it as a PNG: %s", path, spng_strerror(error));
}

bool read_png(const char *path, picture *read)
{
    return read_indexed_png(path, read, NULL);
}

bool read_indexed_png(const char *path, picture *read, png_palette *palette)
{
    if (palette)
        *palette = (png_palette){0};
    *read = (picture){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return complain("%s: %s", path, strerror(errno));
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        die("out of memory");
    bool decoded = decode(path, png, file, read, palette);
    spng_ctx_free(png);
    (void)fclose(file);
    return decoded;
}

static int write_encoded(spng_ctx *png, void *list, void *bytes, size_t size)
{
    (void)png;
    return append_bytes(list, bytes, size) ? 0 : SPNG_IO_ERROR;
}

byte_list encode_png(const picture *written)
{
    struct spng_ihdr header = {.width = written->width,
                               .height = written->height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    byte_list encoded = {0};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    int error = png ? spng_set_png_stream(png, write_encoded, &encoded) : SPNG_EMEM;
    if (!error)
        error = spng_set_ihdr(png, &header);
    /* Frames have few colours and much dither, which filters make larger as well as slower. */
    if (!error)
        error = spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    if (!error)
        error = spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 3);
    if (!error)
        error = spng_encode_image(png, written->pixels, (size_t)header.width * header.height * 4,
                                  SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    if (error)
        die("cannot make a PNG: %s", spng_strerror(error));
    spng_ctx_free(png);
    return encoded;
}

void write_png(const char *path, const picture *written)
{
    byte_list encoded = encode_png(written);
    write_file(path, encoded.bytes, encoded.count);
    free(encoded.bytes);
}
