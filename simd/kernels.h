/* What the kernels of one instruction set share. */
#ifndef HTX_SIMD_KERNELS_H
#define HTX_SIMD_KERNELS_H

#include "simd/raster/batch.h"
#include "simd/raster/plan.h"

/* The TLUT without its three spare copies, made sixteen entries at a time. */
typedef struct tlut_cache {
    uint16_t entries[256 + LOOK_UP_SLACK];
    uint32_t fresh, banks_differ; /* a bit for each sixteen */
} tlut_cache;

/* For fill and copy mode, with room round a row to read and write whole vectors. */
typedef struct row_room {
    vec texels[WIDEST_ROW / LANES + 8];
    vec moved[WIDEST_ROW / LANES / 2 + 8];          /* by one byte */
    vec looked_up[TMEM_HIGH_HALF * 4 / LANES + 12]; /* all the indices that TMEM can hold */
} row_room;

/* What depends on x alone in an upright rectangle. */
typedef struct column_planes {
    plane even_samples, odd_samples; /* covered in each even and each odd quarter of a scanline */
    plane first_sample;              /* not zero where the first is */
    plane word;                      /* where in a row of the tile the granule's texels start */
    plane nibble[2], fraction;       /* a pixel's two columns, counted from there */
} column_planes;

typedef struct workspace {
    union { /* no primitive needs both */
        column_planes columns;
        row_room row_room;
    };
    draw_plan plan;
    bool aimed; /* the batch's target is right for every row inside the scissor */
    tlut_cache palette;
    pixel_batch batch;
} workspace;

static inline workspace *workspace_of(const htx_unit *unit)
{
    return unit->scratch;
}

/* Whether a texel has half of itself in each half of TMEM. */
INLINE bool is_split(const htx_tile *tile)
{
    return tile->format == HTX_YUV || (tile->format == HTX_RGBA && tile->size == HTX_32BIT);
}

/* Tells an observer that a kernel ran. */
void KERNEL(report)(htx_unit *unit, const char *name);

INLINE void ran(htx_unit *unit, const char *name)
{
    if (__builtin_expect(unit->observer != NULL, 0))
        KERNEL(report)(unit, name);
}

/* The four jobs. Those that return false have done nothing, and leave the job to the reference. */
htx_tmem_words KERNEL(load)(htx_unit *unit, const htx_load *load);
void KERNEL(fill)(htx_unit *unit, const htx_primitive *primitive);
bool KERNEL(copy)(htx_unit *unit, const htx_primitive *primitive);
bool KERNEL(draw_spans)(htx_unit *unit, const htx_primitive *primitive);

bool KERNEL(can_share)(htx_unit *unit);

/* The entries that a tile's texels index, or NULL if their copies in the four banks differ. */
const uint16_t *KERNEL(palette_for)(htx_unit *unit, const htx_tile *tile);

/* Takes the batch through all its stages; rows[row_count] is the row that follows, if any. */
void KERNEL(run_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);

/* The two ways to make batches of the batch's primitive: for any, and for most rectangles. */
void KERNEL(draw_rows)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
bool KERNEL(draw_upright)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);

/* The stages, in order. Each runs over a whole batch. */
void KERNEL(cover)(const draw_plan *plan, pixel_batch *batch);
void KERNEL(shade)(const draw_plan *plan, pixel_batch *batch);
void KERNEL(interpolate_depth)(pixel_batch *batch);
void KERNEL(cull)(pixel_batch *batch);
void KERNEL(make_noise)(const htx_state *state, const draw_plan *plan, pixel_batch *batch);
void KERNEL(texture)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(combine)(htx_unit *unit, const combiner_cycle *cycle, const pixel_batch *batch);
void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next);
void KERNEL(key)(const htx_state *state, const draw_plan *plan, pixel_batch *batch);
void KERNEL(stage_in)(const htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(look_back)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(blend_first)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(stage_out)(htx_unit *unit, pixel_batch *batch);

#endif
