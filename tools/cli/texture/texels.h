/* Between pictures and the N64's texels. */
#ifndef CLI_TEXTURE_TEXELS_H
#define CLI_TEXTURE_TEXELS_H

#include "tools/cli/cli.h"

enum { TLUT_BYTES_MAX = 512 };

/* Big-endian, with each row a whole number of bytes. */
typedef struct raw_texture {
    htx_format format, tlut_format; /* the second is HTX_RGBA or HTX_IA */
    htx_size size;
    uint32_t width, height;
    uint8_t *texels; /* to be freed */
    uint8_t tlut[TLUT_BYTES_MAX];
    size_t tlut_size;
} raw_texture;

static inline size_t raw_row_bytes(const raw_texture *raw)
{
    return (((size_t)raw->width << raw->size) + 1) / 2;
}

/* To the nearest value of so many bits. */
static inline uint32_t narrow_channel(uint32_t value, unsigned bits)
{
    return (value * ((1U << bits) - 1) + 127) / 255;
}

/* The low bits of `value`, repeated to fill a byte, as the chip does. */
static inline uint8_t widen_channel(uint32_t value, unsigned bits)
{
    value = value << (8 - bits) & 255;
    for (; bits < 8; bits *= 2)
        value |= value >> bits;
    return (uint8_t)value;
}

uint16_t rgba16_of(const uint8_t rgba[4]);

/* Fills in all but the formats and the size. A YUV picture's width must be even. The PNG's own
 * indices and palette are kept if it has them and they fit. */
void encode_texels(const picture *from, const png_palette *own, raw_texture *raw);

/* Complains of an index past the end of the TLUT. */
bool decode_texels(const raw_texture *raw, picture *to);

/* --- palette.c --- */

/* Chooses up to `capacity` 16-bit colours of this format for the pixels, and replaces each pixel
 * with its index. Nothing is lost if the colours are few enough. */
void index_colors(uint16_t *pixels, size_t pixel_count, htx_format format, uint16_t *palette,
                  size_t capacity);

#endif
