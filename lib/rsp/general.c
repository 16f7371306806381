/* The instructions that are too rare to have a handler, and every load and store in its general
 * form: a byte at a time, with all its wrapping. */
#include "lib/base/bits.h"
#include "lib/rsp/control.h"
#include "lib/rsp/decode.h"

/* What one of them counts as, in plain instructions. */
enum { GENERAL_WORK = 16 };

typedef struct transfer {
    htx_rsp *rsp;
    uint32_t vector, element, address;
} transfer;

static uint8_t *register_byte(const transfer *move, uint32_t index)
{
    return rsp_vector_byte(&move->rsp->vectors[move->vector], index);
}

/* The transposing forms work across a group of eight registers. */
static uint8_t *group_byte(const transfer *move, uint32_t member, uint32_t index)
{
    return rsp_vector_byte(&move->rsp->vectors[(move->vector & ~7U) + member % 8], index);
}

/* Some forms go round within the 16 bytes that begin at the address's doubleword. */
static uint8_t *ring_byte(const transfer *move, uint32_t offset)
{
    return rsp_dmem_byte(move->rsp, (move->address & ~7U) + (move->address % 8 + offset) % 16);
}

/* A load stops at the register's end. */
static void load_run(const transfer *move, uint32_t first, uint32_t address, uint32_t size)
{
    for (uint32_t i = 0; i < size && first + i < RSP_VECTOR_BYTES; i++)
        *register_byte(move, first + i) = *rsp_dmem_byte(move->rsp, address + i);
}

/* A store goes round it. */
static void store_run(const transfer *move, uint32_t first, uint32_t address, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        *rsp_dmem_byte(move->rsp, address + i) = *register_byte(move, first + i);
}

/* The forms up to FORM_REST. */
static void move_run(const transfer *move, rsp_form form, bool storing)
{
    uint32_t before = move->address % 16;
    uint32_t first = move->element + (form == FORM_REST ? 16 - before : 0);
    uint32_t address = move->address - (form == FORM_REST ? before : 0);
    uint32_t size = form == FORM_REST ? before : form == FORM_QUAD ? 16 - before : 1U << form;
    (storing ? store_run : load_run)(move, first, address, size);
}

static void load_spread(const transfer *move, rsp_form form)
{
    rsp_vector spread;
    for (uint32_t lane = 0; lane < RSP_LANES; lane++) {
        uint32_t offset = form == FORM_FOURTH ? 4 * lane + (lane & 4) * 2
                          : form == FORM_HALF ? 2 * lane
                                              : lane;
        /* LFV's first lane counts the element the other way. */
        offset += form == FORM_FOURTH && lane == 0 ? move->element : -move->element;
        *rsp_lane(&spread, lane) =
            (uint16_t)(*ring_byte(move, offset) << (form == FORM_PACKED ? 8 : 7));
    }
    uint32_t first = form == FORM_FOURTH ? move->element : 0;
    uint32_t end = form == FORM_FOURTH && first < 8 ? first + 8 : RSP_VECTOR_BYTES;
    for (uint32_t i = first; i < end; i++)
        *register_byte(move, i) = *rsp_vector_byte(&spread, i);
}

static void load_transposed(const transfer *move)
{
    uint32_t first = move->element + (move->address & 8) - move->address % 8;
    for (uint32_t i = 0; i < RSP_VECTOR_BYTES; i++)
        *group_byte(move, move->element / 2 + i / 2, i) = *ring_byte(move, first + i);
}

/* The 16 bits from byte `index` on. */
static uint32_t register_halfword(const transfer *move, uint32_t index)
{
    return (uint32_t)*register_byte(move, index) << 8 | *register_byte(move, index + 1);
}

static void store_packed(const transfer *move, rsp_form form)
{
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        /* Past the last lane, each of the two forms turns into the other. */
        uint32_t lane = move->element + i;
        unsigned shift = bit(lane, 3) == (form == FORM_PACKED) ? 7 : 8;
        *rsp_dmem_byte(move->rsp, move->address + i) =
            (uint8_t)(register_halfword(move, 2 * lane) >> shift);
    }
}

/* Four lanes from one half of the register, going round it. Half of the elements store zeros. */
static void store_fourths(const transfer *move)
{
    static const int8_t first_lanes[16] = {0, 6, -1, -1, 1, 7, -1, -1, 4, -1, -1, 3, 5, -1, -1, 0};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t first = (uint8_t)first_lanes[move->element];
        uint32_t lane = (first & 4) + (first + i) % 4;
        *ring_byte(move, 4 * i) =
            first < RSP_LANES ? (uint8_t)(register_halfword(move, 2 * lane) >> 7) : 0;
    }
}

static void load_vector(const transfer *move, rsp_form form)
{
    if (form == FORM_TRANSPOSED)
        load_transposed(move);
    else if (form != FORM_WRAPPED) /* which only stores have */
        load_spread(move, form);
}

static void store_vector(const transfer *move, rsp_form form)
{
    switch (form) {
    case FORM_HALF:
        for (uint32_t i = 0; i < RSP_VECTOR_BYTES; i += 2)
            *ring_byte(move, i) = (uint8_t)(register_halfword(move, move->element + i) >> 7);
        break;
    case FORM_FOURTH: store_fourths(move); break;
    case FORM_WRAPPED:
        for (uint32_t i = 0; i < RSP_VECTOR_BYTES; i++)
            *ring_byte(move, i) = *register_byte(move, move->element + i);
        break;
    case FORM_TRANSPOSED:
        for (uint32_t i = 0; i < RSP_VECTOR_BYTES; i++)
            *ring_byte(move, i) = *group_byte(move, move->element / 2 + i / 2, i);
        break;
    default: store_packed(move, form); break;
    }
}

static void move_vector(htx_rsp *rsp, uint32_t word, uint32_t address)
{
    transfer move = {rsp, field(word, 16, 5), field(word, 7, 4), address};
    rsp_form form = field(word, 11, 5);
    bool storing = word >> 26 == OPCODE_SWC2;
    if (form <= FORM_REST)
        move_run(&move, form, storing);
    else
        (storing ? store_vector : load_vector)(&move, form);
}

/* The opcode's low two bits are the size less one, and the next means unsigned. */
static void move_scalar(htx_rsp *rsp, uint32_t opcode, uint32_t address,
                        const rsp_instruction *operands)
{
    uint32_t size = opcode % 4 + 1;
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t *byte = rsp_dmem_byte(rsp, address + i);
        if (opcode >= OPCODE_SB)
            *byte = (uint8_t)(rsp->scalars[operands->t] >> 8 * (size - 1 - i));
        value = value << 8 | *byte;
    }
    if (opcode < OPCODE_SB)
        rsp->scalars[operands->d] = bit(opcode, 2) ? value : (uint32_t)sign_extend(value, 8 * size);
}

static void spread_flags(rsp_vector *flags, uint32_t bits)
{
    for (uint32_t lane = 0; lane < RSP_LANES; lane++)
        *rsp_lane(flags, lane) = bit(bits, lane) ? UINT16_MAX : 0;
}

static void write_flags(htx_rsp *rsp, uint32_t index, uint32_t value)
{
    spread_flags(index == 0 ? &rsp->carry : index == 1 ? &rsp->compare : &rsp->extension, value);
    if (index < 2)
        spread_flags(index == 0 ? &rsp->not_equal : &rsp->clip, value >> 8);
}

static void move_between_units(htx_rsp *rsp, uint32_t word, const rsp_instruction *operands)
{
    transfer move = {rsp, field(word, 11, 5), field(word, 7, 4), 0};
    uint32_t value = rsp->scalars[operands->t];
    switch (field(word, 21, 5)) {
    case MOVE_FROM:
        rsp->scalars[operands->d] =
            (uint32_t)sign_extend(register_halfword(&move, move.element), 16);
        break;
    case MOVE_TO:
        *register_byte(&move, move.element) = (uint8_t)(value >> 8);
        if (move.element + 1 < RSP_VECTOR_BYTES)
            *register_byte(&move, move.element + 1) = (uint8_t)value;
        break;
    default: write_flags(rsp, field(word, 11, 2), value); break;
    }
}

void htx_rsp_execute_general(htx_rsp *rsp, uint32_t word, const rsp_instruction *operands)
{
    rsp->work_left -= GENERAL_WORK;
    switch (word >> 26) {
    case OPCODE_SPECIAL: /* BREAK */
        rsp->status |= SP_HALTED | SP_BROKE;
        rsp->result = HTX_RSP_ENDED;
        break;
    case OPCODE_COP0:
        if (field(word, 21, 5) == MOVE_TO)
            htx_rsp_write_control(rsp, field(word, 11, 4), rsp->scalars[operands->t]);
        else
            rsp->scalars[operands->d] = htx_rsp_read_control(rsp, field(word, 11, 4));
        break;
    case OPCODE_COP2: move_between_units(rsp, word, operands); break;
    case OPCODE_LWC2:
    case OPCODE_SWC2: move_vector(rsp, word, rsp_address(rsp, operands)); break;
    default: move_scalar(rsp, word >> 26, rsp_address(rsp, operands), operands); break;
    }
}
