#include "lib/s2dex/builds.h"

#include "lib/gbi/opcodes.h"

#define COMMANDS(X)                                                                                \
    COMMON_COMMANDS(X)                                                                             \
    LATER_COMMON_COMMANDS(X)                                                                       \
    X(HTX_G_BG_RECT_1CYC, 0x01, 0x09)                                                              \
    X(HTX_G_BG_RECT_COPY, 0x02, 0x0A)                                                              \
    X(HTX_G_OBJ_RECTANGLE, 0x03, 0x01)                                                             \
    X(HTX_G_OBJ_RECTANGLE_R, 0xB2, 0xDA)                                                           \
    X(HTX_G_OBJ_SPRITE, 0x04, 0x02)                                                                \
    X(HTX_G_OBJ_LOAD_TXTR, 0xC1, 0x05)                                                             \
    X(HTX_G_OBJ_LOAD_TX_SPRITE, 0xC2, 0x06)                                                        \
    X(HTX_G_OBJ_LOAD_TX_RECT, 0xC3, 0x07)                                                          \
    X(HTX_G_OBJ_LOAD_TX_RECT_R, 0xC4, 0x08)                                                        \
    X(HTX_G_OBJ_MOVE_MEM, 0x05, 0xDC)                                                              \
    X(HTX_G_OBJ_RENDER_MODE, 0xB1, 0x0B)                                                           \
    X(HTX_G_SELECT_DL, 0xB0, 0x04)

/* The microcode also steps over some of the 3D commands. */
#define IGNORED(opcode) [opcode] = HTX_G_SP_NOOP
static const uint8_t first_ops[256] = {COMMANDS(FIRST_GENERATION_OP) RDP_OPS,
                                       IGNORED(0xB5),
                                       IGNORED(0xB6),
                                       IGNORED(0xB7),
                                       IGNORED(0xBB),
                                       IGNORED(0xBD),
                                       IGNORED(0xBE),
                                       IGNORED(0xBF),
                                       IGNORED(0xF1)};
static const uint8_t second_ops[256] = {COMMANDS(SECOND_GENERATION_OP) RDP_OPS, IGNORED(0x03)};

static const htx_list_rules first_rules = {.dialect = HTX_DIALECT_S2DEX1,
                                           .mode_field = MODE_FIELD_FROM_BOTTOM,
                                           .nesting = HTX_NESTING_MAX,
                                           .branch_flag_bits = 8,
                                           .fetch_commands = 40,
                                           .syncs_free_tiles = true};
static const htx_list_rules second_rules = {.dialect = HTX_DIALECT_S2DEX2,
                                            .mode_field = MODE_FIELD_FROM_TOP,
                                            .nesting = HTX_NESTING_MAX,
                                            .branch_flag_bits = 1,
                                            .repeats_scissor = true};

/* The first two stand for their generations. */
static const htx_build builds[] = {
    {"S2DEX-1.07",
     "Gfx ucode S2DEX  1.07",
     {0x17F0, 0x8D1BBD61B6541205},
     {0x3C0, 0xF416234E6019AA4C},
     first_ops,
     &first_rules,
     SWAP_FIRST_GENERATION},
    {"S2DEX2-2.08",
     "Gfx ucode S2DEX       fifo 2.08",
     {0x18C0, 0xF35D551D7793997D},
     {0x390, 0x1980332793A5A8B7},
     second_ops,
     &second_rules,
     SWAP_FIFO},
    {"S2DEX2-2.08-xbus",
     "Gfx ucode S2DEX       xbus 2.08",
     {0x18D0, 0x801F70DB86B53BB2},
     {0x390, 0x5A6AE47FA011008A},
     second_ops,
     &second_rules,
     SWAP_XBUS},
};

const htx_build *htx_s2dex_build(size_t index)
{
    return index < sizeof builds / sizeof *builds ? &builds[index] : NULL;
}

uint32_t htx_list_opcode_word(htx_generation generation, htx_list_op op)
{
#define OPCODES(op, first, second) [op] = {first, second},
    static const uint8_t opcodes[HTX_G_RDP + 1][2] = {COMMANDS(OPCODES)};
    return (uint32_t)opcodes[op][generation == HTX_S2DEX2] << 24;
}

htx_list_op htx_list_op_of(htx_generation generation, uint32_t w0)
{
    return (htx_list_op)build_of_generation(generation)->ops[w0 >> 24];
}
