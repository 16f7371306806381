/* Storing a stretch of halfwords in whole vectors, with hidden bits that follow each one's lowest.
 *
 * A stretch is a head, a middle and a tail. The ends overlap the middle, which lets it be aligned.
 * Here are 20 halfwords that start in the second half of a word, with eight lanes:
 *
 *     memory   . w w w w w w w w w w w w w w w w w w w w .
 *     head     [ - - - - - - ]
 *     middle               [ - - - - - - ]
 *     tail                                 [ - - - - - - ]
 *
 * Lanes outside it are stored as they were read, or not at all. */
#ifndef HTX_SIMD_BLIT_STRETCH_H
#define HTX_SIMD_BLIT_STRETCH_H

#include "simd/kernels.h"

typedef enum stretch_kind {
    STRETCH_OPAQUE,
    STRETCH_CUT_OUT /* halfwords whose lowest bit is clear are not written */
} stretch_kind;

typedef enum stretch_size {
    STRETCH_HEAD_ALONE,
    STRETCH_ENDS_ALONE,
    STRETCH_WITH_MIDDLE
} stretch_size;

/* The lanes of a piece that belong to the stretch. */
typedef struct piece_lanes {
    vec hidden; /* both bits, or 0 */
    vec lowest; /* their lowest bits, as they lie in RDRAM */
} piece_lanes;

INLINE piece_lanes lanes_where(mask inside, bool swizzled)
{
    return (piece_lanes){keep(inside, splat(3)), in_layout(keep(inside, splat(1)), swizzled)};
}

/* All places count halfwords from the head's first. */
typedef struct stretch_shape {
    stretch_size size;
    size_t skipped; /* the head starts on a word */
    size_t middle, tail;
    piece_lanes in_head, in_middle, in_tail;
    size_t swizzled;
} stretch_shape;

/* A short stretch starts further back, if its head would pass the `room` that its row has left. */
INLINE stretch_shape shape_of_stretch(const htx_memory *memory, uint32_t address, size_t count,
                                      int32_t room)
{
    size_t skipped = address >> 1 & 1;
    if (RARELY(!HAS_MASKED_STORES && room < LANES && count + skipped < LANES))
        skipped += (LANES - count - skipped) & ~(size_t)1;
    size_t end = skipped + count;
    size_t tail = end <= LANES ? 0 : end + (end & 1) - LANES;
    size_t misalignment = ((uintptr_t)memory->rdram + address) / 2 - skipped;
    bool swizzled = memory->swizzle;
    vec lanes = lane_numbers();
    return (stretch_shape){
        .size = !tail           ? STRETCH_HEAD_ALONE
                : tail <= LANES ? STRETCH_ENDS_ALONE
                                : STRETCH_WITH_MIDDLE,
        .skipped = skipped,
        .middle = LANES - (misalignment & (LANES - 2)),
        .tail = tail,
        .in_head = lanes_where(greater(splat(end < LANES ? (int64_t)end : LANES), lanes) &
                                   ~greater(splat((int64_t)skipped), lanes),
                               swizzled),
        .in_middle = {splat(3), splat(swizzled || LOW_HALF ? 1 : 0x100)},
        .in_tail = lanes_where(greater(splat((int64_t)(end - tail)), lanes), swizzled),
        .swizzled = swizzled,
    };
}

/* Halfword i of a stretch is halfwords[i], or in an odd row of a tile the one `swap` to either
 * side. */
typedef struct stretch_source {
    const uint16_t *halfwords;
    size_t swap;
    const mask *behind; /* for the head, the middle and the tail; NULL in an even row */
} stretch_source;

INLINE vec source_at(stretch_source source, size_t at, mask behind)
{
    const uint16_t *from = source.halfwords + at;
    if (!source.behind)
        return load(from);
    return pick(behind, load(from - source.swap), load(from + source.swap));
}

typedef struct stretch_piece {
    vec bytes;
    lane_bytes hidden;
} stretch_piece;

INLINE stretch_piece piece_over_memory(const stretch_shape *shape, const uint8_t *bytes,
                                       const uint8_t *hidden, vec value, piece_lanes inside,
                                       stretch_kind kind)
{
    vec bits = (value & 1) * inside.hidden;
    vec laid_out = in_layout(value, shape->swizzled);
    vec written = kind == STRETCH_CUT_OUT ? inside.lowest & laid_out : inside.lowest;
    lane_bytes kept = load_lane_bytes(hidden);
    if (kind != STRETCH_CUT_OUT)
        kept &= ~narrow(inside.hidden);
    return (stretch_piece){pick(is_zero(written), load(bytes), laid_out), kept | narrow(bits)};
}

INLINE void put_piece(uint8_t *bytes, uint8_t *hidden, stretch_piece piece)
{
    store(bytes, piece.bytes);
    memcpy(hidden, &piece.hidden, sizeof piece.hidden);
}

INLINE stretch_piece inner_piece(const stretch_shape *shape, const uint8_t *bytes,
                                 const uint8_t *hidden, size_t at, vec value, stretch_kind kind)
{
    if (kind == STRETCH_CUT_OUT)
        return piece_over_memory(shape, bytes + at * 2, hidden + at, value, shape->in_middle, kind);
    return (stretch_piece){in_layout(value, shape->swizzled), narrow((value & 1) * 3)};
}

/* With HAS_MASKED_STORES a piece is not read at all. */
INLINE void put_masked(const stretch_shape *shape, uint8_t *bytes, uint8_t *hidden, size_t at,
                       vec value, piece_lanes inside, stretch_kind kind)
{
    vec laid_out = in_layout(value, shape->swizzled);
    bool cut_out = kind == STRETCH_CUT_OUT;
    mask in_order = greater(cut_out ? inside.hidden & 1 & value : inside.hidden, splat(0));
    /* To store nothing on a page that was never written takes a hundred times as long. */
    if (cut_out && !any(in_order))
        return;
    store_lanes(bytes + at * 2,
                greater(cut_out ? inside.lowest & laid_out : inside.lowest, splat(0)), laid_out);
    store_lane_bytes(hidden + at, in_order, cut_out ? splat(3) : (value & 1) * 3);
}

INLINE void put_pairs(const stretch_shape *shape, uint8_t *bytes, uint8_t *hidden,
                      stretch_source source, mask behind, stretch_kind kind)
{
    mask then_behind = LANES == 8 && source.swap == LANES ? ~behind : behind;
    size_t at = shape->middle;
    for (size_t end = shape->tail - LANES; at < end; at += 2 * LANES) {
        vec pair[2] = {source_at(source, at, behind), source_at(source, at + LANES, then_behind)};
        store(bytes + at * 2, inner_piece(shape, bytes, hidden, at, pair[0], kind).bytes);
        store(bytes + (at + LANES) * 2,
              inner_piece(shape, bytes, hidden, at + LANES, pair[1], kind).bytes);
        vec bits = narrow_pair(pair[0] & 1, pair[1] & 1) * 3;
        store(hidden + at, kind == STRETCH_CUT_OUT ? load(hidden + at) | bits : bits);
    }
    if (at < shape->tail)
        put_piece(bytes + at * 2, hidden + at,
                  inner_piece(shape, bytes, hidden, at, source_at(source, at, behind), kind));
}

INLINE void put_middle(const stretch_shape *shape, uint8_t *bytes, uint8_t *hidden,
                       stretch_source source, mask behind, stretch_kind kind)
{
    /* Without shuffles the layout is a branch, which the usual one keeps out of its loop. */
    stretch_shape known = *shape;
    known.swizzled = true;
    if (!HAS_SHUFFLES && kind == STRETCH_OPAQUE && shape->swizzled)
        put_pairs(&known, bytes, hidden, source, behind, kind);
    else
        put_pairs(shape, bytes, hidden, source, behind, kind);
}

/* `bytes`, `hidden` and the source all start with the head. */
INLINE void put_stretch(const stretch_shape *shape, uint8_t *bytes, uint8_t *hidden,
                        stretch_source source, stretch_kind kind)
{
    static const mask unused[3];
    const mask *behind = source.behind ? source.behind : unused;
    size_t last = shape->tail;
    if (HAS_MASKED_STORES) {
        put_masked(shape, bytes, hidden, 0, source_at(source, 0, behind[0]), shape->in_head, kind);
        if (shape->size == STRETCH_WITH_MIDDLE)
            put_middle(shape, bytes, hidden, source, behind[1], kind);
        if (shape->size != STRETCH_HEAD_ALONE)
            put_masked(shape, bytes, hidden, last, source_at(source, last, behind[2]),
                       shape->in_tail, kind);
        return;
    }
    /* Both ends are read before anything is written, so that no load waits for a store. */
    stretch_piece head = piece_over_memory(shape, bytes, hidden, source_at(source, 0, behind[0]),
                                           shape->in_head, kind);
    if (shape->size == STRETCH_HEAD_ALONE) {
        put_piece(bytes, hidden, head);
        return;
    }
    stretch_piece tail =
        piece_over_memory(shape, bytes + last * 2, hidden + last,
                          source_at(source, last, behind[2]), shape->in_tail, kind);
    if (shape->size == STRETCH_WITH_MIDDLE)
        put_middle(shape, bytes, hidden, source, behind[1], kind);
    put_piece(bytes, hidden, head);
    put_piece(bytes + last * 2, hidden + last, tail);
}

#endif
