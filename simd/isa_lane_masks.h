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

#ifndef OWN_PICK
INLINE vec pick(mask where, vec a, vec b)
{
    return (where & a) | (~where & b);
}
#endif

#endif
