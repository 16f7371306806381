/* Moving pixels, with their hidden bits, between RDRAM, the fine memory and the plane. */
#ifndef HTX_SCALE_PIXELS_H
#define HTX_SCALE_PIXELS_H

#include "lib/scale/shadows.h"

/* Between two arrays laid out as RDRAM is. The range is of whole halfwords. */
void htx_copy_halfwords(uint8_t *to, const uint8_t *from, uint32_t swizzle, htx_range range);
bool htx_same_halfwords(const uint8_t *a, const uint8_t *b, uint32_t swizzle, htx_range range);

/* Each pixel from `left` up to `right`, of the row at `address`, becomes all of its fine pixels. */
void htx_enlarge_pixels(const htx_scale *scale, const row_range *image, uint32_t address,
                        uint32_t left, uint32_t right);

/* Does so for the pixels that the CPU has written since they were `seen`. */
void htx_enlarge_written_pixels(const htx_scale *scale, const row_range *rows);

/* Some columns of some rows. */
typedef struct pixel_box {
    row_range rows;
    uint32_t left, right;
} pixel_box;

/* Whether all its fine pixels are as their pixels in RDRAM; and making them so. */
bool htx_box_is_plain(const htx_scale *scale, const pixel_box *box);
void htx_enlarge_box(const htx_scale *scale, const pixel_box *box);

/* The first pixel of each row, from RDRAM to the plane. */
void htx_copy_row_starts(const htx_scale *scale, const row_range *rows);

/* To find the pixels that a primitive writes, whatever they held: the first makes the plane differ
 * from RDRAM everywhere. After the primitive is drawn on both, the second enlarges those that are
 * alike. */
void htx_oppose_plane(const htx_scale *scale, const pixel_box *box);
void htx_enlarge_where_plane_agrees(const htx_scale *scale, const pixel_box *box);

/* Between the plane and fine pixel number `part` of each pixel. */
void htx_fill_plane(const htx_scale *scale, const pixel_box *box, uint32_t part);
void htx_return_plane(const htx_scale *scale, const pixel_box *box, uint32_t part);

#endif
