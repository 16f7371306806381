/* For sets whose comparisons give lanes of all ones or all zeros. See vector.h. */
#ifndef HTX_SIMD_ISA_LANE_MASKS_H
#define HTX_SIMD_ISA_LANE_MASKS_H

typedef vec mask;

INLINE mask greater(vec a, vec b)
{
    return (mask)((signed_vec)a > (signed_vec)b);
}

INLINE mask equal(vec a, vec b)
{
    return (mask)(a == b);
}

INLINE vec keep(mask where, vec value)
{
    return where & value;
}

INLINE vec increment(mask where, vec value)
{
    return value - where;
}

#ifndef OWN_PICK
INLINE vec pick(mask where, vec a, vec b)
{
    return (where & a) | (~where & b);
}
#endif

#endif
