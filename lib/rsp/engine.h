/* The loop of the interpreter, included once by each build of it, with RSP_ENGINE as its name.
 *
 * Each word of IMEM is decoded when it is first reached, into the address of its handler and its
 * operands, and each handler jumps straight to the next. `op` is the instruction under way and
 * `next` the one after it. A branch changes only what follows `next`, which gives the delay slot.
 */
#include "lib/rsp/decode.h"
#include "lib/rsp/divider.h"
#include "lib/rsp/transfers.h"
#include "lib/rsp/vector_unit.h"

/* For the addresses of labels. */
#pragma GCC diagnostic ignored "-Wpedantic"

INLINE size_t element_of(const rsp_instruction *op)
{
    return (size_t)op->constant / RSP_VECTOR_BYTES;
}

/* The lane of the second operand's register that the element field names outright. */
INLINE uint16_t named_lane(htx_rsp *rsp, const rsp_instruction *op)
{
    return *rsp_lane((void *)vector_bytes(rsp, op->t), (uint32_t)element_of(op));
}

/* The element field chooses each lane of the second operand: itself, or one of each two, of each
 * four, or of all eight. */
#ifdef OCTET_SHUFFLES
#define SHARED_BITS(element) ((element) < 2 ? 0 : (element) < 4 ? 1 : (element) < 8 ? 3 : 7)
#define CHOSEN(element, place)                                                                     \
    OCTET_FROM_LANE(((place) & ~SHARED_BITS(element)) |                                            \
                    (((element) ^ RSP_REVERSED * 7) & SHARED_BITS(element)))
#define ORDER(e)                                                                                   \
    {                                                                                              \
        CHOSEN(e, 0), CHOSEN(e, 1), CHOSEN(e, 2), CHOSEN(e, 3), CHOSEN(e, 4), CHOSEN(e, 5),        \
            CHOSEN(e, 6), CHOSEN(e, 7)                                                             \
    }
static const _Alignas(RSP_VECTOR_BYTES) uint16_t element_orders[16][RSP_LANES] = {
    ORDER(0), ORDER(1), ORDER(2),  ORDER(3),  ORDER(4),  ORDER(5),  ORDER(6),  ORDER(7),
    ORDER(8), ORDER(9), ORDER(10), ORDER(11), ORDER(12), ORDER(13), ORDER(14), ORDER(15)};

INLINE octet second_operand(htx_rsp *rsp, const rsp_instruction *op)
{
    octet order = octet_load((const uint8_t *)element_orders + op->constant);
    return octet_shuffle(octet_load(vector_bytes(rsp, op->t)), order);
}
#else
INLINE octet second_operand(htx_rsp *rsp, const rsp_instruction *op)
{
    size_t element = element_of(op);
    if (element >= 8)
        return (octet){0} + named_lane(rsp, op);
    octet whole = octet_load(vector_bytes(rsp, op->t));
    if (element < 2)
        return whole;
    /* In either byte order, the first lane of a group is its most significant. */
    if (element < 4) {
        octet_words one = (octet_words)whole << (uint32_t)(element % 2 * 16) >> 16;
        return (octet)(one | one << 16);
    }
    octet_doublewords one = (octet_doublewords)whole << element % 4 * 16 >> 48;
    one |= one << 16;
    return (octet)(one | one << 32);
}
#endif

INLINE uint32_t address_of(const htx_rsp *rsp, const rsp_instruction *op)
{
    return (uint32_t)(op - rsp->program) % RSP_INSTRUCTIONS * 4;
}

#define GO_ON()                                                                                    \
    do {                                                                                           \
        op = next++;                                                                               \
        goto * op->handler;                                                                        \
    } while (0)

/* Work is counted only at jumps. Over a whole run, the distances that they go back add up to the
 * number of instructions executed. The count is in bytes of `program`. */
#define JUMP(index)                                                                                \
    do {                                                                                           \
        op = next;                                                                                 \
        next = rsp->program + (index);                                                             \
        work -= (const char *)(op + 1) - (const char *)next;                                       \
        if (RARELY(work < 0))                                                                      \
            goto out_of_work;                                                                      \
        goto * op->handler;                                                                        \
    } while (0)

#define LINK() (scalars[op->d] = (address_of(rsp, op) + 8) % RSP_MEMORY_BYTES)

#define ARITHMETIC(name, value)                                                                    \
    do_##name:                                                                                     \
    {                                                                                              \
        MAY_IGNORE uint32_t s = scalars[op->s], t = scalars[op->t],                                \
                            constant = (uint32_t)op->constant;                                     \
        scalars[op->d] = (uint32_t)(value);                                                        \
        GO_ON();                                                                                   \
    }

#define BRANCH(name, condition, links)                                                             \
    do_##name:                                                                                     \
    {                                                                                              \
        MAY_IGNORE int32_t s = (int32_t)scalars[op->s], t = (int32_t)scalars[op->t];               \
        ptrdiff_t target = op->constant;                                                           \
        if (links)                                                                                 \
            LINK();                                                                                \
        if (condition)                                                                             \
            JUMP(target);                                                                          \
        GO_ON();                                                                                   \
    }

#define TRANSFER(name, function, argument)                                                         \
    do_##name : if (!function(rsp, op, argument)) goto do_general;                                 \
    GO_ON();

#define VECTOR(name)                                                                               \
    do_##name : octet_store(vector_bytes(rsp, op->d),                                              \
                            name(&unit, op, octet_load(vector_bytes(rsp, op->s)),                  \
                                 second_operand(rsp, op)));                                        \
    GO_ON();

/* The divider takes the element field as a lane's number, but the accumulator as usual. */
#define DIVISION(name)                                                                             \
    do_##name:                                                                                     \
    {                                                                                              \
        uint16_t result = name(rsp, named_lane(rsp, op));                                          \
        unit.low = second_operand(rsp, op);                                                        \
        insert(vector_bytes(rsp, op->d), op->s, &result, sizeof result);                           \
        GO_ON();                                                                                   \
    }

#define HANDLER(name) &&do_##name,
#define HANDLER_OF_ROW(name, ...) &&do_##name,

/* Calls take the host's vector registers, so the accumulator is put away round them. */
INLINE void put_away(const vector_unit *unit)
{
    set(&unit->rsp->low, unit->low);
    set(&unit->rsp->middle, unit->middle);
    set(&unit->rsp->high, unit->high);
}

INLINE vector_unit take_out(htx_rsp *rsp)
{
    return (vector_unit){get(&rsp->low), get(&rsp->middle), get(&rsp->high), rsp};
}

void RSP_ENGINE(htx_rsp *rsp)
{
    enum { ONE = sizeof(rsp_instruction), DECODING_WORK = 16 };
    static const void *const handlers[] = {RSP_OPERATIONS(HANDLER, HANDLER_OF_ROW)};
    rsp->undecoded = &&undecoded;
    for (size_t i = 0; i < RSP_INSTRUCTIONS; i++)
        rsp->program[i].handler = &&undecoded;
    rsp->program[RSP_INSTRUCTIONS].handler = &&past_end;

    uint32_t *const scalars = rsp->scalars;
    vector_unit unit = take_out(rsp);
    int64_t work = (int64_t)rsp->work_left * ONE;
    rsp_instruction *op;
    rsp_instruction *next = rsp->program + rsp->pc / 4 % RSP_INSTRUCTIONS;
do_nop:
    GO_ON();

    RSP_ARITHMETIC(ARITHMETIC)
    RSP_BRANCHES(BRANCH)
    RSP_TRANSFERS(TRANSFER)
    RSP_VECTOR_OPERATIONS(VECTOR)
    RSP_DIVISIONS(DIVISION)

do_jalr : {
    uint32_t target = scalars[op->s] / 4 % RSP_INSTRUCTIONS;
    LINK();
    JUMP(target);
}

do_vmov : {
    unit.low = second_operand(rsp, op);
    blend(vector_bytes(rsp, op->d), op->s, sizeof(uint16_t), unit.low);
    GO_ON();
}

do_mfc2 : {
    int16_t lane;
    memcpy(&lane, vector_bytes(rsp, op->s) + op->constant, sizeof lane);
    scalars[op->d] = (uint32_t)lane;
    GO_ON();
}

do_mtc2 : {
    uint16_t lane = (uint16_t)scalars[op->t];
    insert(vector_bytes(rsp, op->s), (size_t)op->constant, &lane, sizeof lane);
    GO_ON();
}

do_cfc2:
    scalars[op->d] = read_flags(rsp, op->s);
    GO_ON();

do_read_status:
    if (RARELY(rsp->polls >= RSP_POLLS_MAX))
        goto do_general;
    rsp->polls++;
    scalars[op->d] = rsp->status;
    GO_ON();

do_read_dp:
    scalars[op->d] = rsp->dp.current;
    GO_ON();

do_general:
    put_away(&unit);
    rsp->work_left = (int32_t)(work / ONE);
    htx_rsp_execute_general(rsp, rsp->imem[op - rsp->program], op);
    if (RARELY(rsp->result || rsp->work_left < 0))
        goto stop;
    work = (int64_t)rsp->work_left * ONE;
    unit = take_out(rsp);
    GO_ON();

undecoded : {
    uint32_t index = (uint32_t)(op - rsp->program);
    put_away(&unit);
    op->handler = handlers[htx_rsp_decode(rsp->imem[index], index, op)];
    unit = take_out(rsp);
    work -= DECODING_WORK * ONE;
    goto * op->handler;
}

past_end:
    /* The first instruction follows the last, even as its delay slot. */
    if (next == op + 1)
        next = rsp->program + 1;
    op = rsp->program;
    work -= RSP_INSTRUCTIONS * ONE;
    if (work >= 0)
        goto * op->handler;

out_of_work:
    put_away(&unit);
stop:
    if (!rsp->result)
        rsp->result = HTX_RSP_NEVER_ENDS;
    rsp->pc = address_of(rsp, op);
}
