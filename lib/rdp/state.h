/* Everything that the chip remembers between commands. */
#ifndef HTX_RDP_STATE_H
#define HTX_RDP_STATE_H

#include "lib/base/bits.h"

#include <halftexel/inspect.h>
#include <halftexel/rdp.h>

typedef struct htx_scissor {
    int32_t left_10_2, top_10_2, right_10_2, bottom_10_2;
    bool one_field, odd_field;
} htx_scissor;

typedef struct htx_state {
    uint32_t modes, render;    /* the words of SetOtherModes: HTX_MODE_* and HTX_RENDER_* */
    uint32_t combine_words[2]; /* see combine.h */
    htx_scissor scissor;
    htx_image color_image, texture_image;
    uint32_t depth_address;
    htx_tile tile[8];

    uint32_t fill_color;
    htx_color prim, env, blend, fog;
    htx_color key_center, key_scale, key_width;
    int32_t prim_lod_fraction, min_lod;
    uint32_t prim_depth, prim_depth_slope;
    int32_t convert[4]; /* K0 to K3, in 256ths */
    int32_t k4, k5;

    uint32_t primitives; /* counts them, so that each gets other noise */
    bool wide_edges;     /* not a register: set while lib/scale draws */
} htx_state;

/* The registers that say which stages run, and how. */
typedef struct htx_modes {
    uint32_t modes, render, combine_words[2];
} htx_modes;

static inline htx_modes modes_of(const htx_state *state)
{
    return (htx_modes){
        state->modes, state->render, {state->combine_words[0], state->combine_words[1]}};
}

static inline void set_modes(htx_state *state, htx_modes modes)
{
    state->modes = modes.modes;
    state->render = modes.render;
    state->combine_words[0] = modes.combine_words[0];
    state->combine_words[1] = modes.combine_words[1];
}

static inline bool are_same_modes(htx_modes a, htx_modes b)
{
    return a.render == b.render && a.combine_words[1] == b.combine_words[1] &&
           a.combine_words[0] == b.combine_words[0] && a.modes == b.modes;
}

/* An edge's x wraps at this many bits, of which 16 are its fraction. */
enum { CHIP_EDGE_BITS = 28, WIDE_EDGE_BITS = 30 };

static inline unsigned edge_bits(const htx_state *state)
{
    return state->wide_edges ? WIDE_EDGE_BITS : CHIP_EDGE_BITS;
}

/* The pipeline is never cleared, so a stage that reads too early sees the pixel before, even one
 * of an earlier primitive. */
typedef struct htx_leftovers {
    htx_color combined;
    htx_color memory;
    int32_t memory_slope_log2;
    uint32_t odd_bits; /* see bytes.h */
} htx_leftovers;

/* TMEM is 2,048 halfwords: a low and a high half, each of four banks side by side. */
enum { TMEM_HALFWORDS = 2048, TMEM_HIGH_HALF = 1024 };

static inline bool has_mode(const htx_state *state, uint32_t flags)
{
    return state->modes & flags;
}

static inline bool has_render(const htx_state *state, uint32_t flags)
{
    return state->render & flags;
}

static inline htx_cycle cycle_type(const htx_state *state)
{
    return (htx_cycle)field(state->modes, 20, 2);
}

/* The two-bit fields, in place, to compare with their HTX_MODE_* and HTX_RENDER_* values. */
enum {
    ALPHA_DITHER_FIELD = 3 << 4,
    COLOR_DITHER_FIELD = 3 << 6,
    COVERAGE_FIELD = 3 << 8,
    DEPTH_FIELD = 3 << 10
};

typedef struct htx_blend_selectors {
    uint32_t p, a, m, b;
} htx_blend_selectors;

static inline htx_blend_selectors blend_selectors(uint32_t render, unsigned cycle)
{
    uint32_t word = render << 2 * cycle;
    return (htx_blend_selectors){field(word, 30, 2), field(word, 26, 2), field(word, 22, 2),
                                 field(word, 18, 2)};
}

/* A 4-bit image is addressed as if its pixels were bytes. */
static inline uint32_t bytes_per_pixel(const htx_image *image)
{
    return image->size == HTX_4BIT ? 1 : 1U << (image->size - 1);
}

__attribute__((always_inline)) static inline uint32_t pixel_address(const htx_image *image,
                                                                    int32_t x, int32_t y)
{
    uint32_t bytes = bytes_per_pixel(image);
    return (image->address & -bytes) + ((uint32_t)y * image->width + (uint32_t)x) * bytes;
}

/* The first scanline below the scissor. */
static inline int32_t scissor_end_row(const htx_state *state)
{
    return (state->scissor.bottom_10_2 + 3) >> 2;
}

/* The depth image borrows the colour image's width. */
static inline htx_image depth_image(const htx_state *state)
{
    return (htx_image){state->depth_address, state->color_image.width, .size = HTX_16BIT};
}

static inline uint32_t depth_address(const htx_state *state, int32_t x, int32_t y)
{
    return (state->depth_address & ~1U) +
           ((uint32_t)y * state->color_image.width + (uint32_t)x) * 2;
}

#endif
