/* Writing a row of memory in fill and copy mode, where hidden bits follow each halfword's lowest.
 */
#ifndef HTX_SIMD_BLIT_RUNS_H
#define HTX_SIMD_BLIT_RUNS_H

#include "ref/rdp/bytes.h"
#include "simd/kernels.h"

typedef enum run_kind {
    RUN_PATTERN, /* the source is one vector, laid from the start of the first word */
    RUN_OPAQUE,
    RUN_CUT_OUT /* halfwords whose lowest bit is clear are not written */
} run_kind;

typedef enum run_size { RUN_HEAD_ALONE, RUN_ENDS_ALONE, RUN_WITH_MIDDLE } run_size;

/* A run is a head, a middle and a tail. The ends overlap the middle, which lets it be aligned. All
 * places count halfwords from the head's first. */
typedef struct run_shape {
    run_size size;
    size_t skipped; /* to make the head start on a word */
    size_t middle, tail;
    vec in_head, in_tail; /* both hidden bits, or 0 */
    bool swizzled;
} run_shape;

INLINE run_shape shape_of_run(const htx_memory *memory, uint32_t address, size_t count)
{
    size_t skipped = address >> 1 & 1;
    size_t end = skipped + count;
    size_t tail = end <= LANES ? 0 : end + (end & 1) - LANES;
    size_t misalignment = ((uintptr_t)memory->rdram + address) / 2 - skipped;
    vec lanes = lane_numbers();
    return (run_shape){
        .size = !tail           ? RUN_HEAD_ALONE
                : tail <= LANES ? RUN_ENDS_ALONE
                                : RUN_WITH_MIDDLE,
        .skipped = skipped,
        .middle = LANES - (misalignment & (LANES - 2)),
        .tail = tail,
        .in_head = keep(greater(splat(end < LANES ? (int64_t)end : LANES), lanes) &
                            ~greater(splat((int64_t)skipped), lanes),
                        splat(3)),
        .in_tail = keep(greater(splat((int64_t)(end - tail)), lanes), splat(3)),
        .swizzled = memory->swizzle,
    };
}

/* Halfword i of a run is halfwords[i], or in an odd row of a tile the one `swap` to either side. */
typedef struct run_source {
    const uint16_t *halfwords;
    size_t swap;
    const mask *behind; /* for the head, the middle and the tail; NULL in an even row */
} run_source;

INLINE vec source_at(run_source source, size_t at, mask behind, run_kind kind)
{
    const uint16_t *from = source.halfwords + (kind == RUN_PATTERN ? 0 : at);
    if (!source.behind)
        return load(from);
    return pick(behind, load(from - source.swap), load(from + source.swap));
}

typedef struct run_piece {
    vec bytes;
    lane_bytes hidden;
} run_piece;

INLINE run_piece piece_over_memory(const run_shape *shape, const uint8_t *bytes,
                                   const uint8_t *hidden, vec value, vec inside, run_kind kind)
{
    vec bits = (value & 1) * inside;
    vec written = in_layout(kind == RUN_CUT_OUT ? bits : inside, shape->swizzled);
    lane_bytes kept = load_lane_bytes(hidden);
    if (kind != RUN_CUT_OUT)
        kept &= ~narrow(inside);
    return (run_piece){pick(is_zero(written), load(bytes), in_layout(value, shape->swizzled)),
                       kept | narrow(bits)};
}

INLINE void put_piece(uint8_t *bytes, uint8_t *hidden, run_piece piece)
{
    store(bytes, piece.bytes);
    memcpy(hidden, &piece.hidden, sizeof piece.hidden);
}

INLINE void put_inner_piece(const run_shape *shape, uint8_t *bytes, uint8_t *hidden, size_t at,
                            vec value, run_kind kind)
{
    put_piece(bytes + at * 2, hidden + at,
              kind == RUN_CUT_OUT
                  ? piece_over_memory(shape, bytes + at * 2, hidden + at, value, splat(3), kind)
                  : (run_piece){in_layout(value, shape->swizzled), narrow((value & 1) * 3)});
}

INLINE void put_middle(const run_shape *shape, uint8_t *bytes, uint8_t *hidden, run_source source,
                       mask behind, run_kind kind)
{
    mask then_behind = LANES == 8 && source.swap == LANES ? ~behind : behind;
    size_t at = shape->middle;
    for (; at + LANES < shape->tail; at += 2 * LANES) {
        vec pair[2] = {source_at(source, at, behind, kind),
                       source_at(source, at + LANES, then_behind, kind)};
        if (kind == RUN_CUT_OUT) {
            put_inner_piece(shape, bytes, hidden, at, pair[0], kind);
            put_inner_piece(shape, bytes, hidden, at + LANES, pair[1], kind);
        } else {
            store(bytes + at * 2, in_layout(pair[0], shape->swizzled));
            store(bytes + (at + LANES) * 2, in_layout(pair[1], shape->swizzled));
            store(hidden + at, narrow_pair(pair[0] & 1, pair[1] & 1) * 3);
        }
    }
    if (at < shape->tail)
        put_inner_piece(shape, bytes, hidden, at, source_at(source, at, behind, kind), kind);
}

/* `bytes`, `hidden` and the source all start with the head. */
INLINE void put_run(const run_shape *shape, uint8_t *bytes, uint8_t *hidden, run_source source,
                    run_kind kind)
{
    static const mask unused[3];
    const mask *behind = source.behind ? source.behind : unused;
    /* Both ends are read before anything is written, so that no load waits for a store. */
    run_piece head = piece_over_memory(shape, bytes, hidden, source_at(source, 0, behind[0], kind),
                                       shape->in_head, kind);
    if (shape->size == RUN_HEAD_ALONE) {
        put_piece(bytes, hidden, head);
        return;
    }
    size_t last = shape->tail;
    run_piece tail =
        piece_over_memory(shape, bytes + last * 2, hidden + last,
                          source_at(source, last, behind[2], kind), shape->in_tail, kind);
    if (shape->size == RUN_WITH_MIDDLE)
        put_middle(shape, bytes, hidden, source, behind[1], kind);
    put_piece(bytes, hidden, head);
    put_piece(bytes + last * 2, hidden + last, tail);
}

/* For a run that may pass the end of memory. */
void KERNEL(write_run_slowly)(const htx_memory *memory, uint32_t address, size_t count,
                              const uint16_t *source, run_kind kind);

/* `count` halfwords at an even address. A source that is no pattern needs a halfword of room before
 * it, and a vector after. */
INLINE void write_run(const htx_memory *memory, uint32_t address, size_t count,
                      const uint16_t *source, run_kind kind)
{
    const run_shape shape = shape_of_run(memory, address, count);
    size_t start = address - shape.skipped * 2;
    if (start + (shape.tail + LANES) * 2 > memory->size) {
        KERNEL(write_run_slowly)(memory, address, count, source, kind);
        return;
    }
    run_source from = {.halfwords = kind == RUN_PATTERN ? source : source - shape.skipped};
    put_run(&shape, memory->rdram + start, memory->hidden + start / 2, from, kind);
}

/* `count` pixels of an 8-bit image. `source` has the halfwords that they lie in, with room as
 * above. */
void KERNEL(write_byte_run)(htx_unit *unit, uint32_t address, uint32_t count, bool from_left,
                            const uint16_t *source);

#endif
