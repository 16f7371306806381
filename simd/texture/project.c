/* The perspective divide, and the level of detail, which needs three more of them. */
#include "lib/rdp/reciprocal.h"
#include "simd/texture/sampling.h"

/* The chip's table holds 2^20 / n, rounded, for n from 64 to 128. A slope leads to the next. */
#define SLOPE(i) (RECIPROCAL((i) + 1) - RECIPROCAL(i))

/* The entries and slopes for two vectors of n - 64. */
#if defined(WIDE_SHUFFLES)
INLINE void read_table(const vec indices[2], vec entries[2], vec slopes[2])
{
    static const uint16_t table[2][64 + LOOK_UP_SLACK] = {{SIXTY_FOUR_OF(RECIPROCAL)},
                                                          {SIXTY_FOUR_OF((uint16_t)SLOPE)}};
    entries[0] = slopes[0] = indices[0];
    entries[1] = slopes[1] = indices[1];
    look_up(table[0], 64, entries, 2);
    look_up(table[1], 64, slopes, 2);
}
#elif defined(BYTE_SHUFFLES)
#define HIGH_BYTE(i) (RECIPROCAL(i) >> 8)

INLINE void read_table(const vec indices[2], vec entries[2], vec slopes[2])
{
    static const uint8_t table[3][64] = {{SIXTY_FOUR_OF((uint8_t)RECIPROCAL)},
                                         {SIXTY_FOUR_OF(HIGH_BYTE)},
                                         {SIXTY_FOUR_OF((uint8_t)SLOPE)}};
    vec both = clamp_to_bytes(indices[0], indices[1]);
    zip_bytes(look_up_small(table[0], both), look_up_small(table[1], both), entries, entries + 1);
    zip_bytes(look_up_small(table[2], both), splat(-1), slopes, slopes + 1);
}
#else
#define ENTRY_AND_SLOPE(i) RECIPROCAL(i), (uint16_t)SLOPE(i)

INLINE void read_table(const vec indices[2], vec entries[2], vec slopes[2])
{
    static const uint16_t table[2 * 64 + 6] = {SIXTY_FOUR_OF(ENTRY_AND_SLOPE)};
#pragma GCC unroll 2
    for (size_t n = 0; n < 2; n++) {
        vec found[8];
        look_up_eight(table, 4, indices + n, found);
        entries[n] = found[0];
        slopes[n] = found[1];
    }
}
#endif

/* Where W is below 16384. It stops at the ends of the range. */
INLINE vec double_with(vec w, vec value)
{
    return add_or_limit(value, keep(greater(splat(16384), w), value));
}

/* Dividing takes three loops, as one would be too long a chain for the processor to overlap. The
 * first leaves each W, with its leading one moved to bit 14, where its reciprocal will be. */
INLINE void normalize(const vec *w, size_t vectors, divider *by)
{
    for (size_t i = 0; i < vectors; i++) {
        vec positive = maximum(w[i], splat(1));
        vec ceiling;
        two_powers(log2_of(positive) + 1, &ceiling, &by[i].scale);
        by[i].limit = ceiling - 1;
        by[i].reciprocal = positive * by[i].scale;
    }
}

/* The microcodes scale each triangle's W so that its largest is about 16384, or more. So in most
 * batches none is from 0 to 8191, and doubling is enough. Returns whether it was. */
INLINE bool normalize_by_doubling(const vec *w, size_t vectors, divider *by)
{
    vec lowest = splat(7);
    for (size_t i = 0; i < vectors; i++) {
        lowest = minimum(lowest, w[i] >> 13);
        by[i].reciprocal = double_with(w[i], w[i]);
    }
    return !any(is_zero(lowest));
}

/* With an odd count, it takes the last twice, and writes one more. */
__attribute__((noinline)) static void find_reciprocals(size_t vectors, divider *by)
{
    for (size_t i = 0; i < vectors; i += 2) {
        vec normal[2] = {by[i].reciprocal, by[i + (i + 1 < vectors)].reciprocal};
        vec indices[2] = {normal[0] >> 8 & 63, normal[1] >> 8 & 63};
        vec entries[2];
        vec slopes[2];
        read_table(indices, entries, slopes);
#pragma GCC unroll 2
        for (size_t n = 0; n < 2; n++) {
            vec between = normal[n] << 8; /* a slope is 65536 too high as an unsigned number */
            by[i + n].reciprocal = entries[n] + mul_high_unsigned(slopes[n], between) - between;
        }
    }
}

/* A quotient has up to 31 bits. */
typedef struct quotient {
    vec low;    /* bits 0 to 15 */
    vec coarse; /* bits 2 to 17 */
    vec top;    /* bits 15 to 30 */
} quotient;

INLINE quotient divide(vec value, const divider *by)
{
    vec low = value * by->reciprocal;
    vec high = mul_high(value, by->reciprocal);
    /* The three halfwords of that times the scale. The quotient starts at bit 13. */
    vec first = low * by->scale;
    vec second = mul_high_unsigned(low, by->scale) | high * by->scale;
    vec third = mul_high(high, by->scale);
    return (quotient){second << 3 | first >> 13, second << 1 | first >> 15,
                      third << 4 | second >> 12};
}

/* The reciprocal is from one to two, in 8192ths. So a value that the scale takes out of range stays
 * out, and the rest is to add a fraction of it. */
INLINE vec times_reciprocal(vec scaled, vec reciprocal)
{
    vec fraction = reciprocal << 3; /* as a signed number, it is one too low from a half on */
    mask from_half = greater(reciprocal, splat(8192 + 4096 - 1));
    return add_or_limit(scaled, mul_high(scaled, fraction) + keep(from_half, scaled));
}

/* A W that is not above zero counts as an overflow. */
INLINE vec divide_and_clamp(vec value, vec w, const divider *by, bool by_doubling)
{
    mask valid = greater(w, splat(0));
    if (by_doubling)
        return pick(valid, times_reciprocal(double_with(w, value), by->reciprocal),
                    splat(INT16_MAX));
    /* Such a W was taken as one, and here the value becomes at least that. */
    vec raised = maximum(value, by->limit ^ keep(valid, splat(-1)));
    return times_reciprocal(pick(greater(raised, by->limit), splat(INT16_MAX), raised * by->scale),
                            by->reciprocal);
}

INLINE void divide_all(const point_planes *from, const divider *dividers, size_t vectors,
                       bool by_doubling, point_planes *to)
{
    for (size_t i = 0; i < vectors; i++) {
        const divider by = dividers[i];
        vec w = from->w[i];
        to->s[i] = divide_and_clamp(from->s[i], w, &by, by_doubling);
        to->t[i] = divide_and_clamp(from->t[i], w, &by, by_doubling);
    }
}

static void project(texture_room *room, const point_planes *from, size_t vectors, point_planes *to)
{
    divider *by = room->dividers;
    /* A small batch has less to gain than to lose by a mispredicted branch. */
    if (vectors * GRANULES > SMALL_BATCH && normalize_by_doubling(from->w, vectors, by)) {
        find_reciprocals(vectors, by);
        divide_all(from, by, vectors, true, to);
    } else {
        normalize(from->w, vectors, by);
        find_reciprocals(vectors, by);
        divide_all(from, by, vectors, false, to);
    }
}

void KERNEL(project)(texture_room *room, size_t vectors)
{
    project(room, &room->here, vectors, &room->here);
}

INLINE mask fits_17_bits(quotient value)
{
    return is_zero((value.top + 2) >> 2);
}

/* The chip negates by inverting, which comes out one short. */
INLINE vec magnitude(vec value)
{
    return value ^ shift_signed(value, 15);
}

/* Far distances would wrap in 16 bits, and all count alike. */
INLINE vec distance(quotient from, quotient to)
{
    mask is_near = fits_17_bits(from) & fits_17_bits(to) &
                   greater(splat(0x1800), magnitude(to.coarse - from.coarse));
    return pick(is_near, magnitude(to.low - from.low), splat(INT16_MAX));
}

/* The chip measures before it clamps, so points at the ends of the range need whole quotients. */
__attribute__((noinline)) static vec unclamped_size(const point_planes *points, size_t neighbours,
                                                    size_t i)
{
    quotient s[3];
    quotient t[3];
    vec size = splat(0);
    for (size_t n = 0; n <= neighbours; n++) {
        divider by[2];
        normalize(&points[n].w[i], 1, by);
        find_reciprocals(1, by);
        s[n] = divide(points[n].s[i], by);
        t[n] = divide(points[n].t[i], by);
        size = maximum(size, maximum(distance(s[0], s[n]), distance(t[0], t[n])));
    }
    return size;
}

/* How far it is to the farthest of a pixel's neighbours, along either axis. */
static void measure(texture_room *room, size_t neighbours, bool perspective, point_planes *first,
                    size_t vectors, vec *sizes)
{
    const point_planes *points = room->lod_points;
    const point_planes *found[3] = {points, points + 1, points + neighbours};
    if (perspective) {
        project(room, points, vectors, first);
        for (size_t n = 0; n < neighbours; n++)
            project(room, points + 1 + n, vectors, room->projected + 1 + n);
        found[0] = first;
        found[1] = room->projected + 1;
        found[2] = room->projected + neighbours;
    }
    for (size_t i = 0; i < vectors; i++) {
        vec s = found[0]->s[i];
        vec t = found[0]->t[i];
        vec ahead = maximum(sub_or_limit(maximum(found[1]->s[i], found[2]->s[i]), s),
                            sub_or_limit(maximum(found[1]->t[i], found[2]->t[i]), t));
        vec behind = minimum(sub_or_limit(minimum(found[1]->s[i], found[2]->s[i]), s),
                             sub_or_limit(minimum(found[1]->t[i], found[2]->t[i]), t));
        vec size = maximum(ahead, ~behind);
        if (perspective) {
            vec least_w = minimum(points[0].w[i], minimum(points[1].w[i], points[neighbours].w[i]));
            mask valid = greater(least_w, splat(0));
            vec farthest = maximum(maximum(s, t), ~minimum(s, t));
            /* Both of these may be one short. */
            if (RARELY(any(valid & greater(farthest, INT16_MAX - 2 - size))))
                size = unclamped_size(points, neighbours, i);
            size = pick(valid, size, splat(INT16_MAX));
        }
        sizes[i] = size;
    }
}

static void find_lod(const htx_state *state, const htx_primitive *primitive, texture_room *room,
                     point_planes *first, size_t vectors, vec *fractions)
{
    bool detail = has_mode(state, HTX_MODE_DETAIL);
    bool sharpen = has_mode(state, HTX_MODE_SHARPEN);
    vec max_level = splat(primitive->max_level);
    vec base_tile = splat(primitive->tile);

    measure(room, cycle_type(state) == HTX_2CYCLE ? 2 : 1, has_mode(state, HTX_MODE_PERSPECTIVE),
            first, vectors, fractions);
    for (size_t i = 0; i < vectors; i++) {
        vec size = fractions[i];
        mask magnified = greater(splat(32), size);
        vec level = log2_of((size >> 5 & 255) | 1);
        mask has_next_level = greater(splat(0x2000), size) & greater(max_level, level);

        vec fraction = size * power_of_two(11 - level) >> 8;
        vec close_up = maximum(size, splat(state->min_lod)) << 3 | splat(sharpen ? 0x100 : 0);
        fraction = pick(magnified, detail || sharpen ? close_up : splat(0), fraction);
        mask in_range = detail || sharpen ? greater(splat(0x4000), size) : has_next_level;
        fractions[i] = pick(in_range, fraction, splat(255));

        vec finer = base_tile + pick(has_next_level, level, max_level);
        finer = increment(only_if(detail, ~magnified), finer);
        mask has_coarser = detail    ? has_next_level | magnified
                           : sharpen ? has_next_level
                                     : has_next_level & ~magnified;
        room->lod_tile[0][i] = finer & 7;
        room->lod_tile[1][i] = increment(has_coarser, finer) & 7;
    }
}

void KERNEL(find_lod)(const htx_state *state, const htx_primitive *primitive, texture_room *room,
                      size_t vectors, vec *fractions)
{
    find_lod(state, primitive, room, room->projected, vectors, fractions);
}

void KERNEL(project_with_lod)(const htx_state *state, const htx_primitive *primitive,
                              texture_room *room, size_t vectors, vec *fractions)
{
    find_lod(state, primitive, room, &room->here, vectors, fractions);
}
