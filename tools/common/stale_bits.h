/* Comparing what two runs of a microcode emit. */
#ifndef COMMON_STALE_BITS_H
#define COMMON_STALE_BITS_H

#include <halftexel/rdp.h>

/* Zeroes the bits of one RDP command that the microcode leaves as they happened to be, and that
 * the RDP ignores. `lines` is for what a line microcode (L3DEX, L3DEX2) emitted. */
static inline void clear_stale_bits(uint32_t *command, bool lines)
{
    uint32_t opcode = command[0] >> 24 & 0x3F;
    if (opcode == HTX_OP_NOOP || (opcode >= HTX_OP_SYNC_LOAD && opcode <= HTX_OP_SYNC_FULL)) {
        command[0] &= 0xFF000000;
        command[1] = 0;
    }
    bool triangle = (opcode & ~7U) == HTX_OP_TRIANGLE;
    bool has_low_edge = (command[0] & 0xFFFF) != command[1] >> 16; /* YL is not YM */
    if (lines && triangle && !has_low_edge)
        command[2] = command[3] = 0;
}

#endif
