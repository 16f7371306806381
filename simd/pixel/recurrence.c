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

/* Colour, alpha, or both. */
typedef struct channel_range {
    unsigned first, last;
} channel_range;

static const channel_range COLOR_ONLY = {RED, BLUE}, ALPHA_ONLY = {ALPHA, ALPHA},
                           ALL_FOUR = {RED, ALPHA};

/* How x enters a cycle's colour or alpha. It travels with a bias that keeps it from being negative,
 * and which is greater if it is the factor. */
typedef struct feedback {
    bool is_a, is_b, is_c, is_d;
    int32_t bias, next_bias;
} feedback;

typedef struct recurrence {
    const draw_plan *plan;
    pixel_batch *batch;
    recurrence_room *room;
    size_t pixels; /* in its order */
    unsigned first_cycle;
    feedback feedbacks[2][2]; /* for each cycle, of colour and of alpha */
} recurrence;

INLINE feedback feedback_in(htx_formula own, htx_formula next, unsigned x)
{
    return (feedback){own.a == x,
                      own.b == x,
                      own.c == x,
                      own.d == x,
                      own.c == x ? 256 : 128,
                      next.c == x ? 256 : 128};
}

INLINE const feedback *feedback_of(const recurrence *job, unsigned cycle, unsigned channel)
{
    return &job->feedbacks[cycle][channel == ALPHA];
}

INLINE bool has_feedback(const feedback *x)
{
    return x->is_a || x->is_b || x->is_c || x->is_d;
}

INLINE int32_t squares_in(const feedback *x)
{
    return x->is_c * (x->is_a - x->is_b);
}

/* For all of colour, or for alpha. The slopes borrow the planes of the steps' results. */
static void find_lines(const recurrence *job, unsigned cycle, channel_range channels)
{
    const feedback x = *feedback_of(job, cycle, channels.first);
    const size_t vectors = job->batch->granules.vectors;
    const vec lowest_x = splat(-x.bias);
    const vec in_difference = x.is_c ? splat(0) : lowest_x;
    const vec next_bias = splat(x.next_bias);
    const vec sign = splat(x.is_a - x.is_b);
    const vec added = splat(x.is_d * 256);
    const vec squares = splat(squares_in(&x) & ((1 << SQUARE_BITS) - 1));

    for (unsigned channel = channels.first; channel <= channels.last; channel++) {
        combiner_step step = job->plan->combine[cycle].steps[channel];
        step.a = x.is_a ? (operand){&in_difference, 0} : step.a;
        step.b = x.is_b ? (operand){&in_difference, 0} : step.b;
        step.c = x.is_c ? (operand){&lowest_x, 0} : step.c;
        step.d = x.is_d ? (operand){&lowest_x, 0} : step.d;
        uint32_t *intercepts = job->room->intercepts[cycle][channel];
        for (size_t i = 0; i < vectors; i++) {
            vec a = value_of(step.a, i);
            vec b = value_of(step.b, i);
            vec c = value_of(step.c, i);
            vec whole = evaluate(a, b, c, value_of(step.d, i) + next_bias);
            vec fraction = fraction_of_sum(a, b, c);
            step.result[i] = (x.is_c ? a - b : shift_signed(c << 7, 7) * sign) + added;
            store_zipped(intercepts + i * LANES, fraction << SUM_SHIFT | squares,
                         whole << 7 | fraction >> 1);
        }
    }
}

/* Gives a lane the line that leaves x as it is. */
INLINE void idle(const recurrence *job, unsigned cycle, size_t lane)
{
#pragma GCC unroll 4
    for (unsigned channel = RED; channel <= ALPHA; channel++) {
        const feedback *x = feedback_of(job, cycle, channel);
        lanes_of(job->batch->combiner.result[cycle][channel])[lane] = 256;
        job->room->intercepts[cycle][channel][lane] = (uint32_t)(x->next_bias - x->bias)
                                                      << RESULT_SHIFT;
    }
}

/* The first of two cycles runs one pixel past the span, and the next span gets that result. */
static void idle_after_rows(const recurrence *job)
{
    const row_list *list = &job->batch->list;
    for (const listed_row *row = list->rows; row < list->rows + list->count; row++) {
        for (unsigned cycle = row->ends_span; cycle < 2; cycle++)
            idle(job, cycle, lane_of(row, row->last + row->direction));
    }
}

/* Lists the lanes in the order of drawing, and returns how many there are. */
static size_t order_lanes(const row_list *list, bool two_cycles, uint16_t *order)
{
    const listed_row *row = list->rows;
    const listed_row *end_row = row + list->count;
    size_t count = 0;
    for (; row < end_row; row++) {
        vec step = splat(row->direction);
        vec lanes = splat((int64_t)lane_of(row, row->first)) + step * lane_numbers();
        size_t end = count + (size_t)((row->last - row->first) * row->direction + 1) + two_cycles;
        store(order + count, lanes);
        while ((count += LANES) < end)
            store(order + count, lanes += step * (uint16_t)LANES);
        count = end;
    }
    return count;
}

INLINE uint32_t square_term(uint32_t x, uint32_t intercept)
{
    uint32_t squares = (uint32_t)sign_extend(intercept, SQUARE_BITS);
    uint32_t in_difference = ((x - 128) & 511) - 128;
    return (x - 256) * (squares << SUM_SHIFT) * in_difference;
}

/* The highest power of x in any sum. */
typedef enum degree { CONSTANT, LINEAR, QUADRATIC } degree;

INLINE void follow(const recurrence *job, channel_range channels, bool two_cycles, degree power)
{
    combiner_planes *planes = &job->batch->combiner;
    const recurrence_room *room = job->room;
    uint32_t x[4];
#pragma GCC unroll 4
    for (unsigned channel = channels.first; channel <= channels.last; channel++)
        x[channel] = lanes_of(planes->before[channel])[CARRY_LANE];
    size_t lane = room->order[0];
    for (size_t i = 0, next = 0, count = job->pixels; i < count; i++, lane = next) {
        next = room->order[i + 1]; /* early, as every load below waits for it */
        planes = afresh(planes);
#pragma GCC unroll 4
        for (unsigned channel = channels.first; channel <= channels.last; channel++)
            lanes_of(planes->before[channel])[lane] = (uint16_t)x[channel];
#pragma GCC unroll 2
        for (unsigned cycle = 0; cycle < 2; cycle++) {
            if (cycle == 0 && !two_cycles)
                continue;
#pragma GCC unroll 4
            for (unsigned channel = channels.first; channel <= channels.last; channel++) {
                int32_t slope = (int16_t)lanes_of(planes->result[cycle][channel])[lane];
                uint32_t intercept = room->intercepts[cycle][channel][lane];
                uint32_t sum = intercept;
                if (power >= LINEAR)
                    sum += x[channel] * ((uint32_t)slope << SUM_SHIFT);
                if (power == QUADRATIC)
                    sum += square_term(x[channel], intercept);
                x[channel] = sum >> RESULT_SHIFT;
            }
        }
    }
#pragma GCC unroll 4
    for (unsigned channel = channels.first; channel <= channels.last; channel++)
        lanes_of(planes->before[channel])[CARRY_LANE] = (uint16_t)x[channel];
}

INLINE bool has_squares(const recurrence *job)
{
    /* Alpha is never its own factor. */
    return squares_in(feedback_of(job, job->first_cycle, RED)) ||
           squares_in(feedback_of(job, 1, RED));
}

/* Takes some channels through the batch, with `combined` going in and out. */
static void solve(const recurrence *job, channel_range channels, uint32_t combined[4])
{
    const bool two_cycles = job->plan->two_cycles;
    plane *before = job->batch->combiner.before;
    for (unsigned cycle = job->first_cycle; cycle < 2; cycle++) {
        if (channels.first == RED)
            find_lines(job, cycle, COLOR_ONLY);
        if (channels.last == ALPHA)
            find_lines(job, cycle, ALPHA_ONLY);
    }
    if (two_cycles)
        idle_after_rows(job);
    for (unsigned channel = channels.first; channel <= channels.last; channel++)
        lanes_of(before[channel])[CARRY_LANE] =
            (combined[channel] + (uint32_t)feedback_of(job, 1, channel)->next_bias) & 511;

    if (channels.first == ALPHA && !two_cycles && !has_feedback(feedback_of(job, 1, ALPHA)))
        follow(job, ALPHA_ONLY, false, CONSTANT);
    else if (channels.first == ALPHA)
        follow(job, ALPHA_ONLY, two_cycles, LINEAR);
    else if (channels.last == ALPHA)
        follow(job, ALL_FOUR, false, LINEAR);
    else if (has_squares(job))
        follow(job, COLOR_ONLY, two_cycles, QUADRATIC);
    else
        follow(job, COLOR_ONLY, two_cycles, LINEAR);

    for (unsigned channel = channels.first; channel <= channels.last; channel++) {
        int32_t bias = feedback_of(job, 1, channel)->next_bias;
        combined[channel] = (uint32_t)(lanes_of(before[channel])[CARRY_LANE] - bias);
        for (size_t i = 0, end = job->batch->granules.vectors; i < end; i++)
            before[channel][i] = wrap_nine_bits(before[channel][i] - splat(bias));
    }
}

static int32_t nine_bits(uint32_t value)
{
    return (int32_t)(value & 511);
}

static void leave(htx_unit *unit, const uint32_t combined[4])
{
    unit->leftovers.combined = (htx_color){nine_bits(combined[RED]), nine_bits(combined[GREEN]),
                                           nine_bits(combined[BLUE]), nine_bits(combined[ALPHA])};
}

void KERNEL(follow_recurrence)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const combiner_step *first = plan->combine[!plan->two_cycles].steps;
    const combiner_step *last = plan->combine[1].steps;
    recurrence_room *room = &workspace_of(unit)->recurrence;
    const recurrence job = {
        plan,
        batch,
        room,
        order_lanes(&batch->list, plan->two_cycles, room->order),
        !plan->two_cycles,
        {{feedback_in(first[RED].formula, last[RED].formula, IN_COMBINED),
          feedback_in(first[ALPHA].formula, last[ALPHA].formula, IN_COMBINED_ALPHA)},
         {feedback_in(last[RED].formula, first[RED].formula, IN_COMBINED),
          feedback_in(last[ALPHA].formula, first[ALPHA].formula, IN_COMBINED_ALPHA)}}};
    const htx_color *left = &unit->leftovers.combined;
    uint32_t combined[4] = {(uint32_t)left->r, (uint32_t)left->g, (uint32_t)left->b,
                            (uint32_t)left->a};
    bool with_alpha = bit(formula_inputs(first[RED].formula) | formula_inputs(first[ALPHA].formula),
                          IN_COMBINED_ALPHA);
    bool alpha_is_factor =
        first[RED].formula.c == IN_COMBINED_ALPHA || last[RED].formula.c == IN_COMBINED_ALPHA;

    if (with_alpha && plan->recurrent_color && !plan->two_cycles && !alpha_is_factor &&
        !has_squares(&job)) {
        solve(&job, ALL_FOUR, combined);
    } else {
        /* Alpha never depends on colour, so it goes first. */
        if (with_alpha)
            solve(&job, ALPHA_ONLY, combined);
        if (plan->recurrent_color && alpha_is_factor && plan->two_cycles)
            KERNEL(combine)(unit, &plan->combine[0], batch);
        if (plan->recurrent_color)
            solve(&job, COLOR_ONLY, combined);
    }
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
