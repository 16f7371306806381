/* Which of their sample points a batch's pixels cover; and dropping granules that show nothing. */
#include "simd/kernels.h"

/* A pixel's two sample points in two quarters of the scanline: a byte for each quarter. */
typedef struct quarters {
    vec count;
    vec skipped; /* before the first that is covered */
} quarters;

INLINE quarters quarters_of(vec from, vec to)
{
    vec own = lanes_in_granule() * 0x0202;
    vec start = max_bytes(from, own);
    return (quarters){max_bytes(min_bytes(to, own + 0x0202), start) - start, start - own};
}

/* Four times the row of the first covered point, plus its column; or 255. */
INLINE vec first_samples(quarters pair, int upper_start, int lower_start)
{
    vec empty = (vec)((byte_vec)pair.count == 0);
    return (pair.skipped * 2 + splat(lower_start << 8 | upper_start)) | empty;
}

/* What cover() is to work out, beside what is drawn. */
enum {
    LOOKS_FOR_SOLID = 1,
    ALIASED = 2, /* without anti-aliasing, the first sample point alone decides */
    FIRST_SAMPLE = 4,
    LANE_BITS = 8,
    BARE_PIXELS = 16, /* something sees those too */
};

INLINE void cover(pixel_batch *batch, size_t i, unsigned wants)
{
    vec left = SPREAD(sites_of(batch, i), SITE_X_LANE);
    vec ranges = clamp(batch->granules.ranges[i] - left - left, 0, 16);
    if (wants & LOOKS_FOR_SOLID && !any(greater(ranges ^ keep(odd_lanes(), splat(16)), splat(0)))) {
        batch->cover.drawn[i] = splat(8);
        batch->cover.first_sample[i] = splat(0);
        note_lanes(batch, i, everywhere());
        return;
    }
    vec paired = ranges | swap_doublewords(ranges) << 8;
    quarters even = quarters_of(SPREAD(paired, 0), SPREAD(paired, 1));
    quarters odd = quarters_of(SPREAD(paired, 2), SPREAD(paired, 3));
    vec coverage = (even.count + odd.count) * 0x0101 >> 8; /* the sum of the two bytes */
    mask covered = greater(coverage, splat(0));
    vec first = min_bytes(first_samples(even, 0, 8), first_samples(odd, 5, 13));
    first = wants & FIRST_SAMPLE ? min_bytes(first, first >> 8) : splat(0);
    batch->cover.first_sample[i] =
        wants & (BARE_PIXELS | LOOKS_FOR_SOLID) ? keep(covered, first) : first;
    if (wants & BARE_PIXELS)
        batch->cover.all[i] = coverage;
    if (wants & ALIASED)
        covered = is_zero(even.skipped << 8) & greater(even.count << 8, splat(0));
    batch->cover.drawn[i] = wants & ALIASED ? keep(covered, coverage) : coverage;
    if (wants & LANE_BITS)
        note_lanes(batch, i, covered);
}

INLINE void cover_vectors(pixel_batch *batch, size_t end, unsigned wants)
{
    size_t i = 0;
    for (size_t narrow_end = is_narrow(batch) ? end : 0; i < narrow_end; i++)
        cover(batch, i, wants);
    for (; i < end; i++)
        cover(batch, i, wants | LOOKS_FOR_SOLID);
}

static void hide_tail(pixel_batch *batch)
{
    granules_of(batch->cover.drawn)[batch->granules.count] = (quad){0};
}

/* The lanes of a listed row that are not among its drawn granules. */
static void hide_padding(pixel_batch *batch)
{
    plane_granule *drawn = granules_of(batch->cover.drawn);
    size_t at = 0;
    for (const listed_row *row = batch->list.rows; row < batch->list.rows + batch->list.count;
         row++) {
        while (at < row->granule)
            drawn[at++] = (quad){0};
        at += row->granules;
    }
    while (at < batch->granules.count)
        drawn[at++] = (quad){0};
}

void KERNEL(cover)(const draw_plan *plan, pixel_batch *batch, bool tests_early)
{
    size_t end = first_seen_vector(batch);
    if (plan->aliased)
        cover_vectors(batch, end, ALIASED | LANE_BITS);
    else if (tests_early) /* which finds the lanes again */
        cover_vectors(batch, end, FIRST_SAMPLE);
    else if (plan->finds_samples)
        cover_vectors(batch, end, FIRST_SAMPLE | LANE_BITS);
    else
        cover_vectors(batch, end, LANE_BITS);
    for (size_t i = end; i < batch->granules.vectors; i++)
        cover(batch, i, FIRST_SAMPLE | LANE_BITS | BARE_PIXELS | (plan->aliased ? ALIASED : 0));

    if (batch->granules.has_tail)
        hide_tail(batch);
    if (batch->list.count && batch->list.has_padding)
        hide_padding(batch);
}

INLINE void move_granule(pixel_batch *batch, size_t from, size_t to)
{
    vec *const planes[] = {batch->granules.shades, batch->granules.points, batch->cover.drawn,
                           batch->cover.first_sample, batch->cover.underneath};
    batch->granules.sites[to] = batch->granules.sites[from];
    batch->cover.lanes[to] = batch->cover.lanes[from];
#pragma GCC unroll 5
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        granules_of(planes[i])[to] = granules_of(planes[i])[from];
}

/* A bit for each that draws any pixel. There are at most FULL_BATCH. */
INLINE uint64_t shown_granules(const pixel_batch *batch)
{
    uint64_t found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < FULL_BATCH; i += LANES)
        found |= (uint64_t)lane_bits(greater(load_bytes(batch->cover.lanes + i), splat(0))) << i;
    size_t count = batch->granules.count;
    return count < FULL_BATCH ? found & ((UINT64_C(1) << count) - 1) : found;
}

void KERNEL(drop_hidden)(pixel_batch *batch)
{
    granule_list *list = &batch->granules;
    uint64_t shown = shown_granules(batch);
    if ((size_t)__builtin_popcountll(shown) * 4 > list->count * 3)
        return; /* moving them would cost more than it saves */

    /* No granule moves up, as those that needed no padding between them still need none. */
    size_t at = 0;
    for (; shown; shown &= shown - 1, at++) {
        size_t from = (size_t)__builtin_ctzll(shown);
        if (RARELY(collides(list->sites, at, list->sites[from].offset, 1)))
            at = pad(list->sites, batch->cover.drawn, at);
        move_granule(batch, from, at);
    }
    if (list->has_tail) {
        move_granule(batch, list->count, at);
        list->last_lane -= (list->count - at) * 8;
        list->after_lane -= (list->count - at) * 8;
    }
    close_list(list, batch->cover.drawn, at);
}
