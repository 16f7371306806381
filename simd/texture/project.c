/* The perspective divide, and the level of detail, which needs three more of them. */
#include "lib/rdp/reciprocal.h"
#include "simd/texture/sampling.h"

typedef struct divider {
    vec reciprocal; /* of W with its leading one moved to bit 14 */
    vec scale;      /* the power of two that moved it */
    vec limit;      /* the most that the scale can multiply within 16 bits */
    mask valid;
} divider;

/* The chip's table holds 2^20 / n, rounded. These give its entries for n and n + 1. */
#ifdef WIDE_SHUFFLES
INLINE void table_entries(vec n, vec *before, vec *after)
{
    static const uint16_t table[65 + LOOK_UP_SLACK] = {SIXTY_FOUR_OF(RECIPROCAL), RECIPROCAL(64)};
    *before = *after = n - 64;
    look_up(table, 64, before, 1);
    look_up(table + 1, 64, after, 1);
}
#else
/* Dividing is quicker than looking up, and a float is exact enough in any rounding mode: no
 * quotient is within 1/256 of a half. */
INLINE wide table_entry(floats n)
{
    return (wide) __builtin_convertvector(1048576.0F / n + 0.5F, signed_wide);
}

INLINE void table_entries(vec n, vec *before, vec *after)
{
    floats even = to_floats(even_words(n));
    floats odd = to_floats(odd_words(n));
    *before = from_words(table_entry(even), table_entry(odd));
    *after = from_words(table_entry(even + 1), table_entry(odd + 1));

    /* The chip has the entry for 70 rounded the wrong way. */
    *before = ~increment(equal(n, splat(70)), ~*before);
    *after = ~increment(equal(n, splat(69)), ~*after);
}
#endif

INLINE divider divider_for(vec w)
{
    vec positive = maximum(w, splat(1));
    vec log2 = log2_of(positive);
    vec scale = power_of_two(14 - log2);
    vec normal = positive * scale;
    vec before;
    vec after;
    table_entries(normal >> 8, &before, &after);
    return (divider){before + mul_high((after - before) << 1, (normal & 255) << 7), scale,
                     power_of_two(log2) * 2 - 1, greater(w, splat(0))};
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
INLINE vec divide_and_clamp(vec value, const divider *by)
{
    vec scaled = pick(greater(value, by->limit) | ~by->valid, splat(INT16_MAX),
                      maximum(value, ~by->limit) * by->scale);
    vec fraction = by->reciprocal << 3; /* as a signed number, it is one too low from a half on */
    mask from_half = greater(by->reciprocal, splat(8192 + 4096 - 1));
    return add_or_limit(scaled, mul_high(scaled, fraction) + keep(from_half, scaled));
}

void KERNEL(project)(texture_room *room, size_t vectors)
{
    point_planes *points = &room->here;
    /* Two loops, as one would be too long a chain for the processor to overlap. */
    for (size_t i = 0; i < vectors; i++) {
        divider by = divider_for(points->w[i]);
        room->reciprocal[i] = by.reciprocal;
        room->scale[i] = by.scale;
        room->limit[i] = by.limit;
    }
    for (size_t i = 0; i < vectors; i++) {
        divider by = {room->reciprocal[i], room->scale[i], room->limit[i],
                      greater(points->w[i], splat(0))};
        points->s[i] = divide_and_clamp(points->s[i], &by);
        points->t[i] = divide_and_clamp(points->t[i], &by);
    }
}

typedef struct wide_point {
    quotient s, t;
    mask fits; /* in 17 bits */
} wide_point;

INLINE mask fits_17_bits(quotient value)
{
    return is_zero((value.top + 2) >> 2);
}

INLINE wide_point point_at(const point_planes *points, size_t i, bool perspective)
{
    vec s = points->s[i];
    vec t = points->t[i];
    if (!perspective)
        return (wide_point){{.low = s, .coarse = shift_signed(s, 2)},
                            {.low = t, .coarse = shift_signed(t, 2)},
                            everywhere()};
    divider by = divider_for(points->w[i]);
    wide_point point = {divide(s, &by), divide(t, &by), by.valid};
    point.fits &= fits_17_bits(point.s) & fits_17_bits(point.t);
    return point;
}

/* The chip negates by inverting, which comes out one short. */
INLINE vec magnitude(vec value)
{
    return value ^ shift_signed(value, 15);
}

/* Far distances would wrap in 16 bits, and all count alike. */
INLINE vec distance(quotient from, quotient to)
{
    return pick(greater(magnitude(to.coarse - from.coarse), splat(0x1800)), splat(INT16_MAX),
                magnitude(to.low - from.low));
}

INLINE vec longer_axis(const wide_point *from, const wide_point *to)
{
    return pick(from->fits & to->fits, maximum(distance(from->s, to->s), distance(from->t, to->t)),
                splat(INT16_MAX));
}

void KERNEL(find_lod)(const htx_state *state, const htx_primitive *primitive, texture_room *room,
                      size_t vectors, vec *fractions)
{
    bool perspective = has_mode(state, HTX_MODE_PERSPECTIVE);
    bool detail = has_mode(state, HTX_MODE_DETAIL);
    bool sharpen = has_mode(state, HTX_MODE_SHARPEN);
    size_t neighbours = cycle_type(state) == HTX_2CYCLE ? 2 : 1;
    vec max_level = splat(primitive->max_level);
    vec base_tile = splat(primitive->tile);

    for (size_t i = 0; i < vectors; i++) {
        wide_point from = point_at(&room->lod_points[0], i, perspective);
        vec size = splat(0);
        for (size_t n = 1; n <= neighbours; n++) {
            wide_point to = point_at(&room->lod_points[n], i, perspective);
            size = maximum(size, longer_axis(&from, &to));
        }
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
