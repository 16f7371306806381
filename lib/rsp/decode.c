#include "lib/rsp/decode.h"

#include "lib/base/bits.h"
#include "lib/rsp/control.h"

enum { LINK_REGISTER = 31, FUNCTION_BREAK = 0x0D, FUNCTION_JR = 0x08 };

/* In these tables, a gap is OP_general. */
/* clang-format off */
static const uint8_t by_opcode[64] = {
    [0x02] = OP_j, OP_jal, OP_beq, OP_bne, OP_blez, OP_bgtz,
    [0x08] = OP_addi, OP_addi, OP_slti, OP_sltiu, OP_andi, OP_ori, OP_xori, OP_lui,
    [0x20] = OP_lb, OP_lh, [0x23] = OP_lw, OP_lbu, OP_lhu, [0x27] = OP_lw,
    [0x28] = OP_sb, OP_sh, [0x2B] = OP_sw};

static const uint8_t by_function[64] = {
    [0x00] = OP_sll, [0x02] = OP_srl, OP_sra, OP_sllv, [0x06] = OP_srlv, OP_srav,
    [0x08] = OP_jalr, OP_jalr,
    [0x20] = OP_add, OP_add, OP_sub, OP_sub, OP_and, OP_or, OP_xor, OP_nor,
    [0x2A] = OP_slt, OP_sltu};

static const uint8_t by_vector_function[64] = {
    [0x00] = OP_vmulf, OP_vmulu, OP_vrndp, OP_vmulq, OP_vmudl, OP_vmudm, OP_vmudn, OP_vmudh,
    [0x08] = OP_vmacf, OP_vmacu, OP_vrndn, OP_vmacq, OP_vmadl, OP_vmadm, OP_vmadn, OP_vmadh,
    [0x10] = OP_vadd, OP_vsub, [0x13] = OP_vabs, OP_vaddc, OP_vsubc, [0x1D] = OP_vsar,
    [0x20] = OP_vlt, OP_veq, OP_vne, OP_vge, OP_vcl, OP_vch, OP_vcr, OP_vmrg,
    [0x28] = OP_vand, OP_vnand, OP_vor, OP_vnor, OP_vxor, OP_vnxor,
    [0x30] = OP_vrcp, OP_vrcpl, OP_vrcph, OP_vmov, OP_vrsq, OP_vrsql, OP_vrcph, OP_nop,
    [0x3F] = OP_nop};
/* clang-format on */

static uint16_t destination(uint32_t scalar)
{
    return (uint16_t)(scalar ? scalar : RSP_DISCARD);
}

static uint16_t vector_at(uint32_t word, unsigned lowest)
{
    return (uint16_t)(field(word, lowest, 5) * RSP_VECTOR_BYTES);
}

static uint16_t place_in_vector(uint32_t element, uint32_t size)
{
    return (uint16_t)rsp_place(element, size, RSP_VECTOR_BYTES);
}

static rsp_operation decode_special(uint32_t word, rsp_instruction *operands)
{
    uint32_t function = field(word, 0, 6);
    operands->d = destination(function == FUNCTION_JR ? 0 : field(word, 11, 5));
    operands->constant = (int16_t)field(word, 6, 5);
    if (word == 0)
        return OP_nop;
    if (by_function[function] || function == FUNCTION_BREAK)
        return by_function[function];
    /* Every unassigned function shifts a register by itself. */
    operands->t = operands->s;
    return OP_srlv;
}

static rsp_operation decode_regimm(uint32_t word)
{
    switch (field(word, 16, 5)) {
    case 0x00: return OP_bltz;
    case 0x01: return OP_bgez;
    case 0x10: return OP_bltzal;
    case 0x11: return OP_bgezal;
    default: return OP_nop;
    }
}

static rsp_operation decode_control(uint32_t word, rsp_instruction *operands)
{
    uint32_t move = field(word, 21, 5);
    if (move != MOVE_FROM)
        return move == MOVE_TO ? OP_general : OP_nop;
    switch (field(word, 11, 4)) {
    case SP_DMA_FULL:
    case SP_DMA_BUSY:
        /* A transfer is over as soon as it starts. */
        operands->constant = 0;
        return OP_lui;
    case SP_STATUS: return OP_read_status;
    case DP_CURRENT: return OP_read_dp;
    default: return OP_general;
    }
}

static rsp_operation decode_move(uint32_t word, rsp_instruction *operands)
{
    uint32_t element = field(word, 7, 4);
    operands->s = vector_at(word, 11);
    operands->constant = (int16_t)place_in_vector(element, 2);
    switch (field(word, 21, 5)) {
    case MOVE_FROM: return element == 15 ? OP_general : OP_mfc2;
    case MOVE_TO: return element % 2 ? OP_general : OP_mtc2;
    case MOVE_FROM_FLAGS: operands->s = (uint16_t)field(word, 11, 2); return OP_cfc2;
    case MOVE_TO_FLAGS: return OP_general;
    default: return OP_nop;
    }
}

static rsp_operation decode_vector(uint32_t word, rsp_instruction *operands)
{
    rsp_operation operation = by_vector_function[field(word, 0, 6)];
    bool one_lane = field(word, 3, 3) == 6;
    operands->d = vector_at(word, 6);
    operands->s = one_lane ? place_in_vector(2 * field(word, 11, 3), 2) : vector_at(word, 11);
    operands->t = vector_at(word, 16);
    operands->constant = (int16_t)(field(word, 21, 4) * RSP_VECTOR_BYTES);
    return operation == OP_general ? OP_vreserved : operation;
}

static rsp_operation decode_vector_transfer(uint32_t word, bool storing, rsp_instruction *operands)
{
    uint32_t form = field(word, 11, 5);
    uint32_t element = field(word, 7, 4);
    if (form > FORM_TRANSPOSED)
        return OP_nop;
    bool packed = form == FORM_PACKED || form == FORM_UNSIGNED;
    uint32_t size = packed ? 8 : form < FORM_QUAD ? 1U << form : RSP_VECTOR_BYTES;
    operands->t = vector_at(word, 16);
    operands->d = place_in_vector(element, size);
    operands->constant = (int16_t)(sign_extend(word, 7) * (int32_t)size);
    if (packed && element == 0)
        return (storing ? OP_spv : OP_lpv) + form - FORM_PACKED;
    if (form > FORM_QUAD || element + size > RSP_VECTOR_BYTES)
        return OP_general;
    return (storing ? OP_sbv : OP_lbv) + form;
}

rsp_operation htx_rsp_decode(uint32_t word, uint32_t index, rsp_instruction *operands)
{
    uint32_t opcode = word >> 26;
    operands->s = (uint16_t)field(word, 21, 5);
    operands->t = (uint16_t)field(word, 16, 5);
    operands->d = destination(operands->t);
    operands->constant = (int16_t)word;
    switch (opcode) {
    case OPCODE_SPECIAL: return decode_special(word, operands);
    case OPCODE_COP0: return decode_control(word, operands);
    case OPCODE_COP2:
        return bit(word, 25) ? decode_vector(word, operands) : decode_move(word, operands);
    case OPCODE_LWC2:
    case OPCODE_SWC2: return decode_vector_transfer(word, opcode == OPCODE_SWC2, operands);
    default: break;
    }
    rsp_operation operation = opcode == OPCODE_REGIMM ? decode_regimm(word) : by_opcode[opcode];
    if (operation >= OP_j && operation <= OP_bgezal) {
        uint32_t target = operation <= OP_jal ? word : index + 1 + word;
        operands->constant = (int16_t)(target % RSP_INSTRUCTIONS);
        operands->d = LINK_REGISTER;
    }
    return operation == OP_general ? OP_nop : operation;
}
