/* The parts of the texture stage. */
#ifndef HTX_SIMD_TEXTURE_SAMPLING_H
#define HTX_SIMD_TEXTURE_SAMPLING_H

#include "simd/kernels.h"

void KERNEL(find_points)(const pixel_batch *batch, quad offset, bool with_w, point_planes *found);
void KERNEL(project)(pixel_batch *batch);
void KERNEL(find_lod)(const htx_state *state, pixel_batch *batch);

/* A trip through the texture unit, for some of a batch's vectors. */
typedef struct sampling {
    const htx_tile *tile;
    bool second_cycle;
    size_t first, end;
    plane *color;
} sampling;

/* From the batch's points to colours. The second can do all, and the first calls it if it must. */
void KERNEL(sample)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, const sampling *job);
void KERNEL(sample_four)(htx_unit *unit, pixel_batch *batch, const sampling *job);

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
void KERNEL(fetch_taps)(const uint16_t *table, size_t size, pixel_batch *batch, const sampling *job,
                        const tap_filter *filter);
void KERNEL(filter)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, const sampling *job,
                    const tap_filter *filter);

/* look_up() for any count. */
void KERNEL(look_up_all)(const uint16_t *table, size_t size, vec *values, size_t count);

#endif
