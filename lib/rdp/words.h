/* Putting RDP commands together: the one set of builders, for the microcodes, the front ends and
 * saved states. Each put function writes at `at` and returns the place after. */
#ifndef HTX_RDP_WORDS_H
#define HTX_RDP_WORDS_H

#include <halftexel/rdp.h>

/* Two 16-bit fields. */
static inline uint32_t halves(int32_t high, int32_t low)
{
    return (uint32_t)high << 16 | (uint16_t)low;
}

/* Two 12-bit fields, as in the corners of rectangles, scissors and tiles. */
static inline uint32_t corner(uint32_t x_10_2, uint32_t y_10_2)
{
    return (x_10_2 & 0xFFF) << 12 | (y_10_2 & 0xFFF);
}

static inline uint32_t pixel_corner(uint32_t x, uint32_t y)
{
    return corner(4 * x, 4 * y);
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

/* Microcode stores an opcode or a tile number last, over whatever overflowed into its byte. */
static inline uint32_t with_top_byte(uint32_t byte, uint32_t word)
{
    return byte << 24 | (word & 0xFFFFFF);
}

static inline uint32_t texel_type(uint32_t format, uint32_t size)
{
    return format << 21 | size << 19;
}

/* The rest of the first word of SetColorImage and SetTextureImage. */
static inline uint32_t image_fields(uint32_t format, uint32_t size, uint32_t width)
{
    return texel_type(format, size) | ((width - 1) & 0xFFF);
}

/* The rest of the first word of SetTile. `line` and `tmem` count 64-bit words. */
static inline uint32_t tile_fields(uint32_t format, uint32_t size, uint32_t line, uint32_t tmem)
{
    return texel_type(format, size) | line << 9 | tmem;
}

static inline uint32_t *put(uint32_t *at, uint32_t w0, uint32_t w1)
{
    at[0] = w0;
    at[1] = w1;
    return at + 2;
}

static inline uint32_t *put_command(uint32_t *at, htx_opcode opcode, uint32_t fields, uint32_t w1)
{
    return put(at, opcode_word(opcode) | fields, w1);
}

static inline uint32_t *put_sync(uint32_t *at, htx_opcode sync)
{
    return put_command(at, sync, 0, 0);
}

/* A triangle is its edges, then a block for shade and one for texture, then depth. */
enum { EDGE_WORDS = 8, ATTRIBUTE_WORDS = 16, DEPTH_WORDS = 4 };

/* Where each coefficient starts in a block: the value at the top of the major edge, and the change
 * for a pixel to the right, a row down that edge, and a row straight down. Each has two words of
 * whole halves (R, G, B, A or S, T, W, nothing), and two of fractions further on. */
enum { AT_START = 0, AT_DX = 2, AT_DE = 8, AT_DY = 10, AT_FRACTIONS = 4 };

/* One coefficient of two neighbouring attributes. */
static inline void put_coefficient(uint32_t *at, int32_t first_15_16, int32_t second_15_16)
{
    at[0] = halves(first_15_16 >> 16, second_15_16 >> 16);
    at[AT_FRACTIONS] = halves(first_15_16, second_15_16);
}

#endif
