#include "simd/blit/runs.h"

void KERNEL(write_run_slowly)(const htx_memory *memory, uint32_t address, size_t count,
                              const uint16_t *source, run_kind kind)
{
    for (size_t i = 0; i < count; i++, address += 2) {
        uint32_t value = source[kind == RUN_PATTERN ? address >> 1 & 1 : i];
        if (kind != RUN_CUT_OUT || value & 1)
            memory_write16(memory, address, value, (value & 1) * 3);
    }
}

/* Whole halfwords get the usual hidden bits. Only the ends of a run, and the last eight halfwords,
 * have anything to do with the buffer that ref/rdp/bytes.h describes. */
void KERNEL(write_byte_run)(htx_unit *unit, uint32_t address, uint32_t count, bool from_left,
                            const uint16_t *source)
{
    enum { LAST_BYTES = 17 };
    uint32_t odd = address & 1;
    uint32_t whole = from_left && count > odd + LAST_BYTES ? (count - odd - LAST_BYTES) / 2 : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == odd && whole) {
            write_run(&unit->memory, address + odd, whole, source + odd, RUN_OPAQUE);
            i += whole * 2;
        }
        uint32_t byte = odd + (from_left ? i : count - 1 - i);
        write_image_byte(unit, address - odd + byte, field(source[byte / 2], byte & 1 ? 0 : 8, 8));
    }
}
