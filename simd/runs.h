/* Writing a row of memory in fill and copy mode, where hidden bits follow each halfword's lowest.
 */
#ifndef HTX_SIMD_RUNS_H
#define HTX_SIMD_RUNS_H

#include "ref/bytes.h"
#include "simd/kernels.h"

typedef enum run_kind {
    RUN_PATTERN, /* the source is one vector, laid from the start of the first word */
    RUN_OPAQUE,
    RUN_CUT_OUT /* halfwords whose lowest bit is clear are not written */
} run_kind;

typedef struct run_writer {
    uint8_t *bytes, *hidden;
    const uint16_t *source;
    bool swizzled;
    run_kind kind;
} run_writer;

typedef struct run_piece {
    vec value, hidden;
} run_piece;

INLINE run_piece piece_at(const run_writer *run, size_t at)
{
    vec value = load(run->source + (run->kind == RUN_PATTERN ? 0 : at));
    return (run_piece){value, (value & 1) * 3};
}

INLINE run_piece piece_over_memory(const run_writer *run, size_t at, mask where)
{
    run_piece piece = piece_at(run, at);
    if (run->kind == RUN_CUT_OUT) {
        where &= has_bit(piece.value, 1);
        piece.hidden = splat(3);
    }
    return (run_piece){
        pick(where, piece.value, in_layout(load(run->bytes + at * 2), run->swizzled)),
        pick(where, piece.hidden, load_bytes(run->hidden + at))};
}

INLINE void put_piece(const run_writer *run, size_t at, run_piece piece)
{
    store(run->bytes + at * 2, in_layout(piece.value, run->swizzled));
    store_bytes(run->hidden + at, piece.hidden);
}

/* For a run that may pass the end of memory. */
void KERNEL(write_run_slowly)(const htx_memory *memory, uint32_t address, size_t count,
                              const uint16_t *source, run_kind kind);

/* `count` halfwords at an even address. A source that is no pattern needs a halfword of room before
 * it, and a vector after. */
INLINE void write_run(const htx_memory *memory, uint32_t address, size_t count,
                      const uint16_t *source, run_kind kind)
{
    size_t word = address & ~3U;
    size_t skipped = address >> 1 & 1;
    size_t end = skipped + count;
    if (word + (end < LANES ? LANES : end) * 2 > memory->size) {
        KERNEL(write_run_slowly)(memory, address, count, source, kind);
        return;
    }
    run_writer run = {memory->rdram + word, memory->hidden + word / 2,
                      kind == RUN_PATTERN ? source : source - skipped, memory->swizzle != 0, kind};
    mask started = ~greater(splat((int64_t)skipped), lane_numbers());
    if (end <= LANES) {
        put_piece(
            &run, 0,
            piece_over_memory(&run, 0, started & greater(splat((int64_t)end), lane_numbers())));
        return;
    }

    /* The two ends overlap the middle, which lets it be aligned. They are read before any of it is
     * written, so that no load waits for a store. */
    size_t last = end + (end & 1) - LANES;
    run_piece head = piece_over_memory(&run, 0, started);
    run_piece tail =
        piece_over_memory(&run, last, greater(splat((int64_t)(end - last)), lane_numbers()));
    if (last > LANES) {
        size_t at = LANES - ((uintptr_t)run.bytes / 2 & (LANES - 2));
        for (; at < last; at += LANES)
            put_piece(&run, at,
                      kind == RUN_CUT_OUT ? piece_over_memory(&run, at, everywhere())
                                          : piece_at(&run, at));
    }
    put_piece(&run, 0, head);
    put_piece(&run, last, tail);
}

/* `count` pixels of an 8-bit image. `source` has the halfwords that they lie in, with room as
 * above. */
void KERNEL(write_byte_run)(htx_unit *unit, uint32_t address, uint32_t count, bool from_left,
                            const uint16_t *source);

#endif
