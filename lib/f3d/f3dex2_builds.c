/* The builds of the second generation that have been compared with the real microcode. */
#include "lib/f3d/f3dex2.h"

/* Those that every build has. 0xD3 to 0xD5 were kept for special builds. */
#define COMMANDS(X)                                                                                \
    X(HTX_G_VERTEX, 0x01)                                                                          \
    X(HTX_G_MODIFY_VERTEX, 0x02)                                                                   \
    X(HTX_G_CULL_DISPLAY_LIST, 0x03)                                                               \
    X(HTX_G_TRIANGLE, 0x05)                                                                        \
    X(HTX_G_TWO_TRIANGLES, 0x06)                                                                   \
    X(HTX_G_QUADRANGLE, 0x07)                                                                      \
    X(HTX_G_SP_NOOP, 0xD3)                                                                         \
    X(HTX_G_SP_NOOP, 0xD4)                                                                         \
    X(HTX_G_DMA_IO, 0xD6)                                                                          \
    X(HTX_G_TEXTURE, 0xD7)                                                                         \
    X(HTX_G_POP_MATRIX, 0xD8)                                                                      \
    X(HTX_G_GEOMETRY_MODE, 0xD9)                                                                   \
    X(HTX_G_MATRIX, 0xDA)                                                                          \
    X(HTX_G_MOVE_MEM, 0xDC)
#define OP(op, opcode) [opcode] = (op),
#define OPS(branch, line, special)                                                                 \
    COMMANDS(OP)                                                                                   \
    COMMON_COMMANDS(SECOND_GENERATION_OP)                                                          \
    LATER_COMMON_COMMANDS(SECOND_GENERATION_OP)                                                    \
    OP(branch, 0x04) OP(line, 0x08) OP(special, 0xD5) RDP_OPS

static const uint8_t plain_ops[256] = {OPS(HTX_G_BRANCH_Z, HTX_G_SP_NOOP, HTX_G_SP_NOOP)};
static const uint8_t hal_ops[256] = {OPS(HTX_G_BRANCH_Z, HTX_G_SP_NOOP, HTX_G_RECALCULATE_MATRIX)};
static const uint8_t zelda_ops[256] = {OPS(HTX_G_BRANCH_W, HTX_G_SP_NOOP, HTX_G_SP_NOOP)};
static const uint8_t line_ops[256] = {OPS(HTX_G_BRANCH_Z, HTX_G_LINE, HTX_G_SP_NOOP)};
static const uint8_t zelda_line_ops[256] = {OPS(HTX_G_BRANCH_W, HTX_G_LINE, HTX_G_SP_NOOP)};

#define RULES                                                                                      \
    .dialect = HTX_DIALECT_F3DEX2, .mode_field = MODE_FIELD_FROM_TOP, .nesting = 18,               \
    .branch_flag_bits = 1

static const htx_list_rules rules = {RULES};
static const htx_list_rules line_rules = {RULES, .repeats_scissor = true};

/* Each version mended something. */
enum {
    AS_2_06 = F3D_COARSE_SLOPES,
    AS_2_05 = AS_2_06 | F3D_LOSES_SHORT_CUTS,
    AS_2_04 = AS_2_05 | F3D_FAN_FROM_FIRST | F3D_NEGATIVE_DEPTH | F3D_FLAT_TEXGEN,
    NON = F3D_NO_NEAR_PLANE,
    REJ = F3D_REJECTS | F3D_NEGATIVE_DEPTH
};

#define BUILD(name, banner, output, ops, traits, text_size, text_sum, data_size, data_sum)         \
    {                                                                                              \
        {name,   "Gfx ucode " banner, {text_size, text_sum}, {data_size, data_sum}, ops,           \
         &rules, SWAP_##output},                                                                   \
            htx_f3dex2_walk, traits                                                                \
    }

#define LINES(name, banner, output, ops, text_size, text_sum, data_sum)                            \
    {                                                                                              \
        {name, "Gfx ucode " banner, {text_size, text_sum}, {0x3F0, data_sum},                      \
         ops,  &line_rules,         SWAP_##output},                                                \
            htx_l3dex2_walk, F3D_LINES | F3D_LOSES_SHORT_CUTS                                      \
    }

static const htx_f3d_build builds[] = {
    BUILD("F3DEX2-2.08", "F3DEX       fifo 2.08  Yoshitaka Yasumoto ", FIFO, plain_ops, 0, 0x1390,
          0x8005C1571B22226F, 0x420, 0x48662C2E53847BF0),
    BUILD("F3DEX2-2.08-xbus", "F3DEX       xbus 2.08 ", XBUS, plain_ops, 0, 0x13A0,
          0x9E804F0430AB338C, 0x420, 0x744CB86D6F2BD1AD),
    BUILD("F3DEX2.NoN-2.08", "F3DEX.NoN   fifo 2.08 ", FIFO, plain_ops, NON, 0x1390,
          0x66F588B186C1B5B2, 0x420, 0xB04740363984EA30),
    BUILD("F3DEX2.NoN-2.08-xbus", "F3DEX.NoN   xbus 2.08 ", XBUS, plain_ops, NON, 0x13A0,
          0x2C0AC7B6F961F9B2, 0x420, 0x427732BA3FA1DE8B),
    BUILD("F3DEX2.NoN-2.08H", "F3DEX.NoN   fifo 2.08H", FIFO, hal_ops, NON, 0x1390,
          0x8A180DD1898E1E78, 0x420, 0xD96C187465C97E5E),
    BUILD("F3DEX2-2.07", "F3DEX       fifo 2.07 ", FIFO, plain_ops, 0, 0x1390, 0x3FC8928F718C616F,
          0x420, 0xF166BCB770F42FA5),
    BUILD("F3DEX2-2.07-xbus", "F3DEX       xbus 2.07 ", XBUS, plain_ops, 0, 0x13A0,
          0x4317FF1907EB3717, 0x420, 0x7025A3B87660161B),
    BUILD("F3DEX2.NoN-2.07", "F3DEX.NoN   fifo 2.07 ", FIFO, plain_ops, NON, 0x1390,
          0x209289C0AAEE993F, 0x420, 0x90F5C4A4D48B11F0),
    BUILD("F3DEX2-2.06", "F3DEX       fifo 2.06 ", FIFO, plain_ops, AS_2_06, 0x1390,
          0xFB34997F4800E760, 0x420, 0x8E957C6ADC384E4B),
    BUILD("F3DEX2.NoN-2.06", "F3DEX.NoN   fifo 2.06 ", FIFO, plain_ops, AS_2_06 | NON, 0x1390,
          0xEA337F724E3AF72F, 0x420, 0x1E26E573063FA221),
    BUILD("F3DEX2.NoN-2.06-xbus", "F3DEX.NoN   xbus 2.06 ", XBUS, plain_ops, AS_2_06 | NON, 0x13A0,
          0x617C59E935E2BB12, 0x420, 0xD55FAB4F1DD805A6),
    BUILD("F3DEX2-2.05", "F3DEX       fifo 2.05 ", FIFO, plain_ops, AS_2_05, 0x1390,
          0xA4608CD00FB5867B, 0x420, 0x82BE2DF6A61C913E),
    BUILD("F3DEX2.NoN-2.05", "F3DEX.NoN   fifo 2.05 ", FIFO, plain_ops, AS_2_05 | NON, 0x1390,
          0x81C106E39B5BABCD, 0x420, 0x7E4D47267EFC33F1),
    BUILD("F3DEX2-2.04", "F3DEX       fifo 2.04 ", FIFO, plain_ops, AS_2_04, 0x1390,
          0x91511C8A6A0A69F0, 0x420, 0x2B00D4E26CE1F38F),
    BUILD("F3DEX2.NoN-2.04", "F3DEX.NoN   fifo 2.04 ", FIFO, plain_ops, AS_2_04 | NON, 0x1390,
          0x1F3123FE613FD630, 0x420, 0x53C792922CB351C9),
    BUILD("F3DEX2-2.04H", "F3DEX       fifo 2.04H", FIFO, hal_ops, AS_2_04, 0x1390,
          0x1D9A0314764E85A1, 0x420, 0xD8D13384E776511A),
    BUILD("F3DZEX.NoN-2.06H", "F3DZEX.NoN  fifo 2.06H", FIFO, zelda_ops, AS_2_06 | NON, 0x1390,
          0xFC00D4D754CD8F75, 0x420, 0x542493015F90CCEF),
    BUILD("F3DZEX.NoN-2.08I", "F3DZEX.NoN  fifo 2.08I", FIFO, zelda_ops, F3D_POINT_LIGHTS | NON,
          0x1630, 0x235D6FC9AF796840, 0x420, 0x6E31B0C2F534D5BC),
    BUILD("F3DZEX.NoN-2.08J", "F3DZEX.NoN  fifo 2.08J", FIFO, zelda_ops, F3D_POINT_LIGHTS | NON,
          0x1630, 0x0FB36CE84CF8F375, 0x420, 0xC9AC5C1BF7244F12),
    BUILD("F3DZEX.NoN-2.08J-xbus", "F3DZEX.NoN  xbus 2.08J", XBUS, zelda_ops,
          F3D_POINT_LIGHTS | NON, 0x1640, 0xEF8BAF97E77C9558, 0x420, 0x13C7DB339AEDDE38),
    BUILD("F3DZEX-2.08J", "F3DZEX      fifo 2.08J", FIFO, zelda_ops, F3D_POINT_LIGHTS, 0x1630,
          0x6C374DC81A62CE96, 0x420, 0xEDA959E868213281),
    BUILD("F3DZEX-2.08J-xbus", "F3DZEX      xbus 2.08J", XBUS, zelda_ops, F3D_POINT_LIGHTS, 0x1640,
          0xA5EF2131D4522789, 0x420, 0xE2FE8805927D6104),
    BUILD("F3DEX2.Rej-2.08", "F3DEX.Rej   fifo 2.08 ", FIFO, plain_ops, REJ, 0x1190,
          0x0D8C4B420694CD9C, 0x410, 0x004043BB131A7955),
    BUILD("F3DEX2.Rej-2.08-xbus", "F3DEX.Rej   xbus 2.08 ", XBUS, plain_ops, REJ, 0x11A0,
          0xEF15F00F5FCE75E4, 0x410, 0x1AC516C8EE950446),
    LINES("L3DEX2-2.08", "L3DEX       fifo 2.08 ", FIFO, line_ops, 0x1190, 0xF47A0532E3F5DA5C,
          0x9C30A14F6E4D4456),
    LINES("L3DEX2-2.08-xbus", "L3DEX       xbus 2.08 ", XBUS, line_ops, 0x11B0, 0x9E35DFD7AB17C71A,
          0xEAAA4E6A1F143D8D),
    LINES("L3DZEX-2.08J", "L3DZEX      fifo 2.08J", FIFO, zelda_line_ops, 0x1190,
          0x3C80DFE49D0AEF10, 0x6E4784D591A9EBD6),
    LINES("L3DZEX-2.08J-xbus", "L3DZEX      xbus 2.08J", XBUS, zelda_line_ops, 0x11B0,
          0xBF6C9BE93040EA74, 0xF0DAC12D2E9CFA0E),
};

const htx_f3d_build *htx_f3dex2_build(size_t index)
{
    return index < sizeof builds / sizeof *builds ? &builds[index] : NULL;
}
