/* The vector VI. The filters work on planes of bytes, one for each channel; scaling and gamma work
 * on whole RGBA pixels. A wide source is cut into strips, so that all rows in use stay in the
 * first-level cache. */
#ifndef HTX_SIMD_VI_VI_H
#define HTX_SIMD_VI_VI_H

#include "lib/vi/vi.h"
#include "simd/isa/vector.h"

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));

enum {
    VECTOR_PIXELS = VECTOR_BYTES / 4,
    /* A strip's source pixels, the filters' reach, and room for the last vectors to run over. */
    STRIP_ROOM = HTX_PICTURE_WIDTH + 2 * 64
};

/* One row of the frame. */
typedef struct vi_planes {
    _Alignas(64) uint8_t value[3][STRIP_ROOM];
    uint8_t top_bits[3][STRIP_ROOM]; /* five of them, for the dither filter */
    uint8_t uncovered[STRIP_ROOM];   /* eighths, for anti-aliasing */
    uint32_t row;
    uint32_t start; /* the index of the column before the strip's first */
} vi_planes;

typedef struct vi_filtered {
    _Alignas(64) uint32_t pixels[STRIP_ROOM];
    uint32_t row;
} vi_filtered;

/* Some columns of the frame, and the rows of them that were used last. */
typedef struct vi_strip {
    vi_planes planes[4];
    vi_filtered filtered[3]; /* an even row, an odd one, and one that missed the row below */
    const htx_vi_field *video;
    uint32_t first, count;
} vi_strip;

void KERNEL(vi_begin_strip)(vi_strip *strip, const htx_vi_field *video, uint32_t first,
                            uint32_t count);

/* A row after all the filters, as RGBA. It lasts while only the rows next to it are asked for. */
const uint32_t *KERNEL(vi_filtered_row)(vi_strip *strip, uint32_t row, bool misses_row_below);

void KERNEL(scanout)(const htx_vi_field *video);
void KERNEL(read_image)(const htx_image_read *read);

/* Exchanges the first and third bytes of each pixel. */
INLINE vec red_for_blue(vec pixels)
{
    vec first_bytes = low_byte_first(splat(0x00FF));
    return (swap_halves(pixels) & first_bytes) | (pixels & ~first_bytes);
}

/* Bytewise, (plus - minus) * weight / 256 to the nearest, modulo 256. Each 16-bit lane has a weight
 * for its even byte and one for its odd byte. */
INLINE bytes part_of_difference(vec plus, vec minus, vec even_weight, vec odd_weight)
{
    vec even = ((plus & 0xFF) - (minus & 0xFF)) * even_weight + 128;
    vec odd = ((plus >> 8) - (minus >> 8)) * odd_weight + 128;
    return (bytes)(even >> 8 | (odd & 0xFF00));
}

#endif
