/* Each engine's vector operations against the model. */
#include "tests/unit/rsp/model.h"
#include "tests/unit/rsp/support.h"

enum { USED = 3, TRIALS = 3000, LENGTH = 6 };

#define MOVE(kind, t, d, element) FIELDS(0x12, kind, t, (d) << 11 | (element) << 7)
#define MFC2(t, d, element) MOVE(0, t, d, element)
#define CFC2(t, d) MOVE(2, t, d, 0)
#define MTC2(t, d, element) MOVE(4, t, d, element)
#define CTC2(t, d) MOVE(6, t, d, 0)

static int16_t awkward_value(void)
{
    static const int16_t edges[] = {0, 1, -1, 2, -2, 31, 32, -32, 0x4000, 0x7FFF, -0x7FFF, -0x8000};
    uint32_t choice = next_random() % 24;
    if (choice < 12)
        return edges[choice];
    return (int16_t)((int16_t)next_random() >> (choice < 20 ? 0 : next_random() % 16));
}

static model random_model(void)
{
    model unit = {.divide_in = (uint16_t)awkward_value(),
                  .divide_out = (uint16_t)next_random(),
                  .divide_in_loaded = next_random() % 2};
    for (model_lane *lane = unit.lanes; lane < unit.lanes + RSP_LANES; lane++) {
        for (unsigned i = 0; i < USED; i++)
            lane->vectors[i] = awkward_value();
        lane->accumulator = awkward_value();
        for (unsigned i = 0; i < 2; i++)
            lane->accumulator = lane->accumulator * 0x10000 + (uint16_t)awkward_value();
        uint32_t flags = next_random();
        lane->carry = flags & 1;
        lane->not_equal = flags & 2;
        lane->compare = flags & 4;
        lane->clip = flags & 8;
        lane->extension = flags & 16;
    }
    return unit;
}

static void copy_model(htx_rsp *rsp, const model *unit)
{
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        const model_lane *lane = &unit->lanes[i];
        for (unsigned vector = 0; vector < 32; vector++)
            *rsp_lane(&rsp->vectors[vector], i) = (uint16_t)lane->vectors[vector];
        *rsp_lane(&rsp->low, i) = (uint16_t)lane->accumulator;
        *rsp_lane(&rsp->middle, i) = (uint16_t)(lane->accumulator >> 16);
        *rsp_lane(&rsp->high, i) = (uint16_t)(lane->accumulator >> 32);
        *rsp_lane(&rsp->carry, i) = lane->carry ? UINT16_MAX : 0;
        *rsp_lane(&rsp->not_equal, i) = lane->not_equal ? UINT16_MAX : 0;
        *rsp_lane(&rsp->compare, i) = lane->compare ? UINT16_MAX : 0;
        *rsp_lane(&rsp->clip, i) = lane->clip ? UINT16_MAX : 0;
        *rsp_lane(&rsp->extension, i) = lane->extension ? UINT16_MAX : 0;
    }
    rsp->divide_in = unit->divide_in;
    rsp->divide_out = unit->divide_out;
    rsp->divide_in_loaded = unit->divide_in_loaded;
}

static uint32_t random_instruction(uint32_t function)
{
    uint32_t vs = next_random() % (function >= VRCP ? 32 : USED);
    return FIELDS(0x12, 16 + next_random() % 16, next_random() % USED,
                  vs << 11 | next_random() % USED << 6 | function);
}

static void check(rig *self, const uint32_t *program, size_t length)
{
    static htx_rsp wanted;
    model unit = random_model();
    htx_rsp *rsp = load_program(self, program, length);
    copy_model(rsp, &unit);
    htx_rsp_run(rsp);
    for (size_t i = 0; i < length; i++)
        model_execute(&unit, program[i]);
    copy_model(&wanted, &unit);
    if (memcmp(rsp->vectors, wanted.vectors, offsetof(htx_rsp, scalars)) != 0 ||
        rsp->divide_in != wanted.divide_in || rsp->divide_out != wanted.divide_out ||
        rsp->divide_in_loaded != wanted.divide_in_loaded)
        cr_assert_fail("%zu instructions from %08X differ from the model", length, program[0]);
}

Test(rsp_vector_unit, each_function_follows_the_model)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = new_rig(variant);
        for (uint32_t i = 0; i < 64 * TRIALS / 4; i++) {
            uint32_t instruction = random_instruction(i % 64);
            check(self, &instruction, 1);
        }
    }
}

Test(rsp_vector_unit, sequences_follow_the_model)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        rig *self = new_rig(variant);
        for (unsigned trial = 0; trial < TRIALS; trial++) {
            uint32_t program[LENGTH];
            for (unsigned i = 0; i < LENGTH; i++)
                program[i] = random_instruction(next_random() % 64);
            check(self, program, LENGTH);
        }
    }
}

Test(rsp_vector_unit, flags_move_as_bits_with_lane_0_lowest)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        htx_rsp *rsp =
            run_program(new_rig(variant), WORDS(ORI(1, 0, 0x8201), CTC2(1, 0), ORI(1, 0, 0x1234),
                                                CTC2(1, 1), ORI(1, 0, 0xFF86), CTC2(1, 2),
                                                CFC2(2, 0), CFC2(3, 1), CFC2(4, 2), CFC2(5, 3)));
        cr_assert_eq(rsp->scalars[2], 0xFFFF8201);
        cr_assert_eq(rsp->scalars[3], 0x1234);
        cr_assert_eq(rsp->scalars[4], 0x86);
        cr_assert_eq(rsp->scalars[5], 0x86);
        cr_assert(*rsp_lane(&rsp->carry, 0) && *rsp_lane(&rsp->not_equal, 1));
    }
}

Test(rsp_vector_unit, moves_go_by_bytes_and_only_reading_wraps)
{
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        htx_rsp *rsp =
            run_program(new_rig(variant), WORDS(ORI(1, 0, 0x1122), MTC2(1, 7, 0), ORI(1, 0, 0x8344),
                                                MTC2(1, 7, 15), MTC2(1, 7, 3), MFC2(2, 7, 15),
                                                MFC2(3, 7, 2), MFC2(4, 7, 3), MFC2(5, 7, 4)));
        cr_assert_eq(rsp->scalars[2], 0xFFFF8311);
        cr_assert_eq(rsp->scalars[3], 0x0083);
        cr_assert_eq(rsp->scalars[4], 0xFFFF8344);
        cr_assert_eq(rsp->scalars[5], 0x4400);
    }
}
