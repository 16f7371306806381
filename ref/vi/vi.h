/* The reference video interface. */
#ifndef HTX_REF_VI_VI_H
#define HTX_REF_VI_VI_H

#include "lib/vi/vi.h"

typedef struct htx_vi_pixel {
    uint8_t channel[3];
    uint8_t coverage; /* the covered eighths, less one */
} htx_vi_pixel;

/* The pixel at an address of the frame, after anti-aliasing or the dither filter. */
htx_vi_pixel htx_ref_vi_filter(const htx_vi_field *video, uint32_t address, bool misses_row_below);
htx_vi_pixel htx_ref_vi_divot(htx_vi_pixel left, htx_vi_pixel center, htx_vi_pixel right);

void htx_ref_scanout(const htx_vi_field *video);
void htx_ref_read_image(const htx_image_read *read);

#endif
