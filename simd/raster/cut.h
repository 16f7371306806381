/* The two ways from a run's primitives to batches: for any, and for most rectangles. */
#ifndef HTX_SIMD_RASTER_CUT_H
#define HTX_SIMD_RASTER_CUT_H

#include "simd/kernels.h"

typedef struct row_cutter {
    htx_unit *unit;
    const draw_plan *plan;
    pixel_batch *batch;
    row_limits limits;
    bool tests_early;
    bool is_awkward; /* the images are, and rows are not listed */
    bool only_rectangles;
    unsigned sets_up; /* for all the phases that are walked together */
    size_t granules;  /* in the batch */
    size_t phase;
    uint32_t next_phases_owner; /* of the first primitive after that, if there is one */
    span_table table;
} row_cutter;

/* Takes up the registers and the plan of the phase that a primitive is in. The batch must be
 * empty. */
void KERNEL(reach_phase)(row_cutter *cutter, uint32_t owner);

/* Draws the primitives of the batch's run from `first` to before `end`. */
void KERNEL(cut)(row_cutter *cutter, size_t first, size_t end);

/* The granules after the first two. */
INLINE void extend_row(granule_list *list, size_t at, size_t end, const attributes *per_x)
{
    const wide per_pixel = repeat((quad){1, 1 << 16}); /* what moves a site */
    wide pixels = granule_numbers() * 8 + 16;
    vec ranges = (vec)repeat(granules_of(list->ranges)[at]);
    wide sites = repeat(load_quad(list->sites + at)) + per_pixel * pixels;
    wide shades = repeat(granules_of(list->shades)[at]) + repeat(per_x->shade) * pixels;
    wide points = repeat(granules_of(list->points)[at]) + repeat(per_x->point) * pixels;
    wide shade_step = repeat(per_x->shade) * (uint32_t)LANES;
    wide point_step = repeat(per_x->point) * (uint32_t)LANES;
    for (at += 2; at < end; at += GRANULES) {
        store(list->sites + at, (vec)sites);
        store(granules_of(list->ranges) + at, ranges);
        store(granules_of(list->shades) + at, (vec)shades);
        store(granules_of(list->points) + at, (vec)points);
        sites += per_pixel * (uint32_t)LANES;
        shades += shade_step;
        points += point_step;
    }
}

/* Puts `count` granules of a row in the batch from `at` on, and perhaps rubbish after them. They
 * start `skipped` pixels to the right of its site. Most rows need no more than two, and no loop. */
INLINE void put_granules(pixel_batch *batch, size_t at, const span_table *table, size_t row,
                         uint32_t skipped, size_t count)
{
    const gradient_set *gradients = &setup_of(batch, table->sites[row].owner)->gradients;
    granule_list *list = &batch->granules;
    attributes values[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < PARTS; i++) {
        values[0].part[i] = part_at(gradients, i, table->scanline[row],
                                    table->sites[row].x_fraction, table->steps[row] + skipped);
        values[1].part[i] = values[0].part[i] + gradients->per_x.part[i] * 8;
    }
    quad site = load_quad(table->sites + row) + (quad){skipped, skipped << 16};
    quad ranges = table->ranges[row];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++, site += (quad){8, 8 << 16}) {
        memcpy(list->sites + at + i, &site, sizeof site);
        granules_of(list->ranges)[at + i] = ranges;
        granules_of(list->shades)[at + i] = values[i].shade;
        granules_of(list->points)[at + i] = values[i].point;
    }
    if (count > 2)
        extend_row(list, at, at + count, &gradients->per_x);
}

/* A row's span, with its ends in the order of drawing. */
INLINE void describe_span(const row_cutter *cutter, size_t row, listed_row *span)
{
    const span_table *table = &cutter->table;
    const granule_site *site = &table->sites[row];
    int32_t rightwards = setup_of(cutter->batch, site->owner)->edges.left_major;
    int32_t left = table->left.row[row];
    int32_t across = table->length.row[row] - 1;
    span->in_place = site->count != MISFIT;
    span->at_once = span->joins = span->ends_run = false;
    span->owner = site->owner;
    span->y = y_of(site);
    span->direction = ~rightwards | 1;
    span->first = left + (across & ~rightwards);
    span->last = left + (across & rightwards);
}

/* Whether the batch holds any of some pixels. It may also say so if it does not. */
INLINE bool may_hold(const row_cutter *cutter, uint32_t offset, uint32_t pixels)
{
    vec nearest = splat(0);
    for (size_t i = 0; i * GRANULES < cutter->granules; i++)
        nearest |=
            sub_or_zero(splat(pixels + 7), splat(offset + pixels - 1) - sites_of(cutter->batch, i));
    return any(equal(lanes_in_granule(), splat(LOW_HALF)) & ~is_zero(nearest));
}

/* Draws what the batch holds, and empties it. */
void KERNEL(draw_batch)(row_cutter *cutter);

/* Puts `count` granules of a row, from `site` on, after the batch's. It does not count them. */
void KERNEL(put_some)(row_cutter *cutter, size_t row, granule_site site, int32_t count);

/* These add rows to the batch's granules and to its list: of those whose bits are set, all
 * that matter; and the last of a run. */
void KERNEL(list_rows)(row_cutter *cutter, uint64_t rows);
void KERNEL(list_last_row)(row_cutter *cutter, size_t row);

/* A row that cannot be drawn in place gets a batch to itself, unless all rows go one by one. */
INLINE bool must_be_alone(const row_cutter *cutter, size_t row)
{
    return cutter->table.sites[row].count == MISFIT && !cutter->batch->list.one_by_one;
}

void KERNEL(draw_alone)(row_cutter *cutter, size_t row, bool ends_run);

/* Returns false if it has done nothing. Only what `may_be_last` leaves anything in the chip. */
bool KERNEL(draw_rectangle)(const row_cutter *cutter, const htx_primitive *primitive,
                            bool may_be_last);

#endif
