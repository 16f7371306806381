/* What every microcode does with queued triangles, a lane each: reading and sorting the corners,
 * and laying the results out as RDP commands. */
#ifndef HTX_SIMD_GEOMETRY_TRIANGLES_H
#define HTX_SIMD_GEOMETRY_TRIANGLES_H

#include "simd/geometry/kernels.h"

/* The header's bits. */
enum { HAS_DEPTH = 1 << 24, HAS_TEXTURE = 1 << 25, HAS_SHADE = 1 << 26, LEFT_MAJOR = 1 << 23 };

enum { TOP, MIDDLE, BOTTOM };

/* The major edge goes from top to bottom, and the other two meet at the middle corner. */
enum { LOWER_EDGE, MAJOR_EDGE, UPPER_EDGE };

typedef struct corner {
    wide field[CORNER_FIELDS];
} corner;

INLINE corner read_corner(const htx_f3d_queue *queue, size_t index, uint32_t first)
{
    corner read;
#pragma GCC unroll 8
    for (size_t i = 0; i < CORNER_FIELDS; i++)
        read.field[i] = load_words(queue->corner[index][i] + first);
    return read;
}

INLINE wide x_of(const corner *point)
{
    return high_half(point->field[CORNER_XY]);
}

INLINE wide y_of(const corner *point)
{
    return signed_low_half(point->field[CORNER_XY]);
}

INLINE wide is_higher(const corner *a, const corner *b)
{
    return is_less(a->field[CORNER_XY] << 16, b->field[CORNER_XY] << 16);
}

INLINE void exchange(wide where, corner *a, corner *b)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < CORNER_FIELDS; i++) {
        wide difference = (a->field[i] ^ b->field[i]) & where;
        a->field[i] ^= difference;
        b->field[i] ^= difference;
    }
}

/* An attribute at the major edge's start, and its steps: all s15.16. */
typedef struct gradient {
    wide start, per_x, per_edge, per_y;
} gradient;

/* An attribute is a plane over the screen. With d for differences from the top corner to the middle
 * (m) and the bottom (b), its slopes are
 *
 *     per_x = (db * ym - dm * yb) / area     per_y = (dm * xb - db * xm) / area
 *
 * where area = xb * ym - xm * yb. These are the factors of dm and db, which fit 16 bits. */
typedef struct shape {
    wide middle_for_x, bottom_for_x, middle_for_y, bottom_for_y;
    wide inverse_area_15_16;
    wide major_slope_15_16;
    wide drop_0_16; /* from the first scanline to the top corner */
} shape;

/* Sets all but the start, which cannot then overflow. False if anything might have saturated. */
INLINE bool quick_steps(const shape *form, wide across, wide down, wide doubts, gradient *plane)
{
    doubts |= doubt_of(form->major_slope_15_16);
    plane->per_x = quick_product(across, form->inverse_area_15_16, &doubts);
    plane->per_y = quick_product(down, form->inverse_area_15_16, &doubts);
    plane->per_edge = plane->per_y + quick_product(plane->per_x, form->major_slope_15_16, &doubts);
    return !is_doubtful(doubts);
}

INLINE wide sum_of_products(wide a, wide b, wide c, wide d)
{
    return word_at(long_sum(long_product(a, b), long_product(c, d)), 16);
}

INLINE bool quick_steps_through(const shape *form, const wide values_15_16[3], gradient *plane)
{
    /* Values from -14336 to 18432 have differences that fit, and 1 / w is at most about 16384. */
    enum { LEAST = 14336 << 16 };
    wide top = values_15_16[TOP];
    wide middle = values_15_16[MIDDLE];
    wide bottom = values_15_16[BOTTOM];
    return quick_steps(
        form, sum_of_products(middle - top, form->middle_for_x, bottom - top, form->bottom_for_x),
        sum_of_products(middle - top, form->middle_for_y, bottom - top, form->bottom_for_y),
        is_negative((top + LEAST) | (middle + LEAST) | (bottom + LEAST)), plane);
}

/* One generation's way to make a gradient: where quick_steps() fails, and its start where not. */
typedef struct gradient_rules {
    gradient (*saturating)(const shape *form, const wide values_15_16[3]);
    wide (*start)(const shape *form, wide at_top, wide per_edge);
} gradient_rules;

INLINE gradient gradient_through(const shape *form, const wide values_15_16[3],
                                 gradient_rules rules)
{
    gradient plane;
    if (!quick_steps_through(form, values_15_16, &plane))
        return rules.saturating(form, values_15_16);
    plane.start = rules.start(form, values_15_16[TOP], plane.per_edge);
    return plane;
}

/* It starts half a level up. Often all three corners have the same alpha, or the same colour. */
INLINE gradient color_gradient(const shape *form, const corner sorted[3], int channel,
                               gradient_rules rules)
{
    wide top = byte_of(sorted[TOP].field[CORNER_COLOR], channel);
    wide to_middle = byte_of(sorted[MIDDLE].field[CORNER_COLOR], channel) - top;
    wide to_bottom = byte_of(sorted[BOTTOM].field[CORNER_COLOR], channel) - top;
    gradient plane = {.start = top << 16 | 0x8000};
    if (!any_has(to_middle | to_bottom, UINT32_MAX))
        return plane;
    if (!quick_steps(form, to_middle * form->middle_for_x + to_bottom * form->bottom_for_x,
                     to_middle * form->middle_for_y + to_bottom * form->bottom_for_y, all(0),
                     &plane))
        return rules.saturating(form, (const wide[]){plane.start, plane.start + (to_middle << 16),
                                                     plane.start + (to_bottom << 16)});
    plane.start = rules.start(form, plane.start, plane.per_edge);
    return plane;
}

/* S / w, T / w and 1 / w at each corner, with 1 / w times `scale`: values[attribute][corner]. */
INLINE void weigh_corners(const corner sorted[3], wide scale_15_16, wide values[3][3])
{
    longs weights[3];
    wide wholes = all(0);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        weights[i] = long_product(sorted[i].field[CORNER_INVERSE_W], scale_15_16);
        wholes |= word_at(weights[i], 32);
    }
    bool below_one = !any_has(wholes, UINT32_MAX);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        wide st = sorted[i].field[CORNER_ST];
        const wide plain[3] = {high_half(st), signed_low_half(st), all(INT16_MAX)};
        if (USUALLY(below_one)) {
#pragma GCC unroll 3
            for (size_t attribute = 0; attribute < 3; attribute++)
                values[attribute][i] = plain[attribute] * word_at(weights[i], 16);
            continue;
        }
        fixed weight = product(split(sorted[i].field[CORNER_INVERSE_W]), split(scale_15_16));
        for (size_t attribute = 0; attribute < 3; attribute++)
            values[attribute][i] = joined(saturated_late(times_whole(weight, plain[attribute])));
    }
}

/* Where each lane's words go. A lane that lacks a part writes it to the spare words. */
typedef struct destination {
    uint32_t *words;
    wide header; /* 0 in lanes that have no triangle */
    wide next;
    uint32_t spare;
    uint32_t parts; /* the bits of any lane's header */
} destination;

INLINE destination destination_of(const htx_f3d_queue *queue, uint32_t first, uint32_t *words,
                                  uint32_t spare)
{
    wide header =
        load_words(queue->header + first) & is_less(word_numbers(), all(queue->count - first));
    return (destination){words, header, load_words(queue->place + first), spare,
                         bits_in_any(header)};
}

/* The places of the next `size` words, in the lanes whose header has any of these bits. */
INLINE void take_places(destination *to, uint32_t bits, uint32_t size, uint32_t places[WORD_LANES])
{
    wide lacking = is_equal(to->header & bits, all(0));
    store_words(places, choose(lacking, all(to->spare), to->next));
    to->next += ~lacking & size;
}

/* The x are s15.16, as are their slopes. */
INLINE void write_edges(destination *to, wide left_major, const corner sorted[3], const wide x[3],
                        const wide slopes[3])
{
    uint32_t places[WORD_LANES];
    take_places(to, UINT32_MAX, 8, places);
    store_records(
        to->words, places, to->header | (left_major & LEFT_MAJOR) | low_half(y_of(&sorted[BOTTOM])),
        paired(y_of(&sorted[MIDDLE]), y_of(&sorted[TOP])), x[LOWER_EDGE], slopes[LOWER_EDGE]);
    store_records(to->words + 4, places, x[MAJOR_EDGE], slopes[MAJOR_EDGE], x[UPPER_EDGE],
                  slopes[UPPER_EDGE]);
}

/* Two values of four attributes: their wholes, and four words on their fractions. */
INLINE void write_values(uint32_t *words, const uint32_t *places, const wide a[4], const wide b[4])
{
    store_records(words, places, paired_wholes(a[0], a[1]), paired_wholes(a[2], a[3]),
                  paired_wholes(b[0], b[1]), paired_wholes(b[2], b[3]));
    store_records(words + 4, places, paired(a[0], a[1]), paired(a[2], a[3]), paired(b[0], b[1]),
                  paired(b[2], b[3]));
}

/* `part` is HAS_SHADE or HAS_TEXTURE. Parts must be written in the command's order. */
INLINE void write_gradients(destination *to, uint32_t part, const gradient of[4])
{
#define EACH(value) ((const wide[]){of[0].value, of[1].value, of[2].value, of[3].value})
    uint32_t places[WORD_LANES];
    take_places(to, part, 16, places);
    write_values(to->words, places, EACH(start), EACH(per_x));
    write_values(to->words + 8, places, EACH(per_edge), EACH(per_y));
#undef EACH
}

INLINE void set_up_shade(destination *to, const shape *form, const corner sorted[3],
                         gradient_rules rules)
{
    gradient channels[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        channels[i] = color_gradient(form, sorted, i, rules);
    write_gradients(to, HAS_SHADE, channels);
}

INLINE gradient depth_gradient(const shape *form, const corner sorted[3], gradient_rules rules)
{
    const wide z[3] = {sorted[TOP].field[CORNER_Z], sorted[MIDDLE].field[CORNER_Z],
                       sorted[BOTTOM].field[CORNER_Z]};
    return gradient_through(form, z, rules);
}

INLINE void write_depth(destination *to, const gradient *depth)
{
    uint32_t places[WORD_LANES];
    take_places(to, HAS_DEPTH, 4, places);
    store_records(to->words, places, depth->start, depth->per_x, depth->per_edge, depth->per_y);
}

#endif
