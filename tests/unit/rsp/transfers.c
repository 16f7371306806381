/* Loads and stores. */
#include "lib/rsp/decode.h"
#include "tests/unit/rsp/support.h"

#include <stdio.h>

#define VECTOR_TRANSFER(opcode, form, t, element, offset)                                          \
    FIELDS(opcode, 1, t, (form) << 11 | (element) << 7 | ((offset)&0x7F))

enum { VECTOR = 9 };

/* Scalar 1 is the address. Each byte of DMEM holds its own address, and each of a vector the low
 * four bits of the register's number and then its own. */
static htx_rsp *prepare(rig *self, uint32_t instruction, uint32_t address)
{
    htx_rsp *rsp = load_program(self, &instruction, 1);
    for (uint32_t i = -0x80U; i != 0x80; i++)
        *rsp_dmem_byte(rsp, i) = (uint8_t)i;
    for (uint32_t i = 0; i < 16 * RSP_VECTOR_BYTES; i++)
        *rsp_vector_byte(&rsp->vectors[i / 16], i) = (uint8_t)i;
    rsp->scalars[1] = address;
    rsp->scalars[VECTOR] = 0xA1B2C3D4;
    return rsp;
}

/* The register after a load, or the 20 bytes from the address's quadword on after a store. */
static void expect(uint32_t opcode, uint32_t form, uint32_t element, uint32_t address,
                   const char *wanted)
{
    htx_rsp *rsp = prepare(new_rig(0), VECTOR_TRANSFER(opcode, form, VECTOR, element, 0), address);
    htx_rsp_run(rsp);
    char text[41];
    for (uint32_t i = 0; i < (opcode == OPCODE_LWC2 ? 16U : 20U); i++)
        (void)snprintf(text + 2 * i, 3, "%02X",
                       opcode == OPCODE_LWC2 ? *rsp_vector_byte(&rsp->vectors[VECTOR], i)
                                             : *rsp_dmem_byte(rsp, (address & ~15U) + i));
    cr_expect_str_eq(text, wanted, "form %u gave %s", form, text);
}

Test(rsp_transfers, vector_loads)
{
    expect(OPCODE_LWC2, FORM_BYTE, 3, 0x25, "909192259495969798999A9B9C9D9E9F");
    expect(OPCODE_LWC2, FORM_SHORT, 15, 0x25, "909192939495969798999A9B9C9D9E25");
    expect(OPCODE_LWC2, FORM_LONG, 4, 0xFFE, "90919293FEFF000198999A9B9C9D9E9F");
    expect(OPCODE_LWC2, FORM_DOUBLE, 10, 0x25, "9091929394959697989925262728292A");
    expect(OPCODE_LWC2, FORM_QUAD, 1, 0x2C, "902C2D2E2F95969798999A9B9C9D9E9F");
    expect(OPCODE_LWC2, FORM_REST, 1, 0x24, "909192939495969798999A9B9C202122");
    expect(OPCODE_LWC2, FORM_PACKED, 2, 0x21, "2F002000210022002300240025002600");
    expect(OPCODE_LWC2, FORM_UNSIGNED, 0, 0x22, "11001180120012801300138014001480");
    expect(OPCODE_LWC2, FORM_HALF, 0, 0x22, "11001200130014001500160017001000");
    expect(OPCODE_LWC2, FORM_FOURTH, 1, 0x20, "908011801380158013999A9B9C9D9E9F");
    expect(OPCODE_LWC2, FORM_WRAPPED, 0, 0x20, "909192939495969798999A9B9C9D9E9F");
    expect(OPCODE_LWC2, FORM_TRANSPOSED, 4, 0x20, "909192939495969798999A9B9C9D2223");
}

Test(rsp_transfers, vector_stores)
{
    expect(OPCODE_SWC2, FORM_BYTE, 3, 0x21, "209322232425262728292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_SHORT, 15, 0x21, "209F90232425262728292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_LONG, 4, 0xFFE, "F0F1F2F3F4F5F6F7F8F9FAFBFCFD949596970203");
    expect(OPCODE_SWC2, FORM_DOUBLE, 12, 0x21, "209C9D9E9F90919293292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_QUAD, 14, 0x2C, "202122232425262728292A2B9E9F909130313233");
    expect(OPCODE_SWC2, FORM_REST, 1, 0x23, "9E9F90232425262728292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_PACKED, 6, 0x20, "9C9E2125292D313528292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_UNSIGNED, 6, 0x20, "393D90929496989A28292A2B2C2D2E2F30313233");
    expect(OPCODE_SWC2, FORM_HALF, 0, 0x22, "3D212123252529272D29312B352D392F30313233");
    expect(OPCODE_SWC2, FORM_FOURTH, 1, 0x20, "392122233D25262731292A2B352D2E2F30313233");
    expect(OPCODE_SWC2, FORM_FOURTH, 2, 0x20, "002122230025262700292A2B002D2E2F30313233");
    expect(OPCODE_SWC2, FORM_WRAPPED, 1, 0x22, "9F909192939495969798999A9B9C9D9E30313233");
    expect(OPCODE_SWC2, FORM_TRANSPOSED, 4, 0x20, "A0A1B2B3C4C5D6D7E8E9FAFB8C8D9E9F30313233");
}

Test(rsp_transfers, scalars_need_no_alignment_and_wrap)
{
    static const uint32_t loads[][2] = {{0x20, 0xFFFFFFFF}, {0x21, 0xFFFFFF00}, {0x23, 0xFF000102},
                                        {0x24, 0xFF},       {0x25, 0xFF00},     {0x27, 0xFF000102}};
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        htx_rsp *rsp = prepare(new_rig(0), FIELDS(loads[i][0], 1, 2, -2), 0x7001);
        htx_rsp_run(rsp);
        cr_expect_eq(rsp->scalars[2], loads[i][1]);
    }
    htx_rsp *rsp = prepare(new_rig(0), FIELDS(0x2B, 1, VECTOR, 0), 0xFFD);
    htx_rsp_run(rsp);
    cr_expect_eq(dmem_word(rsp, 0xFFE), 0xB2C3D401);
}

static void compare_with_general_form(rig *self, uint32_t instruction)
{
    static htx_rsp wanted;
    for (uint32_t address = -17U; address != 17; address++) {
        rsp_instruction operands;
        htx_rsp *rsp = prepare(self, instruction, address);
        wanted = *rsp;
        htx_rsp_decode(instruction, 0, &operands);
        htx_rsp_execute_general(&wanted, instruction, &operands);
        htx_rsp_run(rsp);
        if (memcmp(rsp->vectors, wanted.vectors, offsetof(htx_rsp, pc)) != 0 ||
            memcmp(rsp->dmem, wanted.dmem, sizeof wanted.dmem) != 0)
            cr_assert_fail("%08X at %X", instruction, address);
    }
}

Test(rsp_transfers, handlers_equal_the_general_form)
{
    static const uint32_t scalar_opcodes[] = {0x20, 0x21, 0x23, 0x24, 0x25, 0x28, 0x29, 0x2B};
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = new_rig(variant);
        for (size_t i = 0; i < sizeof scalar_opcodes / sizeof *scalar_opcodes; i++)
            compare_with_general_form(self, FIELDS(scalar_opcodes[i], 1, VECTOR, -1));
        for (uint32_t i = 0; i < 16 * (FORM_UNSIGNED + 1); i++) {
            compare_with_general_form(self,
                                      VECTOR_TRANSFER(OPCODE_LWC2, i / 16, VECTOR, i % 16, -1U));
            compare_with_general_form(self,
                                      VECTOR_TRANSFER(OPCODE_SWC2, i / 16, VECTOR, i % 16, 1));
        }
    }
}

Test(rsp_transfers, offsets_count_in_the_size_of_the_form)
{
    static const uint8_t sizes[] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    for (uint32_t form = 0; form < sizeof sizes; form++) {
        rsp_instruction operands;
        htx_rsp_decode(VECTOR_TRANSFER(OPCODE_SWC2, form, VECTOR, 0, -64U), 0, &operands);
        cr_expect_eq(operands.constant, -64 * sizes[form]);
    }
}
