/* Instructions as the engine takes them: an operation, and its operands ready for use. */
#ifndef HTX_RSP_DECODE_H
#define HTX_RSP_DECODE_H

#include "lib/rsp/machine.h"

/* X(name, value). `d` is the scalar to write, and `s` and `t` those to read. */
#define RSP_ARITHMETIC(X)                                                                          \
    X(add, s + t)                                                                                  \
    X(sub, s - t)                                                                                  \
    X(and, (s & t))                                                                                \
    X(or, s | t)                                                                                   \
    X(xor, s ^ t)                                                                                  \
    X(nor, ~(s | t))                                                                               \
    X(slt, (int32_t)s < (int32_t)t)                                                                \
    X(sltu, s < t)                                                                                 \
    X(sllv, t << (s & 31))                                                                         \
    X(srlv, t >> (s & 31))                                                                         \
    X(srav, (int32_t)t >> (s & 31))                                                                \
    X(sll, t << constant)                                                                          \
    X(srl, t >> constant)                                                                          \
    X(sra, (int32_t)t >> constant)                                                                 \
    X(addi, s + constant)                                                                          \
    X(slti, (int32_t)s < (int32_t)constant)                                                        \
    X(sltiu, s < constant)                                                                         \
    X(andi, (s & (uint16_t)constant))                                                              \
    X(ori, s | (uint16_t)constant)                                                                 \
    X(xori, s ^ (uint16_t)constant)                                                                \
    X(lui, constant << 16)

/* X(name, condition, whether `d` takes the return address). `constant` is the target's index. */
#define RSP_BRANCHES(X)                                                                            \
    X(j, true, false)                                                                              \
    X(jal, true, true)                                                                             \
    X(beq, s == t, false)                                                                          \
    X(bne, s != t, false)                                                                          \
    X(blez, s <= 0, false)                                                                         \
    X(bgtz, s > 0, false)                                                                          \
    X(bltz, s < 0, false)                                                                          \
    X(bgez, s >= 0, false)                                                                         \
    X(bltzal, s < 0, true)                                                                         \
    X(bgezal, s >= 0, true)

/* X(name, function of transfers.h, its argument). The address is scalar `s` plus `constant`. For a
 * vector, `t` is its offset in the registers and `d` is the rsp_place() of the bytes to move. */
#define RSP_TRANSFERS(X)                                                                           \
    X(lb, load_signed, 1)                                                                          \
    X(lh, load_signed, 2)                                                                          \
    X(lbu, load_scalar, 1)                                                                         \
    X(lhu, load_scalar, 2)                                                                         \
    X(lw, load_scalar, 4)                                                                          \
    X(sb, store_scalar, 1)                                                                         \
    X(sh, store_scalar, 2)                                                                         \
    X(sw, store_scalar, 4)                                                                         \
    X(lbv, load_part, 1)                                                                           \
    X(lsv, load_part, 2)                                                                           \
    X(llv, load_part, 4)                                                                           \
    X(ldv, load_part, 8)                                                                           \
    X(lqv, load_part, 16)                                                                          \
    X(sbv, store_part, 1)                                                                          \
    X(ssv, store_part, 2)                                                                          \
    X(slv, store_part, 4)                                                                          \
    X(sdv, store_part, 8)                                                                          \
    X(sqv, store_part, 16)                                                                         \
    X(lpv, load_packed, 8)                                                                         \
    X(luv, load_packed, 7)                                                                         \
    X(spv, store_packed, 8)                                                                        \
    X(suv, store_packed, 7)

/* X(name), a function of vector_unit.h. `d`, `s` and `t` are offsets in the registers, and
 * `constant` is the element field times the size of a vector. */
/* clang-format off */
#define RSP_VECTOR_OPERATIONS(X)                                                                   \
    X(vmulf) X(vmulu) X(vmudl) X(vmudm) X(vmudn) X(vmudh) X(vmulq) X(vrndp) X(vrndn)               \
    X(vmacf) X(vmacu) X(vmadl) X(vmadm) X(vmadn) X(vmadh) X(vmacq) X(vsar)                         \
    X(vadd) X(vsub) X(vabs) X(vaddc) X(vsubc) X(vreserved)                                         \
    X(vlt) X(veq) X(vne) X(vge) X(vcl) X(vch) X(vcr) X(vmrg)                                       \
    X(vand) X(vnand) X(vor) X(vnor) X(vxor) X(vnxor)

/* X(name), a function of divider.h. The same, but `s` is the rsp_place() of the one lane that is
 * written. */
#define RSP_DIVISIONS(X) X(vrcp) X(vrcpl) X(vrcph) X(vrsq) X(vrsql)

/* Those with handlers of their own. `general` leaves the word to htx_rsp_execute_general(). */
#define RSP_OTHERS(X) X(general) X(nop) X(jalr) X(vmov) X(mfc2) X(mtc2) X(cfc2) \
    X(read_status) X(read_dp)
/* clang-format on */

#define RSP_OPERATIONS(X, WITH_ARGUMENTS)                                                          \
    RSP_OTHERS(X)                                                                                  \
    RSP_ARITHMETIC(WITH_ARGUMENTS)                                                                 \
    RSP_BRANCHES(WITH_ARGUMENTS)                                                                   \
    RSP_TRANSFERS(WITH_ARGUMENTS) RSP_VECTOR_OPERATIONS(X) RSP_DIVISIONS(X)

#define RSP_NUMBER(name) OP_##name,
#define RSP_NUMBER_OF_ROW(name, ...) OP_##name,
typedef enum rsp_operation { RSP_OPERATIONS(RSP_NUMBER, RSP_NUMBER_OF_ROW) } rsp_operation;

/* The top six bits of an instruction. */
enum {
    OPCODE_SPECIAL = 0x00,
    OPCODE_REGIMM = 0x01,
    OPCODE_COP0 = 0x10,
    OPCODE_COP2 = 0x12,
    OPCODE_LB = 0x20,
    OPCODE_SB = 0x28,
    OPCODE_LWC2 = 0x32,
    OPCODE_SWC2 = 0x3A
};

/* What a coprocessor instruction moves. */
enum { MOVE_FROM = 0, MOVE_FROM_FLAGS = 2, MOVE_TO = 4, MOVE_TO_FLAGS = 6 };

/* The forms of vector load and store. */
typedef enum rsp_form {
    FORM_BYTE,
    FORM_SHORT,
    FORM_LONG,
    FORM_DOUBLE,
    FORM_QUAD,
    FORM_REST,
    FORM_PACKED,
    FORM_UNSIGNED,
    FORM_HALF,
    FORM_FOURTH,
    FORM_WRAPPED,
    FORM_TRANSPOSED
} rsp_form;

/* Of a load or store, not yet wrapped. */
static inline uint32_t rsp_address(const htx_rsp *rsp, const rsp_instruction *operands)
{
    uint32_t offset = (uint32_t)operands->constant;
    return rsp->scalars[operands->s] + offset;
}

/* Fills in the operands of the word at `index` in IMEM. */
rsp_operation htx_rsp_decode(uint32_t word, uint32_t index, rsp_instruction *operands);

/* Executes an instruction that was decoded as `general`, or a load or store in any form and at any
 * address. */
void htx_rsp_execute_general(htx_rsp *rsp, uint32_t word, const rsp_instruction *operands);

#endif
