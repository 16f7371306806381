/* The vector unit's operations, stated a lane at a time in plain integers. */
#ifndef TESTS_UNIT_RSP_MODEL_H
#define TESTS_UNIT_RSP_MODEL_H

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
enum {
    VMULF, VMULU, VRNDP, VMULQ, VMUDL, VMUDM, VMUDN, VMUDH,
    VMACF, VMACU, VRNDN, VMACQ, VMADL, VMADM, VMADN, VMADH,
    VADD, VSUB, VABS = 0x13, VADDC, VSUBC, VSAR = 0x1D,
    VLT = 0x20, VEQ, VNE, VGE, VCL, VCH, VCR, VMRG,
    VAND, VNAND, VOR, VNOR, VXOR, VNXOR,
    VRCP = 0x30, VRCPL, VRCPH, VMOV, VRSQ, VRSQL, VRSQH, VNOP, VNULL = 0x3F
};
/* clang-format on */

typedef struct model_lane {
    int16_t vectors[32];
    int64_t accumulator; /* 48 bits, signed */
    bool carry, not_equal, compare, clip, extension;
} model_lane;

typedef struct model {
    model_lane lanes[8];
    uint16_t divide_in, divide_out;
    bool divide_in_loaded;
} model;

void model_execute(model *unit, uint32_t instruction);

#endif
