/* Putting RDP commands together. */
#ifndef HTX_RDP_WORDS_H
#define HTX_RDP_WORDS_H

#include <halftexel/rdp.h>

/* Two 16-bit fields. */
static inline uint32_t pair(int32_t high, int32_t low)
{
    return (uint32_t)high << 16 | (uint16_t)low;
}

static inline uint32_t opcode_word(htx_opcode opcode)
{
    return (uint32_t)opcode << 24;
}

/* With the two bits above the opcode set, as in a display list. The RDP ignores them. */
static inline uint32_t spare_opcode_word(htx_opcode opcode)
{
    return 0xC0000000 | opcode_word(opcode);
}

/* The microcode stores an opcode or a tile number last, over whatever overflowed into its byte. */
static inline uint32_t with_top_byte(uint32_t byte, uint32_t word)
{
    return byte << 24 | (word & 0xFFFFFF);
}

static inline uint32_t texel_type(uint32_t format, uint32_t size)
{
    return format << 21 | size << 19;
}

static inline uint32_t *put(uint32_t *at, uint32_t w0, uint32_t w1)
{
    at[0] = w0;
    at[1] = w1;
    return at + 2;
}

static inline uint32_t *put_sync(uint32_t *at, htx_opcode sync)
{
    return put(at, opcode_word(sync), 0);
}

#endif
