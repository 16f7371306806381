#include "tools/cli/texture/texels.h"

#include <stdlib.h>
#include <string.h>

/* By the weights of BT.601, in 65536ths. */
static uint32_t grey_of(const uint8_t *rgba)
{
    return (19595U * rgba[0] + 38470U * rgba[1] + 7471U * rgba[2] + 32768) >> 16;
}

static unsigned alpha_bits(htx_size size)
{
    return size == HTX_4BIT ? 1 : 2U << size;
}

static inline uint32_t pack(htx_format format, htx_size size, const uint8_t *rgba)
{
    unsigned bits = 4U << size, a_bits = alpha_bits(size);
    /* The chip takes an intensity for its alpha too, so what is clear must be black. */
    if (format == HTX_I)
        return narrow_channel((grey_of(rgba) * rgba[3] + 127) / 255, bits);
    if (format == HTX_IA)
        return narrow_channel(grey_of(rgba), bits - a_bits) << a_bits |
               narrow_channel(rgba[3], a_bits);
    return narrow_channel(rgba[0], 5) << 11 | narrow_channel(rgba[1], 5) << 6 |
           narrow_channel(rgba[2], 5) << 1 | narrow_channel(rgba[3], 1);
}

uint16_t rgba16_of(const uint8_t rgba[4])
{
    return (uint16_t)pack(HTX_RGBA, HTX_16BIT, rgba);
}

static inline void unpack(htx_format format, htx_size size, uint32_t texel, uint8_t *rgba)
{
    unsigned a_bits = format == HTX_I ? 0 : format == HTX_IA ? alpha_bits(size) : 1;
    if (format == HTX_RGBA)
        for (unsigned i = 0; i < 3; i++)
            rgba[i] = widen_channel(texel >> (11 - 5 * i), 5);
    else
        memset(rgba, widen_channel(texel >> a_bits, (4U << size) - a_bits), 3);
    rgba[3] = a_bits ? widen_channel(texel, a_bits) : 255;
}

static inline void put_texel(uint8_t *row, htx_size size, size_t x, uint32_t texel)
{
    if (size == HTX_4BIT) {
        row[x / 2] |= (uint8_t)(x % 2 ? texel : texel << 4);
    } else if (size == HTX_8BIT) {
        row[x] = (uint8_t)texel;
    } else {
        row[2 * x] = (uint8_t)(texel >> 8);
        row[2 * x + 1] = (uint8_t)texel;
    }
}

static inline uint32_t get_texel(const uint8_t *row, htx_size size, size_t x)
{
    if (size == HTX_4BIT)
        return x % 2 ? row[x / 2] & 15U : row[x / 2] >> 4U;
    return size == HTX_8BIT ? row[x] : (uint32_t)row[2 * x] << 8 | row[2 * x + 1];
}

static uint8_t to_byte(double value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value + 0.5);
}

/* Two pixels are U, Y, V, Y in BT.601's studio range, which libultra's default factors undo. */
static void encode_yuv_pair(const uint8_t *rgba, uint8_t *uyvy)
{
    double u = 0, v = 0;
    for (size_t i = 0; i < 2; i++, rgba += 4) {
        double y = 0.299 * rgba[0] + 0.587 * rgba[1] + 0.114 * rgba[2];
        uyvy[2 * i + 1] = to_byte(16 + y * (219.0 / 255));
        u += (rgba[2] - y) * (112.0 / 255 / 1.772);
        v += (rgba[0] - y) * (112.0 / 255 / 1.402);
    }
    uyvy[0] = to_byte(128 + u);
    uyvy[2] = to_byte(128 + v);
}

static void decode_yuv_pair(const uint8_t *uyvy, uint8_t *rgba)
{
    double blue = (uyvy[0] - 128) * (1.772 * 255 / 224),
           red = (uyvy[2] - 128) * (1.402 * 255 / 224);
    for (size_t i = 0; i < 2; i++, rgba += 4) {
        double y = (uyvy[2 * i + 1] - 16) * (255.0 / 219);
        rgba[0] = to_byte(y + red);
        rgba[1] = to_byte(y - red * (0.299 / 0.587) - blue * (0.114 / 0.587));
        rgba[2] = to_byte(y + blue);
        rgba[3] = 255;
    }
}

static bool indices_fit(const png_palette *own, size_t count, size_t capacity)
{
    for (size_t i = 0; own->indices && i < count; i++)
        if (own->indices[i] >= capacity)
            return false;
    return own->indices != NULL;
}

/* The TLUT is always whole, so that a load of it reads nothing else. */
static void make_tlut(uint16_t *pixels, size_t count, const png_palette *own, raw_texture *raw)
{
    uint16_t palette[256] = {0};
    size_t capacity = raw->size == HTX_4BIT ? 16 : 256;
    if (indices_fit(own, count, capacity)) {
        for (size_t i = 0; i < own->count; i++)
            palette[i] = (uint16_t)pack(raw->tlut_format, HTX_16BIT, own->colors[i]);
        for (size_t i = 0; i < count; i++)
            pixels[i] = own->indices[i];
    } else {
        if (own->indices)
            warn("warning: the PNG uses indices above %zu, so it gets a new palette", capacity - 1);
        index_colors(pixels, count, raw->tlut_format, palette, capacity);
    }
    for (size_t i = 0; i < capacity; i++)
        put_texel(raw->tlut, HTX_16BIT, i, palette[i]);
    raw->tlut_size = 2 * capacity;
}

static void encode_packed(const picture *from, const png_palette *own, raw_texture *raw)
{
    size_t count = (size_t)from->width * from->height;
    bool is_indexed = raw->format == HTX_CI;
    htx_format format = is_indexed ? raw->tlut_format : raw->format;
    htx_size size = is_indexed ? HTX_16BIT : raw->size;
    uint16_t *values = allocate(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint16_t)pack(format, size, from->pixels + 4 * i);
    if (is_indexed)
        make_tlut(values, count, own, raw);
    for (size_t y = 0; y < from->height; y++) {
        uint8_t *row = raw->texels + y * raw_row_bytes(raw);
        for (size_t x = 0; x < from->width; x++)
            put_texel(row, raw->size, x, values[y * from->width + x]);
    }
    free(values);
}

void encode_texels(const picture *from, const png_palette *own, raw_texture *raw)
{
    raw->width = from->width;
    raw->height = from->height;
    size_t size = raw_row_bytes(raw) * raw->height;
    raw->texels = allocate(size);
    if (raw->size == HTX_32BIT)
        memcpy(raw->texels, from->pixels, size);
    else if (raw->format == HTX_YUV)
        for (size_t at = 0; at < size; at += 4)
            encode_yuv_pair(from->pixels + 2 * at, raw->texels + at);
    else
        encode_packed(from, own, raw);
}

static bool decode_packed(const raw_texture *raw, uint8_t *rgba)
{
    for (size_t y = 0; y < raw->height; y++) {
        const uint8_t *row = raw->texels + y * raw_row_bytes(raw);
        for (size_t x = 0; x < raw->width; x++, rgba += 4) {
            uint32_t texel = get_texel(row, raw->size, x);
            if (raw->format != HTX_CI)
                unpack(raw->format, raw->size, texel, rgba);
            else if (texel < raw->tlut_size / 2)
                unpack(raw->tlut_format, HTX_16BIT, get_texel(raw->tlut, HTX_16BIT, texel), rgba);
            else
                return complain("texel (%zu, %zu) has index %u, and the TLUT has %zu colours", x, y,
                                texel, raw->tlut_size / 2);
        }
    }
    return true;
}

bool decode_texels(const raw_texture *raw, picture *to)
{
    size_t size = raw_row_bytes(raw) * raw->height;
    if (raw->size == HTX_32BIT)
        memcpy(to->pixels, raw->texels, size);
    else if (raw->format == HTX_YUV)
        for (size_t at = 0; at < size; at += 4)
            decode_yuv_pair(raw->texels + at, to->pixels + 2 * at);
    else
        return decode_packed(raw, to->pixels);
    return true;
}
