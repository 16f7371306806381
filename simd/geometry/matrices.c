/* The product of two matrices, with an element in each lane and so a row in each granule. */
#include "simd/geometry/kernels.h"

INLINE fixed row_in_each_granule(const htx_f3d_matrix *matrix, size_t row)
{
    return (fixed){repeat(load_quad(matrix->whole + 4 * row)),
                   repeat(load_quad(matrix->fraction + 4 * row))};
}

/* columns[k] has the granule's element k in all of its lanes. */
INLINE void spread_columns(const uint32_t *rows, wide columns[4])
{
    columns[0] = columns[1] = columns[2] = columns[3] = load_words(rows);
    transpose_words(columns);
}

void KERNEL(multiply)(htx_f3d_matrix *product, const htx_f3d_matrix *a, const htx_f3d_matrix *b,
                      uint32_t traits)
{
    htx_f3d_matrix result;
    for (uint32_t first = 0; first < 16; first += WORD_LANES) {
        wide wholes[4];
        wide fractions[4];
        spread_columns(a->whole + first, wholes);
        spread_columns(a->fraction + first, fractions);
        sum total = as_sum(from_whole(all(0)));
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++)
            total = plus(total, times(row_in_each_granule(b, k), (fixed){wholes[k], fractions[k]}));

        /* The second generation reads the fractions of the last two rows early. */
        wide late = is_less(word_numbers() + first, all(traits & F3D_FIRST_GENERATION ? 16 : 8));
        total.early_whole = choose(late, total.whole, total.early_whole);
        fixed elements = saturated(total);
        store_words(result.whole + first, elements.whole);
        store_words(result.fraction + first, elements.fraction);
    }
    *product = result;
}
