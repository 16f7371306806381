/* The parts of the texture stage. */
#ifndef HTX_SIMD_TEXTURE_SAMPLING_H
#define HTX_SIMD_TEXTURE_SAMPLING_H

#include "simd/kernels.h"

/* Replaces the room's S and T with S / W and T / W. */
void KERNEL(project)(texture_room *room, size_t vectors);

/* From the room's `lod_points` to its `lod_tile`, and the fraction. */
void KERNEL(find_lod)(const htx_state *state, const htx_primitive *primitive, texture_room *room,
                      size_t vectors, vec *fractions);

/* Both, where the first of `lod_points` stands for the room's own points. */
void KERNEL(project_with_lod)(const htx_state *state, const htx_primitive *primitive,
                              texture_room *room, size_t vectors, vec *fractions);

/* For listed rows: mends the points at their ends; and between two spans, makes the second texel
 * the next span's first. */
void KERNEL(end_spans)(const draw_plan *plan, const pixel_batch *batch, texture_room *room);
void KERNEL(take_spare_texels)(pixel_batch *batch);

/* A trip through the texture unit, for some vectors of points. */
typedef struct sampling {
    const htx_tile *tile;
    texture_room *room;
    size_t first, end;
    plane *color;
    plane *first_color; /* in the second cycle: what the first gave */
} sampling;

/* From the room's points to colours. Each can do more than the one before, which calls it if it
 * must. */
void KERNEL(sample)(htx_unit *unit, const draw_plan *plan, const sampling *job);
void KERNEL(sample_tmem)(htx_unit *unit, const draw_plan *plan, const sampling *job);
void KERNEL(sample_four)(htx_unit *unit, const sampling *job);

/* Each lane from its own tile, fetched and filtered once. Returns false, and does nothing, unless
 * all those from `first_tile` to `last_tile` have tables of one kind. */
bool KERNEL(sample_level_squares)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                                  const vec *tiles, int first_tile, int last_tile);

/* Whether the modes leave it to sample_four(), whatever the tile. */
INLINE bool needs_four_taps(const htx_state *state, const sampling *job)
{
    return !has_mode(state, job->first_color ? HTX_MODE_FILTER_1 : HTX_MODE_FILTER_0) ||
           (job->first_color && has_mode(state, HTX_MODE_CONVERT_ONE)) ||
           (has_mode(state, HTX_MODE_BILERP) && has_mode(state, HTX_MODE_MID_TEXEL));
}

/* How a sample's taps, the texels that have weight, become a colour. */
typedef struct filter_kernel filter_kernel;
typedef struct tap_filter {
    const filter_kernel *kernel; /* NULL if it takes all four texels */
    const uint16_t *palette;
    size_t taps;
    bool two_halves; /* of TMEM */
} tap_filter;

void KERNEL(choose_filter)(htx_unit *unit, const sampling *job, tap_filter *filter);

/* Turns the taps from indices in a table, with their addresses, into texels. */
void KERNEL(fetch_taps)(const uint16_t *table, size_t size, const sampling *job,
                        const tap_filter *filter);
void KERNEL(filter)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                    const tap_filter *filter);

/* From texels at the top of their halfwords to the palette's entries. */
void KERNEL(apply_palette)(const uint16_t *palette, unsigned size, vec *texels, size_t count);

/* These count what is about to be sampled, and make a table, or its wide form, once that pays. */
void KERNEL(make_squares)(htx_unit *unit, const sampling *job, square_table *table);
void KERNEL(widen_squares)(htx_unit *unit, square_table *table, size_t vectors);

/* look_up() for any count. */
void KERNEL(look_up_all)(const uint16_t *table, size_t size, vec *values, size_t count);

#endif
