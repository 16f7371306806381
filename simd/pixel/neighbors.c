/* What a pixel sees of the next one; and the combiner's result, which it passes on to that. */
#include "simd/kernels.h"

void KERNEL(look_ahead)(const pixel_batch *batch, operand source, vec *next)
{
    if (!source.step) {
        for (size_t i = 0; i < batch->granules.vectors; i++)
            next[i] = *source.values;
        return;
    }
    const uint16_t *lanes = (const uint16_t *)source.values;
    for (size_t i = 0, end = batch->granules.vectors; i < end; i++, lanes += LANES) {
        mask rightwards = as_mask(SPREAD((vec)OWNERS(batch, i, edges.left_major), 0));
        next[i] = pick(rightwards, load(lanes + 1), load(lanes - 1));
    }
}

INLINE int32_t number_in(operand source, size_t lane)
{
    return (int16_t)lane_in(source, lane);
}

/* One channel of one pixel. */
INLINE uint16_t combine_lane(const combiner_step *step, size_t lane)
{
    int32_t difference = number_in(step->a, lane) - number_in(step->b, lane);
    int32_t factor = sign_extend(lane_in(step->c, lane), 9);
    int32_t sum = ((difference * factor + 128) >> 8) + number_in(step->d, lane);
    return lanes_of(step->result)[lane] = (uint16_t)(((sum + 128) & 511) - 128);
}

/* Takes a pixel through the cycles from `first` to `last`, with `combined` going in and out. Colour
 * can depend on alpha, but not alpha on colour. */
INLINE void combine_pixel(const draw_plan *plan, pixel_batch *batch, size_t lane, unsigned first,
                          unsigned last, unsigned first_channel, uint16_t combined[4])
{
#pragma GCC unroll 4
    for (unsigned channel = first_channel; channel <= ALPHA; channel++)
        lanes_of(batch->combiner.before[channel])[lane] = combined[channel];
    for (unsigned cycle = first; cycle <= last; cycle++) {
#pragma GCC unroll 4
        for (unsigned channel = first_channel; channel <= ALPHA; channel++)
            combined[channel] = combine_lane(&plan->combine[cycle].steps[channel], lane);
    }
}

INLINE void follow(const draw_plan *plan, pixel_batch *batch, unsigned first_channel,
                   uint16_t combined[4])
{
    for (const listed_row *row = batch->list.rows; row < batch->list.rows + batch->list.count;
         row++) {
        size_t after = lane_of(row, row->last + row->direction);
        for (size_t lane = lane_of(row, row->first); lane != after; lane += (size_t)row->direction)
            combine_pixel(plan, batch, lane, !plan->two_cycles, 1, first_channel, combined);
        if (!plan->two_cycles)
            continue;
        /* The first cycle runs one pixel past the span, and the next span gets that result. */
        uint16_t begun[4];
        memcpy(begun, combined, sizeof begun);
        combine_pixel(plan, batch, after, 0, 0, first_channel, row->ends_span ? combined : begun);
    }
}

static void leave(htx_unit *unit, const uint16_t combined[4])
{
    unit->leftovers.combined = (htx_color){combined[RED] & 511, combined[GREEN] & 511,
                                           combined[BLUE] & 511, combined[ALPHA] & 511};
}

static uint16_t nine_bit_lane(int32_t bits)
{
    return (uint16_t)(((bits + 128) & 511) - 128);
}

/* Only this goes pixel by pixel. It fills the planes of what the pixel before left, and the
 * combiner then reads those like any other input. */
void KERNEL(follow_recurrence)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_color *left = &unit->leftovers.combined;
    uint16_t combined[4] = {nine_bit_lane(left->r), nine_bit_lane(left->g), nine_bit_lane(left->b),
                            nine_bit_lane(left->a)};
    if (plan->recurrent_color)
        follow(plan, batch, RED, combined);
    else
        follow(plan, batch, ALPHA, combined);
    leave(unit, combined);
}

void KERNEL(keep_combined)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    uint16_t combined[4];
    for (unsigned channel = RED; channel <= ALPHA; channel++)
        combined[channel] = lane_in(plan->combine[1].result[channel], batch->granules.last_lane);
    /* Of two cycles, the next pixel's first has run by then. */
    if (plan->two_cycles)
        combine_pixel(plan, batch, batch->granules.after_lane, 0, 0, RED, combined);
    leave(unit, combined);
}
