#ifndef GENERATOR_LONG_BLOCK_H
#define GENERATOR_LONG_BLOCK_H

#include <halftexel/rdp.h>

/* Whether a command is a LoadBlock of over 2,048 texels. The console loads nothing of one, and
 * other renderers do. S2DEX's backgrounds can emit them. */
static inline bool is_long_block(const uint32_t *command)
{
    return (command[0] >> 24 & 0x3F) == HTX_OP_LOAD_BLOCK &&
           (command[1] >> 12 & 0xFFF) >= (command[0] >> 12 & 0xFFF) + 2048;
}

#endif
