/* The video interface (VI): from a frame in RDRAM to the picture on the television, through
 * anti-aliasing, the dither filter, the divot filter, scaling and gamma. */
#ifndef HALFTEXEL_VIDEO_H
#define HALFTEXEL_VIDEO_H

#include <halftexel/halftexel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In the hardware's order: register n is at 0x04400000 + 4 n. All are zero at power-on. */
typedef enum htx_vi_register {
    HTX_VI_CONTROL,
    HTX_VI_ORIGIN,
    HTX_VI_WIDTH,
    HTX_VI_V_INTR,
    HTX_VI_V_CURRENT,
    HTX_VI_BURST,
    HTX_VI_V_SYNC,
    HTX_VI_H_SYNC,
    HTX_VI_LEAP,
    HTX_VI_H_VIDEO,
    HTX_VI_V_VIDEO,
    HTX_VI_V_BURST,
    HTX_VI_X_SCALE,
    HTX_VI_Y_SCALE,
    HTX_VI_REGISTER_COUNT, /* of those that are kept */

    /* For testing the chip. They may be set, to no effect, and read as zero. */
    HTX_VI_TEST_ADDRESS = HTX_VI_REGISTER_COUNT,
    HTX_VI_STAGED_DATA
} htx_vi_register;

/* The bits of HTX_VI_CONTROL that affect the picture. With neither pixel size, it is black. */
enum {
    HTX_VI_16BIT = 2,
    HTX_VI_32BIT = 3,
    HTX_VI_GAMMA_DITHER = 1 << 2,
    HTX_VI_GAMMA = 1 << 3,
    HTX_VI_DIVOT = 1 << 4,
    HTX_VI_INTERLACE = 1 << 6,
    HTX_VI_AA_ALWAYS = 0 << 8,
    HTX_VI_AA_NEEDED = 1 << 8, /* the same picture, for less memory traffic */
    HTX_VI_RESAMPLE = 2 << 8,  /* no anti-aliasing */
    HTX_VI_REPLICATE = 3 << 8, /* no anti-aliasing, and no interpolation */
    HTX_VI_DITHER_FILTER = 1 << 16
};

/* Every value is allowed. HTX_ERR_ARGUMENT if `index` is not an htx_vi_register. */
HTX_API htx_status htx_set_vi_register(htx_context *context, unsigned index, uint32_t value);

/* The value that was set; 0 if `index` is not an htx_vi_register. */
HTX_API uint32_t htx_get_vi_register(const htx_context *context, unsigned index);

/* At scale 1. A context's `scale` multiplies every size of the picture, and each row that is named
 * below becomes a band of that many. */
enum { HTX_PICTURE_WIDTH = 640, HTX_PICTURE_HEIGHT_MAX = 576 };

HTX_API uint32_t htx_picture_width(const htx_context *context);

/* The height of the picture that the registers now describe: 240 for NTSC or 288 for PAL, and twice
 * that when interlaced. A television shows each of them at 4:3. */
HTX_API uint32_t htx_picture_height(const htx_context *context);

/* Waits for drawing to finish, and scans out one field: R, G, B, A bytes, with rows `stride` bytes
 * apart. A is 255, and everything outside the active area is black. HTX_ERR_ARGUMENT if the picture
 * does not fit `size` bytes.
 *
 * The first of a run of interlaced fields takes the even rows, and makes the odd ones black. Each
 * later field writes its own rows alone, so pass the same buffer to get the woven frame. If bit 0
 * of HTX_VI_V_CURRENT has changed since the last field, 1 chooses the even rows and 0 the odd ones.
 * If not, a field that HTX_VI_V_VIDEO starts sooner than the last takes the odd rows, and one that
 * starts later the even ones. If that is the same too, the rows alternate.
 *
 * Gamma dither's noise is a function of the position and of the number of fields since reset, which
 * is part of the saved state. */
HTX_API htx_status htx_scanout(htx_context *context, uint8_t *pixels, size_t stride, size_t size);

/* The same as B, G, R, A bytes, which is the order that most windows want. */
HTX_API htx_status htx_scanout_bgra(htx_context *context, uint8_t *pixels, size_t stride,
                                    size_t size);

#ifdef __cplusplus
}
#endif
#endif
