#include "lib/gbi/opcodes.h"

/* The op, its opcode in each generation, and its name. */
#define COMMANDS(X)                                                                                \
    X(HTX_G_BG_RECT_1CYC, 0x01, 0x09, "BgRect1Cyc")                                                \
    X(HTX_G_BG_RECT_COPY, 0x02, 0x0A, "BgRectCopy")                                                \
    X(HTX_G_OBJ_RECTANGLE, 0x03, 0x01, "ObjRectangle")                                             \
    X(HTX_G_OBJ_RECTANGLE_R, 0xB2, 0xDA, "ObjRectangleR")                                          \
    X(HTX_G_OBJ_SPRITE, 0x04, 0x02, "ObjSprite")                                                   \
    X(HTX_G_OBJ_LOAD_TXTR, 0xC1, 0x05, "ObjLoadTxtr")                                              \
    X(HTX_G_OBJ_LOAD_TX_SPRITE, 0xC2, 0x06, "ObjLoadTxSprite")                                     \
    X(HTX_G_OBJ_LOAD_TX_RECT, 0xC3, 0x07, "ObjLoadTxRect")                                         \
    X(HTX_G_OBJ_LOAD_TX_RECT_R, 0xC4, 0x08, "ObjLoadTxRectR")                                      \
    X(HTX_G_OBJ_MOVE_MEM, 0x05, 0xDC, "ObjMatrix")                                                 \
    X(HTX_G_OBJ_RENDER_MODE, 0xB1, 0x0B, "ObjRenderMode")                                          \
    X(HTX_G_DISPLAY_LIST, 0x06, 0xDE, "DisplayList")                                               \
    X(HTX_G_END_DISPLAY_LIST, 0xB8, 0xDF, "EndDisplayList")                                        \
    X(HTX_G_SELECT_DL, 0xB0, 0x04, "SelectDL")                                                     \
    X(HTX_G_MOVE_WORD, 0xBC, 0xDB, "MoveWord")                                                     \
    X(HTX_G_SET_OTHER_MODE_H, 0xBA, 0xE3, "SetOtherModeH")                                         \
    X(HTX_G_SET_OTHER_MODE_L, 0xB9, 0xE2, "SetOtherModeL")                                         \
    X(HTX_G_HALF_0, 0xE4, 0xE4, "RDPHalf0")                                                        \
    X(HTX_G_HALF_1, 0xB4, 0xE1, "RDPHalf1")                                                        \
    X(HTX_G_HALF_2, 0xB3, 0xF1, "RDPHalf2")                                                        \
    X(HTX_G_LOAD_UCODE, 0xAF, 0xDD, "LoadUcode")                                                   \
    X(HTX_G_SP_NOOP, 0x00, 0xE0, "SPNoOp")                                                         \
    X(HTX_G_DP_NOOP, 0xC0, 0x00, "DPNoOp")

#define RDP_2(opcode) [opcode] = HTX_G_RDP, [(opcode) + 1] = HTX_G_RDP
#define RDP_4(opcode) RDP_2(opcode), RDP_2((opcode) + 2)
#define SHARED_OPS                                                                                 \
    [0xE5] = HTX_G_HALF_0, RDP_2(0xE6), RDP_4(0xE8), RDP_4(0xEC), [0xF0] = HTX_G_RDP, RDP_2(0xF2), \
    RDP_4(0xF4), RDP_4(0xF8), RDP_4(0xFC)

#define FIRST_OP(op, first, second, name) [first] = (op),
#define SECOND_OP(op, first, second, name) [second] = (op),
#define DESCRIPTION(op, first, second, name) [op] = {{first, second}, name},

/* The microcode also steps over some of the 3D commands. */
#define IGNORED(opcode) [opcode] = HTX_G_SP_NOOP
static const uint8_t ops[2][256] = {
    {COMMANDS(FIRST_OP) SHARED_OPS, IGNORED(0xB5), IGNORED(0xB6), IGNORED(0xB7), IGNORED(0xBB),
     IGNORED(0xBD), IGNORED(0xBE), IGNORED(0xBF), IGNORED(0xF1)},
    {COMMANDS(SECOND_OP) SHARED_OPS, IGNORED(0x03)},
};

static const struct {
    uint8_t opcode[2];
    char name[16];
} descriptions[] = {
    [HTX_G_UNKNOWN] = {{0}, "command"}, [HTX_G_RDP] = {{0}, "RDP command"}, COMMANDS(DESCRIPTION)};

const uint8_t *htx_list_ops(htx_generation generation)
{
    return ops[generation == HTX_S2DEX2];
}

uint32_t htx_list_opcode_word(htx_generation generation, htx_list_op op)
{
    return (uint32_t)descriptions[op].opcode[generation == HTX_S2DEX2] << 24;
}

htx_list_op htx_list_op_of(htx_generation generation, uint32_t w0)
{
    return (htx_list_op)htx_list_ops(generation)[w0 >> 24];
}

const char *htx_list_op_name(htx_list_op op)
{
    return descriptions[(unsigned)op <= HTX_G_RDP ? op : HTX_G_UNKNOWN].name;
}
