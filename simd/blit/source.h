/* Reading halfwords from RDRAM or from the host's memory, starting at any byte. */
#ifndef HTX_SIMD_BLIT_SOURCE_H
#define HTX_SIMD_BLIT_SOURCE_H

#include "lib/base/memory.h"
#include "simd/isa/vector.h"

#include <halftexel/halftexel.h>

/* What it takes to read some rows, cheapest first. */
typedef enum source_order {
    READ_IN_PLACE,
    READ_ACROSS_WORDS, /* the source is host-endian words, and a row starts inside one */
    READ_NEAR_END      /* each vector has to be checked */
} source_order;

/* For rows `row_bytes` apart, whose vectors end within `size` bytes. */
INLINE source_order order_of_source(const htx_memory *source, uint32_t address, uint32_t row_bytes,
                                    uint64_t size)
{
    bool across = (address | row_bytes) & source->swizzle;
    if (address + size + (across ? 4 : 0) > source->size)
        return READ_NEAR_END;
    return across ? READ_ACROSS_WORDS : READ_IN_PLACE;
}

/* Whether none of these bytes is in RDRAM. */
INLINE bool is_outside(const htx_memory *memory, uint32_t address, size_t size)
{
    return memory_wrap(memory, address) >= memory->size && memory_wrap(memory, ~address) >= size;
}

/* For a vector that passes the end of its source. */
__attribute__((noinline, unused)) static vec read_slowly(const htx_memory *source, uint32_t address)
{
    if (address >= source->size && is_outside(source, address, VECTOR_BYTES))
        return splat(0);
    uint8_t bytes[VECTOR_BYTES] = {0};
    if (!source->swizzle && address < source->size && source->size <= HTX_RDRAM_MAX) {
        /* The end of an image in the host's memory. */
        memcpy(bytes, source->rdram + address, source->size - address);
    } else {
        for (uint32_t i = 0; i < VECTOR_BYTES; i++)
            bytes[i] = (uint8_t)memory_read8(source, address + i);
    }
    return high_byte_first(load(bytes));
}

/* From `further` bytes past the address, which are whole words. */
INLINE vec read_further(const htx_memory *source, size_t address, size_t further,
                        source_order reading)
{
    uint32_t skipped = (uint32_t)(address & 3) * 8;
    address += further;
    if (reading == READ_NEAR_END) {
        address = (uint32_t)address; /* a block can start below zero, and run on past it */
        if (address > source->size ||
            source->size - address < VECTOR_BYTES + (source->swizzle ? 4U : 0))
            return read_slowly(source, (uint32_t)address);
        reading = skipped & source->swizzle * 8 ? READ_ACROSS_WORDS : READ_IN_PLACE;
    }
    if (reading == READ_IN_PLACE)
        return in_layout(load(source->rdram + address), source->swizzle);
    const uint8_t *word = source->rdram + address - skipped / 8;
    return swap_halves(
        (vec)((wide)load(word) << skipped | (wide)load(word + 4) >> 1 >> (31 - skipped)));
}

INLINE vec read_source(const htx_memory *source, size_t address, source_order reading)
{
    return read_further(source, address, 0, reading);
}

#endif
