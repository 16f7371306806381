/* Which of their sample points a batch's pixels cover; and dropping granules that show nothing. */
#include "simd/kernels.h"

/* A pixel's two sample points in two quarters of the scanline: a byte for each quarter. */
typedef struct quarters {
    byte_vec count;
    byte_vec first; /* the number of the first that is covered, or 255 */
} quarters;

/* `own` counts as the ranges do, and `first_number` is that of the upper quarter's first point. */
INLINE quarters quarters_of(vec from, vec to, int first_number)
{
    vec own = lanes_in_granule() * 0x0202;
    vec numbers = low_byte_first(splat(first_number * 0x0101 + 0x0200));
    vec start = max_bytes(from, own);
    byte_vec count = (byte_vec)sub_bytes_or_zero(min_bytes(to, own + 0x0202), start);
    return (quarters){count, ((byte_vec)start + ((byte_vec)numbers - (byte_vec)own)) |
                                 (byte_vec)(count == 0)};
}

/* What cover() is to work out, beside what is drawn. */
enum {
    COUNT = 1,   /* without it, a pixel that is drawn counts as whole */
    ALIASED = 2, /* without anti-aliasing, the first sample point alone decides */
    FIRST_SAMPLE = 4,
    LANE_BITS = 8,
    BARE_PIXELS = 16, /* something sees those too */
};

INLINE void cover(pixel_batch *batch, size_t i, unsigned wants)
{
    vec left = SPREAD(sites_of(batch, i), SITE_X_LANE);
    vec ranges = batch->granules.ranges[i] - left - left;
    vec pairs = clamp_to_bytes(ranges, ranges);
    quarters upper = quarters_of(SPREAD(pairs, FROM_LANE / 2), SPREAD(pairs, TO_LANE / 2), 0);
    quarters lower =
        quarters_of(SPREAD(pairs, FROM_LANE / 2 + 1), SPREAD(pairs, TO_LANE / 2 + 1), 4);
    vec coverage = dot_bytes((vec)(upper.count + lower.count), splat(0x0101));
    mask covered = greater(coverage, splat(0));
    if (wants & FIRST_SAMPLE) {
        vec first = min_bytes((vec)upper.first, (vec)lower.first);
        first = min_bytes(first, first >> 8);
        batch->cover.first_sample[i] =
            sample_picker(wants & BARE_PIXELS ? keep(covered, first) : first);
    } else if (wants & ALIASED) {
        batch->cover.first_sample[i] = sample_picker(splat(0));
    }
    if (wants & BARE_PIXELS)
        batch->cover.all[i] = coverage;
    if (wants & ALIASED) {
        vec own = lanes_in_granule() * 2;
        covered = ~greater(SPREAD(ranges, FROM_LANE), own) & greater(SPREAD(ranges, TO_LANE), own);
        coverage = keep(covered, wants & COUNT ? coverage : splat(8));
    }
    batch->cover.drawn[i] = coverage;
    if (wants & LANE_BITS)
        note_lanes(batch, i, covered);
}

INLINE void cover_vectors(pixel_batch *batch, size_t first, size_t end, unsigned wants)
{
    for (size_t i = first; i < end; i++)
        cover(batch, i, wants);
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
    if (!plan->counts_samples)
        cover_vectors(batch, 0, end, ALIASED | LANE_BITS);
    else if (plan->aliased)
        cover_vectors(batch, 0, end, COUNT | ALIASED | LANE_BITS);
    else if (tests_early) /* which finds the lanes again */
        cover_vectors(batch, 0, end, COUNT | FIRST_SAMPLE);
    else if (plan->finds_samples)
        cover_vectors(batch, 0, end, COUNT | FIRST_SAMPLE | LANE_BITS);
    else
        cover_vectors(batch, 0, end, COUNT | LANE_BITS);
    cover_vectors(batch, end, batch->granules.vectors,
                  COUNT | FIRST_SAMPLE | LANE_BITS | BARE_PIXELS | (plan->aliased ? ALIASED : 0));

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
    if ((size_t)__builtin_popcountll(shown) * 8 > list->count * 5)
        return; /* moving them would cost more than it saves */

    /* No granule moves up, as those that needed no padding between them still need none. */
    size_t at = 0;
    for (; shown; shown &= shown - 1, at++) {
        size_t from = (size_t)__builtin_ctzll(shown);
        if (RARELY(collides(list, at, list->sites[from].offset, 1)))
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
