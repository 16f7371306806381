/* The matrices: as lists hold them and as the kernels do, and what commands do to them. */
#include "lib/f3d/f3d.h"

static void set_matrix_word(htx_f3d_matrix *matrix, uint32_t index, uint32_t word)
{
    if (index < MATRIX_WORDS / 2)
        put(matrix->whole + 2 * index, (uint32_t)((int32_t)word >> 16), (uint32_t)(int16_t)word);
    else
        put(matrix->fraction + 2 * index - MATRIX_WORDS, word >> 16, word & 0xFFFF);
}

static void unpack_matrix(htx_f3d_matrix *restrict matrix, const uint32_t words[MATRIX_WORDS])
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

void htx_f3d_write_matrix(htx_f3d *f3d, htx_f3d_matrix *matrix, uint32_t offset,
                          const uint32_t *words, uint32_t size)
{
    if (!htx_f3d_fits(f3d, offset, size, MATRIX_BYTES))
        return;
    for (uint32_t i = 0; i < size / 4; i++)
        set_matrix_word(matrix, offset / 4 + i, words[i]);
}

void htx_f3d_apply_matrix(htx_f3d *f3d, const uint32_t words[MATRIX_WORDS], bool projects,
                          bool loads)
{
    htx_f3d_matrix *current = projects ? &f3d->view.projection : &f3d->view.model;
    f3d->combined_is_stale = f3d->aims_are_stale = true;
    if (loads) {
        unpack_matrix(current, words);
        return;
    }
    htx_f3d_matrix factor;
    unpack_matrix(&factor, words);
    f3d->kernels->multiply(current, &factor, current, f3d->view.traits);
}

void htx_f3d_restore_matrix(htx_f3d *f3d)
{
    uint32_t words[MATRIX_WORDS];
    uint32_t address = dma_address(f3d->matrix_stack);
    if (fetch(f3d->gbi, address, words, MATRIX_BYTES))
        htx_f3d_apply_matrix(f3d, words, false, true);
    else
        htx_output_fail(&f3d->gbi->output, HTX_ERR_ADDRESS,
                        "the matrix stack at 0x%06X is outside RDRAM", address);
}

void htx_f3d_combine_matrices(htx_f3d *f3d)
{
    htx_f3d_view *view = &f3d->view;
    f3d->kernels->multiply(&view->combined, &view->model, &view->projection, view->traits);
    f3d->combined_is_stale = false;
}
