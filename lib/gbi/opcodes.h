/* Parts of the tables from opcodes to ops, which each family completes. */
#ifndef HTX_GBI_OPCODES_H
#define HTX_GBI_OPCODES_H

#include <halftexel/gs2dex.h>

/* MoveWord's indices. S2DEX has the segments, and its status in place of the fog. */
enum {
    HTX_MW_MATRIX = 0,
    HTX_MW_NUMLIGHT = 2,
    HTX_MW_CLIP = 4,
    HTX_MW_SEGMENT = 6,
    HTX_MW_FOG = 8,
    HTX_MW_STATUS = HTX_MW_FOG,
    HTX_MW_LIGHTCOL = 10,
    HTX_MW_POINTS = 12,   /* in the first generation */
    HTX_MW_FORCEMTX = 12, /* in the second */
    HTX_MW_PERSPNORM = 14
};

/* X(op, first generation's opcode, second generation's), for the commands that both S2DEX and the
 * 3D microcodes of a generation have. Fast3D numbers the last three otherwise. */
#define COMMON_COMMANDS(X)                                                                         \
    X(HTX_G_DISPLAY_LIST, 0x06, 0xDE)                                                              \
    X(HTX_G_END_DISPLAY_LIST, 0xB8, 0xDF)                                                          \
    X(HTX_G_MOVE_WORD, 0xBC, 0xDB)                                                                 \
    X(HTX_G_SET_OTHER_MODE_H, 0xBA, 0xE3)                                                          \
    X(HTX_G_SET_OTHER_MODE_L, 0xB9, 0xE2)                                                          \
    X(HTX_G_HALF_0, 0xE4, 0xE4)                                                                    \
    X(HTX_G_SP_NOOP, 0x00, 0xE0)                                                                   \
    X(HTX_G_DP_NOOP, 0xC0, 0x00)
#define LATER_COMMON_COMMANDS(X)                                                                   \
    X(HTX_G_HALF_1, 0xB4, 0xE1)                                                                    \
    X(HTX_G_HALF_2, 0xB3, 0xF1)                                                                    \
    X(HTX_G_LOAD_UCODE, 0xAF, 0xDD)

/* As X, these make a table's initialisers. */
#define FIRST_GENERATION_OP(op, first, second) [first] = (op),
#define SECOND_GENERATION_OP(op, first, second) [second] = (op),

/* Initialisers for 0xE5 to 0xFF, which go to the RDP, but for 0xF1. */
#define RDP_2(opcode) [opcode] = HTX_G_RDP, [(opcode) + 1] = HTX_G_RDP
#define RDP_4(opcode) RDP_2(opcode), RDP_2((opcode) + 2)
#define RDP_OPS                                                                                    \
    [0xE5] = HTX_G_HALF_0, RDP_2(0xE6), RDP_4(0xE8), RDP_4(0xEC), [0xF0] = HTX_G_RDP, RDP_2(0xF2), \
    RDP_4(0xF4), RDP_4(0xF8), RDP_4(0xFC)

#endif
