/* Writing an 8-bit image a byte at a time, with no branch on where the byte is.
 *
 * A byte's hidden bit is the lowest bit of the last odd byte that was written at the same place in
 * a granule. An odd byte that comes right after its even one sets the bits of both. */
#ifndef HTX_SIMD_BLIT_BYTES_H
#define HTX_SIMD_BLIT_BYTES_H

#include "simd/kernels.h"

typedef struct byte_writer {
    uint32_t odd_bits; /* one for each halfword of a granule */
    uint32_t next;     /* the address after the last byte's */
} byte_writer;

INLINE byte_writer begin_bytes(const htx_unit *unit)
{
    /* The first of each 64-bit word has lost its bit. */
    return (byte_writer){unit->leftovers.odd_bits & ~0x11U, 0};
}

INLINE void end_bytes(htx_unit *unit, const byte_writer *writer)
{
    unit->leftovers.odd_bits = writer->odd_bits;
}

/* `address` is wrapped. */
INLINE void put_byte(const htx_memory *memory, byte_writer *writer, uint32_t address,
                     uint32_t value)
{
    uint32_t odd = address & 1;
    uint32_t place = address >> 1 & 7;
    writer->odd_bits ^= ((writer->odd_bits >> place ^ value) & odd) << place;
    uint32_t bits = (writer->odd_bits >> place & 1) * 3;
    uint32_t changed = 2 - odd + (odd & (address == writer->next)) * 2;
    writer->next = address + 1;
    if (RARELY(address >= memory->size))
        return;
    uint8_t *hidden = memory->hidden + address / 2;
    *hidden = (uint8_t)((*hidden & (changed ^ 3)) | (bits & changed));
    memory->rdram[address ^ memory->swizzle] = (uint8_t)value;
}

#endif
