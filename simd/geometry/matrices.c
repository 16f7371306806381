/* The product of two matrices, with an element in each lane and so a row in each granule. */
#include "simd/geometry/kernels.h"

/* The rows from `first` on. */
INLINE wide product_rows(const htx_f3d_matrix *a, const htx_f3d_matrix *b, uint32_t first,
                         uint32_t traits)
{
    /* A row at a time, as it has just been stored: a wider load would wait for that. */
    const uint32_t row_numbers[4] = {first, first + 1, first + 2, first + 3};
    wide rows = (wide)gather((const uint8_t *)a, row_numbers, sizeof *a->rows_15_16);
    const wide columns[4] = {SPREAD_WORD(rows, 0), SPREAD_WORD(rows, 1), SPREAD_WORD(rows, 2),
                             SPREAD_WORD(rows, 3)};
    longs total = {0};
    wide last_term;
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        wide row = repeat(load_quad(b->rows_15_16[k]));
        longs term = long_product(columns[k], row);
        total = long_sum(total, (longs){term.low >> 16, term.high >> 16});
        last_term = high_half(columns[k]) * high_half(row);
    }

    /* The second generation reads the fractions of the last two rows early. */
    wide whole = word_at(total, 16);
    wide early_whole = whole - last_term;
    if (USUALLY(!any_has((whole + 0x8000) | (early_whole + 0x8000), 0xFFFF0000)))
        return word_at(total, 0);
    wide late = is_less(word_numbers() + 4 * first, all(traits & F3D_FIRST_GENERATION ? 16 : 8));
    return joined(
        saturated((sum){whole, low_half(word_at(total, 0)), choose(late, whole, early_whole)}));
}

void KERNEL(multiply)(htx_f3d_matrix *product, const htx_f3d_matrix *a, const htx_f3d_matrix *b,
                      uint32_t traits)
{
    wide rows[4 / GRANULES];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4 / GRANULES; i++)
        rows[i] = product_rows(a, b, i * GRANULES, traits);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4 / GRANULES; i++)
        store((uint8_t *)product + i * VECTOR_BYTES, (vec)rows[i]);
}
