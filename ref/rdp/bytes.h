/* Writing to an 8-bit image, where a pixel is half of the halfword that hidden bits belong to.
 *
 * Each byte has one hidden bit, and both are meant to follow the lowest bit of the odd byte. An
 * even byte that is written without its odd one gets what an earlier odd byte left at the same
 * place in a buffer of eight halfwords. */
#ifndef HTX_REF_RDP_BYTES_H
#define HTX_REF_RDP_BYTES_H

#include "lib/rdp/backend.h"

/* Call before each primitive on an 8-bit image. */
static inline void begin_byte_writes(htx_unit *unit)
{
    unit->leftovers.odd_bits &= ~0x11U; /* the first of each 64-bit word is lost */
    unit->last_byte_written = UINT32_MAX;
}

static inline void write_image_byte(htx_unit *unit, uint32_t address, uint32_t value)
{
    address &= HTX_ADDRESS_MASK;
    uint32_t place = field(address, 1, 3);
    uint32_t hidden = memory_read_hidden(&unit->memory, address);
    if (address & 1) {
        bool with_even = unit->last_byte_written == address - 1;
        hidden = with_even ? (value & 1) * 3 : (hidden & 2) | (value & 1);
        unit->leftovers.odd_bits = (unit->leftovers.odd_bits & ~(1U << place)) | (value & 1)
                                                                                     << place;
    } else {
        hidden = bit(unit->leftovers.odd_bits, place) * 2U | (hidden & 1);
    }
    unit->last_byte_written = address;
    memory_write8(&unit->memory, address, value);
    memory_write_hidden(&unit->memory, address, hidden);
}

#endif
