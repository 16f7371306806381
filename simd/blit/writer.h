/* Storing any span of fill or copy mode: in either direction, at any address, with an alpha test.
 *
 * It goes through the granules of memory that the span meets, eight halfwords each. Here a span of
 * 19 bytes starts at address 5, and the alpha test rejects two:
 *
 *     address   0  2  4  6  8  A  C  E    10 12 14 16 18 1A 1C 1E
 *     written   .. .. .w ww w. .w ww ww   ww ww ww ww .. .. .. ..
 *
 * A granule is read and stored whole if it lies in the primitive's rows, and otherwise only its
 * written bytes are stored. Wider vectors hold the same granule several times. */
#ifndef HTX_SIMD_BLIT_WRITER_H
#define HTX_SIMD_BLIT_WRITER_H

#include "simd/kernels.h"

enum { GRANULE_BYTES = 16, NO_BYTE = -1 };

typedef struct span_writer {
    htx_memory memory;
    htx_range rows;
    bool backwards;

    /* For an 8-bit image, where a byte's hidden bit is the lowest bit of the last odd byte that was
     * written in the same lane. */
    vec odd_bits;      /* 3 or 0 */
    int32_t last_byte; /* that was written; NO_BYTE also if no later span can start after it */
} span_writer;

/* In the order of memory, with a granule of room on either side. */
typedef struct span_bytes {
    const uint8_t *values;
    const uint8_t *passes; /* 255 or 0 for each; NULL if all pass */
    bool repeats;          /* `values` is one granule, which serves for all */
} span_bytes;

INLINE span_writer begin_writing(const htx_unit *unit, const htx_primitive *primitive)
{
    /* The first lane of each 64-bit word has lost its bit. */
    vec odd_bits = splat(unit->leftovers.odd_bits & ~0x11U) & power_of_two(lanes_in_granule());
    return (span_writer){.memory = unit->memory,
                         .rows = footprint_of_rows(&unit->state.color_image, rows_of(primitive)),
                         .backwards = !primitive->left_major,
                         .odd_bits = keep(~is_zero(odd_bits), splat(3)),
                         .last_byte = NO_BYTE};
}

/* For an 8-bit image. */
INLINE void end_writing(htx_unit *unit, const span_writer *writer)
{
    vec bits = (writer->odd_bits & 1) * power_of_two(lanes_in_granule());
    bits |= swap_doublewords(bits);
    bits |= swap_words(bits);
    unit->leftovers.odd_bits = (bits | swap_halves(bits))[0];
}

INLINE vec granule_at(const uint8_t *bytes)
{
    return (vec)repeat(load_quad(bytes));
}

/* Stores the bytes of `value` where `where` has any bit set, and in them only those bits. */
INLINE void store_sparingly(uint8_t *to, const void *value, const void *where, size_t size)
{
    const uint8_t *bits = where;
    for (size_t i = 0; i < size; i++) {
        if (bits[i])
            to[i] = (uint8_t)((to[i] & ~bits[i]) | (((const uint8_t *)value)[i] & bits[i]));
    }
}

/* `written` has all the bits of each byte that is. */
INLINE void write_granule(span_writer *writer, uint32_t address, vec value, vec written,
                          bool eight_bit)
{
    /* In other images the odd byte sets both hidden bits. */
    vec hidden = (value & 1) * 3;
    vec hidden_written = written & 3;
    if (eight_bit) {
        hidden = writer->odd_bits = pick(has_bit(written, 1), hidden, writer->odd_bits);
        hidden_written = (written >> 7 & 2) | (written & 1);
    }
    uint32_t wrapped = address & HTX_ADDRESS_MASK;
    if (wrapped >= writer->memory.size)
        return;

    uint8_t *to = writer->memory.rdram + wrapped;
    uint8_t *to_hidden = writer->memory.hidden + wrapped / 2;
    vec bytes = in_layout(value, writer->memory.swizzle);
    vec where = in_layout(written, writer->memory.swizzle);
    uint64_t bits = ((doublewords)narrow_pair(hidden, hidden))[0];
    uint64_t bits_written = ((doublewords)narrow_pair(hidden_written, hidden_written))[0];
    if (RARELY(address < writer->rows.start || address + GRANULE_BYTES > writer->rows.end)) {
        store_sparingly(to, &(vec[]){bytes}, &(vec[]){where}, GRANULE_BYTES);
        store_sparingly(to_hidden, &(uint64_t){bits}, &(uint64_t){bits_written}, sizeof bits);
        return;
    }
    uint64_t old_bits;
    memcpy(&old_bits, to_hidden, sizeof old_bits);
    bits = (bits & bits_written) | (old_bits & ~bits_written);
    bytes = (bytes & where) | (granule_at(to) & ~where);
    memcpy(to, &bytes, GRANULE_BYTES);
    memcpy(to_hidden, &bits, sizeof bits);
}

/* Where one row of an 8-bit image ends on an even byte and the next goes on with the odd one, the
 * two are written as a pair. */
__attribute__((noinline, unused)) static int32_t
join_to_last_span(htx_memory memory, int32_t last_byte, uint32_t address, uint32_t count,
                  const uint8_t *passes, bool backwards)
{
    uint32_t low = 0;
    for (; passes && low < count && !passes[low]; low++)
        ;
    if (low == count)
        return last_byte;
    uint32_t high = count - 1;
    for (; passes && !passes[high]; high--)
        ;
    uint32_t first = (address + (backwards ? high : low)) & HTX_ADDRESS_MASK;
    if (first & 1 && (int32_t)first - 1 == last_byte)
        memory_write_hidden(&memory, first, (memory_read8(&memory, first) & 1) * 3);
    return (int32_t)((address + (backwards ? low : high)) & HTX_ADDRESS_MASK);
}

/* `count` bytes from `address` up. `may_be_joined` says that another span may start right after
 * them. */
INLINE void write_span(span_writer *writer, uint32_t address, uint32_t count, span_bytes source,
                       bool eight_bit, bool may_be_joined)
{
    /* Read from the right place, this gives a granule with any number of bytes at either end. */
    static const uint32_t window[12] = {[4] = UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const uint8_t *ones = (const uint8_t *)(window + 4);
    int32_t before = (int32_t)(address % GRANULE_BYTES);
    int32_t granules = (before + (int32_t)count - 1) / GRANULE_BYTES + 1;
    int32_t step = writer->backwards ? -GRANULE_BYTES : GRANULE_BYTES;
    int32_t at = (writer->backwards ? (granules - 1) * GRANULE_BYTES : 0) - before;
    for (; granules--; at += step) {
        vec written = granule_at(ones + min32(at, 0)) &
                      granule_at(ones + max32(at + GRANULE_BYTES - (int32_t)count, 0));
        if (source.passes)
            written &= granule_at(source.passes + at);
        vec value = granule_at(source.values + (source.repeats ? 0 : at));
        write_granule(writer, address + (uint32_t)at, high_byte_first(value),
                      high_byte_first(written), eight_bit);
    }
    if (eight_bit && (may_be_joined || writer->last_byte != NO_BYTE))
        writer->last_byte = join_to_last_span(writer->memory, writer->last_byte, address, count,
                                              source.passes, writer->backwards);
}

#endif
