/* COMBINED in the first or only cycle, which is what the pixel before left.
 *
 * Take one channel of one cycle, and call the COMBINED that enters it x. The other inputs are
 * known, so the sum (a - b) * c + d is nearly always a line, slope * x + intercept. Vectors work
 * out each pixel's line, and all that goes pixel by pixel is a multiplication, an addition and a
 * shift. That fills the planes of what the pixel before left, and the combiner reads those like any
 * others. */
#include "simd/pixel/combine.h"

/* A sum has the top 17 bits of a word, so that the result's nine wrap by themselves. The
 * lowest bits of an intercept say how many times the sum also has x * x: -1, 0 or 1. */
enum { SUM_SHIFT = 15, RESULT_SHIFT = 23, SQUARE_BITS = 2 };

/* x goes in and out through a lane that no pixel has. Were the channels side by side, GCC would put
 * them in a vector, in which each step takes twice as long. */
enum { CARRY_LANE = BATCH_VECTORS * LANES - 1 };

/* Which of a step's inputs are x. */
typedef struct feedback {
    bool a, b, c, d;
} feedback;

static feedback feedback_of(const draw_plan *plan, unsigned cycle, unsigned channel)
{
    htx_formula formula = plan->combine[cycle].steps[channel].formula;
    unsigned x = channel == ALPHA ? IN_COMBINED_ALPHA : IN_COMBINED;
    return (feedback){formula.a == x, formula.b == x, formula.c == x, formula.d == x};
}

/* x travels with so much added that it is never negative. The factor starts lower than the rest. */
static int32_t bias_of(const draw_plan *plan, unsigned cycle, unsigned channel)
{
    return feedback_of(plan, cycle, channel).c ? 256 : 128;
}

static int32_t squares_in(feedback is_x)
{
    return is_x.c * (is_x.a - is_x.b);
}

static unsigned first_cycle(const draw_plan *plan)
{
    return !plan->two_cycles;
}

static int32_t bias_after(const draw_plan *plan, unsigned cycle, unsigned channel)
{
    return bias_of(plan, cycle ? first_cycle(plan) : 1, channel);
}

/* The slopes borrow the plane of the step's result. */
static void find_lines(const draw_plan *plan, unsigned cycle, unsigned channel, size_t vectors,
                       uint32_t *intercepts)
{
    combiner_step step = plan->combine[cycle].steps[channel];
    const feedback is_x = feedback_of(plan, cycle, channel);
    const vec lowest_x = splat(-bias_of(plan, cycle, channel));
    const vec in_difference = is_x.c ? splat(0) : lowest_x;
    step.a = is_x.a ? (operand){&in_difference, 0} : step.a;
    step.b = is_x.b ? (operand){&in_difference, 0} : step.b;
    step.c = is_x.c ? (operand){&lowest_x, 0} : step.c;
    step.d = is_x.d ? (operand){&lowest_x, 0} : step.d;
    const vec bias = splat(bias_after(plan, cycle, channel));
    const vec squares = splat(squares_in(is_x) & ((1 << SQUARE_BITS) - 1));

    for (size_t i = 0; i < vectors; i++) {
        vec a = value_of(step.a, i);
        vec b = value_of(step.b, i);
        vec c = value_of(step.c, i);
        vec slope = is_x.c ? a - b : shift_signed(c << 7, 7) * splat(is_x.a - is_x.b);
        vec whole = evaluate(a, b, c, value_of(step.d, i) + bias);
        vec fraction = fraction_of_sum(a, b, c);
        step.result[i] = slope + splat(is_x.d * 256);
        store_zipped(intercepts + i * LANES, fraction << SUM_SHIFT | squares,
                     whole << 7 | fraction >> 1);
    }
}

/* Of the line that leaves x as it is. */
static uint32_t idle_intercept(const draw_plan *plan, unsigned cycle, unsigned channel)
{
    int32_t rise = bias_after(plan, cycle, channel) - bias_of(plan, cycle, channel);
    return (uint32_t)rise << RESULT_SHIFT;
}

/* Lists the lanes in the order of drawing, and returns how many there are. The first of two cycles
 * runs one pixel past the span, and the next span gets that result. */
static size_t order_lanes(const draw_plan *plan, pixel_batch *batch, recurrence_room *room)
{
    const row_list *list = &batch->list;
    uint32_t idle[2][4];
    for (unsigned i = 0; i < 8 && plan->two_cycles; i++)
        idle[i / 4][i % 4] = idle_intercept(plan, i / 4, i % 4);
    size_t count = 0;
    for (const listed_row *row = list->rows; row < list->rows + list->count; row++) {
        vec step = splat(row->direction);
        vec lanes = splat((int64_t)lane_of(row, row->first)) + step * lane_numbers();
        size_t end = count + (size_t)((row->last - row->first) * row->direction + 1);
        end += plan->two_cycles;
        for (; count < end; count += LANES, lanes += step * (uint16_t)LANES)
            store(room->order + count, lanes);
        count = end;

        size_t after = lane_of(row, row->last + row->direction);
        for (unsigned cycle = row->ends_span; cycle < 2 && plan->two_cycles; cycle++) {
#pragma GCC unroll 4
            for (unsigned channel = RED; channel <= ALPHA; channel++) {
                lanes_of(batch->combiner.result[cycle][channel])[after] = 256;
                room->intercepts[cycle][channel][after] = idle[cycle][channel];
            }
        }
    }
    return count;
}

INLINE uint32_t square_term(uint32_t x, uint32_t intercept)
{
    uint32_t squares = (uint32_t)sign_extend(intercept, SQUARE_BITS);
    uint32_t in_difference = ((x - 128) & 511) - 128;
    return (x - 256) * (squares << SUM_SHIFT) * in_difference;
}

/* Alpha is never its own factor, so only colour can have squares. */
INLINE void follow(combiner_planes *planes, const recurrence_room *room, size_t count,
                   unsigned first_channel, bool two_cycles, bool has_squares)
{
    uint32_t x[4];
#pragma GCC unroll 4
    for (unsigned channel = first_channel; channel <= ALPHA; channel++)
        x[channel] = lanes_of(planes->before[channel])[CARRY_LANE];
    size_t lane = room->order[0];
    for (size_t i = 0, next = 0; i < count; i++, lane = next) {
        next = room->order[i + 1]; /* early, as every load below waits for it */
#pragma GCC unroll 4
        for (unsigned channel = first_channel; channel <= ALPHA; channel++)
            lanes_of(planes->before[channel])[lane] = (uint16_t)x[channel];
#pragma GCC unroll 2
        for (unsigned cycle = 0; cycle < 2; cycle++) {
            if (cycle == 0 && !two_cycles)
                continue;
#pragma GCC unroll 4
            for (unsigned channel = first_channel; channel <= ALPHA; channel++) {
                int32_t slope = (int16_t)lanes_of(planes->result[cycle][channel])[lane];
                uint32_t intercept = room->intercepts[cycle][channel][lane];
                uint32_t sum = x[channel] * ((uint32_t)slope << SUM_SHIFT) + intercept;
                if (has_squares && channel != ALPHA)
                    sum += square_term(x[channel], intercept);
                x[channel] = sum >> RESULT_SHIFT;
            }
        }
    }
#pragma GCC unroll 4
    for (unsigned channel = first_channel; channel <= ALPHA; channel++)
        lanes_of(planes->before[channel])[CARRY_LANE] = (uint16_t)x[channel];
}

/* Takes the channels from `first_channel` on through the batch, with `combined` going in and out.
 */
static void solve(const draw_plan *plan, pixel_batch *batch, recurrence_room *room,
                  unsigned first_channel, uint32_t combined[4])
{
    const size_t vectors = batch->granules.vectors;
    plane *before = batch->combiner.before;
    bool has_squares = false;
    for (unsigned cycle = 2; cycle-- > first_cycle(plan);) { /* the last reads the first's alpha */
        has_squares |= squares_in(feedback_of(plan, cycle, first_channel)) != 0;
        for (unsigned channel = first_channel; channel <= ALPHA; channel++)
            find_lines(plan, cycle, channel, vectors, room->intercepts[cycle][channel]);
    }
    size_t count = order_lanes(plan, batch, room);
    for (unsigned channel = first_channel; channel <= ALPHA; channel++)
        lanes_of(before[channel])[CARRY_LANE] =
            (combined[channel] + (uint32_t)bias_after(plan, 1, channel)) & 511;

    if (first_channel == ALPHA)
        follow(&batch->combiner, room, count, ALPHA, plan->two_cycles, false);
    else if (has_squares)
        follow(&batch->combiner, room, count, RED, plan->two_cycles, true);
    else if (plan->two_cycles)
        follow(&batch->combiner, room, count, RED, true, false);
    else
        follow(&batch->combiner, room, count, RED, false, false);

    for (unsigned channel = first_channel; channel <= ALPHA; channel++) {
        int32_t bias = bias_after(plan, 1, channel);
        combined[channel] = (uint32_t)(lanes_of(before[channel])[CARRY_LANE] - bias);
        for (size_t i = 0; i < vectors; i++)
            before[channel][i] = wrap_nine_bits(before[channel][i] - splat(bias));
    }
}

static void leave(htx_unit *unit, const uint32_t combined[4])
{
    unit->leftovers.combined = (htx_color){combined[RED] & 511, combined[GREEN] & 511,
                                           combined[BLUE] & 511, combined[ALPHA] & 511};
}

static bool has_alpha_as_factor(const draw_plan *plan, unsigned cycle)
{
    return plan->combine[cycle].steps[RED].formula.c == IN_COMBINED_ALPHA;
}

void KERNEL(follow_recurrence)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    recurrence_room *room = &workspace_of(unit)->recurrence;
    const htx_color *left = &unit->leftovers.combined;
    uint32_t combined[4] = {(uint32_t)left->r, (uint32_t)left->g, (uint32_t)left->b,
                            (uint32_t)left->a};
    /* Alpha never depends on colour, so it can go first where colour's lines need it. */
    if (plan->recurrent_color &&
        (has_alpha_as_factor(plan, first_cycle(plan)) || has_alpha_as_factor(plan, 1))) {
        solve(plan, batch, room, ALPHA, (uint32_t[4]){[ALPHA] = combined[ALPHA]});
        KERNEL(combine)(unit, &plan->combine[0], batch);
    }
    solve(plan, batch, room, plan->recurrent_color ? RED : ALPHA, combined);
    leave(unit, combined);
}

static int32_t number_in(operand source, size_t lane)
{
    return (int16_t)lane_in(source, lane);
}

/* One channel of one pixel. */
static uint32_t combine_lane(const combiner_step *step, size_t lane)
{
    int32_t difference = number_in(step->a, lane) - number_in(step->b, lane);
    int32_t factor = sign_extend(lane_in(step->c, lane), 9);
    return (uint32_t)(((difference * factor + 128) >> 8) + number_in(step->d, lane));
}

void KERNEL(keep_combined)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const granule_list *list = &batch->granules;
    uint32_t combined[4];
#pragma GCC unroll 4
    for (unsigned channel = RED; channel <= ALPHA; channel++)
        combined[channel] = lane_in(plan->combine[1].result[channel], list->last_lane);
    if (!plan->two_cycles) {
        leave(unit, combined);
        return;
    }
    /* Of two cycles, the next pixel's first has run by then. */
    for (unsigned channel = RED; channel <= ALPHA; channel++)
        lanes_of(batch->combiner.before[channel])[list->after_lane] = (uint16_t)combined[channel];
#pragma GCC unroll 4
    for (unsigned channel = RED; channel <= ALPHA; channel++)
        combined[channel] = combine_lane(&plan->combine[0].steps[channel], list->after_lane);
    leave(unit, combined);
}
