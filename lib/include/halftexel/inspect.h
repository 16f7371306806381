/* Looking inside a context: counters, registers, TMEM, and the history of a pixel. */
#ifndef HALFTEXEL_INSPECT_H
#define HALFTEXEL_INSPECT_H

#include <halftexel/halftexel.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum htx_cycle { HTX_1CYCLE, HTX_2CYCLE, HTX_COPY, HTX_FILL } htx_cycle;

/* Since the last reset. A pixel is one position of a span, whether or not it was written. */
typedef struct htx_stats {
    uint64_t pixels;
    uint64_t reference_pixels;  /* those of them that the reference drew */
    uint64_t hle_tasks;         /* that ran at a high level throughout */
    uint64_t interpreted_tasks; /* that ran on the RSP interpreter, from their start or later */
} htx_stats;

HTX_API htx_stats htx_get_stats(htx_context *context);

/* Channels are 8 bits, or 9 between the filter and the end of the combiner. */
typedef struct htx_color {
    int32_t r, g, b, a;
} htx_color;

/* One trip through the texture unit. Corners are in the order (s, t), (s + 1, t), (s, t + 1),
 * (s + 1, t + 1). */
typedef struct htx_sample {
    int32_t corners; /* how many were fetched: 0, 1 or 4 */
    int32_t tile;
    int32_t s_10_5, t_10_5; /* on the way in */
    int32_t s[2], t[2];     /* whole texels, after shift, clamp, mirror and mask */
    int32_t s_fraction, t_fraction;
    int32_t tmem_address[4]; /* in bytes */
    htx_color texel[4];
    int32_t weight[4]; /* in 32nds */
    htx_color result;
} htx_sample;

/* (a - b) * c + d */
typedef struct htx_combine_step {
    htx_color a, b, c, d, result;
} htx_combine_step;

/* p * a + m * b, with weights in 32nds */
typedef struct htx_blend_step {
    htx_color p, m;
    int32_t a, b;
    bool mixed; /* if not, the result is p or m unchanged */
    htx_color result;
} htx_blend_step;

typedef enum htx_verdict {
    HTX_WRITTEN,
    HTX_REJECTED_COVERAGE,
    HTX_REJECTED_ALPHA,
    HTX_REJECTED_DEPTH
} htx_verdict;

/* The reference's working values for one pixel. Fill mode sets the first group alone, and copy mode
 * sample[0] too. One-cycle mode uses sample[0], combine[1] and blend[0], as the chip does. */
typedef struct htx_pixel {
    int32_t x, y;
    htx_cycle cycle;
    htx_verdict verdict;
    uint32_t address;
    uint32_t value; /* what was stored there, if written */

    uint32_t samples; /* the covered ones: bit 0 is the top left, bit 7 the bottom right */
    int32_t coverage; /* 0 to 8, after the combiner and the depth test scaled it */
    htx_color shade;
    int32_t lod_fraction;
    htx_sample sample[2];
    int32_t noise, color_dither, alpha_dither;
    htx_combine_step combine[2];
    htx_color color;       /* leaving the combiner, clamped */
    int32_t compare_alpha; /* what the alpha test saw, and its threshold */
    int32_t alpha_threshold;
    htx_color memory;            /* its alpha is the stored coverage << 5 */
    int32_t depth, memory_depth; /* 18 bits */
    int32_t memory_slope_log2;
    bool coverage_wrapped, blend_enabled;
    htx_blend_step blend[2];
    htx_color dithered;
    int32_t stored_coverage;
} htx_pixel;

/* How one load or primitive was carried out. The strings last until the callback returns. */
typedef struct htx_report {
    const char *key;     /* the state that matters to it, printable */
    const char *kernels; /* the names of those that ran, with spaces between; or "ref" */
    uint64_t pixels;     /* for a load, 0 */
    uint32_t count;      /* of the primitives: 1, unless the observer asks for whole runs */
} htx_report;

/* Any callback may be NULL. They may call the functions below, and no others on the context. */
typedef struct htx_observer {
    void (*before_command)(void *user, const uint32_t *words, size_t count);
    void (*after_work)(void *user, const htx_report *report);
    void (*on_pixel)(void *user, const htx_pixel *pixel); /* the reference draws its row */
    int32_t x, y;                                         /* the pixel that on_pixel follows */
    void *user;
    /* For timing. Primitives in one state are drawn together, as with no observer, and get one
     * report; and the callback comes as soon as work is done, before its report is written. */
    bool whole_runs;
    void (*before_report)(void *user);
    bool skip_primitives; /* they are checked and not drawn. Loads and registers go on */
} htx_observer;

/* Copies the observer; NULL removes it. An observed context draws on one thread. */
HTX_API void htx_observe(htx_context *context, const htx_observer *observer);

typedef struct htx_tile_axis {
    uint16_t low_10_2, high_10_2;
    uint8_t mask, shift;
    bool clamp, mirror;
} htx_tile_axis;

typedef struct htx_tile {
    htx_tile_axis s, t;
    uint16_t line, tmem; /* in 64-bit words */
    uint8_t format, size, palette;
} htx_tile;

typedef struct htx_registers {
    uint32_t other_modes[2], combine[2], scissor[2]; /* the commands that would set them */
    htx_image color_image, texture_image;            /* with no height */
    uint32_t depth_address;
    htx_tile tile[8];
} htx_registers;

HTX_API void htx_get_registers(const htx_context *context, htx_registers *registers);

enum { HTX_TMEM_SIZE = 4096 };

/* Copies TMEM, in console byte order. */
HTX_API void htx_get_tmem(const htx_context *context, uint8_t bytes[HTX_TMEM_SIZE]);

/* Texel (s, t) of a tile as the chip would fetch it now, through the TLUT if that is on. */
HTX_API htx_color htx_get_texel(const htx_context *context, unsigned tile, unsigned s, unsigned t);

/* The 18-bit depth that a halfword of a depth image stands for. */
HTX_API uint32_t htx_depth_value(uint16_t stored);

#ifdef __cplusplus
}
#endif
#endif
