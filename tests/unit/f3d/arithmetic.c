/* The kernels' arithmetic, on the generic vectors, against the scalar statement of the RSP's. */
#include "lib/rsp/divider.h"

#include "simd/geometry/arithmetic.h"

#include <criterion/criterion.h>
#include <fenv.h>

/* A host may leave any of these set, as emulators do. */
static const int rounding_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

static void assert_tables_agree(int32_t value)
{
    static htx_rsp rsp;
    volatile uint32_t lane = (uint32_t)value; /* or it is folded in the default mode */
    if ((int32_t)rough_reciprocal(all(lane))[0] != reciprocal(value))
        cr_assert_fail("the reciprocal of %d", value);
    if (value >= 0 && (int32_t)rough_inverse_root(all(lane))[0] != inverse_root(&rsp, value))
        cr_assert_fail("the inverse root of %d", value);
}

Test(geometry_arithmetic, every_row_of_both_tables_is_the_rsps_in_every_rounding_mode)
{
    for (size_t mode = 0; mode < sizeof rounding_modes / sizeof *rounding_modes; mode++) {
        cr_assert_eq(fesetround(rounding_modes[mode]), 0);
        for (uint32_t top = 0; top <= 1024; top++)
            for (int shift = 0; shift <= 21; shift++)
                for (uint32_t less = 0; less < 3; less++) {
                    assert_tables_agree((int32_t)((top << shift) + 1 - less));
                    assert_tables_agree((int32_t)(less - 1 - (top << shift)));
                }
    }
}

/* Of any magnitude, and often with a half at one of its ends. */
static int32_t any_value(uint64_t *state)
{
    static const uint32_t ends[] = {0, 0xFFFF, 0x8000, 0x7FFF};
    *state = *state * UINT64_C(6364136223846793005) + 1;
    int32_t value = (int32_t)(*state >> 32) >> (*state >> 27 & 31);
    return *state >> 25 & 3 ? value : join_halves(value, (int32_t)ends[*state >> 23 & 3]);
}

Test(geometry_arithmetic, products_saturate_as_the_rsps_do_and_quick_ones_doubt_them_all)
{
    enum { PAIRS = 300000 };
    uint64_t state = 1;
    size_t saturating = 0;
    size_t doubted = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        int32_t a = any_value(&state);
        int32_t b = any_value(&state);
        wide doubts = all(0);
        int32_t quick = (int32_t)quick_product(all(a), all(b), &doubts)[1];
        int32_t exact = (int32_t)joined(product(split(all(a)), split(all(b))))[2];
        if (exact != multiply(a, b) || (quick != exact && !is_doubtful(doubts)))
            cr_assert_fail("%08X times %08X", (unsigned)a, (unsigned)b);
        saturating += quick != exact;
        doubted += is_doubtful(doubts);
    }
    cr_assert(saturating > PAIRS / 20 && doubted < PAIRS / 4, "%zu, %zu", saturating, doubted);
}
