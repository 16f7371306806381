/* What a back end is given, and what it must do. The reference is the first back end, and the one
 * that the others fall back on. */
#ifndef HTX_RDP_BACKEND_H
#define HTX_RDP_BACKEND_H

#include "lib/base/memory.h"
#include "lib/rdp/footprint.h"
#include "lib/rdp/state.h"
#include "lib/vi/vi.h"

/* The values interpolated over a primitive. Colours are s8.16, S and T s10.21, W s0.31, Z s15.16.
 * All sums wrap, so they are held unsigned. */
enum { ATTR_R, ATTR_G, ATTR_B, ATTR_A, ATTR_S, ATTR_T, ATTR_W, ATTR_Z, ATTR_COUNT };

typedef struct htx_edge {
    uint32_t x_s11_16;
    uint32_t step; /* for each quarter of a scanline */
} htx_edge;

/* A triangle is a major edge from top to bottom, and opposite it an upper and a lower edge. A
 * rectangle is a triangle whose edges are upright. Y counts quarter scanlines. */
typedef struct htx_primitive {
    _Alignas(32) uint32_t start[ATTR_COUNT]; /* where the major edge crosses start_y */
    uint32_t per_x[ATTR_COUNT], per_y[ATTR_COUNT];
    uint32_t per_edge[ATTR_COUNT]; /* one scanline down the major edge */
    htx_edge major, upper, lower;
    int32_t start_y;        /* of the major and upper edges: the top, rounded down to a scanline */
    int32_t lower_y;        /* where the lower edge takes over */
    int32_t top_y, end_y;   /* what the scissor leaves: top_y <= y < end_y, never empty */
    bool left_major;        /* spans run from the major edge, so from the left if this is set */
    bool outermost_is_last; /* the major edge is furthest out in each scanline's last quarter */
    bool rectangle;
    uint32_t tile, max_level;
    uint32_t depth_slope_log2, depth_tolerance_log2; /* the same, but for the primitive depth */
    uint32_t number;                                 /* state.primitives when it came */
    uint32_t noise_seed, fill_color;
    htx_scissor scissor; /* the register may have moved on by the time that a run is drawn */
} htx_primitive;

static inline int32_t first_row_of(const htx_primitive *primitive)
{
    return primitive->top_y >> 2;
}

static inline int32_t end_row_of(const htx_primitive *primitive)
{
    return (primitive->end_y + 3) >> 2;
}

static inline htx_rows rows_of(const htx_primitive *primitive)
{
    return (htx_rows){(uint16_t)first_row_of(primitive), (uint16_t)end_row_of(primitive)};
}

/* Whole rows of an image, of which there is at least one. */
static inline htx_range footprint_of_rows(const htx_image *image, htx_rows rows)
{
    return (htx_range){pixel_address(image, 0, rows.top), pixel_address(image, 0, rows.end)};
}

typedef enum htx_load_kind { LOADS_TILE, LOADS_BLOCK, LOADS_TLUT } htx_load_kind;

/* A load moves `steps` 64-bit words for each row of the texture image. The tile's corners are
 * already those of the command. */
typedef struct htx_load {
    htx_load_kind kind;
    const htx_tile *tile;
    const htx_memory *source;
    uint32_t image_size;
    uint32_t address, row_bytes, step_bytes;
    uint32_t rows, steps;
} htx_load;

/* In 64-bit words. It does not wrap. */
typedef struct htx_tmem_words {
    uint16_t first, count;
} htx_tmem_words;

static inline htx_tmem_words all_of_tmem(void)
{
    return (htx_tmem_words){0, TMEM_HALFWORDS / 4};
}

/* Which registers changed since a back end last cleared these. */
enum {
    CHANGED_MODES = 1, /* or the combiner */
    CHANGED_PRIM = 2,
    CHANGED_ENV = 4,
    CHANGED_OTHER_COLORS = 8,
    CHANGED_TMEM = 16,
    CHANGED_BOUNDS = 32, /* the scissor, the colour image or the depth image */
    CHANGED_ALL = 63
};

enum { REPORT_TEXT_SIZE = 256, MOST_KERNELS = 32 };

/* In pixels. Every array with an entry for each pixel of a row, or each row, is sized from these.
 */
enum { WIDEST_ROW = 1024, TALLEST_IMAGE = 1024 };

/* Primitives that follow each other, use the same tile and levels, and see the same registers, but
 * for the scissor's corners, the primitive depth and the fill colour. */
typedef struct htx_phase {
    htx_modes modes;
    uint16_t first;    /* primitive of the run */
    uint16_t settings; /* how many of the run's come before it */
} htx_phase;

enum { LONGEST_RUN = 64, MOST_SETTINGS = 64, NEW_PHASE = 0 };

/* Primitives that wait to be drawn together, with no load between them. See run.h. */
typedef struct htx_run {
    size_t count, phase_count, setting_count, settings_done;
    uint32_t texture; /* stands for the last phase's tile and levels; NEW_PHASE once that is over */
    htx_phase phases[LONGEST_RUN];       /* a run that is all one phase need not list it */
    uint32_t settings[MOST_SETTINGS][2]; /* commands for colours and tiles, which wait too */
    htx_primitive primitives[LONGEST_RUN];
} htx_run;

/* Halfwords on either side of TMEM that a vector may reach into. */
enum { TMEM_SLACK = 64 };

/* Where a pixel's memory is, and how it is read. */
typedef struct htx_site {
    uint32_t color_address, depth_address;
    uint32_t render;
    uint8_t format, size;
} htx_site;

static inline htx_site site_of(const htx_state *state, int32_t x, int32_t y)
{
    const htx_image *image = &state->color_image;
    return (htx_site){pixel_address(image, x, y), depth_address(state, x, y), state->render,
                      image->format, image->size};
}

/* Where a unit's leftovers come from, so that the latest of several units' can be kept. */
typedef struct htx_last_pixel {
    uint32_t primitive;
    int32_t row;
    htx_site site;
    bool unread; /* its memory is another thread's, and must be read later */
} htx_last_pixel;

/* One thread's copy of the chip. */
typedef struct htx_unit {
    uint16_t before_tmem[TMEM_SLACK];
    uint16_t tmem[TMEM_HALFWORDS + TMEM_SLACK];
    htx_state state;
    htx_leftovers leftovers;
    uint32_t last_byte_written; /* see bytes.h */
    htx_memory memory;
    uint32_t changed;
    htx_stats stats;
    const struct htx_backend_ops *backend, *reference;
    htx_run run;

    const htx_observer *observer;      /* or NULL */
    const char *kernels[MOST_KERNELS]; /* with an observer: the names of those that have run */
    size_t kernel_count;

    bool shares_images; /* other threads are drawing other scanlines */
    htx_last_pixel last_pixel;

    void *scratch; /* the back end's own */
} htx_unit;

typedef struct htx_backend_ops {
    size_t scratch_size;
    /* Returns a part of TMEM that holds all that it wrote. */
    htx_tmem_words (*load)(htx_unit *unit, const htx_load *load);
    /* One of these two is NULL. */
    void (*draw)(htx_unit *unit, const htx_primitive *primitive);
    void (*draw_run)(htx_unit *unit, const htx_run *run);
    /* Without this, a run has one phase. With it, draw_run() starts in the first, and enters those
     * that it needs of the others, in order. */
    bool takes_phases;
    /* Whether threads can draw scanlines side by side with these registers, if the images lie
     * apart. NULL: none can. */
    bool (*can_share)(htx_unit *unit);
    /* Sets the leftovers that come from memory, as drawing a pixel there would. */
    void (*read_leftovers)(htx_unit *unit, const htx_site *site);
    /* The reference's alone: whether the scissor leaves a primitive any span. */
    bool (*has_span)(const htx_state *state, const htx_primitive *primitive);
    void (*scanout)(const htx_vi_field *video);
    void (*read_image)(const htx_image_read *read);
    const struct htx_geometry *geometry; /* for the 3D microcodes, or NULL */
} htx_backend_ops;

/* Gives the unit the registers of one of its run's phases. */
void htx_enter_phase(htx_unit *unit, const htx_phase *phase);

#endif
