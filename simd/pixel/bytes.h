/* The bytes that a run writes to an 8-bit image, whether in place or one by one. */
#ifndef HTX_SIMD_PIXEL_BYTES_H
#define HTX_SIMD_PIXEL_BYTES_H

#include "simd/blit/bytes.h"

/* For the next bytes, which are this primitive's. */
INLINE byte_writer resume_bytes(const htx_unit *unit, const htx_primitive *primitive)
{
    const byte_trail *trail = &workspace_of(unit)->batch.bytes;
    return trail->primitive == primitive ? (byte_writer){unit->leftovers.odd_bits, trail->next}
                                         : begin_bytes(unit);
}

INLINE void pause_bytes(htx_unit *unit, const htx_primitive *primitive, const byte_writer *writer)
{
    byte_trail *trail = &workspace_of(unit)->batch.bytes;
    trail->primitive = primitive;
    trail->next = writer->next;
    end_bytes(unit, writer);
}

#endif
