/* The video interface: its registers, and the field that a back end makes from them. */
#ifndef HTX_VI_VI_H
#define HTX_VI_VI_H

#include "lib/base/bits.h"
#include "lib/base/memory.h"

#include <halftexel/video.h>

typedef struct htx_vi {
    uint32_t registers[HTX_VI_REGISTER_COUNT];
    uint32_t fields; /* scanned out since reset */

    /* Of the last field. The height is 0 unless it was interlaced. */
    uint32_t woven_height;
    bool odd_rows, current_bit;
    uint32_t top_line, lines; /* those that it lit; none in a state from before they were saved */
} htx_vi;

/* Output pixel n along an axis shows the frame at start + n * step. */
typedef struct htx_vi_axis {
    uint32_t start_22_10, step_2_10;
    uint32_t count;
} htx_vi_axis;

/* The part of one field that is not black. */
typedef struct htx_vi_field {
    htx_memory memory;
    uint32_t origin;     /* the address of the frame, on a whole pixel */
    uint32_t pixel_size; /* 2 or 4 bytes */
    uint32_t width;      /* pixels from one row of the frame to the next */
    htx_vi_axis x, y;
    bool antialias, dither_filter, divot, interpolate, gamma, gamma_dither;
    uint32_t number;

    uint8_t *pixels; /* its top left corner in the caller's picture */
    size_t stride;
    bool blue_first;
} htx_vi_field;

/* Where red, green or blue goes among a picture's four bytes. */
static inline unsigned place_of_channel(unsigned channel, bool blue_first)
{
    return blue_first ? 2 - channel : channel;
}

/* A grey is a pixel's first byte. */
typedef enum pixels_kind { PIXELS_RGBA16, PIXELS_RGBA32, PIXELS_GREY16, PIXELS_GREY8 } pixels_kind;

static inline uint32_t pixel_bytes_of(pixels_kind kind)
{
    return kind == PIXELS_GREY8 ? 1 : kind == PIXELS_RGBA32 ? 4 : 2;
}

/* An image to be read as it is, with none of the filters. */
typedef struct htx_image_read {
    htx_memory memory;
    uint32_t address; /* on a whole pixel */
    uint32_t width, height;
    pixels_kind kind;

    uint8_t *pixels;
    size_t stride;
    bool blue_first;
} htx_image_read;

enum { VI_FULL_COVERAGE = 7, VI_STEP_ONE = 1 << 10 };

/* The frame's pixel at or before output pixel n. */
static inline uint32_t vi_whole(htx_vi_axis axis, uint32_t n)
{
    return (axis.start_22_10 + n * axis.step_2_10) >> 10;
}

/* The weight, in 32nds, of the pixel after that one. */
static inline uint32_t vi_fraction(const htx_vi_field *video, htx_vi_axis axis, uint32_t n)
{
    return video->interpolate ? field(axis.start_22_10 + n * axis.step_2_10, 5, 5) : 0;
}

/* The frame has no edges: before a row is the end of the row above, and so on round memory. */
static inline uint32_t vi_address(const htx_vi_field *video, uint32_t column, uint32_t row)
{
    return video->origin + (row * video->width + column) * video->pixel_size;
}

/* A flaw in the chip. When several lines in turn lie between the same two rows, the last of them
 * filters the lower row without the one below that, which has not been fetched. */
static inline bool vi_misses_row_below(const htx_vi_field *video, uint32_t line)
{
    uint32_t row = vi_whole(video->y, line);
    return line > 0 && vi_whole(video->y, line - 1) == row && vi_whole(video->y, line + 1) != row;
}

/* Sixteen bits that set this line's noise apart from that of other lines and fields. */
static inline uint32_t vi_noise_seed(const htx_vi_field *video, uint32_t line)
{
    uint32_t hash = (video->number * HTX_PICTURE_HEIGHT_MAX + line) * 0x9E3779B1U;
    return (hash ^ hash >> 15) * 0x85EBCA6BU >> 16;
}

uint32_t htx_vi_height(const htx_vi *vi);

/* Moves on to the next field and paints its black parts. Returns whether anything is left, which
 * `video` then describes. The picture is `scale` times the usual size, which moves the field's
 * corner and lines apart, and changes nothing else in it. */
bool htx_vi_begin_field(htx_vi *vi, const htx_memory *memory, uint8_t *picture, size_t stride,
                        uint32_t scale, htx_vi_field *video);

#endif
