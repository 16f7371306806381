/* What the kernels of one instruction set share. */
#ifndef HTX_SIMD_KERNELS_H
#define HTX_SIMD_KERNELS_H

#include "simd/raster/batch.h"
#include "simd/raster/plan.h"
#include "simd/texture/room.h"

/* The TLUT without its three spare copies, made sixteen entries at a time. */
typedef struct tlut_cache {
    uint16_t entries[256 + LOOK_UP_SLACK];
    uint32_t fresh, banks_differ; /* a bit for each sixteen */
} tlut_cache;

/* For copy mode, with room round a row to read and write whole vectors. */
typedef struct row_room {
    vec values[2][BATCH_VECTORS + 2], passes[2][BATCH_VECTORS + 2]; /* for each direction */
    vec looked_up[TMEM_HIGH_HALF * 4 / LANES + 12]; /* all the indices that TMEM can hold */
} row_room;

typedef vec row_plane[WIDEST_ROW / LANES + 2];

/* What depends on x alone in a rectangle. */
typedef struct column_planes {
    row_plane even_samples,
        odd_samples;               /* covered in each even and each odd quarter of a scanline */
    row_plane first_sample;        /* all ones where the first is */
    row_plane word;                /* where in a row of the tile the granule's texels start */
    row_plane nibble[2], fraction; /* a pixel's two columns, counted from there */
    uint16_t tmem_twice[2 * TMEM_HALFWORDS + TMEM_SLACK]; /* for rows that wrap round its end */
} column_planes;

/* See recurrence.c. */
typedef struct recurrence_room {
    uint32_t intercepts[2][4][BATCH_GRANULES * 8]; /* for each cycle, channel and lane */
    uint16_t order[BATCH_GRANULES * 8 + LANES];
} recurrence_room;

/* How the images are reached. It holds for pixels before `end_x` and `end_y`. */
typedef struct image_aim {
    int32_t end_x, end_y;
    bool serves_with_depth, serves_without_depth;
    bool collide;     /* one pixel's colour may be another's depth */
    bool awkward;     /* that, or an image is cut off by the end of RDRAM */
    bool one_by_one;  /* and so much so that many rows may need the stand-in */
    bool same_image;  /* each pixel's colour is its own depth */
    int32_t distance; /* in bytes, from the colour image to the depth image */
    uint32_t pixel_bytes_log2;
    row_limits limits;
} image_aim;

INLINE bool serves(const image_aim *aim, const draw_plan *plan)
{
    return plan->uses_depth ? aim->serves_with_depth : aim->serves_without_depth;
}

/* See stand_in.h. */
typedef struct stand_in_images {
    uint32_t color[BATCH_GRANULES * 8];
    uint16_t color_hidden[BATCH_GRANULES * 8], depth[BATCH_GRANULES * 8];
    uint8_t depth_hidden[BATCH_GRANULES * 8];
} stand_in_images;

typedef struct workspace {
    union { /* no primitive needs two */
        column_planes columns;
        row_room row_room;
        recurrence_room recurrence;
    };
    image_aim aim;
    tlut_cache palette;
    plan_cache plans;
    pixel_batch batch;
    texture_room texture;
    square_tables squares;
    stand_in_images stand_in;
} workspace;

static inline workspace *workspace_of(const htx_unit *unit)
{
    return unit->scratch;
}

INLINE const draw_plan *plan_for(const htx_unit *unit, htx_modes modes)
{
    return KERNEL(find_plan)(modes, &workspace_of(unit)->plans, &workspace_of(unit)->batch);
}

/* Forgets what was made from TMEM, if that has changed in another way than by the kernels' load. */
INLINE void follow_tmem(htx_unit *unit)
{
    if (USUALLY(!(unit->changed & CHANGED_TMEM)))
        return;
    unit->changed &= ~(uint32_t)CHANGED_TMEM;
    workspace_of(unit)->palette.fresh = workspace_of(unit)->squares.known = 0;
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

/* The four jobs. */
htx_tmem_words KERNEL(load)(htx_unit *unit, const htx_load *load);
void KERNEL(fill)(htx_unit *unit, const htx_run *run);
void KERNEL(copy)(htx_unit *unit, const htx_run *run);
void KERNEL(draw_run)(htx_unit *unit, const htx_run *run);

bool KERNEL(can_share)(htx_unit *unit);

/* Makes the workspace's aim hold for the primitives from `first` to before `end`. */
void KERNEL(keep_aim)(htx_unit *unit, const draw_plan *plan, const htx_primitive *first,
                      const htx_primitive *end);

/* The entries that a tile's texels index, or NULL if their copies in the four banks differ. */
const uint16_t *KERNEL(palette_for)(htx_unit *unit, const htx_tile *tile);

/* Takes a batch of granules through all the stages; or one that has its coverage, depth and texels
 * through the rest. */
void KERNEL(run_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, bool tests_early);
void KERNEL(finish_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, bool tested);

/* The stages, in order. The plan's merge_kernel has the early test and the last. */
void KERNEL(cover)(const draw_plan *plan, pixel_batch *batch, bool tests_early);
void KERNEL(interpolate_depth)(const draw_plan *plan, pixel_batch *batch);
void KERNEL(drop_hidden)(pixel_batch *batch);
void KERNEL(texture)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(shade)(const draw_plan *plan, pixel_batch *batch);
void KERNEL(spread_own_colors)(pixel_batch *batch);
void KERNEL(make_noise)(const htx_state *state, const draw_plan *plan, pixel_batch *batch);
void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next);
void KERNEL(follow_recurrence)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(combine)(htx_unit *unit, const combiner_cycle *cycle, const pixel_batch *batch);
void KERNEL(key)(const htx_state *state, const draw_plan *plan, pixel_batch *batch);
void KERNEL(blend_first)(htx_unit *unit, const merge_job *job);
void KERNEL(merge_one_by_one)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);

/* What a run leaves in the chip. */
void KERNEL(keep_combined)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch);
void KERNEL(keep_last_pixel)(htx_unit *unit, const htx_primitive *primitive, int32_t x, int32_t y);
void KERNEL(read_leftovers)(htx_unit *unit, const htx_site *site);
void KERNEL(end_byte_writes)(htx_unit *unit, const htx_run *run);

#endif
