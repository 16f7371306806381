#include "tests/unit/rsp/model.h"

#include "lib/base/bits.h"

#include <math.h>

static int32_t clamp16(int64_t value)
{
    return value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : (int32_t)value;
}

/* The accumulator after a multiply, before it wraps. */
static int64_t product(uint32_t function, int64_t old, int64_t s, int64_t t, bool odd_register)
{
    int64_t upper = old >> 16;
    int64_t rounding = odd_register ? t * 0x10000 : t;
    int64_t start = function >= VMACF ? old : 0;
    switch (function) {
    case VMULF:
    case VMULU: return 2 * s * t + 0x8000;
    case VMACF:
    case VMACU: return old + 2 * s * t;
    case VRNDP: return old >= 0 ? old + rounding : old;
    case VRNDN: return old < 0 ? old + rounding : old;
    case VMULQ: return (s * t + (s * t < 0 ? 31 : 0)) * 0x10000;
    case VMACQ: return old + (upper & 32 ? 0 : upper < 0 ? 32 : upper >= 32 ? -32 : 0) * 0x10000;
    case VMUDL:
    case VMADL: return start + ((s & 0xFFFF) * (t & 0xFFFF) >> 16);
    case VMUDM:
    case VMADM: return start + s * (t & 0xFFFF);
    case VMUDN:
    case VMADN: return start + (s & 0xFFFF) * t;
    default: return start + s * t * 0x10000;
    }
}

static int64_t read_product(uint32_t function, int64_t accumulator)
{
    int64_t upper = accumulator >> 16;
    switch (function % 8) {
    case VMULU: return upper < 0 ? 0 : upper > INT16_MAX ? 0xFFFF : upper;
    case VMULQ: return clamp16(upper >> 1) & ~15;
    case VMUDL:
    case VMUDN: return upper < INT16_MIN ? 0 : upper > INT16_MAX ? 0xFFFF : accumulator;
    default: return clamp16(upper);
    }
}

static int32_t set_low(model_lane *lane, int32_t value)
{
    lane->accumulator = (lane->accumulator & ~(int64_t)0xFFFF) | (value & 0xFFFF);
    return value;
}

static int32_t with_carries(model_lane *lane, int32_t value, bool carry, bool not_equal)
{
    lane->carry = carry;
    lane->not_equal = not_equal;
    return set_low(lane, value);
}

static int32_t select_if(model_lane *lane, bool holds, int32_t s, int32_t t)
{
    lane->compare = holds;
    lane->clip = false;
    return with_carries(lane, holds ? s : t, false, false);
}

static int32_t clip(model_lane *lane, uint32_t function, int32_t s, int32_t t)
{
    bool opposed = function == VCL ? lane->carry : (s < 0) != (t < 0);
    int32_t lowest = function == VCR ? ~t : -t;
    int32_t sum = (s & 0xFFFF) + (t & 0xFFFF);
    if (function != VCL) {
        lane->compare = opposed ? s <= lowest : t < 0;
        lane->clip = opposed ? t < 0 : s >= t;
    } else if (!lane->not_equal && opposed) {
        lane->compare = lane->extension ? sum <= 0x10000 : sum == 0;
    } else if (!lane->not_equal) {
        lane->clip = (s & 0xFFFF) >= (t & 0xFFFF);
    }
    int32_t result = opposed ? (lane->compare ? lowest : s) : (lane->clip ? t : s);
    lane->extension = function == VCH && s + t == -1;
    if (function != VCH)
        return with_carries(lane, result, false, false);
    return with_carries(lane, result, opposed, opposed ? s + t != 0 && s + t != -1 : s != t);
}

static int32_t compute(model_lane *lane, uint32_t function, int32_t s, int32_t t)
{
    int32_t low_s = s & 0xFFFF;
    int32_t low_t = t & 0xFFFF;
    bool borrowed = lane->carry && lane->not_equal;
    switch (function) {
    case VADD: return clamp16(with_carries(lane, s + t + lane->carry, false, false));
    case VSUB: return clamp16(with_carries(lane, s - t - lane->carry, false, false));
    case VABS: return clamp16(set_low(lane, s < 0 ? -t : s > 0 ? t : 0));
    case VADDC: return with_carries(lane, s + t, low_s + low_t > 0xFFFF, false);
    case VSUBC: return with_carries(lane, s - t, low_s < low_t, s != t);
    case VLT: return select_if(lane, s < t || (s == t && borrowed), s, t);
    case VEQ: return select_if(lane, s == t && !lane->not_equal, s, t);
    case VNE: return select_if(lane, s != t || lane->not_equal, s, t);
    case VGE: return select_if(lane, s > t || (s == t && !borrowed), s, t);
    case VCL:
    case VCH:
    case VCR: return clip(lane, function, s, t);
    case VMRG: return with_carries(lane, lane->compare ? s : t, false, false);
    case VAND: return set_low(lane, s & t);
    case VNAND: return set_low(lane, ~(s & t));
    case VOR: return set_low(lane, s | t);
    case VNOR: return set_low(lane, ~(s | t));
    case VXOR: return set_low(lane, s ^ t);
    case VNXOR: return set_low(lane, ~(s ^ t));
    default: set_low(lane, s + t); return 0;
    }
}

static int64_t divide(int64_t value, bool root)
{
    if (value == 0 || value == INT16_MIN)
        return value ? -0x10000 : INT32_MAX;
    if (value < 0)
        value = value < INT16_MIN ? ~value : -value;
    int exponent = log2_floor((uint32_t)value);
    int64_t top_ten = value << 9 >> exponent;
    if (!root)
        return (top_ten == 512 ? 0x1FFFF : ((1LL << 34) / top_ten + 1) >> 8) << 14 >> exponent;
    int64_t top_nine = top_ten / 2 << exponent % 2;
    int64_t row = (int64_t)ceil((1 << 22) / sqrt((double)top_nine)) - 1;
    return row / 2 << 14 >> exponent / 2;
}

static uint16_t use_divider(model *unit, uint32_t function, int16_t input)
{
    if (function == VRCPH || function == VRSQH) {
        unit->divide_in = (uint16_t)input;
        unit->divide_in_loaded = true;
        return unit->divide_out;
    }
    int64_t value = input;
    if ((function == VRCPL || function == VRSQL) && unit->divide_in_loaded)
        value = (int16_t)unit->divide_in * 0x10000 + (uint16_t)input;
    int64_t result = divide(value, function >= VRSQ);
    if (value < 0 && value != INT16_MIN)
        result = ~result;
    unit->divide_in_loaded = false;
    unit->divide_out = (uint16_t)(result >> 16);
    return (uint16_t)result;
}

static uint32_t chosen_lane(uint32_t element, uint32_t lane)
{
    uint32_t group = element >= 8 ? 8 : element >= 4 ? 4 : element >= 2 ? 2 : 1;
    return lane - lane % group + element % group;
}

void model_execute(model *unit, uint32_t instruction)
{
    uint32_t function = field(instruction, 0, 6);
    uint32_t vd = field(instruction, 6, 5);
    uint32_t vs = field(instruction, 11, 5);
    uint32_t vt = field(instruction, 16, 5);
    uint32_t element = field(instruction, 21, 4);
    const model old = *unit;
    if (function == VNOP || function == VNULL)
        return;
    for (uint32_t i = 0; i < 8; i++) {
        model_lane *lane = &unit->lanes[i];
        int16_t *result = &lane->vectors[vd];
        int16_t s = lane->vectors[vs];
        int16_t t = old.lanes[chosen_lane(element, i)].vectors[vt];
        if (function <= VMADH) {
            int64_t sum = product(function, lane->accumulator, s, t, vs % 2);
            lane->accumulator = (int64_t)((uint64_t)sum << 16) >> 16;
            *result = (int16_t)read_product(function, lane->accumulator);
        } else if (function == VSAR) {
            *result =
                (int16_t)(element >= 8 && element <= 10 ? lane->accumulator >> 16 * (10 - element)
                                                        : 0);
        } else if (function >= VRCP && function <= VRSQH) {
            set_low(lane, t);
            if (i == vs % 8 && function == VMOV)
                *result = t;
            else if (i == vs % 8)
                *result = (int16_t)use_divider(unit, function, old.lanes[element % 8].vectors[vt]);
        } else {
            *result = (int16_t)compute(lane, function, s, t);
        }
    }
}
