/* The matrices: as lists hold them and as the kernels do, and what commands do to them. */
#include "lib/f3d/f3d.h"

/* Exchanges the low half of one word and the high half of another. That turns two wholes and their
 * fractions into two values, and back. */
INLINE void regroup(uint32_t a, uint32_t b, uint32_t *highs, uint32_t *lows)
{
    *highs = (a & 0xFFFF0000) | b >> 16;
    *lows = a << 16 | (b & 0xFFFF);
}

INLINE void unpack_matrix(htx_f3d_matrix *matrix, const uint32_t words[MATRIX_WORDS])
{
    uint32_t values[MATRIX_WORDS];
    for (size_t i = 0; i < MATRIX_WORDS / 2; i++)
        regroup(words[i], words[MATRIX_WORDS / 2 + i], &values[2 * i], &values[2 * i + 1]);
    memcpy(matrix, values, sizeof values);
}

void htx_f3d_pack_matrix(const htx_f3d_matrix *matrix, uint32_t words[MATRIX_WORDS])
{
    uint32_t values[MATRIX_WORDS];
    memcpy(values, matrix, sizeof values);
    for (size_t i = 0; i < MATRIX_WORDS / 2; i++)
        regroup(values[2 * i], values[2 * i + 1], &words[i], &words[MATRIX_WORDS / 2 + i]);
}

void htx_f3d_write_matrix(htx_f3d *f3d, htx_f3d_matrix *matrix, uint32_t offset,
                          const uint32_t *words, uint32_t size)
{
    uint32_t packed[MATRIX_WORDS];
    htx_f3d_pack_matrix(matrix, packed);
    htx_f3d_write_bytes(f3d, packed, sizeof packed, offset, words, size);
    unpack_matrix(matrix, packed);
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
