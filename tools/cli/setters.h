/* The RDP's state, as the commands that last set each part of it. */
#ifndef CLI_SETTERS_H
#define CLI_SETTERS_H

#include "tools/cli/describe/describe.h"

enum { OPCODES = 64, TILES = 8 };

typedef struct setter {
    bool is_set;
    uint32_t words[2];
    uint64_t number; /* of the command */
} setter;

/* Starts as zero. Each tile has a SetTile, and a SetTileSize or load that gave it its size. */
typedef struct setters {
    setter by_opcode[OPCODES], tiles[TILES], tile_sizes[TILES];
} setters;

static inline void note_setter(setters *state, const uint32_t *words, uint64_t number)
{
    setter *slot = &state->by_opcode[opcode_in(words)];
    if (opcode_in(words) == HTX_OP_SET_TILE)
        slot = &state->tiles[bits_of(words[1], 24, 3)];
    else if (opcode_in(words) == HTX_OP_SET_TILE_SIZE || is_load(words))
        slot = &state->tile_sizes[bits_of(words[1], 24, 3)];
    *slot = (setter){true, {words[0], words[1]}, number};
}

static inline unsigned tile_of_primitive(const uint32_t *words)
{
    if (is_triangle(words))
        return bits_of(words[0], 16, 3);
    return is_texture_rectangle(words) ? bits_of(words[1], 24, 3) : 0;
}

/* The combiner's selectors. Those from COMBINED_ALPHA to LOD_FRACTION are the colour multiplier's,
 * and NOISE is its first operand's. */
enum { COMBINED, TEXEL0, TEXEL1, PRIMITIVE, SHADE, ENVIRONMENT, ONE, ZERO, WIDE_ZERO = 15 };
enum { COMBINED_ALPHA = 7, LOD_FRACTION = 13, NOISE = 7, MULTIPLIER = 2, FIRST_ALPHA = 4 };

enum { AS_COLOR = 1, AS_ALPHA = 2, AS_MULTIPLIER = 4 /* its alpha scales the colour */ };

/* How the combiner uses a source from TEXEL0 to ENVIRONMENT. In a second cycle the two texels have
 * changed places. */
static inline unsigned uses_of(const htx_registers *chip, unsigned source)
{
    unsigned uses = 0;
    for (unsigned cycle = cycle_in(chip) == HTX_1CYCLE; cycle < 2; cycle++) {
        bool swapped = cycle_in(chip) == HTX_2CYCLE && cycle == 1 && source <= TEXEL1;
        unsigned code = swapped ? TEXEL0 + TEXEL1 - source : source;
        combine_cycle chosen = decode_combine(chip->combine, cycle);
        for (size_t i = 0; i < COUNT(chosen.selector); i++)
            if (chosen.selector[i] == code)
                uses |= i < FIRST_ALPHA ? AS_COLOR : AS_ALPHA;
        if (chosen.selector[MULTIPLIER] == COMBINED_ALPHA + code)
            uses |= AS_MULTIPLIER;
    }
    return uses;
}

static inline bool is_textured(const htx_registers *chip)
{
    if (cycle_in(chip) >= HTX_COPY)
        return cycle_in(chip) == HTX_COPY;
    return uses_of(chip, TEXEL0) || uses_of(chip, TEXEL1);
}

#endif
