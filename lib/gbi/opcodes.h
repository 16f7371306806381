/* The display-list opcodes of both generations, for the interpreter and the builders alike. */
#ifndef HTX_GBI_OPCODES_H
#define HTX_GBI_OPCODES_H

#include <halftexel/gs2dex.h>

/* MoveWord's indices. */
enum { HTX_MW_NUMLIGHT = 2, HTX_MW_CLIP = 4, HTX_MW_SEGMENT = 6, HTX_MW_STATUS = 8 };

/* The low 24 bits of the two matrix commands: the size less one, and the place. */
enum {
    HTX_MOVE_MATRIX = (HTX_MATRIX_SIZE - 1) << 16,
    HTX_MOVE_SUB_MATRIX = (HTX_SUB_MATRIX_SIZE - 1) << 16 | 2
};

/* An htx_list_op for each opcode. */
const uint8_t *htx_list_ops(htx_generation generation);

/* An op's opcode, in its place in the first word. */
uint32_t htx_list_opcode_word(htx_generation generation, htx_list_op op);

#endif
