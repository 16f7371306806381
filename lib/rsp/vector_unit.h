/* The vector unit's operations. Each takes its two operands, with the second one's elements
 * already chosen, and returns what goes into the destination. A comparison gives lanes of all
 * ones, which is minus one: so subtracting it counts up. */
#ifndef HTX_RSP_VECTOR_UNIT_H
#define HTX_RSP_VECTOR_UNIT_H

#include "lib/base/hints.h"
#include "lib/rsp/machine.h"
#include "simd/isa/octet.h"

/* The engine keeps this in a local variable, and so the accumulator in the host's registers. */
typedef struct vector_unit {
    octet low, middle, high;
    htx_rsp *rsp;
} vector_unit;

#define MAY_IGNORE __attribute__((unused))
#define OPERATION(name)                                                                            \
    INLINE octet name(vector_unit *unit, MAY_IGNORE const rsp_instruction *op, MAY_IGNORE octet s, \
                      MAY_IGNORE octet t)

INLINE octet get(const rsp_vector *vector)
{
    return octet_load(vector);
}

INLINE octet set(rsp_vector *vector, octet value)
{
    octet_store(vector, value);
    return value;
}

INLINE octet less(octet a, octet b)
{
    return (octet)((signed_octet)a < (signed_octet)b);
}

INLINE octet equal(octet a, octet b)
{
    return (octet)(a == b);
}

INLINE octet is_zero(octet value)
{
    return (octet)(value == 0);
}

/* Unsigned. */
INLINE octet below(octet a, octet b)
{
    return (octet)(a < b);
}

/* The accumulator has 48 bits in each lane. */

INLINE void load_accumulator(vector_unit *unit, octet high, octet middle, octet low)
{
    unit->high = high;
    unit->middle = middle;
    unit->low = low;
}

INLINE void accumulate_upper(vector_unit *unit, octet high, octet middle)
{
    unit->middle += middle;
    unit->high += high - below(unit->middle, middle);
}

/* Returns the carry. */
INLINE octet accumulate_low(vector_unit *unit, octet low)
{
    unit->low += low;
    return below(unit->low, low);
}

INLINE void carry_into_upper(vector_unit *unit, octet carry)
{
    unit->middle -= carry;
    unit->high -= carry & is_zero(unit->middle);
}

/* Adds a signed 32-bit number, whose high half must be below 32767. */
INLINE void accumulate_word(vector_unit *unit, octet middle, octet low)
{
    middle -= accumulate_low(unit, low);
    accumulate_upper(unit, octet_sign(middle), middle);
}

INLINE octet clamped_middle(const vector_unit *unit)
{
    return octet_saturate(unit->high, unit->middle);
}

/* Clamped when the middle is. */
INLINE octet clamped_low(const vector_unit *unit)
{
    octet fits = equal(unit->high, octet_sign(unit->middle));
    return octet_pick(fits, unit->low, ~octet_sign(unit->high));
}

/* Zero if negative, and all ones above 32767. */
INLINE octet clamped_unsigned(const vector_unit *unit)
{
    octet over = octet_sign(unit->middle) | ~is_zero(unit->high);
    return (unit->middle | over) & ~octet_sign(unit->high);
}

/* Multiplies. */

INLINE octet mixed_mul_high(octet signed_factor, octet unsigned_factor)
{
    return octet_mul_high_unsigned(signed_factor, unsigned_factor) -
           (octet_sign(signed_factor) & unsigned_factor);
}

INLINE void accumulate_fractions(vector_unit *unit, octet s, octet t)
{
    octet high = octet_mul_high(s, t);
    octet low = s * t;
    carry_into_upper(unit, accumulate_low(unit, low << 1));
    accumulate_upper(unit, octet_sign(high), high << 1 | low >> 15);
}

INLINE void multiply_fractions(vector_unit *unit, octet s, octet t)
{
    octet low = s * t;
    octet high = octet_mul_high(s, t);
    /* The rounding: half of a unit of the middle, added before the doubling. */
    octet rounded = low + 0x4000;
    high -= below(rounded, low);
    load_accumulator(unit, octet_sign(high), high << 1 | rounded >> 15, rounded << 1);
}

OPERATION(vmulf)
{
    multiply_fractions(unit, s, t);
    return clamped_middle(unit);
}

OPERATION(vmulu)
{
    multiply_fractions(unit, s, t);
    return clamped_unsigned(unit);
}

OPERATION(vmacf)
{
    accumulate_fractions(unit, s, t);
    return clamped_middle(unit);
}

OPERATION(vmacu)
{
    accumulate_fractions(unit, s, t);
    return clamped_unsigned(unit);
}

OPERATION(vmudl)
{
    load_accumulator(unit, (octet){0}, (octet){0}, octet_mul_high_unsigned(s, t));
    return unit->low;
}

OPERATION(vmadl)
{
    carry_into_upper(unit, accumulate_low(unit, octet_mul_high_unsigned(s, t)));
    return clamped_low(unit);
}

OPERATION(vmudm)
{
    octet middle = mixed_mul_high(s, t);
    load_accumulator(unit, octet_sign(middle), middle, s * t);
    return middle;
}

OPERATION(vmadm)
{
    accumulate_word(unit, mixed_mul_high(s, t), s * t);
    return clamped_middle(unit);
}

OPERATION(vmudn)
{
    vmudm(unit, op, t, s);
    return unit->low;
}

OPERATION(vmadn)
{
    vmadm(unit, op, t, s);
    return clamped_low(unit);
}

OPERATION(vmudh)
{
    load_accumulator(unit, octet_mul_high(s, t), s * t, (octet){0});
    return clamped_middle(unit);
}

OPERATION(vmadh)
{
    accumulate_upper(unit, octet_mul_high(s, t), s * t);
    return clamped_middle(unit);
}

OPERATION(vsar)
{
    switch (op->constant / RSP_VECTOR_BYTES) {
    case 8: return unit->high;
    case 9: return unit->middle;
    case 10: return unit->low;
    default: return (octet){0};
    }
}

/* MPEG's inverse quantization and rounding. */

INLINE octet quantized(const vector_unit *unit)
{
    octet halved_high = (octet)((signed_octet)unit->high >> 1);
    return octet_saturate(halved_high, unit->high << 15 | unit->middle >> 1) & 0xFFF0;
}

OPERATION(vmulq)
{
    vmudh(unit, op, s, t);
    accumulate_upper(unit, (octet){0}, octet_sign(unit->high) & 31);
    return quantized(unit);
}

/* Makes bit 5 of the middle odd, by a step towards zero. */
OPERATION(vmacq)
{
    octet moves = is_zero(unit->middle & 32) & ~is_zero(unit->high | unit->middle >> 5);
    octet step = moves & ((octet_sign(unit->high) & 64) - 32);
    accumulate_upper(unit, octet_sign(step), step);
    return quantized(unit);
}

/* The first operand's number, odd or even, says whether to add at the middle or the bottom. */
INLINE octet round_by(vector_unit *unit, const rsp_instruction *op, octet amount)
{
    if (op->s & RSP_VECTOR_BYTES)
        accumulate_upper(unit, octet_sign(amount), amount);
    else
        accumulate_word(unit, octet_sign(amount), amount);
    return clamped_middle(unit);
}

OPERATION(vrndp)
{
    return round_by(unit, op, t & ~octet_sign(unit->high));
}

OPERATION(vrndn)
{
    return round_by(unit, op, t & octet_sign(unit->high));
}

/* Sums. These and all that follow leave the accumulator's upper parts alone. */

INLINE void set_carries(vector_unit *unit, octet carry, octet not_equal)
{
    set(&unit->rsp->carry, carry);
    set(&unit->rsp->not_equal, not_equal);
}

INLINE void clear_carries(vector_unit *unit)
{
    set_carries(unit, (octet){0}, (octet){0});
}

OPERATION(vadd)
{
    octet carry = get(&unit->rsp->carry);
    clear_carries(unit);
    unit->low = s + t - carry;
    /* The carry can only overflow the smaller operand if the sum overflows too. */
    return octet_add_saturated(octet_sub_saturated(octet_minimum(s, t), carry),
                               octet_maximum(s, t));
}

OPERATION(vsub)
{
    octet borrow = get(&unit->rsp->carry);
    clear_carries(unit);
    unit->low = s - t + borrow;
    octet most = octet_sub_saturated(t, borrow);
    return octet_add_saturated(octet_sub_saturated(s, most), less(t - borrow, most));
}

OPERATION(vaddc)
{
    set_carries(unit, below(s + t, s), (octet){0});
    return unit->low = s + t;
}

OPERATION(vsubc)
{
    set_carries(unit, below(s, t), ~equal(s, t));
    return unit->low = s - t;
}

OPERATION(vabs)
{
    octet negative = octet_sign(s);
    octet inverted = (t & ~is_zero(s)) ^ negative;
    unit->low = inverted - negative;
    return octet_sub_saturated(inverted, negative);
}

/* What every unassigned function does. */
OPERATION(vreserved)
{
    unit->low = s + t;
    return (octet){0};
}

/* Selects. */

OPERATION(vmrg)
{
    clear_carries(unit);
    return unit->low = octet_pick(get(&unit->rsp->compare), s, t);
}

INLINE octet select_where(vector_unit *unit, octet holds, octet s, octet t)
{
    set(&unit->rsp->compare, holds);
    set(&unit->rsp->clip, (octet){0});
    return vmrg(unit, NULL, s, t);
}

/* A tie is broken by the flags that VSUBC left from the low halves. */
INLINE octet less_with_low_halves(const htx_rsp *rsp, octet s, octet t)
{
    return less(s, t) | (equal(s, t) & get(&rsp->carry) & get(&rsp->not_equal));
}

OPERATION(vlt)
{
    return select_where(unit, less_with_low_halves(unit->rsp, s, t), s, t);
}

OPERATION(vge)
{
    return select_where(unit, ~less_with_low_halves(unit->rsp, s, t), s, t);
}

OPERATION(veq)
{
    return select_where(unit, equal(s, t) & ~get(&unit->rsp->not_equal), s, t);
}

OPERATION(vne)
{
    return select_where(unit, ~equal(s, t) | get(&unit->rsp->not_equal), s, t);
}

/* Clip tests of s against -t and t. Where their signs are `opposed` the bound that matters is the
 * negated one. */

INLINE octet clip_to(vector_unit *unit, octet opposed, octet under, octet over, octet s,
                     octet bound)
{
    set(&unit->rsp->compare, under);
    set(&unit->rsp->clip, over);
    return unit->low = octet_pick(octet_pick(opposed, under, over), bound, s);
}

/* For a single word, or the high half of a double one. */
INLINE octet clip_signed(vector_unit *unit, octet opposed, octet s, octet t, octet bound)
{
    octet excess = s - bound;
    octet under = octet_pick(opposed, ~less((octet){0}, excess), octet_sign(t));
    octet over = octet_pick(opposed, octet_sign(t), ~octet_sign(excess));
    return clip_to(unit, opposed, under, over, s, bound);
}

OPERATION(vch)
{
    octet opposed = octet_sign(s ^ t);
    octet bound = (t ^ opposed) - opposed;
    octet just_under = equal(s, ~t);
    set(&unit->rsp->extension, just_under);
    set_carries(unit, opposed, ~(equal(s, bound) | just_under));
    return clip_signed(unit, opposed, s, t, bound);
}

/* In ones' complement. */
OPERATION(vcr)
{
    octet opposed = octet_sign(s ^ t);
    set(&unit->rsp->extension, (octet){0});
    clear_carries(unit);
    return clip_signed(unit, opposed, s, t, t ^ opposed);
}

/* The low halves, after VCH. They count only where the high halves left the matter open. */
OPERATION(vcl)
{
    htx_rsp *rsp = unit->rsp;
    octet opposed = get(&rsp->carry);
    octet open = ~get(&rsp->not_equal);
    octet zero_sum = is_zero(s + t);
    octet no_carry = ~below(s + t, s);
    octet under = octet_pick(get(&rsp->extension), zero_sum | no_carry, zero_sum & no_carry);
    under = octet_pick(open & opposed, under, get(&rsp->compare));
    octet over = octet_pick(open & ~opposed, ~below(s, t), get(&rsp->clip));
    set(&rsp->extension, (octet){0});
    clear_carries(unit);
    return clip_to(unit, opposed, under, over, s, (t ^ opposed) - opposed);
}

#define LOGICAL(name, value)                                                                       \
    OPERATION(name)                                                                                \
    {                                                                                              \
        return unit->low = (value);                                                                \
    }
LOGICAL(vand, (s & t))
LOGICAL(vnand, ~(s &t))
LOGICAL(vor, s | t)
LOGICAL(vnor, ~(s | t))
LOGICAL(vxor, s ^ t)
LOGICAL(vnxor, ~(s ^ t))

/* VCO, VCC or VCE as a number. */
INLINE uint32_t read_flags(const htx_rsp *rsp, uint32_t index)
{
    octet lane_bits =
        RSP_REVERSED ? (octet){128, 64, 32, 16, 8, 4, 2, 1} : (octet){1, 2, 4, 8, 16, 32, 64, 128};
    octet low = get(index == 0 ? &rsp->carry : index == 1 ? &rsp->compare : &rsp->extension);
    octet high = index > 1 ? (octet){0} : get(index == 0 ? &rsp->not_equal : &rsp->clip);
    octet_doublewords halves = (octet_doublewords)((low & lane_bits) | (high & lane_bits << 8));
    /* The product's top 16 bits are the sum of the four lanes. */
    return (uint32_t)((int64_t)((halves[0] | halves[1]) * 0x0001000100010001) >> 48);
}

#endif
