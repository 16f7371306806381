/* The stages of the reference, in the order in which a pixel meets them. Each fills in its part of
 * an htx_pixel, which is also what an observer is shown. */
#ifndef HTX_REF_RDP_STAGES_H
#define HTX_REF_RDP_STAGES_H

#include "ref/rdp/bytes.h"
#include "ref/rdp/shortcuts.h"
#include "ref/ref.h"

/* What the stages share while a primitive goes through them. */
typedef struct htx_pipeline {
    htx_unit *unit;
    const htx_primitive *primitive;
    htx_combine_cycle combine[2];
    htx_needs needs;
    htx_color input[IN_COUNT]; /* what the combiner can select, each from -128 to 383 */
    htx_pixel pixels[2];       /* one is finished while the next is begun */
} htx_pipeline;

/* edges.c */

/* The part of a primitive on one scanline. Pixel 0 is on the major side. */
typedef struct htx_span {
    bool exists;
    int32_t y, first_x, length;
    int32_t direction;                   /* 1 or -1 */
    int32_t hidden_by_scissor;           /* pixels from the major edge to pixel 0 */
    int32_t left_10_3[4], right_10_3[4]; /* for each quarter of the scanline */
    uint32_t at_edge[ATTR_COUNT];
} htx_span;

void htx_ref_find_span(const htx_state *state, const htx_primitive *primitive, int32_t y,
                       htx_span *span);

/* A place along a span, with all that is needed to look round it. */
typedef struct htx_cursor {
    const htx_primitive *primitive;
    const htx_span *span, *next_span;
    int32_t index;
} htx_cursor;

/* An attribute `steps` pixels from the major edge. */
static inline uint32_t attribute_at(const htx_primitive *primitive, const htx_span *span,
                                    unsigned attribute, int32_t steps)
{
    return span->at_edge[attribute] +
           primitive->per_x[attribute] * (uint32_t)(steps * span->direction);
}

static inline int32_t steps_from_edge(const htx_cursor *at)
{
    return at->span->hidden_by_scissor + at->index;
}

/* interpolate.c */

void htx_ref_cover(const htx_span *span, htx_pixel *pixel);
void htx_ref_interpolate_shade(const htx_cursor *at, htx_pixel *pixel);
void htx_ref_interpolate_depth(const htx_cursor *at, htx_pixel *pixel);

/* perspective.c */

/* A texture coordinate as the divider gives it: s11.5, or more than that can hold. */
typedef struct htx_point {
    int32_t s, t;
} htx_point;

/* The point `steps` from the major edge, on the span's scanline or the one below it. */
htx_point htx_ref_project(const htx_state *state, const htx_primitive *primitive,
                          const htx_span *span, int32_t steps, bool below);

/* lod.c */

typedef struct htx_lod {
    uint32_t tile[2];
    int32_t fraction;
} htx_lod;

/* The level of detail for the longer of two steps in the texture, from `from` to each of `to`. */
htx_lod htx_ref_lod(const htx_state *state, const htx_primitive *primitive, htx_point from,
                    htx_point to_a, htx_point to_b);

/* texture.c: which coordinates and tiles a pixel samples */

void htx_ref_texture_1cycle(const htx_pipeline *pipeline, const htx_cursor *at, htx_pixel *pixel);
void htx_ref_texture_2cycle(const htx_pipeline *pipeline, const htx_cursor *at, htx_pixel *pixel);

/* tile.c */

int32_t htx_ref_shift_coordinate(const htx_tile_axis *axis, int32_t coordinate);
int32_t htx_ref_wrap_texel(const htx_tile_axis *axis, int32_t texel);

/* Fills in the sample's texel positions and fractions from its coordinates. */
void htx_ref_locate(const htx_tile *tile, htx_sample *sample);

/* fetch.c */

/* Which half of the square of four texels the filter uses: for red and green, and for the rest. */
typedef struct htx_halves {
    bool far_rg, far_ba;
} htx_halves;

/* Fetches `count` corners: first the half's own, then the two beside it, then the opposite one. */
void htx_ref_fetch(const htx_unit *unit, const htx_tile *tile, htx_halves halves, int32_t count,
                   htx_sample *sample);

/* A TLUT entry from one of the four banks. */
static inline uint32_t tlut_entry(const htx_unit *unit, uint32_t index, uint32_t bank)
{
    return unit->tmem[TMEM_HIGH_HALF + index * 4 + bank];
}

/* Repeats the top bits of a `width`-bit channel to fill eight. */
static inline int32_t widen(uint32_t value, unsigned width)
{
    value <<= 8 - width;
    return (int32_t)(value | value >> width | value >> 2 * width);
}

/* filter.c */

/* `first` is the first cycle's texel when this is the second cycle, and otherwise NULL. */
void htx_ref_sample(const htx_pipeline *pipeline, uint32_t tile, htx_point point,
                    const htx_color *first, htx_sample *sample);

/* dither.c */

uint32_t htx_ref_random(const htx_primitive *primitive, int32_t x, int32_t y);
void htx_ref_choose_dither(const htx_pipeline *pipeline, htx_pixel *pixel);
void htx_ref_dither(const htx_state *state, const htx_color *color, htx_pixel *pixel);

/* combiner.c */

/* Nine-bit values run from -128 to 383. */
static inline int32_t nine_bit_value(int32_t bits)
{
    return ((bits + 128) & 511) - 128;
}

static inline int32_t clamp_nine_bits(int32_t bits)
{
    return clamp32(nine_bit_value(bits), 0, 255);
}

/* Sets the inputs that come from registers. */
void htx_ref_begin_combiner(htx_pipeline *pipeline);

/* Runs the first of two cycles. */
void htx_ref_combine_first(htx_pipeline *pipeline, htx_pixel *pixel);

/* Runs the last cycle on these two texels, and makes the pixel's colour and coverage from it. */
void htx_ref_combine_last(htx_pipeline *pipeline, const htx_color *texel0, const htx_color *texel1,
                          htx_pixel *pixel);

/* The alpha that leaves the combiner, without a chroma key. */
int32_t htx_ref_final_alpha(const htx_state *state, int32_t combined, int32_t coverage,
                            int32_t dither);

/* framebuffer.c */

void htx_ref_read_pixel(const htx_memory *memory, const htx_site *site, htx_color *color);
void htx_ref_write_pixel(htx_unit *unit, htx_pixel *pixel);

/* depth.c */

void htx_ref_read_depth(const htx_memory *memory, const htx_site *site, int32_t *depth,
                        int32_t *slope_log2);

/* Also decides whether the pixel blends, and may scale its coverage. */
bool htx_ref_test_depth(const htx_state *state, const htx_primitive *primitive, htx_pixel *pixel);
void htx_ref_write_depth(const htx_unit *unit, const htx_primitive *primitive,
                         const htx_pixel *pixel);

/* blender.c */

/* `next` is the pixel after this one in two-cycle mode, and otherwise NULL. */
const htx_color *htx_ref_blend(const htx_pipeline *pipeline, const htx_pixel *next,
                               htx_pixel *pixel);

/* load.c */

htx_tmem_words htx_ref_load(htx_unit *unit, const htx_load *load);

/* pipeline.c, copy.c and fill.c: a whole span in each mode */

void htx_ref_begin_pipeline(htx_pipeline *pipeline, htx_unit *unit, const htx_primitive *primitive);
void htx_ref_read_leftovers(htx_unit *unit, const htx_site *site);
void htx_ref_span_1cycle(htx_pipeline *pipeline, htx_cursor at);
void htx_ref_span_2cycle(htx_pipeline *pipeline, htx_cursor at);
void htx_ref_span_copy(htx_unit *unit, htx_cursor at);
void htx_ref_span_fill(htx_unit *unit, htx_cursor at);

static inline bool is_watched(const htx_unit *unit, int32_t x, int32_t y)
{
    const htx_observer *observer = unit->observer;
    return observer && observer->on_pixel && observer->x == x && observer->y == y;
}

#endif
