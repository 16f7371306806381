/* The edge walker, with a scanline in each lane. Positions are in quarters of a pixel. */
#include "simd/raster/edges.h"

/* A granule of each lane's edge_setup. A granule of lanes has two owners, so it has two. */
typedef struct owners_record {
    vec first[2], second[2]; /* with each lane doubled to a word */
} owners_record;

INLINE owners_record record_of(const uint8_t *granule, const int16_t *owners)
{
    uint32_t at[2][GRANULES];
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * GRANULES; i++)
        at[i % 2][i / 2] = (uint16_t)owners[i * ROW_GROUP];
    vec first = gather(granule, at[0], 1);
    vec second = gather(granule, at[1], 1);
    owners_record record;
    zip(first, first, &record.first[0], &record.first[1]);
    zip(second, second, &record.second[0], &record.second[1]);
    return record;
}

/* Each lane's own value of a member of edge_setup, or of one half of it. */
#define LANE_OF(member, half) (offsetof(edge_setup, member) / 2 + (half))
#define OWN_LANE(records, lane)                                                                    \
    SPREAD_WORDS((records)[(lane) / 8].first[(lane) / 4 % 2],                                      \
                 (records)[(lane) / 8].second[(lane) / 4 % 2], (lane) % 4)
#define OWN(records, member) OWN_LANE(records, LANE_OF(member, 0))
#define OWN_WORD(records, member)                                                                  \
    ((edge_x){OWN_LANE(records, LANE_OF(member, HIGH_HALF)),                                       \
              OWN_LANE(records, LANE_OF(member, LOW_HALF))})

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

INLINE walking_edge start_edge(edge_x x, edge_x step, vec line)
{
    edge_x moved = {line * step.high + mul_high_unsigned(line, step.low), line * step.low};
    return (walking_edge){add((edge_x){x.high, x.low ^ 0x8000}, moved), step};
}

/* An edge's x in whole quarters. */
typedef struct rounded {
    vec down, up;
} rounded;

/* The very last position counts as the one before, so that it can be rounded up. */
INLINE rounded rounded_of(edge_x x, int bits)
{
    uint16_t unused = (uint16_t)(WALKER_BITS - bits);
    vec down =
        unused ? shift_signed(x.high << unused, unused) : minimum(x.high, splat(INT16_MAX - 1));
    return (rounded){down, increment(greater(x.low, splat(INT16_MIN)), down)};
}

/* The spans of LANES scanlines, in pixels. */
typedef struct span_lanes {
    mask exists, is_first, is_last; /* of its primitive's scanlines */
    vec left, right, covered_end, origin_x, x_fraction;
    vec ranges[8];
} span_lanes;

INLINE void walk(const edge_setup *first_owner, const htx_scissor *scissor, int bits,
                 const int16_t *owners, vec y, span_lanes *spans)
{
    const uint8_t *edges = (const uint8_t *)first_owner;
    const owners_record own[3] = {record_of(edges, owners), record_of(edges + 16, owners),
                                  record_of(edges + 32, owners)};
    vec line = y * 4;
    walking_edge major = start_edge(OWN_WORD(own, major.x), OWN_WORD(own, major.step), line);
    walking_edge upper = start_edge(OWN_WORD(own, upper.x), OWN_WORD(own, upper.step), line);
    walking_edge lower = start_edge(OWN_WORD(own, lower.x), OWN_WORD(own, lower.step), line);
    /* In quarters from the top of the lane's scanline. */
    vec top = OWN(own, top_y) - line;
    vec end = OWN(own, end_y) - line;
    vec turn = maximum(OWN(own, turn_y), line) - line;
    vec scissor_left = OWN(own, scissor_left);
    vec scissor_right = OWN(own, scissor_right);
    vec flip = OWN(own, left_major); /* inverting both sides turns a comparison round */
    mask left_major = as_mask(flip);

    vec leftmost = splat(INT16_MAX);
    vec rightmost = splat(0);
    vec covered_end = splat(0);
    vec least_x = splat(INT16_MAX);
    vec greatest_x = splat(INT16_MIN);
    edge_x outermost = major.x;
#pragma GCC unroll 4
    for (int quarter = 0; quarter < 4; quarter++) {
        mask above_turn = greater(turn, splat(quarter));
        edge_x minor = {pick(above_turn, upper.x.high, lower.x.high),
                        pick(above_turn, upper.x.low, lower.x.low)};
        rounded major_x = rounded_of(major.x, bits);
        rounded minor_x = rounded_of(minor, bits);
        vec left = minimum(major_x.down, minor_x.down);
        vec right = maximum(major_x.down, minor_x.down);
        least_x = minimum(least_x, left);
        greatest_x = maximum(greatest_x, right);

        mask crossed = greater(minor_x.down ^ flip, major_x.down ^ flip);
        mask counts = greater(end, splat(quarter)) & ~(greater(top, splat(quarter)) | crossed);
        leftmost = pick(counts, minimum(leftmost, left), leftmost);
        rightmost = maximum(rightmost, keep(counts, right));

        vec from = maximum(pick(left_major, major_x.up, minor_x.up), scissor_left);
        vec to = minimum(pick(left_major, minor_x.up, major_x.up), scissor_right);
        to = keep(counts, maximum(to, splat(0)));
        covered_end = maximum(covered_end, to);
        /* The sample points of odd quarters are a quarter of a pixel further right. */
        spans->ranges[2 * quarter] = (from + splat(~quarter & 1)) >> 1;
        spans->ranges[2 * quarter + 1] = (to + splat(~quarter & 1)) >> 1;

        if (quarter == 3) {
            mask last = as_mask(OWN(own, outermost_is_last));
            outermost = (edge_x){pick(last, major.x.high, outermost.high),
                                 pick(last, major.x.low, outermost.low)};
        }
        major.x = add(major.x, major.step);
        upper.x = add(upper.x, upper.step);
        lower.x = add(lower.x, lower.step);
    }

    spans->exists = greater(splat(INT16_MAX), leftmost) & ~greater(scissor_left, greatest_x) &
                    greater(scissor_right, maximum(least_x, scissor_left));
    if (scissor->one_field)
        spans->exists &= equal(y & 1, splat(scissor->odd_field));
    spans->is_first = greater(top, splat(-1));
    spans->is_last = greater(splat(5), end);
    spans->left = minimum(maximum(leftmost, scissor_left), scissor_right) >> 2;
    spans->right = minimum(maximum(rightmost, scissor_left), scissor_right) >> 2;
    spans->covered_end = (covered_end + 3) >> 2;
    spans->x_fraction = (outermost.high << 6 | (outermost.low ^ 0x8000) >> 10) & 255;

    /* The count of pixels that the scissor hides wraps, as x does. */
    vec wrap = splat((1 << (bits - 16)) - 1);
    vec edge = outermost.high >> 2;
    spans->origin_x = pick(left_major, spans->left - ((spans->left - edge) & wrap),
                           spans->right + ((edge - spans->right) & wrap));
}

/* The nearest x, at or before this one, at which a granule may start. */
INLINE vec aligned(const row_limits *limits, vec row_start, vec x)
{
    return x - ((row_start + x + splat(limits->parity)) & splat(limits->pair_mask));
}

/* Gives the lanes of each row's granule_site, and returns where it has any granule. */
INLINE mask place(const row_limits *limits, const span_lanes *spans, vec owner, vec y, vec site[8])
{
    vec left = limits->first_samples ? (spans->ranges[0] + 1) >> 1 : spans->left;
    vec end = limits->first_samples ? (spans->ranges[1] + 1) >> 1 : spans->covered_end;
    mask covered = spans->exists & greater(end, left);
    vec width = splat(limits->width);
    vec row_start = y * width;
    vec x = aligned(limits, row_start, left);
    vec pixels = (end - x + 7) & 0xFFF8;

    /* Granules that would overshoot are moved left. */
    mask has_row_after = ~spans->is_last & greater(splat(limits->end_y - 1), y);
    vec limit = width + keep(has_row_after, splat(limits->slack));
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
    site[6] = site[7] = splat(0);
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

INLINE void fill_table(const primitive_setup *setups, const htx_scissor *scissor, int bits,
                       const row_limits *limits, size_t rows, span_table *table)
{
    uint64_t exists = 0;
    uint64_t covered = 0;
    vec pixels = splat(0);
    for (size_t row = 0, i = 0; row < rows; row += LANES, i++) {
        vec y = table->y.vectors[i];
        span_lanes spans;
        walk(&setups->edges, scissor, bits, table->owner.row + row, y, &spans);
        vec length = keep(spans.exists, spans.right - spans.left + 1);
        table->left.vectors[i] = spans.left;
        table->length.vectors[i] = length;
        pixels += length;

        vec site[8];
        exists |= (uint64_t)lane_bits(spans.exists) << row;
        covered |= (uint64_t)lane_bits(place(limits, &spans, table->owner.vectors[i], y, site))
                   << row;
        vec steps = site[SITE_X_LANE] - spans.origin_x;
        store_zipped(table->steps + row, steps, shift_signed(steps, 15));
        store_zipped(table->x_fraction + row, spans.x_fraction, splat(0));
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
    if (edge_bits(state) == CHIP_EDGE_BITS)
        fill_table(setups, &state->scissor, CHIP_EDGE_BITS, limits, rows, table);
    else
        fill_table(setups, &state->scissor, WIDE_EDGE_BITS, limits, rows, table);
}

void KERNEL(walk_ends)(const htx_state *state, const htx_primitive *primitive, int32_t first_y,
                       walked_rows *ends)
{
    static const int16_t owners[LANES];
    edge_setup edges;
    set_up_edges(primitive, &edges);
    span_lanes spans;
    walk(&edges, &state->scissor, (int)edge_bits(state), owners, lane_numbers() + splat(first_y),
         &spans);
    ends->left.all = spans.left;
    ends->length.all = keep(spans.exists, spans.right - spans.left + 1);
}
