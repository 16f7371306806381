/* The edge walker, with a scanline in each lane. */
#include "simd/raster/edges.h"

/* Takes one granule of each lane's edge_setup, and gives a vector for each of its eight lanes. */
INLINE void read_owners(const uint8_t *granule, const int16_t *owners, vec own[8])
{
    vec records[4]; /* as many as a granule of lanes has owners */
#pragma GCC unroll 4
    for (size_t n = 0; n < 4; n++) {
        uint32_t at[GRANULES];
#pragma GCC unroll 4
        for (size_t i = 0; i < GRANULES; i++)
            at[i] = (uint16_t)owners[i * 8 + n * ROW_GROUP];
        records[n] = gather(granule, at, 1);
    }
    vec pairs[2][2];
    zip(records[0], records[1], &pairs[0][0], &pairs[0][1]);
    zip(records[2], records[3], &pairs[1][0], &pairs[1][1]);
    vec fours[4];
    zip_words(pairs[0][0], pairs[1][0], &fours[0], &fours[1]);
    zip_words(pairs[0][1], pairs[1][1], &fours[2], &fours[3]);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        zip(fours[i], fours[i], &own[2 * i], &own[2 * i + 1]);
}

/* Each lane's own value of a member of edge_setup, or of one half of it. */
#define LANE_OF(member, half) (offsetof(edge_setup, member) / 2 + (half))
#define OWN(own, member) (own)[LANE_OF(member, 0)]
#define OWN_WORD(own, member)                                                                      \
    ((edge_x){(own)[LANE_OF(member, HIGH_HALF)], (own)[LANE_OF(member, LOW_HALF)]})

typedef struct edge_x {
    vec high, low;
} edge_x;

typedef struct walking_edge {
    edge_x x, step;
} walking_edge;

/* The low half of `a` is biased, so that a signed comparison finds the carry. */
INLINE edge_x add(edge_x a, edge_x b)
{
    vec low = a.low + b.low;
    return (edge_x){increment(greater(a.low, low), a.high + b.high), low};
}

INLINE edge_x pick_x(mask where, edge_x a, edge_x b)
{
    return (edge_x){pick(where, a.high, b.high), pick(where, a.low, b.low)};
}

INLINE walking_edge start_edge(edge_x x, edge_x step, vec line)
{
    edge_x moved = {line * step.high + mul_high_unsigned(line, step.low), line * step.low};
    return (walking_edge){add((edge_x){x.high, x.low ^ 0x8000}, moved), step};
}

/* The high half rounded up, less one: so it cannot overflow. */
INLINE vec last_before(edge_x x)
{
    return add_or_limit(x.high, keep(equal(x.low, splat(INT16_MIN)), splat(-1)));
}

/* The spans of LANES scanlines, in pixels. */
typedef struct span_lanes {
    mask exists, is_first, is_last; /* of its primitive's scanlines */
    vec left, right, origin_x, x_fraction;
    mask rightwards;
    vec inner_end; /* the right end rounded up */
    vec ranges[8];
    vec least_from, greatest_to; /* of those that are not empty */
} span_lanes;

/* Each lane's primitive, at the top of that lane's scanline. Y counts quarters from there. */
typedef struct outline_lanes {
    walking_edge major, upper, lower;
    vec top, end, turn;
    vec scissor_left, scissor_right;
    vec left_major, outermost_is_last;
} outline_lanes;

INLINE outline_lanes any_outlines(const edge_setup *first_owner, const int16_t *owners, vec y)
{
    const uint8_t *edges = (const uint8_t *)first_owner;
    vec own[3 * 8];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        read_owners(edges + i * sizeof(quad), owners, own + i * 8);
    vec line = y * 4;
    return (outline_lanes){start_edge(OWN_WORD(own, major.x), OWN_WORD(own, major.step), line),
                           start_edge(OWN_WORD(own, upper.x), OWN_WORD(own, upper.step), line),
                           start_edge(OWN_WORD(own, lower.x), OWN_WORD(own, lower.step), line),
                           .top = OWN(own, top_y) - line,
                           .end = OWN(own, end_y) - line,
                           .turn = maximum(OWN(own, turn_y), line) - line,
                           .scissor_left = OWN(own, scissor_left),
                           .scissor_right = OWN(own, scissor_right),
                           .left_major = OWN(own, left_major),
                           .outermost_is_last = OWN(own, outermost_is_last)};
}

/* One granule describes a rectangle, so each lane can have another. No bits are spare. */
INLINE outline_lanes rectangle_outlines(const edge_setup *first_owner, const vec *owners, vec y)
{
    vec own[3 * 8];
    look_up_eight(&first_owner->left_side, 1, owners, &OWN(own, left_side));
    return (outline_lanes){.major.x = {OWN(own, left_side), splat(INT16_MIN)},
                           .upper.x = {OWN(own, right_side), splat(INT16_MIN)},
                           .top = OWN(own, top_y) - y * 4,
                           .end = OWN(own, end_y) - y * 4,
                           .scissor_left = OWN(own, scissor_left),
                           .scissor_right = OWN(own, scissor_right),
                           .left_major = splat(-1)};
}

/* With `upright`, no edge moves or turns. */
INLINE void walk(outline_lanes own, bool upright, htx_scissor scissor, int spare, vec y,
                 span_lanes *spans)
{
    const vec one_quarter = splat(1 << spare);
    walking_edge major = own.major, upper = own.upper, lower = own.lower;
    const vec top = own.top, end = own.end;
    vec scissor_left = own.scissor_left * one_quarter;
    vec scissor_right = own.scissor_right * one_quarter;
    vec flip = own.left_major; /* inverting both sides turns a comparison round */
    mask left_major = as_mask(flip);

    mask any_counts = nowhere();
    vec leftmost = scissor_right;
    vec rightmost = scissor_left;
    vec least_x = scissor_right;
    vec greatest_x = splat(INT16_MIN);
    spans->least_from = splat(INT16_MAX);
    spans->greatest_to = splat(0);
    edge_x outermost = major.x;
#pragma GCC unroll 4
    for (int quarter = 0; quarter < 4; quarter++) {
        edge_x minor =
            upright ? upper.x : pick_x(greater(own.turn, splat(quarter)), upper.x, lower.x);
        vec left = minimum(major.x.high, minor.high);
        vec right = maximum(major.x.high, minor.high);
        least_x = minimum(least_x, left);
        greatest_x = maximum(greatest_x, right);

        mask crossed = greater((minor.high ^ flip) & -one_quarter, major.x.high ^ flip);
        mask counts = greater(end, splat(quarter)) & ~(greater(top, splat(quarter)) | crossed);
        any_counts |= counts;
        leftmost = pick(counts, minimum(leftmost, left), leftmost);
        rightmost = maximum(rightmost, keep(counts, right));

        /* The sample points of odd quarters are a quarter of a pixel further right. */
        vec rounding = quarter % 2 ? one_quarter : one_quarter * 2;
        vec from = pick(left_major, last_before(major.x), last_before(minor));
        vec to = pick(left_major, last_before(minor), last_before(major.x));
        from = (maximum(from, scissor_left - 1) + rounding) >> (uint16_t)(spare + 1);
        to = shift_signed(minimum(to, scissor_right - 1) + rounding, spare + 1);
        mask covers = counts & greater(to, from);
        spans->ranges[FROM_LANE + quarter] = from;
        spans->ranges[TO_LANE + quarter] = to = keep(covers, to);
        spans->least_from = pick(covers, minimum(spans->least_from, from), spans->least_from);
        spans->greatest_to = maximum(spans->greatest_to, to);

        if (upright)
            continue;
        if (quarter == 3)
            outermost = pick_x(as_mask(own.outermost_is_last), major.x, outermost);
        major.x = add(major.x, major.step);
        upper.x = add(upper.x, upper.step);
        lower.x = add(lower.x, lower.step);
    }

    spans->exists = any_counts & ~greater(scissor_left, greatest_x) &
                    greater(scissor_right, maximum(least_x, scissor_left));
    if (RARELY(scissor.one_field))
        spans->exists &= equal(y & 1, splat(scissor.odd_field));
    spans->is_first = greater(top, splat(-1));
    spans->is_last = greater(splat(5), end);
    vec right = minimum(rightmost, scissor_right) >> (uint16_t)spare;
    spans->left = maximum(leftmost, scissor_left) >> (uint16_t)(spare + 2);
    spans->right = right >> 2;
    spans->rightwards = left_major;
    spans->inner_end = (right + 3) >> 2;
    spans->x_fraction = (outermost.high << (uint16_t)(6 - spare) |
                         (outermost.low ^ 0x8000) >> (uint16_t)(10 + spare)) &
                        255;

    /* The count of pixels that the scissor hides wraps, as x does. */
    vec wrap = splat(0x3FFF >> spare);
    vec edge = outermost.high >> (uint16_t)(spare + 2);
    spans->origin_x = pick(left_major, spans->left - ((spans->left - edge) & wrap),
                           spans->right + ((edge - spans->right) & wrap));
}

/* The nearest x, at or before this one, at which a granule may start. */
INLINE vec aligned(const row_limits *limits, vec row_start, vec x)
{
    return x - ((row_start + x + splat(limits->parity)) & splat(limits->pair_mask));
}

/* Widens a span to all its pixels and its lead, where granules for those fit in the scanline.
 * Returns where that is. */
INLINE mask widen(const row_limits *limits, const span_lanes *spans, vec y, vec *left, vec *end)
{
    vec after = keep(spans->rightwards, splat(limits->lead));
    vec x = aligned(limits, y * splat(limits->width), spans->left + after - splat(limits->lead));
    vec pixels = (spans->right + after - x + 8) & 0xFFF8;
    mask fits = greater(x, splat(-1)) & greater(splat(limits->width + 1), x + pixels) &
                greater(splat(limits->end_y), y);
    *left = pick(fits, x, spans->left);
    *end = pick(fits, x + pixels, maximum(*end, spans->inner_end));
    return fits;
}

/* Gives the lanes of each row's granule_site, and returns where it has any granule. */
INLINE mask place(const row_limits *limits, const span_lanes *spans, vec owner, vec y, vec site[8],
                  mask *whole)
{
    vec left = minimum(spans->least_from >> 1, spans->right);
    vec end = (spans->greatest_to + 1) >> 1;
    if (limits->needs == FIRST_SAMPLES) {
        left = minimum((spans->ranges[FROM_LANE] + 1) >> 1, spans->right + 1);
        end = (spans->ranges[TO_LANE] + 1) >> 1;
    } else if (RARELY(limits->needs == WHOLE_SPANS)) {
        *whole = widen(limits, spans, y, &left, &end);
    }
    mask covered = spans->exists & greater(end, left);
    vec width = splat(limits->width);
    vec row_start = y * width;
    vec x = aligned(limits, row_start, left);
    vec pixels = (end - x + 7) & 0xFFF8;

    /* Granules that would overshoot are moved left. */
    mask has_row_after = ~spans->is_last & greater(splat(limits->end_y - 1), y);
    vec limit = width + keep(has_row_after, splat(limits->slack));
    if (RARELY(limits->rows_in_span)) {
        vec rows_left = clamp(splat(limits->end_y) - y, 1, limits->rows_in_span);
        limit = pick(greater(end, limit),
                     minimum(end + splat(limits->pair_mask), rows_left * width), limit);
    }
    x = minimum(x, aligned(limits, row_start, limit - pixels));
    mask misfits = greater(keep(~spans->is_first, splat(-limits->slack)), x) |
                   greater(end, x + pixels) | greater(y, splat(limits->end_y - 1));

    vec offset = row_start + x;
    mask carries = greater(x ^ 0x8000, offset ^ 0x8000);
    site[LOW_HALF] = offset;
    site[HIGH_HALF] = increment(carries, mul_high_unsigned(y, width) + shift_signed(x, 15));
    site[SITE_X_LANE] = x;
    site[SITE_Y_LANE] = y;
    site[4] = owner;
    site[5] = keep(covered, pick(misfits, splat(MISFIT), pixels >> 3));
    site[6 + LOW_HALF] = spans->x_fraction;
    site[6 + HIGH_HALF] = splat(0);
    return covered;
}

/* Turns eight values of each row into a granule for each. */
INLINE void transpose(vec values[8], void *rows)
{
    static const uint32_t every_eighth[4] = {0, 8, 16, 24};
    vec between[8];
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        const vec *from = round == 1 ? between : values;
        vec *to = round == 1 ? values : between;
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            zip(from[i], from[i + 4], &to[2 * i], &to[2 * i + 1]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        scatter((uint8_t *)rows + i * sizeof(quad), every_eighth, sizeof(quad), between[i]);
}

INLINE uint32_t sum_of_lanes(vec values)
{
    doublewords pairs = (doublewords)(even_words(values) + odd_words(values));
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * GRANULES; i++)
        sum += pairs[i];
    return (uint32_t)(sum + (sum >> 32));
}

INLINE void fill_table(const primitive_setup *setups, htx_scissor scissor, int spare, bool upright,
                       row_limits limits, size_t rows, span_table *table)
{
    uint64_t exists = 0;
    uint64_t covered = 0;
    table->whole = 0;
    vec pixels = splat(0);
    for (size_t row = 0, i = 0; row < rows; row += LANES, i++) {
        vec y = table->y.vectors[i];
        span_lanes spans;
        walk(upright ? rectangle_outlines(&setups->edges, &table->owner.vectors[i], y)
                     : any_outlines(&setups->edges, table->owner.row + row, y),
             upright, scissor, spare, y, &spans);
        vec length = keep(spans.exists, spans.right - spans.left + 1);
        table->left.vectors[i] = spans.left;
        table->length.vectors[i] = length;
        pixels += length;

        vec site[8];
        mask whole = nowhere();
        exists |= (uint64_t)lane_bits(spans.exists) << row;
        covered |=
            (uint64_t)lane_bits(place(&limits, &spans, table->owner.vectors[i], y, site, &whole))
            << row;
        if (RARELY(limits.needs == WHOLE_SPANS))
            table->whole |= (uint64_t)lane_bits(whole) << row;
        vec steps = site[SITE_X_LANE] - spans.origin_x;
        store_zipped(table->steps + row, steps, shift_signed(steps, 15));
        store_zipped(table->scanline + row, y, splat(0));
        transpose(site, table->sites + row);
        transpose(spans.ranges, table->ranges + row);
    }
    table->exists = exists;
    table->covered = covered;
    table->pixels = sum_of_lanes(pixels);
}

void KERNEL(walk_edges)(const primitive_setup *setups, const htx_state *state,
                        const row_limits *limits, size_t rows, span_table *table)
{
    fill_table(setups, state->scissor, spare_bits(state), false, *limits, rows, table);
}

void KERNEL(walk_sides)(const primitive_setup *setups, const htx_state *state,
                        const row_limits *limits, size_t rows, span_table *table)
{
    fill_table(setups, state->scissor, 0, true, *limits, rows, table);
}

void KERNEL(walk_ends)(const edge_setup *edges, const htx_state *state, size_t rows,
                       end_table *table)
{
    for (size_t row = 0, i = 0; row < rows; row += LANES, i++) {
        span_lanes spans;
        vec y = table->y.vectors[i];
        walk(any_outlines(edges, table->owner.row + row, y), false, state->scissor,
             spare_bits(state), y, &spans);
        table->left.vectors[i] = spans.left;
        table->length.vectors[i] = keep(spans.exists, spans.right - spans.left + 1);
    }
}
