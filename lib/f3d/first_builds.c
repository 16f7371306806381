/* The builds of the first generation that have been compared with the real microcode. */
#include "lib/f3d/first.h"

#define SHARED_OPS                                                                                 \
    COMMON_COMMANDS(FIRST_GENERATION_OP)                                                           \
    RDP_OPS, [0x01] = HTX_G_MATRIX, [0x02] = HTX_G_SP_NOOP, [0x03] = HTX_G_MOVE_MEM,               \
             [0x04] = HTX_G_VERTEX, [0x05] = HTX_G_SP_NOOP, [0x07] = HTX_G_SP_NOOP,                \
             [0x08] = HTX_G_SP_NOOP, [0x09] = HTX_G_SP_NOOP, [0xB6] = HTX_G_CLEAR_GEOMETRY_MODE,   \
             [0xB7] = HTX_G_SET_GEOMETRY_MODE, [0xBB] = HTX_G_TEXTURE, [0xBD] = HTX_G_POP_MATRIX,  \
             [0xBE] = HTX_G_CULL_DISPLAY_LIST, [0xBF] = HTX_G_TRIANGLE

#define FAST3D_OPS(half_1)                                                                         \
    SHARED_OPS, [half_1] = HTX_G_HALF_1, [(half_1)-1] = HTX_G_HALF_2,                              \
                [(half_1)-2] = HTX_G_HALF_CONTINUED, [0xB5] = HTX_G_SP_NOOP

#define F3DEX_OPS(line)                                                                            \
    LATER_COMMON_COMMANDS(FIRST_GENERATION_OP)                                                     \
    SHARED_OPS, [0xB0] = HTX_G_BRANCH_Z, [0xB1] = HTX_G_TWO_TRIANGLES,                             \
                [0xB2] = HTX_G_MODIFY_VERTEX, [0xB5] = (line)

static const uint8_t earliest_ops[256] = {FAST3D_OPS(0xB3), [0xB4] = HTX_G_PERSP_NORMALIZE};
static const uint8_t fast3d_ops[256] = {FAST3D_OPS(0xB4)};
static const uint8_t f3dex_ops[256] = {F3DEX_OPS(HTX_G_SP_NOOP)};
static const uint8_t l3dex_ops[256] = {F3DEX_OPS(HTX_G_LINE)};

#define RULES(its_dialect, calls)                                                                  \
    {                                                                                              \
        .dialect = (its_dialect), .mode_field = MODE_FIELD_FROM_BOTTOM_31, .nesting = (calls),     \
        .skips_deeper_calls = true, .branch_flag_bits = 8, .forgets_rdp_modes = true,              \
        .streams_rectangles = true                                                                 \
    }

static const htx_list_rules fast3d_rules = RULES(HTX_DIALECT_FAST3D, 10);
static const htx_list_rules f3dex_rules = RULES(HTX_DIALECT_F3DEX, 18);

#define FAST3D(version, ops, traits, text_size, text_sum, data_sum)                                \
    {                                                                                              \
        {"Fast3D-" version,                                                                        \
         "SW Version: " version,                                                                   \
         {text_size, text_sum},                                                                    \
         {0x800, data_sum},                                                                        \
         ops,                                                                                      \
         &fast3d_rules,                                                                            \
         SWAP_NEVER},                                                                              \
            htx_fast3d_walk, F3D_FIRST_GENERATION | F3D_FAST3D | (traits)                          \
    }

#define F3DEX(name, padding, ops, walk, traits, text_size, text_sum, data_sum)                     \
    {                                                                                              \
        {name "-1.23",                                                                             \
         "Gfx ucode " name padding "1.23",                                                         \
         {text_size, text_sum},                                                                    \
         {0x800, data_sum},                                                                        \
         ops,                                                                                      \
         &f3dex_rules,                                                                             \
         SWAP_FIRST_GENERATION},                                                                   \
            walk, F3D_FIRST_GENERATION | (traits)                                                  \
    }

static const htx_f3d_build builds[] = {
    FAST3D("2.0D", earliest_ops, F3D_EARLIEST, 0x1408, 0x5B58B8EBED4DDF8E, 0x83AA0FA8A6953A66),
    FAST3D("2.0H", fast3d_ops, 0, 0x13F8, 0x695FD29055F25F0D, 0x4E0435F0A766E2DC),
    F3DEX("F3DEX", "         ", f3dex_ops, htx_f3dex_walk, 0, 0x1430, 0xA646F7788DEAD152,
          0xF2048EBF4034F9E1),
    F3DEX("F3DEX.NoN", "     ", f3dex_ops, htx_f3dex_walk, F3D_NO_NEAR_PLANE, 0x1430,
          0xACA0EA1834A939E7, 0x0EB8CC49A782CCE4),
    F3DEX("F3DLX", "         ", f3dex_ops, htx_f3dex_walk, F3D_WHOLE_ROWS, 0x1430,
          0x42881BEADC40BE01, 0x556F7DCC123B4639),
    F3DEX("F3DLX.NoN", "     ", f3dex_ops, htx_f3dex_walk, F3D_WHOLE_ROWS | F3D_NO_NEAR_PLANE,
          0x1430, 0x08BB58B0E145F0CC, 0x8A4079DD78192D6F),
    F3DEX("L3DEX", "         ", l3dex_ops, htx_l3dex_walk, F3D_LINES, 0xFF0, 0x10C68E35663FB7D1,
          0x162877E162429680),
};

const htx_f3d_build *htx_first_build(size_t index)
{
    return index < sizeof builds / sizeof *builds ? &builds[index] : NULL;
}
