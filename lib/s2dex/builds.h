/* The builds of S2DEX, and their opcodes. */
#ifndef HTX_S2DEX_BUILDS_H
#define HTX_S2DEX_BUILDS_H

#include "lib/gbi/build.h"

/* The low 24 bits of the two matrix commands: the size less one, and the place. */
enum {
    HTX_MOVE_MATRIX = (HTX_MATRIX_SIZE - 1) << 16,
    HTX_MOVE_SUB_MATRIX = (HTX_SUB_MATRIX_SIZE - 1) << 16 | 2
};

const htx_build *htx_s2dex_build(size_t index);

static inline const htx_build *build_of_generation(htx_generation generation)
{
    return htx_s2dex_build(generation == HTX_S2DEX2);
}

/* An op's opcode, in its place in the first word. */
uint32_t htx_list_opcode_word(htx_generation generation, htx_list_op op);

#endif
