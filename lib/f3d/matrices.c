/* Between matrices as lists hold them and as the kernels do. */
#include "lib/f3d/f3d.h"

void htx_f3d_set_matrix_word(htx_f3d_matrix *matrix, uint32_t index, uint32_t word)
{
    if (index < MATRIX_WORDS / 2)
        put(matrix->whole + 2 * index, (uint32_t)((int32_t)word >> 16), (uint32_t)(int16_t)word);
    else
        put(matrix->fraction + 2 * index - MATRIX_WORDS, word >> 16, word & 0xFFFF);
}

void htx_f3d_unpack_matrix(htx_f3d_matrix *restrict matrix, const uint32_t words[MATRIX_WORDS])
{
    for (size_t i = 0; i < MATRIX_WORDS / 2; i++) {
        uint32_t wholes = words[i];
        uint32_t fractions = words[MATRIX_WORDS / 2 + i];
        put(matrix->whole + 2 * i, (uint32_t)((int32_t)wholes >> 16),
            (uint32_t)((int32_t)(wholes << 16) >> 16));
        put(matrix->fraction + 2 * i, fractions >> 16, fractions & 0xFFFF);
    }
}

void htx_f3d_pack_matrix(const htx_f3d_matrix *restrict matrix, uint32_t words[MATRIX_WORDS])
{
    for (size_t i = 0; i < MATRIX_WORDS / 2; i++) {
        words[i] = matrix->whole[2 * i] << 16 | (matrix->whole[2 * i + 1] & 0xFFFF);
        words[MATRIX_WORDS / 2 + i] = matrix->fraction[2 * i] << 16 | matrix->fraction[2 * i + 1];
    }
}
