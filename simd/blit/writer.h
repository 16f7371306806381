/* Storing any span of fill or copy mode: in either direction, at any address, with an alpha test.
 *
 * It goes through the memory that the span meets in pieces, with a halfword in each lane. Here a
 * span of 19 bytes starts at address 5, and the alpha test rejects two:
 *
 *     address   0  2  4  6  8  A  C  E    10 12 14 16 18 1A 1C 1E
 *     written   .. .. .w ww w. .w ww ww   ww ww ww ww .. .. .. ..
 *
 * A piece is a vector, from the start of a word. For a short span it is a granule, which wider
 * vectors hold several times, and in an 8-bit image an aligned one. It is read and stored whole if
 * it lies in the primitive's rows, and otherwise only its written bytes are stored. */
#ifndef HTX_SIMD_BLIT_WRITER_H
#define HTX_SIMD_BLIT_WRITER_H

#include "simd/blit/source.h"
#include "simd/kernels.h"

enum { GRANULE_BYTES = 16, NO_BYTE = -1 };

typedef struct span_writer {
    const htx_unit *unit;
    htx_memory memory; /* a copy, which no store can change */

    /* Of the primitive in hand. */
    htx_range rows; /* as far as they are in RDRAM */
    bool backwards;

    /* For an 8-bit image, where a byte's hidden bit is the lowest bit of the last odd byte that was
     * written in the same lane. */
    vec odd_bits;      /* 3 or 0 */
    int32_t last_byte; /* that was written; NO_BYTE also if no later span can start after it */
} span_writer;

/* In the order of memory, with a vector of room on either side. */
typedef struct span_bytes {
    const uint8_t *values;
    const uint8_t *passes; /* 255 or 0 for each; NULL if all pass */
    bool repeats;          /* `values` is one piece, which serves for all */
} span_bytes;

/* The caller sets `rows` and `backwards` for each primitive. */
INLINE void begin_writing(span_writer *writer, const htx_unit *unit)
{
    vec odd_bits = splat(unit->leftovers.odd_bits) & power_of_two(lanes_in_granule());
    writer->unit = unit;
    writer->memory = unit->memory;
    writer->odd_bits = keep(~is_zero(odd_bits), splat(3));
    writer->last_byte = NO_BYTE;
}

/* A span_writer's `rows`. */
INLINE htx_range safe_rows(const htx_image *image, uint32_t pitch, const htx_primitive *primitive,
                           uint32_t memory_size)
{
    uint32_t end = image->address + (uint32_t)end_row_of(primitive) * pitch;
    return (htx_range){image->address + (uint32_t)first_row_of(primitive) * pitch,
                       end < memory_size ? end : memory_size};
}

/* For an 8-bit image. The first lane of each 64-bit word loses its bit. */
INLINE void begin_primitive(span_writer *writer)
{
    writer->odd_bits = keep(~is_zero(lane_numbers() & 3), writer->odd_bits);
    writer->last_byte = NO_BYTE;
}

/* For an 8-bit image. */
INLINE void end_writing(htx_unit *unit, const span_writer *writer)
{
    vec bits = (writer->odd_bits & 1) * power_of_two(lanes_in_granule());
    bits |= swap_doublewords(bits);
    bits |= swap_words(bits);
    unit->leftovers.odd_bits = (bits | swap_halves(bits))[0];
}

INLINE vec piece_at(const uint8_t *bytes, int32_t size)
{
    return size == GRANULE_BYTES ? (vec)repeat(load_quad(bytes)) : load(bytes);
}

/* A piece's halfwords and their hidden bits, and for each the bits that are written. */
typedef struct masked_piece {
    vec value, written, hidden, hidden_written;
} masked_piece;

/* `lanes` has a bit for each that is written. */
__attribute__((noinline)) static void write_sparingly(const htx_memory *memory, uint32_t start,
                                                      const masked_piece *piece, uint32_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        uint32_t i = (uint32_t)__builtin_ctz(lanes);
        uint32_t address = start + 2 * i;
        uint32_t bits = piece->hidden_written[i];
        if (piece->written[i] >> 8)
            memory_write8(memory, address, piece->value[i] >> 8U);
        if (piece->written[i] & 255)
            memory_write8(memory, address + 1, piece->value[i]);
        if (bits)
            memory_write_hidden(memory, address,
                                (memory_read_hidden(memory, address) & ~bits) |
                                    (piece->hidden[i] & bits));
    }
}

INLINE void write_piece(span_writer *writer, uint32_t address, vec value, vec written, size_t size,
                        bool eight_bit)
{
    static const uint32_t all_at_zero[4];
    /* In other images the odd byte sets both hidden bits. */
    vec hidden = (value & 1) * 3;
    vec hidden_written = written & 3;
    if (eight_bit) {
        hidden = writer->odd_bits = pick(has_bit(written, 1), hidden, writer->odd_bits);
        hidden_written = (written >> 7 & 2) | (written & 1);
    }
    if (RARELY(address < writer->rows.start || (uint64_t)address + size > writer->rows.end)) {
        if (!is_outside(&writer->memory, address, size))
            write_sparingly(&writer->unit->memory, address,
                            &(masked_piece){value, written, hidden, hidden_written},
                            lane_bits(~is_zero(written)) & (UINT32_MAX >> (32 - size / 2)));
        return;
    }

    const htx_memory *memory = &writer->memory;
    uint8_t *to = memory->rdram + address;
    uint8_t *to_hidden = memory->hidden + address / 2;
    vec where = in_layout(written, memory->swizzle);
    vec bytes =
        (in_layout(value, memory->swizzle) & where) | (piece_at(to, (int32_t)size) & ~where);
    vec old_hidden =
        size == GRANULE_BYTES ? gather_bytes(to_hidden, all_at_zero, 1) : load_bytes(to_hidden);
    lane_bytes bits = narrow((hidden & hidden_written) | (old_hidden & ~hidden_written));
    memcpy(to, &bytes, size);
    memcpy(to_hidden, &bits, size / 2);
}

/* Where one row of an 8-bit image ends on an even byte and the next goes on with the odd one, the
 * two are written as a pair. */
__attribute__((noinline)) static int32_t join_to_last_span(const htx_memory *memory,
                                                           int32_t last_byte, uint32_t address,
                                                           uint32_t count, const uint8_t *passes,
                                                           bool backwards)
{
    uint32_t low = 0;
    for (; passes && low < count && !passes[low]; low++)
        ;
    if (low == count)
        return last_byte;
    uint32_t high = count - 1;
    for (; passes && !passes[high]; high--)
        ;
    uint32_t first = memory_wrap(memory, address + (backwards ? high : low));
    if (first & 1 && (int32_t)first - 1 == last_byte)
        memory_write_hidden(memory, first, (memory_read8(memory, first) & 1) * 3);
    return (int32_t)memory_wrap(memory, address + (backwards ? low : high));
}

INLINE void write_pieces(span_writer *writer, uint32_t address, uint32_t count, span_bytes source,
                         int32_t size, bool eight_bit)
{
    /* Read from the right place, this gives a piece with any number of bytes at either end. */
    enum { ONES = 64 };
    static const int64_t window[3 * ONES / 8] = {[ONES / 8] = -1, -1, -1, -1, -1, -1, -1, -1};
    const uint8_t *ones = (const uint8_t *)window + ONES;
    int32_t before = (int32_t)(address % (eight_bit ? GRANULE_BYTES : 4));
    int32_t last = ((before + (int32_t)count - 1) & -size) - before;
    bool backwards = eight_bit && writer->backwards; /* no other image shows the order */
    for (int32_t at = backwards ? last : -before;; at += backwards ? -size : size) {
        vec written = piece_at(ones + min32(at, 0), size) &
                      piece_at(ones + max32(at + ONES - (int32_t)count, 0), size);
        if (source.passes)
            written &= piece_at(source.passes + at, size);
        vec value = piece_at(source.values + (source.repeats ? 0 : at), size);
        write_piece(writer, address + (uint32_t)at, high_byte_first(value),
                    high_byte_first(written), (size_t)size, eight_bit);
        if (at == (backwards ? -before : last))
            return;
    }
}

/* `count` bytes from `address` up. `may_be_joined` says that another span may start right after
 * them. */
INLINE void write_span(span_writer *writer, uint32_t address, uint32_t count, span_bytes source,
                       bool eight_bit, bool may_be_joined)
{
    if (eight_bit || count < GRANULE_BYTES || GRANULES == 1)
        write_pieces(writer, address, count, source, GRANULE_BYTES, eight_bit);
    else
        write_pieces(writer, address, count, source, VECTOR_BYTES, false);
    if (eight_bit && (may_be_joined || writer->last_byte != NO_BYTE))
        writer->last_byte = join_to_last_span(&writer->unit->memory, writer->last_byte, address,
                                              count, source.passes, writer->backwards);
}

#endif
