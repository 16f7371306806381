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

/* Sets values[S, T and W][index] for one corner, whose weight is its scaled 1 / w. */
INLINE void weigh_corner(fixed values[3][3], size_t index, const corner *point, fixed weight)
{
    wide st = point->field[CORNER_ST];
    values[0][index] = saturated_late(times_whole(weight, high_half(st)));
    values[1][index] = saturated_late(times_whole(weight, signed_low_half(st)));
    values[2][index] = saturated_late(times_whole(weight, all(INT16_MAX)));
}

/* An attribute at the major edge's start, and its steps. */
typedef struct gradient {
    fixed start, per_x, per_edge, per_y;
} gradient;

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

/* Two values of four attributes: the wholes, and four words on the fractions. */
#define WRITE_VALUES(words, places, of, a, b)                                                      \
    do {                                                                                           \
        store_records(words, places, paired((of)[0].a.whole, (of)[1].a.whole),                     \
                      paired((of)[2].a.whole, (of)[3].a.whole),                                    \
                      paired((of)[0].b.whole, (of)[1].b.whole),                                    \
                      paired((of)[2].b.whole, (of)[3].b.whole));                                   \
        store_records((words) + 4, places, (of)[0].a.fraction << 16 | (of)[1].a.fraction,          \
                      (of)[2].a.fraction << 16 | (of)[3].a.fraction,                               \
                      (of)[0].b.fraction << 16 | (of)[1].b.fraction,                               \
                      (of)[2].b.fraction << 16 | (of)[3].b.fraction);                              \
    } while (0)

/* `part` is HAS_SHADE or HAS_TEXTURE. Parts must be written in the command's order. */
INLINE void write_gradients(destination *to, uint32_t part, const gradient attributes[4])
{
    uint32_t places[WORD_LANES];
    take_places(to, part, 16, places);
    WRITE_VALUES(to->words, places, attributes, start, per_x);
    WRITE_VALUES(to->words + 8, places, attributes, per_edge, per_y);
}

INLINE void write_depth(destination *to, const gradient *depth)
{
    uint32_t places[WORD_LANES];
    take_places(to, HAS_DEPTH, 4, places);
    store_records(to->words, places, joined(depth->start), joined(depth->per_x),
                  joined(depth->per_edge), joined(depth->per_y));
}

#endif
